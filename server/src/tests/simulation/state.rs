//! The state that all simulated nodes share: the time, the stores' contents and the injected
//! faults.

use std::collections::HashMap;
use std::mem;
use std::net::SocketAddr;
use std::ops::Range;
use std::sync::Arc;
use std::sync::atomic::AtomicI64;
use std::time::Duration;

use bytes::Bytes;
use futures::channel::mpsc::{UnboundedReceiver, UnboundedSender, unbounded};
use inarow_protocol::{RoomCode, Rules, Timestamp};
use rand::prelude::*;
use tokio_util::sync::CancellationToken;

use super::TICK;
use super::notes::Notes;
use crate::base::downtime::Uptime;
use crate::base::spans::Span;
use crate::cluster::heartbeats::Heartbeat;
use crate::edge::app::App;
use crate::store::{MemoryLedger, MemoryLog, Offset, StoredMessage};
use crate::table::stored::{self, NodeId, StoredEvent};

/// A fault that lasts for a period. A number is the index of the affected node.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Fault {
    /// The store can be read, but rejects writes.
    DiskFull,
    /// The store does not answer: a disk hangs, or a cluster elects a leader.
    StoreUnresponsive,
    /// The process is stopped, as by SIGSTOP, while time passes.
    Frozen(usize),
    /// The machine is suspended: like `Frozen`, but its monotonic clock stops too.
    Suspended(usize),
    Killed(usize),
    /// The node is partitioned from the store and the other nodes, but not from its clients.
    CutOff(usize),
}

/// A fault that fires once, on the first node to make a certain kind of write.
#[derive(Clone, Copy, Debug)]
pub(super) struct FailPoint {
    /// A kind of ledger fact, or an append to a room's log: `start` or `end` of a game, or `other`.
    pub(super) write_kind: &'static str,
    /// Whether the fault fires just after the write, instead of just before.
    pub(super) is_after: bool,
    /// Whether the node is killed. Otherwise the write only returns an error.
    pub(super) kills: bool,
}

type ScheduledAction = Box<dyn FnOnce(&mut SimState) + Send>;

pub(super) struct SimState {
    pub(super) now: Timestamp,
    pub(super) rng: StdRng,
    /// The probability that any one call or message is lost, delayed or duplicated.
    pub(super) fault_rate: f64,
    /// Every [`Fault`] injected so far, with its period.
    pub(super) faults: Vec<(Fault, Span)>,
    pub(super) nodes: Vec<Node>,
    /// The id of every process started in a cluster, with its node's index, oldest first.
    pub(super) processes: Vec<(NodeId, usize)>,
    pub(super) disk: Arc<MemoryLog>,
    pub(super) ledger: Arc<MemoryLedger>,
    /// The fail point that has not fired yet, if any.
    pub(super) fail_point: Option<FailPoint>,
    pub(super) disk_uptime: Uptime,
    pub(super) broker_uptime: Option<StoredMessage>,
    pub(super) waiting_rooms: HashMap<Rules, RoomCode>,
    pub(super) feeds: Vec<Feed>,
    messages: HashMap<RoomCode, Vec<StoredMessage>>,
    pub(super) notes: Notes,
    pub(super) append_notices: Vec<UnboundedSender<Bytes>>,
    /// How many times any node has read a room or a shard.
    pub(super) reads: usize,
    /// The last offset assigned. Some are skipped at random, as if their rooms had been deleted.
    pub(super) offset: Offset,
    logs: HashMap<RoomCode, Vec<StoredEvent>>,
    scheduled: Vec<(Timestamp, ScheduledAction)>,
}

#[derive(Default)]
pub(super) struct Node {
    pub(super) address: Option<SocketAddr>,
    pub(super) app: Option<Arc<App>>,
    /// How far the machine's system clock is ahead of the simulation's time, in milliseconds.
    pub(super) date_error_ms: Arc<AtomicI64>,
    /// Extra latency on each of the node's calls to the broker.
    pub(super) lag: Duration,
    /// If set, the node is cut off for this long as soon as its next append is stored.
    pub(super) cut_after_append: Option<Duration>,
    pub(super) panics_on_append: bool,
    /// Shuts the node down gracefully, as SIGTERM does.
    pub(super) stop: CancellationToken,
    heartbeats: Option<UnboundedSender<Heartbeat>>,
}

/// One node's subscription to a room's new messages.
pub(super) struct Feed {
    pub(super) node: usize,
    pub(super) room: RoomCode,
    pub(super) sender: UnboundedSender<StoredMessage>,
}

impl SimState {
    pub(super) fn new(seed: u64, nodes: usize) -> Self {
        Self {
            now: Timestamp(1_800_000_000_000),
            rng: StdRng::seed_from_u64(seed),
            fault_rate: 0.0,
            faults: Vec::new(),
            nodes: (0..nodes).map(|_| Node::default()).collect(),
            processes: Vec::new(),
            disk: Arc::new(MemoryLog::new(None, usize::MAX)),
            ledger: Arc::new(MemoryLedger::new(usize::MAX)),
            fail_point: None,
            disk_uptime: Uptime::default(),
            broker_uptime: None,
            waiting_rooms: HashMap::new(),
            feeds: Vec::new(),
            messages: HashMap::new(),
            notes: Notes::default(),
            append_notices: Vec::new(),
            reads: 0,
            offset: 0,
            logs: HashMap::new(),
            scheduled: Vec::new(),
        }
    }

