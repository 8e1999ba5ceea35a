//! An erased player leaves every answer at once, and the store's files soon after.

use serde_json::{Value, json};

use super::site::Site;
use super::{TOP_ROW, expect_close_in_the_end, join, text};
use crate::harness::{API_KEY, Client, Cup, KEYS, Server, Signal, Traces, files_hold, guest};
use crate::harness::{mark, play, until, user};

pub(super) fn is_in_files(site: &Site, text: &str) -> bool {
    files_hold(site.folder.path(), text)
}

#[test]
fn nothing_shows_an_erased_guest_and_no_file_keeps_them() {
    let mut site = Site::with(&[]);
    let mut traces = Traces::leave(&site);
    assert_eq!(
        (traces.shown_by(&site), traces.in_files(site.folder.path())),
        ([true; 3], [true; 3])
    );

    traces.erase(&site);
    assert_eq!(traces.opponent.next_of("retired")["status"]["winner"], 2);
    traces.sockets.drain(..).for_each(|socket| expect_close_in_the_end(socket, 1013));
    assert_eq!(traces.shown_by(&site), [false; 3]);
    let state = site.join(&traces.invitation).state().clone();
    assert_eq!((&state["game"], state["seats"].as_array().unwrap().len()), (&json!(0), 1));
    until("the files are clear", || traces.in_files(site.folder.path()) == [false; 3]);

    site.restart(Signal::KILL, Site::remove_index);
    assert_eq!(
        (traces.shown_by(&site), traces.in_files(site.folder.path())),
        ([false; 3], [false; 3])
    );
    let hello = site.connect().ask(json!({"type": "hello", "credential": traces.credential}));
    assert_eq!((&hello["code"], &hello["why"]), (&json!("bad_token"), &json!("erased")));
    let (status, refusal) = site.call_as(&traces.credential, "GET /v1/tournaments", Value::Null);
    assert_eq!((status, &refusal["why"]), (401, &json!("erased")));
    let entry = Cup::of(&site, &[], json!({})).route("PUT", &format!("/players/{}", traces.id));
    let seats = json!({"seats": [{"player": traces.id}, {}]});
    for (route, body) in [(entry.as_str(), json!({})), ("POST /v1/rooms", seats)] {
        let (status, refusal) = site.call_as(API_KEY, route, body);
        assert_eq!((status, &refusal["why"]), (400, &json!("erased")), "{route}");
    }
}

#[test]
fn an_erasure_is_finished_after_a_kill() {
    let mut site = Site::with(&[]);
    let traces = Traces::leave(&site);
    traces.erase(&site);
    site.restart(Signal::KILL, |_| {});
    assert_eq!(traces.shown_by(&site), [false; 3]);
    until("the files are clear", || traces.in_files(site.folder.path()) == [false; 3]);
}

#[test]
fn the_store_in_memory_hides_them_too() {
    let server = Server::with(&KEYS);
    let mut traces = Traces::leave(&server);
    traces.erase(&server);
    traces.sockets.drain(..).for_each(|socket| expect_close_in_the_end(socket, 1013));
    assert_eq!(traces.shown_by(&server), [false; 3]);
}

