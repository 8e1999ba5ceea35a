//! Finds the rooms that are old enough to delete, without querying every room.
//!
//! A shard's messages are ordered by age. Each message is read once, when it becomes older than the
//! retention period, to see whether its room has a newer message. The position reached is stored for all
//! nodes. So the cost depends on how many messages are written, not on how many rooms are kept.

use std::sync::Arc;

use anyhow::Result;
use foldhash::HashSet;
use futures::TryStreamExt;
use futures::future::ready;
use inarow_protocol::{RoomCode, Seq, Timestamp};

use super::cursor::Cursor;
use super::message::{self, Message};
use super::{MAX_SCAN, Offset, Shared, Topic};
use crate::base::time::earlier;
use crate::store::{EXPIRY_BATCH, UnreadableEntry};
use crate::table::stored::starts_game;

/// Which rooms an expiry scan looks for. Rooms in which no game started can be deleted sooner.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum RoomFilter {
    Any,
    Unplayed,
}

impl Shared {
    /// Searches every shard for a batch of rooms that are old enough to delete.
    pub(super) async fn past_retention(self: &Arc<Self>, now: Timestamp) -> Vec<RoomCode> {
        let retention = self.broker.retention();
        let unplayed = Some(retention.unplayed()).filter(|kept| Some(*kept) != retention.played);
        let passes = [(RoomFilter::Any, retention.played), (RoomFilter::Unplayed, unplayed)];
        let mut found = HashSet::default();
        for shard in self.broker.shards() {
            for (filter, kept) in passes {
                let Some(cutoff) = kept.map(|kept| earlier(now, kept)) else { continue };
                if let Err(error) = self.find_expired(shard, filter, cutoff, &mut found).await {
                    tracing::debug!("cannot look for expired rooms: {error:#}");
                    return Vec::from_iter(found);
                }
            }
        }
        Vec::from_iter(found)
    }

    /// Adds expired rooms to `found`. Reads the shard from where the last scan ended, up to time `cutoff`.
    async fn find_expired(
        self: &Arc<Self>,
        shard: u8,
        filter: RoomFilter,
        cutoff: Timestamp,
        found: &mut HashSet<RoomCode>,
    ) -> Result<()> {
        if self.oldest_unexamined.lock().get(&(shard, filter)).is_some_and(|at| *at > cutoff) {
            return Ok(());
        }
        let name = if filter == RoomFilter::Any { "any" } else { "unplayed" };
        let key = format!("checked.{shard}.{name}");
        let progress = Topic::Note(&key);
        let note = self.loads.run(self.broker.last(progress)).await?;
        let start = note.as_ref().and_then(|note| serde_json::from_slice(&note.payload).ok());
        let start: Offset = start.unwrap_or(0);
        // The next scan restarts at the first expired room, in case the caller fails to delete that room.
        let mut first_expired = None;
        let mut reached = start;
        let mut too_young = None;
        while found.len() < EXPIRY_BATCH && too_young.is_none() {
            let messages = self.loads.run(self.broker.scan(shard, reached, MAX_SCAN)).await?;
            let old = messages.into_iter().map(|(room, it)| (room, it.offset, message::decode(it)));
            let old = Vec::from_iter(old.take_while(|(.., message)| {
                too_young = message.as_ref().ok().map(|it| it.header.at).filter(|at| *at > cutoff);
                too_young.is_none()
            }));
            let Some(&(_, through, _)) = old.last() else { break };
            let mut asked = HashSet::default();
            for (room, offset, message) in old {
                let is_exempt = |Message { header, .. }| {
                    header.deleted
                        || (filter == RoomFilter::Unplayed && header.played == Some(true))
                };
                if message.is_ok_and(is_exempt) || !asked.insert(room) {
                    continue;
                }
                if found.contains(&room) || self.is_expired(room, filter, cutoff, through).await? {
                    found.insert(room);
                    first_expired.get_or_insert(offset);
                }
            }
            reached = through;
        }
        if let (Some(at), None) = (too_young, first_expired) {
            self.oldest_unexamined.lock().insert((shard, filter), at);
        }
        let checked = first_expired.map_or(reached, |offset| offset - 1);
        let expected = note.map_or(0, |note| note.offset);
        // Failing to save the progress is harmless: the next scan just reads these messages again.
        if checked > start
            && self.broker.append(progress, expected, checked.to_string().into()).await.is_ok()
        {
            self.broker.purge(progress, Some(expected)).await?;
        }
        Ok(())
    }

    /// Whether a room has expired; false if it is unreadable. `reached` is the last offset that was scanned.
    async fn is_expired(
        self: &Arc<Self>,
        room: RoomCode,
        filter: RoomFilter,
        cutoff: Timestamp,
        reached: Offset,
    ) -> Result<bool> {
        let Some(Ok(last)) = self.last_message(room).await?.map(message::decode) else {
            return Ok(false);
        };
        if last.header.deleted || last.header.at > cutoff {
            return Ok(false);
        }
        match (filter, last.header.played) {
            (RoomFilter::Any, _) => Ok(true),
            (RoomFilter::Unplayed, Some(played)) => Ok(!played),
            // Old message formats lack `played`, so the room's events must be read to see whether a game
            // started. To read them only once, wait until the scan reaches the room's last message.
            (RoomFilter::Unplayed, None) if last.offset > reached => Ok(false),
            (RoomFilter::Unplayed, None) => {
                let all = Seq(0)..last.header.last;
                let chunks = Cursor::lines(self.clone(), room, all, Some(last));
                match chunks.try_any(|chunk| ready(starts_game(&chunk))).await {
                    Err(error) if error.is::<UnreadableEntry>() => Ok(false),
                    played => Ok(!played?),
                }
            }
        }
    }
}
