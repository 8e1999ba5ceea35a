//! The data of one room in memory.

use std::collections::VecDeque;
use std::sync::Arc;

use inarow_protocol::{Event, RoomCode, Timestamp};

use super::bots::Bots;
use super::follower::Follower;
use super::publisher::Publisher;
use crate::base::usage::Usage;
use crate::rooms::budget::Share;
use crate::rooms::mail::{Command, Control, WeakMailbox};
use crate::rooms::services::Services;
use crate::table::stored::StoredEvent;
use crate::table::{Delays, InvalidEvent, SeatRates, Table};

pub(in crate::rooms) struct Room {
    pub(super) code: RoomCode,
    pub(super) services: Arc<Services>,
    pub(super) mailbox: WeakMailbox,
    /// The state that the log holds, which is all that clients may see.
    pub(super) table: Table,
    /// `table` with the events that are decided but not stored yet. Between batches it equals `table`,
    /// or has been dropped.
    pub(super) draft: Option<Box<Table>>,
    /// The batch: mail that has been taken from the mailbox, and has not been handled yet.
    pub(super) commands: VecDeque<Box<Command>>,
    pub(super) controls: Vec<Control>,
    pub(super) publisher: Publisher,
    pub(super) bots: Bots,
    pub(super) rates: Vec<SeatRates>,
    pub(super) delays: Delays,
    /// In a cluster, what the room knows of other nodes' appends.
    pub(super) follower: Option<Box<Follower>>,
    pub(super) memory: Share,
    /// The address that last acted in the room. Events that need no request are charged to it too.
    pub(super) payer: Option<Arc<Usage>>,
    /// When the room will have been idle for `--room-idle`, unless mail comes.
    pub(super) idle_at: Timestamp,
    /// The last erasure that the table has been checked against.
    pub(super) last_erasure: u64,
    /// Whether a signed-in player has taken a seat since that check.
    pub(super) has_new_player: bool,
    pub(super) last_append_failed: bool,
    pub(super) ending: Option<Ending>,
}

/// Why a room leaves memory.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Ending {
    Idle,
    Deleted,
    /// The table may differ from the log. Loading the room again will settle that.
    OutOfSync,
}

impl Room {
    /// Applies an event that is in the log.
    pub(super) fn apply(&mut self, stored: &StoredEvent) -> Result<(), InvalidEvent> {
        self.has_new_player |= matches!(stored.public.event, Event::Seated { player: Some(_), .. });
        self.table.apply(stored)
    }

    /// The time for a decision, which is never before the last event's.
    pub(super) fn now(&self) -> Timestamp {
        self.services.time.now().max(self.table.at().steady)
    }

    /// Whether the last append failed, or its outcome is unknown.
    pub(super) fn has_store_trouble(&self) -> bool {
        self.last_append_failed || self.follower.as_ref().is_some_and(|it| it.doubt.is_some())
    }
}
