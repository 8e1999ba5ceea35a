//! Records, the feed, and players' pages.

use std::fs;

use serde_json::{Value, json};
use tempfile::TempDir;

use super::{SEAT_1_WINS, text};
use crate::harness::{API_KEY, KEY_FLAGS, Server, Signal, assert_all_receive, play, user_jwt};

/// Plays a game that seat 2 resigns, and returns its id.
fn quick_game(server: &Server, players: [&str; 2], create: Value) -> Value {
    let (mut players, id) = server.game_between(players, create);
    players[1].ask(json!({"type": "resign"}));
    id
}

fn ids(games: &[Value]) -> Vec<Value> {
    games.iter().map(|game| game["id"].clone()).collect()
}

#[test]
fn a_record_shows_its_room_only_to_its_players_and_the_host() {
    let server = Server::with(&KEY_FLAGS);
    let (mut players, id) = server.game_between(["ann", "bo"], json!({}));
    let route = format!("GET /v1/games/{}", text(&id));
    assert_eq!(server.call(&route, &[], "").0, 404);
    let last = play(&mut players, &SEAT_1_WINS);
    let mut record = server.archive(1).remove(0);
    assert_eq!((&record["status"], &record["moves"]), (&last, &json!(SEAT_1_WINS)));
    assert_eq!(record["room"], players[0].room());
    assert_eq!(record.get("counted"), None);
    assert_eq!(server.call_as(&user_jwt("bo"), &route, Value::Null).1, record);

    record.as_object_mut().unwrap().remove("room");
    assert_eq!(server.call_as(&user_jwt("cy"), &route, Value::Null).1, record);
    assert_eq!(server.call(&route, &[], "").1, record);
    assert_eq!(server.get_json(&format!("/v1/rooms/{}/games/1", players[0].room())), record);
}

#[test]
fn a_reopened_game_and_a_rematch_each_get_a_record_of_their_own() {
    let server = Server::with(&KEY_FLAGS);
    let (mut players, first) =
        server.game_between(["ann", "bo"], json!({"rules": {"undo": "free"}}));
    let game = |number: u32| {
        server.call(&format!("GET /v1/rooms/{}/games/{number}", players[0].room()), &[], "")
    };
    assert_eq!(game(1).0, 404);
    let room = players[0].room().to_owned();
    play(&mut players, &SEAT_1_WINS);
    server.archive(1);
    let undone = players[0].ask(json!({"type": "offer", "what": "undo"}));
    assert_all_receive(&mut players[1..], &undone);
    assert_eq!(server.get(&format!("/v1/rooms/{room}/games/1")).status(), 404);
    players[0].ask(json!({"type": "resign"}));
    server.archive(2);
    players[0].ask(json!({"type": "offer", "what": "rematch"}));
    players[1].next_of("offered");
    let started = players[1].ask(json!({"type": "offer", "what": "rematch"}));
    players[1].ask(json!({"type": "leave"}));

    let records = server.archive(3);
    assert_eq!(ids(&records), [first, undone["game_id"].clone(), started["game_id"].clone()]);
    assert_eq!([0, 1, 2].map(|n| records[n]["move_count"].clone()), [5, 4, 0]);
    assert_eq!(server.get_json(&format!("/v1/rooms/{room}/games/1"))["id"], undone["game_id"]);
}

#[test]
fn a_game_with_no_player_or_with_a_bot_is_only_in_its_room() {
    let server = Server::with(&KEY_FLAGS);
    let mut plain: [_; 2] = server.game(json!({}));
    play(&mut plain, &SEAT_1_WINS);
    let mut ann = server.enter_as("ann", json!({"type": "create"}));
    ann.ask(json!({"type": "add_bot"}));
    assert_eq!(ann.next_of("started").get("game_id"), None);
    ann.ask(json!({"type": "resign"}));

    for room in [plain[0].room(), ann.room()] {
        let record = server.get_json(&format!("/v1/rooms/{room}/games/1"));
        assert_eq!((&record["id"], &record["status"]["state"]), (&Value::Null, &json!("won")));
    }
    let id = quick_game(&server, ["cy", "di"], json!({}));
    assert_eq!(ids(&server.archive(1)), [id]);
    assert_eq!(server.get("/v1/players/ann").status(), 404);
}

#[test]
fn a_players_pages_are_newest_first_and_hide_private_games_from_others() {
    let server = Server::with(&KEY_FLAGS);
    for number in 0..45 {
        quick_game(&server, ["ann", "bo"], json!({"public": number % 15 == 0}));
    }
    let mut all = ids(&server.archive(45));
    all.reverse();
    let (running, _) = server.game_between(["bo", "ann"], json!({}));

    let (mut listed, mut before) = (Vec::new(), json!(""));
    while let Some(cursor) = before.as_str() {
        let route = format!("GET /v1/players/ann/games?before={cursor}");
        let page = server.call_as(&user_jwt("ann"), &route, Value::Null).1;
        assert_eq!(page["games"][0].get("moves"), None);
        listed.extend(ids(page["games"].as_array().unwrap()));
        before = page["next"].clone();
    }
    assert_eq!(listed, all);
    assert_eq!(server.get_json("/v1/players/ann/games")["games"].as_array().unwrap().len(), 3);
    assert_eq!(
        server.get_json("/v1/players/ann"),
        json!({"player": "ann", "name": "ANN", "named": true, "ratings": {}})
    );
    let rooms = server.call_as(&user_jwt("ann"), "GET /v1/players/ann/rooms", Value::Null).1;
    assert_eq!(
        (&rooms["rooms"][0]["room"], rooms["rooms"].get(1)),
        (&json!(running[0].room()), None)
    );
}

