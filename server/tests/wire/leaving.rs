//! Resigning, leaving, and dropping the connection.

use serde_json::json;

use crate::harness::{Server, assert_all_receive, assert_refused, play};

#[test]
fn resigning_forfeits_a_game_of_two() {
    let server = Server::start();
    let [mut ann, mut bo] = server.game(json!({}));
    let retired = json!({"type": "retired", "seq": 5, "seat": 2, "reason": "resigned",
        "status": {"state": "won", "winner": 1, "reason": "forfeit", "final": true}});
    assert_eq!(bo.ask(json!({"type": "resign"})), retired);
    assert_eq!(ann.next(), retired);
    assert_refused(&ann.ask(json!({"type": "resign"})), "not_allowed", None);
}

#[test]
fn a_seat_that_resigned_is_skipped_while_the_others_play_on() {
    let server = Server::start();
    let mut players = server.game::<3>(json!({}));
    let retired = json!({"type": "retired", "seq": 6, "seat": 1, "reason": "resigned",
        "status": {"state": "playing", "turn": 2}});
    assert_eq!(players[0].ask(json!({"type": "resign"})), retired);
    assert_all_receive(&mut players[1..], &retired);

    assert_eq!(play(&mut players, &[(2, 0, 0), (3, 1, 1)]), json!({"state": "playing", "turn": 2}));
    for request in [json!({"type": "move", "row": 2, "col": 2}), json!({"type": "resign"})] {
        assert_refused(&players[0].ask(request), "not_allowed", None);
    }
}

#[test]
fn leaving_a_running_game_resigns_and_then_frees_the_seat() {
    let server = Server::start();
    let [mut ann, mut bo] = server.game(json!({}));
    assert_eq!(ann.ask(json!({"type": "leave"})), json!({"type": "left"}));
    assert_eq!(
        bo.next(),
        json!({"type": "retired", "seq": 5, "seat": 1, "reason": "resigned",
            "status": {"state": "won", "winner": 2, "reason": "forfeit", "final": true}})
    );
    assert_eq!(bo.next(), json!({"type": "unseated", "seq": 6, "seat": 1}));
    assert_refused(&ann.ask(json!({"type": "resign"})), "not_in_room", None);
    let back = ann.ask(json!({"type": "join", "room": ann.room(), "token": ann.token()}));
    assert_eq!(back["code"], "bad_token");
}

#[test]
fn a_seat_left_in_a_running_game_cannot_be_taken() {
    let server = Server::start();
    let [mut ann, _bo, _cy] = server.game(json!({}));
    assert_eq!(ann.ask(json!({"type": "leave"})), json!({"type": "left"}));
    assert_refused(&ann.ask(json!({"type": "join", "room": ann.room()})), "room_full", None);
}

#[test]
fn a_seat_left_before_the_start_goes_to_the_next_to_join() {
    let server = Server::start();
    let mut ann = server.create(json!({"players": 3}));
    let mut bo = server.join(ann.room());
    assert_eq!(ann.next()["type"], "seated");
    assert_eq!(ann.ask(json!({"type": "leave"})), json!({"type": "left"}));
    assert_eq!(bo.next(), json!({"type": "unseated", "seq": 4, "seat": 1}));

    assert_eq!(server.join(bo.room()).seat(), 1);
    assert_eq!(bo.next(), json!({"type": "seated", "seq": 5, "seat": 1, "name": "Player 1"}));
    ann.expect_nothing();
}

#[test]
fn a_spectator_leaves_unnoticed_and_can_open_a_room_of_its_own() {
    let server = Server::start();
    let mut players = server.game::<2>(json!({}));
    let mut spectator = server.watch(players[0].room());
    assert_eq!(spectator.ask(json!({"type": "leave"})), json!({"type": "left"}));
    play(&mut players, &[(1, 0, 0)]);
    assert_eq!(spectator.ask(json!({"type": "create"}))["seat"], 1);
    assert_ne!(spectator.room(), players[0].room());
}

#[test]
fn a_dropped_player_goes_offline_and_forfeits_nothing() {
    let server = Server::start();
    let [mut ann, bo] = server.game(json!({}));
    drop(bo);
    assert_eq!(
        ann.next(),
        json!({"type": "presence", "seq": 5, "seat": 2, "online": false, "claim_in_ms": 60_000})
    );
    assert_eq!(play(&mut [ann], &[(1, 0, 0)]), json!({"state": "playing", "turn": 2}));
}
