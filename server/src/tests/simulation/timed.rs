//! Timed games among careless players, through freezes, store outages and restarts.

use std::time::Duration;

use futures::future::join_all;
use inarow_protocol::{RoomCode, Timestamp};
use rand::prelude::*;
use serde_json::{Value, json};
use tokio::time::{Instant, sleep, timeout};

use super::audit::{Tally, Truth};
use super::client::Client;
use super::world::Fault;
use super::{Sim, seeds, simulate};
use crate::table::stored::StoredEvent;

const PLAY: Duration = Duration::from_secs(90);
const FLAGS: &[&str] = &["--max-lag=100ms", "--room-idle=2s", "--away-grace=4s"];
/// The lag above, and a few ticks.
const NOISE_MS: u64 = 160;

#[test]
fn clocks_are_fair_and_games_end_on_one_server() {
    audit_runs(1);
}

#[test]
fn clocks_are_fair_and_games_end_on_three_nodes() {
    audit_runs(3);
}

fn audit_runs(nodes: usize) {
    let mut all = Tally::default();
    for seed in seeds(0..8) {
        let (truth, log) = run(seed, nodes);
        let tally = truth.assert_fair(&log);
        all.turns += tally.turns;
        all.excused += tally.excused;
        all.time_outs += tally.time_outs;
        all.claims += tally.claims;
    }
    println!("{all:?}");
    assert!(all.excused > 0 && all.time_outs > 0, "these seeds show too little: {all:?}");
}

#[test]
fn the_audit_finds_time_that_is_excused_for_nothing_and_downtime_that_is_charged() {
    let (mut truth, log) = run(0, 1);
    truth.faults.clear();
    assert!(truth.audit(&log).unwrap_err().contains("gained time"));
    truth.faults.push((Fault::DiskFull, Timestamp(1000)..log.last().unwrap().public.at));
    assert!(truth.audit(&log).unwrap_err().contains("charged too much"));
}

fn run(seed: u64, nodes: usize) -> (Truth, Vec<StoredEvent>) {
    simulate(seed, nodes, FLAGS, async |sim| {
        let rules = random_rules(&mut sim.world().rng);
        let room = match seed % 3 {
            0 => play_out::<3>(&sim, rules).await,
            _ => play_out::<2>(&sim, rules).await,
        };
        let world = sim.world();
        (Truth::of(&world, NOISE_MS), world.log(room).to_vec())
    })
}

fn random_rules(rng: &mut StdRng) -> Value {
    let clock = json!({
        "initial_ms": rng.random_range(4000..30_000),
        "increment_ms": 500 * rng.random_range(0..5),
        "first_turn_ms": rng.random_bool(0.4).then_some(8000),
        "turn_ms": rng.random_bool(0.3).then_some(10_000),
    });
    json!({"size": 100_000, "undo": "free", "wait_for_all": rng.random_bool(0.5), "clock": clock})
}

/// Plays through the trouble. Then nobody moves any more, and the game must end by itself.
async fn play_out<const N: usize>(sim: &Sim, rules: Value) -> RoomCode {
    let (room, mut players) = sim.game::<N>(rules).await;
    let end = Instant::now() + PLAY;
    let playing = join_all(players.iter_mut().map(|player| play(sim, player, end)));
    tokio::join!(playing, make_trouble(sim, end));

    let mut spectator = Client::default();
    let nodes = sim.addresses();
    let node = *nodes.choose(&mut sim.world().rng).unwrap();
    let joined = spectator.enter(node, json!({"type": "join", "room": room, "watch": true})).await;
    assert_eq!(joined["type"], "joined", "{joined}");
    let is_over = || {
        let world = sim.world();
        let status = world.log(room).iter().rev().find_map(|stored| stored.public.event.status());
        status.is_some_and(|status| status.phase.is_over())
    };
    let mut everyone = Vec::from_iter(players.iter_mut().chain([&mut spectator]));
    tokio::select! {
        () = sim.until("the game is over", is_over) => room,
        _ = join_all(everyone.iter_mut().map(|client| client.idle(Duration::from_secs(3600)))) => unreachable!(),
    }
}

/// On one server faults may overlap. In a cluster each is over before the next begins.
async fn make_trouble(sim: &Sim, end: Instant) {
    let nodes = sim.world().nodes.len();
    loop {
        let pause = sim.world().millis(2500..12_000);
        let rest = if nodes == 1 { Duration::ZERO } else { sim.world().until_calm() };
        if Instant::now() + rest + pause >= end {
            break;
        }
        sleep(rest + pause).await;
        let mut world = sim.world();
        let (node, time) = (world.rng.random_range(0..nodes), world.millis(100..14_000));
        let faults = match (nodes, world.rng.random_range(0..8)) {
            (_, 0) => vec![Fault::StoreStuck],
            (_, 1) => vec![Fault::Frozen(node)],
            (_, 2) => vec![Fault::Killed(node)],
            (_, 3) => (0..nodes).map(Fault::Killed).collect(),
            (_, 4) => (0..nodes).map(Fault::Frozen).collect(),
            (1, _) | (_, 5) => vec![Fault::DiskFull],
            (_, _) => vec![Fault::CutOff(node)],
        };
        // One node's trouble can outlast the time for which its players are excused.
        let is_one_of_many =
            nodes > 1 && !matches!(faults[..], [Fault::StoreStuck | Fault::DiskFull] | [_, _, ..]);
        let time = if is_one_of_many { 2 * time } else { time };
        faults.into_iter().for_each(|fault| world.cause(fault, time));
    }
    let rest = sim.world().until_calm();
    sleep(rest + Duration::from_secs(3)).await;
}

async fn play(sim: &Sim, player: &mut Client, end: Instant) {
    let mut rng = StdRng::seed_from_u64(sim.world().rng.random());
    while Instant::now() < end {
        let longest_ms = if rng.random_bool(0.05) { 12_000 } else { 1500 };
        player.idle(Duration::from_millis(rng.random_range(0..longest_ms))).await;
        let patience = Duration::from_secs(*[2, 30].choose(&mut rng).unwrap());
        if timeout(patience, act(sim, player, &mut rng)).await.is_err() {
            player.hang_up();
        }
    }
    if rng.random() {
        player.hang_up();
    }
}

async fn act(sim: &Sim, player: &mut Client, rng: &mut StdRng) {
    if !player.is_connected() {
        if let Some(&node) = sim.addresses().choose(rng) {
            player.resume(node).await;
        }
        return;
    }
    let request = match rng.random_range(0..40) {
        0..3 => return player.hang_up(),
        3..9 => json!({"type": "chat", "text": "hurry"}),
        9..12 => json!({"type": "offer", "what": "undo"}),
        13..16 => json!({"type": "claim", "seat": rng.random_range(1..4)}),
        12 if rng.random_bool(0.3) => json!({"type": "resign"}),
        _ => player.fresh_move(&player.seq.into()),
    };
    if player.ask(request).await["code"] == "game_over" {
        player.ask(json!({"type": "offer", "what": "rematch"})).await;
    }
}
