//! The background task that sends the queued push messages to their players' browsers.

use std::sync::Arc;
use std::time::Duration;

use backon::Retryable;
use futures::future::join_all;
use inarow_protocol::http::PushMessage;
use inarow_protocol::{PlayerId, Refusal};
use tokio::task::JoinSet;
use tokio::time::{sleep, timeout};

use super::WebPush;
use super::delivery::{RETRIES, Undelivered};
use crate::base::limit_log;
use crate::base::metrics::PushOutcome;

/// How long the server's start waits for its key. After that, the background task keeps trying.
const START_TIMEOUT: Duration = Duration::from_secs(3);
const KEY_RETRY_DELAY: Duration = Duration::from_secs(1);
const SHUTDOWN_POLL_INTERVAL: Duration = Duration::from_millis(10);

impl WebPush {
    /// Loads the server's key, unless the store is failing.
    pub(crate) async fn start(&self) {
        let _ = timeout(START_TIMEOUT, self.load_key()).await;
    }

    /// Sends each player's messages in order, in a task for that player. Never returns.
    pub(crate) async fn run(self: Arc<Self>) {
        while self.load_key().await.is_err() {
            sleep(KEY_RETRY_DELAY).await;
        }
        let mut tasks = JoinSet::new();
        loop {
            tokio::select! {
                players = self.services.pushes.take_new_players() => for player in players {
                    tasks.spawn(self.clone().send_queued(player));
                },
                Some(_) = tasks.join_next() => {}
            }
        }
    }

    /// Waits until every queued message has been sent or given up.
    pub(crate) async fn finish(&self) {
        while !self.services.pushes.is_empty() {
            sleep(SHUTDOWN_POLL_INTERVAL).await;
        }
    }

    async fn send_queued(self: Arc<Self>, player: PlayerId) {
        while let Some(message) = self.services.pushes.next(&player) {
            if (|| self.send(&player, message)).retry(RETRIES).await.is_err() {
                self.services.metrics.count_push(PushOutcome::Dropped);
            }
        }
    }

    /// Sends a message to each of a player's browsers. Fails, with nothing sent, if the store cannot be read.
    async fn send(&self, player: &PlayerId, message: PushMessage) -> Result<(), Refusal> {
        let (key, subscriptions) = (self.load_key().await?, self.subscriptions_of(player).await?);
        join_all(subscriptions.into_iter().map(|(ledger_key, to)| async move {
            let outcome = match self.deliver(key, &to, message).await {
                Ok(()) => PushOutcome::Sent,
                Err(Undelivered::Gone) => {
                    // If this fails, the next message finds out again that the subscription has ended.
                    let _ = self.end_subscriptions(vec![ledger_key]).await;
                    PushOutcome::Gone
                }
                Err(cause) => {
                    if limit_log::may_log("a failed push message") {
                        tracing::warn!("cannot send a push message: {cause}");
                    }
                    PushOutcome::Failed
                }
            };
            self.services.metrics.count_push(outcome);
        }))
        .await;
        Ok(())
    }
}
