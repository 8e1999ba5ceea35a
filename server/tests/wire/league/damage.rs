//! Damage to the ledger, a room or the index loses only the data that is damaged.

use std::fs;
use std::time::Duration;

use serde_json::{Value, json};

use super::sqlite_server::{PAGE_BYTES, SqliteServer};
use super::{SEAT_1_WINS, join, text};
use crate::harness::{
    API_KEY, KEY_FLAGS, Server, Signal, Tournament, play, sleep_for, until, user_jwt,
};

fn is_banned(server: &Server, id: &str) -> bool {
    server.connect().ask(json!({"type": "hello", "credential": user_jwt(id)}))["why"] == "banned"
}

/// Inserts facts, with valid checksums, directly into the SQLite file's ledger.
fn add_facts(server: &SqliteServer, facts: impl IntoIterator<Item = (String, Value)>) {
    let mut store = rusqlite::Connection::open(server.store()).unwrap();
    let transaction = store.transaction().unwrap();
    let mut insert =
        transaction.prepare("INSERT INTO ledger (key, checksum, body) VALUES (?, ?, ?)").unwrap();
    for (key, body) in facts {
        let checksum = crc32fast::hash(format!("{key}{body}").as_bytes()).cast_signed();
        insert.execute((key, checksum, body.to_string())).unwrap();
    }
    drop(insert);
    transaction.commit().unwrap();
}

#[test]
fn a_damaged_record_is_named_and_passed_over_with_the_index_and_without() {
    let mut server = SqliteServer::with(&[]);
    let ids = [(); 3].map(|()| server.quick_game(["ann", "bo"]));
    server.archive(3);
    server.as_host("PUT /v1/admin/bans", json!({"player": "eve"}));
    let key = format!("record.{}", text(&ids[1]));
    let sql = format!("UPDATE ledger SET body = replace(body, 'won', 'wan') WHERE key = '{key}'");
    for while_stopped in [
        &(|server: &SqliteServer| server.edit_store(&sql)) as &dyn Fn(&SqliteServer),
        &SqliteServer::remove_index,
    ] {
        server.restart(Signal::TERM, while_stopped);
        assert!(server.archive(2).iter().all(|record| record["id"] != ids[1]));
        assert_eq!(
            server.as_host("GET /v1/players/ann/games", Value::Null)["games"][1]["move_count"],
            0
        );
        assert!(server.log().contains(&key) && is_banned(&server, "eve"));
        assert_eq!(
            [server.damage_count("fact"), server.metric("inarow_archive_open_games")],
            [1.0, 0.0]
        );
    }
}

#[test]
fn a_tournament_goes_on_past_a_damaged_result() {
    let mut server = SqliteServer::with(&[]);
    let tournament =
        Tournament::create(&server, &["ann", "bo"], json!({"games_per_pairing": 2})).start(&server);
    Tournament::play(&server, &tournament.round(&server, 0)[0]);
    let second = tournament.round(&server, 1).remove(0);
    server.restart(Signal::TERM, |server| {
        server.edit_store("UPDATE ledger SET checksum = checksum + 1 WHERE key LIKE 'record.%'");
        server.remove_index();
    });
    Tournament::play(&server, &second);
    let shown = tournament.until(&server, |shown| shown["state"] == "finished");
    assert_eq!([0, 1].map(|n| shown["standings"][n]["points"].clone()), [1.0, 0.0]);
}

/// Corrupts the checksum of the first fact that matches the pattern `like`, and rebuilds the index.
fn damage_fact(server: &mut SqliteServer, like: &str) {
    server.restart(Signal::TERM, |server| {
        server.edit_store(&format!(
            "UPDATE ledger SET checksum = checksum + 1
            WHERE position = (SELECT min(position) FROM ledger WHERE key || body LIKE '{like}')"
        ));
        server.remove_index();
    });
}

fn points(shown: &Value) -> Vec<(Value, Value)> {
    let standings = shown["standings"].as_array().unwrap().iter();
    standings.map(|row| (row["player"].clone(), row["points"].clone())).collect()
}

#[test]
fn a_game_whose_registration_is_damaged_is_still_recorded_and_scored() {
    let mut server = SqliteServer::with(&[]);
    let tournament = Tournament::create(&server, &["ann", "bo"], json!({})).start(&server);
    let game = tournament.round(&server, 0).remove(0);
    damage_fact(&mut server, "game.%");
    assert_eq!(tournament.round(&server, 0)[0], game);
    Tournament::play(&server, &game);
    assert_eq!(points(&tournament.until(&server, |it| it["state"] == "finished"))[0].1, 1.0);

    let (players, id) = server.game_between(["cy", "di"], json!({}));
    damage_fact(&mut server, &format!("game.{}%", text(&id)));
    server.enter_as("di", join(players[1].room())).act(json!({"type": "resign"}));
    let record = server.archive(2).remove(1);
    let winner = &record["players"][0];
    assert_eq!(
        [&record["id"], &winner["player"], &winner["score"]],
        [&id, &json!("cy"), &json!(1.0)]
    );
}

