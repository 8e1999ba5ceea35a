//! `inarow migrate`, from SQLite into a cluster.

use std::path::Path;
use std::process::{Command, Stdio};

use serde_json::{Value, json};
use tempfile::TempDir;

use crate::harness::{KEY_FLAGS, Sample, Server, Tournament, mark, play, until};
use crate::support::{Nats, nodes};

pub(crate) fn command(file: &Path, store: &str) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_inarow"));
    command.arg("migrate").arg(file).arg(store);
    command
}

/// Runs `inarow migrate`, asserts that it exits with `code`, and returns its output.
#[track_caller]
pub(crate) fn migrate(file: &Path, nats: &Nats, code: i32) -> String {
    let output = command(file, &nats.store()).output().unwrap();
    let text = String::from_utf8([output.stdout, output.stderr].concat()).unwrap();
    assert_eq!(output.status.code(), Some(code), "{text}");
    text
}

#[test]
fn every_released_file_opens_whole_in_a_cluster() {
    for sample in Sample::all() {
        let (nats, folder) = (Nats::single(), TempDir::new().unwrap());
        let file = folder.path().join("games.db");
        std::fs::copy(sample.file("sqlite.db"), &file).unwrap();
        migrate(&file, &nats, 0);
        let [node] = nodes(&nats, &KEY_FLAGS);
        // The migration renumbers facts to close the gaps left by erasures, so old cursors do not
        // work.
        sample.assert_routes_answer("sqlite-rooms.jsonl", &node, |route| !route.contains("after="));
        sample.assert_rooms_open("sqlite-rooms.jsonl", &node);
        assert!(migrate(&file, &nats, 0).contains("all of this file already"));
    }
}

#[test]
fn a_copy_that_is_killed_goes_on_and_games_and_tournaments_play_on() {
    let (nats, folder) = (Nats::single(), TempDir::new().unwrap());
    let file = folder.path().join("games.db");
    let server = Server::with_file(&file, &[&KEY_FLAGS[..], &["--limits", "off"]].concat());
    let tournament =
        Tournament::create(&server, &["ann", "bo"], json!({"games_per_pairing": 2})).start(&server);
    Tournament::play(&server, &tournament.round(&server, 0)[0]);
    let (second_game, archive) = (tournament.round(&server, 1).remove(0), server.archive(1));
    let mut timed = server.game::<2>(json!({"clock": {"initial_ms": 600_000}}));
    play(&mut timed, &[(1, 0, 0)]);
    let [mut long] = server.game(json!({"size": 1_000_000}));
    for some in 0..50 {
        (0..200).for_each(|col| long.send(mark(2 * some, 2 * col)));
        long.skip("moved", 200);
    }
    assert!(migrate(&file, &nats, 1).contains("in use"));
    drop(server);

    let mut interrupted = command(&file, &nats.store()).stdout(Stdio::null()).spawn().unwrap();
    let inspector = nats.inspect();
    until("some is copied", || inspector.stream(0)["state"]["messages"] != 0);
    interrupted.kill().and_then(|()| interrupted.wait()).unwrap();
    assert!(migrate(&file, &nats, 0).contains("all 4 rooms and the ledger read back the same"));

    let [first, second] = nodes(&nats, &KEY_FLAGS);
    assert_eq!(
        (first.archive(1), &second.snapshot(long.room())["state"]["move_count"]),
        (archive, &json!(10_000))
    );
    let mut back = second.rejoin(timed[1].room(), timed[1].token());
    back.send(mark(1, 1));
    assert_eq!(back.next_of("moved")["status"]["turn"], 1);
    Tournament::play(&first, &second_game);
    assert_eq!(
        tournament.until(&second, |shown| shown["state"] == "finished")["standings"][0]["points"],
        2.0
    );

    first.as_host("DELETE /v1/players/ann", Value::Null);
    assert!(migrate(&file, &nats, 0).contains("all of this file already"));
    assert_eq!(second.get("/v1/players/ann").status(), 404);
    first.as_host(&format!("DELETE /v1/rooms/{}", long.room()), Value::Null);
    assert!(migrate(&file, &nats, 0).contains("all of this file already"));
    assert_eq!(second.get(&format!("/v1/rooms/{}", long.room())).status(), 404);
}

#[test]
fn a_copy_starts_afresh_if_the_file_was_used_after_it_was_interrupted() {
    let (nats, folder) = (Nats::single(), TempDir::new().unwrap());
    let file = folder.path().join("games.db");
    let serve = || Server::with_file(&file, &KEY_FLAGS);
    let server = serve();
    let [kept, deleted] = [(); 2].map(|()| server.create(json!({})).room().to_owned());
    drop(server);

    // Make the migration fail after it has copied the rooms, by leaving no space for the uptime.
    let full = json!({
        "name": "INAROW_UPTIME", "subjects": ["inarow.uptime"], "max_bytes": 1, "discard": "new",
    });
    let inspector = nats.inspect();
    inspector.create_stream(&full);
    assert!(migrate(&file, &nats, 1).contains("run this again"));
    assert_ne!(inspector.log(&deleted), [Value::Null; 0]);
    assert!(
        Server::startup_error(&["--store", &nats.store()]).contains("has not finished copying")
    );
    inspector.delete_stream("INAROW_UPTIME");

    let server = serve();
    server.as_host(&format!("DELETE /v1/rooms/{deleted}"), Value::Null);
    let _joined = server.join(&kept);
    let history = server.history(&kept);
    drop(server);
    assert!(migrate(&file, &nats, 0).contains("starts afresh"));
    let [node] = nodes(&nats, &[]);
    assert!(node.history(&kept).starts_with(&history));
    assert_eq!(node.get(&format!("/v1/rooms/{deleted}")).status(), 404);

    let server = serve();
    server.create(json!({}));
    drop(server);
    let refusal = migrate(&file, &nats, 1);
    assert!(refusal.contains("a finished copy") && refusal.lines().count() == 1, "{refusal}");
}

#[test]
fn a_damaged_room_is_named_and_the_rest_is_copied_but_not_into_a_cluster_in_use() {
    let (nats, used, folder) = (Nats::single(), Nats::single(), TempDir::new().unwrap());
    let file = folder.path().join("games.db");
    let server = Server::with_file(&file, &[]);
    let [damaged, intact] = [(); 2].map(|()| server.create(json!({})).room().to_owned());
    drop(server);
    let db = rusqlite::Connection::open(&file).unwrap();
    db.execute("UPDATE entries SET checksum = 0 WHERE id = 1", []).unwrap();

    assert!(migrate(&file, &nats, 1).contains(&format!("room {damaged} is damaged")));
    let [[node], [other]] = [&nats, &used].map(|nats| nodes(nats, &[]));
    assert_eq!(node.get(&format!("/v1/rooms/{intact}")).status(), 200);
    until("the node has stored its uptime", || used.inspect().count("INAROW_UPTIME") > 0);
    assert!(migrate(&file, &used, 1).contains("a node has run on this cluster"));
    assert_eq!(other.get(&format!("/v1/rooms/{intact}")).status(), 404);
}
