//! How a room comes into memory, when it wakes without mail, and when it leaves.

use std::collections::VecDeque;
use std::sync::Arc;
use std::time::Duration;

use inarow_protocol::{CloseCode, Refusal, RoomCode, Timestamp};

use super::bots::Bots;
use super::follower::Follower;
use super::publisher::Publisher;
use super::state::{Ending, Room};
use crate::base::usage::Usage;
use crate::rooms::mail::{MailError, WeakMailbox};
use crate::rooms::replay::{self, no_such_room, unreadable};
use crate::rooms::services::Services;
use crate::table::{Delays, Setup, Table};

/// How often a room wakes while the store is failing, memory is too short for its move, or it waits
/// for another node.
const RETRY_INTERVAL: Duration = Duration::from_millis(500);

/// What to do about a room that is not in memory.
#[derive(Clone)]
pub(crate) enum Open {
    /// Create the room. Its code has just been generated.
    New(Box<Setup>),
    /// Load the room, or refuse.
    Existing,
    /// Load the room, or create it if nobody has yet.
    OrCreate(Box<Setup>),
}

impl Room {
    /// Creates the room, or rebuilds it from the log. Its memory counts against `opener`.
    pub(in crate::rooms) async fn open(
        code: RoomCode,
        open: Open,
        opener: Option<Arc<Usage>>,
        services: Arc<Services>,
        mailbox: WeakMailbox,
    ) -> Result<Box<Self>, Refusal> {
        let mut memory = services.budget.share(opener.clone());
        // Following starts before reading, so that no entry can fall between the two.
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
            delays: Delays::on_loading(&table, &services.downtime.of_unloaded_rooms()),
            table,
            draft: None,
            commands: VecDeque::new(),
            controls: Vec::new(),
            publisher: Publisher::new(code, services.clone(), opener),
            bots: Bots::Idle,
            rates: Vec::new(),
            follower: follower.map(|(cluster, feed)| Follower::new(cluster, feed).into()),
            memory,
            payer: None,
            idle_at: services.time.now() + services.room_idle,
            last_erasure,
            has_new_player: false,
            last_append_failed: false,
            ending: None,
            services,
        }))
    }

    /// Waits until the room has something to do without mail, or has become idle. It is cancel-safe.
    pub(in crate::rooms) async fn next_wakeup(&mut self) {
        let idle_at = (!self.is_in_use()).then_some(self.idle_at);
        let deadline = self.next_deadline().into_iter().chain(idle_at).min();
        match deadline.map(|at| self.services.time.instant(at)) {
            Some(at) => drop(tokio::time::timeout_at(at, self.next_announcement()).await),
            None => self.next_announcement().await,
        }
    }

    /// When an event may become due, or something that failed should be tried again.
    fn next_deadline(&self) -> Option<Timestamp> {
        if self.has_store_trouble() || self.delays.is_refusing() || self.is_waiting_for_other_node()
        {
            return Some(self.services.time.now() + RETRY_INTERVAL);
        }
        let now = self.table.has_deadlines().then(|| self.now())?;
        self.table.deadline(&self.environment().context(now))
    }

    /// A running clock does not keep a room in memory. The time-out is found when it is next loaded.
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

    /// Closes the connections and returns the mail. Returns whether the room has to be loaded again.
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
        // The archive loads the room again at its next deadline, so that the game ends on time.
        if self.table.unfinished_game_id().is_some()
            && let Some(deadline) = self.next_deadline()
        {
            self.services.archive.schedule_check(self.code, deadline);
        }
        tracing::debug!("the room has left memory");
        ending == Ending::OutOfSync && self.is_needed_by_other_nodes()
    }
}

impl Drop for Room {
    /// After a fault, the log may hold an ending or a deadline that the archive has not been told of.
    fn drop(&mut self) {
        let had_fault = self.ending != Some(Ending::Idle) || self.has_store_trouble();
        if had_fault && self.table.game_id().is_some() {
            self.services.archive.schedule_check(self.code, self.services.time.now());
        }
    }
}
