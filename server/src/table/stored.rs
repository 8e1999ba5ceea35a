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

use super::{Hosting, plain_move};
use crate::base::time::Moment;

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct StoredEvent {
    pub(crate) public: RoomEvent,
    pub(crate) private: Private,
}

/// What the log keeps beside an event, and no client sees.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Private {
    /// On `seated`, for a person. On a `presence` that is online, a token that replaces theirs.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) token: Option<TokenHash>,
    /// On the same events in a hosted room, a player's token beside the host's.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) own_token: Option<TokenHash>,
    /// On `created`, for a room that the host opened.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) hosting: Option<Arc<Hosting>>,
    /// On `seated`, for someone whose hosted game is starting without them.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub(crate) no_show: bool,
    /// On `seated`, for a player who has since been erased.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub(crate) erased: bool,
    /// In a cluster, on `seated` and on a `presence` that is online: where the player is connected.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) node: Option<NodeId>,
    /// On `created`, for a room that `match` opened.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub(crate) matching: bool,
    /// On an event in the middle of a timed turn: how much of the turn has counted against its
    /// player. A server on its own leaves it out if that is just what their clock has fallen by.
    ///
    /// While that player is online at a node of a cluster, only that node writes it. The clocks of an
    /// event without it are then another node's estimate, and change no count.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) used_ms: Option<u64>,
    /// On going offline because the player's node fell silent: until when they are excused.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) excused_until: Option<Timestamp>,
    /// The event's steady time, if that differs from its date.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) steady_at: Option<Timestamp>,
}

/// One run of one server in a cluster.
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
    /// For a seat that only its player can take.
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

    /// Adds this event's line to `lines`, and says where its public part lies.
    pub(crate) fn write(&self, lines: &mut Vec<u8>) -> Range<usize> {
        let start = lines.len();
        if plain_move::write(&self.public, lines).is_none() {
            serde_json::to_writer(&mut *lines, &self.public).expect("an event is valid JSON");
        }
        let public = start..lines.len();
        debug_assert_eq!(lines[public.clone()], serde_json::to_vec(&self.public).unwrap());
        if self.private != Private::default() {
            lines.push(b'\t');
            serde_json::to_writer(&mut *lines, &self.private).expect("a note is valid JSON");
        }
        lines.push(b'\n');
        public
    }

    pub(crate) fn read(line: &[u8]) -> serde_json::Result<Self> {
        let json = public_part(line);
        let private = line.get(json.len() + 1..).map(serde_json::from_slice).transpose()?;
        let public = plain_move::read(json).map_or_else(|| serde_json::from_slice(json), Ok)?;
        debug_assert_eq!(public, serde_json::from_slice(json).unwrap());
        Ok(Self { public, private: private.unwrap_or_default() })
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
