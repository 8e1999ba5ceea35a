//! Playing over `wss`, within the same limits as on a plain connection.

use std::io::{Read, Write};
use std::net::TcpStream;

use serde_json::{Value, json};
use tokio_tungstenite::tungstenite::Message;

use crate::harness::{Client, Signal, TIMEOUT, assert_refused, mark, until};
use crate::site::{DOMAIN, HTTPS_PORT, Site, Stream, get};

/// Enough marks for their events to overflow a small receive buffer several times.
const MARKS: usize = 10_000;

fn watcher(site: &Site, room: &str) -> Client<Stream> {
    let mut client = site.client(1);
    assert_eq!(client.ask(json!({"type": "join", "room": room, "watch": true}))["type"], "joined");
    client
}

/// Plays [`MARKS`] marks, many to a TLS record. Returns the player, and a spectator that has read none of them.
fn long_game(site: &Site) -> [Client<Stream>; 2] {
    let mut solo = site.client(1);
    solo.ask(json!({"type": "create", "rules": {"players": 1, "size": 5000, "win_length": 5000}}));
    solo.next_of("started");
    let spectator = watcher(site, solo.room());
    for row in 0..MARKS / 500 {
        (0..500).for_each(|col| solo.socket().write(mark(row, col).to_string().into()).unwrap());
        solo.socket().flush().unwrap();
        solo.skip("moved", 500);
    }
    [solo, spectator]
}

#[test]
fn a_game_is_played_and_goes_on_after_a_restart() {
    let site = Site::working();
    let mut server = site.serve(&[]);
    let mut players = [site.client(1), site.client(2)];
    for player in &mut players {
        player.act(json!({"type": "match"}));
    }
    players.sort_by_key(Client::seat);
    players[0].next_of("started");
    players[0].act(mark(0, 0));

    let resume = players.each_ref().map(Client::resume_request);
    server.signal(Signal::TERM);
    players.into_iter().for_each(|player| player.expect_eventual_close(1012));
    assert_eq!(server.wait().code(), Some(0));

    let _server = site.serve(&[]);
    let mut players = resume.map(|request| {
        let mut player = site.client(1);
        player.act(request);
        player
    });
    let moves = [(1, 1, 0), (0, 0, 1), (1, 1, 1), (0, 0, 2)];
    let [.., last] = moves.map(|(index, row, col)| players[index].act(mark(row, col)));
    assert_eq!(last["status"]["winner"], 1, "{last}");
}

#[test]
fn limits_go_by_the_true_address() {
    let site = Site::working();
    let _server = site.serve(&["--rooms-per-minute", "1", "--metrics-from", "127.0.0.3"]);
    let create = |from| site.client(from).ask(json!({"type": "create"}));
    assert_eq!(create(2)["type"], "joined");
    assert_refused(&create(2), "rate_limited", None);
    assert_eq!(create(3)["type"], "joined");
    for (from, status) in [(1, "HTTP/1.0 403"), (3, "HTTP/1.0 200")] {
        assert!(get(site.try_connect(from).unwrap(), "/metrics").starts_with(status));
    }
}

#[test]
fn a_plain_request_is_sent_on_to_the_same_path_of_the_domain() {
    let site = Site::working();
    let server = site.serve(&[]);
    for (target, path) in [("/?room=ABCD", "/?room=ABCD"), ("http://elsewhere.example/v1", "/v1")] {
        let answer = get(TcpStream::connect(server.address()).unwrap(), target);
        assert!(answer.starts_with("HTTP/1.0 308"), "{answer}");
        assert!(answer.contains(&format!("location: https://{DOMAIN}{path}\r\n")), "{answer}");
    }
}

#[test]
fn records_that_hold_no_request_count_against_the_address() {
    let site = Site::working();
    let server = site.serve(&["--address-rate", "300", "--unlimited-from", "127.0.0.1"]);
    let mut stream = site.try_connect(2).unwrap();
    assert!(!server.log().contains("--address-rate"));
    // Each byte of an unfinished request lets the client update its keys 30 more times. All are sent at once.
    stream.conn.set_buffer_limit(None);
    for _ in 0..100 {
        stream.conn.writer().write_all(b"G").unwrap();
        (0..30).for_each(|_| stream.conn.refresh_traffic_keys().unwrap());
    }
    stream.flush().unwrap();
    until("the address is slowed", || server.log().contains("--address-rate"));
}

#[test]
fn a_client_that_prefers_the_slow_key_exchange_gets_a_quick_one() {
    let site = Site::working();
    let _server = site.serve(&[]);
    let group = site.try_connect(1).unwrap().conn.negotiated_key_exchange_group().unwrap();
    assert_eq!(group.name(), rustls::NamedGroup::X25519);
}

#[test]
fn a_handshake_that_never_ends_holds_up_nobody_and_is_dropped() {
    let site = Site::working();
    let _server = site.serve(&["--header-timeout", "3s"]);
    let mut stalled = TcpStream::connect(site.at(HTTPS_PORT)).unwrap();
    stalled.write_all(&[22, 3, 1]).unwrap();
    site.client(1).expect_nothing();

    stalled.set_read_timeout(Some(TIMEOUT)).unwrap();
    assert_eq!(stalled.read(&mut [0]).unwrap(), 0);
}

#[test]
fn a_spectator_that_falls_behind_misses_nothing_and_a_long_game_loads() {
    let site = Site::working();
    let _server = site.serve(&["--limits", "off"]);
    let [solo, mut spectator] = long_game(&site);
    spectator.socket().send(Message::Ping("early".into())).unwrap();
    let frames = Vec::from_iter((0..=MARKS).map(|_| spectator.next_frame()));
    let events = frames.iter().filter(|frame| !frame.is_pong());
    let seq = |event: &Message| {
        serde_json::from_str::<Value>(event.to_text().unwrap()).unwrap()["seq"].as_u64().unwrap()
    };
    assert!(events.map(seq).eq(spectator.seq() + 1..=solo.seq()));

    let mut late = watcher(&site, solo.room());
    let mut count = late.state()["moves"].as_array().unwrap().len();
    while count < MARKS {
        count += late.next_of("moves")["moves"].as_array().unwrap().len();
    }
    late.expect_nothing();
}

#[test]
fn a_spectator_that_stops_reading_is_closed_with_1013() {
    let site = Site::working();
    let _server = site.serve(&["--limits", "off", "--max-backlog", "64KiB"]);
    let [_, spectator] = long_game(&site);
    spectator.expect_eventual_close(1013);
}

#[test]
fn a_large_request_is_refused_and_a_broken_record_ends_only_its_connection() {
    let site = Site::working();
    let server = site.serve(&[]);
    let [mut large, mut broken, mut sound] = [1, 2, 3].map(|from| site.client(from));
    large.send_frame("x".repeat(100_000));
    large.expect_close(1009);

    let record = [[23, 3, 3, 0, 32].as_slice(), &[0; 32]].concat();
    broken.socket().get_mut().sock.write_all(&record).unwrap();
    assert_eq!(broken.socket().get_mut().sock.read(&mut [0; 64]).unwrap(), 0);
    sound.expect_nothing();
    assert!(!server.log().contains("ERROR"), "{}", server.log());
}
