//! Stores every room's events in one SQLite file. An append returns once its events are on disk.
//!
//! `docs/storage.md` describes the file's layout and the reasons for it.

mod backup;
mod cursor;
mod entries;
mod erasing;
mod group_commit;
mod heads;
mod ledger;
mod open;
mod pacing;
mod scrub;
mod writer;

use std::fs::File;
use std::path::PathBuf;
use std::sync::Arc;

use async_stream::try_stream;
use async_trait::async_trait;
use bytes::Bytes;
use futures::TryStreamExt;
use inarow_protocol::{RoomCode, Seq, Timestamp};
use rusqlite::Connection;

pub(crate) use self::backup::back_up;
use self::cursor::Cursor;
use self::group_commit::Committer;
use self::heads::{Head, Heads};
use self::pacing::Urgency;
use self::writer::{Write, Writer};
use super::{
    AppendError, EXPIRY_BATCH, Edit, Entry, IsLoaded, Lines, Log, Retention, Scan, Space,
    last_line_of,
};
use crate::base::downtime::{Downtime, Uptime};
use crate::base::sqlite::Blocking;
use crate::base::time::earlier;

pub(crate) struct SqliteLog {
    committer: Committer,
    writer: Blocking<Writer>,
    reader: Blocking<Connection>,
    /// A second read connection for slow jobs such as expiry and erasure, so that rooms do not wait for them.
    background: Blocking<Connection>,
    /// Held while a batch of entries is read and then rewritten or deleted, so batches cannot interleave.
    erase_lock: tokio::sync::Mutex<()>,
    heads: Arc<Heads>,
    retention: Retention,
    path: PathBuf,
    lock: File,
}

pub(crate) struct RoomSummary {
    pub(crate) code: RoomCode,
    /// The time of the room's last event.
    pub(crate) at: Timestamp,
    pub(crate) played: bool,
}

impl SqliteLog {
    /// Every room, oldest first.
    pub(crate) async fn rooms(&self) -> anyhow::Result<Vec<RoomSummary>> {
        self.writer.run(Writer::flush_heads).await?;
        let summary = |row: &rusqlite::Row<'_>| {
            let at = Timestamp(row.get(1).map(i64::cast_unsigned)?);
            Ok(RoomSummary { code: entries::read_room(row)?, at, played: row.get(2)? })
        };
        let all = move |db: &mut Connection| -> rusqlite::Result<_> {
            let mut select = db.prepare("SELECT room, at, played FROM rooms ORDER BY at, room")?;
            select.query_map([], summary)?.collect()
        };
        self.reader.run(all).await
    }

    async fn newest_entry(&self, room: RoomCode) -> anyhow::Result<Option<Head>> {
        let heads = self.heads.clone();
        self.reader.run(move |db| heads.get(db, room)).await.map_err(cursor::mark_damage)
    }

    async fn expired_rooms(&self, now: Timestamp) -> anyhow::Result<Vec<RoomCode>> {
        const EXPIRED_SQL: &str = "SELECT room FROM rooms WHERE played = 0 AND at <= ?
            UNION ALL SELECT room FROM rooms WHERE played = 1 AND at <= ? LIMIT ?";
        self.writer.run(Writer::flush_heads).await?;
        // Finish any deletion that a crash interrupted.
        self.remove_deleted_entries().await?;
        let unplayed = earlier(now, self.retention.unplayed());
        let played = self.retention.played.map_or(Timestamp(0), |kept| earlier(now, kept));
        let values = [unplayed.0 as i64, played.0 as i64, EXPIRY_BATCH as i64];
        let old = move |db: &mut Connection| -> rusqlite::Result<_> {
            db.prepare_cached(EXPIRED_SQL)?.query_map(values, entries::read_room)?.collect()
        };
        self.background.run(old).await
    }
}

fn read_uptime(db: &Connection) -> anyhow::Result<Uptime> {
    let (serving_at, down, date_offset): (i64, String, i64) =
        db.query_one("SELECT serving_at, down, date_offset FROM uptime", [], |row| row.try_into())?;
    let down = serde_json::from_str(&down)?;
    Ok(Uptime { serving_at: Timestamp(serving_at as u64), down, date_offset })
}

