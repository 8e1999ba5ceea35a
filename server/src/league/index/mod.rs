//! One node's index of the ledger: an SQLite file that holds nothing which cannot be made again.
//! All of it blocks.

mod fold;
mod queries;
mod ratings;
mod tournaments;

use std::path::Path;

use anyhow::{Context, ensure};
use rusqlite::config::DbConfig;
use rusqlite::{Connection, Params};

pub(super) use self::queries::{OpenGame, People};
use crate::store::ledger::Position;

/// An index of any other version is made again. Raise it when the schema or the fold changes.
const VERSION: i32 = 3;
const APPLICATION_ID: i32 = 1_768_843_640;

pub(super) struct Index(Connection);

fn run(db: &Connection, sql: &str, params: impl Params) -> anyhow::Result<()> {
    Ok(db.prepare_cached(sql)?.execute(params).map(drop)?)
}

/// How far an index has come.
#[derive(Clone, Default)]
pub(super) struct Progress {
    pub(super) position: Position,
    /// The position and key of the last fact that can never be erased.
    pub(super) anchor: Option<(Position, String)>,
    pub(super) tally: Tally,
}

/// How many games an index has.
#[derive(Clone, Copy, Default)]
pub(crate) struct Tally {
    pub(crate) records: i64,
    pub(crate) open_games: i64,
}

impl Index {
    /// An index in a file that SQLite removes when it is closed.
    pub(super) fn temporary() -> anyhow::Result<Self> {
        let mut index = Self(Connection::open("")?);
        index.clear()?;
        Ok(index)
    }

    pub(super) fn open(path: &Path) -> anyhow::Result<Self> {
        let mut index = Self(Connection::open(path)?);
        let pragma = |name| index.0.pragma_query_value(None, name, |row| row.get::<_, i32>(0));
        let owner = pragma("application_id").context("delete it, and it is made again")?;
        // A kill in the middle of `clear` leaves a file with no owner and no tables.
        let has_tables = index.0.prepare("SELECT 1 FROM sqlite_schema")?.exists([])?;
        ensure!(owner == APPLICATION_ID || !has_tables, "it is some other database");
        if pragma("user_version")? == VERSION {
            index.configure()?;
        } else {
            index.clear()?;
        }
        Ok(index)
    }

    /// Facts that a crash loses from here are read from the ledger again, so a commit needs no fsync.
    fn configure(&self) -> rusqlite::Result<()> {
        self.0.set_prepared_statement_cache_capacity(64);
        self.0.execute_batch(
            "PRAGMA locking_mode = EXCLUSIVE; PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL;
             PRAGMA secure_delete = ON; PRAGMA foreign_keys = ON",
        )
    }

    pub(super) fn clear(&mut self) -> rusqlite::Result<()> {
        self.0.set_db_config(DbConfig::SQLITE_DBCONFIG_RESET_DATABASE, true)?;
        let emptied = self.0.execute_batch("VACUUM");
        self.0.set_db_config(DbConfig::SQLITE_DBCONFIG_RESET_DATABASE, false).and(emptied)?;
        let transaction = self.0.transaction()?;
        transaction.execute_batch(include_str!("schema.sql"))?;
        transaction.pragma_update(None, "user_version", VERSION)?;
        transaction.commit()?;
        self.configure()
    }

    pub(super) fn progress(&self) -> rusqlite::Result<Progress> {
        self.0.prepare_cached("SELECT * FROM progress")?.query_one([], |row| {
            let (position, anchor, key, records, open_games): (i64, i64, Option<String>, _, _) =
                row.try_into()?;
            Ok(Progress {
                position: position as Position,
                anchor: key.map(|key| (anchor as Position, key)),
                tally: Tally { records, open_games },
            })
        })
    }

    /// Forgets the aliases after the anchor, which the ledger may have lost to a restore.
    pub(super) fn rewind(&mut self) -> rusqlite::Result<()> {
        let transaction = self.0.transaction()?;
        if transaction
            .execute("UPDATE progress SET position = anchor WHERE position > anchor", [])?
            > 0
        {
            transaction.execute(
                "DELETE FROM aliases WHERE position > (SELECT anchor FROM progress)",
                [],
            )?;
        }
        transaction.commit()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_file_that_was_half_made_is_taken_and_another_programs_is_not() {
        let folder = tempfile::tempdir().unwrap();
        for (name, sql, is_taken) in
            [("half", "VACUUM", true), ("other", "CREATE TABLE t (c)", false)]
        {
            let path = folder.path().join(name);
            Connection::open(&path).unwrap().execute_batch(sql).unwrap();
            assert_ne!(path.metadata().unwrap().len(), 0);
            assert_eq!(Index::open(&path).is_ok(), is_taken);
        }
    }
}
