//! NATS: JetStream holds the shared log, and core NATS carries what nodes tell each other.

mod api;
mod broker;
mod connect;
mod ledger;
mod peers;
mod requests;
mod streams;

pub(crate) use self::broker::NatsBroker;
pub(crate) use self::connect::connect;
pub(crate) use self::ledger::NatsLedger;
pub(crate) use self::peers::NatsPeers;
pub(crate) use self::streams::Imports;