#[async_trait]
impl Log for SqliteLog {
    async fn append(&self, entry: Entry) -> Result<(), AppendError> {
        let urgency = Urgency::of(&entry, self.heads.cached(entry.room).map(|head| head.at));
        self.committer.write(Write::Entry(entry), urgency).await
    }

    fn read(&self, room: RoomCode, after: Seq) -> Lines {
        let reader = self.reader.clone();
        let mut cursor = Cursor::new(room, after, self.heads.clone());
        Box::pin(try_stream! {
            while !cursor.is_done() {
                let chunk;
                (chunk, cursor) = reader.run(move |db| cursor.next_chunk(db).map(|it| (it, cursor))).await?;
                yield chunk;
            }
        })
    }

    async fn last_line(&self, room: RoomCode) -> anyhow::Result<Option<Bytes>> {
        let Some(head) = self.newest_entry(room).await? else { return Ok(None) };
        let mut chunks = self.read(room, Seq(head.last.0.saturating_sub(1)));
        Ok(chunks.try_next().await?.and_then(|chunk| last_line_of(&chunk)))
    }

    async fn uptime(&self) -> anyhow::Result<Uptime> {
        self.reader.run(|db| read_uptime(db)).await
    }

    /// Writes the record that the server is running. That write also tests the store's health.
    async fn check_health(&self, downtime: &Downtime) {
        let uptime = downtime.uptime();
        if downtime.check_store(self.committer.write_uptime(uptime.clone())).await.is_ok() {
            let as_of = uptime.serving_at;
            downtime.record_uptime(uptime, as_of);
        }
    }

    async fn past_retention(&self, now: Timestamp, _: IsLoaded<'_>) -> Vec<RoomCode> {
        let warn = |error: &_| tracing::warn!("cannot tidy the store: {error}");
        self.expired_rooms(now).await.inspect_err(warn).unwrap_or_default()
    }

    async fn delete(&self, rooms: &[RoomCode]) -> anyhow::Result<()> {
        let rooms = rooms.to_vec();
        self.writer.run(move |writer| writer.delete_rooms(&rooms)).await?;
        self.remove_deleted_entries().await
    }

    fn scan(&self) -> Scan {
        let reader = self.background.clone();
        Box::pin(try_stream! {
            let end = reader.run(|db| entries::last_id(db)).await?;
            let mut after = 0;
            while after < end {
                let (batch, reached) = reader.run(move |db| entries::scan(db, after, end)).await?;
                after = reached;
                yield batch.into_iter().map(|entry| (entry.room(), entry.lines)).collect();
            }
        })
    }

    async fn rewrite(&self, room: RoomCode, edit: Edit<'_>) -> anyhow::Result<()> {
        self.rewrite_entries(room, edit).await
    }

    /// Overwrites deleted data that remains in the database file and the write-ahead log.
    async fn wipe(&self) -> anyhow::Result<()> {
        self.wipe_files().await
    }

    /// Counts only the pages in use, because SQLite reuses freed ones.
    async fn size(&self) -> anyhow::Result<u64> {
        const USED_BYTES: &str = "SELECT (page_count - freelist_count) * page_size
            FROM pragma_page_count, pragma_freelist_count, pragma_page_size";
        self.reader.run(|db| db.query_one(USED_BYTES, [], |row| row.get(0))).await
    }

    /// Counts SQLite's free pages as free space, because deleting rooms does not shrink the file.
    async fn space(&self) -> anyhow::Result<Option<Space>> {
        const REUSABLE_BYTES: &str =
            "SELECT freelist_count * page_size FROM pragma_freelist_count, pragma_page_size";
        let path = self.path.clone();
        let measure = move |db: &mut Connection| {
            let reusable: u64 = db.query_one(REUSABLE_BYTES, [], |row| row.get(0))?;
            let disk = fs4::statvfs(path)?;
            let free = disk.available_space() + reusable;
            anyhow::Ok(Some(Space { free, total: disk.total_space() }))
        };
        self.background.run(measure).await
    }

    fn is_ready(&self) -> bool {
        !self.committer.is_failing()
    }

    async fn close(&self) {
        if let Err(error) = self.writer.run(Writer::flush_heads).await {
            tracing::warn!("cannot tidy the store: {error}");
        }
        // Close the writer last, so that it can checkpoint the WAL into the main file.
        self.reader.close().await;
        self.background.close().await;
        self.writer.close().await;
        let _ = self.lock.unlock();
    }
}
