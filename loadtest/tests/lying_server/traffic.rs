//! Tests the checks that are specific to the match, bots and hosted scenarios.

use std::fs;
use std::process::Output;

use serde_json::{Value, json};

use crate::harness::{assert_fails, command, honest, load_test, lying, report, with};
use crate::http::API_KEY;
use crate::mock::{HOST, Mock};

const MATCH: &str = "--scenario match --games 2 --json -";
const BOTS: &str = "--scenario bots --games 2 --json -";

fn hosted(arguments: &str, rewrite: impl Fn(Value) -> Value + Send + 'static) -> Output {
    let lie = move |seat, message| if seat == HOST { rewrite(message) } else { message };
    load_test(&format!("--scenario hosted --games 2 --api-key {API_KEY} {arguments}"), lie)
}

#[test]
fn a_match_must_give_each_seat_out_once() {
    let found = report(&load_test(MATCH, honest), 0);
    assert!(found["games"] == 2 && found["wait_ms"].is_object(), "{found}");
    let output = load_test(MATCH, lying((2, 3), with("seat", json!(1))));
    assert_fails(&output, "did not give each seat out once");
}

#[test]
fn players_who_are_kept_apart_are_caught() {
    let apart = lying((2, 3), with("room", json!("0000000000")));
    assert_fails(&load_test(&format!("{MATCH} --timeout 2s"), apart), "were not matched");
}

#[test]
fn a_bot_must_move_legally_and_to_the_right_outcome() {
    let found = report(&load_test(BOTS, honest), 0);
    assert_eq!(json!([found["connections"], found["moves"], found["bot_moves"]]), json!([1, 2, 2]));

    let on_the_taken_cell = |moved: Value| with("col", json!(u8::from(moved["col"] == 0)))(moved);
    assert_fails(&load_test(BOTS, lying((1, 6), on_the_taken_cell)), "an illegal move");
    assert_fails(&load_test(BOTS, lying((1, 6), with("row", json!(1)))), "an illegal move");
    let agreed = with("status", json!({"state": "drawn", "reason": "agreed"}));
    assert_fails(&load_test(BOTS, lying((1, 6), agreed)), "a draw on a full board: mismatch");
}

#[test]
fn every_hosted_game_is_found_in_an_honest_feed() {
    assert_eq!(report(&hosted("--json -", |record| record), 0)["records"], 2);
}

#[test]
fn a_wrong_record_is_caught() {
    for (field, wrong) in [
        ("room", json!("0000000000")),
        ("players", json!([])),
        ("status", json!({"state": "drawn", "reason": "aborted"})),
        ("moves", json!([[1, 0, 0], [2, 0, 0]])),
        ("moves", Value::Null),
        ("move_count", json!(3)),
    ] {
        assert_fails(&hosted("--json -", with(field, wrong)), &format!("the wrong `{field}`"));
    }
}

#[test]
fn a_missing_or_repeated_record_is_caught() {
    assert_fails(&hosted("--timeout 2s", |_| Value::Null), "the feed has no record of game");
    assert_fails(&hosted("--json -", |record| json!([record, record])), "twice");
}

#[test]
fn a_rating_must_follow_from_the_last_game_and_the_result() {
    let change = |mut record: Value| {
        record["players"][0]["rating_change"] = json!(-20);
        record
    };
    assert_fails(&hosted("--json -", change), "rated 1500, but its last game left 1480");
    let won = with("status", json!({"state": "won", "winner": 1, "reason": "forfeit"}));
    assert_fails(&hosted("--json -", move |record| won(change(record))), "moved the wrong way");
}

#[test]
fn the_api_key_shows_in_no_output_even_if_the_server_quotes_it() {
    let (url, html) = (Mock::new(honest).listen(), tempfile::NamedTempFile::new().unwrap());
    let hosted = format!("--scenario hosted --games 1 --json - --html {}", html.path().display());
    let run = |arguments| command(&url, arguments).env("INAROW_API_KEY", "sesame").output();
    let (refused, help) = (run(&hosted).unwrap(), run("--help").unwrap());
    assert_fails(&refused, r#"401 Unauthorized: {"wrong":"[the API key]"}"#);
    let all = format!("{refused:?} {help:?} {}", fs::read_to_string(html).unwrap());
    assert!(all.contains("INAROW_API_KEY") && !all.contains("sesame"), "{all}");
}
