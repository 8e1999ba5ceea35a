//! Measures a connection's round-trip time with WebSocket pings, which every client answers automatically.

use std::sync::atomic::{AtomicU32, Ordering};
use std::time::Duration;

use bytes::Bytes;
use inarow_protocol::Timestamp;
use parking_lot::Mutex;
use tokio::time::Instant;

use super::frame;

/// The payload of round-trip pings. It distinguishes their pongs from the pongs to other pings.
const PAYLOAD: &[u8] = b"rtt";
/// The round-trip time is the minimum of this many recent samples. The first samples are taken without pauses.
const SAMPLES: usize = 4;
/// After its first samples, a connection is measured no more often than this.
const REPEAT_AFTER: Duration = Duration::from_secs(1);

/// Measures a connection's network round-trip time with WebSocket pings.
#[derive(Default)]
pub(crate) struct RoundTrip {
    /// `None` unless the client plays in a timed game. It is boxed to keep all other connections small.
    measurement: Mutex<Option<Box<PingSamples>>>,
    /// The smallest recent round-trip time. It is outside the mutex because every timed move reads it.
    least_ms: AtomicU32,
}

struct PingSamples {
    /// When the unanswered ping was sent, if there is one.
    sent: Option<Instant>,
    repeat_at: Timestamp,
    /// The latest round-trip times, newest first.
    samples_ms: [Option<u32>; SAMPLES],
}

impl PingSamples {
    fn begin_timed_ping(&mut self) -> Bytes {
        self.sent = Some(Instant::now());
        frame::ping(PAYLOAD)
    }
}

impl RoundTrip {
    /// Starts measuring and returns the ping to send, unless measuring has already started.
    pub(crate) fn start(&self, now: Timestamp) -> Option<Bytes> {
        let mut measurement = self.measurement.lock();
        if measurement.is_some() {
            return None;
        }
        let new =
            PingSamples { sent: None, repeat_at: now + REPEAT_AFTER, samples_ms: [None; SAMPLES] };
        Some(measurement.insert(Box::new(new)).begin_timed_ping())
    }

    /// Returns a ping to send, if one is due. If the last ping is unanswered, the round-trip time is set to
    /// zero, because otherwise a client could keep a large lag allowance by never answering again.
    pub(crate) fn repeat(&self, now: Timestamp) -> Option<Bytes> {
        let mut guard = self.measurement.lock();
        let measurement = guard.as_mut().filter(|measurement| now >= measurement.repeat_at)?;
        measurement.repeat_at = now + REPEAT_AFTER;
        if measurement.sent.is_some() {
            self.least_ms.store(0, Ordering::Relaxed);
            return None;
        }
        Some(measurement.begin_timed_ping())
    }

    /// Records a pong, and returns the next ping to send, if any.
    pub(crate) fn note_pong(&self, payload: &[u8], received: Instant) -> Option<Bytes> {
        let mut guard = self.measurement.lock();
        let measurement = guard.as_mut()?;
        let sent = measurement.sent.take_if(|_| payload == PAYLOAD)?;
        let samples = &mut measurement.samples_ms;
        samples.rotate_right(1);
        samples[0] = Some(u32::try_from((received - sent).as_millis()).unwrap_or(u32::MAX));
        self.least_ms.store(*samples.iter().flatten().min()?, Ordering::Relaxed);
        samples.contains(&None).then(|| measurement.begin_timed_ping())
    }

    /// The smallest of the recent round-trip times; zero before the first pong.
    pub(crate) fn least(&self) -> Duration {
        Duration::from_millis(self.least_ms.load(Ordering::Relaxed).into())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Simulates a pong that arrives after `ms`. Returns whether another ping is to be sent immediately.
    fn pong(round_trip: &RoundTrip, payload: &[u8], ms: u64) -> bool {
        round_trip.note_pong(payload, Instant::now() + Duration::from_millis(ms)).is_some()
    }

    fn round_trip_measured_as(ms: u64) -> RoundTrip {
        let round_trip = RoundTrip::default();
        round_trip.start(Timestamp(0));
        while pong(&round_trip, PAYLOAD, ms) {}
        round_trip
    }

    #[tokio::test(start_paused = true)]
    async fn the_quickest_answer_counts_and_pongs_that_nobody_asked_for_do_not() {
        let (round_trip, now) = (RoundTrip::default(), Timestamp(0));
        let pong = |payload, ms| pong(&round_trip, payload, ms);
        assert!(!pong(PAYLOAD, 900) && round_trip.start(now).is_some() && !pong(b"", 900));
        assert_eq!(round_trip.least(), Duration::ZERO);
        assert_eq!([400, 300, 350, 310].map(|ms| pong(PAYLOAD, ms)), [true, true, true, false]);
        assert_eq!(round_trip.least(), Duration::from_millis(300));
        assert_eq!(round_trip.start(now), None);
    }

    #[tokio::test(start_paused = true)]
    async fn a_quicker_link_counts_at_once_and_a_slower_one_after_four_pings() {
        let round_trip = round_trip_measured_as(500);
        for (second, (ms, least)) in (1..).zip([(20, 20), (90, 20), (80, 20), (70, 20), (99, 70)]) {
            assert_eq!(round_trip.repeat(Timestamp(1000 * second - 1)), None);
            assert!(round_trip.repeat(Timestamp(1000 * second)).is_some());
            assert!(!pong(&round_trip, PAYLOAD, ms));
            assert_eq!(round_trip.least(), Duration::from_millis(least));
        }
    }

    #[tokio::test(start_paused = true)]
    async fn a_client_that_stops_answering_has_no_lag_until_it_answers() {
        let round_trip = round_trip_measured_as(500);
        assert!(round_trip.repeat(Timestamp(1000)).is_some());
        assert_eq!(round_trip.repeat(Timestamp(2000)), None);
        assert_eq!(round_trip.least(), Duration::ZERO);
        pong(&round_trip, PAYLOAD, 1200);
        assert_eq!(round_trip.least(), Duration::from_millis(500));
    }
}