#[test]
fn a_damaged_tournament_fact_gives_nobody_another_players_points() {
    for like in [r#"%"withdraw"%"#, r#"%"start"%"#, r#"%"enter"%"#, "erased.%"] {
        let mut server = SqliteServer::with(&[]);
        let tournament = Tournament::create(&server, &["bo", "ann", "di", "cy"], json!({}));
        server.as_host(&tournament.route("DELETE", "/players/ann"), Value::Null);
        server.as_host("DELETE /v1/players/di", Value::Null);
        let tournament = tournament.start(&server);
        Tournament::play(&server, &tournament.round(&server, 0)[0]);
        let before = points(&tournament.until(&server, |it| it["state"] == "finished"));
        damage_fact(&mut server, like);
        let after = tournament.until(&server, |_| true);
        assert_eq!((&after["state"], points(&after)), (&json!("finished"), before), "{like}");
    }
}

#[test]
fn a_damaged_round_costs_only_its_own_games() {
    let mut server = SqliteServer::with(&[]);
    let tournament = Tournament::create(&server, &["ann", "bo", "cy"], json!({})).start(&server);
    (0..2).for_each(|round| Tournament::play(&server, &tournament.round(&server, round)[0]));
    let last = tournament.round(&server, 2).remove(0);
    damage_fact(&mut server, "round.%");
    Tournament::play(&server, &last);
    let points = points(&tournament.until(&server, |it| it["state"] == "finished"));
    assert_eq!(points.iter().map(|(_, points)| points.as_f64().unwrap()).sum::<f64>(), 2.0);
}

