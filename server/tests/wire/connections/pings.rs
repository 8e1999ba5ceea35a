//! Pings that tell an idle client from a dead one, and raw WebSocket frames.

use std::io::{Read, Write};

use serde_json::json;
use tokio_tungstenite::tungstenite::Message;

use super::rejoin_request;
use crate::harness::Server;

#[test]
fn a_client_that_only_answers_ping_frames_stays_connected() {
    let server = Server::with(&["--ping-after", "100ms", "--drop-after", "2s"]);
    let mut tab = server.create(json!({}));
    // These 25 pings span more than `--drop-after`. Reading a ping sends its pong.
    (0..25).for_each(|_| assert!(tab.socket().read().unwrap().is_ping()));
    tab.expect_nothing();
}

#[test]
fn a_silent_client_is_pinged_and_then_dropped_and_keeps_its_seat() {
    // The default `--ping-after` is longer than this `--drop-after`, so the server must shorten it.
    let server = Server::with(&["--drop-after", "2s"]);
    let [mut ann, mut frozen] = server.game(json!({}));
    assert_eq!(
        ann.next(),
        json!({"type": "presence", "seq": 5, "seat": 2, "online": false, "claim_in_ms": 60_000})
    );

    let mut unread = Vec::new();
    frozen.socket().get_mut().read_to_end(&mut unread).unwrap();
    assert_eq!(unread, [0x89, 0], "one ping frame");
    assert_eq!(server.enter(rejoin_request(&frozen)).seat(), 2);
}

#[test]
fn a_clients_ping_frame_is_echoed() {
    let server = Server::start();
    let mut client = server.connect();
    client.send_frame(Message::Ping("still there?".into()));
    assert_eq!(client.next_frame(), Message::Pong("still there?".into()));
}

/// A client's frame, masked with zeros.
fn raw_frame(first_byte: u8, payload: &[u8]) -> Vec<u8> {
    [&[first_byte, 0x80 | payload.len() as u8, 0, 0, 0, 0], payload].concat()
}

#[test]
fn the_largest_request_may_come_a_byte_at_a_time() {
    let server = Server::start();
    let mut client = server.connect();
    let mut frames = raw_frame(0x01, b"");
    frames
        .extend(format!("{:8192}", r#"{"type":"ping"}"#).bytes().flat_map(|b| raw_frame(0, &[b])));
    frames.extend(raw_frame(0x80, b""));
    client.socket().get_mut().write_all(&frames).unwrap();
    assert_eq!(client.next(), json!({"type": "pong"}));
}

#[test]
fn frames_that_break_the_rules_close_with_the_standard_codes() {
    let server = Server::start();
    let endless_fragments = [raw_frame(0x01, b""), raw_frame(0, b"").repeat(20_000)].concat();
    for (frames, code) in
        [(raw_frame(0x83, b""), 1002), (raw_frame(0x81, b"\xff"), 1007), (endless_fragments, 1009)]
    {
        let mut client = server.connect();
        client.socket().get_mut().write_all(&frames).unwrap();
        client.expect_close(code);
    }
}

#[test]
fn a_client_that_is_still_sending_a_huge_message_gets_to_read_1009() {
    let server = Server::start();
    let mut client = server.connect();
    client.send_frame(" ".repeat(8 << 20));
    client.expect_close(1009);
}
