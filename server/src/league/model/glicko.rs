//! Computes Glicko-2 ratings, updating them after each game. No I/O.

use std::time::Duration;

use inarow_protocol::{Phase, Rules, Seat, Timestamp, http};
use skillratings::Outcomes;
use skillratings::glicko2::{Glicko2Config, Glicko2Rating, decay_deviation, glicko2_rating_period};

use crate::table::Outcome;

const MIN_DEVIATION: f64 = 45.0;
const MAX_DEVIATION: f64 = 350.0;
const GLICKO_CONFIG: Glicko2Config = Glicko2Config { tau: 0.5, convergence_tolerance: 0.000_001 };
/// The length of a Glicko rating period. Each full period without a game raises a player's rating deviation.
const IDLE_PERIOD: Duration = Duration::from_secs(7 * 24 * 60 * 60);
/// A player qualifies for a leaderboard with this many games, or with a deviation as low as this. Keep both
/// equal to the numbers in the SQL index `leaders` and its query.
const LEADERBOARD_GAMES: u32 = 20;
const LEADERBOARD_DEVIATION: u32 = 110;

/// A player's rating under one set of board rules (a pool), as of their last game.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Rating {
    pub(crate) glicko: Glicko2Rating,
    pub(crate) games: u32,
    pub(crate) at: Timestamp,
}

impl Rating {
    pub(crate) fn new(at: Timestamp) -> Self {
        let glicko = Glicko2Rating { rating: 1500.0, deviation: MAX_DEVIATION, volatility: 0.06 };
        Self { glicko, games: 0, at }
    }

    fn decayed_to(self, now: Timestamp) -> Glicko2Rating {
        let periods = now.since(self.at).as_millis() / IDLE_PERIOD.as_millis();
        (0..periods).fold(self.glicko, |glicko, _| decay_deviation(&glicko))
    }

    pub(crate) fn rounded(self) -> i32 {
        self.glicko.rating.round() as i32
    }

    /// The most games that the player still needs to qualify for the leaderboard; 0 if the player qualifies.
    pub(crate) fn games_until_listed(self, now: Timestamp) -> u32 {
        let games_left = LEADERBOARD_GAMES.saturating_sub(self.games);
        if self.to_response(now).deviation <= LEADERBOARD_DEVIATION { 0 } else { games_left }
    }

    pub(crate) fn to_response(self, now: Timestamp) -> http::Rating {
        let deviation = self.decayed_to(now).deviation.round() as u32;
        http::Rating { rating: self.rounded(), deviation, games: self.games }
    }
}

/// Each seat's rating after a game that counts.
pub(crate) fn rate(before: &[Rating], rules: &Rules, outcome: &Outcome) -> Vec<Rating> {
    let at = outcome.ended_at;
    let seats =
        Vec::from_iter(rules.seats().zip(before.iter().map(|rating| rating.decayed_to(at))));
    let after = |(&(seat, own), rating): (_, &Rating)| {
        let result = |&(other, theirs)| Some((theirs, score(seat, other, rules, outcome)?));
        let glicko = updated_rating(own, &Vec::from_iter(seats.iter().filter_map(result)));
        Rating { glicko, games: rating.games + 1, at: at.max(rating.at) }
    };
    seats.iter().zip(before).map(after).collect()
}

fn updated_rating(own: Glicko2Rating, results: &[(Glicko2Rating, Outcomes)]) -> Glicko2Rating {
    let new = glicko2_rating_period(&own, results, &GLICKO_CONFIG);
    // Keep the old rating if the result is not finite. A huge rating gap causes a division by zero.
    if !(new.rating + new.deviation + new.volatility).is_finite() {
        return own;
    }
    Glicko2Rating { deviation: new.deviation.clamp(MIN_DEVIATION, MAX_DEVIATION), ..new }
}

/// The result of `seat` against `other`. `None` if they are teammates, or both lost.
fn score(seat: Seat, other: Seat, rules: &Rules, outcome: &Outcome) -> Option<Outcomes> {
    let [own, theirs] = [seat, other].map(|seat| outcome.side_of(seat, rules));
    match ([seat, other].map(|seat| outcome.retirement(seat).is_some()), outcome.status.phase) {
        _ if own == theirs => None,
        ([false, true], _) => Some(Outcomes::WIN),
        ([true, false], _) => Some(Outcomes::LOSS),
        (_, Phase::Won { winner, .. }) if own == Some(winner) => Some(Outcomes::WIN),
        (_, Phase::Won { winner, .. }) => (theirs == Some(winner)).then_some(Outcomes::LOSS),
        _ => Some(Outcomes::DRAW),
    }
}

