//! The bot's search: alpha-beta with iterative deepening. All other sides are treated as one opponent.

use foldhash::{HashMap, HashMapExt};

use super::board::{Board, Point, Threat};
use super::position::Position;

/// A win scores `WIN` minus the number of marks needed to reach it. Heuristic scores stay far below `WIN / 2`.
const WIN: i32 = 1 << 30;
/// How many candidate moves the search tries in each position.
const MOVES_PER_NODE: usize = 12;
/// The search looks at most this many marks ahead, even along a sequence of forced moves.
const MAX_PLY: usize = 64;
/// How much work is done between calls to `should_stop`. Each position counts as one unit per cell. This amount
/// is enough to solve 3×3, so a bot never loses on that board for lack of time.
const WORK_PER_POLL: usize = 1 << 15;

pub(super) struct Search<'a> {
    pub(super) board: Board,
    position: &'a Position,
    /// Cached search results, keyed by a hash of the marks. The marks alone determine whose turn it is.
    transpositions: HashMap<u64, Transposition>,
    work: usize,
    should_stop: &'a mut dyn FnMut() -> bool,
}

/// The score bounds and the best move that a search to `depth` found for a position.
#[derive(Clone, Copy)]
struct Transposition {
    depth: usize,
    at_least: i32,
    at_most: i32,
    best: Point,
}

struct OutOfTime;

impl<'a> Search<'a> {
    pub(super) fn new(
        board: Board,
        position: &'a Position,
        should_stop: &'a mut dyn FnMut() -> bool,
    ) -> Self {
        Self { board, position, transpositions: HashMap::new(), work: 0, should_stop }
    }

    /// Returns a point where the bot wins at once, or starts a win that it can complete in this turn.
    pub(super) fn winning_move(&self) -> Option<Point> {
        self.board.points_to_fill(self.win(0)?).first().copied()
    }

    pub(super) fn must_block(&self) -> bool {
        self.threat_to_block(0).is_some()
    }

    /// Searches deeper and deeper until time runs out, and returns the last completed search's best move.
    pub(super) fn best_move(&mut self, max_depth: usize) -> Option<Point> {
        let moves = self.moves_to_try(0, self.threat_to_block(0));
        // In renju, black may be forbidden to play on every blocking cell. Black must then play elsewhere.
        let Some(&(mut best)) = moves.first() else {
            return self.candidates(0, MOVES_PER_NODE).first().copied();
        };
        if moves.len() == 1 {
            return Some(best);
        }
        for depth in 1..=max_depth.min(self.board.empty_points()).min(MAX_PLY) {
            let Ok(score) = self.score(0, depth, -WIN, WIN) else { break };
            // If every move loses, the stored best move is the move that delays the loss longest.
            best = self.transpositions.get(&self.board.key).map_or(best, |known| known.best);
            if score.abs() > WIN / 2 {
                break;
            }
        }
        Some(best)
    }

    /// Scores the position `ply` marks ahead, for the bot's side. Averages the two deepest completed searches,
    /// because a single search favours the side that moved last.
    pub(super) fn estimate(&mut self, ply: usize, max_depth: usize) -> i32 {
        self.transpositions.clear();
        let mut scores = [self.board.score; 2];
        for depth in 1..=max_depth {
            let Ok(score) = self.score(ply, depth, -WIN, WIN) else { break };
            scores = [scores[1], score];
        }
        scores[0].midpoint(scores[1])
    }

    /// Estimates the bot's score for the position after the bot's side marks `point`.
    pub(super) fn estimate_after(&mut self, point: Point, max_depth: usize) -> i32 {
        let undo = self.board.place(point, self.position.order[0]);
        let estimate = self.estimate(1, max_depth);
        self.board.take_back(point, undo);
        estimate
    }