#[test]
fn the_feed_filters_by_tag_and_refuses_what_it_cannot_read() {
    let server = Server::with(&KEY_FLAGS);
    let host = |tag| {
        server
            .as_host("POST /v1/rooms", json!({"seats": [{}, {}], "tag": tag, "start_within_ms": 1}))
    };
    let wanted = ["a b", "other"].map(host)[0]["game_id"].clone();
    server.archive(2);
    let page = server.as_host("GET /v1/games?tag=a%20b", Value::Null);
    assert_eq!(ids(page["games"].as_array().unwrap()), [wanted]);
    for (query, field) in
        [("after=x", "after"), ("wait=51s", "wait"), ("wait=soon", "wait"), ("tags=a", "tags")]
    {
        let (status, refusal) =
            server.call_as(API_KEY, &format!("GET /v1/games?{query}"), Value::Null);
        assert_eq!((status, &refusal["field"]), (400, &json!(field)));
    }
}

#[test]
fn each_record_of_the_feed_has_the_cursor_that_continues_after_it() {
    let server = Server::with(&KEY_FLAGS);
    for _ in 0..3 {
        quick_game(&server, ["ann", "bo"], json!({}));
    }
    let all = ids(&server.archive(3));
    let feed = |after: &str| {
        let page = server.as_host(&format!("GET /v1/games?after={after}"), Value::Null);
        page["games"].as_array().unwrap().clone()
    };
    let rest = feed("").into_iter().map(|record| ids(&feed(text(&record["cursor"]))));
    assert_eq!(Vec::from_iter(rest), [&all[1..], &all[2..], &[]]);
}

#[test]
fn every_game_is_archived_once_through_kills_though_nobody_returns() {
    let mut server = Server::with_sqlite(&KEY_FLAGS);
    let (mut started, timed) = (Vec::new(), json!({"rules": {"clock": {"initial_ms": 1500}}}));
    for _ in 0..8 {
        let games = [(); 4].map(|()| server.game_between(["ann", "bo"], timed.clone()));
        for (mut players, id) in games {
            started.push(id);
            if started.len() % 2 == 0 {
                players[0].send(json!({"type": "resign"}));
            }
        }
        server.restart();
    }
    let mut archived = ids(&server.archive(started.len()));
    [&mut started, &mut archived].into_iter().for_each(|ids| ids.sort_by_key(Value::to_string));
    assert_eq!(archived, started);
}

#[test]
fn a_cursor_outlasts_a_restart_and_the_index_but_not_a_restore() {
    let folder = TempDir::new().unwrap();
    let [file, index, backup] =
        ["a.db", "a.db-index", "backup"].map(|name| folder.path().join(name));
    let run = |work: &mut dyn FnMut(&Server)| {
        let mut server = Server::with_file(&file, &KEY_FLAGS);
        work(&server);
        server.signal(Signal::TERM);
        assert!(server.wait().success());
    };
    let feed = |server: &Server, after: &Value| {
        server.call_as(
            API_KEY,
            &format!("GET /v1/games?wait=20s&after={}", text(after)),
            Value::Null,
        )
    };
    let mut cursors = vec![json!("")];
    let mut add_a_game = |server: &Server| {
        let id = quick_game(server, ["ann", "bo"], json!({}));
        let page = feed(server, cursors.last().unwrap()).1;
        assert_eq!(ids(page["games"].as_array().unwrap()), [id]);
        assert_eq!(page["games"][0]["cursor"], page["next"]);
        cursors.push(page["next"].clone());
    };
    run(&mut add_a_game);
    fs::copy(&file, &backup).unwrap();
    run(&mut add_a_game);
    fs::remove_file(&index).unwrap();
    run(&mut add_a_game);

    fs::copy(&backup, &file).unwrap();
    run(&mut |server| {
        let id = quick_game(server, ["ann", "bo"], json!({}));
        assert_eq!(feed(server, &cursors[1]).1["games"][0]["id"], id);
        assert_eq!([2, 3].map(|lost| feed(server, &cursors[lost]).0), [409, 409]);
    });
}

#[test]
fn records_outlive_their_rooms_and_a_game_whose_room_expires_is_aborted_with_its_moves() {
    let server = Server::with_sqlite(&[&KEY_FLAGS[..], &["--retention", "2s"]].concat());
    quick_game(&server, ["ann", "bo"], json!({}));
    play(&mut server.game_between(["ann", "bo"], json!({})).0, &SEAT_1_WINS[..2]);
    let [finished, expired] = server.archive(2).try_into().unwrap();
    assert_eq!((&finished["status"]["winner"], &finished["moves"]), (&json!(1), &json!([])));
    assert_eq!(
        (&expired["status"]["reason"], &expired["moves"]),
        (&json!("aborted"), &json!(SEAT_1_WINS[..2]))
    );
}
