//! Takes a consistent copy of a store, without delaying its server, and checks the copy for damage.

use std::path::{Path, is_separator};
use std::time::SystemTime;

use anyhow::{Context, anyhow, ensure};
use rusqlite::backup::{Backup, StepResult};
use rusqlite::{Connection, ErrorCode, OpenFlags, Row};
use url::Url;

use super::entries::{StoredEntry, read_room};
use super::ledger;
use super::open::{check_is_a_store, check_structure, explain_error};
use crate::base::sqlite::{BUSY_TIMEOUT, is_damage, with_suffix};

/// The suffixes of the files that SQLite and the server keep beside a store.
const SIDE_FILE_SUFFIXES: [&str; 7] =
    ["-wal", "-shm", "-journal", "-lock", "-key", "-index", "-index-wal"];

/// Copies `store` to `copy`, and returns the copy's size and any damage found. The copy gets its final
/// name only once it is complete and synced, and never replaces an existing file.
pub(crate) fn back_up(store: &Path, copy: &Path) -> anyhow::Result<(u64, DamageReport)> {
    ensure!(store.exists(), "there is no such store");
    let store = store.canonicalize()?;
    ensure!(check_is_a_store(&store)? > 0, "the store is an empty file");

    let is_folder = copy.is_dir() || copy.to_string_lossy().ends_with(is_separator);
    let name = copy
        .file_name()
        .filter(|_| !is_folder)
        .context("the copy's name is a directory's; name a file in it")?;
    let folder = std::path::absolute(copy)?
        .with_file_name("")
        .canonicalize()
        .context("the copy's directory does not exist")?;
    let copy = folder.join(name);
    ensure!(copy.symlink_metadata().is_err(), "a file of the copy's name exists already");
    ensure!(
        SIDE_FILE_SUFFIXES.iter().all(|suffix| with_suffix(&store, suffix) != copy),
        "the store needs that name for a file of its own"
    );

    let partial = tempfile::Builder::new().prefix("inarow-backup-").tempfile_in(&folder);
    let partial = partial.context("cannot write in the copy's directory")?;
    let damage = write_copy(&store, partial.path()).map_err(explain_error)?;
    partial.as_file().sync_all()?;
    let file = partial.persist_noclobber(&copy).map_err(|failure| failure.error)?;
    // The rename is durable only once the directory is synced.
    #[cfg(unix)]
    std::fs::File::open(folder)?.sync_all()?;
    Ok((file.metadata()?.len(), damage))
}

/// The store's modification time, if it was closed cleanly, with no WAL or journal left.
fn closed_since(store: &Path) -> Option<SystemTime> {
    let is_closed = ["-wal", "-journal"].iter().all(|suffix| !with_suffix(store, suffix).exists());
    store.metadata().ok().filter(|_| is_closed)?.modified().ok()
}

fn write_copy(store: &Path, copy: &Path) -> anyhow::Result<DamageReport> {
    // Open a closed store as immutable, and check afterwards that it did not change. A normal open would
    // create a WAL file, which the server could not use if the backup runs as a different user.
    let closed = closed_since(store);
    let mut url =
        Url::from_file_path(store).map_err(|()| anyhow!("SQLite cannot open such a path"))?;
    url.set_query(closed.map(|_| "immutable=1"));
    let db = Connection::open_with_flags(
        url.as_str(),
        OpenFlags::SQLITE_OPEN_READ_ONLY | OpenFlags::SQLITE_OPEN_URI,
    )?;
    db.busy_timeout(BUSY_TIMEOUT)?;
    let name = copy.to_str().context("the copy's path is not Unicode")?;
    let copied = match db.execute("VACUUM INTO ?", [name]) {
        Err(error) if is_damage(&error) || breaks_constraint(&error) => copy_pages(&db, copy),
        outcome => outcome.map(drop).map_err(Into::into),
    };
    ensure!(
        closed.is_none() || closed == closed_since(store),
        "a server has started meanwhile; try again"
    );
    copied?;
    Ok(DamageReport::find(&Connection::open_with_flags(copy, OpenFlags::SQLITE_OPEN_READ_ONLY)?))
}

