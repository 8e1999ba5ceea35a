//! Parsing requests: what is accepted, and which error each mistake gets.

use inarow_protocol::{
    ErrorCode, Preset, Refusal, Request, RoomCode, Rules, Timestamp, Token, Why,
};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use serde_json::{Value, json};

fn rules(spec: Value) -> Result<Rules, Refusal> {
    match Request::parse(&json!({"type": "create", "rules": spec}).to_string()).body? {
        Request::Create { rules, .. } => Ok(Rules::new(*rules.unwrap_or_default())?),
        other => panic!("{other:?}"),
    }
}

const EVERY_REQUEST: [&str; 16] = [
    r#"{"type":"create","name":"Ann","public":true,"rules":{"preset":"gomoku","rows":9,"cols":8,
        "players":2,"win_length":4,"turns":"strict","teams":[[2],[1]],"overline":false,
        "gravity":true,"marks_per_turn":2,"undo":"off","clock":{"initial_ms":5,"increment_ms":6,
        "first_turn_ms":7,"turn_ms":8},"wait_for_all":true}}"#,
    r#"{"type":"join","room":"7KQ2M9XD4T","name":"Bo","key":"0123456789012345678901"}"#,
    r#"{"type":"join","room":"7KQ2M9XD4T","token":"t","since":4}"#,
    r#"{"type":"join","room":"7KQ2M9XD4T","watch":true}"#,
    r#"{"type":"match","rules":{"size":4},"name":"Cy"}"#,
    r#"{"type":"add_bot","level":"hard"}"#,
    r#"{"type":"move","row":1,"col":2,"seen":3}"#,
    r#"{"type":"offer","what":"rematch","seen":3}"#,
    r#"{"type":"decline"}"#,
    r#"{"type":"resign"}"#,
    r#"{"type":"claim","seat":2}"#,
    r#"{"type":"unseat","seat":64}"#,
    r#"{"type":"chat","text":"h\u00e9 \"x\""}"#,
    r#"{"type":"leave"}"#,
    r#"{"type":"ping"}"#,
    r#"{"type":"clocks"}"#,
];

fn without_nulls(value: Value) -> Value {
    let Value::Object(fields) = value else { return value };
    fields.into_iter().filter(|(_, v)| !v.is_null()).map(|(k, v)| (k, without_nulls(v))).collect()
}

#[test]
fn every_request_is_read_whole_and_written_back() {
    for text in EVERY_REQUEST {
        let request = Request::parse(text).body.unwrap();
        let written = serde_json::to_value(&request).unwrap();
        assert_eq!(Request::parse(&written.to_string()).body, Ok(request), "nulls are absent");
        assert_eq!(without_nulls(written), serde_json::from_str::<Value>(text).unwrap());
    }
}

