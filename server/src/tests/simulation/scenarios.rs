//! Regression scenarios, each with a fault at a precisely chosen moment.

use std::time::Duration;

use futures::future::join_all;
use serde_json::{Value, json};
use tokio::time::sleep;

use super::client::Client;
use super::state::Fault;
use super::{Sim, is_online, room_of, simulate};

const CUT_OFF_TIME: Duration = Duration::from_secs(6);

fn timed() -> Value {
    json!({"clock": {"initial_ms": 3000}})
}

fn mark(col: u32) -> Value {
    json!({"type": "move", "row": 0, "col": col})
}

fn has_time_out(events: &[Value]) -> bool {
    events.iter().any(|event| event["reason"] == "timeout")
}

#[test]
fn nobody_loses_on_time_for_an_election_but_clocks_still_run() {
    simulate(0, 3, &[], async |sim| {
        let (room, [mut first, mut second]) = sim.game(timed()).await;
        sim.state().inject(Fault::StoreUnresponsive, Duration::from_secs(9));
        let moved = first.ask(mark(0)).await;
        assert_eq!(moved["type"], "moved");

        second.await_event(first.seq).await;
        let moved = second.ask(mark(1)).await;
        assert!(moved["status"]["clocks_ms"][1].as_u64() > Some(2500), "{moved}");
        sim.await_log(room, "a time-out", has_time_out).await;
    });
}

#[test]
fn a_move_sent_in_time_counts_though_chat_from_another_node_overtakes_it() {
    // One node is slow, by a lot or a little.
    for (lag_ms, thinking_ms) in [(400, 2700), (80, 2880)] {
        simulate(0, 3, &[], async |sim| {
            let (room, [mut first, mut second]) = sim.game(timed()).await;
            sim.state().nodes[0].lag = Duration::from_millis(lag_ms);
            sleep(Duration::from_millis(thinking_ms)).await;
            first.send(mark(0)).await;
            sleep(Duration::from_millis(lag_ms / 2)).await;
            while sim.events(room).len() < 20 {
                second.ask(json!({"type": "chat", "text": "hurry"})).await;
            }
            first.await_answers().await;
            assert_eq!(
                first.exchanges.last().unwrap().answer["type"],
                "moved",
                "{lag_ms} ms of lag"
            );
        });
    }
}

#[test]
fn a_departure_is_stored_though_it_is_first_refused_and_then_loses_to_another_node() {
    // For some of these durations, the slow node's retry is in flight when the other node's chat is
    // stored.
    for full_ms in [3000, 3300, 3600] {
        simulate(0, 3, &[], async |sim| {
            let (room, [mut first, mut second]) = sim.game(json!({})).await;
            sim.state().nodes[0].lag = Duration::from_millis(400);
            sim.state().inject(Fault::DiskFull, Duration::from_millis(full_ms));
            first.disconnect();
            sleep(Duration::from_millis(full_ms)).await;
            second.ask(json!({"type": "chat", "text": "still there?"})).await;
            second.idle(Duration::from_secs(10)).await;
            assert!(!is_online(&sim.events(room), 1), "after {full_ms} ms");
        });
    }
}

#[test]
fn a_player_disconnected_by_an_unknown_append_outcome_goes_offline_and_runs_out_of_time() {
    simulate(0, 3, &[], async |sim| {
        let (room, [mut first, _second]) = sim.game(timed()).await;
        sim.state().nodes[0].cut_after_append = Some(CUT_OFF_TIME);
        first.ask(json!({"type": "chat", "text": "bye"})).await;
        assert_eq!(first.close_codes, [1013]);
        sim.await_log(room, "seat 1 offline", |events| !is_online(events, 1)).await;
        sim.await_log(room, "a time-out", has_time_out).await;
    });
}

#[test]
fn a_match_whose_first_append_had_an_unknown_outcome_frees_its_seat() {
    simulate(0, 3, &[], async |sim| {
        sim.state().nodes[0].cut_after_append = Some(CUT_OFF_TIME);
        let mut affected = Client::default();
        affected.enter(sim.address(0), json!({"type": "match"})).await;
        assert_eq!(affected.close_codes, [1013]);

        let room = *sim.state().waiting_rooms.values().next().unwrap();
        assert!(is_online(&sim.events(room), 1));
        sim.await_log(room, "seat 1 free", |events| !is_online(events, 1)).await;
    });
}

