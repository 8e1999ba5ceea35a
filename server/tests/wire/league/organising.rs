//! The organiser's controls, and the rules for names and absence, over their routes.

use std::collections::BTreeSet;
use std::time::SystemTime;

use serde_json::{Value, json};

use super::text;
use crate::harness::{
    API_KEY, JWT_KEY, KEY_FLAGS, Server, Tournament, assert_refused, mark, rated, sign, user_jwt,
};

const FOUR: [&str; 4] = ["ann", "bo", "cy", "di"];

fn change(server: &Server, tournament: &Tournament, body: Value) -> (u16, Value) {
    server.call_as(API_KEY, &tournament.route("PATCH", ""), body)
}

fn correct(server: &Server, tournament: &Tournament, game: &Value, points: Value) -> (u16, Value) {
    let route = tournament.route("PUT", &format!("/games/{}", text(&game["game_id"])));
    server.call_as(API_KEY, &route, json!({"points": points}))
}

fn rename(server: &Server, tournament: &Tournament, id: &str, name: &str) -> (u16, Value) {
    server.call_as(
        API_KEY,
        &tournament.route("PATCH", &format!("/players/{id}")),
        json!({"name": name}),
    )
}

fn enter(server: &Server, tournament: &Tournament, id: &str, body: Value) -> (u16, Value) {
    server.call_as(API_KEY, &tournament.route("PUT", &format!("/players/{id}")), body)
}

fn column(shown: &Value, field: &str) -> Value {
    shown["standings"].as_array().unwrap().iter().map(|row| row[field].clone()).collect()
}

fn record_of(server: &Server, game: &Value) -> Value {
    server.get_json(&format!("/v1/games/{}", text(&game["game_id"])))
}

#[test]
fn every_control_outlasts_a_kill() {
    Tournament::use_every_control(&mut [Server::with_sqlite(&KEY_FLAGS)], |it| it[0].restart());
}

#[test]
fn a_tournament_starts_at_its_time_or_once_it_has_two_entrants() {
    let server = Server::with(&KEY_FLAGS);
    let now = || SystemTime::UNIX_EPOCH.elapsed().unwrap().as_millis() as u64;
    let starts_at = now() + 500;
    let ready = Tournament::create(&server, &["ann", "bo"], json!({"starts_at": starts_at}));
    let short = Tournament::create(&server, &["ann"], json!({"starts_at": starts_at}));
    let cleared = Tournament::create(&server, &["ann"], json!({"starts_at": starts_at}));
    assert_eq!(change(&server, &cleared, json!({"starts_at": null})).0, 204);

    let room = &ready.round(&server, 0)[0]["room"];
    assert!(server.history(text(room))[0]["at"].as_u64().unwrap() + 50 >= starts_at);
    assert_eq!(short.until(&server, |_| true)["state"], "open");
    assert_eq!([&cleared, &short].map(|it| enter(&server, it, "bo", json!({})).0), [204; 2]);
    short.round(&server, 0);
    assert_eq!(cleared.until(&server, |_| true)["state"], "open");
    assert_eq!(change(&server, &ready, json!({"starts_at": now()})).1["why"], "tournament_started");
}

#[test]
fn while_paused_games_go_on_and_no_round_is_paired() {
    let server = Server::with(&KEY_FLAGS);
    let body = json!({"system": "swiss", "rounds": 1});
    let tournament = Tournament::create(&server, &FOUR, body).start(&server);
    assert_eq!(change(&server, &tournament, json!({"paused": true, "rounds": 3})).0, 204);
    tournament.round(&server, 0).iter().for_each(|game| Tournament::play(&server, game));
    server.archive(2);
    // Another tournament's round shows that the director has had its turn.
    Tournament::create(&server, &FOUR, json!({})).start(&server).round(&server, 0);
    let shown = tournament.until(&server, |_| true);
    assert_eq!(
        json!([shown["paused"], shown["next_round_at"], shown["round_count"], shown["rounds"][1]]),
        json!([true, null, 3, null])
    );

    assert_eq!(
        [(); 2].map(|()| change(&server, &tournament, json!({"paused": false})).0),
        [204; 2]
    );
    tournament.round(&server, 1);
    for (body, field) in [
        (json!({"rounds": 1}), "rounds"),
        (json!({"name": " "}), "name"),
        (json!({"paused": "yes"}), "paused"),
        (json!({"system": "swiss"}), "system"),
    ] {
        assert_refused(&change(&server, &tournament, body).1, "bad_request", Some(field));
    }
}

