//! Start positions, renju and swap2 over the wire, and records in other programs' formats.

use serde_json::{Value, json};

use crate::harness::{Client, KEY_FLAGS, Server, assert_refused, mark, play, sgf_date};

fn resign() -> Value {
    json!({"type": "resign"})
}

fn export(server: &Server, room: &str, game: u32, format: &str) -> String {
    let response = server.get(&format!("/v1/rooms/{room}/games/{game}?format={format}"));
    assert_eq!(response.status(), 200, "{response:?}");
    response.into_body()
}

#[test]
fn a_seat_under_an_opening_needs_no_hello() {
    let server = Server::start();
    let rules = json!({"preset": "gomoku-swap2"});
    let mut ann = server.connect();
    assert_eq!(ann.ask(json!({"type": "create", "rules": rules}))["type"], "joined");
    for request in [
        json!({"type": "match", "rules": rules}),
        json!({"type": "join", "room": ann.room()}),
        json!({"type": "join", "room": ann.room(), "token": ann.token()}),
    ] {
        assert_eq!(server.connect().ask(request)["state"]["rules"]["opening"], "swap2");
    }
}

#[test]
fn rules_that_do_not_go_together_are_refused_by_field() {
    let server = Server::start();
    for (rules, field) in [
        (json!({"preset": "renju", "overline": false}), "renju"),
        (json!({"preset": "renju", "players": 3}), "renju"),
        (json!({"preset": "renju", "size": 53}), "renju"),
        (json!({"preset": "connect6", "opening": "swap2"}), "opening"),
        (json!({"preset": "gomoku", "opening": "swap3"}), "opening"),
        (json!({"preset": "gomoku-swap2", "start": [[7, 7]]}), "start"),
        (json!({"start": [[0, 0], [0, 0]]}), "start"),
        (json!({"start": [[0, 3]]}), "start"),
        (json!({"start": [[0]]}), "start"),
        (json!({"start": [[0, 0]], "turns": "free"}), "start"),
        (json!({"start": [[0, 0], [1, 0], [0, 1], [1, 1], [0, 2]]}), "start"),
    ] {
        let answer = server.connect().ask(json!({"type": "create", "rules": rules}));
        assert_refused(&answer, "bad_rules", Some(&format!("rules.{field}")));
    }
}

#[test]
fn the_longest_start_position_is_played_whole_and_survives_a_restart() {
    let mut server = Server::with_sqlite(&[]);
    let start = Vec::from_iter((0..400).map(|index| [index / 20 * 2, index % 20]));
    let mut players: [Client; 2] =
        server.game(json!({"preset": "renju", "size": 52, "start": start}));
    players.iter_mut().for_each(|player| player.skip("moved", 400));
    assert_eq!(play(&mut players, &[(1, 51, 51)])["turn"], 2);
    server.restart();
    assert_eq!(server.snapshot(players[0].room())["state"]["move_count"], 401);
}

#[test]
fn each_format_holds_a_game() {
    let server = Server::start();
    let mut ann =
        server.enter(json!({"type": "create", "rules": {"preset": "renju"}, "name": r"A\n]n;"}));
    let mut bo = server.enter(json!({"type": "join", "room": ann.room(), "name": "Bø"}));
    for (player, (row, col)) in [(&mut ann, (7, 7)), (&mut bo, (2, 8))] {
        player.next_of(if row == 7 { "started" } else { "moved" });
        player.ask(mark(row, col));
    }
    ann.next_of("moved");
    ann.ask(resign());

    let date = sgf_date(&server.get_json(&format!("/v1/rooms/{}/games/1", ann.room())));
    let sgf =
        format!(r"(;FF[4]GM[4]CA[UTF-8]SZ[15]RU[4]DT[{date}]PB[A\\n)n,]PW[Bø]RE[W+R];B[hh];W[ic])");
    assert_eq!(export(&server, ann.room(), 1, "SGF"), sgf);
    assert_eq!(
        export(&server, ann.room(), 1, "psq"),
        "Piskvorky 15x15, 0:0, 0\r\n8,8,0\r\n9,3,0\r\n-1\r\n"
    );
    assert_eq!(export(&server, ann.room(), 1, "h8"), "h8i13");

    ann.ask(json!({"type": "offer", "what": "rematch"}));
    bo.next_of("offered");
    bo.ask(json!({"type": "offer", "what": "rematch"}));
    bo.ask(resign());
    assert!(export(&server, ann.room(), 2, "sgf").ends_with(r"PB[Bø]PW[A\\n)n,]RE[W+R])"));
}

