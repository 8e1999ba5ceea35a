//! `inarow migrate`, from SQLite into a cluster.

use std::path::Path;
use std::process::{Command, Stdio};

use serde_json::{Value, json};
use tempfile::TempDir;

use crate::harness::{Cup, KEYS, Sample, Server, mark, play, until};
use crate::rig::{Nats, nodes};

fn command(file: &Path, nats: &Nats) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_inarow"));
    command.arg("migrate").arg(file).arg(nats.store());
    command
}

/// What it prints, having exited with `code`.
#[track_caller]
fn migrate(file: &Path, nats: &Nats, code: i32) -> String {
    let output = command(file, nats).output().unwrap();
    let text = String::from_utf8([output.stdout, output.stderr].concat()).unwrap();
    assert_eq!(output.status.code(), Some(code), "{text}");
    text
}

#[test]
fn every_released_file_opens_whole_in_a_cluster() {
    for sample in Sample::all() {
        let (nats, folder) = (Nats::lone(), TempDir::new().unwrap());
        let file = folder.path().join("games.db");
        std::fs::copy(sample.file("sqlite.db"), &file).unwrap();
        migrate(&file, &nats, 0);
        let [node] = nodes(&nats, &KEYS);
        // The copy closes the gaps that erasure left, so cursors are not kept.
        sample.assert_routes_answer("sqlite-rooms.jsonl", &node, |route| !route.contains("after="));
        sample.assert_rooms_open("sqlite-rooms.jsonl", &node);
        assert!(migrate(&file, &nats, 0).contains("copied 0 rooms and 0 facts"));
    }
}

#[test]
fn a_copy_that_is_killed_goes_on_and_games_and_tournaments_play_on() {
    let (nats, folder) = (Nats::lone(), TempDir::new().unwrap());
    let file = folder.path().join("games.db");
    let server = Server::with_file(&file, &[&KEYS[..], &["--limits", "off"]].concat());
    let cup = Cup::of(&server, &["ann", "bo"], json!({"games_per_pairing": 2})).start(&server);
    Cup::play(&server, &cup.round(&server, 0)[0]);
    let (second_game, archive) = (cup.round(&server, 1).remove(0), server.archive(1));
    let mut timed = server.game::<2>(json!({"clock": {"initial_ms": 600_000}}));
    play(&mut timed, &[(1, 0, 0)]);
    let [mut long] = server.game(json!({"size": 1_000_000}));
    for some in 0..50 {
        (0..200).for_each(|col| long.send(mark(2 * some, 2 * col)));
        long.skip("moved", 200);
    }
    assert!(migrate(&file, &nats, 1).contains("in use"));
    drop(server);

    let mut interrupted = command(&file, &nats).stdout(Stdio::null()).spawn().unwrap();
    let inspector = nats.inspect();
    until("some is copied", || inspector.stream(0)["state"]["messages"] != 0);
    interrupted.kill().and_then(|()| interrupted.wait()).unwrap();
    assert!(migrate(&file, &nats, 0).contains("all 4 rooms and the ledger read back the same"));

    let [first, second] = nodes(&nats, &KEYS);
    assert_eq!(
        (first.archive(1), &second.snapshot(long.room())["state"]["move_count"]),
        (archive, &json!(10_000))
    );
    let mut back = second.rejoin(timed[1].room(), timed[1].token());
    back.send(mark(1, 1));
    assert_eq!(back.next_of("moved")["status"]["turn"], 1);
    Cup::play(&first, &second_game);
    assert_eq!(
        cup.until(&second, |shown| shown["state"] == "finished")["standings"][0]["points"],
        2.0
    );

    first.as_host("DELETE /v1/players/ann", Value::Null);
    assert!(migrate(&file, &nats, 0).contains("0 facts"));
    assert_eq!(second.get("/v1/players/ann").status(), 404);
    first.as_host(&format!("DELETE /v1/rooms/{}", long.room()), Value::Null);
    assert!(migrate(&file, &nats, 1).contains("may have deleted it"));
}
