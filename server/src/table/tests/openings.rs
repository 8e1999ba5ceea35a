//! Start positions, renju and swap2.

use inarow_protocol::{RenjuBan, Why};

use super::*;

const THREE: [(u8, u32, u32); 3] = [(1, 7, 7), (1, 7, 8), (1, 8, 8)];

fn swap2() -> TestRoom {
    TestRoom::playing(json!({"preset": "gomoku-swap2", "undo": "free"}))
}

fn choose(side: u8) -> Value {
    json!({"type": "choose", "side": side})
}

fn mark(row: u32, col: u32) -> Value {
    json!({"type": "move", "row": row, "col": col})
}

fn sides(room: &TestRoom, list: &str) -> Vec<Value> {
    room.state()[list].as_array().unwrap().iter().map(|seat| seat["side"].clone()).collect()
}

#[test]
fn a_start_position_is_played_in_every_game_at_no_cost_and_stays() {
    let clock = json!({"initial_ms": 5000, "increment_ms": 100, "first_turn_ms": 9000});
    let mut room = TestRoom::playing(
        json!({"start": [[1, 1], [0, 0], [2, 2]], "undo": "free", "clock": clock}),
    );
    assert_eq!(room.state()["moves"], json!([[1, 1, 1], [2, 0, 0], [1, 2, 2]]));
    let status = json!({"state": "playing", "turn": 2, "clocks_ms": [5000, 5000], "turn_ms": 9000,
        "fixed_marks": 3});
    assert_eq!(room.last_event()["status"], status);
    assert_eq!(room.refused(1, offer("undo")).why, Some(Why::OpeningStays));

    room.advance_time(1000);
    assert_eq!(room.play(&[(2, 0, 1), (1, 0, 2)])["clocks_ms"], json!([5000, 5000]));
    assert_eq!(room.ask(2, offer("undo"))[0]["count"], 2);
    assert_eq!(room.refused(2, offer("undo")).why, Some(Why::OpeningStays));

    room.ask(1, json!({"type": "resign"}));
    room.ask(1, offer("rematch"));
    assert_eq!(room.ask(2, offer("rematch")).len(), 4);
    assert_eq!(room.state()["moves"], json!([[2, 1, 1], [1, 0, 0], [2, 2, 2]]));
    assert_eq!(room.replayed(), room.table);
}

#[test]
fn a_start_position_must_be_legal_and_leave_the_game_running() {
    let banned = json!([[7, 5], [0, 0], [7, 6], [0, 2], [5, 7], [0, 4], [6, 7], [0, 6], [7, 7]]);
    for (rules, max_marks) in [
        (json!({"start": [[0, 0], [1, 0], [0, 1], [1, 1], [0, 2]]}), 100),
        (json!({"preset": "four-in-a-row", "start": [[0, 0]]}), 100),
        (json!({"preset": "renju", "start": banned}), 100),
        (json!({"start": [[0, 0], [1, 0]]}), 2),
    ] {
        let policy = Policy { max_marks, ..TestRoom::seated(json!({}), 0).policy };
        let refusal = playable_rules(serde_json::from_value(rules).unwrap(), &policy).unwrap_err();
        assert_eq!((refusal.code, refusal.why), (ErrorCode::BadRules, Some(Why::IllegalStart)));
    }
}

#[test]
fn black_is_told_its_bans_whichever_seat_it_is() {
    let mut room = TestRoom::playing(json!({"preset": "renju"}));
    for (black, white) in [(1, 2), (2, 1)] {
        assert_eq!(room.last_event()["status"]["black"], black);
        for (index, (row, col)) in (0..).zip([(7, 5), (7, 6), (5, 7), (6, 7)]) {
            assert_eq!(room.play(&[(black, row, col)]).get("forbidden"), None);
            room.play(&[(white, 0, 2 * index)]);
        }
        let forbidden = json!([[7, 7, "double_three"]]);
        assert_eq!(room.last_event()["status"]["forbidden"], forbidden);
        assert_eq!(room.state()["status"]["forbidden"], forbidden);
        let refusal = room.refused(black, mark(7, 7));
        assert_eq!(
            (refusal.code, refusal.ban),
            (ErrorCode::Forbidden, Some(RenjuBan::DoubleThree))
        );
        assert_eq!(room.refused(white, mark(7, 7)).code, ErrorCode::NotYourTurn);

        room.ask(1, json!({"type": "resign"}));
        room.ask(1, offer("rematch"));
        room.ask(2, offer("rematch"));
    }
    assert_eq!(room.replayed(), room.table);
}

