//! Tournaments over their routes, and through real crashes.

use serde_json::{Value, json};

use super::{join, text};
use crate::harness::{API_KEY, KEY_FLAGS, Server, Tournament, assert_refused, user_jwt};

fn body() -> Value {
    json!({"name": " Friday ", "system": "swiss", "rounds": 3, "rules": {"clock": {"initial_ms": 60_000}}})
}

fn points_by_player(shown: &Value) -> Value {
    shown["standings"]
        .as_array()
        .unwrap()
        .iter()
        .map(|it| json!([it["player"], it["points"]]))
        .collect()
}

fn is_finished(shown: &Value) -> bool {
    shown["state"] == "finished"
}

#[test]
fn a_player_organises_and_others_enter_play_and_follow() {
    let server = Server::with(&KEY_FLAGS);
    let (status, created) = server.call_as(&user_jwt("org"), "POST /v1/tournaments", body());
    let tournament = Tournament { id: text(&created["id"]).into() };
    let ask = |id: &str, method, rest: &str| {
        server.call_as(&user_jwt(id), &tournament.route(method, rest), Value::Null).0
    };
    assert_eq!(
        [status, ask("ann", "PUT", "/players/ann"), ask("org", "POST", "/start")],
        [201, 204, 409]
    );
    assert_eq!([ask("bo", "PUT", "/players/bo"), ask("cy", "PUT", "/players/cy")], [204; 2]);
    assert_eq!(
        [ask("org", "DELETE", "/players/cy"), ask("org", "DELETE", "/players/cy")],
        [204, 404]
    );
    assert_eq!(ask("cy", "PUT", "/players/cy"), 409);
    let open = tournament.until(&server, |_| true);
    assert_eq!(
        (ask("ann", "PUT", "/players/ann"), tournament.until(&server, |_| true)),
        (204, open.clone())
    );
    let settings = &open["settings"];
    assert_eq!(
        json!([open["name"], open["organiser"], settings["break_ms"], settings["rules"]["undo"]]),
        json!(["Friday", "org", 10_000, "off"])
    );
    assert_eq!(server.get_json("/v1/players/ann")["name"], "ANN");

    assert_eq!([ask("org", "POST", "/start"), ask("org", "POST", "/start")], [204, 409]);
    let game = tournament.until(&server, |_| true)["rounds"][0]["games"][0].take();
    assert_eq!(
        server.connect_as(&user_jwt("org")).ask(join(text(&game["room"])))["code"],
        "room_full"
    );
    assert_eq!(server.watch(text(&game["room"])).state()["tournament"], tournament.id);
    Tournament::play(&server, &game);
    assert_eq!(
        points_by_player(&tournament.until(&server, is_finished)),
        json!([["ann", 1.0], ["bo", 0.0]])
    );

    let record = format!("GET /v1/games/{}", text(&game["game_id"]));
    let tournaments =
        [server.call(&record, &[], ""), server.call_as(&user_jwt("bo"), &record, Value::Null)]
            .map(|(_, it)| it["tournament"].clone());
    assert_eq!(tournaments, [Value::Null, json!(tournament.id)]);
    assert_eq!(server.get_json("/v1/players/ann/games")["games"][0]["id"], game["game_id"]);
    let listed = |id: &str| {
        server.as_host(&format!("GET /v1/players/{id}/tournaments"), Value::Null)["tournaments"][0]
            ["id"]
            .clone()
    };
    assert_eq!(
        ["org", "bo", "cy"].map(listed),
        [json!(tournament.id), json!(tournament.id), Value::Null]
    );
    assert_eq!(server.get_json("/v1/tournaments"), json!({"tournaments": [], "next": null}));
}

