//! NATS request and reply, over one shared subscription.
//!
//! async-nats has its own implementation, but it leaks memory for each request that gets no answer.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use async_nats::client::PublishError;
use async_nats::{Client, HeaderMap, Message, Subscriber};
use bytes::Bytes;
use futures::StreamExt;
use parking_lot::Mutex;
use tokio::sync::oneshot;
use tokio_util::task::AbortOnDropHandle;

/// Where to send each pending request's answer, by the request's id.
type Pending = Arc<Mutex<foldhash::HashMap<u64, oneshot::Sender<Message>>>>;

pub(super) struct Requests {
    client: Client,
    inbox: String,
    next_id: AtomicU64,
    pending: Pending,
    _task: AbortOnDropHandle<()>,
}

impl Requests {
    pub(super) async fn new(client: Client) -> anyhow::Result<Self> {
        let inbox = client.new_inbox();
        let answers = client.subscribe(format!("{inbox}.*")).await?;
        let pending = Pending::default();
        let task = AbortOnDropHandle::new(tokio::spawn(route_answers(answers, pending.clone())));
        Ok(Self { client, inbox, next_id: AtomicU64::new(1), pending, _task: task })
    }

    /// Sends a request and waits for the answer, with no timeout. An error means that nothing was sent.
    pub(super) async fn send(
        &self,
        subject: String,
        headers: HeaderMap,
        body: Bytes,
    ) -> Result<Message, PublishError> {
        let id = self.next_id.fetch_add(1, Ordering::Relaxed);
        let (sender, answer) = oneshot::channel();
        self.pending.lock().insert(id, sender);
        // Remove the request from `pending` on every exit, including when the caller is cancelled.
        scopeguard::defer! { self.pending.lock().remove(&id); }
        let reply = format!("{}.{id}", self.inbox);
        self.client.publish_with_reply_and_headers(subject, reply, headers, body).await?;
        Ok(answer.await.expect("the sender is kept for as long as the request waits"))
    }
}

async fn route_answers(mut answers: Subscriber, pending: Pending) {
    while let Some(answer) = answers.next().await {
        let id = answer.subject.rsplit('.').next().and_then(|text| text.parse().ok());
        if let Some(sender) = id.and_then(|id| pending.lock().remove(&id)) {
            let _ = sender.send(answer);
        }
    }
}