#[cfg(test)]
mod tests {
    use serde_json::{Value, json};

    use super::*;

    fn rules_from_json(spec: Value) -> Rules {
        Rules::new(serde_json::from_value(spec).unwrap()).unwrap()
    }

    fn outcome(status: Value, retired: Value) -> Outcome {
        let fields = json!({"status": status, "retired": retired, "moves": null, "move_count": 9,
            "started_at": 0, "ended_at": 0});
        serde_json::from_value(fields).unwrap()
    }

    fn won_by(side: u8) -> Value {
        json!({"state": "won", "winner": side, "reason": "line"})
    }

    fn rating(rating: f64, deviation: f64) -> Rating {
        Rating {
            glicko: Glicko2Rating { rating, deviation, volatility: 0.06 },
            games: 0,
            at: Timestamp(0),
        }
    }

    /// The numbers come from Glickman's "Example of the Glicko-2 system", which rounds to four decimal places.
    #[test]
    fn the_worked_example_comes_out() {
        let before = [(1500.0, 200.0), (1400.0, 30.0), (1550.0, 100.0), (1700.0, 300.0)]
            .map(|(r, d)| rating(r, d));
        let rules = rules_from_json(json!({"players": 4, "teams": [[1], [2], [3, 4]]}));
        let after =
            rate(&before, &rules, &outcome(won_by(3), json!([null, "timeout", null, null])));
        let Glicko2Rating { rating, deviation, volatility } = after[0].glicko;
        assert!((rating - 1464.06).abs() < 0.01, "{rating}");
        assert!((deviation - 151.52).abs() < 0.01, "{deviation}");
        assert!((volatility - 0.05999).abs() < 0.00001, "{volatility}");
    }

    #[test]
    fn remaining_players_beat_eliminated_ones_and_two_losers_are_not_compared() {
        use Outcomes::{DRAW, LOSS, WIN};
        let rules = rules_from_json(json!({"players": 5, "teams": [[1, 2], [3], [4], [5]]}));
        let retired = json!([null, "resigned", null, null, "timeout"]);
        for (status, seat, expected) in [
            (won_by(1), 1, [None, None, Some(WIN), Some(WIN), Some(WIN)]),
            (won_by(1), 2, [None, None, Some(LOSS), Some(LOSS), Some(WIN)]),
            (won_by(1), 3, [Some(LOSS), Some(WIN), None, None, Some(WIN)]),
            (
                json!({"state": "drawn", "reason": "full"}),
                3,
                [Some(DRAW), Some(WIN), None, Some(DRAW), Some(WIN)],
            ),
        ] {
            let outcome = outcome(status, retired.clone());
            assert_eq!(
                [1, 2, 3, 4, 5].map(|other| score(Seat(seat), Seat(other), &rules, &outcome)),
                expected
            );
        }
    }

    #[test]
    fn a_deviation_grows_by_whole_weeks_and_stays_in_its_range() {
        let after = |weeks: f64| {
            rating(1500.0, 50.0).to_response(Timestamp(0) + IDLE_PERIOD.mul_f64(weeks)).deviation
        };
        assert_eq!([0.99, 1.0, 52.5, 5000.0].map(after), [50, 51, 90, 350]);

        let drawn = outcome(json!({"state": "drawn", "reason": "full"}), json!([]));
        let mut pair = vec![Rating::new(Timestamp(0)); 2];
        pair[0].glicko.volatility = 0.01;
        (0..500).for_each(|_| pair = rate(&pair, &Rules::default(), &drawn));
        assert_eq!((pair[0].glicko.deviation, pair[0].games), (MIN_DEVIATION, 500));
    }

    #[test]
    fn twenty_games_or_a_low_deviation_qualify_for_the_leaderboard() {
        let needed = |(games, deviation)| {
            Rating { games, ..rating(1500.0, deviation) }.games_until_listed(Timestamp(0))
        };
        assert_eq!([(1, 290.0), (19, 110.5), (19, 110.4), (20, 350.0)].map(needed), [19, 1, 0, 0]);
    }

    #[test]
    fn ratings_stay_finite_however_far_apart() {
        for (gap, winner) in [5e3, 1e4, 1e6].into_iter().flat_map(|gap| [(gap, 1), (gap, 2)]) {
            let before = [rating(gap, 45.0), rating(0.0, 45.0)];
            let after = rate(&before, &Rules::default(), &outcome(won_by(winner), json!([])));
            assert!(
                after
                    .iter()
                    .all(|it| it.glicko.rating.is_finite() && it.glicko.volatility.is_finite())
            );
        }
    }
}
