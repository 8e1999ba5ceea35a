//! Random games under random rules, checked step by step against a naive implementation.

mod naive;

use inarow_engine::Game;
use inarow_protocol::{Cell, Rules, RulesSpec, Seat, Turns};
use proptest::collection::vec;
use proptest::option::weighted;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use crate::naive::Naive;

/// Moves stay in a corner square of this size, so that lines form on a large board too.
const PLAY_AREA_SIZE: u32 = 6;

#[derive(Clone, Copy, Debug)]
enum Action {
    /// A move within the play area, by the seat whose turn it is, or by `seat` if there is no such
    /// seat.
    Play {
        seat: u8,
        row: u32,
        col: u32,
        drop: bool,
    },
    /// An arbitrary move, which may be illegal.
    AnyMove {
        seat: u8,
        row: Option<i64>,
        col: i64,
    },
    Undo {
        times: usize,
    },
    Retire {
        seat: u8,
    },
}

fn action() -> impl Strategy<Value = Action> {
    prop_oneof![
        80 => (any::<u8>(), 0..PLAY_AREA_SIZE, 0..PLAY_AREA_SIZE, any::<bool>())
            .prop_map(|(seat, row, col, drop)| Action::Play { seat, row, col, drop }),
        8 => (0..6_u8, weighted(0.8, -1..7_i64), -1..7_i64)
            .prop_map(|(seat, row, col)| Action::AnyMove { seat, row, col }),
        10 => (1..4_usize).prop_map(|times| Action::Undo { times }),
        1 => (0..6_u8).prop_map(|seat| Action::Retire { seat }),
    ]
}

fn board_size() -> impl Strategy<Value = u32> {
    prop_oneof![3 => 1..=PLAY_AREA_SIZE, 1 => Just(1_000_000)]
}

prop_compose! {
    fn rules()(
        (rows, cols) in (board_size(), board_size()),
        players in 1..=4_u8,
        team_of in weighted(0.4, vec(0..3_usize, 4)),
        win_length in 1..=PLAY_AREA_SIZE,
        (free, overline, gravity) in any::<(bool, bool, bool)>(),
        marks_per_turn in 1..=3_u32,
    ) -> Rules {
        let teams = team_of.map(|team_of| {
            let mut teams = vec![Vec::new(); 3];
            (1..=players).zip(team_of).for_each(|(seat, team)| teams[team].push(Seat(seat)));
            teams.retain(|team| !team.is_empty());
            teams
        });
        let mut spec = RulesSpec::default()
            .rows(rows)
            .cols(cols)
            .players(players.into())
            .win_length(win_length.min(rows.max(cols)))
            .overline(overline)
            .gravity(gravity);
        spec.teams = teams;
        let spec = if free { spec.turns(Turns::Free) } else { spec.marks_per_turn(marks_per_turn) };
        Rules::new(spec).unwrap()
    }
}

/// The engine and the naive game side by side. Each method asserts that they agree.
struct GamePair {
    game: Game,
    naive: Naive,
}

impl GamePair {
    fn apply(&mut self, action: Action) {
        let rules = self.game.rules();
        match action {
            Action::Play { seat, row, col, drop } => {
                let seat = self.game.phase().turn().unwrap_or(Seat(seat % rules.players() + 1));
                let row = i64::from(rules.rows() - 1 - row % rules.rows());
                let row = (!(drop && rules.gravity())).then_some(row);
                self.play(seat, row, (col % rules.cols()).into());
            }
            Action::AnyMove { seat, row, col } => self.play(Seat(seat), row, col),
            Action::Undo { times } => self.undo(times),
            Action::Retire { seat } => self.retire(Seat(seat)),
        }
        assert_eq!(self.game.phase(), self.naive.phase());
        assert_eq!(self.game.marks().collect::<Vec<_>>(), self.naive.marks);
    }

    fn play(&mut self, seat: Seat, row: Option<i64>, col: i64) {
        let expected = self.naive.play(seat, row, col);
        assert_eq!(self.game.preview(seat, row, col), expected);
        assert_eq!(self.game.play(seat, row, col), expected);
    }

    fn undo(&mut self, times: usize) {
        let index = self.game.mark_count().saturating_sub(times);
        assert_eq!(self.game.marks_from(index).collect::<Vec<_>>(), self.naive.marks[index..]);
        let predicted = self.game.phase_before(index);
        let mut reached = None;
        for _ in 0..times {
            let mark = self.naive.undo();
            assert_eq!(self.game.undo(), mark);
            if let Some(mark) = mark {
                assert_eq!(self.game.side_at(mark.cell), None);
                reached = Some(self.naive.phase());
            }
        }
        assert_eq!(predicted, reached);
    }

    fn retire(&mut self, seat: Seat) {
        let expected = self.naive.retire(seat);
        assert_eq!(self.game.preview_retire(seat), expected);
        assert_eq!(self.game.retire(seat), expected);
        assert_eq!(self.game.is_out(seat), self.naive.out.contains(&seat));
    }
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::with_cases(1500)
    })]

    #[test]
    fn the_engine_agrees_with_a_naive_scanner(
        rules in rules(),
        opener in 0..4_u8,
        actions in vec(action(), 0..150),
    ) {
        let opener = Seat(opener % rules.players() + 1);
        let game = Game::opened_by(rules.clone(), opener);
        let mut pair = GamePair { game, naive: Naive::new(rules, opener) };
        for action in actions {
            pair.apply(action);
        }
        for Cell { row, col } in pair.game.marks().map(|mark| mark.cell) {
            let expected = pair.naive.side_at(row.into(), col.into());
            prop_assert_eq!(pair.game.side_at(Cell { row, col }), expected);
        }
    }
}
