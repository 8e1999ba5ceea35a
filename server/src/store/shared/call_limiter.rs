//! Limits how many broker calls of one kind are in flight. The rest wait in order, and are counted.

use prometheus_client::metrics::gauge::Gauge;
use tokio::sync::Semaphore;

pub(super) struct CallLimiter {
    permits: Semaphore,
    waiting: Gauge,
}

/// Decrements the gauge of waiting calls when dropped.
struct Waiting<'a>(&'a Gauge);

impl Drop for Waiting<'_> {
    fn drop(&mut self) {
        self.0.dec();
    }
}

impl CallLimiter {
    pub(super) fn new(limit: usize, waiting: Gauge) -> Self {
        Self { permits: Semaphore::new(limit), waiting }
    }

    pub(super) async fn run<T>(&self, call: impl Future<Output = T>) -> T {
        let _permit = {
            self.waiting.inc();
            let _waiting = Waiting(&self.waiting);
            self.permits.acquire().await
        };
        call.await
    }
}

#[cfg(test)]
mod tests {
    use std::future::pending;
    use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

    use futures::FutureExt;

    use super::*;

    #[test]
    fn calls_beyond_the_limit_wait_and_are_counted() {
        let (limiter, begun) = (CallLimiter::new(2, Gauge::default()), AtomicUsize::new(0));
        let endless = async || {
            begun.fetch_add(1, Relaxed);
            pending::<()>().await;
        };
        let mut calls = Vec::from_iter((0..5).map(|_| limiter.run(endless()).boxed()));
        for (under_way, waiting) in [(2, 3), (3, 2), (4, 1)] {
            calls.iter_mut().for_each(|call| assert_eq!(call.now_or_never(), None));
            assert_eq!((begun.load(Relaxed), limiter.waiting.get()), (under_way, waiting));
            drop(calls.remove(0));
        }
        drop(calls);
        assert_eq!(limiter.waiting.get(), 0);
    }
}
