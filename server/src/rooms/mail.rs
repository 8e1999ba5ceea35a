//! The messages that a room's task receives.

use std::sync::Arc;

use bytes::Bytes;
use inarow_protocol::http::RoomReport;
use inarow_protocol::{PlayerId, Refusal, Request, Seq, Timestamp};
use tokio::sync::{mpsc, oneshot};
use tokio::time::Instant;

use super::snapshot::Snapshot;
use crate::base::usage::Usage;
use crate::table::{BotMove, GameDetails, JoinKind, Ruling};
use crate::wire::outbox::Outbox;

/// A sender that lets a room's helper tasks return their results without keeping the room's channel open.
pub(super) type WeakMailbox = mpsc::WeakSender<Mail>;

/// A message to a room. It is boxed because a channel keeps at least 32 slots allocated, even when idle.
#[derive(derive_more::From)]
pub(crate) enum Mail {
    #[from(Command)]
    Command(Box<Command>),
    #[from(Control)]
    Control(Box<Control>),
}

/// A message that the room must accept or refuse. Commands are decided in the order received.
pub(crate) enum Command {
    /// A request from a connection in the room. A request that was already found invalid is sent to the
    /// room too, as an `Err`, so that the client's replies stay in the order of its requests.
    Request {
        from: Requester,
        request: Result<Request, Refusal>,
        received: Instant,
    },
    BotMove(BotMove),
    Join(Join),
    /// Removes a connection from the room. Responds once the client has been sent `left`.
    Leave {
        from: Requester,
        respond: Responder<()>,
    },
    /// Frees a connection's seat and removes the connection without telling it. Refused unless matchmaking is
    /// still filling the room.
    Withdraw {
        outbox: Arc<Outbox>,
        respond: Responder<()>,
    },
    Disconnected {
        outbox: Arc<Outbox>,
        /// If the connection was lost rather than closed, when it was last heard from.
        silent_since: Option<Instant>,
    },
    /// Resigns `player` from the room's running game, if they are in it, and then responds.
    Resign {
        player: PlayerId,
        respond: Responder<()>,
    },
    /// Declines the room's challenge to `player`, if it is still open, and then responds.
    DeclineChallenge {
        player: PlayerId,
        respond: Responder<()>,
    },
    /// Ends the room's game as `ruling` says, and then responds.
    Rule {
        ruling: Ruling,
        respond: Responder<()>,
    },
}

/// An internal message that needs no decision. The room handles it after the commands of the same batch.
pub(crate) enum Control {
    GetSnapshot {
        by: Arc<Usage>,
        respond: Responder<Box<Snapshot>>,
    },
    /// Asks for the room's progress. Responds once any overdue events, such as a time-out, have been stored.
    GetProgress {
        by: Option<Arc<Usage>>,
        respond: Responder<Box<Progress>>,
    },
    /// Asks for the room's report for the host's API. Does not restart the room's idle timer.
    GetReport(oneshot::Sender<RoomReport>),
    /// Delivers the events that a reconnecting client missed. `frames` is `None` if they could not be read.
    MissedEvents {
        outbox: Arc<Outbox>,
        frames: Option<Vec<Bytes>>,
    },
    /// Makes the room check for overdue events, such as a time-out.
    Wake,
    /// Unloads the room without waiting for `--room-idle`, unless the room is in use.
    Unload,
    /// Tells the room that its log has been deleted from the store.
    Deleted,
}

/// A connection, and the id of the request that it is making.
pub(crate) struct Requester {
    pub(crate) outbox: Arc<Outbox>,
    pub(crate) id: Option<u64>,
}

/// A connection's request to enter a room, as a player or a spectator.
pub(crate) struct Join {
    pub(crate) from: Requester,
    pub(crate) kind: JoinKind,
    pub(crate) since: Option<Since>,
    /// Whether the client said in `hello` that it is a program.
    pub(crate) is_program: bool,
    /// The earliest time at which the client could have sent the join request.
    pub(crate) asked_at: Timestamp,
    /// Receives the result once the client has been sent `joined`.
    pub(crate) respond: Responder<()>,
}

/// The last event that a reconnecting client has received.
#[derive(Clone, Copy)]
pub(crate) struct Since {
    pub(crate) seq: Seq,
    /// The time of the client's last event, if given. The time is compared with the log, because after a
    /// restore from a backup the log can hold a different event with the same number.
    pub(crate) at: Option<Timestamp>,
}

/// A summary of a room's progress: its last event and its latest game.
pub(crate) struct Progress {
    pub(crate) seq: Seq,
    /// The latest game's number.
    pub(crate) game: u32,
    /// The latest game, if it is to be archived and has not ended.
    pub(crate) unfinished_game: Option<GameDetails>,
}

pub(crate) type Responder<T> = oneshot::Sender<Result<T, MailError>>;

/// Why a room did not carry out a message.
#[derive(Clone, Debug)]
pub(crate) enum MailError {
    Refused(Refusal),
    /// The room was unloaded without acting on the message, so the message is safe to send again.
    Unread,
}

impl Mail {
    pub(super) fn fail(self, error: MailError) {
        match self {
            Self::Command(command) => command.fail(error),
            Self::Control(control) => control.fail(error),
        }
    }

    /// The client address whose memory quota the room counts against, if this message causes the room to load.
    pub(super) fn opener(&self) -> Option<&Arc<Usage>> {
        match self {
            Self::Command(command) => command.writer(),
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
            | Self::Withdraw { respond, .. }
            | Self::Resign { respond, .. }
            | Self::DeclineChallenge { respond, .. }
            | Self::Rule { respond, .. } => respond,
            Self::Request { .. } | Self::BotMove(_) | Self::Disconnected { .. } => return,
        };
        let _ = respond.send(Err(error));
    }

    /// The client address whose write limit the command's events count against.
    pub(super) fn writer(&self) -> Option<&Arc<Usage>> {
        let outbox = match self {
            Self::Request { request: Err(_) | Ok(Request::Ping | Request::Clocks), .. }
            | Self::BotMove(_)
            | Self::Resign { .. }
            | Self::DeclineChallenge { .. }
            | Self::Rule { .. } => return None,
            Self::Request { from, .. }
            | Self::Join(Join { from, .. })
            | Self::Leave { from, .. } => &from.outbox,
            Self::Withdraw { outbox, .. } | Self::Disconnected { outbox, .. } => outbox,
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

    /// The client address whose memory quota the room counts against, if this message loads the room.
    pub(super) fn opener(&self) -> Option<&Arc<Usage>> {
        match self {
            Self::GetSnapshot { by, .. } => Some(by),
            Self::GetProgress { by, .. } => by.as_ref(),
            _ => None,
        }
    }
}
