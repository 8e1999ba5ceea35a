//! Runs blocking work on a value, off the async threads, for one caller at a time and in order.

use std::sync::Arc;

use anyhow::Context;
use tokio::sync::Mutex;

pub(crate) struct Blocking<T>(Arc<Mutex<Option<T>>>);

impl<T> Clone for Blocking<T> {
    fn clone(&self) -> Self {
        Self(self.0.clone())
    }
}

impl<T: Send + 'static> Blocking<T> {
    pub(crate) fn new(value: T) -> Self {
        Self(Arc::new(Mutex::new(Some(value))))
    }

    pub(crate) async fn run<R: Send + 'static, E: Into<anyhow::Error>>(
        &self,
        work: impl FnOnce(&mut T) -> Result<R, E> + Send + 'static,
    ) -> anyhow::Result<R> {
        let mut guard = self.0.clone().lock_owned().await;
        let work = move || work(guard.as_mut().context("the store is closed")?).map_err(Into::into);
        tokio::task::spawn_blocking(work).await?
    }

    /// Drops the value, after the work that is already queued.
    pub(crate) async fn close(&self) {
        let value = self.0.lock().await.take();
        let _ = tokio::task::spawn_blocking(|| drop(value)).await;
    }
}
