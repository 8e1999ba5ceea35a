//! Rewrites entries, although the broker's messages cannot be changed.
//!
//! The new version of an entry, its *replacement*, is stored as a separate message (a note), keyed by the
//! room and by the number of the preceding event. The original is then erased. A reader that finds events
//! missing looks up the replacement.

use std::collections::BTreeMap;
use std::sync::Arc;

use anyhow::{Context, Result, bail, ensure};
use async_stream::try_stream;
use bytes::Bytes;
use inarow_protocol::{RoomCode, Seq};

use super::message::{self, Message, is_tombstone, lines_of};
use super::{MAX_SCAN, Offset, Rejection, Shared, StoredMessage, Topic};
use crate::store::{Deleted, Edit, Scan, UnreadableEntry, apply_edit};

fn rewritten_entry_key(room: RoomCode, after: Seq) -> String {
    format!("edit.{room}.{after}")
}

/// Returns a filter that matches the keys of all of a room's rewritten entries.
pub(super) fn replacement_filter(room: RoomCode) -> String {
    format!("edit.{room}.*")
}

fn parse_key(key: &str) -> Option<(RoomCode, Seq)> {
    let (room, after) = key.strip_prefix("edit.")?.split_once('.')?;
    Some((room.parse().ok()?, Seq(after.parse().ok()?)))
}

impl Shared {
    /// Reads the rewritten version of the entry that follows event number `after`, if there is one. The returned
    /// offset is in the stream of internal records, not in the room's stream.
    pub(super) async fn replacement(&self, room: RoomCode, after: Seq) -> Result<Option<Message>> {
        let key = rewritten_entry_key(room, after);
        let note = self.retry(|| self.broker.last(Topic::Note(&key))).await?;
        let message = note.map(message::decode).transpose()?;
        let fits = |Message { header, .. }: &Message| header.after == after && header.last > after;
        ensure!(
            message.as_ref().is_none_or(fits),
            UnreadableEntry::new(format!("{key} is damaged"))
        );
        Ok(message)
    }

    pub(super) async fn rewrite(&self, room: RoomCode, edit: Edit<'_>) -> Result<()> {
        match self.rewrite_entries(room, edit).await {
            // The room was deleted during the rewrite, so erase any rewritten entries left behind.
            Err(error) if error.is::<Deleted>() => {
                // Confirm the deletion with two reads, because erasing would lose a live room's events.
                let first = self.retry(|| self.broker.after(room, 0)).await?;
                let last = self.last_message(room).await?;
                let is_gone = last.map_or(first.is_empty(), |last| is_tombstone(&last));
                ensure!(is_gone, "the store's leader is behind");
                self.erase_replacements(room, None).await
            }
            outcome => outcome,
        }
    }

