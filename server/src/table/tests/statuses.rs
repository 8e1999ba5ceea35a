//! What a status tells clients: whose clock runs, and whether a result is final.

use inarow_protocol::Why;

use super::*;

/// The seats whose clocks fall when a second passes.
fn falling_clocks(rig: &mut Rig) -> Vec<usize> {
    let before = rig.state()["status"]["clocks_ms"].clone();
    rig.wait(1000);
    let after = rig.state()["status"]["clocks_ms"].clone();
    (1..=2).filter(|seat| before[seat - 1] != after[seat - 1]).collect()
}

#[test]
fn no_clock_runs_in_a_free_first_turn_unless_an_undo_has_used_it_up() {
    let clock = json!({"initial_ms": 10_000, "first_turn_ms": 5000});
    let mut rig = Rig::playing(json!({"clock": clock, "undo": "free"}));
    assert_eq!(rig.last_event()["status"]["running"], Value::Null);
    assert_eq!(falling_clocks(&mut rig), [0; 0]);

    assert_eq!(rig.play(&[(1, 0, 0)])["running"], Value::Null);
    assert_eq!(rig.ask(1, offer("undo"))[0]["status"]["running"], 1);
    assert_eq!(rig.ask(2, chat())[0]["running"], 1);
    assert_eq!(falling_clocks(&mut rig), [1]);
    assert_eq!(rig.ask(1, json!({"type": "resign"}))[0]["status"]["running"], Value::Null);
}

#[test]
fn a_bots_turn_is_paused_while_its_opponent_is_away() {
    let mut rig = Rig::seated(json!({"clock": {"initial_ms": 60_000}}), 1);
    rig.ask(1, json!({"type": "add_bot"}));
    assert_eq!(rig.play(&[(1, 0, 0)])["running"], 2);

    let offline = &rig.disconnect(1)[0];
    assert_eq!([&offline["running"], &offline["paused"]], [&Value::Null, &json!(true)]);
    assert_eq!(falling_clocks(&mut rig), [0; 0]);

    assert!(rig.come_back(1));
    let online = rig.last_event();
    assert_eq!([&online["running"], &online["paused"]], [&json!(2), &Value::Null]);
    assert_eq!(falling_clocks(&mut rig), [2]);
}

#[test]
fn a_win_by_a_line_is_final_only_without_undo_or_once_the_seats_change() {
    let mut rig = Rig::playing(json!({"undo": "off"}));
    assert_eq!(rig.play(&SEAT_1_WINS)["final"], true);

    let mut rig = Rig::playing(json!({}));
    assert_eq!(rig.play(&SEAT_1_WINS)["final"], Value::Null);
    rig.disconnect(2);
    assert_eq!(rig.state()["status"]["final"], Value::Null);
    assert!(rig.come_back(2));
    rig.leave(2);
    assert_eq!(rig.state()["status"]["final"], true);
    assert_eq!(rig.refused(1, offer("undo")).why, Some(Why::SeatsChanged));
}
