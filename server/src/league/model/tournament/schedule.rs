//! What a tournament needs next, and when: a round paired, or its rooms opened.

use std::time::Duration;

use inarow_protocol::Timestamp;
use inarow_protocol::http::TournamentState;

use super::{
    Board, Member, Newcomers, Pairing, Progress, Step, Tournament, Venue, WIN, round_robin, swiss,
};

/// The games of a round in seat order, and its bye.
pub(super) type Pairs = (Vec<[usize; 2]>, Option<usize>);

pub(crate) enum Duty {
    Pair,
    /// These rooms are to be opened, each for two members in seat order.
    Open(Vec<(Venue, [Member; 2])>),
}

impl Tournament {
    /// When it next has a duty, if that does not depend on anyone.
    pub(crate) fn due_at(&self) -> Option<Timestamp> {
        let is_opening = self.rounds.last().is_some_and(|round| !round.is_shown());
        if is_opening { Some(self.at) } else { self.next_round_at() }
    }

    pub(crate) fn duty(&self, now: Timestamp) -> Option<Duty> {
        let Some(round) = self.rounds.last().filter(|round| !round.is_shown()) else {
            return self.next_round_at().filter(|at| *at <= now).map(|_| Duty::Pair);
        };
        let room = |board: &Board| {
            Some((board.venue?, board.entrants.map(|index| self.entrants[index].member.clone())))
        };
        let awaited = round.boards.iter().filter(|board| board.progress == Progress::AwaitingRoom);
        Some(Duty::Open(awaited.filter_map(room).collect()))
    }

    /// Nobody waits for the first round, or for one in which nobody can play.
    pub(super) fn next_round_at(&self) -> Option<Timestamp> {
        let has_break = !self.rounds.is_empty() && self.active().count() >= 2;
        let pause =
            Duration::from_millis(if has_break { self.settings().break_ms.into() } else { 0 });
        self.is_between_rounds().then(|| self.at + pause)
    }

    pub(super) fn is_between_rounds(&self) -> bool {
        let mut boards = self.rounds.last().into_iter().flat_map(|round| &round.boards);
        self.state == TournamentState::Running && boards.all(|board| board.points().is_some())
    }

    pub(super) fn round_count(&self) -> usize {
        let count = self.entrants.len();
        let pairings = match self.settings().rounds {
            Some(rounds) => count.saturating_sub(1).min(rounds as usize),
            None if count < 2 => 0,
            None => round_robin::round_count(count),
        };
        pairings * self.games_per_pairing()
    }

    pub(super) fn has_another_round(&self) -> bool {
        // One who is left alone still gets the points of pairings that are already fixed.
        let needed = if self.is_swiss() && !self.is_second_game_next() { 2 } else { 1 };
        self.rounds.len() < self.round_count() && self.active().count() >= needed
    }

    fn games_per_pairing(&self) -> usize {
        self.settings().games_per_pairing as usize
    }

    fn is_second_game_next(&self) -> bool {
        !self.rounds.len().is_multiple_of(self.games_per_pairing())
    }

    pub(super) fn active(&self) -> impl Iterator<Item = usize> {
        (0..self.entrants.len()).filter(|&index| self.entrants[index].is_active())
    }

    /// The step that pairs the next round. For a large Swiss this is long work.
    pub(crate) fn pair(&self, at: Timestamp, mut new_venue: impl FnMut() -> Venue) -> Step {
        let index = self.rounds.len();
        let (pairs, bye) = match self.rounds.last().filter(|_| self.is_second_game_next()) {
            Some(first) => (
                first.boards.iter().map(|it| [it.entrants[1], it.entrants[0]]).collect(),
                first.bye,
            ),
            None if self.is_swiss() => swiss::pair(&self.swiss_field()),
            None => round_robin::pair(self.entrants.len(), index / self.games_per_pairing()),
        };
        let is_active = |index: usize| self.entrants[index].is_active();
        let board = |entrants: [usize; 2]| match entrants.map(is_active) {
            [true, true] => {
                Board { entrants, venue: Some(new_venue()), progress: Progress::AwaitingRoom }
            }
            present => Board {
                entrants,
                venue: None,
                progress: Progress::Ended(present.map(|is| WIN * u32::from(is))),
            },
        };
        let boards = pairs.into_iter().map(board).collect();
        let members =
            Vec::from_iter(self.entrants[self.named..].iter().map(|it| it.member.clone()));
        Step::Pair {
            index,
            pairing: Pairing { boards, bye: bye.filter(|&index| is_active(index)) },
            at,
            newcomers: (!members.is_empty()).then_some(Newcomers { first: self.named, members }),
        }
    }

    pub(super) fn swiss_field(&self) -> Vec<swiss::Player> {
        let player = |(entrant, points)| swiss::Player { entrant, points, ..Default::default() };
        let mut field = Vec::from_iter(self.points().into_iter().enumerate().map(player));
        for round in &self.rounds {
            if let Some(index) = round.bye {
                field[index].byes += 1;
            }
            for &Board { entrants: [first, second], venue, .. } in &round.boards {
                for (own, other, opened) in [(first, second, 1), (second, first, -1)] {
                    field[own].opponents.push(other);
                    if venue.is_some() {
                        (field[own].openings, field[own].last_opening) =
                            (field[own].openings + opened, opened);
                    }
                }
            }
        }
        field.retain(|player| self.entrants[player.entrant].is_active());
        field
    }
}
