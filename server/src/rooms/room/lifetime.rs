//! Loads a room, wakes it for deadlines and retries, and unloads it.

use std::collections::VecDeque;
use std::sync::Arc;
use std::time::Duration;

use inarow_protocol::{CloseCode, Refusal, RoomCode, Timestamp};
use tokio::time::Instant;

use super::bots::Bots;
use super::follower::Follower;
use super::publisher::Publisher;
use super::state::{Ending, Room};
use crate::base::usage::Usage;
use crate::rooms::mail::{MailError, WeakMailbox};
use crate::rooms::replay::{self, no_such_room, unreadable};
use crate::rooms::services::Services;
use crate::table::{Delays, Setup, Table};

/// How often a room retries while the store is failing, moves are being refused for lack of memory, or
/// the room is waiting for another node.
const RETRY_INTERVAL: Duration = Duration::from_millis(500);

/// What to do when a message is sent to a room that is not loaded.
#[derive(Clone)]
pub(crate) enum Open {
    /// Create the room without reading the log, because the room's code has just been generated.
    New(Box<Setup>),
    /// Load the room, or refuse if it does not exist.
    Existing,
    /// Load the room, or create it if it does not exist.
    OrCreate(Box<Setup>),
}

impl Room {
    /// Creates the room, or rebuilds it from the log. The room's memory counts against the address `opener`.
    pub(in crate::rooms) async fn open(
        code: RoomCode,
        open: Open,
        opener: Option<Arc<Usage>>,
        services: Arc<Services>,
        mailbox: WeakMailbox,
    ) -> Result<Box<Self>, Refusal> {
        let mut memory = services.budget.new_share(opener.clone());
        // Subscribe to new entries before reading the log, so that an entry appended in between is not missed.
        let feed = services.log.follow(code).await.map_err(|e| unreadable(&services, code, &e))?;
        let last_erasure = services.archive.last_erasure();
        let stored = match open {
            Open::New(_) => None,
            _ => replay::load(code, &services, &mut memory).await?,
        };
        let table = match (stored, open) {
            (Some(table), _) => table,
            (None, Open::Existing) => return Err(no_such_room()),
            (None, Open::New(setup) | Open::OrCreate(setup)) => {
                services.allow_new_room(&memory)?;
                Table::new(*setup)
            }
        };
        services.time.catch_up(table.at().steady);
        tracing::debug!("the room is in memory");
        let follower = services.cluster.clone().zip(feed);
        Ok(Box::new(Self {
            code,
            mailbox,
            delays: Delays::on_loading(&table, &services.downtime.when_memory_was_full()),
            publisher: Publisher::new(code, &table, services.clone(), opener),
            table,
            draft: None,
            commands: VecDeque::new(),
            controls: Vec::new(),
            bots: Bots::Idle,
            rates: Vec::new(),
            follower: follower.map(|(cluster, feed)| Follower::new(cluster, feed).into()),
            memory,
            last_writer: None,
            idle_at: services.time.now() + services.room_idle,
            last_erasure,
            last_rename: 0,
            has_new_player: false,
            mover_silent_since: None,
            stage_began: Instant::now(),
            last_append_failed: false,
            ending: None,
            services,
        }))
    }

    /// Waits for a deadline, the idle timeout, or an entry from another node. This method is cancel-safe.
    pub(in crate::rooms) async fn next_wakeup(&mut self) {
        let idle_at = (!self.is_in_use()).then_some(self.idle_at);
        let deadline = self.next_deadline().into_iter().chain(idle_at).min();
        match deadline.map(|at| self.services.time.instant(at)) {
            Some(at) => drop(tokio::time::timeout_at(at, self.next_announcement()).await),
            None => self.next_announcement().await,
        }
    }

    /// When the room must next wake up, either to check for a time-out or start, or to retry after a failure.
    fn next_deadline(&self) -> Option<Timestamp> {
        if self.has_store_trouble() || self.delays.is_refusing() || self.is_waiting_for_other_node()
        {
            return Some(self.services.time.now() + RETRY_INTERVAL);
        }
        let now = self.table.has_deadlines().then(|| self.now())?;
        self.table.deadline(&self.environment().context(now))
    }

    /// Whether the room must stay loaded. A running clock does not count, as the next load detects a time-out.
    fn is_in_use(&self) -> bool {
        !self.publisher.audience.is_empty()
            || self.delays.is_refusing()
            || matches!(self.bots, Bots::Thinking { .. })
            || self.is_needed_by_other_nodes()
    }

    pub(in crate::rooms) fn is_idle(&self) -> bool {
        !self.is_in_use() && self.services.time.now() >= self.idle_at
    }

    pub(in crate::rooms) fn has_ended(&self) -> bool {
        self.ending.is_some()
    }

    /// Closes the room's connections and rejects its unhandled messages. Returns whether to reload the room.
    pub(in crate::rooms) fn close(&mut self) -> bool {
        let ending = *self.ending.get_or_insert(Ending::Idle);
        match ending {
            Ending::Deleted => {
                self.publisher.audience.close(CloseCode::Expired, "the room has expired")
            }
            _ => self.publisher.audience.close(CloseCode::TryLater, "the room has left memory"),
        }
        self.commands.drain(..).for_each(|command| command.fail(MailError::Unread));
        self.controls.drain(..).for_each(|control| control.fail(MailError::Unread));
        // Ask the archive to reload the room at its next deadline, so that a time-out still happens on time.
        // The archive keeps slow games' deadlines by itself, on disk.
        if self.table.unfinished_game_id().is_some()
            && !self.table.rules().is_slow()
            && let Some(deadline) = self.next_deadline()
        {
            self.services.archive.schedule_check(self.code, deadline);
        }
        tracing::debug!("the room has left memory");
        ending == Ending::OutOfSync && self.is_needed_by_other_nodes()
    }
}

impl Drop for Room {
    /// After a fault, asks the archive to check the room's log, which may hold an unreported result or deadline.
    fn drop(&mut self) {
        let had_fault = self.ending != Some(Ending::Idle) || self.has_store_trouble();
        if had_fault && self.table.game_id().is_some() {
            self.services.archive.schedule_check(self.code, self.services.time.now());
        }
    }
}