    pub(super) fn tick(&mut self) {
        self.now = self.now + TICK;
        for (due, action) in mem::take(&mut self.scheduled) {
            if due <= self.now { action(self) } else { self.scheduled.push((due, action)) }
        }
    }

    pub(super) fn schedule(
        &mut self,
        delay: Duration,
        act: impl FnOnce(&mut Self) + Send + 'static,
    ) {
        self.scheduled.push((self.now + delay, Box::new(act)));
    }

    /// Injects `fault` from now, for `time`.
    pub(super) fn inject(&mut self, fault: Fault, time: Duration) {
        self.faults.push((fault, self.now..self.now + time));
    }

    pub(super) fn has_fault(&self, fault: Fault) -> bool {
        self.faults.iter().any(|(kind, span)| *kind == fault && span.contains(&self.now))
    }

    /// Returns how long it is until every injected fault has ended.
    pub(super) fn time_until_faults_end(&self) -> Duration {
        self.faults.iter().map(|(_, span)| span.end.since(self.now)).max().unwrap_or_default()
    }

    /// Returns true with probability `fault_rate`.
    pub(super) fn should_fail(&mut self) -> bool {
        self.rng.random_bool(self.fault_rate)
    }

    pub(super) fn random_millis(&mut self, range: Range<u64>) -> Duration {
        Duration::from_millis(self.rng.random_range(range))
    }

    /// Returns a random network delay.
    pub(super) fn delay(&mut self) -> Duration {
        if self.should_fail() { self.random_millis(10..300) } else { self.random_millis(1..4) }
    }

    /// Registers a new process of `node`, and returns the heartbeats that it receives.
    pub(super) fn connect(&mut self, node: usize, id: NodeId) -> UnboundedReceiver<Heartbeat> {
        let (sender, receiver) = unbounded();
        self.nodes[node].heartbeats = Some(sender);
        self.processes.push((id, node));
        receiver
    }

    pub(super) fn send_heartbeat(&self, from: usize, heartbeat: &Heartbeat) {
        for (to, node) in self.nodes.iter().enumerate() {
            if let Some(sender) = &node.heartbeats
                && !self.has_fault(Fault::CutOff(from))
                && !self.has_fault(Fault::CutOff(to))
            {
                // The node may be dead.
                let _ = sender.unbounded_send(heartbeat.clone());
            }
        }
    }

    pub(super) fn messages(&self, room: RoomCode) -> &[StoredMessage] {
        self.messages.get(&room).map_or(&[], Vec::as_slice)
    }

    /// Returns the room's messages as a replica of the broker has them, which may be behind.
    pub(super) fn replica(&mut self, room: RoomCode) -> &[StoredMessage] {
        let behind = if self.should_fail() { self.rng.random_range(1..4) } else { 0 };
        let messages = self.messages(room);
        &messages[..messages.len().saturating_sub(behind)]
    }

    /// The broker's conditional append. Its check of `expected` is the one thing that no fault
    /// affects.
    pub(super) fn store(
        &mut self,
        room: RoomCode,
        expected: Offset,
        payload: Bytes,
    ) -> Option<Offset> {
        if self.messages(room).last().map_or(0, |last| last.offset) != expected {
            return None;
        }
        let header_end = memchr::memchr(b'\n', &payload).unwrap();
        self.record_lines(room, &payload[header_end + 1..]);
        self.offset += if self.should_fail() { 3 } else { 1 };
        let stored = StoredMessage { offset: self.offset, payload };
        self.messages.entry(room).or_default().push(stored.clone());
        self.republish(room, &stored);
        Some(stored.offset)
    }

    pub(super) fn remove(&mut self, room: RoomCode, should_remove: impl Fn(Offset) -> bool) {
        self.messages.entry(room).or_default().retain(|stored| !should_remove(stored.offset));
    }

    fn republish(&mut self, room: RoomCode, stored: &StoredMessage) {
        self.feeds.retain(|feed| !feed.sender.is_closed());
        let is_subscribed =
            |feed: &&Feed| feed.room == room && !self.has_fault(Fault::CutOff(feed.node));
        let senders: Vec<_> =
            self.feeds.iter().filter(is_subscribed).map(|f| f.sender.clone()).collect();
        for sender in senders {
            let copies = if self.should_fail() { 2 * self.rng.random_range(0..2) } else { 1 };
            for _ in 0..copies {
                let (delay, sender, stored) = (self.delay(), sender.clone(), stored.clone());
                // The room may have left that node's memory by then.
                self.schedule(delay, move |_| drop(sender.unbounded_send(stored)));
            }
        }
    }

    /// Records the events in `lines`, which the disk or the broker has just stored.
    pub(super) fn record_lines(&mut self, room: RoomCode, lines: &[u8]) {
        let events = stored::lines(lines).map(|line| StoredEvent::read(line).unwrap());
        self.logs.entry(room).or_default().extend(events);
    }

    pub(super) fn rooms(&self) -> Vec<RoomCode> {
        self.logs.keys().copied().collect()
    }

    pub(super) fn log(&self, room: RoomCode) -> &[StoredEvent] {
        self.logs.get(&room).map_or(&[], Vec::as_slice)
    }
}
