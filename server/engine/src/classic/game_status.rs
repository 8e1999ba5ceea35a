//! Three in a row on any board, with free turns.

use std::fmt;

use inarow_protocol::{Phase, Rules, RulesSpec, Seat, Turns};

use super::error::Error;
use crate::{Game, MoveError};

const WIN_LENGTH: u32 = 3;

/// The result of one move in [`get_game_status`]. It displays as the interface's exact words.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum GameStatus {
    /// `In Progress`: the game goes on.
    InProgress,
    /// `Player 2 won`, for example: the move completed a line.
    Won(Seat),
    /// `Draw`: the move filled the board, and made no line.
    Draw,
    /// `Invalid Move`: the cell is taken.
    InvalidMove,
    /// `Game Over`: the game had already ended.
    GameOver,
}

impl fmt::Display for GameStatus {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::InProgress => f.write_str("In Progress"),
            Self::Won(player) => write!(f, "Player {player} won"),
            Self::Draw => f.write_str("Draw"),
            Self::InvalidMove => f.write_str("Invalid Move"),
            Self::GameOver => f.write_str("Game Over"),
        }
    }
}

/// Returns a result for each `[player, row, col]`, as `k` players move in any order on an `n`×`n`
/// board where three in a row wins.
///
/// ```
/// use inarow_engine::classic::get_game_status;
///
/// let results = get_game_status(2, 3, &[[1, 0, 0], [2, 1, 0], [1, 0, 1], [2, 1, 1], [1, 0, 2]])?;
/// assert_eq!(results[3].to_string(), "In Progress");
/// assert_eq!(results[4].to_string(), "Player 1 won");
/// # Ok::<(), inarow_engine::classic::Error>(())
/// ```
///
/// # Errors
///
/// If `k` is not from 1 to 64, if `n` is not from 3 to 1,000,000, or if a move before the game's
/// end has an unknown player or lies off the board.
pub fn get_game_status(k: u32, n: u32, moves: &[[i64; 3]]) -> Result<Vec<GameStatus>, Error> {
    if n < WIN_LENGTH {
        return Err(Error::Argument {
            name: "n",
            problem: format!("must be at least {WIN_LENGTH}"),
        });
    }
    let spec = RulesSpec::default().size(n).players(k).win_length(WIN_LENGTH).turns(Turns::Free);
    let mut game = Game::new(Rules::new(spec).map_err(Error::of_k_or_n)?);
    let judge = |(index, &[player, row, col]): (usize, &[i64; 3])| {
        // No game has a seat 0.
        let seat = Seat(u8::try_from(player).unwrap_or(0));
        let problem = match game.play(seat, Some(row), col) {
            Ok((_, Phase::Won { .. })) => return Ok(GameStatus::Won(seat)),
            Ok((_, Phase::Drawn { .. })) => return Ok(GameStatus::Draw),
            Ok(_) => return Ok(GameStatus::InProgress),
            Err(MoveError::Occupied(_)) => return Ok(GameStatus::InvalidMove),
            Err(MoveError::GameOver) => return Ok(GameStatus::GameOver),
            Err(MoveError::NoSuchSeat(_)) => {
                format!("has player {player}, who is not from 1 to {k}")
            }
            Err(off_board) => format!("is off the board: {off_board}"),
        };
        Err(Error::Move { index, problem })
    };
    moves.iter().enumerate().map(judge).collect()
}
