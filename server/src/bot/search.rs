//! Looks ahead: alpha-beta, a mark deeper each time, with the bot's side against all the others.

use foldhash::{HashMap, HashMapExt};

use super::board::{Board, Point, Threat};
use super::position::Position;

/// The score of a win, less the marks that it takes. Those of windows stay far below half of it.
const WIN: i32 = 1 << 30;
/// How many moves are tried in a position.
const WIDTH: usize = 12;
/// Forced moves are followed no further than this many marks from the start.
const MAX_PLY: usize = 64;
/// The work between two questions whether to stop, counted as the points in view for each position.
/// It is enough to solve 3×3, so no hurry makes a bot lose there.
const WORK_PER_POLL: usize = 1 << 15;

pub(super) struct Search<'a> {
    board: Board,
    position: &'a Position,
    /// The transposition table. The marks tell whose turn it is, so they are the whole key.
    known: HashMap<u64, Known>,
    work: usize,
    should_stop: &'a mut dyn FnMut() -> bool,
}

/// What a search of `depth` marks found out about a position.
#[derive(Clone, Copy)]
struct Known {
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
        Self { board, position, known: HashMap::new(), work: 0, should_stop }
    }

    pub(super) fn board(&self) -> &Board {
        &self.board
    }

    /// A mark that wins, or leads to a win later in this turn.
    pub(super) fn winning_move(&self) -> Option<Point> {
        self.board.answers(self.win(0)?).first().copied()
    }

    pub(super) fn must_block(&self) -> bool {
        self.danger(0).is_some()
    }

    /// The best move found by the deepest search that there was time to finish.
    pub(super) fn best_move(&mut self, max_depth: usize) -> Option<Point> {
        let moves = self.moves(0, self.danger(0));
        // Black may be unable to block, and has to play somewhere.
        let Some(&(mut best)) = moves.first() else {
            return self.promising(0, WIDTH).first().copied();
        };
        if moves.len() == 1 {
            return Some(best);
        }
        for depth in 1..=max_depth.min(self.board.empty_points()).min(MAX_PLY) {
            let Ok(score) = self.score(0, depth, -WIN, WIN) else { break };
            // If all is lost, this is the move that holds out longest.
            best = self.known.get(&self.board.key()).map_or(best, |known| known.best);
            if score.abs() > WIN / 2 {
                break;
            }
        }
        Some(best)
    }

    /// How far ahead the bot's side is, `ply` marks on. Whoever moved last looks better than they are,
    /// so this takes the mean of the two deepest searches that there was time for.
    pub(super) fn estimate(&mut self, ply: usize, max_depth: usize) -> i32 {
        self.known.clear();
        let mut scores = [self.board.score(); 2];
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

    /// The worth to the bot of the position `ply` marks on, as far as it lies between the bounds.
    fn score(&mut self, ply: usize, depth: usize, low: i32, high: i32) -> Result<i32, Stopped> {
        self.count_work()?;
        let (side, _) = self.position.turn(ply);
        let is_ours = side == self.position.order[0];
        if let Some(win) = self.win(ply) {
            let score = WIN - (ply + win.cost) as i32;
            return Ok(if is_ours { score } else { -score });
        }
        let danger = self.danger(ply);
        if (depth == 0 && danger.is_none()) || ply == MAX_PLY {
            return Ok(self.board.score());
        }

        let known = self.known.get(&self.board.key()).copied();
        match known.filter(|known| known.depth >= depth) {
            Some(Known { at_least, at_most, .. }) if at_least >= high || at_least == at_most => {
                return Ok(at_least);
            }
            Some(Known { at_most, .. }) if at_most <= low => return Ok(at_most),
            _ => {}
        }
        let mut moves = self.moves(ply, danger);
        if let Some(index) = known.and_then(|known| moves.iter().position(|&p| p == known.best)) {
            moves[..=index].rotate_right(1);
        }
        let Some(&(mut best)) = moves.first() else {
            // With a threat to answer, the only answer is banned.
            let loss = WIN - (ply + 2) as i32;
            return Ok(danger.map_or(self.board.score(), |_| if is_ours { -loss } else { loss }));
        };

        // A forced move costs no depth, so a chain of threats is followed to its end.
        let next_depth = if danger.is_some() { depth } else { depth - 1 };
        let (mut alpha, mut beta) = (low, high);
        let mut best_score = if is_ours { -WIN } else { WIN };
        for point in moves {
            let undo = self.board.place(point, side);
            let score = self.score(ply + 1, next_depth, alpha, beta);
            self.board.take_back(point, undo);
            let score = score?;
            if is_ours && score > best_score {
                (best, best_score, alpha) = (point, score, alpha.max(score));
            } else if !is_ours && score < best_score {
                (best, best_score, beta) = (point, score, beta.min(score));
            }
            if alpha >= beta {
                break;
            }
        }
        let at_least = if best_score > low { best_score } else { -WIN };
        let at_most = if best_score < high { best_score } else { WIN };
        self.known.insert(self.board.key(), Known { depth, at_least, at_most, best });
        Ok(best_score)
    }

    fn moves(&mut self, ply: usize, danger: Option<Threat>) -> Vec<Point> {
        match danger {
            Some(threat) => {
                self.board.allowed(self.position.turn(ply).0, self.board.answers(threat))
            }
            None => self.promising(ply, WIDTH),
        }
    }

    /// Those of the `count` points that matter most which the side on turn may mark.
    pub(super) fn promising(&mut self, ply: usize, count: usize) -> Vec<Point> {
        self.board.allowed(self.position.turn(ply).0, self.board.hottest(count))
    }

    /// The quickest line that the side on turn can finish in this turn.
    fn win(&self, ply: usize) -> Option<Threat> {
        let (side, marks_left) = self.position.turn(ply);
        let wins = self.board.threats().filter(|t| t.side == side && t.cost <= marks_left);
        wins.min_by_key(|threat| threat.cost)
    }

    /// The line that the side on turn must stop first. The others never stand in each other's way.
    fn danger(&self, ply: usize) -> Option<Threat> {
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