#[test]
fn the_second_player_may_take_either_side() {
    for (side, sides_after, turn) in [(1, [2, 1], 1), (2, [1, 2], 2)] {
        let mut room = swap2();
        assert_eq!(room.last_event()["sides"], json!([1, 2]));
        assert_eq!(room.refused(1, choose(1)).why, Some(Why::NoChoice));
        let status = json!({"state": "playing", "turn": 2, "marks_left": 2, "choose": true, "fixed_marks": 3});
        assert_eq!(room.play(&THREE), status);
        assert_eq!(room.refused(1, choose(1)).code, ErrorCode::NotYourTurn);

        let status = json!({"state": "playing", "turn": turn, "fixed_marks": 3});
        let chose = json!({"type": "chose", "seat": 2, "sides": sides_after, "status": status});
        assert_eq!(room.ask(2, choose(side)), [chose]);
        assert_eq!([sides(&room, "seats"), sides(&room, "lineup")], [sides_after; 2]);
        assert_eq!(room.ask(turn, mark(0, 0))[0]["side"], 2);
        assert_eq!(room.replayed(), room.table);
    }
}

#[test]
fn after_two_more_marks_the_opener_must_choose() {
    let mut room = swap2();
    room.play(&THREE);
    assert_eq!(
        room.play(&[(2, 0, 0)]),
        json!({"state": "playing", "turn": 2, "marks_left": 1, "fixed_marks": 4})
    );
    assert_eq!(room.refused(2, choose(1)).why, Some(Why::NoChoice));
    assert_eq!(
        room.play(&[(2, 0, 1)]),
        json!({"state": "playing", "turn": 1, "choose": true, "fixed_marks": 5})
    );
    assert_eq!(room.last_event()["side"], 1);
    assert_eq!(room.refused(1, mark(3, 3)).why, Some(Why::MustChoose));

    let seen = room.table.seq;
    let choice = json!({"type": "choose", "side": 2, "seen": seen});
    assert_eq!(room.ask(1, choice.clone())[0]["sides"], json!([2, 1]));
    assert_eq!(room.refused(1, choice).code, ErrorCode::Stale);

    assert_eq!(room.ask(2, json!({"type": "resign"}))[0]["status"]["winner"], 2);
    assert_eq!(room.state()["seats"][0]["wins"], 1);
}

#[test]
fn no_undo_reaches_into_the_opening() {
    let mut room = swap2();
    room.play(&THREE);
    assert_eq!(room.refused(1, offer("undo")).why, Some(Why::OpeningStays));
    room.ask(2, choose(2));
    room.play(&[(2, 0, 0)]);
    assert_eq!(room.refused(1, offer("undo")).why, Some(Why::OpeningStays));
    assert_eq!(
        room.ask(2, offer("undo"))[0]["status"],
        json!({"state": "playing", "turn": 2, "fixed_marks": 3})
    );
}

#[test]
fn a_choice_is_a_turn_on_the_clock() {
    let clock = json!({"initial_ms": 5000, "increment_ms": 100});
    let mut room = TestRoom::playing(json!({"preset": "gomoku-swap2", "clock": clock}));
    room.advance_time(1000);
    assert_eq!(room.play(&THREE)["clocks_ms"], json!([4100, 5000]));
    room.advance_time(2000);
    assert_eq!(room.ask(2, choose(2))[0]["status"]["clocks_ms"], json!([4100, 3100]));
    assert_eq!(room.wait(3100)[0]["reason"], "timeout");
}

#[test]
fn a_rated_rooms_first_opener_is_drawn_by_lot_and_rematches_rotate_from_that_seat() {
    let clock = json!({"initial_ms": 60_000});
    let mut room = TestRoom::playing(json!({"players": 3, "rated": true, "clock": clock}));
    for opener in [3, 1, 2, 3] {
        assert_eq!(room.state()["status"]["turn"], opener);
        room.play(&[(opener, 0, 0)]);
        room.restart_after(0);
        (1..=3).for_each(|seat| assert!(room.rejoin(seat)));
        (1..=2).for_each(|seat| drop(room.ask(seat, json!({"type": "resign"}))));
        (1..=3).for_each(|seat| drop(room.ask(seat, offer("rematch"))));
    }
}

#[test]
fn the_seat_that_is_drawn_by_lot_has_black_in_renju_and_swap2() {
    let rated = |preset| {
        TestRoom::playing(json!({"preset": preset, "rated": true, "clock": {"initial_ms": 60_000}}))
    };
    assert_eq!(rated("gomoku-swap2").last_event()["sides"], json!([2, 1]));
    let mut renju = rated("renju");
    assert_eq!(renju.last_event()["status"]["black"], 2);
    assert_eq!(renju.ask(1, json!({"type": "resign"}))[0]["status"]["black"], 2);
}
