//! The tournament types that are stored in the ledger. What a release has stored must stay readable.

use inarow_protocol::{GameId, RoomCode, Rules, Timestamp, TournamentId};
use serde::{Deserialize, Serialize};

/// The edition of the rules for new tournaments. A tournament keeps its edition, and so keeps its standings.
pub(crate) const EDITION: u32 = 1;

fn is_zero(number: &u32) -> bool {
    *number == 0
}

/// An organiser or entrant: the hash of their id, and the key of the ledger entry that holds their name.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Member {
    pub(crate) digest: String,
    pub(crate) alias: String,
}

/// What a tournament is created with.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct TournamentSpec {
    pub(crate) id: TournamentId,
    /// The player who created the tournament, or `None` if the API key's holder did.
    pub(crate) organiser: Option<Member>,
    pub(crate) settings: Settings,
    /// The first tournament of the series that this tournament continues, if any.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) series: Option<TournamentId>,
    /// The edition of the tournament rules that applies: [`EDITION`], or 0 if release 0.2.0 created it.
    #[serde(default, skip_serializing_if = "is_zero")]
    pub(crate) edition: u32,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Settings {
    pub(crate) name: String,
    pub(crate) system: System,
    pub(crate) rules: Rules,
    /// The number of Swiss rounds requested. `None` for a round robin.
    pub(crate) rounds: Option<u32>,
    pub(crate) games_per_pairing: u32,
    pub(crate) start_within_ms: u32,
    pub(crate) break_ms: u32,
    pub(crate) public: bool,
    /// The date (not a steady time) at which the tournament starts by itself.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) starts_at: Option<Timestamp>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) follows: Option<TournamentId>,
}

/// New values for some of a tournament's settings. `None` keeps the current value.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Change {
    pub(crate) name: Option<String>,
    pub(crate) start: Option<StartTime>,
    pub(crate) break_ms: Option<u32>,
    pub(crate) rounds: Option<u32>,
    pub(crate) paused: Option<bool>,
}

/// A new value for [`Settings::starts_at`]. It is a struct, because JSON cannot tell `Some(None)` from `None`.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct StartTime {
    pub(crate) at: Option<Timestamp>,
}

/// How a tournament's rounds are paired.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum System {
    Swiss,
    RoundRobin,
}

/// A change to a tournament, made by a person or by the background task that pairs the rounds.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "type", rename_all = "snake_case")]
pub(crate) enum Action {
    Enter {
        member: Member,
        by_host: bool,
        /// The tournament's count of name changes when the name was found to be free. `None` in entries from 0.2.0.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        names_seen: Option<u32>,
    },
    /// Gives an entrant the name that is stored under `member.alias`. `names_seen` is as in `Enter`.
    Rename {
        member: Member,
        names_seen: u32,
    },
    /// Withdraws an entrant. `is_removal` is true if the organiser or host asked, and false if the entrant did.
    Withdraw {
        digest: String,
        is_removal: bool,
    },
    Start {
        at: Timestamp,
        /// For a scheduled start, the tournament's revision when the start was found to be due.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        revision: Option<u32>,
    },
    /// Sets the games of the round at `index`. Clients see the round once all its rooms are open.
    Pair {
        index: usize,
        pairing: Pairing,
        at: Timestamp,
        /// The entrants added since the last round. `None` if there are none, and in data from release 0.2.0.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        newcomers: Option<Newcomers>,
        /// The tournament's revision when the pairing was computed.
        #[serde(default, skip_serializing_if = "is_zero")]
        revision: u32,
    },
    Change(Change),
    /// Sets a game's score, in half points.
    Correct {
        game: GameId,
        points: [u32; 2],
    },
    End,
    /// The API key's holder removes a player's tournament from the public list, and ends it if it is unfinished.
    TakeDown,
}

/// The entrants who joined since the previous round was paired, and the index of the first such entrant.
/// Pairings refer to entrants by index. This list keeps those indexes correct even if the ledger's record of an
/// earlier entry or withdrawal is damaged.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Newcomers {
    pub(super) first: usize,
    pub(super) members: Vec<Member>,
}

/// One round's games and bye. Entrants are numbered from 0, in the order in which they entered.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Pairing {
    #[serde(rename = "boards")]
    pub(super) games: Vec<PairedGame>,
    pub(super) bye: Option<usize>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct PairedGame {
    /// The two entrants' indexes, in seat order.
    pub(super) entrants: [usize; 2],
    /// Where the game is played. `None` if it is not played, because an entrant had withdrawn.
    #[serde(rename = "venue")]
    pub(super) game_room: Option<GameRoom>,
    pub(super) progress: GameProgress,
    /// Whether a player missed the game in its room, or was removed from the tournament during the game.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub(super) was_forfeited: bool,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub(super) was_corrected: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct GameRoom {
    pub(crate) room: RoomCode,
    pub(crate) game: GameId,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum GameProgress {
    AwaitingRoom,
    Open,
    /// Holds each seat's score, in half points.
    Ended([u32; 2]),
}

impl PairedGame {
    pub(super) fn has_id(&self, game: GameId) -> bool {
        self.game_room.is_some_and(|it| it.game == game)
    }

    /// Whether the game was decided without being played. The two entrants have then not met.
    pub(super) fn is_forfeit(&self) -> bool {
        self.was_forfeited || self.game_room.is_none()
    }

    pub(super) fn points(self) -> Option<[u32; 2]> {
        match self.progress {
            GameProgress::Ended(points) => Some(points),
            _ => None,
        }
    }
}

impl Pairing {
    pub(super) fn entrants(&self) -> impl Iterator<Item = usize> {
        self.games.iter().flat_map(|paired| paired.entrants).chain(self.bye)
    }

    pub(super) fn has_ended(&self) -> bool {
        self.games.iter().all(|paired| paired.points().is_some())
    }

    /// Whether clients may see the round. A round is hidden until all its rooms are open.
    pub(super) fn is_visible(&self) -> bool {
        self.games.iter().all(|paired| paired.progress != GameProgress::AwaitingRoom)
    }
}
