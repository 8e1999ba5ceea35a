//! Timed games between players who act at random, through freezes, store outages and restarts.

use std::time::Duration;

use futures::future::join_all;
use inarow_protocol::{RoomCode, Timestamp};
use rand::prelude::*;
use serde_json::{Value, json};
use tokio::time::{Instant, sleep, timeout};

use super::client::Client;
use super::clock_checker::{CheckCounts, ClockChecker};
use super::state::Fault;
use super::{Sim, seeds, simulate};
use crate::table::stored::StoredEvent;

const PLAY_TIME: Duration = Duration::from_secs(90);
const FLAGS: &[&str] = &["--max-lag=100ms", "--room-idle=2s", "--away-grace=4s"];
/// The `--max-lag` in [`FLAGS`], plus a few ticks.
const TOLERANCE_MS: u64 = 160;

#[test]
fn clocks_are_fair_and_games_end_on_one_server() {
    check_seeds(1);
}

#[test]
fn clocks_are_fair_and_games_end_on_three_nodes() {
    check_seeds(3);
}

fn check_seeds(nodes: usize) {
    let mut all = CheckCounts::default();
    for seed in seeds(0..8) {
        let (checker, log) = run(seed, nodes);
        let counts = checker.assert_fair(&log);
        all.turns += counts.turns;
        all.excused += counts.excused;
        all.time_outs += counts.time_outs;
        all.claims += counts.claims;
    }
    println!("{all:?}");
    assert!(all.excused > 0 && all.time_outs > 0, "these seeds show too little: {all:?}");
}

#[test]
fn the_checker_detects_both_undercharging_and_overcharging() {
    let (mut checker, log) = run(0, 1);
    checker.faults.clear();
    assert!(checker.check(&log).unwrap_err().contains("gained time"));
    checker.faults.push((Fault::DiskFull, Timestamp(1000)..log.last().unwrap().public.at));
    assert!(checker.check(&log).unwrap_err().contains("charged too much"));
}

fn run(seed: u64, nodes: usize) -> (ClockChecker, Vec<StoredEvent>) {
    simulate(seed, nodes, FLAGS, async |sim| {
        let rules = random_rules(&mut sim.state().rng);
        let room = match seed % 3 {
            0 => play_out::<3>(&sim, rules).await,
            _ => play_out::<2>(&sim, rules).await,
        };
        let state = sim.state();
        (ClockChecker::new(&state, TOLERANCE_MS), state.log(room).to_vec())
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

/// Plays during random faults. Then everyone stops moving, and the game must end by itself.
async fn play_out<const N: usize>(sim: &Sim, rules: Value) -> RoomCode {
    let (room, mut players) = sim.game::<N>(rules).await;
    let end = Instant::now() + PLAY_TIME;
    let playing = join_all(players.iter_mut().map(|player| play(sim, player, end)));
    tokio::join!(playing, inject_faults(sim, end));

    let mut spectator = Client::default();
    let nodes = sim.addresses();
    let node = *nodes.choose(&mut sim.state().rng).unwrap();
    let joined = spectator.enter(node, json!({"type": "join", "room": room, "watch": true})).await;
    assert_eq!(joined["type"], "joined", "{joined}");
    let is_over = || {
        let state = sim.state();
        let status = state.log(room).iter().rev().find_map(|stored| stored.public.event.status());
        status.is_some_and(|status| status.phase.is_over())
    };
    let mut everyone = Vec::from_iter(players.iter_mut().chain([&mut spectator]));
    tokio::select! {
        () = sim.until("the game is over", is_over) => room,
        _ = join_all(everyone.iter_mut().map(|client| client.idle(Duration::from_secs(3600)))) => unreachable!(),
    }
}

/// Injects random faults until `end`. They may overlap on a single server, but not in a cluster.
async fn inject_faults(sim: &Sim, end: Instant) {
    let nodes = sim.state().nodes.len();
    loop {
        let pause = sim.state().random_millis(2500..12_000);
        let remaining =
            if nodes == 1 { Duration::ZERO } else { sim.state().time_until_faults_end() };
        if Instant::now() + remaining + pause >= end {
            break;
        }
        sleep(remaining + pause).await;
        let mut state = sim.state();
        let (node, time) = (state.rng.random_range(0..nodes), state.random_millis(100..14_000));
        let faults = match (nodes, state.rng.random_range(0..8)) {
            (_, 0) => vec![Fault::StoreUnresponsive],
            (_, 1) => vec![Fault::Frozen(node)],
            (_, 2) => vec![Fault::Killed(node)],
            (_, 3) => (0..nodes).map(Fault::Killed).collect(),
            (_, 4) => (0..nodes).map(Fault::Frozen).collect(),
            (1, _) | (_, 5) => vec![Fault::DiskFull],
            (_, _) => vec![Fault::CutOff(node)],
        };
        // Make a single node's fault long enough to outlast the time for which its players are
        // excused.
        let affects_one_node = nodes > 1
            && !matches!(faults[..], [Fault::StoreUnresponsive | Fault::DiskFull] | [_, _, ..]);
        let time = if affects_one_node { 2 * time } else { time };
        faults.into_iter().for_each(|fault| state.inject(fault, time));
    }
    let remaining = sim.state().time_until_faults_end();
    sleep(remaining + Duration::from_secs(3)).await;
}

async fn play(sim: &Sim, player: &mut Client, end: Instant) {
    let mut rng = StdRng::seed_from_u64(sim.state().rng.random());
    while Instant::now() < end {
        let longest_ms = if rng.random_bool(0.05) { 12_000 } else { 1500 };
        player.idle(Duration::from_millis(rng.random_range(0..longest_ms))).await;
        let reply_timeout = Duration::from_secs(*[2, 30].choose(&mut rng).unwrap());
        if timeout(reply_timeout, act(sim, player, &mut rng)).await.is_err() {
            player.disconnect();
        }
    }
    if rng.random() {
        player.disconnect();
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
        0..3 => return player.disconnect(),
        3..9 => json!({"type": "chat", "text": "hurry"}),
        9..12 => json!({"type": "offer", "what": "undo"}),
        13..16 => json!({"type": "claim", "seat": rng.random_range(1..4)}),
        12 if rng.random_bool(0.3) => json!({"type": "resign"}),
        _ => player.unique_move(&player.seq.into()),
    };
    if player.ask(request).await["code"] == "game_over" {
        player.ask(json!({"type": "offer", "what": "rematch"})).await;
    }
}
