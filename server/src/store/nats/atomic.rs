//! Stores many messages with one flush to disk, by JetStream's atomic batch publish (NATS 2.12 and later).
//!
//! Sending ordinary appends without waiting would not do: a lone server flushes once for each of them.

use std::future::ready;
use std::time::Duration;

use anyhow::{Context, anyhow};
use async_nats::{HeaderMap, Message, Subject};
use bytes::Bytes;
use futures::StreamExt;
use tokio::sync::{mpsc, oneshot};
use tokio::time::timeout;
use tokio_util::task::AbortOnDropHandle;

use super::api::{Api, expecting_on_subject, read_acknowledgement};
use crate::store::{Offset, Rejection};

/// How long a batch may take. A lone server before NATS 2.15 flushes each of its messages.
const BATCH_TIMEOUT: Duration = Duration::from_secs(5);
/// The most appends that [`Batcher`] queues, and the most in a batch. NATS's own limit is 1,000 by default.
const MAX_APPENDS: usize = 500;
/// [`Batcher`] adds no further append to a batch of this size.
const MAX_BATCH_BYTES: usize = 1 << 20;

pub(super) struct Outgoing {
    pub(super) subject: String,
    /// The conditions on which the batch is stored.
    pub(super) headers: HeaderMap,
    pub(super) payload: Bytes,
}

impl Api {
    /// Stores `messages` in order, and returns the last one's offset. They must be for one stream, which has
    /// `allow_atomic`. If any is lost or refused, none is stored. A lone server that runs out of disk can keep the
    /// first few.
    pub(super) async fn append_all(&self, messages: Vec<Outgoing>) -> Result<Offset, Rejection> {
        self.check_connected().map_err(Rejection::NotStored)?;
        let answer = timeout(BATCH_TIMEOUT, self.send_batch(messages)).await;
        let answer = answer.ok().context("NATS did not answer in time").flatten();
        read_acknowledgement(&answer.map_err(Rejection::Unknown)?)
    }

    /// Returns the first answer that says more than "received". The last message's would not name a refusal's cause.
    async fn send_batch(&self, messages: Vec<Outgoing>) -> anyhow::Result<Message> {
        let (id, count) = (hex::encode(rand::random::<[u8; 8]>()), messages.len());
        let inbox = Subject::from(self.client.new_inbox());
        let answers = self.client.subscribe(inbox.clone()).await?;
        for (number, Outgoing { subject, mut headers, payload }) in (1..).zip(messages) {
            headers.insert("Nats-Batch-Id", &*id);
            headers.insert("Nats-Batch-Sequence", number.to_string());
            if number == count {
                headers.insert("Nats-Batch-Commit", "1");
            }
            self.client
                .publish_with_reply_and_headers(subject, inbox.clone(), headers, payload)
                .await?;
        }
        let is_news =
            |answer: &Message| ready(answer.status.is_some() || !answer.payload.is_empty());
        answers.filter(is_news).next().await.context("the connection is closed")
    }
}

type Reply = oneshot::Sender<Result<Offset, Rejection>>;

/// Gathers concurrent appends to different subjects of one stream into batches.
pub(super) struct Batcher {
    queue: mpsc::Sender<(Outgoing, Reply)>,
    _task: AbortOnDropHandle<()>,
}

impl Batcher {
    pub(super) fn new(api: Api) -> Self {
        let (queue, waiting) = mpsc::channel(MAX_APPENDS);
        Self { queue, _task: AbortOnDropHandle::new(tokio::spawn(send_batches(api, waiting))) }
    }

    /// Like [`Api::append`].
    pub(super) async fn append(
        &self,
        subject: String,
        expected: Offset,
        payload: Bytes,
    ) -> Result<Offset, Rejection> {
        let message = Outgoing { subject, headers: expecting_on_subject(expected), payload };
        let (reply, outcome) = oneshot::channel();
        let _ = self.queue.send((message, reply)).await;
        outcome.await.expect("the task answers every append for as long as the batcher exists")
    }
}

async fn send_batches(api: Api, mut waiting: mpsc::Receiver<(Outgoing, Reply)>) {
    while let Some(first) = waiting.recv().await {
        let mut bytes = first.0.payload.len();
        let mut batch = vec![first];
        while batch.len() < MAX_APPENDS
            && bytes < MAX_BATCH_BYTES
            && let Ok(next) = waiting.try_recv()
        {
            bytes += next.0.payload.len();
            batch.push(next);
        }
        let (messages, replies): (Vec<_>, Vec<_>) = batch.into_iter().unzip();
        let outcome = api.append_all(messages).await;
        for (from_last, reply) in (0..).zip(replies.into_iter().rev()) {
            let _ = reply.send(match &outcome {
                Ok(last) => Ok(last - from_last),
                Err(Rejection::Full(cause)) => Err(Rejection::Full(anyhow!("{cause:#}"))),
                // A mismatch does not say whose condition failed, so each caller has to look for itself.
                Err(rejection) => Err(Rejection::Unknown(anyhow!("{rejection}"))),
            });
        }
    }
}
