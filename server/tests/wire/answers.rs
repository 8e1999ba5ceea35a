//! Frames and ids: every request gets one answer, in order, and only its sender sees the id.

use std::time::UNIX_EPOCH;

use serde_json::json;

use crate::harness::{Server, assert_refused};

#[test]
fn a_ping_is_answered_with_the_time_in_unix_milliseconds() {
    let server = Server::start();
    let mut client = server.connect();
    client.send(json!({"type": "ping"}));
    let pong = client.next_with_time();
    assert_eq!(pong, json!({"type": "pong", "at": pong["at"]}));
    let now = UNIX_EPOCH.elapsed().unwrap().as_secs();
    assert!((pong["at"].as_u64().unwrap() / 1000).abs_diff(now) < 3600, "{pong}");
}

#[test]
fn ids_run_from_zero_to_the_greatest_safe_integer() {
    let server = Server::start();
    let mut client = server.connect();
    for id in [0, (1_u64 << 53) - 1] {
        client.send(json!({"type": "ping", "id": id}));
        assert_eq!(client.next(), json!({"type": "pong", "id": id}));
    }
    for id in [json!(-1), json!(1_u64 << 53), json!(1.5), json!("7")] {
        client.send(json!({"type": "ping", "id": id}));
        let answer = client.next();
        assert_refused(&answer, "bad_request", Some("id"));
        assert_eq!(answer.get("id"), None);
    }
}

#[test]
fn pipelined_requests_are_answered_in_order_wherever_they_are_decided() {
    let script = [
        (json!({"type": "move", "row": 0, "col": 0}), "error"),
        (json!({"type": "create", "rules": {"players": 1}}), "joined"),
        (json!({"type": "move", "row": 0, "col": 0}), "moved"),
        (json!({"type": "ping"}), "pong"),
        (json!({"type": "move", "row": 0, "col": 0}), "error"),
        (json!({"type": "move", "row": 1, "col": 0}), "moved"),
        (json!({"type": "dance"}), "error"),
        (json!({"type": "move", "row": 1, "col": 1}), "moved"),
        (json!({"type": "create"}), "error"),
        (json!({"type": "resign"}), "retired"),
        (json!({"type": "leave"}), "left"),
        (json!({"type": "ping"}), "pong"),
    ];
    for server in [Server::start(), Server::with_sqlite(&[])] {
        let mut client = server.connect();
        let steps = script.iter().cycle().take(20 * script.len()).enumerate();
        for (id, (request, _)) in steps.clone() {
            let mut request = request.clone();
            request["id"] = id.into();
            client.send(request);
        }
        for (id, (_, kind)) in steps {
            let answer = client.next();
            assert_eq!(json!([answer["type"], answer["id"]]), json!([kind, id]), "{answer}");
            if *kind == "joined" {
                let started = client.next();
                assert_eq!((&started["type"], started.get("id")), (&json!("started"), None));
            }
        }
        client.expect_nothing();
    }
}

#[test]
fn ids_and_refusals_reach_only_their_sender() {
    let server = Server::start();
    let [mut ann, mut bo] = server.game(json!({}));
    let mut spectator = server.watch(ann.room());
    ann.send(json!({"type": "move", "id": 6, "row": 9, "col": 9}));
    ann.send(json!({"type": "move", "id": 7, "row": 1, "col": 1}));
    assert_eq!(ann.next()["id"], 6);

    let mut own = ann.next_with_time();
    assert_eq!(own.as_object_mut().unwrap().remove("id"), Some(json!(7)));
    assert_eq!(bo.next_with_time(), own);
    assert_eq!(spectator.next_with_time(), own);
}

#[test]
fn binary_frames_and_whole_floats_are_taken_as_game_engines_send_them() {
    let server = Server::start();
    let mut client = server.connect();
    client.send_frame(r#"{"type":"create","rules":{"players":1.0},"name":"Zoë"}"#.as_bytes());
    assert_eq!(client.next()["state"]["seats"][0]["name"], "Zoë");
    assert_eq!(client.next()["type"], "started");
    client.send_frame(r#"{"type":"move","id":7.0,"row":2.0,"col":0.0,"seen":null}"#.as_bytes());
    assert_eq!(
        client.next(),
        json!({"type": "moved", "id": 7, "seq": 4, "seat": 1, "row": 2, "col": 0,
            "status": {"state": "playing", "turn": 1}})
    );
}

#[test]
fn a_request_over_8_kib_closes_the_connection_even_with_limits_off() {
    let server = Server::with(&["--limits", "off"]);
    let mut client = server.connect();
    let ping_of = |bytes: usize| format!("{:bytes$}", r#"{"type":"ping"}"#);
    client.send_frame(ping_of(8192));
    assert_eq!(client.next(), json!({"type": "pong"}));
    client.send_frame(ping_of(8193));
    client.expect_close(1009);
}
