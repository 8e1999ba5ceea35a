//! Helpers that only the cluster tests need: NATS servers, and ways to inject faults.

mod inspector;
mod meddler;
mod nats;
mod player;
mod relay;

use std::{array, thread};

pub(crate) use meddler::{Fate, meddle};
pub(crate) use nats::Nats;
pub(crate) use player::Player;
pub(crate) use relay::Relay;
use serde_json::Value;

use crate::harness::{Client, Server};

/// Starts `N` game nodes concurrently.
pub(crate) fn nodes<const N: usize>(nats: &Nats, flags: &[&str]) -> [Server; N] {
    let store = nats.store();
    thread::scope(|scope| {
        let starting = array::from_fn(|_| scope.spawn(|| Server::launch(&store, flags)));
        starting.map(|node| node.join().unwrap())
    })
}

/// Starts a game with one player on each node. Both have read their events up to `started`.
#[track_caller]
pub(crate) fn game_across([first, second]: [&Server; 2], rules: Value) -> [Client; 2] {
    let creator = first.create(rules);
    let guest = second.join(creator.room());
    [creator, guest].map(|mut player| {
        player.next_of("started");
        player
    })
}
