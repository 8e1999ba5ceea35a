//! A log in one SQLite file. An append returns once it is on disk.
//!
//! `docs/storage.md` describes the file's layout and the reasons for it.

mod backup;
mod cursor;
mod entries;
mod erasing;
mod group;
mod heads;
mod ledger;
mod link;
mod lock;
mod open;
mod scrub;
mod uptime;
mod verify;
mod writer;

use std::fs::File;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use async_trait::async_trait;
use bytes::Bytes;
use futures::{StreamExt, TryStreamExt, stream};
use inarow_protocol::{RoomCode, Seq, Timestamp};
use rusqlite::Connection;

pub(crate) use self::backup::back_up;
use self::cursor::Cursor;
use self::group::Committer;
use self::heads::{Head, Heads};
use self::open::Opened;
use self::writer::{Write, Writer};
use super::{
    AppendError, EXPIRY_BATCH, Edit, Entry, InUse, Lines, Log, Retention, Scan, Space, last_of,
};
use crate::base::blocking::Blocking;
use crate::base::downtime::{Downtime, Uptime};
use crate::base::time::earlier;

pub(crate) struct SqliteLog {
    committer: Committer,
    writer: Blocking<Writer>,
    reader: Blocking<Connection>,
    /// Reads for retention and erasure, so that no room waits behind them.
    background: Blocking<Connection>,
    /// Held from reading entries to changing them.
    erasing: tokio::sync::Mutex<()>,
    heads: Arc<Heads>,
    retention: Retention,
    path: PathBuf,
    lock: File,
}

pub(crate) struct RoomSummary {
    pub(crate) code: RoomCode,
    /// When its last event was.
    pub(crate) at: Timestamp,
    pub(crate) played: bool,
}

impl SqliteLog {
    pub(crate) fn open(path: &Path, retention: Option<Duration>) -> anyhow::Result<Self> {
        let file = lock::lock_file(path)?;
        let Opened { writer, reader, background, heads } = open::open(&file)?;
        match file.file_bytes {
            0 => tracing::info!("created a new, empty store at {}", file.path.display()),
            _ => tracing::info!("opened the store at {}", file.path.display()),
        }
        let (writer, reader) = (Blocking::new(writer), Blocking::new(reader));
        let committer = Committer::spawn(writer.share());
        Ok(Self {
            committer,
            writer,
            reader,
            background: Blocking::new(background),
            erasing: Default::default(),
            heads,
            retention: Retention(retention),
            path: file.path,
            lock: file.lock,
        })
    }

    /// Every room, oldest first.
    pub(crate) async fn rooms(&self) -> anyhow::Result<Vec<RoomSummary>> {
        self.writer.run(Writer::index).await?;
        let summary = |row: &rusqlite::Row<'_>| {
            let at = Timestamp(row.get(1).map(i64::cast_unsigned)?);
            Ok(RoomSummary { code: link::room_in(row)?, at, played: row.get(2)? })
        };
        let all = move |db: &mut Connection| -> rusqlite::Result<_> {
            let mut select = db.prepare("SELECT room, at, played FROM rooms ORDER BY at, room")?;
            select.query_map([], summary)?.collect()
        };
        self.reader.run(all).await
    }

    async fn head_of(&self, room: RoomCode) -> anyhow::Result<Option<Head>> {
        let heads = self.heads.clone();
        self.reader.run(move |db| heads.get(db, room)).await.map_err(cursor::mark_damage)
    }

    async fn old_rooms(&self, now: Timestamp) -> anyhow::Result<Vec<RoomCode>> {
        const OLD: &str = "SELECT room FROM rooms WHERE played = 0 AND at <= ?
            UNION ALL SELECT room FROM rooms WHERE played = 1 AND at <= ? LIMIT ?";
        self.writer.run(Writer::index).await?;
        // A kill may have cut a deletion short.
        self.sweep().await?;
        let unplayed = earlier(now, self.retention.unplayed());
        let played = self.retention.played().map_or(Timestamp(0), |kept| earlier(now, kept));
        let values = [unplayed.0 as i64, played.0 as i64, EXPIRY_BATCH as i64];
        let old = move |db: &mut Connection| -> rusqlite::Result<_> {
            db.prepare_cached(OLD)?.query_map(values, link::room_in)?.collect()
        };
        self.background.run(old).await
    }
}

