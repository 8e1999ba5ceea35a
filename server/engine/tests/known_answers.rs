//! Every game of tic-tac-toe, counted against the published totals.

use std::collections::HashSet;

use inarow_engine::Game;
use inarow_protocol::{Phase, Rules, Side};

#[derive(Default)]
struct GameCounts {
    x_wins: u32,
    o_wins: u32,
    draws: u32,
    /// Every position reached, encoded with two bits for each cell.
    positions: HashSet<u32>,
}

impl GameCounts {
    fn explore(&mut self, game: &mut Game, position: u32) {
        self.positions.insert(position);
        let seat = match game.phase() {
            Phase::Won { winner: Side(1), .. } => return self.x_wins += 1,
            Phase::Won { .. } => return self.o_wins += 1,
            Phase::Drawn { .. } => return self.draws += 1,
            playing => playing.turn().unwrap(),
        };
        for at in 0..9 {
            if game.play(seat, Some(at / 3), at % 3).is_ok() {
                self.explore(game, position | u32::from(seat.0) << (2 * at));
                game.undo();
            }
        }
    }
}

#[test]
fn tic_tac_toe_has_255_168_games_and_5_478_positions() {
    let mut counts = GameCounts::default();
    counts.explore(&mut Game::new(Rules::default()), 0);
    assert_eq!((counts.x_wins, counts.o_wins, counts.draws), (131_184, 77_904, 46_080));
    assert_eq!(counts.positions.len(), 5_478);
}
