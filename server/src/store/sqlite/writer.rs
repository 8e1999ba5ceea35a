//! Everything that writes to the file. All of it blocks.

use std::sync::Arc;

use bytes::Bytes;
use foldhash::{HashMap, HashMapExt};
use inarow_protocol::{RoomCode, Seq, Timestamp};
use rusqlite::types::{ToSqlOutput, ValueRef};
use rusqlite::{Connection, OptionalExtension, Result};

use super::heads::{self, Head, Heads};
use super::link::{self, Link};
use super::{ledger, uptime};
use crate::base::downtime::Uptime;
use crate::store::{AppendError, Entry};

/// The most entries that start-up has to read, give or take a commit.
const MAX_UNINDEXED: i64 = 50_000;
/// The most rooms, and the most entries, that one step of expiry removes while appends wait.
const EXPIRY_STEP: u32 = 500;
/// As large as a big commit, so that a disk with a few bytes free does not pass for a healthy one.
const PROBE_BYTES: u32 = 256 * 1024;

const LEAVE_TO_SWEEP: &str = "INSERT OR IGNORE INTO expired (head, room) VALUES (?, ?)";

pub(super) enum Write {
    Entry(Entry),
    Fact { key: String, body: Bytes },
}

pub(super) struct Writer {
    db: Connection,
    heads: Arc<Heads>,
    /// We number entries ourselves, because SQLite would reuse the ids of deleted ones.
    last_id: i64,
    indexed_through: i64,
}

/// The time of the last event at or before which a room has expired.
#[derive(Clone, Copy)]
pub(super) struct Cutoffs {
    pub(super) unplayed: Timestamp,
    pub(super) played: Timestamp,
}

impl Writer {
    pub(super) fn new(db: Connection, heads: Arc<Heads>) -> Result<Self> {
        let indexed_through = heads::indexed_through(&db)?;
        let newest: Option<i64> = db.query_row("SELECT max(id) FROM entries", [], |r| r.get(0))?;
        let last_id = indexed_through.max(newest.unwrap_or(0));
        let writer = Self { db, heads, last_id, indexed_through };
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

    /// Expires some of the rooms that are past their cutoff, and names them.
    pub(super) fn expire_some(&mut self, cutoffs: Cutoffs) -> Result<Vec<RoomCode>> {
        self.index()?;
        let transaction = self.db.transaction()?;
        let mut remove = transaction.prepare_cached(
            "DELETE FROM rooms WHERE room IN
                 (SELECT room FROM rooms WHERE played = ? AND at <= ? LIMIT ?)
             RETURNING room, head",
        )?;
        let mut rooms = Vec::new();
        for (played, cutoff) in [(false, cutoffs.unplayed), (true, cutoffs.played)] {
            let mut removed = remove.query((played, cutoff.0 as i64, EXPIRY_STEP))?;
            while let Some(row) = removed.next()? {
                let (room, head): (i64, i64) = row.try_into()?;
                transaction.execute(LEAVE_TO_SWEEP, [head, room])?;
                rooms.push(RoomCode::from_bits(room as u64));
            }
        }
        drop(remove);
        transaction.commit().map(|()| rooms)
    }

    /// Expires one room, whatever its age.
    pub(super) fn expire(&mut self, room: RoomCode) -> Result<()> {
        self.index()?;
        let (transaction, room) = (self.db.transaction()?, link::key(room));
        const REMOVE: &str = "DELETE FROM rooms WHERE room = ? RETURNING head";
        if let Some(head) = transaction.query_one(REMOVE, [room], |row| row.get(0)).optional()? {
            transaction.execute(LEAVE_TO_SWEEP, [head, room])?;
        }
        transaction.commit()
    }

    pub(super) fn erase_facts(&mut self, keys: &[String]) -> Result<()> {
        self.shredding(|writer| {
            let transaction = writer.db.transaction()?;
            for key in keys {
                transaction.prepare_cached("DELETE FROM ledger WHERE key = ?")?.execute([key])?;
            }
            transaction.commit()
        })
    }

    /// Runs `deleting` so that what it deletes is overwritten, and not just forgotten.
    pub(super) fn shredding<T>(
        &mut self,
        deleting: impl FnOnce(&mut Self) -> Result<T>,
    ) -> Result<T> {
        self.db.pragma_update(None, "secure_delete", true)?;
        let outcome = deleting(self);
        self.db.pragma_update(None, "secure_delete", false).and(outcome)
    }

    /// Deletes some entries of expired rooms, and says whether there may be more.
    pub(super) fn sweep_some(&mut self) -> Result<bool> {
        const TAKE: &str =
            "DELETE FROM expired WHERE head = (SELECT min(head) FROM expired) RETURNING head, room";
        // Naming the room keeps a damaged link from leading the sweep into another room's chain.
        const DELETE: &str = "DELETE FROM entries WHERE id = ? AND room = ? RETURNING previous";

        let transaction = self.db.transaction()?;
        let mut next: Option<(i64, i64)> = None;
        for _ in 0..EXPIRY_STEP {
            if next.is_none() {
                let mut take = transaction.prepare_cached(TAKE)?;
                next = take.query_one([], |row| row.try_into()).optional()?;
            }
            let Some((id, room)) = next else { return transaction.commit().map(|()| false) };
            let previous = transaction.prepare_cached(DELETE)?.query_one([id, room], |r| r.get(0));
            let previous: Option<i64> = previous.optional()?.flatten();
            next = previous.map(|id| (id, room));
        }
        if let Some(rest) = next {
            transaction.execute(LEAVE_TO_SWEEP, rest)?;
        }
        transaction.commit().map(|()| true)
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
