//! Makes sure that every registered game gets a record, even after a crash, an expiry or a deletion.
//!
//! A room normally records its own games. This module is the fallback for *open* games, which are registered
//! but have no record. It loads the room, which stores any overdue time-out, and then reads each game's result
//! from the log. This check runs when a room has scheduled it, when the server starts, and when a node dies.

use std::collections::HashMap;
use std::ops::ControlFlow;
use std::time::Duration;

use futures::{StreamExt, TryStreamExt, stream};
use inarow_protocol::{DrawReason, ErrorCode, GameId, Phase, Refusal, RoomCode, Seq, Status, Why};
use tokio::time::{Instant, sleep};

use crate::league::League;
use crate::league::index::OpenGame;
use crate::league::model::facts::{Fact, Game, Participant, record_key};
use crate::league::paging::NEWEST;
use crate::rooms::last_status::last_event;
use crate::rooms::registry::Failure;
use crate::rooms::{Replayed, replay_until_damage};
use crate::store::MAX_APPEND_DELAY;
use crate::table::stored::{self, StoredEvent};
use crate::table::{Outcome, Table};

pub(super) const MAX_CHECKS_AT_ONCE: usize = 16;
pub(super) const PAGE_SIZE: usize = 500;
const PEER_POLL_INTERVAL: Duration = Duration::from_millis(250);
const RETRY_DELAY: Duration = Duration::from_secs(2);
/// The delay before checking again on a game that has not started, but still could.
const RECHECK_DELAY: Duration = Duration::from_secs(10);
/// How long after a node disappears its games are checked. By then, rooms treat that node as dead.
const NODE_LOSS_DELAY: Duration = Duration::from_secs(10);

impl League {
    /// Loads each scheduled room at its due time, and archives any of its games that have ended. Never returns.
    pub(crate) async fn run_scheduled_checks(&self) {
        let schedule = &self.registrar.schedule;
        let due = stream::repeat(()).then(|()| schedule.next());
        let check = async |room| {
            schedule.retry_if_failed(room, self.archive_ended_games(room).await.is_err())
        };
        due.for_each_concurrent(MAX_CHECKS_AT_ONCE, check).await;
    }

    /// Schedules a check of the games that have no record yet: at start-up, and whenever a cluster node dies.
    pub(crate) async fn recover_open_games(&self) {
        // In a cluster, check again after a delay, in case this node replaces a node that has only just died.
        let mut due = vec![Instant::now() + NODE_LOSS_DELAY];
        let cluster = self.services.cluster.as_ref();
        let mut others = cluster.map(|it| it.heartbeats.alive()).unwrap_or_default();
        loop {
            while self.schedule_open_games().await.is_err() {
                sleep(RETRY_DELAY).await;
            }
            let Some(cluster) = cluster else { return };
            while due.pop_if(|at| *at <= Instant::now()).is_none() {
                sleep(PEER_POLL_INTERVAL).await;
                let before = std::mem::replace(&mut others, cluster.heartbeats.alive());
                if !before.is_subset(&others) {
                    due.insert(0, Instant::now() + NODE_LOSS_DELAY);
                }
            }
        }
    }

    /// Schedules a check of every unrecorded game, except untimed and slow games that wait for a move.
    async fn schedule_open_games(&self) -> Result<(), Refusal> {
        let mut before = NEWEST;
        loop {
            let page = self
                .index
                .internal()
                .read(move |tx| tx.games_that_may_end(before, PAGE_SIZE))
                .await?;
            let Some((last, _)) = page.last() else { return Ok(()) };
            before = *last;
            let examine = async |(_, open): (_, OpenGame)| {
                let at = self.last_event_if_idle(&open).await;
                if at.is_none() {
                    self.registrar.schedule.add_in(open.game.room, Duration::ZERO);
                }
                at.filter(|_| at != open.running_at).map(|at| (open.game.id, at))
            };
            let found = stream::iter(page).map(examine).buffer_unordered(MAX_CHECKS_AT_ONCE);
            let found: Vec<_> = found.collect().await;
            let mut found = found.into_iter().flatten();
            self.index
                .note(move |tx| found.try_for_each(|(id, at)| tx.cache_running_at(id, at)))
                .await?;
        }
    }

    /// Returns the number of the room's last event, if the game is running and has no clock and no bot. Reads
    /// only the events after `running_at`, and does not load the room.
    async fn last_event_if_idle(&self, OpenGame { game, running_at }: &OpenGame) -> Option<Seq> {
        let has_bot = game.players.iter().any(|entrant| matches!(entrant, Participant::Bot { .. }));
        if has_bot || game.rules.clock().is_some() {
            return None;
        }
        let last = last_event(&self.services, game.room).await.ok()?.public.seq;
        let mut has_started = running_at.is_some_and(|at| at <= last);
        if *running_at != Some(last) {
            let mut chunks = self.services.log.read(game.room, running_at.unwrap_or(game.after));
            while let Some(chunk) = chunks.try_next().await.ok()? {
                for line in stored::lines(&chunk) {
                    let event = StoredEvent::read(line).ok()?.public;
                    has_started |= event.event.game_id() == Some(game.id);
                    if has_started && event.event.status().is_some_and(|it| it.phase.is_over()) {
                        return None;
                    }
                }
            }
        }
        has_started.then_some(last)
    }

