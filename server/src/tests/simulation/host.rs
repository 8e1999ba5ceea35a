//! The machine that one node runs on, which can freeze, crash and start again.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use inarow_protocol::Timestamp;
use tokio::runtime::Runtime;
use tokio::time::{Instant, advance, sleep};

use super::broker::NodeBroker;
use super::disk::Disk;
use super::ledger::NodeLedger;
use super::peers;
use super::world::Fault;
use super::{Sim, TICK, paused_runtime};
use crate::base::downtime::Downtime;
use crate::base::time::Time;
use crate::rooms::Backend;
use crate::store::SharedLog;
use crate::tests::bind;

pub(super) struct Host {
    sim: Sim,
    node: usize,
    flags: Vec<String>,
    process: Option<(Runtime, Monotonic)>,
}

/// A machine's monotonic clock, which is its runtime's.
#[derive(Clone)]
struct Monotonic {
    zero: Instant,
    /// The world's time at `zero`, in milliseconds. A sleep moves it on.
    origin: Arc<AtomicU64>,
}

impl Monotonic {
    fn world_time(&self) -> Timestamp {
        Timestamp(self.origin.load(Relaxed)) + self.zero.elapsed()
    }
}

impl Host {
    pub(super) fn new(sim: Sim, node: usize, flags: &[&str]) -> Self {
        let limits = (!flags.contains(&"--limits=on")).then_some(&"--limits=off");
        let flags = flags.iter().chain(limits).chain(&["--bot-threads=1"]);
        Self { sim, node, flags: flags.map(|&flag| flag.into()).collect(), process: None }
    }

    /// Lets the node run until the world's time, if it can.
    pub(super) fn tick(&mut self) {
        let now = self.sim.world().now;
        if self.sim.world().has(Fault::Killed(self.node)) {
            self.process = None;
            let node = &mut self.sim.world().nodes[self.node];
            (node.address, node.app) = (None, None);
            return;
        }
        if self.sim.world().has(Fault::Frozen(self.node)) {
            return;
        }
        let (runtime, clock) = self.process.get_or_insert_with(|| {
            let runtime = paused_runtime();
            let _context = runtime.enter();
            let clock = Monotonic { zero: Instant::now(), origin: Arc::new(now.0.into()) };
            let (truth, error) =
                (clock.clone(), self.sim.world().nodes[self.node].date_error_ms.clone());
            let time = Time::with_system_clock(move || {
                Timestamp(truth.world_time().0.strict_add_signed(error.load(Relaxed)))
            });
            runtime.spawn(serve(self.sim.clone(), self.node, self.flags.clone(), time));
            (runtime, clock)
        });
        if self.sim.world().has(Fault::Asleep(self.node)) {
            clock.origin.fetch_add(TICK.as_millis() as u64, Relaxed);
            return;
        }
        runtime.block_on(async {
            // After a freeze, time has leapt.
            advance(now.since(clock.world_time() + TICK)).await;
            sleep(now.since(clock.world_time())).await;
        });
    }
}

/// Starts the server, again and again while it cannot read its store, as a supervisor would.
async fn serve(sim: Sim, node: usize, flags: Vec<String>, time: Time) {
    let flags = Vec::from_iter(flags.iter().map(String::as_str));
    let server = loop {
        match bind(&flags, backend(&sim, node, time.clone()).await).await {
            Ok(server) => break server,
            Err(_) => sleep(TICK).await,
        }
    };
    sim.world().nodes[node].address = Some(server.address());
    sim.world().nodes[node].app = Some(server.app());
    let stop = sim.world().nodes[node].stop.clone();
    server.run(stop.cancelled()).await;
}

async fn backend(sim: &Sim, node: usize, time: Time) -> Backend {
    let ledger = Arc::new(NodeLedger { sim: sim.clone(), node });
    if sim.world().nodes.len() == 1 {
        return Backend::single_server(Arc::new(Disk::new(sim.clone())), ledger, time);
    }
    let downtime = Arc::new(Downtime::new(time.clone()));
    let broker = Arc::new(NodeBroker { sim: sim.clone(), node });
    let cluster = Arc::new(peers::join(broker.clone(), time.clone(), downtime.clone()).await);
    Backend {
        log: Arc::new(SharedLog::new(broker, time.clone())),
        ledger,
        cluster: Some(cluster),
        lobby: Arc::default(),
        time,
        downtime,
    }
}
