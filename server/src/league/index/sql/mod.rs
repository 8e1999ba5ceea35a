//! The index's SQL: the queries, and how each ledger entry (fact) changes the rows. All calls are blocking.

mod alias_batch;
mod apply;
mod blocks;
mod challenges;
mod game_batch;
mod games;
mod meetings;
mod players;
mod progress;
mod push;
mod rating_batch;
mod ratings;
#[cfg(test)]
mod tests;
mod tournaments;
mod webhook;

use std::str::FromStr;

use anyhow::{Context, Result, ensure};
use rusqlite::types::FromSql;
use rusqlite::{Connection, Params, Row};
use serde::Serialize;
use serde::de::DeserializeOwned;

pub(super) use self::apply::{Batch, Page};
pub(crate) use self::challenges::OpenChallenge;
pub(crate) use self::games::OpenGame;
pub(crate) use self::players::{MAX_NAMES, NameKind, PendingScrub, PublicName};
pub(crate) use self::progress::Progress;
use crate::store::ledger::FactNumber;

/// The index's format version; a mismatch causes a rebuild. Raise it when the schema or an entry's effect
/// changes.
pub(super) const VERSION: i32 = 10;
pub(super) const SCHEMA: &str = include_str!("schema.sql");

/// One transaction on the index's database. The submodules add methods for games, players, ratings and so on.
pub(crate) struct IndexTransaction<'a>(pub(super) &'a Connection);

/// Query results, each with the number of its ledger entry, which serves as a pagination cursor.
type Rows<T> = Result<Vec<(FactNumber, T)>>;

/// Encodes `value` as a checksum followed by JSON, because SQLite does not detect a corrupted value.
fn checked_json(value: &impl Serialize) -> Result<String> {
    let json = serde_json::to_string(value)?;
    Ok(format!("{} {json}", crc32fast::hash(json.as_bytes())))
}

/// Decodes a column that [`checked_json`] wrote, and verifies its checksum.
fn read_json<T: DeserializeOwned>(row: &Row<'_>, column: usize) -> Result<T> {
    let text = str::from_utf8(row.get_ref(column)?.as_bytes()?)?;
    let (checksum, json) = text.split_once(' ').context("a value has no checksum")?;
    ensure!(checksum.parse() == Ok(crc32fast::hash(json.as_bytes())), "a value has changed");
    Ok(serde_json::from_str(json)?)
}

/// Parses the row's `id` column.
fn read_id<T: FromStr<Err: Into<anyhow::Error>>>(row: &Row<'_>) -> Result<T> {
    row.get_ref("id")?.as_str()?.parse().map_err(Into::into)
}

impl IndexTransaction<'_> {
    fn execute(&self, sql: &str, params: impl Params) -> Result<()> {
        self.count_changes(sql, params).map(drop)
    }

    /// Executes a statement once for each row.
    fn execute_each(&self, sql: &str, rows: impl IntoIterator<Item: Params>) -> Result<()> {
        let mut statement = self.0.prepare_cached(sql)?;
        Ok(rows.into_iter().try_for_each(|row| statement.execute(row).map(drop))?)
    }

    /// Executes a statement, and returns how many rows it changed.
    fn count_changes(&self, sql: &str, params: impl Params) -> Result<usize> {
        Ok(self.0.prepare_cached(sql)?.execute(params)?)
    }

    fn exists(&self, sql: &str, params: impl Params) -> Result<bool> {
        Ok(self.0.prepare_cached(sql)?.exists(params)?)
    }

    fn select<T>(
        &self,
        sql: &str,
        params: impl Params,
        read: impl FnMut(&Row<'_>) -> Result<T>,
    ) -> Result<Vec<T>> {
        self.0.prepare_cached(sql)?.query_and_then(params, read)?.collect()
    }

    /// Like [`Self::select`], for a query whose first column is a paging cursor.
    fn select_rows<C: FromSql, T>(
        &self,
        sql: &str,
        params: impl Params,
        read: impl Fn(&Row<'_>) -> Result<T>,
    ) -> Result<Vec<(C, T)>> {
        self.select(sql, params, |row| Ok((row.get(0)?, read(row)?)))
    }

    /// Returns the JSON in the first column of each row.
    fn select_json<T: DeserializeOwned>(&self, sql: &str, params: impl Params) -> Result<Vec<T>> {
        self.select(sql, params, |row| read_json(row, 0))
    }

    /// Returns the first column of each row.
    fn select_values<T: FromSql>(&self, sql: &str, params: impl Params) -> Result<Vec<T>> {
        self.select(sql, params, |row| Ok(row.get(0)?))
    }
}
