//! Sending, accepting and declining challenges, and the other ways in which they end.

use serde_json::{Value, json};

use super::sqlite_server::SqliteServer;
use super::{challenge, join, text};
use crate::harness::{
    JWT_KEY, KEY_FLAGS, Server, Signal, assert_refused, files_contain, sign, until, user_jwt,
};

fn decline(server: &Server, id: &str, room: &str) -> u16 {
    server.call_as(&user_jwt(id), &format!("DELETE /v1/players/{id}/rooms/{room}"), Value::Null).0
}

fn can_challenge(server: &Server, id: &str, other: &str) -> Value {
    server.call_as(&user_jwt(id), &format!("GET /v1/players/{other}"), Value::Null).1["can_challenge"].take()
}

fn open_in_index(server: &SqliteServer) -> i64 {
    let index = rusqlite::Connection::open(server.index()).unwrap();
    let sql = "SELECT (SELECT count(*) FROM challenges) + (SELECT count(*) FROM challenge_seats)";
    index.query_one(sql, [], |row| row.get(0)).unwrap()
}

#[test]
fn a_challenge_is_listed_through_a_kill_and_a_rebuild_until_it_is_accepted() {
    let mut server = SqliteServer::with(&[]);
    server.introduce(["ann", "bo"]);
    let mut lists = server.connect_as(&user_jwt("bo"));
    lists.act(json!({"type": "subscribe"}));
    assert_eq!(lists.next_of("mine")["rooms"], json!([]));

    let ann = server.enter_as("ann", challenge(&["bo"]));
    let (room, reserved) =
        (ann.room(), json!({"seat": 2, "side": 2, "name": "BO", "player": "bo", "invited": true}));
    assert_eq!(ann.state()["reserved"], json!([reserved]));
    let listed = &lists.next_where(|it| it["rooms"][0].is_object())["rooms"][0];
    assert_eq!(
        json!([listed["room"], listed["invited"], listed["status"], listed["players"][0]]),
        json!([room, true, {"state": "waiting"}, {"seat": 1, "side": 1, "name": "ANN", "player": "ann"}])
    );

    server.restart(Signal::KILL, SqliteServer::remove_index);
    assert_eq!(server.rooms_of("bo"), json!([[room, true]]));
    assert_eq!(server.rooms_of("ann"), json!([[room, false]]));
    assert_refused(&server.connect_as(&user_jwt("cy")).ask(join(room)), "room_full", None);
    server.enter_as("bo", join(room)).next_of("started");
    until("the index has no challenge", || open_in_index(&server) == 0);
    assert_eq!(decline(&server, "bo", room), 409);
    assert_eq!(server.rooms_of("bo"), json!([[room, false]]));
}

#[test]
fn each_of_several_players_answers_for_themself() {
    let server = Server::with(&KEY_FLAGS);
    let others = ["bo", "cy", "di"];
    others.into_iter().for_each(|id| server.introduce(["ann", id]));
    let create = json!({"type": "create", "invite": others, "rules": {"players": 4, "size": 5}});
    let mut ann = server.enter_as("ann", create);
    let room = ann.room().to_owned();
    assert_eq!([(); 2].map(|()| decline(&server, "bo", &room)), [204; 2]);
    assert_eq!(ann.next(), json!({"type": "unseated", "seq": 9, "seat": 2, "declined": true}));
    assert_eq!(server.enter_as("di", join(&room)).seat(), 4);
    assert_eq!(decline(&server, "di", &room), 409);
    assert_eq!(
        json!(others.map(|id| server.rooms_of(id))),
        json!([[], [[room, true]], [[room, false]]])
    );
    let route = format!("DELETE /v1/players/cy/rooms/{room}");
    assert_eq!(server.call_as(&user_jwt("ann"), &route, Value::Null).0, 403);

    ann.act(json!({"type": "leave"}));
    assert_eq!(json!(others.map(|id| server.rooms_of(id))), json!([[], [], []]));
    assert_eq!(server.snapshot(&room)["state"]["reserved"], json!([]));
}

#[test]
fn a_challenge_ends_with_its_sender_or_its_room_and_leaves_nothing_in_the_index() {
    let mut server = SqliteServer::with(&[]);
    let senders = ["ann", "cy", "di", "ed"];
    senders.into_iter().for_each(|id| server.introduce([id, "bo"]));
    let rooms = senders.map(|id| server.enter_as(id, challenge(&["bo"])).room().to_owned());
    server.restart(Signal::KILL, |_| ());
    server.as_host("DELETE /v1/players/ann", Value::Null);
    server.as_host("PUT /v1/admin/bans", json!({"player": "cy"}));
    server.as_host(&format!("DELETE /v1/rooms/{}", rooms[2]), Value::Null);
    assert_eq!(server.rooms_of("bo"), json!([[rooms[3], true]]));
    for room in &rooms[..2] {
        assert_eq!(server.snapshot(room)["state"]["reserved"], json!([]));
    }

    server.stop(Signal::KILL);
    let expiring =
        Server::with_file(&server.store(), &[&KEY_FLAGS[..], &["--retention", "100ms"]].concat());
    until("the index has no challenge", || open_in_index(&server) == 0);
    assert_eq!(expiring.rooms_of("bo"), json!([]));
}

