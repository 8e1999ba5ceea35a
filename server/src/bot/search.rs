//! The search: alpha-beta with iterative deepening, with the bot's side against all the others.

use foldhash::{HashMap, HashMapExt};

use super::board::{Board, Point, Threat};
use super::position::Position;

/// A win scores this, minus the marks needed to reach it. Heuristic scores stay far below half of it.
const WIN: i32 = 1 << 30;
/// How many moves are tried in a position.
const MOVES_PER_NODE: usize = 12;
/// Forced moves are followed no further than this many marks from the start.
const MAX_PLY: usize = 64;
/// The work between polls of `should_stop`, where each position costs the board's size. It is enough
/// to solve 3×3, so a bot never loses there for lack of time.
const WORK_PER_POLL: usize = 1 << 15;

pub(super) struct Search<'a> {
    pub(super) board: Board,
    position: &'a Position,
    /// The transposition table, keyed by the hash of the marks, which also determine whose turn it is.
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

struct Stopped;

impl<'a> Search<'a> {
    pub(super) fn new(
        board: Board,
        position: &'a Position,
        should_stop: &'a mut dyn FnMut() -> bool,
    ) -> Self {
        Self { board, position, transpositions: HashMap::new(), work: 0, should_stop }
    }

    /// A mark that wins, or leads to a win later in this turn.
    pub(super) fn winning_move(&self) -> Option<Point> {
        self.board.points_to_fill(self.win(0)?).first().copied()
    }

    pub(super) fn must_block(&self) -> bool {
        self.threat_to_block(0).is_some()
    }

    /// The best move found by the deepest search that there was time to finish.
    pub(super) fn best_move(&mut self, max_depth: usize) -> Option<Point> {
        let moves = self.moves(0, self.threat_to_block(0));
        // In renju every blocking cell may be banned to black, who must still play somewhere.
        let Some(&(mut best)) = moves.first() else {
            return self.candidates(0, MOVES_PER_NODE).first().copied();
        };
        if moves.len() == 1 {
            return Some(best);
        }
        for depth in 1..=max_depth.min(self.board.empty_points()).min(MAX_PLY) {
            let Ok(score) = self.score(0, depth, -WIN, WIN) else { break };
            // If every move loses, this is the one that loses latest.
            best = self.transpositions.get(&self.board.key).map_or(best, |known| known.best);
            if score.abs() > WIN / 2 {
                break;
            }
        }
        Some(best)
    }

    /// Evaluates the position at `ply` for the bot's side. A search favours whoever moved last, so
    /// this averages the two deepest searches that finished.
    pub(super) fn estimate(&mut self, ply: usize, max_depth: usize) -> i32 {
        self.transpositions.clear();
        let mut scores = [self.board.score; 2];
        for depth in 1..=max_depth {
            let Ok(score) = self.score(ply, depth, -WIN, WIN) else { break };
            scores = [scores[1], score];
        }
        scores[0].midpoint(scores[1])
    }

    /// The estimate once the bot's side has marked `point`.
    pub(super) fn estimate_after(&mut self, point: Point, max_depth: usize) -> i32 {
        let undo = self.board.place(point, self.position.order[0]);
        let estimate = self.estimate(1, max_depth);
        self.board.take_back(point, undo);
        estimate
    }

    /// Alpha-beta: the bot's score for the position at `ply`. It is exact only between `low` and `high`.
    fn score(&mut self, ply: usize, depth: usize, low: i32, high: i32) -> Result<i32, Stopped> {
        self.count_work()?;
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
        let mut moves = self.moves(ply, threat);
        if let Some(index) = known.and_then(|known| moves.iter().position(|&p| p == known.best)) {
            moves[..=index].rotate_right(1);
        }
        let Some(&(mut best)) = moves.first() else {
            // No moves: if there is a threat, every block is banned, and the side to move loses.
            let loss = WIN - (ply + 2) as i32;
            return Ok(threat.map_or(self.board.score, |_| if is_ours { -loss } else { loss }));
        };

        // A forced move costs no depth, so a chain of threats is followed to its end.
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

    fn moves(&mut self, ply: usize, threat: Option<Threat>) -> Vec<Point> {
        match threat {
            Some(threat) => {
                self.board.allowed(self.position.turn(ply).0, self.board.points_to_fill(threat))
            }
            None => self.candidates(ply, MOVES_PER_NODE),
        }
    }

    /// The `count` highest-priority points, without those that are banned to the side to move.
    pub(super) fn candidates(&mut self, ply: usize, count: usize) -> Vec<Point> {
        self.board.allowed(self.position.turn(ply).0, self.board.top_points(count))
    }

    /// The quickest line that the side to move can finish in this turn.
    fn win(&self, ply: usize) -> Option<Threat> {
        let (side, marks_left) = self.position.turn(ply);
        let wins = self.board.threats().filter(|t| t.side == side && t.cost <= marks_left);
        wins.min_by_key(|threat| threat.cost)
    }

    /// The threat that the side to move must block first. The bot's opponents never block each other.
    fn threat_to_block(&self, ply: usize) -> Option<Threat> {
        let (order, (side, _)) = (&self.position.order, self.position.turn(ply));
        let against = self.board.threats().filter(|t| (t.side == order[0]) != (side == order[0]));
        // A side that is out has no place in the order, and threatens nobody.
        let soon = against.filter_map(|t| Some((order.iter().position(|&s| s == t.side)?, t)));
        soon.min_by_key(|&(wait, threat)| (wait, threat.cost)).map(|(_, threat)| threat)
    }

    fn count_work(&mut self) -> Result<(), Stopped> {
        self.work += self.board.len();
        if self.work < WORK_PER_POLL {
            return Ok(());
        }
        self.work = 0;
        if (self.should_stop)() { Err(Stopped) } else { Ok(()) }
    }
}
