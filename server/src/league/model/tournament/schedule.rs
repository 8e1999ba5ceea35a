//! Decides what a tournament needs next, and when: pairing a round, or opening its rooms.

use std::time::Duration;

use inarow_protocol::Timestamp;
use inarow_protocol::http::TournamentState;

use super::{
    Action, GameProgress, GameRoom, Member, Newcomers, PairedGame, Pairing, Tournament, WIN,
    round_robin, swiss,
};

/// A round's games, each as two entrants in seat order, and the entrant who has the bye.
pub(super) type RoundPairs = (Vec<[usize; 2]>, Option<usize>);

impl Tournament {
    /// When the server must next pair a round or open rooms. `None` while awaiting the start or results.
    pub(crate) fn due_at(&self) -> Option<Timestamp> {
        let is_opening = self.rounds.last().is_some_and(|round| !round.is_visible());
        if is_opening { Some(self.last_activity) } else { self.next_round_at() }
    }

    /// The current round's rooms that are still to be opened, each with its players in seat order.
    pub(crate) fn unopened_rooms(&self) -> Vec<(GameRoom, [Member; 2])> {
        let room = |paired: &PairedGame| {
            let members = paired.entrants.map(|index| self.entrants[index].member.clone());
            Some((paired.game_room?, members))
        };
        let games = self.rounds.last().into_iter().flat_map(|round| &round.games);
        games.filter(|it| it.progress == GameProgress::AwaitingRoom).filter_map(room).collect()
    }

    /// When to pair the next round. The break is skipped before round 1, and if fewer than two entrants remain.
    pub(super) fn next_round_at(&self) -> Option<Timestamp> {
        let has_break = !self.rounds.is_empty() && self.active().count() >= 2;
        let pause =
            Duration::from_millis(if has_break { self.spec.settings.break_ms.into() } else { 0 });
        self.is_between_rounds().then(|| self.last_activity + pause)
    }

    pub(super) fn is_between_rounds(&self) -> bool {
        let mut games = self.rounds.last().into_iter().flat_map(|round| &round.games);
        self.state == TournamentState::Running && games.all(|paired| paired.points().is_some())
    }

    pub(super) fn round_count(&self) -> usize {
        let count = self.entrants.len();
        let pairings = match self.spec.settings.rounds {
            Some(rounds) => count.saturating_sub(1).min(rounds as usize),
            None if count < 2 => 0,
            None => round_robin::round_count(count),
        };
        pairings * self.games_per_pairing()
    }

    pub(super) fn has_another_round(&self) -> bool {
        // A new Swiss pairing needs two entrants. Other rounds are predetermined, so a lone entrant wins by
        // forfeit.
        let needed = if self.is_swiss() && !self.is_next_round_a_rematch() { 2 } else { 1 };
        self.rounds.len() < self.round_count() && self.active().count() >= needed
    }

    fn games_per_pairing(&self) -> usize {
        self.spec.settings.games_per_pairing as usize
    }

    fn is_next_round_a_rematch(&self) -> bool {
        !self.rounds.len().is_multiple_of(self.games_per_pairing())
    }

    /// Yields the indexes of the entrants who are still playing.
    pub(super) fn active(&self) -> impl Iterator<Item = usize> {
        (0..self.entrants.len()).filter(|&index| self.entrants[index].is_active())
    }

    /// Computes the next round's pairing. This is slow for a large Swiss tournament.
    pub(crate) fn pair(&self, at: Timestamp, mut new_room: impl FnMut() -> GameRoom) -> Action {
        let index = self.rounds.len();
        let (pairs, bye) = match self.rounds.last().filter(|_| self.is_next_round_a_rematch()) {
            Some(first) => {
                (first.games.iter().map(|it| [it.entrants[1], it.entrants[0]]).collect(), first.bye)
            }
            None if self.is_swiss() => swiss::pair(&self.swiss_players()),
            None => round_robin::pair(self.entrants.len(), index / self.games_per_pairing()),
        };
        let is_active = |index: usize| self.entrants[index].is_active();
        let paired = |entrants: [usize; 2]| match entrants.map(is_active) {
            [true, true] => PairedGame {
                entrants,
                game_room: Some(new_room()),
                progress: GameProgress::AwaitingRoom,
            },
            present => PairedGame {
                entrants,
                game_room: None,
                progress: GameProgress::Ended(present.map(|is| WIN * u32::from(is))),
            },
        };
        let games = pairs.into_iter().map(paired).collect();
        let first = self.listed_entrants;
        let members = Vec::from_iter(self.entrants[first..].iter().map(|it| it.member.clone()));
        let newcomers = (!members.is_empty()).then_some(Newcomers { first, members });
        let pairing = Pairing { games, bye: bye.filter(|&index| is_active(index)) };
        Action::Pair { index, pairing, at, newcomers }
    }

    pub(super) fn swiss_players(&self) -> Vec<swiss::Player> {
        let player = |(entrant, points)| swiss::Player { entrant, points, ..Default::default() };
        let mut players = Vec::from_iter(self.points().into_iter().enumerate().map(player));
        for round in &self.rounds {
            if let Some(index) = round.bye {
                players[index].byes += 1;
            }
            for &PairedGame { entrants: [first, second], game_room, .. } in &round.games {
                for (own, other, colour) in [(first, second, 1), (second, first, -1)] {
                    players[own].opponents.push(other);
                    if game_room.is_some() {
                        players[own].colour_balance += colour;
                        players[own].last_colour = colour;
                    }
                }
            }
        }
        players.retain(|player| self.entrants[player.entrant].is_active());
        players
    }
}
