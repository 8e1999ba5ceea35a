//! Tracks which browsers get each player's push messages. The browsers' addresses and keys stay in the ledger.

use anyhow::Result;
use inarow_protocol::{PlayerId, Timestamp};
use sha2::{Digest, Sha256};

use super::IndexTransaction;
use crate::store::ledger::StoredFact;

/// The most browsers that get one player's messages. The one that subscribed first gives way to another.
const MAX_BROWSERS: usize = 5;

/// Identifies a browser by a hash, so that the index does not hold its endpoint, which is a secret.
fn browser_digest(endpoint: &str) -> String {
    hex::encode(Sha256::digest(endpoint))
}

impl IndexTransaction<'_> {
    /// Adds a subscription, which replaces any other of the same browser.
    pub(super) fn add_subscription(
        &self,
        stored: &StoredFact,
        digest: &str,
        endpoint: &str,
        at: Timestamp,
    ) -> Result<()> {
        const END_OLDEST: &str = "UPDATE push_subscriptions SET browser = NULL WHERE fact IN (
            SELECT fact FROM push_subscriptions WHERE player_key = ? AND browser IS NOT NULL
            ORDER BY fact DESC LIMIT -1 OFFSET ?)";
        // If the player was erased while this subscription was being written, remove the subscription too.
        let Some(player_key) = self.player_key_since(digest, at)? else {
            return self.queue_facts_for_removal(stored, std::slice::from_ref(&stored.key));
        };
        let browser = browser_digest(endpoint);
        self.execute("UPDATE push_subscriptions SET browser = NULL WHERE browser = ?", [&browser])?;
        let row = (stored.number, &stored.key, &player_key, at.0, browser);
        self.execute("REPLACE INTO push_subscriptions VALUES (?, ?, ?, ?, ?)", row)?;
        self.execute(END_OLDEST, (player_key, MAX_BROWSERS))
    }

    pub(super) fn end_subscriptions(&self, keys: &[String]) -> Result<()> {
        const SQL: &str = "UPDATE push_subscriptions SET browser = NULL WHERE key = ?";
        keys.iter().try_for_each(|key| self.execute(SQL, [key]))
    }

    /// Forgets all of a player's subscriptions, ended ones too, and returns their ledger keys.
    pub(super) fn take_subscriptions(&self, player_key: &str) -> Result<Vec<String>> {
        const SQL: &str = "DELETE FROM push_subscriptions WHERE player_key = ? RETURNING key";
        self.select_values(SQL, [player_key])
    }

    /// Returns the ledger keys of a player's current subscriptions.
    pub(crate) fn subscriptions(&self, player: &PlayerId) -> Result<Vec<String>> {
        const SQL: &str =
            "SELECT key FROM push_subscriptions WHERE player_key = ? AND browser IS NOT NULL";
        self.select_values(SQL, [self.player_key_of(player)?])
    }

    /// Returns the ledger key of the current subscription at `endpoint`, and whether it belongs to `player`.
    pub(crate) fn subscription_at(
        &self,
        endpoint: &str,
        player: &PlayerId,
    ) -> Result<Option<(String, bool)>> {
        const SQL: &str = "SELECT key, player_key = ? FROM push_subscriptions WHERE browser = ?";
        let params = [self.player_key_of(player)?, browser_digest(endpoint)];
        Ok(self.select(SQL, params, |row| Ok(row.try_into()?))?.pop())
    }

    /// Returns when a player made the `count`th newest of their subscriptions, if they have made that many.
    pub(crate) fn subscribed_at(
        &self,
        player: &PlayerId,
        count: usize,
    ) -> Result<Option<Timestamp>> {
        const SQL: &str = "SELECT at FROM push_subscriptions WHERE player_key = ?
            ORDER BY fact DESC LIMIT 1 OFFSET ?";
        Ok(self.select_values(SQL, (self.player_key_of(player)?, count - 1))?.pop().map(Timestamp))
    }
}
