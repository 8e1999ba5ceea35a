//! Clients that read slowly, or not at all.

use std::io::Write;
use std::thread;

use serde_json::{Value, json};
use tokio_tungstenite::tungstenite::Message;

use super::{
    endless_game, place_marks, read_all_marks, small_buffer_spectator, small_buffer_tcp, watch,
    with_since,
};
use crate::harness::{Client, Server, Signal, until};

/// Enough marks for their events to overflow a small receive buffer several times.
const MARKS: u32 = 10_000;

#[test]
fn a_spectator_that_stops_reading_is_closed_with_1013_and_can_resume() {
    let server = Server::with(&["--limits", "off", "--max-backlog", "64KiB"]);
    let mut solo = endless_game(&server, 0);
    let mut spectator = small_buffer_spectator(&server, solo.room());
    place_marks(&mut solo, 0..MARKS);

    let mut seq = spectator.seq();
    let close = loop {
        match spectator.next_frame() {
            Message::Close(frame) => break frame.unwrap(),
            event => {
                seq += 1;
                let event: Value = serde_json::from_slice(&event.into_data()).unwrap();
                assert_eq!(event["seq"], seq);
            }
        }
    };
    assert_eq!((close.code.into(), close.reason.as_str()), (1013, "too slow a reader"));
    assert!(seq < solo.seq() / 2, "most of its events should have been dropped, not queued");

    let mut back = server.enter(with_since(watch(solo.room()), seq));
    assert_eq!(read_all_marks(&mut back).len(), MARKS as usize);
}

#[test]
fn a_spectator_that_falls_behind_within_the_backlog_misses_nothing() {
    let server = Server::with(&["--limits", "off"]);
    let mut solo = endless_game(&server, 0);
    let mut spectator = small_buffer_spectator(&server, solo.room());
    place_marks(&mut solo, 0..MARKS);
    (0..MARKS).for_each(|_| assert_eq!(spectator.next()["type"], "moved"));
    spectator.expect_nothing();
}

#[test]
fn a_client_that_asks_faster_than_it_reads_still_gets_every_answer() {
    let server = Server::with(&["--limits", "off", "--max-backlog", "128KiB"]);
    let mut client = Client::upgrade(small_buffer_tcp(&server), &[]);
    let mut writer = client.socket().get_ref().try_clone().unwrap();
    // Frames with the text `0`. Each gets an error that is many times longer than the request.
    let requests = [0x81, 0x81, 0, 0, 0, 0, b'0'].repeat(MARKS as usize);
    thread::scope(|scope| {
        scope.spawn(|| writer.write_all(&requests).unwrap());
        until("answers pile up", || {
            let page = server.get("/metrics").into_body();
            let refusals = page.split_once(r#"{code="bad_request"} "#).map(|(_, rest)| rest);
            refusals.is_some_and(|rest| rest.find('\n') >= Some("1000".len()))
        });
        (0..MARKS).for_each(|_| assert_eq!(client.next()["code"], "bad_request"));
    });
}

#[test]
fn sigterm_ends_a_hundred_games_with_1012_despite_a_stalled_reader() {
    let mut server = Server::with_sqlite(&["--limits", "off"]);
    let mut solo = endless_game(&server, 0);
    let _stalled = small_buffer_spectator(&server, solo.room());
    place_marks(&mut solo, 0..MARKS);
    let games = Vec::from_iter((0..100).map(|_| server.game::<2>(json!({}))));

    server.signal(Signal::TERM);
    for player in games.into_iter().flatten().chain([solo]) {
        player.expect_close(1012);
    }
    assert_eq!(server.wait().code(), Some(0));
    assert!(!server.log().contains("WARN"), "{}", server.log());
}

#[cfg(target_os = "linux")]
#[test]
fn downloads_that_are_not_read_are_counted_and_then_dropped() {
    let flags = ["--request-burst", "100000", "--address-rate", "1000000", "--drop-after", "3s"];
    let server = Server::with(&flags);
    let solo = endless_game(&server, 2 * MARKS);
    let history = format!("/v1/rooms/{}/events", solo.room());
    let _unread = [(); 16].map(|()| {
        let mut stream = small_buffer_tcp(&server);
        stream.write_all(format!("GET {history} HTTP/1.1\r\n\r\n").as_bytes()).unwrap();
        stream.peek(&mut [0]).unwrap();
        stream
    });
    assert_eq!(server.get(&history).status(), 429);
    until("a place is free", || server.get(&history).status() == 200);
}
