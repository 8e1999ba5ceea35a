//! Three conventional tic-tac-toe APIs, each a thin layer over [`Game`].
//!
//! | Interface | Players | Turns | A win takes |
//! |---|---|---|---|
//! | [`get_game_status`] | `k` | free | three in a row |
//! | [`play_tic_tac_toe`] | X and O | strict | a line from edge to edge |
//! | [`TicTacToeGame`] | any number, or teams | strict | any length |

use std::fmt;

use inarow_protocol::{Cell, Phase, Rules, RulesError, RulesSpec, Seat, Side, Turns};

use crate::{Game, MoveError};

/// The length of a winning line in [`get_game_status`].
const WIN_LENGTH: u32 = 3;
/// The largest board size that `get_board_state` returns. A board of this size takes 16 MiB.
const MAX_SIZE_AS_ROWS: u32 = 4096;

/// The result of one move in [`get_game_status`]. `Display` prints the text that each variant lists.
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
        let problem = format!("must be at least {WIN_LENGTH}");
        return Err(Error::Argument { name: "n", problem });
    }
    let spec = RulesSpec::default().size(n).players(k).win_length(WIN_LENGTH).turns(Turns::Free);
    let mut game = Game::new(Rules::new(spec).map_err(Error::from_players_or_size)?);
    let judge = |(index, &[player, row, col]): (usize, &[i64; 3])| {
        let seat = seat_of(player);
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

/// The result of one move in [`play_tic_tac_toe`]. `Display` prints the text that each variant lists.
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
    let mut game = Game::new(Rules::new(spec).map_err(Error::from_players_or_size)?);
    Ok(moves.iter().map(|&[row, col]| play_current_turn(&mut game, row, col)).collect())
}

fn play_current_turn(game: &mut Game, row: i64, col: i64) -> MoveResult {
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

/// A game on a square board, whose players move in the order 1, 2 and so on.
///
/// `move` is a keyword in Rust, so the method of that name is written `r#move`.
///
/// ```
/// use inarow_engine::classic::TicTacToeGame;
///
/// let mut game = TicTacToeGame::new(3, 2, 2)?;
/// assert_eq!(game.r#move(0, 0, 1), 0);
/// assert_eq!(game.r#move(0, 1, 1), -1); // It is player 2's turn.
/// assert_eq!(game.r#move(2, 2, 2), 0);
/// assert_eq!(game.r#move(0, 1, 1), 1);
/// assert_eq!(game.r#move(1, 1, 2), -2);
///
/// assert!(game.undo());
/// assert_eq!(game.get_board_state()?, [[1, 0, 0], [0, 0, 0], [0, 0, 2]]);
/// # Ok::<(), inarow_engine::classic::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct TicTacToeGame {
    game: Game,
}

impl TicTacToeGame {
    /// Creates a game without teams, in which each player has their own mark.
    ///
    /// # Errors
    ///
    /// If `size` is not from 1 to 1,000,000, `players` from 1 to 64 or `win_length` from 1 to
    /// `size`.
    pub fn new(size: u32, players: u32, win_length: u32) -> Result<Self, Error> {
        let spec = RulesSpec::default().size(size).players(players).win_length(win_length);
        Ok(Self { game: Game::new(Rules::new(spec)?) })
    }

    /// A game in which the players of each team share a mark.
    ///
    /// ```
    /// use inarow_engine::classic::TicTacToeGame;
    /// use inarow_engine::protocol::Seat;
    ///
    /// let teams = vec![vec![Seat(1), Seat(3)], vec![Seat(2), Seat(4)]];
    /// let mut game = TicTacToeGame::with_teams(3, 4, 2, teams)?;
    /// assert_eq!([game.r#move(0, 0, 1), game.r#move(2, 2, 2), game.r#move(0, 1, 3)], [0, 0, 1]);
    /// # Ok::<(), inarow_engine::classic::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// In the same cases as [`new`](Self::new), and if a team is empty or a player is not in exactly one team.
    pub fn with_teams(
        size: u32,
        players: u32,
        win_length: u32,
        teams: Vec<Vec<Seat>>,
    ) -> Result<Self, Error> {
        let mut spec = RulesSpec::default().size(size).players(players).win_length(win_length);
        spec.teams = Some(teams);
        Ok(Self { game: Game::new(Rules::new(spec)?) })
    }

    /// Places a mark for `player`.
    ///
    /// | Result | Meaning |
    /// |---|---|
    /// | `1` | The move wins |
    /// | `0` | The move stands, even if it fills the board |
    /// | `-1` | The cell is taken or off the board, or it is not that player's turn |
    /// | `-2` | The game had already ended |
    pub fn r#move(&mut self, row: i64, col: i64, player: i64) -> i32 {
        match self.game.play(seat_of(player), Some(row), col) {
            Ok((_, Phase::Won { .. })) => 1,
            Ok(_) => 0,
            Err(MoveError::GameOver) => -2,
            Err(_) => -1,
        }
    }

    /// Undoes the last move, even if it ended the game. Returns `false` if there is no move to undo.
    pub fn undo(&mut self) -> bool {
        self.game.undo().is_some()
    }

    /// The board as rows of side numbers, with 0 for an empty cell.
    ///
    /// # Errors
    ///
    /// If the board is over 4,096×4,096. [`marks`](Self::marks) works at any size.
    pub fn get_board_state(&self) -> Result<Vec<Vec<u8>>, Error> {
        let size = self.game.rules().rows();
        if size > MAX_SIZE_AS_ROWS {
            return Err(Error::BoardTooLarge { max_size: MAX_SIZE_AS_ROWS });
        }
        let mut rows = vec![vec![0; size as usize]; size as usize];
        for (cell, side) in self.marks() {
            rows[cell.row as usize][cell.col as usize] = side.0;
        }
        Ok(rows)
    }

    /// Each taken cell with the side that holds it, oldest first.
    pub fn marks(&self) -> impl ExactSizeIterator<Item = (Cell, Side)> {
        self.game.marks().map(|mark| {
            (mark.cell, self.game.side_at(mark.cell).expect("a mark's cell has a side"))
        })
    }
}

/// An invalid call to one of this module's tic-tac-toe APIs.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// An argument is invalid, such as a board size that is out of range.
    #[error("`{name}` {problem}")]
    Argument {
        /// The name of the invalid argument.
        name: &'static str,
        /// What is wrong, as a phrase such as "must be at least 3".
        problem: String,
    },
    /// A move given to [`get_game_status`] has an unknown player or is off the board.
    #[error("`moves[{index}]` {problem}")]
    Move {
        /// The move's place in the list, counted from 0.
        index: usize,
        /// What is wrong, as a phrase such as "must be at least 3".
        problem: String,
    },
    /// The board is too large to return as rows.
    #[error("a board over {max_size}×{max_size} is too large to give as rows; ask for its marks")]
    BoardTooLarge {
        /// The largest size that can be returned.
        max_size: u32,
    },
}

impl Error {
    /// Converts a rules error into one that blames the argument `k` (player count) or `n` (board size).
    pub(super) fn from_players_or_size(error: RulesError) -> Self {
        let name = if error.field == "players" { "k" } else { "n" };
        Self::Argument { name, problem: error.problem }
    }
}

impl From<RulesError> for Error {
    fn from(error: RulesError) -> Self {
        Self::Argument { name: error.field, problem: error.problem }
    }
}

/// Converts a player number to a seat. A number that does not fit a `u8` becomes seat 0, which no game has.
fn seat_of(player: i64) -> Seat {
    Seat(u8::try_from(player).unwrap_or(0))
}
