//! Scanning, rewriting and wiping in every `Log`, and what SQLite's files contain afterwards.

use std::collections::BTreeSet;
use std::path::Path;

use futures::TryStreamExt;
use inarow_protocol::{RoomCode, Seq};
use rand::prelude::*;
use rusqlite::Connection;

use super::{START, memory_and_sqlite};
use crate::store::{AppendError, Entry, Log, SqliteLog, UnreadableEntry};

pub(super) fn room_code(room: u64) -> RoomCode {
    RoomCode::new(1, room)
}

pub(super) fn chat(text: &str) -> String {
    format!("{{\"text\":\"{text}\"}}\n")
}

pub(super) fn chat_entry(room: u64, after: u64, text: &str) -> Entry {
    let (after, last, lines) = (Seq(after), Seq(after + 1), chat(text).into());
    Entry { room: room_code(room), after, last, at: START, played: true, lines }
}

pub(super) async fn read(log: &dyn Log, room: u64, after: u64) -> anyhow::Result<String> {
    let chunks: Vec<_> = log.read(room_code(room), Seq(after)).try_collect().await?;
    Ok(String::from_utf8(chunks.concat())?)
}

/// Appends an entry for each text, to a room that nobody else is writing to.
pub(super) async fn append_chats(log: &dyn Log, room: u64, texts: &[&str]) {
    let _subscription = log.follow(room_code(room)).await.unwrap();
    let before = read(log, room, 0).await.unwrap().lines().count() as u64;
    for (text, after) in texts.iter().zip(before..) {
        log.append(chat_entry(room, after, text)).await.unwrap();
    }
}

pub(super) async fn replace(log: &dyn Log, room: u64, old: &str, new: &str) -> anyhow::Result<()> {
    let mut edit = |lines: &[u8]| Some(str::from_utf8(lines).unwrap().replace(old, new).into());
    log.rewrite(room_code(room), &mut edit).await
}

pub(super) fn chats(texts: &[&str]) -> String {
    texts.iter().copied().map(chat).collect()
}

pub(super) async fn scan_lines(log: &dyn Log) -> BTreeSet<(u64, String)> {
    let entries = log.scan().try_concat().await.unwrap();
    let number = |room| (0..10_000).find(|number| room_code(*number) == room).unwrap();
    let lines = entries.iter().flat_map(|(room, lines)| {
        let lines = str::from_utf8(lines).unwrap().split_inclusive('\n');
        lines.map(|line| (number(*room), line.to_owned()))
    });
    lines.collect()
}

/// The contents of every file under `folder`.
pub(super) fn all_file_contents(folder: &Path) -> String {
    let contents = std::fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| {
        let bytes = std::fs::read(entry.path());
        bytes.map_or_else(
            |_| all_file_contents(&entry.path()),
            |bytes| String::from_utf8_lossy(&bytes).into(),
        )
    });
    contents.collect()
}

pub(super) async fn check_rewriting(log: &dyn Log) {
    append_chats(log, 1, &["Annabel", "hello", "Annabel, Boris", "Boris", "Annabel"]).await;
    append_chats(log, 2, &["Clara"]).await;
    replace(log, 1, "Annabel", "?").await.unwrap();
    replace(log, 1, "Boris", "somebody else").await.unwrap();
    replace(log, 3, "Annabel", "?").await.unwrap();

    let texts = ["?", "hello", "?, somebody else", "somebody else", "?"];
    for after in 0..=texts.len() {
        assert_eq!(read(log, 1, after as u64).await.unwrap(), chats(&texts[after..]));
    }
    assert_eq!(log.last_line(room_code(1)).await.unwrap().unwrap(), chat("?").trim_end());
    let expected = texts.map(|text| (1, chat(text))).into_iter().chain([(2, chat("Clara"))]);
    assert_eq!(scan_lines(log).await, expected.collect());

    append_chats(log, 1, &["more"]).await;
    let mut shown = Vec::new();
    let mut watch = |lines: &[u8]| {
        shown.extend_from_slice(lines);
        None
    };
    log.rewrite(room_code(1), &mut watch).await.unwrap();
    assert_eq!(String::from_utf8(shown).unwrap(), chats(&texts) + &chat("more"));
    assert!(replace(log, 1, "\n", "").await.is_err(), "an edit must keep every event");

    log.delete(&[room_code(1), room_code(3)]).await.unwrap();
    assert_eq!(read(log, 1, 0).await.unwrap(), "");
    assert_eq!(log.last_line(room_code(1)).await.unwrap(), None);
    replace(log, 1, "hello", "?").await.unwrap();
    log.wipe().await.unwrap();
    assert_eq!(scan_lines(log).await, [(2, chat("Clara"))].into());
}

