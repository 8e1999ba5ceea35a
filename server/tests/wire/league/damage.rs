//! Damage to the ledger, to a room or to the index costs only what is damaged.

use std::fs;
use std::time::Duration;

use serde_json::{Value, json};

use super::site::{PAGE_BYTES, Site};
use super::{TOP_ROW, join, text};
use crate::harness::{API_KEY, Cup, KEYS, Server, Signal, let_pass, play, until, user};

fn is_banned(server: &Server, id: &str) -> bool {
    server.connect().ask(json!({"type": "hello", "credential": user(id)}))["why"] == "banned"
}

/// Adds facts to a stopped server's ledger, with the checksums that a release would give them.
fn add_facts(site: &Site, facts: impl IntoIterator<Item = (String, Value)>) {
    let mut store = rusqlite::Connection::open(site.store()).unwrap();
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
    let mut site = Site::with(&[]);
    let ids = [(); 3].map(|()| site.quick_game(["ann", "bo"]));
    site.archive(3);
    site.as_host("PUT /v1/admin/bans", json!({"player": "eve"}));
    let key = format!("record.{}", text(&ids[1]));
    let sql = format!("UPDATE ledger SET body = replace(body, 'won', 'wan') WHERE key = '{key}'");
    for meanwhile in [&(|site: &Site| site.edit_store(&sql)) as &dyn Fn(&Site), &Site::remove_index]
    {
        site.restart(Signal::TERM, meanwhile);
        assert!(site.archive(2).iter().all(|record| record["id"] != ids[1]));
        assert_eq!(
            site.as_host("GET /v1/players/ann/games", Value::Null)["games"][1]["move_count"],
            0
        );
        assert!(site.log().contains(&key) && is_banned(&site, "eve"));
        assert_eq!([site.damage("fact"), site.metric("inarow_archive_open_games")], [1.0, 0.0]);
    }
}

#[test]
fn a_tournament_goes_on_past_a_damaged_result() {
    let mut site = Site::with(&[]);
    let cup = Cup::of(&site, &["ann", "bo"], json!({"games_per_pairing": 2})).start(&site);
    Cup::play(&site, &cup.round(&site, 0)[0]);
    let second = cup.round(&site, 1).remove(0);
    site.restart(Signal::TERM, |site| {
        site.edit_store("UPDATE ledger SET checksum = checksum + 1 WHERE key LIKE 'record.%'");
        site.remove_index();
    });
    Cup::play(&site, &second);
    let shown = cup.until(&site, |shown| shown["state"] == "finished");
    assert_eq!([0, 1].map(|n| shown["standings"][n]["points"].clone()), [1.0, 0.0]);
}

/// Corrupts the checksum of the first fact that matches the pattern `like`, and rebuilds the index.
fn damage_fact(site: &mut Site, like: &str) {
    site.restart(Signal::TERM, |site| {
        site.edit_store(&format!(
            "UPDATE ledger SET checksum = checksum + 1
            WHERE position = (SELECT min(position) FROM ledger WHERE key || body LIKE '{like}')"
        ));
        site.remove_index();
    });
}

fn points(shown: &Value) -> Vec<(Value, Value)> {
    let standings = shown["standings"].as_array().unwrap().iter();
    standings.map(|row| (row["player"].clone(), row["points"].clone())).collect()
}

#[test]
fn a_game_whose_registration_is_damaged_is_still_recorded_and_scored() {
    let mut site = Site::with(&[]);
    let cup = Cup::of(&site, &["ann", "bo"], json!({})).start(&site);
    let game = cup.round(&site, 0).remove(0);
    damage_fact(&mut site, "game.%");
    assert_eq!(cup.round(&site, 0)[0], game);
    Cup::play(&site, &game);
    assert_eq!(points(&cup.until(&site, |it| it["state"] == "finished"))[0].1, 1.0);

    let (players, id) = site.game_of(["cy", "di"], json!({}));
    damage_fact(&mut site, &format!("game.{}%", text(&id)));
    site.enter_as("di", join(players[1].room())).act(json!({"type": "resign"}));
    let record = site.archive(2).remove(1);
    let winner = &record["players"][0];
    assert_eq!(
        [&record["id"], &winner["player"], &winner["score"]],
        [&id, &json!("cy"), &json!(1.0)]
    );
}

