//! Hosted rooms, the archive and moderation, across nodes.

use serde_json::{Value, json};

use crate::harness::{API_KEY, KEY_FLAGS, Server, Signal, until, user_jwt};
use crate::support::{Nats, nodes};

#[test]
fn every_game_is_archived_once_and_in_one_order_though_a_node_and_a_broker_die() {
    let mut nats = Nats::cluster();
    let [to_kill, first, second] = nodes(&nats, &KEY_FLAGS);
    let timed = json!({"rules": {"clock": {"initial_ms": 2000}}});
    let mut games =
        Vec::from_iter((0..12).map(|_| to_kill.game_between(["ann", "bo"], timed.clone())));
    let body = json!({"seats": [{"player": "ann"}, {}], "start_within_ms": 2000}).to_string();
    let post = |node: &Server| {
        let bearer = format!("Bearer {API_KEY}");
        node.call("POST /v1/rooms", &[("authorization", &bearer), ("idempotency-key", "k")], &body)
    };
    let hosted = post(&to_kill);
    games.iter_mut().step_by(2).for_each(|(players, _)| players[0].send(json!({"type": "resign"})));
    to_kill.signal(Signal::KILL);

    let records = first.archive(13);
    let mut expected = Vec::from_iter(games.iter().map(|(_, id)| id).chain([&hosted.1["game_id"]]));
    expected.retain(|id| !records.iter().any(|record| record["id"] == **id));
    assert!(expected.is_empty(), "{expected:?}");
    assert_eq!((second.archive(13), post(&second)), (records.clone(), hosted));

    let feed = |node: &Server| node.call_as(API_KEY, "GET /v1/games", Value::Null).1;
    let before = feed(&first);
    assert_eq!(before["games"].as_array().unwrap().len(), records.len());
    nats.kill(0);
    until("the archive is read without that broker", || feed(&second) == before);
}

#[test]
fn the_lists_at_one_node_follow_a_room_at_another() {
    let nats = Nats::single();
    let [here, there] = nodes(&nats, &KEY_FLAGS);
    let mut lists = here.connect_as(&user_jwt("bo"));
    lists.ask(json!({"type": "subscribe", "lobby": true}));
    let ([mut ann, bo], _) = there.game_between(["ann", "bo"], json!({"public": true}));
    drop(bo);
    lists.next_where(|list| list["rooms"][0]["seats"][1]["online"] == false);
    ann.act(json!({"type": "move", "row": 0, "col": 0}));
    lists.next_where(|list| list["rooms"][0]["status"]["turn"] == 2);
}

#[test]
fn the_host_sees_the_address_of_each_seat_whichever_node_it_is_at() {
    let nats = Nats::single();
    let [here, there] = nodes(&nats, &KEY_FLAGS);
    let first = there.create(json!({}));
    let _second = here.join(first.room());
    let room = &here.as_host("GET /v1/admin/rooms", Value::Null)["rooms"][0];
    let expected = [1, 2].map(|seat| json!({"seat": seat, "address": "127.0.0.1"}));
    assert_eq!(room["seat_addresses"], json!(expected));
}

#[test]
fn what_the_host_does_at_one_node_holds_at_another_and_at_a_new_one() {
    let nats = Nats::single();
    let [here, there] = nodes(&nats, &KEY_FLAGS);
    let ([_ann, mut bo], _) = there.game_between(["ann", "bo"], json!({}));
    let (closed, banned) = (there.create(json!({})), there.connect_as(&user_jwt("eve")));
    let listed = here.as_host("GET /v1/admin/rooms", Value::Null);
    assert_eq!(
        (listed["rooms"].as_array().unwrap().len(), &listed["rooms"][0]["addresses"][0]),
        (2, &json!("127.0.0.1"))
    );

    let room = closed.room().to_owned();
    here.as_host(&format!("DELETE /v1/rooms/{room}"), Value::Null);
    closed.expect_eventual_close(4002);
    here.as_host("PUT /v1/admin/bans", json!({"player": "eve"}));
    banned.expect_close(1008);
    here.as_host("DELETE /v1/players/ann", Value::Null);
    assert_eq!(bo.next_of("retired")["seat"], 1);

    let [fresh] = nodes(&nats, &KEY_FLAGS);
    for node in [&there, &fresh] {
        assert_eq!(node.archive(1)[0]["players"][0]["name"], "Deleted player");
        assert_eq!(
            ["/v1/players/ann", "/v1/players/bo"].map(|path| node.get(path).status()),
            [404, 200]
        );
        assert_eq!(node.get(&format!("/v1/rooms/{room}")).status(), 404);
        assert_eq!(
            node.connect().ask(json!({"type": "hello", "credential": user_jwt("eve")}))["why"],
            "banned"
        );
    }
}