#[async_trait]
impl Log for SqliteLog {
    async fn append(&self, entry: Entry) -> Result<(), AppendError> {
        self.committer.write(Write::Entry(entry)).await
    }

    fn read(&self, room: RoomCode, after: Seq) -> Lines {
        let start = (Cursor::new(room, after), self.reader.share(), self.heads.clone());
        let chunks = stream::try_unfold(start, async |(mut cursor, reader, heads)| {
            if cursor.is_done() {
                return Ok(None);
            }
            let step =
                move |db: &mut _| cursor.step(db, &heads).map(|chunk| (chunk, cursor, heads));
            let (chunk, cursor, heads) = reader.run(step).await?;
            Ok(Some((chunk, (cursor, reader, heads))))
        });
        chunks.boxed()
    }

    async fn last_line(&self, room: RoomCode) -> anyhow::Result<Option<Bytes>> {
        let Some(head) = self.head_of(room).await? else { return Ok(None) };
        let mut chunks = self.read(room, Seq(head.last.0.saturating_sub(1)));
        Ok(chunks.try_next().await?.and_then(|chunk| last_of(&chunk)))
    }

    async fn uptime(&self) -> anyhow::Result<Uptime> {
        self.reader.run(|db| uptime::read(db)).await
    }

    /// Writing the uptime is the check.
    async fn check_in(&self, downtime: &Downtime) {
        let uptime = downtime.uptime();
        if downtime.check_store(self.committer.write_uptime(uptime.clone())).await.is_ok() {
            let as_of = uptime.serving_at;
            downtime.note_stored(uptime, as_of);
        }
    }

    async fn past_retention(&self, now: Timestamp, _: InUse<'_>) -> Vec<RoomCode> {
        let rooms = self.old_rooms(now).await;
        rooms
            .inspect_err(|error| tracing::warn!("cannot tidy the store: {error}"))
            .unwrap_or_default()
    }

    async fn delete(&self, rooms: &[RoomCode]) -> anyhow::Result<()> {
        let rooms = rooms.to_vec();
        self.writer.run(move |writer| writer.delete(&rooms)).await?;
        self.sweep().await
    }

    fn scan(&self) -> Scan {
        self.scan_entries()
    }

    async fn rewrite(&self, room: RoomCode, edit: Edit<'_>) -> anyhow::Result<()> {
        self.rewrite_entries(room, edit).await
    }

    async fn wipe(&self) -> anyhow::Result<()> {
        self.wipe_files().await
    }

    /// Pages that have been freed are used again, so they do not count.
    async fn size(&self) -> anyhow::Result<u64> {
        const USED: &str = "SELECT (page_count - freelist_count) * page_size
            FROM pragma_page_count, pragma_freelist_count, pragma_page_size";
        self.reader.run(|db| db.query_one(USED, [], |row| row.get(0).map(i64::cast_unsigned))).await
    }

    /// Pages that have been freed count as free, so that deleting rooms makes space.
    async fn space(&self) -> anyhow::Result<Option<Space>> {
        const REUSABLE: &str =
            "SELECT freelist_count * page_size FROM pragma_freelist_count, pragma_page_size";
        let path = self.path.clone();
        let measure = move |db: &mut Connection| {
            let reusable = db.query_one(REUSABLE, [], |row| row.get(0).map(i64::cast_unsigned))?;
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
        if let Err(error) = self.writer.run(Writer::index).await {
            tracing::warn!("cannot tidy the store: {error}");
        }
        // The last connection to close folds the WAL into the main file, and must be able to write.
        self.reader.close().await;
        self.background.close().await;
        self.writer.close().await;
        let _ = self.lock.unlock();
    }
}
