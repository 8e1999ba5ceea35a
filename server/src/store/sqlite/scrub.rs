//! Removes the copies of old rows that `secure_delete` leaves in the files. Every function blocks.
//!
//! Old pages stay in the WAL. Also, when SQLite moves rows between pages, it may leave copies in the
//! unused middle of a page, and deleting the rows does not clear those copies. Only `VACUUM` would, so we
//! write zeros to that space directly. SQLite never reads those bytes, so an interrupted write is
//! harmless. The page layout is at <https://sqlite.org/fileformat.html#b_tree_pages>.

use std::fs::File;
use std::io::{Read, Seek, SeekFrom, Write};
use std::ops::Range;
use std::time::Duration;

use anyhow::{Result, ensure};
use rusqlite::Connection;

use crate::base::sqlite::{BUSY_TIMEOUT, truncate_wal};

const PAGES_PER_BATCH: u64 = 128;
/// How long a checkpoint waits for readers of the WAL. It is short because moves are blocked meanwhile.
const READER_TIMEOUT: Duration = Duration::from_millis(20);
/// The first byte of a table leaf page, which is the kind of SQLite page that holds rows.
const TABLE_LEAF: u8 = 13;
const LEAF_HEADER_BYTES: usize = 8;
/// The largest file that can be wiped, in pages. In a larger one, other pages could be mistaken for table leaves.
const MAX_WIPEABLE_PAGES: u64 = (TABLE_LEAF as u64) << 24;

#[derive(Debug, thiserror::Error)]
#[error("the WAL cannot be emptied while another program reads the store")]
pub(super) struct WalInUse;

/// Truncates the WAL, waiting only briefly for readers. Returns `false` if a reader blocked the truncation.
pub(super) fn empty_wal(db: &Connection) -> rusqlite::Result<bool> {
    db.busy_timeout(READER_TIMEOUT)?;
    let outcome = truncate_wal(db);
    db.busy_timeout(BUSY_TIMEOUT)?;
    outcome
}

/// Zeroes the unused space in a batch of pages, starting at page `first` (counted from 0). Returns the
/// next batch's first page, or `None` at the end. `db` must be the only connection that writes to `file`.
pub(super) fn scrub(db: &Connection, mut file: &File, first: u64) -> Result<Option<u64>> {
    let page_bytes: u32 = db.pragma_query_value(None, "page_size", |row| row.get(0))?;
    let page_bytes = u64::from(page_bytes);
    ensure!(first > 0 || empty_wal(db)?, WalInUse);
    let page_count = file.metadata()?.len() / page_bytes;
    ensure!(page_count < MAX_WIPEABLE_PAGES, "the store is too large to be wiped");
    if first >= page_count {
        // Empty the WAL again, because pages written during the scrub may have copied old data into it.
        ensure!(empty_wal(db)?, WalInUse);
        return Ok(None);
    }
    if !stale_ranges(file, first, page_bytes)?.is_empty() {
        // Empty the WAL first, or a later checkpoint could write the old data back over the zeros.
        ensure!(empty_wal(db)?, WalInUse);
        // Drop SQLite's page cache, because a cached page could also write the old data back.
        db.execute_batch("PRAGMA shrink_memory")?;
        let write_lock = db.unchecked_transaction()?;
        for range in stale_ranges(file, first, page_bytes)? {
            file.seek(SeekFrom::Start(range.start))?;
            file.write_all(&vec![0; (range.end - range.start) as usize])?;
        }
        file.sync_data()?;
        write_lock.rollback()?;
    }
    Ok(Some(first + PAGES_PER_BATCH))
}

/// Returns the byte ranges, within one batch of pages, that are unused but still contain old data.
fn stale_ranges(mut file: &File, first: u64, page_bytes: u64) -> Result<Vec<Range<u64>>> {
    let mut pages = Vec::with_capacity((PAGES_PER_BATCH * page_bytes) as usize);
    file.seek(SeekFrom::Start(first * page_bytes))?;
    file.take(PAGES_PER_BATCH * page_bytes).read_to_end(&mut pages)?;
    let stale =
        pages.chunks_exact(page_bytes as usize).zip(first..).filter_map(|(page, number)| {
            let gap = unused_part(page)?;
            let start = number * page_bytes;
            let is_stale = page[gap.clone()].iter().any(|byte| *byte != 0);
            is_stale.then(|| start + gap.start as u64..start + gap.end as u64)
        });
    Ok(stale.collect())
}

/// Returns the unused gap between a leaf page's row pointers and rows. `None` for other or damaged pages.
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