#[test]
fn a_bad_request_names_its_field() {
    let server = Server::with(&KEY_FLAGS);
    for (field, value, code, fault) in [
        ("name", json!("\u{200b}"), "bad_request", "name"),
        ("name", json!("x".repeat(65)), "bad_request", "name"),
        ("system", json!("knockout"), "bad_request", "system"),
        ("rounds", Value::Null, "bad_request", "rounds"),
        ("rounds", json!(21), "bad_request", "rounds"),
        ("games_per_pairing", json!(3), "bad_request", "games_per_pairing"),
        ("start_within_ms", json!(9999), "bad_request", "start_within_ms"),
        ("starts_at", json!(1_800_000_000), "bad_request", "starts_at"),
        ("starts_at", json!("19:30"), "bad_request", "starts_at"),
        ("follows", json!("last week"), "bad_request", "follows"),
        ("follows", json!("0".repeat(24)), "not_found", "follows"),
        ("prize", json!(1), "bad_request", "prize"),
        ("rules", json!({}), "bad_rules", "rules.clock"),
        ("rules", json!({"players": 3, "clock": {"initial_ms": 1}}), "bad_rules", "rules.players"),
    ] {
        let mut body = body();
        body[field] = value;
        assert_refused(
            &server.call_as(&user_jwt("org"), "POST /v1/tournaments", body).1,
            code,
            Some(fault),
        );
    }
    let tournament = Tournament::create(&server, &[], json!({}));
    for (query, field) in [("?after=x", "after"), ("?wait=1h", "wait"), ("?format=psq", "format")] {
        assert_refused(
            &server.call(&tournament.route("GET", query), &[], "").1,
            "bad_request",
            Some(field),
        );
    }
    assert_eq!(server.get("/v1/tournaments/cup").status(), 404);
}

#[test]
fn an_organiser_has_five_unfinished_even_by_asking_at_once() {
    let server = Server::with(&KEY_FLAGS);
    let mut public = body();
    public["public"] = true.into();
    let address = server.address();
    let create = || {
        Server::call_at(
            address,
            "POST /v1/tournaments",
            &[("authorization", &format!("Bearer {}", user_jwt("org")))],
            &public.to_string(),
        )
    };
    let answers = std::thread::scope(|scope| {
        [(); 12].map(|()| scope.spawn(create)).map(|it| it.join().unwrap())
    });
    assert_eq!(answers.iter().filter(|(status, _)| *status == 201).count(), 5);
    assert!(
        answers
            .iter()
            .all(|(status, answer)| *status == 201 || answer["why"] == "too_many_tournaments")
    );

    let listed = server.get_json("/v1/tournaments")["tournaments"].take();
    assert_eq!(listed.as_array().unwrap().len(), 5);
    server.as_host(&format!("DELETE /v1/tournaments/{}", text(&listed[0]["id"])), Value::Null);
    assert_eq!(create().0, 201);
}

#[test]
fn those_who_may_not_play_may_not_organise_or_enter() {
    let server = Server::with(&[&KEY_FLAGS[..], &["--require-jwt"]].concat());
    server.as_host("PUT /v1/admin/bans", json!({"player": "eve"}));
    let tournament = Tournament::create(&server, &[], json!({}));
    for (credential, status) in [(format!("g_{:022}", 0), 401), (user_jwt("eve"), 403)] {
        let id = server.connect().ask(json!({"type": "hello", "credential": credential}))["player"]
            .take();
        let entry = tournament.route("PUT", &format!("/players/{}", id.as_str().unwrap_or("eve")));
        assert_eq!(server.call_as(&credential, "POST /v1/tournaments", body()).0, status);
        assert_eq!(server.call_as(&credential, &entry, json!({})).0, status);
    }
    assert_eq!(
        server.call_as(API_KEY, &tournament.route("PUT", "/players/fay"), json!({"name": "Fay"})).0,
        204
    );
}

