//! The simulated machine that one node runs on, which can freeze, crash and restart.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use inarow_protocol::Timestamp;
use tokio::runtime::Runtime;
use tokio::time::{Instant, advance, sleep};

use super::broker::NodeBroker;
use super::disk::Disk;
use super::ledger::NodeLedger;
use super::peers;
use super::state::Fault;
use super::{Sim, TICK, paused_runtime};
use crate::base::downtime::Downtime;
use crate::base::time::Time;
use crate::rooms::Backend;
use crate::store::SharedLog;
use crate::tests::bind;

pub(super) struct Machine {
    sim: Sim,
    node: usize,
    flags: Vec<String>,
    process: Option<(Runtime, MonotonicClock)>,
}

/// A machine's monotonic clock, which is its Tokio runtime's clock.
#[derive(Clone)]
struct MonotonicClock {
    zero: Instant,
    /// The simulation's time at `zero`, in milliseconds. It advances while the machine is
    /// suspended.
    origin: Arc<AtomicU64>,
}

impl MonotonicClock {
    fn sim_time(&self) -> Timestamp {
        Timestamp(self.origin.load(Relaxed)) + self.zero.elapsed()
    }
}

impl Machine {
    pub(super) fn new(sim: Sim, node: usize, flags: &[&str]) -> Self {
        let limits = (!flags.contains(&"--limits=on")).then_some(&"--limits=off");
        let flags = flags.iter().chain(limits).chain(&["--bot-threads=1"]);
        Self { sim, node, flags: flags.map(|&flag| flag.into()).collect(), process: None }
    }

    /// Runs the node up to the simulation's current time, unless it is killed, frozen or suspended.
    pub(super) fn tick(&mut self) {
        let now = self.sim.state().now;
        if self.sim.state().has_fault(Fault::Killed(self.node)) {
            self.process = None;
            let node = &mut self.sim.state().nodes[self.node];
            (node.address, node.app) = (None, None);
            return;
        }
        if self.sim.state().has_fault(Fault::Frozen(self.node)) {
            return;
        }
        let (runtime, clock) = self.process.get_or_insert_with(|| {
            let runtime = paused_runtime();
            let _context = runtime.enter();
            let clock = MonotonicClock { zero: Instant::now(), origin: Arc::new(now.0.into()) };
            let (true_clock, error) =
                (clock.clone(), self.sim.state().nodes[self.node].date_error_ms.clone());
            let time = Time::with_system_clock(move || {
                Timestamp(true_clock.sim_time().0.strict_add_signed(error.load(Relaxed)))
            });
            runtime.spawn(serve(self.sim.clone(), self.node, self.flags.clone(), time));
            (runtime, clock)
        });
        if self.sim.state().has_fault(Fault::Suspended(self.node)) {
            clock.origin.fetch_add(TICK.as_millis() as u64, Relaxed);
            return;
        }
        runtime.block_on(async {
            // After a freeze, jump over the time that the node missed.
            advance(now.since(clock.sim_time() + TICK)).await;
            sleep(now.since(clock.sim_time())).await;
        });
    }
}

/// Runs the server. Like a supervisor, retries the start for as long as the store cannot be read.
async fn serve(sim: Sim, node: usize, flags: Vec<String>, time: Time) {
    let flags = Vec::from_iter(flags.iter().map(String::as_str));
    let server = loop {
        match bind(&flags, backend(&sim, node, time.clone()).await).await {
            Ok(server) => break server,
            Err(_) => sleep(TICK).await,
        }
    };
    sim.state().nodes[node].address = Some(server.address());
    sim.state().nodes[node].app = Some(server.app());
    let stop = sim.state().nodes[node].stop.clone();
    server.run(stop.cancelled()).await;
}

async fn backend(sim: &Sim, node: usize, time: Time) -> Backend {
    let ledger = Arc::new(NodeLedger { sim: sim.clone(), node });
    if sim.state().nodes.len() == 1 {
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
