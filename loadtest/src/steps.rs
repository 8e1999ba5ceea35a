//! A rate that rises in steps: when its moves are due, and whether each step held.

use std::time::Duration;

use serde::Serialize;

use crate::meter::{Figures, Latency};

/// The share of a target rate that must be played for the rate to count as kept.
const MIN_SHARE_PLAYED: f64 = 0.95;

#[derive(Clone, Copy)]
pub(crate) struct Steps {
    /// Moves a second in the first step.
    pub(crate) first: u32,
    pub(crate) increment: u32,
    pub(crate) max: u32,
    pub(crate) length: Duration,
}

impl Steps {
    /// The rate of the `nth` step, counted from 0, if there is one.
    pub(crate) fn rate(&self, nth: usize) -> Option<u32> {
        let rate = self.increment.checked_mul(nth.try_into().ok()?)?.checked_add(self.first)?;
        (rate <= self.max).then_some(rate)
    }

    /// Returns when a move is due, given when it would be due if the rate never rose.
    pub(crate) fn due_time(&self, at_first_rate: Duration) -> Duration {
        let mut rate = f64::from(self.first);
        let mut moves = at_first_rate.as_secs_f64() * rate;
        let mut start = Duration::ZERO;
        while moves > rate * self.length.as_secs_f64() {
            moves -= rate * self.length.as_secs_f64();
            start += self.length;
            rate = (rate + f64::from(self.increment)).min(self.max.into());
        }
        start + Duration::from_secs_f64(moves / rate)
    }
}

#[derive(Serialize)]
pub(crate) struct Step {
    pub(crate) target_rate: u32,
    pub(crate) moves_per_second: f64,
    pub(crate) latency_ms: Option<Latency>,
    pub(crate) tester_cores: f64,
    /// Why the step did not hold, or `None` if it did.
    pub(crate) missed: Option<String>,
}

impl Step {
    pub(crate) fn evaluate(target_rate: u32, figures: Figures, max_p99: Option<Duration>) -> Self {
        let Figures { seconds, moves_per_second, latency_ms, tester_cores } = figures;
        let missed = match keeps_up(target_rate, moves_per_second, seconds) {
            true => {
                latency_ms.zip(max_p99).and_then(|(latency, max)| latency.missed_threshold(max))
            }
            false => Some(format!("only {moves_per_second:.0} moves a second were played")),
        };
        Self { target_rate, moves_per_second, latency_ms, tester_cores, missed }
    }
}

/// Whether a `rate` that was measured over `seconds` is close enough to the `target`.
pub(crate) fn keeps_up(target: u32, rate: f64, seconds: f64) -> bool {
    // One move is forgiven, since it may fall just outside a short run.
    rate >= MIN_SHARE_PLAYED * f64::from(target) - 1.0 / seconds
}

#[cfg(test)]
mod tests {
    use super::*;

    const STEPS: Steps =
        Steps { first: 10, increment: 30, max: 99, length: Duration::from_secs(2) };

    #[test]
    fn each_step_has_its_rates_worth_of_moves() {
        let mut due = [0; 3];
        for nth in 0..240 {
            let flat = Duration::from_millis(nth * 100 + 50);
            due[STEPS.due_time(flat).as_secs() as usize / 2] += 1;
        }
        assert_eq!(due, [20, 80, 140]);
        assert_eq!([0, 2, 3].map(|nth| STEPS.rate(nth)), [Some(10), Some(70), None]);
    }

    #[test]
    fn a_step_holds_if_it_keeps_its_rate_and_its_latency() {
        let missed = |moves_per_second, p99| {
            let latency_ms = Some(Latency { p50: 0.0, p90: 0.0, p99, p999: p99, max: p99 });
            let figures =
                Figures { seconds: 10.0, moves_per_second, latency_ms, tester_cores: 0.0 };
            Step::evaluate(100, figures, Some(Duration::from_millis(5))).missed
        };
        assert_eq!(missed(99.0, 5.0), None);
        assert!(missed(90.0, 5.0).unwrap().contains("only 90 moves"));
        assert!(missed(99.0, 5.1).unwrap().contains("--max-p99"));
    }
}
