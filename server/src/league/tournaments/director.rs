//! Runs the tournaments: pairs each round when it is due, and opens its rooms.
//!
//! Every node runs this task, the director. Duplicate work is harmless: the ledger stores only one pairing for
//! a round, that pairing fixes the room codes, and opening a room twice changes nothing.

use std::collections::HashMap;
use std::sync::Arc;
use std::time::Duration;

use futures::{StreamExt, TryStreamExt, stream};
use inarow_protocol::{GameId, TournamentId};
use tokio::sync::Semaphore;
use tokio::task::{JoinSet, spawn_blocking};
use tokio::time::sleep;

use crate::league::League;
use crate::league::model::facts::{Fact, round_key};
use crate::league::model::tournament::{GameRoom, Member, Tournament};
use crate::rooms::registry::Failure;
use crate::table::stored::TokenHash;
use crate::table::{ERASED_NAME, Hosting, Invitee};

const MAX_TOURNAMENTS_AT_ONCE: usize = 8;
const MAX_ROOMS_OPENED_AT_ONCE: usize = 32;
const RETRY_DELAY: Duration = Duration::from_secs(1);
/// The longest random delay before a cluster node advances a tournament, so that nodes rarely duplicate work.
const MAX_JITTER: Duration = Duration::from_millis(500);

impl League {
    /// Spawns a task for each tournament that is due to pair a round or open rooms. Never returns.
    pub(crate) async fn run_director(&self) {
        // Limits how many tournaments advance at once. A task releases its permit before it waits to retry.
        let permits = Arc::new(Semaphore::new(MAX_TOURNAMENTS_AT_ONCE));
        let mut tasks = JoinSet::new();
        let mut tournament_by_task = HashMap::new();
        let mut changes = self.index.subscribe();
        loop {
            let mut wait = Duration::MAX;
            let count = tournament_by_task.len() + MAX_TOURNAMENTS_AT_ONCE;
            let mut due = Ok(Vec::new());
            if changes.borrow_and_update().built_until.is_some() {
                due = self.index.internal().read_stale(move |tx| tx.due_tournaments(count)).await;
            }
            for (at, id) in due.inspect_err(|_| wait = RETRY_DELAY).unwrap_or_default() {
                match at.since(self.services.time.now()) {
                    _ if tournament_by_task.values().any(|held| *held == id) => {}
                    Duration::ZERO => {
                        let task = self.clone().advance_tournament(id, permits.clone());
                        tournament_by_task.insert(tasks.spawn(task).id(), id);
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

    async fn advance_tournament(self, id: TournamentId, permits: Arc<Semaphore>) {
        if self.services.cluster.is_some() {
            sleep(MAX_JITTER.mul_f64(rand::random())).await;
        }
        if let Err(failure) = self.start_due_rounds(id, &permits).await {
            if let Failure::Refused(refusal) = failure {
                tracing::debug!("a tournament has to wait: {refusal}");
            }
            sleep(RETRY_DELAY).await;
        }
    }

    async fn start_due_rounds(&self, id: TournamentId, permits: &Semaphore) -> Result<(), Failure> {
        let _permit = permits.acquire().await;
        let mut before = None;
        loop {
            let tournament = self.index.internal().tournament(id).await?.tournament;
            if tournament.due_at().is_none_or(|at| at > self.services.time.now()) {
                return Ok(());
            }
            // Stop if the last attempt left the tournament unchanged, to avoid looping forever on damaged data.
            if before.as_ref() == Some(&tournament) {
                return Err(Failure::Lost);
            }
            match tournament.unopened_rooms() {
                rooms if rooms.is_empty() => self.pair_round(tournament.clone()).await?,
                rooms => self.open_rooms_of_round(&tournament, rooms).await?,
            }
            before = Some(tournament);
        }
    }

    async fn pair_round(&self, tournament: Arc<Tournament>) -> Result<(), Failure> {
        let id = tournament.spec.id;
        let log = self.services.log.clone();
        let now = self.services.time.now();
        let new_room = move || GameRoom { room: log.new_code(), game: GameId::new(rand::random()) };
        let key = round_key(id, tournament.rounds.len());
        let pairing = spawn_blocking(move || tournament.pair(now, new_room));
        let action = pairing.await.map_err(|_| Failure::Lost)?;
        Ok(self.index.write(&key, &Fact::Tournament { id, action }).await?)
    }

    async fn open_rooms_of_round(
        &self,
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
        let settings = &tournament.spec.settings;
        let open = |(GameRoom { room, game }, members): (_, [Member; 2])| {
            let hosting = Hosting {
                game_id: game,
                tag: None,
                tournament: Some(tournament.spec.id),
                start_within_ms: settings.start_within_ms,
                seats: members.map(invitee).into(),
            };
            self.open_hosted_room(room, settings.rules.clone(), settings.public, hosting)
        };
        stream::iter(rooms).map(Ok).try_for_each_concurrent(MAX_ROOMS_OPENED_AT_ONCE, open).await
    }
}
