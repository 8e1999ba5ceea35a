//! Collects what went wrong with connections: each server's faults, the stalls, and what was lost.

use std::collections::{BTreeMap, HashSet};
use std::sync::{Arc, Mutex, MutexGuard};
use std::time::{Duration, SystemTime};

use inarow_client::Address;
use serde::Serialize;
use tokio::time::Instant;

use crate::plan::Plan;

/// A move that takes this long is a stall. Stalls that are less than this apart are merged.
pub(crate) const STALL: Duration = Duration::from_secs(1);
/// How many losses the report describes. Later ones are only counted.
const MAX_LOSSES_DESCRIBED: usize = 20;

/// How a connection failed.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Cause {
    Broken,
    Closed(u16),
    Silent,
    Unavailable,
}

/// What happened to the connections to one URL.
#[derive(Clone, Default, Serialize)]
pub(crate) struct Faults {
    pub(crate) url: String,
    /// Connections that ended with no close code.
    pub(crate) broken: u64,
    /// Connections that the server closed, counted by close code.
    pub(crate) closed: BTreeMap<u16, u64>,
    /// Connections that the tester dropped because no answer came.
    pub(crate) silent: u64,
    /// Connections that the tester dropped after an `unavailable` refusal.
    pub(crate) unavailable: u64,
    /// Clients that resumed through this URL.
    pub(crate) resumed: u64,
    /// Failed attempts to reconnect to this URL.
    pub(crate) failed_attempts: u64,
}

impl Faults {
    pub(crate) fn add(&mut self, cause: Cause) {
        *match cause {
            Cause::Broken => &mut self.broken,
            Cause::Closed(code) => self.closed.entry(code).or_default(),
            Cause::Silent => &mut self.silent,
            Cause::Unavailable => &mut self.unavailable,
        } += 1;
    }
}

/// A period in which at least one game could not go on.
#[derive(Debug, PartialEq, Serialize)]
pub(crate) struct Stall {
    /// Seconds from the start of measuring, so negative during a ramp-up.
    pub(crate) start_seconds: f64,
    /// The same moment in Unix milliseconds.
    pub(crate) started_at: u64,
    pub(crate) seconds: f64,
    pub(crate) rooms: usize,
}

#[derive(Serialize)]
pub(crate) struct FaultReport {
    pub(crate) stalls: Vec<Stall>,
    pub(crate) servers: Vec<Faults>,
    pub(crate) lost_events: u64,
    pub(crate) losses: Vec<String>,
}

#[derive(Default)]
struct Log {
    servers: Vec<Faults>,
    /// The start, end and room of each outage.
    outages: Vec<(Instant, Instant, usize)>,
    lost_events: u64,
    losses: Vec<String>,
}

#[derive(Clone)]
pub(crate) struct Incidents(Arc<Mutex<Log>>);

impl Incidents {
    pub(crate) fn new(plan: &Plan) -> Self {
        let faults = |url| Faults { url, ..Faults::default() };
        let servers = plan.urls.iter().map(Address::socket_url).map(faults).collect();
        Self(Arc::new(Mutex::new(Log { servers, ..Log::default() })))
    }

    pub(crate) fn count(&self, server: usize, change: impl FnOnce(&mut Faults)) {
        change(&mut self.log().servers[server]);
    }

    /// Starts an outage of a room. It ends when the result is dropped.
    pub(crate) fn outage(&self, room: usize) -> Outage {
        Outage {
            incidents: self.clone(),
            room,
            start: Instant::now(),
            min_duration: Duration::ZERO,
        }
    }

    pub(crate) fn record_loss(&self, events: u64, description: String) {
        let mut log = self.log();
        log.lost_events += events;
        if log.losses.len() < MAX_LOSSES_DESCRIBED {
            log.losses.push(description);
        }
    }

    /// Summarises a run that was measured from `start`.
    pub(crate) fn report(&self, start: Instant) -> FaultReport {
        let Log { servers, outages, lost_events, losses } = std::mem::take(&mut *self.log());
        FaultReport { stalls: merge_into_stalls(outages, start), servers, lost_events, losses }
    }

    fn log(&self) -> MutexGuard<'_, Log> {
        self.0.lock().expect("nothing panics while logging")
    }
}

/// A period in which one room cannot play. Dropping this value ends the period and records it.
pub(crate) struct Outage {
    incidents: Incidents,
    room: usize,
    start: Instant,
    /// An outage shorter than this is not recorded.
    pub(crate) min_duration: Duration,
}

impl Drop for Outage {
    fn drop(&mut self) {
        let end = Instant::now();
        if end - self.start >= self.min_duration {
            self.incidents.log().outages.push((self.start, end, self.room));
        }
    }
}

fn merge_into_stalls(mut outages: Vec<(Instant, Instant, usize)>, origin: Instant) -> Vec<Stall> {
    outages.sort_unstable();
    let mut merged: Vec<(Instant, Instant, HashSet<usize>)> = Vec::new();
    for (start, end, room) in outages {
        match merged.last_mut() {
            Some((_, until, rooms)) if start < *until + STALL => {
                *until = end.max(*until);
                rooms.insert(room);
            }
            _ => merged.push((start, end, HashSet::from([room]))),
        }
    }
    let now = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default();
    let stall = |(start, end, rooms): (Instant, Instant, HashSet<_>)| Stall {
        // Subtracting instants saturates at zero, so subtract both ways to get a signed result.
        start_seconds: (start - origin).as_secs_f64() - (origin - start).as_secs_f64(),
        started_at: now.saturating_sub(start.elapsed()).as_millis() as u64,
        seconds: (end - start).as_secs_f64(),
        rooms: rooms.len(),
    };
    merged.into_iter().map(stall).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn outages_that_overlap_or_nearly_touch_are_one_stall() {
        let epoch = Instant::now();
        let at = |ms| epoch + Duration::from_millis(ms);
        let outages = [(9000, 9500, 0), (0, 3000, 0), (100, 200, 1), (3500, 4000, 0)];
        let outages = outages.map(|(start, end, room)| (at(start), at(end), room));
        let found: Vec<_> = merge_into_stalls(outages.into(), at(1000))
            .iter()
            .map(|stall| (stall.start_seconds, stall.seconds, stall.rooms))
            .collect();
        assert_eq!(found, [(-1.0, 4.0, 2), (8.0, 0.5, 1)]);
    }
}
