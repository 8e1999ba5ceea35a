//! Collects the rooms' measurements, as totals and as a timeline.

use std::mem;
use std::sync::{Mutex, MutexGuard};
use std::time::Duration;

use cpu_time::ProcessTime;
use hdrhistogram::Histogram;
use serde::Serialize;
use tokio::time::Instant;

/// The precision of the latency histograms. Two digits make them accurate to 1%.
const SIGNIFICANT_DIGITS: u8 = 2;
/// How many separately locked sets of counters the rooms are spread over, to reduce lock contention.
const SHARDS: usize = 32;

/// How many games, moves and other events the tester has counted.
#[derive(Clone, Copy, Default, Serialize)]
pub(crate) struct Counts {
    /// Finished games.
    pub(crate) games: u64,
    pub(crate) moves: u64,
    /// How many copies of moves the clients received and checked.
    pub(crate) deliveries: u64,
    /// Moves that the server correctly refused, because another player took the cell or ended the game first.
    pub(crate) refusals: u64,
    pub(crate) resumes: u64,
    pub(crate) bot_moves: u64,
}

/// Latency percentiles, in milliseconds.
#[derive(Clone, Copy, Serialize)]
pub(crate) struct Latency {
    pub(crate) p50: f64,
    pub(crate) p90: f64,
    pub(crate) p99: f64,
    pub(crate) p999: f64,
    pub(crate) max: f64,
}

impl Latency {
    fn from_histogram(micros: &Histogram<u64>) -> Option<Self> {
        let [p50, p90, p99, p999, max] = [0.5, 0.9, 0.99, 0.999, 1.0]
            .map(|quantile| micros.value_at_quantile(quantile) as f64 / 1000.0);
        (!micros.is_empty()).then_some(Self { p50, p90, p99, p999, max })
    }
}

/// Counters and latency histograms. Several rooms write to each `Tally`.
pub(crate) struct Tally {
    pub(crate) counts: Counts,
    latencies: Histogram<u64>,
    waits: Histogram<u64>,
}

impl Default for Tally {
    fn default() -> Self {
        let micros = || Histogram::new(SIGNIFICANT_DIGITS).expect("the precision is valid");
        Self { counts: Counts::default(), latencies: micros(), waits: micros() }
    }
}

impl Tally {
    pub(crate) fn record_latency(&mut self, latency: Duration) {
        self.latencies.record(latency.as_micros() as u64).expect("the histogram grows to fit");
    }

    /// Records how long the tester waited for an opponent, for a bot's move, or for a game to reach the feed.
    pub(crate) fn record_wait(&mut self, wait: Duration) {
        self.waits.record(wait.as_micros() as u64).expect("the histogram grows to fit");
    }

    /// Adds the counters and histograms of `other` to these.
    fn add(&mut self, other: &Self) {
        let Counts { games, moves, deliveries, refusals, resumes, bot_moves } = other.counts;
        self.counts.games += games;
        self.counts.moves += moves;
        self.counts.deliveries += deliveries;
        self.counts.refusals += refusals;
        self.counts.resumes += resumes;
        self.counts.bot_moves += bot_moves;
        self.latencies.add(&other.latencies).expect("the histogram grows to fit");
        self.waits.add(&other.waits).expect("the histogram grows to fit");
    }
}

/// The measurements of all rooms, split into shards to reduce lock contention.
#[derive(Default)]
pub(crate) struct Meter([Mutex<Tally>; SHARDS]);

impl Meter {
    /// Locks and returns the counters and latency histograms that `room` writes to.
    pub(crate) fn tally(&self, room: usize) -> MutexGuard<'_, Tally> {
        self.0[room % SHARDS].lock().expect("nothing panics while tallying")
    }

    /// Returns all rooms' counters and histograms added together, and clears them.
    fn take(&self) -> Tally {
        let mut sum = Tally::default();
        (0..SHARDS).for_each(|shard| sum.add(&mem::take(&mut self.tally(shard))));
        sum
    }
}

/// One point of the timeline, which covers a short slice of the run.
#[derive(Clone, Copy, Serialize)]
pub(crate) struct Sample {
    /// Seconds from the start of measuring to the end of this slice.
    pub(crate) seconds: f64,
    pub(crate) moves_per_second: f64,
    pub(crate) latency_ms: Option<Latency>,
}

/// A whole run's rates, latencies, counts and timeline.
#[derive(Default, Serialize)]
pub(crate) struct Measurement {
    #[serde(flatten)]
    pub(crate) figures: Figures,
    #[serde(flatten)]
    pub(crate) counts: Counts,
    /// The time spent waiting for an opponent, a bot's move or the feed. `None` in scenarios with no such wait.
    pub(crate) wait_ms: Option<Latency>,
    pub(crate) timeline: Vec<Sample>,
}

