//! What the SQLite store and the league's SQLite index have in common.

use std::time::Duration;

use rusqlite::{Connection, ErrorCode};

/// The offset of `PRAGMA application_id` in a database file's header.
pub(crate) const APPLICATION_ID_OFFSET: usize = 68;
/// A file up to this size gets a full integrity check when it is opened. In a larger one, damage is
/// found when it is read, so that start-up takes the same time however many games are stored.
pub(crate) const MAX_BYTES_CHECKED: u64 = 16 << 20;
/// How long to wait for a lock that another program holds, such as the `sqlite3` shell.
pub(crate) const BUSY_TIMEOUT: Duration = Duration::from_secs(1);

/// Whether `error` comes from the file's contents, so that retrying cannot help.
pub(crate) fn is_damage(error: &rusqlite::Error) -> bool {
    matches!(
        error.sqlite_error_code(),
        None | Some(ErrorCode::DatabaseCorrupt | ErrorCode::NotADatabase)
    )
}

/// Moves the whole WAL into the main file and empties it. Returns `false` if a reader prevented that.
pub(crate) fn truncate_wal(db: &Connection) -> rusqlite::Result<bool> {
    let is_blocked: bool = db.query_one("PRAGMA wal_checkpoint(TRUNCATE)", [], |row| row.get(0))?;
    Ok(!is_blocked)
}