#[test]
fn a_crowd_that_asks_at_every_node_at_once_is_paired_off() {
    simulate(0, 3, &[], async |sim| {
        sim.state().fault_rate = 0.1;
        let mut crowd: [Client; 12] = Default::default();
        let pairs = crowd.iter_mut().zip(sim.addresses().into_iter().cycle());
        join_all(pairs.map(|(client, node)| client.enter(node, json!({"type": "match"})))).await;
        for room in crowd.iter().map(room_of) {
            assert_eq!(crowd.iter().filter(|client| room_of(client) == room).count(), 2);
            assert_eq!(sim.events(room).last().unwrap()["type"], "started");
        }
    });
}

#[test]
fn a_player_whose_node_is_cut_off_goes_offline_once_and_comes_back_once() {
    simulate(0, 3, &[], async |sim| {
        let (room, [mut first, _second]) = sim.game(json!({})).await;
        sim.state().inject(Fault::CutOff(0), Duration::from_secs(30));
        assert_eq!(first.ask(mark(0)).await["code"], "unavailable");
        first.await_event(first.seq + 2).await;
        assert_eq!(first.ask(mark(0)).await["type"], "moved");
        let events = sim.events(room);
        let presence: Vec<_> =
            events.iter().filter_map(|event| event["online"].as_bool()).collect();
        assert_eq!(presence, [false, true]);
    });
}

fn rooms_in_memory(sim: &Sim, node: usize) -> i64 {
    sim.state().nodes[node].app.as_ref().unwrap().services.metrics.rooms.get()
}

fn timed_match() -> Value {
    json!({"type": "match", "rules": {"clock": {"initial_ms": 60_000}}})
}

#[test]
fn a_stranger_who_asks_another_node_for_a_match_refunds_no_clock() {
    simulate(0, 3, &[], async |sim| {
        let [mut first, mut second, mut stranger]: [Client; 3] = Default::default();
        first.enter(sim.address(0), timed_match()).await;
        second.enter(sim.address(0), timed_match()).await;
        first.idle(Duration::from_secs(6)).await;
        stranger.enter(sim.address(1), timed_match()).await;
        assert_ne!(room_of(&stranger), room_of(&first));

        first.resume(sim.address(1)).await;
        let left_ms = first.ask(mark(0)).await["status"]["clocks_ms"][0].as_u64().unwrap();
        assert!((53_500..54_100).contains(&left_ms), "{left_ms}");
    });
}

#[test]
fn a_node_that_is_short_of_memory_keeps_a_room_until_it_has_reported_its_player_gone() {
    simulate(0, 3, &["--max-room-memory=7KiB"], async |sim| {
        let (room, [mut first, _second]) = sim.game(timed()).await;
        assert!(sim.state().nodes[0].app.as_ref().unwrap().services.budget.is_tight());
        sim.state().inject(Fault::StoreUnresponsive, Duration::from_secs(18));
        sleep(Duration::from_secs(1)).await;
        first.disconnect();
        sim.await_log(room, "seat 1 offline", |events| !is_online(events, 1)).await;
        sim.await_log(room, "a time-out", has_time_out).await;
        sim.until("the room has left memory", || rooms_in_memory(&sim, 0) == 0).await;
    });
}

#[test]
fn a_full_node_refuses_a_match_and_leaves_the_queue_and_the_allowance_alone() {
    simulate(
        0,
        3,
        &["--max-room-memory=7KiB", "--limits=on", "--rooms-per-minute=2"],
        async |sim| {
            let [mut creator, mut first, mut affected, mut second]: [Client; 4] =
                Default::default();
            creator.enter(sim.address(1), json!({"type": "create"})).await;
            first.enter(sim.address(0), timed_match()).await;
            for _ in 0..3 {
                let refusal = affected.enter(sim.address(1), timed_match()).await;
                assert_eq!(
                    json!([refusal["code"], refusal["why"]]),
                    json!(["limit", "server_full"])
                );
            }
            second.enter(sim.address(2), timed_match()).await;
            assert_eq!(room_of(&second), room_of(&first));
            let refusal = affected.enter(sim.address(1), json!({"type": "create"})).await;
            assert_eq!(refusal["code"], "limit", "it should have a new room left in its allowance");
        },
    );
}

