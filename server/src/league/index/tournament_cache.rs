//! Caches recently used tournaments, and notifies subscribers when one changes.

use std::sync::Arc;

use bytes::Bytes;
use hashlink::LruCache;
use inarow_protocol::{Timestamp, TournamentId};
use tokio::sync::Mutex;

use super::subscribers::Subscribers;
use crate::league::model::tournament::Tournament;

const CAPACITY: usize = 256;

/// The next round's date at the time of encoding, and the tournament's encoded JSON response.
type Json = (Option<Timestamp>, Bytes);

#[derive(Clone)]
pub(crate) struct CachedTournament {
    pub(crate) tournament: Arc<Tournament>,
    /// The encoded response, cached because every client that watches the tournament fetches each new version.
    pub(crate) json: Arc<Mutex<Option<Json>>>,
}

impl CachedTournament {
    pub(super) fn new(tournament: Tournament) -> Self {
        Self { tournament: Arc::new(tournament), json: Arc::default() }
    }
}

pub(super) struct TournamentCache {
    cached: LruCache<TournamentId, CachedTournament>,
    /// A counter that is incremented whenever any tournament changes.
    generation: u64,
    pub(super) subscribers: Subscribers<TournamentId>,
}

impl TournamentCache {
    pub(super) fn new() -> Self {
        Self { cached: LruCache::new(CAPACITY), generation: 0, subscribers: Subscribers::new() }
    }

    /// Returns the cached tournament. On a miss, returns the change counter for [`Self::insert_if_unchanged`].
    pub(super) fn get(&mut self, id: TournamentId) -> Result<CachedTournament, u64> {
        self.cached.get(&id).cloned().ok_or(self.generation)
    }

    /// Caches a tournament read from the database, unless any tournament has changed since `generation` was read.
    pub(super) fn insert_if_unchanged(
        &mut self,
        id: TournamentId,
        tournament: &CachedTournament,
        generation: u64,
    ) {
        if generation == self.generation {
            self.cached.insert(id, tournament.clone());
        }
    }

    /// Caches a tournament that has just been committed, and notifies its subscribers.
    pub(super) fn publish(&mut self, tournament: Tournament) {
        let id = tournament.spec.id;
        self.generation += 1;
        self.cached.insert(id, CachedTournament::new(tournament));
        self.subscribers.notify(&id);
    }

    pub(super) fn clear(&mut self) {
        self.generation += 1;
        self.cached.clear();
    }
}
