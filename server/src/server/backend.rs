//! Opens the store that `--store` selects: memory, SQLite or NATS.

use std::sync::Arc;

use anyhow::{Context, ensure};

use crate::base::downtime::Downtime;
use crate::base::time::Time;
use crate::cluster;
use crate::rooms::Backend;
use crate::rooms::lobby::Lobby;
use crate::settings::config::{Config, NatsServers, Store};
use crate::store::nats::{self, Imports, NatsBroker, NatsLedger};
use crate::store::{MemoryLedger, MemoryLog, SharedLog, SqliteLog};

pub(super) async fn open(config: &Config) -> anyhow::Result<Backend> {
    let retention = config.retention;
    match &config.store {
        Store::Memory => Ok(Backend::single_server(
            Arc::new(MemoryLog::new(retention, config.limits.max_memory_store)),
            Arc::new(MemoryLedger::new(config.limits.max_memory_store)),
            Time::start(),
        )),
        Store::Sqlite(path) => {
            let log = SqliteLog::open(path, retention)
                .with_context(|| format!("cannot use {} as the store", path.display()))?;
            let log = Arc::new(log);
            Ok(Backend::single_server(log.clone(), log, Time::start()))
        }
        Store::Nats(servers) => {
            open_nats_backend(servers, config).await.context("cannot use NATS as the store")
        }
    }
}

async fn open_nats_backend(servers: &NatsServers, config: &Config) -> anyhow::Result<Backend> {
    let api = nats::connect(servers, &config.nats).await?;
    let broker =
        NatsBroker::open(api.clone(), &config.nats, config.retention, Imports::IfPresent).await?;
    let (time, lobby) = (Time::start(), Arc::<Lobby>::default());
    let log = Arc::new(SharedLog::new(Arc::new(broker), time.clone()));
    ensure!(
        log.migration().await?.is_none_or(|migration| migration.is_finished),
        "`inarow migrate` has not finished copying into this cluster; run it to its end first"
    );
    let (own_lobby, downtime) = (lobby.clone(), Arc::new(Downtime::new(time.clone())));
    let lobby_page = move |query| own_lobby.page(query);
    let cluster = cluster::nats::join(api.clone(), lobby_page, time.clone(), downtime.clone());
    let cluster = Some(Arc::new(cluster.await?));
    Ok(Backend { log, ledger: Arc::new(NatsLedger::new(api)), cluster, lobby, time, downtime })
}
