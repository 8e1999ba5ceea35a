//! Tests that the load tester catches a server's mistakes in start positions, renju and swap2.

use std::collections::BTreeSet;
use std::process::Output;
use std::sync::mpsc;

use serde_json::{Value, json};

use crate::games::RenjuEnding;
use crate::harness::{assert_fails, honest, load_test, lying, lying_about, with};
use crate::mock::Lie;

/// The `seq` of the `started` event. The 28 marks of the renju start position follow it.
const STARTED: u64 = 4;
const SET_UP: u64 = STARTED + 28;

fn renju(lie: impl Lie) -> Output {
    load_test(&format!("--games 5 --rules {}", RenjuEnding::rules()), lie)
}

fn swap2(lie: impl Lie) -> Output {
    load_test(r#"--games 20 --rules {"preset":"gomoku-swap2","size":5}"#, lie)
}

fn with_status(field: &'static str, value: Value) -> impl Fn(Value) -> Value + Send {
    move |mut message| {
        message["status"][field] = value.clone();
        message
    }
}

#[test]
fn it_plays_on_from_a_start_position_and_keeps_off_a_banned_cell() {
    let output = renju(honest);
    assert!(output.status.success(), "{output:?}");
    assert!(String::from_utf8_lossy(&output.stdout).contains("moves       10 in "), "{output:?}");
}

#[test]
fn a_wrong_start_mark_is_caught() {
    let cause = "`moved` by seat 1 at row 0, column 0";
    assert_fails(&renju(lying((2, STARTED + 1), with("col", json!(1)))), cause);
    assert_fails(&renju(lying((2, STARTED + 1), with("seat", json!(2)))), cause);
}

#[test]
fn a_missing_extra_or_misnamed_ban_is_caught() {
    for wrong in [
        json!([]),
        json!([[4, 5, "overline"]]),
        json!([[0, 3, "double_four"]]),
        json!([[0, 3, "overline"], [4, 5, "double_three"]]),
    ] {
        let output = renju(lying((1, SET_UP), with_status("forbidden", wrong)));
        assert_fails(&output, "an overline at row 0, column 3 forbidden: mismatch");
    }
    let on_whites_turn = with_status("forbidden", json!([[0, 3, "overline"]]));
    assert_fails(&renju(lying((2, SET_UP + 1), on_whites_turn)), "nothing forbidden: mismatch");
}

#[test]
fn a_wrong_or_missing_black_is_caught() {
    for wrong in [json!(2), Value::Null] {
        assert_fails(&renju(lying((1, STARTED), with_status("black", wrong))), "side 1 as black");
    }
}

#[test]
fn it_takes_every_branch_of_swap2() {
    let (sender, choices) = mpsc::channel();
    let output = swap2(move |_, message: Value| {
        if message["type"] == "chose" {
            sender.send(format!("{} {}", message["seat"], message["sides"])).unwrap();
        }
        message
    });
    assert!(output.status.success(), "{output:?}");
    let choices: BTreeSet<_> = choices.try_iter().collect();
    assert_eq!(Vec::from_iter(choices), ["1 [1,2]", "1 [2,1]", "2 [1,2]", "2 [2,1]"]);
}

#[test]
fn wrong_or_missing_sides_are_caught() {
    for wrong in [json!([2, 1]), Value::Null] {
        let output = swap2(lying((2, STARTED), with("sides", wrong)));
        assert_fails(&output, "`started` with sides [1,2] and seat 1 to place 3: mismatch");
    }
    let swap = |mut chose: Value| {
        chose["sides"].as_array_mut().unwrap().reverse();
        chose
    };
    let output = swap2(lying_about(|message| message["type"] == "chose", swap));
    assert_fails(&output, "expected `chose` by seat");
}

#[test]
fn a_mark_given_its_placers_side_is_caught() {
    let output = swap2(lying((2, STARTED + 2), with("side", json!(1))));
    assert_fails(&output, "`moved` by seat 1 for side 2");
}

#[test]
fn a_choice_that_is_withheld_or_offered_too_soon_is_caught() {
    let output = swap2(lying((2, STARTED + 3), with_status("choose", json!(false))));
    assert_fails(&output, "seat 2 to choose or place 2: mismatch");
    let output = swap2(lying((1, STARTED + 2), with_status("choose", json!(true))));
    assert_fails(&output, "seat 1 to place 1: mismatch");
}
