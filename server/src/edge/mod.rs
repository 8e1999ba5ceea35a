//! The client-facing layer: HTTP routes, WebSockets, sessions and per-address limits.

pub(crate) mod app;
mod credentials;
pub(crate) mod gate;
pub(crate) mod http;
pub(crate) mod https;
mod seeker;
mod session;
mod socket;
mod subscription;
