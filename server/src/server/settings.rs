//! Settings for a program that embeds the server, as typed values in place of flags.

use std::net::SocketAddr;
use std::path::PathBuf;
use std::time::Duration;

use crate::settings::config::{Config, NatsServers, Store};

/// The settings for [`Server::open`](super::Server::open). They start as the defaults of `inarow serve`, and
/// ignore the `INAROW_*` variables.
///
/// For a flag that has no method here, use [`Server::bind`](super::Server::bind).
#[derive(Clone, Debug)]
#[must_use]
pub struct Settings(pub(super) Config);

impl Default for Settings {
    fn default() -> Self {
        Self(Config::defaults())
    }
}

impl Settings {
    /// Sets the address to listen on. Port 0 selects any free port.
    pub fn listen(self, listen: SocketAddr) -> Self {
        Self(Config { listen: Some(listen), ..self.0 })
    }

    /// Stores rooms in memory, so they are lost when the server stops.
    pub fn in_memory(self) -> Self {
        Self(Config { store: Store::Memory, ..self.0 })
    }

    /// Keeps rooms in this SQLite file, which is created if it is missing. The API key is kept beside it, in
    /// `PATH-key`.
    pub fn sqlite(self, path: impl Into<PathBuf>) -> Self {
        Self(Config { store: Store::Sqlite(path.into()), ..self.0 })
    }

    /// Joins the cluster on these NATS servers, written as `nats://a:4222,nats://b:4222`.
    pub fn nats(self, servers: impl Into<String>) -> Self {
        Self(Config { store: Store::Nats(NatsServers(servers.into())), ..self.0 })
    }

    /// Sets how long a player must be offline before others may remove the player from the game or the seat.
    pub fn away_grace(self, away_grace: Duration) -> Self {
        Self(Config { away_grace, ..self.0 })
    }

    /// Sets the most time per turn that is refunded to a player's clock for network delay.
    pub fn max_lag(self, max_lag: Duration) -> Self {
        Self(Config { max_lag, ..self.0 })
    }
}