#[test]
fn a_correction_changes_the_standings_and_not_the_record() {
    let server = Server::with(&KEY_FLAGS);
    let tournament =
        Tournament::create(&server, &["ann", "bo"], json!({"rules": rated()})).start(&server);
    let game = &tournament.round(&server, 0)[0];
    Tournament::play(&server, game);
    tournament.until(&server, |shown| shown["state"] == "finished");
    let record = record_of(&server, game);

    assert_eq!([(); 2].map(|()| correct(&server, &tournament, game, json!([0, 1])).0), [204; 2]);
    let shown = tournament.until(&server, |_| true);
    assert_eq!(column(&shown, "player"), json!(["bo", "ann"]));
    assert_eq!(shown["rounds"][0]["games"][0]["corrected"], true);
    assert_eq!(record_of(&server, game), record);
    for points in [json!([1, 1]), json!([0.5]), json!("1-0"), Value::Null] {
        let refusal = correct(&server, &tournament, game, points).1;
        assert_refused(&refusal, "bad_request", Some("points"));
    }
    let other = json!({"game_id": "0".repeat(24)});
    assert_eq!(correct(&server, &tournament, &other, json!([1, 0])).0, 404);
}

#[test]
fn a_correction_aborts_a_game_whether_or_not_it_has_started() {
    let server = Server::with(&KEY_FLAGS);
    let rules = json!({"start": [[2, 2], [2, 1]], "clock": {"initial_ms": 600_000}});
    let tournament = Tournament::create(&server, &FOUR, json!({"rules": rules})).start(&server);
    let games = tournament.round(&server, 0);
    let [mut playing, _other] = [0, 1].map(|seat| Tournament::join(&server, &games[0], seat));
    let mut waiting = Tournament::join(&server, &games[1], 1);
    for (game, client) in games.iter().zip([&mut playing, &mut waiting]) {
        assert_eq!(correct(&server, &tournament, game, json!([1, 0])).0, 204);
        assert_eq!(client.next_of("draw_agreed")["status"]["reason"], "aborted");
    }
    tournament.round(&server, 1);
    assert_eq!(column(&tournament.until(&server, |_| true), "points"), json!([1.0, 1.0, 0.0, 0.0]));
    assert!(server.archive(2).iter().all(|record| record["status"]["reason"] == "aborted"));
    assert_eq!(Tournament::join(&server, &games[1], 0).state()["status"]["state"], "drawn");
}

#[test]
fn removing_or_banning_an_entrant_forfeits_their_game_at_once() {
    let server = Server::with(&KEY_FLAGS);
    let body = json!({"system": "swiss", "rounds": 3, "break_ms": 600_000});
    let tournament = Tournament::create(&server, &FOUR, body).start(&server);
    let games = tournament.round(&server, 0);
    let [mut removed, _opponent] = Tournament::begin(&server, &games[0]);
    let mut waiting = Tournament::join(&server, &games[1], 0);

    let entry = format!("/players/{}", text(&games[0]["players"][0]));
    server.as_host(&tournament.route("DELETE", &entry), Value::Null);
    server.as_host("PUT /v1/admin/bans", json!({"player": games[1]["players"][1]}));
    let shown = tournament.until(&server, |_| true);
    let results = shown["rounds"][0]["games"].as_array().unwrap().iter();
    let results = Value::from_iter(results.map(|it| json!([it["points"], it["forfeit"]])));
    assert_eq!(results, json!([[[0.0, 1.0], true], [[1.0, 0.0], true]]));
    assert_eq!(column(&shown, "status"), json!(["playing", "playing", "removed", "removed"]));
    assert_eq!(removed.next_of("retired")["status"]["winner"], 2);
    assert_eq!(waiting.next_of("retired")["status"]["winner"], 1);
    removed.send(mark(2, 2));
    assert_eq!(removed.next_of("error")["code"], "game_over");
    assert_eq!(enter(&server, &tournament, text(&games[1]["players"][1]), json!({})).0, 403);
}

