//! The few JetStream calls that we make, as plain NATS requests.
//!
//! What to do after a failed append depends on the server's exact error code, which async-nats's
//! JetStream layer folds into kinds that mislead: a conflict can be `Other`, and an election
//! `StreamNotFound`.

use std::sync::Arc;
use std::sync::atomic::Ordering;
use std::time::Duration;

use anyhow::{Context, anyhow, bail, ensure};
use async_nats::connection::State;
use async_nats::header::{NATS_EXPECTED_LAST_SUBJECT_SEQUENCE, NATS_LAST_SEQUENCE, NATS_SEQUENCE};
use async_nats::{Client, HeaderMap, HeaderName, Message, StatusCode};
use base64::prelude::{BASE64_STANDARD, Engine};
use bytes::Bytes;
use futures::StreamExt;
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};
use tokio::sync::{Semaphore, SemaphorePermit};

use super::requests::Requests;
use crate::store::{Offset, Rejection, Stored};

/// How long one request waits for its answer.
pub(super) const TIMEOUT: Duration = Duration::from_secs(1);

/// Every subject of a stream. NATS answers for this from sequence numbers. For any other wildcard it
/// walks the stream's subjects or blocks, and holds up writes meanwhile.
pub(super) const EVERY_SUBJECT: &str = ">";

pub(super) const NO_MESSAGE: u32 = 10037;
pub(super) const NO_STREAM: u32 = 10059;
/// Refusals to create a stream that waiting does not mend: too many streams, bad settings, no
/// JetStream, too little storage, subjects in use, replicas on a lone server, a size required, and no
/// limits for it.
pub(super) const MISCONFIGURED: [u32; 8] = [10027, 10052, 10039, 10047, 10065, 10074, 10113, 10120];
/// The subject's last message is not the expected one, or another append to it is under way.
const MISMATCH: [u32; 2] = [10071, 10164];
/// The account's space is used up, or the server's.
const NO_SPACE: [u32; 2] = [10002, 10023];
/// Any failure to store. A leader can report one after its followers have the message.
const STORE_FAILED: u32 = 10077;

#[derive(Debug, Deserialize, thiserror::Error)]
#[error("{description} (JetStream error {err_code})")]
pub(super) struct ApiError {
    #[serde(default)]
    err_code: u32,
    description: String,
}

impl ApiError {
    /// Whether a limit on size turned the message away, which is checked before it is replicated.
    fn is_full(&self) -> bool {
        NO_SPACE.contains(&self.err_code)
            || (self.err_code == STORE_FAILED && self.description == "maximum bytes exceeded")
    }

    fn into_rejection(self) -> Rejection {
        if MISMATCH.contains(&self.err_code) {
            Rejection::Mismatch
        } else if self.is_full() {
            Rejection::Full(self.into())
        } else {
            Rejection::Unknown(self.into())
        }
    }
}

pub(super) fn code_of(error: &anyhow::Error) -> Option<u32> {
    error.downcast_ref::<ApiError>().map(|error| error.err_code)
}

/// Bounds a call to the client. Its own time-out starts only once a command is in its queue, which
/// fills and then blocks while the connection is stalled or lost.
pub(super) async fn in_time<T>(call: impl Future<Output = T>) -> anyhow::Result<T> {
    tokio::time::timeout(TIMEOUT, call).await.ok().context("NATS did not answer in time")
}

fn read_answer<T: DeserializeOwned>(answer: &Message) -> anyhow::Result<T> {
    #[derive(Deserialize)]
    struct Outcome {
        error: Option<ApiError>,
    }
    match serde_json::from_slice(&answer.payload)? {
        Outcome { error: Some(error) } => Err(error.into()),
        Outcome { error: None } => Ok(serde_json::from_slice(&answer.payload)?),
    }
}

/// A message from a direct get or a republish, which give its offset in a header.
pub(super) fn stored(message: &Message) -> Option<Stored> {
    Some(Stored { offset: offset(message, NATS_SEQUENCE)?, payload: message.payload.clone() })
}

fn offset(message: &Message, header: HeaderName) -> Option<Offset> {
    message.headers.as_ref()?.get_last(header)?.as_str().parse().ok()
}

/// Whether `next` comes straight after `batch`. Core NATS drops messages when a connection breaks.
fn continues(batch: &[Message], next: &Message) -> bool {
    let previous = batch.last().map_or(Some(0), |last| offset(last, NATS_SEQUENCE));
    offset(next, NATS_LAST_SEQUENCE) == previous
}

#[derive(Clone)]
pub(crate) struct Api {
    pub(super) client: Client,
    requests: Arc<Requests>,
    places: Option<Arc<Semaphore>>,
}

impl Api {
    pub(super) async fn new(client: Client) -> anyhow::Result<Self> {
        Ok(Self { requests: Arc::new(Requests::new(client.clone()).await?), client, places: None })
    }

    /// The same connection, for a user who may have only `width` calls under way.
    pub(super) fn limited_to(self, width: usize) -> Self {
        Self { places: Some(Arc::new(Semaphore::new(width))), ..self }
    }

