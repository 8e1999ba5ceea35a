//! Blocking a player.

use serde_json::{Value, json};

use super::challenge;
use super::sqlite_server::SqliteServer;
use crate::harness::{
    KEY_FLAGS, Server, Signal, assert_refused, files_contain, guest, until, user_jwt,
};

fn as_bo(server: &Server, method: &str, rest: &str) -> (u16, Value) {
    server.call_as(&user_jwt("bo"), &format!("{method} /v1/players/bo/blocks{rest}"), Value::Null)
}

#[test]
fn a_block_ends_and_stops_challenges_until_it_is_lifted() {
    let mut server = SqliteServer::with(&[]);
    server.introduce(["ann", "bo"]);
    let mut ann = server.enter_as("ann", challenge(&["bo"]));
    assert_eq!([(); 2].map(|()| as_bo(&server, "PUT", "/ann").0), [204; 2]);
    assert_eq!(ann.next()["declined"], true);
    assert_eq!(server.rooms_of("bo"), json!([]));

    server.restart(Signal::KILL, SqliteServer::remove_index);
    assert_eq!(
        as_bo(&server, "GET", "").1,
        json!({"blocks": [{"player": "ann", "name": "ANN"}], "next": null})
    );
    let mut ann = server.connect_as(&user_jwt("ann"));
    assert_eq!(ann.ask(challenge(&["bo"]))["why"], "blocked");
    let as_ann = |route| server.call_as(&user_jwt("ann"), route, Value::Null);
    assert_eq!(as_ann("GET /v1/players/bo").1["can_challenge"], false);
    for route in [
        "GET /v1/players/bo/blocks",
        "PUT /v1/players/bo/blocks/cy",
        "DELETE /v1/players/bo/blocks/ann",
    ] {
        assert_eq!(as_ann(route).0, 403);
    }
    for other in ["/bo", "/a%20b"] {
        assert_refused(&as_bo(&server, "PUT", other).1, "bad_request", Some("other"));
    }
    assert_eq!([(); 2].map(|()| as_bo(&server, "DELETE", "/ann").0), [204; 2]);
    assert_eq!(ann.ask(challenge(&["bo"]))["type"], "joined");
}

#[test]
fn blocks_are_listed_in_pages_newest_first() {
    let server = Server::with(&KEY_FLAGS);
    (0..101).for_each(|number| assert_eq!(as_bo(&server, "PUT", &format!("/p{number}")).0, 204));
    let first = as_bo(&server, "GET", "").1;
    let last = as_bo(&server, "GET", &format!("?after={}", first["next"].as_str().unwrap())).1;
    assert_eq!(
        json!([first["blocks"][0]["player"], last["blocks"][0]["player"], last["next"]]),
        json!(["p100", "p0", null])
    );
}

#[test]
fn erasing_either_player_removes_a_block_and_its_text() {
    let server = SqliteServer::with(&[]);
    let (credential, id) = guest(1);
    let mut writer = server.connect_as(&credential);
    writer.act(json!({"type": "create"}));
    assert_eq!(writer.act(json!({"type": "chat", "text": "boo"}))["player"], id);
    assert_eq!(server.snapshot(writer.room())["state"]["chat"][0]["player"], id);
    as_bo(&server, "PUT", &format!("/{id}"));
    server.as_host(&format!("PUT /v1/players/{id}/blocks/bo"), Value::Null);
    assert_eq!(as_bo(&server, "GET", "").1["blocks"][0]["player"], id);
    assert_eq!(server.get(&format!("/v1/players/{id}")).status(), 404);

    server.as_host(&format!("DELETE /v1/players/{id}"), Value::Null);
    assert_eq!(as_bo(&server, "PUT", &format!("/{id}")).0, 204);
    for player in ["bo", &id] {
        assert_eq!(
            server.as_host(&format!("GET /v1/players/{player}/blocks"), Value::Null)["blocks"],
            json!([])
        );
    }
    until("the files are clear", || !files_contain(server.folder.path(), &id));
}
