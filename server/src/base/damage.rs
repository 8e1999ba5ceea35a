//! Reports damage found in the store. Each item is logged once, and counted in a metric.

use std::collections::HashSet;
use std::fmt::Display;
use std::sync::Arc;

use inarow_protocol::RoomCode;
use parking_lot::Mutex;
use prometheus_client::metrics::counter::Counter;
use prometheus_client::metrics::family::Family;

/// The most damaged items that are reported. This limits the memory used to avoid duplicate reports.
const MAX_REPORTED: usize = 10_000;

#[derive(Clone)]
pub(crate) struct DamageReporter {
    pub(super) counts: Family<[(&'static str, &'static str); 1], Counter>,
    reported: Arc<Mutex<HashSet<String>>>,
}

impl DamageReporter {
    pub(crate) fn new() -> Self {
        let damage = Self { counts: Family::default(), reported: Arc::default() };
        // Start each counter at 0, because Prometheus's `increase` misses a series that first appears at 1.
        ["fact", "entry", "index"].into_iter().for_each(|what| drop(damage.counter_for_kind(what)));
        damage
    }

    /// Logs and counts a damaged ledger entry, once for each key.
    pub(crate) fn report_fact(&self, key: &str) {
        if self.is_first_report(key.into()) {
            self.counter_for_kind("fact").inc();
            tracing::error!("the ledger's fact {key:?} is damaged, and is passed over");
        }
    }

    pub(crate) fn report_room(&self, room: RoomCode, cause: &anyhow::Error) {
        if self.is_first_report(room.to_string()) {
            self.counter_for_kind("entry").inc();
            tracing::error!("room {room} is damaged: {cause:#}");
        }
    }

    pub(crate) fn report_index(&self, name: &str, cause: impl Display) {
        self.counter_for_kind("index").inc();
        tracing::error!("{name} is damaged, so it is being built again: {cause:#}");
    }

    fn counter_for_kind(&self, what: &'static str) -> Counter {
        self.counts.get_or_create_owned(&[("what", what)])
    }

    fn is_first_report(&self, name: String) -> bool {
        let mut reported = self.reported.lock();
        reported.len() < MAX_REPORTED && reported.insert(name)
    }
}