/// Runs two rewrites, a writer and a reader concurrently on one room.
pub(super) async fn check_rewriting_during_play([first, second, player]: [&dyn Log; 3]) {
    const COUNT: u64 = 12;
    let _subscription = player.follow(room_code(5)).await.unwrap();
    let play = async {
        for after in 0..COUNT {
            while let Err(error) = player.append(chat_entry(5, after, "Dora, Emil")).await {
                assert_eq!(error, AppendError::Conflict);
                assert_eq!(read(player, 5, after).await.unwrap(), "");
            }
            assert_eq!(read(first, 5, 0).await.unwrap().lines().count() as u64, after + 1);
        }
    };
    let erase = async |log, name| loop {
        let outcome = replace(log, 5, name, "?").await;
        assert!(!outcome.as_ref().is_err_and(|error| error.is::<UnreadableEntry>()));
        let all = read(log, 5, 0).await.unwrap();
        if outcome.is_ok() && all.lines().count() as u64 == COUNT && !all.contains(name) {
            return;
        }
        tokio::task::yield_now().await;
    };
    tokio::join!(play, erase(first, "Dora"), erase(second, "Emil"));
    assert_eq!(read(player, 5, 0).await.unwrap(), chat("?, ?").repeat(COUNT as usize));
}

#[tokio::test]
async fn entries_are_scanned_rewritten_and_deleted() {
    let folder = tempfile::tempdir().unwrap();
    for log in memory_and_sqlite(&folder, None) {
        check_rewriting(&*log).await;
        check_rewriting_during_play([&*log; 3]).await;
    }
    assert!(!all_file_contents(folder.path()).contains("Annabel"));
}

#[tokio::test]
async fn a_long_room_is_rewritten_under_a_reader() {
    let folder = tempfile::tempdir().unwrap();
    let text = "long".repeat(1000);
    for log in memory_and_sqlite(&folder, None) {
        append_chats(&*log, 1, &[&*text; 50]).await;
        let mut reader = log.read(room_code(1), Seq(0));
        let begun = reader.try_next().await.unwrap().unwrap();
        replace(&*log, 1, &text, "short").await.unwrap();
        let rest = reader.try_collect::<Vec<_>>().await.unwrap().concat();
        let unread = 50 - begun.len() / chat(&text).len();
        assert!(unread > 0 && rest == chat("short").repeat(unread).as_bytes());
    }
}

fn open(folder: &tempfile::TempDir) -> SqliteLog {
    SqliteLog::open(&folder.path().join("db"), None).unwrap()
}

/// The numbers of the rooms whose markers, such as `<7>`, appear in `text`.
fn markers_in(text: &str) -> BTreeSet<u64> {
    text.split("<room ").filter_map(|rest| rest.split_once('>')?.0.parse().ok()).collect()
}

#[tokio::test]
async fn after_a_wipe_sqlites_files_hold_nothing_that_was_deleted_or_replaced() {
    const ROOMS: u64 = 1000;
    let (folder, mut rng) = (tempfile::tempdir().unwrap(), StdRng::seed_from_u64(0));
    let log = open(&folder);
    for after in 0..10 {
        let text = |room| format!("<room {room}>{}", "x".repeat(rng.random_range(60..300)));
        let entries = (0..ROOMS).zip((0..ROOMS).map(text));
        let appends = entries.map(|(room, text)| log.append(chat_entry(room, after, &text)));
        futures::future::try_join_all(appends).await.unwrap();
    }
    let mut rooms = Vec::from_iter(0..ROOMS);
    rooms.shuffle(&mut rng);
    let (kept, erased) = rooms.split_at(rooms.len() / 5);
    for &room in erased {
        let new = "y".repeat(rng.random_range(0..100));
        match room % 2 {
            0 => log.delete(&[room_code(room)]).await.unwrap(),
            _ => replace(&log, room, &format!("<room {room}>"), &new).await.unwrap(),
        }
    }
    let db = Connection::open(folder.path().join("db")).unwrap();
    // SQLite only sometimes leaves deleted text inside a page, so force that to happen.
    let leave_copy =
        "PRAGMA secure_delete = OFF; INSERT INTO ledger VALUES (1, 'k', 0, 'old <room 1000>');
        DELETE FROM ledger WHERE position = 1; PRAGMA wal_checkpoint(TRUNCATE)";
    db.execute_batch(leave_copy).unwrap();
    assert!(markers_in(&all_file_contents(folder.path())).contains(&ROOMS));
    replace(&log, kept[0], "x", "z").await.unwrap();
    log.delete(&[room_code(kept[0])]).await.unwrap();
    let kept = &kept[1..];

    log.wipe().await.unwrap();
    assert_eq!(markers_in(&all_file_contents(folder.path())), kept.iter().copied().collect());
    for &room in kept {
        assert_eq!(read(&log, room, 0).await.unwrap().matches('<').count(), 10);
    }
    log.close().await;
    assert_eq!(db.query_one("PRAGMA integrity_check", [], |row| row.get(0)), Ok("ok".to_owned()));
}

