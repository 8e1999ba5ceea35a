//! Refuses rated matches, for a while, to a player who keeps leaving them before they count.

use std::time::Duration;

use inarow_protocol::{ErrorCode, PlayerId, Refusal, Why};

use crate::league::League;
use crate::league::model::fair_play::pause_after;
use crate::league::paging::NEWEST;

/// How many of a player's newest unrecorded games are checked for a walkout that has only just happened.
const MAX_OPEN_GAMES_CHECKED: usize = 4;

impl League {
    /// Refuses a rated match to a player who must wait after walking out of earlier ones. Games must start even
    /// while the index cannot answer, so nobody is refused then.
    pub(crate) async fn check_walkouts(&self, player: &PlayerId) -> Result<(), Refusal> {
        if !self.index.is_ready() {
            return Ok(());
        }
        let wait = self.pause_left(player).await.unwrap_or_default();
        if wait.is_zero() {
            return Ok(());
        }
        let message = "you have left several rated matches before they could count; wait a while";
        let refusal = Refusal::new(ErrorCode::RateLimited, message);
        Err(refusal.because(Why::TooManyWalkouts).retry_after(wait))
    }

    async fn pause_left(&self, player: &PlayerId) -> Result<Duration, Refusal> {
        let (reader, time) = (self.index.internal(), &self.services.time);
        // Rooms write records in the background, so a game that the player has just left may have none yet.
        let asked = player.clone();
        let open = reader.read(move |tx| tx.open_games_of(&asked, NEWEST, MAX_OPEN_GAMES_CHECKED));
        for (_, game) in open.await?.into_iter().filter(|(_, game)| game.is_rated_match()) {
            // An unreadable room must not hide the player's other walkouts.
            let _ = self.archive_ended_games(game.room).await;
        }
        let (asked, now) = (player.clone(), time.now());
        let (count, latest) = reader.read(move |tx| tx.recent_walkouts(&asked, now)).await?;
        Ok(pause_after(count).saturating_sub(time.now().since(latest)))
    }
}
