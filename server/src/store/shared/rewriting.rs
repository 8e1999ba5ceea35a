//! Rewrites entries, although the broker's messages cannot be changed.
//!
//! An entry's *replacement* is a note, under the room's code and the event that the entry follows. Once
//! that is stored, the original is erased. A reader that finds events missing looks for the note.

use std::collections::BTreeMap;
use std::sync::Arc;

use anyhow::{Context, Result, bail, ensure};
use bytes::Bytes;
use futures::{StreamExt, TryStreamExt, stream};
use inarow_protocol::{RoomCode, Seq};

use super::message::{self, Message, is_tombstone, lines_of};
use super::{Offset, Rejection, Shared, Stored};
use crate::store::{Deleted, Edit, Scan, Unusable, edited};

/// The most messages, and the most replacements, in one step of a scan.
const SCAN_MESSAGES: u64 = 256;
const SCAN_REPLACEMENTS: usize = 16;

fn key(room: RoomCode, after: Seq) -> String {
    format!("edit.{room}.{after}")
}

/// Matches the keys of all of a room's replacements.
pub(super) fn replacements_of(room: RoomCode) -> String {
    format!("edit.{room}.*")
}

fn parse_key(key: &str) -> Option<(RoomCode, Seq)> {
    let (room, after) = key.strip_prefix("edit.")?.split_once('.')?;
    Some((room.parse().ok()?, Seq(after.parse().ok()?)))
}

impl Shared {
    /// What stands in place of the entry that follows `after`. Its offset is among the notes.
    pub(super) async fn replacement(&self, room: RoomCode, after: Seq) -> Result<Option<Message>> {
        let key = key(room, after);
        let note = self.persist(&self.loads, || self.broker.note(&key)).await?;
        let message = note.map(message::decode).transpose()?;
        let fits = |Message { header, .. }: &Message| header.after == after && header.last > after;
        ensure!(message.as_ref().is_none_or(fits), Unusable::new(format!("{key} is damaged")));
        Ok(message)
    }

    pub(super) async fn rewrite(&self, room: RoomCode, edit: Edit<'_>) -> Result<()> {
        match self.rewrite_entries(room, edit).await {
            // A replacement may have been stored just after the deletion took the others.
            Err(error) if error.is::<Deleted>() => {
                // They are all that is left of some entries, so one answer is not enough.
                let first = self.persist(&self.loads, || self.broker.after(room, 0)).await?;
                let last = self.last(room).await?;
                let is_gone = last.map_or(first.is_empty(), |last| is_tombstone(&last));
                ensure!(is_gone, "the store's leader is behind");
                self.erase_replacements(room, None).await
            }
            outcome => outcome,
        }
    }

    async fn rewrite_entries(&self, room: RoomCode, edit: Edit<'_>) -> Result<()> {
        let head = self.last(room).await?.filter(|last| !is_tombstone(last)).ok_or(Deleted)?;
        let replaced = self.list_replacements(room).await?;
        let (mut reached, mut offset, mut damage) = (Seq(0), 0, None);
        while offset < head.offset {
            for stored in self.messages_after(room, offset).await? {
                offset = stored.offset;
                let original = match message::decode(stored) {
                    Ok(original) => original,
                    Err(error) => {
                        damage.get_or_insert(error);
                        continue;
                    }
                };
                let header = &original.header;
                ensure!(!header.deleted, Deleted);
                while reached < header.after {
                    if let Some(last) = self.edit_replacement(room, reached, edit).await? {
                        reached = last;
                    } else if reached == Seq(0) && damage.is_none() && header.may_have_aged_out() {
                        // Readers take it for a room that has expired, so only its text is left.
                        return self.delete(room).await;
                    } else {
                        damage.get_or_insert(missing_after(reached));
                        let next = replaced.range(reached.next()..header.after).next();
                        reached = next.map_or(header.after, |(after, _)| *after);
                    }
                }
                reached = header.last;
                if original.lines.is_empty() {
                    continue;
                }
                if replaced.contains_key(&header.after) {
                    // An earlier rewrite has stored its replacement, and come no further.
                    self.erase_original(room, &original).await?;
                    self.edit_replacement(room, header.after, edit).await?;
                } else if let Some(lines) = edited(edit, &original.lines)? {
                    self.store_replacement(room, &original, 0, lines).await?;
                    self.erase_original(room, &original).await?;
                }
            }
        }
        damage.map_or(Ok(()), |damage| Err(damage.into()))
    }

    /// The offset of each of a room's replacements, by the event that it follows. Erases those that a
    /// newer one has replaced in turn.
    async fn list_replacements(&self, room: RoomCode) -> Result<BTreeMap<Seq, Offset>> {
        let (filter, mut replaced, mut offset) = (replacements_of(room), BTreeMap::new(), 0);
        while let Some((key, note)) = self.next_note(&filter, offset).await? {
            offset = note.offset;
            if let Some(older) = parse_key(&key).and_then(|it| replaced.insert(it.1, offset)) {
                self.paced(|| self.broker.erase_note(older)).await?;
            }
        }
        Ok(replaced)
    }

