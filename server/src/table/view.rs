//! Converts a room's state to the forms that clients, the lobby and the host see.

use inarow_protocol::http::{RoomReport, SeatAddress};
use inarow_protocol::{Listing, Reply, RoomCode, Seat, SeatState, Side, State, Status, Timestamp};

use super::seats::Occupant;
use super::{Context, Table};

impl Table {
    /// The room's state as it is sent to a spectator, including at most the first `max_moves` marks.
    pub(crate) fn state(&self, max_moves: usize, context: &Context<'_>) -> State {
        let mut state = State::new(self.rules().clone());
        state.game = self.game_number;
        state.game_id = self.game_id;
        state.hosted = self.is_hosted();
        state.tournament = self.tournament();
        state.start_in_ms = self.time_to_start(context).map(|it| it.as_millis() as u64);
        state.status = self.status(context);
        state.offer = self.offer.clone();
        for (seat, occupant) in self.seats.taken().filter(|(seat, _)| !self.is_reserved(*seat)) {
            let mut shown = self.seat_state(seat, occupant);
            shown.claim_in_ms = self.claim_in_ms_of(seat, context);
            state.seats.push(shown);
        }
        state.reserved = self.reservations();
        state.lineup = self.lineup.entries(&self.game);
        state.chat = self.chat_for(None);
        state.move_count = self.game.mark_count();
        state.moves = self.game.marks().take(max_moves).collect();
        state
    }

    /// The answer to a `clocks` request. `at` is the date that `context.now` stands for.
    pub(crate) fn clocks_reply(&self, at: Timestamp, context: &Context<'_>) -> Reply {
        let Status { clocks_ms, turn_ms, running, paused, .. } = self.status(context);
        let seats = self.rules().seats();
        let mut claim_in_ms = Vec::from_iter(seats.map(|seat| self.claim_in_ms_of(seat, context)));
        if claim_in_ms.iter().all(Option::is_none) {
            claim_in_ms.clear();
        }
        Reply::Clocks { at, clocks_ms, turn_ms, running, paused, claim_in_ms }
    }

    /// How soon the offline occupant of `seat` can be claimed, if clients are told so.
    fn claim_in_ms_of(&self, seat: Seat, context: &Context<'_>) -> Option<u64> {
        let occupant = self.seats.get(seat).filter(|_| !self.is_reserved(seat))?;
        self.claim_in_ms(self.grace_left(occupant, context)?)
    }

    /// Whether matchmaking is filling the room, and the lobby may list it meanwhile.
    pub(crate) fn is_open_seek(&self) -> bool {
        self.seek && self.needs_seekers()
    }

    /// The room as the lobby shows it, if it is public or an open seek.
    pub(crate) fn listing(&self, room: RoomCode) -> Option<Listing> {
        let is_shown = self.public || self.is_open_seek();
        let mut listing = is_shown.then(|| Listing::new(room, self.rules().clone()))?;
        listing.seek = self.seek;
        listing.game = self.game_number;
        listing.playing = self.phase.is_playing();
        listing.open = self.free_seat().is_ok();
        let shown = self.seats.taken().filter(|(seat, _)| !self.is_reserved(*seat));
        listing.seats = shown.map(|(seat, occupant)| self.seat_state(seat, occupant)).collect();
        Some(listing)
    }

    /// The report on this room for the host's API. The caller gives the connected clients' IP addresses.
    pub(crate) fn report(
        &self,
        room: RoomCode,
        addresses: Vec<String>,
        seat_addresses: Vec<SeatAddress>,
    ) -> RoomReport {
        RoomReport {
            room,
            rules: self.rules().clone(),
            game: self.game_number,
            playing: self.phase.is_playing(),
            public: self.public,
            seats: self.seats.taken().map(|(seat, who)| self.seat_state(seat, who)).collect(),
            addresses,
            seat_addresses,
        }
    }

    pub(super) fn side_of(&self, seat: Seat) -> Side {
        self.game.side_of(seat).expect("the table has the seats that its rules have")
    }

    fn seat_state(&self, seat: Seat, occupant: &Occupant) -> SeatState {
        let mut state = SeatState::new(seat, self.side_of(seat), occupant.name.to_string());
        state.online = !occupant.is_offline();
        state.out = self.is_out(seat);
        state.bot = occupant.bot();
        state.program = occupant.is_program;
        state.player = occupant.player().cloned();
        state.wins = Some(occupant.wins).filter(|&wins| wins > 0);
        state
    }
}
