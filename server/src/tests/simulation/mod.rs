//! Real nodes on a simulated store, in simulated time: one server, or a cluster of three.
//!
//! Each node has its own Tokio runtime, and the clients share another. The runtimes run in turn,
//! one tick at a time, and communicate over loopback. A node is frozen by skipping its ticks, and
//! killed by dropping its runtime.
//!
//! A seed fixes the random numbers but not the order in which sockets become ready, so reproducing
//! a failure may take a few runs. `SEEDS=100..400` chooses the seeds.

mod archive;
mod broker;
mod challenges;
mod client;
mod clock_checker;
mod dates;
mod disk;
mod ledger;
mod machine;
mod notes;
mod peers;
mod random_faults;
mod scenarios;
mod state;
mod timed;
mod tournaments;

use std::net::SocketAddr;
use std::ops::Range;
use std::pin::pin;
use std::sync::Arc;
use std::time::Duration;

use inarow_protocol::RoomCode;
use parking_lot::{Mutex, MutexGuard};
use serde_json::{Value, json};
use tokio::runtime::{Builder, Runtime};
use tokio::time::{Instant, sleep, timeout};

use self::client::Client;
use self::machine::Machine;
use self::state::{Fault, SimState};

/// A wait that lasts longer than this, in simulated time, fails the test.
const TIMEOUT: Duration = Duration::from_secs(240);
const TICK: Duration = Duration::from_millis(10);

fn seeds(default: Range<u64>) -> Range<u64> {
    std::env::var("SEEDS").map_or(default, |text| {
        let (first, end) = text.split_once("..").expect("SEEDS should be like 0..100");
        first.parse().unwrap()..end.parse().unwrap()
    })
}

fn paused_runtime() -> Runtime {
    Builder::new_current_thread().enable_all().start_paused(true).build().unwrap()
}

/// Runs `test` against `nodes` nodes with these flags, once they have all started.
fn simulate<T>(seed: u64, nodes: usize, flags: &[&str], test: impl AsyncFnOnce(Sim) -> T) -> T {
    println!("seed {seed}, on {nodes}");
    let sim = Sim(Arc::new(Mutex::new(SimState::new(seed, nodes))));
    let mut machines =
        Vec::from_iter((0..nodes).map(|node| Machine::new(sim.clone(), node, flags)));
    let clients = paused_runtime();
    let mut test = pin!(async {
        sim.until("the nodes have started", || sim.addresses().len() == nodes).await;
        test(sim.clone()).await
    });
    loop {
        if let Ok(outcome) = clients.block_on(async { timeout(TICK, &mut test).await }) {
            return outcome;
        }
        sim.state().tick();
        machines.iter_mut().for_each(Machine::tick);
    }
}

/// A shared handle to a running simulation.
#[derive(Clone)]
struct Sim(Arc<Mutex<SimState>>);

impl Sim {
    fn state(&self) -> MutexGuard<'_, SimState> {
        self.0.lock()
    }

    /// Triggers the pending [`FailPoint`](state::FailPoint) on `node`, if it is set for this kind
    /// of write. A killed single server restarts after a few seconds; a killed node of a cluster
    /// stays down.
    async fn check_fail_point(
        &self,
        node: usize,
        write_kind: &str,
        is_after: bool,
    ) -> anyhow::Result<()> {
        let fail_point = self
            .state()
            .fail_point
            .take_if(|point| (point.write_kind, point.is_after) == (write_kind, is_after));
        if fail_point.is_some_and(|point| point.kills) {
            let seconds = if self.state().nodes.len() == 1 { 3 } else { 3600 };
            self.state().inject(Fault::Killed(node), Duration::from_secs(seconds));
            std::future::pending::<()>().await;
        }
        anyhow::ensure!(fail_point.is_none(), "injected fault");
        Ok(())
    }

    /// Returns the addresses of the nodes that are running.
    fn addresses(&self) -> Vec<SocketAddr> {
        self.state().nodes.iter().filter_map(|node| node.address).collect()
    }

    fn address(&self, node: usize) -> SocketAddr {
        self.state().nodes[node].address.expect("the node should be up")
    }

    /// Starts a game, with seat 1 at node 0, seat 2 at node 1, and so on.
    async fn game<const N: usize>(&self, mut rules: Value) -> (RoomCode, [Client; N]) {
        rules["players"] = N.into();
        let mut players = std::array::from_fn(|_| Client::default());
        let mut request = json!({"type": "create", "rules": rules});
        for (player, node) in players.iter_mut().zip(self.addresses().into_iter().cycle()) {
            let joined = player.enter(node, request).await;
            request = json!({"type": "join", "room": joined["room"]});
        }
        let room = room_of(&players[0]);
        self.await_all_events(room, &mut players).await;
        (room, players)
    }

    /// Returns the public part of each event in the room's log.
    fn events(&self, room: RoomCode) -> Vec<Value> {
        self.state().log(room).iter().map(|stored| json!(stored.public)).collect()
    }

    async fn await_all_events(&self, room: RoomCode, clients: &mut [Client]) {
        let last = self.state().log(room).len() as u64;
        for client in clients {
            client.await_event(last).await;
        }
    }

    async fn until(&self, what: &str, condition: impl Fn() -> bool) {
        let deadline = Instant::now() + TIMEOUT;
        while !condition() {
            assert!(Instant::now() < deadline, "gave up waiting until {what}");
            sleep(Duration::from_millis(200)).await;
        }
    }

    /// Waits until the room's log shows `what`, without asking any node.
    async fn await_log(&self, room: RoomCode, what: &str, condition: impl Fn(&[Value]) -> bool) {
        self.until(&format!("the log shows {what}"), || condition(&self.events(room))).await;
    }
}

/// Returns the kind of write that appending `lines` is, for matching against a fail point.
fn write_kind_of(lines: &[u8]) -> &'static str {
    let has = |text: &str| memchr::memmem::find(lines, text.as_bytes()).is_some();
    match has(r#""state":"won""#) || has(r#""state":"drawn""#) {
        true => "end",
        false if has(r#""type":"started""#) => "start",
        false => "other",
    }
}

fn room_of(client: &Client) -> RoomCode {
    client.joined["room"].as_str().unwrap().parse().unwrap()
}

fn is_online(events: &[Value], seat: usize) -> bool {
    let mut own = events.iter().rev().filter(|event| event["seat"] == seat);
    let online = own.find_map(|event| match event["type"].as_str()? {
        "seated" => Some(true),
        "unseated" => Some(false),
        _ => event["online"].as_bool(),
    });
    online.unwrap_or(false)
}
