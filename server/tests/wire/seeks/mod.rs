//! Seeks: rooms that the lobby lists while `match` fills them.

mod chat;
mod silence;

use serde_json::{Value, json};

use crate::harness::{Client, KEY_FLAGS, Server, rated, until, user_jwt};

fn seek(server: &Server, rules: Value) -> Client {
    server.enter(json!({"type": "match", "rules": rules}))
}

/// The codes of the seeks in the lobby.
fn seeks(server: &Server) -> Vec<String> {
    let lobby = server.get_json("/v1/rooms");
    let seeks = lobby["rooms"].as_array().unwrap().iter().filter(|room| room["seek"] == true);
    seeks.map(|seek| seek["room"].as_str().unwrap().to_owned()).collect()
}

#[test]
fn a_seek_is_listed_while_someone_waits_and_until_it_starts() {
    let server = Server::start();
    let leaver = seek(&server, json!({}));
    let room = leaver.room().to_owned();
    assert_eq!(seeks(&server), [&*room]);
    let mut spectator = server.watch(&room);
    drop(leaver);
    spectator.next_of("unseated");
    assert_eq!(server.get_json("/v1/rooms")["rooms"], json!([]));
    let late = server.connect().ask(json!({"type": "join", "room": room}));
    assert_eq!(late["code"], "no_such_room");

    let mut ann = seek(&server, json!({}));
    assert_eq!(seeks(&server), [&*room]);
    let mut bo = server.join(&room);
    ann.next_of("started");
    assert_eq!(server.get_json("/v1/rooms")["rooms"], json!([]));
    bo.act(json!({"type": "leave"}));
    ann.next_of("unseated");
    assert_eq!(server.get_json("/v1/rooms")["rooms"], json!([]));

    let cy = seek(&server, json!({}));
    assert_ne!(cy.room(), room);
    assert_eq!(seek(&server, json!({})).room(), cy.room());
}

#[test]
fn a_seek_counts_against_the_quota_of_someone_who_is_waiting_in_it() {
    let server = Server::with(&["--listed-per-address", "1", "--trusted-proxies", "127.0.0.1"]);
    let enter = |address, request| {
        let mut client = server.connect_from(address);
        client.act(request);
        client
    };
    let for_three = |size| json!({"type": "match", "rules": {"players": 3, "size": size}});
    let _public = enter("192.0.2.1", json!({"type": "create", "public": true}));
    let mut first = enter("192.0.2.1", for_three(4));
    let mut over_quota = enter("192.0.2.1", for_three(5));
    assert_eq!(seeks(&server), [first.room()]);

    let mut other = enter("192.0.2.2", for_three(4));
    first.act(json!({"type": "leave"}));
    other.next_of("unseated");
    over_quota.expect_nothing();
    until("both seeks are listed", || seeks(&server).len() == 2);
}

#[test]
fn a_seeks_game_is_not_public() {
    let server = Server::with(&KEY_FLAGS);
    let mut ann = server.enter_as("ann", json!({"type": "match"}));
    let _bo = server.enter_as("bo", json!({"type": "join", "room": ann.room()}));
    ann.act(json!({"type": "resign"}));
    server.archive(1);
    assert_eq!(server.get_json("/v1/players/ann/games")["games"], json!([]));
}

#[test]
fn joining_a_rated_seek_is_no_way_around_the_pause_for_walkouts() {
    let server = Server::with(&KEY_FLAGS);
    let rated_seek = || server.enter_as("bo", json!({"type": "match", "rules": rated()}));
    for _ in 0..3 {
        let bo = rated_seek();
        let mut ann = server.enter_as("ann", json!({"type": "join", "room": bo.room()}));
        ann.next_of("started");
        ann.act(json!({"type": "leave"}));
    }
    let bo = rated_seek();
    let join = json!({"type": "join", "room": bo.room()});
    assert_eq!(server.connect_as(&user_jwt("ann")).ask(join.clone())["why"], "too_many_walkouts");
    assert_eq!(server.connect().ask(join)["why"], "rated");
}

#[test]
fn each_presets_quick_rules_meet_what_the_page_asks_for() {
    let server = Server::start();
    for preset in server.get_json("/v1/info")["presets"].as_object().unwrap().keys() {
        let first_turn_ms = if preset == "gomoku-swap2" { 90_000 } else { 30_000 };
        let clock =
            json!({"initial_ms": 300_000, "increment_ms": 3000, "first_turn_ms": first_turn_ms});
        let page = seek(&server, json!({"preset": preset, "clock": clock}));
        assert_eq!(seek(&server, server.quick_rules(preset)).room(), page.room(), "{preset}");
    }
}
