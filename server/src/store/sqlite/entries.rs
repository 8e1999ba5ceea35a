//! The rows of the `entries` table, and how to find them even in a damaged file. Every query blocks.

use bytes::Bytes;
use inarow_protocol::{RoomCode, Seq};
use rusqlite::{Connection, OptionalExtension, Result, Row};

use crate::base::sqlite::is_damage;
use crate::store::CHUNK_BYTES;

/// The most entries that one batch reads or changes.
pub(super) const BATCH_SIZE: usize = 500;
/// How many entry ids one query searches when the link to a room's previous entry is broken.
const SEARCH_WIDTH: i64 = 64;

/// Converts a room's code to the integer that is stored in the `room` columns.
pub(super) fn room_key(room: RoomCode) -> i64 {
    room.to_bits() as i64
}

/// Reads a room's code from the row's first column.
pub(super) fn read_room(row: &Row<'_>) -> Result<RoomCode> {
    row.get(0).map(i64::cast_unsigned).map(RoomCode::from_bits)
}

/// The columns that link an entry to its room, and to the room's previous entry.
pub(super) struct EntryHeader {
    pub(super) room: i64,
    /// The id of the previous entry in the same room.
    pub(super) previous: Option<i64>,
    pub(super) last: Seq,
}

impl EntryHeader {
    /// Reads a row whose first columns are `room, previous, last_seq`.
    pub(super) fn from_row(row: &Row<'_>) -> Result<Self> {
        let last: i64 = row.get(2)?;
        Ok(Self { room: row.get(0)?, previous: row.get(1)?, last: Seq(last as u64) })
    }

    /// The checksum of this header and the entry's lines. SQLite detects damage to its own structure but
    /// not to stored values, so without a checksum a corrupted digit would silently change a move.
    pub(super) fn checksum(&self, lines: &[u8]) -> i32 {
        let mut crc = crc32fast::Hasher::new();
        let numbers = [self.room, self.previous.unwrap_or(0), self.last.0 as i64];
        crc.update(numbers.map(i64::to_le_bytes).as_flattened());
        crc.update(lines);
        crc.finalize().cast_signed()
    }
}

/// An entry's row, which may be damaged.
pub(super) struct StoredEntry {
    pub(super) id: i64,
    pub(super) header: EntryHeader,
    pub(super) checksum: i32,
    pub(super) lines: Bytes,
}

impl StoredEntry {
    pub(super) const COLUMNS: &str = "room, previous, last_seq, checksum, lines, id";

    pub(super) fn from_row(row: &Row<'_>) -> Result<Self> {
        Ok(Self {
            header: EntryHeader::from_row(row)?,
            checksum: row.get(3)?,
            lines: Bytes::copy_from_slice(row.get_ref(4)?.as_bytes()?),
            id: row.get(5)?,
        })
    }

    pub(super) fn room(&self) -> RoomCode {
        RoomCode::from_bits(self.header.room.cast_unsigned())
    }

    pub(super) fn is_intact(&self) -> bool {
        self.header.checksum(&self.lines) == self.checksum
    }
}

/// The first entry that `condition` selects.
fn select(db: &Connection, condition: &str, values: &[i64]) -> Result<Option<StoredEntry>> {
    let sql = format!("SELECT {} FROM entries WHERE {condition} LIMIT 1", StoredEntry::COLUMNS);
    let values = rusqlite::params_from_iter(values);
    db.prepare_cached(&sql)?.query_row(values, StoredEntry::from_row).optional()
}

/// Walks one room's entries from newest to oldest. If a `previous` link is broken, searches lower ids.
pub(super) struct ChainWalk {
    pub(super) room: i64,
    /// The highest id that is still to be visited, or `None` at the end.
    pub(super) next: Option<i64>,
    pub(super) met_damage: bool,
}

impl ChainWalk {
    pub(super) fn new(room: i64, newest_entry_id: i64) -> Self {
        Self { room, next: Some(newest_entry_id), met_damage: false }
    }

