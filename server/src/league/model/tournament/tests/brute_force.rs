//! A second, slow reading of the pairing rules, from nothing but what the HTTP route shows.

use std::ops::ControlFlow;

use inarow_protocol::http::{EntrantStatus, Tournament, TournamentGame};

/// Two entrants who play each other. `[a, a]` stands for a bye.
pub(super) type Pair = [usize; 2];

/// What a Swiss's rounds so far mean for its next pairing. Entrants are indexed by their number.
#[derive(Clone)]
pub(super) struct Referee {
    pub(super) playing: Vec<usize>,
    /// The games that were played, in seat order, and the byes and wins by forfeit.
    used: Vec<Pair>,
    half_points: Vec<u32>,
    /// For each entrant, the index of their seat in each game that they played.
    seats: Vec<Vec<usize>>,
    missed_last_game: Vec<bool>,
}

impl Referee {
    pub(super) fn new(view: &Tournament, missed_last_game: &[bool]) -> Self {
        let mut standings = Vec::from_iter(view.standings.iter().map(|it| it.placing));
        standings.sort_by_key(|it| it.entrant);
        let mut seats = vec![Vec::new(); standings.len()];
        let mut used = Vec::new();
        for round in &view.rounds {
            used.extend(round.bye_entrant.map(|it| [it; 2]));
            for TournamentGame { pairing, result, .. } in &round.games {
                for (seat, &entrant) in pairing.entrants.iter().enumerate() {
                    if !result.forfeit {
                        seats[entrant].push(seat);
                        used.push(pairing.entrants);
                    } else if result.points.unwrap()[seat] == 1.0 {
                        used.push([entrant; 2]);
                    }
                }
            }
        }
        let playing = standings.iter().filter(|it| it.status == EntrantStatus::Playing);
        Self {
            playing: playing.map(|it| it.entrant).collect(),
            half_points: standings.iter().map(|it| (2.0 * it.points) as u32).collect(),
            used,
            seats,
            missed_last_game: missed_last_game.into(),
        }
    }

    pub(super) fn allows(&self, [a, b]: Pair) -> bool {
        !self.used.contains(&[a, b]) && !self.used.contains(&[b, a])
    }

    /// How many of a game's two players would have the same seat for a third game running.
    pub(super) fn runs(&self, [a, b]: Pair) -> u32 {
        let is_run = |entrant: usize, seat| self.seats[entrant].ends_with(&[seat, seat]);
        u32::from(a != b) * (u32::from(is_run(a, 0)) + u32::from(is_run(b, 1)))
    }

    /// Returns a round's runs of colours, byes for absentees and squared score gaps, with the best seats.
    pub(super) fn penalties(&self, round: &[Pair]) -> [u32; 3] {
        let lowest = self.playing.iter().map(|it| self.half_points[*it]).min().unwrap();
        round.iter().fold([0; 3], |[runs, byes, gaps], &[a, b]| {
            let other = if a == b { lowest } else { self.half_points[b] };
            [
                runs + self.runs([a, b]).min(self.runs([b, a])),
                byes + u32::from(a == b && self.missed_last_game[a]),
                gaps + self.half_points[a].abs_diff(other).pow(2),
            ]
        })
    }

    /// Whether any allowed round, with fewer than `run_limit` runs of colours, satisfies `condition`.
    pub(super) fn any_round(&self, run_limit: u32, condition: impl Fn(&[Pair]) -> bool) -> bool {
        self.playing.len() >= 2
            && self.search(&self.playing, &mut Vec::new(), run_limit, &condition).is_break()
    }

    fn search(
        &self,
        rest: &[usize],
        round: &mut Vec<Pair>,
        run_limit: u32,
        condition: &dyn Fn(&[Pair]) -> bool,
    ) -> ControlFlow<()> {
        let Some((&first, others)) = rest.split_first() else {
            return if condition(round) {
                ControlFlow::Break(())
            } else {
                ControlFlow::Continue(())
            };
        };
        for other in (rest.len() % 2 == 1).then_some(first).into_iter().chain(others.to_vec()) {
            let runs = self.runs([first, other]).min(self.runs([other, first]));
            if self.allows([first, other]) && runs < run_limit {
                let left = Vec::from_iter(others.iter().copied().filter(|it| *it != other));
                round.push([first, other]);
                self.search(&left, round, run_limit - runs, condition)?;
                round.pop();
            }
        }
        ControlFlow::Continue(())
    }

    /// Whether `rounds` more rounds can be paired, if everyone stays and plays.
    pub(super) fn can_play(&self, rounds: usize) -> bool {
        rounds == 0 || self.any_round(u32::MAX, |round| self.after(round).can_play(rounds - 1))
    }

    pub(super) fn after(&self, round: &[Pair]) -> Self {
        Self { used: [&self.used, round].concat(), ..self.clone() }
    }
}
