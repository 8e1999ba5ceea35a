//! What the simulated nodes share: the time, the one true log, and what is wrong when.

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

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Fault {
    /// The store can be read, but refuses to be written to.
    DiskFull,
    /// The store does not answer: a disk hangs, or a cluster elects a leader.
    StoreStuck,
    Frozen(usize),
    /// As frozen, but the machine's monotonic clock stops too.
    Asleep(usize),
    Killed(usize),
    /// The node can reach nothing but its clients.
    CutOff(usize),
}

/// What happens to the first node that stores `step`: a kind of fact, or the `start` or the `end` of
/// a game in a room's log.
#[derive(Clone, Copy, Debug)]
pub(super) struct Trap {
    pub(super) step: &'static str,
    /// Whether it springs once the step is stored, and not just before.
    pub(super) is_after: bool,
    /// Whether the node dies. Otherwise the call only fails.
    pub(super) kills: bool,
}

type Delivery = Box<dyn FnOnce(&mut World) + Send>;

pub(super) struct World {
    pub(super) now: Timestamp,
    pub(super) rng: StdRng,
    /// The chance of each small fault, such as a lost message.
    pub(super) fault_rate: f64,
    /// Every large fault so far, and when it holds.
    pub(super) faults: Vec<(Fault, Span)>,
    pub(super) nodes: Vec<Node>,
    /// Every run of a node in a cluster, with the node's number, oldest first.
    pub(super) runs: Vec<(NodeId, usize)>,
    pub(super) disk: Arc<MemoryLog>,
    pub(super) ledger: Arc<MemoryLedger>,
    /// A fault that waits for a step between a room's log and the ledger.
    pub(super) trap: Option<Trap>,
    pub(super) disk_uptime: Uptime,
    pub(super) broker_uptime: Option<StoredMessage>,
    pub(super) waiting_rooms: HashMap<Rules, RoomCode>,
    pub(super) feeds: Vec<Feed>,
    messages: HashMap<RoomCode, Vec<StoredMessage>>,
    pub(super) notes: Notes,
    pub(super) append_notices: Vec<UnboundedSender<Bytes>>,
    /// How many times any node has read a room or a shard.
    pub(super) reads: usize,
    /// The last that was given out. When unlucky, some are skipped, as if their rooms were deleted.
    pub(super) offset: Offset,
    logs: HashMap<RoomCode, Vec<StoredEvent>>,
    on_the_way: Vec<(Timestamp, Delivery)>,
}

#[derive(Default)]
pub(super) struct Node {
    pub(super) address: Option<SocketAddr>,
    pub(super) app: Option<Arc<App>>,
    /// How far its machine's date is ahead of the world's time, in milliseconds.
    pub(super) date_error_ms: Arc<AtomicI64>,
    /// How much longer than usual its calls take.
    pub(super) lag: Duration,
    /// Whether to cut it off for this long as soon as its next append is stored.
    pub(super) cut_after_append: Option<Duration>,
    pub(super) panics_on_append: bool,
    /// Stops it in good order, as SIGTERM does.
    pub(super) stop: CancellationToken,
    heartbeats: Option<UnboundedSender<Heartbeat>>,
}

pub(super) struct Feed {
    pub(super) node: usize,
    pub(super) room: RoomCode,
    pub(super) sender: UnboundedSender<StoredMessage>,
}

impl World {
    pub(super) fn new(seed: u64, nodes: usize) -> Self {
        Self {
            now: Timestamp(1_800_000_000_000),
            rng: StdRng::seed_from_u64(seed),
            fault_rate: 0.0,
            faults: Vec::new(),
            nodes: (0..nodes).map(|_| Node::default()).collect(),
            runs: Vec::new(),
            disk: Arc::new(MemoryLog::new(None, usize::MAX)),
            ledger: Arc::new(MemoryLedger::new(usize::MAX)),
            trap: None,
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
            on_the_way: Vec::new(),
        }
    }

    pub(super) fn tick(&mut self) {
        self.now = self.now + TICK;
        for (due, delivery) in mem::take(&mut self.on_the_way) {
            if due <= self.now { delivery(self) } else { self.on_the_way.push((due, delivery)) }
        }
    }

