//! What a status tells clients: whose clock runs, and whether a result is final.

use inarow_protocol::Why;

use super::*;

/// Returns the seats whose clocks count down when a second passes.
fn running_clocks(room: &mut TestRoom) -> Vec<usize> {
    let before = room.state()["status"]["clocks_ms"].clone();
    room.wait(1000);
    let after = room.state()["status"]["clocks_ms"].clone();
    (1..=2).filter(|seat| before[seat - 1] != after[seat - 1]).collect()
}

#[test]
fn no_clock_runs_in_a_free_first_turn_unless_an_undo_has_used_it_up() {
    let clock = json!({"initial_ms": 10_000, "first_turn_ms": 5000});
    let mut room = TestRoom::playing(json!({"clock": clock, "undo": "free"}));
    assert_eq!(room.last_event()["status"]["running"], Value::Null);
    assert_eq!(running_clocks(&mut room), [0; 0]);

    assert_eq!(room.play(&[(1, 0, 0)])["running"], Value::Null);
    assert_eq!(room.ask(1, offer("undo"))[0]["status"]["running"], 1);
    assert_eq!(room.ask(2, chat())[0]["running"], 1);
    assert_eq!(running_clocks(&mut room), [1]);
    assert_eq!(room.ask(1, json!({"type": "resign"}))[0]["status"]["running"], Value::Null);
}

#[test]
fn a_bots_turn_is_paused_while_its_opponent_is_away() {
    let mut room = TestRoom::seated(json!({"clock": {"initial_ms": 60_000}}), 1);
    room.ask(1, json!({"type": "add_bot"}));
    assert_eq!(room.play(&[(1, 0, 0)])["running"], 2);

    let offline = &room.disconnect(1)[0];
    assert_eq!([&offline["running"], &offline["paused"]], [&Value::Null, &json!(true)]);
    assert_eq!(running_clocks(&mut room), [0; 0]);

    assert!(room.rejoin(1));
    let online = room.last_event();
    assert_eq!([&online["running"], &online["paused"]], [&json!(2), &Value::Null]);
    assert_eq!(running_clocks(&mut room), [2]);
}

#[test]
fn a_win_by_a_line_is_final_only_without_undo_or_once_the_seats_change() {
    let mut room = TestRoom::playing(json!({"undo": "off"}));
    assert_eq!(room.play(&SEAT_1_WINS)["final"], true);

    let mut room = TestRoom::playing(json!({}));
    assert_eq!(room.play(&SEAT_1_WINS)["final"], Value::Null);
    room.disconnect(2);
    assert_eq!(room.state()["status"]["final"], Value::Null);
    assert!(room.rejoin(2));
    room.leave(2);
    assert_eq!(room.state()["status"]["final"], true);
    assert_eq!(room.refused(1, offer("undo")).why, Some(Why::SeatsChanged));
}
