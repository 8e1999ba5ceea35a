//! Tests of `Table`, driven through the real planner with simulated time.

mod absence;
mod challenges;
mod clocks;
mod lineups;
mod nodes;
mod notifications;
mod offers;
mod openings;
mod properties;
mod slow_games;
mod statuses;
mod test_room;
mod turn_limits;
mod waiting;

use std::time::Duration;

use inarow_protocol::Seat;
use serde_json::{Value, json};

use self::test_room::{GRACE_MS, TestRoom};
use super::stored::StoredEvent;
use super::*;

const NO_EVENTS: [Value; 0] = [];

fn chat() -> Value {
    json!({"type": "chat", "text": "hurry"})
}

fn offer(what: &str) -> Value {
    json!({"type": "offer", "what": what})
}

const SEAT_1_WINS: [(u8, u32, u32); 5] = [(1, 0, 0), (2, 1, 0), (1, 0, 1), (2, 1, 1), (1, 0, 2)];

#[test]
fn a_game_is_drawn_at_the_limit_on_marks_unless_the_last_one_wins() {
    let mut room = TestRoom::playing(json!({}));
    room.policy.max_marks = 4;
    assert_eq!(room.play(&SEAT_1_WINS[..4]), json!({"state": "drawn", "reason": "limit"}));
    assert_eq!(
        room.refused(1, json!({"type": "move", "row": 0, "col": 2})).code,
        ErrorCode::GameOver
    );
    assert_eq!(room.replayed(), room.table);

    let mut room = TestRoom::playing(json!({}));
    room.policy.max_marks = 5;
    assert_eq!(room.play(&SEAT_1_WINS)["winner"], 1);
}

#[test]
fn an_event_that_does_not_fit_is_an_error() {
    let mut room = TestRoom::playing(json!({}));
    room.play(&[(1, 0, 0)]);
    let status = json!({"state": "playing", "turn": 1});
    for mut line in [
        json!({"type": "declined", "seat": 1, "seq": 7}),
        json!({"type": "moved", "seat": 2, "row": 0, "col": 0, "status": status, "seq": 6}),
        json!({"type": "undone", "count": 2, "status": status, "seq": 6}),
        json!({"type": "unseated", "seat": 0, "seq": 6}),
        json!({"type": "seated", "seat": 1, "name": "no token", "seq": 6}),
        json!({"type": "said", "seat": 3, "text": "from nowhere", "seq": 6}),
        json!({"type": "draw_agreed", "status": {"state": "playing", "turn": 0}, "seq": 6}),
        json!({"type": "declined", "seat": 1, "clocks_ms": [1], "seq": 6}),
    ] {
        line["at"] = json!(0);
        let event = StoredEvent::read(line.to_string().as_bytes()).unwrap();
        assert!(room.table.clone().apply(&event).is_err(), "{line}");
    }
}
