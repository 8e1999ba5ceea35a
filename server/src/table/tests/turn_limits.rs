//! The rules `clock.first_turn_ms` and `clock.turn_ms`.

use super::*;

fn with_turn_limits(
    mut rules: Value,
    first_turn_ms: Option<u32>,
    turn_ms: Option<u32>,
) -> TestRoom {
    rules["undo"] = "free".into();
    rules["clock"] = json!({"initial_ms": 10_000, "increment_ms": 1000,
        "first_turn_ms": first_turn_ms, "turn_ms": turn_ms});
    TestRoom::playing(rules)
}

/// The clocks and what is left of the turn's limit.
fn times(status: &Value) -> Value {
    json!([status["clocks_ms"], status["turn_ms"]])
}

#[test]
fn a_first_turn_is_free_earns_nothing_and_may_outlast_the_clock() {
    let mut room = with_turn_limits(json!({"preset": "connect6"}), Some(30_000), None);
    assert_eq!(times(&room.last_event()["status"]), json!([[10_000, 10_000], 30_000]));
    room.wait(20_000);
    assert_eq!(times(&room.ask(2, chat())[0]), json!([[10_000, 10_000], 10_000]));
    assert_eq!(times(&room.play(&[(1, 0, 0)])), json!([[10_000, 10_000], 30_000]));
    room.wait(4000);
    assert_eq!(times(&room.play(&[(2, 1, 0)])), json!([[10_000, 10_000], 26_000]));
    assert_eq!(times(&room.play(&[(2, 1, 1)])), json!([[10_000, 10_000], null]));
    room.wait(4000);
    assert_eq!(times(&room.play(&[(1, 0, 1), (1, 0, 2)])), json!([[7000, 10_000], null]));
}

#[test]
fn a_missed_first_turn_puts_the_seat_out_and_aborts_a_game_that_it_ends() {
    let mut room = with_turn_limits(json!({"players": 3}), Some(3000), None);
    room.play(&[(1, 0, 0)]);
    assert_eq!(room.wait(2999), NO_EVENTS);
    assert_eq!(room.wait(1)[0]["status"]["turn"], 3);
    let status = json!({"state": "drawn", "reason": "aborted", "final": true, "clocks_ms": [10_000, 10_000, 10_000]});
    let retired = json!({"type": "retired", "seat": 3, "reason": "timeout", "status": status});
    assert_eq!(room.wait(3000), [retired]);
    assert_eq!(room.refused(1, offer("undo")).why, Some(Why::ResultFinal));

    (1..=3).for_each(|seat| drop(room.ask(seat, offer("rematch"))));
    assert_eq!(room.state()["status"]["turn_ms"], 3000, "each game has its own first turns");
}

#[test]
fn a_first_turn_that_is_undone_takes_no_increment_and_is_not_free_again() {
    let mut room = with_turn_limits(json!({}), Some(3000), None);
    room.play(&[(1, 0, 0)]);
    assert_eq!(times(&room.ask(1, offer("undo"))[0]["status"]), json!([[10_000, 10_000], null]));
    room.wait(4000);
    assert_eq!(times(&room.play(&[(1, 0, 0)])), json!([[7000, 10_000], 3000]));
    room.play(&[(2, 1, 1)]);
    assert_eq!(times(&room.ask(1, offer("undo"))[0]["status"]), json!([[6000, 10_000], null]));
}

#[test]
fn no_turn_outlasts_its_limit_whatever_the_clock_has() {
    let mut room = with_turn_limits(json!({"players": 3, "size": 5}), None, Some(4000));
    room.wait(3000);
    assert_eq!(times(&room.play(&[(1, 0, 0)])), json!([[8000, 10_000, 10_000], 4000]));
    room.wait(1000);
    let resigned = room.ask(3, json!({"type": "resign"}));
    assert_eq!(times(&resigned[0]["status"]), json!([[8000, 9000, 10_000], 3000]));
    let won = json!({"state": "won", "winner": 1, "reason": "forfeit", "final": true, "clocks_ms": [8000, 6000, 10_000]});
    assert_eq!(room.wait(99_000)[0]["status"], won);
}

#[test]
fn the_shorter_of_two_limits_applies() {
    for (first_turn_ms, turn_ms, allowed_ms) in
        [(Some(3000), 5000, 3000), (Some(5000), 3000, 3000), (None, 60_000, 10_000)]
    {
        let mut room = with_turn_limits(json!({}), first_turn_ms, Some(turn_ms));
        assert_eq!(room.wait(allowed_ms - 1), NO_EVENTS);
        assert_eq!(room.wait(1)[0]["reason"], "timeout");
    }
}

#[test]
fn a_limit_is_excused_downtime_and_lag_and_survives_a_restart() {
    let mut room = with_turn_limits(json!({}), Some(3000), None);
    room.wait(1000);
    room.ask(2, chat());
    room.restart_after(60_000);
    room.clear_downtime();
    assert!(room.rejoin(1));
    room.add_downtime(7000);
    room.set_round_trip(200);
    assert_eq!(room.state()["status"]["turn_ms"], 2000);
    assert_eq!(room.wait(2199), NO_EVENTS);
    assert_eq!(room.wait(1)[0]["status"]["reason"], "aborted");
}

#[test]
fn a_bot_thinks_within_the_limit() {
    let mut room = TestRoom::seated(json!({"clock": {"initial_ms": 600_000, "turn_ms": 300}}), 1);
    room.ask(1, json!({"type": "add_bot"}));
    room.play(&[(1, 0, 0)]);
    assert_eq!(room.table.bot_turn(&room.context()).unwrap().time, Duration::from_millis(150));
}
