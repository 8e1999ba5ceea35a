//! Where the store's files are, who can read them, and what happens as their space runs out.

use std::fs;
use std::os::unix::fs::PermissionsExt;

use serde_json::json;

use super::store::Store;
use super::{endless, fill_row};
use crate::harness::{Server, Signal, until};

#[test]
fn the_log_names_the_stores_path_and_says_whether_it_is_new() {
    let store = Store::new();
    let mut server = store.serve();
    let path = store.path().canonicalize().unwrap();
    assert!(server.log().contains(&format!("a new, empty store at {}", path.display())));
    server.restart();
    assert!(server.log().contains(&format!("opened the store at {}", path.display())));
}

#[test]
fn only_their_owner_can_read_new_files_or_those_of_an_earlier_release() {
    let store = Store::left_by(Signal::KILL);
    let files =
        ["", "-wal", "-shm", "-lock", "-key"].map(|end| store.file(format!("inarow.db{end}")));
    let modes =
        || files.each_ref().map(|file| file.metadata().unwrap().permissions().mode() & 0o777);
    assert_eq!(modes(), [0o600; 5]);
    for file in &files {
        fs::set_permissions(file, PermissionsExt::from_mode(0o644)).unwrap();
    }
    let _server = store.serve();
    assert_eq!(modes(), [0o600; 5]);
}

/// A test cannot make a small disk, so the memory store stands in for one.
#[test]
fn low_space_stops_new_rooms_while_games_go_on() {
    let server = Server::with(&["--limits", "off", "--max-memory-store", "1MiB"]);
    let [mut player] = endless(&server);
    let mut talker = server.create(json!({}));
    assert_eq!(server.metric("inarow_store_space_low"), 0.0);
    // This room fills about 85% of the store.
    for _ in 0..1600 {
        assert_eq!(talker.ask(json!({"type": "chat", "text": "x".repeat(480)}))["type"], "said");
    }
    until("space is low", || server.metric("inarow_store_space_low") == 1.0);
    assert_eq!(server.connect().ask(json!({"type": "create"}))["why"], "store_full");
    fill_row(&mut player, 0, 3);
    assert_eq!(server.get("/readyz").status(), 200);
}
