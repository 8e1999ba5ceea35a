//! An entry as the broker holds it: one line of JSON that describes it, and then its events.

use bytes::Bytes;
use inarow_protocol::{Seq, Timestamp};
use serde::{Deserialize, Serialize};

use super::broker::{Offset, Stored};
use crate::store::{Entry, Unusable};
use crate::table::stored::Format;

/// Enough for any header line.
const HEADER_BYTES: usize = 96;

#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Header {
    /// The oldest that can read the room, so that during an upgrade older nodes still serve the
    /// rooms that use nothing new.
    format: Format,
    /// Random, so that a writer can tell its own entry from an equal one of another's.
    #[serde(with = "hex")]
    id: [u8; 8],
    pub(super) after: Seq,
    pub(super) last: Seq,
    pub(super) at: Timestamp,
}

#[derive(Clone)]
pub(super) struct Message {
    pub(super) offset: Offset,
    pub(super) header: Header,
    pub(super) lines: Bytes,
}

impl Header {
    pub(super) fn of(&Entry { after, last, at, format, .. }: &Entry) -> Self {
        Self { format, id: rand::random(), after, last, at }
    }

    pub(super) fn seal(&self, lines: &[u8]) -> Bytes {
        let mut message = Vec::with_capacity(HEADER_BYTES + lines.len());
        serde_json::to_writer(&mut message, self).expect("a header is valid JSON");
        message.push(b'\n');
        message.extend_from_slice(lines);
        message.into()
    }
}

pub(super) fn decode(Stored { offset, payload }: Stored) -> Result<Message, Unusable> {
    #[derive(Deserialize)]
    struct Version {
        format: Format,
    }

    let damaged = || Unusable::new(format_args!("message {offset} is damaged"));
    let end = memchr::memchr(b'\n', &payload).ok_or_else(damaged)?;
    let header = serde_json::from_slice::<Header>(&payload[..end]);
    // A newer release may have changed everything else.
    let version = || serde_json::from_slice(&payload[..end]).map(|Version { format }| format);
    let format = header
        .as_ref()
        .map_or_else(|_| version(), |header| Ok(header.format))
        .map_err(|_| damaged())?;
    if format > Format::LATEST {
        let cause = format!("message {offset} has format {}, from a newer release", format.0);
        return Err(Unusable::new(cause));
    }
    Ok(Message { offset, header: header.map_err(|_| damaged())?, lines: payload.slice(end + 1..) })
}
