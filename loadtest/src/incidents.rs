//! Collects what went wrong with connections: each server's faults, the stalls, and what was lost.

use std::collections::{BTreeMap, HashSet};
use std::sync::{Arc, Mutex, MutexGuard};
use std::time::{Duration, SystemTime};

use serde::Serialize;
use tokio::time::Instant;

use crate::plan::Plan;

/// A move that takes this long is a stall, and stalls that are closer than this are one.
pub(crate) const STALL: Duration = Duration::from_secs(1);
/// Later losses are only counted.
const LOSSES_NAMED: usize = 20;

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
    /// Ended with no close code.
    pub(crate) broken: u64,
    /// Closed by the server, by close code.
    pub(crate) closed: BTreeMap<u16, u64>,
    /// Given up by the tester, for want of an answer.
    pub(crate) silent: u64,
    /// Given up by the tester, after that refusal.
    pub(crate) unavailable: u64,
    /// Clients who came back through this URL, and tries to do so that failed.
    pub(crate) resumed: u64,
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

/// A time in which some game was held up.
#[derive(Debug, PartialEq, Serialize)]
pub(crate) struct Stall {
    /// From the start of measuring, so negative in a ramp-up.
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
    /// From when until when each room was held up.
    outages: Vec<(Instant, Instant, usize)>,
    lost_events: u64,
    losses: Vec<String>,
}

#[derive(Clone)]
pub(crate) struct Incidents(Arc<Mutex<Log>>);

impl Incidents {
    pub(crate) fn new(plan: &Plan) -> Self {
        let faults = |url| Faults { url, ..Faults::default() };
        let servers = plan.urls.iter().map(ToString::to_string).map(faults).collect();
        Self(Arc::new(Mutex::new(Log { servers, ..Log::default() })))
    }

    pub(crate) fn count(&self, server: usize, change: impl FnOnce(&mut Faults)) {
        change(&mut self.log().servers[server]);
    }

    /// Notes that a room is held up, from now until the result is dropped.
    pub(crate) fn outage(&self, room: usize) -> Outage {
        Outage { incidents: self.clone(), room, start: Instant::now(), shortest: Duration::ZERO }
    }

    pub(crate) fn lose(&self, events: u64, description: String) {
        let mut log = self.log();
        log.lost_events += events;
        if log.losses.len() < LOSSES_NAMED {
            log.losses.push(description);
        }
    }

    /// Sums up a run that was measured from `start`.
    pub(crate) fn report(&self, start: Instant) -> FaultReport {
        let Log { servers, outages, lost_events, losses } = std::mem::take(&mut *self.log());
        FaultReport { stalls: stalls(outages, start), servers, lost_events, losses }
    }

    fn log(&self) -> MutexGuard<'_, Log> {
        self.0.lock().expect("nothing panics while logging")
    }
}

pub(crate) struct Outage {
    incidents: Incidents,
    room: usize,
    start: Instant,
    /// If it ends sooner than this, it was no outage.
    pub(crate) shortest: Duration,
}

impl Drop for Outage {
    fn drop(&mut self) {
        let end = Instant::now();
        if end - self.start >= self.shortest {
            self.incidents.log().outages.push((self.start, end, self.room));
        }
    }
}

fn stalls(mut outages: Vec<(Instant, Instant, usize)>, origin: Instant) -> Vec<Stall> {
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
        // One of the two differences is zero.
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
        let found: Vec<_> = stalls(outages.into(), at(1000))
            .iter()
            .map(|stall| (stall.start_seconds, stall.seconds, stall.rooms))
            .collect();
        assert_eq!(found, [(-1.0, 4.0, 2), (8.0, 0.5, 1)]);
    }
}