#[test]
fn a_room_that_gets_an_entry_of_a_newer_format_leaves_memory() {
    simulate(0, 3, &[], async |sim| {
        let (room, [mut first, _second]) = sim.game(json!({})).await;
        let last = sim.state().messages(room).last().unwrap().offset;
        sim.state().store(room, last, "{\"format\":1000}\n".into()).unwrap();
        first.idle(Duration::from_secs(5)).await;
        assert_eq!(first.close_codes, [1013]);
        assert_eq!([0, 1].map(|node| rooms_in_memory(&sim, node)), [0, 0]);
        assert_eq!(first.resume(sim.address(0)).await["code"], "unavailable");
    });
}

#[test]
fn a_move_is_counted_only_by_the_node_that_stored_it() {
    simulate(0, 3, &[], async |sim| {
        let (room, mut players) = sim.game::<2>(json!({})).await;
        for col in 0..2 {
            players[col].ask(mark(col as u32)).await;
            sim.await_all_events(room, &mut players).await;
        }
        let state = sim.state();
        let counts =
            state.nodes.iter().map(|n| n.app.as_ref().unwrap().services.metrics.moves.get());
        assert_eq!(Vec::from_iter(counts), [1, 1, 0]);
    });
}

#[test]
fn a_reserved_seat_follows_its_player_from_a_node_that_was_cut_off() {
    simulate(0, 3, &[], async |sim| {
        let [mut creator, mut guest]: [Client; 2] = Default::default();
        let rules = json!({"players": 3, "wait_for_all": true});
        creator.enter(sim.address(0), json!({"type": "create", "rules": rules})).await;
        guest.enter(sim.address(1), json!({"type": "join", "room": room_of(&creator)})).await;
        sim.state().inject(Fault::CutOff(0), Duration::from_secs(15));
        creator.await_event(5).await;
        let seen =
            creator.events[1..].iter().map(|event| json!([event["type"], event["reserved"]]));
        assert_eq!(Value::from_iter(seen), json!([["unseated", true], ["seated", null]]));
    });
}

#[test]
fn a_player_is_not_charged_while_the_server_has_no_memory_to_load_their_room() {
    simulate(0, 1, &["--max-room-memory=8KiB", "--room-idle=0s"], async |sim| {
        let (_, [mut player, opponent]) = sim.game(timed()).await;
        player.disconnect();
        drop(opponent);
        sim.until("the room has left memory", || rooms_in_memory(&sim, 0) == 0).await;
        let mut others: [Client; 2] = Default::default();
        for other in &mut others {
            other.enter(sim.address(0), json!({"type": "create"})).await;
        }
        for _ in 0..5 {
            assert_eq!(player.resume(sim.address(0)).await["why"], "server_full");
            sleep(Duration::from_secs(4)).await;
        }
        drop(others);
        sim.until("there is memory again", || rooms_in_memory(&sim, 0) == 0).await;
        player.resume(sim.address(0)).await;
        assert!(
            player.ask(json!({"type": "claim", "seat": 2})).await["retry_after_ms"].as_u64()
                > Some(59_000)
        );
        assert_eq!(player.ask(mark(0)).await["type"], "moved");
    });
}

#[test]
fn one_nodes_freeze_gives_nothing_to_a_player_who_could_have_used_another() {
    simulate(0, 3, &[], async |sim| {
        let (room, [mut first, mut second]) =
            sim.game(json!({"clock": {"initial_ms": 10_000}})).await;
        first.disconnect();
        second.await_event(5).await;
        sim.state().inject(Fault::Frozen(1), Duration::from_secs(6));
        let said = second.ask(json!({"type": "chat", "text": "hurry"})).await;
        assert!(said["clocks_ms"][0].as_u64().unwrap() < 4600, "{said}");
        sim.await_log(room, "a time-out", has_time_out).await;
    });
}

