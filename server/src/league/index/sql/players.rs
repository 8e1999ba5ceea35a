//! Stores players' names in the index, and erases them.

use anyhow::Result;
use inarow_protocol::{PlayerId, Timestamp};
use rusqlite::Row;

use super::{IndexTransaction, Rows, checked_json, read_json};
use crate::league::model::PeopleByAlias;
use crate::league::model::facts::digest;
use crate::store::ledger::{FactNumber, StoredFact};
use crate::table::is_default_name;

/// The most names of each kind that games and tournaments add for one player. It bounds the work of an erasure.
pub(crate) const MAX_NAMES: usize = 100;

/// Who chose a player's name.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum NameKind {
    Own,
    /// Given by a tournament's organiser, or numbered by a tournament. It is the player's public name only if
    /// they have no other, so that nobody else can change how a player appears on the leaderboards.
    Assigned,
}

/// The name in a player's profile and on the leaderboards.
pub(crate) struct PublicName {
    pub(crate) player: PlayerId,
    pub(crate) name: String,
    /// False for a default or an assigned name, which the player's first name of their own replaces.
    pub(crate) is_typed: bool,
}

/// An erasure of a player's data whose text may not have been removed from the store yet.
pub(crate) struct PendingScrub {
    pub(crate) key: String,
    pub(crate) aliases: Vec<String>,
}

