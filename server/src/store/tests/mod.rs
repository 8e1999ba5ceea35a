//! The behaviour that every `Log` must have, and SQLite's recovery and retention.

mod erasing;
mod nats;

use std::time::Duration;

use futures::TryStreamExt;

use super::ledger::Ledger;
use super::*;

const DAY: Duration = Duration::from_secs(24 * 60 * 60);
const START: Timestamp = Timestamp(1_000_000_000_000);

fn lines(after: u64, last: u64) -> String {
    (after + 1..=last).map(|seq| format!("{seq:0>100}\n")).collect()
}

fn entry(room: u64, after: u64, last: u64) -> Entry {
    let (room, lines) = (RoomCode::from_bits(room), lines(after, last).into());
    Entry { room, after: Seq(after), last: Seq(last), at: START, played: true, lines }
}

async fn read(log: &dyn Log, room: u64, after: u64) -> String {
    let chunks = log.read(RoomCode::from_bits(room), Seq(after));
    String::from_utf8(chunks.try_collect::<Vec<_>>().await.unwrap().concat()).unwrap()
}

async fn expire(log: &dyn Log, later: Duration, in_use: u64) -> Vec<u64> {
    let expired = log.past_retention(START + later, &|room| room.to_bits() == in_use).await;
    for room in &expired {
        assert_ne!(read(log, room.to_bits(), 0).await, "", "it stays until it is deleted");
    }
    log.delete(&expired).await.unwrap();
    expired.into_iter().map(RoomCode::to_bits).collect()
}

fn memory_and_sqlite(folder: &tempfile::TempDir, retention: Option<Duration>) -> [Box<dyn Log>; 2] {
    let sqlite = SqliteLog::open(&folder.path().join("db"), retention).unwrap();
    [Box::new(MemoryLog::new(retention, usize::MAX)), Box::new(sqlite)]
}

#[tokio::test]
async fn an_append_must_name_the_last_record() {
    let folder = tempfile::tempdir().unwrap();
    for log in memory_and_sqlite(&folder, None) {
        assert_eq!(log.append(entry(1, 1, 2)).await, Err(AppendError::Conflict));
        assert_eq!(log.append(entry(1, 0, 2)).await, Ok(()));
        for after in [0, 1, 3] {
            assert_eq!(log.append(entry(1, after, 4)).await, Err(AppendError::Conflict));
        }
        assert_eq!(read(&*log, 1, 0).await, lines(0, 2));
    }
}

#[tokio::test]
async fn of_two_appends_at_once_after_one_event_the_second_is_a_conflict() {
    let folder = tempfile::tempdir().unwrap();
    for log in memory_and_sqlite(&folder, None) {
        let outcomes = tokio::join!(log.append(entry(1, 0, 1)), log.append(entry(1, 0, 2)));
        assert_eq!(outcomes, (Ok(()), Err(AppendError::Conflict)));
        assert_eq!(read(&*log, 1, 0).await, lines(0, 1));
    }
}

#[tokio::test]
async fn reading_starts_anywhere_and_keeps_rooms_apart() {
    let folder = tempfile::tempdir().unwrap();
    for log in memory_and_sqlite(&folder, None) {
        for after in (0..6300).step_by(3) {
            let (one, two) = (entry(1, after, after + 3), entry(2, after / 3, after / 3 + 1));
            tokio::try_join!(log.append(one), log.append(two)).unwrap();
        }
        for after in [0, 1, 3, 3001, 6299, 6300, 9000] {
            assert!(read(&*log, 1, after).await == lines(after, 6300), "after {after}");
        }
        assert!(read(&*log, 2, 0).await == lines(0, 2100));
        assert_eq!(read(&*log, 3, 0).await, "");
        let last = async |room| log.last_line(RoomCode::from_bits(room)).await.unwrap();
        assert_eq!(last(1).await.unwrap(), lines(6299, 6300).trim_end());
        assert_eq!(last(3).await, None);
    }
}

