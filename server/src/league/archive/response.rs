//! Builds the `GameRecord` that the HTTP routes return.

use inarow_protocol::http::{GameRecord, RecordedPlayer};
use inarow_protocol::{LineupEntry, Phase, RoomCode, Rules, TournamentId};

use crate::league::Viewer;
use crate::league::index::IndexTransaction;
use crate::league::model::facts::{Game, Participant};
use crate::league::model::pools::pool_name;
use crate::table::{Account, ERASED_NAME, GameDetails, Outcome};

/// Lists a stored game's players for an HTTP response, with the names that a tournament's organiser gave them.
pub(super) fn players_of(
    tx: &IndexTransaction<'_>,
    game: &Game,
) -> anyhow::Result<Vec<RecordedPlayer>> {
    let mut players = seated(tx, &game.rules, &game.players)?;
    rename_entrants(tx, game.tournament, &mut players)?;
    Ok(players)
}

/// Looks up the ids and names of `participants`, who have the first seats under `rules`.
pub(super) fn seated(
    tx: &IndexTransaction<'_>,
    rules: &Rules,
    participants: &[Participant],
) -> anyhow::Result<Vec<RecordedPlayer>> {
    let people = tx.people(participants.iter().filter_map(Participant::alias))?;
    let player = |(seat, entrant): (_, &Participant)| {
        let side = rules.side_of(seat).expect("the seats are the rules' seats");
        let (name, player, bot) = match entrant {
            Participant::Alias(alias) => match people.get(alias) {
                Some((player, name)) => (name.as_str(), Some(Some(player.clone())), None),
                None => (ERASED_NAME, Some(None), None),
            },
            Participant::Name(name) => (name.as_str(), None, None),
            Participant::Bot { name, level } => (name.as_str(), None, Some(*level)),
        };
        RecordedPlayer { player, bot, ..LineupEntry::new(seat, side, name.into()).into() }
    };
    Ok(rules.seats().zip(participants).map(player).collect())
}

/// Gives the players of a tournament's game the names that the organiser has chosen for them, if any.
pub(super) fn rename_entrants(
    tx: &IndexTransaction<'_>,
    tournament: Option<TournamentId>,
    players: &mut [RecordedPlayer],
) -> anyhow::Result<()> {
    let Some(tournament) = tournament else { return Ok(()) };
    let names = tx.new_names(tournament)?;
    for entry in players {
        if let Some(name) = entry.player.iter().flatten().find_map(|player| names.get(player)) {
            entry.name.clone_from(name);
        }
    }
    Ok(())
}

/// Builds a record from the ledger, with only what `viewer` may see.
pub(super) fn from_ledger(
    tx: &IndexTransaction<'_>,
    game: Game,
    outcome: Outcome,
    viewer: &Viewer,
) -> anyhow::Result<GameRecord> {
    let players = players_of(tx, &game)?;
    let record = GameRecord {
        id: Some(game.id),
        room: Some(game.room),
        tag: game.tag,
        tournament: game.tournament,
        replaces: tx.replaced_game(game.id)?,
        taken_back: tx.is_taken_back(game.id)?,
        ..base_record(game.rules, players, outcome)
    };
    Ok(hide_private_fields(viewer, with_ratings(record, tx)?, game.public))
}

/// Builds a record from a room's log, without ratings, and with only what `viewer` may see.
pub(super) fn from_log(
    room: RoomCode,
    game: GameDetails,
    outcome: Outcome,
    viewer: &Viewer,
) -> GameRecord {
    let player = |(entry, account): (LineupEntry, Account)| match account {
        Account::Erased => RecordedPlayer { player: Some(None), ..entry.into() },
        _ => entry.into(),
    };
    let players = game.players.into_iter().zip(game.accounts).map(player).collect();
    let record = GameRecord {
        id: game.id,
        room: Some(room),
        tag: game.tag,
        tournament: game.tournament,
        replaces: game.replaces,
        ..base_record(game.rules, players, outcome)
    };
    hide_private_fields(viewer, record, game.public)
}

fn points_scored_by(player: &RecordedPlayer, outcome: &Outcome) -> Option<f64> {
    match outcome.status.phase {
        _ if outcome.is_aborted() => None,
        _ if player.retired.is_some() => Some(0.0),
        Phase::Won { winner, .. } => Some(f64::from(winner == player.side)),
        _ => Some(0.5),
    }
}

/// Builds the part of a record that follows from the rules and the outcome.
fn base_record(rules: Rules, mut players: Vec<RecordedPlayer>, outcome: Outcome) -> GameRecord {
    for player in &mut players {
        player.retired = outcome.retirement(player.seat);
        player.side = outcome.side_of(player.seat, &rules).unwrap_or(player.side);
        player.score = Some(points_scored_by(player, &outcome));
    }
    GameRecord {
        id: None,
        pool: rules.rated().then(|| pool_name(&rules)),
        counted: rules.rated().then_some(false),
        rules,
        players,
        status: outcome.status,
        moves: Some(outcome.moves),
        move_count: outcome.move_count,
        started_at: outcome.started_at,
        ended_at: outcome.ended_at,
        tag: None,
        room: None,
        tournament: None,
        taken_back: false,
        replaces: None,
        cursor: None,
        black: outcome.black,
    }
}

/// Adds each player's rating and rating change, if the game is rated and the index has processed its result.
pub(super) fn with_ratings(
    mut record: GameRecord,
    tx: &IndexTransaction<'_>,
) -> anyhow::Result<GameRecord> {
    if let Some(id) = record.id.filter(|_| record.rules.rated())
        && let Some(changes) = tx.rating_changes(id)?
    {
        record.counted = Some(changes.counted_for_anyone());
        record.pool = Some(changes.pool);
        for (player, change) in record.players.iter_mut().zip(changes.seats) {
            player.rating = Some(change.before);
            player.rating_change = Some(change.after - change.before);
            player.uncounted = change.uncounted;
        }
    }
    Ok(record)
}

/// Removes the fields that only the API key's holder and the game's own players may see.
fn hide_private_fields(viewer: &Viewer, record: GameRecord, is_public: bool) -> GameRecord {
    let mut players = record.players.iter().filter_map(|entry| entry.player.as_ref()?.as_ref());
    if *viewer == Viewer::Host || players.any(|player| viewer.can_act_for(player)) {
        return record;
    }
    GameRecord {
        room: None,
        tag: None,
        tournament: record.tournament.filter(|_| is_public),
        ..record
    }
}
