//! The NATS store: JetStream holds the shared log and the ledger.

mod api;
mod atomic;
mod broker;
mod connect;
mod ledger;
mod requests;
mod streams;

pub(crate) use self::api::{Api, retry_delays};
pub(crate) use self::broker::NatsBroker;
pub(crate) use self::connect::connect;
pub(crate) use self::ledger::NatsLedger;
pub(crate) use self::streams::{Imports, MATCH_STREAM, match_subject};
