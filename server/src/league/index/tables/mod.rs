//! The index's tables: what each fact does to them, and what they can be asked. All of it blocks.

mod fold;
mod games;
mod players;
mod progress;
mod ratings;
mod tournaments;

use anyhow::{Context, Result, ensure};
use rusqlite::{Connection, Params, Row};
use serde::Serialize;
use serde::de::DeserializeOwned;

pub(crate) use self::games::OpenGame;
pub(crate) use self::players::{MAX_NAMES, Unscrubbed};
pub(crate) use self::progress::Progress;
use crate::store::ledger::Position;

/// An index of any other version is made again. Raise it when the schema or the fold changes.
pub(super) const VERSION: i32 = 5;
pub(super) const SCHEMA: &str = include_str!("schema.sql");

/// The tables, within one transaction.
pub(crate) struct Tables<'a>(pub(super) &'a Connection);

/// Rows with their positions.
type Rows<T> = Result<Vec<(Position, T)>>;

/// A position that is after all, unless one is given.
fn or_end(before: Option<Position>) -> i64 {
    before.map_or(i64::MAX, |position| position as i64)
}

/// `value` as JSON after its checksum, since SQLite does not notice a changed value.
fn checked_json(value: &impl Serialize) -> Result<String> {
    let json = serde_json::to_string(value)?;
    Ok(format!("{} {json}", crc32fast::hash(json.as_bytes())))
}

/// Reads what [`checked_json`] wrote.
fn json_in<T: DeserializeOwned>(row: &Row<'_>, column: usize) -> Result<T> {
    let text = str::from_utf8(row.get_ref(column)?.as_bytes()?)?;
    let (checksum, json) = text.split_once(' ').context("a value has no checksum")?;
    ensure!(checksum.parse() == Ok(crc32fast::hash(json.as_bytes())), "a value has changed");
    Ok(serde_json::from_str(json)?)
}

impl Tables<'_> {
    /// Gives the number of rows that it changed.
    fn run(&self, sql: &str, params: impl Params) -> Result<usize> {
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

    /// The first column is a position, and `read` takes the others.
    fn rows<T>(
        &self,
        sql: &str,
        params: impl Params,
        read: impl Fn(&Row<'_>) -> Result<T>,
    ) -> Rows<T> {
        self.select(sql, params, |row| Ok((row.get::<_, i64>(0)? as Position, read(row)?)))
    }

    fn texts(&self, sql: &str, params: impl Params) -> Result<Vec<String>> {
        self.select(sql, params, |row| Ok(row.get(0)?))
    }
}
