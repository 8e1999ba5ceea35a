//! Browsers, proxies and the operating system.

use std::io::{Read, Write};

use serde_json::{Value, json};

use super::{get_with, tcp};
use crate::harness::{Client, Server, assert_refused};

#[test]
fn the_first_lines_say_where_the_store_is_and_how_to_moderate() {
    let store = tempfile::tempdir().unwrap();
    let path = store.path().join("club.db");
    for (server, kept, key) in [
        (Server::with_file(&path, &[]), path.to_str().unwrap(), "club.db-key"),
        (Server::start(), "memory", "--api-key-file"),
    ] {
        server.connect().expect_nothing();
        let (log, admin) = (server.log(), format!("http://{}/?admin", server.address()));
        assert!(
            log.lines()
                .any(|line| line.contains("store") && line.contains(kept) && !line.contains(key)),
            "{log}"
        );
        assert!(log.lines().any(|line| line.contains(&admin) && line.contains(key)), "{log}");
    }
}

#[test]
fn firefoxs_connection_header_is_upgraded() {
    let server = Server::start();
    Client::upgrade(tcp(&server), &[("connection", "keep-alive, Upgrade")]).expect_nothing();
}

#[test]
fn a_plain_request_for_the_socket_is_told_what_it_is() {
    let server = Server::start();
    let answer = server.get("/v1/ws");
    assert_eq!(answer.status(), 400);
    assert!(answer.body().contains("this address takes WebSocket connections"), "{answer:?}");
    assert_eq!(answer.headers()["sec-websocket-version"], "13");
}

#[test]
fn a_client_that_never_finishes_its_request_is_timed_out() {
    let server = Server::with(&["--header-timeout", "200ms"]);
    for start in ["", "GET /v1/ws HTTP/1.1\r\nHost: "] {
        let mut stream = tcp(&server);
        stream.write_all(start.as_bytes()).unwrap();
        assert_eq!(stream.read(&mut [0]).unwrap(), 0);
    }
}

fn create_for(server: &Server, forwarded_for: &str) -> Value {
    let mut client = Client::upgrade(tcp(server), &[("x-forwarded-for", forwarded_for)]);
    client.ask(json!({"type": "create"}))
}

#[test]
fn forwarded_for_from_a_stranger_is_ignored_with_one_hint() {
    let server = Server::with(&["--rooms-per-minute", "1", "--trusted-proxies", "10.0.0.0/8"]);
    assert_eq!(create_for(&server, "192.0.2.1")["type"], "joined");
    assert_refused(&create_for(&server, "192.0.2.2"), "rate_limited", None);
    assert_eq!(server.log().matches("--trusted-proxies").count(), 1, "{}", server.log());
}

#[test]
fn behind_a_trusted_proxy_each_client_has_its_own_limits() {
    let server =
        Server::with(&["--rooms-per-minute", "1", "--trusted-proxies", "127.0.0.1,10.0.0.0/8"]);
    for (forwarded_for, answer) in [
        ("192.0.2.1", "joined"),
        ("192.0.2.2", "joined"),
        ("192.0.2.3, 192.0.2.1", "error"),
        ("192.0.2.2, 10.1.1.1", "error"),
        ("::ffff:192.0.2.1", "error"),
        ("2001:db8:0:1::1", "joined"),
        ("2001:db8:0:1::2", "error"),
        ("2001:db8:0:2::1", "joined"),
    ] {
        assert_eq!(create_for(&server, forwarded_for)["type"], answer, "for {forwarded_for}");
    }
    assert!(!server.log().contains("--trusted-proxies"), "{}", server.log());
}

#[test]
fn at_a_local_address_only_local_and_named_pages_may_connect() {
    let server = Server::start();
    for origin in ["http://localhost:3000", "http://192.168.1.20:8000"] {
        Client::upgrade(tcp(&server), &[("origin", origin)]).expect_nothing();
    }
    for route in ["GET /v1/ws", "GET /v1/rooms", "POST /v1/tournaments"] {
        for origin in ["https://any.example", "null"] {
            let (status, refusal) = server.call(route, &[("origin", origin)], "");
            assert_eq!((status, &refusal["why"]), (403, &json!("origin")), "{route} {origin}");
        }
    }
    let server = Server::with(&["--allowed-origins", "https://any.example, NULL"]);
    for origin in ["https://any.example", "null"] {
        Client::upgrade(tcp(&server), &[("origin", origin)]).expect_nothing();
    }
}

