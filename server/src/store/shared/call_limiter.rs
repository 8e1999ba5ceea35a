//! Limits how many broker calls run at once. Further calls wait in order, and a gauge counts them.

use prometheus_client::metrics::gauge::Gauge;
use tokio::sync::Semaphore;

pub(super) struct CallLimiter {
    permits: Semaphore,
    waiting: Gauge,
}

impl CallLimiter {
    pub(super) fn new(limit: usize, waiting: Gauge) -> Self {
        Self { permits: Semaphore::new(limit), waiting }
    }

    pub(super) async fn run<T>(&self, call: impl Future<Output = T>) -> T {
        self.waiting.inc();
        // The guard decrements the gauge even if the caller is cancelled while waiting for a permit.
        let waiting = scopeguard::guard(&self.waiting, |gauge| _ = gauge.dec());
        let _permit = self.permits.acquire().await;
        drop(waiting);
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
