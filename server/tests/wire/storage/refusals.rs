//! Files that a server must not use: it names the cause, and leaves them as they were.

use std::fs::{self, Permissions};
use std::os::unix::fs::{PermissionsExt, symlink};
use std::path::Path;

use rusqlite::config::DbConfig;

use super::store::Store;
use super::{endless, fill_row};
use crate::harness::{Server, Signal};

const PAGE_BYTES: usize = 4096;

#[track_caller]
fn assert_path_refused(path: &Path, cause: &str) {
    let path = path.to_str().unwrap();
    let error = Server::startup_error(&["--store", path]);
    assert!(error.contains(path) && error.contains(cause), "no {cause:?} in {error:?}");
}

#[track_caller]
fn assert_refused_untouched(store: &Store, cause: &str) {
    // The WAL's index holds no data, and the first connection always rebuilds it.
    let files = || Vec::from_iter(store.files().into_iter().filter(|f| !f.0.ends_with("-shm")));
    let before = files();
    assert_path_refused(&store.path(), cause);
    assert!(files() == before, "the files have changed");
}

/// Runs `sql` without checkpointing an existing WAL, or leaving a new one behind.
fn execute(store: &Store, sql: &str) {
    let has_wal = store.file("inarow.db-wal").exists();
    let db = store.connect();
    db.set_db_config(DbConfig::SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, has_wal).unwrap();
    db.execute_batch(sql).unwrap();
}

#[test]
fn a_file_that_is_not_a_database() {
    let store = Store::new();
    fs::write(store.path(), "milk, eggs\n").unwrap();
    assert_refused_untouched(&store, "it is not a database");
}

#[test]
fn a_directory_or_a_place_in_a_missing_one() {
    let store = Store::new();
    assert_path_refused(&store.file(""), "it is not a file");
    assert_path_refused(&store.file("missing/inarow.db"), "cannot create it");
    assert!(store.files().is_empty());
}

#[test]
fn another_programs_database() {
    let store = Store::new();
    execute(&store, "CREATE TABLE customers (name)");
    assert_refused_untouched(&store, "another program's database");
}

#[test]
fn a_file_from_a_newer_release() {
    for signal in [Signal::TERM, Signal::KILL] {
        let store = Store::left_by(signal);
        execute(&store, "PRAGMA user_version = 1000");
        assert_refused_untouched(&store, "from a newer release");
    }
}

#[test]
fn a_file_that_lacks_a_table() {
    for signal in [Signal::TERM, Signal::KILL] {
        let store = Store::left_by(signal);
        execute(&store, "DROP TABLE progress");
        assert_refused_untouched(&store, "no such table");
    }
}

#[test]
fn a_file_with_a_page_overwritten() {
    let store = Store::left_by(Signal::TERM);
    let whole = fs::read(store.path()).unwrap();
    for page in 1..whole.len() / PAGE_BYTES {
        store.edit(|bytes| {
            bytes.clone_from(&whole);
            bytes[page * PAGE_BYTES..][..PAGE_BYTES].fill(0xAA);
        });
        assert_refused_untouched(&store, "it is corrupt");
    }
}

#[test]
fn a_file_that_is_cut_short() {
    let store = Store::left_by(Signal::TERM);
    let whole = fs::read(store.path()).unwrap().len();
    for length in [whole - 1, whole - PAGE_BYTES, PAGE_BYTES, 100, 50] {
        store.edit(|bytes| bytes.truncate(length));
        assert_refused_untouched(&store, "it is corrupt");
    }
}

#[test]
fn a_wal_whose_database_is_gone_or_replaced() {
    let store = Store::left_by(Signal::KILL);
    store.edit(Vec::clear);
    assert_refused_untouched(&store, "inarow.db-wal is left from an earlier database");
    fs::remove_file(store.path()).unwrap();
    assert_refused_untouched(&store, "inarow.db-wal is left from an earlier database");
    let other = Store::left_by(Signal::TERM);
    other.connect().execute("VACUUM INTO ?", [other.file("backup.db").to_str()]).unwrap();
    fs::copy(other.file("backup.db"), store.path()).unwrap();
    assert_refused_untouched(&store, "inarow.db-wal is left from an earlier database");
}

#[test]
fn a_read_only_file() {
    let store = Store::left_by(Signal::KILL);
    fs::set_permissions(store.path(), Permissions::from_mode(0o444)).unwrap();
    assert_refused_untouched(&store, "it is read-only");
}

#[test]
fn a_file_that_another_program_has_locked() {
    let store = Store::left_by(Signal::TERM);
    // Read first, since closing a file would drop this process's locks on it.
    let before = store.files();
    let other = store.connect();
    other.execute_batch("BEGIN IMMEDIATE").unwrap();
    assert_path_refused(&store.path(), "it is locked by another program");
    drop(other);
    assert!(store.files() == before, "the files have changed");
}

#[test]
fn a_file_that_another_server_uses_under_any_name() {
    let (store, elsewhere) = (Store::new(), Store::new());
    let (link, hard_link) = (elsewhere.file("link"), elsewhere.file("hard-link"));
    // The link dangles until the first server creates the file through it.
    symlink(store.path(), &link).unwrap();
    let first = Server::with_file(&link, &[]);
    let [mut player] = endless(&first);

    // A running server writes now and then, even with nobody moving.
    first.freeze();
    assert_refused_untouched(&store, "in use by another inarow server");
    first.signal(Signal::CONT);
    assert_path_refused(&link, "in use by another inarow server");
    fs::hard_link(store.path(), &hard_link).unwrap();
    assert_path_refused(&hard_link, "it has another hard link");
    fill_row(&mut player, 0, 1);
}
