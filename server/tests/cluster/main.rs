//! Several real game nodes on real NATS servers, over loopback.

#[allow(dead_code, unused_imports, reason = "the wire tests use the rest")]
#[path = "../wire/harness/mod.rs"]
mod harness;
mod support;

mod access;
mod archive;
mod challenges;
mod erasure;
mod faults;
mod matchmaking;
mod migrating;
mod migrating_faults;
mod outages;
mod playing;
mod push;
mod released;
mod starting;
mod streams;
mod tournaments;
mod webhooks;
