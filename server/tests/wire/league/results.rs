//! The scores in a record, and the feed's cursors after a restore.

use std::fs;

use serde_json::{Value, json};

use super::site::Site;
use super::{TOP_ROW, text};
use crate::harness::{API_KEY, KEYS, Server, Signal, all_see, mark, play, user};

fn scores(record: &Value) -> Value {
    record["players"].as_array().unwrap().iter().map(|player| player["score"].clone()).collect()
}

fn score_of_game_in(server: &Server, room: &str) -> Value {
    scores(&server.get_json(&format!("/v1/rooms/{room}/games/1")))
}

#[test]
fn one_who_went_out_scores_nothing_whatever_their_side_did() {
    let server = Server::with(&KEYS);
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
    let server = Server::with(&KEYS);
    let ([mut ann, mut bo], _) =
        server.game_of(["ann", "bo"], json!({"rules": {"preset": "gomoku-swap2"}}));
    (0..3).for_each(|col| drop(ann.act(mark(col, col))));
    assert_eq!(bo.act(json!({"type": "choose", "side": 1}))["type"], "chose");
    ann.act(json!({"type": "resign"}));
    let record = server.archive(1).remove(0);
    assert_eq!((&record["status"]["winner"], scores(&record)), (&json!(1), json!([0.0, 1.0])));
}

#[test]
fn a_win_that_is_undone_is_taken_back_in_new_ledgers_and_in_old() {
    let mut site = Site::with(&[]);
    let (mut players, first) = site.game_of(["ann", "bo"], json!({"rules": {"undo": "free"}}));
    let listed = |server: &Server| {
        let page = server.call_as(&user("ann"), "GET /v1/players/ann/games", Value::Null).1;
        Value::from_iter(page["games"].as_array().unwrap().iter().map(scores))
    };
    play(&mut players, &TOP_ROW);
    assert_eq!(site.archive(1)[0].get("taken_back"), None);
    let undone = players[0].ask(json!({"type": "offer", "what": "undo"}));
    all_see(&mut players[1..], &undone);
    assert_eq!((listed(&site), &site.archive(1)[0]["taken_back"]), (json!([]), &json!(true)));
    players[0].act(json!({"type": "resign"}));
    let records = site.archive(2);
    assert_eq!((&records[1]["replaces"], records[1].get("taken_back")), (&first, None));
    assert_eq!(listed(&site), json!([[0.0, 1.0]]));
    assert_eq!(
        site.get_json(&format!("/v1/rooms/{}/games/1", players[0].room()))["replaces"],
        first
    );

    drop(players);
    // First as if the upgrade came between the undo and the second ending, and then after both.
    for field in ["$.game.replaces", "$.nonce"] {
        site.restart(Signal::TERM, |site| {
            let store = rusqlite::Connection::open(site.store()).unwrap();
            let sql = "SELECT key, json_remove(body, '$.game.hosted', ?) FROM ledger";
            let mut select = store.prepare(sql).unwrap();
            let facts = select.query_map([field], |row| <(String, String)>::try_from(row)).unwrap();
            for (key, body) in Vec::from_iter(facts.map(Result::unwrap)) {
                let checksum = crc32fast::hash(format!("{key}{body}").as_bytes()).cast_signed();
                let sql = "UPDATE ledger SET body = ?, checksum = ? WHERE key = ?";
                store.execute(sql, (body, checksum, key)).unwrap();
            }
        });
        assert_eq!((&site.archive(2), listed(&site)), (&records, json!([[0.0, 1.0]])));
    }
}

#[test]
fn a_cursor_is_refused_once_a_restore_has_changed_a_result_before_it() {
    let mut site = Site::with(&[]);
    let (players, _) = site.game_of(["ann", "bo"], json!({}));
    let seats = players.map(|player| (player.room().to_owned(), player.token().to_owned()));
    let backup = site.folder.path().join("backup");
    site.restart(Signal::TERM, |site| assert!(fs::copy(site.store(), &backup).is_ok()));
    let resign = |site: &Site, seat: usize| {
        site.rejoin(&seats[seat].0, &seats[seat].1).act(json!({"type": "resign"}));
        site.as_host("GET /v1/games?wait=25s", Value::Null)
    };
    let before = resign(&site, 0);
    site.restart(Signal::TERM, |site| assert!(fs::copy(&backup, site.store()).is_ok()));
    let after = resign(&site, 1);
    assert_eq!(before["games"][0]["id"], after["games"][0]["id"]);
    let status = |page: &Value| {
        site.call_as(API_KEY, &format!("GET /v1/games?after={}", text(&page["next"])), Value::Null)
            .0
    };
    assert_eq!([&before, &after].map(status), [409, 200]);
}
