//! A store's files, for tests that handle them as an operator or another program would.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use rusqlite::Connection;
use tempfile::TempDir;

use super::{NO_LIMITS, endless, fill_row};
use crate::harness::{Server, Signal};

/// A temporary directory for a database.
pub(super) struct Store(TempDir);

impl Store {
    pub(super) fn new() -> Self {
        Self(TempDir::new().unwrap())
    }

    /// A store with one game, as a server left it after receiving `signal`.
    pub(super) fn left_by(signal: Signal) -> Self {
        let store = Self::new();
        let mut server = store.serve();
        fill_row(&mut endless::<1>(&server)[0], 0, 100);
        server.signal(signal);
        server.wait();
        store
    }

    pub(super) fn path(&self) -> PathBuf {
        self.file("inarow.db")
    }

    pub(super) fn file(&self, name: impl AsRef<Path>) -> PathBuf {
        self.0.path().join(name)
    }

    pub(super) fn serve(&self) -> Server {
        Server::with_file(&self.path(), NO_LIMITS)
    }

    pub(super) fn connect(&self) -> Connection {
        Connection::open(self.path()).unwrap()
    }

    pub(super) fn edit(&self, change: impl FnOnce(&mut Vec<u8>)) {
        let mut bytes = fs::read(self.path()).unwrap();
        change(&mut bytes);
        fs::write(self.path(), bytes).unwrap();
    }

    /// Every file's contents, by name.
    pub(super) fn files(&self) -> BTreeMap<String, Vec<u8>> {
        let names = fs::read_dir(self.0.path()).unwrap().map(|entry| entry.unwrap().file_name());
        let names = names.map(|name| name.into_string().unwrap());
        names.map(|name| (name.clone(), fs::read(self.file(name)).unwrap())).collect()
    }
}