#[test]
fn a_game_whose_room_the_host_closes_scores_nothing_and_is_nobodys_forfeit() {
    let server = Server::with(&KEY_FLAGS);
    // The room is closed with nobody there, with one player, with both, and after two moves.
    for stage in 0..=3 {
        let tournament = Tournament::create(&server, &["ann", "bo"], json!({})).start(&server);
        let game = &tournament.round(&server, 0)[0];
        let _players = match stage {
            3 => Vec::from(Tournament::begin(&server, game)),
            present => Vec::from_iter((0..present).map(|it| Tournament::join(&server, game, it))),
        };
        server.as_host(&format!("DELETE /v1/rooms/{}", text(&game["room"])), Value::Null);
        let finished = tournament.until(&server, |it| it["state"] == "finished");
        let game = &finished["rounds"][0]["games"][0];
        assert_eq!(json!([game["points"], game["forfeit"]]), json!([[0.0, 0.0], null]));
    }
}

#[test]
fn one_who_came_and_went_offline_beats_a_no_show() {
    let server = Server::with(&KEY_FLAGS);
    let body = json!({"start_within_ms": 3000, "break_ms": 600_000});
    let tournament = Tournament::create(&server, &FOUR, body).start(&server);
    let games = tournament.round(&server, 0);
    let left = Tournament::join(&server, &games[0], 1).state()["start_in_ms"].as_u64().unwrap();
    assert!((1..=3000).contains(&left));
    // In the other game both come, but never at the same time.
    let mut watcher = server.watch(text(&games[1]["room"]));
    for seat in 0..2 {
        drop(Tournament::join(&server, &games[1], seat));
        watcher.next_of("unseated");
    }

    let shown = tournament.until(&server, |it| it["rounds"][0]["games"][0]["points"].is_array());
    assert_eq!(shown["rounds"][0]["games"][0]["points"], json!([0.0, 1.0]));
    watcher.next_of("started");
    let mut first = Tournament::join(&server, &games[1], 0);
    assert_eq!(first.state()["start_in_ms"], Value::Null);
    assert_eq!(first.act(mark(0, 0))["status"]["turn"], 2);
}

#[test]
fn a_name_that_is_taken_is_refused_or_gets_a_number() {
    let server = Server::with(&[&KEY_FLAGS[..], &["--max-name", "8"]].concat());
    let tournament = Tournament::create(&server, &[], json!({}));
    assert_eq!(enter(&server, &tournament, "a", json!({"name": "Ann Lee"})).0, 204);
    let (status, refusal) = enter(&server, &tournament, "b", json!({"name": "ann  LEE"}));
    assert_eq!((status, &refusal["why"]), (409, &json!("name_taken")));
    assert_refused(&refusal, "conflict", Some("name"));
    assert_eq!(enter(&server, &tournament, "a", json!({"name": "ANN LEE"})).0, 204);

    enter(&server, &tournament, "b", json!({"name": "Ann Lee", "add_number": true}));
    let claims = json!({"sub": "c", "name": "Ann Lee", "exp": 4_000_000_000u64});
    for _ in 0..2 {
        let route = tournament.route("PUT", "/players/c");
        assert_eq!(server.call_as(&sign("HS256", &claims, JWT_KEY), &route, json!({})).0, 204);
    }
    let names = column(&tournament.until(&server, |_| true), "name");
    assert_eq!(names, json!(["ANN LEE", "Ann Le 2", "Ann Le 3"]));
    assert_eq!(rename(&server, &tournament, "c", "annlee").1["why"], "name_taken");
}

#[test]
fn entering_at_once_gives_each_name_to_one_player() {
    let server = Server::with(&KEY_FLAGS);
    Tournament::enter_at_once(&[&server]);
}