    /// Writes a record for each of the room's games that has ended but has no record yet.
    pub(crate) async fn archive_ended_games(&self, room: RoomCode) -> Result<(), Failure> {
        let mut games = self.index.internal().read(move |tx| tx.open_games_in(room)).await?;
        if games.is_empty() {
            return Ok(());
        }
        match self.registry.progress(room, None).await {
            Ok(progress) => {
                let running = progress.unfinished_game.and_then(|game| game.id);
                games.retain(|game| Some(game.id) != running);
            }
            Err(Failure::Refused(refusal)) if refusal.code == ErrorCode::NoSuchRoom => {
                return Ok(self.abort_missing_games(games).await?);
            }
            // If the room's log is damaged, continue, and record its games from the readable part of the log.
            Err(Failure::Refused(refusal)) if refusal.why == Some(Why::RoomUnreadable) => {}
            Err(failure) => return Err(failure),
        }
        if games.is_empty() { Ok(()) } else { Ok(self.resolve_games(room, games).await?) }
    }

    /// Replays the room's log. The returned map holds each game that started, with its outcome if it has ended.
    async fn replay_games(
        &self,
        room: RoomCode,
        games: &[Game],
    ) -> Result<(Replayed, HashMap<GameId, Option<Outcome>>), Refusal> {
        let mut found = HashMap::<_, Option<Outcome>>::new();
        let replayed = replay_until_damage(room, &self.services, |table, event| {
            if let Some(id) = table.game_id().filter(|id| games.iter().any(|game| game.id == *id)) {
                let outcome = found.entry(id).or_default();
                *outcome = outcome.take().or_else(|| table.outcome(&event.public));
            }
            ControlFlow::Continue(())
        });
        Ok((replayed.await?, found))
    }

    /// Uses the room's log to record each game as ended, aborted or never started. The games must not be running.
    async fn resolve_games(&self, room: RoomCode, games: Vec<Game>) -> Result<(), Refusal> {
        let (replayed, mut found) = self.replay_games(room, &games).await?;
        for game in games {
            match found.remove(&game.id) {
                Some(Some(outcome)) => self.registrar.write_record(game, outcome).await?,
                _ if !replayed.is_whole() => self.abort_game(game, replayed.table.as_ref()).await?,
                // Another event took the log position reserved for the game's start, so it can never start.
                None if replayed.table.as_ref().is_some_and(|table| table.seq() > game.after) => {
                    self.index.write(&record_key(game.id), &Fact::Void { id: game.id }).await?;
                }
                _ => self.registrar.schedule.add_in(room, RECHECK_DELAY),
            }
        }
        Ok(())
    }

    /// Aborts games whose room is not in the store. Waits first if the room's first write could still arrive.
    async fn abort_missing_games(&self, games: Vec<Game>) -> Result<(), Refusal> {
        for game in games {
            let may_yet_appear = game.after == Seq(0) || self.services.cluster.is_some();
            if may_yet_appear && self.services.time.now() < game.at + MAX_APPEND_DELAY {
                self.registrar.schedule.add(game.room, game.at + MAX_APPEND_DELAY);
            } else {
                self.abort_game(game, None).await?;
            }
        }
        Ok(())
    }

    /// Records a game as aborted. Includes the moves if `table`, the room's state, still holds the game.
    async fn abort_game(&self, game: Game, table: Option<&Table>) -> Result<(), Refusal> {
        let status = Status::new(Phase::Drawn { reason: DrawReason::Aborted }, None);
        let now = self.services.time.moment();
        let outcome = match table.filter(|table| table.game_id() == Some(game.id)) {
            Some(table) => table.outcome_as(status, now),
            None => Outcome {
                status,
                retired: Vec::new(),
                unplayed: Vec::new(),
                sides: None,
                black: None,
                moves: None,
                move_count: 0,
                started_at: self.services.time.date_of(game.at),
                ended_at: now.date,
                steady_ended_at: now.steady_if_different(),
            },
        };
        self.registrar.write_record(game, outcome).await
    }

    /// Records the room's unrecorded games as its log has them now. A game that has not ended counts as aborted.
    pub(super) async fn record_open_games(&self, room: RoomCode) -> Result<(), Refusal> {
        let games = self.index.internal().read(move |tx| tx.open_games_in(room)).await?;
        if games.is_empty() {
            return Ok(());
        }
        let (Replayed { table, .. }, mut found) = self.replay_games(room, &games).await?;
        for game in games {
            match found.remove(&game.id).flatten() {
                Some(outcome) => self.registrar.write_record(game, outcome).await?,
                None => self.abort_game(game, table.as_ref()).await?,
            }
        }
        Ok(())
    }
}
