//! A player that keeps a game going through any fault, and records every event that it sees.

use std::error::Error;
use std::net::TcpStream;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};
use std::thread::{self, JoinHandle};
use std::time::Duration;

use parking_lot::Mutex;
use serde_json::{Value, json};
use tokio_tungstenite::tungstenite::{self, Message};

use crate::harness::Client;

/// After this long without a message, the player moves to the next node.
const READ_TIMEOUT: Duration = Duration::from_secs(2);
/// The pause before a move or a new connection, which bounds the load.
const PAUSE: Duration = Duration::from_millis(20);

#[derive(Default)]
struct Progress {
    moves: AtomicUsize,
    should_stop: AtomicBool,
}

/// A player on its own thread. Its marks are never adjacent, so on a huge board the game never
/// ends.
pub(crate) struct Player {
    progress: Arc<Progress>,
    thread: JoinHandle<Vec<Value>>,
}

impl Player {
    /// Takes over `client`'s seat, starting at `nodes[first]`.
    pub(crate) fn start(client: &Client, nodes: Arc<Mutex<Vec<String>>>, first: usize) -> Self {
        let progress = Arc::<Progress>::default();
        let join = json!({"type": "join", "room": client.room(), "token": client.token()});
        let (seat, seen) = (client.seat(), Vec::new());
        let mut game = Game { join, seat, seen, is_my_turn: false, progress: progress.clone() };
        let thread = thread::spawn(move || {
            for attempt in first.. {
                let address = nodes.lock().iter().cycle().nth(attempt).unwrap().clone();
                // If the test has failed, it has dropped its reference to `progress`.
                if game.play_at(&address).is_ok() || Arc::strong_count(&game.progress) == 1 {
                    break;
                }
                thread::sleep(PAUSE);
            }
            game.seen
        });
        Self { progress, thread }
    }

    /// Returns how many moves this player has seen, including the opponent's.
    pub(crate) fn moves(&self) -> usize {
        assert!(!self.thread.is_finished(), "a player has failed");
        self.progress.moves.load(Relaxed)
    }

    /// Stops the player, and returns the events that it saw, starting with event 2.
    pub(crate) fn stop(self) -> Vec<Value> {
        self.progress.should_stop.store(true, Relaxed);
        self.thread.join().unwrap()
    }
}

struct Game {
    join: Value,
    seat: usize,
    seen: Vec<Value>,
    is_my_turn: bool,
    progress: Arc<Progress>,
}

impl Game {
    fn seq(&self) -> usize {
        self.seen.len() + 1
    }

    /// Plays at `address` until told to stop, or returns an error if that node fails.
    fn play_at(&mut self, address: &str) -> Result<(), Box<dyn Error>> {
        let stream = TcpStream::connect(address)?;
        stream.set_nodelay(true)?;
        stream.set_read_timeout(Some(READ_TIMEOUT))?;
        let (mut socket, _) = tungstenite::client(format!("ws://{address}/v1/ws"), stream)?;
        self.join["since"] = self.seq().into();
        socket.send(self.join.to_string().into())?;
        while !self.progress.should_stop.load(Relaxed) {
            let Message::Text(text) = socket.read()? else { continue };
            if self.handle_message(serde_json::from_str(&text)?)? && self.is_my_turn {
                thread::sleep(PAUSE);
                let (seen, col) = (self.seq(), 2 * self.seat);
                let request = json!({"type": "move", "row": 2 * seen, "col": col, "seen": seen});
                socket.send(request.to_string().into())?;
            }
        }
        Ok(())
    }

    /// Records `message`. Returns whether the player should now check if it is their turn.
    fn handle_message(&mut self, message: Value) -> Result<bool, &'static str> {
        match (message["type"].as_str(), message["code"].as_str()) {
            (Some("joined"), _) => {
                assert_eq!(message["seq"], self.seq(), "the missed events should follow");
                return Ok(true);
            }
            (Some("error"), Some("unavailable")) => return Err("the node has no store"),
            // The move was a retry, and the original had already been stored.
            (Some("error"), Some("stale")) => return Ok(false),
            _ => assert_eq!(message["seq"], self.seq() + 1, "unexpected: {message}"),
        }
        let turn = message["status"]["turn"].as_u64();
        self.is_my_turn = turn.map_or(self.is_my_turn, |turn| turn == self.seat as u64);
        self.progress.moves.fetch_add((message["type"] == "moved").into(), Relaxed);
        self.seen.push(message);
        Ok(turn.is_some())
    }
}
