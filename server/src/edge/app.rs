//! The server state that all connections share.

use std::sync::Arc;

use anyhow::Context;
use inarow_protocol::{PlayerId, Refusal};
use tokio_util::sync::CancellationToken;
use tokio_util::task::TaskTracker;

use crate::base::damage::DamageReporter;
use crate::base::usage::Usage;
use crate::edge::credentials::{Credentials, Identity};
use crate::edge::gate::Gate;
use crate::edge::https::Https;
use crate::edge::subscription::LiveLobby;
use crate::league::{Index, IndexFile, League, Registrar, WebPush, Webhook};
use crate::rooms::Backend;
use crate::rooms::Services;
use crate::rooms::matching::Matchmaker;
use crate::rooms::registry::Registry;
use crate::settings::config::{Config, Keys, Store};

/// The server state that all connections share: settings, rooms, the archive and connection limits.
pub(crate) struct App {
    pub(crate) config: Config,
    pub(crate) services: Arc<Services>,
    pub(crate) registry: Registry,
    pub(crate) matchmaker: Matchmaker,
    pub(crate) league: League,
    pub(crate) live_lobby: LiveLobby,
    pub(crate) push: Arc<WebPush>,
    pub(crate) webhook: Option<Webhook>,
    pub(crate) credentials: Credentials,
    pub(crate) gate: Gate,
    pub(crate) https: Option<Https>,
    /// The WebSocket connections' tasks.
    pub(crate) sockets: TaskTracker,
    /// The server cancels this token when it has stopped. Cancelling it ends all HTTP connections.
    pub(crate) stopped: CancellationToken,
}

/// Chooses the file for the ledger's local query index. `None` means a temporary file.
fn index_file(config: &Config) -> anyhow::Result<Option<IndexFile>> {
    match (&config.index, &config.store) {
        (Some(path), _) => IndexFile::claim(path)
            .map(Some)
            .with_context(|| format!("cannot use {} as the index (see --index)", path.display())),
        (None, Store::Sqlite(store)) => Ok(Some(IndexFile::of_store(store))),
        (None, _) => Ok(None),
    }
}

impl App {
    pub(crate) async fn new(config: Config, keys: Keys, backend: Backend) -> anyhow::Result<Self> {
        let https = Https::open(&config.https, &config.acme_folder()).await?;
        let (time, damage) = (backend.time.clone(), DamageReporter::new());
        let index =
            Index::open(backend.ledger.clone(), index_file(&config)?, time.clone(), damage.clone());
        let index = index.await.context("cannot read the store's ledger")?;
        let registrar = Registrar::new(index.clone(), time);
        let services = Arc::new(Services::new(&config, backend, registrar.clone(), damage));
        let connections = services.metrics.connections.clone();
        let registry = Registry::new(services.clone());
        let push = Arc::new(WebPush::new(index.clone(), services.clone(), config.push.clone()));
        push.start().await;
        let league = League::new(index, registrar, registry.clone(), services.clone());
        Ok(Self {
            config,
            https,
            push,
            webhook: keys.webhook.map(|settings| Webhook::new(league.clone(), settings)),
            credentials: Credentials::new(keys.api, keys.jwt, services.time.clone())?,
            league,
            matchmaker: Matchmaker::new(registry.clone(), services.clone()),
            live_lobby: LiveLobby::default(),
            registry,
            stopped: CancellationToken::new(),
            gate: Gate::new(services.limits.clone(), services.time.clone(), connections),
            sockets: TaskTracker::new(),
            services,
        })
    }

    /// Updates a player's public name from the name in their JWT, if there is one.
    pub(crate) async fn adopt_jwt_name(
        &self,
        player: &PlayerId,
        name: Option<&str>,
        usage: &Usage,
    ) {
        if let Some(name) = name.and_then(|name| self.services.limits.jwt_name(name)) {
            self.league.adopt_jwt_name(player, name, usage).await;
        }
    }

    /// Verifies a credential. Refuses the credential of a guest whose data has been erased.
    pub(crate) async fn identify(&self, credential: &str) -> Result<Identity, Refusal> {
        let identity = self.credentials.identify(credential).await?;
        self.league.check_credential(&identity.player).await.map(|()| identity)
    }
}
