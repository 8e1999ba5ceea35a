//! One client's copy of a room's state. Each event includes its result, so this file needs no game rules.

use std::time::{Duration, Instant};

use inarow_protocol::{
    Cell, ChatLine, Event, LineupEntry, Mark, Offer, Phase, Reply, Request, Reservation, RoomCode,
    RoomEvent, Seat, SeatState, Seq, Side, State, Timestamp, Token,
};

/// How many chat messages the view keeps. The server keeps the same number.
const CHAT_MESSAGES_KEPT: usize = 30;

/// A room at one moment, as this client sees it.
#[derive(Clone, Debug)]
pub struct View {
    /// The room's code.
    pub code: RoomCode,
    /// This client's seat. A spectator has none.
    pub seat: Option<Seat>,
    /// The secret with which another process can [reclaim this seat](crate::Client::join_with_token).
    pub token: Option<Token>,
    /// The sequence number of the last event that `state` includes.
    pub seq: Seq,
    /// The room's state. Its clock readings do not count down, so use [`time_left`](Self::time_left) for those.
    pub state: State,
    /// False from when the connection is lost until the client has caught up again. Meanwhile
    /// `state` may be old, or lack some of its marks.
    pub connected: bool,
    /// The timestamp of event `seq`. Sent when resuming, so that the server can detect that its history differs.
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
            // Nobody may move until all the marks of the start position have arrived.
            && moves.len() >= rules.start().len()
    }

    /// Whether the seat to move must [choose a side](crate::Room::choose) in swap2, and may not place a mark.
    pub fn must_choose(&self) -> bool {
        let status = &self.state.status;
        status.choose && matches!(status.phase, Phase::Playing { marks_left: None, .. })
    }

    /// Whether the latest game is won or drawn.
    pub fn is_over(&self) -> bool {
        self.state.status.phase.is_over()
    }

    /// The side that this client plays, or `None` for a spectator. It can change during a swap2 opening.
    pub fn side(&self) -> Option<Side> {
        side_of(&self.state, self.seat?)
    }

    /// Whether the next mark may go in `cell`, taking gravity and renju's forbidden cells into account.
    /// Each call takes time proportional to the number of marks.
    pub fn can_mark(&self, cell: Cell) -> bool {
        let State { status, rules, moves, .. } = &self.state;
        let is_taken = |cell| moves.iter().any(|mark| mark.cell == cell);
        let would_fall =
            || cell.row + 1 < rules.rows() && !is_taken(Cell { row: cell.row + 1, ..cell });
        (cell.row < rules.rows() && cell.col < rules.cols())
            && !self.must_choose()
            && !is_taken(cell)
            && !(rules.gravity() && would_fall())
            && status.forbidden.iter().all(|ban| ban.cell != cell)
    }

    /// Returns the time now remaining on `seat`'s clock, or `None` if the game has no clock.
    /// While the client is not `connected`, this is a worst case: no clock runs while the server is down.
    pub fn time_left(&self, seat: Seat) -> Option<Duration> {
        let status = &self.state.status;
        let ms = status.clocks_ms.as_ref()?.get(usize::from(seat.0).checked_sub(1)?)?;
        Some(self.remaining_clock_time(*ms, status.running == Some(seat)))
    }

    /// Returns the time now remaining for the current turn, or `None` if the turn has no time limit.
    pub fn turn_time_left(&self) -> Option<Duration> {
        Some(self.remaining_clock_time(self.state.status.turn_ms?, !self.state.status.paused))
    }

    fn remaining_clock_time(&self, ms: u64, is_running: bool) -> Duration {
        let elapsed = if is_running { self.clocks_received_at.elapsed() } else { Duration::ZERO };
        Duration::from_millis(ms).saturating_sub(elapsed)
    }

    /// Builds a view from a `joined` reply that includes the room's state. Returns `None` for any other reply.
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

    /// Returns the `join` request that rejoins the room and asks for the missed events.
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
        self.seq = *seq;
        self.seq_at = Some(*at);
        let state = &mut self.state;
        apply_fields(state, event.clone());
        state.move_count = state.moves.len();
        if let Event::Started { sides: Some(sides), .. } | Event::Chose { sides, .. } = event {
            for (seat, &side) in state.rules.seats().zip(sides) {
                state.seats.iter_mut().filter(|it| it.seat == seat).for_each(|it| it.side = side);
                state.lineup.iter_mut().filter(|it| it.seat == seat).for_each(|it| it.side = side);
            }
        }
        if let Some(status) = event.status() {
            state.status = status.clone();
            state.offer = None;
            count_win(state, 1);
            self.clocks_received_at = Instant::now();
        }
        if let Some(clocks) = event.clocks() {
            state.status.set_clocks(clocks.clone());
            self.clocks_received_at = Instant::now();
        }
    }

    /// Updates the view from a server message that is not an event, such as clock readings or a new state.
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
            // A new `joined` replaces the view. For example, matchmaking may move a player to another room.
            reply => {
                let Some(view) = Self::from_joined(reply) else { return };
                *self = Self { connected: self.connected, ..view };
            }
        }
    }
}