#[test]
fn a_damaged_page_of_a_large_ledger_costs_only_its_facts() {
    let mut server = SqliteServer::with(&["--limits", "off"]);
    let ids = Vec::from_iter((0..30).map(|_| server.quick_game(["ann", "bo"])));
    server.archive(30);
    server.stop(Signal::TERM);
    // Make the store large. A small one is checked in full at start-up, and would be refused.
    server.edit_store(
        "INSERT INTO ledger (key, checksum, body) VALUES ('a.b', 0, printf('%17000000s', ''))",
    );
    let mut bytes = fs::read(server.store()).unwrap();
    let record = format!(r#""recorded","game":{{"id":{}"#, ids[15]);
    let has_record = |page: &&mut [u8]| memchr::memmem::find(page, record.as_bytes()).is_some();
    bytes.chunks_mut(PAGE_BYTES).filter(has_record).for_each(|page| page.fill(0));
    fs::write(server.store(), bytes).unwrap();

    for while_stopped in
        [&(|_: &SqliteServer| ()) as &dyn Fn(&SqliteServer), &SqliteServer::remove_index]
    {
        while_stopped(&server);
        server.start();
        server.wait_until_ready();
        let feed = server.as_host("GET /v1/games", Value::Null);
        let found = Vec::from_iter(feed["games"].as_array().unwrap().iter().map(|it| &it["id"]));
        assert!(found.len() > 20 && !found.contains(&&ids[15]) && found.contains(&&ids[29]));
        assert!(server.log().contains(text(&ids[15])) && server.damage_count("fact") > 1.0);
        server.stop(Signal::TERM);
    }
}

#[test]
fn a_changed_value_in_the_index_is_never_shown() {
    let mut server = SqliteServer::with(&[]);
    let tournament = Tournament::create(&server, &["ann", "bo"], json!({})).start(&server);
    Tournament::play(&server, &tournament.round(&server, 0)[0]);
    let before = tournament.until(&server, |it| it["state"] == "finished");
    server.restart(Signal::TERM, |server| {
        server.edit_index(|bytes| {
            let at = memchr::memmem::find(bytes, br#""ended":["#).unwrap() + 9;
            bytes[at] += 1;
        });
    });
    let show = || server.call_as(API_KEY, &tournament.route("GET", ""), Value::Null);
    assert_eq!(show().0, 503);
    until("the index is rebuilt", || show() == (200, before.clone()));
    assert_eq!(server.damage_count("index"), 1.0);
}

#[test]
fn a_ban_holds_even_if_nobody_waits_for_it() {
    let server = SqliteServer::with(&[]);
    add_facts(&server, [("ban.1".into(), json!({"type": "banned", "ban": {"player": "eve"}}))]);
    until("the ban holds", || is_banned(&server, "eve"));
}

#[test]
fn a_fact_from_a_newer_release_stops_the_server() {
    let mut server = SqliteServer::with(&[]);
    server.stop(Signal::TERM);
    add_facts(&server, [("medal.1".into(), json!({"type": "medal"}))]);
    let log = Server::startup_error(&["--store", server.store().to_str().unwrap()]);
    assert!(log.contains("newer release"), "{log}");

    let mut running = SqliteServer::with(&[]);
    add_facts(&running, [("medal.1".into(), json!({"type": "medal"}))]);
    assert_eq!(running.wait().code(), Some(1));
    assert!(running.log().contains("newer release"));
}

#[test]
fn a_damaged_room_ends_its_game_and_does_not_stop_an_erasure() {
    let mut server = SqliteServer::with(&[]);
    let (mut players, id) = server.game_between(["zacharias", "bo"], json!({}));
    play(&mut players, &SEAT_1_WINS[..3]);
    let room = players[0].room().to_owned();
    drop(players);
    server.restart(Signal::TERM, |server| {
        server
            .edit_store(r#"UPDATE entries SET checksum = 0 WHERE lines LIKE '%"row":0,"col":1%'"#);
    });
    let refusal = server.connect().ask(join(&room));
    assert!(refusal["code"] == "unavailable" && text(&refusal["message"]).contains(&room));
    assert!(server.log().contains(&format!("room {room} is damaged")));
    assert_eq!(server.damage_count("entry"), 1.0);

    server.as_host("DELETE /v1/players/zacharias", Value::Null);
    let record = server.archive(1).remove(0);
    assert_eq!((&record["id"], &record["status"]["reason"]), (&id, &json!("aborted")));
    assert_eq!(record["moves"], json!([[1, 0, 0], [2, 1, 0]]));
    until("the name has left the files", || !super::erasure::is_in_files(&server, "zacharias"));
}

#[test]
fn an_index_that_is_damaged_while_it_is_open_is_built_again() {
    let mut server = SqliteServer::with(&[]);
    server.quick_game(["ann", "bo"]);
    let records = server.archive(1);
    server.as_host("PUT /v1/admin/bans", json!({"player": "eve"}));
    server.restart(Signal::TERM, |_| {});
    let length = fs::metadata(server.index()).unwrap().len() as usize;
    let mut file = fs::File::options().write(true).open(server.index()).unwrap();
    std::io::Seek::seek(&mut file, std::io::SeekFrom::Start(PAGE_BYTES as u64)).unwrap();
    std::io::Write::write_all(&mut file, &vec![0; length - PAGE_BYTES]).unwrap();

    server.quick_game(["ann", "bo"]);
    assert!(is_banned(&server, "eve"));
    until("the index is rebuilt", || {
        let (status, page) = server.call_as(API_KEY, "GET /v1/games", Value::Null);
        status == 200 && page["games"][1].is_object()
    });
    assert_eq!(server.archive(2)[..1], records);
    assert!(server.log().contains(&format!("{} is damaged", server.index().display())));
}

#[test]
fn while_the_index_is_built_bans_and_erasures_hold_and_no_game_is_missed() {
    const WAIT: Duration = Duration::from_millis(1500);
    let mut server = SqliteServer::with(&[]);
    let room = server.enter_as("zacharias", json!({"type": "create"})).room().to_owned();
    server.as_host("PUT /v1/admin/bans", json!({"player": "eve"}));
    let body = json!({"start_within_ms": WAIT.as_millis() as u64});
    let tournament = Tournament::create(&server, &["ann", "bo"], body).start(&server);
    let game = tournament.round(&server, 0).remove(0);
    server.stop(Signal::KILL);

    // While the index's file cannot be created, the rebuild lasts as long as the test needs.
    server.remove_index();
    fs::create_dir(server.index()).unwrap();
    let digest = hex::encode(&<sha2::Sha256 as sha2::Digest>::digest("zacharias")[..16]);
    let erased = json!({"type": "erased", "digest": digest, "at": 4_000_000_000_000u64});
    add_facts(&server, [("erased.1".into(), erased)]);
    server.start();
    let _watcher = server.watch(text(&game["room"]));
    assert_eq!(server.get("/readyz").status(), 503);
    assert!(is_banned(&server, "eve"));
    assert!(!json!(server.history(&room)).to_string().to_lowercase().contains("zacharias"));
    server.as_host("PUT /v1/admin/bans", json!({"player": "mal"}));
    assert!(is_banned(&server, "mal"));
    server.quick_game(["cy", "di"]);
    sleep_for(WAIT);

    fs::remove_dir(server.index()).unwrap();
    server.wait_until_ready();
    Tournament::play(&server, &game);
    let shown = tournament.until(&server, |shown| shown["state"] == "finished");
    assert_eq!(shown["standings"][0]["points"], 1.0);
    server.archive(2);
}

#[test]
fn a_file_that_is_no_index_is_not_overwritten() {
    let notes = tempfile::NamedTempFile::new().unwrap();
    fs::write(&notes, "my notes").unwrap();
    let log = Server::startup_error(
        &[&KEY_FLAGS[..], &["--index", notes.path().to_str().unwrap()]].concat(),
    );
    assert!(log.contains("--index") && fs::read(&notes).unwrap() == b"my notes", "{log}");
}
