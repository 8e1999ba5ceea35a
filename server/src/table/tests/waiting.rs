//! The rule `wait_for_all`.

use super::*;

fn host_has_gone() -> Rig {
    let mut rig = Rig::seated(json!({"wait_for_all": true, "clock": {"initial_ms": 1000}}), 1);
    assert_eq!(rig.disconnect(1), [json!({"type": "unseated", "seat": 1, "reserved": true})]);
    assert_eq!(rig.join(), Ok(Seat(2)));
    rig
}

#[test]
fn the_first_game_waits_for_a_reserved_seat() {
    let mut rig = host_has_gone();
    assert_eq!(rig.wait(GRACE_MS), NOTHING);
    assert_eq!(rig.join().unwrap_err().why, Some(Why::SeatsTaken));
    let state = rig.state();
    assert_eq!(state["reserved"], json!([{"seat": 1, "side": 1, "name": "Player 1"}]));
    assert_eq!(
        json!([state["game"], state["seats"][0]["seat"], state["seats"][1]]),
        json!([0, 2, null])
    );

    rig.restart_after(1000);
    assert!(rig.come_back(1));
    assert_eq!(rig.last_event(), json!({"type": "seated", "seat": 1, "name": "Player 1"}));
    assert!(rig.come_back(2));
    assert_eq!(rig.last_event()["status"]["clocks_ms"], json!([1000, 1000]));
    assert_eq!(rig.state()["reserved"], json!([]));
    assert_eq!(rig.disconnect(2)[0]["type"], "presence");
}

#[test]
fn a_reserved_seat_can_be_freed_after_the_grace() {
    let mut rig = host_has_gone();
    let unseat = json!({"type": "unseat", "seat": 1});
    assert_eq!(rig.refused(2, unseat.clone()).retry_after_ms, Some(GRACE_MS));
    rig.wait(GRACE_MS);
    assert_eq!(rig.ask(2, unseat), [json!({"type": "unseated", "seat": 1})]);
    assert!(!rig.come_back(1));
}

#[test]
fn a_match_that_is_filling_frees_the_seat_all_the_same() {
    let mut rig = Rig::empty(Rig::rules(json!({"wait_for_all": true})), true, 1);
    rig.join().unwrap();
    assert_eq!(rig.disconnect(1), [json!({"type": "unseated", "seat": 1})]);
}

#[test]
fn a_rematch_that_all_have_consented_to_waits_for_its_offerer() {
    let mut rig = Rig::playing(json!({"wait_for_all": true}));
    rig.play(&SEAT_1_WINS);
    rig.ask(1, offer("rematch"));
    rig.disconnect(1);
    assert_eq!(
        rig.ask(2, offer("rematch")),
        [json!({"type": "offered", "seat": 2, "what": "rematch"})]
    );
    assert_eq!(rig.wait(GRACE_MS), NOTHING);
    assert!(rig.come_back(1));
    assert_eq!(json!([rig.last_event()["game"], rig.state()["offer"]]), json!([2, null]));
}

#[test]
fn a_game_does_not_start_for_a_player_whose_node_is_missing() {
    let mut rig = Rig::empty(Rig::rules(json!({"wait_for_all": true})), false, 2);
    rig.at(0).join().unwrap();
    rig.silence = Duration::from_secs(2);
    rig.at(1).wait(2000);
    rig.join().unwrap();
    assert_eq!(rig.last_event()["type"], "seated");
    rig.silence = Duration::ZERO;
    assert_eq!(rig.wait(1000)[0]["type"], "started");
}