#[test]
fn metrics_are_only_for_the_named_peers_and_never_through_a_proxy() {
    let status = |server: &Server, headers: &[_]| server.call("GET /metrics", headers, "").0;
    let server = Server::with(&["--trusted-proxies", "127.0.0.1"]);
    assert_eq!(status(&server, &[]), 200);
    for header in ["x-forwarded-for", "forwarded", "x-real-ip"] {
        assert_eq!(status(&server, &[(header, "127.0.0.1")]), 403, "{header}");
    }
    assert_eq!(status(&Server::with(&["--metrics-from", "10.0.0.0/8"]), &[]), 403);
    assert_eq!(status(&Server::with(&["--metrics-from", "10.0.0.0/8, 127.0.0.1"]), &[]), 200);
}

#[test]
fn at_a_public_address_any_page_may_connect_unless_origins_are_listed() {
    let server = Server::start();
    let answer = get_with(&server, "/v1/rooms", "Origin: https://any.example");
    assert!(answer.contains("\r\naccess-control-allow-origin: *\r\n"), "{answer}");
}

#[test]
fn listed_origins_let_in_those_pages_the_servers_own_and_other_programs() {
    let server = Server::with(&["--allowed-origins", "https://Friend.example/"]);
    server.connect().expect_nothing();
    Client::upgrade(tcp(&server), &[("origin", "https://friend.example")]).expect_nothing();
    for (path, origin, status) in [
        ("/v1/rooms", "https://friend.example", "200"),
        ("/v1/rooms", "https://game.example", "200"),
        ("/v1/rooms", "http://friend.example", "403"),
        ("/v1/rooms", "https://friend.example.org", "403"),
        ("/v1/ws", "https://other.example", "403"),
        ("/v1/ws", "null", "403"),
    ] {
        let answer = get_with(&server, path, &format!("Origin: {origin}"));
        assert_eq!(answer.split(' ').nth(1), Some(status), "for {origin}: {answer}");
    }
}

#[test]
fn a_refused_origin_can_read_why_and_is_logged_but_cannot_flood_the_log() {
    let server = Server::with(&["--allowed-origins", "https://friend.example"]);
    for _ in 0..30 {
        let answer = get_with(&server, "/v1/info", "Origin: https://other.example\t\"");
        assert!(answer.contains("access-control-allow-origin: *"), "{answer}");
        assert!(answer.contains(r#""code":"not_allowed","why":"origin""#), "{answer}");
    }
    let warnings = server.log().matches(r#"from "https://other.example\t\"", which"#).count();
    assert!((10..12).contains(&warnings), "{}", server.log());
}

#[test]
fn the_start_up_log_says_how_to_let_other_machines_in() {
    let server = Server::start();
    server.connect().expect_nothing();
    let (_, port) = server.address().split_once(':').unwrap();
    assert!(server.log().contains(&format!("--listen 0.0.0.0:{port}")), "{}", server.log());
}

#[cfg(target_os = "linux")]
#[test]
fn running_out_of_descriptors_stops_no_game_and_the_server_recovers() {
    use rustix::process::{Resource, Rlimit, prlimit};

    use crate::harness::{play, until};

    let server = Server::with_sqlite(&["--header-timeout", "1h"]);
    let mut players = server.game::<2>(json!({}));
    let few = Rlimit { current: Some(40), maximum: Some(40) };
    prlimit(Some(server.pid()), Resource::Nofile, few).unwrap();

    let crowd = [(); 60].map(|()| tcp(&server));
    until("accepting fails", || server.log().contains("cannot accept a connection"));
    play(&mut players, &[(1, 0, 0), (2, 1, 1)]);
    drop(crowd);
    server.create(json!({}));
    assert_eq!(server.log().matches("cannot accept").count(), 1, "{}", server.log());
}
