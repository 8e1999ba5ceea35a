//! Game clocks: what each turn is charged, and when time runs out.

use super::*;

fn timed(mut rules: Value) -> TestRoom {
    rules["clock"] = json!({"initial_ms": 10_000, "increment_ms": 1000});
    TestRoom::playing(rules)
}

fn clocks(room: &TestRoom) -> Value {
    room.state()["status"]["clocks_ms"].take()
}

#[test]
fn the_seat_to_move_is_charged_and_gains_the_increment_once_a_turn() {
    let mut room = timed(json!({"preset": "connect6"}));
    room.wait(3000);
    assert_eq!(clocks(&room), json!([7000, 10_000]));
    assert_eq!(room.play(&[(1, 0, 0)])["clocks_ms"], json!([8000, 10_000]));
    room.wait(500);
    assert_eq!(room.play(&[(2, 1, 0)])["clocks_ms"], json!([8000, 9500]));
    assert_eq!(room.play(&[(2, 1, 1)])["clocks_ms"], json!([8000, 10_500]));
}

#[test]
fn a_time_out_comes_on_time_and_the_others_play_on() {
    let mut room = timed(json!({"players": 3}));
    assert_eq!(room.deadline(), Some(room.now + Duration::from_secs(10)));
    assert_eq!(room.wait(9999), NO_EVENTS);
    let status =
        json!({"state": "playing", "turn": 2, "running": 2, "clocks_ms": [0, 10_000, 10_000]});
    let retired = json!({"type": "retired", "seat": 1, "reason": "timeout", "status": status});
    assert_eq!(room.wait(1), [retired]);
    let won = json!({"state": "won", "winner": 3, "reason": "forfeit", "final": true, "clocks_ms": [0, 0, 10_000]});
    assert_eq!(room.wait(10_000)[0]["status"], won);
    assert_eq!(room.deadline(), None);
}

#[test]
fn an_undo_gives_back_no_thinking_time() {
    let mut room = timed(json!({"undo": "free"}));
    room.wait(6000);
    room.play(&[(1, 0, 0)]);
    room.wait(2000);
    assert_eq!(room.ask(1, offer("undo"))[0]["status"]["clocks_ms"], json!([4000, 8000]));
    assert_eq!(room.wait(4000)[0]["reason"], "timeout");
}

#[test]
fn clocks_stand_still_between_a_win_and_its_undo_and_are_full_for_a_rematch() {
    let mut room = timed(json!({"undo": "free"}));
    room.play(&SEAT_1_WINS);
    room.wait(99_000);
    assert_eq!(room.ask(1, offer("undo"))[0]["status"]["clocks_ms"], json!([12_000, 12_000]));
    room.wait(12_000);
    room.ask(1, offer("rematch"));
    assert_eq!(room.ask(2, offer("rematch"))[0]["status"]["clocks_ms"], json!([10_000, 10_000]));
}

#[test]
fn downtime_is_not_charged_however_many_restarts_follow() {
    let mut room = timed(json!({}));
    room.wait(4000);
    room.ask(2, chat());
    for _ in 0..2 {
        room.restart_after(3_600_000);
        assert_eq!(clocks(&room), json!([6000, 10_000]));
        assert!(room.rejoin(1));
    }
    assert_eq!(room.wait(6000)[0]["reason"], "timeout");
}

#[test]
fn a_restart_does_not_bring_back_a_game_that_was_lost_in_an_unloaded_room() {
    let mut room = timed(json!({}));
    room.disconnect(1);
    room.advance_time(17_000);
    let events = room.restart_after(5000);
    assert_eq!(
        json!([events[0]["reason"], events[0]["status"]["clocks_ms"]]),
        json!(["timeout", [0, 10_000]])
    );
}

#[test]
fn downtime_that_was_excused_reaches_the_log_with_the_next_event() {
    let mut room = timed(json!({}));
    room.wait(1000);
    room.add_downtime(60_000);
    assert_eq!(room.ask(2, chat())[0]["clocks_ms"], json!([9000, 10_000]));
    room.clear_downtime();
    assert_eq!(clocks(&room), json!([9000, 10_000]));
}

#[test]
fn a_bot_is_not_charged_while_it_waits_for_a_person() {
    let mut room = TestRoom::seated(json!({"clock": {"initial_ms": 10_000}}), 1);
    room.ask(1, json!({"type": "add_bot"}));
    room.play(&[(1, 0, 0)]);
    room.wait(100);
    room.disconnect(1);
    assert_eq!(room.wait(99_000), NO_EVENTS);
    assert!(room.rejoin(1));
    assert_eq!(clocks(&room), json!([10_000, 10_000]));

    room.restart_after(0);
    room.advance_time(99_000);
    assert!(room.rejoin(1));
    assert_eq!(room.wait(100), NO_EVENTS, "nor when a crash left the person online in the log");
    assert_eq!(clocks(&room), json!([10_000, 9900]));
}

#[test]
fn downtime_puts_off_only_a_time_out_that_had_not_come() {
    for (thinking_ms, later_ms) in [(9999, 1), (10_000, 0)] {
        let mut room = timed(json!({}));
        room.advance_time(thinking_ms);
        room.add_downtime(20_000);
        assert_eq!(room.wait(0).len(), usize::from(later_ms == 0));
        assert_eq!(room.wait(later_ms).len(), later_ms as usize);
        assert_eq!(room.last_event()["reason"], "timeout");
    }
}

