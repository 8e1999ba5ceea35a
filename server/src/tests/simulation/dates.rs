//! Machines whose system clock jumps, or that are suspended.

use std::ops::Range;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

use serde_json::{Value, json};
use tokio::time::sleep;

use super::client::Client;
use super::state::Fault;
use super::{Sim, simulate};

const JUMPS_MS: [i64; 2] = [3 * 3_600_000, -3 * 3_600_000];
const CLOCK_MS: u64 = 30_000;
const GRACE_MS: u64 = 60_000;
const SECOND: Duration = Duration::from_secs(1);

fn timed() -> Value {
    json!({"size": 9, "clock": {"initial_ms": CLOCK_MS}})
}

impl Sim {
    pub(super) fn set_date_error(&self, nodes: Range<usize>, ms: i64) {
        self.state().nodes[nodes].iter().for_each(|node| node.date_error_ms.store(ms, Relaxed));
    }
}

#[track_caller]
fn assert_timestamp(sim: &Sim, message: &Value, error_ms: i64) {
    let date = sim.state().now.0.strict_add_signed(error_ms);
    assert!(message["at"].as_u64().unwrap().abs_diff(date) < 200, "at {date}: {message}");
}

/// Asserts how much of their clock and their grace period seat 1 has used, while offline and to
/// move.
async fn assert_used(opponent: &mut Client, expected_ms: Range<u64>) {
    let clocks = opponent.ask(json!({"type": "clocks"})).await;
    let clock_used = CLOCK_MS - clocks["clocks_ms"][0].as_u64().unwrap();
    assert!(expected_ms.contains(&clock_used), "{clocks}");
    let refusal = opponent.ask(json!({"type": "claim", "seat": 1})).await;
    let grace_used = GRACE_MS - refusal["retry_after_ms"].as_u64().unwrap();
    assert!(expected_ms.contains(&grace_used), "{refusal}");
}

#[test]
fn a_date_jump_on_any_machines_is_shown_in_messages_and_changes_no_clock() {
    for jump_ms in JUMPS_MS {
        for (nodes, affected) in [(1, 0..1), (3, 0..3), (3, 1..2)] {
            simulate(0, nodes, &[], async |sim| {
                let (_, [mut first, mut second]) = sim.game(timed()).await;
                first.disconnect();
                second.idle(2 * SECOND).await;
                sim.set_date_error(affected, jump_ms);
                for request in [json!({"type": "ping"}), json!({"type": "clocks"})] {
                    assert_timestamp(&sim, &second.ask(request).await, jump_ms);
                }
                assert_timestamp(
                    &sim,
                    &second.ask(json!({"type": "chat", "text": "hi"})).await,
                    jump_ms,
                );
                second.idle(3 * SECOND).await;
                assert_used(&mut second, 4900..5400).await;

                // Once with missed events, and once with none.
                for _ in 0..2 {
                    let joined = first.resume(sim.address(1 % nodes)).await;
                    assert_eq!(joined["state"], Value::Null);
                    assert_timestamp(&sim, &joined, jump_ms);
                    first.idle(SECOND).await;
                }
                let moved = first.ask(json!({"type": "move", "row": 0, "col": 0})).await;
                let used = CLOCK_MS - moved["status"]["clocks_ms"][0].as_u64().unwrap();
                assert!((6800..7600).contains(&used), "{moved}");
            });
        }
    }
}

#[test]
fn a_date_jump_across_a_restart_of_every_node_is_charged_to_no_clock_and_stops_none() {
    for jump_ms in JUMPS_MS {
        for (nodes, affected) in [(1, 0..1), (3, 0..3), (3, 1..2)] {
            simulate(0, nodes, &[], async |sim| {
                let (room, [mut first, mut second]) = sim.game(timed()).await;
                first.disconnect();
                second.idle(3 * SECOND).await;
                (0..nodes).for_each(|node| sim.state().inject(Fault::Killed(node), 5 * SECOND));
                sleep(SECOND).await;
                sim.set_date_error(affected, jump_ms);
                sim.until("the nodes are back", || sim.addresses().len() == nodes).await;
                assert_timestamp(&sim, &second.resume(sim.address(1 % nodes)).await, jump_ms);
                second.idle(4 * SECOND).await;
                assert_used(&mut second, 5500..7600).await;
                second.idle(26 * SECOND).await;
                assert_eq!(sim.events(room).last().unwrap()["reason"], "timeout");
            });
        }
    }
}

#[test]
fn a_node_that_joins_with_the_wrong_date_takes_the_clusters_time() {
    for jump_ms in JUMPS_MS {
        simulate(0, 3, &[], async |sim| {
            let (_, [mut first, mut second]) = sim.game(timed()).await;
            first.disconnect();
            sim.state().inject(Fault::Killed(2), SECOND);
            sim.set_date_error(2..3, jump_ms);
            second.idle(5 * SECOND).await;
            assert_timestamp(&sim, &second.resume(sim.address(2)).await, jump_ms);
            assert_used(&mut second, 4900..5400).await;
            let state = sim.state();
            for node in &state.nodes {
                let app = node.app.as_ref().unwrap();
                assert!(app.services.time.synced_at().unwrap().0.abs_diff(state.now.0) < 10_000);
            }
        });
    }
}

#[test]
fn a_sleep_of_every_machine_is_charged_to_no_clock() {
    for nodes in [1, 3] {
        simulate(0, nodes, &[], async |sim| {
            let (_, [mut first, mut second]) = sim.game(timed()).await;
            first.disconnect();
            second.idle(2 * SECOND).await;
            (0..nodes).for_each(|node| sim.state().inject(Fault::Suspended(node), 100 * SECOND));
            second.idle(103 * SECOND).await;
            assert_timestamp(&sim, &second.ask(json!({"type": "ping"})).await, 0);
            assert_used(&mut second, 4900..5400).await;
        });
    }
}

#[test]
fn a_node_that_slept_alone_excuses_its_player_and_catches_up_with_the_others() {
    simulate(0, 3, &[], async |sim| {
        let (room, mut players) = sim.game::<2>(timed()).await;
        sim.state().inject(Fault::Suspended(0), 6 * SECOND);
        players[0].idle(8 * SECOND).await;
        for (seat, expected_ms) in [(0, 1700..2200), (1, 1900..2200)] {
            let moved = players[seat].ask(json!({"type": "move", "row": 0, "col": seat})).await;
            assert_timestamp(&sim, &moved, 0);
            let used = CLOCK_MS - moved["status"]["clocks_ms"][seat].as_u64().unwrap();
            assert!(expected_ms.contains(&used), "{moved}");
            sim.await_all_events(room, &mut players).await;
            sleep(2 * SECOND).await;
        }
        assert!(sim.state().log(room).iter().all(|event| event.private.steady_at.is_none()));
    });
}

#[test]
fn a_date_jump_does_not_affect_a_rate_limit() {
    for jump_ms in JUMPS_MS {
        simulate(0, 1, &["--limits=on"], async |sim| {
            let (_, [mut first, _second]) = sim.game(json!({})).await;
            let chat = json!({"type": "chat", "text": "hi"});
            while first.ask(chat.clone()).await["type"] == "said" {}
            sim.set_date_error(0..1, jump_ms);
            let wait_ms = first.ask(chat.clone()).await["retry_after_ms"].as_u64().unwrap();
            assert!(wait_ms < 10_000);
            sleep(Duration::from_millis(wait_ms + 20)).await;
            assert_eq!(first.ask(chat).await["type"], "said");
        });
    }
}
