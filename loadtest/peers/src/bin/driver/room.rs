//! Sends one room's moves, and checks the events that its clients receive.
//!
//! A move is sent once the opponent and every spectator have the one before, so no server can save
//! by putting two moves in one write. When a game ends both players ask for another on the same
//! connections, and they take turns to move first.

use std::collections::VecDeque;
use std::time::{Duration, Instant};

use anyhow::{Result, ensure};
use serde::Serialize;

use crate::adapter::{Client, Event, Status};
use crate::games::{self, Cell};

const MOVE_TIMEOUT: Duration = Duration::from_secs(10);

/// Totals over all rooms since the last report.
#[derive(Default, Serialize)]
pub(crate) struct Stats {
    /// Moves that have reached the opponent.
    moves: u64,
    /// Moves that have reached anyone, counted once for each recipient.
    deliveries: u64,
    /// For each scheduled move, the time from when it was due until the opponent had it.
    latencies_ms: Vec<f64>,
}

/// Identifies one move in a room's series of games. Both numbers count from 0.
#[derive(Clone, Copy, Debug, Default)]
struct Cursor {
    game: usize,
    move_number: usize,
}

impl Cursor {
    /// Returns the index of the player who makes this move.
    fn mover(self) -> usize {
        (self.game + self.move_number) % 2
    }

    /// Returns this move's cell and whether it ends its game, and advances to the next move.
    fn advance(&mut self, room: usize) -> (Cell, bool) {
        let moves = games::moves(room, self.game);
        let cell = moves[self.move_number];
        self.move_number = (self.move_number + 1) % moves.len();
        let is_last = self.move_number == 0;
        self.game += usize::from(is_last);
        (cell, is_last)
    }
}

pub(crate) struct Room {
    number: usize,
    /// The two players, then the spectators.
    pub(crate) clients: Vec<Client>,
    /// For each client, the move that it should receive next.
    next_to_receive: Vec<Cursor>,
    next_to_send: Cursor,
    /// How many events must still arrive before the next move is sent.
    pending_events: usize,
    is_full_speed: bool,
    /// The scheduled times of moves that are due and have not been sent.
    queued_moves: VecDeque<Instant>,
    /// When the latest move was scheduled for, or at full speed when it was sent.
    moved_at: Instant,
}

impl Room {
    pub(crate) fn new(number: usize, clients: Vec<Client>) -> Self {
        Self {
            number,
            next_to_receive: vec![Cursor::default(); clients.len()],
            clients,
            next_to_send: Cursor::default(),
            pending_events: 0,
            is_full_speed: false,
            queued_moves: VecDeque::new(),
            moved_at: Instant::now(),
        }
    }

    pub(crate) fn play_at_full_speed(&mut self) -> Result<()> {
        self.is_full_speed = true;
        self.move_if_ready()
    }

    pub(crate) fn queue_move(&mut self, scheduled_at: Instant) -> Result<()> {
        self.queued_moves.push_back(scheduled_at);
        self.move_if_ready()
    }

    pub(crate) fn check_not_stalled(&self) -> Result<()> {
        let stalled = self.pending_events > 0 && self.moved_at.elapsed() > MOVE_TIMEOUT;
        ensure!(!stalled, "room {} has waited over {MOVE_TIMEOUT:?} for a move", self.number);
        Ok(())
    }

    pub(crate) fn handle_message(
        &mut self,
        index: usize,
        bytes: &[u8],
        stats: &mut Stats,
    ) -> Result<()> {
        let Client { connection, adapter } = &mut self.clients[index];
        let cursor = self.next_to_receive[index];
        match adapter.decode(connection, bytes)? {
            Event::Started if cursor.game > 0 && index == cursor.mover() => {}
            Event::Started | Event::Other => return Ok(()),
            Event::Moved(cell, status) => {
                let (expected_cell, is_last) = self.next_to_receive[index].advance(self.number);
                let expected_status = match is_last {
                    true => Status::Won(cursor.mover()),
                    false => Status::Turn(1 - cursor.mover()),
                };
                ensure!(
                    cell == expected_cell && status.is_none_or(|status| status == expected_status),
                    "{cursor:?}: got {cell:?} {status:?}, not {expected_cell:?} {expected_status:?}"
                );
                stats.deliveries += 1;
                let is_player = index < 2;
                if is_last && is_player {
                    adapter.request_rematch(connection)?;
                }
                if index == cursor.mover() {
                    return Ok(());
                }
                if is_player {
                    stats.moves += 1;
                    if !self.is_full_speed {
                        stats.latencies_ms.push(self.moved_at.elapsed().as_secs_f64() * 1000.0);
                    }
                }
            }
        }
        ensure!(self.pending_events > 0, "{cursor:?}: got an unexpected event");
        self.pending_events -= 1;
        self.move_if_ready()
    }

    fn move_if_ready(&mut self) -> Result<()> {
        if self.pending_events > 0 || (!self.is_full_speed && self.queued_moves.is_empty()) {
            return Ok(());
        }
        self.moved_at = self.queued_moves.pop_front().unwrap_or_else(Instant::now);
        let mover = self.next_to_send.mover();
        let (cell, is_last) = self.next_to_send.advance(self.number);
        // Every other client must receive the move. After a game's last move, the next game's first
        // player must also receive `started`.
        self.pending_events = self.clients.len() - 1 + usize::from(is_last);
        let Client { connection, adapter } = &mut self.clients[mover];
        adapter.send_move(connection, cell)
    }
}