    /// Steps back towards the room's previous entry, using one query. Returns the id of the entry found, if any.
    pub(super) fn advance(&mut self, db: &Connection) -> Result<Option<i64>> {
        let Some(at) = self.next else { return Ok(None) };
        let condition = "id > ? AND id <= ? AND room = ? ORDER BY id DESC";
        let (found, next) = match select(db, condition, &[at - SEARCH_WIDTH, at, self.room]) {
            Ok(Some(entry)) if entry.is_intact() => {
                self.met_damage |= entry.id != at;
                self.next = entry.header.previous;
                return Ok(Some(entry.id));
            }
            Ok(Some(entry)) => (Some(entry.id), entry.id - 1),
            Ok(None) => (None, at - SEARCH_WIDTH),
            Err(error) if is_damage(&error) => (None, at - 1),
            Err(error) => return Err(error),
        };
        self.met_damage = true;
        self.next = Some(next).filter(|id| *id > 0);
        Ok(found)
    }
}

/// Pops one batch of ids from `ids`, and reads their entries.
pub(super) fn read_batch(db: &Connection, ids: &mut Vec<i64>) -> Result<Vec<StoredEntry>> {
    let mut entries = Vec::new();
    let mut bytes = 0;
    while entries.len() < BATCH_SIZE
        && bytes < CHUNK_BYTES
        && let Some(id) = ids.pop()
    {
        if let Some(entry) = select(db, "id = ?", &[id])? {
            bytes += entry.lines.len();
            entries.push(entry);
        }
    }
    Ok(entries)
}

pub(super) fn last_id(db: &Connection) -> Result<i64> {
    db.query_one("SELECT ifnull(max(id), 0) FROM entries", [], |row| row.get(0))
}

/// Reads one batch of the entries with ids in `after + 1..=end`, skipping any that cannot be read.
/// Also returns the last id reached.
pub(super) fn scan(db: &Connection, after: i64, end: i64) -> Result<(Vec<StoredEntry>, i64)> {
    let mut entries = Vec::new();
    let mut reached = after;
    let mut bytes = 0;
    let mut read = || {
        let sql = format!("SELECT {} FROM entries WHERE id BETWEEN ? AND ?", StoredEntry::COLUMNS);
        for entry in db.prepare_cached(&sql)?.query_map([after + 1, end], StoredEntry::from_row)? {
            let entry = entry?;
            reached = entry.id.max(reached + 1);
            bytes += entry.lines.len();
            entries.push(entry);
            if entries.len() == BATCH_SIZE || bytes >= CHUNK_BYTES {
                return Ok(reached);
            }
        }
        Ok(end)
    };
    match read() {
        Ok(reached) => Ok((entries, reached)),
        Err(error) if is_damage(&error) => Ok((entries, reached + 1)),
        Err(error) => Err(error),
    }
}

/// One batch of entries to remove, which belong to deleted rooms.
#[derive(Default)]
pub(super) struct DeletionBatch {
    pub(super) ids: Vec<i64>,
    /// For each deleted room in the batch: its key in the `expired` table, and the progress through its entries.
    pub(super) walks: Vec<(i64, ChainWalk)>,
}

impl DeletionBatch {
    /// Collects the next batch of entries that belong to deleted rooms.
    pub(super) fn find(db: &Connection) -> Result<Self> {
        let mut rooms = db.prepare_cached("SELECT head, room FROM expired LIMIT ?")?;
        let rooms = rooms.query_map([BATCH_SIZE as i64], |row| row.try_into())?;
        let mut batch = Self::default();
        let mut queries = 0..BATCH_SIZE;
        for (head, room) in rooms.collect::<Result<Vec<(i64, i64)>>>()? {
            let mut walk = ChainWalk::new(room, head);
            while walk.next.is_some() && queries.next().is_some() {
                batch.ids.extend(walk.advance(db)?);
            }
            batch.walks.push((head, walk));
            if queries.is_empty() {
                break;
            }
        }
        Ok(batch)
    }
}