#[test]
fn a_crowd_leaves_no_trace_in_pages_that_have_split() {
    let mut site = Site::with(&["--limits", "off"]);
    let ids = Vec::from_iter((0..120).map(|number| format!("zacharias{number}")));
    let play = |id: &String| {
        let (mut players, _) = site.game_of([id, "bo"], json!({}));
        players[0].act(json!({"type": "chat", "text": format!("I am {id}")}));
        players[0].room().to_owned()
    };
    for (number, (id, room)) in ids.iter().zip(Vec::from_iter(ids.iter().map(play))).enumerate() {
        site.as_host(&format!("DELETE /v1/players/{id}"), Value::Null);
        if number % 2 == 0 {
            site.as_host(&format!("DELETE /v1/rooms/{room}"), Value::Null);
        }
    }
    until("the files are clear", || !is_in_files(&site, "zacharias"));
    site.stop(Signal::TERM);
    assert!(is_in_files(&site, r#""player":"bo""#) && !is_in_files(&site, "zacharias"));
}

#[test]
fn opponents_keep_their_games_and_a_sites_user_comes_back_as_someone_new() {
    let server = Server::with(&KEYS);
    let (mut ended, _) = server.game_of(["ann", "bo"], json!({"rules": {"undo": "free"}}));
    play(&mut ended, &TOP_ROW);
    server.archive(1);
    assert_eq!(server.call_as(&user("ann"), "DELETE /v1/players/ann", Value::Null).0, 204);
    let [ann, mut bo] = ended;
    assert_eq!(bo.next_of("redacted")["lineup"][0]["name"], "Deleted player");
    assert_eq!(bo.next_of("unseated")["seat"], 1);
    let resume = json!({"type": "join", "room": bo.room(), "watch": true, "since": bo.seq()});
    let mut was_offline = server.connect();
    assert_eq!(was_offline.ask(resume)["state"], Value::Null);
    assert_eq!(was_offline.next_of("redacted")["lineup"][0]["name"], "Deleted player");
    let back = json!({"type": "join", "room": ann.room(), "token": ann.token()});
    assert_eq!(server.connect().ask(back)["code"], "bad_token");
    assert_eq!(server.get("/v1/players/ann").status(), 404);
    assert_eq!(server.call_as(API_KEY, "DELETE /v1/players/nobody", Value::Null).0, 404);
    let from_log = server.get_json(&format!("/v1/rooms/{}/games/1", bo.room()));
    let listed = server.as_host("GET /v1/players/bo/games", Value::Null)["games"][0].clone();
    for record in [from_log, listed, server.archive(1).remove(0)] {
        let gone =
            json!({"seat": 1, "side": 1, "name": "Deleted player", "player": null, "score": 1.0});
        assert_eq!((&record["players"][0], &record["move_count"]), (&gone, &json!(5)));
    }

    let mut again = server.enter_as("ann", join(bo.room()));
    again.act(json!({"type": "chat", "text": "new here"}));
    let state = &server.snapshot(bo.room())["state"];
    let names =
        [&state["seats"][0]["name"], &state["chat"][0]["author"], &state["lineup"][0]["name"]];
    assert_eq!(names, ["ANN", "ANN", "Deleted player"]);
    server.game_of(["ann", "bo"], json!({}));
    assert_eq!(server.as_host("GET /v1/players/ann/games", Value::Null)["games"], json!([]));
}

/// Wins `count` times alone, taking each win back, in a room that is never used again.
fn win_alone(player: &mut Client, count: usize) {
    let rules = json!({"players": 1, "size": 30, "win_length": 2, "undo": "free"});
    player.act(json!({"type": "create", "rules": rules}));
    for (row, col) in (0..15).flat_map(|row| (0..15).map(move |col| (2 * row, 2 * col))) {
        player.act(mark(row, col));
    }
    for _ in 0..count {
        assert_eq!(player.act(mark(0, 1))["status"]["state"], "won");
        assert_eq!(player.act(json!({"type": "offer", "what": "undo"}))["type"], "undone");
    }
}

#[test]
fn games_alone_go_with_their_player_and_give_their_space_back_but_spoil_no_cursor() {
    let mut site = Site::with(&["--limits", "off", "--max-store", "64MiB"]);
    let (credential, id) = guest(1);
    let body = json!({"rules": {"players": 1}, "seats": [{"player": id}], "start_within_ms": 1});
    let hosted = site.as_host("POST /v1/rooms", body)["game_id"].clone();
    site.archive(1);
    win_alone(&mut site.greet(&credential), 200);
    site.archive(201);
    let cursor = site.as_host("GET /v1/games", Value::Null)["next"].clone();
    until("the store has grown", || site.metric("inarow_store_bytes") > 800_000.0);

    site.as_host(&format!("DELETE /v1/players/{id}"), Value::Null);
    until("the space is free", || site.metric("inarow_store_bytes") < 400_000.0);
    let later = site.quick_game(["ann", "bo"]);
    for _ in 0..2 {
        let ids = Vec::from_iter(site.archive(2).into_iter().map(|record| record["id"].clone()));
        assert_eq!(json!(ids), json!([hosted, later]));
        let page = site.as_host(&format!("GET /v1/games?after={}", text(&cursor)), Value::Null);
        assert_eq!(page["games"][0]["id"], later);
        assert_eq!(site.metric("inarow_archive_records"), 2.0);
        site.restart(Signal::TERM, Site::remove_index);
    }
}

#[test]
fn a_player_has_only_so_many_names_and_can_still_play() {
    let server = Server::with(&KEYS);
    let ((credential, id), cup) = (guest(1), Cup::of(&server, &[], json!({})));
    let route = cup.route("PUT", &format!("/players/{id}"));
    let enter = |number| server.call_as(&credential, &route, json!({"name": format!("N{number}")}));
    assert!((0..100).all(|number| enter(number).0 == 204));
    let (status, refusal) = enter(100);
    assert_eq!((status, &refusal["why"], enter(7).0), (409, &json!("too_many_names"), 204));

    let mut player = server.greet(&credential);
    player.act(json!({"type": "create", "name": "Another", "rules": {"players": 1}}));
    player.act(json!({"type": "resign"}));
    assert_eq!(server.archive(1)[0]["players"][0]["name"], "N7");
}

#[test]
fn many_tournaments_forget_their_organiser_a_few_at_a_time_and_end_as_a_rebuilt_index_has_them() {
    let mut site = Site::with(&["--limits", "off"]);
    let ann = user("ann");
    let organise = |site: &Site| {
        let rules = json!({"clock": {"initial_ms": 60_000}});
        let body = json!({"name": "Cup", "system": "round-robin", "public": true, "rules": rules});
        let (status, created) = site.call_as(&ann, "POST /v1/tournaments", body);
        assert_eq!(status, 201);
        format!("/v1/tournaments/{}", text(&created["id"]))
    };
    // Her oldest tournaments are cleaned up last, and meanwhile must not count against her new profile.
    let mut routes = Vec::from_iter((0..4).map(|_| organise(&site)));
    for _ in 0..80 {
        routes.push(organise(&site));
        site.call_as(&ann, &format!("DELETE {}", routes.last().unwrap()), Value::Null);
    }
    routes.push(organise(&site));

    assert_eq!(site.call_as(&ann, "DELETE /v1/players/ann", Value::Null).0, 204);
    (0..5).for_each(|_| drop(organise(&site)));
    let show = |site: &Site| Vec::from_iter(routes.iter().map(|route| site.get_json(route)));
    let is_forgotten = |cup: &Value| cup["state"] == "finished" && cup["organiser"].is_null();
    until("all have forgotten her", || {
        let cups = show(&site);
        cups.iter().all(is_forgotten)
            && cups[4..84].iter().all(|it| it["version"] == cups[83]["version"])
    });
    let (before, own) = (show(&site), site.as_host("GET /v1/players/ann/tournaments", Value::Null));
    assert_eq!(own["tournaments"].as_array().unwrap().len(), 5);

    site.restart(Signal::KILL, Site::remove_index);
    until("the new index agrees", || show(&site) == before);
    assert_eq!(site.get_json("/v1/tournaments")["tournaments"], own["tournaments"]);
}
