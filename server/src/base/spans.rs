//! Sets of time intervals.

use std::ops::Range;
use std::time::Duration;

use inarow_protocol::Timestamp;
use serde::{Deserialize, Serialize};

pub(crate) type Span = Range<Timestamp>;

const MAX_SPANS: usize = 128;

/// Sorted intervals that neither overlap nor touch. The JSON form is `[[start, end], …]`.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, derive_more::IntoIterator)]
#[serde(from = "Vec<[Timestamp; 2]>", into = "Vec<[Timestamp; 2]>")]
pub(crate) struct Spans(Vec<Span>);

fn length(span: &Span) -> Duration {
    span.end.since(span.start)
}

/// The part of `span` that lies in `period`, which may be empty.
pub(crate) fn clip(span: &Span, period: &Span) -> Span {
    span.start.max(period.start)..span.end.min(period.end)
}

impl Spans {
    /// Adds a span, merging it with any that it overlaps or touches.
    pub(crate) fn add(&mut self, mut span: Span) {
        if span.is_empty() {
            return;
        }
        let first = self.0.partition_point(|known| known.end < span.start);
        let end = self.0.partition_point(|known| known.start <= span.end);
        for touched in self.0.drain(first..end) {
            span = span.start.min(touched.start)..span.end.max(touched.end);
        }
        self.0.insert(first, span);
        if self.0.len() > MAX_SPANS {
            self.compact();
        }
    }

    /// Shortens the list by one, keeping the total duration: the shortest of the older spans is moved later
    /// in time to join the next span.
    fn compact(&mut self) {
        let shortest = (0..MAX_SPANS / 2).min_by_key(|&index| length(&self.0[index])).unwrap_or(0);
        let moved = self.0.remove(shortest);
        let next = &mut self.0[shortest];
        next.start = moved.start + next.start.since(moved.end);
    }

    /// The parts of these spans that lie in `period`.
    pub(crate) fn within(&self, period: &Span) -> Self {
        if !self.reaches(period.start) {
            return Self::default();
        }
        let first = self.0.partition_point(|span| span.end <= period.start);
        self.0[first..].iter().map(|span| clip(span, period)).collect()
    }

    pub(crate) fn total(&self) -> Duration {
        self.0.iter().map(length).sum()
    }

    /// Whether the last span ends at or after `time`.
    pub(crate) fn reaches(&self, time: Timestamp) -> bool {
        self.0.last().is_some_and(|span| span.end >= time)
    }
}

impl Extend<Span> for Spans {
    fn extend<I: IntoIterator<Item = Span>>(&mut self, spans: I) {
        spans.into_iter().for_each(|span| self.add(span));
    }
}

impl FromIterator<Span> for Spans {
    fn from_iter<I: IntoIterator<Item = Span>>(spans: I) -> Self {
        let mut all = Self::default();
        all.extend(spans);
        all
    }
}

impl From<Vec<[Timestamp; 2]>> for Spans {
    fn from(pairs: Vec<[Timestamp; 2]>) -> Self {
        pairs.into_iter().map(|[start, end]| start..end).collect()
    }
}

impl From<Spans> for Vec<[Timestamp; 2]> {
    fn from(spans: Spans) -> Self {
        spans.into_iter().map(|span| [span.start, span.end]).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn span((start, end): (u64, u64)) -> Span {
        Timestamp(start)..Timestamp(end)
    }

    fn total_ms(spans: &Spans, period: (u64, u64)) -> u128 {
        spans.within(&span(period)).total().as_millis()
    }

    #[test]
    fn time_counts_once_however_it_is_added() {
        for added in [
            &[(1, 5)][..],
            &[(1, 5), (1, 5), (7, 7), (9, 8)],
            &[(1, 4), (2, 5)],
            &[(1, 3), (6, 8), (1, 3)],
            &[(6, 8), (1, 3)],
            &[(2, 3), (4, 5), (1, 5)],
            &[(7, 20), (0, 2)],
        ] {
            let spans = added.iter().copied().map(span).collect();
            assert_eq!(total_ms(&spans, (0, 9)), 4, "{added:?}");
        }
    }

    #[test]
    fn a_great_many_spans_keep_their_total_and_the_latest_stay_exact() {
        let spans = Spans::from_iter((0..1000).map(|n| span((100 * n, 100 * n + 10))));
        assert_eq!(spans.0.len(), MAX_SPANS);
        assert_eq!(total_ms(&spans, (0, 100_000)), 10_000);
        assert_eq!(total_ms(&spans, (94_050, 100_000)), 590);
        for start in (0..94_000).step_by(1000) {
            assert!(total_ms(&spans, (start, 100_000)) >= (100_000 - u128::from(start)) / 10);
        }
    }
}
