//! Pairs a Swiss round: says which games and byes are allowed, and what each one costs.

use std::cmp::Reverse;

use rand::prelude::*;

use super::matching::Graph;
use super::schedule::RoundPairs;

/// The multiplier that makes each kind of penalty outweigh all the less important kinds of a whole round.
const PENALTY_SCALE: i128 = 1 << 21;

/// What pairing needs to know about an entrant who is still playing.
#[derive(Clone, Debug, Default)]
pub(super) struct Player {
    pub(super) entrant: usize,
    pub(super) points: u32,
    /// The player's rating in a rated tournament, and otherwise 0.
    pub(super) rating: i32,
    /// The entrants whom the player has played against. A forfeit does not count.
    pub(super) opponents: Vec<usize>,
    /// For each game that the player has played: 1 if they moved first, and -1 if second.
    pub(super) colours: Vec<i32>,
    /// Whether the player has had a bye or a win by forfeit.
    pub(super) has_had_bye: bool,
    pub(super) missed_last_game: bool,
}

/// The penalties for a proposed game or bye, the most important first.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
struct Penalties {
    /// How many of the players would have the same colour for a third game in a row.
    colour_runs: u32,
    /// 1 if the bye would give a point to someone who seems to have gone home.
    bye_for_absentee: u32,
    /// The difference between the players' scores, squared so that two small gaps cost less than one large gap.
    score_gap: u32,
    colour_imbalance: u32,
    /// How far the pairing is from the usual one by rank: top half against bottom half, and the bye to the last.
    rank_offset: u32,
}

impl Penalties {
    /// Returns the penalties for the colours of a game in which `first` moves first.
    fn of_colours(first: &Player, second: &Player) -> Self {
        let mut penalties = Self::default();
        for (Player { colours, .. }, colour) in [(first, 1), (second, -1)] {
            let balance = colours.iter().sum::<i32>();
            penalties.colour_runs += u32::from(colours.ends_with(&[colour, colour]));
            // The player's imbalance is counted from its best case, so that a bye has none.
            let worsens = u32::from(balance * colour > 0) * balance.unsigned_abs();
            penalties.colour_imbalance += 2 * worsens + u32::from(colours.ends_with(&[colour]));
        }
        penalties
    }

    /// Returns the penalties for a game between the players at ranks `a` and `b`, with the better colours.
    fn of_game(ranked: &[Player], a: usize, b: usize) -> Self {
        let (higher, lower) = (&ranked[a], &ranked[b]);
        let with_more = ranked.partition_point(|it| it.points > higher.points);
        let with_as_many = ranked.partition_point(|it| it.points >= higher.points) - with_more;
        Self {
            score_gap: (higher.points - lower.points).pow(2),
            rank_offset: (b - a).abs_diff(with_as_many / 2) as u32,
            ..Self::of_colours(higher, lower).min(Self::of_colours(lower, higher))
        }
    }

    /// Returns the penalties for giving the bye to the player at `rank`, as for a game against the last player.
    fn of_bye(ranked: &[Player], rank: usize) -> Self {
        let last = ranked.len() - 1;
        Self {
            bye_for_absentee: ranked[rank].missed_last_game.into(),
            score_gap: (ranked[rank].points - ranked[last].points).pow(2),
            rank_offset: ((last - rank) * ranked.len()) as u32,
            ..Self::default()
        }
    }

    fn total(self) -> i128 {
        let Self { colour_runs, bye_for_absentee, score_gap, colour_imbalance, rank_offset } = self;
        let kinds = [colour_runs, bye_for_absentee, score_gap, colour_imbalance, rank_offset];
        kinds.into_iter().fold(0, |total, kind| total * PENALTY_SCALE + i128::from(kind))
    }
}

/// Builds the graph of the allowed games. An odd number of players gets one more node, which stands for the bye.
fn allowed_games(players: &[Player], cost: impl Fn(usize, usize) -> i128) -> Graph {
    Graph::new(players.len().next_multiple_of(2), |a, b| {
        let is_repeat = match players.get(b) {
            Some(other) => players[a].opponents.contains(&other.entrant),
            None => players[a].has_had_bye,
        };
        (!is_repeat).then(|| cost(a, b))
    })
}

/// Whether the players can be paired for `rounds` more rounds however those rounds are paired, byes aside. By
/// Dirac's theorem, that holds while everyone has yet to meet half of the others.
fn has_spare_opponents(players: &[Player], rounds: usize) -> bool {
    players.iter().all(|player| players.len() > 2 * (player.opponents.len() + rounds))
}

/// Whether the players can be paired for another round, with no repeated game and no second bye.
pub(super) fn can_pair(players: &[Player]) -> bool {
    match players.len() {
        0 | 1 => false,
        count if has_spare_opponents(players, 1) => {
            count.is_multiple_of(2) || players.iter().any(|player| !player.has_had_bye)
        }
        _ => allowed_games(players, |_, _| 0).cheapest().is_some(),
    }
}

/// Pairs the first of `rounds` remaining rounds, if that is possible. The leaders' games come first.
pub(super) fn pair(
    mut players: Vec<Player>,
    rounds: usize,
    rng: &mut impl Rng,
) -> Option<RoundPairs> {
    // Rank the players by points, then by rating, and then by lot.
    players.shuffle(rng);
    players.sort_by_key(|player| Reverse((player.points, player.rating)));
    let graph = allowed_games(&players, |a, b| match b < players.len() {
        true => Penalties::of_game(&players, a, b).total(),
        false => Penalties::of_bye(&players, a).total(),
    });
    let pairs = match has_spare_opponents(&players, rounds) {
        true => graph.cheapest()?.1,
        false => graph.cheapest_first_of(rounds, rng)?,
    };

    let (mut games, mut bye) = (Vec::new(), None);
    // Where either order is as good, the higher-ranked player moves first on every other board.
    let mut higher_opens = rng.random::<bool>();
    for [a, b] in pairs {
        let (higher, Some(lower)) = (&players[a], players.get(b)) else {
            bye = Some(players[a].entrant);
            continue;
        };
        let (first, second) = if higher_opens { (higher, lower) } else { (lower, higher) };
        let must_swap = Penalties::of_colours(second, first) < Penalties::of_colours(first, second);
        games.push(if must_swap { [second, first] } else { [first, second] }.map(|it| it.entrant));
        higher_opens = !higher_opens;
    }
    Some((games, bye))
}
