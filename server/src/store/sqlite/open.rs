//! Opens a locked file, or refuses it with the cause and leaves it as it was.

use std::fs::File;
use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, anyhow, ensure};
use bytesize::ByteSize;
use rusqlite::config::DbConfig;
use rusqlite::{Connection, ErrorCode, MAIN_DB, OpenFlags, TransactionBehavior};
use rusqlite_migration::{M, Migrations};

use super::heads::{self, Heads};
use super::lock::LockedFile;
use super::writer::Writer;
use super::{scrub, uptime};

/// One step for each version of the schema. A released step never changes.
const MIGRATIONS: &[M<'_>] = &[
    M::up(include_str!("v1.sql")),
    M::up(include_str!("v2.sql")),
    M::up(include_str!("v3.sql")),
    M::up(include_str!("v4.sql")),
];
/// A file up to this size is checked whole at start. In a larger one, damage is found when the
/// damaged room is read, so that starting takes the same time however many games are stored.
const MAX_BYTES_CHECKED: u64 = 16 << 20;
/// How long to wait for another program, such as the `sqlite3` shell, to let go of the file.
pub(super) const BUSY_TIMEOUT: Duration = Duration::from_secs(1);
/// What a WAL that a long reader made grow is cut back to.
const WAL_BYTES_KEPT: i64 = 16 << 20;

pub(super) struct Opened {
    pub(super) writer: Writer,
    pub(super) reader: Connection,
    pub(super) background: Connection,
    pub(super) heads: Arc<Heads>,
}

pub(super) fn open(file: &LockedFile) -> anyhow::Result<Opened> {
    connect(file).map_err(explain)
}

fn connect(file: &LockedFile) -> anyhow::Result<Opened> {
    let mut db = Connection::open(&file.path)?;
    // Closing would fold a crashed server's WAL into a file that we may yet refuse.
    db.set_db_config(DbConfig::SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, file.wal_bytes > 0)?;
    db.busy_timeout(BUSY_TIMEOUT)?;
    db.set_transaction_behavior(TransactionBehavior::Immediate);
    check(&mut db, file)?;
    file.make_private();

    // `fullfsync` matters on macOS, where a plain fsync stops at the drive's cache.
    db.execute_batch("PRAGMA synchronous = FULL; PRAGMA fullfsync = ON")?;
    // Always, since a page that splits would otherwise keep copies of rows that are erased later.
    db.pragma_update(None, "secure_delete", true)?;
    // Before the switch to WAL, so that a new file's own header says that it is ours.
    Migrations::from_slice(MIGRATIONS).to_latest(&mut db)?;
    let heads = Arc::new(Heads::recover(&db)?);
    uptime::read(&db).context("it is corrupt: its uptime cannot be read")?;

    let mode: String = db.query_row("PRAGMA journal_mode = WAL", [], |row| row.get(0))?;
    ensure!(mode == "wal", "its file system does not support SQLite's WAL");
    db.pragma_update(None, "journal_size_limit", WAL_BYTES_KEPT)?;
    db.set_db_config(DbConfig::SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, false)?;
    if let Err(error) = vacuum_once(&db, file) {
        tracing::warn!(
            "text that an earlier release deleted may still be in the store; \
             the next start tries again to remove it: {error:#}"
        );
    }
    let raw = File::options().read(true).write(true).open(&file.path)?;
    let writer = Writer::new(db, raw, heads.clone())?;
    Ok(Opened { writer, reader: reader(&file.path)?, background: reader(&file.path)?, heads })
}

fn reader(path: &Path) -> rusqlite::Result<Connection> {
    let reader = Connection::open_with_flags(path, OpenFlags::SQLITE_OPEN_READ_ONLY)?;
    reader.busy_timeout(BUSY_TIMEOUT)?;
    // The first read opens the WAL, which must not wait until descriptors have run out.
    heads::indexed_through(&reader)?;
    Ok(reader)
}

/// Rebuilds a file that an earlier release wrote, which leaves out its stale text.
fn vacuum_once(db: &Connection, file: &LockedFile) -> anyhow::Result<()> {
    if !db.query_one("SELECT needs_vacuum FROM progress", [], |row| row.get::<_, bool>(0))? {
        return Ok(());
    }
    // One copy is a temporary file, and another goes through the WAL.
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
    // SQLite misses a cut within the last page, and any cut while there is a WAL.
    let bytes = (pragma("page_count")? * pragma("page_size")?) as u64;
    ensure!(bytes <= file.file_bytes + file.wal_bytes, "it is corrupt: it is cut short");
    if bytes <= MAX_BYTES_CHECKED {
        check_structure(db)?;
    }
    // This fails if another program holds the write lock.
    Ok(db.transaction()?.rollback()?)
}

/// Reads every page.
pub(super) fn check_structure(db: &Connection) -> anyhow::Result<()> {
    let verdict: String = db.query_row("PRAGMA quick_check(1)", [], |row| row.get(0))?;
    ensure!(verdict == "ok", "it is corrupt: {}", verdict.replace('\n', " "));
    Ok(())
}

/// Puts SQLite's errors in an operator's words.
pub(super) fn explain(error: anyhow::Error) -> anyhow::Error {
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
