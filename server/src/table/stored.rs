//! The format of events in a room's log: one event per line.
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

/// An event as the room's log holds it: the part that clients see, and the server-only fields.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct StoredEvent {
    pub(crate) public: RoomEvent,
    pub(crate) private: Private,
}

/// The server-only fields that are stored with an event. Clients never see them.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Private {
    /// The hash of a person's seat token. Set on `seated`, and on a `presence` event that replaces the token.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) token: Option<TokenHash>,
    /// In a hosted room, the token that the player got by joining. The token issued to the host also works.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) own_token: Option<TokenHash>,
    /// On a `created` event: the host's settings, if the room was opened through the host's API.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) hosting: Option<Arc<Hosting>>,
    /// Marks the `seated` event that fills an offline player's seat when a hosted game's deadline has passed.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub(crate) no_show: bool,
    /// On a `seated` event: whether the player's data has since been erased.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub(crate) erased: bool,
    /// In a cluster, the node that the player connected to. Set on `seated`, and on `presence` when online.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) node: Option<NodeId>,
    /// On a `created` event: whether matchmaking opened the room.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub(crate) matching: bool,
    /// On a `created` event: whether the lobby lists the room while matchmaking fills it.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub(crate) seek: bool,
    /// On an event in the middle of a timed turn: how many milliseconds of the turn the player has used.
    /// A single server omits the field if the amount can be worked out from the event's clocks.
    ///
    /// In a cluster, while the player is online, only the player's node writes the field. The clocks in
    /// other nodes' events are estimates, which clients see but which do not affect the time deducted.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) used_ms: Option<u64>,
    /// On an event that marks a player offline because their node failed: when the player's clock resumes.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) excused_until: Option<Timestamp>,
    /// The event's steady (monotonic) time, if that differs from its wall-clock time.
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
    /// A hash that matches no token. It is used for a seat that its player must sign in to take.
    pub(crate) const OF_NO_TOKEN: Self = Self([0; 32]);
}

impl From<&Token> for TokenHash {
    fn from(token: &Token) -> Self {
        Self(Sha256::digest(&token.0).into())
    }
}

impl StoredEvent {
    /// When the event happened, in both monotonic and wall-clock time.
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

    /// Appends this event to `lines` as one line. Returns the byte range of the JSON that clients may see.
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

    /// Parses an event from one line of a room's log.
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

/// Returns `chunk` with each line replaced by the event that `replacement` gives for it, if any. Returns `None`
/// if no line is replaced.
pub(super) fn replace_lines(
    chunk: &[u8],
    mut replacement: impl FnMut(&[u8]) -> Option<StoredEvent>,
) -> Option<Vec<u8>> {
    let (mut replaced, mut has_changed) = (Vec::with_capacity(chunk.len()), false);
    for line in lines(chunk) {
        match replacement(line) {
            Some(event) => {
                event.write(&mut replaced);
                has_changed = true;
            }
            None => replaced.extend(line.iter().chain(b"\n")),
        }
    }
    has_changed.then_some(replaced)
}

/// Whether the log lines in `chunk` include a `started` event.
pub(crate) fn starts_game(chunk: &[u8]) -> bool {
    let mut events = lines(chunk).filter_map(|line| StoredEvent::read(line).ok());
    events.any(|stored| matches!(stored.public.event, Event::Started { .. }))
}

/// Whether the log lines in `chunk` may contain a player's name, id or chat. Most chunks hold only moves.
pub(crate) fn may_be_personal(chunk: &[u8]) -> bool {
    let keys = ["\"name\":", "\"player\":", "\"text\":", "\"hosting\":"];
    keys.iter().any(|key| memchr::memmem::find(chunk, key.as_bytes()).is_some())
}

/// The JSON that clients may see in one line of a room's log: everything before the tab.
pub(crate) fn public_part(line: &[u8]) -> &[u8] {
    &line[..memchr::memchr(b'\t', line).unwrap_or(line.len())]
}
