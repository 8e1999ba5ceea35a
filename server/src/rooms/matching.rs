//! Matchmaking: sends players who ask for the same rules to the same room.

use std::sync::Arc;

use dashmap::DashMap;
use inarow_protocol::{ErrorCode, Preset, Refusal, RoomCode, Rules, RulesSpec, TimeControl, Why};
use tokio::sync::Mutex;

use super::actor::RoomHandle;
use super::mail::{Command, Responder};
use super::registry::{Failure, Registry};
use super::replay::no_such_room;
use super::room::Open;
use super::services::Services;
use crate::table::Setup;

/// How many rooms a `match` request tries. It needs more than two only if other nodes fill the rooms first.
const MAX_ROOMS_TRIED: usize = 50;

/// The rules of the page's quick match: five minutes each and three seconds a turn, so that nobody can stall.
pub(crate) fn quick_rules(preset: Preset) -> Rules {
    let mut clock = TimeControl::new(300_000, 3000);
    // In swap2 the first turn is longer, because the player reads instructions and places three marks.
    let has_opening = Rules::from(preset).opening().is_some();
    clock.first_turn_ms = Some(if has_opening { 90_000 } else { 30_000 });
    Rules::new(RulesSpec::default().preset(preset).clock(clock)).expect("any preset can be timed")
}

pub(crate) struct Matchmaker {
    /// The room that is being filled for each set of rules. A request holds the lock while it joins the
    /// room or picks the next room, so that two players never wait in different rooms.
    waiting: DashMap<Rules, Arc<Mutex<Option<RoomCode>>>>,
    registry: Registry,
    services: Arc<Services>,
}

/// Whether a refusal means that the room will never accept another player. After any other refusal,
/// matchmaking must keep using the room, or later players would not meet those who are already waiting there.
fn is_full_for_good(refusal: &Refusal) -> bool {
    matches!(refusal.code, ErrorCode::RoomFull | ErrorCode::NoSuchRoom)
        || refusal.why == Some(Why::HistoryFull)
}

impl Matchmaker {
    pub(crate) fn new(registry: Registry, services: Arc<Services>) -> Self {
        Self { waiting: DashMap::new(), registry, services }
    }

    /// Sends a join command, built by `make_join`, to the room that is being filled for `rules`.
    /// `allow_new_room` is called at most once, and only if a room may have to be opened.
    pub(crate) async fn seat(
        &self,
        rules: &Rules,
        allow_new_room: impl FnOnce() -> Result<(), Refusal>,
        make_join: impl Fn(Responder<()>) -> Command,
    ) -> Result<RoomHandle, Failure> {
        let rules = rules.canonical();
        let seek = self.services.has_lobby;
        let setup =
            Setup { rules: rules.clone(), public: false, matching: true, seek, hosting: None };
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
            self.services.allow_new_room(&self.services.budget.new_share(None))?;
            allow_new_room.take().map_or(Ok(()), |allow| allow())?;
            *waiting = Some(self.next_room(&rules, *waiting).await?);
        }
        Err(last_refusal.into())
    }

    /// Picks the next room that matchmaking fills for `rules`. In a cluster, all nodes agree on it.
    async fn next_room(&self, rules: &Rules, full: Option<RoomCode>) -> Result<RoomCode, Refusal> {
        let new = self.services.log.new_code();
        let Some(cluster) = &self.services.cluster else { return Ok(new) };
        cluster.peers.match_room(rules, full, new).await.map_err(|error| {
            tracing::error!("cannot find the room to match in: {error:#}");
            Refusal::new(ErrorCode::Unavailable, "the server cannot make matches just now")
                .because(Why::StoreFailing)
        })
    }

    /// Stops sending players to `room`, which has been deleted.
    pub(crate) fn forget_room(&self, room: RoomCode) {
        self.waiting
            .retain(|_, queue| queue.try_lock().map_or(true, |waiting| *waiting != Some(room)));
    }

    /// Removes the entries for rules that no player is waiting to play.
    pub(crate) fn forget_unused_rules(&self) {
        let is_loaded = |room| self.registry.is_loaded(room);
        self.waiting.retain(|_, queue| {
            Arc::get_mut(queue).is_none_or(|unused| unused.get_mut().is_some_and(is_loaded))
        });
    }
}