#[test]
fn a_new_name_shows_wherever_the_tournament_and_its_games_do() {
    let server = Server::with(&KEY_FLAGS);
    let body = json!({"public": true, "games_per_pairing": 2});
    let tournament = Tournament::create(&server, &["ann", "bo"], body).start(&server);
    let ended = tournament.round(&server, 0).remove(0);
    Tournament::play(&server, &ended);
    let running = tournament.round(&server, 1).remove(0);
    let [mut bo, mut ann] = Tournament::begin(&server, &running);
    bo.act(json!({"type": "chat", "text": "hi"}));

    assert_eq!([(); 2].map(|()| rename(&server, &tournament, "bo", " Robert ").0), [204; 2]);
    assert_eq!(ann.next_of("redacted")["seats"][0]["name"], "Robert");
    let route = format!("/v1/tournaments/{}", tournament.id);
    let (room, live) = (text(&ended["room"]), text(&running["room"]));
    for path in [
        route.clone(),
        format!("{route}?format=sgf"),
        format!("{route}/series"),
        format!("/v1/games/{}", text(&ended["game_id"])),
        format!("/v1/rooms/{room}"),
        format!("/v1/rooms/{room}/events"),
        format!("/v1/rooms/{room}/games/1"),
        format!("/v1/rooms/{live}"),
        format!("/v1/rooms/{live}/events"),
        "/v1/rooms".into(),
        "/v1/games".into(),
        "/v1/players/ann/games".into(),
        "/v1/players/ann/rooms".into(),
    ] {
        let authorization = format!("Bearer {API_KEY}");
        let answer = server.call(&format!("GET {path}"), &[("authorization", &authorization)], "");
        let answer = answer.1.to_string();
        assert!(answer.contains("Robert") && !answer.contains("BO"), "{path}: {answer}");
    }
    assert_eq!(rename(&server, &tournament, "cy", "Cyril").0, 404);
    assert_refused(&rename(&server, &tournament, "bo", " ").1, "bad_request", Some("name"));

    server.as_host("DELETE /v1/players/bo", Value::Null);
    assert!(!server.get(&route).into_body().contains("Robert"));
    assert!(!server.get(&format!("/v1/rooms/{room}/events")).into_body().contains("Robert"));
}

#[test]
fn a_new_name_cannot_be_changed_back_and_is_not_the_players_public_name() {
    let server = Server::with(&KEY_FLAGS);
    let tournament = Tournament::create(&server, &["bo"], json!({}));
    // Ann's only name so far is one that the tournament has numbered.
    enter(&server, &tournament, "ann", json!({"name": "BO", "add_number": true}));
    rename(&server, &tournament, "ann", "Annie");
    rename(&server, &tournament, "bo", "Robert");
    for method in ["PUT", "DELETE", "PUT"] {
        let route = tournament.route(method, "/players/bo");
        assert_eq!(server.call_as(&user_jwt("bo"), &route, Value::Null).0, 204);
    }
    let names =
        || ["ann", "bo"].map(|id| server.get_json(&format!("/v1/players/{id}"))["name"].take());
    assert_eq!(names(), ["BO 2", "BO"]);
    let tournament = tournament.start(&server);
    Tournament::play(&server, &tournament.round(&server, 0)[0]);
    assert_eq!(server.archive(1)[0]["players"][1]["name"], "Robert");
    // Ann has now signed in, with a JWT that has her name.
    assert_eq!(names(), ["ANN", "BO"]);
}

