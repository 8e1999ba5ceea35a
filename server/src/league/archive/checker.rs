//! Sees every registered game through to its record, whatever has crashed, expired or been deleted.
//!
//! A room reports its own endings, so this usually finds nothing. It *checks* a room by loading it,
//! which stores any time-out, and then reading how each of its open games ended. It does so when a
//! room asks, and *sweeps* all open games when this server starts or another node goes.

use std::collections::HashMap;
use std::ops::ControlFlow;
use std::sync::Arc;
use std::time::Duration;

use futures::{StreamExt, TryStreamExt, stream};
use inarow_protocol::{DrawReason, ErrorCode, GameId, Phase, Refusal, RoomCode, Seq, Status, Why};
use tokio::time::{Instant, sleep};

use super::Registrar;
use crate::league::index::{Index, OpenGame};
use crate::league::model::facts::{Entrant, Fact, Game, fresh_key, record_key};
use crate::league::refusals::unavailable;
use crate::rooms::registry::{Failure, Registry};
use crate::rooms::{Salvage, Services, no_such_room, salvage};
use crate::store::LATEST_ARRIVAL;
use crate::table::stored::{self, StoredEvent};
use crate::table::{Outcome, Table};

const AT_ONCE: usize = 16;
const SWEEP_PAGE: usize = 500;
const PEERS_EVERY: Duration = Duration::from_millis(250);
/// The pause before a sweep that failed is repeated, and a check that could not tell yet.
const AFTER_FAILURE: Duration = Duration::from_secs(2);
const AFTER_DOUBT: Duration = Duration::from_secs(10);
/// By then rooms have taken a missing node for dead.
const AFTER_NODE_LOSS: Duration = Duration::from_secs(10);

#[derive(Clone)]
pub(crate) struct Checker {
    index: Arc<Index>,
    registrar: Arc<Registrar>,
    registry: Registry,
    services: Arc<Services>,
}

impl Checker {
    pub(crate) fn new(
        index: Arc<Index>,
        registrar: Arc<Registrar>,
        registry: Registry,
        services: Arc<Services>,
    ) -> Self {
        Self { index, registrar, registry, services }
    }

    /// Checks each room when its check is due, for ever.
    pub(crate) async fn run_scheduled_checks(&self) {
        let schedule = &self.registrar.schedule;
        let due = stream::repeat(()).then(|()| schedule.next());
        let check = async |room| schedule.note_outcome(room, self.check(room).await.is_err());
        due.for_each_concurrent(AT_ONCE, check).await;
    }

    /// Sweeps at the start, and in a cluster whenever a node has gone, for ever.
    pub(crate) async fn run_sweeps(&self) {
        // The node that this one replaces may have died a moment ago.
        let (mut due, mut others) =
            (vec![Instant::now() + AFTER_NODE_LOSS], self.services.peers.alive());
        loop {
            while self.sweep().await.is_err() {
                sleep(AFTER_FAILURE).await;
            }
            if self.services.here.is_none() {
                return;
            }
            while due.pop_if(|at| *at <= Instant::now()).is_none() {
                sleep(PEERS_EVERY).await;
                let before = std::mem::replace(&mut others, self.services.peers.alive());
                if !before.is_subset(&others) {
                    due.insert(0, Instant::now() + AFTER_NODE_LOSS);
                }
            }
        }
    }

    /// Schedules a check of every open game, but for those that are waiting for a move without a deadline.
    async fn sweep(&self) -> Result<(), Refusal> {
        let mut before = None;
        loop {
            let page = self.index.own().read(move |it| it.open_games(before, SWEEP_PAGE)).await?;
            let Some((last, _)) = page.last() else { return Ok(()) };
            before = Some(*last);
            let examine = async |(_, open): (_, OpenGame)| {
                let at = self.idle_at(&open).await;
                if at.is_none() {
                    self.registrar.schedule.add_in(open.game.room, Duration::ZERO);
                }
                at.filter(|_| at != open.running_at).map(|at| (open.game.id, at))
            };
            let found = stream::iter(page).map(examine).buffer_unordered(AT_ONCE);
            let found: Vec<_> = found.collect().await;
            self.index.note_running(found.into_iter().flatten().collect()).await?;
        }
    }

    /// The room's last event, if the game is running and only a person can end it. This reads only the
    /// game's events that no earlier sweep has, and loads no room.
    async fn idle_at(&self, OpenGame { game, running_at }: &OpenGame) -> Option<Seq> {
        let has_bot = game.players.iter().any(|entrant| matches!(entrant, Entrant::Bot { .. }));
        if has_bot || game.rules.clock().is_some() {
            return None;
        }
        let log = &self.services.log;
        let last = StoredEvent::read(&log.last_line(game.room).await.ok()??).ok()?.public.seq;
        let mut has_started = running_at.is_some_and(|at| at <= last);
        if *running_at != Some(last) {
            let mut chunks = log.read(game.room, running_at.unwrap_or(game.after));
            while let Some(chunk) = chunks.try_next().await.ok()? {
                for line in stored::lines(&chunk) {
                    let event = StoredEvent::read(line).ok()?.public;
                    has_started |= event.game_id == Some(game.id);
                    if has_started && event.event.status().is_some_and(|it| it.phase.is_over()) {
                        return None;
                    }
                }
            }
        }
        has_started.then_some(last)
    }

