//! Listing, closing, and banning.

use std::io::Write;
use std::net::TcpStream;
use std::time::Duration;

use serde_json::{Value, json};

use super::{SEAT_1_WINS, join, text};
use crate::harness::{
    KEY_FLAGS, Server, Tournament, assert_refused, mark, play, sleep_for, until, user_jwt,
};

#[test]
fn the_host_sees_every_room_in_memory_with_its_addresses() {
    let server = Server::with(&KEY_FLAGS);
    let mut clients =
        Vec::from_iter((0..55).map(|_| server.enter_as("ann", json!({"type": "create"}))));
    clients.sort_by(|a, b| a.room().cmp(b.room()));
    let first = server.as_host("GET /v1/admin/rooms", Value::Null);
    let second =
        server.as_host(&format!("GET /v1/admin/rooms?after={}", text(&first["next"])), Value::Null);
    let rooms = [&first, &second].map(|page| page["rooms"].as_array().unwrap().clone()).concat();
    assert!(
        rooms.iter().map(|room| text(&room["room"])).eq(clients.iter().map(|client| client.room()))
    );
    assert_eq!(second["next"], Value::Null);
    assert_eq!(
        (&rooms[0]["addresses"], &rooms[0]["seats"][0]["player"]),
        (&json!(["127.0.0.1"]), &json!("ann"))
    );
    assert_eq!(rooms[0]["seat_addresses"], json!([{"seat": 1, "address": "127.0.0.1"}]));
}

#[test]
fn the_host_sees_every_tournament_newest_first_even_with_the_lobby_off() {
    let server = Server::with(&[&KEY_FLAGS[..], &["--lobby", "off", "--limits", "off"]].concat());
    let create = |number| Tournament::create(&server, &[], json!({"public": number % 2 == 0})).id;
    let ids = Vec::from_iter((0..23).map(create));
    let page =
        |after| server.as_host(&format!("GET /v1/admin/tournaments?after={after}"), Value::Null);
    let first = page("");
    let second = page(text(&first["next"]));
    let listed = [&first, &second].map(|page| page["tournaments"].as_array().unwrap());
    assert!(listed.into_iter().flatten().map(|it| text(&it["id"])).eq(ids.iter().rev()));
    assert_eq!(second["next"], Value::Null);
}

#[test]
fn closing_a_room_ends_its_connections_its_log_and_its_game() {
    let mut server = Server::with_sqlite(&KEY_FLAGS);
    let (mut players, id) = server.game_between(["ann", "bo"], json!({}));
    play(&mut players, &SEAT_1_WINS[..2]);
    let route = format!("DELETE /v1/rooms/{}", players[0].room());
    let room = players[0].room().to_owned();
    server.as_host(&route, Value::Null);
    for mut player in players {
        assert_eq!(player.next_of("draw_agreed")["status"]["reason"], "aborted");
        player.next_of("closed");
        player.expect_close(4002);
    }
    server.restart();
    assert_refused(&server.connect().ask(join(&room)), "no_such_room", None);
    assert_eq!(server.call_as(KEY_FLAGS[1], &route, Value::Null).0, 404);
    let record = &server.archive(1)[0];
    assert_eq!((&record["id"], &record["status"]["reason"]), (&id, &json!("aborted")));
    assert_eq!(record["moves"], json!(SEAT_1_WINS[..2]));
}

#[test]
fn a_room_is_closed_and_its_moves_are_kept_even_if_the_store_is_full() {
    let server = Server::with(&[&KEY_FLAGS[..], &["--max-memory-store", "8KiB"]].concat());
    let rules = json!({"size": 1000, "turns": "free"});
    let ([mut ann, _bo], _) = server.game_between(["ann", "bo"], json!({"rules": rules}));
    let answers = (0..500).map(|col| ann.ask(mark(0, 2 * col)));
    let accepted = answers.take_while(|answer| answer["type"] == "moved").count();
    assert_eq!(server.get("/readyz").status(), 503);
    server.as_host(&format!("DELETE /v1/rooms/{}", ann.room()), Value::Null);
    let record = &server.archive(1)[0];
    assert_eq!(record["status"]["reason"], "aborted");
    assert_eq!(record["moves"], Value::from_iter((0..accepted).map(|col| json!([1, 0, 2 * col]))));
}

#[test]
fn a_room_is_closed_whole_or_not_at_all_if_the_host_hangs_up() {
    let server = Server::with_sqlite(&KEY_FLAGS);
    let games = [(); 12].map(|()| server.game_between(["ann", "bo"], json!({})).0);
    for (players, delay) in games.iter().zip(0..) {
        let path = format!("/v1/rooms/{}", players[0].room());
        let mut stream = TcpStream::connect(server.address()).unwrap();
        write!(stream, "DELETE {path} HTTP/1.1\r\nAuthorization: Bearer {}\r\n\r\n", KEY_FLAGS[1])
            .unwrap();
        sleep_for(Duration::from_millis(delay));
        drop(stream);
        server.call_as(KEY_FLAGS[1], &format!("DELETE {path}"), Value::Null);
    }
    server.archive(games.len());
}

