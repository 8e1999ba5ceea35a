//! Rooms that the host opens.

use serde_json::{Value, json};

use super::{SEAT_1_WINS, join, text};
use crate::harness::{API_KEY, Client, KEY_FLAGS, Server, assert_refused, mark, play};

fn open(server: &Server, body: Value) -> Value {
    server.as_host("POST /v1/rooms", body)
}

fn sit(server: &Server, hosted: &Value, seat: usize) -> Client {
    server.rejoin(text(&hosted["room"]), text(&hosted["seats"][seat - 1]["token"]))
}

fn retired(record: &Value) -> Value {
    record["players"].as_array().unwrap().iter().map(|player| player["retired"].clone()).collect()
}

#[test]
fn a_hosted_game_waits_for_its_players_and_its_result_is_final() {
    let server = Server::with(&KEY_FLAGS);
    let seats = json!([{"player": "ann", "name": " Ann "}, {"name": "Bo"}]);
    let hosted = open(&server, json!({"rules": {"undo": "free"}, "seats": seats, "tag": "friday"}));
    let room = text(&hosted["room"]);
    assert_refused(&server.connect().ask(join(room)), "room_full", None);

    let mut ann = server.enter_as("ann", join(room));
    assert_eq!(ann.state()["reserved"], json!([{"seat": 2, "side": 2, "name": "Bo"}]));
    assert_eq!(
        (&ann.state()["game_id"], &ann.state()["rules"]["undo"]),
        (&hosted["game_id"], &json!("off"))
    );
    assert_refused(&ann.ask(mark(0, 0)), "not_started", None);
    let own_token = ann.token().to_owned();
    ann.ask(json!({"type": "leave"}));
    server.rejoin(room, &own_token).ask(json!({"type": "leave"}));

    let mut players = [sit(&server, &hosted, 1), sit(&server, &hosted, 2)];
    players
        .iter_mut()
        .for_each(|player| assert_eq!(player.next_of("started")["game_id"], hosted["game_id"]));
    play(&mut players, &SEAT_1_WINS);
    for request in
        [json!({"type": "offer", "what": "rematch"}), json!({"type": "unseat", "seat": 2})]
    {
        assert_eq!(players[0].ask(request)["why"], "hosted");
    }
    players[1].ask(json!({"type": "leave"}));
    assert_eq!(sit(&server, &hosted, 2).seat(), 2);

    let record = &server.archive(1)[0];
    let lineup = json!([{"seat": 1, "side": 1, "name": "Ann", "player": "ann", "score": 1.0},
        {"seat": 2, "side": 2, "name": "Bo", "score": 0.0}]);
    assert_eq!(
        [&record["id"], &record["tag"], &record["players"]],
        [&hosted["game_id"], &json!("friday"), &lineup]
    );
}

#[test]
fn at_the_deadline_those_who_are_absent_go_out() {
    let server = Server::with(&[&KEY_FLAGS[..], &["--room-idle", "0s"]].concat());
    let teams = json!({"size": 5, "players": 4, "teams": [[1, 2], [3, 4]]});
    let hosted =
        open(&server, json!({"rules": teams, "seats": [{}, {}, {}, {}], "start_within_ms": 2000}));
    let mut present = sit(&server, &hosted, 3);
    present.next_of("started");
    let won = &server.archive(1)[0];
    assert_eq!(
        won["status"],
        json!({"state": "won", "winner": 2, "reason": "forfeit", "final": true})
    );
    assert_eq!(retired(won), json!(["abandoned", "abandoned", null, "abandoned"]));

    open(&server, json!({"seats": [{}, {"bot": "easy"}], "start_within_ms": 300}));
    let nobody = &server.archive(2)[1];
    assert_eq!(nobody["status"], json!({"state": "drawn", "reason": "aborted", "final": true}));
    assert_eq!(retired(nobody), json!(["abandoned", null]));
}

#[test]
fn a_bot_plays_on_alone_and_a_missed_first_turn_is_a_forfeit() {
    let server = Server::with(&[&KEY_FLAGS[..], &["--room-idle", "0s"]].concat());
    let rules = json!({"clock": {"initial_ms": 60_000, "first_turn_ms": 1500}});
    let hosted = open(&server, json!({"rules": rules, "seats": [{"bot": "hard"}, {}]}));
    assert_eq!(hosted["seats"][0]["token"], Value::Null);
    drop(sit(&server, &hosted, 2));
    let record = &server.archive(1)[0];
    assert_eq!((&record["status"]["winner"], &record["move_count"]), (&json!(1), &json!(1)));
    assert_eq!(retired(record), json!([null, "timeout"]));
}

#[test]
fn a_repeat_gets_the_same_room_across_a_restart_and_another_body_conflicts() {
    let mut server = Server::with_sqlite(&KEY_FLAGS);
    let post = |server: &Server, body: &str| {
        let bearer = format!("Bearer {API_KEY}");
        server.call("POST /v1/rooms", &[("authorization", &bearer), ("idempotency-key", "k")], body)
    };
    let first = post(&server, r#"{"seats":[{"name":"Ann"},{}],"tag":"a"}"#);
    assert_eq!(first.0, 201);
    server.restart();
    assert_eq!(post(&server, r#"{ "tag": "a", "seats": [{"name": "Ann"}, {}] }"#), first);
    assert_eq!(sit(&server, &first.1, 1).seat(), 1);
    let (status, refusal) = post(&server, r#"{"seats":[{"name":"Eve"},{}],"tag":"a"}"#);
    assert_eq!((status, &refusal["code"]), (409, &json!("conflict")));

    let room = text(&first.1["room"]);
    server.as_host(&format!("DELETE /v1/rooms/{room}"), Value::Null);
    assert_eq!(post(&server, r#"{"seats":[{"name":"Ann"},{}],"tag":"a"}"#), first);
    assert_eq!(server.get(&format!("/v1/rooms/{room}")).status(), 404);
}

#[test]
fn a_bad_request_names_its_field() {
    let server = Server::with(&KEY_FLAGS);
    for (body, field) in [
        (json!({}), "seats"),
        (json!({"seats": [{}]}), "seats"),
        (json!({"seats": [{"bot": "easy"}, {"bot": "easy"}]}), "seats"),
        (json!({"seats": [{"player": "a"}, {"player": "a"}]}), "seats.player"),
        (json!({"seats": [{"player": "a b"}, {}]}), "seats.player"),
        (json!({"seats": [{"player": "a", "bot": "easy"}, {}]}), "seats.bot"),
        (json!({"seats": [{"nmae": "a"}, {}]}), "seats.nmae"),
        (json!({"seats": [{"name": "a".repeat(33)}, {}]}), "seats.name"),
        (json!({"seats": [{}, {}], "tag": "a".repeat(129)}), "tag"),
        (json!({"seats": [{}, {}], "start_within_ms": 86_400_001}), "start_within_ms"),
        (json!({"seats": [{}, {}], "rules": {"win_length": 9}}), "rules.win_length"),
    ] {
        let (status, refusal) = server.call_as(API_KEY, "POST /v1/rooms", body);
        assert_eq!((status, &refusal["field"]), (400, &json!(field)), "{refusal}");
    }
    let (status, refusal) =
        server.call_as(API_KEY, "POST /v1/rooms", json!({"tag": "a".repeat(66_000)}));
    assert_eq!((status, &refusal["why"]), (400, &json!("too_long")));
}
