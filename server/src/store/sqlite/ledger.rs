//! The ledger, stored in the same SQLite file as rooms' events. Writes to both share transactions.

use anyhow::anyhow;
use async_trait::async_trait;
use bytes::Bytes;
use rusqlite::types::{ToSqlOutput, ValueRef};
use rusqlite::{Connection, OptionalExtension, Result, Row};

use super::SqliteLog;
use super::pacing::Urgency;
use super::writer::Write;
use crate::base::sqlite::is_damage;
use crate::store::ledger::{DAMAGED, FactNumber, Ledger, StoredFact, take_page};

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

fn parse_row(row: &Row<'_>) -> Result<StoredFact> {
    // Damage can change the type of any column except the rowid, so treat a wrong type as empty.
    let bytes = |column| row.get_ref(column).map(|value| value.as_bytes().unwrap_or_default());
    let (key, body) = (String::from_utf8_lossy(bytes(1)?).into_owned(), bytes(3)?);
    let is_intact = row.get(2).ok() == Some(checksum(&key, body));
    let body = if is_intact { Bytes::copy_from_slice(body) } else { DAMAGED.into() };
    Ok(StoredFact { number: row.get::<_, i64>(0)? as FactNumber, key, body })
}

/// Reads the ledger row that `index_row` points to. If the row's page is damaged, returns the key from
/// the index, with a body that marks the row as damaged.
fn read_via_index(db: &Connection, index_row: &Row<'_>) -> Result<StoredFact> {
    let (number, key): (i64, String) = index_row.try_into()?;
    match db
        .prepare_cached("SELECT * FROM ledger WHERE position = ?")?
        .query_one([number], parse_row)
    {
        Err(error) if is_damage(&error) => {
            Ok(StoredFact { number: number as FactNumber, key, body: DAMAGED.into() })
        }
        outcome => outcome,
    }
}

fn select_entry_by_key(db: &Connection, key: &str) -> Result<Option<StoredFact>> {
    const FULL_SCAN: &str = "SELECT * FROM ledger NOT INDEXED WHERE key = ?";
    let mut select = db.prepare_cached("SELECT position, key FROM ledger WHERE key = ?")?;
    match select.query_row([key], |index_row| read_via_index(db, index_row)).optional() {
        Err(error) if is_damage(&error) => db.query_row(FULL_SCAN, [key], parse_row).optional(),
        outcome => outcome,
    }
}

fn select_entries_after(db: &Connection, number: i64) -> Result<Vec<StoredFact>> {
    // A fallback query for when a table page is damaged. The query reads only the index of keys.
    const INDEX_SCAN: &str = "SELECT position, key FROM ledger INDEXED BY sqlite_autoindex_ledger_1
        WHERE +position > ? ORDER BY +position";
    let mut select =
        db.prepare_cached("SELECT * FROM ledger WHERE position > ? ORDER BY position")?;
    match select.query_map([number], parse_row).and_then(take_page) {
        Err(error) if is_damage(&error) => take_page(
            db.prepare(INDEX_SCAN)?
                .query_map([number], |index_row| read_via_index(db, index_row))?,
        ),
        outcome => outcome,
    }
}

fn select_by_prefix(db: &Connection, kind: &str, after_key: &str) -> Result<Vec<StoredFact>> {
    // `/` is the character after `.` in ASCII, so this selects the keys that start with `KIND.`.
    const SQL: &str =
        "SELECT position, key FROM ledger WHERE key > ? AND key < ? || '/' ORDER BY key";
    take_page(db.prepare_cached(SQL)?.query_map((after_key, kind), |row| read_via_index(db, row))?)
}

impl SqliteLog {
    /// Counts the ledger's entries. If damage prevents that, returns the most that there can be.
    pub(crate) async fn fact_count(&self) -> anyhow::Result<u64> {
        const SQL: &str = "SELECT count(*) FROM ledger";
        match self.reader.run(|db| db.query_one(SQL, [], |row| row.get(0))).await {
            Err(error) if error.downcast_ref().is_some_and(is_damage) => self.end().await,
            outcome => outcome,
        }
    }
}

#[async_trait]
impl Ledger for SqliteLog {
    async fn insert(&self, key: &str, body: Bytes) -> anyhow::Result<()> {
        let fact = Write::Fact { key: key.into(), body };
        let outcome = self.committer.write(fact, Urgency::Now).await;
        outcome.map_err(|_| anyhow!("the store is failing"))
    }

    async fn get(&self, key: &str) -> anyhow::Result<Option<StoredFact>> {
        let key = key.to_owned();
        self.reader.run(move |db| select_entry_by_key(db, &key)).await
    }

    async fn after(&self, number: FactNumber) -> anyhow::Result<Vec<StoredFact>> {
        self.reader.run(move |db| select_entries_after(db, number as i64)).await
    }

    async fn of_kind(
        &self,
        kind: &str,
        after: Option<StoredFact>,
    ) -> anyhow::Result<Vec<StoredFact>> {
        let after_key = after.map_or_else(|| format!("{kind}."), |fact| fact.key);
        let kind = kind.to_owned();
        self.reader.run(move |db| select_by_prefix(db, &kind, &after_key)).await
    }

    async fn end(&self) -> anyhow::Result<FactNumber> {
        const SQL: &str = "SELECT ifnull(max(position), 0) FROM ledger";
        let end = self.reader.run(|db| db.prepare_cached(SQL)?.query_one([], |row| row.get(0)));
        end.await.map(i64::cast_unsigned)
    }

    async fn remove(&self, keys: &[String], _: bool) -> anyhow::Result<()> {
        let keys = keys.to_vec();
        self.writer.run(move |writer| writer.erase_facts(&keys)).await
    }
}
