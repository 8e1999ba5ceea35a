//! Locks the store's file and checks that it is ours, before SQLite opens it.
//!
//! These checks read the file directly, because SQLite may write to a database, or delete its WAL,
//! merely by opening it.

use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use anyhow::{Context, ensure};

use crate::base::files::{lock, private_file, with_suffix};
use crate::base::sqlite::APPLICATION_ID_OFFSET;

const HEADER_BYTES: usize = 100;
const MAGIC: &[u8] = b"SQLite format 3\0";
/// The byte at this offset is 2 in a database that uses a WAL.
const WRITE_VERSION_OFFSET: usize = 18;

/// The application id that `v1.sql` sets.
const APPLICATION_ID: &[u8] = b"inar";

pub(super) struct LockedFile {
    /// The canonical path, with symbolic links resolved.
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
        // Only an existing file has a canonical path, which gives it one lock however it is named.
        private_file().append(true).open(path).context("cannot create it")?;
    }
    let path = path.canonicalize()?;
    let lock_path = with_suffix(&path, "-lock");
    // Lock first if a lock file exists: opening and closing the database here would release the SQLite
    // locks of another server in this process. Otherwise check first, so as to leave no lock file
    // beside a file that is not ours.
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
        for path in ["", "-wal", "-shm", "-lock"].map(|suffix| with_suffix(&self.path, suffix)) {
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
    with_suffix(path, "-wal").metadata().map_or(0, |wal| wal.len())
}

/// Checks the file's header, and returns its size. An empty file passes, since it can become a store.
pub(super) fn check_is_a_store(path: &Path) -> anyhow::Result<u64> {
    let metadata = path.metadata()?;
    ensure!(metadata.is_file(), "it is not a file");
    let mut header = Vec::new();
    File::open(path)?.take(HEADER_BYTES as u64).read_to_end(&mut header)?;
    if !header.is_empty() {
        ensure!(header.starts_with(MAGIC), "it is not a database");
        ensure!(header.len() == HEADER_BYTES, "it is corrupt: its header is cut short");
        let is_ours = header[APPLICATION_ID_OFFSET..].starts_with(APPLICATION_ID);
        ensure!(is_ours, "it is another program's database");
    }
    check_wal(path, &header)?;
    Ok(metadata.len())
}

fn check_is_writable(path: &Path) -> anyhow::Result<()> {
    let metadata = path.metadata()?;
    // Check the mode ourselves, because the system would let root write anyway.
    ensure!(!metadata.permissions().readonly(), "it is read-only");
    // Each hard link would get its own lock and WAL.
    #[cfg(unix)]
    ensure!(std::os::unix::fs::MetadataExt::nlink(&metadata) == 1, "it has another hard link");
    Ok(())
}

/// Refuses a WAL that another database left. SQLite would delete it beside an empty file, and replay
/// it into a restored backup. The header reveals a backup made by `VACUUM INTO`, but not a plain copy.
fn check_wal(path: &Path, header: &[u8]) -> anyhow::Result<()> {
    ensure!(
        header.get(WRITE_VERSION_OFFSET) == Some(&2) || wal_bytes(path) == 0,
        "{} is left from an earlier database; put that database back, or delete the leftover",
        with_suffix(path, "-wal").display()
    );
    Ok(())
}