#[test]
fn a_series_sums_its_tournaments_and_only_its_organiser_continues_it() {
    let server = Server::with(&KEY_FLAGS);
    let create = |organiser, follows: Option<&String>| {
        let body = json!({"name": "Friday", "system": "round-robin", "follows": follows,
            "rules": {"clock": {"initial_ms": 600_000}}});
        server.call_as(&user_jwt(organiser), "POST /v1/tournaments", body)
    };
    let mut ids = Vec::<String>::new();
    for entrants in [["bo", "cy"], ["ann", "bo"], ["bo", "di"], ["ed", "flo"]] {
        let tournament = Tournament { id: text(&create("org", ids.first()).1["id"]).into() };
        for id in entrants {
            enter(&server, &tournament, id, json!({"name": format!("{id}{}", ids.len())}));
        }
        ids.push(tournament.id.clone());
        if ids.len() < 4 {
            let tournament = tournament.start(&server);
            Tournament::play(&server, &tournament.round(&server, 0)[0]);
        }
    }
    server.archive(3);
    server.as_host("DELETE /v1/players/di", Value::Null);
    let expected = json!({"tournaments": ids, "standings": [
        {"player": "bo", "name": "bo2", "rank": 1, "points": 2.0, "played": 3},
        {"player": "ann", "name": "ann1", "rank": 2, "points": 1.0, "played": 1},
        {"player": "cy", "name": "cy0", "rank": 3, "points": 0.0, "played": 1},
    ]});
    for id in &ids {
        assert_eq!(server.get_json(&format!("/v1/tournaments/{id}/series")), expected);
    }
    rename(&server, &Tournament { id: ids[0].clone() }, "bo", "Robert");
    let series = server.get_json(&format!("/v1/tournaments/{}/series", ids[0]));
    assert_eq!(series["standings"][0]["name"], "Robert");
    assert_refused(&create("bo", ids.last()).1, "not_allowed", Some("follows"));
}

#[test]
fn a_public_tournament_does_not_lead_strangers_to_a_private_one() {
    let server = Server::with(&KEY_FLAGS);
    let public = Tournament::create(&server, &[], json!({"public": true}));
    let private = Tournament::create(&server, &[], json!({"follows": public.id}));
    let count = |credential: &str, asked: &Tournament| {
        let series = server.call_as(credential, &asked.route("GET", "/series"), Value::Null).1;
        series["tournaments"].as_array().unwrap().len()
    };
    let stranger = user_jwt("ann");
    assert_eq!(
        [count(&stranger, &public), count(&stranger, &private), count(API_KEY, &public)],
        [1, 2, 2]
    );
}

#[test]
fn using_up_a_players_names_neither_shields_them_nor_keeps_them_out() {
    let server = Server::with(&KEY_FLAGS);
    let first = Tournament::create(&server, &["bo"], json!({}));
    let statuses =
        Vec::from_iter((0..101).map(|n| rename(&server, &first, "bo", &n.to_string()).0));
    assert_eq!(statuses[99..], [204, 409]);

    let second = Tournament::create(&server, &[], json!({}));
    for id in ["ann", "bo"] {
        assert_eq!(enter(&server, &second, id, json!({"name": "Rude", "add_number": true})).0, 204);
    }
    assert_eq!(rename(&server, &second, "bo", "Robert").0, 204);
    assert_eq!(column(&second.until(&server, |_| true), "name"), json!(["Rude", "Robert"]));
}

#[test]
fn a_series_has_at_most_100_tournaments() {
    let server = Server::with(&KEY_FLAGS);
    let first = Tournament::create(&server, &[], json!({}));
    let body =
        json!({"name": "Cup", "system": "round-robin", "rules": rated(), "follows": first.id});
    let answers = [(); 100].map(|()| server.call_as(API_KEY, "POST /v1/tournaments", body.clone()));
    assert_eq!((answers[98].0, &answers[99].1["why"]), (201, &json!("series_full")));
}

#[test]
fn a_rated_swiss_is_seeded_by_rating() {
    let server = Server::with(&KEY_FLAGS);
    let body = json!({"rules": rated()});
    let qualifier = Tournament::create(&server, &["bo", "cy"], body).start(&server);
    Tournament::play(&server, &qualifier.round(&server, 0)[0]);
    server.archive(1);
    for _ in 0..5 {
        let body = json!({"system": "swiss", "rounds": 3, "rules": rated()});
        let swiss = Tournament::create(&server, &["cy", "ann", "bo"], body).start(&server);
        let round = swiss.until(&server, |_| true)["rounds"][0].take();
        let players = round["games"][0]["players"].as_array().unwrap().iter().map(text);
        assert_eq!(
            (text(&round["bye"]), BTreeSet::from_iter(players)),
            ("cy", ["ann", "bo"].into())
        );
    }
}
