//! A room over plain HTTP.

use serde_json::{Value, json};

use crate::harness::{Server, assert_refused, play};

#[test]
fn a_room_reads_as_a_spectator_would_see_it() {
    let server = Server::start();
    let mut players = server.game::<2>(json!({}));
    play(&mut players, &[(1, 1, 1), (2, 0, 2)]);
    let room = players[0].room();

    let response = server.get(&format!("/v1/rooms/{room}"));
    assert_eq!(response.headers()["content-type"], "application/json");
    let page = server.snapshot(&room.to_lowercase());
    assert_eq!(page, json!({"room": room, "seq": 6, "state": server.watch(room).state()}));
    assert_eq!(page["state"]["moves"], json!([[1, 1, 1], [2, 0, 2]]));
}

#[test]
fn a_history_is_every_event_as_a_line_with_no_ids_or_secrets() {
    let server = Server::start();
    let mut players = server.game::<2>(json!({"win_length": 1}));
    play(&mut players, &[(1, 2, 2)]);

    let response = server.get(&format!("/v1/rooms/{}/events", players[0].room()));
    assert_eq!(response.status(), 200);
    let events = response.body().lines().map(|line| {
        let mut event: Value = serde_json::from_str(line).unwrap();
        assert!(event.as_object_mut().unwrap().remove("at").is_some(), "{line}");
        event
    });
    assert_eq!(
        Value::from_iter(events),
        json!([
            {"type": "created", "seq": 1, "rules": players[0].state()["rules"], "public": false},
            {"type": "seated", "seq": 2, "seat": 1, "name": "Player 1"},
            {"type": "seated", "seq": 3, "seat": 2, "name": "Player 2"},
            {"type": "started", "seq": 4, "game": 1, "status": {"state": "playing", "turn": 1}},
            {"type": "moved", "seq": 5, "seat": 1, "row": 2, "col": 2, "status":
                {"state": "won", "winner": 1, "reason": "line", "line": [[2, 2], [2, 2]]}},
        ])
    );
}

#[test]
fn an_unknown_room_is_not_found() {
    let server = Server::start();
    for path in ["7KQ2M9XD4T", "7KQ2M9XD4T/events", "nonsense", "nonsense/events"] {
        assert_eq!(server.get(&format!("/v1/rooms/{path}")).status(), 404, "{path}");
    }
}

#[test]
fn every_refusal_under_v1_is_json() {
    let server = Server::start();
    for (route, status, code, field) in [
        ("GET /v1/rooms?after=a&after=b", 400, "bad_request", Some("after")),
        ("GET /v1/rooms?after=%ff", 400, "bad_request", Some("after")),
        ("GET /v1/ws", 400, "bad_request", None),
        ("GET /v1/rooms/%ff", 404, "not_found", None),
        ("GET /v1/rooms/%ff/events", 404, "not_found", None),
        ("GET /v1/%ff", 404, "not_found", None),
        ("GET /v1/games/", 404, "not_found", None),
        ("GET /v1/", 404, "not_found", None),
        ("GET /v1", 404, "not_found", None),
        ("GET /v1/missing.js", 404, "not_found", None),
        ("POST /v1/missing", 404, "not_found", None),
        ("PUT /v1/rooms", 405, "bad_request", None),
        ("POST /v1/ws", 405, "bad_request", None),
        ("POST /v1/inarow.js", 405, "bad_request", None),
    ] {
        let (given, refusal) = server.call(route, &[], "");
        assert_eq!(given, status, "{route}");
        assert_refused(&refusal, code, field);
    }
    let (unknown, wrong) = (server.get("/v1/missing"), server.get("/v1/tournaments/a/start"));
    assert_eq!(wrong.headers()["allow"], "POST");
    for answer in [unknown, wrong] {
        assert_eq!(answer.headers()["access-control-allow-origin"], "*");
    }
}

#[test]
fn info_gives_the_version_the_presets_and_the_settings() {
    let server = Server::with(&["--away-grace", "2m", "--max-lag", "0s", "--max-name", "9"]);
    let mut info = server.get_json("/v1/info");
    let presets = info["presets"].take();
    assert_eq!(info["quick_rules"].take().as_object().unwrap().len(), 7);
    assert_eq!(info["push_key"].take().as_str().unwrap().len(), 87);
    assert_eq!(
        info,
        json!({"version": env!("CARGO_PKG_VERSION"), "presets": null, "chat": true, "lobby": true,
            "has_api_key": false, "require_jwt": false, "quick_rules": null, "push_key": null,
            "away_grace_ms": 120_000, "max_lag_ms": 0, "max_name": 9,
            "max_chat": 500, "max_marks": 1_000_000, "max_tournament_name": 64,
            "max_edge": 1_000_000, "max_start": 400, "max_recorded_marks": 10_000})
    );
    assert_eq!(presets.as_object().unwrap().len(), 7);
    for (name, rules) in presets.as_object().unwrap() {
        let mut client = server.connect();
        client.ask(json!({"type": "hello"}));
        client.ask(json!({"type": "create", "rules": {"preset": name}}));
        assert_eq!(client.state()["rules"], *rules);
    }
}