#[tokio::test]
async fn retention_removes_old_rooms_whole() {
    let folder = tempfile::tempdir().unwrap();
    for log in memory_and_sqlite(&folder, Some(DAY)) {
        for after in 0..1200 {
            log.append(entry(1, after, after + 1)).await.unwrap();
        }
        log.append(Entry { at: START + DAY, ..entry(2, 0, 1) }).await.unwrap();
        assert_eq!(expire(&*log, DAY / 2, 1).await, [0; 0]);
        assert_eq!(expire(&*log, DAY, 1).await, [1]);
        assert_eq!((read(&*log, 1, 0).await, read(&*log, 2, 0).await), (lines(0, 0), lines(0, 1)));
        assert_eq!(log.append(entry(1, 1200, 1201)).await, Err(AppendError::Conflict));
        log.close().await;
    }
    let db = rusqlite::Connection::open(folder.path().join("db")).unwrap();
    assert_eq!(db.query_row("SELECT count(*) FROM entries", [], |row| row.get(0)), Ok(1));
}

#[tokio::test]
async fn by_default_memory_keeps_empty_rooms_an_hour_and_sqlite_unplayed_ones_a_week() {
    let folder = tempfile::tempdir().unwrap();
    let [memory, sqlite] = memory_and_sqlite(&folder, None);
    for log in [&memory, &sqlite] {
        log.append(entry(1, 0, 1)).await.unwrap();
        log.append(Entry { played: false, ..entry(2, 0, 1) }).await.unwrap();
    }
    assert_eq!(expire(&*memory, DAY / 25, 1).await, [0; 0]);
    assert_eq!(expire(&*memory, DAY / 24, 1).await, [2]);
    assert_eq!(expire(&*sqlite, 6 * DAY, 0).await, [0; 0]);
    assert_eq!(expire(&*sqlite, 9999 * DAY, 0).await, [2]);
}

#[tokio::test]
async fn by_default_memory_keeps_a_room_for_as_long_as_its_players_may_be_away() {
    let log = MemoryLog::new(None, usize::MAX);
    for (room, rules) in
        [(1, r#"{"clock":{"turn_ms":86400000}}"#), (2, r#"{"away_grace_ms":172800000}"#)]
    {
        let created =
            format!(r#"{{"type":"created","rules":{rules},"public":false,"seq":1,"at":0}}"#);
        log.append(Entry { lines: (created + "\n").into(), ..entry(room, 0, 1) }).await.unwrap();
    }
    assert_eq!(expire(&log, DAY, 0).await, [0; 0]);
    assert_eq!(expire(&log, 2 * DAY, 0).await, [1]);
    assert_eq!(expire(&log, 3 * DAY, 0).await, [2]);
}

#[tokio::test]
async fn sqlite_measures_its_disk() {
    let folder = tempfile::tempdir().unwrap();
    let [_, sqlite] = memory_and_sqlite(&folder, None);
    let Space { free, total } = sqlite.space().await.unwrap().unwrap();
    assert!(0 < free && free < total && total == fs4::total_space(folder.path()).unwrap());
}

#[tokio::test]
async fn a_full_memory_store_refuses_until_rooms_expire() {
    let log = MemoryLog::new(Some(DAY), 1000);
    log.append(entry(1, 0, 10)).await.unwrap();
    assert_eq!(log.append(entry(2, 0, 1)).await, Err(AppendError::Refused));
    assert!(!log.is_ready());
    expire(&log, DAY, 0).await;
    assert_eq!(log.append(entry(2, 0, 1)).await, Ok(()));
}

#[tokio::test]
async fn sqlite_finds_entries_that_were_never_indexed_even_after_its_newest_were_deleted() {
    let folder = tempfile::tempdir().unwrap();
    let open = || SqliteLog::open(&folder.path().join("db"), Some(DAY)).unwrap();
    let log = open();
    log.append(Entry { at: START + DAY, ..entry(1, 0, 1) }).await.unwrap();
    log.append(entry(2, 0, 1)).await.unwrap();
    assert_eq!(expire(&log, DAY, 0).await, [2]);
    drop(log);

    let log = open();
    log.append(entry(1, 1, 2)).await.unwrap();
    drop(log);

    assert_eq!(read(&open(), 1, 0).await, lines(0, 2));
}

#[tokio::test]
async fn a_full_memory_ledger_takes_only_records() {
    let ledger = MemoryLedger::new(1);
    ledger.insert("game.1", "{}".into()).await.unwrap();
    assert!(ledger.insert("game.2", "{}".into()).await.is_err());
    ledger.insert("record.1", "{}".into()).await.unwrap();
    assert!(ledger.get("record.1").await.unwrap().is_some());
}