#[test]
fn only_those_who_have_met_can_challenge_each_other() {
    let server = Server::with(&KEY_FLAGS);
    let _running = server.game_between(["ann", "bo"], json!({}));
    let body =
        json!({"name": "Cup", "system": "round-robin", "rules": {"clock": {"initial_ms": 1000}}});
    let id = server.call_as(&user_jwt("bo"), "POST /v1/tournaments", body).1["id"].take();
    for entrant in ["cy", "di"] {
        server.as_host(&format!("PUT /v1/tournaments/{}/players/{entrant}", text(&id)), json!({}));
    }
    for [id, other] in [["ann", "bo"], ["bo", "ann"], ["cy", "di"], ["cy", "bo"], ["bo", "di"]] {
        assert_eq!(can_challenge(&server, id, other), true);
        server.enter_as(id, challenge(&[other]));
    }
    assert_eq!(["ann", "cy"].map(|other| can_challenge(&server, "ann", other)), [false; 2]);
    assert_eq!(server.get_json("/v1/players/bo").get("can_challenge"), None);

    let mut ann = server.connect_as(&user_jwt("ann"));
    for (invite, players, code, why) in [
        (json!(["cy"]), 2, "not_allowed", "not_met"),
        (json!(["bo", "nobody"]), 3, "not_allowed", "not_met"),
        (json!(["ann"]), 2, "bad_request", "conflicting"),
        (json!(["bo", "bo"]), 3, "bad_request", "conflicting"),
        (json!(["bo", "cy"]), 2, "bad_request", "out_of_range"),
        (json!(["b o"]), 2, "bad_request", "wrong_value"),
        (json!("bo"), 2, "bad_request", "wrong_value"),
    ] {
        let answer =
            ann.ask(json!({"type": "create", "invite": invite, "rules": {"players": players}}));
        assert_refused(&answer, code, Some("invite"));
        assert_eq!(answer["why"], why);
    }
    assert_refused(&server.connect().ask(challenge(&["bo"])), "unauthorized", Some("invite"));
    assert_eq!(ann.ask(challenge(&[]))["type"], "joined");
}

#[test]
fn one_player_cannot_flood_another_with_challenges() {
    let server = Server::with(&[&KEY_FLAGS[..], &["--limits", "on"]].concat());
    server.introduce(["ann", "bo"]);
    let mut senders = [(); 6].map(|()| server.connect_as(&user_jwt("ann")));
    senders.iter_mut().for_each(|sender| sender.send(challenge(&["bo"])));
    let answers = senders.each_mut().map(|sender| sender.next());
    let refused = Vec::from_iter(answers.iter().filter(|answer| answer["type"] != "joined"));
    assert_eq!(
        json!([refused.len(), refused[0]["code"], refused[0]["why"]]),
        json!([1, "limit", "too_many_challenges"])
    );

    let sender = &mut senders[answers.iter().position(|it| it["type"] == "joined").unwrap()];
    let refusal = (0..6).find_map(|_| {
        sender.act(json!({"type": "leave"}));
        Some(sender.ask(challenge(&["bo"]))).filter(|answer| answer["type"] == "error")
    });
    let refusal = refusal.unwrap();
    assert_eq!(
        json!([refusal["code"], refusal["why"]]),
        json!(["rate_limited", "too_many_challenges"])
    );
    assert_eq!(server.rooms_of("bo").as_array().unwrap().len(), 4);
}

#[test]
fn many_players_cannot_flood_one_with_challenges() {
    for (limits, accepted, code) in [("on", 10, "rate_limited"), ("off", 30, "limit")] {
        let server = Server::with(&[&KEY_FLAGS[..], &["--limits", limits]].concat());
        let senders = Vec::from_iter((0..7).map(|number| format!("u{number}")));
        senders.iter().for_each(|id| server.introduce([id, "bo"]));
        let send = |id: &String| server.connect_as(&user_jwt(id)).ask(challenge(&["bo"]));
        let refusal = senders.iter().cycle().map(send).find(|answer| answer["type"] == "error");
        assert_refused(&refusal.unwrap(), code, (code == "limit").then_some("invite"));
        let mut lists = server.connect_as(&user_jwt("bo"));
        lists.ask(json!({"type": "subscribe"}));
        assert_eq!(lists.next()["rooms"].as_array().unwrap().len(), accepted);
    }
}

#[test]
fn a_name_that_a_challenge_made_public_outlasts_the_other_players_erasure() {
    let mut server = SqliteServer::with(&[]);
    let nameless = sign("HS256", &json!({"sub": "ann", "exp": 4_000_000_000u64}), JWT_KEY);
    let enter = |server: &Server, request: Value| {
        let mut ann = server.connect_as(&nameless);
        ann.act(request);
        ann
    };
    let first = enter(&server, json!({"type": "create"}));
    server.enter_as("bo", join(first.room())).next_of("started");
    enter(&server, json!({"type": "create", "invite": ["bo"], "name": "First"}));
    let second = enter(&server, json!({"type": "create", "name": "Second"}));
    server.enter_as("cy", join(second.room())).next_of("started");
    server.as_host("DELETE /v1/players/bo", Value::Null);
    until("bo's name has left the ledger", || !files_contain(server.folder.path(), "\"BO\""));
    server.restart(Signal::KILL, SqliteServer::remove_index);
    assert_eq!(server.get_json("/v1/players/ann")["name"], "First");
}
