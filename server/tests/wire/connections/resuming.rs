//! Resuming after a lost connection: `since` and `seen`.

use serde_json::{Value, json};

use super::{
    endless_game, mark, place_marks, read_all_marks, rejoin_request, undo, watch, with_since,
};
use crate::harness::{Server, assert_refused, play};

#[test]
fn since_replays_256_missed_events_exactly_as_others_saw_them() {
    for server in [Server::with(&["--limits", "off"]), Server::with_sqlite(&["--limits", "off"])] {
        let mut solo = endless_game(&server, 100);
        let mut stayed = server.watch(solo.room());
        place_marks(&mut solo, 100..356);

        let mut back = server.connect();
        assert_eq!(
            back.ask(with_since(watch(solo.room()), 103)),
            json!({"type": "joined", "room": solo.room(), "seat": null, "token": null,
                "seq": 103, "state": null})
        );
        place_marks(&mut solo, 356..357);
        (0..257).for_each(|_| assert_eq!(back.next_with_time(), stayed.next_with_time()));
        back.expect_nothing();
    }
}

#[test]
fn since_with_nothing_missed_sends_nothing() {
    let server = Server::start();
    let solo = endless_game(&server, 2);
    let mut back = server.enter(with_since(rejoin_request(&solo), 5));
    assert_eq!((back.seq(), back.state()), (5, &Value::Null));
    back.expect_nothing();
}

#[test]
fn since_too_long_ago_or_from_the_future_gets_the_whole_state() {
    let server = Server::with(&["--limits", "off"]);
    let solo = endless_game(&server, 600);
    for since in [0, 3, 604, (1 << 53) - 1] {
        let mut spectator = server.enter(with_since(watch(solo.room()), since));
        assert_eq!(spectator.seq(), 603);
        assert_eq!(read_all_marks(&mut spectator), Vec::from_iter((0..600).map(mark)));
        spectator.expect_nothing();
    }
}

#[test]
fn since_and_seen_work_across_a_restart() {
    let mut server = Server::with_sqlite(&[]);
    let solo = endless_game(&server, 1);
    server.restart();

    let mut back = server.enter(with_since(rejoin_request(&solo), 3));
    assert_eq!(*back.state(), Value::Null);
    assert_eq!(
        back.next(),
        json!({"type": "moved", "seq": 4, "seat": 1, "row": 0, "col": 0,
            "status": {"state": "playing", "turn": 1}})
    );
    assert_eq!(
        back.next(),
        json!({"type": "presence", "seq": 5, "seat": 1, "online": false, "claim_in_ms": 60_000})
    );
    assert_eq!(back.next(), json!({"type": "presence", "seq": 6, "seat": 1, "online": true}));
    let again = json!({"type": "move", "row": 0, "col": 0, "seen": 3});
    assert_refused(&back.ask(again), "stale", None);
}

#[test]
fn a_board_rebuilt_from_missed_events_with_an_undo_equals_a_fresh_state() {
    let server = Server::start();
    let mut players = server.game::<2>(json!({"undo": "free"}));
    play(&mut players, &[(1, 0, 0), (2, 1, 1)]);
    let mut board = vec![json!([1, 0, 0]), json!([2, 1, 1])];
    let [mut ann, bo] = players;
    let request = with_since(rejoin_request(&bo), bo.seq());
    drop(bo);
    assert_eq!(ann.next()["type"], "presence");
    ann.ask(json!({"type": "move", "row": 0, "col": 1}));
    undo(&mut ann);
    ann.ask(json!({"type": "move", "row": 2, "col": 2}));

    let mut bo = server.enter(request);
    let fresh = server.watch(ann.room());
    while bo.seq() < fresh.seq() {
        let event = bo.next();
        if event["type"] == "moved" {
            board.push(json!([event["seat"], event["row"], event["col"]]));
        } else if let Some(count) = event["count"].as_u64() {
            board.truncate(board.len() - count as usize);
        }
    }
    assert_eq!(json!(board), fresh.state()["moves"]);
    assert_eq!(json!(board), json!([[1, 0, 0], [2, 1, 1], [1, 2, 2]]));
}

#[test]
fn a_move_sent_again_after_its_answer_was_lost_leaves_one_mark() {
    // Without `seen`, the repeated move would be legal under gravity.
    for (players, gravity) in [(2, false), (1, true)] {
        let server = Server::start();
        let mut ann = server.create(json!({"players": players, "gravity": gravity}));
        let _bo = (players == 2).then(|| server.join(ann.room()));
        while ann.next()["type"] != "started" {}
        let mut spectator = server.watch(ann.room());
        let row = (!gravity).then_some(2);
        let request = json!({"type": "move", "row": row, "col": 1, "seen": ann.seq()});
        ann.send(request.clone());
        assert_eq!(spectator.next()["type"], "moved");

        let mut ann = server.enter(rejoin_request(&ann));
        assert_refused(&ann.ask(request), "stale", None);
        assert_eq!(server.snapshot(ann.room())["state"]["moves"], json!([[1, 2, 1]]));
    }
}

#[test]
fn a_move_that_never_arrived_is_not_stale_after_coming_back() {
    let server = Server::start();
    let [ann, mut bo] = server.game(json!({}));
    let (request, seen) = (rejoin_request(&ann), ann.seq());
    drop(ann);
    assert_eq!(bo.next()["type"], "presence");
    assert_eq!(
        server.enter(request).ask(json!({"type": "move", "row": 0, "col": 0, "seen": seen})),
        json!({"type": "moved", "seq": 7, "seat": 1, "row": 0, "col": 0,
            "status": {"state": "playing", "turn": 2}})
    );
}
