//! Reads one room's entries in short steps, so that a huge room holds up nobody. All of it blocks.

use anyhow::{Context, ensure};
use bytes::Bytes;
use inarow_protocol::{RoomCode, Seq};
use rusqlite::Connection;

use super::entries::is_damage;
use super::heads::Heads;
use super::link::{self, Link};
use crate::store::{CHUNK_BYTES, Deleted, Unusable, count_events};

/// The most links of a room's chain that one step follows.
const LINKS_PER_STEP: usize = 2000;

/// Makes an error in reading a room [`Unusable`], unless it is one that may pass.
pub(super) fn mark_damage(error: anyhow::Error) -> anyhow::Error {
    match error.downcast_ref() {
        Some(cause) if is_damage(cause) => Unusable::new(format_args!("{error:#}")).into(),
        _ => error,
    }
}

/// Entries link backwards, so the cursor first collects their ids and then reads them forwards.
pub(super) struct Cursor {
    room: RoomCode,
    /// The last event given out, or not asked for.
    after: Seq,
    /// The room's last event, as of the first step.
    end: Option<Seq>,
    /// The next entry on the way back.
    unvisited: Option<i64>,
    /// The entries still to read, newest first.
    ids: Vec<i64>,
}

impl Cursor {
    pub(super) fn new(room: RoomCode, after: Seq) -> Self {
        Self { room, after, end: None, unvisited: None, ids: Vec::new() }
    }

    pub(super) fn is_done(&self) -> bool {
        self.end.is_some() && self.unvisited.is_none() && self.ids.is_empty()
    }

    /// Does a bounded amount of work, and gives the lines that it reached, which may be none.
    pub(super) fn step(&mut self, db: &mut Connection, heads: &Heads) -> anyhow::Result<Bytes> {
        self.try_step(db, heads).map_err(|error| match heads.get(db, self.room) {
            Ok(None) => Deleted.into(),
            _ => mark_damage(error),
        })
    }

    fn try_step(&mut self, db: &mut Connection, heads: &Heads) -> anyhow::Result<Bytes> {
        if self.end.is_none() {
            let head = heads.get(db, self.room)?;
            self.end = Some(head.map_or(self.after, |head| head.last.max(self.after)));
            self.unvisited = head.map(|head| head.id);
        }
        // Begun after finding the head, so that its snapshot holds that entry.
        let db = db.transaction()?;
        for _ in 0..LINKS_PER_STEP {
            let Some(id) = self.unvisited else { break };
            self.visit(&db, id).with_context(|| format!("at entry {id}"))?;
        }
        let mut chunk = Vec::new();
        while self.unvisited.is_none()
            && chunk.len() < CHUNK_BYTES
            && let Some(id) = self.ids.pop()
        {
            match self.read(&db, id, &mut chunk) {
                // What comes before the damage is given out first.
                Err(_) if !chunk.is_empty() => {
                    self.ids.push(id);
                    break;
                }
                outcome => outcome.with_context(|| format!("at entry {id}"))?,
            }
        }
        ensure!(
            !self.is_done() || self.end == Some(self.after),
            Unusable::new("the room's head is damaged")
        );
        Ok(chunk.into())
    }

    fn visit(&mut self, db: &Connection, id: i64) -> anyhow::Result<()> {
        let Link { room, previous, last } = db
            .prepare_cached("SELECT room, previous, last_seq FROM entries WHERE id = ?")?
            .query_one([id], Link::from_row)?;
        ensure!(
            room == link::key(self.room) && previous < Some(id),
            Unusable::new("the room's chain is broken")
        );
        self.unvisited = None;
        if last > self.after {
            self.ids.push(id);
            self.unvisited = previous;
        }
        Ok(())
    }

    fn read(&mut self, db: &Connection, id: i64, chunk: &mut Vec<u8>) -> anyhow::Result<()> {
        let mut select = db.prepare_cached(
            "SELECT room, previous, last_seq, checksum, lines FROM entries WHERE id = ?",
        )?;
        let mut rows = select.query([id])?;
        let row = rows.next()?.ok_or_else(|| Unusable::new("it is missing"))?;
        let (link, checksum) = (Link::from_row(row)?, row.get::<_, i32>(3)?);
        let lines = row.get_ref(4)?.as_bytes().map_err(Unusable::new)?;
        ensure!(link.checksum(lines) == checksum, Unusable::new("its checksum is wrong"));

        // The oldest entry may begin with events that were not asked for.
        let before = link.last.0.saturating_sub(count_events(lines));
        let skip = self
            .after
            .0
            .checked_sub(before)
            .ok_or_else(|| Unusable::new("events are missing before it"))?;
        let skipped = memchr::memchr_iter(b'\n', lines).take(skip as usize);
        chunk.extend_from_slice(&lines[skipped.last().map_or(0, |end| end + 1)..]);
        self.after = link.last;
        Ok(())
    }
}
