//! A real-time WebSocket server for k-in-a-row games.
//!
//! Other programs can embed the [`Server`] that `inarow serve` runs:
//!
//! ```
//! # #[tokio::main] async fn main() -> anyhow::Result<()> {
//! let server = inarow::Server::bind(["--listen", "127.0.0.1:0", "--store", "memory"]).await?;
//! assert_ne!(server.address().port(), 0);
//! let stop = async { /* wait for a signal here */ };
//! server.run(stop).await;
//! # Ok(()) }
//! ```

// The modules are listed from the highest layer to the lowest. Each imports only from those listed after it.
mod cli;

mod server;

mod edge;

mod league;
mod rooms;

mod cluster;

mod store;

mod bot;

mod table;

mod wire;

mod settings;

mod base;

#[cfg(test)]
mod tests;

#[doc(hidden)]
pub use crate::cli::run_command_line;
pub use crate::server::{Server, Settings};
