//! `inarow backup`, and restoring its copy.

use std::path::Path;
use std::process::Command;
use std::{fs, thread};

use rusqlite::Connection;
use serde_json::{Value, json};

use super::store::Store;
use super::{endless, fill_row};
use crate::harness::{KEY_FLAGS, Sample, Server, Signal, mark, play, until};

/// Runs the backup, asserts that it exits with `code`, and returns what it printed.
#[track_caller]
fn back_up(store: impl AsRef<Path>, copy: impl AsRef<Path>, code: i32) -> String {
    let mut command = Command::new(env!("CARGO_BIN_EXE_inarow"));
    let output = command.arg("backup").args([store.as_ref(), copy.as_ref()]).output().unwrap();
    let text = String::from_utf8([output.stdout, output.stderr].concat()).unwrap();
    assert_eq!(output.status.code(), Some(code), "{text}");
    text
}

#[test]
fn a_backup_taken_during_play_restores() {
    let (store, backup) = (Store::new(), Store::new());
    let mut server = store.serve();
    let [player] = endless(&server);
    let (room, token) = (player.room().to_owned(), player.token().to_owned());

    let before = thread::scope(|scope| {
        scope.spawn(|| player.send_until_disconnected(4, (0..100_000).map(|col| mark(0, col))));
        until("play is under way", || server.metric("inarow_moves_total") >= 100.0);
        let before = server.history(&room);
        back_up(store.path(), backup.path(), 0);
        server.signal(Signal::KILL);
        before
    });
    server.restart();

    let restored = backup.serve();
    let history = restored.history(&room);
    assert!(history.starts_with(&before) && server.history(&room).starts_with(&history));
    fill_row(&mut restored.rejoin(&room, &token), 1, 1);
}

#[test]
fn restoring_over_a_crashed_store_brings_back_its_archive_ratings_and_bans_as_they_were() {
    let (store, backup) = (Store::new(), Store::new());
    let mut server = Server::with_file(&store.path(), &KEY_FLAGS);
    let play_rated = |server: &Server, count| {
        let mut players = server.rated_game_between(["ann", "bo"]);
        play(&mut players, &[(1, 0, 0), (2, 1, 0), (1, 0, 1), (2, 1, 1), (1, 0, 2)]);
        server.archive(count)
    };
    let shown = |server: &Server| {
        ["/v1/players/ann", "/v1/admin/bans"]
            .map(|path| server.as_host(&format!("GET {path}"), Value::Null))
    };
    server.as_host("PUT /v1/admin/bans", json!({"player": "eve"}));
    let (archive, then) = (play_rated(&server, 1), shown(&server));
    back_up(store.path(), backup.path(), 0);
    server.as_host("DELETE /v1/admin/bans", json!({"player": "eve"}));
    play_rated(&server, 2);
    server.signal(Signal::KILL);
    server.wait();

    for leftover in ["inarow.db-wal", "inarow.db-shm"] {
        fs::remove_file(store.file(leftover)).unwrap();
    }
    fs::copy(backup.path(), store.path()).unwrap();
    server.restart();
    assert_eq!((server.archive(1), shown(&server)), (archive, then));
    play_rated(&server, 2);
}

#[test]
fn a_stopped_or_crashed_store_is_copied_whole_and_left_as_it_was() {
    for signal in [Signal::TERM, Signal::KILL] {
        let (store, backup) = (Store::left_by(signal), Store::new());
        // The WAL's index holds no data, and the first reader after a crash rebuilds it.
        let data = || Vec::from_iter(store.files().into_iter().filter(|f| !f.0.ends_with("-shm")));
        let before = data();
        back_up(store.path(), backup.path(), 0);
        assert!(data() == before, "the store's files have changed");
        assert_eq!(Vec::from_iter(backup.files().into_keys()), ["inarow.db"]);
        let moves = "SELECT count(*) FROM entries WHERE lines LIKE '%moved%'";
        assert_eq!(backup.connect().query_one(moves, [], |row| row.get(0)), Ok(100));
    }
}

#[test]
fn a_stores_name_is_never_read_as_one_of_sqlites_special_ones() {
    let store = Store::left_by(Signal::TERM);
    for (name, copy) in [(":memory:", "1.db"), ("file:a b%41.db?mode=memory#", "2.db")] {
        fs::copy(store.path(), store.file(name)).unwrap();
        let mut command = Command::new(env!("CARGO_BIN_EXE_inarow"));
        let output = command.args(["backup", name, copy]).current_dir(store.file("")).output();
        assert!(output.unwrap().status.success(), "{name}");
        let rooms = Connection::open(store.file(copy)).unwrap().query_one(
            "SELECT count(*) FROM rooms",
            [],
            |row| row.get(0),
        );
        assert_eq!(rooms, Ok(1), "{name}");
    }
}

