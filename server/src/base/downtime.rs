//! Tracks when the server was not serving, so that this time is not deducted from players' clocks.
//!
//! | Cause | How it is noticed |
//! |---|---|
//! | The process was frozen | A regular tick comes late |
//! | The machine slept while other nodes served | The steady time leaps to theirs, so a tick comes late |
//! | The store was failing or stuck | A regular check of it fails or hangs, or a room's append fails |
//! | There was no memory to load a room | The failed load reports it. It affects only rooms that are not in memory |
//! | The process was not running | The store records when it last ran: see [`Uptime`] |

use std::time::Duration;

use inarow_protocol::Timestamp;
use parking_lot::Mutex;
use serde::{Deserialize, Serialize};

use super::spans::{Span, Spans, clip};
use super::time::{Time, earlier};

const FREEZE_CHECK_INTERVAL: Duration = Duration::from_millis(100);
/// If the periodic timer has not run for this long, the process is considered to have been frozen.
const FREEZE_THRESHOLD: Duration = Duration::from_millis(250);
/// The store counts as down once a health check has taken this long.
const STORE_CHECK_TIMEOUT: Duration = Duration::from_secs(1);

/// How long before the first failed health check a store outage may be taken to have begun. The limit stops
/// an outage from undoing a fair loss on time.
const MAX_BACKDATING: Duration = Duration::from_millis(600);
/// Downtime up to this long is too short to be worth checking whether other nodes were serving meanwhile.
const NEGLIGIBLE_DOWNTIME: Duration = Duration::from_millis(500);
/// For this long after downtime, a node may still be reading requests that arrived during the downtime.
const BACKLOG_TIME: Duration = Duration::from_secs(5);
/// How long memory counts as full after a room fails to load. It is longer than our client's retry delay.
const MEMORY_FULL_DURATION: Duration = Duration::from_secs(5);

/// The stored record of when the service was running, so that downtime is known after a restart.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Uptime {
    /// When any node last saved this record. It is 0 in a store from release 0.1.0.
    pub(crate) serving_at: Timestamp,
    /// The earlier periods in which no node was serving.
    pub(crate) down: Spans,
    /// How many milliseconds the saving node's system clock was ahead of `serving_at`.
    #[serde(default)]
    pub(crate) date_offset: i64,
}

pub(crate) struct Downtime {
    time: Time,
    state: Mutex<DowntimeState>,
}

struct DowntimeState {
    /// This node's past downtime.
    past: Spans,
    /// The periods in which this node had too little memory to load a room.
    full: Spans,
    ticked_at: Timestamp,
    store: StoreHealth,
    store_worked_at: Timestamp,
    stopped_at: Option<Timestamp>,
    /// The start of the current period in which at least one node has always been running.
    running_since: Timestamp,
    stored: Uptime,
    /// When the `stored` record was last known to match the store.
    stored_as_of: Timestamp,
}

#[derive(Clone, Copy)]
enum StoreHealth {
    Working,
    BeingChecked { since: Timestamp },
    Failing,
}

impl DowntimeState {
    fn record_uptime(&mut self, mut stored: Uptime, as_of: Timestamp) {
        stored.down.add(stored.serving_at..self.running_since);
        self.stored = stored;
        self.stored_as_of = as_of;
    }

    fn begin_store_check(&mut self, now: Timestamp) {
        if let StoreHealth::Working = self.store {
            self.store = StoreHealth::BeingChecked { since: now };
            self.store_worked_at = self.store_worked_at.max(earlier(now, MAX_BACKDATING));
        }
    }

    fn current_freeze(&self, now: Timestamp) -> Option<Span> {
        (now.since(self.ticked_at) >= FREEZE_THRESHOLD).then_some(self.ticked_at..now)
    }

    fn store_outage(&self, now: Timestamp) -> Option<Span> {
        let is_down = match self.store {
            StoreHealth::Working => false,
            StoreHealth::BeingChecked { since } => now.since(since) >= STORE_CHECK_TIMEOUT,
            StoreHealth::Failing => true,
        };
        is_down.then_some(self.store_worked_at..now)
    }

    /// Returns this node's downtime within `period`. Includes ongoing downtime, because a room's task may
    /// run after a freeze before the periodic timer has recorded the freeze.
    fn of_this_node(&self, period: &Span, now: Timestamp) -> Spans {
        let stop = self.stopped_at.map(|at| at..now);
        let current =
            [self.current_freeze(now), self.store_outage(now), stop].into_iter().flatten();
        let mut spans = self.past.within(period);
        spans.extend(current.map(|span| clip(&span, period)));
        spans
    }