/// Applies the changes that are specific to the event's type. The caller updates the status and clocks.
fn apply_fields(state: &mut State, event: Event) {
    match event {
        Event::Seated { seat, name, bot, player, program, .. } => {
            let Some(side) = side_of(state, seat) else { return };
            let occupant = state.seats.push_mut(SeatState::new(seat, side, name));
            occupant.bot = bot;
            occupant.player = player;
            occupant.program = program;
            state.seats.sort_by_key(|it| it.seat);
            state.seats.iter_mut().for_each(|it| it.wins = None);
            state.reserved.retain(|it| it.seat != seat);
            state.status.is_final = state.status.phase.is_over();
            state.offer = None;
        }
        Event::Unseated { seat, reserved, invited, .. } => {
            let occupant = state.seats.extract_if(.., |it| it.seat == seat).next();
            state.reserved.retain(|it| it.seat != seat);
            if let Some(SeatState { side, name, player, program, .. }) =
                occupant.filter(|_| reserved)
            {
                let kept = state.reserved.push_mut(Reservation::new(seat, side, name));
                kept.player = player;
                kept.program = program;
                kept.invited = invited;
                state.reserved.sort_by_key(|it| it.seat);
            }
            state.status.is_final |= !reserved && state.status.phase.is_over();
            state.offer = None;
        }
        Event::Presence { seat, online, claim_in_ms, .. } => {
            let Some(occupant) = state.seats.iter_mut().find(|it| it.seat == seat) else { return };
            occupant.online = online;
            occupant.claim_in_ms = claim_in_ms;
        }
        Event::Started { game, game_id, claim_in_ms, .. } => {
            state.game = game;
            state.game_id = game_id;
            state.moves.clear();
            state.lineup.clear();
            for occupant in &mut state.seats {
                occupant.out = false;
                occupant.claim_in_ms = claim_in_ms.filter(|_| !occupant.online);
                let SeatState { seat, side, name, bot, player, program, .. } = occupant.clone();
                let entry = state.lineup.push_mut(LineupEntry::new(seat, side, name));
                entry.bot = bot;
                entry.player = player;
                entry.program = program;
            }
        }
        Event::Moved { seat, row, col, .. } => {
            state.moves.push(Mark { seat, cell: Cell { row, col } });
        }
        Event::Undone { count, game_id, .. } => {
            state.moves.truncate(state.moves.len().saturating_sub(count));
            state.game_id = game_id.or(state.game_id);
            count_win(state, -1);
        }
        Event::Offered { seat, what, .. } => match &mut state.offer {
            Some(offer) if offer.what == what => offer.seats.push(seat),
            offer => *offer = Some(Offer::new(what, seat)),
        },
        Event::Declined { .. } => state.offer = None,
        Event::Retired { seat, reason, .. } => {
            state.seats.iter_mut().filter(|it| it.seat == seat).for_each(|it| it.out = true);
            if let Some(entry) = state.lineup.iter_mut().find(|it| it.seat == seat) {
                entry.retired = Some(reason);
            }
        }
        // The text is empty if it was erased, or if this client may not read it.
        Event::Said { text, .. } if text.is_empty() => {}
        Event::Said { seat, text, author, player, .. } => {
            let line = state.chat.push_mut(ChatLine::new(seat, text));
            line.author = author;
            line.player = player;
            state.chat.drain(..state.chat.len().saturating_sub(CHAT_MESSAGES_KEPT));
        }
        _ => {}
    }
}

/// Returns the side that `seat` plays in the latest game. Before any game, returns the seat's side in the rules.
fn side_of(state: &State, seat: Seat) -> Option<Side> {
    let entry = state.lineup.iter().find(|entry| entry.seat == seat);
    entry.map(|entry| entry.side).or(state.rules.side_of(seat))
}

/// If the game is won, adds `change` to the win count of each player on the winning side.
fn count_win(state: &mut State, change: i32) {
    let Phase::Won { winner, .. } = state.status.phase else { return };
    for occupant in state.seats.iter_mut().filter(|it| it.side == winner) {
        occupant.wins = occupant.wins.unwrap_or(0).checked_add_signed(change).filter(|&n| n > 0);
    }
}
