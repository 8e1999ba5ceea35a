//! Web Push: subscriptions, and how the server treats a push service. The library's tests decrypt the messages.

use serde_json::{Value, json};

use super::sqlite_server::SqliteServer;
use crate::harness::{
    KEY_FLAGS, PushService, Server, Signal, Tournament, assert_refused, files_contain, until,
    user_jwt,
};

fn count_subscription_facts(server: &SqliteServer) -> i64 {
    const SQL: &str =
        "SELECT count(*) FROM ledger WHERE key GLOB 'push.*' OR key GLOB 'unsubscribed.*'";
    let store = rusqlite::Connection::open(server.store()).unwrap();
    store.query_one(SQL, [], |row| row.get(0)).unwrap()
}

#[test]
fn a_player_has_five_browsers_and_a_browser_has_one_player() {
    let service = PushService::start();
    let server = SqliteServer::with(&service.flags());
    for path in ["a", "b", "c", "d", "e", "f", "f", "b"] {
        service.subscribe(&server, "ann", path);
    }
    assert_eq!(count_subscription_facts(&server), 6);
    server.give_turn_to("ann");
    service.expect(&["b", "c", "d", "e", "f"]);

    service.subscribe(&server, "bo", "b");
    for body in [
        service.subscription("b"),
        service.subscription("c"),
        json!({"endpoint": service.subscription("d")["endpoint"]}),
    ] {
        assert_eq!(server.call_push("DELETE", "ann", body).0, 204);
    }
    server.give_turn_to("ann");
    service.expect(&["e", "f"]);

    assert_eq!(server.call_push("DELETE", "ann", Value::Null).0, 204);
    let facts = count_subscription_facts(&server);
    assert_eq!(server.call_push("DELETE", "ann", Value::Null).0, 204);
    assert_eq!(count_subscription_facts(&server), facts);
    server.give_turn_to("ann");
    server.give_turn_to("bo");
    service.expect(&["b"]);
    until("all are counted", || server.pushes("sent") == 8.0);
}

#[test]
fn a_subscription_is_checked_and_paced() {
    let (service, unlisted) = (PushService::start(), PushService::start());
    let server = Server::with(&[&KEY_FLAGS[..], &service.flags()].concat());
    let put_with = |pointer: &str, value: Value| {
        let mut body = service.subscription("phone");
        *body.pointer_mut(pointer).unwrap() = value;
        server.call_push("PUT", "ann", body)
    };
    for (field, value) in [
        ("endpoint", unlisted.subscription("phone")["endpoint"].take()),
        ("endpoint", json!("phone")),
        ("endpoint", json!(null)),
        ("expirationTime", json!("never")),
        ("keys", json!(null)),
        ("keys.auth", json!("c2hvcnQ")),
        ("keys.p256dh", json!("é")),
        ("keys.p256dh", json!(format!("B{}", "A".repeat(86)))),
    ] {
        let (status, answer) = put_with(&format!("/{}", field.replace('.', "/")), value);
        assert_eq!(status, 400, "{field}");
        assert_refused(&answer, "bad_request", Some(field));
    }
    assert_refused(
        &server.call_push("DELETE", "ann", json!({})).1,
        "bad_request",
        Some("endpoint"),
    );
    for route in ["PUT /v1/players/ann/push", "DELETE /v1/players/ann/push"] {
        assert_eq!(server.call(route, &[], "").0, 401);
        assert_eq!(server.call_as(&user_jwt("bo"), route, service.subscription("phone")).0, 403);
    }

    assert_eq!(put_with("/keys/auth", json!("BTBZMqHH6r4Tts7J/aSIgg==")).0, 204);
    assert_eq!(put_with("/expirationTime", json!(1_900_000_000_000.5)).0, 204);
    (1..20).for_each(|number| service.subscribe(&server, "ann", &number.to_string()));
    let (status, answer) = server.call_push("PUT", "ann", service.subscription("another"));
    assert_eq!((status, &answer["why"]), (429, &json!("too_many_subscriptions")));
    let mut renewed = service.subscription("19");
    renewed["keys"]["auth"] = "AAAAAAAAAAAAAAAAAAAAAA".into();
    assert_eq!(server.call_push("PUT", "ann", renewed).0, 429);
    // Repeating a subscription is free only while it lasts, so the refusal has not ended this one.
    service.subscribe(&server, "ann", "19");
    service.subscribe(&server, "bo", "another");
}

