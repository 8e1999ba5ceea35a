//! Where clients meet the server: HTTP routes, WebSockets, sessions and each address's limits.

pub(crate) mod app;
mod credentials;
pub(crate) mod gate;
pub(crate) mod http;
mod jwt_crypto;
mod session;
mod socket;
