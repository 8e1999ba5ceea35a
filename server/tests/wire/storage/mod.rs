//! The SQLite store: what it keeps, and what it does when something goes wrong.

mod api_key;
mod backup;
mod crashes;
mod damage;
mod files;
mod loading;
mod outages;
mod refusals;
mod store;
mod upgrading;

use serde_json::json;

use crate::harness::{Client, Server, mark};

const NO_LIMITS: &[&str] = &["--limits", "off"];

/// Starts a game in which anyone may move at any time, and nobody can win.
fn endless<const N: usize>(server: &Server) -> [Client; N] {
    server.game(json!({"size": 1_000_000, "win_length": 1_000_000, "turns": "free"}))
}

/// Makes `count` moves along `row`, each after the one before is stored.
#[track_caller]
fn fill_row(player: &mut Client, row: usize, count: usize) {
    for col in 0..count {
        let answer = player.ask(mark(row, col));
        assert_eq!(answer["type"], "moved", "{answer}");
    }
}

#[track_caller]
fn move_count(server: &Server, room: &str) -> u64 {
    server.snapshot(room)["state"]["move_count"].as_u64().unwrap()
}
