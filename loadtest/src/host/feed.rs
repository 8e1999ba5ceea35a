//! Holds the feed's records against the games that were played. Either may come first.

use std::collections::{HashMap, HashSet};
use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};
use inarow_protocol::{GameId, Mark, Phase, PlayerId, RoomCode, Seat, Side, Status};
use serde::Deserialize;
use tokio::time::Instant;

use crate::meter::Meter;
use crate::referee::Verdict;

/// A rating and its change are each rounded, so their sum can be this far from the next rating.
const ROUNDING: i64 = 1;

#[derive(Deserialize)]
pub(super) struct Page {
    pub(super) games: Vec<Record>,
    pub(super) next: String,
}

#[derive(Deserialize)]
pub(super) struct Record {
    id: GameId,
    room: RoomCode,
    players: Vec<Entrant>,
    status: Status,
    /// None for a very long game.
    moves: Option<Vec<Mark>>,
    move_count: usize,
}

#[derive(Deserialize)]
struct Entrant {
    seat: Seat,
    side: Side,
    player: PlayerId,
    rating: i64,
    rating_change: i64,
}

/// A game as its players saw it.
pub(crate) struct Played {
    pub(crate) room: RoomCode,
    pub(crate) lineup: Vec<(Seat, Side, PlayerId)>,
    pub(crate) marks: Vec<Mark>,
    pub(crate) ending: Verdict,
}

pub(super) struct Audit {
    meter: Meter,
    /// Finished games with no record yet, and when each ended.
    awaited: HashMap<GameId, (Played, Instant)>,
    /// Records that came before their game's players had all heard its end.
    early: HashMap<GameId, Record>,
    ids: HashSet<GameId>,
    /// Each player's rating after their latest record.
    ratings: HashMap<PlayerId, i64>,
    pub(super) checked: u64,
}

impl Audit {
    pub(super) fn new(meter: Meter) -> Self {
        let (awaited, early, ids, ratings, checked) = Default::default();
        Self { meter, awaited, early, ids, ratings, checked }
    }

    pub(super) fn on_played(&mut self, id: GameId, played: Played) -> Result<()> {
        match self.early.remove(&id) {
            Some(record) => return self.compare(&record, &played, Duration::ZERO),
            None => self.awaited.insert(id, (played, Instant::now())),
        };
        Ok(())
    }

    pub(super) fn on_record(&mut self, record: Record) -> Result<()> {
        let id = record.id;
        ensure!(self.ids.insert(id), "the feed has game {id} twice");
        self.follow_ratings(&record).with_context(|| format!("the record of game {id}"))?;
        match self.awaited.remove(&id) {
            Some((played, ended)) => return self.compare(&record, &played, ended.elapsed()),
            None => self.early.insert(id, record),
        };
        Ok(())
    }

    pub(super) fn check_complete(&self) -> Result<()> {
        let Some(id) = self.awaited.keys().next() else { return Ok(()) };
        bail!("the feed has no record of game {id}; {} missing in all", self.awaited.len())
    }

    /// The feed has the games in the order in which they were rated.
    fn follow_ratings(&mut self, record: &Record) -> Result<()> {
        for Entrant { seat, side, player, rating, rating_change, .. } in &record.players {
            if let Some(last) = self.ratings.insert(player.clone(), rating + rating_change) {
                let follows = (last - rating).abs() <= ROUNDING;
                ensure!(follows, "seat {seat} is rated {rating}, but its last game left {last}");
            }
            if let Phase::Won { winner, .. } = record.status.phase {
                let gain = if *side == winner { *rating_change } else { -rating_change };
                // With more seats, one that lost can still gain from one that went out.
                let is_right = gain >= 0 || record.players.len() > 2;
                ensure!(is_right, "seat {seat}'s rating moved the wrong way, by {rating_change}");
            }
        }
        Ok(())
    }

    fn compare(&mut self, record: &Record, played: &Played, wait: Duration) -> Result<()> {
        let lineup = record.players.iter().map(|it| (it.seat, it.side, it.player.clone()));
        let has_marks = match &record.moves {
            Some(marks) => *marks == played.marks,
            None => played.marks.len() > 10_000,
        };
        for (field, is_right) in [
            ("room", record.room == played.room),
            ("players", lineup.eq(played.lineup.iter().cloned())),
            ("status", played.ending.allows(&record.status)),
            ("moves", has_marks),
            ("move_count", record.move_count == played.marks.len()),
        ] {
            ensure!(is_right, "the record of game {} has the wrong `{field}`", record.id);
        }
        self.checked += 1;
        self.meter.tally(0).record_wait(wait);
        Ok(())
    }
}