    /// Gives the last event of the replacement that follows `after`, if there is one.
    async fn edit_replacement(
        &self,
        room: RoomCode,
        after: Seq,
        edit: Edit<'_>,
    ) -> Result<Option<Seq>> {
        let Some(old) = self.replacement(room, after).await? else { return Ok(None) };
        if let Some(lines) = edited(edit, &old.lines)? {
            self.store_replacement(room, &old, old.offset, lines).await?;
            self.paced(|| self.broker.erase_note(old.offset)).await?;
        }
        Ok(Some(old.header.last))
    }

    /// Fails if another rewrite has stored other lines first, since ours would undo those.
    async fn store_replacement(
        &self,
        room: RoomCode,
        old: &Message,
        expected: Offset,
        lines: Bytes,
    ) -> Result<()> {
        let (key, payload) = (key(room, old.header.after), old.header.replacement().seal(&lines));
        let is_stored = self.persist(&self.loads, || async {
            match self.broker.add_note(&key, expected, payload.clone()).await {
                Err(Rejection::Mismatch) => {
                    let newer = self.broker.note(&key).await?.filter(|it| it.offset > expected);
                    Ok(newer.context("the replacement is contested")?.payload == payload)
                }
                outcome => Ok(outcome.map(|_| true)?),
            }
        });
        ensure!(is_stored.await?, "another node is rewriting the same entry");
        Ok(())
    }

    /// Appends are conditional on the room's last message. If that went, a writer that is one entry
    /// behind could fork the room, so it is first followed by a spacer.
    async fn erase_original(&self, room: RoomCode, original: &Message) -> Result<()> {
        let exists = self.persist(&self.loads, || async {
            match self.broker.last(room).await? {
                Some(last) if last.offset > original.offset => Ok(!is_tombstone(&last)),
                Some(last) if last.offset == original.offset => {
                    let spacer = original.header.spacer().seal(b"");
                    Ok(self.broker.append(room, last.offset, spacer).await.map(|_| true)?)
                }
                Some(_) => bail!("the store's leader is behind"),
                None => Ok(false),
            }
        });
        ensure!(exists.await?, Deleted);
        self.paced(|| self.broker.erase(room, original.offset)).await
    }

    /// Up to one step's entries from a shard, and the offset that they reach.
    async fn scan_shard(&self, shard: u8, after: Offset) -> Result<Option<(Step, Offset)>> {
        let scan = || self.broker.scan(shard, after, SCAN_MESSAGES);
        let messages = self.persist(&self.loads, scan).await?;
        let reached = messages.last().map(|(_, last)| last.offset);
        Ok(reached.map(|reached| (step_of(messages), reached)))
    }

    async fn scan_replacements(&self, mut after: Offset) -> Result<Option<(Step, Offset)>> {
        let mut found = Vec::new();
        while found.len() < SCAN_REPLACEMENTS
            && let Some((key, note)) = self.next_note("edit.>", after).await?
        {
            after = note.offset;
            found.extend(parse_key(&key).map(|(room, _)| (room, note)));
        }
        Ok((!found.is_empty()).then(|| (step_of(found), after)))
    }
}

pub(super) fn missing_after(seq: Seq) -> Unusable {
    Unusable::new(format_args!("events after {seq} are missing"))
}

type Step = Vec<(RoomCode, Bytes)>;

fn step_of(messages: Vec<(RoomCode, Stored)>) -> Step {
    let entries = messages.into_iter().map(|(room, stored)| (room, lines_of(&stored.payload)));
    entries.filter(|(_, lines)| !lines.is_empty()).collect()
}

/// Replacements come last, so that an entry which is rewritten meanwhile is not missed.
pub(super) fn scan(shared: Arc<Shared>) -> Scan {
    let replacements = stream::try_unfold((shared.clone(), 0), async |(shared, after)| {
        let step = shared.scan_replacements(after).await?;
        Ok(step.map(|(step, reached)| (step, (shared, reached))))
    });
    let shards = stream::iter(shared.broker.shards()).then(move |shard| {
        let shared = shared.clone();
        async move {
            let end = shared.persist(&shared.loads, || shared.broker.end(shard)).await?;
            anyhow::Ok(stream::try_unfold((shared, 0), move |(shared, after)| async move {
                let step = if after < end { shared.scan_shard(shard, after).await? } else { None };
                anyhow::Ok(step.map(|(step, reached)| (step, (shared, reached))))
            }))
        }
    });
    shards.try_flatten().chain(replacements).boxed()
}
