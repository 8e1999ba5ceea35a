//! Where the index is kept, and that the place is ours to overwrite.

use std::fs::{self, File, TryLockError};
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use anyhow::{Context, bail, ensure};

use crate::base::files::{beside, private_file};

/// Where SQLite's header has the id that `schema.sql` sets.
const APPLICATION_ID_AT: usize = 68;

pub(crate) struct IndexFile {
    pub(super) path: PathBuf,
    _lock: Option<File>,
}

fn create(path: &Path) -> io::Result<File> {
    private_file().read(true).append(true).open(path)
}

impl IndexFile {
    /// The file beside an SQLite store, whose lock covers it.
    pub(crate) fn of_store(store: &Path) -> Self {
        Self { path: beside(store, "-index"), _lock: None }
    }

    /// A file that the operator has named. A damaged index is deleted, so nothing else may be there.
    pub(crate) fn claim(path: &Path) -> anyhow::Result<Self> {
        let mut header = Vec::new();
        if path.exists() {
            File::open(path)?.take(APPLICATION_ID_AT as u64 + 4).read_to_end(&mut header)?;
        }
        let is_blank = header.iter().all(|byte| *byte == 0);
        ensure!(is_blank || header.ends_with(b"inix"), "it is some other file");
        let lock = create(&beside(path, "-lock")).context("cannot write in its directory")?;
        match lock.try_lock() {
            Ok(()) => Ok(Self { path: path.into(), _lock: Some(lock) }),
            Err(TryLockError::WouldBlock) => bail!("it is in use by another inarow server"),
            Err(TryLockError::Error(error)) => Err(error).context("cannot lock it"),
        }
    }

    /// Makes an empty file that only its owner can read. SQLite gives the WAL the same mode.
    pub(super) fn make_empty(&self) -> io::Result<()> {
        self.remove()?;
        create(&self.path).map(drop)
    }

    pub(super) fn remove(&self) -> io::Result<()> {
        ["-wal", "-shm", "-journal", ""].into_iter().try_for_each(|suffix| {
            match fs::remove_file(beside(&self.path, suffix)) {
                Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(()),
                outcome => outcome,
            }
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_named_file_is_taken_once_and_only_if_it_is_an_index_or_blank() {
        let folder = tempfile::tempdir().unwrap();
        let [missing, zeroed, notes] = ["a", "b", "c"].map(|name| folder.path().join(name));
        fs::write(&zeroed, [0; 4096]).unwrap();
        fs::write(&notes, "my notes").unwrap();
        let claims = [&missing, &missing, &zeroed, &notes].map(|path| IndexFile::claim(path));
        assert_eq!(claims.map(|claim| claim.is_ok()), [true, false, true, false]);
    }
}
