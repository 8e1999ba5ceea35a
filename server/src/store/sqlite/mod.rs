//! A log in one SQLite file. An append returns once it is on disk.
//!
//! `docs/storage.md` describes the file's layout and the reasons for it.

mod backup;
mod cursor;
mod group;
mod heads;
mod ledger;
mod link;
mod lock;
mod open;
mod uptime;
mod writer;

use std::fs::File;
use std::path::Path;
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
use self::heads::Heads;
use self::open::Opened;
use self::writer::{Cutoffs, Write, Writer};
use super::{AppendError, Entry, InUse, Lines, Log, last_of};
use crate::base::blocking::Blocking;
use crate::base::downtime::{Downtime, Uptime};
use crate::base::time::earlier;

const KEEP_UNPLAYED_ROOMS: Duration = Duration::from_secs(7 * 24 * 60 * 60);

pub(crate) struct SqliteLog {
    committer: Committer,
    writer: Blocking<Writer>,
    reader: Blocking<Connection>,
    heads: Arc<Heads>,
    retention: Option<Duration>,
    lock: File,
}

impl SqliteLog {
    pub(crate) fn open(path: &Path, retention: Option<Duration>) -> anyhow::Result<Self> {
        let file = lock::lock_file(path)?;
        let Opened { writer, reader, heads } = open::open(&file)?;
        let (writer, reader) = (Blocking::new(writer), Blocking::new(reader));
        let committer = Committer::spawn(writer.share());
        Ok(Self { committer, writer, reader, heads, retention, lock: file.lock })
    }

    /// The code of every room.
    pub(crate) async fn rooms(&self) -> anyhow::Result<Vec<RoomCode>> {
        self.writer.run(Writer::index).await?;
        let all = |db: &mut Connection| -> rusqlite::Result<_> {
            let code = |row: &rusqlite::Row<'_>| {
                row.get(0).map(i64::cast_unsigned).map(RoomCode::from_bits)
            };
            db.prepare("SELECT room FROM rooms")?.query_map([], code)?.collect()
        };
        self.reader.run(all).await
    }

    async fn expire_into(&self, cutoffs: Cutoffs, all: &mut Vec<RoomCode>) -> anyhow::Result<()> {
        loop {
            let some = self.writer.run(move |writer| writer.expire_some(cutoffs)).await?;
            all.extend(&some);
            while self.writer.run(Writer::sweep_some).await? {}
            if some.is_empty() {
                return Ok(());
            }
        }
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
        let heads = self.heads.clone();
        let Some(head) = self.reader.run(move |db| heads.get(db, room)).await? else {
            return Ok(None);
        };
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

    async fn expire(&self, now: Timestamp, _: InUse<'_>) -> Vec<RoomCode> {
        let unplayed = self.retention.map_or(KEEP_UNPLAYED_ROOMS, |r| r.min(KEEP_UNPLAYED_ROOMS));
        let played = self.retention.map_or(Timestamp(0), |retention| earlier(now, retention));
        let cutoffs = Cutoffs { unplayed: earlier(now, unplayed), played };
        let mut expired = Vec::new();
        if let Err(error) = self.expire_into(cutoffs, &mut expired).await {
            tracing::warn!("cannot tidy the store: {error}");
        }
        expired
    }

    async fn delete(&self, room: RoomCode) -> anyhow::Result<()> {
        self.writer.run(move |writer| writer.expire(room)).await?;
        while self.writer.run(|writer| writer.shredding(Writer::sweep_some)).await? {}
        Ok(())
    }

    /// Pages that have been freed are used again, so they do not count.
    async fn size(&self) -> anyhow::Result<u64> {
        const USED: &str = "SELECT (page_count - freelist_count) * page_size
            FROM pragma_page_count, pragma_freelist_count, pragma_page_size";
        self.reader.run(|db| db.query_one(USED, [], |row| row.get(0).map(i64::cast_unsigned))).await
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
        self.writer.close().await;
        let _ = self.lock.unlock();
    }
}
