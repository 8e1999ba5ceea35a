//! Unloading idle rooms, and the limit on the memory that rooms use.

use std::thread;

use serde_json::json;

use super::{endless_game, endless_rules, mark, place_marks, rejoin_request, watch};
use crate::harness::{Client, Server, assert_refused, play, until};

#[track_caller]
fn await_no_rooms(server: &Server) {
    until("no room is in memory", || server.metric("inarow_rooms") == 0.0);
    assert_eq!(server.metric("inarow_room_memory_bytes"), 0.0);
}

#[test]
fn a_join_that_meets_a_room_leaving_memory_always_finds_it_working() {
    let flags = ["--room-idle", "0s", "--limits", "off"];
    for server in [Server::with(&flags), Server::with_sqlite(&flags)] {
        let room = endless_game(&server, 1).room().to_owned();
        let come_and_go = |mut spectator: Client| {
            for _ in 0..300 {
                assert_eq!(spectator.ask(watch(&room))["state"]["moves"], json!([[1, 0, 0]]));
                spectator.send(json!({"type": "leave"}));
                // A `presence` event for the player may arrive first.
                while spectator.next() != json!({"type": "left"}) {}
            }
        };
        thread::scope(|scope| {
            for spectator in [server.connect(), server.connect()] {
                scope.spawn(move || come_and_go(spectator));
            }
        });
        await_no_rooms(&server);
    }
}

#[test]
fn a_thousand_abandoned_rooms_leave_memory_and_can_be_come_back_to() {
    let server = Server::with(&["--room-idle", "200ms", "--limits", "off"]);
    let abandon = || rejoin_request(&server.enter(json!({"type": "create", "public": true})));
    let requests = Vec::from_iter((0..1000).map(|_| abandon()));
    await_no_rooms(&server);
    until("no connection is left", || server.metric("inarow_connections") == 0.0);
    assert_eq!(server.get_json("/v1/rooms"), json!({"rooms": [], "next": null}));
    assert_eq!(server.enter(requests[0].clone()).seat(), 1);
}

#[test]
fn new_rooms_are_refused_over_the_memory_cap_while_games_go_on() {
    let server = Server::with(&["--max-room-memory", "64KiB", "--room-idle", "0s"]);
    let mut players = server.game::<2>(json!({}));
    let mut others = [(); 30].map(|()| server.connect());
    let answers = others.each_mut().map(|other| other.ask(json!({"type": "create"})));
    assert_eq!(answers[0]["type"], "joined");
    assert_refused(&answers[29], "limit", None);
    play(&mut players, &[(1, 0, 0), (2, 1, 1)]);

    drop(others);
    until("their rooms have gone", || server.metric("inarow_rooms") == 1.0);
    server.create(json!({}));
}

#[test]
fn a_large_game_stops_growing_in_time_to_leave_memory_for_small_ones() {
    let server = Server::with(&["--max-room-memory", "1MiB", "--limits", "off"]);
    let mut solo = endless_game(&server, 1000);
    let moves = (1000..100_000).map(mark);
    let mut answers = moves.map(|[_, r, c]| solo.ask(json!({"type": "move", "row": r, "col": c})));
    let refusal = answers.find(|answer| answer["type"] == "error").expect("a limit");
    assert_refused(&refusal, "limit", None);
    play(&mut server.game::<2>(json!({})), &[(1, 0, 0), (2, 1, 1)]);
}

#[test]
fn a_timed_game_whose_move_is_refused_for_memory_is_drawn_and_not_lost() {
    let server = Server::with(&["--max-room-memory", "64KiB", "--limits", "off"]);
    let mut rules = endless_rules();
    rules["clock"] = json!({"initial_ms": 15_000});
    let [mut solo] = server.game(rules);
    place_marks(&mut solo, 0..1000);
    let refusal = solo.ask(json!({"type": "move", "row": 9, "col": 9}));
    assert_eq!(json!([refusal["code"], refusal["why"]]), json!(["limit", "game_too_large"]));
    let ending = solo.next();
    assert_eq!(
        json!([ending["type"], ending["status"]["reason"]]),
        json!(["draw_agreed", "limit"])
    );
}