    /// Returns the times within `period` when no node was serving. After the last saved uptime record, no
    /// other node is known to have been serving, so this node's later downtime is included.
    fn of_service(&self, period: &Span, now: Timestamp) -> Spans {
        let since_stored = period.start.max(self.stored.serving_at)..period.end;
        let mut spans = self.stored.down.within(period);
        spans.extend(self.of_this_node(&since_stored, now));
        spans
    }
}

impl Downtime {
    pub(crate) fn new(time: Time) -> Self {
        let now = time.now();
        let state = DowntimeState {
            past: Spans::default(),
            full: Spans::default(),
            ticked_at: now,
            // Assume that the store is failing until a check passes, in case it is stuck from the start.
            store: StoreHealth::Failing,
            store_worked_at: now,
            stopped_at: None,
            running_since: now,
            stored: Uptime::default(),
            stored_as_of: now,
        };
        Self { time, state: Mutex::new(state) }
    }

    /// Records that this node starts serving. `others_since` is when any other running nodes started.
    pub(crate) fn start(&self, stored: Uptime, others_since: Option<Timestamp>) {
        self.time.resume_from(stored.serving_at, stored.date_offset);
        let (mut state, now) = (self.state.lock(), self.time.now());
        state.ticked_at = now;
        state.store_worked_at = now;
        state.running_since = others_since.unwrap_or(now);
        state.record_uptime(stored, now);
    }

    /// Records that this node stops serving.
    pub(crate) fn stop(&self) {
        self.state.lock().stopped_at = Some(self.time.now());
    }

    /// Detects that the process was frozen, by noticing when a periodic timer fires late. Never returns.
    pub(crate) async fn watch_for_freezes(&self) {
        loop {
            tokio::time::sleep(FREEZE_CHECK_INTERVAL).await;
            let (mut state, now) = (self.state.lock(), self.time.now());
            let freeze = state.current_freeze(now);
            state.past.extend(freeze);
            state.ticked_at = now;
        }
    }

    /// Runs `check`, which must succeed only if the store could save a move. If `check` fails or hangs,
    /// the store counts as down from the previous successful check until the next successful check.
    pub(crate) async fn check_store<E>(
        &self,
        check: impl Future<Output = Result<(), E>>,
    ) -> Result<(), E> {
        self.state.lock().begin_store_check(self.time.now());
        check.await.inspect_err(|_| self.record_store_failure())?;
        let (mut state, now) = (self.state.lock(), self.time.now());
        let outage = state.store_outage(now);
        state.past.extend(outage);
        state.store = StoreHealth::Working;
        state.store_worked_at = now;
        Ok(())
    }

    pub(crate) fn record_store_failure(&self) {
        let mut state = self.state.lock();
        state.begin_store_check(self.time.now());
        state.store = StoreHealth::Failing;
    }

    pub(crate) fn is_store_failing(&self) -> bool {
        matches!(self.state.lock().store, StoreHealth::Failing)
    }

    /// Records that even a small room could not be loaded, for lack of memory.
    pub(crate) fn record_memory_full(&self) {
        let now = self.time.now();
        self.state.lock().full.add(now..now + MEMORY_FULL_DURATION);
    }

    /// The periods in which the server had no memory to load a room.
    pub(crate) fn when_memory_was_full(&self) -> Spans {
        self.state.lock().full.within(&(Timestamp(0)..self.time.now()))
    }

    /// Caches an uptime record that was read from or written to the store no earlier than `as_of`.
    pub(crate) fn record_uptime(&self, stored: Uptime, as_of: Timestamp) {
        self.time.catch_up(stored.serving_at);
        self.state.lock().record_uptime(stored, as_of);
    }

    /// Whether this node has been down since it last read the stored uptime record. If so, the node must
    /// read the record again to learn whether other nodes were serving during that downtime.
    pub(crate) fn needs_fresh_uptime(&self) -> bool {
        let (state, now) = (self.state.lock(), self.time.now());
        state.of_this_node(&(state.stored_as_of..now), now).total() > NEGLIGIBLE_DOWNTIME
    }

    /// Returns the earliest time at which a request that is read now may have been sent, on a connection
    /// opened at `opened_at`. After recent downtime, the request may have waited since the downtime began.
    pub(crate) fn earliest_send_time(&self, opened_at: Timestamp) -> Timestamp {
        let now = self.time.now();
        let mut spans = self.of_this_node(&(opened_at..now)).into_iter();
        spans.find(|span| now.since(span.end) < BACKLOG_TIME).map_or(now, |span| span.start)
    }

    pub(crate) fn stopped_at(&self) -> Option<Timestamp> {
        self.state.lock().stopped_at
    }

    /// Returns an up-to-date record of the service's uptime, for saving in the store.
    pub(crate) fn uptime(&self) -> Uptime {
        let now = self.time.now();
        let down = self.of_service(&(Timestamp(0)..now));
        Uptime { serving_at: now, down, date_offset: self.time.measure_date_offset() }
    }

