//! The scores in a record, and the feed's cursors after a restore.

use std::fs;

use serde_json::{Value, json};

use super::sqlite_server::SqliteServer;
use super::{SEAT_1_WINS, text};
use crate::harness::{
    API_KEY, KEY_FLAGS, Server, Signal, assert_all_receive, mark, play, user_jwt,
};

fn scores(record: &Value) -> Value {
    record["players"].as_array().unwrap().iter().map(|player| player["score"].clone()).collect()
}

fn score_of_game_in(server: &Server, room: &str) -> Value {
    scores(&server.get_json(&format!("/v1/rooms/{room}/games/1")))
}

#[test]
fn one_who_went_out_scores_nothing_whatever_their_side_did() {
    let server = Server::with(&KEY_FLAGS);
    let mut teams: [_; 4] = server.game(json!({"teams": [[1, 3], [2, 4]]}));
    [0, 1, 3].into_iter().for_each(|seat| drop(teams[seat].act(json!({"type": "resign"}))));
    assert_eq!(score_of_game_in(&server, teams[0].room()), json!([0.0, 0.0, 1.0, 0.0]));

    let mut three: [_; 3] = server.game(json!({}));
    three[2].act(json!({"type": "resign"}));
    [0, 1]
        .into_iter()
        .for_each(|seat| drop(three[seat].act(json!({"type": "offer", "what": "draw"}))));
    assert_eq!(score_of_game_in(&server, three[0].room()), json!([0.5, 0.5, 0.0]));

    server.as_host("POST /v1/rooms", json!({"seats": [{}, {}], "start_within_ms": 1}));
    let aborted = server.archive(1).remove(0);
    assert_eq!(aborted["players"][0].get("score"), Some(&Value::Null));
}

#[test]
fn the_score_follows_the_side_that_was_chosen_in_swap2() {
    let server = Server::with(&KEY_FLAGS);
    let ([mut ann, mut bo], _) =
        server.game_between(["ann", "bo"], json!({"rules": {"preset": "gomoku-swap2"}}));
    (0..3).for_each(|col| drop(ann.act(mark(col, col))));
    assert_eq!(bo.act(json!({"type": "choose", "side": 1}))["type"], "chose");
    ann.act(json!({"type": "resign"}));
    let record = server.archive(1).remove(0);
    assert_eq!((&record["status"]["winner"], scores(&record)), (&json!(1), json!([0.0, 1.0])));
}

#[test]
fn a_win_that_is_undone_is_taken_back_in_new_ledgers_and_in_old() {
    let mut server = SqliteServer::with(&[]);
    let (mut players, first) =
        server.game_between(["ann", "bo"], json!({"rules": {"undo": "free"}}));
    let listed = |server: &Server| {
        let page = server.call_as(&user_jwt("ann"), "GET /v1/players/ann/games", Value::Null).1;
        Value::from_iter(page["games"].as_array().unwrap().iter().map(scores))
    };
    play(&mut players, &SEAT_1_WINS);
    assert_eq!(server.archive(1)[0].get("taken_back"), None);
    let undone = players[0].ask(json!({"type": "offer", "what": "undo"}));
    assert_all_receive(&mut players[1..], &undone);
    assert_eq!((listed(&server), &server.archive(1)[0]["taken_back"]), (json!([]), &json!(true)));
    players[0].act(json!({"type": "resign"}));
    let records = server.archive(2);
    assert_eq!((&records[1]["replaces"], records[1].get("taken_back")), (&first, None));
    assert_eq!(listed(&server), json!([[0.0, 1.0]]));
    assert_eq!(
        server.get_json(&format!("/v1/rooms/{}/games/1", players[0].room()))["replaces"],
        first
    );

    drop(players);
    // Remove fields that old releases did not write: first as if the upgrade came between the undo
    // and the second ending, and then as if it came after both.
    for field in ["$.game.replaces", "$.nonce"] {
        server.restart(Signal::TERM, |server| {
            let store = rusqlite::Connection::open(server.store()).unwrap();
            let sql = "SELECT key, json_remove(body, '$.game.hosted', ?) FROM ledger";
            let mut select = store.prepare(sql).unwrap();
            let facts = select.query_map([field], |row| <(String, String)>::try_from(row)).unwrap();
            for (key, body) in Vec::from_iter(facts.map(Result::unwrap)) {
                let checksum = crc32fast::hash(format!("{key}{body}").as_bytes()).cast_signed();
                let sql = "UPDATE ledger SET body = ?, checksum = ? WHERE key = ?";
                store.execute(sql, (body, checksum, key)).unwrap();
            }
        });
        assert_eq!((&server.archive(2), listed(&server)), (&records, json!([[0.0, 1.0]])));
    }
}

#[test]
fn a_cursor_is_refused_once_a_restore_has_changed_a_result_before_it() {
    let mut server = SqliteServer::with(&[]);
    let (players, _) = server.game_between(["ann", "bo"], json!({}));
    let seats = players.map(|player| (player.room().to_owned(), player.token().to_owned()));
    let backup = server.folder.path().join("backup");
    server.restart(Signal::TERM, |server| assert!(fs::copy(server.store(), &backup).is_ok()));
    let resign = |server: &SqliteServer, seat: usize| {
        server.rejoin(&seats[seat].0, &seats[seat].1).act(json!({"type": "resign"}));
        server.as_host("GET /v1/games?wait=25s", Value::Null)
    };
    let before = resign(&server, 0);
    server.restart(Signal::TERM, |server| assert!(fs::copy(&backup, server.store()).is_ok()));
    let after = resign(&server, 1);
    assert_eq!(before["games"][0]["id"], after["games"][0]["id"]);
    let status = |page: &Value| {
        server
            .call_as(API_KEY, &format!("GET /v1/games?after={}", text(&page["next"])), Value::Null)
            .0
    };
    assert_eq!([&before, &after].map(status), [409, 200]);
}
