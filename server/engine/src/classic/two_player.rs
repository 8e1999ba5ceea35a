//! X against O, where a line must cross the whole board.

use std::fmt;

use inarow_protocol::{Phase, Rules, RulesSpec, Side};

use super::error::Error;
use crate::Game;

/// The result of one move in [`play_tic_tac_toe`]. It displays as the interface's exact word.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum MoveResult {
    /// `CONTINUE`: the game goes on.
    Continue,
    /// `X_WINS`: the first player completed a line.
    XWins,
    /// `O_WINS`: the second player completed a line.
    OWins,
    /// `DRAW`: the move filled the board, and made no line.
    Draw,
    /// `INVALID`: the cell is taken or off the board, and the same player moves again.
    Invalid,
    /// `GAME_OVER`: the game had already ended.
    GameOver,
}

impl fmt::Display for MoveResult {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Continue => "CONTINUE",
            Self::XWins => "X_WINS",
            Self::OWins => "O_WINS",
            Self::Draw => "DRAW",
            Self::Invalid => "INVALID",
            Self::GameOver => "GAME_OVER",
        })
    }
}

/// Returns a result for each `[row, col]`, as X and then O take turns on an `n`×`n` board where `n`
/// in a row wins.
///
/// ```
/// use inarow_engine::classic::MoveResult::{Continue, GameOver, Invalid, XWins};
/// use inarow_engine::classic::play_tic_tac_toe;
///
/// let results = play_tic_tac_toe(2, &[[0, 0], [0, 0], [1, 0], [0, 1], [1, 1]])?;
/// assert_eq!(results, [Continue, Invalid, Continue, XWins, GameOver]);
/// assert_eq!(results[3].to_string(), "X_WINS");
/// # Ok::<(), inarow_engine::classic::Error>(())
/// ```
///
/// # Errors
///
/// If `n` is not from 1 to 1,000,000.
pub fn play_tic_tac_toe(n: u32, moves: &[[i64; 2]]) -> Result<Vec<MoveResult>, Error> {
    let spec = RulesSpec::default().size(n).win_length(n);
    let mut game = Game::new(Rules::new(spec).map_err(Error::of_k_or_n)?);
    Ok(moves.iter().map(|&[row, col]| play(&mut game, row, col)).collect())
}

fn play(game: &mut Game, row: i64, col: i64) -> MoveResult {
    let Some(seat) = game.phase().turn() else {
        return MoveResult::GameOver;
    };
    match game.play(seat, Some(row), col) {
        Ok((_, Phase::Won { winner: Side(1), .. })) => MoveResult::XWins,
        Ok((_, Phase::Won { .. })) => MoveResult::OWins,
        Ok((_, Phase::Drawn { .. })) => MoveResult::Draw,
        Ok(_) => MoveResult::Continue,
        Err(_) => MoveResult::Invalid,
    }
}
