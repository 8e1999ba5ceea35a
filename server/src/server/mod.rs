//! Starts, runs and shuts down a server.

mod backend;
mod background;
mod ports;
mod settings;

use std::ffi::OsString;
use std::net::SocketAddr;
use std::sync::Arc;
use std::time::Duration;

use anyhow::Context;
use clap::Parser;
use tokio::time::timeout;
use tokio_util::task::AbortOnDropHandle;

pub(crate) use self::ports::Ports;
pub use self::settings::Settings;
use crate::edge::app::App;
use crate::edge::http;
use crate::rooms::{Backend, Services};
use crate::settings::config::{Config, Keys, Store};
use crate::settings::keys::api_key_of_store;

/// How long shutdown waits for connections to close, and then again for the rooms' tasks to end.
const STOP_TIMEOUT: Duration = Duration::from_secs(3);
const SHUTDOWN_WRITE_TIMEOUT: Duration = Duration::from_secs(1);
/// How long shutdown waits for erased players' data to be removed from the store.
const SCRUB_TIMEOUT: Duration = Duration::from_secs(2);

/// A server that has opened its store and its port.
pub struct Server {
    ports: Ports,
    address: SocketAddr,
    app: Arc<App>,
}

impl Server {
    /// Opens the port and the store, or returns why it cannot.
    ///
    /// ```
    /// # #[tokio::main] async fn main() -> anyhow::Result<()> {
    /// let settings = inarow::Settings::default().listen("127.0.0.1:0".parse()?).in_memory();
    /// let server = inarow::Server::open(settings).await?;
    /// assert_ne!(server.address().port(), 0);
    /// # Ok(()) }
    /// ```
    pub async fn open(settings: Settings) -> anyhow::Result<Self> {
        Self::configured(settings.0).await
    }

    /// Like [`Server::open`], but reads the settings from command-line flags.
    ///
    /// `flags` are the flags of `inarow serve`. `INAROW_*` variables supply any that are omitted. `--log` and
    /// `--log-format` are not accepted, because the server logs to the calling program's `tracing`
    /// subscriber.
    pub async fn bind(flags: impl IntoIterator<Item: Into<OsString>>) -> anyhow::Result<Self> {
        let command = ["inarow".into()].into_iter().chain(flags.into_iter().map(Into::into));
        Self::configured(Config::try_parse_from(command)?).await
    }

    /// Loads the keys, and opens the port and the store that `config` names.
    pub(crate) async fn configured(config: Config) -> anyhow::Result<Self> {
        let mut keys = config.load_keys()?;
        let ports = Ports::open(&config)?;
        let backend = backend::open(&config).await?;
        if let (None, Store::Sqlite(store)) = (&keys.api, &config.store) {
            keys.api = Some(api_key_of_store(store)?);
        }
        Self::new(ports, config, keys, backend).await
    }

    pub(crate) async fn new(
        ports: Ports,
        config: Config,
        keys: Keys,
        backend: Backend,
    ) -> anyhow::Result<Self> {
        let uptime = backend.log.uptime().await.context("cannot read the store")?;
        let awake_since = backend.cluster.as_ref().and_then(|it| it.heartbeats.awake_since());
        backend.downtime.start(uptime, awake_since);
        let app = Arc::new(App::new(config, keys, backend).await?);
        Ok(Self { address: ports.main.local_addr()?, ports, app })
    }

    #[cfg(test)]
    pub(crate) fn app(&self) -> Arc<App> {
        self.app.clone()
    }

    /// Where the server listens, with the real port if it was given port 0.
    pub fn address(&self) -> SocketAddr {
        self.address
    }

    /// Serves until `stop` completes, then closes every connection with code 1012 and closes the store. The
    /// server also stops, and logs the reason, if a newer release has written to the store.
    pub async fn run(self, stop: impl Future<Output = ()>) {
        if let Err(error) = self.serve(stop).await {
            tracing::error!("{error:#}");
        }
    }

    pub(crate) async fn serve(self, stop: impl Future<Output = ()>) -> anyhow::Result<()> {
        let Self { ports, app, .. } = self;
        let _stopped = app.stopped.clone().drop_guard();
        let mut tasks = background::start(&app);
        let mut following =
            AbortOnDropHandle::new(tokio::spawn(background::follow_ledger(app.clone())));
        let accepting = tasks.spawn(http::serve(ports.main, ports.plain, app.clone()));
        let outcome = tokio::select! {
            () = stop => Ok(()),
            cause = &mut following => Err(cause.unwrap_or_else(Into::into)),
        };

        tracing::info!("stopping");
        let Services { log, downtime, .. } = &*app.services;
        downtime.stop();
        accepting.abort();
        app.gate.close();
        app.sockets.close();
        let _ = timeout(STOP_TIMEOUT, app.sockets.wait()).await;
        app.gate.abort();
        app.league.finish_scrubbing(SCRUB_TIMEOUT).await;
        if timeout(STOP_TIMEOUT, app.registry.close()).await.is_err() {
            tracing::warn!("stopping without waiting for every room");
        }
        let _ = timeout(SHUTDOWN_WRITE_TIMEOUT, app.push.finish()).await;
        tasks.shutdown().await;
        drop(following);
        // If this times out, the remaining games are archived when the server next starts.
        let _ = timeout(SHUTDOWN_WRITE_TIMEOUT, app.league.registrar.close()).await;
        let _ = timeout(SHUTDOWN_WRITE_TIMEOUT, app.league.index.close()).await;
        // Save the uptime once more, or the next start would count the time since the last save as downtime.
        let _ = timeout(SHUTDOWN_WRITE_TIMEOUT, log.check_health(downtime)).await;
        log.close().await;
        outcome
    }
}
