//! Tells whether two players have met: in a game, or in a tournament.

use anyhow::Result;
use inarow_protocol::PlayerId;
use sha2::{Digest, Sha256};

use super::IndexTransaction;

/// How many of each player's latest tournaments are searched for the other player.
const MAX_TOURNAMENTS_SEARCHED: usize = 1000;

/// Shortens a player's key, because there can be a row of `opponents` for every game.
pub(super) fn short_key(player_key: &str) -> i64 {
    i64::from_be_bytes(*Sha256::digest(player_key).first_chunk().expect("a hash has 32 bytes"))
}

impl IndexTransaction<'_> {
    /// Whether two players have been in one archived game, or in one tournament as entrant or organiser.
    pub(crate) fn have_met(&self, one: &PlayerId, other: &PlayerId) -> Result<bool> {
        const IN_GAME: &str =
            "SELECT 1 FROM opponents WHERE lower = min(?1, ?2) AND higher = max(?1, ?2)";
        const IN_TOURNAMENT: &str = "SELECT 1 FROM members WHERE player_key = ? AND fact IN
            (SELECT fact FROM members WHERE player_key = ? ORDER BY fact DESC LIMIT ?)";
        let (one, other) = (self.player_key_of(one)?, self.player_key_of(other)?);
        Ok(self.exists(IN_GAME, (short_key(&one), short_key(&other)))?
            || self.exists(IN_TOURNAMENT, (&one, &other, MAX_TOURNAMENTS_SEARCHED))?
            || self.exists(IN_TOURNAMENT, (&other, &one, MAX_TOURNAMENTS_SEARCHED))?)
    }
}
