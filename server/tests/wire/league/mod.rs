//! Players, hosted rooms, the archive and moderation.

mod access;
mod archive;
mod blocks;
mod challenges;
mod damage;
mod downloads;
mod erasure;
mod following;
mod hosted;
mod lists;
mod moderation;
mod organising;
mod players;
mod public_names;
mod push;
mod ratings;
mod restarts;
mod results;
mod slow_games;
mod sqlite_server;
mod tournaments;
mod webhooks;

use serde_json::{Value, json};

use crate::harness::Client;

const SEAT_1_WINS: [(usize, u32, u32); 5] = [(1, 0, 0), (2, 1, 0), (1, 0, 1), (2, 1, 1), (1, 0, 2)];

/// The moves of a game that the seat `opener` opens and wins.
fn opener_wins(opener: usize) -> [(usize, u32, u32); 5] {
    SEAT_1_WINS.map(|(seat, row, col)| (if seat == 1 { opener } else { 3 - opener }, row, col))
}

/// Waits until each client has seen the game start. Returns the seat that opens.
#[track_caller]
fn await_start(clients: &mut [Client]) -> usize {
    let events = Vec::from_iter(clients.iter_mut().map(|client| client.next_of("started")));
    events[0]["status"]["turn"].as_u64().unwrap() as usize
}

fn text(value: &Value) -> &str {
    value.as_str().unwrap()
}

fn challenge(players: &[&str]) -> Value {
    json!({"type": "create", "invite": players})
}

fn join(room: &str) -> Value {
    json!({"type": "join", "room": room})
}
