//! Opens the SQLite file. An unusable file is left unchanged, and the error explains why.

use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, anyhow, ensure};
use bytesize::ByteSize;
use rusqlite::config::DbConfig;
use rusqlite::{Connection, ErrorCode, MAIN_DB, OpenFlags, TransactionBehavior};
use rusqlite_migration::{M, Migrations};

use super::group_commit::Committer;
use super::heads::{self, Heads};
use super::pacing::SPACING;
use super::writer::Writer;
use super::{SqliteLog, read_uptime, scrub};
use crate::base::sqlite::{
    APPLICATION_ID_OFFSET, BUSY_TIMEOUT, Blocking, MAX_BYTES_CHECKED, lock, private_file,
    with_suffix,
};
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

const SQLITE_HEADER_BYTES: usize = 100;
const SQLITE_MAGIC_BYTES: &[u8] = b"SQLite format 3\0";
/// The header byte at this offset has the value 2 if the database is in WAL mode.
const WRITE_VERSION_OFFSET: usize = 18;

/// The application id that `v1.sql` sets.
const APPLICATION_ID: &[u8] = b"inar";

impl SqliteLog {
    pub(crate) fn open(path: &Path, retention: Option<Duration>) -> anyhow::Result<Self> {
        open_locked_store(lock_file(path)?, Retention { played: retention }).map_err(explain_error)
    }
}

struct LockedFile {
    /// The canonical path, with symbolic links resolved.
    path: PathBuf,
    file_bytes: u64,
    wal_bytes: u64,
    /// The lock file. While this handle is open, no other server can open the store.
    lock: File,
}

/// Locks the file and checks that it is an inarow store, or creates it. The checks read the raw bytes,
/// because SQLite may write to a database, or delete its WAL, merely by opening the database.
fn lock_file(path: &Path) -> anyhow::Result<LockedFile> {
    if !path.exists() {
        check_wal(path, &[])?;
        // Create the file first, so that its canonical path can be resolved and used to name the lock.
        private_file().append(true).open(path).context("cannot create it")?;
    }
    let path = path.canonicalize()?;
    let lock_path = with_suffix(&path, "-lock");
    // Take an existing lock file first: opening and closing the database would release the SQLite locks of
    // another server in this process. Create a new lock file only once the database is known to be ours.
    let early_lock = lock_path.exists().then(|| lock(&lock_path)).transpose()?;
    let file_bytes = check_is_a_store(&path)?;
    check_is_writable(&path)?;
    let lock = early_lock.map_or_else(|| lock(&lock_path), Ok)?;
    Ok(LockedFile { file_bytes, wal_bytes: wal_file_size(&path), path, lock })
}

impl LockedFile {
    /// Makes the store's files accessible only to their owner. SQLite copies that mode to new files.
    fn make_private(&self) {
        #[cfg(unix)]
        for suffix in ["", "-wal", "-shm", "-lock", "-key"] {
            use std::os::unix::fs::PermissionsExt;
            let path = with_suffix(&self.path, suffix);
            if path.metadata().is_ok_and(|file| file.permissions().mode() & 0o077 != 0)
                && let Err(error) =
                    std::fs::set_permissions(&path, PermissionsExt::from_mode(0o600))
            {
                tracing::warn!("cannot keep other users out of {}: {error}", path.display());
            }
        }
    }
}

fn wal_file_size(path: &Path) -> u64 {
    with_suffix(path, "-wal").metadata().map_or(0, |wal| wal.len())
}

/// Checks that the file is an inarow store, or is empty and can become a store. Returns the file's size.
pub(super) fn check_is_a_store(path: &Path) -> anyhow::Result<u64> {
    let metadata = path.metadata()?;
    ensure!(metadata.is_file(), "it is not a file");
    let mut header = Vec::new();
    File::open(path)?.take(SQLITE_HEADER_BYTES as u64).read_to_end(&mut header)?;
    if !header.is_empty() {
        ensure!(header.starts_with(SQLITE_MAGIC_BYTES), "it is not a database");
        ensure!(header.len() == SQLITE_HEADER_BYTES, "it is corrupt: its header is cut short");
        let is_ours = header[APPLICATION_ID_OFFSET..].starts_with(APPLICATION_ID);
        ensure!(is_ours, "it is another program's database");
    }
    check_wal(path, &header)?;
    Ok(metadata.len())
}

