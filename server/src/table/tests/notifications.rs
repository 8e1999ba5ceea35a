//! Which events send a push message, and to whom.

use std::mem;

use inarow_protocol::http::PushCause;

use super::*;
use crate::base::time::earlier;

const DAY_MS: u32 = 24 * 60 * 60 * 1000;

/// A room with every seat but the last taken by a signed-in player.
fn nearly_full(rules: Value, nodes: usize) -> TestRoom {
    let mut room = TestRoom::empty(TestRoom::rules(rules), false, nodes);
    room.signs_in = true;
    (1..room.table.rules().players()).for_each(|_| assert!(room.join().is_ok()));
    room
}

fn playing(rules: Value) -> TestRoom {
    let mut room = nearly_full(rules, 1);
    room.join().unwrap();
    room
}

/// The seats that have been told of their turn since the last call.
fn called(room: &mut TestRoom) -> Vec<u8> {
    let seat = |(player, cause)| {
        assert_eq!(cause, PushCause::Turn);
        room.table.seats.seat_of(&player).unwrap().0
    };
    mem::take(&mut room.notified).into_iter().map(seat).collect()
}

#[test]
fn an_absent_player_is_called_once_and_only_in_a_slow_or_untimed_game() {
    for (clock, expected) in [
        (json!(null), &[2][..]),
        (json!({"turn_ms": DAY_MS}), &[2]),
        (json!({"turn_ms": 60_000}), &[]),
        (json!({"initial_ms": 60_000}), &[]),
    ] {
        let mut room = playing(json!({"clock": clock}));
        room.play(&SEAT_1_WINS[..2]);
        room.disconnect(2);
        room.play(&SEAT_1_WINS[2..3]);
        assert_eq!(called(&mut room), expected, "{clock}");

        room.ask(1, chat());
        room.ask(1, offer("draw"));
        room.disconnect(1);
        room.rejoin(2);
        room.disconnect(2);
        room.rejoin(2);
        room.restart_after(1000);
        assert_eq!(room.notified, [], "{clock}");
    }
}

#[test]
fn a_start_calls_only_the_player_who_moves_after_the_start_position() {
    for (start, expected) in [
        (json!([]), &[1][..]),
        (json!([[0, 0], [1, 1], [2, 2]]), &[]),
        (json!([[0, 0], [1, 1]]), &[1]),
    ] {
        let mut room = nearly_full(json!({"start": start}), 1);
        room.disconnect(1);
        room.join().unwrap();
        assert_eq!(called(&mut room), expected, "{start}");
    }
}

#[test]
fn a_turn_of_several_marks_calls_the_next_player_once_and_so_does_a_choice_of_side() {
    let mut room = playing(json!({"preset": "gomoku-swap2"}));
    room.disconnect(2);
    room.play(&[(1, 7, 7), (1, 7, 8)]);
    assert_eq!(room.notified, []);
    room.play(&[(1, 8, 8)]);
    assert_eq!(called(&mut room), [2]);

    room.disconnect(1);
    room.rejoin(2);
    room.ask(2, json!({"type": "choose", "side": 1}));
    assert_eq!(called(&mut room), [1]);
}

#[test]
fn an_undo_or_someone_going_out_calls_the_player_who_gains_the_turn() {
    let mut room = playing(json!({}));
    room.play(&SEAT_1_WINS[..1]);
    room.ask(1, offer("undo"));
    room.disconnect(1);
    room.ask(2, offer("undo"));
    assert_eq!(called(&mut room), [1]);

    let mut room = playing(json!({"players": 4, "size": 9}));
    room.disconnect(2);
    room.ask(1, json!({"type": "resign"}));
    assert_eq!(called(&mut room), [2]);
    room.ask(3, json!({"type": "resign"}));
    assert_eq!(room.notified, []);
}

#[test]
fn a_lost_connection_is_called_only_if_it_was_silent_when_its_turn_came() {
    for (silent_for_ms, expected) in [(45_000, &[2][..]), (5000, &[])] {
        let mut room = playing(json!({}));
        room.advance_time(60_000);
        room.play(&SEAT_1_WINS[..1]);
        room.advance_time(30_000);
        room.silent_since = Some(earlier(room.now, Duration::from_millis(silent_for_ms)));
        room.disconnect(2);
        assert_eq!(called(&mut room), expected);
    }
}

#[test]
fn a_player_at_a_dead_node_is_called_only_if_it_died_before_their_turn_came() {
    for (since_move_ms, expected) in [(3000, &[2][..]), (9000, &[])] {
        let mut room = nearly_full(json!({}), 2);
        room.on_node(1).join().unwrap();
        room.advance_time(60_000);
        room.on_node(0).play(&SEAT_1_WINS[..1]);
        room.silence = Duration::from_secs(8);
        assert_eq!(room.wait(since_move_ms)[0]["online"], false);
        assert_eq!(called(&mut room), expected);
    }
}
