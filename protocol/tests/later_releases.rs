//! A client built on this release can still parse messages that a later server has extended.

use inarow_protocol::{
    DrawReason, Envelope, ErrorCode, Event, Opening, Phase, Reply, Rules, RulesSpec, Seq,
    ServerMessage, TimeControl,
};
use serde_json::{Value, from_value, json};

fn read(message: Value) -> ServerMessage {
    from_value::<Envelope<ServerMessage>>(message).unwrap().body
}

#[test]
fn a_new_event_keeps_its_place_in_the_history() {
    let message = read(json!({"type": "nudged", "seat": 1, "seq": 9, "at": 1}));
    let ServerMessage::Event(event) = message else { panic!("{message:?}") };
    assert_eq!((event.event, event.seq), (Event::Unknown, Seq(9)));
}

#[test]
fn a_new_reply_error_code_or_ending_is_unknown() {
    assert_eq!(read(json!({"type": "hint", "row": 1})), ServerMessage::Unknown {});
    let error = read(json!({"type": "error", "code": "banned", "message": "no"}));
    assert!(matches!(error, ServerMessage::Reply(Reply::Error(e)) if e.code == ErrorCode::Unknown));
    let phase: Phase = from_value(json!({"state": "drawn", "reason": "dead"})).unwrap();
    assert_eq!(phase, Phase::Drawn { reason: DrawReason::Unknown });
}

#[test]
fn a_new_rule_is_ignored_in_a_report_but_refused_in_a_request() {
    let rules = json!({"rows": 3, "cols": 3, "wraps": false});
    assert_eq!(from_value::<Rules>(rules.clone()).unwrap(), Rules::default());
    assert!(from_value::<RulesSpec>(rules).unwrap_err().to_string().contains("wraps"));
}

#[test]
fn a_new_clock_field_is_ignored_in_a_report_but_refused_in_a_request() {
    let rules = json!({"clock": {"initial_ms": 5, "increment_ms": 6, "delay_ms": 7}});
    assert_eq!(from_value::<Rules>(rules.clone()).unwrap().clock(), Some(TimeControl::new(5, 6)));
    assert!(from_value::<RulesSpec>(rules).unwrap_err().to_string().contains("delay_ms"));
}

#[test]
fn a_new_opening_is_ignored_in_a_report_but_refused_in_a_request() {
    let rules = |opening| json!({"preset": "gomoku", "opening": opening});
    let reported = |opening| from_value::<Rules>(rules(opening)).unwrap().opening();
    assert_eq!(["swap2", "soosyrv"].map(reported), [Some(Opening::Swap2), None]);
    assert!(from_value::<RulesSpec>(rules("soosyrv")).is_err());
}

#[test]
fn joined_is_not_taken_for_a_new_event() {
    let joined = json!({"type": "joined", "room": "7KQ2M9XD4T", "seat": null, "token": null,
        "seq": 4, "at": 1, "state": null});
    assert!(matches!(read(joined), ServerMessage::Reply(Reply::Joined { .. })));
}
