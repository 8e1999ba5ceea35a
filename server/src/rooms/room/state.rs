//! The data of one room in memory.

use std::collections::VecDeque;
use std::sync::Arc;

use inarow_protocol::{Event, RoomCode, Timestamp};
use tokio::time::Instant;

use super::bots::Bots;
use super::follower::Follower;
use super::publisher::Publisher;
use crate::base::usage::Usage;
use crate::rooms::budget::Share;
use crate::rooms::mail::{Command, Control, WeakMailbox};
use crate::rooms::services::Services;
use crate::table::stored::StoredEvent;
use crate::table::{Delays, InvalidEvent, SeatRates, Table};

/// Everything that one room's task owns: its state, connections, pending messages and bots.
pub(in crate::rooms) struct Room {
    pub(super) code: RoomCode,
    pub(super) services: Arc<Services>,
    pub(super) mailbox: WeakMailbox,
    /// The room's state as of the last stored event. Clients must never see a newer state.
    pub(super) table: Table,
    /// A copy of `table` that includes the events that are decided but not yet stored. Between batches,
    /// the copy either equals `table` or is `None`.
    pub(super) draft: Option<Box<Table>>,
    /// The current batch: commands and controls that were read from the mailbox and are not yet handled.
    pub(super) commands: VecDeque<Box<Command>>,
    pub(super) controls: Vec<Control>,
    pub(super) publisher: Publisher,
    pub(super) bots: Bots,
    pub(super) rates: Vec<SeatRates>,
    pub(super) delays: Delays,
    /// In a cluster, what the room knows of other nodes' appends.
    pub(super) follower: Option<Box<Follower>>,
    pub(super) memory: Share,
    /// The client address that last acted in the room. Automatic events count against its write limit too.
    pub(super) last_writer: Option<Arc<Usage>>,
    /// When the room will have been idle for `--room-idle`, unless another message arrives first.
    pub(super) idle_at: Timestamp,
    /// The value of `Archive::last_erasure` when the room last checked for players whose data was erased.
    pub(super) last_erasure: u64,
    /// The value of `Archive::last_rename` when the room last looked up its players' new names.
    pub(super) last_rename: u64,
    /// Whether a signed-in player has taken a seat since the room last checked for erased players.
    pub(super) has_new_player: bool,
    /// If the connection of the seat to move has just been lost, when that connection was last heard from.
    pub(super) mover_silent_since: Option<Timestamp>,
    /// When the current stage, deciding or broadcasting, began. Kept to save reading the clock again.
    pub(super) stage_began: Instant,
    pub(super) last_append_failed: bool,
    pub(super) ending: Option<Ending>,
}

/// Why a room is being unloaded from memory.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Ending {
    Idle,
    Deleted,
    /// The state in memory may differ from the log, so the room must be loaded from the log again.
    OutOfSync,
}

impl Room {
    /// Applies an event that has already been stored to the room's state.
    pub(super) fn apply(&mut self, stored: &StoredEvent) -> Result<(), InvalidEvent> {
        if let Event::Seated { player: Some(_), .. } = stored.public.event {
            self.has_new_player = true;
            // The event may have a name that the organiser has replaced.
            self.last_rename = 0;
        }
        self.table.apply(stored)
    }

    /// The current time, or the last event's time if that is later, so that event times never go backwards.
    pub(super) fn now(&self) -> Timestamp {
        self.services.time.now().max(self.table.at().steady)
    }

    /// Whether the room's last append to the log failed, or has an unknown outcome.
    pub(super) fn has_store_trouble(&self) -> bool {
        self.last_append_failed
            || self.follower.as_ref().is_some_and(|it| it.possible_unread.is_some())
    }
}
