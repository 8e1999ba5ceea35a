//! One room on two nodes: which of them decides what.

use super::*;

/// A timed room, with a person seated at each of `nodes`.
fn seated_at(players: u8, matching: bool, nodes: &[usize]) -> Rig {
    let clock = json!({"initial_ms": 10_000});
    let rules = Rig::rules(
        json!({"players": players, "wait_for_all": false, "size": 9, "clock": clock, "undo": "free"}),
    );
    let mut rig = Rig::empty(rules, matching, 2);
    nodes.iter().for_each(|&node| assert!(rig.at(node).join().is_ok()));
    rig
}

/// How long the running turn has left, at each node that would decide that it has run out.
fn waits_ms(rig: &mut Rig) -> [Option<u128>; 2] {
    [0, 1].map(|node| {
        let deadline = rig.at(node).deadline()?;
        let left = rig.table.timer(&rig.context())?.left();
        assert!(deadline <= rig.now + left);
        Some(left.as_millis())
    })
}

fn seats_and_presence(events: &[Value]) -> Value {
    events.iter().map(|event| json!([event["seat"], event["online"]])).collect()
}

#[test]
fn a_time_out_is_for_the_players_own_node_to_decide_and_for_any_once_they_are_offline() {
    let mut rig = seated_at(2, false, &[0, 1]);
    assert_eq!(waits_ms(&mut rig), [Some(10_000), None]);
    rig.at(0).disconnect(1);
    assert_eq!(waits_ms(&mut rig), [Some(10_000); 2]);
    assert!(rig.at(0).come_back(1));
    assert_eq!(rig.at(1).wait(99_000), NOTHING);
}

#[test]
fn another_nodes_chat_neither_takes_time_from_a_player_nor_gives_any() {
    let mut rig = seated_at(2, false, &[0, 1]);
    rig.append_ms = 2000;
    rig.at(0).play(&[(1, 0, 0)]);
    rig.append_ms = 0;
    rig.pass(1000);
    let shown = rig.at(0).ask(1, chat())[0]["clocks_ms"].take();
    assert_eq!(shown, json!([10_000, 7000]), "it cannot know that the turn was announced late");
    assert_eq!(waits_ms(&mut rig), [None, Some(9000)]);

    rig.at(0).go_down(4000);
    rig.at(0).ask(1, chat());
    assert_eq!(waits_ms(&mut rig), [None, Some(5000)]);
}

#[test]
fn a_turn_that_another_node_ends_is_excused_the_downtime_of_the_players_own() {
    let mut rig = seated_at(2, false, &[0, 1]);
    rig.at(0).play(&[(1, 0, 0)]);
    rig.at(1).go_down(7000);
    rig.at(0).go_down(1000);
    assert_eq!(rig.at(0).ask(1, offer("undo"))[0]["status"]["clocks_ms"], json!([10_000, 9000]));
}

#[test]
fn bots_think_and_are_timed_at_the_node_of_the_first_person_online() {
    let mut rig = seated_at(3, false, &[0, 1]);
    rig.at(0).ask(1, json!({"type": "add_bot"}));
    rig.at(0).play(&[(1, 0, 0)]);
    rig.at(1).play(&[(2, 1, 0)]);
    for (hosts, leaver) in [([true, false], 0), ([false, true], 1), ([false, false], 1)] {
        let thinks = [0, 1].map(|node| {
            rig.at(node);
            rig.table.bot_turn(&rig.context()).is_some()
        });
        assert_eq!(thinks, hosts);
        assert_eq!(waits_ms(&mut rig).map(|wait| wait.is_some()), hosts);
        rig.at(leaver).disconnect(leaver as u8 + 1);
    }
}

#[test]
fn a_silent_nodes_players_go_offline_and_it_puts_them_back_if_it_lives() {
    let mut rig = seated_at(3, false, &[0, 1]);
    rig.silence = Duration::from_millis(7999);
    assert_eq!(rig.at(1).wait(60_000), NOTHING);
    rig.silence = Duration::from_secs(8);
    assert_eq!(seats_and_presence(&rig.at(1).wait(0)), json!([[1, false]]));

    rig.silence = Duration::ZERO;
    assert_eq!(seats_and_presence(&rig.at(0).wait(1000)), json!([[1, true]]));
    rig.silence = Duration::MAX;
    assert_eq!(rig.at(1).wait(7999), NOTHING, "its append was a sign of life");
}

#[test]
fn a_silent_nodes_player_is_excused_until_they_are_back_or_for_twenty_seconds() {
    let stranded_for = |ms| {
        let mut rig = seated_at(2, false, &[0, 1]);
        rig.pass(1000);
        rig.silence = Duration::from_millis(ms);
        rig.at(1).wait(ms);
        rig
    };
    for ms in [3000, 8000] {
        let mut rig = stranded_for(ms);
        assert!(rig.come_back(1));
        assert_eq!(waits_ms(&mut rig), [None, Some(9000)]);
    }
    let mut rig = stranded_for(8000);
    assert_eq!(rig.wait(12_000 + 8999), NOTHING);
    assert_eq!(rig.state()["seats"][0]["claim_in_ms"], GRACE_MS - 8999);
    assert_eq!(rig.wait(1)[0]["reason"], "timeout");
}

#[test]
fn a_silent_nodes_seat_in_a_match_is_freed_sooner() {
    let mut rig = seated_at(2, true, &[0]);
    rig.silence = Duration::from_millis(1500);
    assert_eq!(rig.at(1).wait(1500), [json!({"type": "unseated", "seat": 1})]);
}

#[test]
fn every_return_is_logged_and_moves_the_players_timing_to_its_node() {
    let mut rig = seated_at(2, false, &[0, 1]);
    for node in [0, 1] {
        let before = rig.table.seq;
        assert!(rig.at(node).come_back(1));
        assert_eq!((rig.table.seq, &rig.last_event()["online"]), (before.next(), &json!(true)));
    }
    assert_eq!(waits_ms(&mut rig), [None, Some(10_000)]);
    assert_eq!(rig.at(0).disconnect(1), NOTHING, "the old connection's end is no news");
}

#[test]
fn an_event_from_a_node_of_release_0_1_0_changes_no_count() {
    let mut rig = seated_at(2, false, &[0, 1]);
    rig.at(0).go_down(12_000);
    let line = json!({"type": "said", "seat": 2, "text": "hi", "clocks_ms": [0, 10_000], "seq": 5, "at": rig.now});
    rig.table.apply(&StoredEvent::read(line.to_string().as_bytes()).unwrap()).unwrap();
    assert_eq!(waits_ms(&mut rig)[0], Some(10_000));
}
