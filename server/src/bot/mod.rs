//! Computer players: one search for every rule set, and the threads that it runs on.
//!
//! A room copies a size-limited [`Position`] out of its game, and hands it to the [`Pool`]. There it
//! becomes a `Board`, on which `search` looks ahead.

mod board;
mod immediate_wins;
mod opening;
mod pool;
mod position;
mod search;
#[cfg(test)]
mod tests;

use inarow_protocol::BotLevel;
use rand::rngs::SmallRng;
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};

use self::board::Board;
pub(crate) use self::pool::Pool;
pub(crate) use self::position::Position;
use self::position::TurnKind;
use self::search::Search;
use crate::table::Play;

/// How often `easy` notices that it is about to lose.
const EASY_BLOCK_CHANCE: f64 = 0.5;
/// `easy` picks any of this many promising cells.
const EASY_CHOICES: usize = 5;
/// `medium` searches to one of these depths, at random. With a fixed 2 it would never lose on 3×3.
const MEDIUM_DEPTHS: [usize; 3] = [1, 2, 2];

/// Chooses a legal play. `should_stop` is polled after fixed amounts of work, so the same seed and the
/// same answers give the same move.
pub(crate) fn choose(
    position: &Position,
    level: BotLevel,
    seed: u64,
    should_stop: &mut dyn FnMut() -> bool,
) -> Play {
    let mut rng = SmallRng::seed_from_u64(seed);
    let will_block = level != BotLevel::Easy || rng.random_bool(EASY_BLOCK_CHANCE);
    if let Some(cell) =
        position.immediate_wins.win.or(position.immediate_wins.block.filter(|_| will_block))
    {
        return Play::Mark(cell);
    }
    let mut search = Search::new(Board::new(position, &mut rng), position, should_stop);
    if position.kind == TurnKind::Choose {
        return Play::Choose(opening::side(&mut search));
    }
    let choice = search.winning_move().or_else(|| match level {
        _ if position.kind == TurnKind::Open => opening::mark(&mut search, position, &mut rng),
        BotLevel::Easy if will_block && search.must_block() => search.best_move(0),
        BotLevel::Easy => search.candidates(0, EASY_CHOICES).choose(&mut rng).copied(),
        BotLevel::Medium => search.best_move(*MEDIUM_DEPTHS.choose(&mut rng)?),
        _ => search.best_move(usize::MAX),
    });
    choice.map_or(position.fallback_play, |point| Play::Mark(search.board.cell(point)))
}
