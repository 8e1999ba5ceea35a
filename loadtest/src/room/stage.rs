//! What all the rooms of a run share.

use std::sync::OnceLock;

use anyhow::Result;
use tokio::sync::RwLock;
use tokio::time::Instant;
use tokio_util::sync::CancellationToken;

use super::lobby::Lobby;
use crate::dialer::{Dialer, tls};
use crate::host::Host;
use crate::incidents::{Incidents, Outage, STALL};
use crate::meter::Meter;
use crate::plan::Plan;

pub(crate) struct Stage {
    pub(crate) plan: Plan,
    pub(crate) dialer: Dialer,
    pub(crate) meter: Meter,
    pub(crate) incidents: Incidents,
    /// In the hosted scenario.
    pub(crate) host: Option<Host>,
    pub(super) lobby: Lobby,
    /// What the ramp-up and a fixed rate count from.
    pub(crate) epoch: Instant,
    /// When measuring starts, once that is known.
    pub(crate) start: OnceLock<Instant>,
    /// Fires when seated rooms may play.
    pub(crate) go: CancellationToken,
    /// Every move in flight holds this for reading. When time is up the run asks to write, which
    /// keeps new moves out and waits for the last to land, without waking any room.
    pub(crate) in_play: RwLock<()>,
    /// Fires when measuring is over.
    pub(crate) stop: CancellationToken,
}

impl Stage {
    pub(crate) fn new(plan: Plan) -> Result<Self> {
        let (tls, meter) = (tls(&plan)?, Meter::new());
        Ok(Self {
            host: plan.api_key.clone().map(|key| Host::new(&plan, key, tls.clone(), meter.clone())),
            dialer: Dialer::new(&plan, tls),
            incidents: Incidents::new(&plan),
            plan,
            meter,
            lobby: Lobby::new(),
            epoch: Instant::now(),
            start: OnceLock::new(),
            go: CancellationToken::new(),
            in_play: RwLock::new(()),
            stop: CancellationToken::new(),
        })
    }

    /// In a run that rides faults, an outage that counts only if it lasts.
    pub(super) fn watch_for_stall(&self, room: usize) -> Option<Outage> {
        let mut outage = self.plan.ride_faults.map(|_| self.incidents.outage(room))?;
        outage.shortest = STALL;
        Some(outage)
    }
}
