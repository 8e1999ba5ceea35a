//! Measures a connection's round trip with WebSocket pings, which every client answers by itself.

use std::sync::atomic::{AtomicU32, Ordering};
use std::time::Duration;

use bytes::Bytes;
use parking_lot::Mutex;
use tokio::time::Instant;

use super::frame;

/// Tells the pongs that answer these pings from any others.
const PAYLOAD: &[u8] = b"rtt";
/// How many pings make one measurement. They go one after another, and the quickest counts.
const PINGS: u8 = 4;

#[derive(Default)]
pub(crate) struct RoundTrip {
    /// Only the players of timed games are measured, so for others this is just a pointer.
    measurement: Mutex<Option<Box<Measurement>>>,
    /// The result so far. It is read for every timed move, so it lies outside the lock.
    least_ms: AtomicU32,
}

struct Measurement {
    /// When the ping that awaits its pong was sent.
    sent: Option<Instant>,
    pings_left: u8,
    least: Duration,
}

impl Measurement {
    fn next_ping(&mut self) -> Option<Bytes> {
        self.pings_left = self.pings_left.checked_sub(1)?;
        self.sent = Some(Instant::now());
        Some(frame::ping(PAYLOAD))
    }
}

impl RoundTrip {
    /// Starts the connection's one measurement and gives the ping to send, unless it has started before.
    pub(crate) fn start(&self) -> Option<Bytes> {
        let mut measurement = self.measurement.lock();
        if measurement.is_some() {
            return None;
        }
        let new = Measurement { sent: None, pings_left: PINGS, least: Duration::MAX };
        measurement.insert(Box::new(new)).next_ping()
    }

    /// Takes in a pong, and gives the next ping to send, if any.
    pub(crate) fn note_pong(&self, payload: &[u8], received: Instant) -> Option<Bytes> {
        let mut guard = self.measurement.lock();
        let measurement = guard.as_mut()?;
        let sent = measurement.sent.take_if(|_| payload == PAYLOAD)?;
        measurement.least = measurement.least.min(received - sent);
        let least_ms = u32::try_from(measurement.least.as_millis()).unwrap_or(u32::MAX);
        self.least_ms.store(least_ms, Ordering::Relaxed);
        measurement.next_ping()
    }

    /// The least that has been measured; zero before the first pong.
    pub(crate) fn least(&self) -> Duration {
        Duration::from_millis(self.least_ms.load(Ordering::Relaxed).into())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[tokio::test(start_paused = true)]
    async fn the_quickest_answer_counts_and_pongs_that_nobody_asked_for_do_not() {
        let round_trip = RoundTrip::default();
        let pong = |payload, ms| {
            round_trip.note_pong(payload, Instant::now() + Duration::from_millis(ms)).is_some()
        };
        assert!(!pong(PAYLOAD, 900) && round_trip.start().is_some() && !pong(b"", 900));
        assert_eq!(round_trip.least(), Duration::ZERO);
        assert_eq!([400, 300, 350, 310].map(|ms| pong(PAYLOAD, ms)), [true, true, true, false]);
        assert_eq!(round_trip.least(), Duration::from_millis(300));
        assert_eq!(round_trip.start(), None);
    }
}
