//! Rebuilds a room's state from its log, with erased players' data hidden.

use std::ops::ControlFlow;
use std::sync::Arc;

use futures::TryStreamExt;
use inarow_protocol::{ErrorCode, Refusal, RoomCode, Seq, Why};

use super::budget::Share;
use super::services::Services;
use crate::base::usage::Usage;
use crate::store::UnreadableEntry;
use crate::table::Table;
use crate::table::stored::{self, StoredEvent};

/// How many bytes count against a client's download limit for each empty chunk, which the store returns while
/// seeking a room's first event. With [`REPLAY_COST`], this limits an address to about a tenth of a core.
pub(crate) const SEARCH_BYTES: usize = 512 * 1024;
/// Each byte of a log that is replayed for a client counts as this many against the client's download limit.
const REPLAY_COST: usize = 6;

pub(crate) fn no_such_room() -> Refusal {
    Refusal::new(ErrorCode::NoSuchRoom, "no room has that code")
}

/// Logs why a room cannot be read, and returns the refusal to send to the client.
pub(super) fn unreadable(services: &Services, room: RoomCode, error: &anyhow::Error) -> Refusal {
    let message = if error.is::<UnreadableEntry>() {
        services.damage.report_room(room, error);
        format!("room {room} is damaged in the server's store")
    } else {
        tracing::error!("cannot read room {room}: {error:#}");
        format!("the server cannot read room {room} just now")
    };
    Refusal::new(ErrorCode::Unavailable, message).because(Why::RoomUnreadable)
}

/// A callback that receives each replayed event and the room's state after it, and can stop the replay.
pub(crate) trait OnEvent: FnMut(&Table, &StoredEvent) -> ControlFlow<()> {}
impl<F: FnMut(&Table, &StoredEvent) -> ControlFlow<()>> OnEvent for F {}

/// Replays a room's log for a client. The memory and CPU time count against the limits of address `reader`.
pub(crate) async fn replay_for_client(
    room: RoomCode,
    services: &Services,
    reader: &Arc<Usage>,
    on_event: impl OnEvent,
) -> Result<(), Refusal> {
    let mut share = services.budget.new_share(Some(reader.clone()));
    let replayed = replay_log(room, services, &mut share, Some(reader), on_event).await?;
    replayed.whole(room, services)?.map(drop).ok_or_else(no_such_room)
}

/// The result of replaying a room's log up to its end, or up to the first damaged event.
pub(crate) struct Replayed {
    pub(crate) table: Option<Table>,
    /// The error for the damaged event that stopped the replay, if there was one.
    damage: Option<anyhow::Error>,
}

impl Replayed {
    pub(crate) fn is_whole(&self) -> bool {
        self.damage.is_none()
    }

    /// Returns the room's state, or a refusal if the log is damaged, so that a partial state is never served.
    fn whole(self, room: RoomCode, services: &Services) -> Result<Option<Table>, Refusal> {
        self.damage.map_or(Ok(self.table), |damage| Err(unreadable(services, room, &damage)))
    }
}

/// Replays a room's log for the server's own use, stopping at the first damaged event.
pub(crate) async fn replay_until_damage(
    room: RoomCode,
    services: &Services,
    on_event: impl OnEvent,
) -> Result<Replayed, Refusal> {
    let replayed =
        replay_log(room, services, &mut services.budget.new_share(None), None, on_event).await?;
    replayed.damage.as_ref().inspect(|damage| services.damage.report_room(room, damage));
    Ok(replayed)
}

/// Rebuilds a room's state from its log. Returns `None` if the room does not exist.
pub(super) async fn load(
    room: RoomCode,
    services: &Services,
    share: &mut Share,
) -> Result<Option<Table>, Refusal> {
    let replayed =
        replay_log(room, services, share, None, |_, _| ControlFlow::Continue(())).await?;
    replayed.whole(room, services)
}

async fn replay_log(
    room: RoomCode,
    services: &Services,
    share: &mut Share,
    throttled_client: Option<&Arc<Usage>>,
    mut on_event: impl OnEvent,
) -> Result<Replayed, Refusal> {
    let (mut table, mut redactor) = (None, services.redactor());
    let mut chunks = services.log.read(room, Seq(0));
    loop {
        let chunk = match chunks.try_next().await {
            Ok(Some(chunk)) => chunk,
            Err(error) if !error.is::<UnreadableEntry>() => {
                return Err(unreadable(services, room, &error));
            }
            end => return Ok(Replayed { table, damage: end.err() }),
        };
        for line in stored::lines(&chunk) {
            match parse_and_apply_event(&mut table, line, |event| redactor.redact(event)) {
                Ok((after, event)) if on_event(after, &event).is_continue() => {}
                end => {
                    let damage = end.err().map(Into::into);
                    return Ok(Replayed { table, damage });
                }
            }
        }
        if let Some(table) = &table {
            share.set(2 * table.memory_bytes());
            services.budget.allow_room().inspect_err(|_| {
                // If even a small room does not fit, no room can be loaded, so record the time as downtime.
                if share.is_small() {
                    services.downtime.record_memory_full();
                }
            })?;
            share.check_quota_for_entering()?;
        }
        match throttled_client {
            Some(reader) => throttle_reading(reader, &chunk).await,
            None => tokio::task::yield_now().await,
        }
    }
}

/// Counts the parsing of a chunk of events against the download limit of `reader`, and waits if that is used up.
pub(super) async fn throttle_reading(reader: &Usage, chunk: &[u8]) {
    let bytes = if chunk.is_empty() { SEARCH_BYTES } else { REPLAY_COST * chunk.len() };
    reader.throttle_download(bytes).await;
}

fn parse_and_apply_event<'a>(
    table: &'a mut Option<Table>,
    line: &[u8],
    redact: impl FnOnce(&mut StoredEvent),
) -> Result<(&'a Table, StoredEvent), UnreadableEntry> {
    let seq = table.as_ref().map_or(Seq(0), Table::seq).next();
    // The parser's message is not logged, because it could contain a player's name.
    let damaged = |_| UnreadableEntry::new(format_args!("event {seq} is damaged"));
    let mut event = StoredEvent::read(line).map_err(damaged)?;
    redact(&mut event);
    let table = match table {
        Some(table) => table.apply(&event).map(|()| table).map_err(UnreadableEntry::new)?,
        None => table.insert(Table::open(&event).map_err(UnreadableEntry::new)?),
    };
    Ok((table, event))
}
