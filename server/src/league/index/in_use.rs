//! The tournaments that are in use: kept in memory, and announced to those who wait for a change.

use std::collections::HashMap;
use std::sync::Arc;

use bytes::Bytes;
use hashlink::LruCache;
use inarow_protocol::{Timestamp, TournamentId};
use tokio::sync::{Mutex, watch};

use crate::league::model::tournament::Tournament;

const MAX_IN_MEMORY: usize = 256;

/// A tournament as the route shows it, with the date that it gives for its next round.
type Json = (Option<Timestamp>, Bytes);

/// One version of a tournament.
#[derive(Clone)]
pub(crate) struct Version {
    pub(crate) tournament: Arc<Tournament>,
    /// Kept, since all who follow a tournament ask for each version.
    pub(crate) json: Arc<Mutex<Option<Json>>>,
}

impl Version {
    pub(super) fn new(tournament: Tournament) -> Self {
        Self { tournament: Arc::new(tournament), json: Arc::default() }
    }
}

pub(super) struct InUse {
    versions: LruCache<TournamentId, Version>,
    /// How many times the fold has changed any tournament.
    changes: u64,
    watched: HashMap<TournamentId, watch::Sender<()>>,
}

impl InUse {
    pub(super) fn new() -> Self {
        Self { versions: LruCache::new(MAX_IN_MEMORY), changes: 0, watched: HashMap::new() }
    }

    /// The tournament, or else the number to give [`InUse::keep`] once its rows are read.
    pub(super) fn get(&mut self, id: TournamentId) -> Result<Version, u64> {
        self.versions.get(&id).cloned().ok_or(self.changes)
    }

    /// Keeps what a reader found, unless the fold may have changed it since.
    pub(super) fn keep(&mut self, id: TournamentId, version: &Version, changes: u64) {
        if changes == self.changes {
            self.versions.insert(id, version.clone());
        }
    }

    /// Takes in what the fold has just committed.
    pub(super) fn publish(&mut self, tournament: Tournament) {
        let id = tournament.id();
        self.changes += 1;
        self.versions.insert(id, Version::new(tournament));
        self.watched.get(&id).inspect(|sender| sender.send_replace(()));
    }

    pub(super) fn clear(&mut self) {
        self.changes += 1;
        self.versions.clear();
    }

    pub(super) fn watch(&mut self, id: TournamentId) -> watch::Receiver<()> {
        if self.watched.len() == self.watched.capacity() {
            self.watched.retain(|_, sender| !sender.is_closed());
        }
        self.watched.entry(id).or_default().subscribe()
    }
}
