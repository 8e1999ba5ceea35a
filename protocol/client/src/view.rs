//! A room as one client sees it.

use std::time::{Duration, Instant};

use inarow_protocol::{
    Cell, Reply, Request, RoomCode, RoomEvent, Seat, Seq, Side, State, Timestamp, Token,
};

use crate::apply::{apply, side_of};

/// A room at one moment, as this client sees it.
#[derive(Clone, Debug)]
pub struct View {
    /// The room's code.
    pub code: RoomCode,
    /// This client's seat. A spectator has none.
    pub seat: Option<Seat>,
    /// The secret that [takes the seat back](crate::Client::join_with_token) in another process.
    pub token: Option<Token>,
    /// The last event that `state` includes.
    pub seq: Seq,
    /// The room's state. For the clocks as they stand now, use [`time_left`](Self::time_left).
    pub state: State,
    /// False from when the connection is lost until the client has caught up again. Meanwhile
    /// `state` may be old, or lack some of its marks.
    pub connected: bool,
    /// The time of event `seq`, by which a server notices that it has a different history.
    seq_at: Option<Timestamp>,
    clocks_received_at: Instant,
}

impl View {
    /// Whether this client may move or choose a side now.
    pub fn is_my_turn(&self) -> bool {
        let State { status, seats, rules, moves, .. } = &self.state;
        status.phase.is_playing()
            && status.phase.turn().is_none_or(|turn| Some(turn) == self.seat)
            && seats.iter().any(|it| Some(it.seat) == self.seat && !it.out)
            // The marks of a start position arrive one by one after `started`.
            && moves.len() >= rules.start().len()
    }

    /// Whether the latest game is won or drawn.
    pub fn is_over(&self) -> bool {
        self.state.status.phase.is_over()
    }

    /// The side that this client plays for. In swap2 it can change until the sides are chosen.
    pub fn side(&self) -> Option<Side> {
        side_of(&self.state, self.seat?)
    }

    /// Whether the next mark may go in `cell`, allowing for gravity and renju's bans. Each call
    /// reads all the marks.
    pub fn can_mark(&self, cell: Cell) -> bool {
        let State { status, rules, moves, .. } = &self.state;
        let is_taken = |cell| moves.iter().any(|mark| mark.cell == cell);
        let would_fall =
            || cell.row + 1 < rules.rows() && !is_taken(Cell { row: cell.row + 1, ..cell });
        (cell.row < rules.rows() && cell.col < rules.cols())
            && !is_taken(cell)
            && !(rules.gravity() && would_fall())
            && status.forbidden.iter().all(|ban| ban.cell != cell)
    }

    /// The time on `seat`'s clock now, in a timed game.
    pub fn time_left(&self, seat: Seat) -> Option<Duration> {
        let status = &self.state.status;
        let ms = status.clocks_ms.as_ref()?.get(usize::from(seat.0).checked_sub(1)?)?;
        Some(self.count_down(*ms, status.running == Some(seat)))
    }

    /// What is left now of the limit on the current turn, if there is one.
    pub fn turn_time_left(&self) -> Option<Duration> {
        Some(self.count_down(self.state.status.turn_ms?, !self.state.status.paused))
    }

    fn count_down(&self, ms: u64, is_running: bool) -> Duration {
        let elapsed = if is_running { self.clocks_received_at.elapsed() } else { Duration::ZERO };
        Duration::from_millis(ms).saturating_sub(elapsed)
    }

    /// Returns `None` unless `reply` is a `joined` with a state.
    pub(crate) fn from_joined(reply: Reply) -> Option<Self> {
        let Reply::Joined { room, seat, token, seq, state, since_at, .. } = reply else {
            return None;
        };
        Some(Self {
            code: room,
            seat,
            token,
            seq,
            state: *state?,
            connected: false,
            seq_at: since_at,
            clocks_received_at: Instant::now(),
        })
    }

    /// The request that returns to the room, and asks for the missed events.
    pub(crate) fn resume_request(&self) -> Request {
        let has_all_marks = self.state.moves.len() == self.state.move_count;
        Request::Join {
            room: self.code.to_string(),
            name: None,
            key: None,
            token: self.token.clone(),
            watch: self.token.is_none().then_some(true),
            since: has_all_marks.then_some(self.seq),
            since_at: self.seq_at.filter(|_| has_all_marks),
        }
    }

    pub(crate) fn apply_event(&mut self, RoomEvent { event, seq, at, .. }: &RoomEvent) {
        apply(&mut self.state, event);
        self.seq = *seq;
        self.seq_at = Some(*at);
        if event.status().is_some() || event.clocks().is_some() {
            self.clocks_received_at = Instant::now();
        }
    }

    pub(crate) fn apply_reply(&mut self, reply: Reply) {
        let state = &mut self.state;
        match reply {
            Reply::Moves { moves, .. } => state.moves.extend(moves),
            Reply::Redacted { seats, reserved, lineup, chat, .. } => {
                state.seats = seats;
                state.reserved = reserved;
                state.lineup = lineup;
                state.chat = chat;
            }
            Reply::Clocks { clocks_ms, turn_ms, running, paused, .. } => {
                state.status.clocks_ms = clocks_ms;
                state.status.turn_ms = turn_ms;
                state.status.running = running;
                state.status.paused = paused;
                self.clocks_received_at = Instant::now();
            }
            _ => {}
        }
    }
}
