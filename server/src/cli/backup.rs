//! `inarow backup`: copies an SQLite store, even while its server runs.

use std::path::PathBuf;

use anyhow::{Context, Result, bail, ensure};
use bytesize::ByteSize;

use crate::settings::config::Store;
use crate::store::back_up;

#[derive(clap::Args)]
pub(crate) struct Backup {
    /// The SQLite file, as given to `--store`
    store: Store,

    /// Where to write the copy; this file must not exist yet
    copy: PathBuf,
}

pub(crate) fn run(Backup { store, copy }: Backup) -> Result<()> {
    let Store::Sqlite(store) = store else {
        bail!("only an SQLite file can be backed up; for a cluster, use NATS's own tools");
    };
    let (from, to) = (store.display(), copy.display());
    let (bytes, damage) =
        back_up(&store, &copy).with_context(|| format!("cannot back up {from} to {to}"))?;
    println!("copied {from} to {to} ({})", ByteSize(bytes));
    damage.described.iter().for_each(|finding| eprintln!("{finding}"));
    ensure!(
        damage.count == 0,
        "the store is damaged, with {} faults found, and so is this copy; keep your earlier backups",
        damage.count
    );
    Ok(())
}
