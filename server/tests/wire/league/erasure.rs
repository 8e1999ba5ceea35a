//! An erased player disappears from every response at once, and from the store's files soon after.

use serde_json::{Value, json};

use super::sqlite_server::SqliteServer;
use super::{SEAT_1_WINS, join, text};
use crate::harness::{
    API_KEY, Client, GuestData, KEY_FLAGS, Server, Signal, Tournament, files_contain, guest,
};
use crate::harness::{mark, play, until, user_jwt};

pub(super) fn is_in_files(server: &SqliteServer, text: &str) -> bool {
    files_contain(server.folder.path(), text)
}

#[test]
fn nothing_shows_an_erased_guest_and_no_file_keeps_them() {
    let mut server = SqliteServer::with(&[]);
    let mut guest_data = GuestData::create(&server);
    assert_eq!(
        (guest_data.visible_on(&server), guest_data.in_files(server.folder.path())),
        ([true; 3], [true; 3])
    );

    guest_data.erase(&server);
    assert_eq!(guest_data.opponent.next_of("retired")["status"]["winner"], 2);
    guest_data.sockets.drain(..).for_each(|socket| socket.expect_eventual_close(1013));
    assert_eq!(guest_data.visible_on(&server), [false; 3]);
    let state = server.join(&guest_data.invitation).state().clone();
    assert_eq!((&state["game"], state["seats"].as_array().unwrap().len()), (&json!(0), 1));
    until("the files are clear", || guest_data.in_files(server.folder.path()) == [false; 3]);

    server.restart(Signal::KILL, SqliteServer::remove_index);
    assert_eq!(
        (guest_data.visible_on(&server), guest_data.in_files(server.folder.path())),
        ([false; 3], [false; 3])
    );
    let hello = server.connect().ask(json!({"type": "hello", "credential": guest_data.credential}));
    assert_eq!((&hello["code"], &hello["why"]), (&json!("bad_token"), &json!("erased")));
    let (status, refusal) =
        server.call_as(&guest_data.credential, "GET /v1/tournaments", Value::Null);
    assert_eq!((status, &refusal["why"]), (401, &json!("erased")));
    let entry = Tournament::create(&server, &[], json!({}))
        .route("PUT", &format!("/players/{}", guest_data.id));
    let seats = json!({"seats": [{"player": guest_data.id}, {}]});
    for (route, body) in [(entry.as_str(), json!({})), ("POST /v1/rooms", seats)] {
        let (status, refusal) = server.call_as(API_KEY, route, body);
        assert_eq!((status, &refusal["why"]), (400, &json!("erased")), "{route}");
    }
}

#[test]
fn an_erasure_is_finished_after_a_kill() {
    let mut server = SqliteServer::with(&[]);
    let guest_data = GuestData::create(&server);
    guest_data.erase(&server);
    server.restart(Signal::KILL, |_| {});
    assert_eq!(guest_data.visible_on(&server), [false; 3]);
    until("the files are clear", || guest_data.in_files(server.folder.path()) == [false; 3]);
}

#[test]
fn the_store_in_memory_hides_them_too() {
    let server = Server::with(&KEY_FLAGS);
    let mut guest_data = GuestData::create(&server);
    guest_data.erase(&server);
    guest_data.sockets.drain(..).for_each(|socket| socket.expect_eventual_close(1013));
    assert_eq!(guest_data.visible_on(&server), [false; 3]);
}

