//! The index's tables: what each fact does to them, and what they can be asked. All of it blocks.

mod fold;
mod games;
mod players;
mod progress;
mod ratings;
mod tournaments;

use anyhow::Result;
use rusqlite::{Connection, Params, Row};
use serde::de::DeserializeOwned;

pub(crate) use self::games::OpenGame;
pub(crate) use self::players::{MAX_NAMES, Unscrubbed};
pub(crate) use self::progress::Progress;
use crate::store::ledger::Position;

/// An index of any other version is made again. Raise it when the schema or the fold changes.
pub(super) const VERSION: i32 = 4;
pub(super) const SCHEMA: &str = include_str!("schema.sql");

/// The tables, within one transaction.
pub(crate) struct Tables<'a>(pub(super) &'a Connection);

/// Rows with their positions.
type Rows<T> = Result<Vec<(Position, T)>>;

/// A position that is after all, unless one is given.
fn or_end(before: Option<Position>) -> i64 {
    before.map_or(i64::MAX, |position| position as i64)
}

fn json_in<T: DeserializeOwned>(row: &Row<'_>, column: usize) -> Result<T> {
    Ok(serde_json::from_str(row.get_ref(column)?.as_str()?)?)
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
