//! Opens the store's file, or refuses it with the cause and leaves it unchanged.

use std::fs::File;
use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, anyhow, ensure};
use bytesize::ByteSize;
use rusqlite::config::DbConfig;
use rusqlite::{Connection, ErrorCode, MAIN_DB, OpenFlags, TransactionBehavior};
use rusqlite_migration::{M, Migrations};

use super::group_commit::Committer;
use super::heads::{self, Heads};
use super::lock::{LockedFile, lock_file};
use super::writer::Writer;
use super::{SqliteLog, scrub, uptime};
use crate::base::blocking::Blocking;
use crate::base::sqlite::{BUSY_TIMEOUT, MAX_BYTES_CHECKED};
use crate::store::Retention;

/// One migration for each version of the schema. A released migration never changes.
const MIGRATIONS: &[M<'_>] = &[
    M::up(include_str!("v1.sql")),
    M::up(include_str!("v2.sql")),
    M::up(include_str!("v3.sql")),
    M::up(include_str!("v4.sql")),
];
/// The size that the WAL is truncated to, after a long-running reader has made it grow.
const WAL_BYTES_KEPT: i64 = 16 << 20;

impl SqliteLog {
    pub(crate) fn open(path: &Path, retention: Option<Duration>) -> anyhow::Result<Self> {
        connect(lock_file(path)?, Retention(retention)).map_err(explain_error)
    }
}

fn connect(file: LockedFile, retention: Retention) -> anyhow::Result<SqliteLog> {
    let mut db = Connection::open(&file.path)?;
    // If we refuse the file, closing it must not checkpoint a crashed server's WAL into it.
    db.set_db_config(DbConfig::SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, file.wal_bytes > 0)?;
    db.busy_timeout(BUSY_TIMEOUT)?;
    db.set_transaction_behavior(TransactionBehavior::Immediate);
    check(&mut db, &file)?;
    file.make_private();

    // `fullfsync` matters on macOS, where a plain fsync stops at the drive's cache.
    db.execute_batch("PRAGMA synchronous = FULL; PRAGMA fullfsync = ON")?;
    // Keep this on at all times, or a page split would leave copies of rows that are erased later.
    db.pragma_update(None, "secure_delete", true)?;
    // Migrate before switching to WAL, so that a new file's application id reaches the main file.
    Migrations::from_slice(MIGRATIONS).to_latest(&mut db)?;
    let heads = Arc::new(Heads::recover(&db)?);
    uptime::read(&db).context("it is corrupt: its uptime cannot be read")?;

    let mode: String = db.query_row("PRAGMA journal_mode = WAL", [], |row| row.get(0))?;
    ensure!(mode == "wal", "its file system does not support SQLite's WAL");
    db.pragma_update(None, "journal_size_limit", WAL_BYTES_KEPT)?;
    db.set_db_config(DbConfig::SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, false)?;
    if let Err(error) = vacuum_once(&db, &file) {
        tracing::warn!(
            "text that an earlier release deleted may still be in the store; \
             the next start tries again to remove it: {error:#}"
        );
    }
    let raw = File::options().read(true).write(true).open(&file.path)?;
    let writer = Blocking::new(Writer::new(db, raw, heads.clone())?);
    let (reader, background) = (open_reader(&file.path)?, open_reader(&file.path)?);
    match file.file_bytes {
        0 => tracing::info!("created a new, empty store at {}", file.path.display()),
        _ => tracing::info!("opened the store at {}", file.path.display()),
    }
    Ok(SqliteLog {
        committer: Committer::spawn(writer.clone()),
        writer,
        reader: Blocking::new(reader),
        background: Blocking::new(background),
        erase_lock: Default::default(),
        heads,
        retention,
        path: file.path,
        lock: file.lock,
    })
}

fn open_reader(path: &Path) -> rusqlite::Result<Connection> {
    let reader = Connection::open_with_flags(path, OpenFlags::SQLITE_OPEN_READ_ONLY)?;
    reader.busy_timeout(BUSY_TIMEOUT)?;
    // Read once now, so that the connection opens the WAL before file descriptors can run out.
    heads::indexed_through(&reader)?;
    Ok(reader)
}

/// Vacuums a file from an earlier release, once, to remove text that it deleted without overwriting.
fn vacuum_once(db: &Connection, file: &LockedFile) -> anyhow::Result<()> {
    if !db.query_one("SELECT needs_vacuum FROM progress", [], |row| row.get::<_, bool>(0))? {
        return Ok(());
    }
    // `VACUUM` makes two copies: a temporary file, and the WAL.
    let needed = 2 * (file.file_bytes + file.wal_bytes);
    ensure!(fs4::available_space(&file.path)? >= needed, "that needs {} free", ByteSize(needed));
    tracing::info!("rebuilding the store once, to remove text that an earlier release deleted");
    let outcome = db.execute_batch("VACUUM; UPDATE progress SET needs_vacuum = 0");
    scrub::empty_wal(db)?;
    Ok(outcome?)
}

fn check(db: &mut Connection, file: &LockedFile) -> anyhow::Result<()> {
    ensure!(!db.is_readonly(MAIN_DB)?, "it is read-only");
    let pragma = |name| db.pragma_query_value(None, name, |row| row.get::<_, i64>(0));

    let (version, known) = (pragma("user_version")?, MIGRATIONS.len() as i64);
    ensure!(
        version <= known,
        "it is from a newer release of inarow: its format is {version}, and this one reads {known}"
    );
    // SQLite does not detect truncation within the last page, or any truncation while there is a WAL.
    let bytes = (pragma("page_count")? * pragma("page_size")?) as u64;
    ensure!(bytes <= file.file_bytes + file.wal_bytes, "it is corrupt: it is cut short");
    if bytes <= MAX_BYTES_CHECKED {
        check_structure(db)?;
    }
    // An immediate transaction fails if another program holds the write lock.
    Ok(db.transaction()?.rollback()?)
}

/// Runs SQLite's integrity check, which reads every page.
pub(super) fn check_structure(db: &Connection) -> anyhow::Result<()> {
    let verdict: String = db.query_row("PRAGMA quick_check(1)", [], |row| row.get(0))?;
    ensure!(verdict == "ok", "it is corrupt: {}", verdict.replace('\n', " "));
    Ok(())
}

/// Rewords SQLite's errors for an operator.
pub(super) fn explain_error(error: anyhow::Error) -> anyhow::Error {
    let Some(cause) = error.chain().find_map(|cause| cause.downcast_ref::<rusqlite::Error>())
    else {
        return error;
    };
    let meaning = match cause.sqlite_error_code() {
        Some(ErrorCode::DatabaseCorrupt | ErrorCode::NotADatabase) => "it is corrupt",
        Some(ErrorCode::DatabaseBusy) => "it is locked by another program",
        Some(ErrorCode::ReadOnly) => "it is read-only",
        Some(ErrorCode::DiskFull | ErrorCode::SystemIoFailure) => "its disk is full or failing",
        _ => "SQLite cannot use it",
    };
    anyhow!("{meaning}: {cause}")
}
