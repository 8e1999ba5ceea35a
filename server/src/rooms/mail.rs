//! What can be sent to a room.

use std::sync::Arc;

use bytes::Bytes;
use inarow_protocol::http::RoomReport;
use inarow_protocol::{PlayerId, Refusal, Reply, Request, Seq, Timestamp};
use tokio::sync::{mpsc, oneshot};
use tokio::time::Instant;

use super::history::Since;
use super::snapshot::Snapshot;
use crate::base::usage::Usage;
use crate::table::{Beginning, BotMove, Entrance};
use crate::wire::outbox::Outbox;

/// Senders wait when this many are queued.
pub(super) const MAILBOX_CAPACITY: usize = 1024;

/// Mail is boxed because a channel keeps 32 slots or more allocated even in an idle room.
pub(crate) type Mailbox = mpsc::Sender<Box<Mail>>;
pub(super) type WeakMailbox = mpsc::WeakSender<Box<Mail>>;
pub(super) type Inbox = mpsc::Receiver<Box<Mail>>;

/// A connection, and the id of the request that it is making.
pub(crate) struct Asker {
    pub(crate) outbox: Arc<Outbox>,
    pub(crate) id: Option<u64>,
}

pub(crate) enum Mail {
    /// A member's request that is the table's to decide.
    Request {
        from: Asker,
        request: Request,
        received: Instant,
    },
    /// What one of the room's bots has chosen.
    Bot(BotMove),
    /// An answer that the session already has. It passes through the room so that it follows the
    /// answers to earlier requests.
    Relay {
        to: Asker,
        reply: Reply,
    },
    /// A member's `clocks` request.
    Clocks {
        from: Asker,
    },
    Join(Join),
    /// The events that a returning connection missed have been read, or could not be.
    Missed {
        outbox: Arc<Outbox>,
        frames: Option<Vec<Bytes>>,
    },
    /// Gives `Ok` once the connection is out of the room and has been told.
    Leave {
        from: Asker,
        done: Done<()>,
    },
    /// The connection has ended.
    Gone {
        outbox: Arc<Outbox>,
    },
    /// Asks for the room's state.
    Inspect {
        by: Arc<Usage>,
        done: Done<Box<Snapshot>>,
    },
    /// Gives `Ok` once whatever is due in the room has been stored.
    Settle {
        by: Option<Arc<Usage>>,
        done: Done<Box<Standing>>,
    },
    /// Gives `Ok` once this player is in no running game here.
    Resign {
        player: PlayerId,
        done: Done<()>,
    },
    /// Asks what the host may know of the room. This alone does not keep a room in memory.
    Report {
        done: oneshot::Sender<RoomReport>,
    },
    /// Something may have come due.
    Wake,
    /// Leave memory without waiting out `--room-idle`, if nothing else keeps the room.
    Unload,
    /// The log no longer has this room.
    Expire,
}

pub(crate) struct Join {
    pub(crate) from: Asker,
    pub(crate) entrance: Entrance,
    pub(crate) since: Option<Since>,
    /// The earliest that the client may have sent the request.
    pub(crate) asked_at: Timestamp,
    /// Gives `Ok` once the connection has been sent `joined`.
    pub(crate) done: Done<()>,
}

/// How a room stands, for the archive.
pub(crate) struct Standing {
    pub(crate) seq: Seq,
    /// The latest game's number.
    pub(crate) game: u32,
    /// The game that is to be archived and has not ended, if there is one.
    pub(crate) open_game: Option<Beginning>,
}

pub(crate) type Done<T> = oneshot::Sender<Result<T, Bounce>>;

/// Why a room sent mail back. The sender tells the client.
#[derive(Clone, Debug)]
pub(crate) enum Bounce {
    Refused(Refusal),
    /// The room left memory without acting on it, so it is safe to send again.
    Unread,
}

impl Mail {
    pub(super) fn bounce(self, why: Bounce) {
        match self {
            Self::Join(Join { done, .. })
            | Self::Leave { done, .. }
            | Self::Resign { done, .. } => {
                drop(done.send(Err(why)));
            }
            Self::Inspect { done, .. } => drop(done.send(Err(why))),
            Self::Settle { done, .. } => drop(done.send(Err(why))),
            _ => {}
        }
    }

    /// Whether it comes from outside the room, and so from someone who may have seen newer events
    /// at another node.
    pub(super) fn is_from_outside(&self) -> bool {
        matches!(
            self,
            Self::Join(_) | Self::Inspect { .. } | Self::Settle { .. } | Self::Resign { .. }
        )
    }

    /// The address that pays for whatever this mail makes the room do.
    pub(super) fn sender(&self) -> Option<&Arc<Usage>> {
        match self {
            Self::Request { from, .. }
            | Self::Join(Join { from, .. })
            | Self::Leave { from, .. } => Some(&from.outbox.caller.usage),
            Self::Gone { outbox } => Some(&outbox.caller.usage),
            _ => None,
        }
    }

    /// The address whose share of memory a room takes, if this mail is what loads it.
    pub(super) fn opener(&self) -> Option<&Arc<Usage>> {
        match self {
            Self::Inspect { by, .. } => Some(by),
            Self::Settle { by, .. } => by.as_ref(),
            other => other.sender(),
        }
    }
}