#[test]
fn a_closed_match_is_not_filled_again() {
    let server = Server::with(&KEY_FLAGS);
    let closed = server.enter(json!({"type": "match"}));
    server.as_host(&format!("DELETE /v1/rooms/{}", closed.room()), Value::Null);
    assert_ne!(server.enter(json!({"type": "match"})).room(), closed.room());
}

#[test]
fn a_room_that_the_server_loads_is_listed_only_as_someones_own() {
    let server = Server::with(
        &[&KEY_FLAGS[..], &["--listed-per-address", "1", "--room-idle", "1s"]].concat(),
    );
    let timed = json!({"public": true, "rules": {"clock": {"initial_ms": 2500}}});
    let rooms =
        [(); 3].map(|()| server.game_between(["ann", "bo"], timed.clone()).0[0].room().to_owned());
    server.archive(3);
    let _watchers = rooms.map(|room| server.watch(&room));
    let hosted = server.as_host("POST /v1/rooms", json!({"seats": [{}, {}], "public": true}));
    let _watcher = server.watch(text(&hosted["room"]));
    assert_eq!(server.get_json("/v1/rooms")["rooms"].as_array().unwrap().len(), 2);
}

#[test]
fn a_banned_player_is_kept_out_by_credential_and_by_token_until_it_is_lifted() {
    let mut server = Server::with_sqlite(&KEY_FLAGS);
    let ([ann, mut bo], _) = server.game_between(["ann", "bo"], json!({}));
    let (by_token, idle) =
        (server.rejoin(ann.room(), ann.token()), server.connect_as(&user_jwt("ann")));
    server.as_host("PUT /v1/admin/bans", json!({"player": "ann"}));
    [by_token, idle].into_iter().for_each(|client| client.expect_eventual_close(1008));
    assert_eq!(bo.next_of("presence")["seat"], 1);

    server.restart();
    let hello = json!({"type": "hello", "credential": user_jwt("ann")});
    for request in [hello, json!({"type": "join", "room": ann.room(), "token": ann.token()})] {
        let answer = server.connect().ask(request);
        assert_eq!((&answer["code"], &answer["why"]), (&json!("not_allowed"), &json!("banned")));
    }
    assert_eq!(
        server.as_host("GET /v1/admin/bans", Value::Null),
        json!({"bans": [{"player": "ann"}], "next": null})
    );
    server.as_host("DELETE /v1/admin/bans", json!({"player": "ann"}));
    assert_eq!(server.rejoin(ann.room(), ann.token()).seat(), 1);
}

#[test]
fn a_banned_network_is_kept_out_however_it_is_spelt() {
    let server = Server::with(&KEY_FLAGS);
    let mut ann = server.create(json!({}));
    server.as_host("PUT /v1/admin/bans", json!({"address": "192.0.2.0/24"}));
    ann.expect_nothing();
    server.as_host("PUT /v1/admin/bans", json!({"address": " ::FFFF:127.0.0.9/104 "}));
    let room = ann.room().to_owned();
    ann.expect_close(1008);
    for request in
        [json!({"type": "hello"}), json!({"type": "create"}), json!({"type": "match"}), join(&room)]
    {
        assert_refused(&server.connect().ask(request), "not_allowed", None);
    }
    server.as_host("DELETE /v1/admin/bans", json!({"address": "127.0.0.0/8"}));
    server.watch(&room);

    for (body, field) in [(json!({"address": "here"}), "address"), (json!({}), "player")] {
        let (status, refusal) = server.call_as(KEY_FLAGS[1], "PUT /v1/admin/bans", body);
        assert_eq!((status, &refusal["field"]), (400, &json!(field)));
    }
}

#[test]
fn chat_and_the_lobby_can_be_turned_off_or_rationed() {
    let public = json!({"type": "create", "public": true});
    let listed = |server: &Server| server.get_json("/v1/rooms")["rooms"].as_array().unwrap().len();
    let server = Server::with(&["--chat", "off", "--lobby", "OFF"]);
    let mut ann = server.enter(public.clone());
    assert_refused(&ann.ask(json!({"type": "chat", "text": "hello"})), "not_allowed", None);
    assert_eq!(listed(&server), 0);
    assert_eq!(["chat", "lobby"].map(|name| server.get_json("/v1/info")[name].clone()), [false; 2]);

    let server = Server::with(&["--listed-per-address", "2", "--room-idle", "0s"]);
    let rooms = [(); 3].map(|()| server.enter(public.clone()));
    assert_eq!(listed(&server), 2);
    drop(rooms);
    until("the rooms have left memory", || server.metric("inarow_rooms") == 0.0);
    let _again = server.enter(public);
    assert_eq!(listed(&server), 1);
}
