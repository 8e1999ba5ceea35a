//! What rooms need from the league: archiving their games, and looking up bans and erasures.

use async_trait::async_trait;
use inarow_protocol::{PlayerId, Refusal, RoomCode, Seq, Timestamp};

use crate::base::spans::Span;
use crate::table::{GameDetails, Outcome};

#[async_trait]
pub(crate) trait Archive: Send + Sync {
    /// Records that a game is about to start, in the entry that follows event `after`. From then on the
    /// archive checks for the game's end by itself, so a crash cannot lose the result.
    async fn register(&self, room: RoomCode, after: Seq, game: &GameDetails)
    -> Result<(), Refusal>;

    /// Archives a game whose ending is in the log. A later check would find the ending too.
    fn record(&self, room: RoomCode, game: GameDetails, outcome: Outcome);

    /// Asks for a room with a registered game to be loaded and checked, no sooner than `at`.
    fn schedule_check(&self, room: RoomCode, at: Timestamp);

    /// The latest period in which the archive could not tell players where their games are.
    fn downtime(&self) -> Span;

    fn is_banned(&self, player: &PlayerId) -> bool;

    /// A number that changes with each erasure, and is 0 before the first.
    fn last_erasure(&self) -> u64;

    /// Whether a seat that `player` took at `since` is erased.
    fn is_erased(&self, player: &PlayerId, since: Timestamp) -> bool;
}
