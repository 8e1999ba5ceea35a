//! Reads one room, up to an event that is known to be stored.

use std::collections::VecDeque;
use std::ops::Range;
use std::sync::Arc;

use anyhow::ensure;
use bytes::Bytes;
use futures::{StreamExt, TryStreamExt, stream};
use inarow_protocol::{RoomCode, Seq};

use super::lane::Lane;
use super::message::{self, Message, is_tombstone};
use super::rewriting::missing_after;
use super::{Offset, Shared};
use crate::store::{Deleted, Lines};

pub(super) struct Cursor {
    shared: Arc<Shared>,
    room: RoomCode,
    /// The events up to this one are not wanted.
    after: Seq,
    /// The last event that was read, and the offset of the last message.
    reached: (Seq, Offset),
    end: Seq,
    /// The entry that ends there, if the leader was asked for it.
    head: Option<Message>,
    /// Messages that wait while the replacements before them are read.
    fetched: VecDeque<Message>,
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
        if head.header.deleted {
            return Ok(stream::empty().boxed());
        }
        Ok(Self::lines(shared, room, after..head.header.last, Some(head)))
    }

    pub(super) fn lines(
        shared: Arc<Shared>,
        room: RoomCode,
        Range { start: after, end }: Range<Seq>,
        head: Option<Message>,
    ) -> Lines {
        let reached = shared.tracks.at_or_before(room, after);
        let start = Self { shared, room, after, reached, end, head, fetched: VecDeque::new() };
        let chunks = stream::try_unfold(start, Self::step);
        chunks.map_ok(|lines| stream::iter(lines).map(Ok)).try_flatten().boxed()
    }

    async fn step(mut self) -> anyhow::Result<Option<(Vec<Bytes>, Self)>> {
        if self.reached.0.max(self.after) >= self.end {
            // If it is a spacer it has not been read, and yet the next append must name it.
            if let Some(Message { offset, header, .. }) = &self.head {
                self.shared.tracks.note(self.room, header, *offset);
            }
            return Ok(None);
        }
        if self.fetched.is_empty() {
            self.fetched = self.fetch().await?.into();
        }
        let mut chunks = Vec::new();
        while let Some(message) = self.fetched.pop_front_if(|it| it.header.after == self.reached.0)
        {
            ensure!(!message.header.deleted, Deleted);
            self.shared.tracks.note(self.room, &message.header, message.offset);
            self.reached.1 = message.offset;
            chunks.push(self.take(message));
        }
        if let Some(Message { header, .. }) = self.fetched.front() {
            let may_have_expired = self.reached.0 == Seq(0) && header.may_have_aged_out();
            match self.shared.replacement(self.room, self.reached.0).await? {
                Some(replacement) => chunks.push(self.take(replacement)),
                None if may_have_expired => return Ok(None),
                None => {
                    let last = self.shared.last(self.room).await?;
                    ensure!(last.is_some_and(|last| !is_tombstone(&last)), Deleted);
                    return Err(missing_after(self.reached.0).into());
                }
            }
        }
        Ok(Some((chunks, self)))
    }

    /// The wanted lines of the entry that comes next.
    fn take(&mut self, Message { header, lines, .. }: Message) -> Bytes {
        self.reached.0 = header.last;
        let unwanted = self.after.0.saturating_sub(header.after.0) as usize;
        let skipped = memchr::memchr_iter(b'\n', &lines).take(unwanted).last();
        lines.slice(skipped.map_or(0, |end| end + 1)..)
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
