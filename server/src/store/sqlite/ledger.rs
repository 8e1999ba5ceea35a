//! The ledger, as a table in the log's file. Its facts share the log's commits.

use anyhow::anyhow;
use async_trait::async_trait;
use bytes::Bytes;
use futures::{StreamExt, stream};
use rusqlite::types::{ToSqlOutput, ValueRef};
use rusqlite::{Connection, OptionalExtension, Result, Row};

use super::SqliteLog;
use super::entries::is_damage;
use super::writer::Write;
use crate::store::ledger::{DAMAGED, Filed, Ledger, Pages, Position, one_read};

pub(super) fn checksum(key: &str, body: &[u8]) -> i32 {
    let mut crc = crc32fast::Hasher::new();
    crc.update(key.as_bytes());
    crc.update(body);
    crc.finalize().cast_signed()
}

pub(super) fn insert(db: &Connection, key: &str, body: &[u8]) -> Result<()> {
    let text = ToSqlOutput::Borrowed(ValueRef::Text(body));
    db.prepare_cached("INSERT OR IGNORE INTO ledger (key, checksum, body) VALUES (?, ?, ?)")?
        .execute((key, checksum(key, body), text))
        .map(drop)
}

fn read(row: &Row<'_>) -> Result<Filed> {
    // Damage can leave any bytes, so only the position is taken for granted.
    let bytes = |column| row.get_ref(column).map(|value| value.as_bytes().unwrap_or_default());
    let (key, body) = (String::from_utf8_lossy(bytes(1)?).into_owned(), bytes(3)?);
    let is_sound = row.get(2).ok() == Some(checksum(&key, body));
    let body = if is_sound { Bytes::copy_from_slice(body) } else { DAMAGED.into() };
    Ok(Filed { position: row.get::<_, i64>(0)? as Position, key, body })
}

/// The fact that a row of the index of keys leads to. That index outlasts a damaged page of the table.
fn follow(db: &Connection, listed: &Row<'_>) -> Result<Filed> {
    let (position, key): (i64, String) = listed.try_into()?;
    match db.prepare_cached("SELECT * FROM ledger WHERE position = ?")?.query_one([position], read)
    {
        Err(error) if is_damage(&error) => {
            Ok(Filed { position: position as Position, key, body: DAMAGED.into() })
        }
        outcome => outcome,
    }
}

fn get(db: &Connection, key: &str) -> Result<Option<Filed>> {
    const SEARCH: &str = "SELECT * FROM ledger NOT INDEXED WHERE key = ?";
    let mut select = db.prepare_cached("SELECT position, key FROM ledger WHERE key = ?")?;
    match select.query_row([key], |listed| follow(db, listed)).optional() {
        Err(error) if is_damage(&error) => db.query_row(SEARCH, [key], read).optional(),
        outcome => outcome,
    }
}

fn after(db: &Connection, position: i64) -> Result<Vec<Filed>> {
    // This reads all the keys, and none of the table.
    const BY_KEYS: &str = "SELECT position, key FROM ledger INDEXED BY sqlite_autoindex_ledger_1
        WHERE +position > ? ORDER BY +position";
    let mut select =
        db.prepare_cached("SELECT * FROM ledger WHERE position > ? ORDER BY position")?;
    match select.query_map([position], read).and_then(one_read) {
        Err(error) if is_damage(&error) => {
            one_read(db.prepare(BY_KEYS)?.query_map([position], |listed| follow(db, listed))?)
        }
        outcome => outcome,
    }
}

#[async_trait]
impl Ledger for SqliteLog {
    async fn insert(&self, key: &str, body: Bytes) -> anyhow::Result<()> {
        let outcome = self.committer.write(Write::Fact { key: key.into(), body }).await;
        outcome.map_err(|_| anyhow!("the store is failing"))
    }

    async fn get(&self, key: &str) -> anyhow::Result<Option<Filed>> {
        let key = key.to_owned();
        self.reader.run(move |db| get(db, &key)).await
    }

    async fn after(&self, position: Position) -> anyhow::Result<Vec<Filed>> {
        self.reader.run(move |db| after(db, position as i64)).await
    }

    fn of_kind(&self, kind: &'static str) -> Pages {
        // `/` is the character after the dot.
        const SQL: &str =
            "SELECT position, key FROM ledger WHERE key > ? AND key < ? || '/' ORDER BY key";
        let start = (self.reader.share(), format!("{kind}."));
        let pages = stream::try_unfold(start, move |(reader, after)| async move {
            let page = reader.run(move |db| {
                one_read(db.prepare_cached(SQL)?.query_map((after, kind), |it| follow(db, it))?)
            });
            let page = page.await?;
            Ok(page.last().map(|last| last.key.clone()).map(|last| (page, (reader, last))))
        });
        pages.boxed()
    }

    async fn end(&self) -> anyhow::Result<Position> {
        let end = |db: &mut Connection| {
            let mut select = db.prepare_cached("SELECT ifnull(max(position), 0) FROM ledger")?;
            select.query_one([], |row| row.get(0).map(i64::cast_unsigned))
        };
        self.reader.run(end).await
    }

    async fn remove(&self, keys: &[String], _: bool) -> anyhow::Result<()> {
        let keys = keys.to_vec();
        self.writer.run(move |writer| writer.erase_facts(&keys)).await
    }
}
