//! Counts the memory of the loaded rooms against `--max-room-memory`, and against each address's quota.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use inarow_protocol::{ErrorCode, Refusal, Why};

use crate::base::usage::Usage;

/// The estimated bytes of a room's task, mailbox and bookkeeping, not counting the room's state.
const ROOM_OVERHEAD: usize = 3 * 1024;

/// The memory used by all the rooms in memory, and its limit, `--max-room-memory`.
pub(crate) struct Budget {
    used: Arc<AtomicUsize>,
    max: usize,
}

impl Budget {
    pub(super) fn new(max: usize) -> Self {
        Self { used: Arc::default(), max }
    }

    pub(crate) fn used(&self) -> usize {
        self.used.load(Ordering::Relaxed)
    }

    /// Whether over half the budget is used. Idle rooms are then unloaded, and moves in large games are refused.
    pub(crate) fn is_tight(&self) -> bool {
        self.used() > self.max / 2
    }

    /// Refuses if the loaded rooms exceed `--max-room-memory`. The total already includes the caller's room.
    pub(super) fn allow_room(&self) -> Result<(), Refusal> {
        if self.used() > self.max {
            let message = "the server has no memory for another room just now";
            return Err(Refusal::new(ErrorCode::Limit, message).because(Why::ServerFull));
        }
        Ok(())
    }

    /// Starts counting the memory of a room that is about to be loaded by the client address `opener`.
    pub(super) fn new_share(&self, opener: Option<Arc<Usage>>) -> Share {
        let mut share = Share { used: self.used.clone(), opener, bytes: 0 };
        share.set(0);
        share
    }
}

/// The memory that one room counts against the budget. Dropping the share releases that amount.
pub(super) struct Share {
    used: Arc<AtomicUsize>,
    pub(super) opener: Option<Arc<Usage>>,
    bytes: usize,
}

impl Share {
    /// Whether the room uses no more memory than a game with preset rules can.
    pub(super) fn is_small(&self) -> bool {
        self.bytes <= 64 * 1024
    }

    /// Refuses if the address that opened this room has used up its memory quota on other rooms.
    pub(super) fn check_quota(&self) -> Result<(), Refusal> {
        if self.opener.as_ref().is_some_and(|opener| !opener.has_memory_apart_from(self.bytes)) {
            let message = "this address's rooms take all the memory that they may";
            return Err(Refusal::new(ErrorCode::Limit, message).because(Why::AddressFull));
        }
        Ok(())
    }

    /// Checks the address's memory quota, but only for a large room. Otherwise users who share an address
    /// could keep each other out of ordinary games.
    pub(super) fn check_quota_for_entering(&self) -> Result<(), Refusal> {
        if self.is_small() { Ok(()) } else { self.check_quota() }
    }

    /// Counts the room's memory against the address `opener` from now on. Refuses a large room if over quota.
    pub(super) fn transfer_to(&mut self, opener: &Arc<Usage>) -> Result<(), Refusal> {
        let mut theirs = Self { used: self.used.clone(), opener: Some(opener.clone()), bytes: 0 };
        theirs.set_counted_bytes(self.bytes);
        theirs.check_quota_for_entering().map(|()| *self = theirs)
    }

    /// Updates the room's counted memory to `table_bytes`, the size of its state, plus a fixed overhead.
    pub(super) fn set(&mut self, table_bytes: usize) {
        self.set_counted_bytes(ROOM_OVERHEAD + table_bytes);
    }

    fn set_counted_bytes(&mut self, bytes: usize) {
        if bytes != self.bytes {
            // Atomic addition wraps, so this also lowers the total when the room has shrunk.
            let change = bytes.wrapping_sub(self.bytes);
            self.used.fetch_add(change, Ordering::Relaxed);
            self.opener.iter().for_each(|opener| opener.change_room_bytes(change));
            self.bytes = bytes;
        }
    }
}

impl Drop for Share {
    fn drop(&mut self) {
        self.set_counted_bytes(0);
    }
}
