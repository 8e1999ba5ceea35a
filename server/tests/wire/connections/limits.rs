//! Each limit, set low by its flag.

use std::io::{Read, Write};
use std::time::{Duration, Instant};

use serde_json::{Value, json};
use tokio_tungstenite::tungstenite::Message;

use super::{endless_game, read_all_marks, rejoin_request, tcp, watch};
use crate::harness::{Client, KEY_FLAGS, Server, assert_refused, play, until};

/// Asserts that `ask` succeeds `burst` times, and soon after is refused with a `retry_after_ms`.
#[track_caller]
fn assert_limited(burst: usize, mut ask: impl FnMut() -> Value) {
    // On a slow machine the limit refills during the test, so a few more may succeed.
    let mut answers = (0..burst + 50).map(|_| ask()).enumerate();
    let (passed, refusal) = answers.find(|(_, answer)| answer["type"] == "error").expect("a limit");
    assert_refused(&refusal, "rate_limited", None);
    assert!(passed >= burst, "only {passed} passed");
    assert!(refusal["retry_after_ms"].as_u64() > Some(0), "{refusal}");
}

#[test]
fn requests_on_a_connection_are_limited_and_allowed_again_later() {
    let server = Server::with(&["--request-rate", "2", "--request-burst", "5"]);
    let mut client = server.connect();
    assert_limited(5, || client.ask(json!({"type": "ping"})));
    server.connect().expect_nothing();
    until("a request passes", || client.ask(json!({"type": "ping"}))["type"] == "pong");
}

#[test]
fn chat_is_limited_for_the_seat_so_reconnecting_gains_nothing() {
    let server = Server::with(&["--chat-rate", "1", "--chat-burst", "3"]);
    let mut ann = server.create(json!({}));
    assert_limited(3, || {
        ann = server.enter(rejoin_request(&ann));
        ann.ask(json!({"type": "chat", "text": "hi"}))
    });
}

#[test]
fn offers_are_limited() {
    let server = Server::with(&["--offer-rate", "1", "--offer-burst", "3"]);
    let mut solo = endless_game(&server, 60);
    assert_limited(3, || solo.ask(json!({"type": "offer", "what": "undo"})));
}

#[test]
fn new_rooms_are_limited_for_the_address() {
    let server = Server::with(&["--rooms-per-minute", "3"]);
    assert_limited(3, || server.connect().ask(json!({"type": "create"})));
    assert_refused(&server.connect().ask(json!({"type": "match"})), "rate_limited", None);
}

#[test]
fn joins_are_limited_and_so_are_http_look_ups() {
    let server = Server::with(&["--lookup-rate", "1"]);
    let ann = server.create(json!({}));
    assert_limited(10, || server.connect().ask(watch(ann.room())));
    let mut answers = (0..50).map(|_| server.get("/v1/rooms"));
    let refusal = answers.find(|answer| answer.status() == 429).expect("a limit");
    assert_eq!(refusal.headers()["retry-after"], "1");
    assert_refused(&serde_json::from_str(refusal.body()).unwrap(), "rate_limited", None);
}

#[test]
fn polling_keeps_nobody_at_its_address_from_playing() {
    let server = Server::with(&[&KEY_FLAGS[..], &["--lookup-rate", "1"]].concat());
    let ann = server.create(json!({}));
    let exhaust_lookup_limit = || assert!((0..50).any(|_| server.get("/v1/rooms").status() == 429));
    for request in [rejoin_request(&ann), watch(ann.room()), json!({"type": "match"})] {
        exhaust_lookup_limit();
        server.enter(request);
    }
    exhaust_lookup_limit();
    server.as_host("POST /v1/rooms", json!({"seats": [{}, {}]}));
}

