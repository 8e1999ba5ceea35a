//! Tells whose turn it is in a room, and until when, from the end of its log. The room is not loaded.

use std::time::Duration;

use anyhow::{Context, Result};
use futures::TryStreamExt;
use inarow_protocol::{Phase, RoomCode, Seq, Status, Timestamp};

use super::replay::throttle_reading;
use super::services::Services;
use crate::base::usage::Usage;
use crate::table::stored::{self, StoredEvent};

/// Reading a room's last event counts as this many bytes against the reader's download limit.
pub(crate) const LAST_EVENT_BYTES: usize = 16 * 1024;
/// How many of a room's last events are searched for a status, at each attempt. The first nearly always finds one.
const SEARCH_LENGTHS: [u64; 3] = [16, 1024, u64::MAX];

pub(crate) async fn last_event(services: &Services, room: RoomCode) -> Result<StoredEvent> {
    let line = services.log.last_line(room).await?.context("the room is not in the store")?;
    Ok(StoredEvent::read(&line)?)
}

/// When the turn that is running at `last`, a room's last event, runs out. `None` unless a turn is being timed.
/// Only the room knows of other time that is excused, so the time-out can come a little later.
pub(crate) fn turn_end(services: &Services, last: &StoredEvent) -> Option<Timestamp> {
    let (event, (clocks_ms, turn_ms)) = (&last.public.event, last.clocks());
    let running = event.status().map_or_else(|| event.clocks()?.running, |status| status.running);
    let clock_ms = running.and_then(|seat| clocks_ms?.get(usize::from(seat.0).checked_sub(1)?));
    let left = Duration::from_millis(clock_ms.copied().into_iter().chain(turn_ms).min()?);
    let since = last.at().steady;
    Some(since + left + services.downtime.of_service(&(since..services.time.now())).total())
}

/// The status of a room whose last event is `last`. The search counts against the download limit of `reader`.
pub(crate) async fn status_at(
    services: &Services,
    room: RoomCode,
    last: &StoredEvent,
    reader: &Usage,
) -> Result<Status> {
    let (mut status, end) = (last.public.event.status().cloned(), last.public.seq);
    for length in SEARCH_LENGTHS {
        if status.is_some() {
            break;
        }
        let after = Seq(end.0.saturating_sub(length));
        let mut chunks = services.log.read_known_range(room, after, end);
        while let Some(chunk) = chunks.try_next().await? {
            let events = stored::lines(&chunk).filter_map(|line| StoredEvent::read(line).ok());
            status = events.filter_map(|it| it.public.event.status().cloned()).last().or(status);
            throttle_reading(reader, &chunk).await;
        }
        if after == Seq(0) {
            break;
        }
    }
    let mut status = status.unwrap_or_else(|| Status::new(Phase::Waiting, None));
    if let Some(clocks) = last.public.event.clocks() {
        status.set_clocks(clocks.clone());
    }
    Ok(status)
}
