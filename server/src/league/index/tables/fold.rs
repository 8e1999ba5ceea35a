//! Takes each fact to the tables that it concerns.

use std::sync::Arc;

use anyhow::Result;
use inarow_protocol::TournamentId;

use super::Tables;
use super::tournaments::TournamentBatch;
use crate::league::model::facts::{Fact, game_of_record, round_of};
use crate::league::model::tournament::{Step, Tournament};
use crate::store::ledger::Filed;

impl Tables<'_> {
    /// Folds in `facts`, of which a `None` is damaged. `in_memory` spares reading a tournament's rows.
    /// Gives the tournaments that the facts concern, as they are now.
    pub(crate) fn fold(
        &self,
        facts: &[(Filed, Option<Fact>)],
        in_memory: &dyn Fn(TournamentId) -> Option<Arc<Tournament>>,
    ) -> Result<Vec<Tournament>> {
        let mut tournaments = TournamentBatch::new(self, in_memory);
        for (filed, fact) in facts {
            match fact {
                Some(fact) => self.apply(filed, fact, &mut tournaments)?,
                None => self.apply_damaged(filed, &mut tournaments)?,
            }
        }
        tournaments.forget_some()?;
        facts.last().map_or(Ok(()), |(last, _)| self.advance_to(last))?;
        tournaments.save()
    }

    fn apply(
        &self,
        filed: &Filed,
        fact: &Fact,
        tournaments: &mut TournamentBatch<'_>,
    ) -> Result<()> {
        let position = filed.position as i64;
        match fact {
            Fact::Alias { player, name, at } => self.add_alias(filed, player, name, *at),
            Fact::Registered { game } => {
                self.open_game(position, game)?;
                tournaments.change(game.tournament, None, |it| it.note_room(game.id))
            }
            Fact::Recorded { game, outcome, nonce } => {
                self.close_game(game.id)?;
                self.add_record(position, game, outcome, nonce)?;
                if game.rules.rated() {
                    self.rate(game, outcome)?;
                }
                tournaments.change(game.tournament, None, |it| it.note_result(game.id, outcome))
            }
            Fact::Void { id } => self.void_game(*id),
            Fact::Erased { aliases, digest, .. } => {
                self.erase(filed, digest, fact.erases_until(), aliases)?;
                tournaments.forget_some()
            }
            Fact::Purged { alias, erasure, records } => self.purge(alias, *erasure, records),
            Fact::Scrubbed { erasures } => self.note_scrubbed(erasures),
            Fact::Organised { charter } => tournaments.organise(position, charter),
            Fact::Tournament { id, step } => {
                if let Step::Enter { member, .. } = step {
                    self.note_use(position, &member.alias)?;
                }
                // Whoever asked for a step that can no longer be taken finds that out from the tournament.
                tournaments.change(Some(*id), step.digest(), |it| drop(it.take(step)))
            }
            Fact::Hosted { .. }
            | Fact::Closed { .. }
            | Fact::Banned { .. }
            | Fact::Unbanned { .. } => Ok(()),
        }
    }

    /// The key is still taken, so nothing may go on waiting for the fact to be written.
    fn apply_damaged(&self, filed: &Filed, tournaments: &mut TournamentBatch<'_>) -> Result<()> {
        if let Some(id) = game_of_record(&filed.key) {
            let tournament = match self.registered(id)? {
                Some(game) => game.tournament,
                None => tournaments.awaiting(id)?,
            };
            self.close_game(id)?;
            self.add_damaged_record(filed.position as i64, id)?;
            return tournaments.change(tournament, None, |it| it.note_lost_result(id));
        }
        let Some((id, index)) = round_of(&filed.key) else { return Ok(()) };
        tournaments.change(Some(id), None, |it| it.note_lost_round(index))
    }
}
