//! A released version's file opens intact, wherever a kill has interrupted its upgrade.

use std::fs;

use super::store::Store;
use crate::harness::{Sample, Signal};

const PAGE_BYTES: usize = 4096;
const WAL_HEADER_BYTES: usize = 32;
const FRAME_BYTES: usize = 24 + PAGE_BYTES;

fn format_of(store: &Store) -> i64 {
    store.connect().pragma_query_value(None, "user_version", |row| row.get(0)).unwrap()
}

/// An upgrade is written to the WAL from start to end, and then copied into the file page by page.
/// A kill can interrupt either stage, so this test builds every such state from one real upgrade.
#[test]
fn an_upgrade_that_is_cut_short_at_any_write_loses_nothing() {
    let (sample, store) = (Sample::of("0.1.0"), Store::new());
    let released = fs::read(sample.file("sqlite.db")).unwrap();
    fs::write(store.path(), &released).unwrap();
    // A reader keeps the server from copying the WAL into the file.
    let reader = store.connect();
    reader.execute_batch("BEGIN; SELECT count(*) FROM rooms").unwrap();
    let mut server = store.serve();
    server.signal(Signal::KILL);
    server.wait();
    let wal = fs::read(store.file("inarow.db-wal")).unwrap();
    drop(reader);
    let (latest, upgraded) = (format_of(&store), fs::read(store.path()).unwrap());

    // A frame that ends a transaction has the file's size in its second field.
    let mut frames = wal[WAL_HEADER_BYTES..].chunks(FRAME_BYTES);
    let frame_count = 1 + frames.position(|frame| frame[4..8] != [0; 4]).unwrap();
    let commit = WAL_HEADER_BYTES + frame_count * FRAME_BYTES;
    let cuts = (WAL_HEADER_BYTES..=commit).step_by(FRAME_BYTES / 2);
    let mut crash_states = Vec::from_iter(cuts.map(|cut| (released.clone(), &wal[..cut])));
    for (page, new) in upgraded.chunks(PAGE_BYTES).enumerate() {
        if released.chunks(PAGE_BYTES).nth(page) != Some(new) {
            let (new, old) = (&upgraded[..page * PAGE_BYTES], released.get(page * PAGE_BYTES..));
            crash_states.push(([new, old.unwrap_or_default()].concat(), &wal));
        }
    }
    assert!(latest > 1 && crash_states.len() > 10, "nothing was upgraded");

    for (file, wal) in crash_states {
        let store = Store::new();
        fs::write(store.path(), file).unwrap();
        fs::write(store.file("inarow.db-wal"), wal).unwrap();
        sample.assert_rooms_open("sqlite-rooms.jsonl", &store.serve());
        assert_eq!(format_of(&store), latest);
    }
}
