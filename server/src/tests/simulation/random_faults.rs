//! Players send concurrent requests during random faults. Everything they saw is then checked
//! against the log.

use std::sync::Arc;
use std::time::Duration;

use futures::future::{OptionFuture, join_all};
use inarow_protocol::RoomCode;
use rand::prelude::*;
use serde_json::{Value, json};
use tokio::time::{Instant, sleep, timeout_at};

use super::broker::NodeBroker;
use super::client::{Client, Exchange};
use super::clock_checker::ClockChecker;
use super::state::Fault;
use super::{Sim, is_online, seeds, simulate};
use crate::base::time::Time;
use crate::store::{Log, SharedLog, UnreadableEntry};

const NODES: usize = 3;
const FAULT_PERIOD: Duration = Duration::from_secs(40);
const PLAYERS: usize = 4;
/// The longest that lost and late messages can delay a turn.
const TOLERANCE_MS: u64 = 8000;

#[test]
fn random_faults_never_fork_a_room_lose_or_repeat_an_event_or_lock_a_player_out() {
    for seed in seeds(0..6) {
        let rules = match seed % 2 {
            0 => json!({"size": 100_000, "turns": "free"}),
            _ => json!({"size": 100_000, "clock": {"initial_ms": 600_000, "increment_ms": 1000}}),
        };
        simulate(seed, NODES, &[], async |sim| play_and_check(sim, rules, seed % 3 == 2).await);
    }
}

async fn play_and_check(sim: Sim, rules: Value, is_rewritten: bool) {
    let is_timed = rules["clock"].is_object();
    let (room, mut players) = sim.game::<PLAYERS>(rules).await;

    let end = Instant::now() + FAULT_PERIOD;
    let playing = join_all(players.iter_mut().map(|player| play(&sim, player, end)));
    let rewriting = OptionFuture::from(is_rewritten.then(|| keep_rewriting(&sim, room, end)));
    tokio::join!(playing, inject_faults(&sim, end), rewriting);

    let is_everyone_offline = |events: &[Value]| !(1..=PLAYERS).any(|seat| is_online(events, seat));
    sim.await_log(room, "that everyone has gone", is_everyone_offline).await;
    assert_all_can_play(&sim, room, &mut players).await;
    check_states(&sim, room).await;

    let log = sim.events(room);
    assert!(log.iter().zip(1..).all(|(event, seq)| event["seq"] == seq), "the log has forked");
    players.iter().for_each(|player| check_history(player, &log));
    if is_timed {
        let state = sim.state();
        ClockChecker::new(&state, TOLERANCE_MS).assert_fair(state.log(room));
    }
}