#[test]
fn idle_http_connections_leave_an_address_room_for_its_sockets() {
    rlimit::increase_nofile_limit(2048).unwrap();
    let server = Server::with(&["--header-timeout", "1h", "--address-rate", "1000000"]);
    let poll = |_| {
        let (mut stream, mut answer) = (tcp(&server), [0; 512]);
        stream.write_all(b"GET /healthz HTTP/1.1\r\nHost: localhost\r\n\r\n").unwrap();
        let length = stream.read(&mut answer).unwrap();
        assert!(answer[..length].starts_with(b"HTTP/1.1 200"));
        stream
    };
    let _pages = Vec::from_iter((0..1010).map(poll));
    server.create(json!({}));
}

/// Asserts that `act` takes at least `least`. Unlike an upper bound, this holds on any machine.
#[track_caller]
fn assert_throttled(least: Duration, act: impl FnOnce()) {
    let start = Instant::now();
    act();
    assert!(start.elapsed() >= least, "it took only {:?}", start.elapsed());
}

#[test]
fn an_address_that_sends_too_much_of_anything_is_slowed_and_not_refused() {
    const LEAST: Duration = Duration::from_millis(300);
    let server = Server::with(&["--address-rate", "100"]);
    let mut clients = [(); 5].map(|()| server.connect());
    assert_throttled(LEAST, || {
        (0..10).for_each(|_| clients.iter_mut().for_each(Client::expect_nothing));
    });
    assert_throttled(LEAST, || {
        (0..50).for_each(|_| clients[0].send_frame(Message::Pong("".into())));
        clients[0].expect_nothing();
    });
    assert_throttled(LEAST, || {
        (0..15).for_each(|_| assert_eq!(server.get("/healthz").status(), 200))
    });
}

#[test]
fn states_and_histories_go_at_the_download_rate() {
    const LEAST: Duration = Duration::from_millis(200);
    let server = Server::with(&["--download-rate", "256KiB", "--request-burst", "100000"]);
    let (large, small) = (endless_game(&server, 25_000), endless_game(&server, 1500));
    assert_throttled(LEAST, || {
        assert_eq!(read_all_marks(&mut server.watch(large.room())).len(), 25_000)
    });
    assert_throttled(LEAST, || drop(server.snapshot(large.room())));
    assert_throttled(LEAST, || {
        let history = server.get(&format!("/v1/rooms/{}/events", small.room()));
        assert_eq!(history.body().lines().count(), 1503);
    });
}

#[test]
fn limits_off_lifts_the_rates_and_the_limits_for_an_address() {
    let low = ["request-burst", "chat-burst", "rooms-per-minute", "max-connections-per-address"];
    let flags = low.map(|flag| format!("--{flag}=1"));
    let flags = flags.iter().map(String::as_str).chain(["--limits=off"]);
    let server = Server::with(&Vec::from_iter(flags));
    for mut player in [(); 3].map(|()| server.create(json!({}))) {
        for _ in 0..5 {
            assert_eq!(player.ask(json!({"type": "chat", "text": "hi"}))["type"], "said");
        }
    }
}