#[test]
fn the_players_of_a_node_that_is_stopped_are_excused_until_they_are_back() {
    simulate(0, 3, &[], async |sim| {
        let (_, [mut first, _second]) = sim.game(timed()).await;
        sim.state().nodes[0].stop.cancel();
        first.idle(Duration::from_secs(10)).await;
        assert_eq!(first.close_codes, [1012]);
        first.resume(sim.address(2)).await;
        assert!(first.ask(mark(0)).await["status"]["clocks_ms"][0].as_u64() > Some(2500));
    });
}

#[test]
fn a_game_still_ends_when_its_room_panics_at_the_movers_node() {
    simulate(0, 3, &[], async |sim| {
        let (room, [mut first, _second]) = sim.game(timed()).await;
        sim.state().nodes[0].panics_on_append = true;
        first.ask(mark(0)).await;
        assert_eq!(first.close_codes, [1011]);
        sim.await_log(room, "a time-out", has_time_out).await;
    });
}

#[test]
fn a_move_whose_every_notice_is_lost_still_arrives() {
    simulate(0, 3, &[], async |sim| {
        let (_, [mut first, mut second]) = sim.game(json!({})).await;
        sleep(Duration::from_secs(30)).await;
        sim.state().feeds.clear();
        first.ask(mark(0)).await;
        let moved_at = sim.state().now;
        second.await_event(first.seq).await;
        assert!(sim.state().now.since(moved_at) < Duration::from_secs(5));
    });
}

#[test]
fn a_node_reads_no_entry_of_a_room_that_is_elsewhere_and_asks_nothing_about_quiet_ones() {
    simulate(0, 3, &["--ping-after=1h", "--drop-after=2h"], async |sim| {
        let mut players = Vec::new();
        for _ in 0..20 {
            players.push(sim.game::<2>(json!({})).await);
        }
        sleep(Duration::from_secs(15)).await;
        let before = sim.state().reads;
        sleep(Duration::from_secs(30)).await;
        assert_eq!(sim.state().reads, before);

        for (_, [first, _]) in &mut players {
            first.ask(mark(0)).await;
        }
        sleep(Duration::from_secs(15)).await;
        assert_eq!(sim.state().reads, before);
    });
}

#[test]
fn a_join_that_was_given_up_at_a_failing_node_does_not_close_the_newer_connection() {
    for fault in [Fault::Frozen(0), Fault::CutOff(0)] {
        simulate(0, 3, &[], async |sim| {
            let (room, [mut first, _second]) = sim.game(json!({})).await;
            let mut abandoned = Client::default();
            abandoned
                .enter(sim.address(0), json!({"type": "join", "room": room, "watch": true}))
                .await;
            abandoned.ask(json!({"type": "leave"})).await;
            sim.state().inject(fault, Duration::from_millis(1500));
            abandoned
                .send(json!({"type": "join", "room": room, "token": first.joined["token"]}))
                .await;
            sleep(Duration::from_millis(500)).await;
            assert_eq!(first.resume(sim.address(2)).await["type"], "joined");

            abandoned.await_answers().await;
            assert_eq!(abandoned.exchanges.last().unwrap().answer["code"], "unavailable");
            assert_eq!(first.ask(mark(0)).await["type"], "moved");
        });
    }
}

#[test]
fn a_killed_nodes_player_is_excused_at_a_node_that_has_only_just_reconnected() {
    simulate(0, 3, &[], async |sim| {
        let (_, [mut first, _second]) = sim.game(json!({"clock": {"initial_ms": 10_000}})).await;
        sim.state().inject(Fault::CutOff(1), CUT_OFF_TIME);
        sim.state().inject(Fault::Killed(0), 10 * CUT_OFF_TIME);
        sleep(CUT_OFF_TIME).await;
        while first.resume(sim.address(1)).await["type"] != "joined" {}
        let moved = first.ask(mark(0)).await;
        assert!(moved["status"]["clocks_ms"][0].as_u64() > Some(9000), "{moved}");
    });
}