    /// Returns the bot's score by alpha-beta search. A score outside `low..high` is only a bound.
    fn score(&mut self, ply: usize, depth: usize, low: i32, high: i32) -> Result<i32, OutOfTime> {
        self.stop_search_if_asked()?;
        let (side, _) = self.position.turn(ply);
        let is_ours = side == self.position.order[0];
        if let Some(win) = self.win(ply) {
            let score = WIN - (ply + win.cost) as i32;
            return Ok(if is_ours { score } else { -score });
        }
        let threat = self.threat_to_block(ply);
        if (depth == 0 && threat.is_none()) || ply == MAX_PLY {
            return Ok(self.board.score);
        }

        let known = self.transpositions.get(&self.board.key).copied();
        match known.filter(|known| known.depth >= depth) {
            Some(Transposition { at_least, at_most, .. })
                if at_least >= high || at_least == at_most =>
            {
                return Ok(at_least);
            }
            Some(Transposition { at_most, .. }) if at_most <= low => return Ok(at_most),
            _ => {}
        }
        let mut moves = self.moves_to_try(ply, threat);
        if let Some(index) = known.and_then(|known| moves.iter().position(|&p| p == known.best)) {
            moves[..=index].rotate_right(1);
        }
        let Some(&(mut best)) = moves.first() else {
            // No move is allowed. If there is a threat, renju forbids every block, so the side to move loses.
            let loss = WIN - (ply + 2) as i32;
            return Ok(threat.map_or(self.board.score, |_| if is_ours { -loss } else { loss }));
        };

        // A forced block does not reduce the remaining depth, so a chain of threats is searched to its end.
        let next_depth = if threat.is_some() { depth } else { depth - 1 };
        let (mut alpha, mut beta) = (low, high);
        let mut best_score = if is_ours { -WIN } else { WIN };
        for point in moves {
            let undo = self.board.place(point, side);
            let score = self.score(ply + 1, next_depth, alpha, beta);
            self.board.take_back(point, undo);
            let score = score?;
            if is_ours {
                alpha = alpha.max(score);
            } else {
                beta = beta.min(score);
            }
            if (is_ours && score > best_score) || (!is_ours && score < best_score) {
                best = point;
                best_score = score;
            }
            if alpha >= beta {
                break;
            }
        }
        let at_least = if best_score > low { best_score } else { -WIN };
        let at_most = if best_score < high { best_score } else { WIN };
        self.transpositions
            .insert(self.board.key, Transposition { depth, at_least, at_most, best });
        Ok(best_score)
    }

    fn moves_to_try(&mut self, ply: usize, threat: Option<Threat>) -> Vec<Point> {
        match threat {
            Some(threat) => {
                self.board.allowed(self.position.turn(ply).0, self.board.points_to_fill(threat))
            }
            None => self.candidates(ply, MOVES_PER_NODE),
        }
    }

    /// Returns the `count` most promising points, minus any that renju forbids to the side to move.
    pub(super) fn candidates(&mut self, ply: usize, count: usize) -> Vec<Point> {
        self.board.allowed(self.position.turn(ply).0, self.board.top_points(count))
    }

    /// Returns the line that the side to move can complete in this turn with the fewest marks, if any.
    fn win(&self, ply: usize) -> Option<Threat> {
        let (side, marks_left) = self.position.turn(ply);
        let wins = self.board.threats().filter(|t| t.side == side && t.cost <= marks_left);
        wins.min_by_key(|threat| threat.cost)
    }

    /// Returns the most urgent threat to the side to move. The bot's opponents never block each other.
    fn threat_to_block(&self, ply: usize) -> Option<Threat> {
        let (order, (side, _)) = (&self.position.order, self.position.turn(ply));
        let against = self.board.threats().filter(|t| (t.side == order[0]) != (side == order[0]));
        // Ignore the threats of a side that has left the game. Such a side is missing from `order`.
        let soon = against.filter_map(|t| Some((order.iter().position(|&s| s == t.side)?, t)));
        soon.min_by_key(|&(wait, threat)| (wait, threat.cost)).map(|(_, threat)| threat)
    }

    fn stop_search_if_asked(&mut self) -> Result<(), OutOfTime> {
        self.work += self.board.len();
        if self.work < WORK_PER_POLL {
            return Ok(());
        }
        self.work = 0;
        if (self.should_stop)() { Err(OutOfTime) } else { Ok(()) }
    }
}
