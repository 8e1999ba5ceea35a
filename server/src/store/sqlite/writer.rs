//! Everything that writes to the file. All of it blocks.

use std::fs::File;
use std::sync::Arc;

use bytes::Bytes;
use foldhash::{HashMap, HashMapExt};
use inarow_protocol::{RoomCode, Seq};
use rusqlite::types::{ToSqlOutput, ValueRef};
use rusqlite::{Connection, OptionalExtension, Result};

use super::entries::{self, StoredEntry, Sweep, is_damage};
use super::heads::{self, Head, Heads};
use super::link::{self, Link};
use super::scrub::{self, Scrubbed};
use super::{ledger, uptime};
use crate::base::downtime::Uptime;
use crate::store::{AppendError, Entry};

/// The most entries that start-up has to read, give or take a commit.
const MAX_UNINDEXED: i64 = 50_000;
/// As large as a big commit, so that a disk with a few bytes free does not pass for a healthy one.
const PROBE_BYTES: u32 = 256 * 1024;

const LEAVE_TO_SWEEP: &str = "INSERT OR IGNORE INTO expired (head, room) VALUES (?, ?)";

pub(super) enum Write {
    Entry(Entry),
    Fact { key: String, body: Bytes },
}

pub(super) struct Writer {
    db: Connection,
    /// The database's file. Closing it drops SQLite's locks too, so it is dropped after `db`.
    file: File,
    heads: Arc<Heads>,
    /// We number entries ourselves, because SQLite would reuse the ids of deleted ones.
    last_id: i64,
    indexed_through: i64,
}

impl Writer {
    pub(super) fn new(db: Connection, file: File, heads: Arc<Heads>) -> Result<Self> {
        let indexed_through = heads::indexed_through(&db)?;
        let last_id = indexed_through.max(entries::last_id(&db)?);
        let writer = Self { db, file, heads, last_id, indexed_through };
        // A killed server may have written a commit without syncing it, and clients are about to
        // see it. A checkpoint begins by syncing the WAL, even if it then finds the disk full.
        if let Err(error) = writer.checkpoint() {
            tracing::warn!("cannot tidy the store: {error}");
        }
        Ok(writer)
    }

    /// Stores them all with one fsync, and says what became of each.
    pub(super) fn commit(&mut self, writes: &[Write]) -> Result<Vec<Result<(), AppendError>>> {
        self.index_if_due()?;
        let transaction = self.db.transaction()?;
        let mut insert =
            transaction.prepare_cached("INSERT INTO entries VALUES (?, ?, ?, ?, ?, ?, ?, ?)")?;
        let mut outcomes = Vec::with_capacity(writes.len());
        let mut stored = HashMap::with_capacity(writes.len());
        let mut id = self.last_id;
        for write in writes {
            let &Entry { room, after, last, at, played, ref lines, .. } = match write {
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
            let link = Link { room: link::key(room), previous: head.map(|head| head.id), last };
            insert.execute((
                id,
                link.room,
                link.previous,
                last.0 as i64,
                at.0 as i64,
                played,
                link.checksum(lines),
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
        uptime::write(&self.db, uptime)
    }

    fn index_if_due(&mut self) -> Result<()> {
        if self.last_id - self.indexed_through >= MAX_UNINDEXED {
            self.index()?;
        }
        Ok(())
    }

    pub(super) fn index(&mut self) -> Result<()> {
        if self.indexed_through < self.last_id {
            self.heads.index(&mut self.db, self.last_id)?;
            self.indexed_through = self.last_id;
        }
        Ok(())
    }

    /// Makes these rooms unknown, and leaves their entries to be swept.
    pub(super) fn delete(&mut self, rooms: &[RoomCode]) -> Result<()> {
        const REMOVE: &str = "DELETE FROM rooms WHERE room = ? RETURNING head";
        self.index()?;
        let transaction = self.db.transaction()?;
        for room in rooms.iter().copied().map(link::key) {
            let head = transaction.prepare_cached(REMOVE)?.query_one([room], |row| row.get(0));
            if let Some(head) = head.optional()? {
                transaction.prepare_cached(LEAVE_TO_SWEEP)?.execute([head, room])?;
            }
        }
        transaction.commit()
    }

    pub(super) fn sweep(&mut self, Sweep { ids, walks }: &Sweep) -> Result<()> {
        let mut commit = |ids: &[i64]| {
            let transaction = self.db.transaction()?;
            for id in ids {
                transaction.prepare_cached("DELETE FROM entries WHERE id = ?")?.execute([id])?;
            }
            for (head, walk) in walks {
                transaction
                    .prepare_cached("DELETE FROM expired WHERE head = ?")?
                    .execute([head])?;
                if let Some(rest) = walk.next {
                    transaction.execute(LEAVE_TO_SWEEP, [rest, walk.room])?;
                }
            }
            transaction.commit()
        };
        match commit(ids) {
            // A damaged page beside them must not stop all later deletions.
            Err(error) if is_damage(&error) => {
                tracing::error!("cannot delete {} entries of deleted rooms: {error}", ids.len());
                commit(&[])
            }
            outcome => outcome,
        }
    }

    /// Stores these entries' lines and checksums.
    pub(super) fn replace(&mut self, entries: &[StoredEntry]) -> Result<()> {
        const REPLACE: &str = "UPDATE entries SET lines = ?, checksum = ? WHERE id = ?";
        let transaction = self.db.transaction()?;
        for StoredEntry { id, checksum, lines, .. } in entries {
            let lines = ToSqlOutput::Borrowed(ValueRef::Text(lines));
            transaction.prepare_cached(REPLACE)?.execute((lines, checksum, id))?;
        }
        transaction.commit()
    }

    pub(super) fn erase_facts(&mut self, keys: &[String]) -> Result<()> {
        let transaction = self.db.transaction()?;
        for key in keys {
            transaction.prepare_cached("DELETE FROM ledger WHERE key = ?")?.execute([key])?;
        }
        transaction.commit()
    }

    pub(super) fn scrub(&mut self, first_page: u64) -> anyhow::Result<Scrubbed> {
        scrub::scrub(&self.db, &self.file, first_page)
    }

    /// Succeeds if a commit would.
    pub(super) fn probe(&mut self) -> Result<()> {
        // A WAL that cannot grow can still be reused from its start, once it is in the main file.
        self.checkpoint()?;
        self.index_if_due()?;
        self.db.execute("UPDATE progress SET probe = randomblob(?)", [PROBE_BYTES])?;
        self.db.execute("UPDATE progress SET probe = NULL", []).map(drop)
    }

    fn checkpoint(&self) -> Result<()> {
        self.db.query_row("PRAGMA wal_checkpoint(PASSIVE)", [], |_| Ok(()))
    }
}
