//! A server on SQLite whose files a test can change while it is stopped.

use std::fs;
use std::ops::{Deref, DerefMut};
use std::path::PathBuf;

use serde_json::{Value, json};
use tempfile::TempDir;

use crate::harness::{KEY_FLAGS, Server, Signal, until};

pub(super) const PAGE_BYTES: usize = 4096;

pub(super) struct SqliteServer {
    server: Server,
    pub(super) folder: TempDir,
}

impl Deref for SqliteServer {
    type Target = Server;

    fn deref(&self) -> &Server {
        &self.server
    }
}

impl DerefMut for SqliteServer {
    fn deref_mut(&mut self) -> &mut Server {
        &mut self.server
    }
}

impl SqliteServer {
    pub(super) fn with(flags: &[&str]) -> Self {
        let folder = TempDir::new().unwrap();
        let server = Server::with_file(&folder.path().join("a.db"), &[&KEY_FLAGS, flags].concat());
        Self { server, folder }
    }

    pub(super) fn store(&self) -> PathBuf {
        self.folder.path().join("a.db")
    }

    pub(super) fn index(&self) -> PathBuf {
        self.folder.path().join("a.db-index")
    }

    pub(super) fn stop(&mut self, signal: Signal) {
        self.server.signal(signal);
        self.server.wait();
    }

    /// Starts the server again, without waiting for it to build its index.
    pub(super) fn start(&mut self) {
        self.server.restart();
    }

    /// Stops the server, runs `while_stopped`, and waits until it is ready again.
    pub(super) fn restart(&mut self, signal: Signal, while_stopped: impl FnOnce(&Self)) {
        self.stop(signal);
        while_stopped(self);
        self.start();
        self.wait_until_ready();
    }

    pub(super) fn wait_until_ready(&self) {
        until("the server is ready", || self.get("/readyz").status() == 200);
    }

    pub(super) fn remove_index(&self) {
        fs::remove_file(self.index()).unwrap();
    }

    /// Checkpoints the index's WAL, and then lets `change` edit the file's bytes.
    pub(super) fn edit_index(&self, change: impl FnOnce(&mut Vec<u8>)) {
        let index = rusqlite::Connection::open(self.index()).unwrap();
        index.execute_batch("PRAGMA wal_checkpoint(TRUNCATE)").unwrap();
        drop(index);
        let mut bytes = fs::read(self.index()).unwrap();
        change(&mut bytes);
        fs::write(self.index(), bytes).unwrap();
    }

    /// Runs `sql`, which must change something, on the store.
    #[track_caller]
    pub(super) fn edit_store(&self, sql: &str) {
        let store = rusqlite::Connection::open(self.store()).unwrap();
        assert_ne!(store.execute(sql, []).unwrap(), 0, "{sql}");
    }

    pub(super) fn damage_count(&self, what: &str) -> f64 {
        self.metric(&format!(r#"inarow_damage_total{{what="{what}"}}"#))
    }

    /// Plays a game that seat 2 resigns, and returns its id.
    pub(super) fn quick_game(&self, players: [&str; 2]) -> Value {
        let (mut players, id) = self.game_between(players, json!({}));
        players[1].ask(json!({"type": "resign"}));
        id
    }
}
