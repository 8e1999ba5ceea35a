//! A bad request gets its code, names its field, and changes nothing.

use serde_json::{Value, json};

use crate::harness::{Client, Server, assert_refused, play};

/// A request, the code that refuses it, and the field at fault.
type Case<'a> = (Value, &'a str, Option<&'a str>);

/// Asserts each refusal, and that `room` is the same afterwards.
#[track_caller]
fn assert_all_refused(server: &Server, room: &str, client: &mut Client, cases: &[Case<'_>]) {
    let before = server.snapshot(room);
    for (request, code, field) in cases {
        assert_refused(&client.ask(request.clone()), code, *field);
        assert_eq!(server.snapshot(room), before, "after {request}");
    }
}

fn move_to(row: impl Into<Value>, col: impl Into<Value>) -> Value {
    json!({"type": "move", "row": row.into(), "col": col.into()})
}

#[test]
fn a_frame_that_is_no_json_object_is_refused_and_the_connection_stays_open() {
    let server = Server::start();
    let mut client = server.connect();
    let deep = "[".repeat(4000);
    for text in ["", "hello", "[]", "7", "null", r#"{"type":"ping""#, "{}{}", &deep] {
        client.send_frame(text);
        assert_refused(&client.next(), "bad_request", None);
    }
    client.send_frame(&b"{\"type\":\"\xff\"}"[..]);
    assert_refused(&client.next(), "bad_request", None);
    client.expect_nothing();
}

#[test]
fn a_malformed_request_names_its_field() {
    let server = Server::start();
    let mut players = server.game::<2>(json!({}));
    let room = players[0].room().to_owned();
    let cases = [
        (json!({}), "type"),
        (json!({"type": 7}), "type"),
        (json!({"type": "dance"}), "type"),
        (json!({"type": "move", "row": 0, "column": 0}), "column"),
        (json!({"type": "move", "row": 0, "col": 0, "seat": 2}), "seat"),
        (json!({"type": "move", "row": 0, "col": 0, "seen": -1}), "seen"),
        (json!({"type": "move", "row": 0}), "col"),
        (json!({"type": "move", "col": 0}), "row"),
        (move_to("0", 0), "row"),
        (move_to(0, 0.5), "col"),
        (json!({"type": "resign", "now": true}), "now"),
        (json!({"type": "leave", "room": room}), "room"),
    ];
    let cases = cases.map(|(request, field)| (request, "bad_request", Some(field)));
    assert_all_refused(&server, &room, &mut players[0], &cases);
    assert_eq!(play(&mut players, &[(1, 0, 0)]), json!({"state": "playing", "turn": 2}));
}

#[test]
fn a_malformed_create_or_join_takes_no_seat() {
    let server = Server::start();
    let creator = server.create(json!({}));
    let room = creator.room();
    let cases = [
        (json!({"type": "create", "public": "yes"}), "public"),
        (json!({"type": "create", "name": "x".repeat(33)}), "name"),
        (json!({"type": "join"}), "room"),
        (json!({"type": "join", "room": 7}), "room"),
        (json!({"type": "join", "room": room, "name": "x".repeat(33)}), "name"),
        (json!({"type": "join", "room": room, "name": "A\u{7}nn"}), "name"),
        (json!({"type": "join", "room": room, "watch": 1}), "watch"),
        (json!({"type": "join", "room": room, "key": "short"}), "key"),
    ];
    let cases = cases.map(|(request, field)| (request, "bad_request", Some(field)));
    assert_all_refused(&server, room, &mut server.connect(), &cases);
}

#[test]
fn any_fault_inside_the_rules_is_bad_rules() {
    let server = Server::start();
    let mut client = server.connect();
    for (rules, field) in [
        (json!("gomoku"), "rules"),
        (json!({"preset": "chess"}), "rules.preset"),
        (json!({"colour": "red"}), "rules.colour"),
        (json!({"size": 0}), "rules.size"),
        (json!({"size": 4, "rows": 4}), "rules.size"),
        (json!({"rows": -1}), "rules.rows"),
        (json!({"cols": (1_u64 << 32) + 3}), "rules.cols"),
        (json!({"players": 65}), "rules.players"),
        (json!({"win_length": 4}), "rules.win_length"),
        (json!({"teams": [[1], [1]]}), "rules.teams"),
        (json!({"gravity": "on"}), "rules.gravity"),
        (json!({"turns": "free", "marks_per_turn": 2}), "rules.marks_per_turn"),
    ] {
        let answer = client.ask(json!({"type": "create", "rules": rules}));
        assert_refused(&answer, "bad_rules", Some(field));
    }
    assert_eq!(client.ask(json!({"type": "create"}))["type"], "joined");
}

#[test]
fn a_cell_that_is_off_the_board_or_taken_costs_no_turn() {
    let server = Server::start();
    let mut players = server.game::<2>(json!({}));
    let room = players[0].room().to_owned();
    play(&mut players, &[(1, 0, 0)]);
    let mut cases = vec![(move_to(0, 0), "occupied", None)];
    for far in [json!(-1), json!(3), json!((1_u64 << 32) + 1), json!(u64::MAX), json!(-1e300)] {
        cases.push((move_to(far.clone(), 1), "out_of_bounds", Some("row")));
        cases.push((move_to(1, far), "out_of_bounds", Some("col")));
    }
    assert_all_refused(&server, &room, &mut players[1], &cases);
    assert_eq!(play(&mut players, &[(2, 1, 1)]), json!({"state": "playing", "turn": 1}));
}

#[test]
fn the_end_of_the_game_and_then_the_turn_are_checked_before_the_cell() {
    let server = Server::start();
    let mut players = server.game::<2>(json!({"win_length": 2}));
    let room = players[0].room().to_owned();
    let cases = |code| [move_to(2, 2), move_to(0, 0), move_to(-1, 9)].map(|to| (to, code, None));
    play(&mut players, &[(1, 0, 0)]);
    assert_all_refused(&server, &room, &mut players[0], &cases("not_your_turn"));
    play(&mut players, &[(2, 2, 0), (1, 0, 1)]);
    assert_all_refused(&server, &room, &mut players[0], &cases("game_over"));
}

#[test]
fn nobody_moves_or_resigns_before_the_start() {
    let server = Server::start();
    let mut ann = server.create(json!({}));
    let room = ann.room().to_owned();
    let cases =
        [(move_to(0, 0), "not_started", None), (json!({"type": "resign"}), "not_allowed", None)];
    assert_all_refused(&server, &room, &mut ann, &cases);
}

#[test]
fn only_a_player_plays() {
    let server = Server::start();
    let [ann, _bo] = server.game(json!({}));
    let (room, resign, leave) = (ann.room(), json!({"type": "resign"}), json!({"type": "leave"}));
    let cases = [move_to(0, 0), resign.clone()].map(|request| (request, "not_a_player", None));
    assert_all_refused(&server, room, &mut server.watch(room), &cases);
    let cases = [move_to(0, 0), resign, leave].map(|request| (request, "not_in_room", None));
    assert_all_refused(&server, room, &mut server.connect(), &cases);
}

#[test]
fn a_connection_is_in_one_room_at_a_time() {
    let server = Server::start();
    let (mut ann, bo) = (server.create(json!({})), server.create(json!({})));
    let requests = [
        json!({"type": "create"}),
        json!({"type": "join", "room": ann.room()}),
        json!({"type": "join", "room": bo.room()}),
        json!({"type": "join", "room": bo.room(), "watch": true}),
    ];
    let cases = requests.map(|request| (request, "already_in_room", None));
    assert_all_refused(&server, bo.room(), &mut ann, &cases);
}
