//! The Prometheus metrics that the `/metrics` route reports.

use std::sync::atomic::AtomicU64;

use inarow_protocol::{DrawReason, ErrorCode, Event, Phase, WinReason};
use prometheus_client::encoding::prometheus_text;
use prometheus_client::metrics::counter::Counter;
use prometheus_client::metrics::family::Family;
use prometheus_client::metrics::gauge::Gauge;
use prometheus_client::metrics::histogram::{Histogram, exponential_buckets};
use prometheus_client::registry::{Metric, Registry};

use super::damage::DamageReporter;
use super::wire_name::wire_name;

/// A counter for each value of one label.
type Counters = Family<[(&'static str, String); 1], Counter>;

pub(crate) struct Metrics {
    registry: Registry,
    pub(crate) ready: Gauge,
    pub(crate) connections: Gauge,
    pub(crate) rooms: Gauge,
    pub(crate) room_bytes: Gauge,
    pub(crate) room_faults: Counter,
    pub(crate) players_waiting: Gauge,
    games_started: Counter,
    games_ended: Counters,
    pub(crate) moves: Counter,
    refusals: Counters,
    pushes: Counters,
    pub(crate) commit_seconds: Histogram,
    pub(crate) move_seconds: Histogram,
    pub(crate) store_bytes: Gauge,
    pub(crate) store_max_bytes: Gauge,
    pub(crate) store_space_low: Gauge,
    pub(crate) records: Gauge,
    pub(crate) open_games: Gauge,
    pub(crate) ledger_lag: Gauge<f64, AtomicU64>,
    pub(crate) key_set_failing: Gauge,
    pub(crate) certificate_expiry: Gauge,
    pub(crate) webhook_lag: Gauge<f64, AtomicU64>,
}

/// What became of a push message.
#[derive(Clone, Copy, serde::Serialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum PushOutcome {
    /// A browser's push service took the message.
    Sent,
    /// The push service said that the browser's subscription has ended.
    Gone,
    /// The push service refused the message, or could not be reached.
    Failed,
    /// The queue was full, or the player's subscriptions could not be read.
    Dropped,
}

/// The metrics that only the cluster (NATS) store updates. With other stores they stay at 0.
#[derive(Clone, Default)]
pub(crate) struct StoreMetrics {
    pub(crate) conflicts: Counter,
    pub(crate) unknown_outcomes: Counter,
    pub(crate) audited: Counter,
    pub(crate) moves_waiting: Gauge,
    pub(crate) loads_waiting: Gauge,
}

fn add<M: Metric + Clone + Default>(registry: &mut Registry, name: &str, help: &str) -> M {
    let metric = M::default();
    registry.register(name, help, metric.clone());
    metric
}

fn add_latency(registry: &mut Registry, name: &str, help: &str) -> Histogram {
    let metric = Histogram::new(exponential_buckets(0.000_062_5, 2.0, 18));
    registry.register(name, help, metric.clone());
    metric
}

fn counter_with_label(counters: &Counters, label: &'static str, value: String) -> Counter {
    counters.get_or_create_owned(&[(label, value)])
}

impl Metrics {
    pub(crate) fn new(store: StoreMetrics, damage: &DamageReporter) -> Self {
        let mut registry = Registry::default();
        #[cfg(target_os = "linux")]
        registry.register_collector(Box::new(super::process::ProcessMetrics::default()));
        let r = registry.sub_registry_with_prefix("inarow");
        r.register("conflicts", "Appends that lost to another node's", store.conflicts);
        r.register("unknown_outcomes", "Appends that got no answer", store.unknown_outcomes);
        r.register("audited_entries", "Entries read in case they were missed", store.audited);
        r.register("appends_waiting", "Appends waiting to call NATS", store.moves_waiting);
        r.register("loads_waiting", "Loads of rooms waiting to call NATS", store.loads_waiting);
        let damage = damage.counts.clone();
        r.register("damage", "Facts, rooms' entries and indexes found damaged", damage);
        let metrics = Self {
            ready: add(r, "ready", "1 while /readyz passes"),
            connections: add(r, "connections", "Open WebSocket connections"),
            rooms: add(r, "rooms", "Rooms in memory"),
            room_bytes: add(r, "room_memory_bytes", "Memory that rooms take"),
            room_faults: add(r, "room_faults", "Rooms ended by a panic"),
            players_waiting: add(r, "players_waiting", "Players whose first game has not begun"),
            games_started: add(r, "games_started", "Games started"),
            games_ended: add(r, "games_ended", "Games ended, by reason"),
            moves: add(r, "moves", "Moves stored"),
            refusals: add(r, "refusals", "Requests refused, by error code"),
            pushes: add(r, "pushes", "Push messages, by outcome"),
            commit_seconds: add_latency(r, "commit_seconds", "A room's wait for one append"),
            move_seconds: add_latency(r, "move_seconds", "From reading a move to sending it"),
            store_bytes: add(r, "store_bytes", "The size of the store"),
            store_space_low: add(r, "store_space_low", "1 while low free space stops new rooms"),
            store_max_bytes: add(r, "store_max_bytes", "--max-store, or 0 if there is none"),
            records: add(r, "archive_records", "Games in the archive"),
            open_games: add(r, "archive_open_games", "Games that will be archived when they end"),
            ledger_lag: add(r, "ledger_lag_seconds", "How long the index has been behind"),
            key_set_failing: add(r, "key_set_failing", "1 while --jwks-url gives no usable key"),
            certificate_expiry: add(r, "certificate_expiry_seconds", "In Unix time, or 0 if none"),
            webhook_lag: add(r, "webhook_lag_seconds", "How long ago the next game to post ended"),
            registry,
        };
        // Start each counter at 0, because Prometheus's `increase` misses a series that first appears at 1.
        for reason in
            ["line", "resigned", "timeout", "abandoned", "full", "agreed", "limit", "aborted"]
        {
            counter_with_label(&metrics.games_ended, "reason", reason.into());
        }
        for code in [ErrorCode::Limit, ErrorCode::Unavailable] {
            counter_with_label(&metrics.refusals, "code", wire_name(code));
        }
        for outcome in
            [PushOutcome::Sent, PushOutcome::Gone, PushOutcome::Failed, PushOutcome::Dropped]
        {
            counter_with_label(&metrics.pushes, "outcome", wire_name(outcome));
        }
        metrics
    }

    pub(crate) fn count_push(&self, outcome: PushOutcome) {
        counter_with_label(&self.pushes, "outcome", wire_name(outcome)).inc();
    }

    pub(crate) fn count_refusal(&self, code: ErrorCode) {
        counter_with_label(&self.refusals, "code", wire_name(code)).inc();
    }

    /// Counts the game that `event` starts or ends, if any. A forfeit is labelled with its cause, such as
    /// `timeout`.
    pub(crate) fn count_game(&self, event: &Event) {
        let ended = |reason| counter_with_label(&self.games_ended, "reason", reason).inc();
        match (event, event.status().map(|status| status.phase)) {
            (Event::Started { .. }, _) => self.games_started.inc(),
            (
                Event::Retired { reason, .. },
                Some(
                    Phase::Won { reason: WinReason::Forfeit, .. }
                    | Phase::Drawn { reason: DrawReason::Forfeit },
                ),
            ) => ended(wire_name(reason)),
            (_, Some(Phase::Won { reason, .. })) => ended(wire_name(reason)),
            (_, Some(Phase::Drawn { reason })) => ended(wire_name(reason)),
            _ => return,
        };
    }

    /// Renders the metrics in Prometheus's text format, which more tools read than OpenMetrics.
    pub(crate) fn render(&self) -> String {
        let mut page = String::new();
        prometheus_text::encode(&mut page, &self.registry)
            .expect("writing to a String cannot fail");
        page
    }
}
