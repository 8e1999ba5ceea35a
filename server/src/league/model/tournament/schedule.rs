//! Decides what a tournament needs next, and when: starting, pairing a round, or opening its rooms.

use std::time::Duration;

use inarow_protocol::Timestamp;
use inarow_protocol::http::TournamentState;
use rand::Rng;

use super::{
    Action, GameProgress, GameRoom, Member, Newcomers, PairedGame, Pairing, Tournament, WIN,
    round_robin, swiss,
};

/// A round's games, each as two entrants in seat order, and the entrant who has the bye.
pub(super) type RoundPairs = (Vec<[usize; 2]>, Option<usize>);

impl Tournament {
    /// The date at which the tournament is to start by itself. `None` while anything else prevents the start.
    pub(crate) fn scheduled_start(&self) -> Option<Timestamp> {
        let can_start = self.state == TournamentState::Open && self.entrants.len() >= 2;
        self.spec.settings.starts_at.filter(|_| can_start && !self.is_paused)
    }

    /// When the server must next end decided games, open rooms or pair a round. `None` if it must only wait.
    pub(crate) fn due_at(&self) -> Option<Timestamp> {
        let is_opening = self.rounds.last().is_some_and(|round| !round.is_visible());
        let is_due_now = is_opening || !self.rulings.is_empty();
        if is_due_now { Some(self.last_activity) } else { self.next_round_at() }
    }

    /// The current round's rooms that are still to be opened, each with its entrants' indexes in seat order.
    pub(crate) fn unopened_rooms(&self) -> Vec<(GameRoom, [usize; 2])> {
        let games = self.rounds.last().into_iter().flat_map(|round| &round.games);
        let unopened = games.filter(|paired| paired.progress == GameProgress::AwaitingRoom);
        unopened.filter_map(|paired| Some((paired.game_room?, paired.entrants))).collect()
    }

    /// When to pair the next round. The break is skipped before round 1, and if fewer than two entrants remain.
    pub(crate) fn next_round_at(&self) -> Option<Timestamp> {
        let has_break = !self.rounds.is_empty() && self.active().count() >= 2;
        let pause =
            Duration::from_millis(if has_break { self.spec.settings.break_ms.into() } else { 0 });
        let is_waiting = self.is_paused || !self.rulings.is_empty();
        (self.is_between_rounds() && !is_waiting).then(|| self.last_activity + pause)
    }

    pub(super) fn is_between_rounds(&self) -> bool {
        self.state == TournamentState::Running
            && self.rounds.last().is_none_or(|round| round.has_ended())
    }

    /// How many times the entrants are paired at most. Each pairing is played as one round or two.
    fn pairing_count(&self) -> usize {
        let count = self.entrants.len();
        match self.spec.settings.rounds {
            _ if count < 2 => 0,
            Some(rounds) if self.is_legacy() => (count - 1).min(rounds as usize),
            Some(rounds) => round_robin::round_count(count).min(rounds as usize),
            None => round_robin::round_count(count),
        }
    }

    pub(super) fn pairings_made(&self) -> usize {
        self.rounds.len().div_ceil(self.games_per_pairing())
    }

    pub(super) fn round_count(&self) -> usize {
        self.pairing_count() * self.games_per_pairing()
    }

    pub(super) fn has_another_round(&self) -> bool {
        // Any round but a new Swiss pairing is predetermined, so a lone entrant wins it by forfeit.
        match self.is_swiss() && !self.is_next_round_a_rematch() {
            true => self.has_another_pairing(),
            false => self.rounds.len() < self.round_count() && self.active().count() >= 1,
        }
    }

    /// Whether a Swiss will be paired again, if the games that are running are played.
    pub(super) fn has_another_pairing(&self) -> bool {
        self.pairings_made() < self.pairing_count()
            && match self.is_legacy() {
                true => self.active().count() >= 2,
                false => swiss::can_pair(&self.swiss_players(&[])),
            }
    }

