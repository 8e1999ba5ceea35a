//! Deletes rooms: at once for their readers, and then from the broker's files.
//!
//! Purging a room is cheap, but leaves its bytes in the files. Erasing a message overwrites it, but
//! makes the broker write megabytes. So deleting only ends the room with a tombstone, and leaves a note.
//! Any node then erases the room's names and chat at a gentle pace, and purges the rest.

use std::sync::Arc;
use std::time::Duration;

use anyhow::Result;
use inarow_protocol::RoomCode;
use tokio::time::{Instant, sleep};

use super::message::{Header, is_tombstone};
use super::rewriting::replacements_of;
use super::{Offset, PATIENCE, Rejection, Shared};
use crate::store::Deleted;
use crate::table::stored::may_be_personal;

const CLEAR_EVERY: Duration = Duration::from_secs(2);
/// The pause after an erasure is this many times as long as the erasure took, up to a limit.
const PAUSE_FACTOR: u32 = 19;
const MAX_PAUSE: Duration = Duration::from_secs(2);
/// How long one round of clearing goes on erasing. It only purges what is left then, so that rooms
/// cannot be deleted faster than their space is freed.
const MAX_ERASING: Duration = Duration::from_hours(1);

const DELETED: &str = "deleted.>";

fn room_in(key: &str) -> Option<RoomCode> {
    key.split('.').nth(1)?.parse().ok()
}

impl Shared {
    /// The note comes first, so that no tombstone is left without one.
    pub(super) async fn delete(&self, room: RoomCode) -> Result<()> {
        let key = format!("deleted.{room}.{}", rand::random::<u32>());
        let delete = || async {
            let last = self.broker.last(room).await?;
            let Some(last) = last.filter(|last| !is_tombstone(last)) else { return Ok(()) };
            let now = self.time.now();
            let tombstone = Header::tombstone(now).seal(b"");
            let outcome = match self.broker.add_note(&key, 0, now.0.to_string().into()).await {
                Ok(_) | Err(Rejection::Mismatch) => {
                    self.broker.append(room, last.offset, tombstone).await
                }
                failure => failure,
            };
            match outcome {
                // Nothing more fits, and deleting is the way to make space.
                Err(Rejection::Full(_)) => self.purge(room, last.offset).await,
                outcome => Ok(outcome.map(drop)?),
            }
        };
        self.persist(&self.loads, delete).await
    }

    pub(super) async fn keep_clearing(self: Arc<Self>) {
        loop {
            sleep(CLEAR_EVERY).await;
            // A failure here is for `check_in` to report.
            let _ = self.clear_deleted().await;
        }
    }

    /// Removes the messages of every room that has been deleted so far.
    pub(super) async fn clear_deleted(&self) -> Result<()> {
        let _turn = self.clearing.lock().await;
        let mut notes = Vec::new();
        let mut offset = 0;
        while let Some((key, note)) = self.next_note(DELETED, offset).await? {
            offset = note.offset;
            notes.push((key, note));
        }
        let deadline = Instant::now() + MAX_ERASING;
        for (key, note) in notes {
            if let Some(room) = room_in(&key) {
                match self.last(room).await? {
                    Some(last) if is_tombstone(&last) => {
                        self.clear(room, last.offset, deadline).await?;
                    }
                    // Its tombstone may be on the way.
                    Some(_) if self.is_recent(&note.payload) => continue,
                    _ => {}
                }
            }
            self.persist(&self.loads, || self.broker.purge_notes(&key, None)).await?;
        }
        if Instant::now() >= deadline {
            tracing::warn!("too much was deleted to overwrite it all; NATS's files may keep some");
        }
        Ok(())
    }

    fn is_recent(&self, noted_at: &[u8]) -> bool {
        serde_json::from_slice(noted_at).is_ok_and(|at| self.time.now().since(at) < 4 * PATIENCE)
    }

    async fn clear(&self, room: RoomCode, tombstone: Offset, deadline: Instant) -> Result<()> {
        let mut offset = 0;
        while offset < tombstone && Instant::now() < deadline {
            let messages = match self.messages_after(room, offset).await {
                // Another node has finished.
                Err(error) if error.is::<Deleted>() => return Ok(()),
                messages => messages?,
            };
            for message in messages {
                offset = message.offset;
                if offset < tombstone && may_be_personal(&message.payload) {
                    self.paced(|| self.broker.erase(room, offset)).await?;
                }
            }
        }
        self.erase_replacements(room, Some(deadline)).await?;
        self.persist(&self.loads, || self.purge(room, tombstone)).await
    }

    pub(super) async fn erase_replacements(
        &self,
        room: RoomCode,
        deadline: Option<Instant>,
    ) -> Result<()> {
        let filter = replacements_of(room);
        while deadline.is_none_or(|deadline| Instant::now() < deadline)
            && let Some((_, note)) = self.next_note(&filter, 0).await?
        {
            self.paced(|| self.broker.erase_note(note.offset)).await?;
        }
        Ok(())
    }

    async fn purge(&self, room: RoomCode, through: Offset) -> Result<()> {
        self.broker.purge_notes(&replacements_of(room), None).await?;
        self.broker.purge(room, through).await
    }

    /// Makes a call that erases a message. This node makes one at a time, for a twentieth of the time.
    pub(super) async fn paced<F>(&self, erase: impl Fn() -> F) -> Result<()>
    where
        F: Future<Output = Result<()>>,
    {
        let mut next = self.next_erasure.lock().await;
        tokio::time::sleep_until(*next).await;
        let began = Instant::now();
        let outcome = self.persist(&self.loads, erase).await;
        *next = Instant::now() + MAX_PAUSE.min(PAUSE_FACTOR * began.elapsed());
        outcome
    }
}
