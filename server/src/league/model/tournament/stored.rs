//! What the ledger holds of a tournament. All of it is a stored format.

use inarow_protocol::{GameId, RoomCode, Rules, Timestamp, TournamentId};
use serde::{Deserialize, Serialize};

/// A player, by the digest of their id and one of their aliases.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Member {
    pub(crate) digest: String,
    pub(crate) alias: String,
}

/// What is settled when a tournament is created.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Charter {
    pub(crate) id: TournamentId,
    /// `None` for the host.
    pub(crate) organiser: Option<Member>,
    pub(crate) settings: Settings,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Settings {
    pub(crate) name: String,
    pub(crate) system: System,
    pub(crate) rules: Rules,
    /// `None` for a round robin.
    pub(crate) rounds: Option<u32>,
    pub(crate) games_per_pairing: u32,
    pub(crate) start_within_ms: u32,
    pub(crate) break_ms: u32,
    pub(crate) public: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum System {
    Swiss,
    RoundRobin,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "type", rename_all = "snake_case")]
pub(crate) enum Step {
    Enter {
        member: Member,
        by_host: bool,
    },
    /// It is a removal unless the entrant asked for it.
    Withdraw {
        digest: String,
        is_removal: bool,
    },
    Start {
        at: Timestamp,
    },
    /// The round at `index` is paired. It is shown once all its rooms are open.
    Pair {
        index: usize,
        pairing: Pairing,
        at: Timestamp,
        /// Release 0.2.0 did not name them.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        newcomers: Option<Newcomers>,
    },
    End,
    /// The host ends a player's tournament, if it has not finished, and takes it off the public list.
    TakeDown,
}

/// The entrants whom no earlier pairing has named, and the number of the first. With these, a pairing
/// means the same people even if an entry or a withdrawal is lost to damage.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Newcomers {
    pub(super) first: usize,
    pub(super) members: Vec<Member>,
}

/// One round's games and bye. Entrants go by the order in which they entered, from 0.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Pairing {
    pub(super) boards: Vec<Board>,
    pub(super) bye: Option<usize>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Board {
    /// In seat order.
    pub(super) entrants: [usize; 2],
    /// `None` if one of them has withdrawn.
    pub(super) venue: Option<Venue>,
    pub(super) progress: Progress,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Venue {
    pub(crate) room: RoomCode,
    pub(crate) game: GameId,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Progress {
    AwaitingRoom,
    Open,
    /// With each seat's points.
    Ended([u32; 2]),
}

impl Step {
    /// The digest of the player whom it enters or withdraws.
    pub(crate) fn digest(&self) -> Option<&str> {
        match self {
            Self::Enter { member: Member { digest, .. }, .. } | Self::Withdraw { digest, .. } => {
                Some(digest)
            }
            _ => None,
        }
    }
}

impl Board {
    pub(super) fn points(self) -> Option<[u32; 2]> {
        match self.progress {
            Progress::Ended(points) => Some(points),
            _ => None,
        }
    }
}

impl Pairing {
    pub(super) fn entrants(&self) -> impl Iterator<Item = usize> {
        self.boards.iter().flat_map(|board| board.entrants).chain(self.bye)
    }

    pub(super) fn is_shown(&self) -> bool {
        self.boards.iter().all(|board| board.progress != Progress::AwaitingRoom)
    }
}