    async fn rewrite_entries(&self, room: RoomCode, edit: Edit<'_>) -> Result<()> {
        let head =
            self.last_message(room).await?.filter(|last| !is_tombstone(last)).ok_or(Deleted)?;
        let replaced = self.list_replacements(room).await?;
        let mut reached = Seq(0);
        let mut offset = 0;
        let mut damage = None;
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
                        // NATS expired the room's first entries, so the room cannot be loaded. Delete it.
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
                    // An interrupted rewrite stored the new version, but did not erase the original.
                    self.erase_original(room, &original).await?;
                    self.edit_replacement(room, header.after, edit).await?;
                } else if let Some(lines) = apply_edit(edit, &original.lines)? {
                    self.store_replacement(room, &original, 0, lines).await?;
                    self.erase_original(room, &original).await?;
                }
            }
        }
        damage.map_or(Ok(()), |damage| Err(damage.into()))
    }

    /// Lists a room's rewritten entries, as a map from the preceding event's number to the new version's
    /// offset. If an entry was rewritten more than once, erases the older versions.
    async fn list_replacements(&self, room: RoomCode) -> Result<BTreeMap<Seq, Offset>> {
        let filter = replacement_filter(room);
        let mut replaced = BTreeMap::new();
        let mut offset = 0;
        while let Some((key, note)) = self.next_by_key(&filter, offset).await? {
            offset = note.offset;
            if let Some(older) = parse_key(&key).and_then(|it| replaced.insert(it.1, offset)) {
                self.erase(Topic::Note(&key), older).await?;
            }
        }
        Ok(replaced)
    }

    /// Edits the already rewritten entry after event `after`, if any. Returns its last event's number.
    async fn edit_replacement(
        &self,
        room: RoomCode,
        after: Seq,
        edit: Edit<'_>,
    ) -> Result<Option<Seq>> {
        let Some(old) = self.replacement(room, after).await? else { return Ok(None) };
        if let Some(lines) = apply_edit(edit, &old.lines)? {
            self.store_replacement(room, &old, old.offset, lines).await?;
            self.erase(Topic::Note(&rewritten_entry_key(room, after)), old.offset).await?;
        }
        Ok(Some(old.header.last))
    }

    /// Stores an entry's new version. Fails rather than overwrite a different version from another node.
    async fn store_replacement(
        &self,
        room: RoomCode,
        old: &Message,
        expected: Offset,
        lines: Bytes,
    ) -> Result<()> {
        let key = rewritten_entry_key(room, old.header.after);
        let topic = Topic::Note(&key);
        let payload = old.header.replacement().encode(&lines);
        let is_stored = self.retry(|| async {
            match self.broker.append(topic, expected, payload.clone()).await {
                Err(Rejection::Mismatch) => {
                    let newer = self.broker.last(topic).await?.filter(|it| it.offset > expected);
                    Ok(newer.context("the replacement is contested")?.payload == payload)
                }
                outcome => Ok(outcome.map(|_| true)?),
            }
        });
        ensure!(is_stored.await?, "another node is rewriting the same entry");
        Ok(())
    }

    /// Erases the original of a rewritten entry. If it is the room's last message, appends an empty message
    /// first, so that the broker still rejects appends from an outdated writer.
    async fn erase_original(&self, room: RoomCode, original: &Message) -> Result<()> {
        let exists = self.retry(|| async {
            match self.broker.last(Topic::Room(room)).await? {
                Some(last) if last.offset > original.offset => Ok(!is_tombstone(&last)),
                Some(last) if last.offset == original.offset => {
                    let spacer = original.header.spacer().encode(b"");
                    self.broker.append(Topic::Room(room), last.offset, spacer).await?;
                    Ok(true)
                }
                Some(_) => bail!("the store's leader is behind"),
                None => Ok(false),
            }
        });
        ensure!(exists.await?, Deleted);
        self.erase(Topic::Room(room), original.offset).await
    }
}

/// Returns the error for a room whose events after `seq` are missing.
pub(super) fn missing_after(seq: Seq) -> UnreadableEntry {
    UnreadableEntry::new(format_args!("events after {seq} are missing"))
}

fn extract_events_by_room(messages: Vec<(RoomCode, StoredMessage)>) -> Vec<(RoomCode, Bytes)> {
    let entries = messages.into_iter().map(|(room, stored)| (room, lines_of(&stored.payload)));
    entries.filter(|(_, lines)| !lines.is_empty()).collect()
}

/// Streams all entries. Rewritten versions come last, so an entry rewritten during the scan is not missed.
pub(super) fn scan(shared: Arc<Shared>) -> Scan {
    Box::pin(try_stream! {
        for shard in shared.broker.shards() {
            let end = shared.retry(|| shared.broker.end(shard)).await?;
            let mut after = 0;
            while after < end {
                let batch = shared.retry(|| shared.broker.scan(shard, after, MAX_SCAN)).await?;
                after = batch.last().map_or(end, |(_, last)| last.offset);
                yield extract_events_by_room(batch);
            }
        }
        let mut after = 0;
        while let Some((key, note)) = shared.next_by_key("edit.>", after).await? {
            after = note.offset;
            yield extract_events_by_room(Vec::from_iter(parse_key(&key).map(|(room, _)| (room, note))));
        }
    })
}
