//! Indexes who has blocked whom.

use anyhow::Result;
use inarow_protocol::PlayerId;
use inarow_protocol::http::Block;

use super::{IndexTransaction, Rows, read_json};
use crate::league::model::facts::default_name_of;
use crate::store::ledger::FactNumber;

impl IndexTransaction<'_> {
    /// Makes the player whose id hash is `digest` block the player stored under `alias`, and leave their challenges.
    pub(super) fn add_block(&self, number: FactNumber, digest: &str, alias: &str) -> Result<()> {
        let Some(other_key) = self.player_key_of_alias(alias)? else { return Ok(()) };
        let player_key = self.player_key(digest)?;
        self.execute(
            "INSERT OR IGNORE INTO blocks VALUES (?, ?, ?)",
            (number, &player_key, &other_key),
        )?;
        self.remove_invitations(&other_key, &player_key)
    }

    pub(super) fn remove_block(&self, digest: &str, other: &str) -> Result<()> {
        let keys = [self.player_key(digest)?, self.player_key(other)?];
        self.execute("DELETE FROM blocks WHERE player_key = ? AND other_key = ?", keys)
    }

    pub(super) fn blocks_by_key(&self, player_key: &str, other_key: &str) -> Result<bool> {
        let sql = "SELECT 1 FROM blocks WHERE player_key = ? AND other_key = ?";
        self.exists(sql, [player_key, other_key])
    }

    /// Whether `player` has blocked `other`.
    pub(crate) fn blocks(&self, player: &PlayerId, other: &PlayerId) -> Result<bool> {
        self.blocks_by_key(&self.player_key_of(player)?, &self.player_key_of(other)?)
    }

    pub(crate) fn block_count(&self, player: &PlayerId) -> Result<usize> {
        let sql = "SELECT count(*) FROM blocks WHERE player_key = ?";
        Ok(self.select_values(sql, [self.player_key_of(player)?])?.pop().unwrap_or(0))
    }

    /// Lists the players whom `player` has blocked, newest first.
    pub(crate) fn blocks_of(
        &self,
        player: &PlayerId,
        before: FactNumber,
        count: usize,
    ) -> Rows<Block> {
        const SQL: &str = "SELECT fact,
                (SELECT person FROM aliases JOIN people USING (fact) WHERE aliases.player_key = other_key)
            FROM blocks WHERE player_key = ? AND fact < ? ORDER BY fact DESC LIMIT ?";
        self.select_rows(SQL, (self.player_key_of(player)?, before, count), |row| {
            let (player, _): (PlayerId, String) = read_json(row, 1)?;
            let name = self.name(&player)?.unwrap_or_else(|| default_name_of(&player));
            Ok(Block { player, name })
        })
    }
}
