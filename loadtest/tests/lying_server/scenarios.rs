//! Tests the checks that are specific to the race, spectators, idle and churn scenarios.

use serde_json::{Value, json};

use crate::harness::{assert_fails, honest, load_test, lying, lying_about, with};
use crate::mock::SPECTATOR;

const RACE: &str =
    r#"--scenario race --games 20 --rules {"rows":1,"cols":2,"win_length":2,"turns":"free"}"#;
const SPECTATORS: &str = "--scenario spectators --spectators 1 --games 2";
const IDLE: &str = "--scenario idle --duration 100ms";
/// With the default seed, 20 games are enough for at least one player to be disconnected.
const CHURN: &str = "--scenario churn --games 20";

#[test]
fn an_honest_server_passes() {
    for arguments in [RACE, SPECTATORS, CHURN, "--rate 100 --games 2"] {
        let output = load_test(arguments, honest);
        assert!(output.status.success(), "{output:?}");
    }
}

#[test]
fn racers_must_all_hear_the_same_moves() {
    for seat in [1, 2] {
        assert_fails(&load_test(RACE, lying((seat, 5), with("row", json!(1)))), "mismatch");
    }
    let invented = lying_about(|message| message["type"] == "moved", with("seat", json!(9)));
    assert_fails(&load_test(RACE, invented), "nobody sent this move");
}

#[test]
fn a_racer_is_refused_only_with_cause() {
    for code in ["occupied", "game_over", "not_your_turn"] {
        let refuse = move |moved: Value| match moved["id"].is_null() {
            true => Value::Null,
            false => json!({"type": "error", "id": moved["id"], "code": code}),
        };
        let lie = lying_about(|message| message["type"] == "moved", refuse);
        assert_fails(&load_test(RACE, lie), "refused without cause");
    }
}

#[test]
fn a_spectator_must_get_the_state_and_every_move_but_no_token() {
    let assert_caught = |seq, field, value, cause| {
        assert_fails(&load_test(SPECTATORS, lying((SPECTATOR, seq), with(field, value))), cause);
    };
    let marked = json!({"status": {"state": "playing", "turn": 1}, "move_count": 1});
    assert_caught(4, "state", marked, "a spectator expected `joined`");
    assert_caught(4, "token", json!("1"), "a spectator expected `joined`");
    assert_caught(5, "row", json!(1), "a spectator expected `moved`");
    let skipped = lying((SPECTATOR, 5), |moved| json!([with("seq", json!(6))(moved)]));
    assert_fails(&load_test(SPECTATORS, skipped), "`seq` went from 4 to 6");
}

#[test]
fn an_idle_player_must_get_no_message_and_still_get_a_pong() {
    let dropped = lying((2, 4), |started| json!([started, {"type": "presence", "seq": 5}]));
    let output = load_test("--scenario idle --rate 0 --duration 30s", dropped);
    assert_fails(&output, "seat 2 expected silence");

    let deaf = lying_about(|message| message["type"] == "pong", |_| json!(1001));
    assert_fails(&load_test(IDLE, deaf), "expected `pong`");
}

#[test]
fn a_resumed_player_must_get_exactly_what_it_missed() {
    let resumed = |message: &Value| message["type"] == "joined" && message["state"].is_null();
    let state = json!({"status": {"state": "waiting"}, "move_count": 0});
    for (field, value) in [("seq", json!(1)), ("seat", json!(9)), ("state", state)] {
        let output = load_test(CHURN, lying_about(resumed, with(field, value)));
        assert_fails(&output, "with no state: mismatch");
    }

    let missed = |message: &Value| message["type"] == "moved" && message["replayed"] == true;
    assert_fails(&load_test(CHURN, lying_about(missed, with("row", json!(1)))), "mismatch");
    assert_fails(&load_test(CHURN, lying_about(missed, |_| Value::Null)), "`seq` went from");
}

#[test]
fn the_others_must_see_a_player_go_and_come_back() {
    let presence = |message: &Value| message["type"] == "presence";
    for (online, cause) in [(true, "to go offline: mismatch"), (false, "to come online: mismatch")]
    {
        assert_fails(
            &load_test(CHURN, lying_about(presence, with("online", json!(online)))),
            cause,
        );
    }
}