#[test]
fn a_damaged_step_gives_nobody_anothers_points() {
    for like in [r#"%"withdraw"%"#, r#"%"start"%"#, r#"%"enter"%"#, "erased.%"] {
        let mut site = Site::with(&[]);
        let cup = Cup::of(&site, &["bo", "ann", "di", "cy"], json!({}));
        site.as_host(&cup.route("DELETE", "/players/ann"), Value::Null);
        site.as_host("DELETE /v1/players/di", Value::Null);
        let cup = cup.start(&site);
        Cup::play(&site, &cup.round(&site, 0)[0]);
        let before = points(&cup.until(&site, |it| it["state"] == "finished"));
        damage_fact(&mut site, like);
        let after = cup.until(&site, |_| true);
        assert_eq!((&after["state"], points(&after)), (&json!("finished"), before), "{like}");
    }
}

#[test]
fn a_damaged_round_costs_only_its_own_games() {
    let mut site = Site::with(&[]);
    let cup = Cup::of(&site, &["ann", "bo", "cy"], json!({})).start(&site);
    (0..2).for_each(|round| Cup::play(&site, &cup.round(&site, round)[0]));
    let last = cup.round(&site, 2).remove(0);
    damage_fact(&mut site, "round.%");
    Cup::play(&site, &last);
    let points = points(&cup.until(&site, |it| it["state"] == "finished"));
    assert_eq!(points.iter().map(|(_, points)| points.as_f64().unwrap()).sum::<f64>(), 2.0);
}

