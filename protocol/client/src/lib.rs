//! A client for inarow, a server for k-in-a-row games. It runs on Tokio.
//!
//! A [`Client`] creates, joins or watches a [`Room`]. The room keeps a [`View`] of the game up to
//! date, and sends your requests.
//!
//! ```no_run
//! use inarow_client::Client;
//! use inarow_client::protocol::{Cell, Request, RulesSpec};
//!
//! # #[tokio::main] async fn main() -> Result<(), inarow_client::Error> {
//! let client = Client::new("localhost:8080")?.with_name("Ann");
//! let room = client.create(RulesSpec::default()).await?;
//! room.send(Request::AddBot { level: None }).await?;
//! let view = room.wait_for(|view| view.is_my_turn()).await?;
//! room.play(&view, Cell { row: 1, col: 1 }).await?;
//! # Ok(()) }
//! ```
//!
//! # Reconnecting
//!
//! If the server has never responded, a failure is returned at once, since the address is probably wrong.
//! Once the server has responded, calls retry [temporary](Error::is_temporary) failures indefinitely,
//! and log the failures through `tracing`. To set a limit, wrap a call in [`tokio::time::timeout`].

mod client;
mod connection;
mod error;
mod parse;
mod room;
mod session;
mod tournament;
mod view;

pub use inarow_protocol as protocol;

#[doc(hidden)]
pub use crate::client::crypto_provider;
pub use crate::client::{Client, Socket};
pub use crate::error::Error;
pub use crate::parse::{Address, parse_rules};
pub use crate::room::Room;
pub use crate::session::Update;
pub use crate::tournament::TournamentFollower;
pub use crate::view::View;