/// The move rate, latency and CPU use over one period of the run.
#[derive(Clone, Copy, Default, Serialize)]
pub(crate) struct Figures {
    pub(crate) seconds: f64,
    pub(crate) moves_per_second: f64,
    pub(crate) latency_ms: Option<Latency>,
    /// How many cores the tester itself used, on average.
    pub(crate) tester_cores: f64,
}

/// The measurements of one period: the whole run, the current rate step, or the current point of the timeline.
struct Window {
    start: Instant,
    cpu: ProcessTime,
    tally: Tally,
}

impl Window {
    fn new(start: Instant) -> Self {
        Self { start, cpu: ProcessTime::now(), tally: Tally::default() }
    }

    /// Returns the figures for the period so far, and begins a new, empty period.
    fn restart(&mut self) -> Figures {
        let Self { start, cpu, tally } = mem::replace(self, Self::new(Instant::now()));
        let seconds = start.elapsed().as_secs_f64();
        Figures {
            seconds,
            moves_per_second: per_second(tally.counts.moves as f64, seconds),
            latency_ms: Latency::from_histogram(&tally.latencies),
            tester_cores: per_second(cpu.elapsed().as_secs_f64(), seconds),
        }
    }
}

/// Returns a rate, or zero if no time was measured.
pub(crate) fn per_second(amount: f64, seconds: f64) -> f64 {
    if seconds > 0.0 { amount / seconds } else { 0.0 }
}

/// Accumulates a run's totals and timeline while the run is being measured.
pub(crate) struct Recording {
    meter: &'static Meter,
    total: Window,
    step: Window,
    slice: Window,
    timeline: Vec<Sample>,
}

impl Recording {
    /// Begins measuring at `start`, and discards whatever the meter counted during the ramp-up.
    pub(crate) fn new(meter: &'static Meter, start: Instant) -> Self {
        meter.take();
        let [total, step, slice] = [start; 3].map(Window::new);
        Self { meter, total, step, slice, timeline: Vec::new() }
    }

    pub(crate) fn games_finished(&self) -> u64 {
        self.total.tally.counts.games
    }

    /// Adds a point to the timeline for the time since the previous point, and returns the new point.
    pub(crate) fn sample(&mut self) -> Sample {
        self.collect_from_all_rooms();
        let Figures { moves_per_second, latency_ms, .. } = self.slice.restart();
        let seconds = self.total.start.elapsed().as_secs_f64();
        *self.timeline.push_mut(Sample { seconds, moves_per_second, latency_ms })
    }

    /// Returns the rate and latency measured at the current target rate of a `--step` run, and resets them.
    pub(crate) fn end_step(&mut self) -> Figures {
        self.collect_from_all_rooms();
        self.step.restart()
    }

    /// Returns the totals. Moves made since the timeline's last point count in the totals, but add no point.
    pub(crate) fn finish(mut self) -> Measurement {
        self.collect_from_all_rooms();
        Measurement {
            counts: self.total.tally.counts,
            wait_ms: Latency::from_histogram(&self.total.tally.waits),
            figures: self.total.restart(),
            timeline: self.timeline,
        }
    }

    fn collect_from_all_rooms(&mut self) {
        let fresh = self.meter.take();
        for window in [&mut self.total, &mut self.step, &mut self.slice] {
            window.tally.add(&fresh);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn record_moves(meter: &Meter, room: usize, moves: u64, micros: u64) {
        let mut tally = meter.tally(room);
        tally.counts.moves += moves;
        (0..moves).for_each(|_| tally.record_latency(Duration::from_micros(micros)));
    }

    #[test]
    fn a_recording_sums_rooms_and_slices_but_not_the_ramp_up() {
        let meter = Box::leak(Box::default());
        record_moves(meter, 0, 50, 9000);
        let mut recording = Recording::new(meter, Instant::now());
        record_moves(meter, 0, 90, 100);
        assert_eq!(recording.sample().latency_ms.unwrap().max, 0.1);
        assert!(recording.sample().latency_ms.is_none());
        record_moves(meter, 1, 9, 200);
        record_moves(meter, 1000, 1, 250);

        let total = recording.finish();
        let Latency { p50, p99, max, .. } = total.figures.latency_ms.unwrap();
        assert_eq!((total.counts.moves, p50, p99, max), (100, 0.1, 0.2, 0.25));
    }
}
