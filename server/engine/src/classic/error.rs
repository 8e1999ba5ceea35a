//! How a call can break a classic interface's contract.

use inarow_protocol::RulesError;

/// A call that breaks a classic interface's contract.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// An argument does not describe a game.
    #[error("`{name}` {problem}")]
    Argument {
        /// The argument's name in that interface.
        name: &'static str,
        /// What is wrong, as a phrase such as "must be at least 3".
        problem: String,
    },
    /// A move has no result in that interface.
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
    /// Converts `error` for the interfaces that call the players `k` and the size `n`.
    pub(super) fn of_k_or_n(error: RulesError) -> Self {
        let name = if error.field == "players" { "k" } else { "n" };
        Self::Argument { name, problem: error.problem }
    }
}

impl From<RulesError> for Error {
    fn from(error: RulesError) -> Self {
        Self::Argument { name: error.field, problem: error.problem }
    }
}