    async fn place(&self) -> Option<SemaphorePermit<'_>> {
        self.places.as_ref()?.acquire().await.ok()
    }

    pub(super) fn is_connected(&self) -> bool {
        self.client.connection_state() == State::Connected
    }

    /// How many connections there have been, so that a change of server can be noticed.
    pub(super) fn connections(&self) -> u64 {
        self.client.statistics().connects.load(Ordering::Relaxed)
    }

    /// The client would otherwise keep a request and send it whenever it reconnects.
    pub(super) fn check_connected(&self) -> anyhow::Result<()> {
        self.is_connected().then_some(()).context("NATS is unreachable")
    }

    pub(super) async fn call<T: DeserializeOwned>(
        &self,
        name: &str,
        body: &Value,
    ) -> anyhow::Result<T> {
        let _place = self.place().await;
        self.check_connected()?;
        // Some calls refuse any body.
        let body = if body.is_null() { Bytes::new() } else { body.to_string().into() };
        let request = self.requests.ask(format!("$JS.API.{name}"), HeaderMap::new(), body);
        let answer = in_time(request).await??;
        ensure!(answer.status != Some(StatusCode::NO_RESPONDERS), "JetStream does not answer");
        read_answer(&answer)
    }

    /// Stores `payload` only if the subject's last message is at `expected`.
    pub(super) async fn append(
        &self,
        subject: String,
        expected: Offset,
        payload: Bytes,
    ) -> Result<Offset, Rejection> {
        #[derive(Deserialize)]
        struct Acknowledgement {
            seq: Option<Offset>,
            error: Option<ApiError>,
        }

        let _place = self.place().await;
        self.check_connected().map_err(Rejection::NotStored)?;
        let mut headers = HeaderMap::new();
        headers.insert(NATS_EXPECTED_LAST_SUBJECT_SEQUENCE, expected.to_string());
        let answer = in_time(self.requests.ask(subject, headers, payload))
            .await
            .map_err(Rejection::Unknown)?;
        let answer = answer.map_err(|error| Rejection::NotStored(error.into()))?;
        if answer.status == Some(StatusCode::NO_RESPONDERS) {
            return Err(Rejection::NotStored(anyhow!("the stream has no leader")));
        }
        match serde_json::from_slice(&answer.payload) {
            Ok(Acknowledgement { error: Some(error), .. }) => Err(error.into_rejection()),
            Ok(Acknowledgement { seq: Some(seq), .. }) => Ok(seq),
            _ => Err(Rejection::Unknown(anyhow!("NATS's answer cannot be read"))),
        }
    }

    /// A subject's last message, from the stream's leader.
    pub(super) async fn last(&self, stream: &str, subject: &str) -> anyhow::Result<Option<Stored>> {
        Ok(self.get(stream, &json!({"last_by_subj": subject})).await?.map(|(_, stored)| stored))
    }

    /// One message and its subject, from the stream's leader.
    pub(super) async fn get(
        &self,
        stream: &str,
        query: &Value,
    ) -> anyhow::Result<Option<(String, Stored)>> {
        #[derive(Deserialize)]
        struct Answer {
            message: Found,
        }
        #[derive(Deserialize)]
        struct Found {
            subject: String,
            seq: Offset,
            data: String,
        }

        match self.call(&format!("STREAM.MSG.GET.{stream}"), query).await {
            Ok(Answer { message: Found { subject, seq, data } }) => Ok(Some((
                subject,
                Stored { offset: seq, payload: BASE64_STANDARD.decode(data)?.into() },
            ))),
            Err(error) if code_of(&error) == Some(NO_MESSAGE) => Ok(None),
            Err(error) => Err(error),
        }
    }

    /// Removes a message if it is there. To `overwrite` it, NATS writes its whole block again, of up to 8 MB.
    pub(super) async fn remove(
        &self,
        stream: &str,
        offset: Offset,
        overwrite: bool,
    ) -> anyhow::Result<()> {
        let (which, how) = (json!({"seq": offset}), json!({"seq": offset, "no_erase": !overwrite}));
        match self.call::<Value>(&format!("STREAM.MSG.DELETE.{stream}"), &how).await {
            // NATS has several errors for a message that has gone.
            Err(error) if self.get(stream, &which).await?.is_some() => Err(error),
            _ => Ok(()),
        }
    }

    /// Removes the messages that match `filter`: all, or those up to `through`.
    pub(super) async fn purge(
        &self,
        stream: &str,
        filter: &str,
        through: Option<Offset>,
    ) -> anyhow::Result<()> {
        let first_kept = match through {
            // NATS would take a first of 1 to mean that there is no limit.
            Some(0) => return Ok(()),
            through => through.map(|offset| offset + 1),
        };
        let which = json!({"filter": filter, "seq": first_kept});
        self.call::<Value>(&format!("STREAM.PURGE.{stream}"), &which).await.map(drop)
    }

    /// The messages that a batched direct get gives, from any replica. If they stop coming or one
    /// is lost, those before are the answer.
    pub(super) async fn batch(&self, stream: &str, query: &Value) -> anyhow::Result<Vec<Message>> {
        let _place = self.place().await;
        self.check_connected()?;
        let inbox = self.client.new_inbox();
        let mut answers = in_time(self.client.subscribe(inbox.clone())).await??;
        let subject = format!("$JS.API.DIRECT.GET.{stream}");
        in_time(self.client.publish_with_reply(subject, inbox, query.to_string().into())).await??;
        let mut messages = Vec::new();
        while let Ok(Some(answer)) = in_time(answers.next()).await {
            match answer.status {
                None if continues(&messages, &answer) => messages.push(answer),
                None => break,
                Some(status) if status.is_success() || status == StatusCode::NOT_FOUND => {
                    return Ok(messages);
                }
                Some(status) => bail!("{status} {}", answer.description.unwrap_or_default()),
            }
        }
        Some(messages).filter(|messages| !messages.is_empty()).context("no replica answered")
    }
}
