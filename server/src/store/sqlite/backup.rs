//! Copies a store as it is at one moment, without holding up a server that is using it.

use std::path::{Path, is_separator};
use std::time::SystemTime;

use anyhow::{Context, anyhow, ensure};
use rusqlite::backup::{Backup, StepResult};
use rusqlite::{Connection, ErrorCode, OpenFlags};
use url::Url;

use super::entries::is_damage;
use super::lock::check_is_a_store;
use super::open::{BUSY_TIMEOUT, explain};
use super::verify::Damage;
use crate::base::files::beside;

/// What SQLite and the server add to a store's name, for the files that they keep beside it.
const COMPANIONS: [&str; 6] = ["-wal", "-shm", "-journal", "-lock", "-index", "-index-wal"];

/// Gives the copy's size, and what is damaged in it. The copy gets its name only once it is whole and on
/// disk, and replaces nothing.
pub(crate) fn back_up(store: &Path, copy: &Path) -> anyhow::Result<(u64, Damage)> {
    ensure!(store.exists(), "there is no such store");
    let store = store.canonicalize()?;
    ensure!(check_is_a_store(&store)? > 0, "the store is an empty file");

    let is_folder = copy.is_dir() || copy.to_string_lossy().ends_with(is_separator);
    let name = copy
        .file_name()
        .filter(|_| !is_folder)
        .context("the copy's name is a directory's; name a file in it")?;
    let folder = std::path::absolute(copy)?
        .with_file_name("")
        .canonicalize()
        .context("the copy's directory does not exist")?;
    let copy = folder.join(name);
    ensure!(copy.symlink_metadata().is_err(), "a file of the copy's name exists already");
    ensure!(
        COMPANIONS.iter().all(|suffix| beside(&store, suffix) != copy),
        "the store needs that name for a file of its own"
    );

    let partial = tempfile::Builder::new().prefix("inarow-backup-").tempfile_in(&folder);
    let partial = partial.context("cannot write in the copy's directory")?;
    let damage = write_copy(&store, partial.path()).map_err(explain)?;
    partial.as_file().sync_all()?;
    let file = partial.persist_noclobber(&copy).map_err(|failure| failure.error)?;
    // The new name is on disk only once its directory is.
    #[cfg(unix)]
    std::fs::File::open(folder)?.sync_all()?;
    Ok((file.metadata()?.len(), damage))
}

/// When the store was last changed, if it was closed cleanly and so is whole in its one file.
fn closed_since(store: &Path) -> Option<SystemTime> {
    let is_closed = ["-wal", "-journal"].iter().all(|suffix| !beside(store, suffix).exists());
    store.metadata().ok().filter(|_| is_closed)?.modified().ok()
}

fn write_copy(store: &Path, empty: &Path) -> anyhow::Result<Damage> {
    // Even a reader leaves a WAL beside a closed store, and the server cannot use another user's. So
    // such a store is read as a file that never changes, and afterwards we check that it has not.
    let closed = closed_since(store);
    let mut url =
        Url::from_file_path(store).map_err(|()| anyhow!("SQLite cannot open such a path"))?;
    url.set_query(closed.map(|_| "immutable=1"));
    let db = Connection::open_with_flags(
        url.as_str(),
        OpenFlags::SQLITE_OPEN_READ_ONLY | OpenFlags::SQLITE_OPEN_URI,
    )?;
    db.busy_timeout(BUSY_TIMEOUT)?;
    let name = empty.to_str().context("the copy's path is not Unicode")?;
    let copied = match db.execute("VACUUM INTO ?", [name]) {
        Err(error) if is_damage(&error) || is_constraint(&error) => copy_pages(&db, empty),
        outcome => outcome.map(drop).map_err(Into::into),
    };
    ensure!(
        closed.is_none() || closed == closed_since(store),
        "a server has started meanwhile; try again"
    );
    copied?;
    Ok(Damage::find(&Connection::open_with_flags(empty, OpenFlags::SQLITE_OPEN_READ_ONLY)?))
}

/// Damage can make two rows equal, or give a value the wrong type.
fn is_constraint(error: &rusqlite::Error) -> bool {
    error.sqlite_error_code() == Some(ErrorCode::ConstraintViolation)
}

/// Copies a store whose rows cannot all be read, damage and all.
fn copy_pages(db: &Connection, copy: &Path) -> anyhow::Result<()> {
    std::fs::write(copy, [])?;
    let mut copy = Connection::open(copy)?;
    let outcome = Backup::new(db, &mut copy)?.step(-1)?;
    ensure!(outcome == StepResult::Done, "it is locked by another program");
    // As after `VACUUM INTO`, so that the copy is one file.
    Ok(copy.pragma_update(None, "journal_mode", "DELETE")?)
}
