//! Performs all writes to the SQLite file. Every method blocks.

use std::fs::File;
use std::sync::Arc;

use bytes::Bytes;
use foldhash::{HashMap, HashMapExt};
use inarow_protocol::{RoomCode, Seq};
use rusqlite::types::{ToSqlOutput, ValueRef};
use rusqlite::{Connection, OptionalExtension, Result};

use super::entries::{self, DeletionBatch, EntryHeader, StoredEntry, room_key};
use super::heads::{self, Head, Heads};
use super::{ledger, scrub};
use crate::base::downtime::Uptime;
use crate::base::sqlite::is_damage;
use crate::store::{AppendError, Entry};

/// The `rooms` table is updated after this many entries, which limits how much crash recovery must read.
const MAX_UNFLUSHED_ENTRIES: i64 = 50_000;
/// The size of a test write. It matches a large commit, so that the test fails on a nearly full disk.
const PROBE_BYTES: u32 = 256 * 1024;

const QUEUE_DELETION_SQL: &str = "INSERT OR IGNORE INTO expired (head, room) VALUES (?, ?)";
const DEQUEUE_DELETION_SQL: &str = "DELETE FROM expired WHERE head = ?";

/// One item to commit: a room's events, or a ledger entry (fact).
pub(super) enum Write {
    Entry(Entry),
    Fact { key: String, body: Bytes },
}

pub(super) struct Writer {
    db: Connection,
    /// The raw file, for zeroing old data. Closing it releases SQLite's locks, so it must drop after `db`.
    file: File,
    heads: Arc<Heads>,
    /// The last entry id used. We assign ids ourselves, because SQLite would reuse deleted entries' ids.
    last_id: i64,
    indexed_through: i64,
}

impl Writer {
    pub(super) fn new(db: Connection, file: File, heads: Arc<Heads>) -> Result<Self> {
        let indexed_through = heads::indexed_through(&db)?;
        let last_id = indexed_through.max(entries::last_id(&db)?);
        let writer = Self { db, file, heads, last_id, indexed_through };
        // Sync the WAL before clients read anything, because a killed server may have left an unsynced
        // commit. A checkpoint does that sync first, so the sync happens even if the disk is full.
        if let Err(error) = writer.checkpoint_wal() {
            tracing::warn!("cannot tidy the store: {error}");
        }
        Ok(writer)
    }

    /// Stores all of `writes` with one fsync, and returns the outcome of each.
    pub(super) fn commit(&mut self, writes: &[Write]) -> Result<Vec<Result<(), AppendError>>> {
        self.update_rooms_table_if_due()?;
        let transaction = self.db.transaction()?;
        let mut insert =
            transaction.prepare_cached("INSERT INTO entries VALUES (?, ?, ?, ?, ?, ?, ?, ?)")?;
        let mut outcomes = Vec::with_capacity(writes.len());
        let mut stored = HashMap::with_capacity(writes.len());
        let mut id = self.last_id;
        for write in writes {
            let &Entry { room, after, last, at, played, ref lines } = match write {
                Write::Entry(entry) => entry,
                Write::Fact { key, body } => {
                    outcomes.push(Ok(ledger::insert(&transaction, key, body)?));
                    continue;
                }
            };
            let head = match stored.get(&room) {
                Some(head) => Some(*head),
                None => self.heads.get(&transaction, room)?,
            };
            if head.map_or(Seq(0), |head| head.last) != after {
                outcomes.push(Err(AppendError::Conflict));
                continue;
            }
            id += 1;
            let header =
                EntryHeader { room: room_key(room), previous: head.map(|head| head.id), last };
            insert.execute((
                id,
                header.room,
                header.previous,
                last.0 as i64,
                at.0 as i64,
                played,
                header.checksum(lines),
                ToSqlOutput::Borrowed(ValueRef::Text(lines)),
            ))?;
            stored.insert(room, Head { id, last, at, played });
            outcomes.push(Ok(()));
        }
        drop(insert);
        transaction.commit()?;
        self.last_id = id;
        self.heads.advance(stored);
        Ok(outcomes)
    }

    pub(super) fn write_uptime(&mut self, uptime: &Uptime) -> Result<()> {
        const UPDATE: &str = "UPDATE uptime SET serving_at = ?, down = ?, date_offset = ?";
        let down = serde_json::to_string(&uptime.down).expect("spans are valid JSON");
        let values = (uptime.serving_at.0 as i64, down, uptime.date_offset);
        self.db.prepare_cached(UPDATE)?.execute(values).map(drop)
    }

