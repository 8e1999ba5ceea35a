//! Checks a whole store for damage, including what SQLite itself does not detect. Every method blocks.

use anyhow::Result;
use inarow_protocol::RoomCode;
use rusqlite::{Connection, Row};

use super::entries::StoredEntry;
use super::entry_header::read_room;
use super::ledger;
use super::open::check_structure;

/// The most problems that are described. The rest are only counted.
const MAX_DESCRIBED: usize = 100;

/// Queries for broken chains. Each row is a room and an entry's id.
const MISSING_PREVIOUS: &str =
    "SELECT room, previous FROM entries AS later WHERE previous IS NOT NULL
    AND NOT EXISTS (SELECT 1 FROM entries WHERE id = later.previous)";
const MISSING_HEADS: &str = "SELECT room, head FROM rooms WHERE NOT EXISTS
    (SELECT 1 FROM entries WHERE id = head AND room = rooms.room AND last_seq = rooms.last_seq)";
const LOST_ROOMS: &str = "SELECT room, id FROM entries, progress
    WHERE previous IS NULL AND id <= indexed_through
    AND room NOT IN (SELECT room FROM rooms) AND room NOT IN (SELECT room FROM expired)";

#[derive(Default)]
pub(crate) struct DamageReport {
    pub(crate) count: usize,
    pub(crate) described: Vec<String>,
}

impl DamageReport {
    /// Checks a file of any schema version.
    pub(super) fn find(db: &Connection) -> Self {
        let mut report = Self::default();
        let structure = |_: &mut Self, db: &Connection| check_structure(db);
        for check in [structure, Self::check_entries, Self::check_chains, Self::check_facts] {
            if let Err(error) = check(&mut report, db) {
                report.add(format!("{error:#}"));
            }
        }
        report
    }

    fn add(&mut self, finding: String) {
        if self.described.contains(&finding) {
            return;
        }
        self.count += 1;
        if self.described.len() < MAX_DESCRIBED {
            self.described.push(finding);
        }
    }

    fn check_entries(&mut self, db: &Connection) -> Result<()> {
        self.check_rows(db, &format!("SELECT {} FROM entries", StoredEntry::COLUMNS), |row| {
            let entry = StoredEntry::from_row(row)?;
            let describe = || format!("room {}: entry {} is damaged", entry.room(), entry.id);
            Ok((!entry.is_intact()).then(describe))
        })
    }

    fn check_chains(&mut self, db: &Connection) -> Result<()> {
        for (sql, problem) in [
            (MISSING_PREVIOUS, "is missing"),
            (MISSING_HEADS, "should be its newest, and is not"),
            (LOST_ROOMS, "begins it, but the list of rooms lacks it"),
        ] {
            self.check_rows(db, sql, |row| {
                let (room, id): (RoomCode, i64) = (read_room(row)?, row.get(1)?);
                Ok(Some(format!("room {room}: entry {id} {problem}")))
            })?;
        }
        Ok(())
    }

    fn check_facts(&mut self, db: &Connection) -> Result<()> {
        if !db.table_exists(None, "ledger")? {
            return Ok(());
        }
        self.check_rows(db, "SELECT position, key, checksum, body FROM ledger", |row| {
            let key = String::from_utf8_lossy(row.get_ref(1)?.as_bytes()?);
            let is_intact =
                ledger::checksum(&key, row.get_ref(3)?.as_bytes()?) == row.get::<_, i64>(2)? as i32;
            let number: i64 = row.get(0)?;
            Ok((!is_intact).then(|| format!("fact {number} ({key}) is damaged")))
        })
    }

    fn check_rows(
        &mut self,
        db: &Connection,
        sql: &str,
        check: impl Fn(&Row<'_>) -> Result<Option<String>>,
    ) -> Result<()> {
        let mut select = db.prepare(sql)?;
        let mut rows = select.query([])?;
        while let Some(row) = rows.next()? {
            match check(row) {
                Ok(None) => {}
                Ok(Some(finding)) => self.add(finding),
                Err(error) => self.add(format!("a row cannot be read: {error}")),
            }
        }
        Ok(())
    }
}
