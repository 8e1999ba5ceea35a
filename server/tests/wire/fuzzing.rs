//! Fuzzing: randomly corrupted requests, sent to the real server.

use std::iter;

use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::{RngSeed, TestRunner};
use serde_json::json;

use crate::harness::{Client, Server};

const REQUESTS: &[&str] = &[
    r#"{"type":"move","row":1,"col":1}"#,
    r#"{"type":"move","row":0,"col":2,"seen":5}"#,
    r#"{"type":"move","col":3}"#,
    r#"{"type":"offer","what":"undo"}"#,
    r#"{"type":"offer","what":"draw"}"#,
    r#"{"type":"offer","what":"rematch"}"#,
    r#"{"type":"decline"}"#,
    r#"{"type":"clocks"}"#,
    r#"{"type":"resign"}"#,
    r#"{"type":"claim","seat":2}"#,
    r#"{"type":"unseat","seat":1}"#,
    r#"{"type":"chat","text":"a\t\u00e9\\n"}"#,
    r#"{"type":"create","rules":{"size":4,"teams":[[1],[2]]},"name":"x"}"#,
    r#"{"type":"join","room":"7KQ2M9XD4T","since":3,"watch":true}"#,
];

/// Sends a `ping`, and counts the replies to `player`'s requests that arrive before its `pong`.
fn count_answers(player: &mut Client) -> usize {
    player.send(json!({"type": "ping"}));
    let messages = iter::repeat_with(|| player.next()).take_while(|next| next["type"] != "pong");
    messages.filter(|message| message["type"] == "error" || message["id"].is_u64()).count()
}

/// Generates a frame. Every request has an id, so that its reply can be told from other events. If
/// corruption destroys the id, the request is invalid and gets an error instead.
fn frame() -> impl Strategy<Value = Vec<u8>> {
    let byte = prop_oneof![any::<u8>(), b'0'..=b'9'];
    let damage = prop::collection::vec((any::<Index>(), byte), 0..2);
    let damaged = (select(REQUESTS), damage).prop_map(|(request, damage)| {
        let mut bytes = request.replacen('{', r#"{"id":7,"#, 1).into_bytes();
        damage.into_iter().for_each(|(at, byte)| *at.get_mut(&mut bytes) = byte);
        bytes
    });
    prop_oneof![9 => damaged, 1 => prop::collection::vec(any::<u8>(), 0..200)]
}

#[test]
fn nonsense_harms_no_room_and_the_log_rebuilds_each() {
    let mut server = Server::with_sqlite(&["--limits", "off"]);
    let rooms = std::sync::Mutex::new(Vec::new());
    let config = ProptestConfig {
        cases: 40,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    };
    let games = (any::<(bool, bool)>(), prop::collection::vec((0..2usize, frame()), 200));
    let outcome = TestRunner::new(config).run(&games, |((gravity, free), frames)| {
        let turns = if free { "free" } else { "strict" };
        let mut players = server.game::<2>(json!({"size": 4, "gravity": gravity, "turns": turns}));
        let mut sent = [0; 2];
        for (sender, frame) in frames {
            players[sender].send_frame(frame);
            sent[sender] += 1;
        }
        for (player, sent) in players.iter_mut().zip(sent) {
            assert_eq!(count_answers(player), sent, "each frame should get exactly one answer");
        }
        rooms.lock().unwrap().push((server.snapshot(players[0].room()), players));
        Ok(())
    });
    outcome.unwrap();
    assert!(!server.log().contains("panic"));

    server.restart();
    for (mut before, players) in rooms.into_inner().unwrap() {
        for seat in before["state"]["seats"].as_array_mut().unwrap() {
            (seat["online"], seat["claim_in_ms"]) = (false.into(), 60_000.into());
        }
        assert_eq!(server.snapshot(players[0].room())["state"], before["state"]);
    }
}
