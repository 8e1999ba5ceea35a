//! Finds entries for erasing and deleting, which must reach whatever damage has left. All of it blocks.

use bytes::Bytes;
use inarow_protocol::RoomCode;
use rusqlite::{Connection, ErrorCode, OptionalExtension, Result, Row};

use super::link::Link;
use crate::store::CHUNK_BYTES;

/// The most entries that one step reads or changes.
pub(super) const STEP: usize = 500;
/// How many ids one query looks through for a room whose chain is broken.
const SEARCH_WIDTH: i64 = 64;

/// An entry as it is stored, whether or not it is sound.
pub(super) struct StoredEntry {
    pub(super) id: i64,
    pub(super) link: Link,
    pub(super) checksum: i32,
    pub(super) lines: Bytes,
}

impl StoredEntry {
    pub(super) const COLUMNS: &str = "room, previous, last_seq, checksum, lines, id";

    pub(super) fn from_row(row: &Row<'_>) -> Result<Self> {
        let lines = Bytes::copy_from_slice(row.get_ref(4)?.as_bytes()?);
        Ok(Self { link: Link::from_row(row)?, checksum: row.get(3)?, lines, id: row.get(5)? })
    }

    pub(super) fn room(&self) -> RoomCode {
        RoomCode::from_bits(self.link.room.cast_unsigned())
    }

    pub(super) fn is_sound(&self) -> bool {
        self.link.checksum(&self.lines) == self.checksum
    }
}

/// Whether an error comes from what the file holds, and so will not pass.
pub(super) fn is_damage(error: &rusqlite::Error) -> bool {
    matches!(
        error.sqlite_error_code(),
        None | Some(ErrorCode::DatabaseCorrupt | ErrorCode::NotADatabase)
    )
}

/// The first entry that `condition` selects.
fn select(db: &Connection, condition: &str, values: &[i64]) -> Result<Option<StoredEntry>> {
    let sql = format!("SELECT {} FROM entries WHERE {condition} LIMIT 1", StoredEntry::COLUMNS);
    let values = rusqlite::params_from_iter(values);
    db.prepare_cached(&sql)?.query_row(values, StoredEntry::from_row).optional()
}

/// A way back through one room's entries. Where the chain is broken, it searches the table.
pub(super) struct Walk {
    pub(super) room: i64,
    /// The room's entries up to this id are still to be found.
    pub(super) next: Option<i64>,
    pub(super) met_damage: bool,
}

impl Walk {
    pub(super) fn new(room: i64, head: i64) -> Self {
        Self { room, next: Some(head), met_damage: false }
    }

    /// Makes one query, and gives the id of the entry that it found, if any.
    pub(super) fn step(&mut self, db: &Connection) -> Result<Option<i64>> {
        let Some(at) = self.next else { return Ok(None) };
        let condition = "id > ? AND id <= ? AND room = ? ORDER BY id DESC";
        let (found, next) = match select(db, condition, &[at - SEARCH_WIDTH, at, self.room]) {
            Ok(Some(entry)) if entry.is_sound() => {
                self.met_damage |= entry.id != at;
                self.next = entry.link.previous;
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

/// One step's worth of the entries whose ids are at the end of `ids`, from which they are taken.
pub(super) fn take(db: &Connection, ids: &mut Vec<i64>) -> Result<Vec<StoredEntry>> {
    let (mut entries, mut bytes) = (Vec::new(), 0);
    while entries.len() < STEP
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

/// One step's worth of the entries with ids above `after` and up to `end`, and the id that it reached.
/// It passes over what cannot be read.
pub(super) fn scan(db: &Connection, after: i64, end: i64) -> Result<(Vec<StoredEntry>, i64)> {
    let (mut entries, mut reached, mut bytes) = (Vec::new(), after, 0);
    let mut read = || {
        let sql = format!("SELECT {} FROM entries WHERE id BETWEEN ? AND ?", StoredEntry::COLUMNS);
        for entry in db.prepare_cached(&sql)?.query_map([after + 1, end], StoredEntry::from_row)? {
            let entry = entry?;
            (reached, bytes) = (entry.id.max(reached + 1), bytes + entry.lines.len());
            entries.push(entry);
            if entries.len() == STEP || bytes >= CHUNK_BYTES {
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

/// One step's worth of the entries of deleted rooms.
#[derive(Default)]
pub(super) struct Sweep {
    pub(super) ids: Vec<i64>,
    /// The rows of `expired` that it began from, and how far it came from each.
    pub(super) walks: Vec<(i64, Walk)>,
}

impl Sweep {
    pub(super) fn find(db: &Connection) -> Result<Self> {
        let mut rooms = db.prepare_cached("SELECT head, room FROM expired LIMIT ?")?;
        let rooms = rooms.query_map([STEP as i64], |row| row.try_into())?;
        let (mut sweep, mut queries) = (Self::default(), 0..STEP);
        for (head, room) in rooms.collect::<Result<Vec<(i64, i64)>>>()? {
            let mut walk = Walk::new(room, head);
            while walk.next.is_some() && queries.next().is_some() {
                sweep.ids.extend(walk.step(db)?);
            }
            sweep.walks.push((head, walk));
            if queries.is_empty() {
                break;
            }
        }
        Ok(sweep)
    }
}
