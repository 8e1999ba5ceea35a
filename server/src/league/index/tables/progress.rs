//! How far the index has come.

use anyhow::{Context, Result};
use inarow_protocol::Timestamp;

use super::Tables;
use crate::store::ledger::{Filed, Position};

#[derive(Clone, Default)]
pub(crate) struct Progress {
    /// The last fact that is folded in, with its key and the checksum of its body.
    pub(crate) position: Position,
    pub(crate) key: String,
    checksum: u32,
    pub(crate) records: i64,
    pub(crate) open_games: i64,
    /// Whether an erased player's text may still be in the store.
    pub(crate) has_unscrubbed: bool,
    /// Whether some tournament has yet to forget an erased player. Each fold gets further with that.
    pub(crate) has_unforgotten: bool,
    /// When building the index began, and when it first reached the ledger's end.
    pub(crate) built_from: Timestamp,
    pub(crate) built_until: Option<Timestamp>,
}

impl Progress {
    pub(crate) fn unbuilt(now: Timestamp) -> Self {
        Self { built_from: now, ..Self::default() }
    }

    pub(crate) fn ends_with(&self, fact: &Filed) -> bool {
        fact.position == self.position && crc32fast::hash(&fact.body) == self.checksum
    }
}

impl Tables<'_> {
    pub(crate) fn start_building(&self, now: Timestamp) -> Result<()> {
        self.run("INSERT INTO progress VALUES (0, '', 0, 0, 0, ?, NULL)", [now.0 as i64]).map(drop)
    }

    pub(crate) fn finish_building(&self, now: Timestamp) -> Result<Progress> {
        self.run("UPDATE progress SET built_until = ?", [now.0 as i64])?;
        self.progress()
    }

    pub(super) fn advance_to(&self, fact: &Filed) -> Result<()> {
        let row = (fact.position as i64, &fact.key, crc32fast::hash(&fact.body));
        self.run("UPDATE progress SET position = ?, key = ?, checksum = ?", row).map(drop)
    }

    pub(super) fn add_to_counts(&self, records: i64, open_games: i64) -> Result<()> {
        const SQL: &str = "UPDATE progress SET records = records + ?, open_games = open_games + ?";
        self.run(SQL, [records, open_games]).map(drop)
    }

    pub(crate) fn progress(&self) -> Result<Progress> {
        let time = |ms: i64| Timestamp(ms as u64);
        let has_unscrubbed = self.exists("SELECT 1 FROM unscrubbed", [])?;
        let has_unforgotten = self.exists("SELECT 1 FROM unforgotten", [])?;
        let mut rows = self.select("SELECT * FROM progress", [], |row| {
            Ok(Progress {
                position: row.get::<_, i64>("position")? as Position,
                key: row.get("key")?,
                checksum: row.get("checksum")?,
                records: row.get("records")?,
                open_games: row.get("open_games")?,
                has_unscrubbed,
                has_unforgotten,
                built_from: time(row.get("built_from")?),
                built_until: row.get::<_, Option<i64>>("built_until")?.map(time),
            })
        })?;
        rows.pop().context("the index does not say how far it has come")
    }
}
