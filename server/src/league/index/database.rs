//! The connections to the index's SQLite file, and noticing that the file is damaged.

use std::path::Path;
use std::sync::OnceLock;
use std::time::Duration;

use anyhow::{Result, ensure};
use inarow_protocol::Timestamp;
use rusqlite::{Connection, ErrorCode};

use super::file::IndexFile;
use super::tables::{Progress, SCHEMA, Tables, VERSION};
use crate::base::blocking::Blocking;

/// A file up to this size is checked whole when it is opened. In a larger one, damage is found when
/// it is reached, so that starting takes the same time however many games are stored.
const MAX_BYTES_CHECKED: u64 = 16 << 20;
const BUSY_TIMEOUT: Duration = Duration::from_secs(1);

/// Whose queue a read waits in, so that what strangers ask for holds up nothing of the server's own.
#[derive(Clone, Copy)]
pub(super) enum Lane {
    Public,
    Own,
}

pub(super) struct Database {
    writer: Blocking<Connection>,
    readers: [Blocking<Connection>; 2],
    /// The first sign that the file is damaged.
    damage: OnceLock<String>,
}

/// Whether `error` shows that the file does not hold what was written to it. A full or failing disk
/// is not mended by building again.
pub(super) fn is_damage(error: &anyhow::Error) -> bool {
    match error.downcast_ref() {
        Some(rusqlite::Error::SqliteFailure(error, _)) => {
            matches!(error.code, ErrorCode::DatabaseCorrupt | ErrorCode::NotADatabase)
        }
        _ => true,
    }
}

fn connect(path: &Path) -> Result<Connection> {
    let db = Connection::open(path)?;
    db.busy_timeout(BUSY_TIMEOUT)?;
    db.set_prepared_statement_cache_capacity(96);
    // Facts that a crash loses from here are read from the ledger again, so a commit needs no fsync.
    db.execute_batch(
        "PRAGMA synchronous = NORMAL; PRAGMA secure_delete = ON; PRAGMA foreign_keys = ON",
    )?;
    Ok(db)
}

fn in_transaction<T>(
    db: &mut Connection,
    work: impl FnOnce(&Tables<'_>) -> Result<T>,
) -> Result<T> {
    let transaction = db.transaction()?;
    let outcome = work(&Tables(&transaction))?;
    transaction.commit()?;
    Ok(outcome)
}

impl Database {
    /// The index that is in `file`, unless there is none of this version. This blocks.
    pub(super) fn open(file: &IndexFile) -> Result<Option<(Self, Progress)>> {
        let Ok(metadata) = file.path.metadata() else { return Ok(None) };
        let db = connect(&file.path)?;
        if db.pragma_query_value(None, "user_version", |row| row.get::<_, i32>(0))? != VERSION {
            return Ok(None);
        }
        // SQLite takes what is cut from the last page for zeros.
        let page_size: i64 = db.pragma_query_value(None, "page_size", |row| row.get(0))?;
        ensure!(metadata.len().is_multiple_of(page_size as u64), "it is cut short");
        if metadata.len() <= MAX_BYTES_CHECKED {
            let verdict: String =
                db.query_one("PRAGMA integrity_check(1)", [], |row| row.get(0))?;
            ensure!(verdict == "ok", "{}", verdict.replace('\n', " "));
        }
        Self::with_writer(db, &file.path).map(Some)
    }

    /// An empty index, in place of whatever `file` holds. This blocks.
    pub(super) fn create(file: Option<&IndexFile>, now: Timestamp) -> Result<(Self, Progress)> {
        let Some(file) = file else {
            // Its files are unlinked as soon as they are open, so not even a kill leaves them behind.
            let folder = tempfile::tempdir()?;
            return Self::create(Some(&IndexFile::of_store(&folder.path().join("inarow"))), now);
        };
        file.make_empty()?;
        let mut db = connect(&file.path)?;
        in_transaction(&mut db, |tables| {
            tables.0.execute_batch(SCHEMA)?;
            tables.0.pragma_update(None, "user_version", VERSION)?;
            tables.start_building(now)
        })?;
        Self::with_writer(db, &file.path)
    }

    fn with_writer(writer: Connection, path: &Path) -> Result<(Self, Progress)> {
        // Up to 16 MB of cache, so that a large commit writes each page once.
        writer.execute_batch("PRAGMA journal_mode = WAL; PRAGMA cache_size = -16000")?;
        let [public, own] = [connect(path)?, connect(path)?];
        // A connection opens the WAL at its first read, which must not wait until descriptors have run out.
        let [progress, a, b] = [&writer, &public, &own].map(|db| Tables(db).progress());
        a.and(b)?;
        let (writer, readers) = (Blocking::new(writer), [public, own].map(Blocking::new));
        Ok((Self { writer, readers, damage: OnceLock::new() }, progress?))
    }

    pub(super) fn damage(&self) -> Option<&str> {
        self.damage.get().map(String::as_str)
    }

    pub(super) async fn read<T: Send + 'static>(
        &self,
        lane: Lane,
        query: impl FnOnce(&Tables<'_>) -> Result<T> + Send + 'static,
    ) -> Result<T> {
        self.run(&self.readers[lane as usize], |db| in_transaction(db, query)).await
    }

    pub(super) async fn write<T: Send + 'static>(
        &self,
        change: impl FnOnce(&Tables<'_>) -> Result<T> + Send + 'static,
    ) -> Result<T> {
        self.run(&self.writer, |db| in_transaction(db, change)).await
    }

    /// Empties the WAL, which has old copies of pages. Says `false` if a reader was in the way.
    pub(super) async fn truncate_wal(&self) -> Result<bool> {
        const SQL: &str = "PRAGMA wal_checkpoint(TRUNCATE)";
        self.run(&self.writer, |db| Ok(!db.query_one(SQL, [], |row| row.get::<_, bool>(0))?)).await
    }

    async fn run<T: Send + 'static>(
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

    /// The last connection to close folds the WAL into the file.
    pub(super) async fn close(&self) {
        for connection in self.readers.iter().chain([&self.writer]) {
            connection.close().await;
        }
    }
}
