//! NATS request and reply, over one shared subscription.
//!
//! async-nats has its own implementation, but it leaks memory for each request that gets no answer.

use std::sync::Arc;

use async_nats::client::PublishError;
use async_nats::{Client, HeaderMap, Message};
use bytes::Bytes;
use futures::StreamExt;
use parking_lot::Mutex;
use tokio::sync::oneshot;
use tokio_util::task::AbortOnDropHandle;

pub(super) struct Requests {
    client: Client,
    inbox: String,
    waiting: Arc<Mutex<Waiting>>,
    _hearing: AbortOnDropHandle<()>,
}

#[derive(Default)]
struct Waiting {
    last: u64,
    answers: foldhash::HashMap<u64, oneshot::Sender<Message>>,
}

/// Removes a pending request when its caller stops waiting.
struct PendingGuard<'a>(&'a Mutex<Waiting>, u64);

impl Drop for PendingGuard<'_> {
    fn drop(&mut self) {
        self.0.lock().answers.remove(&self.1);
    }
}

impl Requests {
    pub(super) async fn new(client: Client) -> anyhow::Result<Self> {
        let (inbox, waiting) = (client.new_inbox(), Arc::<Mutex<Waiting>>::default());
        let (mut answers, askers) =
            (client.subscribe(format!("{inbox}.*")).await?, waiting.clone());
        let hearing = tokio::spawn(async move {
            while let Some(answer) = answers.next().await {
                let number = answer.subject.rsplit('.').next().and_then(|text| text.parse().ok());
                let asker = number.and_then(|number| askers.lock().answers.remove(&number));
                if let Some(asker) = asker {
                    let _ = asker.send(answer);
                }
            }
        });
        Ok(Self { client, inbox, waiting, _hearing: AbortOnDropHandle::new(hearing) })
    }

    /// Sends a request and waits for the answer, with no timeout. An error means that nothing was sent.
    pub(super) async fn ask(
        &self,
        subject: String,
        headers: HeaderMap,
        body: Bytes,
    ) -> Result<Message, PublishError> {
        let (asker, answer) = oneshot::channel();
        let asked = {
            let Waiting { last, answers } = &mut *self.waiting.lock();
            *last += 1;
            answers.insert(*last, asker);
            PendingGuard(&self.waiting, *last)
        };
        let reply = format!("{}.{}", self.inbox, asked.1);
        self.client.publish_with_reply_and_headers(subject, reply, headers, body).await?;
        Ok(answer.await.expect("an asker is dropped only with its request"))
    }
}
