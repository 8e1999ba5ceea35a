//! A fresh server for each test, and clients that speak literal JSON.
//!
//! Every call blocks until what it waits for has happened, and panics if that takes too long.

mod api;
mod breaks;
mod client;
mod erasure;
mod push;
mod samples;
mod server;
mod tournament;

use std::time::{Duration, Instant};

pub(crate) use api::{API_KEY, JWT_KEY, KEY_FLAGS, rated, sgf_date, sign, user_jwt};
pub(crate) use client::Client;
pub(crate) use erasure::{GuestData, files_contain, guest};
pub(crate) use push::PushService;
pub(crate) use samples::{
    Sample, assert_matches_recording, differs_only_by_lot, matches_recording,
};
use serde_json::{Value, json};
pub(crate) use server::{Server, Signal};
pub(crate) use tournament::Tournament;

/// Only a failing test waits this long, so it can be generous to a busy machine.
pub(crate) const TIMEOUT: Duration = Duration::from_secs(30);

/// Polls `condition` until it is true. For changes that the server sends no message about.
#[track_caller]
pub(crate) fn until(what: &str, mut condition: impl FnMut() -> bool) {
    let start = Instant::now();
    while !condition() {
        assert!(start.elapsed() < TIMEOUT, "gave up waiting until {what}");
        std::thread::sleep(Duration::from_millis(10));
    }
}

/// Sleeps, for a test of how elapsed time affects a clock. To wait for the server, use [`until`].
pub(crate) fn sleep_for(time: Duration) {
    std::thread::sleep(time);
}

/// Asserts that `answer` is an error with this `code`, this `field` and a non-empty message.
#[track_caller]
pub(crate) fn assert_refused(answer: &Value, code: &str, field: Option<&str>) {
    let found = json!([answer["type"], answer["code"], answer["field"]]);
    assert_eq!(found, json!(["error", code, field]), "in {answer}");
    assert_ne!(answer["message"].as_str().unwrap_or_default(), "", "in {answer}");
}

/// Asserts that `event` is the next message of each of `clients`.
#[track_caller]
pub(crate) fn assert_all_receive<'a>(
    clients: impl IntoIterator<Item = &'a mut Client>,
    event: &Value,
) {
    for client in clients {
        assert_eq!(client.next(), *event);
    }
}

/// Returns a `move` request.
pub(crate) fn mark(row: impl Into<Value>, col: impl Into<Value>) -> Value {
    json!({"type": "move", "row": row.into(), "col": col.into()})
}

/// Plays each `(seat, row, col)` move once everyone has seen the one before. Returns the last
/// status.
#[track_caller]
pub(crate) fn play(players: &mut [Client], moves: &[(usize, u32, u32)]) -> Value {
    let mut status = Value::Null;
    for &(seat, row, col) in moves {
        let moved = players[seat - 1].ask(mark(row, col));
        status = moved["status"].clone();
        let expected = json!({"type": "moved", "seq": moved["seq"], "seat": seat,
            "row": row, "col": col, "status": status});
        assert_eq!(moved, expected);
        assert_all_receive(players.iter_mut().filter(|player| player.seat() != seat), &moved);
    }
    status
}

fn take(message: &mut Value, field: &str) -> Option<Value> {
    message.as_object_mut()?.remove(field)
}
