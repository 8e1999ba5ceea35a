//! `inarow migrate`: copies an SQLite store into a cluster.

use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, Result, anyhow, bail, ensure};
use futures::{StreamExt, stream};
use sha2::{Digest, Sha256};

use super::progress::Step;
use crate::base::time::Time;
use crate::settings::config::{NatsOptions, NatsServers, with_variable};
use crate::settings::limits::positive_duration;
use crate::store::copy::{Agreed, LedgerCopy, LedgersDiffer};
use crate::store::ledger::Ledger;
use crate::store::nats::{self, Imports, NatsBroker, NatsLedger};
use crate::store::{
    Broker, Log, Migration, RoomSummary, SharedLog, SqliteLog, Topic, UnreadableEntry, copy,
};

const MAX_CONCURRENT_ROOM_COPIES: usize = 256;
const CLUSTER_IN_USE_ADVICE: &str = "copy into another NATS account, or, to lose all that this one holds, \
    first delete its streams whose names begin with INAROW_";

#[derive(clap::Args)]
#[command(mut_args = with_variable)]
pub(crate) struct Migrate {
    /// The SQLite file, whose server must be stopped
    file: PathBuf,

    /// The cluster, as for `--store`: nats://HOST:PORT,…
    #[arg(env = "INAROW_STORE", hide_env_values = true)]
    cluster: String,

    /// Delete a room this long after its last event, as for `inarow serve`
    #[arg(long, value_name = "DURATION", value_parser = positive_duration)]
    retention: Option<Duration>,

    #[command(flatten)]
    nats: NatsOptions,
}

#[tokio::main]
pub(crate) async fn run(args: Migrate) -> Result<()> {
    let name = args.file.display();
    ensure!(args.file.is_file(), "there is no file {name}");
    let opening = Step::uncounted("opening the file");
    let from = SqliteLog::open(&args.file, None).with_context(|| format!("cannot read {name}"))?;
    drop(opening);
    let outcome = copy_store_to_cluster(&from, args).await;
    from.close().await;
    outcome
}

async fn copy_store_to_cluster(from: &SqliteLog, args: Migrate) -> Result<()> {
    let api = nats::connect(&NatsServers(args.cluster), &args.nats).await?;
    let rooms = from.rooms().await?;
    let fingerprint = fingerprint(from, &rooms).await?;
    // First open without `--retention` or shard 0, so that a refused migration applies neither.
    let broker = NatsBroker::open(api.clone(), &args.nats, None, Imports::IfPresent).await?;
    if !prepare(Arc::new(broker), &fingerprint).await? {
        println!("the cluster has all of this file already");
        return Ok(());
    }

    let broker = NatsBroker::open(api.clone(), &args.nats, args.retention, Imports::Needed).await?;
    let broker = Arc::new(broker);
    let to = SharedLog::new(broker.clone(), Time::start());
    let mut damaged = Vec::new();
    let copy = async {
        let is_resumed = !broker.end(0).await.is_ok_and(|end| end == 0);
        let room_count = copy_rooms(from, &to, &rooms, is_resumed, &mut damaged).await?;
        let fact_count = copy_ledger(from, NatsLedger::new(api), &mut damaged).await?;
        // Copy the record of when the server last ran, so that clocks do not count the migration's downtime.
        let expected = broker.last(Topic::Uptime).await?.map_or(0, |stored| stored.offset);
        let uptime = serde_json::to_vec(&from.uptime().await?)?;
        broker.append(Topic::Uptime, expected, uptime.into()).await?;
        to.save_migration(&Migration { fingerprint, is_finished: true }).await?;
        anyhow::Ok((room_count, fact_count))
    };
    let (copied, facts) = copy.await.map_err(|error| match error.is::<LedgersDiffer>() {
        true => anyhow!("{error}; {CLUSTER_IN_USE_ADVICE}"),
        false => error.context("the copy has not finished; run this again"),
    })?;
    damaged.iter().for_each(|name| eprintln!("{name} is damaged"));
    ensure!(damaged.is_empty(), "all is copied but the above, and nodes can start without it");
    println!(
        "copied {copied} rooms and {facts} facts; all {} rooms and the ledger read back the same",
        rooms.len()
    );
    Ok(())
}

