//! Tracks each room's head, which is its newest entry.
//!
//! Updating the `rooms` table on every move would cost a random write each time. So recent heads stay in
//! memory, and are written to the table periodically. After a crash, the heads are recovered from the
//! entries that were written since the table's last update.

use foldhash::HashMap;
use inarow_protocol::{RoomCode, Seq, Timestamp};
use parking_lot::Mutex;
use rusqlite::{Connection, OptionalExtension, Result, Row};

use super::entries::room_key;

/// The row id and summary of a room's newest log entry.
#[derive(Clone, Copy)]
pub(super) struct Head {
    pub(super) id: i64,
    pub(super) last: Seq,
    pub(super) at: Timestamp,
    pub(super) played: bool,
}

impl Head {
    fn from_row(row: &Row<'_>) -> Result<Self> {
        let (id, last, at, played): (_, i64, i64, _) = row.try_into()?;
        Ok(Self { id, last: Seq(last as u64), at: Timestamp(at as u64), played })
    }
}

/// Returns the id of the newest entry that the `rooms` table is up to date with.
pub(super) fn indexed_through(db: &Connection) -> Result<i64> {
    db.query_row("SELECT indexed_through FROM progress", [], |row| row.get(0))
}

/// Caches each room's newest entry until it is written to the `rooms` table. Changes only after a commit.
pub(super) struct Heads(Mutex<HashMap<i64, Head>>);

impl Heads {
    /// Finds each room's newest entry at start-up, among the entries that the `rooms` table does not cover yet.
    pub(super) fn recover(db: &Connection) -> Result<Self> {
        let mut tail = db.prepare(
            "SELECT id, last_seq, at, played, room FROM entries WHERE id > ? ORDER BY id",
        )?;
        let heads =
            tail.query_map([indexed_through(db)?], |row| Ok((row.get(4)?, Head::from_row(row)?)))?;
        Ok(Self(Mutex::new(heads.collect::<Result<_>>()?)))
    }

    /// Returns the room's newest entry, if it was written since the last update of the `rooms` table.
    pub(super) fn cached(&self, room: RoomCode) -> Option<Head> {
        self.0.lock().get(&room_key(room)).copied()
    }

    pub(super) fn get(&self, db: &Connection, room: RoomCode) -> Result<Option<Head>> {
        if let Some(head) = self.cached(room) {
            return Ok(Some(head));
        }
        db.prepare_cached("SELECT head, last_seq, at, played FROM rooms WHERE room = ?")?
            .query_row([room_key(room)], Head::from_row)
            .optional()
    }

    /// Records these just-committed entries as their rooms' newest.
    pub(super) fn advance(&self, committed: impl IntoIterator<Item = (RoomCode, Head)>) {
        self.0.lock().extend(committed.into_iter().map(|(room, head)| (room_key(room), head)));
    }

    /// Writes each room's newest entry to the `rooms` table, and marks the table current up to id `through`.
    pub(super) fn flush(&self, db: &mut Connection, through: i64) -> Result<()> {
        let mut heads = Vec::from_iter(self.0.lock().clone());
        // Sort by primary key, so that SQLite reads and writes each page only once.
        heads.sort_unstable_by_key(|(room, _)| *room);
        let transaction = db.transaction()?;
        let mut replace =
            transaction.prepare_cached("REPLACE INTO rooms VALUES (?, ?, ?, ?, ?)")?;
        for (room, Head { id, last, at, played }) in heads {
            replace.execute((room, id, last.0 as i64, at.0 as i64, played))?;
        }
        drop(replace);
        transaction.execute("UPDATE progress SET indexed_through = ?", [through])?;
        transaction.commit()?;
        self.0.lock().clear();
        Ok(())
    }
}
