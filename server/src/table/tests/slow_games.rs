//! Clocks that limit only each turn, slow games, and a room's own away grace.

use super::*;

const HOUR_MS: u64 = 60 * 60 * 1000;

fn per_turn(turn_ms: u64) -> Value {
    json!({"clock": {"turn_ms": turn_ms}})
}

#[test]
fn each_turn_gets_the_whole_limit_and_no_clock_is_shown() {
    let mut room = TestRoom::playing(per_turn(5000));
    room.wait(4000);
    assert_eq!(room.play(&[(1, 0, 0)]), json!({"state": "playing", "turn": 2, "turn_ms": 5000}));
    room.wait(1000);
    assert_eq!(room.ask(1, chat())[0]["turn_ms"], 4000);
    room.add_downtime(60_000);
    room.wait(1000);
    room.restart_after(60_000);
    assert_eq!(room.replayed(), room.table);
    assert_eq!(room.wait(2999), NO_EVENTS);
    let status = json!({"state": "won", "winner": 1, "reason": "forfeit", "final": true});
    let retired = json!({"type": "retired", "seat": 2, "reason": "timeout", "status": status});
    assert_eq!(room.wait(1), [retired]);
}

#[test]
fn a_game_starts_without_an_offline_player_only_if_it_is_slow() {
    for (turn_ms, state) in [(HOUR_MS - 1, "waiting"), (HOUR_MS, "playing")] {
        let mut room = TestRoom::seated(per_turn(turn_ms), 1);
        room.disconnect(1);
        room.join().unwrap();
        assert_eq!(room.state()["status"]["state"], state);
    }
    let rated = json!({"clock": {"turn_ms": HOUR_MS}, "rated": true, "wait_for_all": true});
    assert!(!TestRoom::rules(rated).wait_for_all());
}

#[test]
fn nobody_can_be_claimed_in_a_slow_game() {
    let mut room = TestRoom::playing(per_turn(HOUR_MS));
    assert_eq!(room.disconnect(2)[0].get("claim_in_ms"), None);
    room.wait(HOUR_MS - 1);
    room.play(&[(1, 0, 0)]);
    room.wait(HOUR_MS - 1);
    assert_eq!(room.state()["seats"][1].get("claim_in_ms"), None);
    assert_eq!(room.refused(1, json!({"type": "claim", "seat": 2})).why, Some(Why::SlowGame));
}

#[test]
fn a_seat_in_a_slow_room_is_kept_for_the_length_of_a_turn() {
    let mut room = TestRoom::seated(json!({"players": 3, "clock": {"turn_ms": HOUR_MS}}), 2);
    room.disconnect(2);
    let refusal = room.refused(1, json!({"type": "unseat", "seat": 2}));
    assert_eq!(refusal.retry_after_ms, Some(HOUR_MS));
}

#[test]
fn a_room_can_lengthen_the_away_grace_but_not_shorten_it() {
    let mut room = TestRoom::playing(json!({"away_grace_ms": HOUR_MS}));
    assert_eq!(room.disconnect(2)[0]["claim_in_ms"], HOUR_MS);
    room.wait(HOUR_MS - 1);
    let claim = json!({"type": "claim", "seat": 2});
    assert_eq!(room.refused(1, claim.clone()).retry_after_ms, Some(1));
    room.wait(1);
    assert_eq!(room.ask(1, claim)[0]["reason"], "abandoned");

    let asking = |ms| serde_json::from_value(json!({"away_grace_ms": ms})).unwrap();
    let refusal = playable_rules(asking(GRACE_MS - 1), &room.policy).unwrap_err();
    assert_eq!(refusal.field.unwrap(), "rules.away_grace_ms");
    let rules = playable_rules(asking(GRACE_MS), &room.policy).unwrap();
    assert_eq!(rules.on_the_board(), Rules::default(), "the grace is no part of a rating's pool");
}