    pub(super) fn games_per_pairing(&self) -> usize {
        self.spec.settings.games_per_pairing as usize
    }

    fn is_next_round_a_rematch(&self) -> bool {
        !self.rounds.len().is_multiple_of(self.games_per_pairing())
    }

    /// Yields the entrants, in the order of their indexes.
    pub(crate) fn members(&self) -> impl Iterator<Item = &Member> {
        self.entrants.iter().map(|entrant| &entrant.member)
    }

    /// Computes the next round's pairing, which is slow for a large Swiss. `ratings` has each entrant's rating,
    /// or is empty if the tournament is not rated. If no pairing is allowed, the action ends the tournament.
    pub(crate) fn pair(
        &self,
        at: Timestamp,
        ratings: &[i32],
        rng: &mut impl Rng,
        mut new_room: impl FnMut() -> GameRoom,
    ) -> Action {
        let Some((pairs, bye)) = self.next_pairs(ratings, rng) else { return Action::End };
        let is_active = |index: usize| self.entrants[index].is_active();
        let paired = |entrants: [usize; 2]| {
            let (game_room, progress) = match entrants.map(is_active) {
                [true, true] => (Some(new_room()), GameProgress::AwaitingRoom),
                present => (None, GameProgress::Ended(present.map(|is| WIN * u32::from(is)))),
            };
            PairedGame { entrants, game_room, progress, was_forfeited: false, was_corrected: false }
        };
        let games = pairs.into_iter().map(paired).collect();
        let first = self.listed_entrants;
        let members = Vec::from_iter(self.members().skip(first).cloned());
        let newcomers = (!members.is_empty()).then_some(Newcomers { first, members });
        let pairing = Pairing { games, bye: bye.filter(|&index| is_active(index)) };
        Action::Pair { index: self.rounds.len(), pairing, at, newcomers, revision: self.revision }
    }

    fn next_pairs(&self, ratings: &[i32], rng: &mut impl Rng) -> Option<RoundPairs> {
        match self.rounds.last().filter(|_| self.is_next_round_a_rematch()) {
            Some(first) => {
                let swapped = first.games.iter().map(|it| [it.entrants[1], it.entrants[0]]);
                Some((swapped.collect(), first.bye))
            }
            None if self.is_swiss() => {
                let rounds_left = self.pairing_count().saturating_sub(self.pairings_made());
                let mut players = self.swiss_players(ratings);
                // A Swiss of release 0.2.0 plays all its rounds, even if games and byes must be repeated.
                if self.is_legacy() && !swiss::can_pair(&players) {
                    for player in &mut players {
                        player.opponents.clear();
                        player.has_had_bye = false;
                    }
                }
                swiss::pair(players, rounds_left, rng)
            }
            None => Some(round_robin::pair(self.entrants.len(), self.pairings_made())),
        }
    }

    fn swiss_players(&self, ratings: &[i32]) -> Vec<swiss::Player> {
        let player = |(entrant, points)| swiss::Player {
            entrant,
            points,
            rating: ratings.get(entrant).copied().unwrap_or_default(),
            missed_last_game: self.entrants[entrant].absences > 0,
            ..Default::default()
        };
        let mut players = Vec::from_iter(self.points().into_iter().enumerate().map(player));
        for round in &self.rounds {
            if let Some(index) = round.bye {
                players[index].has_had_bye = true;
            }
            for paired in &round.games {
                for (seat, colour) in [(0, 1), (1, -1)] {
                    let player = &mut players[paired.entrants[seat]];
                    if paired.is_forfeit() {
                        player.has_had_bye |= paired.points().is_some_and(|it| it[seat] == WIN);
                    } else {
                        player.opponents.push(paired.entrants[1 - seat]);
                        player.colours.push(colour);
                    }
                }
            }
        }
        // A pairing of two games is one meeting.
        players.iter_mut().for_each(|player| player.opponents.dedup());
        players.retain(|player| self.entrants[player.entrant].is_active());
        players
    }
}