    pub(super) fn after(&mut self, delay: Duration, act: impl FnOnce(&mut Self) + Send + 'static) {
        self.on_the_way.push((self.now + delay, Box::new(act)));
    }

    /// Makes `fault` hold from now, for `time`.
    pub(super) fn cause(&mut self, fault: Fault, time: Duration) {
        self.faults.push((fault, self.now..self.now + time));
    }

    pub(super) fn has(&self, fault: Fault) -> bool {
        self.faults.iter().any(|(kind, span)| *kind == fault && span.contains(&self.now))
    }

    /// How long until every large fault is over.
    pub(super) fn until_calm(&self) -> Duration {
        self.faults.iter().map(|(_, span)| span.end.since(self.now)).max().unwrap_or_default()
    }

    pub(super) fn is_unlucky(&mut self) -> bool {
        self.rng.random_bool(self.fault_rate)
    }

    pub(super) fn millis(&mut self, range: Range<u64>) -> Duration {
        Duration::from_millis(self.rng.random_range(range))
    }

    /// How long a message takes.
    pub(super) fn delay(&mut self) -> Duration {
        if self.is_unlucky() { self.millis(10..300) } else { self.millis(1..4) }
    }

    /// Notes a new run of `node`, and gives the heartbeats that reach it.
    pub(super) fn connect(&mut self, node: usize, id: NodeId) -> UnboundedReceiver<Heartbeat> {
        let (sender, heard) = unbounded();
        self.nodes[node].heartbeats = Some(sender);
        self.runs.push((id, node));
        heard
    }

    pub(super) fn send_heartbeat(&self, from: usize, heartbeat: &Heartbeat) {
        for (to, node) in self.nodes.iter().enumerate() {
            if let Some(sender) = &node.heartbeats
                && !self.has(Fault::CutOff(from))
                && !self.has(Fault::CutOff(to))
            {
                // The node may be dead.
                let _ = sender.unbounded_send(heartbeat.clone());
            }
        }
    }

    pub(super) fn messages(&self, room: RoomCode) -> &[StoredMessage] {
        self.messages.get(&room).map_or(&[], Vec::as_slice)
    }

    /// The room's messages as one of the broker's replicas has them.
    pub(super) fn replica(&mut self, room: RoomCode) -> &[StoredMessage] {
        let behind = if self.is_unlucky() { self.rng.random_range(1..4) } else { 0 };
        let messages = self.messages(room);
        &messages[..messages.len().saturating_sub(behind)]
    }

    /// The broker's conditional append, which is the one thing that never goes wrong.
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
        self.note_lines(room, &payload[header_end + 1..]);
        self.offset += if self.is_unlucky() { 3 } else { 1 };
        let stored = StoredMessage { offset: self.offset, payload };
        self.messages.entry(room).or_default().push(stored.clone());
        self.republish(room, &stored);
        Some(stored.offset)
    }

    pub(super) fn remove(&mut self, room: RoomCode, goes: impl Fn(Offset) -> bool) {
        self.messages.entry(room).or_default().retain(|stored| !goes(stored.offset));
    }

    fn republish(&mut self, room: RoomCode, stored: &StoredMessage) {
        self.feeds.retain(|feed| !feed.sender.is_closed());
        let hears = |feed: &&Feed| feed.room == room && !self.has(Fault::CutOff(feed.node));
        let senders: Vec<_> = self.feeds.iter().filter(hears).map(|f| f.sender.clone()).collect();
        for sender in senders {
            let copies = if self.is_unlucky() { 2 * self.rng.random_range(0..2) } else { 1 };
            for _ in 0..copies {
                let (delay, sender, stored) = (self.delay(), sender.clone(), stored.clone());
                // The room may have left that node's memory by then.
                self.after(delay, move |_| drop(sender.unbounded_send(stored)));
            }
        }
    }

    /// Notes that either kind of store has taken `lines`.
    pub(super) fn note_lines(&mut self, room: RoomCode, lines: &[u8]) {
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
