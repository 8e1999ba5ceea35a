//! Runs the tournaments: pairs each round when it is due, and opens its rooms.
//!
//! Every node runs a director. That is safe because only one pairing of a round can be stored, the
//! pairing names the rooms, and opening a room twice changes nothing.

use std::collections::HashMap;
use std::sync::Arc;
use std::time::Duration;

use futures::{StreamExt, TryStreamExt, stream};
use inarow_protocol::{GameId, TournamentId};
use tokio::sync::Semaphore;
use tokio::task::{JoinSet, spawn_blocking};
use tokio::time::sleep;

use crate::league::archive::HostedRooms;
use crate::league::index::Index;
use crate::league::model::facts::{Fact, round_key};
use crate::league::model::tournament::{Action, GameRoom, Member, PendingWork, Tournament};
use crate::rooms::Services;
use crate::rooms::registry::Failure;
use crate::table::stored::TokenHash;
use crate::table::{ERASED_NAME, Hosting, Invitee, Setup};

const CONCURRENT_TOURNAMENTS: usize = 8;
const CONCURRENT_ROOMS: usize = 32;
const RETRY_DELAY: Duration = Duration::from_secs(1);
/// In a cluster each node first waits a random time up to this, so that usually only one does the work.
const MAX_JITTER: Duration = Duration::from_millis(500);

#[derive(Clone)]
pub(crate) struct Director {
    index: Arc<Index>,
    rooms: HostedRooms,
    services: Arc<Services>,
    /// Limits concurrent work. A tournament that is waiting to retry holds no permit.
    permits: Arc<Semaphore>,
}

impl Director {
    pub(crate) fn new(index: Arc<Index>, rooms: HostedRooms, services: Arc<Services>) -> Self {
        Self { index, rooms, services, permits: Arc::new(Semaphore::new(CONCURRENT_TOURNAMENTS)) }
    }

    /// Starts a task for each tournament when it has work due. Never returns.
    pub(crate) async fn run(&self) {
        let mut tasks = JoinSet::new();
        let mut tournament_by_task = HashMap::new();
        let mut changes = self.index.subscribe();
        loop {
            let mut wait = Duration::MAX;
            let count = tournament_by_task.len() + CONCURRENT_TOURNAMENTS;
            let mut due = Ok(Vec::new());
            if changes.borrow_and_update().progress.built_until.is_some() {
                due = self.index.internal().read_stale(move |tx| tx.due_tournaments(count)).await;
            }
            for (at, id) in due.inspect_err(|_| wait = RETRY_DELAY).unwrap_or_default() {
                match at.since(self.services.time.now()) {
                    _ if tournament_by_task.values().any(|held| *held == id) => {}
                    Duration::ZERO => {
                        tournament_by_task.insert(tasks.spawn(self.clone().advance(id)).id(), id);
                    }
                    left => wait = wait.min(left),
                }
            }
            tokio::select! {
                Some(done) = tasks.join_next_with_id() => {
                    if done.is_err() {
                        sleep(RETRY_DELAY).await;
                    }
                    tournament_by_task.remove(&done.map_or_else(|panic| panic.id(), |(task, ())| task));
                }
                _ = changes.changed() => {}
                () = sleep(wait) => {}
            }
        }
    }

    async fn advance(self, id: TournamentId) {
        if self.services.cluster.is_some() {
            sleep(MAX_JITTER.mul_f64(rand::random())).await;
        }
        if let Err(failure) = self.do_pending_work(id).await {
            if let Failure::Refused(refusal) = failure {
                tracing::debug!("a tournament has to wait: {refusal}");
            }
            sleep(RETRY_DELAY).await;
        }
    }

    async fn do_pending_work(&self, id: TournamentId) -> Result<(), Failure> {
        let _permit = self.permits.acquire().await;
        let mut before = None;
        loop {
            let tournament = self.index.internal().tournament(id).await?.tournament;
            match tournament.pending_work(self.services.time.now()) {
                None => return Ok(()),
                // The last attempt changed nothing, for example because a damaged fact occupies its key.
                Some(_) if before.as_ref() == Some(&tournament) => return Err(Failure::Lost),
                Some(PendingWork::PairRound) => self.pair(id, tournament.clone()).await?,
                Some(PendingWork::OpenRooms(rooms)) => {
                    self.open_rooms(id, &tournament, rooms).await?
                }
            }
            before = Some(tournament);
        }
    }

    async fn pair(&self, id: TournamentId, tournament: Arc<Tournament>) -> Result<(), Failure> {
        let log = self.services.log.clone();
        let now = self.services.time.now();
        let new_room = move || GameRoom { room: log.new_code(), game: GameId::new(rand::random()) };
        let pairing = spawn_blocking(move || tournament.pair(now, new_room));
        let action = pairing.await.map_err(|_| Failure::Lost)?;
        let Action::Pair { index, .. } = action else { unreachable!("pairing gives a pairing") };
        Ok(self.index.write(&round_key(id, index), &Fact::Tournament { id, action }).await?)
    }

    async fn open_rooms(
        &self,
        id: TournamentId,
        tournament: &Tournament,
        rooms: Vec<(GameRoom, [Member; 2])>,
    ) -> Result<(), Failure> {
        let aliases = Vec::from_iter(tournament.aliases().map(String::from));
        let people = self.index.internal().read_stale(|tx| tx.people(aliases)).await?;
        let invitee = |member: Member| {
            let (player, name) = people.get(&member.alias).cloned().unzip();
            Invitee::Person {
                name: name.or(Some(ERASED_NAME.into())),
                player,
                token: TokenHash::OF_NO_TOKEN,
            }
        };
        let settings = tournament.settings();
        let open = |(GameRoom { room, game }, members): (_, [Member; 2])| {
            let hosting = Hosting {
                game_id: game,
                tag: None,
                tournament: Some(id),
                start_within_ms: settings.start_within_ms,
                seats: members.map(invitee).into(),
            };
            let rules = settings.rules.clone();
            let hosting = Some(Arc::new(hosting));
            self.rooms
                .open(room, Setup { rules, public: settings.public, matching: false, hosting })
        };
        stream::iter(rooms).map(Ok).try_for_each_concurrent(CONCURRENT_ROOMS, open).await
    }
}
