//! Tells who is left in a room's challenge, from the start of its log. The room is not loaded.

use anyhow::Result;
use futures::TryStreamExt;
use inarow_protocol::{RoomCode, Seq};

use super::replay::throttle_reading;
use super::services::Services;
use crate::base::usage::Usage;
use crate::table::ChallengeSeats;
use crate::table::stored::{self, StoredEvent};

/// How many of a room's events are read, so that a sender cannot slow down another player's list by chatting.
const MAX_EVENTS: Seq = Seq(1000);

/// Returns `None` if the room is not in the store. The reading counts against the download limit of `reader`.
pub(crate) async fn seats_in_log(
    services: &Services,
    room: RoomCode,
    reader: &Usage,
) -> Result<Option<ChallengeSeats>> {
    let Some(line) = services.log.last_line(room).await? else { return Ok(None) };
    let last = StoredEvent::read(&line)?.public.seq.min(MAX_EVENTS);
    let mut chunks = services.log.read_known_range(room, Seq(0), last);
    let mut seats = ChallengeSeats::default();
    while let Some(chunk) = chunks.try_next().await? {
        for line in stored::lines(&chunk) {
            let event = StoredEvent::read(line)?.public;
            seats.apply(&event.event);
            if event.seq == last {
                return Ok(Some(seats));
            }
        }
        throttle_reading(reader, &chunk).await;
    }
    anyhow::bail!("the log ends before event {last}")
}
