//! The format of an entry in the broker: a JSON header line, followed by the events.

use bytes::Bytes;
use inarow_protocol::{Seq, Timestamp};
use serde::{Deserialize, Serialize};

use super::broker::{Offset, StoredMessage};
use crate::store::{Entry, UnreadableEntry};

/// The format version that we write, and the newest that we read. Adding an optional field does not change it.
const FORMAT: u32 = 5;
/// The buffer space reserved for a message's header line, which is enough for any header.
const HEADER_BYTES: usize = 128;

/// The metadata on the first line of a broker message, before the room's events.
#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Header {
    format: u32,
    /// A random id, so that a node can tell its own entry from an identical entry by another node.
    #[serde(with = "hex")]
    pub(super) id: [u8; 8],
    pub(super) after: Seq,
    pub(super) last: Seq,
    pub(super) at: Timestamp,
    /// Whether a game has ever started in the room. `None` in messages of format versions 1 to 4.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(super) played: Option<bool>,
    /// True for a tombstone: an empty message that marks the room as deleted until its messages are removed.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub(super) deleted: bool,
}

#[derive(Clone)]
pub(super) struct Message {
    pub(super) offset: Offset,
    pub(super) header: Header,
    pub(super) lines: Bytes,
}

impl Header {
    pub(super) fn for_entry(&Entry { after, last, at, played, .. }: &Entry) -> Self {
        Self { after, last, played: Some(played), deleted: false, ..Self::tombstone(at) }
    }

    /// Returns the header of a message that marks a room as deleted.
    pub(super) fn tombstone(at: Timestamp) -> Self {
        let (after, last) = (Seq(0), Seq(0));
        Self { format: FORMAT, id: rand::random(), after, last, at, played: None, deleted: true }
    }

    /// Returns the header for an empty message to append after this entry. The empty message lets this entry
    /// be removed, since a room's last message must always stay.
    pub(super) fn spacer(&self) -> Self {
        Self { format: FORMAT, id: rand::random(), after: self.last, ..*self }
    }

    /// The header for a rewritten version of this entry.
    pub(super) fn replacement(&self) -> Self {
        Self { format: FORMAT, ..*self }
    }

    /// Whether NATS may have expired the room's oldest entries, which happened in format versions 1 to 4.
    pub(super) fn may_have_aged_out(&self) -> bool {
        self.played.is_none()
    }

    pub(super) fn encode(&self, lines: &[u8]) -> Bytes {
        let mut message = Vec::with_capacity(HEADER_BYTES + lines.len());
        serde_json::to_writer(&mut message, self).expect("a header is valid JSON");
        message.push(b'\n');
        message.extend_from_slice(lines);
        message.into()
    }
}

/// Returns a message's events, without validating its header.
pub(super) fn lines_of(payload: &Bytes) -> Bytes {
    payload.slice(memchr::memchr(b'\n', payload).map_or(0, |end| end + 1)..)
}

pub(super) fn is_tombstone(stored: &StoredMessage) -> bool {
    decode(stored.clone()).is_ok_and(|message| message.header.deleted)
}

pub(super) fn decode(
    StoredMessage { offset, payload }: StoredMessage,
) -> Result<Message, UnreadableEntry> {
    #[derive(Deserialize)]
    struct Version {
        format: u32,
    }

    let damaged = || UnreadableEntry::new(format_args!("message {offset} is damaged"));
    let end = memchr::memchr(b'\n', &payload).ok_or_else(damaged)?;
    let header = serde_json::from_slice::<Header>(&payload[..end]);
    // If the header does not parse, read only its version, because a newer format may have other fields.
    let format = match &header {
        Ok(header) => header.format,
        Err(_) => serde_json::from_slice::<Version>(&payload[..end]).map_err(|_| damaged())?.format,
    };
    if format > FORMAT {
        let cause = format!("message {offset} has format {format}, from a newer release");
        return Err(UnreadableEntry::new(cause));
    }
    Ok(Message { offset, header: header.map_err(|_| damaged())?, lines: payload.slice(end + 1..) })
}