fn check_is_writable(path: &Path) -> anyhow::Result<()> {
    let metadata = path.metadata()?;
    // Check the permission bits explicitly, because root could write to a read-only file.
    ensure!(!metadata.permissions().readonly(), "it is read-only");
    // Refuse hard links, because servers using different names would not share a lock or a WAL.
    #[cfg(unix)]
    ensure!(std::os::unix::fs::MetadataExt::nlink(&metadata) == 1, "it has another hard link");
    Ok(())
}

/// Refuses a WAL file left by another database. SQLite would delete that WAL if the database is empty, or
/// replay it into a restored backup. Only backups made by `VACUUM INTO` are detected, not plain copies.
fn check_wal(path: &Path, header: &[u8]) -> anyhow::Result<()> {
    ensure!(
        header.get(WRITE_VERSION_OFFSET) == Some(&2) || wal_file_size(path) == 0,
        "{} is left from an earlier database; put that database back, or delete the leftover",
        with_suffix(path, "-wal").display()
    );
    Ok(())
}

fn open_locked_store(file: LockedFile, retention: Retention) -> anyhow::Result<SqliteLog> {
    let mut db = Connection::open(&file.path)?;
    // Disable the checkpoint on close, so that a file that fails the checks below is left unchanged.
    db.set_db_config(DbConfig::SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, file.wal_bytes > 0)?;
    db.busy_timeout(BUSY_TIMEOUT)?;
    db.set_transaction_behavior(TransactionBehavior::Immediate);
    check_database_is_usable(&mut db, &file)?;
    file.make_private();

    // `fullfsync` matters on macOS, where a plain fsync stops at the drive's cache.
    db.execute_batch("PRAGMA synchronous = FULL; PRAGMA fullfsync = ON")?;
    // Always enable `secure_delete`, or page splits would leave copies of rows that erasure cannot reach.
    db.pragma_update(None, "secure_delete", true)?;
    // Migrate before enabling WAL mode, so that the application id is written to the main file's header.
    Migrations::from_slice(MIGRATIONS).to_latest(&mut db)?;
    let heads = Arc::new(Heads::recover(&db)?);
    read_uptime(&db).context("it is corrupt: its uptime cannot be read")?;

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
        committer: Committer::spawn(writer.clone(), SPACING)?,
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

/// Runs `VACUUM` once on a file from an earlier release, which deleted text without overwriting it.
fn vacuum_once(db: &Connection, file: &LockedFile) -> anyhow::Result<()> {
    if !db.query_one("SELECT needs_vacuum FROM progress", [], |row| row.get::<_, bool>(0))? {
        return Ok(());
    }
    // `VACUUM` needs space for two copies of the database: one in a temporary file, and one in the WAL.
    let needed = 2 * (file.file_bytes + file.wal_bytes);
    ensure!(fs4::available_space(&file.path)? >= needed, "that needs {} free", ByteSize(needed));
    tracing::info!("rebuilding the store once, to remove text that an earlier release deleted");
    let outcome = db.execute_batch("VACUUM; UPDATE progress SET needs_vacuum = 0");
    scrub::empty_wal(db)?;
    Ok(outcome?)
}

fn check_database_is_usable(db: &mut Connection, file: &LockedFile) -> anyhow::Result<()> {
    ensure!(!db.is_readonly(MAIN_DB)?, "it is read-only");
    let pragma = |name| db.pragma_query_value(None, name, |row| row.get::<_, i64>(0));

    let (version, known) = (pragma("user_version")?, MIGRATIONS.len() as i64);
    ensure!(
        version <= known,
        "it is from a newer release of inarow: its format is {version}, and this one reads {known}"
    );
    // Check the size, because SQLite misses truncation within the last page, or while a WAL exists.
    let bytes = (pragma("page_count")? * pragma("page_size")?) as u64;
    ensure!(bytes <= file.file_bytes + file.wal_bytes, "it is corrupt: it is cut short");
    if bytes <= MAX_BYTES_CHECKED {
        check_structure(db)?;
    }
    // Start and roll back a write transaction, which fails if another program holds the write lock.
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
