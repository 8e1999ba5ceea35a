//! Round robins by the circle method: everyone meets once, and opens as near half the time as can be.

use super::schedule::Pairs;

/// With an odd number of entrants, each has one bye.
pub(super) fn round_count(entrants: usize) -> usize {
    entrants.next_multiple_of(2) - 1
}

/// All but the last of an even field stand in a circle. Each round's pivot meets that last one, or
/// has the bye, and those at equal distances on its two sides meet each other.
pub(super) fn pair(entrants: usize, pivot: usize) -> Pairs {
    let circle = round_count(entrants);
    let ordered =
        |[a, b]: [usize; 2], count: usize| if count.is_multiple_of(2) { [a, b] } else { [b, a] };
    let across = |distance| {
        ordered([(pivot + circle - distance) % circle, (pivot + distance) % circle], distance)
    };
    let with_last = (circle < entrants).then(|| ordered([pivot, circle], pivot));
    (
        with_last.into_iter().chain((1..=circle / 2).map(across)).collect(),
        with_last.is_none().then_some(pivot),
    )
}
