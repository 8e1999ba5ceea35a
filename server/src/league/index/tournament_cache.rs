//! Caches recently used tournaments, and notifies subscribers when one changes.

use std::sync::Arc;

use hashlink::LruCache;
use inarow_protocol::{Timestamp, TournamentId};
use tokio::sync::Mutex;

use super::subscribers::Subscribers;
use super::tournament_answers::Answers;
use crate::league::model::tournament::Tournament;

const CAPACITY: usize = 256;

/// The next round's date when the answers were made, and the answers.
type DatedAnswers = (Option<Timestamp>, Arc<Answers>);

#[derive(Clone)]
pub(crate) struct CachedTournament {
    pub(crate) tournament: Arc<Tournament>,
    /// Cached, because every client that watches the tournament fetches each new version.
    pub(in crate::league) answers: Arc<Mutex<Option<DatedAnswers>>>,
}

impl CachedTournament {
    pub(super) fn new(tournament: Tournament) -> Self {
        Self { tournament: Arc::new(tournament), answers: Arc::default() }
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