    /// Returns the parts of `period` in which this node could not accept moves.
    pub(crate) fn of_this_node(&self, period: &Span) -> Spans {
        self.state.lock().of_this_node(period, self.time.now())
    }

    /// Returns the parts of `period` in which no node could accept moves, including before a restart. In
    /// a cluster, the result may be outdated while [`Downtime::needs_fresh_uptime`] is true.
    pub(crate) fn of_service(&self, period: &Span) -> Spans {
        self.state.lock().of_service(period, self.time.now())
    }
}

#[cfg(test)]
mod tests {
    use std::sync::Arc;

    use futures::FutureExt;
    use serde_json::{Value, json};
    use tokio::time::{Instant, advance, sleep};

    use super::*;

    fn start(stored: Value, others_since: Option<u64>) -> Arc<Downtime> {
        let began = Instant::now();
        let time = Time::with_system_clock(move || Timestamp(10_000) + began.elapsed());
        let downtime = Arc::new(Downtime::new(time));
        downtime.start(serde_json::from_value(stored).unwrap(), others_since.map(Timestamp));
        downtime.check_store(async { Ok::<_, ()>(()) }).now_or_never().unwrap().unwrap();
        let watcher = downtime.clone();
        tokio::spawn(async move { watcher.watch_for_freezes().await });
        downtime
    }

    fn downtime_json(downtime: &Downtime) -> Value {
        json!(downtime.uptime().down)
    }

    async fn run_mock_store_check(downtime: &Downtime, takes_ms: u64, outcome: Result<(), ()>) {
        let check = async {
            sleep(Duration::from_millis(takes_ms)).await;
            outcome
        };
        assert_eq!(downtime.check_store(check).await, outcome);
    }

    #[tokio::test(start_paused = true)]
    async fn the_service_was_down_from_its_stored_uptime_until_some_node_started() {
        let stored = json!({"serving_at": 7000, "down": [[0, 1000]]});
        assert_eq!(downtime_json(&start(stored.clone(), None)), json!([[0, 1000], [7000, 10_000]]));
        assert_eq!(downtime_json(&start(stored, Some(1000))), json!([[0, 1000]]));
        assert_eq!(downtime_json(&start(json!(Uptime::default()), None)), json!([[0, 10_000]]));
    }

    #[tokio::test(start_paused = true)]
    async fn a_freeze_is_known_before_the_tick_that_follows_it() {
        let downtime = start(json!({"serving_at": 10_000, "down": []}), None);
        sleep(Duration::from_millis(1050)).await;
        assert_eq!(downtime_json(&downtime), json!([]));
        advance(Duration::from_secs(7)).await;
        assert_eq!(downtime_json(&downtime), json!([[11_000, 18_050]]));
        sleep(Duration::from_secs(5)).await;
        assert_eq!(downtime_json(&downtime), json!([[11_000, 18_050]]));
    }

    #[tokio::test(start_paused = true)]
    async fn a_store_is_down_around_a_check_that_fails_or_hangs_but_not_one_that_is_slow() {
        let downtime = start(json!({"serving_at": 10_000, "down": []}), None);
        run_mock_store_check(&downtime, 900, Ok(())).await;
        run_mock_store_check(&downtime, 100, Err(())).await;
        assert_eq!(downtime_json(&downtime), json!([[10_900, 11_000]]));
        for takes_ms in [500, 500, 3000] {
            run_mock_store_check(&downtime, takes_ms, Ok(())).await;
        }
        assert_eq!(downtime_json(&downtime), json!([[10_900, 11_500], [12_000, 15_000]]));
    }

    #[tokio::test(start_paused = true)]
    async fn an_outage_does_not_reach_back_to_a_check_of_long_ago() {
        let downtime = start(json!({"serving_at": 10_000, "down": []}), None);
        sleep(Duration::from_secs(5)).await;
        downtime.record_store_failure();
        run_mock_store_check(&downtime, 1000, Ok(())).await;
        assert_eq!(downtime_json(&downtime), json!([[14_400, 16_000]]));
    }

    #[tokio::test(start_paused = true)]
    async fn one_nodes_freeze_is_not_the_services_if_another_served_meanwhile() {
        let downtime = start(json!({"serving_at": 10_000, "down": []}), Some(0));
        advance(Duration::from_secs(7)).await;
        assert!(downtime.needs_fresh_uptime());
        let now = Timestamp(17_000);
        downtime.record_uptime(Uptime { serving_at: now, ..Uptime::default() }, now);
        assert!(!downtime.needs_fresh_uptime());
        assert_eq!(downtime_json(&downtime), json!([]));
        let all = Timestamp(0)..Timestamp(17_000);
        assert_eq!(json!(downtime.of_this_node(&all)), json!([[10_000, 17_000]]));
    }
}