#[test]
fn many_erased_players_leave_nothing_in_sqlite_pages_that_have_split() {
    let mut server = SqliteServer::with(&["--limits", "off"]);
    let ids = Vec::from_iter((0..120).map(|number| format!("zacharias{number}")));
    let play = |id: &String| {
        let (mut players, _) = server.game_between([id, "bo"], json!({}));
        players[0].act(json!({"type": "chat", "text": format!("I am {id}")}));
        players[0].room().to_owned()
    };
    for (number, (id, room)) in ids.iter().zip(Vec::from_iter(ids.iter().map(play))).enumerate() {
        server.as_host(&format!("DELETE /v1/players/{id}"), Value::Null);
        if number % 2 == 0 {
            server.as_host(&format!("DELETE /v1/rooms/{room}"), Value::Null);
        }
    }
    until("the files are clear", || !is_in_files(&server, "zacharias"));
    server.stop(Signal::TERM);
    assert!(is_in_files(&server, r#""player":"bo""#) && !is_in_files(&server, "zacharias"));
}

#[test]
fn opponents_keep_their_games_and_a_sites_user_comes_back_as_someone_new() {
    let server = Server::with(&KEY_FLAGS);
    let (mut ended, _) = server.game_between(["ann", "bo"], json!({"rules": {"undo": "free"}}));
    play(&mut ended, &SEAT_1_WINS);
    server.archive(1);
    assert_eq!(server.call_as(&user_jwt("ann"), "DELETE /v1/players/ann", Value::Null).0, 204);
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
    server.game_between(["ann", "bo"], json!({}));
    assert_eq!(server.as_host("GET /v1/players/ann/games", Value::Null)["games"], json!([]));
}

/// Wins a one-player game `count` times, undoing each win, so that each adds a record to the
/// archive.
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
fn erasure_deletes_solo_games_and_frees_their_space_but_cursors_still_work() {
    let mut server = SqliteServer::with(&["--limits", "off", "--max-store", "64MiB"]);
    let (credential, id) = guest(1);
    let body = json!({"rules": {"players": 1}, "seats": [{"player": id}], "start_within_ms": 1});
    let hosted = server.as_host("POST /v1/rooms", body)["game_id"].clone();
    server.archive(1);
    win_alone(&mut server.connect_as(&credential), 200);
    server.archive(201);
    let cursor = server.as_host("GET /v1/games", Value::Null)["next"].clone();
    until("the store has grown", || server.metric("inarow_store_bytes") > 800_000.0);

    server.as_host(&format!("DELETE /v1/players/{id}"), Value::Null);
    until("the space is free", || server.metric("inarow_store_bytes") < 400_000.0);
    let later = server.quick_game(["ann", "bo"]);
    for _ in 0..2 {
        let ids = Vec::from_iter(server.archive(2).into_iter().map(|record| record["id"].clone()));
        assert_eq!(json!(ids), json!([hosted, later]));
        let page = server.as_host(&format!("GET /v1/games?after={}", text(&cursor)), Value::Null);
        assert_eq!(page["games"][0]["id"], later);
        assert_eq!(server.metric("inarow_archive_records"), 2.0);
        server.restart(Signal::TERM, SqliteServer::remove_index);
    }
}

#[test]
fn a_player_has_only_so_many_names_and_can_still_play() {
    let server = Server::with(&KEY_FLAGS);
    let ((credential, id), tournament) = (guest(1), Tournament::create(&server, &[], json!({})));
    let route = tournament.route("PUT", &format!("/players/{id}"));
    let enter = |number| server.call_as(&credential, &route, json!({"name": format!("N{number}")}));
    assert!((0..100).all(|number| enter(number).0 == 204));
    let (status, refusal) = enter(100);
    assert_eq!((status, &refusal["why"], enter(7).0), (409, &json!("too_many_names"), 204));

    let mut player = server.connect_as(&credential);
    player.act(json!({"type": "create", "name": "Another", "rules": {"players": 1}}));
    player.act(json!({"type": "resign"}));
    assert_eq!(server.archive(1)[0]["players"][0]["name"], "N7");
}

#[test]
fn many_tournaments_forget_their_organiser_a_few_at_a_time_and_end_as_a_rebuilt_index_has_them() {
    let mut server = SqliteServer::with(&["--limits", "off"]);
    let ann = user_jwt("ann");
    let organise = |server: &SqliteServer| {
        let rules = json!({"clock": {"initial_ms": 60_000}});
        let body = json!({"name": "Cup", "system": "round-robin", "public": true, "rules": rules});
        let (status, created) = server.call_as(&ann, "POST /v1/tournaments", body);
        assert_eq!(status, 201);
        format!("/v1/tournaments/{}", text(&created["id"]))
    };
    // Her oldest tournaments are cleaned up last, and meanwhile must not count against her new profile.
    let mut routes = Vec::from_iter((0..4).map(|_| organise(&server)));
    for _ in 0..80 {
        routes.push(organise(&server));
        server.call_as(&ann, &format!("DELETE {}", routes.last().unwrap()), Value::Null);
    }
    routes.push(organise(&server));

    assert_eq!(server.call_as(&ann, "DELETE /v1/players/ann", Value::Null).0, 204);
    (0..5).for_each(|_| drop(organise(&server)));
    let show =
        |server: &SqliteServer| Vec::from_iter(routes.iter().map(|route| server.get_json(route)));
    let is_forgotten =
        |tournament: &Value| tournament["state"] == "finished" && tournament["organiser"].is_null();
    until("all have forgotten her", || {
        let tournaments = show(&server);
        tournaments.iter().all(is_forgotten)
            && tournaments[4..84].iter().all(|it| it["version"] == tournaments[83]["version"])
    });
    let (before, own) =
        (show(&server), server.as_host("GET /v1/players/ann/tournaments", Value::Null));
    assert_eq!(own["tournaments"].as_array().unwrap().len(), 5);

    server.restart(Signal::KILL, SqliteServer::remove_index);
    until("the new index agrees", || show(&server) == before);
    assert_eq!(server.get_json("/v1/tournaments")["tournaments"], own["tournaments"]);
}
