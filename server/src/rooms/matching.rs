//! Sends those who ask for equal rules to the same room.

use std::sync::Arc;

use dashmap::DashMap;
use inarow_protocol::{ErrorCode, Refusal, RoomCode, Rules, Why};
use tokio::sync::Mutex;

use super::actor::RoomHandle;
use super::mail::{Command, Responder};
use super::registry::{Failure, Registry};
use super::replay::no_such_room;
use super::room::Open;
use super::services::Services;
use crate::table::Setup;

/// How many rooms one `match` tries. More than two are needed only if other nodes fill them first.
const MAX_ROOMS_TRIED: usize = 50;

pub(crate) struct Matchmaker {
    /// The room that is being filled for each set of rules. Whoever joins that room, or picks
    /// the next, holds the lock meanwhile, so that two people never wait in different rooms.
    waiting: DashMap<Rules, Arc<Mutex<Option<RoomCode>>>>,
    registry: Registry,
    services: Arc<Services>,
}

/// Whether a refusal shows that the room will never take anyone. Any other refusal is about this
/// node or this request, and must not send later players away from those who are waiting.
fn is_full_for_good(refusal: &Refusal) -> bool {
    refusal.code == ErrorCode::RoomFull || refusal.why == Some(Why::HistoryFull)
}

impl Matchmaker {
    pub(crate) fn new(registry: Registry, services: Arc<Services>) -> Self {
        Self { waiting: DashMap::new(), registry, services }
    }

    /// Sends the join that `make_join` returns to the room that is being filled for `rules`.
    /// `allow_new_room` is asked once at most, and only if a room may have to be opened.
    pub(crate) async fn seat(
        &self,
        rules: &Rules,
        allow_new_room: impl FnOnce() -> Result<(), Refusal>,
        make_join: impl Fn(Responder<()>) -> Command,
    ) -> Result<RoomHandle, Failure> {
        let rules = rules.canonical();
        let setup = Setup { rules: rules.clone(), public: false, matching: true, hosting: None };
        let open = Open::OrCreate(setup.into());
        let queue = self.waiting.entry(rules.clone()).or_default().clone();
        let mut waiting = queue.lock().await;
        let (mut allow_new_room, mut last_refusal) = (Some(allow_new_room), no_such_room());
        for _ in 0..MAX_ROOMS_TRIED {
            if let Some(room) = *waiting {
                match self.registry.ask(room, &open, &make_join).await {
                    Err(Failure::Refused(refusal)) if is_full_for_good(&refusal) => {
                        last_refusal = refusal
                    }
                    outcome => return outcome.map(|((), handle)| handle),
                }
            }
            self.services.allow_new_room(&self.services.budget.share(None))?;
            allow_new_room.take().map_or(Ok(()), |allow| allow())?;
            *waiting = Some(self.next_room(&rules, *waiting).await?);
        }
        Err(last_refusal.into())
    }

    async fn next_room(&self, rules: &Rules, full: Option<RoomCode>) -> Result<RoomCode, Refusal> {
        let new = self.services.log.new_code();
        let Some(cluster) = &self.services.cluster else { return Ok(new) };
        cluster.peers.match_room(rules, full, new).await.map_err(|error| {
            tracing::error!("cannot find the room to match in: {error:#}");
            Refusal::new(ErrorCode::Unavailable, "the server cannot make matches just now")
                .because(Why::StoreFailing)
        })
    }

    /// Stops filling a room that has been deleted.
    pub(crate) fn forget_room(&self, room: RoomCode) {
        self.waiting
            .retain(|_, queue| queue.try_lock().map_or(true, |waiting| *waiting != Some(room)));
    }

    /// Forgets rules that nobody is waiting on.
    pub(crate) fn forget_unused_rules(&self) {
        let is_loaded = |room| self.registry.is_loaded(room);
        self.waiting.retain(|_, queue| {
            Arc::get_mut(queue).is_none_or(|unused| unused.get_mut().is_some_and(is_loaded))
        });
    }
}