#[test]
fn each_answer_of_a_push_service_is_heeded_and_no_log_shows_a_secret() {
    let service = PushService::start();
    let server = SqliteServer::with(&[&service.flags()[..], &["--log", "trace"]].concat());
    // A service that never answers holds up neither a game nor another player's messages.
    service.subscribe(&server, "bo", "silent");
    server.give_turn_to("bo");
    service.expect(&["silent"]);

    let [moved, missing, gone, busy, broken] =
        ["secret/307", "secret/404", "secret/410", "secret/429,201", "secret/503,400"];
    for path in [moved, missing, gone, busy, broken] {
        service.subscribe(&server, "ann", path);
    }
    server.give_turn_to("ann");
    let outcomes = || ["sent", "gone", "failed"].map(|outcome| server.pushes(outcome));
    until("each has its outcome", || outcomes() == [1.0, 2.0, 2.0]);
    service.expect(&[moved, missing, gone, busy, busy, broken, broken]);
    server.give_turn_to("ann");
    service.expect(&[moved, busy, broken]);

    let log = server.log();
    assert!(log.contains(&format!("cannot send a push message: {} answered 307", service.origin)));
    assert!(!log.contains("secret") && !log.contains("vapid t=") && !log.contains("private_key"));
}

#[test]
fn an_origin_that_is_no_longer_named_gets_nothing() {
    let service = PushService::start();
    let mut first = SqliteServer::with(&service.flags());
    service.subscribe(&first, "ann", "phone");
    first.stop(Signal::TERM);
    let second = Server::with_file(&first.store(), &KEY_FLAGS);
    second.give_turn_to("ann");
    until("the message is given up", || second.pushes("failed") == 1.0);
    service.expect(&[]);
}

#[test]
fn an_erasure_removes_even_ended_subscriptions_and_revives_nobody_elses() {
    let service = PushService::start();
    let mut server = SqliteServer::with(&service.flags());
    let paths = ["anns-old-phone", "anns-new-phone"];
    service.subscribe(&server, "bo", "shared");
    service.subscribe(&server, "bo", "laptop");
    for path in paths.into_iter().chain(["shared"]) {
        service.subscribe(&server, "ann", path);
    }
    server.call_push("DELETE", "ann", service.subscription(paths[0]));
    let in_files = || paths.map(|path| files_contain(server.folder.path(), path));
    assert_eq!(in_files(), [true; 2]);
    assert_eq!(server.call_as(&user_jwt("ann"), "DELETE /v1/players/ann", Value::Null).0, 204);
    until("the files are clear", || in_files() == [false; 2]);

    server.restart(Signal::TERM, SqliteServer::remove_index);
    server.give_turn_to("ann");
    server.give_turn_to("bo");
    until("it is counted", || server.pushes("sent") == 1.0);
    service.expect(&["laptop"]);
}

#[test]
fn a_damaged_key_is_replaced_once() {
    let mut server = SqliteServer::with(&[]);
    let key =
        |server: &Server| server.get_json("/v1/info")["push_key"].as_str().unwrap().to_owned();
    let first = key(&server);
    server.restart(Signal::TERM, |it| {
        it.edit_store("UPDATE ledger SET body = '{}' WHERE key = 'vapid.key'")
    });
    let second = key(&server);
    assert_ne!(first, second);
    server.restart(Signal::KILL, |_| {});
    assert_eq!(key(&server), second);
}

#[test]
fn a_subscription_or_a_block_needs_the_right_to_play_and_space_in_the_store() {
    let service = PushService::start();
    let flags = [&KEY_FLAGS[..], &service.flags(), &["--require-jwt", "--max-store", "1KiB"]];
    let server = Server::with_sqlite(&flags.concat());
    until("the store is full", || server.get("/readyz").status() == 503);
    let guest = "g_0123456789012345678901";
    let guest_id = server.call_as(guest, "GET /v1/me", Value::Null).1["player"].take();
    for (credential, id, status) in
        [(guest, guest_id.as_str().unwrap(), 401), (&user_jwt("ann"), "ann", 503)]
    {
        let put = |rest, body| {
            server.call_as(credential, &format!("PUT /v1/players/{id}/{rest}"), body).0
        };
        assert_eq!(
            [put("push", service.subscription("phone")), put("blocks/bo", Value::Null)],
            [status; 2]
        );
    }
}

#[test]
fn a_slow_tournament_game_calls_its_first_player_only_for_the_round() {
    let service = PushService::start();
    let mut server = Server::with(&[&KEY_FLAGS[..], &service.flags()].concat());
    ["ann", "bo"].into_iter().for_each(|id| service.subscribe(&server, id, id));
    let body = json!({"rules": {"clock": {"turn_ms": 3_600_000}}});
    Tournament::create(&server, &["ann", "bo"], body).start(&server).round(&server, 0);
    // A server sends all its queued messages before it stops.
    server.signal(Signal::TERM);
    server.wait();
    service.expect(&["ann", "bo"]);
}
