//! Tests that run real servers in this process on faulty stores, and checks of the source's
//! layering.

mod faults;
mod layers;
mod simulation;

use clap::Parser;

use crate::rooms::Backend;
use crate::server::{Ports, Server};
use crate::settings::config::Config;

/// Starts a server with these flags on a free loopback port. It writes no files.
async fn bind(flags: &[&str], backend: Backend) -> anyhow::Result<Server> {
    let config = Config::parse_from(
        ["inarow", "--store=memory", "--listen=127.0.0.1:0"].iter().chain(flags),
    );
    let keys = config.load_keys()?;
    Server::new(Ports::open(&config)?, config, keys, backend).await
}
