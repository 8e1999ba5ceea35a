//! An event as the log keeps it, one to a line.
//!
//! A line is the event's JSON exactly as clients get it. If the server must remember more, a tab
//! and a second JSON object follow. Compact JSON never holds a raw tab or newline, so a history is
//! made public by cutting each line at its tab, without parsing anything.

use std::fmt;
use std::ops::Range;
use std::sync::Arc;

use inarow_protocol::{Event, RoomEvent, Timestamp, Token};
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use super::Hosting;
use crate::base::time::Moment;

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct StoredEvent {
    pub(crate) public: RoomEvent,
    pub(crate) private: Private,
}

/// What the log keeps beside an event, and no client sees.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Private {
    /// On `seated`, the token of a person. On a `presence` that is online, a token that replaces theirs.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) token: Option<TokenHash>,
    /// In a hosted room, a token that the player got by joining, which is valid beside the host's.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) own_token: Option<TokenHash>,
    /// On `created`, what the host asked for, if the host opened the room.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) hosting: Option<Arc<Hosting>>,
    /// On `seated`, whether the hosted game is starting without this player.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub(crate) no_show: bool,
    /// On `seated`, whether the player has since been erased.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub(crate) erased: bool,
    /// In a cluster, on `seated` and on a `presence` that is online: where the player is connected.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) node: Option<NodeId>,
    /// On `created`, whether `match` opened the room.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub(crate) matching: bool,
    /// On an event in the middle of a timed turn: how much of the turn has counted against its
    /// player. A single server leaves the field out if the event's clocks show the same amount.
    ///
    /// While that player is online at a node of a cluster, only that node writes the field. An event
    /// without the field then has another node's estimate of the clocks, which is shown but not charged.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) used_ms: Option<u64>,
    /// On going offline because the player's node fell silent: until when they are excused.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) excused_until: Option<Timestamp>,
    /// The event's steady time, if that differs from its date.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) steady_at: Option<Timestamp>,
}

/// Identifies a server in a cluster, from its start until it stops.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub(crate) struct NodeId(#[serde(with = "hex")] [u8; 8]);

impl NodeId {
    pub(crate) fn random() -> Self {
        Self(rand::random())
    }
}

impl fmt::Display for NodeId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&hex::encode(self.0))
    }
}

/// A token's SHA-256. Tokens are long and random, so they need no salt and no slow hash.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct TokenHash(#[serde(with = "hex")] [u8; 32]);

impl TokenHash {
    /// Matches no token, for a seat that can be taken only with its player's credential.
    pub(crate) const OF_NO_TOKEN: Self = Self([0; 32]);
}

impl From<&Token> for TokenHash {
    fn from(token: &Token) -> Self {
        Self(Sha256::digest(&token.0).into())
    }
}

impl StoredEvent {
    pub(crate) fn at(&self) -> Moment {
        Moment { steady: self.private.steady_at.unwrap_or(self.public.at), date: self.public.at }
    }

    /// The event's `clocks_ms` and `turn_ms`, whether they are in its status or beside its other fields.
    pub(crate) fn clocks(&self) -> (Option<&[u64]>, Option<u64>) {
        match (self.public.event.status(), self.public.event.clocks()) {
            (Some(status), _) => (status.clocks_ms.as_deref(), status.turn_ms),
            (_, Some(reading)) => (reading.clocks_ms.as_deref(), reading.turn_ms),
            (None, None) => (None, None),
        }
    }

    /// Adds this event's line to `lines`, and returns where in `lines` its public part is.
    pub(crate) fn write(&self, lines: &mut Vec<u8>) -> Range<usize> {
        let start = lines.len();
        serde_json::to_writer(&mut *lines, &self.public).expect("an event is valid JSON");
        let public = start..lines.len();
        if self.private != Private::default() {
            lines.push(b'\t');
            serde_json::to_writer(&mut *lines, &self.private).expect("these fields are valid JSON");
        }
        lines.push(b'\n');
        public
    }

    pub(crate) fn read(line: &[u8]) -> serde_json::Result<Self> {
        let json = public_part(line);
        let private = line.get(json.len() + 1..).map(serde_json::from_slice).transpose()?;
        Ok(Self { public: serde_json::from_slice(json)?, private: private.unwrap_or_default() })
    }
}

/// The lines of `chunk`, without their newlines.
pub(crate) fn lines(chunk: &[u8]) -> impl Iterator<Item = &[u8]> {
    let mut start = 0;
    memchr::memchr_iter(b'\n', chunk).map(move |end| {
        let line = &chunk[start..end];
        start = end + 1;
        line
    })
}

/// Whether a game starts in `chunk`.
pub(crate) fn starts_game(chunk: &[u8]) -> bool {
    let mut events = lines(chunk).filter_map(|line| StoredEvent::read(line).ok());
    events.any(|stored| matches!(stored.public.event, Event::Started { .. }))
}

/// Whether `chunk` may hold someone's name, id or chat. Most entries hold only moves.
pub(crate) fn may_be_personal(chunk: &[u8]) -> bool {
    let keys = ["\"name\":", "\"player\":", "\"text\":", "\"hosting\":"];
    keys.iter().any(|key| memchr::memmem::find(chunk, key.as_bytes()).is_some())
}

pub(crate) fn public_part(line: &[u8]) -> &[u8] {
    &line[..memchr::memchr(b'\t', line).unwrap_or(line.len())]
}
