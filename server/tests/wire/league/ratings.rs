//! Rated games, pools and leaderboards.

use serde_json::{Value, json};
use tempfile::TempDir;

use super::{SEAT_1_WINS, await_start, join, opener_wins, text};
use crate::harness::{API_KEY, KEY_FLAGS, Server, assert_refused, play, rated, user_jwt};

/// Plays a rated game, which the first player wins.
fn beat(server: &Server, ids: [&str; 2]) {
    play(&mut server.rated_game_between(ids), &SEAT_1_WINS);
}

fn changes(record: &Value) -> Value {
    record["players"]
        .as_array()
        .unwrap()
        .iter()
        .map(|it| json!([it["rating"], it["rating_change"]]))
        .collect()
}

#[test]
fn a_rated_game_needs_a_clock_and_players_and_has_no_bots_or_undo() {
    let server = Server::with(&KEY_FLAGS);
    let clock = json!({"initial_ms": 1000});
    for rules in [
        json!({"rated": true}),
        json!({"rated": true, "clock": clock, "players": 1}),
        json!({"rated": true, "clock": clock, "teams": [[1, 2]]}),
        json!({"rated": true, "clock": clock, "start": [[0, 0]]}),
    ] {
        let answer =
            server.connect_as(&user_jwt("ann")).ask(json!({"type": "create", "rules": rules}));
        assert_refused(&answer, "bad_rules", Some("rules.rated"));
    }
    let mut ann = server.enter_as("ann", json!({"type": "create", "rules": rated()}));
    assert_eq!(
        json!([ann.state()["rules"]["undo"], ann.state()["rules"]["wait_for_all"]]),
        json!(["off", true])
    );
    assert_eq!(ann.ask(json!({"type": "add_bot"}))["why"], "rated");
    for request in [
        join(ann.room()),
        json!({"type": "create", "rules": rated()}),
        json!({"type": "match", "rules": rated()}),
    ] {
        assert_refused(&server.connect().ask(request), "unauthorized", None);
    }
    for other in [json!({"name": "Bo"}), json!({"bot": "easy"})] {
        let body = json!({"rules": rated(), "seats": [{"player": "ann"}, other]});
        assert_refused(
            &server.call_as(API_KEY, "POST /v1/rooms", body).1,
            "bad_request",
            Some("seats.player"),
        );
    }
}

#[test]
fn a_game_counts_once_every_seat_has_had_a_turn() {
    let server = Server::with(&KEY_FLAGS);
    let mut players = server.rated_game_between(["ann", "bo"]);
    play(&mut players, &SEAT_1_WINS[..1]);
    players[1].ask(json!({"type": "resign"}));
    let record = server.archive(1).remove(0);
    assert_eq!(changes(&record), json!([[1500, 0], [1500, 0]]));
    assert_eq!(record["counted"], false);
    assert_eq!(server.get_json("/v1/players/ann")["ratings"], json!({}));

    let mut players = server.rated_game_between(["ann", "bo"]);
    play(&mut players, &SEAT_1_WINS);
    let record = server.get_json(&format!("/v1/rooms/{}/games/1", players[0].room()));
    assert_eq!(
        (changes(&record), text(&record["pool"])),
        (json!([[1500, 162], [1500, -162]]), "tic-tac-toe")
    );
    assert_eq!([&record["counted"], &server.archive(2)[1]["counted"]], [true, true]);
    let rating = json!({"tic-tac-toe": {"rating": 1338, "deviation": 290, "games": 1}});
    assert_eq!(server.get_json("/v1/players/bo")["ratings"], rating);
    assert_eq!(changes(&server.get_json("/v1/players/bo/games")["games"][0]), changes(&record));
    assert_eq!(server.get_json("/v1/leaderboards")["pools"][0]["rules"]["clock"], Value::Null);
}

#[test]
fn a_leaderboard_has_those_whose_ratings_are_sure_and_no_guests_beside_a_sites_users() {
    let server = Server::with(&KEY_FLAGS);
    let leaders = |pool| server.get_json(&format!("/v1/leaderboards/{pool}"))["players"].clone();
    assert_eq!(
        (leaders("renju"), server.get("/v1/leaderboards/chess").status().as_u16()),
        (json!([]), 404)
    );
    beat(&server, ["cy", "di"]);
    for game in 0..20 {
        let mut players = [user_jwt("ann"), format!("g_{:022}", 1)]
            .map(|credential| server.connect_as(&credential));
        players.rotate_left(game % 2);
        let room = players[0].ask(json!({"type": "create", "rules": rated()}))["room"].take();
        players[1].ask(join(text(&room)));
        let opener = await_start(&mut players);
        play(&mut players, &opener_wins(opener));
    }
    server.archive(21);
    let mut ann = server.get_json("/v1/players/ann")["ratings"]["tic-tac-toe"].take();
    (ann["player"], ann["name"]) = ("ann".into(), "ANN".into());
    assert_eq!(leaders("Tic_Tac_Toe"), json!([ann]));
}

#[test]
fn ratings_are_the_same_from_a_new_index_after_an_erasure() {
    let folder = TempDir::new().unwrap();
    let open = |index: &str| {
        let index = folder.path().join(index);
        Server::with_file(
            &folder.path().join("games.db"),
            &[&KEY_FLAGS[..], &["--index", index.to_str().unwrap()]].concat(),
        )
    };
    let server = open("first");
    for (count, ids) in (1..).zip([["ann", "bo"], ["ann", "cy"], ["bo", "ann"]]) {
        beat(&server, ids);
        server.archive(count);
    }
    let mut running = server.rated_game_between(["ann", "bo"]);
    play(&mut running, &SEAT_1_WINS[..2]);
    let before = server.get_json("/v1/players/ann")["ratings"]["tic-tac-toe"]["rating"].take();
    server.as_host("DELETE /v1/players/ann", Value::Null);
    beat(&server, ["ann", "bo"]);

    let everything = |server: &Server| {
        (
            server.archive(5),
            ["ann", "bo", "cy"].map(|id| server.get_json(&format!("/v1/players/{id}"))),
        )
    };
    let shown = everything(&server);
    assert_eq!([&changes(&shown.0[3])[0][0], &changes(&shown.0[4])[0][0]], [&before, &json!(1500)]);
    drop(server);
    assert_eq!(everything(&open("second")), shown);
}

#[test]
fn the_opener_of_a_rated_room_is_drawn_by_lot_unless_the_room_is_hosted() {
    let server = Server::with(&KEY_FLAGS);
    let opener = |kind: &str, [first, second]: [String; 2]| {
        let request = json!({"type": kind, "rules": rated()});
        let first = server.enter_as(&first, request.clone());
        let request = if kind == "match" { request } else { join(first.room()) };
        await_start(&mut [first, server.enter_as(&second, request)])
    };
    for kind in ["create", "match"] {
        for seat in [1, 2] {
            assert!((0..40).any(|n| opener(kind, [format!("a{n}"), format!("b{n}")]) == seat));
        }
    }
    (0..10).for_each(|_| beat(&server, ["ann", "bo"]));
}
