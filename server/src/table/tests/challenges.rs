//! Seats that a challenge reserves.

use super::*;

/// Ann has challenged `invite`.
fn challenge(rules: Value, invite: &[&str]) -> TestRoom {
    let mut room = TestRoom::seated(rules, 0);
    assert_eq!(room.join_signed_in("ann", invite), Ok(Seat(1)));
    room
}

fn unseated(seat: u8) -> Value {
    json!({"type": "unseated", "seat": seat})
}

#[test]
fn no_game_starts_until_the_challenged_player_joins() {
    for rules in
        [json!({}), json!({"clock": {"turn_ms": 86_400_000}}), json!({"wait_for_all": true})]
    {
        let mut room = challenge(rules.clone(), &["bo"]);
        let reserved = json!({"seat": 2, "side": 2, "name": "BO", "player": "bo", "invited": true});
        assert_eq!(room.state()["reserved"], json!([reserved]));
        assert_eq!(room.join_signed_in("cy", &[]).unwrap_err().why, Some(Why::SeatsTaken));
        assert_eq!(room.refused(1, json!({"type": "add_bot"})).why, Some(Why::SeatsTaken));
        room.restart_after(10 * GRACE_MS);
        assert!(room.table.challenge().is_open() && !room.table.has_started());

        assert_eq!(room.join_signed_in("bo", &[]), Ok(Seat(2)));
        assert_eq!(room.table.has_started(), rules["wait_for_all"].is_null(), "{rules}");
        room.join_signed_in("ann", &[]).unwrap();
        assert_eq!(room.state()["lineup"][1]["name"], "bo");
        assert_eq!(room.table.challenge(), ChallengeSeats::default());
        assert_eq!(room.decline_challenge("bo"), NO_EVENTS);
        assert_eq!(room.replayed(), room.table);
    }
}

#[test]
fn a_declined_seat_and_the_seats_beyond_the_challenged_are_open() {
    let mut room = challenge(json!({"players": 3, "size": 5}), &["bo"]);
    assert_eq!(room.join(), Ok(Seat(3)));
    assert_eq!(room.decline_challenge("ann"), NO_EVENTS);
    assert_eq!(
        room.decline_challenge("bo"),
        [json!({"type": "unseated", "seat": 2, "declined": true})]
    );
    assert_eq!(room.decline_challenge("bo"), NO_EVENTS);
    assert!(!room.table.challenge().is_open());
    assert_eq!(room.join(), Ok(Seat(2)));
    assert!(room.table.has_started());
}

#[test]
fn only_the_sender_can_free_a_challenged_players_seat() {
    let mut room = challenge(json!({"players": 3, "size": 5}), &["bo"]);
    room.join().unwrap();
    let unseat = json!({"type": "unseat", "seat": 2});
    assert_eq!(room.refused(3, unseat.clone()).why, Some(Why::NotYours));
    assert_eq!(room.ask(1, unseat), [unseated(2)]);
}

#[test]
fn the_unanswered_seats_are_freed_when_the_sender_leaves_or_is_banned_or_erased() {
    let with_one_answer = || {
        let mut room = challenge(json!({"players": 4, "size": 5}), &["bo", "cy", "di"]);
        assert_eq!(room.join_signed_in("cy", &[]), Ok(Seat(3)));
        room
    };
    assert_eq!(with_one_answer().leave(1), [1, 2, 4].map(unseated));

    let mut room = with_one_answer();
    room.banned = Some("di");
    assert_eq!(room.wait(0), [unseated(4)]);
    room.banned = Some("ann");
    assert_eq!(room.wait(0), [unseated(2)]);

    let mut room = with_one_answer();
    room.table.redact(|player, _| player.as_str() == "ann");
    let mut table = room.table.clone();
    while let Some(event) = table.due(&room.context()) {
        table.apply(&event).unwrap();
    }
    assert_eq!(Vec::from_iter(table.seats.taken().map(|(seat, _)| seat)), [Seat(3)]);
}
