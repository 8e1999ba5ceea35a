//! Finds the rooms that are past their retention, without asking about each room.
//!
//! A shard's messages are in order of age. So we read each one as it grows older than the retention,
//! and ask whether its room has had a later one. A note says how far any node has come. The cost thus
//! follows the rate of play, and a room that is kept for ever is never looked at again.

use std::sync::Arc;

use anyhow::Result;
use foldhash::HashSet;
use futures::TryStreamExt;
use futures::future::ready;
use inarow_protocol::{RoomCode, Seq, Timestamp};

use super::cursor::Cursor;
use super::message::{self, Message};
use super::{Offset, Shared};
use crate::base::time::earlier;
use crate::store::{EXPIRY_BATCH, Unusable};
use crate::table::stored::starts_game;

const MAX_SCAN: u64 = 256;

/// The rooms that one reading of a shard looks for.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Kind {
    Any,
    Unplayed,
}

impl Shared {
    pub(super) async fn past_retention(self: &Arc<Self>, now: Timestamp) -> Vec<RoomCode> {
        let retention = self.broker.retention();
        let unplayed = Some(retention.unplayed()).filter(|kept| Some(*kept) != retention.played());
        let mut found = HashSet::default();
        for shard in self.broker.shards() {
            for (kind, kept) in [(Kind::Any, retention.played()), (Kind::Unplayed, unplayed)] {
                let Some(cutoff) = kept.map(|kept| earlier(now, kept)) else { continue };
                if let Err(error) = self.find_old(shard, kind, cutoff, &mut found).await {
                    tracing::debug!("cannot look for expired rooms: {error:#}");
                    return Vec::from_iter(found);
                }
            }
        }
        Vec::from_iter(found)
    }

    /// Reads a shard from where the last reading ended, as far as `cutoff`.
    async fn find_old(
        self: &Arc<Self>,
        shard: u8,
        kind: Kind,
        cutoff: Timestamp,
        found: &mut HashSet<RoomCode>,
    ) -> Result<()> {
        if self.next_to_age.lock().get(&(shard, kind)).is_some_and(|at| *at > cutoff) {
            return Ok(());
        }
        let key = format!("checked.{shard}.{}", if kind == Kind::Any { "any" } else { "unplayed" });
        let note = self.loads.call(self.broker.note(&key)).await?;
        let start = note.as_ref().and_then(|note| serde_json::from_slice(&note.payload).ok());
        let start: Offset = start.unwrap_or(0);
        // The next reading begins at the first room that this one names, in case it is not deleted.
        let (mut reached, mut first_named) = (start, None);
        let mut too_young = None;
        while found.len() < EXPIRY_BATCH && too_young.is_none() {
            let messages = self.loads.call(self.broker.scan(shard, reached, MAX_SCAN)).await?;
            let old = messages.into_iter().map(|(room, it)| (room, it.offset, message::decode(it)));
            let old = Vec::from_iter(old.take_while(|(.., message)| {
                too_young = message.as_ref().ok().map(|it| it.header.at).filter(|at| *at > cutoff);
                too_young.is_none()
            }));
            let Some(&(_, through, _)) = old.last() else { break };
            let mut asked = HashSet::default();
            for (room, offset, message) in old {
                let is_spared = |Message { header, .. }| {
                    header.deleted || (kind == Kind::Unplayed && header.played == Some(true))
                };
                if message.is_ok_and(is_spared) || !asked.insert(room) {
                    continue;
                }
                if found.contains(&room) || self.is_old(room, kind, cutoff, through).await? {
                    found.insert(room);
                    first_named.get_or_insert(offset);
                }
            }
            reached = through;
        }
        if let (Some(at), None) = (too_young, first_named) {
            self.next_to_age.lock().insert((shard, kind), at);
        }
        let checked = first_named.map_or(reached, |offset| offset - 1);
        let expected = note.map_or(0, |note| note.offset);
        // If this fails, another node has come first, or the same messages are read again.
        if checked > start
            && self.broker.add_note(&key, expected, checked.to_string().into()).await.is_ok()
        {
            self.broker.purge_notes(&key, Some(expected)).await?;
        }
        Ok(())
    }

    /// A room that cannot be understood is kept. The reading has come as far as `reached`.
    async fn is_old(
        self: &Arc<Self>,
        room: RoomCode,
        kind: Kind,
        cutoff: Timestamp,
        reached: Offset,
    ) -> Result<bool> {
        let Some(Ok(last)) = self.last(room).await?.map(message::decode) else { return Ok(false) };
        if last.header.deleted || last.header.at > cutoff {
            return Ok(false);
        }
        match (kind, last.header.played) {
            (Kind::Any, _) => Ok(true),
            (Kind::Unplayed, Some(played)) => Ok(!played),
            // Only its events can tell, so they are read just once, when its last message is reached.
            (Kind::Unplayed, None) if last.offset > reached => Ok(false),
            (Kind::Unplayed, None) => {
                let chunks =
                    Cursor::lines(self.clone(), room, Seq(0)..last.header.last, Some(last));
                match chunks.try_any(|chunk| ready(starts_game(&chunk))).await {
                    Err(error) if error.is::<Unusable>() => Ok(false),
                    played => Ok(!played?),
                }
            }
        }
    }
}
