//! The players of the latest game. They are stored apart from the seats, which can change hands after a game.

use std::sync::Arc;

use inarow_engine::Game;
use inarow_protocol::{BotLevel, LineupEntry, RetireReason, Seat};

use super::seats::{Account, SeatSet, Seats, index};

#[derive(Clone, Debug, PartialEq)]
struct Participant {
    name: Arc<str>,
    account: Account,
    bot: Option<BotLevel>,
    is_program: bool,
    retired: Option<RetireReason>,
}

/// The latest game's participants. There are none before the first game.
#[derive(Clone, Debug, Default, PartialEq)]
pub(super) struct Lineup {
    /// In seat order.
    participants: Box<[Participant]>,
    have_had_turn: SeatSet,
}

impl Lineup {
    /// Builds a lineup from the seats' current occupants. Returns `None` if a seat is empty.
    pub(super) fn of(seats: &Seats) -> Option<Self> {
        let participants = seats.taken().map(|(_, occupant)| Participant {
            name: occupant.name.clone(),
            account: occupant.account.clone(),
            bot: occupant.bot(),
            is_program: occupant.is_program,
            retired: None,
        });
        seats
            .lowest_free()
            .is_none()
            .then(|| Self { participants: participants.collect(), ..Self::default() })
    }

    /// Whether `seat` has dropped out of the game, by resigning, timing out or abandoning it.
    pub(super) fn has_retired(&self, seat: Seat) -> bool {
        self.participants.get(index(seat)).is_some_and(|participant| participant.retired.is_some())
    }

    /// Records that `seat` has dropped out of the game. Returns `None` if the lineup has no such seat.
    pub(super) fn retire(&mut self, seat: Seat, reason: RetireReason) -> Option<()> {
        self.participants.get_mut(index(seat))?.retired = Some(reason);
        Some(())
    }

    pub(super) fn note_turn_finished(&mut self, seat: Seat) {
        self.have_had_turn.insert(seat);
    }

    /// The seats that have never finished a turn.
    pub(super) fn unplayed(&self) -> Vec<Seat> {
        let seats = (1..).map(Seat).take(self.participants.len());
        seats.filter(|seat| !self.have_had_turn.contains(*seat)).collect()
    }

    /// The game's players, in the form that clients and the archive are given.
    pub(super) fn entries(&self, game: &Game) -> Vec<LineupEntry> {
        let entry = |(seat, participant): (Seat, &Participant)| {
            let side = game.side_of(seat).expect("the seats are the rules' seats");
            let mut entry = LineupEntry::new(seat, side, participant.name.to_string());
            entry.bot = participant.bot;
            entry.program = participant.is_program;
            entry.retired = participant.retired;
            entry.player = participant.account.player().cloned();
            entry
        };
        game.rules().seats().zip(&self.participants).map(entry).collect()
    }

    pub(super) fn accounts(&self) -> Vec<Account> {
        self.participants.iter().map(|participant| participant.account.clone()).collect()
    }

    pub(super) fn names_and_accounts(
        &mut self,
    ) -> impl Iterator<Item = (&mut Arc<str>, &mut Account)> {
        self.participants
            .iter_mut()
            .map(|participant| (&mut participant.name, &mut participant.account))
    }

    pub(super) fn memory_bytes(&self) -> usize {
        size_of_val(&*self.participants)
    }
}
