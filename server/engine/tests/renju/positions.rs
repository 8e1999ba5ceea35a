//! Compares the engine's forbidden moves with the naive referee's, on every empty cell of many
//! positions.

use inarow_engine::{Game, MoveError};
use inarow_protocol::{Forbidden, Phase, Preset, Rules, RulesSpec, Seat};
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use serde_json::{Value, from_value};

use crate::naive::{CellState, Naive, Point};

/// Black plays only within a square of this size, so that its lines cross. White plays anywhere.
const BLACK_AREA_SIZE: i64 = 9;

/// The engine and the naive referee side by side.
struct GamePair {
    game: Game,
    naive: Naive,
}

impl GamePair {
    fn new(rules: Rules) -> Self {
        Self { naive: Naive::new(rules.rows().into(), rules.cols().into()), game: Game::new(rules) }
    }

    fn is_blacks_turn(&self) -> bool {
        self.game.phase().turn() == Some(Seat(1))
    }

    /// Plays the mark unless it is refused or would end the game, and returns whether it was
    /// played. Asserts that the engine and the naive referee agree.
    fn try_mark(&mut self, point @ (row, col): Point) -> bool {
        if !self.naive.cell_is(point, CellState::Empty) {
            return false;
        }
        let outcome = self.game.preview(self.game.phase().turn().unwrap(), Some(row), col);
        let state = if self.is_blacks_turn() { CellState::Black } else { CellState::White };
        if state == CellState::Black {
            assert_eq!(outcome.err(), self.naive.ban(point).map(MoveError::Forbidden));
            assert_eq!(matches!(outcome, Ok((_, Phase::Won { .. }))), self.naive.makes_five(point));
        }
        let continues = outcome.is_ok_and(|(_, phase)| phase.is_playing());
        if continues {
            assert_eq!(self.game.play(self.game.phase().turn().unwrap(), Some(row), col), outcome);
            self.naive.set(point, state);
        }
        continues
    }
}

/// Plays a position's `moves`, and asserts that both referees then find its `forbidden`.
fn check_position(json: &str) {
    let position: Value = serde_json::from_str(json).unwrap();
    let source = &position["source"];
    let mut pair = GamePair::new(from_value(position["rules"].clone()).unwrap());
    for point in from_value::<Vec<Point>>(position["moves"].clone()).unwrap() {
        assert!(pair.try_mark(point), "{source} at {point:?}");
    }
    let expected: Vec<Forbidden> = from_value(position["forbidden"].clone()).unwrap();
    assert_eq!(pair.game.forbidden(), expected, "{source}");
    assert_eq!(pair.naive.forbidden(), expected, "{source}");
    for Forbidden { cell, ban } in expected {
        let refusal = pair.game.play(Seat(1), Some(cell.row.into()), cell.col.into());
        assert_eq!(refusal, Err(MoveError::Forbidden(ban)), "{source} at {cell}");
    }
}

#[test]
fn both_referees_agree_with_the_300_hard_positions() {
    let lines = include_str!("renju-points.jsonl").lines();
    assert_eq!(lines.clone().count(), 300);
    lines.for_each(check_position);
}

/// This position was generated to be slow. Without its cache of results, the engine exceeds its
/// search limit here.
#[test]
fn a_tangle_of_threes_across_a_large_board_is_judged_exactly() {
    check_position(include_str!("tangle.json"));
}

fn board() -> impl Strategy<Value = (i64, i64)> {
    let edge = || 5..=15_i64;
    prop_oneof![6 => (edge(), edge()), 1 => (edge(), Just(52)), 1 => (Just(52), edge())]
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::with_cases(250)
    })]

    #[test]
    fn the_engine_agrees_with_a_naive_referee(
        (rows, cols) in board(),
        // The corner of black's area. An area that would cross the board's edge is moved back
        // inside.
        (top, left) in (0..60_i64, 0..60_i64),
        tries in vec((0..5200_i64, 0..5200_i64), 30..130),
    ) {
        let spec = RulesSpec::default().preset(Preset::Renju).rows(rows as u32).cols(cols as u32);
        let mut pair = GamePair::new(Rules::new(spec).unwrap());
        let in_black_area = |at: i64, from: i64, edge: i64| {
            (from % edge).min((edge - BLACK_AREA_SIZE).max(0)) + at % BLACK_AREA_SIZE.min(edge)
        };
        for (row, col) in tries {
            pair.try_mark(match pair.is_blacks_turn() {
                true => (in_black_area(row, top, rows), in_black_area(col, left, cols)),
                false => (row % rows, col % cols),
            });
        }
        if !pair.is_blacks_turn() {
            prop_assert_eq!(pair.game.forbidden(), []);
            let cell = pair.game.undo().unwrap().cell;
            pair.naive.set((cell.row.into(), cell.col.into()), CellState::Empty);
        }
        prop_assert_eq!(pair.game.forbidden(), pair.naive.forbidden());
    }
}
