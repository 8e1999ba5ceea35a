//! The name in a player's profile.

use serde_json::{Value, json};

use super::sqlite_server::SqliteServer;
use crate::harness::{
    JWT_KEY, KEY_FLAGS, Server, Signal, Tournament, assert_refused, files_contain, guest, sign,
    until, user_jwt,
};

/// Starts a game for one as the first guest, and returns the name of the seat.
fn play_as(server: &Server, name: Option<&str>) -> Value {
    let mut client = server.connect_as(&guest(1).0);
    client.act(json!({"type": "create", "name": name, "rules": {"players": 1}}));
    client.state()["seats"][0]["name"].clone()
}

fn rename(server: &Server, name: &str) -> (u16, Value) {
    let (credential, id) = guest(1);
    server.call_as(&credential, &format!("PUT /v1/players/{id}"), json!({"name": name}))
}

fn shown(server: &Server, id: &str) -> Value {
    let profile = server.get_json(&format!("/v1/players/{id}"));
    json!([profile["name"], profile["named"]])
}

#[test]
fn the_first_typed_name_stays_until_its_owner_changes_it() {
    let (server, id) = (Server::with(&KEY_FLAGS), guest(1).1);
    play_as(&server, None);
    assert_eq!(shown(&server, &id), json!(["Player 1", false]));
    play_as(&server, Some("Ann"));
    play_as(&server, Some("Silly"));
    let entry = Tournament::create(&server, &[], json!({})).route("PUT", &format!("/players/{id}"));
    server.as_host(&entry, json!({"name": "Sillier"}));
    assert_eq!(shown(&server, &id), json!(["Ann", true]));
    assert_eq!(play_as(&server, None), "Ann");

    for (name, expected) in
        [(" Anna\u{202E}", "Anna"), ("Ann", "Ann"), ("Anna", "Anna"), ("Player 1", "Player 1")]
    {
        assert_eq!(rename(&server, name).0, 204);
        play_as(&server, Some("Silly"));
        assert_eq!(shown(&server, &id), json!([expected, true]));
    }
    for name in ["", "\u{200B}", "a\nb", &"n".repeat(33)] {
        assert_refused(&rename(&server, name).1, "bad_request", Some("name"));
    }
    let route = format!("PUT /v1/players/{id}");
    assert_eq!(server.call_as(&guest(2).0, &route, json!({"name": "Thief"})).0, 403);
}

#[test]
fn renaming_works_past_the_limit_on_names_and_through_a_rebuild_until_an_erasure() {
    let (mut server, id) = (SqliteServer::with(&["--limits", "off"]), guest(1).1);
    for number in (0..103).chain([0, 102, 1]) {
        assert_eq!(rename(&server, &format!("Zed {number}")).0, 204);
    }
    play_as(&server, Some("Other"));
    server.restart(Signal::KILL, SqliteServer::remove_index);
    assert_eq!(shown(&server, &id), json!(["Zed 1", true]));
    server.as_host(&format!("DELETE /v1/players/{id}"), Value::Null);
    until("the files are clear", || !files_contain(server.folder.path(), "Zed 1"));
}

#[test]
fn renaming_is_paced() {
    let server = Server::with(&["--limits", "on"]);
    (0..20).for_each(|number| assert_eq!(rename(&server, &number.to_string()).0, 204));
    assert_eq!(rename(&server, "19").0, 204);
    let (status, refusal) = rename(&server, "20");
    assert_eq!((status, &refusal["why"]), (429, &json!("too_many_renames")));
}

#[test]
fn a_sites_user_has_the_name_in_their_latest_jwt() {
    let server = Server::with(&KEY_FLAGS);
    let _game = server.game_between(["ann", "bo"], json!({}));
    server.connect_as(&sign(
        "HS256",
        &json!({"sub": "ann", "name": "Anna", "exp": 4_000_000_000u64}),
        JWT_KEY,
    ));
    assert_eq!(shown(&server, "ann"), json!(["Anna", true]));
    server.call_as(&user_jwt("ann"), "PUT /v1/players/ann", json!({"name": "Other"}));
    assert_eq!(shown(&server, "ann"), json!(["ANN", true]));
}

#[test]
fn a_ledger_of_release_0_2_0_keeps_the_name_that_it_showed() {
    let (mut server, id) = (SqliteServer::with(&[]), guest(1).1);
    play_as(&server, Some("First"));
    play_as(&server, Some("Latest"));
    server.restart(Signal::TERM, |server| {
        // That release's games had no `hosted` field.
        let store = rusqlite::Connection::open(server.store()).unwrap();
        let mut select =
            store.prepare("SELECT key, body FROM ledger WHERE key LIKE 'game.%'").unwrap();
        let games = select.query_map([], |row| <(String, String)>::try_from(row)).unwrap();
        for (key, body) in Vec::from_iter(games.map(Result::unwrap)) {
            let body = body.replace(r#","hosted":false"#, "");
            let checksum = crc32fast::hash(format!("{key}{body}").as_bytes()).cast_signed();
            store
                .execute(
                    "UPDATE ledger SET body = ?, checksum = ? WHERE key = ?",
                    (body, checksum, key),
                )
                .unwrap();
        }
        server.remove_index();
    });
    play_as(&server, Some("First"));
    assert_eq!(shown(&server, &id), json!(["Latest", true]));
}
