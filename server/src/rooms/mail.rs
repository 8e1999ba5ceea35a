//! The messages that a room's task receives.

use std::sync::Arc;

use bytes::Bytes;
use inarow_protocol::http::RoomReport;
use inarow_protocol::{PlayerId, Refusal, Request, Seq, Timestamp};
use tokio::sync::{mpsc, oneshot};
use tokio::time::Instant;

use super::snapshot::Snapshot;
use crate::base::usage::Usage;
use crate::table::{BotMove, GameDetails, JoinKind};
use crate::wire::outbox::Outbox;

/// Lets a room's helper tasks send it their results, without keeping its channel open.
pub(super) type WeakMailbox = mpsc::WeakSender<Mail>;

/// The contents are boxed because a channel keeps at least 32 slots allocated, even in an idle room.
#[derive(derive_more::From)]
pub(crate) enum Mail {
    #[from(Command)]
    Command(Box<Command>),
    #[from(Control)]
    Control(Box<Control>),
}

/// Mail that the table decides, in the order received.
pub(crate) enum Command {
    /// A request from a connection in the room. One that the session has already refused comes this
    /// way too, so that a client's answers stay in the order of its requests.
    Request {
        from: Requester,
        request: Result<Request, Refusal>,
        received: Instant,
    },
    BotMove(BotMove),
    Join(Join),
    /// Responds once the connection is out of the room and has been sent `left`.
    Leave {
        from: Requester,
        respond: Responder<()>,
    },
    Disconnected(Arc<Outbox>),
    /// Responds once this player is in no running game in the room.
    Resign {
        player: PlayerId,
        respond: Responder<()>,
    },
}

/// Mail that needs no decision. The room handles it after the commands of the same batch.
pub(crate) enum Control {
    GetSnapshot {
        by: Arc<Usage>,
        respond: Responder<Box<Snapshot>>,
    },
    /// Responds once every event that is due has been stored.
    GetProgress {
        by: Option<Arc<Usage>>,
        respond: Responder<Box<Progress>>,
    },
    /// Asks for the host's view of the room, and does not count as activity.
    GetReport(oneshot::Sender<RoomReport>),
    /// The events that a resuming connection missed; `None` if they could not be read.
    MissedEvents {
        outbox: Arc<Outbox>,
        frames: Option<Vec<Bytes>>,
    },
    /// Has the room check whether any event is due.
    Wake,
    /// Has the room leave memory without waiting for `--room-idle`, if nothing else keeps it there.
    Unload,
    /// The room has been deleted from the log.
    Deleted,
}

/// A connection, and the id of the request that it is making.
pub(crate) struct Requester {
    pub(crate) outbox: Arc<Outbox>,
    pub(crate) id: Option<u64>,
}

pub(crate) struct Join {
    pub(crate) from: Requester,
    pub(crate) kind: JoinKind,
    pub(crate) since: Option<Since>,
    /// The earliest that the client may have sent the request.
    pub(crate) asked_at: Timestamp,
    /// Responds once the connection has been sent `joined`.
    pub(crate) respond: Responder<()>,
}

/// The last event that a resuming client has.
#[derive(Clone, Copy)]
pub(crate) struct Since {
    pub(crate) seq: Seq,
    /// That event's time, if the client gave it. After a restore the log can hold another event
    /// with the same number.
    pub(crate) at: Option<Timestamp>,
}

/// How far a room has got.
pub(crate) struct Progress {
    pub(crate) seq: Seq,
    /// The latest game's number.
    pub(crate) game: u32,
    /// The latest game, if it is to be archived and has not ended.
    pub(crate) unfinished_game: Option<GameDetails>,
}

pub(crate) type Responder<T> = oneshot::Sender<Result<T, MailError>>;

/// Why a room did not do what its mail asked.
#[derive(Clone, Debug)]
pub(crate) enum MailError {
    Refused(Refusal),
    /// The room left memory without acting on the mail, so it is safe to send again.
    Unread,
}

impl Mail {
    pub(super) fn fail(self, error: MailError) {
        match self {
            Self::Command(command) => command.fail(error),
            Self::Control(control) => control.fail(error),
        }
    }

    /// The address that a room's memory counts against, if this is the mail that loads the room.
    pub(super) fn opener(&self) -> Option<&Arc<Usage>> {
        match self {
            Self::Command(command) => command.payer(),
            Self::Control(control) => control.opener(),
        }
    }
}

impl Command {
    /// Sends `error` to whoever is waiting for a response, if anyone is.
    pub(super) fn fail(self, error: MailError) {
        let respond = match self {
            Self::Join(Join { respond, .. })
            | Self::Leave { respond, .. }
            | Self::Resign { respond, .. } => respond,
            Self::Request { .. } | Self::BotMove(_) | Self::Disconnected(_) => return,
        };
        let _ = respond.send(Err(error));
    }

    /// The address that is charged for whatever the command makes the room store.
    pub(super) fn payer(&self) -> Option<&Arc<Usage>> {
        let outbox = match self {
            Self::Request { request: Err(_) | Ok(Request::Ping | Request::Clocks), .. }
            | Self::BotMove(_)
            | Self::Resign { .. } => return None,
            Self::Request { from, .. }
            | Self::Join(Join { from, .. })
            | Self::Leave { from, .. } => &from.outbox,
            Self::Disconnected(outbox) => outbox,
        };
        Some(&outbox.caller.usage)
    }
}

impl Control {
    /// Sends `error` to whoever is waiting for a response, if anyone is.
    pub(super) fn fail(self, error: MailError) {
        match self {
            Self::GetSnapshot { respond, .. } => drop(respond.send(Err(error))),
            Self::GetProgress { respond, .. } => drop(respond.send(Err(error))),
            _ => {}
        }
    }

    pub(super) fn opener(&self) -> Option<&Arc<Usage>> {
        match self {
            Self::GetSnapshot { by, .. } => Some(by),
            Self::GetProgress { by, .. } => by.as_ref(),
            _ => None,
        }
    }
}
