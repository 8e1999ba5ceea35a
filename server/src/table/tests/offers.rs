//! Offers of an undo, a draw or a rematch.

use super::*;

fn three_have_moved(undo: &str) -> TestRoom {
    let mut room = TestRoom::playing(json!({"size": 5, "players": 3, "undo": undo}));
    room.play(&[(1, 0, 0), (2, 1, 0), (3, 2, 0)]);
    room
}

#[test]
fn an_undo_goes_back_to_the_first_offerers_mark_once_all_consent() {
    let mut room = three_have_moved("agreed");
    assert_eq!(room.ask(1, offer("undo")), [json!({"type": "offered", "seat": 1, "what": "undo"})]);
    assert_eq!(room.refused(1, offer("undo")).code, ErrorCode::NotAllowed);
    room.ask(3, offer("undo"));
    assert_eq!(room.state()["offer"], json!({"what": "undo", "seats": [1, 3]}));
    let undone = json!({"type": "undone", "count": 3, "status": {"state": "playing", "turn": 1}});
    assert_eq!(room.ask(2, offer("undo")), [undone]);
    assert_eq!((&room.state()["moves"], &room.state()["offer"]), (&json!([]), &json!(null)));
    assert_eq!(room.refused(1, offer("undo")).code, ErrorCode::NotAllowed);
}

#[test]
fn the_undo_rule_can_waive_consent_or_forbid_it() {
    assert_eq!(three_have_moved("free").ask(2, offer("undo"))[0]["count"], 2);
    assert_eq!(three_have_moved("off").refused(2, offer("undo")).code, ErrorCode::NotAllowed);
}

#[test]
fn a_seat_with_no_mark_can_consent_to_an_undo_but_not_open_one() {
    let mut room = TestRoom::playing(json!({}));
    room.play(&[(1, 0, 0)]);
    assert_eq!(room.refused(2, offer("undo")).code, ErrorCode::NotAllowed);
    room.ask(1, offer("undo"));
    assert_eq!(room.ask(2, offer("undo"))[0]["type"], "undone");
}

#[test]
fn an_undo_returns_the_marks_that_the_turn_had_left() {
    let mut room = TestRoom::playing(json!({"preset": "connect6", "undo": "free"}));
    room.play(&[(1, 0, 0), (2, 1, 0), (2, 1, 1), (1, 0, 1)]);
    let status = json!({"state": "playing", "turn": 2, "marks_left": 1});
    assert_eq!(
        room.ask(2, offer("undo")),
        [json!({"type": "undone", "count": 2, "status": status})]
    );
}

#[test]
fn a_decline_a_move_a_retirement_or_another_offer_closes_an_offer() {
    for closer in [
        json!({"type": "decline"}),
        json!({"type": "move", "row": 4, "col": 4}),
        json!({"type": "resign"}),
        offer("draw"),
    ] {
        let mut room = three_have_moved("agreed");
        room.ask(2, offer("undo"));
        let seen = room.table.seq;
        room.ask(1, closer.clone());
        assert_ne!(room.state()["offer"]["what"], "undo", "{closer}");
        let late = json!({"type": "offer", "what": "undo", "seen": seen});
        assert_eq!(room.refused(3, late).code, ErrorCode::Stale, "{closer}");
    }
}

#[test]
fn chat_and_other_consents_leave_an_offer_fresh() {
    let mut room = three_have_moved("agreed");
    let draw = json!({"type": "offer", "what": "draw", "seen": room.table.seq});
    room.ask(1, draw.clone());
    room.ask(2, json!({"type": "chat", "text": "well…"}));
    room.ask(2, draw.clone());
    let status = json!({"state": "drawn", "reason": "agreed", "final": true});
    assert_eq!(room.ask(3, draw), [json!({"type": "draw_agreed", "status": status})]);
    assert_eq!(room.refused(1, offer("undo")).code, ErrorCode::NotAllowed);
}

#[test]
fn an_offer_does_not_wait_for_a_player_who_has_left() {
    for (what, outcome) in [("draw", "draw_agreed"), ("undo", "undone")] {
        let mut room = three_have_moved("agreed");
        room.leave(3);
        room.ask(1, offer(what));
        assert_eq!(room.ask(2, offer(what))[0]["type"], outcome);
    }
}

#[test]
fn a_seat_that_is_out_has_a_say_only_in_a_rematch() {
    let mut room = three_have_moved("agreed");
    room.ask(3, json!({"type": "resign"}));
    room.ask(1, offer("draw"));
    for request in [offer("draw"), offer("undo"), json!({"type": "decline"})] {
        assert_eq!(room.refused(3, request).code, ErrorCode::NotAllowed);
    }
    assert_eq!(room.ask(2, offer("draw"))[0]["type"], "draw_agreed");
    room.ask(1, offer("rematch"));
    assert_eq!(room.ask(2, offer("rematch"))[0]["type"], "offered");
    assert_eq!(room.ask(3, offer("rematch"))[0]["type"], "started");
    assert_eq!(room.state()["seats"][2]["out"], false);
}

#[test]
fn a_win_by_a_line_can_be_undone_until_a_seat_is_freed_but_a_forfeit_never() {
    let mut room = TestRoom::playing(json!({"undo": "free"}));
    room.play(&SEAT_1_WINS);
    assert_eq!(room.ask(2, offer("undo"))[0]["status"], json!({"state": "playing", "turn": 2}));
    room.play(&SEAT_1_WINS[3..]);
    room.leave(2);
    assert_eq!(room.refused(1, offer("undo")).code, ErrorCode::NotAllowed);

    let mut room = TestRoom::playing(json!({"undo": "free"}));
    room.play(&[(1, 0, 0)]);
    room.ask(2, json!({"type": "resign"}));
    assert_eq!(room.refused(1, offer("undo")).code, ErrorCode::NotAllowed);
}

#[test]
fn only_a_rematch_of_a_full_table_starts_the_next_game_and_the_next_seat_opens() {
    let mut room = TestRoom::playing(json!({}));
    assert_eq!(room.refused(1, offer("rematch")).code, ErrorCode::NotAllowed);
    room.leave(2);
    assert_eq!(room.refused(1, offer("rematch")).code, ErrorCode::NotAllowed);
    room.join().unwrap();
    assert_eq!(room.state()["game"], 1);
    for (game, opener) in [(2, 2), (3, 1)] {
        room.ask(1, offer("rematch"));
        let status = json!({"state": "playing", "turn": opener});
        let started = json!({"type": "started", "game": game, "status": status});
        assert_eq!(room.ask(2, offer("rematch")), [started]);
        room.ask(1, json!({"type": "resign"}));
    }
}

#[test]
fn bots_refuse_a_draw_and_accept_an_undo_and_a_rematch() {
    let mut room = TestRoom::seated(json!({"players": 3}), 1);
    room.ask(1, json!({"type": "add_bot"}));
    room.ask(1, json!({"type": "add_bot", "level": "hard"}));
    let kinds = |events: Vec<Value>| events.iter().map(|e| e["type"].clone()).collect::<Vec<_>>();
    room.play(&[(1, 0, 0)]);
    assert_eq!(kinds(room.ask(1, offer("draw"))), ["offered", "declined"]);
    assert_eq!(kinds(room.ask(1, offer("undo"))), ["offered", "offered", "undone"]);
    room.play(&[(1, 0, 0), (2, 1, 0), (3, 2, 0), (1, 0, 1), (2, 1, 1), (3, 2, 1), (1, 0, 2)]);
    assert_eq!(kinds(room.ask(1, offer("rematch"))), ["offered", "offered", "started"]);
}
