//! Sees every registered game through to its record, whatever has crashed and whoever has left.
//!
//! A room reports its own endings, so this usually finds nothing. It *looks* at a room by loading it,
//! which stores any time-out, and then reading how each of its open games ended. It looks when a
//! room asks, and at all rooms when this server starts or another node goes.

use std::collections::HashMap;
use std::ops::ControlFlow;
use std::time::Duration;

use futures::{StreamExt, TryStreamExt, stream};
use inarow_protocol::{DrawReason, ErrorCode, Phase, RoomCode, Seq, Status};
use tokio::time::{Instant, sleep};

use super::facts::{Fact, Game, record_key};
use super::index::OpenGame;
use super::{League, unavailable};
use crate::rooms::registry::Failure;
use crate::rooms::{Archive, rerun};
use crate::store::LATEST_ARRIVAL;
use crate::table::Outcome;
use crate::table::stored::StoredEvent;

const TICK: Duration = Duration::from_millis(250);
const AT_ONCE: usize = 16;
const SWEEP_PAGE: usize = 500;
/// The pause before a look that failed is repeated, and one that could not tell yet.
const AFTER_FAILURE: Duration = Duration::from_secs(2);
const AFTER_DOUBT: Duration = Duration::from_secs(10);
/// By then rooms have taken a missing node for dead.
const AFTER_NODE_LOSS: Duration = Duration::from_secs(10);
/// NATS deletes old rooms without a word, so a cluster also sweeps this often.
const SWEEP_EVERY: Duration = Duration::from_secs(60 * 60);

pub(super) fn aborted() -> Status {
    Status::new(Phase::Drawn { reason: DrawReason::Aborted }, None)
}

impl League {
    /// Takes the looks that rooms have asked for as they come due, for ever.
    pub(crate) async fn keep_looking(&self) {
        let next_due = || {
            let mut looks = self.books.looks.lock();
            looks.first().filter(|(at, _)| *at <= self.services.time.now())?;
            looks.pop_first().map(|(_, room)| room)
        };
        let due = stream::unfold((), async |()| {
            loop {
                match next_due() {
                    Some(room) => return Some((room, ())),
                    None => sleep(TICK).await,
                }
            }
        });
        due.for_each_concurrent(AT_ONCE, async |room| {
            if self.look(room, false).await.is_err() {
                self.look_in(room, AFTER_FAILURE);
            }
        })
        .await;
    }

    /// Sweeps at the start, and in a cluster whenever a node has gone, for ever.
    pub(crate) async fn keep_sweeping(&self, retention: Option<Duration>) {
        let period = retention.map_or(SWEEP_EVERY, |retention| SWEEP_EVERY.min(retention));
        // The node that this one replaces may have died a moment ago.
        let (mut due, mut others) =
            (vec![Instant::now() + AFTER_NODE_LOSS], self.services.peers.alive());
        loop {
            while self.sweep(retention).await.is_err() {
                sleep(AFTER_FAILURE).await;
            }
            if self.services.here.is_none() {
                return;
            }
            let routine = Instant::now() + period;
            while Instant::now() < routine && due.pop_if(|at| *at <= Instant::now()).is_none() {
                sleep(TICK).await;
                let before = std::mem::replace(&mut others, self.services.peers.alive());
                if !before.is_subset(&others) {
                    due.insert(0, Instant::now() + AFTER_NODE_LOSS);
                }
            }
        }
    }

    /// Asks for a look at every open game's room, except those where nothing can have happened.
    async fn sweep(&self, retention: Option<Duration>) -> anyhow::Result<()> {
        self.books.catch_up().await?;
        let check = async |(_, OpenGame { game, dormant_at }): (_, OpenGame)| {
            let may_have_expired =
                retention.is_some_and(|kept| game.at + kept <= self.services.time.now());
            if dormant_at.is_none()
                || may_have_expired
                || self.last_event(game.room).await != dormant_at
            {
                self.look_in(game.room, Duration::ZERO);
            }
            anyhow::Ok(())
        };
        let mut before = None;
        loop {
            let page = self.books.ask(move |index| index.open_games(before, SWEEP_PAGE)).await?;
            let Some((last, _)) = page.last() else { return Ok(()) };
            before = Some(*last);
            stream::iter(page).map(Ok).try_for_each_concurrent(AT_ONCE, check).await?;
        }
    }

