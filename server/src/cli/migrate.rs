//! `inarow migrate`: copies an SQLite store into a cluster.

use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use futures::{StreamExt, stream};

use crate::base::time::Time;
use crate::settings::config::{NatsOptions, NatsServers};
use crate::settings::limits::positive_duration;
use crate::store::nats::{self, Imports, NatsBroker, NatsLedger};
use crate::store::{Broker, Log, Rejection, SharedLog, SqliteLog, copy};

const ROOMS_AT_ONCE: usize = 32;
/// After this many failures, the cause is more likely the cluster than the rooms.
const MAX_FAILURES: usize = 100;

#[derive(clap::Args)]
pub(crate) struct Migrate {
    /// The SQLite file, whose server must be stopped
    file: PathBuf,

    /// The cluster, as for `--store`: nats://HOST:PORT,…
    #[arg(env = "INAROW_STORE", hide_env_values = true)]
    cluster: String,

    /// Delete a room this long after its last event, as for `inarow serve`
    #[arg(long, env = "INAROW_RETENTION", value_name = "DURATION", value_parser = positive_duration)]
    retention: Option<Duration>,

    #[command(flatten)]
    nats: NatsOptions,
}

#[tokio::main]
pub(crate) async fn run(args: Migrate) -> Result<()> {
    let name = args.file.display();
    ensure!(args.file.is_file(), "there is no file {name}");
    let from = SqliteLog::open(&args.file, None).with_context(|| format!("cannot read {name}"))?;
    let outcome = copy_all(&from, args).await;
    from.close().await;
    outcome.context("the copy has not finished")
}

async fn copy_all(from: &SqliteLog, args: Migrate) -> Result<()> {
    let api = nats::connect(&NatsServers(args.cluster), &args.nats).await?;
    let broker =
        Arc::new(NatsBroker::open(api.clone(), &args.nats, args.retention, Imports::Needed).await?);
    let time = Time::start();
    let to = &SharedLog::new(broker.clone(), time.clone());

    // With this, the time from the server's stop to the first node's start is excused.
    let uptime = from.uptime().await?;
    time.settle(uptime.serving_at);
    match broker.store_uptime(0, serde_json::to_vec(&uptime)?.into()).await {
        Ok(_) | Err(Rejection::Mismatch) => {}
        Err(rejection) => return Err(rejection.into()),
    }
    let is_in_use = to.uptime().await? != uptime;
    if is_in_use {
        eprintln!(
            "a node has run on this cluster, or another file is in it, so rooms are only checked"
        );
    }

    let rooms = from.rooms().await?;
    let copying = stream::iter(&rooms)
        .map(async |&room| (room, copy::room(from, to, room, time.now(), is_in_use).await));
    let (mut copying, mut copied, mut failures) = (copying.buffer_unordered(ROOMS_AT_ONCE), 0, 0);
    while failures < MAX_FAILURES
        && let Some((room, outcome)) = copying.next().await
    {
        match outcome {
            Ok(was_lacking) => copied += usize::from(was_lacking),
            Err(error) => {
                eprintln!("room {room}: {error:#}");
                failures += 1;
            }
        }
    }
    ensure!(failures < MAX_FAILURES, "{failures} rooms have failed");
    ensure!(failures == 0 || !is_in_use, "copy into a cluster that no node has run on");
    let facts =
        copy::ledger(from, &NatsLedger::new(api)).await.context("cannot copy the ledger")?;
    ensure!(failures == 0, "all is copied but the rooms above");
    println!(
        "copied {copied} rooms and {facts} facts; all {} rooms and the ledger read back the same",
        rooms.len()
    );
    Ok(())
}
