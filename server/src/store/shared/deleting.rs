//! Deletes rooms. Readers see a deletion immediately, and the data is removed from the broker's files later.
//!
//! Purging a room is cheap, but leaves its bytes in the files. Erasing a message overwrites the bytes, but
//! makes the broker rewrite megabytes. So a deletion only appends a marker (tombstone) and stores a reminder.
//! Later, any node slowly erases the messages that contain names or chat, and purges the other messages.

use std::sync::Arc;
use std::time::Duration;

use anyhow::Result;
use inarow_protocol::RoomCode;
use tokio::time::{Instant, sleep};

use super::message::{Header, is_tombstone};
use super::rewriting::replacement_filter;
use super::{Offset, RETRY_TIMEOUT, Rejection, Shared, Topic};
use crate::store::Deleted;
use crate::table::stored::may_be_personal;

const CLEANUP_INTERVAL: Duration = Duration::from_secs(2);
/// The pause after erasing a message is the time the erase took times this factor, up to `MAX_ERASE_PAUSE`.
const PAUSE_FACTOR: u32 = 19;
const MAX_ERASE_PAUSE: Duration = Duration::from_secs(2);
/// After this long, a cleanup removes messages without overwriting them, so that it keeps up with deletions.
const MAX_ERASE_TIME: Duration = Duration::from_hours(1);

/// Matches the reminders to clean up deleted rooms. Their keys have the form `deleted.ROOM.RANDOM`.
const REMINDER_FILTER: &str = "deleted.>";

impl Shared {
    /// Marks a room as deleted. Stores a cleanup reminder first, so that a crash cannot prevent the cleanup.
    pub(super) async fn delete(&self, room: RoomCode) -> Result<()> {
        let key = format!("deleted.{room}.{}", rand::random::<u32>());
        let reminder = Topic::Note(&key);
        let delete = || async {
            let last = self.broker.last(Topic::Room(room)).await?;
            let Some(last) = last.filter(|last| !is_tombstone(last)) else { return Ok(()) };
            let now = self.time.now();
            let tombstone = Header::tombstone(now).encode(b"");
            let outcome = match self.broker.append(reminder, 0, now.0.to_string().into()).await {
                Ok(_) | Err(Rejection::Mismatch) => {
                    self.broker.append(Topic::Room(room), last.offset, tombstone).await
                }
                failure => failure,
            };
            match outcome {
                // The store is too full for the deletion marker, so free space by removing the room now.
                Err(Rejection::Full(_)) => self.purge_room_messages(room, last.offset).await,
                outcome => Ok(outcome.map(drop)?),
            }
        };
        self.retry(delete).await
    }

    pub(super) async fn run_cleanup(self: Arc<Self>) {
        loop {
            sleep(CLEANUP_INTERVAL).await;
            // Ignore errors, because the regular health check already reports broker failures.
            let _ = self.clean_up_deleted_rooms().await;
        }
    }

    /// Removes the messages of every room that has been deleted so far.
    pub(super) async fn clean_up_deleted_rooms(&self) -> Result<()> {
        let _guard = self.cleanup_lock.lock().await;
        let mut notes = Vec::new();
        let mut offset = 0;
        while let Some((key, note)) = self.next_by_key(REMINDER_FILTER, offset).await? {
            offset = note.offset;
            notes.push((key, note));
        }
        let deadline = Instant::now() + MAX_ERASE_TIME;
        for (key, note) in notes {
            if let Some(Ok(room)) = key.split('.').nth(1).map(str::parse) {
                match self.last_message(room).await? {
                    Some(last) if is_tombstone(&last) => {
                        self.remove_deleted_room_messages(room, last.offset, deadline).await?;
                    }
                    // The room's deletion marker may not be stored yet, so keep the reminder for the next pass.
                    Some(_) if self.is_reminder_recent(&note.payload) => continue,
                    _ => {}
                }
            }
            self.retry(|| self.broker.purge(Topic::Note(&key), None)).await?;
        }
        if Instant::now() >= deadline {
            tracing::warn!("too much was deleted to overwrite it all; NATS's files may keep some");
        }
        Ok(())
    }

    fn is_reminder_recent(&self, noted_at: &[u8]) -> bool {
        serde_json::from_slice(noted_at)
            .is_ok_and(|at| self.time.now().since(at) < 4 * RETRY_TIMEOUT)
    }

    async fn remove_deleted_room_messages(
        &self,
        room: RoomCode,
        tombstone: Offset,
        deadline: Instant,
    ) -> Result<()> {
        let mut offset = 0;
        while offset < tombstone && Instant::now() < deadline {
            let messages = match self.messages_after(room, offset).await {
                // Another node has already removed the room's messages.
                Err(error) if error.is::<Deleted>() => return Ok(()),
                messages => messages?,
            };
            for message in messages {
                offset = message.offset;
                if offset < tombstone && may_be_personal(&message.payload) {
                    self.erase(Topic::Room(room), offset).await?;
                }
            }
        }
        self.erase_replacements(room, Some(deadline)).await?;
        self.retry(|| self.purge_room_messages(room, tombstone)).await
    }

    /// Erases the rewritten versions of a room's entries, stopping at `deadline`.
    pub(super) async fn erase_replacements(
        &self,
        room: RoomCode,
        deadline: Option<Instant>,
    ) -> Result<()> {
        let filter = replacement_filter(room);
        while deadline.is_none_or(|deadline| Instant::now() < deadline)
            && let Some((key, note)) = self.next_by_key(&filter, 0).await?
        {
            self.erase(Topic::Note(&key), note.offset).await?;
        }
        Ok(())
    }

    async fn purge_room_messages(&self, room: RoomCode, through: Offset) -> Result<()> {
        self.broker.purge(Topic::Note(&replacement_filter(room)), None).await?;
        self.broker.purge(Topic::Room(room), Some(through)).await
    }

    /// Erases a message, throttled so that this node spends at most a twentieth of its time erasing.
    pub(super) async fn erase(&self, topic: Topic<'_>, offset: Offset) -> Result<()> {
        let mut next = self.next_erase_at.lock().await;
        tokio::time::sleep_until(*next).await;
        let began = Instant::now();
        let outcome = self.retry(|| self.broker.erase(topic, offset)).await;
        *next = Instant::now() + MAX_ERASE_PAUSE.min(PAUSE_FACTOR * began.elapsed());
        outcome
    }
}
