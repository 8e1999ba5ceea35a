//! The lists that a connection gets after `subscribe`.

use serde_json::{Value, json};

use super::join;
use crate::harness::{
    Client, KEY_FLAGS, Server, Tournament, assert_refused, mark, until, user_jwt,
};

const DAY_MS: u64 = 24 * 60 * 60 * 1000;

fn subscribe(mut client: Client, lobby: bool) -> Client {
    let answer = client.ask(json!({"type": "subscribe", "lobby": lobby}));
    assert_eq!(answer, json!({"type": "subscribed"}));
    client
}

#[test]
fn the_lobby_is_sent_as_it_changes_with_open_rooms_first_and_none_that_is_deserted() {
    let server = Server::start();
    let mut lists = subscribe(server.connect(), true);
    assert_eq!(
        lists.next(),
        json!({"type": "lobby", "rooms": [], "more": false, "tournaments": []})
    );

    let open_public = || server.enter(json!({"type": "create", "public": true}));
    let (playing, open, deserted) = (open_public(), open_public(), open_public());
    let _others = (server.join(playing.room()), server.create(json!({})));
    lists.next_where(|list| list["rooms"].as_array().unwrap().len() == 3);
    drop(deserted);
    let list = lists.next_where(|list| list["rooms"].as_array().unwrap().len() == 2);
    assert_eq!(
        [&list["rooms"][0]["room"], &list["rooms"][1]["room"]],
        [open.room(), playing.room()]
    );
}

#[test]
fn a_lobby_that_is_off_is_empty_and_a_room_takes_no_subscription() {
    let server = Server::with(&["--lobby", "off"]);
    let mut ann = server.enter(json!({"type": "create", "public": true}));
    assert_eq!(subscribe(server.connect(), true).next()["rooms"], json!([]));
    assert_refused(&ann.ask(json!({"type": "subscribe"})), "already_in_room", None);
}

#[test]
fn a_player_who_is_away_sees_whose_turn_it_is_and_until_when() {
    let server = Server::with(&KEY_FLAGS);
    let mut lists = subscribe(server.connect_as(&user_jwt("bo")), false);
    assert_eq!(lists.next(), json!({"type": "mine", "rooms": [], "tournaments": []}));

    let rules = json!({"clock": {"turn_ms": DAY_MS}});
    let mut ann = server.enter_as("ann", json!({"type": "create", "rules": rules}));
    drop(server.enter_as("bo", join(ann.room())));
    ann.next_of("presence");
    let turn_is = |seat: u8| move |list: &Value| list["rooms"][0]["status"]["turn"] == seat;
    lists.next_where(turn_is(1));
    ann.send(mark(0, 0));
    let moved_at = ann.next_with_time()["at"].as_u64().unwrap();
    let listed = &lists.next_where(turn_is(2))["rooms"][0];
    assert!(listed["turn_ends_at"].as_u64().unwrap().abs_diff(moved_at + DAY_MS) < 5000);

    ann.ask(json!({"type": "resign"}));
    lists.next_where(|list| list["rooms"] == json!([]));
}

#[test]
fn a_status_is_found_behind_many_later_events_without_loading_the_room() {
    let server = Server::with_sqlite(&[&KEY_FLAGS[..], &["--room-idle", "10ms"]].concat());
    let ([mut ann, bo], _) = server.game_between(["ann", "bo"], json!({}));
    ann.act(mark(0, 0));
    for _ in 0..10 {
        drop(server.rejoin(bo.room(), bo.token()));
        ann.next_where(|event| event["online"] == false);
    }
    drop((ann, bo));
    until("the room has left memory", || server.metric("inarow_rooms") == 0.0);
    let listed = &server.as_host("GET /v1/players/bo/rooms", Value::Null)["rooms"][0];
    assert_eq!(listed["status"], json!({"state": "playing", "turn": 2}));
    assert_eq!((listed.get("turn_ends_at"), server.metric("inarow_rooms")), (None, 0.0));
}

#[test]
fn an_entrant_sees_the_tournament_start_and_their_game_open() {
    let server = Server::with(&KEY_FLAGS);
    let mut lists = subscribe(server.connect_as(&user_jwt("bo")), false);
    lists.next();
    let tournament = Tournament::create(&server, &["ann", "bo"], json!({}));
    lists.next_where(|list| list["tournaments"][0]["entrant_count"] == 2);
    tournament.start(&server);
    let list = lists.next_where(|list| list["rooms"] != json!([]));
    assert_eq!(list["rooms"][0]["status"], json!({"state": "waiting"}));
    assert_eq!(list["tournaments"][0]["state"], "running");
}

#[test]
fn an_erased_player_leaves_the_lists_of_a_game_that_goes_on() {
    let server = Server::with(&KEY_FLAGS);
    let mut ann = server.enter_as("ann", json!({"type": "create", "rules": {"players": 3}}));
    let _others = ["bo", "cy"].map(|id| server.enter_as(id, join(ann.room())));
    ann.act(json!({"type": "leave"}));
    let mut lists = subscribe(server.connect_as(&user_jwt("bo")), false);
    assert_eq!(lists.next()["rooms"][0]["players"][0]["name"], "ANN");
    server.as_host("DELETE /v1/players/ann", Value::Null);
    assert_eq!(lists.next()["rooms"][0]["players"][0]["name"], "Deleted player");
}