    fn update_rooms_table_if_due(&mut self) -> Result<()> {
        if self.last_id - self.indexed_through >= MAX_UNFLUSHED_ENTRIES {
            self.flush_heads()?;
        }
        Ok(())
    }

    /// Updates the `rooms` table with each room's newest entry.
    pub(super) fn flush_heads(&mut self) -> Result<()> {
        if self.indexed_through < self.last_id {
            self.heads.flush(&mut self.db, self.last_id)?;
            self.indexed_through = self.last_id;
        }
        Ok(())
    }

    /// Removes these rooms from `rooms`, and queues their entries for deletion.
    pub(super) fn delete_rooms(&mut self, rooms: &[RoomCode]) -> Result<()> {
        const REMOVE: &str = "DELETE FROM rooms WHERE room = ? RETURNING head";
        self.flush_heads()?;
        let transaction = self.db.transaction()?;
        for room in rooms.iter().copied().map(room_key) {
            let head = transaction.prepare_cached(REMOVE)?.query_one([room], |row| row.get(0));
            if let Some(head) = head.optional()? {
                transaction.prepare_cached(QUEUE_DELETION_SQL)?.execute([head, room])?;
            }
        }
        transaction.commit()
    }

    pub(super) fn delete_entries(&mut self, batch: &DeletionBatch) -> Result<()> {
        let DeletionBatch { ids, walks } = batch;
        let mut commit = |ids: &[i64]| {
            let transaction = self.db.transaction()?;
            for id in ids {
                transaction.prepare_cached("DELETE FROM entries WHERE id = ?")?.execute([id])?;
            }
            for (head, walk) in walks {
                transaction.prepare_cached(DEQUEUE_DELETION_SQL)?.execute([head])?;
                if let Some(rest) = walk.next {
                    transaction.execute(QUEUE_DELETION_SQL, [rest, walk.room])?;
                }
            }
            transaction.commit()
        };
        match commit(ids) {
            // Skip these entries, so that one damaged page does not block all later deletions.
            Err(error) if is_damage(&error) => {
                tracing::error!("cannot delete {} entries of deleted rooms: {error}", ids.len());
                commit(&[])
            }
            outcome => outcome,
        }
    }

    /// Overwrites the stored events and checksums of these entries.
    pub(super) fn replace(&mut self, entries: &[StoredEntry]) -> Result<()> {
        const UPDATE_ENTRY_SQL: &str = "UPDATE entries SET lines = ?, checksum = ? WHERE id = ?";
        let transaction = self.db.transaction()?;
        for StoredEntry { id, checksum, lines, .. } in entries {
            let lines = ToSqlOutput::Borrowed(ValueRef::Text(lines));
            transaction.prepare_cached(UPDATE_ENTRY_SQL)?.execute((lines, checksum, id))?;
        }
        transaction.commit()
    }

    /// Deletes the ledger entries with these keys.
    pub(super) fn erase_facts(&mut self, keys: &[String]) -> Result<()> {
        let transaction = self.db.transaction()?;
        for key in keys {
            transaction.prepare_cached("DELETE FROM ledger WHERE key = ?")?.execute([key])?;
        }
        transaction.commit()
    }

    /// Zeroes the unused space in one batch of database pages. Returns the next batch's first page, if any.
    pub(super) fn scrub(&mut self, first_page: u64) -> anyhow::Result<Option<u64>> {
        scrub::scrub(&self.db, &self.file, first_page)
    }

    /// Makes a test write, to find out whether a failing store works again.
    pub(super) fn probe(&mut self) -> Result<()> {
        // Checkpoint first, so that the WAL's existing space is reused, which works even on a full disk.
        self.checkpoint_wal()?;
        self.update_rooms_table_if_due()?;
        self.db.execute("UPDATE progress SET probe = randomblob(?)", [PROBE_BYTES])?;
        self.db.execute("UPDATE progress SET probe = NULL", []).map(drop)
    }

    fn checkpoint_wal(&self) -> Result<()> {
        self.db.query_row("PRAGMA wal_checkpoint(PASSIVE)", [], |_| Ok(()))
    }
}