#[test]
fn a_request_a_name_and_a_line_of_chat_may_be_as_long_as_their_flags_say() {
    let server = Server::with(&["--max-request", "1KiB", "--max-name", "2", "--max-chat", "3"]);
    let mut ann = server.connect();
    assert_refused(&ann.ask(json!({"type": "create", "name": "Åsa"})), "bad_request", Some("name"));
    assert_eq!(ann.ask(json!({"type": "create", "name": "Ås"}))["type"], "joined");
    assert_refused(&ann.ask(json!({"type": "chat", "text": "hej!"})), "bad_request", Some("text"));
    assert_eq!(ann.ask(json!({"type": "chat", "text": "héj"}))["type"], "said");

    ann.send_frame(format!("{:1024}", r#"{"type":"ping"}"#));
    assert_eq!(ann.next(), json!({"type": "pong"}));
    ann.send_frame(format!("{:1025}", r#"{"type":"ping"}"#));
    ann.expect_close(1009);
}

#[test]
fn a_game_is_drawn_at_the_most_marks() {
    let server = Server::with(&["--max-marks", "2"]);
    let status = play(&mut server.game::<2>(json!({})), &[(1, 0, 0), (2, 1, 1)]);
    assert_eq!(status, json!({"state": "drawn", "reason": "limit"}));
}

#[test]
fn a_room_with_the_most_events_can_only_be_left() {
    let server = Server::with(&["--max-events", "5"]);
    let mut solo = endless_game(&server, 2);
    assert_refused(&solo.ask(json!({"type": "move", "row": 9, "col": 9})), "limit", None);
    let (room, token) = (solo.room().to_owned(), solo.token().to_owned());
    drop(solo);
    until("the seat is offline", || server.snapshot(&room)["state"]["seats"][0]["online"] == false);
    let mut solo = server.rejoin(&room, &token);
    assert_eq!(solo.ask(json!({"type": "leave"})), json!({"type": "left"}));
}

#[test]
fn a_connection_over_a_cap_is_upgraded_and_told_why_until_there_is_room() {
    for (flags, reason) in [
        (["--max-connections=2", "--limits=off"], "the server has too many connections"),
        (
            ["--max-connections-per-address=2", "--limits=on"],
            "too many connections from this address",
        ),
    ] {
        let server = Server::with(&flags);
        let [mut ann, bo] = server.game(json!({}));
        let Message::Close(Some(close)) = server.connect().next_frame() else { panic!("no close") };
        assert_eq!((close.code.into(), close.reason.as_str()), (1013, reason));
        ann.expect_nothing();

        drop(bo);
        until("a place is free", || server.metric("inarow_connections") == 1.0);
        server.connect().expect_nothing();
    }
}

#[test]
fn reconnecting_cannot_grow_a_full_history() {
    let server = Server::with(&["--max-events", "50", "--limits", "off"]);
    let solo = endless_game(&server, 0);
    let (room, request) = (solo.room().to_owned(), super::rejoin_request(&solo));
    drop(solo);
    for _ in 0..300 {
        until("the seat is offline", || {
            server.snapshot(&room)["state"]["seats"][0]["online"] == false
        });
        server.enter(request.clone());
    }
    assert_eq!(server.history(&room).len(), 50);
    assert_eq!(server.enter(request).ask(json!({"type": "leave"})), json!({"type": "left"}));
    assert_eq!(server.snapshot(&room)["state"]["seats"], json!([]));
}

#[test]
fn a_limit_that_is_reached_is_logged_once_with_its_flag() {
    fn chat(server: &Server) {
        let mut ann = server.create(json!({}));
        (0..5).for_each(|_| drop(ann.ask(json!({"type": "chat", "text": "hi"}))));
    }
    type ReachLimit = fn(&Server);
    let cases: [(&str, ReachLimit); 11] = [
        ("--request-burst=1", |server| {
            let mut ann = server.connect();
            (0..500).for_each(|_| ann.send_frame(r#"{"type":"ping"}"#));
        }),
        ("--chat-burst=1", chat),
        ("--max-chat=1", chat),
        ("--max-events=2", chat),
        ("--rooms-per-minute=1", |server| drop(server.connect().ask(json!({"type": "create"})))),
        ("--lookup-rate=1", |server| (0..20).for_each(|_| drop(server.get("/v1/rooms")))),
        ("--address-rate=30", |server| drop(server.get("/healthz"))),
        ("--download-rate=1KiB", |server| drop(server.get("/v1/rooms"))),
        ("--max-request=1KiB", |server| server.connect().send_frame(" ".repeat(1025))),
        ("--max-connections=1", |server| drop([(); 3].map(|()| server.connect()))),
        ("--max-marks=1", |server| drop(play(&mut server.game::<2>(json!({})), &[(1, 0, 0)]))),
    ];
    for (setting, reach_limit) in cases {
        let (server, (flag, _)) = (Server::with(&[setting]), setting.split_once('=').unwrap());
        let is_about_it = |line: &&str| line.contains("a limit was reached") && line.contains(flag);
        let count = || server.log().lines().filter(is_about_it).count();
        assert_eq!(count(), 0);
        until(flag, || {
            reach_limit(&server);
            count() > 0
        });
        reach_limit(&server);
        assert_eq!(count(), 1, "{flag}");
    }
}
