//! Moves every running tournament on: pairs each round when it is due, and opens its rooms.
//!
//! Every node does this, from its own index. Only one pairing of a round can be stored, that pairing
//! names the rooms, and opening a room twice changes nothing. So any node can finish what another began.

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
use crate::league::model::tournament::{Duty, Member, Step, Tournament, Venue};
use crate::rooms::Services;
use crate::rooms::registry::Failure;
use crate::table::stored::TokenHash;
use crate::table::{ERASED_NAME, Hosting, Invitee, Setup};

const TOURNAMENTS_AT_ONCE: usize = 8;
const ROOMS_AT_ONCE: usize = 32;
const AFTER_FAILURE: Duration = Duration::from_secs(1);
/// Nodes wait up to this long at random, so that one usually does the work alone.
const STAGGER: Duration = Duration::from_millis(500);

#[derive(Clone)]
pub(crate) struct Director {
    index: Arc<Index>,
    rooms: HostedRooms,
    services: Arc<Services>,
    /// A tournament that is waiting to try again holds none, and so holds up no other.
    permits: Arc<Semaphore>,
}

impl Director {
    pub(crate) fn new(index: Arc<Index>, rooms: HostedRooms, services: Arc<Services>) -> Self {
        Self { index, rooms, services, permits: Arc::new(Semaphore::new(TOURNAMENTS_AT_ONCE)) }
    }

    /// Does each tournament's duties as they come due, for ever.
    pub(crate) async fn run(&self) {
        let (mut tasks, mut in_hand) = (JoinSet::new(), HashMap::new());
        let mut changes = self.index.subscribe();
        loop {
            let (mut wait, count) = (Duration::MAX, in_hand.len() + TOURNAMENTS_AT_ONCE);
            let mut due = Ok(Vec::new());
            if changes.borrow_and_update().progress.built_until.is_some() {
                due = self.index.own().peek(move |tables| tables.due_tournaments(count)).await;
            }
            for (at, id) in due.inspect_err(|_| wait = AFTER_FAILURE).unwrap_or_default() {
                match at.since(self.services.time.now()) {
                    _ if in_hand.values().any(|held| *held == id) => {}
                    Duration::ZERO => {
                        in_hand.insert(tasks.spawn(self.clone().direct(id)).id(), id);
                    }
                    left => wait = wait.min(left),
                }
            }
            tokio::select! {
                Some(done) = tasks.join_next_with_id() => {
                    if done.is_err() {
                        sleep(AFTER_FAILURE).await;
                    }
                    in_hand.remove(&done.map_or_else(|panic| panic.id(), |(task, ())| task));
                }
                _ = changes.changed() => {}
                () = sleep(wait) => {}
            }
        }
    }

    async fn direct(self, id: TournamentId) {
        if self.services.here.is_some() {
            sleep(STAGGER.mul_f64(rand::random())).await;
        }
        if let Err(failure) = self.do_duties(id).await {
            if let Failure::Refused(refusal) = failure {
                tracing::debug!("a tournament has to wait: {refusal}");
            }
            sleep(AFTER_FAILURE).await;
        }
    }

    async fn do_duties(&self, id: TournamentId) -> Result<(), Failure> {
        let (_permit, mut before) = (self.permits.acquire().await, None);
        loop {
            let tournament = self.index.own().tournament(id).await?.tournament;
            match tournament.duty(self.services.time.now()) {
                None => return Ok(()),
                // The last duty changed nothing, as when the key of its fact holds a damaged one.
                Some(_) if before.as_ref() == Some(&tournament) => return Err(Failure::Lost),
                Some(Duty::Pair) => self.pair(id, tournament.clone()).await?,
                Some(Duty::Open(rooms)) => self.open_rooms(id, &tournament, rooms).await?,
            }
            before = Some(tournament);
        }
    }

    async fn pair(&self, id: TournamentId, tournament: Arc<Tournament>) -> Result<(), Failure> {
        let (log, now) = (self.services.log.clone(), self.services.time.now());
        let venue = move || Venue { room: log.new_code(), game: GameId::new(rand::random()) };
        let step =
            spawn_blocking(move || tournament.pair(now, venue)).await.map_err(|_| Failure::Lost)?;
        let Step::Pair { index, .. } = step else { unreachable!("pairing gives a pairing") };
        Ok(self.index.write(&round_key(id, index), &Fact::Tournament { id, step }).await?)
    }

    async fn open_rooms(
        &self,
        id: TournamentId,
        tournament: &Tournament,
        rooms: Vec<(Venue, [Member; 2])>,
    ) -> Result<(), Failure> {
        let aliases = Vec::from_iter(tournament.aliases().map(String::from));
        let people = self.index.own().peek(|tables| tables.people(aliases)).await?;
        let invitee = |member: Member| {
            let (player, name) = people.get(&member.alias).cloned().unzip();
            Invitee::Person {
                name: name.or(Some(ERASED_NAME.into())),
                player,
                token: TokenHash::OF_NO_TOKEN,
            }
        };
        let settings = tournament.settings();
        let open = |(Venue { room, game }, members): (_, [Member; 2])| {
            let hosting = Hosting {
                game_id: game,
                tag: None,
                tournament: Some(id),
                start_within_ms: settings.start_within_ms,
                seats: members.map(invitee).into(),
            };
            let (rules, hosting) = (settings.rules.clone(), Some(Arc::new(hosting)));
            self.rooms
                .open(room, Setup { rules, public: settings.public, matching: false, hosting })
        };
        stream::iter(rooms).map(Ok).try_for_each_concurrent(ROOMS_AT_ONCE, open).await
    }
}
