//! Reads one room's events from the broker, up to an event that is known to be stored.

use std::collections::VecDeque;
use std::ops::Range;
use std::sync::Arc;

use anyhow::ensure;
use bytes::Bytes;
use futures::{StreamExt, TryStreamExt, stream};
use inarow_protocol::{RoomCode, Seq};

use super::message::{self, Message, is_tombstone};
use super::rewriting::missing_after;
use super::{Offset, Shared, Topic};
use crate::store::{Deleted, Lines, ReplicaBehind};

pub(super) struct Cursor {
    shared: Arc<Shared>,
    room: RoomCode,
    /// Only events with a higher number than `after` are returned.
    after: Seq,
    /// The last event that was read, and the offset of the last message.
    reached: (Seq, Offset),
    end: Seq,
    /// The room's entry that contains event `end`, if that entry has already been fetched from the leader.
    head: Option<Message>,
    /// Fetched messages that cannot be returned until an earlier, rewritten entry has been read.
    fetched: VecDeque<Message>,
}

impl Cursor {
    /// Asks the leader for the room's last entry, and streams the events after `after` up to that entry.
    pub(super) async fn start(
        shared: Arc<Shared>,
        room: RoomCode,
        after: Seq,
    ) -> anyhow::Result<Lines> {
        let read_last = || shared.broker.last(Topic::Room(room));
        let last = shared.retry_in(shared.limiter_for(after), read_last).await?;
        Ok(match last.map(message::decode).transpose()?.filter(|last| !last.header.deleted) {
            Some(last) => Self::lines(shared, room, after..last.header.last, Some(last)),
            None => stream::empty().boxed(),
        })
    }

    /// Streams the room's events in a range. `head` is the room's newest message, if already fetched.
    pub(super) fn lines(
        shared: Arc<Shared>,
        room: RoomCode,
        Range { start: after, end }: Range<Seq>,
        head: Option<Message>,
    ) -> Lines {
        let reached = shared.rooms.at_or_before(room, after);
        let start = Self { shared, room, after, reached, end, head, fetched: VecDeque::new() };
        let chunks = stream::try_unfold(start, Self::read_next_event_chunks);
        chunks.map_ok(|lines| stream::iter(lines).map(Ok)).try_flatten().boxed()
    }

    async fn read_next_event_chunks(mut self) -> anyhow::Result<Option<(Vec<Bytes>, Self)>> {
        if self.reached.0.max(self.after) >= self.end {
            // The last message may be empty and so unread. Record its offset, which the next append needs.
            if let Some(Message { offset, header, .. }) = &self.head {
                self.shared.rooms.add_offset(self.room, header, *offset);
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
            self.shared.rooms.add_offset(self.room, &message.header, message.offset);
            self.reached.1 = message.offset;
            chunks.push(self.take(message));
        }
        if let Some(Message { header, .. }) = self.fetched.front() {
            let may_have_expired = self.reached.0 == Seq(0) && header.may_have_aged_out();
            match self.shared.replacement(self.room, self.reached.0).await? {
                Some(replacement) => chunks.push(self.take(replacement)),
                None if may_have_expired => return Ok(None),
                None => {
                    let last = self.shared.last_message(self.room).await?;
                    ensure!(last.is_some_and(|last| !is_tombstone(&last)), Deleted);
                    return Err(missing_after(self.reached.0).into());
                }
            }
        }
        Ok(Some((chunks, self)))
    }

    /// Advances the cursor past an entry, and returns the entry's events that come after `self.after`.
    fn take(&mut self, Message { header, lines, .. }: Message) -> Bytes {
        self.reached.0 = header.last;
        let unwanted = self.after.0.saturating_sub(header.after.0) as usize;
        let skipped = memchr::memchr_iter(b'\n', &lines).take(unwanted).last();
        lines.slice(skipped.map_or(0, |end| end + 1)..)
    }

    /// Fetches at least one more entry, retrying while the replica is behind.
    async fn fetch(&self) -> anyhow::Result<Vec<Message>> {
        let limiter = match &self.head {
            Some(head) if head.header.after == self.reached.0 => return Ok(vec![head.clone()]),
            Some(_) => self.shared.limiter_for(self.after),
            None => &self.shared.loads,
        };
        let later = self.shared.retry_in(limiter, || async {
            let later = self.shared.broker.after(self.room, self.reached.1).await?;
            ensure!(!later.is_empty(), ReplicaBehind);
            Ok(later)
        });
        Ok(later.await?.into_iter().map(message::decode).collect::<Result<_, _>>()?)
    }
}