#[test]
fn an_erased_entrant_is_withdrawn_and_loses_their_name() {
    let server = Server::with(&KEY_FLAGS);
    let tournament = Tournament::create(
        &server,
        &["ann", "bo"],
        json!({"games_per_pairing": 2, "break_ms": 600_000}),
    )
    .start(&server);
    Tournament::play(&server, &tournament.round(&server, 0)[0]);
    tournament.until(&server, |shown| shown["next_round_at"].is_u64());
    server.as_host("DELETE /v1/players/ann", Value::Null);

    let shown = tournament.until(&server, is_finished);
    assert_eq!(points_by_player(&shown), json!([[null, 1.0], ["bo", 1.0]]));
    let walkover = json!({"room": null, "game_id": null, "players": ["bo", null],
        "entrants": [1, 0], "points": [1.0, 0.0], "forfeit": true});
    assert_eq!(
        (&shown["rounds"][1]["games"][0], text(&shown["standings"][0]["name"])),
        (&walkover, "Deleted player")
    );
    assert_eq!(
        server.as_host("GET /v1/players/ann/tournaments", Value::Null)["tournaments"],
        json!([])
    );
}

#[test]
fn a_standing_says_why_its_entrant_is_out() {
    let server = Server::with(&KEY_FLAGS);
    let settings = json!({"start_within_ms": 1, "break_ms": 0});
    let statuses = |shown: &Value| -> Value {
        let standings = shown["standings"].as_array().unwrap().iter();
        standings.map(|it| json!([it["player"], it["status"], it["withdrawn"]])).collect()
    };
    let missed = Tournament::create(&server, &["ann", "bo", "cy", "di"], settings).start(&server);
    let absent = ["ann", "bo", "cy", "di"].map(|id| json!([id, "absent", true]));
    assert_eq!(statuses(&missed.until(&server, is_finished)), json!(absent));

    let tournament =
        Tournament::create(&server, &["ann", "bo", "cy", "di"], json!({})).start(&server);
    server.call_as(&user_jwt("bo"), &tournament.route("DELETE", "/players/bo"), Value::Null);
    server.as_host(&tournament.route("DELETE", "/players/cy"), Value::Null);
    assert_eq!(
        statuses(&tournament.until(&server, |_| true)),
        json!([
            ["ann", "playing", false],
            ["bo", "withdrawn", true],
            ["cy", "removed", true],
            ["di", "playing", false]
        ])
    );
}

#[test]
fn a_tournament_goes_on_through_kills_in_and_between_its_rounds() {
    let mut server = Server::with_sqlite(&KEY_FLAGS);
    let tournament =
        Tournament::create(&server, &["ann", "bo", "cy", "di"], json!({"break_ms": 300}))
            .start(&server);
    for index in 0..3 {
        let games = tournament.round(&server, index);
        for game in &games {
            Tournament::play(&server, game);
            server.restart();
        }
        let rooms = |games: &[Value]| Vec::from_iter(games.iter().map(|game| game["room"].clone()));
        assert_eq!(rooms(&tournament.round(&server, index)), rooms(&games));
    }
    assert_eq!(
        points_by_player(&tournament.until(&server, is_finished)),
        json!([["ann", 3.0], ["bo", 2.0], ["cy", 1.0], ["di", 0.0]])
    );
    server.archive(6);
}

#[test]
fn the_host_can_take_a_public_tournament_off_the_list_whatever_its_state() {
    let server = Server::with(&KEY_FLAGS);
    let mut public = body();
    public["public"] = true.into();
    let tournaments = ["ann", "bo", "cy"].map(|id| {
        let tournament = Tournament {
            id: text(
                &server.call_as(&user_jwt(id), "POST /v1/tournaments", public.clone()).1["id"],
            )
            .into(),
        };
        for id in ["di", "ed"] {
            server.as_host(&tournament.route("PUT", &format!("/players/{id}")), Value::Null);
        }
        tournament.start(&server)
    });
    let listed = || server.get_json("/v1/tournaments")["tournaments"].as_array().unwrap().len();
    assert_eq!(
        (
            server.call_as(&user_jwt("ann"), &tournaments[0].route("DELETE", ""), Value::Null).0,
            listed()
        ),
        (204, 3)
    );
    for (tournament, left) in tournaments.iter().zip([2, 1]) {
        let end = || server.call_as(API_KEY, &tournament.route("DELETE", ""), Value::Null).0;
        assert_eq!((end(), end(), listed()), (204, 409, left));
    }
    server.as_host("DELETE /v1/players/cy", Value::Null);
    assert_eq!(listed(), 0);
}
