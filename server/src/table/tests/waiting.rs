//! The rule `wait_for_all`.

use super::*;

fn creator_has_gone() -> TestRoom {
    let mut room =
        TestRoom::seated(json!({"wait_for_all": true, "clock": {"initial_ms": 1000}}), 1);
    assert_eq!(room.disconnect(1), [json!({"type": "unseated", "seat": 1, "reserved": true})]);
    assert_eq!(room.join(), Ok(Seat(2)));
    room
}

#[test]
fn the_first_game_waits_for_a_reserved_seat() {
    let mut room = creator_has_gone();
    assert_eq!(room.wait(GRACE_MS), NO_EVENTS);
    assert_eq!(room.join().unwrap_err().why, Some(Why::SeatsTaken));
    let state = room.state();
    assert_eq!(state["reserved"], json!([{"seat": 1, "side": 1, "name": "Player 1"}]));
    assert_eq!(
        json!([state["game"], state["seats"][0]["seat"], state["seats"][1]]),
        json!([0, 2, null])
    );

    room.restart_after(1000);
    assert!(room.rejoin(1));
    assert_eq!(room.last_event(), json!({"type": "seated", "seat": 1, "name": "Player 1"}));
    assert!(room.rejoin(2));
    assert_eq!(room.last_event()["status"]["clocks_ms"], json!([1000, 1000]));
    assert_eq!(room.state()["reserved"], json!([]));
    assert_eq!(room.disconnect(2)[0]["type"], "presence");
}

#[test]
fn a_reserved_seat_can_be_freed_after_the_grace() {
    let mut room = creator_has_gone();
    let unseat = json!({"type": "unseat", "seat": 1});
    assert_eq!(room.refused(2, unseat.clone()).retry_after_ms, Some(GRACE_MS));
    room.wait(GRACE_MS);
    assert_eq!(room.ask(2, unseat), [json!({"type": "unseated", "seat": 1})]);
    assert!(!room.rejoin(1));
}

#[test]
fn a_match_that_is_filling_frees_the_seat_all_the_same() {
    let mut room = TestRoom::empty(TestRoom::rules(json!({"wait_for_all": true})), true, 1);
    room.join().unwrap();
    assert_eq!(room.disconnect(1), [json!({"type": "unseated", "seat": 1})]);
}

#[test]
fn a_rematch_that_all_have_consented_to_waits_for_its_offerer() {
    let mut room = TestRoom::playing(json!({"wait_for_all": true}));
    room.play(&SEAT_1_WINS);
    room.ask(1, offer("rematch"));
    room.disconnect(1);
    assert_eq!(
        room.ask(2, offer("rematch")),
        [json!({"type": "offered", "seat": 2, "what": "rematch"})]
    );
    assert_eq!(room.wait(GRACE_MS), NO_EVENTS);
    assert!(room.rejoin(1));
    assert_eq!(json!([room.last_event()["game"], room.state()["offer"]]), json!([2, null]));
}

#[test]
fn a_game_does_not_start_for_a_player_whose_node_is_missing() {
    let mut room = TestRoom::empty(TestRoom::rules(json!({"wait_for_all": true})), false, 2);
    room.on_node(0).join().unwrap();
    room.silence = Duration::from_secs(2);
    room.on_node(1).wait(2000);
    room.join().unwrap();
    assert_eq!(room.last_event()["type"], "seated");
    room.silence = Duration::ZERO;
    assert_eq!(room.wait(1000)[0]["type"], "started");
}
