//! Runs the tournaments: starts them, pairs each round, opens its rooms, and ends the games that the organiser
//! has decided.
//!
//! Every node runs this task, the director. Duplicate work is harmless: the ledger stores only one pairing for
//! a round, that pairing fixes the room codes, and opening a room twice changes nothing.

use std::collections::HashMap;
use std::sync::Arc;
use std::time::Duration;

use futures::{StreamExt, TryStreamExt, stream};
use inarow_protocol::{GameId, Refusal, TournamentId};
use tokio::sync::Semaphore;
use tokio::task::{JoinSet, spawn_blocking};
use tokio::time::sleep;

use crate::league::League;
use crate::league::model::facts::{Fact, round_key};
use crate::league::model::tournament::{Action, GameRoom, Tournament};
use crate::rooms::registry::Failure;
use crate::rooms::{Command, Open};
use crate::table::stored::TokenHash;
use crate::table::{ERASED_NAME, Hosting, Invitee, Ruling};

const MAX_TOURNAMENTS_AT_ONCE: usize = 8;
const MAX_ROOMS_AT_ONCE: usize = 32;
const RETRY_DELAY: Duration = Duration::from_secs(1);
/// The longest sleep before a scheduled start, so that a change of the system's date is noticed.
const DATE_CHECK_INTERVAL: Duration = Duration::from_secs(5);
/// The longest random delay before a cluster node advances a tournament, so that nodes rarely duplicate work.
const MAX_JITTER: Duration = Duration::from_millis(500);

impl League {
    /// Spawns a task for each tournament that is due to advance. Never returns.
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
                due = self.upcoming_tournaments(count).await;
            }
            for (left, id) in due.inspect_err(|_| wait = RETRY_DELAY).unwrap_or_default() {
                match left {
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

    /// Returns the tournaments that are due soonest, each with how long to wait before checking it again.
    async fn upcoming_tournaments(
        &self,
        count: usize,
    ) -> Result<Vec<(Duration, TournamentId)>, Refusal> {
        let read = self.index.internal().read_stale(move |tx| {
            Ok((tx.due_tournaments(count)?, tx.scheduled_tournaments(count)?))
        });
        let (running, scheduled) = read.await?;
        let now = self.services.time.moment();
        let running = running.into_iter().map(|(at, id)| (at.since(now.steady), id));
        let scheduled =
            scheduled.into_iter().map(|(at, id)| (at.since(now.date).min(DATE_CHECK_INTERVAL), id));
        Ok(running.chain(scheduled).collect())
    }

    async fn advance_tournament(self, id: TournamentId, permits: Arc<Semaphore>) {
        if self.services.cluster.is_some() {
            sleep(MAX_JITTER.mul_f64(rand::random())).await;
        }
        if let Err(failure) = self.do_what_is_due(id, &permits).await {
            if let Failure::Refused(refusal) = failure {
                tracing::debug!("a tournament has to wait: {refusal}");
            }
            sleep(RETRY_DELAY).await;
        }
    }

    async fn do_what_is_due(&self, id: TournamentId, permits: &Semaphore) -> Result<(), Failure> {
        let _permit = permits.acquire().await;
        let mut before = None;
        loop {
            let tournament = self.index.internal().tournament(id).await?.tournament;
            let now = self.services.time.moment();
            let must_start = tournament.scheduled_start().is_some_and(|at| at <= now.date);
            if !must_start && tournament.due_at().is_none_or(|at| at > now.steady) {
                return Ok(());
            }
            // Stop if the last attempt left the tournament unchanged, to avoid looping forever on damaged data.
            if before.as_ref() == Some(&tournament) {
                return Err(Failure::Lost);
            }
            let rooms = tournament.unopened_rooms();
            if must_start {
                let start = Action::Start { at: now.steady, revision: Some(tournament.revision) };
                self.store_action(Tournament::clone(&tournament), start).await?;
            } else if !rooms.is_empty() {
                self.open_rooms_of_round(&tournament, rooms).await?;
            } else if !tournament.rulings.is_empty() {
                let rulings = stream::iter(tournament.rulings.clone()).map(Ok);
                rulings.try_for_each_concurrent(MAX_ROOMS_AT_ONCE, |it| self.end_game(it)).await?;
            } else {
                self.pair_round(tournament.clone()).await?;
            }
            before = Some(tournament);
        }
    }

    /// Ends a game in its room as the organiser has decided, and archives it.
    async fn end_game(&self, (game_room, ruling): (GameRoom, Ruling)) -> Result<(), Failure> {
        let mail = |respond| Command::Rule { ruling, respond };
        // An error is ignored, because the archiver aborts the game of a room that is missing or damaged.
        let _ = self.registry.ask(game_room.room, &Open::Existing, mail).await;
        self.archive_ended_games(game_room.room).await
    }

    async fn pair_round(&self, tournament: Arc<Tournament>) -> Result<(), Failure> {
        let id = tournament.spec.id;
        let ratings = self.ratings_of_entrants(tournament.clone()).await?;
        let log = self.services.log.clone();
        let now = self.services.time.now();
        let new_room = move || GameRoom { room: log.new_code(), game: GameId::new(rand::random()) };
        let key = round_key(id, tournament.rounds.len(), tournament.revision);
        let pair = move || tournament.pair(now, &ratings, &mut rand::rng(), new_room);
        let action = spawn_blocking(pair).await.map_err(|_| Failure::Lost)?;
        Ok(self.index.write(&key, &Fact::Tournament { id, action }).await?)
    }

    /// Returns each entrant's rating under the tournament's rules, or nothing if the tournament is not rated.
    async fn ratings_of_entrants(&self, tournament: Arc<Tournament>) -> Result<Vec<i32>, Refusal> {
        let read = self.index.internal().read_stale(move |tx| {
            let rules = &tournament.spec.settings.rules;
            let members = tournament.members().filter(|_| rules.rated());
            members.map(|member| tx.rating_under(rules, &member.digest)).collect()
        });
        read.await
    }

    async fn open_rooms_of_round(
        &self,
        tournament: &Tournament,
        rooms: Vec<(GameRoom, [usize; 2])>,
    ) -> Result<(), Failure> {
        let aliases = Vec::from_iter(tournament.aliases().map(String::from));
        let people = self.index.internal().read_stale(|tx| tx.people(aliases)).await?;
        let invitee = |entrant| {
            let (player, name) = tournament.person(entrant, &people).cloned().unzip();
            Invitee::Person {
                name: name.or(Some(ERASED_NAME.into())),
                player,
                token: TokenHash::OF_NO_TOKEN,
            }
        };
        let settings = &tournament.spec.settings;
        let open = |(GameRoom { room, game }, entrants): (_, [usize; 2])| {
            let hosting = Hosting {
                game_id: game,
                tag: None,
                tournament: Some(tournament.spec.id),
                start_within_ms: settings.start_within_ms,
                seats: entrants.map(invitee).into(),
            };
            self.open_hosted_room(room, settings.rules.clone(), settings.public, hosting)
        };
        stream::iter(rooms).map(Ok).try_for_each_concurrent(MAX_ROOMS_AT_ONCE, open).await
    }
}
