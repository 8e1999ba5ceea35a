//! Rated games, pools and leaderboards.

use serde_json::{Value, json};
use tempfile::TempDir;

use super::sqlite_server::SqliteServer;
use super::{SEAT_1_WINS, await_start, join, opener_wins, text};
use crate::harness::{
    API_KEY, KEY_FLAGS, Server, Signal, assert_refused, guest, mark, play, rated, user_jwt,
};

const DAY_SECONDS: u32 = 24 * 60 * 60;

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

fn uncounted(record: &Value) -> Value {
    record["players"].as_array().unwrap().iter().map(|it| it["uncounted"].clone()).collect()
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
    assert_eq!(
        (&record["counted"], uncounted(&record)),
        (&json!(false), json!(["unplayed", "unplayed"]))
    );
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
    let profile = server.get_json("/v1/players/bo");
    assert_eq!(
        [&profile["ratings"], &profile["games_until_listed"]],
        [&rating, &json!({"tic-tac-toe": 19})]
    );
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
        let mut players =
            [user_jwt("ann"), guest(1).0].map(|credential| server.connect_as(&credential));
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
    let profile = server.get_json(&format!("/v1/players/{}", guest(1).1));
    assert_eq!(profile["games_until_listed"], json!({"tic-tac-toe": null}));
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

#[test]
fn twenty_wins_put_a_player_on_the_leaderboard_until_a_ban() {
    let server = Server::with(&KEY_FLAGS);
    let leaders = || server.get_json("/v1/leaderboards/tic-tac-toe")["players"].clone();
    (1..20).for_each(|n| beat(&server, ["ann", &format!("loser{n}")]));
    server.archive(19);
    assert_eq!(leaders(), json!([]));
    beat(&server, ["ann", "bo"]);
    server.archive(20);
    let listed = leaders();
    assert_eq!(listed[0]["player"], "ann");
    assert!(listed[0]["deviation"].as_u64() > Some(110));
    assert_eq!(server.get_json("/v1/players/ann").get("games_until_listed"), None);

    server.as_host("PUT /v1/admin/bans", json!({"player": "ann"}));
    assert_eq!(leaders(), json!([]));
    server.as_host("DELETE /v1/admin/bans", json!({"player": "ann"}));
    assert_eq!(leaders(), listed);
}

/// Restarts the server with a new index, and with each record's `body` replaced by an SQL expression.
fn rewrite_records(server: &mut SqliteServer, new_body: &str) {
    server.restart(Signal::KILL, |server| {
        server.remove_index();
        let store = rusqlite::Connection::open(server.store()).unwrap();
        let sql = format!("SELECT key, {new_body} FROM ledger WHERE key LIKE 'record.%'");
        let mut select = store.prepare(&sql).unwrap();
        let rows = select.query_map([], |row| <(String, String)>::try_from(row)).unwrap();
        for (key, body) in Vec::from_iter(rows.map(Result::unwrap)) {
            let checksum = crc32fast::hash(format!("{key}{body}").as_bytes()).cast_signed();
            let sql = "UPDATE ledger SET body = ?, checksum = ? WHERE key = ?";
            store.execute(sql, (body, checksum, key)).unwrap();
        }
    });
}

/// Restarts the server as if every recorded game had ended that many `seconds` earlier.
fn age_records(server: &mut SqliteServer, seconds: u32) {
    let [date, steady] = ["'$.outcome.ended_at'", "'$.outcome.steady_ended_at'"];
    let earlier = |path| format!("{path}, (body ->> {path}) - {seconds} * 1000");
    rewrite_records(server, &format!("json_set(body, {}, {})", earlier(date), earlier(steady)));
}

/// Plays a rated game between two guests, in which the second resigns after `marks` marks.
fn resign_to_guest(server: &Server, guests: [usize; 2], marks: usize) {
    let mut players = guests.map(|number| server.connect_as(&guest(number).0));
    let room = players[0].ask(json!({"type": "create", "rules": rated()}))["room"].take();
    players[1].ask(join(text(&room)));
    let opener = await_start(&mut players);
    for (index, (row, col)) in [(0, 0), (1, 0), (0, 1), (1, 1), (2, 2)][..marks].iter().enumerate()
    {
        players[(opener - 1 + index) % 2].act(mark(*row, *col));
    }
    players[1].act(json!({"type": "resign"}));
}

#[test]
fn two_guests_gain_nothing_from_a_quick_resignation_or_from_over_thirty_games_a_day() {
    let mut server = SqliteServer::with(&[]);
    let profile =
        |server: &Server, number| server.get_json(&format!("/v1/players/{}", guest(number).1));
    resign_to_guest(&server, [1, 2], 4);
    let quick = server.archive(1).remove(0);
    assert_eq!(changes(&quick), json!([[1500, 0], [1500, -162]]));
    assert_eq!(
        (&quick["counted"], uncounted(&quick)),
        (&json!(true), json!(["quick_resignation", null]))
    );
    assert_eq!(profile(&server, 1)["ratings"], json!({}));

    (2..=30).for_each(|game| resign_to_guest(&server, [1 + game % 2, 2 - game % 2], 5));
    server.archive(30);
    resign_to_guest(&server, [2, 1], 5);
    let over = server.archive(31).remove(30);
    assert_eq!(
        (&over["counted"], uncounted(&over)),
        (&json!(false), json!(["daily_limit", "daily_limit"]))
    );
    assert_eq!([&changes(&over)[0][1], &changes(&over)[1][1]], [0, 0]);
    let games =
        [1, 2].map(|number| profile(&server, number)["ratings"]["tic-tac-toe"]["games"].take());
    assert_eq!(games, [29, 30]);
    resign_to_guest(&server, [1, 3], 5);
    assert_eq!(uncounted(&server.archive(32)[31]), json!([null, null]));

    age_records(&mut server, DAY_SECONDS);
    resign_to_guest(&server, [1, 2], 5);
    assert_eq!(uncounted(&server.archive(33)[32]), json!([null, null]));

    server.as_host(&format!("DELETE /v1/players/{}", guest(2).1), Value::Null);
    let shown = (server.archive(33), profile(&server, 1));
    server.restart(Signal::KILL, SqliteServer::remove_index);
    assert_eq!((server.archive(33), profile(&server, 1)), shown);
}

#[test]
fn a_game_that_release_0_2_0_stored_counts_as_it_did() {
    let mut server = SqliteServer::with(&[]);
    resign_to_guest(&server, [1, 2], 2);
    server.archive(1);
    rewrite_records(&mut server, "json_remove(body, '$.game.rating_context')");
    assert_eq!(changes(&server.archive(1)[0]), json!([[1500, 162], [1500, -162]]));
}

#[test]
fn walking_out_of_rated_matches_earns_a_pause_that_grows_survives_restarts_and_wears_off() {
    let mut server = SqliteServer::with(&[]);
    let seek = || json!({"type": "match", "rules": rated()});
    let walk_out = |server: &Server| {
        let mut players = ["ann", "bo"].map(|id| server.enter_as(id, seek()));
        await_start(&mut players);
        players[0].act(json!({"type": "leave"}));
    };
    let pause_ms = |server: &Server| {
        let refusal = server.connect_as(&user_jwt("ann")).ask(seek());
        assert_refused(&refusal, "rate_limited", None);
        assert_eq!(refusal["why"], "too_many_walkouts");
        refusal["retry_after_ms"].as_u64().unwrap()
    };
    // Leaving a room that is not from `match` is no walkout.
    server.rated_game_between(["ann", "bo"])[0].act(json!({"type": "leave"}));
    (0..3).for_each(|_| walk_out(&server));
    assert!(pause_ms(&server) <= 10_000);
    server.enter_as("ann", json!({"type": "match"}));

    age_records(&mut server, 10);
    walk_out(&server);
    assert!((10_001..=30_000).contains(&pause_ms(&server)));
    server.restart(Signal::KILL, |_| {});
    assert!(pause_ms(&server) <= 30_000);

    age_records(&mut server, DAY_SECONDS);
    (0..3).for_each(|_| walk_out(&server));
}

#[test]
fn of_two_layouts_of_teams_with_one_pool_name_the_first_keeps_it() {
    // The first six bytes of these layouts' hashes are equal.
    let first_teams = [
        vec![1, 4, 6, 7, 8, 10, 14, 15, 19, 20, 21, 25, 26, 27],
        vec![1, 4, 14, 15, 16, 19, 26, 27],
    ];
    let server = Server::with(&KEY_FLAGS);
    for (count, first_team) in (1..).zip(first_teams) {
        let teams: (Vec<usize>, Vec<_>) = (1..=28).partition(|seat| first_team.contains(seat));
        let mut rules = rated();
        (rules["players"], rules["size"]) = (28.into(), 28.into());
        (rules["win_length"], rules["teams"]) = (28.into(), json!(teams));
        let ids = Vec::from_iter((0..28).map(|n| format!("p{n}")));
        let seats = Vec::from_iter(ids.iter().map(|id| json!({"player": id})));
        let room = server.as_host("POST /v1/rooms", json!({"rules": rules, "seats": seats}));
        let mut players =
            Vec::from_iter(ids.iter().map(|id| server.enter_as(id, join(text(&room["room"])))));
        await_start(&mut players);
        (0..28).for_each(|n| drop(players[n].act(mark(0, n))));
        first_team.iter().for_each(|seat| drop(players[seat - 1].act(json!({"type": "resign"}))));
        assert_eq!(server.archive(count)[count - 1]["players"][0]["rating"], 1500);
    }
    let pools = server.archive(2).into_iter().map(|mut record| record["pool"].take());
    let name = "28x28-k28-p28-t41faaf49ce8c";
    assert_eq!(
        Vec::from_iter(pools),
        [name, &format!("{name}717220f1cb8e6e731e1aff434959d97e6b48baff179adf96bf79")]
    );
}
