//! Real nodes on a simulated store, in simulated time: one server, or a cluster of three.
//!
//! Each node has a runtime of its own, and so have the clients. They take turns, a tick at a time,
//! and talk over loopback. A node is frozen by skipping its turns, and killed by dropping its runtime.
//!
//! A seed fixes the dice but not the order in which sockets become ready, so a failing seed may
//! need a few runs. `SEEDS=100..400` chooses the seeds.

mod archive;
mod audit;
mod broker;
mod cases;
mod client;
mod dates;
mod disk;
mod host;
mod ledger;
mod notes;
mod peers;
mod storm;
mod timed;
mod tournaments;
mod world;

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
use self::host::Host;
use self::world::{Fault, World};

/// Whatever takes longer than this has hung.
const TIMEOUT: Duration = Duration::from_secs(240);
const TICK: Duration = Duration::from_millis(10);

fn seeds(usual: Range<u64>) -> Range<u64> {
    std::env::var("SEEDS").map_or(usual, |text| {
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
    let sim = Sim(Arc::new(Mutex::new(World::new(seed, nodes))));
    let mut hosts = Vec::from_iter((0..nodes).map(|node| Host::new(sim.clone(), node, flags)));
    let clients = paused_runtime();
    let mut test = pin!(async {
        sim.until("the nodes have started", || sim.addresses().len() == nodes).await;
        test(sim.clone()).await
    });
    loop {
        if let Ok(outcome) = clients.block_on(async { timeout(TICK, &mut test).await }) {
            return outcome;
        }
        sim.world().tick();
        hosts.iter_mut().for_each(Host::tick);
    }
}

#[derive(Clone)]
struct Sim(Arc<Mutex<World>>);

impl Sim {
    fn world(&self) -> MutexGuard<'_, World> {
        self.0.lock()
    }

    /// Springs the world's trap on `node`, if it waits for this step. A node on its own comes back
    /// after a few seconds; one of a cluster does not.
    async fn pass(&self, node: usize, step: &str, is_after: bool) -> anyhow::Result<()> {
        let trap = self.world().trap.take_if(|trap| (trap.step, trap.is_after) == (step, is_after));
        if trap.is_some_and(|trap| trap.kills) {
            let seconds = if self.world().nodes.len() == 1 { 3 } else { 3600 };
            self.world().cause(Fault::Killed(node), Duration::from_secs(seconds));
            std::future::pending::<()>().await;
        }
        anyhow::ensure!(trap.is_none(), "on cue");
        Ok(())
    }

    /// Where the nodes that are up listen.
    fn addresses(&self) -> Vec<SocketAddr> {
        self.world().nodes.iter().filter_map(|node| node.address).collect()
    }

    fn address(&self, node: usize) -> SocketAddr {
        self.world().nodes[node].address.expect("the node should be up")
    }

    /// A game that has started, with seat 1 at node 0, seat 2 at node 1, and so on.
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

    /// The room's events, as clients are to see them.
    fn events(&self, room: RoomCode) -> Vec<Value> {
        self.world().log(room).iter().map(|stored| json!(stored.public)).collect()
    }

    async fn await_all_events(&self, room: RoomCode, clients: &mut [Client]) {
        let last = self.world().log(room).len() as u64;
        for client in clients {
            client.await_event(last).await;
        }
    }

    async fn until(&self, what: &str, holds: impl Fn() -> bool) {
        let deadline = Instant::now() + TIMEOUT;
        while !holds() {
            assert!(Instant::now() < deadline, "gave up waiting until {what}");
            sleep(Duration::from_millis(200)).await;
        }
    }

    /// Waits until the room's log shows `what`, without asking any node.
    async fn await_log(&self, room: RoomCode, what: &str, shows: impl Fn(&[Value]) -> bool) {
        self.until(&format!("the log shows {what}"), || shows(&self.events(room))).await;
    }
}

/// The step that appending `lines` is, for a trap.
fn step_in(lines: &[u8]) -> &'static str {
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