#[test]
fn whole_numbers_may_be_written_as_floats_of_any_size() {
    for (json, col) in [
        ("2.0", 2),
        ("2e1", 20),
        ("-0.0", 0),
        ("-1", -1),
        ("4294967297", 4_294_967_297),
        ("99999999999999999999999", i64::MAX),
        ("-1e400", i64::MIN),
    ] {
        let message = Request::parse(&format!(r#"{{"id": 7.0 ,"col": {json} ,"type":"move"}}"#));
        assert_eq!(message.id, Some(7));
        assert_eq!(message.body, Ok(Request::Move { row: None, col, seen: None }), "{json}");
    }
}

#[test]
fn a_malformed_request_is_refused_by_field_and_keeps_its_id() {
    let key = "k".repeat(22);
    for (mut request, field) in [
        (json!({}), "type"),
        (json!({"type": 3}), "type"),
        (json!({"type": "dance"}), "type"),
        (json!({"type": "ping", "extra": null}), "extra"),
        (json!({"type": "move", "row": 1}), "col"),
        (json!({"type": "move", "row": 1, "column": 1}), "column"),
        (json!({"type": "move", "row": 1.5, "col": 1}), "row"),
        (json!({"type": "move", "row": "1", "col": 1}), "row"),
        (json!({"type": "move", "col": 1, "seen": -1}), "seen"),
        (json!({"type": "create", "public": "yes"}), "public"),
        (json!({"type": "create", "name": 5}), "name"),
        (json!({"type": "join"}), "room"),
        (json!({"type": "join", "room": "x".repeat(129)}), "room"),
        (json!({"type": "join", "room": "x", "key": "short"}), "key"),
        (json!({"type": "join", "room": "x", "key": key, "token": key}), "key"),
        (json!({"type": "join", "room": "x", "key": key, "watch": true}), "key"),
        (json!({"type": "join", "room": "x", "token": key, "watch": true}), "token"),
        (json!({"type": "join", "room": "x", "since_at": 1}), "since"),
        (json!({"type": "join", "room": "x", "since": 1, "since_at": "1"}), "since_at"),
        (json!({"type": "ping", "since_at": 1}), "since_at"),
        (json!({"type": "offer", "what": "tea"}), "what"),
        (json!({"type": "claim", "seat": 0}), "seat"),
        (json!({"type": "claim", "seat": 257}), "seat"),
    ] {
        request["id"] = json!(9);
        let message = Request::parse(&request.to_string());
        let refusal = message.body.unwrap_err();
        assert_eq!((message.id, refusal.code), (Some(9), ErrorCode::BadRequest), "{request}");
        assert_eq!(refusal.field.as_deref(), Some(field), "{request}");
        assert!(refusal.message.contains(field) && refusal.why.is_some(), "{refusal:?}");
    }
}

#[test]
fn text_without_a_usable_id_is_refused_without_one() {
    for (text, cause) in [
        ("", "not valid JSON"),
        (r#"{"type":"ping"} x"#, "not valid JSON"),
        ("[1]", "must be a JSON object"),
        (r#"["move",1,1,1,1]"#, "must be a JSON object"),
        (r#"{"type":"ping","id":-1}"#, "`id`"),
        (r#"{"type":"ping","id":9007199254740992}"#, "`id`"),
        (r#"{"type":"move","col":1,"col":2}"#, "`col` is given twice"),
    ] {
        let message = Request::parse(text);
        assert_eq!(message.id, None);
        assert!(message.body.unwrap_err().message.contains(cause), "{text}");
    }
}

#[test]
fn any_fault_inside_rules_is_bad_rules() {
    for (spec, field) in [
        (json!("gomoku"), "rules"),
        (json!({"colour": 1}), "rules.colour"),
        (json!({"preset": "chess"}), "rules.preset"),
        (json!({"size": 4, "rows": 4}), "rules.size"),
        (json!({"size": 0}), "rules.size"),
        (json!({"rows": -1}), "rules.rows"),
        (json!({"cols": 4_294_967_299u64}), "rules.cols"),
        (json!({"players": 65}), "rules.players"),
        (json!({"size": 2}), "rules.win_length"),
        (json!({"teams": [[1], [1]]}), "rules.teams"),
        (json!({"teams": [[1, 2], []]}), "rules.teams"),
        (json!({"teams": [[1], [3]]}), "rules.teams"),
        (json!({"teams": [1, 2]}), "rules.teams"),
        (json!({"marks_per_turn": 9}), "rules.marks_per_turn"),
        (json!({"preset": "connect6", "turns": "free"}), "rules.marks_per_turn"),
        (json!({"clock": {"initial_ms": 1}, "turns": "free"}), "rules.clock"),
        (json!({"clock": {"initial_ms": 0}}), "rules.clock.initial_ms"),
        (json!({"clock": {"initial_ms": 1, "increment_ms": -1}}), "rules.clock.increment_ms"),
        (json!({"clock": {"initial_ms": 1, "first_turn_ms": 0}}), "rules.clock.first_turn_ms"),
        (json!({"clock": {"initial_ms": 1, "turn_ms": 1_209_600_001}}), "rules.clock.turn_ms"),
        (json!({"clock": {}}), "rules.clock.initial_ms"),
        (json!({"clock": {"turn_ms": 5, "increment_ms": 1}}), "rules.clock.initial_ms"),
        (json!({"clock": {"turn_ms": 5, "first_turn_ms": 1}}), "rules.clock.initial_ms"),
        (json!({"away_grace_ms": 2_592_000_001u32}), "rules.away_grace_ms"),
        (json!({"wait_for_all": 1}), "rules.wait_for_all"),
    ] {
        let refusal = rules(spec.clone()).unwrap_err();
        assert_eq!(refusal.code, ErrorCode::BadRules, "{spec}");
        assert_eq!(refusal.field.as_deref(), Some(field), "{spec}");
    }
}

#[test]
fn a_refusal_of_rules_says_why_in_a_word() {
    for (spec, why) in [
        (json!({"colour": 1}), Why::UnknownField),
        (json!({"preset": "chess"}), Why::WrongValue),
        (json!({"size": 4, "rows": 4}), Why::Conflicting),
        (json!({"size": 0}), Why::OutOfRange),
        (json!({"clock": {}}), Why::Missing),
        (json!({"clock": {"initial_ms": 1}, "turns": "free"}), Why::NeedsStrictTurns),
    ] {
        assert_eq!(rules(spec.clone()).unwrap_err().why, Some(why), "{spec}");
    }
}

#[test]
fn half_of_a_surrogate_pair_is_refused_by_field_and_cause() {
    for text in [r"\ud83d", r"a\ude00b", r"\ud83d\n"] {
        let message = Request::parse(&format!(r#"{{"type":"chat","id":3,"text":"{text}"}}"#));
        let refusal = message.body.unwrap_err();
        assert_eq!((message.id, refusal.why), (Some(3), Some(Why::HalfCharacter)), "{text}");
        assert_eq!(refusal.field.as_deref(), Some("text"));
    }
    let whole = Request::parse(r#"{"type":"chat","text":"\ud83d\ude00"}"#).body;
    assert_eq!(whole, Ok(Request::Chat { text: "😀".into() }));
}

#[test]
fn a_join_carries_since_at() {
    let message =
        Request::parse(r#"{"type":"join","room":"x","since":4,"since_at":1798000000000}"#);
    let Ok(Request::Join { since_at, .. }) = message.body else { panic!("{message:?}") };
    assert_eq!(since_at, Some(Timestamp(1_798_000_000_000)));
}

#[test]
fn a_new_rule_is_left_out_while_it_has_its_default() {
    assert_eq!(json!(rules(json!({"wait_for_all": false})).unwrap()).get("wait_for_all"), None);
    let plain = json!(rules(json!({"clock": {"initial_ms": 5, "turn_ms": null}})).unwrap());
    assert_eq!(plain["clock"], json!({"initial_ms": 5, "increment_ms": 0}));

    let clock = json!({"initial_ms": 5, "increment_ms": 0, "first_turn_ms": 6, "turn_ms": 7});
    let full = rules(json!({"wait_for_all": true, "clock": clock})).unwrap();
    let written = serde_json::to_value(&full).unwrap();
    assert_eq!((&written["wait_for_all"], &written["clock"]), (&json!(true), &clock));
    assert_eq!(serde_json::from_value::<Rules>(written).unwrap(), full);
}

#[test]
fn timed_rules_wait_for_all_unless_they_say_not_to_and_mean_the_same_when_sent_back() {
    let clock = json!({"initial_ms": 5});
    for (spec, waits) in [
        (json!({}), false),
        (json!({"wait_for_all": true}), true),
        (json!({"clock": clock}), true),
        (json!({"clock": clock, "wait_for_all": null}), true),
        (json!({"clock": clock, "wait_for_all": false}), false),
        (json!({"clock": clock, "wait_for_all": false, "rated": true}), true),
    ] {
        let checked = rules(spec.clone()).unwrap();
        assert_eq!(checked.wait_for_all(), waits, "{spec}");
        assert_eq!(rules(json!(checked)).unwrap(), checked);
        assert_eq!(serde_json::from_value::<Rules>(json!(checked)).unwrap(), checked);
        assert_eq!(checked.on_the_board(), Rules::default());
    }
}

#[test]
fn timed_rules_that_were_stored_without_wait_for_all_do_not_wait() {
    let stored: Rules = serde_json::from_value(json!({"clock": {"initial_ms": 5}})).unwrap();
    assert!(!stored.wait_for_all());
    assert_eq!(json!(stored)["wait_for_all"], false);
}

#[test]
fn rules_are_serialized_in_full_with_their_presets_values() {
    let checked = rules(json!({"preset": "four-in-a-row", "cols": 9.0})).unwrap();
    let spelled = json!({
        "rows": 6, "cols": 9, "players": 2, "win_length": 4, "turns": "strict", "teams": null,
        "overline": true, "gravity": true, "marks_per_turn": 1, "undo": "agreed", "clock": null,
    });
    assert_eq!(serde_json::to_value(&checked).unwrap(), spelled);
    assert_eq!(serde_json::from_value::<Rules>(spelled).unwrap(), checked);
}

#[test]
fn equal_games_have_one_canonical_spelling() {
    let canonical = |spec| rules(spec).unwrap().canonical();
    let teams = |teams| canonical(json!({"players": 4, "teams": teams}));
    assert_eq!(canonical(json!({"size": 15, "win_length": 5})), Preset::Gomoku.into());
    assert_eq!(canonical(json!({"teams": [[2], [1]]})), Rules::default());
    assert_eq!(teams(json!([[4, 2], [3, 1]])), teams(json!([[1, 3], [2, 4]])));
    assert_ne!(teams(json!([[1, 2], [3, 4]])), teams(json!([[1, 3], [2, 4]])));
}

#[test]
fn room_codes_forgive_how_they_are_typed() {
    let code: RoomCode = " 7kq2m-9xdol ".parse().unwrap();
    assert_eq!(code.to_string(), "7KQ2M9XD01");
    for pasted in ["7KQ2M9XD01.", "(7KQ2M9XD01),", "7KQ2M\u{2013}9XD01", "“7KQ2M_9XD01”\u{200b}"]
    {
        assert_eq!(pasted.parse(), Ok(code), "{pasted}");
    }
    assert_eq!(RoomCode::new(0, u64::MAX).to_string(), "ZZZZZZZZZZ");
    assert_eq!("2zzzzz-zzzzz".parse(), Ok(RoomCode::new(2, u64::MAX)));
    for wrong in
        ["", "07KQ2M9XD4T", "7KQ2M9XD4", "7KQ2M9XD4T7KQ2M9XD4T", "7KQ2M9XD4U", "7KQ2M9XD4é"]
    {
        assert!(wrong.parse::<RoomCode>().is_err(), "{wrong}");
    }
}

#[test]
fn debug_output_hides_a_token() {
    assert!(!format!("{:?}", Token("secret".into())).contains("secret"));
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 5000,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn a_corrupted_request_gets_a_short_error_or_survives_a_round_trip(
        text in prop::sample::select(&EVERY_REQUEST[..]),
        at in any::<prop::sample::Index>(),
        cut in 0..6usize,
        junk in prop_oneof![
            prop::collection::vec(any::<u8>(), 0..300),
            r#"[-0-9e.,:"\\{}\[\]u]{0,4}"#.prop_map(String::into_bytes),
        ],
    ) {
        let mut bytes = text.as_bytes().to_vec();
        let at = at.index(bytes.len());
        bytes.splice(at..bytes.len().min(at + cut), junk);
        let text = String::from_utf8_lossy(&bytes);
        // A leading space makes a move skip the parser's fast path. It also shifts the column in
        // error messages, so those are not compared.
        let read = |text: &str| Request::parse(text).body.map_err(|refusal| (refusal.why, refusal.field));
        prop_assert_eq!(read(&text), read(&format!(" {text}")));
        match Request::parse(&text).body {
            Ok(request) => {
                let written = serde_json::to_string(&request).unwrap();
                prop_assert_eq!(Request::parse(&written).body, Ok(request));
            }
            Err(refusal) => prop_assert!(refusal.message.len() < 600),
        }
    }
}
