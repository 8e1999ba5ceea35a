//! The lobby and matchmaking, across nodes.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::json;

use crate::harness::{KEY_FLAGS, Server, Signal, rated, until, user_jwt};
use crate::support::{Nats, nodes};

fn lobby(node: &Server) -> Vec<String> {
    let (mut rooms, mut after) = (Vec::new(), String::new());
    loop {
        let page = node.get_json(&format!("/v1/rooms?after={after}"));
        let listed = page["rooms"].as_array().unwrap().iter();
        rooms.extend(listed.map(|entry| entry["room"].as_str().unwrap().to_owned()));
        let Some(next) = page["next"].as_str() else { return rooms };
        after = next.to_owned();
    }
}

#[test]
fn every_node_lists_every_public_room_once() {
    let nats = Nats::single();
    let nodes: [_; 3] = nodes(&nats, &[]);
    let create = |node: &Server| node.enter(json!({"type": "create", "public": true}));
    let creators: Vec<_> = nodes.iter().cycle().take(60).map(create).collect();
    let _guest = nodes[1].join(creators[0].room());
    let _private = nodes[0].create(json!({}));

    let public: BTreeSet<_> = creators.iter().map(|creator| creator.room()).collect();
    for node in &nodes {
        until("the lobby is whole", || lobby(node).iter().eq(&public));
    }
    nodes[2].signal(Signal::KILL);
    until("a dead node's rooms are unlisted", || lobby(&nodes[0]).len() == 40);
}

#[test]
fn seekers_on_several_nodes_all_get_a_game() {
    let nats = Nats::cluster();
    let nodes: [_; 3] = nodes(&nats, &[]);
    let mut seekers: Vec<_> = nodes.iter().cycle().take(120).map(Server::connect).collect();
    for seeker in &mut seekers {
        seeker.send(json!({"type": "match"}));
    }

    let mut seats = BTreeMap::<_, BTreeSet<_>>::new();
    for seeker in &mut seekers {
        if seeker.next_of("joined")["state"]["game"] == 0 {
            seeker.next_of("started");
        }
        seats.entry(seeker.room().to_owned()).or_default().insert(seeker.seat());
    }
    assert_eq!(seats.into_values().collect::<Vec<_>>(), vec![BTreeSet::from([1, 2]); 60]);
}

#[test]
fn a_seek_is_listed_and_joined_on_any_node_and_its_chat_stays_with_its_players() {
    let nats = Nats::single();
    let [first, second] = nodes(&nats, &[]);
    let leaver = first.enter(json!({"type": "match"}));
    let room = leaver.room().to_owned();
    until("the seek is listed", || lobby(&second) == [&*room]);
    let mut spectator = second.watch(&room);
    drop(leaver);
    spectator.next_of("unseated");
    until("the empty seek is unlisted", || lobby(&second).is_empty());

    let mut ann = first.enter(json!({"type": "match"}));
    let mut bo = second.join(&room);
    ann.act(json!({"type": "chat", "text": "secret"}));
    assert_eq!(bo.next_of("said")["text"], "secret");
    assert_eq!(spectator.next_of("said")["text"], "");
    assert_eq!([lobby(&first).len(), lobby(&second).len()], [0, 0]);

    let cy = second.enter(json!({"type": "match"}));
    assert_eq!(first.enter(json!({"type": "match"})).room(), cy.room());
}

#[test]
fn a_dead_nodes_seeker_loses_the_seat() {
    let nats = Nats::single();
    let [to_kill, other] = nodes(&nats, &[]);
    let stale_seeker = to_kill.enter(json!({"type": "match"}));
    let mut spectator = other.watch(stale_seeker.room());
    to_kill.signal(Signal::KILL);
    assert_eq!(spectator.next()["type"], "unseated");
    assert_eq!(other.enter(json!({"type": "match"})).seat(), 1);
}

#[test]
fn walkouts_on_one_node_pause_rated_matches_on_another() {
    let nats = Nats::single();
    let nodes: [_; 2] = nodes(&nats, &KEY_FLAGS);
    let seek = || json!({"type": "match", "rules": rated()});
    for _ in 0..3 {
        let [mut ann, _bo] = ["ann", "bo"].map(|id| nodes[0].enter_as(id, seek()));
        ann.next_of("started");
        ann.act(json!({"type": "leave"}));
    }
    assert_eq!(nodes[1].connect_as(&user_jwt("ann")).ask(seek())["why"], "too_many_walkouts");
    nodes[1].enter_as("bo", seek());
}
