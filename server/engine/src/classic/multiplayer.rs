//! A game as an object, for any number of players and any win length.

use inarow_protocol::{Cell, Phase, Rules, RulesSpec, Seat, Side};

use super::error::Error;
use crate::{Game, MoveError};

/// The longest edge of a board that can be returned as rows, which then take 16 MiB.
const MAX_SIZE_AS_ROWS: u32 = 4096;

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
    /// A game in which each player is a side.
    ///
    /// # Errors
    ///
    /// If `size` is not from 1 to 1,000,000, `players` from 1 to 64 or `win_length` from 1 to
    /// `size`.
    pub fn new(size: u32, players: u32, win_length: u32) -> Result<Self, Error> {
        Self::start(size, players, win_length, None)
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
    /// As for [`new`](Self::new), and if a team is empty or a player is not in exactly one.
    pub fn with_teams(
        size: u32,
        players: u32,
        win_length: u32,
        teams: Vec<Vec<Seat>>,
    ) -> Result<Self, Error> {
        Self::start(size, players, win_length, Some(teams))
    }

    fn start(
        size: u32,
        players: u32,
        win_length: u32,
        teams: Option<Vec<Vec<Seat>>>,
    ) -> Result<Self, Error> {
        let mut spec = RulesSpec::default().size(size).players(players).win_length(win_length);
        spec.teams = teams;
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
        // No game has a seat 0.
        let seat = Seat(u8::try_from(player).unwrap_or(0));
        match self.game.play(seat, Some(row), col) {
            Ok((_, Phase::Won { .. })) => 1,
            Ok(_) => 0,
            Err(MoveError::GameOver) => -2,
            Err(_) => -1,
        }
    }

    /// Takes back the last move, even one that ended the game, and returns whether there was one.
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
