//! Rebuilds a room's table from its log.

use std::ops::ControlFlow;
use std::sync::Arc;

use anyhow::Context;
use futures::TryStreamExt;
use inarow_protocol::{ErrorCode, Refusal, RoomCode, RoomEvent, Seq, Why};

use super::budget::Share;
use super::services::Services;
use crate::base::usage::Usage;
use crate::table::Table;
use crate::table::stored::{self, StoredEvent};

pub(crate) fn no_such_room() -> Refusal {
    Refusal::new(ErrorCode::NoSuchRoom, "no room has that code")
}

pub(super) fn unreadable(error: &anyhow::Error) -> Refusal {
    tracing::error!("cannot read the room: {error:#}");
    Refusal::new(ErrorCode::Unavailable, "the server cannot read this room just now")
        .because(Why::RoomUnreadable)
}

/// Shows `watch` each of a room's events with the table after it, until it has seen enough. Gives the
/// table as of then. The memory and the reading count against `reader`.
pub(crate) async fn rerun(
    room: RoomCode,
    services: &Services,
    reader: Option<&Arc<Usage>>,
    watch: impl FnMut(&Table, &RoomEvent) -> ControlFlow<()>,
) -> Result<Table, Refusal> {
    let mut share = services.budget.share(reader.cloned());
    load(room, services, &mut share, reader, watch).await?.ok_or_else(no_such_room)
}

/// A room that cannot be read whole is an error, never an empty or a shorter room.
pub(super) async fn load(
    room: RoomCode,
    services: &Services,
    share: &mut Share,
    paced_by: Option<&Arc<Usage>>,
    mut watch: impl FnMut(&Table, &RoomEvent) -> ControlFlow<()>,
) -> Result<Option<Table>, Refusal> {
    let unreadable = |error| unreadable(&error);
    let mut table = None;
    let mut chunks = services.log.read(room, Seq(0));
    while let Some(chunk) = chunks.try_next().await.map_err(unreadable)? {
        for line in stored::lines(&chunk) {
            let (after, event) = apply(&mut table, line).map_err(unreadable)?;
            if watch(after, &event).is_break() {
                return Ok(table);
            }
        }
        if let Some(table) = &table {
            share.set(2 * table.weight());
            services.budget.allow_room().inspect_err(|_| {
                // That a huge room does not fit says nothing about the others.
                if share.is_small() {
                    services.downtime.note_full();
                }
            })?;
            share.check_quota_for_entering()?;
        }
        match paced_by {
            Some(reader) => reader.pace(chunk.len()).await,
            None => tokio::task::yield_now().await,
        }
    }
    Ok(table)
}

fn apply<'a>(table: &'a mut Option<Table>, line: &[u8]) -> anyhow::Result<(&'a Table, RoomEvent)> {
    let seq = table.as_ref().map_or(Seq(0), Table::seq).next();
    let event = StoredEvent::read(line).with_context(|| format!("event {seq} is damaged"))?;
    let table = match table {
        Some(table) => table.apply(&event).map(|()| table)?,
        None => table.insert(Table::open(&event)?),
    };
    Ok((table, event.public))
}
