//! Makes the file this server's alone, or refuses it, before SQLite sees it.
//!
//! These checks read the file directly, because SQLite may write to a database, or delete its WAL,
//! merely by opening it.

use std::fs::{File, TryLockError};
use std::io::Read;
use std::path::{Path, PathBuf};

use anyhow::{Context, bail, ensure};

use crate::base::files::{beside, private_file};

// Offsets in SQLite's file header.
const HEADER_BYTES: usize = 100;
const MAGIC: &[u8] = b"SQLite format 3\0";
/// 2 in a database that uses a WAL.
const WRITE_VERSION_AT: usize = 18;
const APPLICATION_ID_AT: usize = 68;

/// As `v1.sql` sets it.
const APPLICATION_ID: &[u8] = b"inar";

pub(super) struct LockedFile {
    /// With no symbolic link in it.
    pub(super) path: PathBuf,
    pub(super) file_bytes: u64,
    pub(super) wal_bytes: u64,
    /// Keeps other servers out for as long as it is open.
    pub(super) lock: File,
}

/// Creates the file if it is missing.
pub(super) fn lock_file(path: &Path) -> anyhow::Result<LockedFile> {
    if !path.exists() {
        check_wal(path, &[])?;
        // Only a file that exists has a real name, and so one lock however it is reached.
        private_file().append(true).open(path).context("cannot create it")?;
    }
    let path = path.canonicalize()?;
    let lock_path = beside(&path, "-lock");
    // Closing a file drops all of the process's SQLite locks on it, so one that another server of
    // this process has open must not be read. But a stranger's file should get no lock beside it.
    let early_lock = lock_path.exists().then(|| lock(&lock_path)).transpose()?;
    let file_bytes = check_is_a_store(&path)?;
    check_is_writable(&path)?;
    let lock = early_lock.map_or_else(|| lock(&lock_path), Ok)?;
    Ok(LockedFile { file_bytes, wal_bytes: wal_bytes(&path), path, lock })
}

impl LockedFile {
    /// Takes away any access that other users have. SQLite gives new files the database's mode.
    pub(super) fn make_private(&self) {
        #[cfg(unix)]
        for path in ["", "-wal", "-shm", "-lock"].map(|suffix| beside(&self.path, suffix)) {
            use std::os::unix::fs::PermissionsExt;
            if path.metadata().is_ok_and(|file| file.permissions().mode() & 0o077 != 0)
                && let Err(error) =
                    std::fs::set_permissions(&path, PermissionsExt::from_mode(0o600))
            {
                tracing::warn!("cannot keep other users out of {}: {error}", path.display());
            }
        }
    }
}

fn wal_bytes(path: &Path) -> u64 {
    beside(path, "-wal").metadata().map_or(0, |wal| wal.len())
}

fn lock(path: &Path) -> anyhow::Result<File> {
    // Windows locks no file that is open only for appending.
    let file = private_file().read(true).append(true).open(path);
    let file = file.with_context(|| format!("cannot create {}", path.display()))?;
    match file.try_lock() {
        Ok(()) => Ok(file),
        Err(TryLockError::WouldBlock) => bail!("it is in use by another inarow server"),
        Err(TryLockError::Error(error)) => Err(error).context("cannot lock it"),
    }
}

/// Gives the file's size. An empty file passes, since it can become a store.
pub(super) fn check_is_a_store(path: &Path) -> anyhow::Result<u64> {
    let metadata = path.metadata()?;
    ensure!(metadata.is_file(), "it is not a file");
    let mut header = Vec::new();
    File::open(path)?.take(HEADER_BYTES as u64).read_to_end(&mut header)?;
    if !header.is_empty() {
        ensure!(header.starts_with(MAGIC), "it is not a database");
        ensure!(header.len() == HEADER_BYTES, "it is corrupt: its header is cut short");
        let is_ours = header[APPLICATION_ID_AT..].starts_with(APPLICATION_ID);
        ensure!(is_ours, "it is another program's database");
    }
    check_wal(path, &header)?;
    Ok(metadata.len())
}

fn check_is_writable(path: &Path) -> anyhow::Result<()> {
    let metadata = path.metadata()?;
    // The system would let root write to it all the same.
    ensure!(!metadata.permissions().readonly(), "it is read-only");
    // Each name would have a lock and a WAL of its own.
    #[cfg(unix)]
    ensure!(std::os::unix::fs::MetadataExt::nlink(&metadata) == 1, "it has another hard link");
    Ok(())
}

/// SQLite would delete a WAL beside an empty file, and replay one into a restored backup. A backup
/// from `VACUUM INTO` can be told by its header; a plain copy cannot.
fn check_wal(path: &Path, header: &[u8]) -> anyhow::Result<()> {
    ensure!(
        header.get(WRITE_VERSION_AT) == Some(&2) || wal_bytes(path) == 0,
        "{} is left from an earlier database; put that database back, or delete the leftover",
        beside(path, "-wal").display()
    );
    Ok(())
}
