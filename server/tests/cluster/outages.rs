//! What players and operators see when one thing fails. The docs quote the times that these tests
//! print.

use std::time::{Duration, Instant};

use serde_json::json;

use crate::harness::{Server, Signal, assert_refused, mark, play, sleep_for, until};
use crate::support::{Nats, Relay, game_across, nodes};

#[test]
fn a_killed_nodes_player_plays_on_at_another() {
    let nats = Nats::cluster();
    let [to_kill, other, spare] = nodes(&nats, &[]);
    let mut players = game_across([&to_kill, &other], json!({}));
    play(&mut players, &[(1, 0, 0), (2, 1, 1)]);
    let [ann, mut bo] = players;

    let killed = Instant::now();
    to_kill.signal(Signal::KILL);
    let mut ann = spare.enter(
        json!({"type": "join", "room": ann.room(), "token": ann.token(), "since": ann.seq()}),
    );
    ann.send(mark(2, 2));
    let moved = bo.next_of("moved");
    println!("playing again {:.2?} after a node was killed", killed.elapsed());
    assert_eq!(ann.next_of("moved"), moved);
}

#[test]
fn a_killed_nodes_seats_go_offline_and_can_be_claimed() {
    let nats = Nats::single();
    let [to_kill, other] = nodes(&nats, &["--away-grace", "0s"]);
    let [_ann, mut bo] = game_across([&to_kill, &other], json!({}));
    to_kill.signal(Signal::KILL);
    assert_eq!(
        bo.next(),
        json!({"type": "presence", "seq": 5, "seat": 1, "online": false, "claim_in_ms": 0})
    );
    assert_eq!(bo.ask(json!({"type": "claim", "seat": 1}))["status"]["winner"], 2);
}

#[test]
fn nobody_loses_on_time_for_a_leaders_death() {
    let mut nats = Nats::cluster();
    let [first, second] = nodes(&nats, &[]);
    let inspector = nats.inspect();
    // The clock has less time than a NATS leader election takes.
    let mut ann = first.create(json!({"clock": {"initial_ms": 3000}}));
    let leader = inspector.leader(ann.room());
    let mut bo = second.join(ann.room());
    ann.next_of("started");

    let killed = Instant::now();
    nats.kill(leader);
    ann.send(mark(0, 0));
    assert_eq!(bo.next_of("moved")["seat"], 1);
    println!("playing again {:.2?} after a NATS leader was killed", killed.elapsed());
    bo.send(mark(1, 1));
    assert_eq!(bo.next_of("moved")["status"]["turn"], 1);

    // The clocks still run.
    let time_out = bo.next_of("retired");
    assert_eq!(json!([time_out["seat"], time_out["reason"]]), json!([1, "timeout"]));
    assert_eq!(ann.next_of("retired"), time_out);
}

/// Asserts that `node` answers `unavailable` after `fail`, and works again after `restore`.
fn assert_outage_and_recovery(node: &Server, fail: impl FnOnce(), restore: impl FnOnce()) {
    let mut players = node.game::<2>(json!({}));
    let room = players[0].room().to_owned();
    fail();
    until("the node is unready", || node.get("/readyz").status() == 503);
    assert_eq!(node.get("/healthz").status(), 200);
    assert_eq!(node.get(&format!("/v1/rooms/{room}")).status(), 503);
    assert_refused(&players[0].ask(mark(0, 0)), "unavailable", None);
    let join = json!({"type": "join", "room": room, "watch": true});
    for request in [json!({"type": "create"}), json!({"type": "match"}), join] {
        assert_refused(&node.connect().ask(request), "unavailable", None);
    }

    restore();
    until("the node is ready", || node.get("/readyz").status() == 200);
    play(&mut players, &[(1, 1, 1), (2, 0, 0)]);
    node.enter(json!({"type": "match"}));
}

#[test]
fn a_node_outlives_its_only_nats_server() {
    let nats = std::cell::RefCell::new(Nats::single());
    let [node] = nodes(&nats.borrow(), &[]);
    assert_outage_and_recovery(
        &node,
        || nats.borrow_mut().kill(0),
        || nats.borrow_mut().restart(0),
    );
}

#[test]
fn a_node_outlives_being_cut_off() {
    let nats = Nats::single();
    let relay = Relay::to(nats.address(0));
    assert_outage_and_recovery(
        &Server::launch(relay.url(), &[]),
        || relay.cut(),
        || relay.restore(),
    );
}

#[test]
fn a_node_leaves_a_nats_server_that_is_cut_off_from_the_rest() {
    let nats = Nats::cluster();
    let [other] = nodes(&nats, &[]);
    // While this relay is cut, the node can only connect to server 0.
    let second_relay = Relay::to(nats.address(1));
    second_relay.cut();
    let node = Server::launch(&format!("nats://{},{}", nats.address(0), second_relay.url()), &[]);
    second_relay.restore();
    let [ann, _bo] = game_across([&node, &other], json!({}));

    nats.relays_of(0).for_each(Relay::cut);
    until("the node notices", || node.log().contains("the store does not answer"));
    until("it has moved", || node.log().contains("the store answers again"));
    until("it serves", || node.get(&format!("/v1/rooms/{}", ann.room())).status() == 200);
}

#[test]
fn a_frozen_nodes_player_is_not_charged_for_it_at_another() {
    let nats = Nats::single();
    let [frozen, other] = nodes(&nats, &[]);
    let [ann, mut bo] = game_across([&frozen, &other], json!({"clock": {"initial_ms": 5000}}));
    frozen.freeze();
    assert_eq!(bo.next_of("presence")["online"], false);
    let mut ann = other.enter(ann.resume_request());
    ann.send(mark(0, 0));
    assert_eq!(bo.next_of("moved")["seat"], 1);
}

#[test]
fn a_restart_of_every_node_is_excused_but_brings_back_no_lost_game() {
    let nats = Nats::single();
    let [mut node] = nodes(&nats, &["--room-idle", "10ms"]);
    let abandon =
        |ms: u32| node.game::<2>(json!({"clock": {"initial_ms": ms}}))[0].room().to_owned();
    let (lost, running) = (abandon(1000), abandon(9000));
    until("no room is left", || node.metric("inarow_rooms") == 0.0);
    sleep_for(Duration::from_secs(3));
    node.signal(Signal::KILL);
    sleep_for(Duration::from_secs(7));
    node.restart();
    let states =
        [running, lost].map(|room| node.snapshot(&room)["state"]["status"]["state"].take());
    assert_eq!(states, ["playing", "won"]);
}
