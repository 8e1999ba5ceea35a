//! Reads a room's public history directly from the log, instead of through the room's task.

use std::sync::Arc;
use std::time::Duration;

use bytes::Bytes;
use futures::stream::{self, BoxStream, Fuse};
use futures::{StreamExt, TryStreamExt};
use inarow_protocol::{RoomCode, Seq};
use tracing::Instrument;

use super::registry::{Failure, Registry};
use super::replay::unreadable;
use super::services::{Services, room_span};
use crate::base::usage::Usage;
use crate::store::{CHUNK_BYTES, Lines, UnreadableEntry};
use crate::table::stored::{self, Private, StoredEvent};
use crate::table::{Hosting, NewNames, chat};

/// A stream of chunks of events, as JSON Lines. Chunks are empty while the store seeks the room's first event.
pub(crate) type History = BoxStream<'static, anyhow::Result<Bytes>>;

/// A room's whole history. If a time-out may be due, the room is loaded first, so that the history
/// includes the time-out. Only the host is shown a seek's chat.
pub(crate) async fn whole(
    registry: &Registry,
    services: &Services,
    room: RoomCode,
    reader: &Arc<Usage>,
    is_host: bool,
) -> Result<History, Failure> {
    if registry.is_loaded(room) || may_be_overdue(services, room).await {
        registry.progress(room, Some(reader)).await?;
    }
    // Read the first events before the response begins, so that a fault or unknown room can still be refused.
    let mut chunks = services.log.read(room, Seq(0)).fuse();
    let refuse = |error| room_span(room).in_scope(|| unreadable(services, room, &error));
    let mut first = first_events(&mut chunks).await.map_err(refuse)?;
    if first.is_none() {
        // In a cluster, an empty read may be stale. Loading the room checks whether it really exists.
        registry.progress(room, Some(reader)).await?;
        chunks = services.log.read(room, Seq(0)).fuse();
        first = first_events(&mut chunks).await.map_err(refuse)?;
    }
    let Private { hosting, seek, .. } =
        room_settings(first.as_deref().unwrap_or_default()).map_err(refuse)?;
    let renamed = new_names(services, hosting).await;
    let (mut redactor, damage) = (services.redactor(), services.damage.clone());
    let show = move |chunk: Bytes| {
        let with_new_names =
            renamed.as_ref().and_then(|(hosting, names)| hosting.rename_in(&chunk, names));
        let lines = with_new_names.as_deref().unwrap_or(&chunk);
        public_lines(redactor.redact_all_in(lines).as_deref().unwrap_or(lines), seek && !is_host)
    };
    let report = move |error: &anyhow::Error| {
        if error.is::<UnreadableEntry>() {
            damage.report_room(room, error);
        }
    };
    Ok(stream::iter(first.map(Ok)).chain(chunks).map_ok(show).inspect_err(report).boxed())
}

/// The server-only fields of the `created` event of a room whose log begins with `lines`.
fn room_settings(lines: &[u8]) -> anyhow::Result<Private> {
    let Some(first) = stored::lines(lines).next() else { return Ok(Private::default()) };
    // The parser's message is not logged, because it could contain a player's name.
    let created =
        StoredEvent::read(first).map_err(|_| UnreadableEntry::new("event 1 is damaged"))?;
    Ok(created.private)
}

/// For a tournament's room, returns its seats and the organiser's new names, if there are any.
async fn new_names(
    services: &Services,
    hosting: Option<Arc<Hosting>>,
) -> Option<(Arc<Hosting>, NewNames)> {
    let hosting = hosting?;
    let names = services.archive.new_names(hosting.tournament?).await.ok()?;
    (!names.is_empty()).then_some((hosting, names))
}

/// Reads the start of a room's log: at least `CHUNK_BYTES`, or the whole log if it is shorter.
async fn first_events(chunks: &mut Fuse<Lines>) -> anyhow::Result<Option<Bytes>> {
    let mut lines = Vec::new();
    while lines.len() < CHUNK_BYTES
        && let Some(chunk) = chunks.try_next().await?
    {
        lines.extend_from_slice(&chunk);
    }
    Ok((!lines.is_empty()).then(|| lines.into()))
}

/// Whether a clock or turn limit in the room's last event could have run out by now.
async fn may_be_overdue(services: &Services, room: RoomCode) -> bool {
    let last = services.log.last_line(room).instrument(room_span(room)).await;
    // Errors are ignored here, because reading the history afterwards reports them.
    let Ok(Some(Ok(last))) = last.map(|line| line.map(|line| StoredEvent::read(&line))) else {
        return false;
    };
    if last.public.event.status().is_some_and(|status| status.phase.is_over()) {
        return false;
    }
    let (clocks_ms, turn_ms) = last.clocks();
    let least_ms = clocks_ms.into_iter().flatten().copied().chain(turn_ms).min();
    least_ms.is_some_and(|ms| last.at().steady + Duration::from_millis(ms) <= services.time.now())
}

/// Returns the log's lines without their server-only fields, and without the text of any chat if `hides_chat`.
fn public_lines(chunk: &[u8], hides_chat: bool) -> Bytes {
    let mut text = Vec::with_capacity(chunk.len());
    for json in stored::lines(chunk).map(stored::public_part) {
        let hidden = hides_chat.then(|| chat::without_text(json)).flatten();
        text.extend_from_slice(hidden.as_deref().unwrap_or(json));
        text.push(b'\n');
    }
    text.into()
}
