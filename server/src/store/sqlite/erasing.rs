//! Rewrites and deletes entries in small batches, so that moves can be committed between the batches.

use std::time::Duration;

use anyhow::{Result, ensure};
use backon::{ConstantBuilder, Retryable};
use inarow_protocol::RoomCode;
use rusqlite::Connection;
use tokio::time::sleep;

use super::SqliteLog;
use super::entries::{self, BATCH_SIZE, ChainWalk, DeletionBatch, StoredEntry};
use super::scrub::WalInUse;
use crate::store::{Edit, UnreadableEntry, apply_edit};

/// The pause between batches while old data is cleared from the file, so that moves can be committed.
const WIPE_PAUSE: Duration = Duration::from_millis(2);
/// The retry schedule for clearing old data while a reader, such as a backup, is using the WAL.
const BLOCKED_RETRIES: ConstantBuilder =
    ConstantBuilder::new().with_delay(Duration::from_millis(200)).with_max_times(25);

impl SqliteLog {
    /// Applies `edit` to a room's entries. A damaged entry keeps its wrong checksum, so it still reads as
    /// damaged.
    pub(super) async fn rewrite_entries(&self, room: RoomCode, edit: Edit<'_>) -> Result<()> {
        let (mut ids, is_damaged) = self.ids_of(room).await?;
        while !ids.is_empty() {
            let _guard = self.erase_lock.lock().await;
            let read =
                move |db: &mut Connection| entries::read_batch(db, &mut ids).map(|it| (it, ids));
            let (entries, rest) = self.background.run(read).await?;
            ids = rest;
            let mut changed = Vec::new();
            for entry in entries {
                let Some(lines) = apply_edit(edit, &entry.lines)? else { continue };
                let checksum =
                    if entry.is_intact() { entry.header.checksum(&lines) } else { entry.checksum };
                changed.push(StoredEntry { lines, checksum, ..entry });
            }
            if !changed.is_empty() {
                self.writer.run(move |writer| writer.replace(&changed)).await?;
            }
        }
        // Missing entries are not damage if the room has been deleted in the meantime.
        ensure!(
            !is_damaged || self.newest_entry(room).await?.is_none(),
            UnreadableEntry::new("some of the room's entries are damaged or missing")
        );
        Ok(())
    }

    /// Returns the ids of a room's entries, newest first, and whether any entry is damaged or missing.
    async fn ids_of(&self, room: RoomCode) -> Result<(Vec<i64>, bool)> {
        let Some(head) = self.newest_entry(room).await? else {
            return Ok((Vec::new(), false));
        };
        let mut walk = ChainWalk::new(entries::room_key(room), head.id);
        let mut ids = Vec::new();
        while walk.next.is_some() {
            let walk_batch = move |db: &mut Connection| {
                for _ in 0..BATCH_SIZE {
                    ids.extend(walk.advance(db)?);
                }
                anyhow::Ok((walk, ids))
            };
            (walk, ids) = self.background.run(walk_batch).await?;
        }
        Ok((ids, walk.met_damage))
    }

    /// Removes the remaining entries of all deleted rooms, including rooms deleted before a restart.
    pub(super) async fn remove_deleted_entries(&self) -> Result<()> {
        loop {
            let _guard = self.erase_lock.lock().await;
            let batch = self.background.run(|db| DeletionBatch::find(db)).await?;
            if batch.walks.is_empty() {
                return Ok(());
            }
            self.writer.run(move |writer| writer.delete_entries(&batch)).await?;
        }
    }

    /// Overwrites all deleted data that remains in the store's files.
    pub(super) async fn wipe_files(&self) -> Result<()> {
        self.remove_deleted_entries().await?;
        let mut next_page = Some(0);
        while let Some(page) = next_page {
            let scrub = || self.writer.run(move |writer| writer.scrub(page));
            next_page = scrub.retry(BLOCKED_RETRIES).when(|error| error.is::<WalInUse>()).await?;
            sleep(WIPE_PAUSE).await;
        }
        Ok(())
    }
}
