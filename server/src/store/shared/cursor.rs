//! Reads one room, up to an event that is known to be stored.

use std::ops::Range;
use std::sync::Arc;

use anyhow::ensure;
use bytes::Bytes;
use futures::{StreamExt, TryStreamExt, stream};
use inarow_protocol::{RoomCode, Seq};

use super::lane::Lane;
use super::message::{self, Message};
use super::{Offset, Shared};
use crate::base::time::earlier;
use crate::store::Lines;

pub(super) struct Cursor {
    shared: Arc<Shared>,
    room: RoomCode,
    /// The events up to this one are not wanted.
    after: Seq,
    /// The last event and the offset of the entry that was read last.
    reached: (Seq, Offset),
    end: Seq,
    /// The entry that ends there, if the leader was asked for it.
    head: Option<Message>,
}

impl Shared {
    /// Only a room that is in memory reads on from an event, and its players may be waiting.
    fn lane_for(&self, after: Seq) -> &Lane {
        if after == Seq(0) { &self.loads } else { &self.moves }
    }
}

impl Cursor {
    /// Reads up to what the leader says is the last entry.
    pub(super) async fn start(
        shared: Arc<Shared>,
        room: RoomCode,
        after: Seq,
    ) -> anyhow::Result<Lines> {
        let Some(head) =
            shared.persist(shared.lane_for(after), || shared.broker.last(room)).await?
        else {
            return Ok(stream::empty().boxed());
        };
        let head = message::decode(head)?;
        Ok(Self::lines(shared, room, after..head.header.last, Some(head)))
    }

    pub(super) fn lines(
        shared: Arc<Shared>,
        room: RoomCode,
        Range { start: after, end }: Range<Seq>,
        head: Option<Message>,
    ) -> Lines {
        let reached = shared.tracks.at_or_before(room, after);
        let chunks =
            stream::try_unfold(Self { shared, room, after, reached, end, head }, Self::step);
        chunks.map_ok(|lines| stream::iter(lines).map(Ok)).try_flatten().boxed()
    }

    async fn step(mut self) -> anyhow::Result<Option<(Vec<Bytes>, Self)>> {
        if self.reached.0.max(self.after) >= self.end {
            return Ok(None);
        }
        let mut chunks = Vec::new();
        for Message { offset, header, lines } in self.fetch().await? {
            let Shared { broker, tracks, time, .. } = &*self.shared;
            // The broker deletes old entries one by one, so a room without its first has expired.
            let is_too_old = header.at <= earlier(time.now(), broker.max_room_age());
            if self.reached.0 == Seq(0) && (header.after != Seq(0) || is_too_old) {
                return Ok(None);
            }
            ensure!(header.after == self.reached.0, "events after {} are missing", self.reached.0);
            tracks.note(self.room, &header, offset);
            self.reached = (header.last, offset);
            let unwanted = self.after.0.saturating_sub(header.after.0) as usize;
            let skipped = memchr::memchr_iter(b'\n', &lines).take(unwanted).last();
            chunks.push(lines.slice(skipped.map_or(0, |end| end + 1)..));
        }
        Ok(Some((chunks, self)))
    }

    /// At least one more entry. A replica that has none is behind, and is asked again.
    async fn fetch(&self) -> anyhow::Result<Vec<Message>> {
        let lane = match &self.head {
            Some(head) if head.header.after == self.reached.0 => return Ok(vec![head.clone()]),
            Some(_) => self.shared.lane_for(self.after),
            None => &self.shared.loads,
        };
        let later = self.shared.persist(lane, || async {
            let later = self.shared.broker.after(self.room, self.reached.1).await?;
            ensure!(!later.is_empty(), "the store's replicas are behind its leader");
            Ok(later)
        });
        Ok(later.await?.into_iter().map(message::decode).collect::<Result<_, _>>()?)
    }
}