/// Whether `error` is a constraint violation, which damage causes by duplicating a row or changing a type.
fn breaks_constraint(error: &rusqlite::Error) -> bool {
    error.sqlite_error_code() == Some(ErrorCode::ConstraintViolation)
}

/// Copies a damaged store page by page, including the damage.
fn copy_pages(db: &Connection, copy: &Path) -> anyhow::Result<()> {
    std::fs::write(copy, [])?;
    let mut copy = Connection::open(copy)?;
    let outcome = Backup::new(db, &mut copy)?.step(-1)?;
    ensure!(outcome == StepResult::Done, "it is locked by another program");
    // Switch the copy out of WAL mode, as `VACUUM INTO` does, so that the copy is a single file.
    Ok(copy.pragma_update(None, "journal_mode", "DELETE")?)
}

/// The most problems that a damage report describes. Further problems are only counted.
const MAX_DESCRIBED: usize = 100;

/// Finds entries whose previous entry is missing. Returns the room and the missing entry's id.
const SELECT_BROKEN_LINKS: &str =
    "SELECT room, previous FROM entries AS later WHERE previous IS NOT NULL
    AND NOT EXISTS (SELECT 1 FROM entries WHERE id = later.previous)";
const SELECT_ROOMS_MISSING_NEWEST_ENTRY: &str = "SELECT room, head FROM rooms WHERE NOT EXISTS
    (SELECT 1 FROM entries WHERE id = head AND room = rooms.room AND last_seq = rooms.last_seq)";
const SELECT_ROOMS_MISSING_FROM_ROOMS_TABLE: &str = "SELECT room, id FROM entries, progress
    WHERE previous IS NULL AND id <= indexed_through
    AND room NOT IN (SELECT room FROM rooms) AND room NOT IN (SELECT room FROM expired)";

/// The damage found in a store, including damage that SQLite's own integrity check misses.
#[derive(Default)]
pub(crate) struct DamageReport {
    pub(crate) count: usize,
    pub(crate) described: Vec<String>,
}

impl DamageReport {
    /// Runs every check for damage on `db`, which may have any schema version.
    fn find(db: &Connection) -> Self {
        let mut report = Self::default();
        let structure = |_: &mut Self, db: &Connection| check_structure(db);
        for check in [structure, Self::check_entries, Self::check_links, Self::check_ledger] {
            if let Err(error) = check(&mut report, db) {
                report.add_problem(format!("{error:#}"));
            }
        }
        report
    }

    fn add_problem(&mut self, finding: String) {
        if self.described.contains(&finding) {
            return;
        }
        self.count += 1;
        if self.described.len() < MAX_DESCRIBED {
            self.described.push(finding);
        }
    }

    fn check_entries(&mut self, db: &Connection) -> anyhow::Result<()> {
        self.check_rows(db, &format!("SELECT {} FROM entries", StoredEntry::COLUMNS), |row| {
            let entry = StoredEntry::from_row(row)?;
            let describe = || format!("room {}: entry {} is damaged", entry.room(), entry.id);
            Ok((!entry.is_intact()).then(describe))
        })
    }

    fn check_links(&mut self, db: &Connection) -> anyhow::Result<()> {
        for (sql, problem) in [
            (SELECT_BROKEN_LINKS, "is missing"),
            (SELECT_ROOMS_MISSING_NEWEST_ENTRY, "should be its newest, and is not"),
            (SELECT_ROOMS_MISSING_FROM_ROOMS_TABLE, "begins it, but the list of rooms lacks it"),
        ] {
            self.check_rows(db, sql, |row| {
                let id: i64 = row.get(1)?;
                Ok(Some(format!("room {}: entry {id} {problem}", read_room(row)?)))
            })?;
        }
        Ok(())
    }

    fn check_ledger(&mut self, db: &Connection) -> anyhow::Result<()> {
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
        check: impl Fn(&Row<'_>) -> anyhow::Result<Option<String>>,
    ) -> anyhow::Result<()> {
        let mut select = db.prepare(sql)?;
        let mut rows = select.query([])?;
        while let Some(row) = rows.next()? {
            match check(row) {
                Ok(None) => {}
                Ok(Some(finding)) => self.add_problem(finding),
                Err(error) => self.add_problem(format!("a row cannot be read: {error}")),
            }
        }
        Ok(())
    }
}
