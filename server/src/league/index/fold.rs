//! What each fact does to the index.

use anyhow::Result;
use inarow_protocol::{GameId, TournamentId};
use serde_json::json;

use super::tournaments::Desk;
use super::{Index, Tally, run};
use crate::league::facts::Fact;
use crate::league::tournament::Step;
use crate::store::ledger::Filed;

impl Index {
    /// Gives the tournaments that the facts concern.
    pub(crate) fn fold(&mut self, facts: &[(Filed, Fact)]) -> Result<Vec<TournamentId>> {
        let (db, mut desk) = (self.0.unchecked_transaction()?, Desk::new(self));
        for (Filed { position, key, .. }, fact) in facts {
            apply(self, *position as i64, key, fact)?;
            desk.apply(*position as i64, fact)?;
        }
        let tournaments = desk.put_away()?;
        if let Some((last, _)) = facts.last() {
            let Tally { records, open_games } = change_in(facts);
            let sql = "UPDATE progress SET position = ?, records = records + ?, open_games = open_games + ?";
            run(&db, sql, (last.position as i64, records, open_games))?;
        }
        if let Some((last, _)) = facts.iter().rfind(|(_, fact)| !matches!(fact, Fact::Alias { .. }))
        {
            run(
                &db,
                "UPDATE progress SET anchor = ?, anchor_key = ?",
                (last.position as i64, &last.key),
            )?;
        }
        db.commit()?;
        Ok(tournaments)
    }
}

fn change_in(facts: &[(Filed, Fact)]) -> Tally {
    let count = |is: fn(&Fact) -> bool| facts.iter().filter(|(_, fact)| is(fact)).count() as i64;
    let records = count(|fact| matches!(fact, Fact::Recorded { .. }));
    let closed = records + count(|fact| matches!(fact, Fact::Void { .. }));
    Tally { records, open_games: count(|fact| matches!(fact, Fact::Registered { .. })) - closed }
}

/// An alias that has been erased is in no row, so whatever is selected through it adds nothing.
fn apply(index: &Index, position: i64, key: &str, fact: &Fact) -> Result<()> {
    const USED: &str = "UPDATE aliases SET used = ? WHERE alias = ?";
    const PLAYING: &str =
        "INSERT OR IGNORE INTO playing SELECT player, ? FROM aliases WHERE alias = ?";
    const PLAYED: &str =
        "INSERT OR IGNORE INTO played SELECT player, ?, ? FROM aliases WHERE alias = ?";
    let db = &index.0;
    let close = |id: &GameId| run(db, "DELETE FROM open_games WHERE id = ?", [id.to_string()]);
    match fact {
        Fact::Alias { player, name } => run(
            db,
            "INSERT INTO aliases VALUES (?, ?, ?, ?, NULL)",
            (key, player.as_str(), name, position),
        ),
        Fact::Registered { game } => {
            let row = (
                position,
                game.id.to_string(),
                game.room.to_bits() as i64,
                json!(game).to_string(),
            );
            run(db, "INSERT INTO open_games VALUES (?, ?, ?, ?, NULL)", row)?;
            game.aliases().try_for_each(|alias| {
                run(db, USED, (position, alias))?;
                run(db, PLAYING, (position, alias))
            })
        }
        Fact::Recorded { game, outcome } => {
            close(&game.id)?;
            run(
                db,
                "INSERT INTO records VALUES (?, ?, ?)",
                (position, game.id.to_string(), &game.tag),
            )?;
            if game.rules.rated() {
                index.rate(game, outcome)?;
            }
            let is_public = game.public || game.rules.rated() || game.tournament.is_some();
            game.aliases().try_for_each(|alias| run(db, PLAYED, (is_public, position, alias)))
        }
        Fact::Void { id } => close(id),
        Fact::Banned { ban } => {
            run(db, "INSERT OR IGNORE INTO bans VALUES (?, ?)", (position, json!(ban).to_string()))
        }
        Fact::Unbanned { ban } => {
            run(db, "DELETE FROM bans WHERE ban = ?", [json!(ban).to_string()])
        }
        Fact::Erased { aliases, digest, at } => {
            run(db, "REPLACE INTO erased VALUES (?, ?)", (digest, at.0 as i64))?;
            run(db, "DELETE FROM ratings WHERE digest = ?", [digest])?;
            aliases.iter().try_for_each(|alias| {
                for table in ["playing", "played"] {
                    let whose = "player = (SELECT player FROM aliases WHERE alias = ?)";
                    run(db, &format!("DELETE FROM {table} WHERE {whose}"), [alias])?;
                }
                run(db, "DELETE FROM aliases WHERE alias = ?", [alias])
            })
        }
        Fact::Tournament { step: Step::Enter { member, .. }, .. } => {
            run(db, USED, (position, &member.alias))
        }
        Fact::Hosted { .. }
        | Fact::Closed { .. }
        | Fact::Organised { .. }
        | Fact::Tournament { .. }
        | Fact::Unknown => Ok(()),
    }
}
