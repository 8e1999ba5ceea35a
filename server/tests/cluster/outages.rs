//! What players and operators see of one failure. The times that are printed are for the manual.

use std::time::{Duration, Instant};

use serde_json::json;

use crate::harness::{Server, Signal, assert_refused, let_pass, mark, play, until};
use crate::rig::{Nats, Relay, game_across, nodes};

#[test]
fn a_killed_nodes_player_plays_on_at_another() {
    let nats = Nats::cluster();
    let [doomed, other, spare] = nodes(&nats, &[]);
    let mut players = game_across([&doomed, &other], json!({}));
    play(&mut players, &[(1, 0, 0), (2, 1, 1)]);
    let [ann, mut bo] = players;

    let killed = Instant::now();
    doomed.signal(Signal::KILL);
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
    let nats = Nats::lone();
    let [doomed, other] = nodes(&nats, &["--away-grace", "0s"]);
    let [_ann, mut bo] = game_across([&doomed, &other], json!({}));
    doomed.signal(Signal::KILL);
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
    // Less than an election takes.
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
    let flag = bo.next_of("retired");
    assert_eq!(json!([flag["seat"], flag["reason"]]), json!([1, "timeout"]));
    assert_eq!(ann.next_of("retired"), flag);
}

/// Asserts that `node` refuses clearly from now on, and works again after `mend`.
fn refuses_until(node: &Server, break_it: impl FnOnce(), mend: impl FnOnce()) {
    let mut players = node.game::<2>(json!({}));
    let room = players[0].room().to_owned();
    break_it();
    until("the node is unready", || node.get("/readyz").status() == 503);
    assert_eq!(node.get("/healthz").status(), 200);
    assert_eq!(node.get(&format!("/v1/rooms/{room}")).status(), 503);
    assert_refused(&players[0].ask(mark(0, 0)), "unavailable", None);
    let join = json!({"type": "join", "room": room, "watch": true});
    for request in [json!({"type": "create"}), json!({"type": "match"}), join] {
        assert_refused(&node.connect().ask(request), "unavailable", None);
    }

    mend();
    until("the node is ready", || node.get("/readyz").status() == 200);
    play(&mut players, &[(1, 1, 1), (2, 0, 0)]);
    node.enter(json!({"type": "match"}));
}

#[test]
fn a_node_outlives_its_only_nats_server() {
    let nats = std::cell::RefCell::new(Nats::lone());
    let [node] = nodes(&nats.borrow(), &[]);
    refuses_until(&node, || nats.borrow_mut().kill(0), || nats.borrow_mut().revive(0));
}

#[test]
fn a_node_outlives_being_cut_off() {
    let nats = Nats::lone();
    let relay = Relay::to(nats.address(0));
    refuses_until(&Server::launch(relay.url(), &[]), || relay.cut(), || relay.mend());
}

#[test]
fn a_node_leaves_a_nats_server_that_is_cut_off_from_the_rest() {
    let nats = Nats::cluster();
    let [other] = nodes(&nats, &[]);
    // While the second way is cut, the node can only connect to server 0.
    let way_out = Relay::to(nats.address(1));
    way_out.cut();
    let node = Server::launch(&format!("nats://{},{}", nats.address(0), way_out.url()), &[]);
    way_out.mend();
    let [ann, _bo] = game_across([&node, &other], json!({}));

    nats.links(0).for_each(Relay::cut);
    until("the node notices", || node.log().contains("the store does not answer"));
    until("it has moved", || node.log().contains("the store answers again"));
    until("it serves", || node.get(&format!("/v1/rooms/{}", ann.room())).status() == 200);
}

#[test]
fn a_frozen_nodes_player_is_not_charged_for_it_at_another() {
    let nats = Nats::lone();
    let [frozen, other] = nodes(&nats, &[]);
    let [ann, mut bo] = game_across([&frozen, &other], json!({"clock": {"initial_ms": 5000}}));
    frozen.freeze();
    assert_eq!(bo.next_of("presence")["online"], false);
    let mut ann = other.enter(ann.resumption());
    ann.send(mark(0, 0));
    assert_eq!(bo.next_of("moved")["seat"], 1);
}

#[test]
fn a_restart_of_every_node_is_excused_but_brings_back_no_lost_game() {
    let nats = Nats::lone();
    let [mut node] = nodes(&nats, &["--room-idle", "10ms"]);
    let abandon =
        |ms: u32| node.game::<2>(json!({"clock": {"initial_ms": ms}}))[0].room().to_owned();
    let (lost, running) = (abandon(1000), abandon(9000));
    until("no room is left", || node.metric("inarow_rooms") == 0.0);
    let_pass(Duration::from_secs(3));
    node.signal(Signal::KILL);
    let_pass(Duration::from_secs(7));
    node.restart();
    let states =
        [running, lost].map(|room| node.snapshot(&room)["state"]["status"]["state"].take());
    assert_eq!(states, ["playing", "won"]);
}
