//! Tests `--ride-faults`: clients reconnect, and the tester detects any events that the server lost.

use std::process::Output;
use std::sync::atomic::{AtomicBool, Ordering};

use serde_json::{Value, json};

use crate::harness::{assert_fails, load_test, lying, report, run, with};
use crate::mock::{Lie, Mock, SPECTATOR};

const RIDE: &str = "--games 1 --ride-faults --json -";
/// The `seq` of the game's first move, provided that no client has disconnected. `SECOND` is the next move's.
const FIRST: u64 = 5;
const SECOND: u64 = 6;

/// Replaces the message at `target` (seat, `seq`) with `fault`, once. Passes all later messages through `then`.
fn after(
    target: (usize, u64),
    fault: Value,
    then: impl Fn(Value) -> Value + Send + 'static,
) -> impl Lie {
    let has_failed = AtomicBool::new(false);
    move |seat, message: Value| match has_failed.load(Ordering::Relaxed) {
        true => then(message),
        false if seat == target.0 && message["seq"] == target.1 => {
            has_failed.store(true, Ordering::Relaxed);
            fault.clone()
        }
        false => message,
    }
}

fn once(target: (usize, u64), fault: Value) -> impl Lie {
    after(target, fault, |message| message)
}

/// Runs a test that disconnects seat 1 after the first move, and applies `rewrite` to its `joined` on resuming.
fn resuming_to(rewrite: impl Fn(Value) -> Value + Send + 'static) -> Output {
    let is_resumed = |message: &Value| message["type"] == "joined" && message["state"].is_null();
    let then = move |message| if is_resumed(&message) { rewrite(message) } else { message };
    load_test(RIDE, after((1, SECOND), json!(1012), then))
}

/// Checks that the whole game was played with no lost events, and returns the report's `faults` section.
#[track_caller]
fn rode_through(output: &Output) -> Value {
    let report = report(output, 0);
    let figures = json!([report["games"], report["moves"], report["faults"]["lost_events"]]);
    assert_eq!(figures, json!([1, 2, 0]), "{report}");
    report["faults"].clone()
}

#[test]
fn a_closed_client_resumes_on_another_url_and_its_move_counts_once() {
    for seat in [1, 2] {
        let mock = Mock::new(once((seat, FIRST), json!(1012)));
        let faults = rode_through(&run(&mock.listen(), &format!("{} {RIDE}", mock.listen())));
        let (own, other) = (&faults["servers"][seat - 1], &faults["servers"][2 - seat]);
        assert_eq!(json!([own["closed"], own["resumed"]]), json!([{"1012": 1}, 0]));
        assert_eq!(json!([other["closed"], other["broken"], other["resumed"]]), json!([{}, 0, 1]));
        assert_eq!(faults["stalls"][0]["rooms"], 1);
    }
}

#[test]
fn a_spectator_resumes_too() {
    let arguments = format!("{RIDE} --scenario spectators --spectators 1");
    let faults = rode_through(&load_test(&arguments, once((SPECTATOR, FIRST), json!(1011))));
    assert_eq!(faults["servers"][0]["closed"], json!({"1011": 1}));
}

#[test]
fn silence_and_unavailable_are_ridden_through() {
    let output = load_test(&format!("{RIDE} --timeout 2s"), once((1, FIRST), Value::Null));
    let faults = rode_through(&output);
    assert_eq!(faults["servers"][0]["silent"], 1);
    assert!(faults["stalls"][0]["seconds"].as_f64().unwrap() >= 2.0, "{faults}");

    let unavailable = json!({"type": "error", "code": "unavailable"});
    let faults = rode_through(&load_test(RIDE, once((1, FIRST), unavailable)));
    assert_eq!(faults["servers"][0]["unavailable"], 1);
}

#[test]
fn a_fault_between_games_starts_a_new_room() {
    let is_first = AtomicBool::new(true);
    let lie = move |_, message: Value| match message["type"] == "left" {
        true if is_first.swap(false, Ordering::Relaxed) => json!(1012),
        _ => message,
    };
    let report = report(&load_test("--games 2 --ride-faults --json -", lie), 0);
    assert_eq!(json!([report["games"], report["moves"]]), json!([2, 4]));
    assert_eq!(report["faults"]["servers"][0]["closed"], json!({"1012": 1}));
}

#[test]
fn a_final_close_code_ends_the_run_and_is_counted() {
    let output = load_test(RIDE, lying((2, FIRST), |_| json!(4002)));
    assert_fails(&output, "with 4002");
    assert_eq!(report(&output, 1)["faults"]["servers"][0]["closed"], json!({"4002": 1}));
}

#[test]
fn it_gives_up_on_a_server_that_never_takes_it_back() {
    let lie = after((2, FIRST), json!(1012), |_| json!(1013));
    let output = load_test(&format!("{RIDE} --give-up-after 300ms"), lie);
    assert_fails(&output, "gave up after 300ms");
    assert_eq!(report(&output, 1)["faults"]["stalls"][0]["rooms"], 1);
}

#[test]
fn it_resumes_with_the_time_of_its_last_event() {
    // The mock server sets each event's time to ten times the event's `seq`.
    let check = |joined: Value| match joined["asked_since_at"] == FIRST * 10 {
        true => joined,
        false => json!(4002),
    };
    rode_through(&resuming_to(check));
}

#[test]
fn a_lost_or_changed_event_is_counted_and_play_goes_on() {
    let state = |seq: u64, moves: Value| {
        let (status, count) =
            (json!({"state": "playing", "turn": 1}), moves.as_array().map(Vec::len));
        let state = json!({"status": status, "move_count": count, "moves": moves});
        json!({"type": "joined", "seat": 1, "seq": seq, "state": state})
    };
    for (answer, events) in [
        (state(3, json!([])), 2),
        (state(FIRST, json!([[1, 0, 7]])), 1),
        (json!({"type": "error", "code": "no_such_room"}), FIRST),
    ] {
        let output = resuming_to(move |_| answer.clone());
        assert_fails(&output, "seat 1 had seen 1 marks at `seq` 5, and came back to");
        let report = report(&output, 1);
        assert_eq!(json!([report["faults"]["lost_events"], report["games"]]), json!([events, 1]));
    }
}

#[test]
fn missed_events_are_checked_like_any_others() {
    let replaying = |rewrite: fn(Value) -> Value| {
        let then = move |it: Value| if it["replayed"] == true { rewrite(it) } else { it };
        load_test(RIDE, after((2, FIRST), json!(1012), then))
    };
    assert_fails(&replaying(|moved| with("row", json!(1))(moved)), "mismatch");
    assert_fails(&replaying(|_| Value::Null), "`seq` went from 4 to");
}
