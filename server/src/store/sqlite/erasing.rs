//! Rewrites and deletes entries, in steps between which moves are committed.

use std::time::Duration;

use anyhow::{Result, bail, ensure};
use futures::{StreamExt, stream};
use inarow_protocol::RoomCode;
use rusqlite::Connection;
use tokio::time::sleep;

use super::entries::{self, STEP, StoredEntry, Sweep, Walk};
use super::scrub::Scrubbed;
use super::{SqliteLog, link};
use crate::store::{Edit, Scan, Unusable, edited};

/// Leaves the file to moves between two steps of a wipe.
const WIPE_PAUSE: Duration = Duration::from_millis(2);
/// How long a wipe waits for a reader of the WAL, such as a backup, and how many times.
const READER_PAUSE: Duration = Duration::from_millis(200);
const READER_TRIES: u32 = 25;

impl SqliteLog {
    pub(super) fn scan_entries(&self) -> Scan {
        let start = (self.background.share(), 0, None);
        let steps =
            stream::try_unfold(start, async |(reader, after, end): (_, i64, Option<i64>)| {
                if end.is_some_and(|end| after >= end) {
                    return Ok(None);
                }
                let step = move |db: &mut Connection| {
                    let end = end.map_or_else(|| entries::last_id(db), Ok)?;
                    entries::scan(db, after, end).map(|found| (found, end))
                };
                let ((entries, reached), end) = reader.run(step).await?;
                let entries =
                    entries.into_iter().map(|entry| (entry.room(), entry.lines)).collect();
                Ok(Some((entries, (reader, reached, Some(end)))))
            });
        steps.boxed()
    }

    /// A damaged entry is edited too, and stays damaged.
    pub(super) async fn rewrite_entries(&self, room: RoomCode, edit: Edit<'_>) -> Result<()> {
        let (mut ids, is_damaged) = self.ids_of(room).await?;
        while !ids.is_empty() {
            let _turn = self.erasing.lock().await;
            let take = move |db: &mut Connection| entries::take(db, &mut ids).map(|it| (it, ids));
            let (entries, rest) = self.background.run(take).await?;
            ids = rest;
            let mut changed = Vec::new();
            for entry in entries {
                let Some(lines) = edited(edit, &entry.lines)? else { continue };
                let checksum =
                    if entry.is_sound() { entry.link.checksum(&lines) } else { entry.checksum };
                changed.push(StoredEntry { lines, checksum, ..entry });
            }
            if !changed.is_empty() {
                self.writer.run(move |writer| writer.replace(&changed)).await?;
            }
        }
        // A room that is being deleted has a broken chain too.
        ensure!(
            !is_damaged || self.head_of(room).await?.is_none(),
            Unusable::new("some of the room's entries are damaged or missing")
        );
        Ok(())
    }

    /// The ids of a room's entries, newest first, and whether any is damaged or missing.
    async fn ids_of(&self, room: RoomCode) -> Result<(Vec<i64>, bool)> {
        let Some(head) = self.head_of(room).await? else { return Ok((Vec::new(), false)) };
        let (mut walk, mut ids) = (Walk::new(link::key(room), head.id), Vec::new());
        while walk.next.is_some() {
            let step = move |db: &mut Connection| {
                for _ in 0..STEP {
                    ids.extend(walk.step(db)?);
                }
                anyhow::Ok((walk, ids))
            };
            (walk, ids) = self.background.run(step).await?;
        }
        Ok((ids, walk.met_damage))
    }

    /// Deletes the entries of every room that has been deleted, in this run or an earlier one.
    pub(super) async fn sweep(&self) -> Result<()> {
        loop {
            let _turn = self.erasing.lock().await;
            let sweep = self.background.run(|db| Sweep::find(db)).await?;
            if sweep.walks.is_empty() {
                return Ok(());
            }
            self.writer.run(move |writer| writer.sweep(&sweep)).await?;
        }
    }

    pub(super) async fn wipe_files(&self) -> Result<()> {
        self.sweep().await?;
        let (mut page, mut tries) = (0, 0);
        while tries < READER_TRIES {
            match self.writer.run(move |writer| writer.scrub(page)).await? {
                Scrubbed::All => return Ok(()),
                Scrubbed::Before(next) => {
                    (page, tries) = (next, 0);
                    sleep(WIPE_PAUSE).await;
                }
                Scrubbed::Blocked => {
                    tries += 1;
                    sleep(READER_PAUSE).await;
                }
            }
        }
        bail!("the WAL cannot be emptied while another program reads the store")
    }
}