/// Hashes the file's state. The hash covers the last running time, so it changes if a server uses the file.
async fn fingerprint(file: &SqliteLog, rooms: &[RoomSummary]) -> Result<String> {
    let mut hash = Sha256::new();
    hash.update(serde_json::to_vec(&(file.uptime().await?, file.end().await?))?);
    for room in rooms {
        hash.update([room.code.to_bits(), room.at.0].map(u64::to_le_bytes).as_flattened());
    }
    Ok(hex::encode(hash.finalize()))
}

/// Records in the cluster that this file's copy has begun. Returns `false` if the copy already finished.
async fn prepare(broker: Arc<NatsBroker>, fingerprint: &str) -> Result<bool> {
    let cluster = SharedLog::new(broker.clone(), Time::start());
    match cluster.migration().await? {
        Some(earlier) if earlier.fingerprint == fingerprint => return Ok(!earlier.is_finished),
        Some(Migration { is_finished: true, .. }) => bail!(
            "the cluster holds a finished copy of another file, or of this one before a server \
             used it again; {CLUSTER_IN_USE_ADVICE}"
        ),
        // Nodes refuse to start on an unfinished copy, so deleting the earlier copy loses no games.
        Some(_) => {
            eprintln!(
                "the file has changed since a copy was interrupted, or is another, so that copy \
                 is deleted and this one starts afresh"
            );
            broker.delete_imports().await?;
        }
        None => ensure!(
            broker.last(Topic::Uptime).await?.is_none(),
            "a node has run on this cluster, or an earlier release has copied into it; {CLUSTER_IN_USE_ADVICE}"
        ),
    }
    let begun = Migration { fingerprint: fingerprint.into(), is_finished: false };
    cluster.save_migration(&begun).await.map(|()| true)
}

/// Returns how many rooms were copied. Rooms that cannot be read are added to `damaged`.
async fn copy_rooms(
    from: &SqliteLog,
    to: &SharedLog,
    rooms: &[RoomSummary],
    is_resumed: bool,
    damaged: &mut Vec<String>,
) -> Result<usize> {
    let copying = stream::iter(rooms)
        .map(async |room| (room.code, copy::room(from, to, room, is_resumed).await));
    let mut copying = copying.buffer_unordered(MAX_CONCURRENT_ROOM_COPIES);
    let step = Step::counted("copying rooms", rooms.len() as u64);
    let mut copied = 0;
    while let Some((room, outcome)) = copying.next().await {
        match outcome {
            Err(error) if error.is::<UnreadableEntry>() => damaged.push(format!("room {room}")),
            outcome => copied += usize::from(outcome.with_context(|| format!("room {room}"))?),
        }
        step.advance(1);
    }
    Ok(copied)
}

/// Returns how many facts were copied. Facts that cannot be read are added to `damaged`.
async fn copy_ledger(from: &SqliteLog, to: NatsLedger, damaged: &mut Vec<String>) -> Result<u64> {
    let (total, copy) = (from.fact_count().await?, LedgerCopy { from, to });
    let mut check = async |start: Agreed, end| {
        let step = Step::counted("checking facts", end - start.copy);
        copy.compare(start, end, damaged, |count| step.advance(count)).await
    };
    let start = match copy.end().await? {
        0 => Agreed::default(),
        copied_earlier => check(Agreed::default(), copied_earlier).await?,
    };
    let step = Step::counted("copying facts", total.saturating_sub(start.copy));
    let end = copy.append(start, |count| step.advance(count)).await?;
    drop(step);
    check(start, end).await?;
    Ok(end - start.copy)
}
