//! Token buckets that take the current time as an argument.
//!
//! A bucket is a single number, so a room can cheaply work on a copy, and discard it if an append fails.

use std::collections::HashMap;
use std::hash::{BuildHasher, Hash, RandomState};
use std::time::Duration;

use inarow_protocol::{ErrorCode, Refusal, Timestamp, Why};
use parking_lot::Mutex;

/// How fast a bucket refills, and how much it holds.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Rate {
    nanos_per_token: u64,
    burst: u64,
}

impl Rate {
    pub(crate) const UNLIMITED: Self = Self { nanos_per_token: 0, burst: 0 };

    pub(crate) fn new(tokens: u32, per: Duration, burst: u32) -> Self {
        Self { nanos_per_token: (per / tokens).as_nanos() as u64, burst: burst.into() }
    }
}

/// A token bucket, stored as the monotonic time, in nanoseconds, at which the bucket will be full again.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Bucket(u64);

fn timestamp_to_nanos(at: Timestamp) -> u64 {
    at.0.saturating_mul(1_000_000)
}

impl Bucket {
    /// Takes `tokens` even if the balance goes negative. Returns how long until the balance is back to zero.
    pub(crate) fn take_on_credit(&mut self, tokens: u64, rate: Rate, now: Timestamp) -> Duration {
        self.0 = self.0.max(timestamp_to_nanos(now)).saturating_add(tokens * rate.nanos_per_token);
        let earned_at = self.0.saturating_sub(rate.burst.saturating_mul(rate.nanos_per_token));
        Duration::from_nanos(earned_at.saturating_sub(timestamp_to_nanos(now)))
    }

    /// Takes one token. If there is none, returns a refusal with reason `why` and message `too many {what}`.
    pub(crate) fn take(
        &mut self,
        rate: Rate,
        now: Timestamp,
        (why, what): (Why, &str),
    ) -> Result<(), Refusal> {
        self.try_take(rate, now).map_err(|wait| {
            let refusal = Refusal::new(ErrorCode::RateLimited, format!("too many {what}"));
            refusal.because(why).retry_after(wait)
        })
    }

    /// Takes one token, or takes nothing and returns how long until one is available.
    pub(crate) fn try_take(&mut self, rate: Rate, now: Timestamp) -> Result<(), Duration> {
        let mut after = *self;
        let wait = after.take_on_credit(1, rate, now);
        wait.is_zero().then(|| *self = after).ok_or(wait)
    }

    pub(crate) fn is_full(self, now: Timestamp) -> bool {
        self.0 <= timestamp_to_nanos(now)
    }
}

/// A bucket for each of any number of keys, such as players. Keeps only the keys' hashes, and drops full buckets.
#[derive(Default)]
pub(crate) struct Buckets {
    hasher: RandomState,
    buckets: Mutex<HashMap<u64, Bucket>>,
}

impl Buckets {
    /// Like [`Bucket::take`], for the bucket of `key`. Each reason in `what` has its own buckets.
    pub(crate) fn take(
        &self,
        key: impl Hash,
        rate: Rate,
        now: Timestamp,
        what: (Why, &str),
    ) -> Result<(), Refusal> {
        let mut buckets = self.buckets.lock();
        if buckets.len() == buckets.capacity() {
            buckets.retain(|_, bucket| !bucket.is_full(now));
            let kept = buckets.len();
            buckets.reserve(kept);
        }
        buckets.entry(self.hasher.hash_one((what, key))).or_default().take(rate, now, what)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_burst_passes_and_then_the_rate_holds() {
        let (rate, mut bucket) = (Rate::new(10, Duration::from_secs(1), 3), Bucket::default());
        let mut wait =
            |at| bucket.take(rate, Timestamp(at), (Why::TooManyRequests, "")).err()?.retry_after_ms;
        assert_eq!([5000; 5].map(&mut wait), [None, None, None, Some(100), Some(100)]);
        assert_eq!([5099, 5100, 5100].map(&mut wait), [Some(1), None, Some(100)]);
    }

    #[test]
    fn each_key_has_its_own_bucket_which_is_dropped_once_full() {
        let (rate, buckets) = (Rate::new(1, Duration::from_secs(1), 1), Buckets::default());
        let take =
            |key, at| buckets.take(key, rate, Timestamp(at), (Why::TooManyRenames, "")).is_ok();
        assert_eq!([take(1, 5000), take(2, 5000), take(1, 5000)], [true, true, false]);
        assert!((10..1000).all(|key| take(key, key * 1000)));
        assert!(buckets.buckets.lock().len() < 10);
    }

    #[test]
    fn borrowers_queue_up() {
        let (rate, mut bucket) = (Rate::new(10, Duration::from_secs(1), 10), Bucket::default());
        let waits = [10, 5, 5].map(|tokens| bucket.take_on_credit(tokens, rate, Timestamp(5000)));
        assert_eq!(waits, [0, 500, 1000].map(Duration::from_millis));
    }
}
