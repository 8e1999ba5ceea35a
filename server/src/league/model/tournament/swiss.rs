//! Pairs a Swiss round, as a minimum-cost perfect matching of the players.

use std::cmp::Reverse;

use integer_blossom::min_weight_perfect_matching;

use super::schedule::RoundPairs;

/// The multiplier that makes each kind of pairing penalty outweigh all the less important kinds together.
const COST_SCALE: i128 = 1 << 32;

#[derive(Clone, Debug, Default)]
pub(super) struct Player {
    pub(super) entrant: usize,
    pub(super) points: u32,
    /// The entrant index of the opponent in each of the player's games so far.
    pub(super) opponents: Vec<usize>,
    pub(super) byes: u32,
    /// The number of games in which the player moved first, minus the number in which they moved second.
    pub(super) colour_balance: i32,
    /// 1 if the player moved first in their last game, and -1 if second.
    pub(super) last_colour: i32,
}

/// The penalties for a proposed game or bye, the most important first.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Cost {
    pub(super) repeats: u32,
    /// The difference between the players' scores, squared so that two small gaps cost less than one large gap.
    pub(super) score_gap: u32,
    pub(super) colour_imbalance: u32,
}

fn order_by_who_moves_first<'a>(a: &'a Player, b: &'a Player) -> [&'a Player; 2] {
    let priority = |player: &Player| {
        (player.colour_balance, player.last_colour, Reverse(player.points), player.entrant)
    };
    if priority(a) <= priority(b) { [a, b] } else { [b, a] }
}

impl Cost {
    pub(super) fn of_game(a: &Player, b: &Player) -> Self {
        let [first, second] = order_by_who_moves_first(a, b);
        let balances = [first.colour_balance + 1, second.colour_balance - 1];
        Self {
            repeats: a.opponents.iter().filter(|&&other| other == b.entrant).count() as u32,
            score_gap: a.points.abs_diff(b.points).pow(2),
            colour_imbalance: balances.map(|balance| balance.pow(2).unsigned_abs()).iter().sum(),
        }
    }

    /// Returns the penalties for giving `player` the bye, scored like a game against the lowest-scoring player.
    pub(super) fn of_bye(player: &Player, players: &[Player]) -> Self {
        let lowest = players.iter().map(|other| other.points).fold(player.points, u32::min);
        Self {
            repeats: player.byes,
            score_gap: (player.points - lowest).pow(2),
            colour_imbalance: player.colour_balance.pow(2).unsigned_abs(),
        }
    }

    fn total_penalty(self) -> i128 {
        let [repeats, score_gap, colour_imbalance] =
            [self.repeats, self.score_gap, self.colour_imbalance].map(i128::from);
        (repeats * COST_SCALE + score_gap) * COST_SCALE + colour_imbalance
    }
}

/// Pairs the players for one round. The games of the highest-scoring players come first.
pub(super) fn pair(players: &[Player]) -> RoundPairs {
    // With an odd number of players, add one dummy node to the graph. Its partner gets the bye.
    let nodes = players.len().next_multiple_of(2);
    let weight = |a: usize, b: usize| match players.get(b) {
        Some(b) => Cost::of_game(&players[a], b).total_penalty() * COST_SCALE,
        // The `b - a` term breaks ties, so that the bye goes to the player who entered last.
        None => Cost::of_bye(&players[a], players).total_penalty() * COST_SCALE + (b - a) as i128,
    };
    // `weights` is a square matrix, row by row. The matching algorithm reads only the part above the diagonal.
    let mut weights = vec![0; nodes * nodes];
    for (a, b) in (0..nodes).flat_map(|b| (0..b).map(move |a| (a, b))) {
        weights[a * nodes + b] = weight(a, b);
    }
    let partners = min_weight_perfect_matching(&weights, nodes);

    let (mut games, mut bye) = (Vec::new(), None);
    for (a, b) in partners.into_iter().enumerate().filter(|(a, b)| a < b) {
        match (&players[a], players.get(b)) {
            (a, Some(b)) => games.push(order_by_who_moves_first(a, b)),
            (alone, None) => bye = Some(alone.entrant),
        }
    }
    games.sort_by_key(|[a, b]| (Reverse((a.points.max(b.points), a.points + b.points)), a.entrant));
    (games.into_iter().map(|game| game.map(|player| player.entrant)).collect(), bye)
}
