//! The API key that a server makes, and keeps beside its SQLite store.

use std::fs;
use std::os::unix::fs::symlink;

use serde_json::Value;

use super::store::Store;
use crate::harness::{API_KEY, Server};

const KEY_FILE: &str = "inarow.db-key";

fn accepts(server: &Server, key: &str) -> bool {
    server.call_as(key, "GET /v1/admin/bans", Value::Null).0 == 200
}

fn stored_key(store: &Store) -> String {
    fs::read_to_string(store.file(KEY_FILE)).unwrap().trim().into()
}

#[test]
fn a_key_is_made_once_and_the_log_shows_only_where() {
    let store = Store::new();
    let mut server = Server::with_file(&store.path(), &["--log", "trace"]);
    let key = stored_key(&store);
    assert!(accepts(&server, &key) && !accepts(&server, API_KEY));
    assert_eq!(server.get_json("/v1/info")["has_api_key"], true);
    server.restart();
    assert!(accepts(&server, &key));
    let (log, path) = (server.log(), store.file(KEY_FILE).canonicalize().unwrap());
    let says_where = |line: &&str| line.contains(path.to_str().unwrap()) && line.contains("?admin");
    assert_eq!(log.lines().filter(says_where).count(), 2);
    assert!(!log.contains(&key));

    fs::remove_file(path).unwrap();
    server.restart();
    assert!(accepts(&server, &stored_key(&store)) && !accepts(&server, &key));
}

#[test]
fn a_given_key_makes_no_file_and_is_used_in_place_of_one() {
    let store = Store::new();
    let mut server = Server::with_file(&store.path(), &["--api-key", API_KEY]);
    assert!(!store.file(KEY_FILE).exists());
    let other = "another-key-".repeat(3);
    fs::write(store.file(KEY_FILE), &other).unwrap();
    server.restart();
    assert!(accepts(&server, API_KEY) && !accepts(&server, &other));
}

#[test]
fn half_a_key_left_by_a_crash_is_replaced() {
    let store = Store::new();
    let partial = store.file("inarow.db-key-partial");
    fs::write(&partial, "0123").unwrap();
    let server = store.serve();
    assert!(accepts(&server, &stored_key(&store)) && !partial.exists());
}

#[test]
fn a_key_is_read_however_an_editor_saved_it() {
    let text = format!("\u{feff} {API_KEY}\r\n\r\n");
    let utf16 = Vec::from_iter(text.encode_utf16().flat_map(u16::to_le_bytes));
    for bytes in [API_KEY.as_bytes(), text.as_bytes(), &utf16] {
        let store = Store::new();
        fs::write(store.file(KEY_FILE), bytes).unwrap();
        assert!(accepts(&store.serve(), API_KEY));
    }
}

#[test]
fn a_key_that_cannot_be_used_or_made_stops_the_start_with_the_cause() {
    let store = Store::new();
    let file = store.file(KEY_FILE);
    let assert_stops = |cause| {
        let error = Server::startup_error(&["--store", store.path().to_str().unwrap()]);
        assert!(error.contains(KEY_FILE) && error.contains(cause), "no {cause:?} in {error:?}");
        assert!(!error.contains("hunter2"), "{error}");
    };
    let two_lines = format!("{API_KEY}\nhunter2");
    for (text, cause) in [("", "shorter"), ("hunter2", "shorter"), (&two_lines, "one line")] {
        fs::write(&file, text).unwrap();
        assert_stops(cause);
        assert_eq!(fs::read_to_string(&file).unwrap(), text);
    }
    fs::remove_file(&file).unwrap();
    symlink("missing", &file).unwrap();
    assert_stops("No such file");
    fs::remove_file(&file).unwrap();
    // A directory in the way stands in for a read-only one, in which root could still write.
    fs::create_dir(store.file("inarow.db-key-partial")).unwrap();
    assert_stops("cannot make an API key");
}
