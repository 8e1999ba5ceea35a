//! JetStream as the shared log's broker: a stream for each shard, and a subject for each room.
//!
//! Rooms do not use JetStream consumers, which are expensive. New messages reach a room through
//! JetStream's republish feature, and older messages are read with its Direct Get API.

use std::time::Duration;

use anyhow::{Result, anyhow};
use async_trait::async_trait;
use bytes::Bytes;
use futures::future::{ready, try_join_all};
use futures::stream::{BoxStream, StreamExt};
use inarow_protocol::RoomCode;
use parking_lot::Mutex;
use serde_json::{Value, json};
use tokio::time::Instant;

use super::api::{
    Api, BATCH_MESSAGES, EVERY_SUBJECT, NO_STREAM, WithSubject, error_code, stored, with_timeout,
};
use super::atomic::Batcher;
use super::connect::check_server;
use super::streams::{
    Imports, LEDGER_STREAM, Layout, NOTES_PREFIX, NOTES_STREAM, StreamOptions, feed_subject,
    log_stream, stream_of, subject_of,
};
use crate::settings::config::NatsOptions;
use crate::store::{Broker, JOIN_DELAY, Offset, Rejection, Retention, Space, StoredMessage, Topic};

const APPEND_NOTICES_SUBJECT: &str = "inarow.receipts";
const STREAM_CONFIG_CACHE_TIME: Duration = Duration::from_secs(10);
/// Switch to another NATS server if stream leaders are unreachable for this long (longer than an election). A
/// server that is cut off from its cluster still answers pings, so the client would not switch by itself.
const SWITCH_SERVER_AFTER: Duration = Duration::from_secs(12);
/// How soon to switch NATS servers again, if the new server cannot reach the stream leaders either.
const SWITCH_AGAIN_AFTER: Duration = Duration::from_secs(2);

pub(crate) struct NatsBroker {
    api: Api,
    /// Set for `inarow migrate`, whose rooms are all in one stream and can share flushes to disk.
    room_batcher: Option<Batcher>,
    /// The cached stream configuration, and when the request that fetched it started.
    layout: Mutex<(Layout, Instant)>,
    /// Held while the stream configuration is being fetched, so that concurrent callers share one request.
    reading_layout: tokio::sync::Mutex<()>,
    /// When to switch to another NATS server. Each successful ping of the stream leaders postpones it.
    switch_server_at: Mutex<Instant>,
}

impl NatsBroker {
    pub(crate) async fn open(
        api: Api,
        flags: &NatsOptions,
        retention: Option<Duration>,
        imports: Imports,
    ) -> Result<Self> {
        let is_clustered = api.client.server_info().cluster.is_some();
        let replicas = flags.nats_replicas.unwrap_or(if is_clustered { 3 } else { 1 });
        let options = StreamOptions { shards: flags.nats_shards, imports, replicas, retention };
        let now = Instant::now();
        let layout = options.set_up(&api).await?;
        Ok(Self {
            room_batcher: (imports == Imports::Needed).then(|| Batcher::new(api.clone())),
            api,
            layout: Mutex::new((layout, now)),
            reading_layout: Default::default(),
            switch_server_at: Mutex::new(Instant::now() + SWITCH_SERVER_AFTER),
        })
    }

    /// Deletes the streams that `inarow migrate` copies into. [`Self::open`] can create them again.
    pub(crate) async fn delete_imports(&self) -> Result<()> {
        for stream in [&*log_stream(0), LEDGER_STREAM] {
            match self.api.call::<Value>(&format!("STREAM.DELETE.{stream}"), &Value::Null).await {
                Err(error) if error_code(&error) != Some(NO_STREAM) => return Err(error),
                _ => {}
            }
        }
        Ok(())
    }

    fn cached_stream_config(&self) -> Layout {
        self.layout.lock().0
    }

    /// Fetches the stream configuration again, unless the cached copy is newer than `max_age`.
    async fn refresh_layout(&self, max_age: Duration) -> Result<()> {
        let asked = Instant::now();
        let _guard = with_timeout(self.reading_layout.lock()).await?;
        if asked.saturating_duration_since(self.layout.lock().1) >= max_age {
            let began = Instant::now();
            *self.layout.lock() = (Layout::read(&self.api).await?, began);
        }
        Ok(())
    }

    async fn ping_stream_leaders(&self) -> Result<()> {
        let ask_leader = async |shard| {
            self.api.last(&log_stream(shard), &format!("inarow.log.{shard}.none")).await
        };
        let answers = try_join_all(self.cached_stream_config().all_shards().map(ask_leader)).await;
        let now = Instant::now();
        if answers.is_ok() {
            *self.switch_server_at.lock() = now + SWITCH_SERVER_AFTER;
        } else if now >= *self.switch_server_at.lock() {
            *self.switch_server_at.lock() = now + SWITCH_AGAIN_AFTER;
            with_timeout(self.api.client.force_reconnect()).await??;
        }
        answers.map(drop)
    }

    /// Whether a shard exists, even if another node has only just added it.
    async fn has_shard(&self, shard: u8) -> Result<bool> {
        if !self.cached_stream_config().all_shards().contains(&shard) {
            // A new node waits `JOIN_DELAY` before using a shard that it added, so a newer cache suffices.
            self.refresh_layout(JOIN_DELAY).await?;
        }
        Ok(self.cached_stream_config().all_shards().contains(&shard))
    }