    async fn last_event(&self, room: RoomCode) -> Option<Seq> {
        let line = self.services.log.last_line(room).await.ok()??;
        Some(StoredEvent::read(&line).ok()?.public.seq)
    }

    pub(crate) fn look_in(&self, room: RoomCode, wait: Duration) {
        self.books.look_at(room, self.services.time.now() + wait);
    }

    /// Records those of a room's open games that have ended. `is_deleted` says that a room which
    /// cannot be found is certainly gone.
    pub(super) async fn look(&self, room: RoomCode, is_deleted: bool) -> Result<(), Failure> {
        self.books.catch_up().await.map_err(unavailable)?;
        let open = self.books.ask(move |index| index.open_in(room)).await.map_err(unavailable)?;
        let mut games = Vec::from_iter(open.into_iter().map(|(_, open)| open.game));
        if games.is_empty() {
            return Ok(());
        }
        let standing = match self.registry.settle(room, None).await {
            Err(Failure::Refused(refusal)) if refusal.code == ErrorCode::NoSuchRoom => {
                return self.abort(games, is_deleted).await;
            }
            standing => standing?,
        };
        if let Some(id) = standing.open_game.and_then(|game| game.id) {
            games.retain(|game| game.id != id);
            let seq = standing.seq;
            if standing.is_dormant {
                self.books
                    .ask(move |index| index.note_dormant(id, seq))
                    .await
                    .map_err(unavailable)?;
            }
        }
        if games.is_empty() { Ok(()) } else { self.conclude(room, games).await }
    }

    /// Finds in the room's log what became of games that are not its running one.
    async fn conclude(&self, room: RoomCode, games: Vec<Game>) -> Result<(), Failure> {
        // Each game that the log has, with its outcome if it has ended.
        let mut found = HashMap::new();
        let last = rerun(room, &self.services, None, |table, event| {
            if let Some(id) = table.game_id().filter(|id| games.iter().any(|game| game.id == *id)) {
                let outcome: &mut Option<Outcome> = found.entry(id).or_default();
                *outcome = outcome.take().or_else(|| table.outcome(event));
            }
            ControlFlow::Continue(())
        });
        let last = last.await?.seq();
        for game in games {
            let written = match found.remove(&game.id) {
                Some(Some(outcome)) => self.books.write_record(game, outcome).await,
                // Another append has taken the place of the one that would have started it.
                None if last > game.after => {
                    self.books.write(&record_key(game.id), &Fact::Void { id: game.id }).await
                }
                _ => {
                    self.look_in(room, AFTER_DOUBT);
                    Ok(())
                }
            };
            written.map_err(unavailable)?;
        }
        Ok(())
    }

    /// Records games whose room has gone.
    async fn abort(&self, games: Vec<Game>, is_deleted: bool) -> Result<(), Failure> {
        for game in games {
            let now = self.services.time.now();
            let may_yet_appear = game.after == Seq(0) || self.services.here.is_some();
            if may_yet_appear && !is_deleted && now < game.at + LATEST_ARRIVAL {
                self.books.look_at(game.room, game.at + LATEST_ARRIVAL);
                continue;
            }
            let outcome = Outcome {
                status: aborted(),
                retired: Vec::new(),
                unplayed: Vec::new(),
                sides: None,
                black: None,
                moves: None,
                move_count: 0,
                started_at: self.services.time.date_of(game.at),
                ended_at: self.services.time.date_of(now),
                steady_ended_at: Some(now),
            };
            self.books.write_record(game, outcome).await.map_err(unavailable)?;
        }
        Ok(())
    }
}
