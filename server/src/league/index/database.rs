//! Manages the connections to the index's SQLite file, and detects damage to the file.

use std::path::Path;
use std::sync::OnceLock;

use anyhow::{Result, ensure};
use inarow_protocol::Timestamp;
use rusqlite::Connection;
use rusqlite::config::DbConfig;

use super::file::IndexFile;
use super::sql::{IndexTransaction, Progress, SCHEMA, VERSION};
use crate::base::sqlite::{self, BUSY_TIMEOUT, Blocking, MAX_BYTES_CHECKED, truncate_wal};

/// Selects a read's connection. Clients' reads use a separate connection, so they cannot delay the server's own.
#[derive(Clone, Copy)]
pub(super) enum ReadQueue {
    Client,
    Internal,
}

pub(super) struct Database {
    writer: Blocking<Connection>,
    readers: [Blocking<Connection>; 2],
    /// The first error that showed the file to be damaged.
    pub(super) damage: OnceLock<String>,
}

/// Whether `error` means that the file is damaged. A full or failing disk does not count, because a
/// rebuild would not help.
pub(super) fn is_damage(error: &anyhow::Error) -> bool {
    error.downcast_ref().is_none_or(sqlite::is_damage)
}

fn connect(path: &Path) -> Result<Connection> {
    let db = Connection::open(path)?;
    db.busy_timeout(BUSY_TIMEOUT)?;
    db.set_prepared_statement_cache_capacity(128);
    // Otherwise SQLite compiles a statement again for each call, if its plan could depend on the values.
    db.set_db_config(DbConfig::SQLITE_DBCONFIG_ENABLE_QPSG, true)?;
    // Commits need no fsync, because any changes that a crash loses are applied from the ledger again.
    db.execute_batch(
        "PRAGMA synchronous = NORMAL; PRAGMA secure_delete = ON; PRAGMA foreign_keys = ON",
    )?;
    Ok(db)
}

fn in_transaction<T>(
    db: &mut Connection,
    work: impl FnOnce(&IndexTransaction<'_>) -> Result<T>,
) -> Result<T> {
    let transaction = db.transaction()?;
    let outcome = work(&IndexTransaction(&transaction))?;
    transaction.commit()?;
    Ok(outcome)
}

impl Database {
    /// Opens `file`, or returns `None` if it is missing or has another schema version. Blocks the thread.
    pub(super) fn open(file: &IndexFile) -> Result<Option<(Self, Progress)>> {
        let Ok(metadata) = file.path.metadata() else { return Ok(None) };
        let db = connect(&file.path)?;
        if db.pragma_query_value(None, "user_version", |row| row.get::<_, i32>(0))? != VERSION {
            return Ok(None);
        }
        // Check the file's length, because SQLite would read a truncated last page as zeros and report no error.
        let page_size: i64 = db.pragma_query_value(None, "page_size", |row| row.get(0))?;
        ensure!(metadata.len().is_multiple_of(page_size as u64), "it is cut short");
        if metadata.len() <= MAX_BYTES_CHECKED {
            let verdict: String =
                db.query_one("PRAGMA integrity_check(1)", [], |row| row.get(0))?;
            ensure!(verdict == "ok", "{}", verdict.replace('\n', " "));
        }
        Self::from_write_connection(db, &file.path).map(Some)
    }

    /// Creates an empty index, replacing whatever `file` holds. Blocks the thread.
    pub(super) fn create(file: Option<&IndexFile>, now: Timestamp) -> Result<(Self, Progress)> {
        let Some(file) = file else {
            // The folder is deleted once the files are open, so a killed process leaves nothing behind.
            let folder = tempfile::tempdir()?;
            return Self::create(Some(&IndexFile::of_store(&folder.path().join("inarow"))), now);
        };
        file.make_empty()?;
        let mut db = connect(&file.path)?;
        in_transaction(&mut db, |tx| {
            tx.0.execute_batch(SCHEMA)?;
            tx.0.pragma_update(None, "user_version", VERSION)?;
            tx.start_building(now)
        })?;
        Self::from_write_connection(db, &file.path)
    }

    fn from_write_connection(writer: Connection, path: &Path) -> Result<(Self, Progress)> {
        // Up to 16 MB of cache, so that a large commit seldom writes a page twice. Without `temp_store`, the
        // statements of such a commit would each write their undo journal to a temporary file.
        writer.execute_batch(
            "PRAGMA journal_mode = WAL; PRAGMA cache_size = -16000; PRAGMA temp_store = MEMORY",
        )?;
        // Shrink the write-ahead log again after a large commit.
        writer.execute_batch("PRAGMA journal_size_limit = 8000000")?;
        let readers = [connect(path)?, connect(path)?];
        // Make each connection open the write-ahead log now, in case file descriptors run out later.
        for reader in &readers {
            IndexTransaction(reader).progress()?;
        }
        let progress = IndexTransaction(&writer).progress()?;
        let readers = readers.map(Blocking::new);
        Ok((Self { writer: Blocking::new(writer), readers, damage: OnceLock::new() }, progress))
    }

    pub(super) async fn read<T: Send + 'static>(
        &self,
        queue: ReadQueue,
        query: impl FnOnce(&IndexTransaction<'_>) -> Result<T> + Send + 'static,
    ) -> Result<T> {
        self.run_noting_damage(&self.readers[queue as usize], |db| in_transaction(db, query)).await
    }

    pub(super) async fn write<T: Send + 'static>(
        &self,
        change: impl FnOnce(&IndexTransaction<'_>) -> Result<T> + Send + 'static,
    ) -> Result<T> {
        self.run_noting_damage(&self.writer, |db| in_transaction(db, change)).await
    }

    /// Empties the write-ahead log, which holds old copies of pages. Returns `false` if a reader blocks it.
    pub(super) async fn truncate_wal(&self) -> Result<bool> {
        self.run_noting_damage(&self.writer, |db| Ok(truncate_wal(db)?)).await
    }

    async fn run_noting_damage<T: Send + 'static>(
        &self,
        connection: &Blocking<Connection>,
        work: impl FnOnce(&mut Connection) -> Result<T> + Send + 'static,
    ) -> Result<T> {
        let outcome = connection.run(|db| anyhow::Ok(work(db))).await?;
        if let Err(error) = &outcome
            && is_damage(error)
        {
            self.damage.get_or_init(|| format!("{error:#}"));
        }
        outcome
    }

    /// Closes the connections. The writer closes last, so that it can merge the write-ahead log into the file.
    pub(super) async fn close(&self) {
        for connection in self.readers.iter().chain([&self.writer]) {
            connection.close().await;
        }
    }
}
