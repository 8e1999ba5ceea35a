//! Finds the cheapest way to pair everyone off that still lets the later rounds be paired.
//!
//! A round is a perfect matching of a graph whose edges are the games that are still allowed. The cheapest
//! round can leave a graph with no perfect matching, so the rounds are tried in order of cost, until one
//! leaves room for the rest.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use integer_blossom::min_weight_perfect_matching;
use rand::prelude::*;

/// The cost of a pair that is not allowed. It exceeds the cost of any allowed round.
const FORBIDDEN: i128 = 1 << 115;
/// How many random schedules are tried for the later rounds. Finding the longest schedule exactly is NP-hard,
/// but even for a whole round robin, about one random schedule in three succeeds.
const SCHEDULE_ATTEMPTS: usize = 64;
/// How many of the cheapest rounds are tried, before settling for a round that is known to leave room.
const MAX_CANDIDATES: usize = 256;

/// Pairs of nodes that together cover every node once. The lower node of each pair comes first.
pub(super) type Matching = Vec<[usize; 2]>;

/// A graph with an even number of nodes, and a cost for each pair of them.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Graph {
    nodes: usize,
    /// A square matrix, row by row. Only the part above the diagonal is used.
    costs: Vec<i128>,
}

impl Graph {
    /// Builds a graph. `cost` is called with the lower node first, and returns `None` to forbid the pair.
    pub(super) fn new(nodes: usize, mut cost: impl FnMut(usize, usize) -> Option<i128>) -> Self {
        let mut costs = vec![FORBIDDEN; nodes * nodes];
        for (a, b) in (0..nodes).flat_map(|b| (0..b).map(move |a| (a, b))) {
            costs[a * nodes + b] = cost(a, b).unwrap_or(FORBIDDEN);
        }
        Self { nodes, costs }
    }

    fn cost(&self, [a, b]: [usize; 2]) -> Option<i128> {
        Some(self.costs[a * self.nodes + b]).filter(|cost| *cost != FORBIDDEN)
    }

    fn without(&self, pairs: &[[usize; 2]]) -> Self {
        let mut graph = self.clone();
        pairs.iter().for_each(|[a, b]| graph.costs[a * self.nodes + b] = FORBIDDEN);
        graph
    }

    /// Returns the graph in which the two nodes of `pair` can be paired only with each other.
    fn requiring(&self, pair: [usize; 2]) -> Self {
        let is_allowed = |a, b| [a, b] == pair || !(pair.contains(&a) || pair.contains(&b));
        Self::new(self.nodes, |a, b| self.cost([a, b]).filter(|_| is_allowed(a, b)))
    }

    /// Returns the cheapest perfect matching and its cost, or `None` if the graph has no perfect matching.
    pub(super) fn cheapest(&self) -> Option<(i128, Matching)> {
        let partners = min_weight_perfect_matching(&self.costs, self.nodes).into_iter().enumerate();
        let pairs = Vec::from_iter(partners.filter(|(a, b)| a < b).map(<[usize; 2]>::from));
        Some((pairs.iter().map(|pair| self.cost(*pair)).sum::<Option<i128>>()?, pairs))
    }

    /// Returns random rounds that share no pair, until there are `rounds` of them or no further one exists.
    fn random_schedule(&self, rounds: usize, rng: &mut impl Rng) -> Vec<Matching> {
        let random_cost = |a, b| self.cost([a, b]).map(|_| rng.random::<u16>().into());
        let mut graph = Self::new(self.nodes, random_cost);
        let next_round = |_| {
            let (_, round) = graph.cheapest()?;
            graph = graph.without(&round);
            Some(round)
        };
        (0..rounds).map_while(next_round).collect()
    }

    /// Returns the longest schedule that can be found, of up to `rounds` rounds that share no pair.
    fn longest_schedule(&self, rounds: usize, rng: &mut impl Rng) -> Vec<Matching> {
        let partners = |node: usize| {
            let pairs = (0..self.nodes).map(|other| [node.min(other), node.max(other)]);
            pairs.filter_map(|pair| self.cost(pair)).count()
        };
        let rounds = (0..self.nodes).map(partners).fold(rounds, usize::min);
        let mut longest = Vec::new();
        for _ in 0..SCHEDULE_ATTEMPTS {
            if longest.len() < rounds {
                longest =
                    std::cmp::max_by_key(longest, self.random_schedule(rounds, rng), Vec::len);
            }
        }
        longest
    }

    /// Returns the cheapest round after which the most further rounds can be paired, up to `rounds` in all.
    pub(super) fn cheapest_first_of(&self, rounds: usize, rng: &mut impl Rng) -> Option<Matching> {
        let mut schedule = self.longest_schedule(rounds, rng);
        let fallback = schedule.pop()?;
        let later_rounds = schedule.len();
        let candidate = |graph: Self| Some(Reverse((graph.cheapest()?, graph)));
        let mut candidates = BinaryHeap::from_iter(candidate(self.clone()));
        for _ in 0..MAX_CANDIDATES {
            let Some(Reverse(((_, round), mut graph))) = candidates.pop() else { break };
            if self.without(&round).longest_schedule(later_rounds, rng).len() == later_rounds {
                return Some(round);
            }
            // Lawler's method: split the graph's other matchings by the first pair of `round` that they lack.
            for pair in round {
                candidates.extend(candidate(graph.without(&[pair])));
                graph = graph.requiring(pair);
            }
        }
        Some(fallback)
    }
}
