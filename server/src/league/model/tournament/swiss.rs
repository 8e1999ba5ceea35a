//! Pairs a round of a Swiss, as the cheapest way to match everyone with someone.

use std::cmp::Reverse;

use integer_blossom::min_weight_perfect_matching;

use super::schedule::Pairs;

/// Each kind of cost outweighs any round's total of the next kind.
const TIER: i128 = 1 << 32;

#[derive(Clone, Debug, Default)]
pub(super) struct Player {
    pub(super) entrant: usize,
    pub(super) points: u32,
    /// One for each game.
    pub(super) opponents: Vec<usize>,
    pub(super) byes: u32,
    /// How many more games they have opened than not, and 1 or -1 for their last.
    pub(super) openings: i32,
    pub(super) last_opening: i32,
}

/// What is bad about a game or a bye, the worst kind first.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Cost {
    pub(super) repeats: u32,
    /// Squared, so that two small gaps are better than one large one.
    pub(super) gap: u32,
    pub(super) unevenness: u32,
}

fn in_seat_order<'a>(a: &'a Player, b: &'a Player) -> [&'a Player; 2] {
    let claim = |player: &Player| {
        (player.openings, player.last_opening, Reverse(player.points), player.entrant)
    };
    if claim(a) <= claim(b) { [a, b] } else { [b, a] }
}

impl Cost {
    pub(super) fn of_game(a: &Player, b: &Player) -> Self {
        let [first, second] = in_seat_order(a, b);
        Self {
            repeats: a.opponents.iter().filter(|&&other| other == b.entrant).count() as u32,
            gap: a.points.abs_diff(b.points).pow(2),
            unevenness: ((first.openings + 1).pow(2) + (second.openings - 1).pow(2)).unsigned_abs(),
        }
    }

    /// A bye is like a game against the lowest score.
    pub(super) fn of_bye(player: &Player, field: &[Player]) -> Self {
        let lowest = field.iter().map(|other| other.points).fold(player.points, u32::min);
        Self {
            repeats: player.byes,
            gap: (player.points - lowest).pow(2),
            unevenness: player.openings.pow(2).unsigned_abs(),
        }
    }

    fn weight(self) -> i128 {
        let [repeats, gap, unevenness] = [self.repeats, self.gap, self.unevenness].map(i128::from);
        (repeats * TIER + gap) * TIER + unevenness
    }
}

/// The games come with the highest scores first.
pub(super) fn pair(field: &[Player]) -> Pairs {
    // In an odd field, one more node stands for the bye.
    let nodes = field.len().next_multiple_of(2);
    let weight = |a: usize, b: usize| match field.get(b) {
        Some(b) => Cost::of_game(&field[a], b).weight() * TIER,
        // Where all else is equal, the bye goes to the latest entrant.
        None => Cost::of_bye(&field[a], field).weight() * TIER + (b - a) as i128,
    };
    // A square matrix, of which only the part above the diagonal is read.
    let mut weights = vec![0; nodes * nodes];
    for (a, b) in (0..nodes).flat_map(|b| (0..b).map(move |a| (a, b))) {
        weights[a * nodes + b] = weight(a, b);
    }
    let partners = min_weight_perfect_matching(&weights, nodes);

    let (mut games, mut bye) = (Vec::new(), None);
    for (a, b) in partners.into_iter().enumerate().filter(|(a, b)| a < b) {
        match (&field[a], field.get(b)) {
            (a, Some(b)) => games.push(in_seat_order(a, b)),
            (alone, None) => bye = Some(alone.entrant),
        }
    }
    games.sort_by_key(|[a, b]| (Reverse((a.points.max(b.points), a.points + b.points)), a.entrant));
    (games.into_iter().map(|game| game.map(|player| player.entrant)).collect(), bye)
}
