//! What rooms need of whatever keeps their games once they have ended, and knows their players.

use async_trait::async_trait;
use inarow_protocol::{PlayerId, Refusal, RoomCode, Seq, Timestamp};

use crate::base::spans::Span;
use crate::table::{Beginning, Outcome};

#[async_trait]
pub(crate) trait Archive: Send + Sync {
    /// Stores the intent to play a game, in an append that is to follow event `after`. From then on
    /// the archive looks for the game's end itself, so no crash can lose it.
    async fn register(&self, room: RoomCode, after: Seq, game: &Beginning) -> Result<(), Refusal>;

    /// Tells of an ending that is in the log. The archive would find it without this, but later.
    fn record(&self, room: RoomCode, game: Beginning, outcome: Outcome);

    /// Asks for a room with a registered game to be loaded and checked, no sooner than `at`.
    fn schedule_check(&self, room: RoomCode, at: Timestamp);

    /// The latest time in which the archive could not tell players where their games are.
    fn downtime(&self) -> Span;

    fn is_banned(&self, player: &PlayerId) -> bool;

    /// A number that changes with each erasure, and is 0 before the first.
    fn last_erasure(&self) -> u64;

    /// Whether a seat that `player` took at `since` is erased.
    fn is_erased(&self, player: &PlayerId, since: Timestamp) -> bool;
}
