//! Pairs a round robin by the circle method. Every two entrants meet once, and each moves first about half the
//! time.

use super::schedule::RoundPairs;

/// Returns the number of rounds. An odd number of entrants needs as many rounds, because each sits out once.
pub(super) fn round_count(entrants: usize) -> usize {
    entrants.next_multiple_of(2) - 1
}

/// Pairs one round. The entrants are arranged in a circle; if their number is even, the last entrant stays
/// outside it. The entrant at `pivot` plays the outside entrant, or else has the bye. Entrants at equal
/// distances on either side of the pivot play each other.
pub(super) fn pair(entrants: usize, pivot: usize) -> RoundPairs {
    let circle = round_count(entrants);
    let ordered =
        |[a, b]: [usize; 2], count: usize| if count.is_multiple_of(2) { [a, b] } else { [b, a] };
    let across = |distance| {
        ordered([(pivot + circle - distance) % circle, (pivot + distance) % circle], distance)
    };
    let with_last = (circle < entrants).then(|| ordered([pivot, circle], pivot));
    let games = with_last.into_iter().chain((1..=circle / 2).map(across)).collect();
    (games, with_last.is_none().then_some(pivot))
}
