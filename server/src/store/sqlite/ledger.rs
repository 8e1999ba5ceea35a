//! The ledger, as a table in the log's file. Its facts share the log's commits.

use anyhow::{anyhow, ensure};
use async_trait::async_trait;
use bytes::Bytes;
use rusqlite::types::{ToSqlOutput, ValueRef};
use rusqlite::{Connection, Row};

use super::SqliteLog;
use super::writer::Write;
use crate::store::ledger::{Filed, Ledger, Position, one_read};

pub(super) fn checksum(key: &str, body: &[u8]) -> i32 {
    let mut crc = crc32fast::Hasher::new();
    crc.update(key.as_bytes());
    crc.update(body);
    crc.finalize().cast_signed()
}

pub(super) fn insert(db: &Connection, key: &str, body: &[u8]) -> rusqlite::Result<()> {
    let text = ToSqlOutput::Borrowed(ValueRef::Text(body));
    db.prepare_cached("INSERT OR IGNORE INTO ledger (key, checksum, body) VALUES (?, ?, ?)")?
        .execute((key, checksum(key, body), text))
        .map(drop)
}

fn read(row: &Row<'_>) -> anyhow::Result<Filed> {
    let (position, key, stored, body): (i64, String, i32, String) = row.try_into()?;
    ensure!(stored == checksum(&key, body.as_bytes()), "fact {position} is damaged");
    Ok(Filed { position: position as Position, key, body: body.into() })
}

#[async_trait]
impl Ledger for SqliteLog {
    async fn insert(&self, key: &str, body: Bytes) -> anyhow::Result<()> {
        let outcome = self.committer.write(Write::Fact { key: key.into(), body }).await;
        outcome.map_err(|_| anyhow!("the store is failing"))
    }

    async fn get(&self, key: &str) -> anyhow::Result<Option<Filed>> {
        let key = key.to_owned();
        let get = move |db: &mut Connection| {
            let mut select = db.prepare_cached("SELECT * FROM ledger WHERE key = ?")?;
            select.query_and_then([key], read)?.next().transpose()
        };
        self.reader.run(get).await
    }

    async fn after(&self, position: Position) -> anyhow::Result<Vec<Filed>> {
        let after = move |db: &mut Connection| {
            let mut select =
                db.prepare_cached("SELECT * FROM ledger WHERE position > ? ORDER BY position")?;
            one_read(select.query_and_then([position as i64], read)?)
        };
        self.reader.run(after).await
    }

    async fn end(&self) -> anyhow::Result<Position> {
        let end = |db: &mut Connection| {
            let mut select = db.prepare_cached("SELECT ifnull(max(position), 0) FROM ledger")?;
            select.query_one([], |row| row.get(0).map(i64::cast_unsigned))
        };
        self.reader.run(end).await
    }

    async fn erase(&self, keys: &[String]) -> anyhow::Result<()> {
        let keys = keys.to_vec();
        self.writer.run(move |writer| writer.erase_facts(&keys)).await
    }
}
