//! Players' names, and their erasure.

use anyhow::Result;
use inarow_protocol::{PlayerId, Timestamp};
use rusqlite::Row;

use super::{Rows, Tables, checked_json, json_in};
use crate::league::model::People;
use crate::league::model::facts::digest;
use crate::store::ledger::{Filed, Position};

/// How many names the ledger keeps for one player, each of which costs work to erase.
pub(crate) const MAX_NAMES: usize = 100;

/// An erasure whose text may still be in the store.
pub(crate) struct Unscrubbed {
    pub(crate) key: String,
    pub(crate) aliases: Vec<String>,
}

fn person(row: &Row<'_>) -> Result<(PlayerId, String)> {
    json_in(row, 0)
}

impl Tables<'_> {
    /// The key of the rows of the player with this digest.
    pub(super) fn profile(&self, digest: &str) -> Result<String> {
        let found = self.texts("SELECT profile FROM erased WHERE digest = ?", [digest])?.pop();
        Ok(found.unwrap_or_else(|| digest.into()))
    }

    pub(super) fn profile_of(&self, player: &PlayerId) -> Result<String> {
        self.profile(&digest(player))
    }

    pub(super) fn add_alias(
        &self,
        filed: &Filed,
        player: &PlayerId,
        name: &str,
        at: Option<Timestamp>,
    ) -> Result<()> {
        let (digest, position) = (digest(player), filed.position as i64);
        // The alias was on its way to the ledger while its player was being erased.
        if at.map_or(Ok(false), |at| self.is_erased_since(&digest, at))? {
            return self.leave_to_scrub(filed, std::slice::from_ref(&filed.key));
        }
        let person = checked_json(&(player, name))?;
        self.run("INSERT INTO people VALUES (?, ?)", (position, person.as_bytes()))?;
        let row = (&filed.key, self.profile(&digest)?, position);
        self.run("REPLACE INTO aliases VALUES (?, ?, ?, 0)", row).map(drop)
    }

    pub(super) fn note_use(&self, position: i64, alias: &str) -> Result<()> {
        self.run("UPDATE aliases SET used = ? WHERE alias = ?", (position, alias)).map(drop)
    }

    /// `removed` are aliases of theirs that may have left the ledger already.
    pub(super) fn erase(
        &self,
        filed: &Filed,
        digest: &str,
        until: Timestamp,
        removed: &[String],
    ) -> Result<()> {
        const OVERWRITE: &str = "UPDATE people SET person = zeroblob(length(person))
            WHERE position IN (SELECT position FROM aliases WHERE profile = ?)";
        let (old, new) = (self.profile(digest)?, format!("{digest}.{}", filed.position));
        self.run("REPLACE INTO erased VALUES (?, ?, ?)", (digest, until.0 as i64, new))?;
        self.run(
            "INSERT INTO unforgotten VALUES (?, ?, ?)",
            (filed.position as i64, digest, &old),
        )?;
        self.run(OVERWRITE, [&old])?;
        let found = self.texts("DELETE FROM aliases WHERE profile = ? RETURNING alias", [&old])?;
        self.leave_to_scrub(filed, &[&found, removed].concat())
    }

    fn leave_to_scrub(&self, filed: &Filed, aliases: &[String]) -> Result<()> {
        let row = (filed.position as i64, &filed.key, checked_json(&aliases)?);
        self.run("REPLACE INTO unscrubbed VALUES (?, ?, ?)", row).map(drop)
    }

    pub(super) fn note_scrubbed(&self, erasures: &[String]) -> Result<()> {
        let remove = |key| self.run("DELETE FROM unscrubbed WHERE key = ?", [key]).map(drop);
        erasures.iter().try_for_each(remove)
    }

    /// The oldest first, of those up to `through`.
    pub(crate) fn unscrubbed(&self, through: Position, count: usize) -> Rows<Unscrubbed> {
        const SQL: &str = "SELECT * FROM unscrubbed WHERE position <= ? ORDER BY position LIMIT ?";
        let read = |row: &Row<'_>| Ok(Unscrubbed { key: row.get(1)?, aliases: json_in(row, 2)? });
        self.rows(SQL, (through as i64, count as i64), read)
    }

    pub(super) fn is_erased_since(&self, digest: &str, since: Timestamp) -> Result<bool> {
        self.exists(
            "SELECT 1 FROM erased WHERE digest = ? AND until >= ?",
            (digest, since.0 as i64),
        )
    }

    /// A player's aliases with their names, the last used first.
    pub(crate) fn aliases(&self, player: &PlayerId) -> Result<Vec<(String, String)>> {
        const SQL: &str = "SELECT person, alias FROM aliases JOIN people USING (position)
            WHERE profile = ? ORDER BY used DESC LIMIT ?";
        self.select(SQL, (self.profile_of(player)?, MAX_NAMES as i64), |row| {
            Ok((row.get(1)?, person(row)?.1))
        })
    }

    pub(crate) fn people(&self, aliases: impl IntoIterator<Item: AsRef<str>>) -> Result<People> {
        const SQL: &str = "SELECT person FROM aliases JOIN people USING (position) WHERE alias = ?";
        let mut people = People::new();
        for alias in aliases {
            let found = self.select(SQL, [alias.as_ref()], person)?.pop();
            people.extend(found.map(|person| (alias.as_ref().to_owned(), person)));
        }
        Ok(people)
    }

    /// The player with this profile, under the name in their latest game or tournament, if they have had one.
    pub(super) fn latest_person(&self, profile: &str) -> Result<Option<(PlayerId, String)>> {
        const SQL: &str = "SELECT person FROM aliases JOIN people USING (position)
            WHERE profile = ? AND used > 0 ORDER BY used DESC LIMIT 1";
        Ok(self.select(SQL, [profile], person)?.pop())
    }

    pub(crate) fn name(&self, player: &PlayerId) -> Result<Option<String>> {
        Ok(self.latest_person(&self.profile_of(player)?)?.map(|(_, name)| name))
    }
}
