//! Finds the rooms that are past their retention, without asking about each room.
//!
//! A shard's messages are in order of age. Each is read once, when it passes the retention, to see
//! whether its room has had a later one. A note stores how far any node has read. So the cost follows
//! the rate of play, and a room that is kept for ever is never read again.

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

/// Which rooms a pass over a shard looks for. Unplayed rooms can have a shorter retention.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum RoomFilter {
    Any,
    Unplayed,
}

impl Shared {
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

    /// Adds expired rooms to `found`, reading a shard from where the last pass ended up to `cutoff`.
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
        // The next pass starts at the first room that this one returns, in case it is not deleted.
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
        // A failure is harmless: at worst these messages are read again.
        if checked > start
            && self.broker.append(progress, expected, checked.to_string().into()).await.is_ok()
        {
            self.broker.purge(progress, Some(expected)).await?;
        }
        Ok(())
    }

    /// Whether a room has expired. An unreadable room has not. `reached` is how far the pass has read.
    async fn is_expired(
        self: &Arc<Self>,
        room: RoomCode,
        filter: RoomFilter,
        cutoff: Timestamp,
        reached: Offset,
    ) -> Result<bool> {
        let Some(Ok(last)) = self.last(room).await?.map(message::decode) else { return Ok(false) };
        if last.header.deleted || last.header.at > cutoff {
            return Ok(false);
        }
        match (filter, last.header.played) {
            (RoomFilter::Any, _) => Ok(true),
            (RoomFilter::Unplayed, Some(played)) => Ok(!played),
            // An old format, where only the events show whether a game started. Read them just once,
            // when the pass reaches the room's last message.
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
