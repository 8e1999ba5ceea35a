//! What all the rooms of a run share.

use std::sync::{Arc, OnceLock};

use anyhow::Result;
use inarow_client::Endpoint;
use tokio::sync::{RwLock, Semaphore};
use tokio::time::Instant;
use tokio_util::sync::CancellationToken;

use crate::host::Host;
use crate::incidents::{Incidents, Outage, STALL};
use crate::meter::Meter;
use crate::plan::Plan;

/// Few enough to fit in any listener's backlog. An overflow there delays a connection by a second.
pub(crate) const CONNECTING_AT_ONCE: usize = 64;

pub(crate) struct Shared {
    pub(crate) plan: Plan,
    /// One for each URL. Elsewhere, a `server` is an index into these.
    pub(crate) endpoints: Vec<Endpoint>,
    /// For each URL, limits how many clients reconnect to it at once.
    pub(crate) reconnect_permits: Vec<Semaphore>,
    pub(crate) meter: Meter,
    pub(crate) incidents: Incidents,
    /// Set in the hosted scenario.
    pub(crate) host: Option<Host>,
    /// When the run began. The ramp-up and its schedule of moves count from this.
    pub(crate) run_start: Instant,
    /// When measuring starts, once that is known.
    pub(crate) measuring_start: OnceLock<Instant>,
    /// Cancelled to let the seated rooms start playing.
    pub(crate) start_playing: CancellationToken,
    /// Every move in flight holds a read lock. When time is up the run takes the write lock, which
    /// blocks new moves and waits for the last ones to arrive, without waking any room.
    pub(crate) moves_in_flight: RwLock<()>,
    /// Cancelled when measuring is over.
    pub(crate) stop: CancellationToken,
}

impl Shared {
    pub(crate) fn new(plan: &Plan) -> Result<Arc<Self>> {
        let endpoints =
            plan.urls.iter().map(|url| Endpoint::new(url.clone(), plan.ca_file.as_deref()));
        let endpoints: Vec<_> = endpoints.collect::<Result<_, _>>()?;
        let meter = Meter::default();
        let host = |key| Host::new(plan, key, endpoints.clone(), meter.clone());
        Ok(Arc::new(Self {
            plan: plan.clone(),
            host: plan.api_key.clone().map(host),
            reconnect_permits: endpoints
                .iter()
                .map(|_| Semaphore::new(CONNECTING_AT_ONCE))
                .collect(),
            endpoints,
            meter,
            incidents: Incidents::new(plan),
            run_start: Instant::now(),
            measuring_start: OnceLock::new(),
            start_playing: CancellationToken::new(),
            moves_in_flight: RwLock::new(()),
            stop: CancellationToken::new(),
        }))
    }

    /// With `--ride-faults`, starts an outage that counts only if it lasts long enough to be a stall.
    pub(crate) fn watch_for_stall(&self, room: usize) -> Option<Outage> {
        let mut outage = self.plan.ride_faults.map(|_| self.incidents.outage(room))?;
        outage.min_duration = STALL;
        Some(outage)
    }
}
