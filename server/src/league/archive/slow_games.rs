//! Ends slow games on time, without keeping anything about them in memory.
//!
//! The index holds, for each slow game, a time before which it cannot run out. A move only puts the true deadline
//! later, so a move need not update that time, and no crash can make it too late. When the time comes, the room's
//! last event gives the true deadline. The room is loaded only once that has passed.
//!
//! A room tells the ledger before it ends a slow game. So a server that starts need not read the others' logs.

use std::time::Duration;

use futures::{StreamExt, stream};
use inarow_protocol::{Refusal, RoomCode, Timestamp};
use tokio::time::sleep;

use super::archiver::{MAX_CHECKS_AT_ONCE, PAGE_SIZE};
use crate::league::League;
use crate::league::model::facts::Game;
use crate::rooms::last_status::{last_event, turn_end};

const POLL_INTERVAL: Duration = Duration::from_secs(1);
/// The delay before checking again on a game that was overdue, in case it has not ended.
const RECHECK_DELAY: Duration = Duration::from_secs(5);

impl League {
    /// Checks each slow game when it may have run out of time. Never returns.
    pub(crate) async fn time_out_slow_games(&self) {
        loop {
            // An error is ignored, because the games stay due until their check succeeds.
            if !self.index.is_ready() || !self.check_due_games().await.unwrap_or(false) {
                sleep(POLL_INTERVAL).await;
            }
        }
    }

    /// Checks one page of the games that are due, and returns whether there were any.
    async fn check_due_games(&self) -> Result<bool, Refusal> {
        let now = self.services.time.now();
        let due = self.index.internal().read_stale(move |tx| tx.due_games(now, PAGE_SIZE)).await?;
        if due.is_empty() {
            return Ok(false);
        }
        let check = async |game: Game| (game.id, self.check_slow_game(game.room).await);
        let next: Vec<_> =
            stream::iter(due).map(check).buffer_unordered(MAX_CHECKS_AT_ONCE).collect().await;
        self.index
            .note(|tx| next.into_iter().try_for_each(|(id, at)| tx.set_due_at(id, at)))
            .await?;
        Ok(true)
    }

    /// Ends the room's game if it has run out of time. Returns when to check the game again, if it goes on.
    async fn check_slow_game(&self, room: RoomCode) -> Timestamp {
        let (services, last) = (&self.services, last_event(&self.services, room).await);
        let deadline = last.ok().and_then(|last| turn_end(services, &last));
        if let Some(deadline) = deadline.filter(|at| *at > services.time.now()) {
            return deadline;
        }
        let _ = self.archive_ended_games(room).await;
        self.registry.unload(room);
        services.time.now() + RECHECK_DELAY
    }
}