impl IndexTransaction<'_> {
    /// Returns the key of a player's rows: their id hash, or a new key if their data has been erased.
    pub(super) fn player_key(&self, digest: &str) -> Result<String> {
        let found =
            self.select_values("SELECT player_key FROM erased WHERE digest = ?", [digest])?.pop();
        Ok(found.unwrap_or_else(|| digest.into()))
    }

    /// Like [`Self::player_key`], but returns `None` if an erasure covers what the player did at time `since`.
    pub(super) fn player_key_since(
        &self,
        digest: &str,
        since: Timestamp,
    ) -> Result<Option<String>> {
        const SQL: &str = "SELECT iif(until >= ?, NULL, player_key) FROM erased WHERE digest = ?";
        let found = self.select_values(SQL, (since.0, digest))?.pop();
        Ok(found.unwrap_or_else(|| Some(digest.into())))
    }

    pub(super) fn player_key_of(&self, player: &PlayerId) -> Result<String> {
        self.player_key(&digest(player))
    }

    /// Returns the key of the player who is stored under the ledger key `alias`, unless they have been erased.
    pub(super) fn player_key_of_alias(&self, alias: &str) -> Result<Option<String>> {
        Ok(self.select_values("SELECT player_key FROM aliases WHERE alias = ?", [alias])?.pop())
    }

    /// Adds one of a player's names to the index.
    pub(super) fn add_alias(
        &self,
        stored: &StoredFact,
        player: &PlayerId,
        name: &str,
        at: Option<Timestamp>,
        is_assigned: bool,
    ) -> Result<()> {
        let digest = digest(player);
        let player_key = match at {
            Some(at) => self.player_key_since(&digest, at)?,
            None => Some(self.player_key(&digest)?),
        };
        // If the player was erased while this name was being written, queue the name for removal too.
        let Some(player_key) = player_key else {
            return self.queue_facts_for_removal(stored, std::slice::from_ref(&stored.key));
        };
        let person = checked_json(&(player, name))?;
        self.execute("INSERT INTO people VALUES (?, ?)", (stored.number, person.as_bytes()))?;
        let is_typed = !(is_assigned || name.is_empty() || is_default_name(name));
        let row = (&stored.key, player_key, stored.number, is_assigned, is_typed);
        self.execute("REPLACE INTO aliases VALUES (?, ?, ?, ?, ?, 0)", row)
    }

    /// Erases a player's names. `removed` holds the ledger keys of further names, which may already be deleted.
    pub(super) fn erase(
        &self,
        stored: &StoredFact,
        digest: &str,
        until: Timestamp,
        removed: &[String],
    ) -> Result<()> {
        const OVERWRITE: &str = "UPDATE people SET person = zeroblob(length(person))
            WHERE fact IN (SELECT fact FROM aliases WHERE player_key = ?)";
        const NOTE_OPPONENTS: &str = "INSERT INTO changed_players SELECT other.player_key
            FROM player_games AS own JOIN player_games AS other USING (fact) WHERE own.player_key = ?";
        let (old, new) = (self.player_key(digest)?, format!("{digest}.{}", stored.number));
        self.execute("REPLACE INTO erased VALUES (?, ?, ?)", (digest, until.0, new))?;
        let row = (stored.number, digest, &old);
        self.execute("INSERT INTO pending_cleanups VALUES (?, ?, ?)", row)?;
        self.execute(OVERWRITE, [&old])?;
        self.execute(NOTE_OPPONENTS, [&old])?;
        self.execute("DELETE FROM public_names WHERE player_key = ?", [&old])?;
        self.execute("DELETE FROM blocks WHERE player_key = ?1 OR other_key = ?1", [&old])?;
        self.remove_from_challenges(&old)?;
        let found =
            self.select_values("DELETE FROM aliases WHERE player_key = ? RETURNING alias", [&old])?;
        self.queue_facts_for_removal(
            stored,
            &[&found, removed, &self.take_subscriptions(&old)?].concat(),
        )
    }

    pub(super) fn queue_facts_for_removal(
        &self,
        stored: &StoredFact,
        aliases: &[String],
    ) -> Result<()> {
        let row = (stored.number, &stored.key, checked_json(&aliases)?);
        self.execute("REPLACE INTO pending_scrubs VALUES (?, ?, ?)", row)
    }

    /// Marks these erasures as complete: the players' text has been removed from the store.
    pub(super) fn mark_scrubbed(&self, erasures: &[String]) -> Result<()> {
        let remove = |key| self.execute("DELETE FROM pending_scrubs WHERE key = ?", [key]);
        erasures.iter().try_for_each(remove)
    }

    /// Returns the oldest erasures, up to ledger entry `through`, whose text may still be in the store.
    pub(crate) fn pending_scrubs(&self, through: FactNumber, count: usize) -> Rows<PendingScrub> {
        const SQL: &str = "SELECT * FROM pending_scrubs WHERE fact <= ? ORDER BY fact LIMIT ?";
        let read =
            |row: &Row<'_>| Ok(PendingScrub { key: row.get(1)?, aliases: read_json(row, 2)? });
        self.select_rows(SQL, (through, count), read)
    }

    /// Returns a player's names of one kind as (ledger key, name) pairs, the most recently used first.
    pub(crate) fn aliases(
        &self,
        player: &PlayerId,
        kind: NameKind,
    ) -> Result<Vec<(String, String)>> {
        const SQL: &str = "SELECT person, alias FROM aliases JOIN people USING (fact)
            WHERE player_key = ? AND assigned = ? ORDER BY used DESC LIMIT ?";
        self.select(
            SQL,
            (self.player_key_of(player)?, kind == NameKind::Assigned, MAX_NAMES),
            |row| {
                let (_, name): (PlayerId, _) = read_json(row, 0)?;
                Ok((row.get(1)?, name))
            },
        )
    }

    /// Looks up the player id and name stored under each of the ledger keys in `aliases`.
    pub(crate) fn people(
        &self,
        aliases: impl IntoIterator<Item: AsRef<str>>,
    ) -> Result<PeopleByAlias> {
        const SQL: &str = "SELECT person FROM aliases JOIN people USING (fact) WHERE alias = ?";
        let mut people = PeopleByAlias::new();
        for alias in aliases {
            let found = self.select_json(SQL, [alias.as_ref()])?.pop();
            people.extend(found.map(|person| (alias.as_ref().to_owned(), person)));
        }
        Ok(people)
    }

    /// Returns a player's public name. Only a player who has one has a profile.
    pub(super) fn public_name_by_key(&self, player_key: &str) -> Result<Option<PublicName>> {
        const SQL: &str =
            "SELECT person, typed FROM public_names JOIN people USING (fact) WHERE player_key = ?";
        let read = |row: &Row<'_>| {
            let (player, name) = read_json(row, 0)?;
            Ok(PublicName { player, name, is_typed: row.get(1)? })
        };
        Ok(self.select(SQL, [player_key], read)?.pop())
    }

    pub(crate) fn public_name(&self, player: &PlayerId) -> Result<Option<PublicName>> {
        self.public_name_by_key(&self.player_key_of(player)?)
    }

    pub(crate) fn name(&self, player: &PlayerId) -> Result<Option<String>> {
        Ok(self.public_name(player)?.map(|public| public.name))
    }
}
