//! Removes the copies of old rows that `secure_delete` leaves in the files. All of it blocks.
//!
//! Old pages stay in the WAL. And when SQLite moves rows between pages, it may leave copies of them in
//! the unused middle of a page, where no later change to those rows reaches. No SQL short of `VACUUM`
//! clears that space, so we zero it in the file. SQLite never reads those bytes, so a write that is cut
//! short harms nothing. The layout is at <https://sqlite.org/fileformat.html#b_tree_pages>.

use std::fs::File;
use std::io::{Read, Seek, SeekFrom, Write};
use std::ops::Range;
use std::time::Duration;

use anyhow::{Result, ensure};
use rusqlite::Connection;

use super::open::BUSY_TIMEOUT;

const PAGES_PER_STEP: u64 = 128;
/// How long moves may wait for readers to leave the WAL.
const READER_TIMEOUT: Duration = Duration::from_millis(20);
/// The first byte of a page that holds a table's rows, and the size of its header.
const TABLE_LEAF: u8 = 13;
const LEAF_HEADER_BYTES: usize = 8;
/// Overflow and free pages begin with a page's number, which below this cannot look like a leaf's header.
const MAX_PAGES: u64 = (TABLE_LEAF as u64) << 24;

pub(super) enum Scrubbed {
    All,
    /// The pages before this one, counted from 0.
    Before(u64),
    /// Nothing, since a reader is using the WAL.
    Blocked,
}

/// Moves the whole WAL into the main file and cuts it to nothing. Says whether readers allowed that.
pub(super) fn empty_wal(db: &Connection) -> rusqlite::Result<bool> {
    db.busy_timeout(READER_TIMEOUT)?;
    let is_blocked = db.query_one("PRAGMA wal_checkpoint(TRUNCATE)", [], |row| row.get(0));
    db.busy_timeout(BUSY_TIMEOUT)?;
    is_blocked.map(|is_blocked: bool| !is_blocked)
}

/// Scrubs some pages from `first` on. `db` must be the only connection that writes to `file`.
pub(super) fn scrub(db: &Connection, mut file: &File, first: u64) -> Result<Scrubbed> {
    let page_bytes: u32 = db.pragma_query_value(None, "page_size", |row| row.get(0))?;
    let page_bytes = u64::from(page_bytes);
    if first == 0 && !empty_wal(db)? {
        return Ok(Scrubbed::Blocked);
    }
    let page_count = file.metadata()?.len() / page_bytes;
    ensure!(page_count < MAX_PAGES, "the store is too large to be wiped");
    if first >= page_count {
        // A page that was changed before its turn took its stale bytes into the WAL.
        return Ok(if empty_wal(db)? { Scrubbed::All } else { Scrubbed::Blocked });
    }
    if !stale_ranges(file, first, page_bytes)?.is_empty() {
        // Otherwise a later checkpoint could bring the bytes back.
        if !empty_wal(db)? {
            return Ok(Scrubbed::Blocked);
        }
        // So could the connection's cache.
        db.execute_batch("PRAGMA shrink_memory")?;
        let write_lock = db.unchecked_transaction()?;
        for range in stale_ranges(file, first, page_bytes)? {
            file.seek(SeekFrom::Start(range.start))?;
            file.write_all(&vec![0; (range.end - range.start) as usize])?;
        }
        file.sync_data()?;
        write_lock.rollback()?;
    }
    Ok(Scrubbed::Before(first + PAGES_PER_STEP))
}

/// The unused parts of one step's pages that are not zero, as offsets in the file.
fn stale_ranges(mut file: &File, first: u64, page_bytes: u64) -> Result<Vec<Range<u64>>> {
    let mut pages = Vec::with_capacity((PAGES_PER_STEP * page_bytes) as usize);
    file.seek(SeekFrom::Start(first * page_bytes))?;
    file.take(PAGES_PER_STEP * page_bytes).read_to_end(&mut pages)?;
    let stale =
        pages.chunks_exact(page_bytes as usize).zip(first..).filter_map(|(page, number)| {
            let gap = unused_part(page)?;
            let start = number * page_bytes;
            let is_stale = page[gap.clone()].iter().any(|byte| *byte != 0);
            is_stale.then(|| start + gap.start as u64..start + gap.end as u64)
        });
    Ok(stale.collect())
}

/// The space between a leaf's list of rows and the rows themselves. A page that makes no sense has none.
fn unused_part(page: &[u8]) -> Option<Range<usize>> {
    if page[0] != TABLE_LEAF {
        return None;
    }
    let number = |bytes: &[u8]| usize::from(u16::from_be_bytes([bytes[0], bytes[1]]));
    let gap = LEAF_HEADER_BYTES + 2 * number(&page[3..])..number(&page[5..]);
    page.get(gap.clone())?;
    let mut rows = page[LEAF_HEADER_BYTES..gap.start].chunks(2).map(number);
    rows.all(|row| row >= gap.end).then_some(gap)
}