#[test]
fn an_undo_takes_back_the_increments_of_the_turns_that_it_removes() {
    let clock = json!({"initial_ms": 60_000, "increment_ms": 5000});
    let mut room = TestRoom::playing(json!({"clock": clock, "undo": "free"}));
    for _ in 0..10 {
        room.play(&[(1, 0, 0), (2, 1, 1)]);
        assert_eq!(room.ask(1, offer("undo"))[0]["status"]["clocks_ms"], json!([60_000, 60_000]));
    }

    let mut room = timed(json!({"preset": "connect6", "undo": "free"}));
    room.play(&[(1, 0, 0), (2, 1, 0), (2, 1, 1), (1, 0, 1)]);
    assert_eq!(room.ask(1, offer("undo"))[0]["status"]["clocks_ms"], json!([11_000, 11_000]));
    assert_eq!(room.ask(2, offer("undo"))[0]["status"]["clocks_ms"], json!([11_000, 10_000]));
}

#[test]
fn an_undo_leaves_a_clock_a_second_or_what_it_had() {
    for (thinking_ms, left_ms) in [(4000, 1000), (5500, 500)] {
        let clock = json!({"initial_ms": 1000, "increment_ms": 5000});
        let mut room = TestRoom::playing(json!({"clock": clock, "undo": "free"}));
        room.play(&[(1, 0, 0), (2, 1, 1)]);
        room.wait(thinking_ms);
        assert_eq!(room.ask(1, offer("undo"))[0]["status"]["clocks_ms"], json!([left_ms, 1000]));
    }
}

#[test]
fn a_turn_is_credited_its_round_trip_once_and_up_to_the_limit() {
    for (round_trip_ms, turn_ms, charged_ms) in
        [(300, 300, 0), (300, 100, 0), (300, 2300, 2000), (900, 900, 550)]
    {
        let mut room = timed(json!({"preset": "connect6"}));
        room.play(&[(1, 0, 0)]);
        room.set_round_trip(round_trip_ms);
        room.wait(turn_ms / 2);
        room.ask(1, chat());
        room.play(&[(2, 1, 0)]);
        room.wait(turn_ms / 2);
        assert_eq!(room.play(&[(2, 1, 1)])["clocks_ms"][1], 11_000 - charged_ms);
    }
}

#[test]
fn a_shorter_game_allows_less_lag() {
    for (initial_ms, increment_ms, allowed_ms) in
        [(10_000, 0, 190), (60_000, 0, 390), (20_000, 1000, 390), (300_000, 3000, 500)]
    {
        let clock = json!({"initial_ms": initial_ms, "increment_ms": increment_ms});
        let mut room = TestRoom::playing(json!({"clock": clock}));
        room.set_round_trip(900);
        room.wait(2000);
        let left_ms = initial_ms - 2000 + allowed_ms + increment_ms;
        assert_eq!(room.play(&[(1, 0, 0)])["clocks_ms"][0], left_ms);
    }
}

#[test]
fn a_time_out_comes_later_by_the_round_trip_whatever_is_said_meanwhile_unless_offline() {
    let mut room = timed(json!({}));
    room.set_round_trip(300);
    for ms in [10_100, 100, 99] {
        assert_eq!(room.wait(ms), NO_EVENTS);
        assert_eq!(room.ask(1, chat())[0]["clocks_ms"], json!([0, 10_000]));
    }
    assert_eq!(room.wait(1)[0]["reason"], "timeout");

    let mut room = timed(json!({}));
    room.set_round_trip(300);
    room.disconnect(1);
    assert_eq!(room.wait(10_000)[0]["reason"], "timeout");
}

#[test]
fn a_turn_is_charged_from_its_announcement_until_a_legal_move_arrives() {
    let mut room = timed(json!({}));
    room.append_ms = 400;
    room.play(&[(1, 0, 0)]);
    room.wait(9900);
    let moved = room.ask_after_waiting(2, json!({"type": "move", "row": 1, "col": 1}), 700);
    assert_eq!(moved.unwrap()[0]["status"]["clocks_ms"], json!([11_000, 1100]));

    let occupied = json!({"type": "move", "row": 0, "col": 0});
    room.ask_after_waiting(1, occupied, 700).unwrap_err();
    assert_eq!(clocks(&room), json!([10_300, 1100]));
}

/// A timed game whose next move is refused for lack of memory.
fn game_too_large() -> TestRoom {
    let mut room = timed(json!({"size": 100, "win_length": 100}));
    room.policy.max_marks = usize::MAX;
    room.play(&Vec::from_iter((0..1000).map(|n| (n as u8 % 2 + 1, n / 100, n % 100))));
    room.is_memory_tight = true;
    let refusal = room.refused(1, json!({"type": "move", "row": 99, "col": 0}));
    assert_eq!((refusal.code, refusal.why), (ErrorCode::Limit, Some(Why::GameTooLarge)));
    room
}

#[test]
fn a_move_that_is_refused_for_memory_stops_the_clock_and_in_the_end_draws_the_game() {
    let mut room = game_too_large();
    let before = clocks(&room);
    assert_eq!(room.wait(19_999), NO_EVENTS);
    let status = json!({"state": "drawn", "reason": "limit", "final": true, "clocks_ms": before});
    assert_eq!(room.wait(1), [json!({"type": "draw_agreed", "status": status})]);
    assert_eq!(room.refused(2, offer("undo")).why, Some(Why::ResultFinal));

    let mut room = game_too_large();
    room.advance_time(15_000);
    room.is_memory_tight = false;
    room.wait(0);
    assert_eq!(room.wait(6000), NO_EVENTS);
    assert_eq!(clocks(&room)[0], before[0].as_u64().unwrap() - 6000);
}

#[test]
fn a_timed_game_is_drawn_when_its_history_is_full() {
    let mut room = timed(json!({}));
    room.policy.max_events = 5;
    assert_eq!(room.ask(2, chat())[1]["status"]["reason"], "limit");
}
