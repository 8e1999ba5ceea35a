//! How far the index has read in the ledger, and what background work is pending.

use anyhow::{Context, Result};
use inarow_protocol::Timestamp;

use super::IndexTransaction;
use crate::store::ledger::{FactNumber, StoredFact};

/// How far the index has read the ledger, and what background work is pending.
#[derive(Clone, Default)]
pub(crate) struct Progress {
    /// The number of the last ledger entry applied. The next two fields are that entry's key and checksum.
    pub(crate) last_fact: FactNumber,
    pub(crate) key: String,
    checksum: u32,
    pub(crate) records: i64,
    pub(crate) open_games: i64,
    /// Whether an erased player's text may still be in the store.
    pub(crate) has_pending_scrubs: bool,
    /// Whether any tournament still lists an erased player. Each index update cleans a few such tournaments.
    pub(crate) has_pending_cleanups: bool,
    /// The number of the ledger entry that last renamed an entrant of a tournament, or 0 if there is none.
    pub(crate) last_rename: FactNumber,
    /// When the latest rebuild of the index began. `built_until` is when that rebuild finished.
    pub(crate) built_from: Timestamp,
    pub(crate) built_until: Option<Timestamp>,
}

impl Progress {
    pub(crate) fn unbuilt(now: Timestamp) -> Self {
        Self { built_from: now, ..Self::default() }
    }

    /// Whether `fact` is the last ledger entry that the index applied.
    pub(crate) fn ends_with(&self, fact: &StoredFact) -> bool {
        fact.number == self.last_fact && crc32fast::hash(&fact.body) == self.checksum
    }
}

impl IndexTransaction<'_> {
    /// Returns the id hashes of the players whose rooms or tournaments this transaction has changed.
    pub(crate) fn take_changed_players(&self) -> Result<Vec<String>> {
        let keys: Vec<String> =
            self.select_values("DELETE FROM changed_players RETURNING player_key", [])?;
        Ok(keys.iter().filter_map(|key| key.split('.').next()).map(String::from).collect())
    }

    pub(crate) fn start_building(&self, now: Timestamp) -> Result<()> {
        self.execute("INSERT INTO progress VALUES (0, '', 0, 0, 0, ?, NULL)", [now.0])
    }

    pub(crate) fn finish_building(&self, now: Timestamp) -> Result<Progress> {
        self.execute("UPDATE progress SET built_until = ?", [now.0])?;
        self.progress()
    }

    /// Saves `fact` as the last ledger entry that the index has applied.
    pub(super) fn advance_to(&self, fact: &StoredFact) -> Result<()> {
        let row = (fact.number, &fact.key, crc32fast::hash(&fact.body));
        self.execute("UPDATE progress SET fact = ?, key = ?, checksum = ?", row)
    }

    /// Adjusts the stored counts of ended games (`records`) and unfinished games (`open_games`).
    pub(super) fn add_to_counts(&self, records: i64, open_games: i64) -> Result<()> {
        const SQL: &str = "UPDATE progress SET records = records + ?, open_games = open_games + ?";
        self.execute(SQL, [records, open_games])
    }

    pub(crate) fn progress(&self) -> Result<Progress> {
        const SQL: &str =
            "SELECT *, (SELECT ifnull(max(fact), 0) FROM renames) AS last_rename FROM progress";
        let mut rows = self.select(SQL, [], |row| {
            Ok(Progress {
                last_fact: row.get("fact")?,
                key: row.get("key")?,
                checksum: row.get("checksum")?,
                records: row.get("records")?,
                open_games: row.get("open_games")?,
                has_pending_scrubs: self.exists("SELECT 1 FROM pending_scrubs", [])?,
                has_pending_cleanups: self.exists("SELECT 1 FROM pending_cleanups", [])?,
                last_rename: row.get("last_rename")?,
                built_from: Timestamp(row.get("built_from")?),
                built_until: row.get::<_, Option<u64>>("built_until")?.map(Timestamp),
            })
        })?;
        rows.pop().context("the index does not say how far it has come")
    }
}
