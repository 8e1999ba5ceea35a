//! Clocks in real time: freezes, crashes, slow networks and players who are not there yet.
//!
//! The exact arithmetic is tested in `src/table/tests`, with simulated time. Each bound here holds
//! however busy the machine is, or has seconds to spare.

use std::time::{Duration, Instant};

use serde_json::{Value, json};
use tokio_tungstenite::tungstenite::Message;

use crate::harness::{Client, Server, Signal, mark, sleep_for, until};

fn timed(initial_ms: u64) -> Value {
    json!({"size": 100, "clock": {"initial_ms": initial_ms}})
}

fn clock_of_seat_1(player: &mut Client) -> u64 {
    player.ask(json!({"type": "clocks"}))["clocks_ms"][0].as_u64().unwrap()
}

#[test]
fn a_freeze_is_excused_and_the_clock_then_runs_on() {
    let server = Server::start();
    let [mut first, _second] = server.game(timed(3000));
    server.freeze();
    sleep_for(Duration::from_secs(4));
    server.signal(Signal::CONT);
    assert!(clock_of_seat_1(&mut first) > 0);
    assert_eq!(first.next()["reason"], "timeout");
}

#[test]
fn the_time_between_a_stop_or_a_crash_and_the_restart_is_excused_and_no_other() {
    for signal in [Signal::TERM, Signal::KILL] {
        let mut server = Server::with_sqlite(&[]);
        let began = Instant::now();
        let [mut first, second] = server.game(timed(600_000));
        until("it has thought for a while", || clock_of_seat_1(&mut first) < 597_000);
        let (room, token) = (first.room().to_owned(), first.token().to_owned());
        let stopped = Instant::now();
        server.signal(signal);
        drop((first, second));
        server.wait();
        let running = began.elapsed();
        sleep_for(Duration::from_secs(2));

        let restarted = Instant::now();
        server.restart();
        let charged = 600_000 - clock_of_seat_1(&mut server.rejoin(&room, &token));
        let most = (running + restarted.elapsed()).as_millis() as u64;
        assert!((1000..=most).contains(&charged), "{charged} of {:?}", stopped - began);
    }
}

#[test]
fn a_crash_does_not_bring_back_a_game_that_was_lost_in_an_unloaded_room() {
    let mut server = Server::with_sqlite(&["--room-idle", "10ms"]);
    let room = server.game::<2>(timed(1000))[0].room().to_owned();
    until("no room is left", || server.metric("inarow_rooms") == 0.0);
    sleep_for(Duration::from_secs(4));
    server.restart();
    let lost = json!({"state": "won", "winner": 2, "reason": "forfeit", "final": true, "clocks_ms": [0, 1000]});
    assert_eq!(server.snapshot(&room)["state"]["status"], lost);
}

/// Returns the next message, answering each ping before it only after `round_trip`.
fn next_with_slow_pongs(player: &mut Client, round_trip: Duration) -> Value {
    loop {
        match player.socket().read().unwrap() {
            Message::Ping(_) => sleep_for(round_trip),
            message => return serde_json::from_slice(&message.into_data()).unwrap(),
        }
    }
}

/// Starts a one-player game whose player takes `round_trip` to answer each of the first four pings.
fn slow_player(server: &Server, round_trip: Duration) -> Client {
    let mut player = server.connect();
    let rules = json!({"players": 1, "size": 100, "clock": {"initial_ms": 600_000}});
    player.send(json!({"type": "create", "rules": rules}));
    let (mut pings, mut messages) = (0, 0);
    while pings < 4 || messages < 2 {
        match player.socket().read().unwrap() {
            Message::Ping(_) => {
                pings += 1;
                sleep_for(round_trip);
                player.socket().flush().unwrap();
            }
            _ => messages += 1,
        }
    }
    player
}

/// Plays a turn that takes at least `time`. Returns what it was charged, and how long it took by
/// the server's clock.
fn charge_for_turn(player: &mut Client, col: u32, time: Duration, lag: Duration) -> (u64, u64) {
    let mut play = |col| {
        player.send(mark(0, 2 * col));
        let moved = next_with_slow_pongs(player, lag);
        (moved["status"]["clocks_ms"][0].as_u64().unwrap(), moved["at"].as_u64().unwrap())
    };
    let (clock_before, began) = play(2 * col);
    sleep_for(time);
    let (clock_after, ended) = play(2 * col + 1);
    (clock_before - clock_after, ended - began)
}

#[test]
fn a_turn_is_not_charged_its_round_trip_but_is_charged_its_thinking() {
    let lag = Duration::from_millis(300);
    let server = Server::start();
    let mut player = slow_player(&server, lag);
    for turn in 0..3 {
        let (charged, took) = charge_for_turn(&mut player, turn, lag, lag);
        assert!(charged <= took - 300, "{charged} of {took}");
    }
    assert!(charge_for_turn(&mut player, 3, Duration::from_secs(2), lag).0 >= 500);

    let strict = Server::with(&["--max-lag", "0s"]);
    let mut player = slow_player(&strict, lag);
    let total: u64 = (0..3).map(|turn| charge_for_turn(&mut player, turn, lag, lag).0).sum();
    assert!(total >= 300, "{total}");
}

#[test]
fn answering_only_the_first_pings_late_gains_nothing_afterwards() {
    let server = Server::start();
    let late = Duration::from_millis(500);
    let (mut player, mut turn) = (slow_player(&server, late), 0);
    until("a turn is charged nearly in full", || {
        turn += 1;
        let (charged, took) = charge_for_turn(&mut player, turn, late, Duration::ZERO);
        took - charged < 150
    });
}

#[test]
fn a_timed_game_starts_when_its_creator_is_back_and_is_aborted_if_nobody_moves() {
    let server = Server::start();
    let clock = json!({"initial_ms": 1, "first_turn_ms": 500});
    let creator = server.create(json!({"clock": clock}));
    let (room, token) = (creator.room().to_owned(), creator.token().to_owned());
    let mut spectator = server.watch(&room);
    drop(creator);
    assert_eq!(
        spectator.next(),
        json!({"type": "unseated", "seq": 3, "seat": 1, "reserved": true})
    );
    let mut guest = server.join(&room);
    assert_eq!(guest.state()["reserved"], json!([{"seat": 1, "side": 1, "name": "Player 1"}]));
    guest.expect_nothing();

    let _creator = server.rejoin(&room, &token);
    assert_eq!(guest.next(), json!({"type": "seated", "seq": 5, "seat": 1, "name": "Player 1"}));
    let status = json!({"state": "playing", "turn": 1, "clocks_ms": [1, 1], "turn_ms": 500});
    assert_eq!(guest.next()["status"], status);
    let aborted =
        json!({"state": "drawn", "reason": "aborted", "final": true, "clocks_ms": [1, 1]});
    assert_eq!(guest.next()["status"], aborted);
}

#[test]
fn anyone_in_a_room_can_ask_for_its_clocks() {
    let server = Server::start();
    let ask = json!({"type": "clocks"});
    assert_eq!(server.connect().ask(ask.clone())["code"], "not_in_room");
    let mut creator =
        server.create(json!({"clock": {"initial_ms": 600_000, "first_turn_ms": 90_000}}));
    assert_eq!(creator.ask(ask.clone()), json!({"type": "clocks", "clocks_ms": null}));
    let _guest = server.join(creator.room());
    let clocks = server.watch(creator.room()).ask(ask);
    assert_eq!(clocks["clocks_ms"], json!([600_000, 600_000]));
    assert!((1..=90_000).contains(&clocks["turn_ms"].as_u64().unwrap()));
}
