//! The interface through which rooms archive their games, and look up banned, erased and renamed players.

use async_trait::async_trait;
use inarow_protocol::{GameId, PlayerId, Refusal, RoomCode, Seq, Timestamp, TournamentId};

use crate::base::spans::Span;
use crate::table::{ChallengeSeats, GameDetails, NewNames, Outcome};

#[async_trait]
pub(crate) trait Archive: Send + Sync {
    /// Records that a game is about to start, in the log entry that follows event `after`. The archive
    /// then checks the room's log for the game's end by itself, so a crash cannot lose the result.
    async fn register(&self, room: RoomCode, after: Seq, game: &GameDetails)
    -> Result<(), Refusal>;

    /// Records that a slow game is about to end. After a crash, the archive reads no other slow game's log.
    async fn note_ending(&self, id: GameId) -> Result<(), Refusal>;

    /// Archives a game that has ended. After a crash, the archive finds the ending in the room's log instead.
    fn record(&self, room: RoomCode, game: GameDetails, outcome: Outcome);

    /// Notes who is left in the room's challenge. After a crash, the archive finds that in the room's log instead.
    fn update_challenge(&self, room: RoomCode, seats: ChallengeSeats);

    /// Asks the archive to load the room, no sooner than `at`, and check whether the room's game has ended.
    fn schedule_check(&self, room: RoomCode, at: Timestamp);

    /// Has the lists that `player` subscribes to at this node sent again, because one of their rooms has changed.
    fn refresh_lists(&self, player: &PlayerId);

    /// The latest period in which players could not look up their games, because the archive was unavailable.
    fn downtime(&self) -> Span;

    fn is_banned(&self, player: &PlayerId) -> bool;

    /// A number that changes whenever a player's data is erased. It is 0 before the first erasure.
    fn last_erasure(&self) -> u64;

    /// Whether to hide `player`, who took a seat at time `since`, because the player's data has been erased.
    fn is_erased(&self, player: &PlayerId, since: Timestamp) -> bool;

    /// A number that changes whenever an entrant of any tournament is renamed. It is 0 before the first rename.
    fn last_rename(&self) -> u64;

    /// The names that a tournament's organiser has given to its entrants.
    async fn new_names(&self, tournament: TournamentId) -> Result<NewNames, Refusal>;
}
