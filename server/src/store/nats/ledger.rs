//! The ledger, stored as one JetStream stream that never expires, with a NATS subject for each key.

use std::time::Duration;

use anyhow::{Result, ensure};
use async_nats::HeaderMap;
use async_nats::header::NATS_EXPECTED_LAST_SEQUENCE;
use async_trait::async_trait;
use backon::Retryable;
use bytes::Bytes;
use tokio::time::sleep;

use super::api::{Api, BATCH_MESSAGES, EVERY_SUBJECT, WithSubject, retry_delays};
use super::atomic::Outgoing;
use super::streams::{LEDGER_PREFIX, LEDGER_STREAM};
use crate::store::ledger::{FactNumber, Ledger, StoredFact};
use crate::store::{Rejection, StoredMessage};

/// How long an insert is retried: long enough for a leader election.
const RETRY_TIMEOUT: Duration = Duration::from_secs(15);
const RETRY_DELAY: Duration = Duration::from_millis(50);

/// The pause after overwriting a message, because each overwrite makes NATS rewrite megabytes.
const OVERWRITE_PAUSE: Duration = Duration::from_millis(100);

const CONCURRENT_CALLS: usize = 64;

pub(crate) struct NatsLedger(Api);

impl NatsLedger {
    pub(crate) fn new(api: Api) -> Self {
        Self(api.limited_to(CONCURRENT_CALLS))
    }

    /// Stores `facts` as one batch, only if entry `last` is the ledger's end, and returns the new end. Trying again
    /// after an error is safe. This is for filling a new ledger, so it does not check that the keys are unused.
    pub(crate) async fn append_all(
        &self,
        last: FactNumber,
        facts: &[StoredFact],
    ) -> Result<FactNumber> {
        let mut messages = Vec::from_iter(facts.iter().map(|fact| Outgoing {
            subject: format!("{LEDGER_PREFIX}{}", fact.key),
            headers: HeaderMap::new(),
            payload: fact.body.clone(),
        }));
        let Some(first) = messages.first_mut() else { return Ok(last) };
        first.headers.insert(NATS_EXPECTED_LAST_SEQUENCE, last.to_string());
        let end = last + facts.len() as u64;
        match self.0.append_all(messages).await {
            // An earlier try was stored, though its answer was lost.
            Err(Rejection::Mismatch) if self.end().await? == end => Ok(end),
            outcome => Ok(outcome?),
        }
    }

    async fn find(&self, key: &str) -> Result<Option<StoredMessage>> {
        self.0.last(LEDGER_STREAM, &format!("{LEDGER_PREFIX}{key}")).await
    }

    async fn try_insert(&self, key: &str, body: Bytes) -> Result<()> {
        match self.0.append(format!("{LEDGER_PREFIX}{key}"), 0, body).await {
            // Check that the key exists, because the competing append may be unfinished and could still fail.
            Err(Rejection::Mismatch) => ensure!(self.find(key).await?.is_some(), "it is contested"),
            outcome => drop(outcome?),
        }
        Ok(())
    }
}

fn to_entry((subject, StoredMessage { offset, payload }): WithSubject) -> StoredFact {
    StoredFact { number: offset, key: subject.replacen(LEDGER_PREFIX, "", 1), body: payload }
}

#[async_trait]
impl Ledger for NatsLedger {
    async fn insert(&self, key: &str, body: Bytes) -> Result<()> {
        let delays = retry_delays(RETRY_DELAY, RETRY_TIMEOUT);
        let may_retry = |error: &anyhow::Error| {
            let is_full = matches!(error.downcast_ref(), Some(Rejection::Full(_)));
            !is_full && self.0.is_connected()
        };
        (|| self.try_insert(key, body.clone())).retry(delays).when(may_retry).await
    }

    async fn get(&self, key: &str) -> Result<Option<StoredFact>> {
        Ok(self.find(key).await?.map(|stored| to_entry((format!("{LEDGER_PREFIX}{key}"), stored))))
    }

    async fn after(&self, number: FactNumber) -> Result<Vec<StoredFact>> {
        let messages = self.0.batch(LEDGER_STREAM, EVERY_SUBJECT, number, BATCH_MESSAGES).await?;
        Ok(messages.into_iter().map(to_entry).collect())
    }

    async fn of_kind(&self, kind: &str, after: Option<StoredFact>) -> Result<Vec<StoredFact>> {
        let filter = format!("{LEDGER_PREFIX}{kind}.*");
        let after = after.map_or(0, |fact| fact.number);
        let messages = self.0.scan(LEDGER_STREAM, &filter, after, BATCH_MESSAGES).await?;
        Ok(messages.into_iter().map(to_entry).collect())
    }

    async fn end(&self) -> Result<FactNumber> {
        let last = match self.0.last(LEDGER_STREAM, EVERY_SUBJECT).await? {
            // The fast query finds nothing if the newest message was deleted, so use a slower wildcard query.
            None => self.find(">").await?,
            newest => newest,
        };
        Ok(last.map_or(0, |last| last.offset))
    }

    async fn remove(&self, keys: &[String], overwrite: bool) -> Result<()> {
        for key in keys {
            let Some(StoredMessage { offset, .. }) = self.find(key).await? else { continue };
            self.0.remove(LEDGER_STREAM, offset, overwrite).await?;
            if overwrite {
                sleep(OVERWRITE_PAUSE).await;
            }
        }
        Ok(())
    }
}
