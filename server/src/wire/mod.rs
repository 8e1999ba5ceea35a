//! Sending to clients: encoding WebSocket frames, and each connection's queue of outgoing frames.

pub(crate) mod caller;
pub(crate) mod frame;
pub(crate) mod outbox;
mod round_trip;
pub(crate) mod tls;
