//! Reads a room's entries in small pieces, so that a huge room does not delay others. Every method blocks.

use std::sync::Arc;

use anyhow::{Context, ensure};
use bytes::Bytes;
use inarow_protocol::{RoomCode, Seq};
use rusqlite::Connection;

use super::entries::{EntryHeader, room_key};
use super::heads::Heads;
use crate::base::sqlite::is_damage;
use crate::store::{CHUNK_BYTES, Deleted, UnreadableEntry, count_events};

/// The most entries that one call of `next_chunk` visits while following the `previous` links.
const MAX_VISITS_PER_CALL: usize = 2000;

/// Converts an error caused by a damaged file into [`UnreadableEntry`]. Returns other errors unchanged.
pub(super) fn mark_damage(error: anyhow::Error) -> anyhow::Error {
    match error.downcast_ref() {
        Some(cause) if is_damage(cause) => UnreadableEntry::new(format_args!("{error:#}")).into(),
        _ => error,
    }
}

/// Reads one room. Entries link backwards, so the cursor collects ids newest first, then reads oldest first.
pub(super) struct Cursor {
    heads: Arc<Heads>,
    room: RoomCode,
    /// The number of the last event returned. Initially, the event after which reading starts.
    after: Seq,
    /// The number of the room's last event when reading began. `None` before the first read.
    end: Option<Seq>,
    /// The id of the next older entry to visit while collecting ids.
    unvisited: Option<i64>,
    /// The ids of the entries that are still to be read, newest first.
    ids: Vec<i64>,
}

impl Cursor {
    pub(super) fn new(room: RoomCode, after: Seq, heads: Arc<Heads>) -> Self {
        Self { heads, room, after, end: None, unvisited: None, ids: Vec::new() }
    }

    pub(super) fn is_done(&self) -> bool {
        self.end.is_some() && self.unvisited.is_none() && self.ids.is_empty()
    }

    /// Does a bounded amount of work, and returns the next events. The result is empty while collecting ids.
    pub(super) fn next_chunk(&mut self, db: &mut Connection) -> anyhow::Result<Bytes> {
        self.try_next_chunk(db).map_err(|error| match self.heads.get(db, self.room) {
            Ok(None) => Deleted.into(),
            _ => mark_damage(error),
        })
    }

    fn try_next_chunk(&mut self, db: &mut Connection) -> anyhow::Result<Bytes> {
        if self.end.is_none() {
            let head = self.heads.get(db, self.room)?;
            self.end = Some(head.map_or(self.after, |head| head.last.max(self.after)));
            self.unvisited = head.map(|head| head.id);
        }
        // Begin the transaction after finding the room's newest entry, so the snapshot includes that entry.
        let db = db.transaction()?;
        for _ in 0..MAX_VISITS_PER_CALL {
            let Some(id) = self.unvisited else { break };
            self.collect_id_and_follow_link(&db, id).with_context(|| format!("at entry {id}"))?;
        }
        let mut chunk = Vec::new();
        while self.unvisited.is_none()
            && chunk.len() < CHUNK_BYTES
            && let Some(id) = self.ids.pop()
        {
            match self.read_entry(&db, id, &mut chunk) {
                // Return the events that were read before the failure. The next call reports the error.
                Err(_) if !chunk.is_empty() => {
                    self.ids.push(id);
                    break;
                }
                outcome => outcome.with_context(|| format!("at entry {id}"))?,
            }
        }
        let ends_at_head = !self.is_done() || self.end == Some(self.after);
        ensure!(ends_at_head, UnreadableEntry::new("the room's head is damaged"));
        Ok(chunk.into())
    }

    fn collect_id_and_follow_link(&mut self, db: &Connection, id: i64) -> anyhow::Result<()> {
        let EntryHeader { room, previous, last } = db
            .prepare_cached("SELECT room, previous, last_seq FROM entries WHERE id = ?")?
            .query_one([id], EntryHeader::from_row)?;
        let is_valid = room == room_key(self.room) && previous < Some(id);
        ensure!(is_valid, UnreadableEntry::new("the room's chain is broken"));
        self.unvisited = None;
        if last > self.after {
            self.ids.push(id);
            self.unvisited = previous;
        }
        Ok(())
    }

    fn read_entry(&mut self, db: &Connection, id: i64, chunk: &mut Vec<u8>) -> anyhow::Result<()> {
        let mut select = db.prepare_cached(
            "SELECT room, previous, last_seq, checksum, lines FROM entries WHERE id = ?",
        )?;
        let mut rows = select.query([id])?;
        let row = rows.next()?.ok_or_else(|| UnreadableEntry::new("it is missing"))?;
        let (header, checksum) = (EntryHeader::from_row(row)?, row.get::<_, i32>(3)?);
        let lines = row.get_ref(4)?.as_bytes().map_err(UnreadableEntry::new)?;
        ensure!(header.checksum(lines) == checksum, UnreadableEntry::new("its checksum is wrong"));

        // The first entry read may begin with events that the caller did not ask for, so skip those.
        let before = header.last.0.saturating_sub(count_events(lines));
        ensure!(before <= self.after.0, UnreadableEntry::new("events are missing before it"));
        let skip = self.after.0 - before;
        let skipped = memchr::memchr_iter(b'\n', lines).take(skip as usize);
        chunk.extend_from_slice(&lines[skipped.last().map_or(0, |end| end + 1)..]);
        self.after = header.last;
        Ok(())
    }
}
