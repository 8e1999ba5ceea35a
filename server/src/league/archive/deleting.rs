//! Deletes rooms, when the host closes them or they expire, without losing their games' records.

use inarow_protocol::{Refusal, RoomCode};

use crate::league::League;
use crate::league::model::facts::{Fact, random_key};
use crate::league::refusals::unavailable;
use crate::rooms::{Command, Open, Services, no_such_room};
use crate::table::Ruling;

impl League {
    /// Deletes a room for the API key's holder. If the deletion fails partway, a repeated request completes it.
    pub(crate) async fn close_room(&self, room: RoomCode) -> Result<(), Refusal> {
        // A read error does not count as a missing room, so that a room with a damaged log can be deleted too.
        let is_gone = matches!(self.services.log.last_line(room).await, Ok(None))
            && !self.registry.is_loaded(room);
        self.remove_room(room).await?;
        if is_gone {
            return Err(no_such_room());
        }
        self.index.write(&random_key("closed"), &Fact::Closed { room }).await?;
        self.index.internal().sync().await
    }

    /// Deletes the rooms whose retention period has expired.
    pub(crate) async fn expire_rooms(&self) -> Result<(), Refusal> {
        let Services { log, time, .. } = &*self.services;
        loop {
            // Wait for the index first. Waiting after listing the expired rooms would let a player move in one.
            self.index.internal().sync().await?;
            let rooms = log.past_retention(time.now(), &|room| self.registry.is_loaded(room)).await;
            if rooms.is_empty() {
                return Ok(());
            }
            self.remove_rooms(&rooms).await?;
        }
    }

    /// Deletes expired or damaged rooms. Only those with unrecorded games have to be loaded.
    pub(crate) async fn remove_rooms(&self, rooms: &[RoomCode]) -> Result<(), Refusal> {
        let asked = rooms.to_vec();
        let by_games = self.index.internal().read(move |tx| {
            let (mut recorded, mut unrecorded) = (Vec::new(), Vec::new());
            for room in asked {
                match tx.open_games_in(room)?.is_empty() {
                    true => recorded.push(room),
                    false => unrecorded.push(room),
                }
            }
            Ok((recorded, unrecorded))
        });
        let (recorded, unrecorded) = by_games.await?;
        self.delete_room_logs(&recorded).await?;
        for room in unrecorded {
            self.remove_room(room).await?;
        }
        Ok(())
    }

    /// Deletes a room. Its log is the only copy of its games until they are recorded, so the log goes last.
    async fn remove_room(&self, room: RoomCode) -> Result<(), Refusal> {
        // The room stores that it is closed, so that no node accepts another move or starts another game.
        let close = |respond| Command::Rule { ruling: Ruling::Close, respond };
        let is_archived = self.registry.ask(room, &Open::Existing, close).await.is_ok()
            && self.archive_ended_games(room).await.is_ok();
        // A room must be deleted even if it can store nothing, because it is damaged or the store is full.
        if !is_archived {
            self.record_open_games(room).await?;
        }
        self.delete_room_logs(&[room]).await
    }

    async fn delete_room_logs(&self, rooms: &[RoomCode]) -> Result<(), Refusal> {
        // A room must be deleted even if the ledger is full. Its challenge then ends when it is next listed.
        let _ = self.end_challenges(rooms).await;
        self.services.log.delete(rooms).await.map_err(unavailable)?;
        rooms.iter().for_each(|room| self.registry.close_deleted(*room));
        Ok(())
    }
}
