//! Players, hosted rooms, the archive and moderation.

mod access;
mod archive;
mod damage;
mod erasure;
mod hosted;
mod moderation;
mod players;
mod ratings;
mod restarts;
mod results;
mod sqlite_server;
mod tournaments;

use serde_json::{Value, json};
use tokio_tungstenite::tungstenite::Message;

use crate::harness::Client;

const SEAT_1_WINS: [(usize, u32, u32); 5] = [(1, 0, 0), (2, 1, 0), (1, 0, 1), (2, 1, 1), (1, 0, 2)];

fn text(value: &Value) -> &str {
    value.as_str().unwrap()
}

fn join(room: &str) -> Value {
    json!({"type": "join", "room": room})
}

/// Skips any events, and asserts that the connection is then closed with `code`.
#[track_caller]
pub(crate) fn expect_eventual_close(mut client: Client, code: u16) {
    let close = std::iter::repeat_with(|| client.next_frame()).find(|frame| frame.is_close());
    let Message::Close(Some(frame)) = close.unwrap() else { panic!("closed with no code") };
    assert_eq!(u16::from(frame.code), code);
}
