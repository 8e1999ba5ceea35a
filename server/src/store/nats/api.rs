//! The few JetStream calls that we make, as plain NATS requests.
//!
//! Handling a failed append needs the server's exact error code. async-nats's JetStream layer replaces
//! the code with a misleading kind: `Other` for a conflict, or `StreamNotFound` during an election.

use std::sync::Arc;
use std::sync::atomic::Ordering;
use std::time::Duration;

use anyhow::{Context, Result, anyhow, bail, ensure};
use async_nats::connection::State;
use async_nats::header::{
    NATS_EXPECTED_LAST_SUBJECT_SEQUENCE, NATS_LAST_SEQUENCE, NATS_SEQUENCE, NATS_SUBJECT,
};
use async_nats::{Client, HeaderMap, HeaderName, Message, StatusCode};
use base64::prelude::{BASE64_STANDARD, Engine};
use bytes::Bytes;
use futures::StreamExt;
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};
use tokio::sync::{Semaphore, SemaphorePermit};
use tokio::time::Instant;

use super::requests::Requests;
use crate::store::{Offset, Rejection, StoredMessage};

/// How long one request waits for its answer.
pub(super) const TIMEOUT: Duration = Duration::from_secs(1);

/// The filter that matches every NATS subject in a stream. NATS handles this filter cheaply. Any other
/// wildcard makes NATS scan the stream's subjects or storage blocks, which delays writes.
pub(super) const EVERY_SUBJECT: &str = ">";

/// How many messages one read usually requests. `BATCH_BYTES` roughly limits their total size.
pub(super) const BATCH_MESSAGES: u64 = 500;
const BATCH_BYTES: usize = 1 << 20;

const MESSAGE_NOT_FOUND_CODE: u32 = 10037;
/// JetStream's error code for a stream that does not exist.
pub(super) const NO_STREAM: u32 = 10059;
/// Errors in creating a stream that a retry cannot fix: too many streams, bad settings, no JetStream,
/// too little storage, subjects in use, replicas on a lone server, a size required, and no limits set.
pub(super) const MISCONFIGURED: [u32; 8] = [10027, 10052, 10039, 10047, 10065, 10074, 10113, 10120];
/// Error codes for a conflict: the subject's last message is unexpected, or another append is in progress.
const MISMATCH: [u32; 2] = [10071, 10164];
/// Error codes for a NATS account or server that has run out of storage space.
const NO_SPACE: [u32; 2] = [10002, 10023];
/// The error code for a general storage failure. Replicas may still have stored the message.
const STORE_FAILED: u32 = 10077;

/// The error code for an atomic batch with more messages than the server allows.
const BATCH_TOO_LARGE: u32 = 10199;

/// A stored message, paired with its NATS subject.
pub(super) type WithSubject = (String, StoredMessage);

#[derive(Debug, Deserialize, thiserror::Error)]
#[error("{description} (JetStream error {err_code})")]
pub(super) struct ApiError {
    #[serde(default)]
    err_code: u32,
    description: String,
}

impl ApiError {
    fn into_append_error(self) -> Rejection {
        // A message that a size limit rejected was definitely not stored, so the outcome is known.
        let is_full = NO_SPACE.contains(&self.err_code)
            || (self.err_code == STORE_FAILED && self.description == "maximum bytes exceeded");
        if MISMATCH.contains(&self.err_code) {
            Rejection::Mismatch
        } else if is_full {
            Rejection::Full(anyhow!(self).context("NATS is out of space"))
        } else if self.err_code == BATCH_TOO_LARGE {
            // As with a full store, no retry can help until the operator raises a limit.
            Rejection::Full(
                anyhow!(self).context("NATS's `jetstream.limits.batch.max_msgs` is under 500"),
            )
        } else {
            Rejection::Unknown(self.into())
        }
    }
}

pub(super) fn error_code(error: &anyhow::Error) -> Option<u32> {
    error.downcast_ref::<ApiError>().map(|error| error.err_code)
}

/// Adds a timeout to a NATS client call. The client's own timeout starts only after the command is
/// queued, and queueing can block indefinitely while the connection is stalled.
pub(super) async fn with_timeout<T>(call: impl Future<Output = T>) -> Result<T> {
    tokio::time::timeout(TIMEOUT, call).await.ok().context("NATS did not answer in time")
}

/// Returns a retry schedule that repeats `delay` until `timeout` has passed.
pub(crate) fn retry_delays(delay: Duration, timeout: Duration) -> impl Iterator<Item = Duration> {
    let deadline = Instant::now() + timeout;
    std::iter::repeat(delay).take_while(move |_| Instant::now() < deadline)
}

