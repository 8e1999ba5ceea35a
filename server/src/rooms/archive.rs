//! What rooms need of whatever keeps their games once they have ended.

use async_trait::async_trait;
use inarow_protocol::{GameId, PlayerId, RoomCode, Seq, Timestamp};

use crate::table::{Beginning, Outcome};

#[async_trait]
pub(crate) trait Archive: Send + Sync {
    /// Stores the intent to play a game, in an append that is to follow event `after`. From then on
    /// the archive looks for the game's end itself, so no crash can lose it.
    async fn register(&self, room: RoomCode, after: Seq, game: &Beginning) -> anyhow::Result<()>;

    /// Tells of an ending that is in the log. The archive would find it without this, but later.
    fn record(&self, room: RoomCode, id: GameId, outcome: Outcome);

    /// Asks for a room with a registered game to be loaded and looked at, no sooner than `at`.
    fn look_at(&self, room: RoomCode, at: Timestamp);

    fn is_banned(&self, player: &PlayerId) -> bool;
}
