//! Sending to clients: WebSocket frames, and the queue of them that each connection has.

pub(crate) mod caller;
pub(crate) mod frame;
pub(crate) mod outbox;
mod round_trip;
