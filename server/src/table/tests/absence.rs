use super::*;

fn wait_for(rig: &mut Rig, kind: &str) -> Option<u64> {
    let refusal = rig.refused(1, json!({"type": kind, "seat": 2}));
    assert_eq!(refusal.code, ErrorCode::NotAllowed);
    refusal.retry_after_ms
}

#[test]
fn a_claim_waits_for_the_grace_from_going_offline_or_the_start_less_any_downtime() {
    let mut rig = Rig::seated(json!({"players": 3}), 2);
    assert_eq!(wait_for(&mut rig, "unseat"), None);
    rig.wait(500);
    rig.disconnect(2);
    rig.wait(1000);
    assert_eq!(wait_for(&mut rig, "unseat"), Some(GRACE_MS - 1000));
    assert_eq!(wait_for(&mut rig, "claim"), None);

    rig.join().unwrap();
    rig.wait(2000);
    assert_eq!(wait_for(&mut rig, "claim"), Some(GRACE_MS - 2000));

    rig.restart_after(10 * GRACE_MS);
    assert!(rig.come_back(1));
    rig.go_down(8000);
    assert_eq!(wait_for(&mut rig, "claim"), Some(GRACE_MS - 2000));
    assert_eq!(rig.wait(GRACE_MS - 2000), NOTHING, "nothing is forfeited unclaimed");
    assert_eq!(wait_for(&mut rig, "unseat"), None);
    assert_eq!(rig.ask(1, json!({"type": "claim", "seat": 2}))[0]["reason"], "abandoned");
    assert!(rig.come_back(2), "a claimed player keeps the seat");
}

#[test]
fn unseating_voids_the_token() {
    let mut rig = Rig::seated(json!({"players": 3}), 2);
    rig.disconnect(2);
    rig.wait(GRACE_MS);
    let unseated = json!({"type": "unseated", "seat": 2});
    assert_eq!(rig.ask(1, json!({"type": "unseat", "seat": 2})), [unseated]);
    assert!(!rig.come_back(2));
    assert_eq!(rig.refused(1, json!({"type": "unseat", "seat": 4})).field.unwrap(), "seat");
}

#[test]
fn a_match_seat_is_freed_on_going_offline_only_until_the_start() {
    let mut rig = Rig::empty(Rules::default(), true, 1);
    rig.join().unwrap();
    assert_eq!(rig.refused(1, json!({"type": "add_bot"})).code, ErrorCode::NotAllowed);
    assert_eq!(rig.restart_after(1), [json!({"type": "unseated", "seat": 1})]);
    rig.join().unwrap();
    rig.join().unwrap();
    assert_eq!(rig.disconnect(1)[0]["type"], "presence");
}

#[test]
fn bots_that_are_left_alone_go_out_so_that_the_seats_open() {
    let mut rig = Rig::seated(json!({"players": 3}), 1);
    rig.ask(1, json!({"type": "add_bot"}));
    rig.ask(1, json!({"type": "add_bot"}));
    assert_eq!(
        rig.leave(1).last().unwrap()["status"],
        json!({"state": "won", "winner": 3, "reason": "forfeit", "final": true})
    );
    assert_eq!(rig.join(), Ok(Seat(1)));
    assert_eq!(rig.ask(1, json!({"type": "unseat", "seat": 3}))[0]["type"], "unseated");
}

#[test]
fn a_seat_that_is_offline_shows_what_is_left_of_its_grace() {
    let mut rig = Rig::seated(json!({"players": 3}), 2);
    let offline = json!({"type": "presence", "seat": 2, "online": false, "claim_in_ms": GRACE_MS});
    assert_eq!(rig.disconnect(2), [offline]);
    rig.wait(1500);
    let seats = rig.state()["seats"].take();
    assert_eq!(
        (seats[0].get("claim_in_ms"), &seats[1]["claim_in_ms"]),
        (None, &json!(GRACE_MS - 1500))
    );

    rig.join().unwrap();
    assert_eq!(rig.last_event()["claim_in_ms"], GRACE_MS, "`started` begins the grace again");
    rig.wait(2 * GRACE_MS);
    assert_eq!(rig.state()["seats"][1]["claim_in_ms"], 0);
}

#[test]
fn reconnecting_adds_nothing_to_a_full_history_and_leaving_still_works() {
    let mut rig = Rig::playing(json!({}));
    rig.policy.max_events = 50;
    for _ in 0..300 {
        rig.disconnect(1);
        assert!(rig.come_back(1));
    }
    assert_eq!(rig.table.seq, Seq(51));
    let kinds = Vec::from_iter(rig.leave(1).into_iter().map(|mut event| event["type"].take()));
    assert_eq!(kinds, ["retired", "unseated"]);
}