    /// Records those of a room's open games that have ended.
    pub(crate) async fn check(&self, room: RoomCode) -> Result<(), Failure> {
        let mut games = self.open_in(room).await?;
        if games.is_empty() {
            return Ok(());
        }
        match self.registry.settle(room, None).await {
            Ok(standing) => {
                let running = standing.open_game.and_then(|game| game.id);
                games.retain(|game| Some(game.id) != running);
            }
            Err(Failure::Refused(refusal)) if refusal.code == ErrorCode::NoSuchRoom => {
                return Ok(self.abort_missing(games).await?);
            }
            // If it is damaged, its games end with what can be read.
            Err(Failure::Refused(refusal)) if refusal.why == Some(Why::RoomUnreadable) => {}
            Err(failure) => return Err(failure),
        }
        if games.is_empty() { Ok(()) } else { Ok(self.conclude(room, games).await?) }
    }

    async fn open_in(&self, room: RoomCode) -> Result<Vec<Game>, Refusal> {
        self.index.own().read(move |tables| tables.open_in(room)).await
    }

    /// Reads the room's log, and gives the outcome of each of `games` that has ended in it.
    async fn replay(
        &self,
        room: RoomCode,
        games: &[Game],
    ) -> Result<(Salvage, HashMap<GameId, Option<Outcome>>), Refusal> {
        let mut found = HashMap::<_, Option<Outcome>>::new();
        let read = salvage(room, &self.services, |table, event| {
            if let Some(id) = table.game_id().filter(|id| games.iter().any(|game| game.id == *id)) {
                let outcome = found.entry(id).or_default();
                *outcome = outcome.take().or_else(|| table.outcome(&event.public));
            }
            ControlFlow::Continue(())
        });
        Ok((read.await?, found))
    }

    /// Finds in the room's log what became of games that are not its running one.
    async fn conclude(&self, room: RoomCode, games: Vec<Game>) -> Result<(), Refusal> {
        let (read, mut found) = self.replay(room, &games).await?;
        let (is_whole, table) = (read.is_whole(), read.table);
        for game in games {
            match found.remove(&game.id) {
                Some(Some(outcome)) => self.registrar.write_record(game, outcome).await?,
                _ if !is_whole => self.abort(game, table.as_ref()).await?,
                // Another append has taken the place of the one that would have started it.
                None if table.as_ref().is_some_and(|table| table.seq() > game.after) => {
                    self.index.write(&record_key(game.id), &Fact::Void { id: game.id }).await?;
                }
                _ => self.registrar.schedule.add_in(room, AFTER_DOUBT),
            }
        }
        Ok(())
    }

    /// Records games whose room cannot be found, once it is certain not to turn up.
    async fn abort_missing(&self, games: Vec<Game>) -> Result<(), Refusal> {
        for game in games {
            let may_yet_appear = game.after == Seq(0) || self.services.here.is_some();
            if may_yet_appear && self.services.time.now() < game.at + LATEST_ARRIVAL {
                self.registrar.schedule.add(game.room, game.at + LATEST_ARRIVAL);
            } else {
                self.abort(game, None).await?;
            }
        }
        Ok(())
    }

    /// Records a game as aborted, with its moves if `table` has them.
    async fn abort(&self, game: Game, table: Option<&Table>) -> Result<(), Refusal> {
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

    /// Deletes a room for the host. A repeat finishes whatever a failure has left.
    pub(crate) async fn close_room(&self, room: RoomCode) -> Result<(), Refusal> {
        // A room whose log is damaged can be deleted too.
        let is_gone = matches!(self.services.log.last_line(room).await, Ok(None))
            && !self.registry.is_loaded(room);
        self.remove(&[room]).await?;
        if is_gone {
            return Err(no_such_room());
        }
        self.index.write(&fresh_key("closed"), &Fact::Closed { room }).await?;
        self.index.own().sync().await
    }

    /// Removes the rooms that are past their retention.
    pub(crate) async fn expire_rooms(&self) -> Result<(), Refusal> {
        let Services { log, time, .. } = &*self.services;
        loop {
            // Any wait for the index comes first, or a room could be played in after it is named.
            self.index.own().sync().await?;
            let rooms = log.past_retention(time.now(), &|room| self.registry.is_loaded(room)).await;
            if rooms.is_empty() {
                return Ok(());
            }
            self.remove(&rooms).await?;
        }
    }

    /// Deletes rooms, and records their open games: one that has ended keeps its result, and a running one
    /// its moves. The log goes before that record is written, so that no game goes on after its record.
    pub(crate) async fn remove(&self, rooms: &[RoomCode]) -> Result<(), Refusal> {
        let asked = rooms.to_vec();
        let with_games = self.index.own().read(move |tables| {
            let open = asked.into_iter().map(|room| Ok((room, tables.open_in(room)?)));
            open.collect::<anyhow::Result<Vec<_>>>()
        });
        let (idle, busy): (Vec<_>, _) =
            with_games.await?.into_iter().partition(|it| it.1.is_empty());
        self.delete(&Vec::from_iter(idle.into_iter().map(|(room, _)| room))).await?;
        for (room, games) in busy {
            // Its players go first, so that no game ends after the log is read. The check stores a time-out.
            self.registry.expel(room);
            let _ = self.check(room).await;
            let (Salvage { table, .. }, mut found) = self.replay(room, &games).await?;
            self.delete(&[room]).await?;
            // If a step below fails, this scheduled check still records the room's games.
            self.registrar.schedule.add_in(room, Duration::from_secs(1));
            for game in games {
                match found.remove(&game.id).flatten() {
                    Some(outcome) => self.registrar.write_record(game, outcome).await?,
                    None => self.abort(game, table.as_ref()).await?,
                }
            }
        }
        Ok(())
    }

    async fn delete(&self, rooms: &[RoomCode]) -> Result<(), Refusal> {
        self.services.log.delete(rooms).await.map_err(unavailable)?;
        rooms.iter().for_each(|room| self.registry.expel(*room));
        Ok(())
    }
}
