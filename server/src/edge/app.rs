//! What every connection shares.

use std::sync::Arc;

use tokio_util::sync::CancellationToken;
use tokio_util::task::TaskTracker;

use crate::edge::credentials::Credentials;
use crate::edge::gate::Gate;
use crate::league::{Books, League};
use crate::rooms::Backend;
use crate::rooms::Services;
use crate::rooms::matching::Matchmaker;
use crate::rooms::registry::Registry;
use crate::settings::config::Config;
use crate::settings::keys::Keys;

pub(crate) struct App {
    pub(crate) config: Config,
    pub(crate) services: Arc<Services>,
    pub(crate) registry: Registry,
    pub(crate) matchmaker: Matchmaker,
    pub(crate) league: League,
    pub(crate) credentials: Credentials,
    pub(crate) gate: Gate,
    /// The WebSocket connections' tasks.
    pub(crate) sockets: TaskTracker,
    /// Cancelled when the server has stopped, which ends its HTTP connections.
    pub(crate) stopped: CancellationToken,
}

impl App {
    pub(crate) fn new(config: Config, keys: Keys, backend: Backend) -> anyhow::Result<Self> {
        let books = Books::new(backend.ledger.clone(), config.index_file(), backend.time.clone())?;
        let services = Arc::new(Services::new(&config, backend, books.clone()));
        let connections = services.metrics.connections.clone();
        let registry = Registry::new(services.clone());
        Ok(Self {
            config,
            credentials: Credentials::new(keys)?,
            league: League::new(books, registry.clone(), services.clone()),
            matchmaker: Matchmaker::new(registry.clone(), services.clone()),
            registry,
            stopped: CancellationToken::new(),
            gate: Gate::new(services.limits.clone(), services.time.clone(), connections),
            sockets: TaskTracker::new(),
            services,
        })
    }
}
