//! A client that says in `hello` that it is a program.

use serde_json::{Value, json};

use crate::harness::{Client, KEY_FLAGS, Server, Tournament, assert_refused, user_jwt};

fn enter_as_program(server: &Server, credential: Value, request: Value) -> Client {
    let mut client = server.connect();
    client.act(json!({"type": "hello", "credential": credential, "program": true}));
    client.act(request);
    client
}

/// Each entry's `program`, or null where it is left out.
fn programs(entries: &Value) -> Value {
    entries.as_array().unwrap().iter().map(|entry| entry["program"].clone()).collect()
}

#[test]
fn a_programs_seat_is_marked_through_a_reservation_and_a_restart_until_someone_else_has_it() {
    let mut server = Server::with_sqlite(&[]);
    let create = json!({"type": "create", "public": true, "rules": {"wait_for_all": true}});
    let bot = enter_as_program(&server, Value::Null, create);
    assert_eq!(programs(&server.get_json("/v1/rooms")["rooms"][0]["seats"]), json!([true]));

    server.restart();
    let mut ann = server.join(bot.room());
    assert_eq!(programs(&ann.state()["reserved"]), json!([true]));
    let mut bot = server.rejoin(bot.room(), bot.token());
    assert_eq!(ann.next_of("seated")["program"], true);

    bot.act(json!({"type": "leave"}));
    let bo = server.join(bot.room());
    assert_eq!(programs(&bo.state()["seats"]), json!([null, null]));
    assert_eq!(programs(&bo.state()["lineup"]), json!([true, null]));
}

#[test]
fn a_hosted_seat_is_marked_when_a_program_takes_it_by_token_or_in_a_tournament() {
    let server = Server::with(&KEY_FLAGS);
    let hosted = server.as_host("POST /v1/rooms", json!({"seats": [{}, {}]}));
    let join =
        json!({"type": "join", "room": hosted["room"], "token": hosted["seats"][0]["token"]});
    let bot = enter_as_program(&server, Value::Null, join);
    assert_eq!(programs(&bot.state()["seats"]), json!([true]));

    let tournament = Tournament::create(&server, &["ann", "bo"], json!({})).start(&server);
    let join = json!({"type": "join", "room": tournament.round(&server, 0)[0]["room"]});
    let bot = enter_as_program(&server, user_jwt("ann").into(), join.clone());
    server.enter_as("bo", join).next_of("started");
    let lineup = programs(&server.snapshot(bot.room())["state"]["lineup"]);
    assert_eq!(json!([lineup[bot.seat() - 1], lineup[2 - bot.seat()]]), json!([true, null]));
}

#[test]
fn program_must_be_true_or_false() {
    let answer = Server::start().connect().ask(json!({"type": "hello", "program": "yes"}));
    assert_refused(&answer, "bad_request", Some("program"));
}
