//! Saving, unloading, loading and expiring rooms.

use serde_json::json;

use super::store::Store;
use super::{NO_LIMITS, endless, fill_row, move_count};
use crate::harness::{Server, Signal, assert_refused, mark, until};

#[test]
fn moves_that_wait_together_are_committed_together() {
    const MOVES: usize = 1000;

    let server = Server::with_sqlite(NO_LIMITS);
    let [mut player] = endless(&server);
    let commits = || server.metric("inarow_commit_seconds_count");
    let before = commits();
    // Moves queue up while the server is stopped, however fast its disk and however slow this test.
    server.signal(Signal::STOP);
    (0..MOVES).for_each(|col| player.send(mark(0, col)));
    server.signal(Signal::CONT);
    (0..MOVES).for_each(|col| assert_eq!(player.next()["col"], col));

    let commits = commits() - before;
    assert!(commits < MOVES as f64 / 2.0, "{commits} commits");
}

#[test]
fn an_idle_room_leaves_memory_and_comes_back_on_demand() {
    let server = Server::with_sqlite(&["--room-idle", "10ms"]);
    let [mut stays] = endless(&server);
    let [mut goes] = endless(&server);
    fill_row(&mut goes, 0, 3);
    let (room, token) = (goes.room().to_owned(), goes.token().to_owned());
    drop(goes);
    until("one room is left", || server.metric("inarow_rooms") == 1.0);

    let mut back = server.rejoin(&room, &token);
    assert_eq!(back.state()["moves"], json!([[1, 0, 0], [1, 0, 1], [1, 0, 2]]));
    fill_row(&mut back, 1, 1);
    fill_row(&mut stays, 0, 1);
    drop((stays, back));
    until("no room is left", || server.metric("inarow_rooms") == 0.0);
    assert_eq!(server.metric("inarow_room_memory_bytes"), 0.0);
}

#[test]
fn starting_loads_no_room() {
    let mut server = Server::with_sqlite(&[]);
    let [mut player] = endless(&server);
    fill_row(&mut player, 0, 3);
    server.restart();
    assert_eq!(server.metric("inarow_rooms"), 0.0);
    assert_eq!(move_count(&server, player.room()), 3);
    assert_eq!(server.metric("inarow_rooms"), 1.0);
}

#[test]
fn retention_closes_a_room_and_deletes_it_with_those_of_earlier_runs() {
    let store = Store::left_by(Signal::KILL);
    let server = Server::with_file(&store.path(), &["--retention", "1s"]);
    let creator = server.create(json!({}));
    let room = creator.room().to_owned();
    creator.expect_close(4002);

    let count = "SELECT (SELECT count(*) FROM entries) + (SELECT count(*) FROM rooms)";
    assert_eq!(store.connect().query_row(count, [], |row| row.get(0)), Ok(0));
    assert_eq!(server.get(&format!("/v1/rooms/{room}")).status(), 404);
    let answer = server.connect().ask(json!({"type": "join", "room": room}));
    assert_refused(&answer, "no_such_room", None);
}

#[test]
fn an_abandoned_room_does_not_stay_for_its_clock() {
    let server = Server::with_sqlite(&["--room-idle", "10ms"]);
    let [slow] = server.game(json!({"clock": {"initial_ms": 604_800_000}}));
    let quick = server.create(json!({"players": 1, "clock": {"initial_ms": 1000}}));
    let route = format!("/v1/rooms/{}", quick.room());
    drop((slow, quick));
    until("no room is left", || server.metric("inarow_rooms") == 0.0);
    until("the time-out is found", || {
        server.get_json(&route)["state"]["status"]["state"] == "drawn"
    });
}

#[test]
fn a_history_loads_its_room_only_if_a_time_out_may_be_due() {
    let mut server = Server::with_sqlite(&[]);
    let [mut untimed] = endless(&server);
    fill_row(&mut untimed, 0, 3);
    let [slow] = server.game(json!({"clock": {"initial_ms": 604_800_000}}));
    let [quick] = server.game(json!({"clock": {"initial_ms": 2000}}));
    server.restart();
    assert_eq!([&untimed, &slow].map(|player| server.history(player.room()).len()), [6, 3]);
    assert_eq!(server.metric("inarow_rooms"), 0.0);
    let has_time_out = || server.history(quick.room()).iter().any(|e| e["reason"] == "timeout");
    until("the history has the time-out", has_time_out);
}
