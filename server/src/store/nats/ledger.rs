//! The ledger, as one stream that never expires, with a subject for each key.

use std::time::Duration;

use anyhow::{Context, ensure};
use async_nats::Message;
use async_nats::header::NATS_SUBJECT;
use async_trait::async_trait;
use bytes::Bytes;
use futures::{StreamExt, stream};
use serde_json::json;
use tokio::time::{Instant, sleep};

use super::api::{Api, EVERY_SUBJECT, stored};
use super::streams::{LEDGER_PREFIX, LEDGER_STREAM};
use crate::store::ledger::{Filed, Ledger, Pages, Position, READ_BYTES, READ_FACTS};
use crate::store::{Rejection, Stored};

/// How long an insert keeps trying, which covers an election.
const PATIENCE: Duration = Duration::from_secs(15);
const PAUSE: Duration = Duration::from_millis(50);

/// Overwriting a fact makes NATS write a block of megabytes again, so the next waits this long.
const OVERWRITE_PAUSE: Duration = Duration::from_millis(100);

const CALLS_AT_ONCE: usize = 64;

pub(crate) struct NatsLedger(Api);

impl NatsLedger {
    pub(crate) fn new(api: Api) -> Self {
        Self(api.limited_to(CALLS_AT_ONCE))
    }

    async fn last(&self, key: &str) -> anyhow::Result<Option<Stored>> {
        self.0.last(LEDGER_STREAM, &format!("{LEDGER_PREFIX}{key}")).await
    }

    async fn try_insert(&self, key: &str, body: Bytes) -> anyhow::Result<()> {
        match self.0.append(format!("{LEDGER_PREFIX}{key}"), 0, body).await {
            // The other append may only be under way, and fail yet.
            Err(Rejection::Mismatch) => ensure!(self.last(key).await?.is_some(), "it is contested"),
            outcome => drop(outcome?),
        }
        Ok(())
    }
}

fn filed(message: &Message) -> Option<Filed> {
    let subject = message.headers.as_ref()?.get_last(NATS_SUBJECT)?.as_str();
    under(subject, stored(message)?)
}

fn under(subject: &str, Stored { offset, payload }: Stored) -> Option<Filed> {
    Some(Filed {
        position: offset,
        key: subject.strip_prefix(LEDGER_PREFIX)?.into(),
        body: payload,
    })
}

/// Some of the facts after `position` whose subjects fit `filter`, from any replica.
async fn read_after(api: &Api, filter: &str, position: Position) -> anyhow::Result<Vec<Filed>> {
    let query = json!({
        "next_by_subj": filter, "seq": position + 1, "batch": READ_FACTS, "max_bytes": READ_BYTES,
    });
    let messages = api.batch(LEDGER_STREAM, &query).await?;
    messages.iter().map(|message| filed(message).context("a fact has no key")).collect()
}

#[async_trait]
impl Ledger for NatsLedger {
    async fn insert(&self, key: &str, body: Bytes) -> anyhow::Result<()> {
        let deadline = Instant::now() + PATIENCE;
        loop {
            match self.try_insert(key, body.clone()).await {
                Err(error) if matches!(error.downcast_ref(), Some(Rejection::Full(_))) => {
                    return Err(error);
                }
                Err(_) if self.0.is_connected() && Instant::now() < deadline => sleep(PAUSE).await,
                outcome => return outcome,
            }
        }
    }

    async fn get(&self, key: &str) -> anyhow::Result<Option<Filed>> {
        let filed =
            |Stored { offset, payload }| Filed { position: offset, key: key.into(), body: payload };
        Ok(self.last(key).await?.map(filed))
    }

    async fn after(&self, position: Position) -> anyhow::Result<Vec<Filed>> {
        read_after(&self.0, EVERY_SUBJECT, position).await
    }

    fn of_kind(&self, kind: &'static str) -> Pages {
        let pages = stream::try_unfold((self.0.clone(), 0), move |(api, after)| async move {
            let filter = format!("{LEDGER_PREFIX}{kind}.*");
            let mut page = read_after(&api, &filter, after).await?;
            if page.is_empty() {
                // The replica may be behind, so the leader has the last word.
                let query = json!({"next_by_subj": filter, "seq": after + 1});
                page.extend(
                    api.get(LEDGER_STREAM, &query).await?.and_then(|(at, it)| under(&at, it)),
                );
            }
            Ok(page.last().map(|last| last.position).map(|last| (page, (api, last))))
        });
        pages.boxed()
    }

    async fn end(&self) -> anyhow::Result<Position> {
        let last = match self.0.last(LEDGER_STREAM, EVERY_SUBJECT).await? {
            // The quick way finds nothing if the newest fact has been erased.
            None => self.last(">").await?,
            newest => newest,
        };
        Ok(last.map_or(0, |last| last.offset))
    }

    async fn remove(&self, keys: &[String], hold_text: bool) -> anyhow::Result<()> {
        for key in keys {
            let Some(Stored { offset, .. }) = self.last(key).await? else { continue };
            self.0.remove(LEDGER_STREAM, offset, hold_text).await?;
            if hold_text {
                sleep(OVERWRITE_PAUSE).await;
            }
        }
        Ok(())
    }
}
