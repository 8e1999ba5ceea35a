//! The columns that place an entry in its room's chain of entries, and the entry's checksum.

use inarow_protocol::{RoomCode, Seq};
use rusqlite::{Result, Row};

/// A room's code as the integer that the `room` columns hold.
pub(super) fn room_key(room: RoomCode) -> i64 {
    room.to_bits() as i64
}

/// Reads a room's code from the row's first column.
pub(super) fn read_room(row: &Row<'_>) -> Result<RoomCode> {
    row.get(0).map(i64::cast_unsigned).map(RoomCode::from_bits)
}

pub(super) struct EntryHeader {
    pub(super) room: i64,
    /// The id of the room's entry before this one.
    pub(super) previous: Option<i64>,
    pub(super) last: Seq,
}

impl EntryHeader {
    /// Reads a row whose first columns are `room, previous, last_seq`.
    pub(super) fn from_row(row: &Row<'_>) -> Result<Self> {
        let last: i64 = row.get(2)?;
        Ok(Self { room: row.get(0)?, previous: row.get(1)?, last: Seq(last as u64) })
    }

    /// The checksum of this header and the entry's lines. SQLite detects damage to its own structure,
    /// but not to values, so without a checksum one changed digit would be a different move.
    pub(super) fn checksum(&self, lines: &[u8]) -> i32 {
        let mut crc = crc32fast::Hasher::new();
        let numbers = [self.room, self.previous.unwrap_or(0), self.last.0 as i64];
        crc.update(numbers.map(i64::to_le_bytes).as_flattened());
        crc.update(lines);
        crc.finalize().cast_signed()
    }
}