    /// Reads one numeric field of a stream's state.
    async fn stream_stat(&self, stream: &str, name: &str) -> Result<u64> {
        let info: Value = self.api.call(&format!("STREAM.INFO.{stream}"), &json!({})).await?;
        info["state"][name].as_u64().ok_or_else(|| anyhow!("{stream} has no `{name}`"))
    }
}

#[async_trait]
impl Broker for NatsBroker {
    async fn append(
        &self,
        topic: Topic<'_>,
        expected: Offset,
        payload: Bytes,
    ) -> Result<Offset, Rejection> {
        match (topic, &self.room_batcher) {
            (Topic::Room(_), Some(batcher)) => {
                batcher.append(subject_of(topic), expected, payload).await
            }
            _ => self.api.append(subject_of(topic), expected, payload).await,
        }
    }

    async fn last(&self, topic: Topic<'_>) -> Result<Option<StoredMessage>> {
        match topic {
            Topic::Room(room) if !self.has_shard(room.shard()).await? => Ok(None),
            _ => self.api.last(&stream_of(topic), &subject_of(topic)).await,
        }
    }

    async fn purge(&self, topic: Topic<'_>, through: Option<Offset>) -> Result<()> {
        self.api.purge(&stream_of(topic), &subject_of(topic), through).await
    }

    async fn erase(&self, topic: Topic<'_>, offset: Offset) -> Result<()> {
        self.api.remove(&stream_of(topic), offset, true).await
    }

    async fn after(&self, room: RoomCode, offset: Offset) -> Result<Vec<StoredMessage>> {
        let (stream, subject) = (log_stream(room.shard()), subject_of(Topic::Room(room)));
        let messages = self.api.batch(&stream, &subject, offset, BATCH_MESSAGES).await?;
        Ok(messages.into_iter().map(|(_, stored)| stored).collect())
    }

    fn shards(&self) -> Vec<u8> {
        self.cached_stream_config().all_shards().collect()
    }

    async fn end(&self, shard: u8) -> Result<Offset> {
        self.stream_stat(&log_stream(shard), "last_seq").await
    }

    /// Reads by offset, because asking for each subject's last message would make NATS load old disk blocks.
    async fn scan(
        &self,
        shard: u8,
        offset: Offset,
        count: u64,
    ) -> Result<Vec<(RoomCode, StoredMessage)>> {
        let messages = self.api.scan(&log_stream(shard), EVERY_SUBJECT, offset, count).await?;
        let with_room = |(subject, stored): WithSubject| {
            Some((subject.rsplit('.').next()?.parse().ok()?, stored))
        };
        Ok(messages.into_iter().filter_map(with_room).collect())
    }

    /// Publishes a list of this node's recent appends to all nodes, ignoring failures.
    async fn send_append_notices(&self, notices: Bytes) {
        if self.is_connected() {
            let _ = with_timeout(self.api.client.publish(APPEND_NOTICES_SUBJECT, notices)).await;
        }
    }

    /// Subscribes to the messages in which nodes list their recent appends.
    async fn append_notices(&self) -> Result<BoxStream<'static, Bytes>> {
        let messages = with_timeout(self.api.client.subscribe(APPEND_NOTICES_SUBJECT)).await??;
        Ok(messages.map(|message| message.payload).boxed())
    }

    async fn feed(&self, room: RoomCode) -> Result<BoxStream<'static, StoredMessage>> {
        let messages = with_timeout(self.api.client.subscribe(feed_subject(room))).await??;
        Ok(messages.filter_map(|message| ready(stored(&message))).boxed())
    }

    async fn next_note(
        &self,
        filter: &str,
        offset: Offset,
    ) -> Result<Option<(String, StoredMessage)>> {
        let found = self.api.next(NOTES_STREAM, &subject_of(Topic::Note(filter)), offset).await?;
        Ok(found.map(|(subject, note)| (subject.replacen(NOTES_PREFIX, "", 1), note)))
    }

    async fn size(&self) -> Result<u64> {
        let shards = self.cached_stream_config().all_shards().map(log_stream);
        let streams = shards.chain([LEDGER_STREAM, NOTES_STREAM].map(String::from));
        let size = async |stream: String| self.stream_stat(&stream, "bytes").await;
        Ok(try_join_all(streams.map(size)).await?.into_iter().sum())
    }

    /// Uses the NATS account's storage limit, because clients cannot see a server's own limit or disk
    /// space. An account has either one limit, or a separate limit for each replica count.
    async fn space(&self) -> Result<Option<Space>> {
        let account: Value = self.api.call("INFO", &json!({})).await?;
        let tiers = account["tiers"].as_object().into_iter().flat_map(|tiers| tiers.values());
        let limited = tiers.chain([&account]).filter_map(|tier| {
            let total = tier["limits"]["max_storage"].as_u64().filter(|total| *total > 0)?;
            Some(Space { free: total.saturating_sub(tier["storage"].as_u64()?), total })
        });
        Ok(limited.min_by_key(|space| space.free))
    }

    async fn check(&self) -> Result<()> {
        self.api.check_connected()?;
        check_server(&self.api.client.server_info())?;
        self.ping_stream_leaders().await?;
        // If the refresh fails, keep using the cached stream configuration until the next check.
        let _ = self.refresh_layout(STREAM_CONFIG_CACHE_TIME).await;
        Ok(())
    }

    fn is_connected(&self) -> bool {
        self.api.is_connected()
    }

    fn retention(&self) -> Retention {
        self.cached_stream_config().retention
    }

    fn new_code(&self) -> RoomCode {
        RoomCode::new(rand::random_range(1..=self.cached_stream_config().shards), rand::random())
    }
}