fn parse_api_response<T: DeserializeOwned>(answer: &Message) -> Result<T> {
    #[derive(Deserialize)]
    struct ResponseErrorField {
        error: Option<ApiError>,
    }
    match serde_json::from_slice(&answer.payload)? {
        ResponseErrorField { error: Some(error) } => Err(error.into()),
        ResponseErrorField { error: None } => Ok(serde_json::from_slice(&answer.payload)?),
    }
}

/// The condition that the offset of the last message on an append's NATS subject is `expected`.
pub(super) fn expecting_on_subject(expected: Offset) -> HeaderMap {
    let mut headers = HeaderMap::new();
    headers.insert(NATS_EXPECTED_LAST_SUBJECT_SEQUENCE, expected.to_string());
    headers
}

/// Reads a stream's answer to an append: the offset at which the message was stored.
pub(super) fn read_acknowledgement(answer: &Message) -> Result<Offset, Rejection> {
    #[derive(Deserialize)]
    struct Acknowledgement {
        seq: Option<Offset>,
        error: Option<ApiError>,
    }
    if answer.status == Some(StatusCode::NO_RESPONDERS) {
        return Err(Rejection::NotStored(anyhow!("the stream has no leader")));
    }
    match serde_json::from_slice(&answer.payload) {
        Ok(Acknowledgement { error: Some(error), .. }) => Err(error.into_append_error()),
        Ok(Acknowledgement { seq: Some(seq), .. }) => Ok(seq),
        _ => Err(Rejection::Unknown(anyhow!("NATS's answer cannot be read"))),
    }
}

/// Converts a fetched or republished NATS message, reading the message's offset from its headers.
pub(super) fn stored(message: &Message) -> Option<StoredMessage> {
    Some(StoredMessage {
        offset: header_offset(message, NATS_SEQUENCE)?,
        payload: message.payload.clone(),
    })
}

fn parse_message(message: &Message) -> Option<WithSubject> {
    Some((message.headers.as_ref()?.get_last(NATS_SUBJECT)?.to_string(), stored(message)?))
}

fn header_offset(message: &Message, header: HeaderName) -> Option<Offset> {
    message.headers.as_ref()?.get_last(header)?.as_str().parse().ok()
}

/// Whether no message is missing between `batch` and `next`. NATS can drop messages on a reconnect.
fn follows_without_gap(batch: &[WithSubject], next: &Message) -> bool {
    header_offset(next, NATS_LAST_SEQUENCE) == Some(batch.last().map_or(0, |(_, last)| last.offset))
}

#[derive(Clone)]
pub(crate) struct Api {
    pub(crate) client: Client,
    requests: Arc<Requests>,
    permits: Option<Arc<Semaphore>>,
}

impl Api {
    pub(super) async fn new(client: Client) -> Result<Self> {
        Ok(Self { requests: Arc::new(Requests::new(client.clone()).await?), client, permits: None })
    }

    /// Returns a handle to the same connection that allows at most `limit` calls in flight.
    pub(crate) fn limited_to(self, limit: usize) -> Self {
        Self { permits: Some(Arc::new(Semaphore::new(limit))), ..self }
    }

