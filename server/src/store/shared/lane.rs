//! Bounds how many calls of one kind are under way. The others wait, in the order that they came.

use prometheus_client::metrics::gauge::Gauge;
use tokio::sync::Semaphore;

pub(super) struct Lane {
    places: Semaphore,
    waiting: Gauge,
}

/// Counts a call as waiting until it is dropped.
struct Waiting<'a>(&'a Gauge);

impl Drop for Waiting<'_> {
    fn drop(&mut self) {
        self.0.dec();
    }
}

impl Lane {
    pub(super) fn new(width: usize, waiting: Gauge) -> Self {
        Self { places: Semaphore::new(width), waiting }
    }

    pub(super) async fn call<T>(&self, call: impl Future<Output = T>) -> T {
        let _place = {
            self.waiting.inc();
            let _waiting = Waiting(&self.waiting);
            self.places.acquire().await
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
    fn calls_beyond_its_width_wait_and_are_counted() {
        let (lane, begun) = (Lane::new(2, Gauge::default()), AtomicUsize::new(0));
        let endless = async || {
            begun.fetch_add(1, Relaxed);
            pending::<()>().await;
        };
        let mut calls = Vec::from_iter((0..5).map(|_| lane.call(endless()).boxed()));
        for (under_way, waiting) in [(2, 3), (3, 2), (4, 1)] {
            calls.iter_mut().for_each(|call| assert_eq!(call.now_or_never(), None));
            assert_eq!((begun.load(Relaxed), lane.waiting.get()), (under_way, waiting));
            drop(calls.remove(0));
        }
        drop(calls);
        assert_eq!(lane.waiting.get(), 0);
    }
}