/// Rewrites each entry that has chat or a move, as an erasure would, but only adds a space to its
/// JSON.
async fn keep_rewriting(sim: &Sim, room: RoomCode, end: Instant) {
    let log = SharedLog::new(Arc::new(NodeBroker { sim: sim.clone(), node: 0 }), Time::start());
    let mut edit = |lines: &[u8]| {
        let is_wanted = [&br#"{"type":"said""#[..], br#"{"type":"moved""#]
            .iter()
            .any(|start| lines.starts_with(start));
        is_wanted.then(|| [b" ", lines].concat())
    };
    while Instant::now() < end {
        if let Ok(Err(error)) = timeout_at(end, log.rewrite(room, &mut edit)).await {
            assert!(!error.is::<UnreadableEntry>(), "{error}");
        }
        sleep(Duration::from_millis(100)).await;
    }
    assert!(sim.state().notes.all.len() > 3, "hardly anything was rewritten");
}

/// Injects random faults until `end`, and returns once the last is over.
async fn inject_faults(sim: &Sim, end: Instant) {
    let rate = sim.state().rng.random_range(0.01..0.2);
    sim.state().fault_rate = rate;
    while Instant::now() < end {
        let pause = sim.state().random_millis(2000..15_000);
        sleep(pause.min(end - Instant::now())).await;
        let mut state = sim.state();
        let (node, time) = (state.rng.random_range(0..NODES), state.random_millis(100..18_000));
        match state.rng.random_range(0..3) {
            0 => state.inject(Fault::StoreUnresponsive, time / 2),
            1 => state.inject(Fault::CutOff(node), time),
            _ => state.nodes[node].cut_after_append = Some(time),
        }
    }
    sim.state().fault_rate = 0.0;
    sim.state().nodes.iter_mut().for_each(|node| node.cut_after_append = None);
    // Wait long enough for the nodes to recover, and for the last delayed append to be stored.
    let remaining = sim.state().time_until_faults_end();
    sleep(remaining + Duration::from_secs(5)).await;
}

async fn play(sim: &Sim, player: &mut Client, end: Instant) {
    let mut rng = StdRng::seed_from_u64(sim.state().rng.random());
    while Instant::now() < end {
        let pause = Duration::from_millis(rng.random_range(0..500));
        if !player.is_connected() {
            sleep(pause).await;
            resume(sim, player, &mut rng).await;
            continue;
        }
        for _ in 0..rng.random_range(1..4) {
            let text = format!("line {}", player.exchanges.len());
            let request = match rng.random_range(0..10) {
                0..6 => player.unique_move(&player.seq.into()),
                6..8 => json!({"type": "chat", "text": text}),
                8 => json!({"type": "offer", "what": "undo", "seen": player.seq}),
                _ => json!({"type": "ping"}),
            };
            player.send(request).await;
        }
        if rng.random_bool(0.1) {
            player.disconnect();
        }
        player.await_answers().await;
        player.idle(pause).await;
    }
    player.disconnect();
}

/// Rejoins at a random node, and retries a move whose reply was lost. The retry uses another cell,
/// so that only its `seen` can stop it from counting twice.
async fn resume(sim: &Sim, player: &mut Client, rng: &mut StdRng) {
    let last_move = player.exchanges.iter().rfind(|asked| asked.request["type"] == "move");
    let lost = last_move.filter(|asked| asked.answer.is_null());
    let seen = lost.map(|asked| asked.request["seen"].clone());
    let answer = player.resume(*sim.addresses().choose(rng).unwrap()).await;
    assert!(answer["type"] != "error" || answer["code"] == "unavailable", "{answer}");
    if let Some(seen) = seen {
        player.ask(player.unique_move(&seen)).await;
    }
}

/// Asserts that after the faults every player can rejoin and move.
async fn assert_all_can_play(sim: &Sim, room: RoomCode, players: &mut [Client]) {
    for (player, node) in players.iter_mut().zip(sim.addresses().iter().cycle()) {
        assert_eq!(player.resume(*node).await["type"], "joined");
    }
    let mut have_moved = [false; PLAYERS];
    for index in (0..PLAYERS).cycle().take(2 * PLAYERS) {
        sim.await_all_events(room, players).await;
        let player = &mut players[index];
        let answer = player.ask(player.unique_move(&player.seq.into())).await;
        have_moved[index] |= answer["type"] == "moved";
    }
    assert_eq!(have_moved, [true; PLAYERS]);
    sim.await_all_events(room, players).await;
}

async fn check_states(sim: &Sim, room: RoomCode) {
    let mut states = Vec::new();
    for node in sim.addresses() {
        let watch = json!({"type": "join", "room": room, "watch": true});
        let mut joined = Client::default().enter(node, watch).await;
        assert_eq!(joined["seq"], sim.events(room).len());
        // Ignore the clocks, which keep running between one node's reply and the next.
        joined["state"]["status"]["clocks_ms"].take();
        states.push(joined["state"].take());
    }
    assert!(states.iter().all(|state| *state == states[0]), "the nodes disagree: {states:?}");
}

fn check_history(player: &Client, log: &[Value]) {
    for event in &player.events {
        assert_eq!(*event, log[event["seq"].as_u64().unwrap() as usize - 1]);
    }
    assert!(player.close_codes.iter().all(|&code| code == 1013), "{:?}", player.close_codes);

    let own: Vec<_> = log.iter().filter(|event| event["seat"] == player.joined["seat"]).collect();
    for Exchange { request, answer } in &player.exchanges {
        let unique_field = match request["type"].as_str().unwrap() {
            "move" => "col",
            "chat" => "text",
            _ => continue,
        };
        let stored: Vec<_> =
            own.iter().filter(|event| event[unique_field] == request[unique_field]).collect();
        match answer["type"].as_str() {
            Some("error") => assert!(stored.is_empty(), "{request} got {answer}, yet is stored"),
            Some(_) => assert_eq!(stored, [&answer], "{request} should be stored once"),
            None => assert!(stored.len() <= 1, "{request} is stored twice"),
        }
    }

    let moves: Vec<_> = own.iter().filter(|event| event["type"] == "moved").collect();
    for pair in moves.windows(2) {
        let request = &player.exchanges[pair[1]["col"].as_u64().unwrap() as usize / 2].request;
        assert!(request["seen"].as_u64() >= pair[0]["seq"].as_u64(), "{request} was stale");
    }
}