#[test]
fn a_backup_that_cannot_be_made_says_why_and_leaves_nothing() {
    let (store, other) = (Store::left_by(Signal::TERM), Store::new());
    fs::write(other.file("notes"), "milk, eggs\n").unwrap();
    let (before, copy) = (other.files(), other.path());
    for (from, to, cause) in [
        (store.path(), other.file("notes"), "exists already"),
        (store.path(), store.path(), "exists already"),
        (store.path(), other.file(""), "name a file in it"),
        (store.path(), other.file("missing/"), "name a file in it"),
        (store.path(), store.file("inarow.db-wal"), "a file of its own"),
        (store.path(), other.file("missing/copy.db"), "directory does not exist"),
        (store.file("typo.db"), copy.clone(), "no such store"),
        (other.file("notes"), copy.clone(), "it is not a database"),
        ("nats://ann:secret@127.0.0.1".into(), copy, "only an SQLite file"),
    ] {
        let error = back_up(from, to, 1);
        assert!(error.contains(cause) && !error.contains("secret"), "no {cause:?} in {error:?}");
        assert!(other.files() == before, "after {error:?}");
    }
}

#[test]
fn a_damaged_store_is_copied_all_the_same_and_what_fails_is_named() {
    let sample = fs::read(Sample::of("0.2.0").file("sqlite.db")).unwrap();
    let first_room = "(SELECT room FROM entries WHERE id = 1)";
    let lose_room = format!("DELETE FROM rooms WHERE room = {first_room}");
    for (damage, finding) in [
        ("UPDATE entries SET lines = upper(lines) WHERE id = 1", "entry 1 is damaged"),
        ("DELETE FROM entries WHERE id = 1", "entry 1 is missing"),
        ("UPDATE rooms SET last_seq = 0", "should be its newest"),
        (&lose_room, "the list of rooms lacks it"),
        ("UPDATE ledger SET body = upper(body) WHERE position = 2", "fact 2 (alias."),
        ("", "it is corrupt"),
    ] {
        let (store, backup) = (Store::new(), Store::new());
        fs::write(store.path(), &sample).unwrap();
        match damage {
            "" => store.edit(|bytes| bytes[4096..8192].fill(0xAA)),
            sql => assert_ne!(store.connect().execute(sql, []).unwrap(), 0),
        }
        let report = back_up(store.path(), backup.path(), 1);
        assert!(report.contains(finding), "no {finding:?} in {report}");
        assert_eq!(Vec::from_iter(backup.files().into_keys()), ["inarow.db"]);
        let facts = "SELECT count(*) > 0 FROM ledger";
        assert_eq!(backup.connect().query_one(facts, [], |row| row.get(0)), Ok(true));
    }
}

#[test]
fn every_released_file_is_backed_up_as_sound() {
    for sample in Sample::all() {
        let (store, backup) = (Store::new(), Store::new());
        fs::copy(sample.file("sqlite.db"), store.path()).unwrap();
        back_up(store.path(), backup.path(), 0);
    }
}

#[test]
fn a_client_that_resumes_after_a_restore_gets_the_whole_state_unless_its_history_is_the_logs() {
    for moves_after_restore in 0..5 {
        let (store, backup) = (Store::new(), Store::new());
        let server = store.serve();
        let [mut player] = endless(&server);
        fill_row(&mut player, 0, 1);
        let (room, token) = (player.room().to_owned(), player.token().to_owned());
        let from_before = server.watch(&room).resume_request();
        back_up(store.path(), backup.path(), 0);
        fill_row(&mut player, 1, 4);
        let from_lost_history = server.watch(&room).resume_request();
        drop(server);

        // Across the iterations, the restored room's log is shorter than the client's, as long, and
        // longer.
        let restored = backup.serve();
        let mut player = restored.rejoin(&room, &token);
        fill_row(&mut player, 2, moves_after_restore);
        let state = restored.snapshot(&room)["state"].take();
        assert_eq!(*restored.enter(from_lost_history).state(), state);

        let mut spectator = restored.enter(from_before);
        assert_eq!(*spectator.state(), Value::Null);
        assert_eq!(json!([spectator.next()["seq"], spectator.next()["online"]]), json!([5, true]));
    }
}
