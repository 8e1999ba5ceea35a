//! Finding a game: matching and the lobby.

use std::collections::{BTreeSet, HashMap};

use serde_json::{Value, json};

use crate::harness::{Client, Server, assert_refused};

fn seek(server: &Server, rules: Value) -> Client {
    let mut client = server.connect();
    assert_eq!(client.ask(json!({"type": "match", "rules": rules}))["type"], "joined");
    client
}

#[test]
fn a_hundred_seekers_make_fifty_games_and_none_includes_one_who_left() {
    let server = Server::with_sqlite(&[]);
    let leaver = seek(&server, json!({}));
    let mut spectator = server.watch(leaver.room());
    drop(leaver);
    assert_eq!(spectator.next(), json!({"type": "unseated", "seq": 3, "seat": 1}));

    let mut seekers: Vec<_> = (0..100).map(|_| server.connect()).collect();
    seekers.iter_mut().for_each(|seeker| seeker.send(json!({"type": "match"})));
    let mut rooms: HashMap<String, BTreeSet<usize>> = HashMap::new();
    for seeker in &mut seekers {
        while seeker.next()["type"] != "started" {}
        rooms.entry(seeker.room().into()).or_default().insert(seeker.seat());
    }
    assert_eq!(rooms.len(), 50);
    assert!(rooms.values().all(|seats| seats.iter().eq(&[1, 2])), "{rooms:?}");
}

#[test]
fn equal_rules_match_however_they_are_spelled_and_others_do_not() {
    let server = Server::start();
    let first = seek(&server, json!({"preset": "gomoku"}));
    let timed = seek(&server, json!({"preset": "gomoku", "clock": {"initial_ms": 60_000}}));
    let second =
        seek(&server, json!({"rows": 15.0, "cols": 15, "win_length": 5, "teams": [[2], [1]]}));
    assert_eq!(second.room(), first.room());
    assert_ne!(timed.room(), first.room());
}

#[test]
fn a_match_that_has_started_takes_no_more_seekers() {
    let server = Server::start();
    let (mut first, mut second) = (seek(&server, json!({})), seek(&server, json!({})));
    assert_eq!(second.next()["type"], "started");
    assert_eq!(second.ask(json!({"type": "leave"}))["type"], "left");
    while first.next()["type"] != "unseated" {}
    assert_ne!(seek(&server, json!({})).room(), first.room());
}

#[test]
fn the_lobby_pages_through_public_rooms_only() {
    let server = Server::start();
    let creators: Vec<_> = (0..120)
        .map(|n| {
            let mut creator = server.connect();
            creator.ask(json!({"type": "create", "public": n % 12 != 0}));
            creator.expect_nothing();
            creator
        })
        .collect();
    let public: BTreeSet<_> =
        (0..120).filter(|n| n % 12 != 0).map(|n| creators[n].room()).collect();

    let (mut listed, mut path, mut pages) = (Vec::new(), Some("/v1/rooms".to_owned()), 0);
    while let Some(page) = path.map(|path| server.get_json(&path)) {
        listed.extend(page["rooms"].as_array().unwrap().iter().map(|room| room["room"].clone()));
        path = page["next"].as_str().map(|next| format!("/v1/rooms?after={next}"));
        pages += 1;
    }
    assert_eq!((json!(listed), pages), (json!(public), 3));

    let refusal = server.get("/v1/rooms?after=nonsense");
    assert_eq!(refusal.status(), 400);
    assert_refused(&serde_json::from_str(refusal.body()).unwrap(), "bad_request", Some("after"));
}

#[test]
fn a_listing_follows_its_room() {
    let server = Server::start();
    let listing = || {
        let room = server.get_json("/v1/rooms")["rooms"][0].take();
        json!([room["open"], room["playing"], room["seats"].as_array().unwrap().len()])
    };
    let mut creator = server.connect();
    creator.ask(json!({"type": "create", "public": true, "name": "Ann"}));
    assert_eq!(listing(), json!([true, false, 1]));
    let mut guest = server.join(creator.room());
    assert_eq!(guest.next()["type"], "started");
    assert_eq!(listing(), json!([false, true, 2]));
    guest.ask(json!({"type": "leave"}));
    while creator.next()["type"] != "unseated" {}
    assert_eq!(listing(), json!([true, false, 1]));
}