    async fn acquire_call_permit(&self) -> Option<SemaphorePermit<'_>> {
        self.permits.as_ref()?.acquire().await.ok()
    }

    pub(crate) fn is_connected(&self) -> bool {
        self.client.connection_state() == State::Connected
    }

    /// How many times the client has connected to NATS. Callers compare counts to detect a reconnection.
    pub(crate) fn connections(&self) -> u64 {
        self.client.statistics().connects.load(Ordering::Relaxed)
    }

    /// Fails while disconnected, because the client would otherwise queue a request and send it much later.
    pub(super) fn check_connected(&self) -> Result<()> {
        self.is_connected().then_some(()).context("NATS is unreachable")
    }

    /// Sends the JetStream API request `name`, and parses the JSON response.
    pub(super) async fn call<T: DeserializeOwned>(&self, name: &str, body: &Value) -> Result<T> {
        let _permit = self.acquire_call_permit().await;
        self.check_connected()?;
        // Send `null` as an empty body, because some JetStream calls reject any other body.
        let body = if body.is_null() { Bytes::new() } else { body.to_string().into() };
        let request = self.requests.send(format!("$JS.API.{name}"), HeaderMap::new(), body);
        let answer = with_timeout(request).await??;
        ensure!(answer.status != Some(StatusCode::NO_RESPONDERS), "JetStream does not answer");
        parse_api_response(&answer)
    }

    /// Stores `payload` only if the offset of the NATS subject's last message is `expected`.
    pub(crate) async fn append(
        &self,
        subject: String,
        expected: Offset,
        payload: Bytes,
    ) -> Result<Offset, Rejection> {
        let _permit = self.acquire_call_permit().await;
        self.check_connected().map_err(Rejection::NotStored)?;
        let request = self.requests.send(subject, expecting_on_subject(expected), payload);
        let answer = with_timeout(request).await.map_err(Rejection::Unknown)?;
        read_acknowledgement(&answer.map_err(|error| Rejection::NotStored(error.into()))?)
    }

    /// Reads the last message on a NATS subject from the stream's leader.
    pub(crate) async fn last(&self, stream: &str, subject: &str) -> Result<Option<StoredMessage>> {
        Ok(self.get(stream, &json!({"last_by_subj": subject})).await?.map(|(_, stored)| stored))
    }

    /// Reads the message that `query` selects, with its NATS subject, from the stream's leader.
    async fn get(&self, stream: &str, query: &Value) -> Result<Option<WithSubject>> {
        #[derive(Deserialize)]
        struct GetMessageResponse {
            message: EncodedMessage,
        }
        #[derive(Deserialize)]
        struct EncodedMessage {
            subject: String,
            seq: Offset,
            data: String,
        }

        match self.call(&format!("STREAM.MSG.GET.{stream}"), query).await {
            Ok(GetMessageResponse { message: EncodedMessage { subject, seq, data } }) => {
                let payload = BASE64_STANDARD.decode(data)?.into();
                Ok(Some((subject, StoredMessage { offset: seq, payload })))
            }
            Err(error) if error_code(&error) == Some(MESSAGE_NOT_FOUND_CODE) => Ok(None),
            Err(error) => Err(error),
        }
    }

    /// Removes a message if it exists. `overwrite` makes NATS rewrite a storage block of up to 8 MB.
    pub(super) async fn remove(&self, stream: &str, offset: Offset, overwrite: bool) -> Result<()> {
        let request = json!({"seq": offset, "no_erase": !overwrite});
        match self.call::<Value>(&format!("STREAM.MSG.DELETE.{stream}"), &request).await {
            // Deleting a missing message is fine, but has several error codes, so check whether the message is gone.
            Err(error) if self.get(stream, &json!({"seq": offset})).await?.is_some() => Err(error),
            _ => Ok(()),
        }
    }

    /// Removes the messages that match `filter`, up to offset `through`, or all of them if `None`.
    pub(super) async fn purge(
        &self,
        stream: &str,
        filter: &str,
        through: Option<Offset>,
    ) -> Result<()> {
        let first_kept = match through {
            // Nothing to remove. Sending `"seq": 1` would make NATS remove every matching message.
            Some(0) => return Ok(()),
            through => through.map(|offset| offset + 1),
        };
        let request = json!({"filter": filter, "seq": first_kept});
        self.call::<Value>(&format!("STREAM.PURGE.{stream}"), &request).await.map(drop)
    }

    /// The first message after `after` that matches `filter`, from the stream's leader.
    pub(super) async fn next(
        &self,
        stream: &str,
        filter: &str,
        after: Offset,
    ) -> Result<Option<WithSubject>> {
        self.get(stream, &json!({"next_by_subj": filter, "seq": after + 1})).await
    }

    /// Like [`Self::batch`], but asks the leader if the replica returns nothing, since replicas can lag.
    pub(super) async fn scan(
        &self,
        stream: &str,
        filter: &str,
        after: Offset,
        count: u64,
    ) -> Result<Vec<WithSubject>> {
        let mut messages = self.batch(stream, filter, after, count).await?;
        if messages.is_empty() {
            messages.extend(self.next(stream, filter, after).await?);
        }
        Ok(messages)
    }

    /// Reads up to `count` messages after offset `after` that match `filter`, from any replica. If a
    /// message is lost or times out, returns the messages received before that point.
    pub(super) async fn batch(
        &self,
        stream: &str,
        filter: &str,
        after: Offset,
        count: u64,
    ) -> Result<Vec<WithSubject>> {
        let query = json!({
            "next_by_subj": filter, "seq": after + 1, "batch": count, "max_bytes": BATCH_BYTES,
        });
        let _permit = self.acquire_call_permit().await;
        self.check_connected()?;
        let inbox = self.client.new_inbox();
        let mut answers = with_timeout(self.client.subscribe(inbox.clone())).await??;
        let subject = format!("$JS.API.DIRECT.GET.{stream}");
        with_timeout(self.client.publish_with_reply(subject, inbox, query.to_string().into()))
            .await??;
        let mut messages = Vec::new();
        while let Ok(Some(answer)) = with_timeout(answers.next()).await {
            match answer.status {
                None if follows_without_gap(&messages, &answer) => {
                    messages.push(parse_message(&answer).context("a message lacks its headers")?);
                }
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
