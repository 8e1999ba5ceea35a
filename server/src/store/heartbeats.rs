//! What a node of a cluster knows of the others from their heartbeats. It sends and receives nothing.

use std::collections::HashSet;
use std::sync::Arc;
use std::time::Duration;

use inarow_protocol::Timestamp;
use parking_lot::Mutex;
use serde::{Deserialize, Serialize};
use tokio::time::Instant;

use crate::base::downtime::Downtime;
use crate::base::spans::{Span, Spans};
use crate::base::time::Time;
use crate::table::stored::NodeId;

pub(crate) const BEAT_EVERY: Duration = Duration::from_millis(400);
/// How long a new node waits before it serves: enough to hear whoever is running, and to be heard.
pub(crate) const JOINING: Duration = Duration::from_millis(600);
/// A node that has not heard its own heartbeat for this long cannot tell who else is silent.
const DEAF_AFTER: Duration = Duration::from_millis(1200);
/// A node that has been silent for this long is taken to be dead, frozen or cut off.
const MISSING_AFTER: Duration = Duration::from_secs(1);
/// A dead node is remembered this long, for the sake of rooms that still list players at it.
const FORGET_AFTER: Duration = Duration::from_secs(60 * 60);
/// How many of its latest spans of downtime a node tells the others of.
const SPANS_TOLD: usize = 16;

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Heartbeat {
    node: NodeId,
    /// `None` while the node is starting, and has yet to settle its time.
    clock: Option<Clock>,
    /// The node's own latest downtime. Release 0.1.0 sends none.
    #[serde(default)]
    down: Spans,
}

#[derive(Clone, Serialize, Deserialize)]
struct Clock {
    /// The sender's steady time.
    now: Timestamp,
    /// Since when some node has been running without a break.
    awake_since: Timestamp,
}

pub(crate) struct Heartbeats {
    here: NodeId,
    time: Time,
    downtime: Arc<Downtime>,
    heard: Mutex<Heard>,
}

struct Heard {
    others: foldhash::HashMap<NodeId, Other>,
    /// This node's own heartbeats have come back without a break from the first of these to the second.
    hearing: (Instant, Instant),
    /// The number of the connection that they came over. An earlier one's server may have been cut
    /// off from the others, and echoed this node's heartbeats alone.
    connection: u64,
    awake_since: Option<Timestamp>,
    /// How many times a node has been found missing.
    losses: u64,
}

/// What was last heard from another node, and when.
struct Other {
    heard_at: Instant,
    down: Spans,
    /// Whether it has since been found silent. That stands even if this node then goes deaf.
    is_missing: bool,
}

impl Heartbeats {
    pub(crate) fn new(time: Time, downtime: Arc<Downtime>, connection: u64) -> Self {
        let (others, now) = (Default::default(), Instant::now());
        let heard = Heard { others, hearing: (now, now), connection, awake_since: None, losses: 0 };
        Self { here: NodeId::random(), time, downtime, heard: Mutex::new(heard) }
    }

    pub(crate) fn here(&self) -> NodeId {
        self.here
    }

    /// This node's heartbeat, to send now.
    pub(crate) fn next(&self) -> Heartbeat {
        let all = self.downtime.of_this_node(&(Timestamp(0)..Timestamp(u64::MAX)));
        let down = all.into_iter().rev().take(SPANS_TOLD).collect();
        let awake_since = self.awake_since().or(self.time.settled_at());
        let clock = awake_since.map(|awake_since| Clock { now: self.time.now(), awake_since });
        Heartbeat { node: self.here, clock, down }
    }

    /// Takes in any node's heartbeat, this one's included.
    pub(crate) fn note(&self, Heartbeat { node, clock, down }: Heartbeat, connection: u64) {
        let (mut heard, now) = (self.heard.lock(), Instant::now());
        if let Some(Clock { now, awake_since }) = clock {
            self.time.agree_with(now);
            heard.awake_since = heard.awake_since.into_iter().chain([awake_since]).min();
        }
        if node != self.here {
            heard.others.insert(node, Other { heard_at: now, down, is_missing: false });
            return;
        }
        let (since, until) = heard.hearing;
        let was_deaf = now - until > DEAF_AFTER || heard.connection != connection;
        let since = if was_deaf { now } else { since };
        (heard.hearing, heard.connection) = ((since, now), connection);
        let Heard { others, losses, .. } = &mut *heard;
        for other in others.values_mut().filter(|other| !other.is_missing) {
            other.is_missing = now - since.max(other.heard_at) >= MISSING_AFTER;
            *losses += u64::from(other.is_missing);
        }
        heard.others.retain(|_, other| other.heard_at.elapsed() < FORGET_AFTER);
    }

    /// The other nodes that were heard a moment ago.
    pub(crate) fn alive(&self) -> HashSet<NodeId> {
        let heard = self.heard.lock();
        let alive = heard.others.iter().filter(|(_, other)| other.heard_at.elapsed() < DEAF_AFTER);
        alive.map(|(node, _)| *node).collect()
    }

    pub(crate) fn losses(&self) -> u64 {
        self.heard.lock().losses
    }

    pub(crate) fn awake_since(&self) -> Option<Timestamp> {
        self.heard.lock().awake_since
    }

    pub(crate) fn silence(&self, node: NodeId, connection: u64) -> Duration {
        let heard = self.heard.lock();
        let (since, until) = heard.hearing;
        if until.elapsed() > DEAF_AFTER || heard.connection != connection {
            return Duration::ZERO;
        }
        let last = heard.others.get(&node).map_or(since, |other| since.max(other.heard_at));
        until.saturating_duration_since(last)
    }

    /// A node that has never been heard was gone before this one started.
    pub(crate) fn missing_since(&self, node: NodeId) -> Option<Timestamp> {
        match self.heard.lock().others.get(&node) {
            Some(other) => other.is_missing.then(|| self.time.at(other.heard_at)),
            None => self.time.settled_at(),
        }
    }

    pub(crate) fn downtime(&self, node: NodeId, period: &Span) -> Spans {
        self.heard
            .lock()
            .others
            .get(&node)
            .map(|other| other.down.within(period))
            .unwrap_or_default()
    }
}
