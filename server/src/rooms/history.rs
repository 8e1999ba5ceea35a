//! Reads a room's events from the log, as clients may see them, without the room's task.

use std::sync::Arc;
use std::time::Duration;

use bytes::Bytes;
use futures::stream::{self, BoxStream, Fuse};
use futures::{StreamExt, TryStreamExt};
use inarow_protocol::{RoomCode, Seq, Timestamp};
use tracing::Instrument;

use super::registry::{Failure, Registry, room_span};
use super::replay::unreadable;
use super::services::Services;
use crate::base::usage::Usage;
use crate::store::{CHUNK_BYTES, Lines, Log, Unusable};
use crate::table::stored::{self, StoredEvent};
use crate::wire::frame;

/// Events as JSON Lines, in parts. A part is empty while the store is still looking for the start.
pub(crate) type History = BoxStream<'static, anyhow::Result<Bytes>>;

/// The last event that a returning client has.
#[derive(Clone, Copy)]
pub(crate) struct Since {
    pub(crate) seq: Seq,
    /// That event's time, if the client gave it. After a restore the log can hold another event
    /// with the same number.
    pub(crate) at: Option<Timestamp>,
}

/// The frames of the events after `since`, up to `last`. `None` if the log has another history than
/// the client, or cannot be read.
pub(super) async fn missed(
    log: &dyn Log,
    room: RoomCode,
    since: Since,
    last: Seq,
) -> Option<Vec<Bytes>> {
    // With a time to check, the read begins one event earlier, at the client's last.
    let after = since.seq.0 - u64::from(since.at.is_some());
    let (mut chunks, mut left) = (log.reread(room, Seq(after), last), (last.0 - after) as usize);
    let (mut frames, mut unchecked) = (Vec::new(), since.at);
    while left > 0 {
        let chunk = chunks.try_next().await.inspect_err(|error| {
            tracing::warn!("cannot read missed events, so sending the state: {error:#}");
        });
        for line in stored::lines(&chunk.ok()??).take(left) {
            match unchecked.take() {
                Some(at) if StoredEvent::read(line).ok()?.public.at != at => return None,
                Some(_) => {}
                None => frames.push(frame::text(&[stored::public_part(line)])),
            }
            left -= 1;
        }
    }
    Some(frames)
}

/// A room's whole history. The room is loaded only if a time-out may be due in it, so that the
/// history ends with that.
pub(crate) async fn whole(
    registry: &Registry,
    services: &Services,
    room: RoomCode,
    reader: &Arc<Usage>,
) -> Result<History, Failure> {
    if registry.is_loaded(room) || may_be_overdue(services, room).await {
        registry.settle(room, Some(reader)).await?;
    }
    // Reading the first events here lets a fault or an unknown room be refused by name.
    let mut chunks = services.log.read(room, Seq(0)).fuse();
    let first = first_events(&mut chunks).await;
    let first =
        first.map_err(|error| room_span(room).in_scope(|| unreadable(services, room, &error)))?;
    if first.is_none() {
        // In a cluster the read may have been out of date. The room's task checks again.
        registry.settle(room, Some(reader)).await?;
        chunks = services.log.read(room, Seq(0)).fuse();
    }
    let (mut redactor, damage) = (services.redactor(), services.damage.clone());
    let show = move |chunk: Bytes| {
        public_lines(redactor.redact_all_in(&chunk).as_deref().unwrap_or(&chunk))
    };
    let report = move |error: &anyhow::Error| {
        if error.is::<Unusable>() {
            damage.note_room(room, error);
        }
    };
    Ok(stream::iter(first.map(Ok)).chain(chunks).map_ok(show).inspect_err(report).boxed())
}

/// At least a full chunk, or all of a short history.
async fn first_events(chunks: &mut Fuse<Lines>) -> anyhow::Result<Option<Bytes>> {
    let mut lines = Vec::new();
    while lines.len() < CHUNK_BYTES
        && let Some(chunk) = chunks.try_next().await?
    {
        lines.extend_from_slice(&chunk);
    }
    Ok((!lines.is_empty()).then(|| lines.into()))
}

/// Whether the room's last event shows a clock or a limit that can have run out by now.
async fn may_be_overdue(services: &Services, room: RoomCode) -> bool {
    let last = services.log.last_line(room).instrument(room_span(room)).await;
    // A fault shows again when the history is read.
    let Ok(Some(Ok(last))) = last.map(|line| line.map(|line| StoredEvent::read(&line))) else {
        return false;
    };
    let (clocks_ms, turn_ms) = match last.public.event.status() {
        Some(status) if status.phase.is_playing() => (&status.clocks_ms, status.turn_ms),
        Some(_) => return false,
        None => (&last.public.clocks_ms, last.public.turn_ms),
    };
    let least_ms = clocks_ms.iter().flatten().copied().chain(turn_ms).min();
    least_ms.is_some_and(|ms| last.at().steady + Duration::from_millis(ms) <= services.time.now())
}

fn public_lines(chunk: &[u8]) -> Bytes {
    let mut text = Vec::with_capacity(chunk.len());
    for line in stored::lines(chunk) {
        text.extend_from_slice(stored::public_part(line));
        text.push(b'\n');
    }
    text.into()
}