#[test]
fn a_damaged_page_of_a_large_ledger_costs_only_its_facts() {
    let mut site = Site::with(&["--limits", "off"]);
    let ids = Vec::from_iter((0..30).map(|_| site.quick_game(["ann", "bo"])));
    site.archive(30);
    site.stop(Signal::TERM);
    // A small store would be checked whole, and refused.
    site.edit_store(
        "INSERT INTO ledger (key, checksum, body) VALUES ('a.b', 0, printf('%17000000s', ''))",
    );
    let mut bytes = fs::read(site.store()).unwrap();
    let record = format!(r#""recorded","game":{{"id":{}"#, ids[15]);
    let has_record = |page: &&mut [u8]| memchr::memmem::find(page, record.as_bytes()).is_some();
    bytes.chunks_mut(PAGE_BYTES).filter(has_record).for_each(|page| page.fill(0));
    fs::write(site.store(), bytes).unwrap();

    for meanwhile in [&(|_: &Site| ()) as &dyn Fn(&Site), &Site::remove_index] {
        meanwhile(&site);
        site.start();
        site.wait_until_ready();
        let feed = site.as_host("GET /v1/games", Value::Null);
        let found = Vec::from_iter(feed["games"].as_array().unwrap().iter().map(|it| &it["id"]));
        assert!(found.len() > 20 && !found.contains(&&ids[15]) && found.contains(&&ids[29]));
        assert!(site.log().contains(text(&ids[15])) && site.damage("fact") > 1.0);
        site.stop(Signal::TERM);
    }
}

#[test]
fn a_changed_value_in_the_index_is_never_shown() {
    let mut site = Site::with(&[]);
    let cup = Cup::of(&site, &["ann", "bo"], json!({})).start(&site);
    Cup::play(&site, &cup.round(&site, 0)[0]);
    let before = cup.until(&site, |it| it["state"] == "finished");
    site.restart(Signal::TERM, |site| {
        site.edit_index(|bytes| {
            let at = memchr::memmem::find(bytes, br#""ended":["#).unwrap() + 9;
            bytes[at] += 1;
        });
    });
    let show = || site.call_as(API_KEY, &cup.route("GET", ""), Value::Null);
    assert_eq!(show().0, 503);
    until("the index is mended", || show() == (200, before.clone()));
    assert_eq!(site.damage("index"), 1.0);
}

#[test]
fn a_ban_holds_even_if_nobody_waits_for_it() {
    let site = Site::with(&[]);
    add_facts(&site, [("ban.1".into(), json!({"type": "banned", "ban": {"player": "eve"}}))]);
    until("the ban holds", || is_banned(&site, "eve"));
}

#[test]
fn a_fact_from_a_newer_release_stops_the_server() {
    let mut site = Site::with(&[]);
    site.stop(Signal::TERM);
    add_facts(&site, [("medal.1".into(), json!({"type": "medal"}))]);
    let log = Server::refusal(&["--store", site.store().to_str().unwrap()]);
    assert!(log.contains("newer release"), "{log}");

    let mut running = Site::with(&[]);
    add_facts(&running, [("medal.1".into(), json!({"type": "medal"}))]);
    assert_eq!(running.wait().code(), Some(1));
    assert!(running.log().contains("newer release"));
}

#[test]
fn a_damaged_room_ends_its_game_and_does_not_stop_an_erasure() {
    let mut site = Site::with(&[]);
    let (mut players, id) = site.game_of(["zacharias", "bo"], json!({}));
    play(&mut players, &TOP_ROW[..3]);
    let room = players[0].room().to_owned();
    drop(players);
    site.restart(Signal::TERM, |site| {
        site.edit_store(r#"UPDATE entries SET checksum = 0 WHERE lines LIKE '%"row":0,"col":1%'"#);
    });
    let refusal = site.connect().ask(join(&room));
    assert!(refusal["code"] == "unavailable" && text(&refusal["message"]).contains(&room));
    assert!(site.log().contains(&format!("room {room} is damaged")));
    assert_eq!(site.damage("entry"), 1.0);

    site.as_host("DELETE /v1/players/zacharias", Value::Null);
    let record = site.archive(1).remove(0);
    assert_eq!((&record["id"], &record["status"]["reason"]), (&id, &json!("aborted")));
    assert_eq!(record["moves"], json!([[1, 0, 0], [2, 1, 0]]));
    until("the name has left the files", || !super::erasure::is_in_files(&site, "zacharias"));
}

#[test]
fn an_index_that_is_damaged_while_it_is_open_is_built_again() {
    let mut site = Site::with(&[]);
    site.quick_game(["ann", "bo"]);
    let records = site.archive(1);
    site.as_host("PUT /v1/admin/bans", json!({"player": "eve"}));
    site.restart(Signal::TERM, |_| {});
    let length = fs::metadata(site.index()).unwrap().len() as usize;
    let mut file = fs::File::options().write(true).open(site.index()).unwrap();
    std::io::Seek::seek(&mut file, std::io::SeekFrom::Start(PAGE_BYTES as u64)).unwrap();
    std::io::Write::write_all(&mut file, &vec![0; length - PAGE_BYTES]).unwrap();

    site.quick_game(["ann", "bo"]);
    assert!(is_banned(&site, "eve"));
    until("the index is mended", || {
        let (status, page) = site.call_as(API_KEY, "GET /v1/games", Value::Null);
        status == 200 && page["games"][1].is_object()
    });
    assert_eq!(site.archive(2)[..1], records);
    assert!(site.log().contains(&format!("{} is damaged", site.index().display())));
}

#[test]
fn while_the_index_is_built_bans_and_erasures_hold_and_no_game_is_missed() {
    const WAIT: Duration = Duration::from_millis(1500);
    let mut site = Site::with(&[]);
    let room = site.enter_as("zacharias", json!({"type": "create"})).room().to_owned();
    site.as_host("PUT /v1/admin/bans", json!({"player": "eve"}));
    let body = json!({"start_within_ms": WAIT.as_millis() as u64});
    let cup = Cup::of(&site, &["ann", "bo"], body).start(&site);
    let game = cup.round(&site, 0).remove(0);
    site.stop(Signal::KILL);

    // While the index's file cannot be created, the rebuild lasts as long as the test needs.
    site.remove_index();
    fs::create_dir(site.index()).unwrap();
    let digest = hex::encode(&<sha2::Sha256 as sha2::Digest>::digest("zacharias")[..16]);
    let erased = json!({"type": "erased", "digest": digest, "at": 4_000_000_000_000u64});
    add_facts(&site, [("erased.1".into(), erased)]);
    site.start();
    let _watcher = site.watch(text(&game["room"]));
    assert_eq!(site.get("/readyz").status(), 503);
    assert!(is_banned(&site, "eve"));
    assert!(!json!(site.history(&room)).to_string().to_lowercase().contains("zacharias"));
    site.as_host("PUT /v1/admin/bans", json!({"player": "mal"}));
    assert!(is_banned(&site, "mal"));
    site.quick_game(["cy", "di"]);
    let_pass(WAIT);

    fs::remove_dir(site.index()).unwrap();
    site.wait_until_ready();
    Cup::play(&site, &game);
    let shown = cup.until(&site, |shown| shown["state"] == "finished");
    assert_eq!(shown["standings"][0]["points"], 1.0);
    site.archive(2);
}

#[test]
fn a_file_that_is_no_index_is_not_overwritten() {
    let notes = tempfile::NamedTempFile::new().unwrap();
    fs::write(&notes, "my notes").unwrap();
    let log = Server::refusal(&[&KEYS[..], &["--index", notes.path().to_str().unwrap()]].concat());
    assert!(log.contains("--index") && fs::read(&notes).unwrap() == b"my notes", "{log}");
}
