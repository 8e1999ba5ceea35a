//! One room on two nodes: which node decides time-outs, presence and bots' moves.

use super::*;

/// A timed room, with a person seated at each of `nodes`.
fn seated_at(players: u8, matching: bool, nodes: &[usize]) -> TestRoom {
    let clock = json!({"initial_ms": 10_000});
    let rules = TestRoom::rules(
        json!({"players": players, "wait_for_all": false, "size": 9, "clock": clock, "undo": "free"}),
    );
    let mut room = TestRoom::empty(rules, matching, 2);
    nodes.iter().for_each(|&node| assert!(room.on_node(node).join().is_ok()));
    room
}

/// Returns the time left in the current turn at each node, or `None` at a node that does not decide
/// the time-out.
fn time_left_ms(room: &mut TestRoom) -> [Option<u128>; 2] {
    [0, 1].map(|node| {
        let deadline = room.on_node(node).deadline()?;
        let left = room.table.timer(&room.context())?.left();
        assert!(deadline <= room.now + left);
        Some(left.as_millis())
    })
}

fn seats_and_presence(events: &[Value]) -> Value {
    events.iter().map(|event| json!([event["seat"], event["online"]])).collect()
}

#[test]
fn a_time_out_is_for_the_players_own_node_to_decide_and_for_any_once_they_are_offline() {
    let mut room = seated_at(2, false, &[0, 1]);
    assert_eq!(time_left_ms(&mut room), [Some(10_000), None]);
    room.on_node(0).disconnect(1);
    assert_eq!(time_left_ms(&mut room), [Some(10_000); 2]);
    assert!(room.on_node(0).rejoin(1));
    assert_eq!(room.on_node(1).wait(99_000), NO_EVENTS);
}

#[test]
fn another_nodes_chat_neither_takes_time_from_a_player_nor_gives_any() {
    let mut room = seated_at(2, false, &[0, 1]);
    room.append_ms = 2000;
    room.on_node(0).play(&[(1, 0, 0)]);
    room.append_ms = 0;
    room.advance_time(1000);
    let shown = room.on_node(0).ask(1, chat())[0]["clocks_ms"].take();
    assert_eq!(shown, json!([10_000, 7000]), "it cannot know that the turn was announced late");
    assert_eq!(time_left_ms(&mut room), [None, Some(9000)]);

    room.on_node(0).add_downtime(4000);
    room.on_node(0).ask(1, chat());
    assert_eq!(time_left_ms(&mut room), [None, Some(5000)]);
}

#[test]
fn a_turn_that_another_node_ends_is_excused_the_downtime_of_the_players_own() {
    let mut room = seated_at(2, false, &[0, 1]);
    room.on_node(0).play(&[(1, 0, 0)]);
    room.on_node(1).add_downtime(7000);
    room.on_node(0).add_downtime(1000);
    assert_eq!(
        room.on_node(0).ask(1, offer("undo"))[0]["status"]["clocks_ms"],
        json!([10_000, 9000])
    );
}

#[test]
fn bots_think_and_are_timed_at_the_node_of_the_first_person_online() {
    let mut room = seated_at(3, false, &[0, 1]);
    room.on_node(0).ask(1, json!({"type": "add_bot"}));
    room.on_node(0).play(&[(1, 0, 0)]);
    room.on_node(1).play(&[(2, 1, 0)]);
    for (expected, leaver) in [([true, false], 0), ([false, true], 1), ([false, false], 1)] {
        let thinks = [0, 1].map(|node| {
            room.on_node(node);
            room.table.bot_turn(&room.context()).is_some()
        });
        assert_eq!(thinks, expected);
        assert_eq!(time_left_ms(&mut room).map(|wait| wait.is_some()), expected);
        room.on_node(leaver).disconnect(leaver as u8 + 1);
    }
}

#[test]
fn a_silent_nodes_players_go_offline_and_it_puts_them_back_if_it_lives() {
    let mut room = seated_at(3, false, &[0, 1]);
    room.silence = Duration::from_millis(7999);
    assert_eq!(room.on_node(1).wait(60_000), NO_EVENTS);
    room.silence = Duration::from_secs(8);
    assert_eq!(seats_and_presence(&room.on_node(1).wait(0)), json!([[1, false]]));

    room.silence = Duration::ZERO;
    assert_eq!(seats_and_presence(&room.on_node(0).wait(1000)), json!([[1, true]]));
    room.silence = Duration::MAX;
    assert_eq!(room.on_node(1).wait(7999), NO_EVENTS, "its append was a sign of life");
}

#[test]
fn a_silent_nodes_player_is_excused_until_they_are_back_or_for_twenty_seconds() {
    let node_silent_for = |ms| {
        let mut room = seated_at(2, false, &[0, 1]);
        room.advance_time(1000);
        room.silence = Duration::from_millis(ms);
        room.on_node(1).wait(ms);
        room
    };
    for ms in [3000, 8000] {
        let mut room = node_silent_for(ms);
        assert!(room.rejoin(1));
        assert_eq!(time_left_ms(&mut room), [None, Some(9000)]);
    }
    let mut room = node_silent_for(8000);
    assert_eq!(room.wait(12_000 + 8999), NO_EVENTS);
    assert_eq!(room.state()["seats"][0]["claim_in_ms"], GRACE_MS - 8999);
    assert_eq!(room.wait(1)[0]["reason"], "timeout");
}

#[test]
fn a_silent_nodes_seat_in_a_match_is_freed_sooner() {
    let mut room = seated_at(2, true, &[0]);
    room.silence = Duration::from_millis(1500);
    assert_eq!(room.on_node(1).wait(1500), [json!({"type": "unseated", "seat": 1})]);
}

#[test]
fn every_return_is_logged_and_moves_the_players_timing_to_its_node() {
    let mut room = seated_at(2, false, &[0, 1]);
    for node in [0, 1] {
        let before = room.table.seq;
        assert!(room.on_node(node).rejoin(1));
        assert_eq!((room.table.seq, &room.last_event()["online"]), (before.next(), &json!(true)));
    }
    assert_eq!(time_left_ms(&mut room), [None, Some(10_000)]);
    assert_eq!(
        room.on_node(0).disconnect(1),
        NO_EVENTS,
        "closing the old connection causes no event"
    );
}

#[test]
fn an_event_from_a_node_of_release_0_1_0_changes_no_count() {
    let mut room = seated_at(2, false, &[0, 1]);
    room.on_node(0).add_downtime(12_000);
    let line = json!({"type": "said", "seat": 2, "text": "hi", "clocks_ms": [0, 10_000], "seq": 5, "at": room.now});
    room.table.apply(&StoredEvent::read(line.to_string().as_bytes()).unwrap()).unwrap();
    assert_eq!(time_left_ms(&mut room)[0], Some(10_000));
}
