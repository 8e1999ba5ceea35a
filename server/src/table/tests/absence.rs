//! Players who go offline: the grace period, claims and unseating.

use super::*;

fn retry_after_ms(room: &mut TestRoom, kind: &str) -> Option<u64> {
    let refusal = room.refused(1, json!({"type": kind, "seat": 2}));
    assert_eq!(refusal.code, ErrorCode::NotAllowed);
    refusal.retry_after_ms
}

#[test]
fn a_claim_waits_for_the_grace_from_going_offline_or_the_start_less_any_downtime() {
    let mut room = TestRoom::seated(json!({"players": 3}), 2);
    assert_eq!(retry_after_ms(&mut room, "unseat"), None);
    room.wait(500);
    room.disconnect(2);
    room.wait(1000);
    assert_eq!(retry_after_ms(&mut room, "unseat"), Some(GRACE_MS - 1000));
    assert_eq!(retry_after_ms(&mut room, "claim"), None);

    room.join().unwrap();
    room.wait(2000);
    assert_eq!(retry_after_ms(&mut room, "claim"), Some(GRACE_MS - 2000));

    room.restart_after(10 * GRACE_MS);
    assert!(room.rejoin(1));
    room.add_downtime(8000);
    assert_eq!(retry_after_ms(&mut room, "claim"), Some(GRACE_MS - 2000));
    assert_eq!(room.wait(GRACE_MS - 2000), NO_EVENTS, "nothing is forfeited unclaimed");
    assert_eq!(retry_after_ms(&mut room, "unseat"), None);
    assert_eq!(room.ask(1, json!({"type": "claim", "seat": 2}))[0]["reason"], "abandoned");
    assert!(room.rejoin(2), "a claimed player keeps the seat");
}

#[test]
fn unseating_voids_the_token() {
    let mut room = TestRoom::seated(json!({"players": 3}), 2);
    room.disconnect(2);
    room.wait(GRACE_MS);
    let unseated = json!({"type": "unseated", "seat": 2});
    assert_eq!(room.ask(1, json!({"type": "unseat", "seat": 2})), [unseated]);
    assert!(!room.rejoin(2));
    assert_eq!(room.refused(1, json!({"type": "unseat", "seat": 4})).field.unwrap(), "seat");
}

#[test]
fn a_match_seat_is_freed_on_going_offline_only_until_the_start() {
    let mut room = TestRoom::empty(Rules::default(), true, 1);
    room.join().unwrap();
    assert_eq!(room.refused(1, json!({"type": "add_bot"})).code, ErrorCode::NotAllowed);
    assert_eq!(room.restart_after(1), [json!({"type": "unseated", "seat": 1})]);
    room.join().unwrap();
    room.join().unwrap();
    assert_eq!(room.disconnect(1)[0]["type"], "presence");
}

#[test]
fn bots_that_are_left_alone_go_out_so_that_the_seats_open() {
    let mut room = TestRoom::seated(json!({"players": 3}), 1);
    room.ask(1, json!({"type": "add_bot"}));
    room.ask(1, json!({"type": "add_bot"}));
    assert_eq!(
        room.leave(1).last().unwrap()["status"],
        json!({"state": "won", "winner": 3, "reason": "forfeit", "final": true})
    );
    assert_eq!(room.join(), Ok(Seat(1)));
    assert_eq!(room.ask(1, json!({"type": "unseat", "seat": 3}))[0]["type"], "unseated");
}

#[test]
fn a_seat_that_is_offline_shows_what_is_left_of_its_grace() {
    let mut room = TestRoom::seated(json!({"players": 3}), 2);
    let offline = json!({"type": "presence", "seat": 2, "online": false, "claim_in_ms": GRACE_MS});
    assert_eq!(room.disconnect(2), [offline]);
    room.wait(1500);
    let seats = room.state()["seats"].take();
    assert_eq!(
        (seats[0].get("claim_in_ms"), &seats[1]["claim_in_ms"]),
        (None, &json!(GRACE_MS - 1500))
    );

    room.join().unwrap();
    assert_eq!(room.last_event()["claim_in_ms"], GRACE_MS, "`started` begins the grace again");
    room.wait(2 * GRACE_MS);
    assert_eq!(room.state()["seats"][1]["claim_in_ms"], 0);
}

#[test]
fn reconnecting_adds_nothing_to_a_full_history_and_leaving_still_works() {
    let mut room = TestRoom::playing(json!({}));
    room.policy.max_events = 50;
    for _ in 0..300 {
        room.disconnect(1);
        assert!(room.rejoin(1));
    }
    assert_eq!(room.table.seq, Seq(51));
    let kinds = Vec::from_iter(room.leave(1).into_iter().map(|mut event| event["type"].take()));
    assert_eq!(kinds, ["retired", "unseated"]);
}
