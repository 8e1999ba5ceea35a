//! Reads and writes the single row of the `uptime` table. Both functions block.

use inarow_protocol::Timestamp;
use rusqlite::{Connection, Result};

use crate::base::downtime::Uptime;

pub(super) fn read(db: &Connection) -> anyhow::Result<Uptime> {
    let (serving_at, down, date_offset): (i64, String, i64) =
        db.query_one("SELECT serving_at, down, date_offset FROM uptime", [], |row| row.try_into())?;
    let down = serde_json::from_str(&down)?;
    Ok(Uptime { serving_at: Timestamp(serving_at as u64), down, date_offset })
}

pub(super) fn write(db: &Connection, uptime: &Uptime) -> Result<()> {
    let down = serde_json::to_string(&uptime.down).expect("spans are valid JSON");
    let mut update =
        db.prepare_cached("UPDATE uptime SET serving_at = ?, down = ?, date_offset = ?")?;
    update.execute((uptime.serving_at.0 as i64, down, uptime.date_offset)).map(drop)
}
