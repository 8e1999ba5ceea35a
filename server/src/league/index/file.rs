//! Locates the index's SQLite file, and checks that overwriting the file would destroy no other data.

use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use anyhow::ensure;

use crate::base::sqlite::{APPLICATION_ID_OFFSET, lock, private_file, with_suffix};

pub(crate) struct IndexFile {
    pub(super) path: PathBuf,
    _lock: Option<File>,
}

impl IndexFile {
    /// Returns the default index file, next to an SQLite store. The store's lock also covers the index file.
    pub(crate) fn of_store(store: &Path) -> Self {
        Self { path: with_suffix(store, "-index"), _lock: None }
    }

    /// Locks the file that `--index` names. Refuses a non-index file, because a rebuild would delete it.
    pub(crate) fn claim(path: &Path) -> anyhow::Result<Self> {
        let mut header = Vec::new();
        if path.exists() {
            File::open(path)?.take(APPLICATION_ID_OFFSET as u64 + 4).read_to_end(&mut header)?;
        }
        let is_blank = header.iter().all(|byte| *byte == 0);
        ensure!(is_blank || header.ends_with(b"inix"), "it is some other file");
        Ok(Self { path: path.into(), _lock: Some(lock(&with_suffix(path, "-lock"))?) })
    }

    /// Creates an empty file that only its owner can read. SQLite gives its write-ahead log the same permissions.
    pub(super) fn make_empty(&self) -> io::Result<()> {
        self.remove()?;
        private_file().append(true).open(&self.path).map(drop)
    }

    fn remove(&self) -> io::Result<()> {
        ["-wal", "-shm", "-journal", ""].into_iter().try_for_each(|suffix| {
            match fs::remove_file(with_suffix(&self.path, suffix)) {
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