#[tokio::test]
async fn text_that_an_earlier_release_deleted_leaves_the_file_at_the_upgrade() {
    let folder = tempfile::tempdir().unwrap();
    let sample = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/released/0.2.0/sqlite.db");
    std::fs::write(folder.path().join("db"), std::fs::read(sample).unwrap()).unwrap();
    let delete = "INSERT INTO ledger VALUES (NULL, 'k', 0, printf('%.9000c', 'x') || 'Annabel');
        DELETE FROM ledger WHERE key = 'k'";
    Connection::open(folder.path().join("db")).unwrap().execute_batch(delete).unwrap();
    assert!(all_file_contents(folder.path()).contains("Annabel"));
    let _log = open(&folder);
    assert!(!all_file_contents(folder.path()).contains("Annabel"));
}

#[tokio::test]
async fn a_damaged_room_is_unusable_and_still_loses_its_text() {
    for damage in [
        "UPDATE entries SET lines = 'Annabel' || char(10) WHERE id = 2",
        "UPDATE entries SET previous = NULL WHERE id = 2",
        "UPDATE entries SET previous = 2 WHERE id = 2",
        "DELETE FROM entries WHERE id = 2",
    ] {
        let folder = tempfile::tempdir().unwrap();
        let log = open(&folder);
        append_chats(&log, 1, &["Annabel, Boris"; 3]).await;
        let db = Connection::open(folder.path().join("db")).unwrap();
        db.execute(damage, []).unwrap();

        assert!(read(&log, 1, 0).await.unwrap_err().is::<UnreadableEntry>(), "{damage}");
        assert!(
            replace(&log, 1, "Annabel", "?").await.unwrap_err().is::<UnreadableEntry>(),
            "{damage}"
        );
        assert!(read(&log, 1, 0).await.unwrap_err().is::<UnreadableEntry>(), "{damage}");
        let left = scan_lines(&log).await;
        assert!(!left.is_empty() && left.iter().all(|(_, line)| !line.contains("Annabel")));
        log.delete(&[room_code(1)]).await.unwrap();
        assert_eq!(scan_lines(&log).await, [].into(), "{damage}");
    }
}

#[tokio::test]
async fn a_corrupt_page_costs_only_the_rooms_on_it() {
    let folder = tempfile::tempdir().unwrap();
    let log = open(&folder);
    for room in 0..20 {
        append_chats(&log, room, &[&format!("<{room}>{}", "x".repeat(3000))]).await;
    }
    log.close().await;
    let log = open(&folder);
    let path = folder.path().join("db");
    let mut bytes = std::fs::read(&path).unwrap();
    let page = memchr::memmem::find(&bytes, b"<10>").unwrap() / 4096;
    bytes[page * 4096..][..4096].fill(0);
    std::fs::write(&path, bytes).unwrap();

    assert!(read(&log, 10, 0).await.unwrap_err().is::<UnreadableEntry>());
    let rooms = Vec::from_iter(scan_lines(&log).await.into_iter().map(|(room, _)| room));
    assert_eq!(rooms, Vec::from_iter((0..20).filter(|room| *room != 10)));
    log.delete(&[room_code(10), room_code(3)]).await.unwrap();
    log.wipe().await.unwrap();
    assert!(!all_file_contents(folder.path()).contains("<3>"));
}