#[test]
fn a_format_says_why_it_cannot_hold_a_game() {
    let server = Server::start();
    for (rules, format, cause) in [
        (json!({"size": 53}), "sgf", "52×52"),
        (json!({"cols": 27, "rows": 3}), "h8", "26 columns"),
        (json!({"turns": "free"}), "psq", "alternate"),
        (json!({"teams": [[1, 2]]}), "sgf", "two sides"),
        (json!({}), "pgn", "`sgf`, `psq` or `h8`"),
    ] {
        let is_free = rules["turns"] == "free";
        let mut players: [Client; 2] = server.game(rules);
        play(&mut players, &[(1, 0, 0), (if is_free { 1 } else { 2 }, 1, 1)]);
        players[0].ask(json!({"type": "offer", "what": "draw"}));
        players[1].next_of("offered");
        players[1].ask(json!({"type": "offer", "what": "draw"}));
        let route = format!("GET /v1/rooms/{}/games/1?format={format}", players[0].room());
        let (status, answer) = server.call(&route, &[], "");
        assert_refused(&answer, "bad_request", Some("format"));
        assert!(status == 400 && answer["message"].as_str().unwrap().contains(cause), "{answer}");
    }
}

#[test]
fn the_archive_has_the_sides_as_they_were_chosen() {
    let server = Server::with(&KEY_FLAGS);
    let ([mut ann, mut bo], id) =
        server.game_between(["ann", "bo"], json!({"rules": {"preset": "gomoku-swap2"}}));
    for col in 0..3 {
        ann.ask(mark(0, col));
        bo.next_of("moved");
    }
    bo.ask(json!({"type": "choose", "side": 1}));
    ann.next_of("chose");
    ann.ask(mark(1, 1));
    ann.ask(resign());

    let record = &server.archive(1)[0];
    let sides = [&record["players"][0]["side"], &record["players"][1]["side"]];
    assert_eq!((sides, &record["status"]["winner"]), ([&json!(2), &json!(1)], &json!(1)));
    let sgf = server.get(&format!("/v1/games/{}?format=sgf", id.as_str().unwrap())).into_body();
    let end = format!("RU[1]DT[{}]PB[BO]PW[ANN]RE[B+R];B[aa];W[ba];B[ca];W[bb])", sgf_date(record));
    assert!(sgf.ends_with(&end), "{sgf}");
}

#[test]
fn a_bot_opens_swap2_and_plays_on_from_either_side() {
    let server = Server::with(&KEY_FLAGS);
    for side in [1, 2] {
        let seats = json!([{"bot": "easy"}, {"player": "ann"}]);
        let hosted = server.as_host(
            "POST /v1/rooms",
            json!({"rules": {"preset": "gomoku-swap2"}, "seats": seats}),
        );
        let mut ann = server.enter_as("ann", json!({"type": "join", "room": hosted["room"]}));
        while ann.next_of("moved")["status"]["choose"] != true {}
        ann.ask(json!({"type": "choose", "side": side}));
        if side == 2 {
            ann.ask(mark(0, 0));
        }
        let moved = ann.next_of("moved");
        assert_eq!([&moved["seat"], &moved["side"]], [1, 3 - side]);
    }
}
