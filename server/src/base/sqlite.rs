//! The use of SQLite that the store and the ledger's index have in common.

use std::fs::{File, OpenOptions, TryLockError};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, bail};
use rusqlite::{Connection, ErrorCode};
use tokio::sync::Mutex;

/// The offset of `PRAGMA application_id` in a database file's header.
pub(crate) const APPLICATION_ID_OFFSET: usize = 68;
/// A file up to this size gets a full integrity check when opened. Larger files skip the check, so that
/// start-up stays fast however many games are stored. Damage in a larger file is found when it is read.
pub(crate) const MAX_BYTES_CHECKED: u64 = 16 << 20;
/// How long to wait for a database lock held by another program, such as the `sqlite3` shell.
pub(crate) const BUSY_TIMEOUT: Duration = Duration::from_secs(1);

/// Runs blocking work on a value, off the async threads, for one caller at a time and in order.
pub(crate) struct Blocking<T>(Arc<Mutex<Option<T>>>);

impl<T> Clone for Blocking<T> {
    fn clone(&self) -> Self {
        Self(self.0.clone())
    }
}

impl<T: Send + 'static> Blocking<T> {
    pub(crate) fn new(value: T) -> Self {
        Self(Arc::new(Mutex::new(Some(value))))
    }

    pub(crate) async fn run<R: Send + 'static, E: Into<anyhow::Error>>(
        &self,
        work: impl FnOnce(&mut T) -> Result<R, E> + Send + 'static,
    ) -> anyhow::Result<R> {
        let mut guard = self.0.clone().lock_owned().await;
        let work = move || work(guard.as_mut().context("the store is closed")?).map_err(Into::into);
        tokio::task::spawn_blocking(work).await?
    }

    /// Like [`Self::run`], for a thread that may block. A panic is returned as an error here too.
    pub(crate) fn run_here<R, E: Into<anyhow::Error>>(
        &self,
        work: impl FnOnce(&mut T) -> Result<R, E>,
    ) -> anyhow::Result<R> {
        let mut guard = self.0.blocking_lock();
        let value = guard.as_mut().context("the store is closed")?;
        let outcome = catch_unwind(AssertUnwindSafe(|| work(value))).ok().context("a panic")?;
        outcome.map_err(Into::into)
    }

    /// Drops the value, after the work that is already queued.
    pub(crate) async fn close(&self) {
        let value = self.0.lock().await.take();
        let _ = tokio::task::spawn_blocking(|| drop(value)).await;
    }
}

/// Whether `error` was caused by damaged data in the file, in which case retrying cannot help.
pub(crate) fn is_damage(error: &rusqlite::Error) -> bool {
    matches!(
        error.sqlite_error_code(),
        None | Some(ErrorCode::DatabaseCorrupt | ErrorCode::NotADatabase)
    )
}

/// Checkpoints and truncates the WAL. Returns `false` if a reader blocked the checkpoint.
pub(crate) fn truncate_wal(db: &Connection) -> rusqlite::Result<bool> {
    let is_blocked: bool = db.query_one("PRAGMA wal_checkpoint(TRUNCATE)", [], |row| row.get(0))?;
    Ok(!is_blocked)
}

/// Options that create a missing file with access for its owner only.
pub(crate) fn private_file() -> OpenOptions {
    let mut options = File::options();
    options.create(true);
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
    options
}

/// Locks the file at `path` against other servers, until the returned handle is dropped.
pub(crate) fn lock(path: &Path) -> anyhow::Result<File> {
    // Windows cannot lock a file that is open only for appending.
    let file = private_file().read(true).append(true).open(path);
    let file = file.with_context(|| format!("cannot create {}", path.display()))?;
    match file.try_lock() {
        Ok(()) => Ok(file),
        Err(TryLockError::WouldBlock) => bail!("it is in use by another inarow server"),
        Err(TryLockError::Error(error)) => Err(error).context("cannot lock it"),
    }
}

/// Returns `path` with `suffix` appended to its file name.
pub(crate) fn with_suffix(path: &Path, suffix: &str) -> PathBuf {
    let mut name = path.as_os_str().to_owned();
    name.push(suffix);
    name.into()
}
