//! JetStream as the shared log's broker: a stream for each shard, and a subject for each room.
//!
//! No room has a consumer, because those are heavy. Rooms are followed through the streams'
//! republishing, and read with direct gets.

use std::time::Duration;

use anyhow::anyhow;
use async_nats::Message;
use async_nats::header::NATS_SUBJECT;
use async_trait::async_trait;
use bytes::Bytes;
use futures::future::{ready, try_join_all};
use futures::stream::{BoxStream, StreamExt};
use inarow_protocol::RoomCode;
use parking_lot::Mutex;
use serde_json::{Value, json};
use tokio::time::Instant;

use super::api::{Api, EVERY_SUBJECT, NO_STREAM, code_of, in_time, stored};
use super::connect::check_server;
use super::streams::{
    Imports, LEDGER_STREAM, Layout, NOTES_PREFIX, NOTES_STREAM, UPTIME_STREAM, UPTIME_SUBJECT,
    Wanted, feed_subject, log_stream, log_subject, note_subject,
};
use crate::settings::config::NatsOptions;
use crate::store::heartbeats::JOINING;
use crate::store::{Broker, Offset, Rejection, Retention, Space, Stored};

const RECEIPTS: &str = "inarow.receipts";
/// The most messages, and about the most bytes, that one read asks for.
const BATCH_MESSAGES: usize = 500;
const BATCH_BYTES: usize = 1 << 20;
const LAYOUT_LIFETIME: Duration = Duration::from_secs(10);
/// A server that reaches no leader for longer than an election may be cut off from its cluster.
/// It still answers pings, so the client would stay with it for ever.
const MOVE_AFTER: Duration = Duration::from_secs(12);
/// The next server may be no better.
const MOVE_AGAIN_AFTER: Duration = Duration::from_secs(2);

pub(crate) struct NatsBroker {
    api: Api,
    /// With the time at which reading it began.
    layout: Mutex<(Layout, Instant)>,
    /// Held while the layout is read, so that those who need it at once share one read.
    reading_layout: tokio::sync::Mutex<()>,
    /// When to try another server, unless the leaders answer first.
    move_at: Mutex<Instant>,
}

impl NatsBroker {
    pub(crate) async fn open(
        api: Api,
        flags: &NatsOptions,
        retention: Option<Duration>,
        imports: Imports,
    ) -> anyhow::Result<Self> {
        let is_clustered = api.client.server_info().cluster.is_some();
        let replicas = flags.nats_replicas.unwrap_or(if is_clustered { 3 } else { 1 });
        let wanted = Wanted { shards: flags.nats_shards, imports, replicas, retention };
        let now = Instant::now();
        let layout = wanted.provide(&api).await?;
        Ok(Self {
            api,
            layout: Mutex::new((layout, now)),
            reading_layout: Default::default(),
            move_at: Mutex::new(Instant::now() + MOVE_AFTER),
        })
    }

    /// Deletes the streams that `inarow migrate` fills. Opening the broker again creates them anew.
    pub(crate) async fn delete_imports(&self) -> anyhow::Result<()> {
        for stream in [&*log_stream(0), LEDGER_STREAM] {
            match self.api.call::<Value>(&format!("STREAM.DELETE.{stream}"), &Value::Null).await {
                Err(error) if code_of(&error) != Some(NO_STREAM) => return Err(error),
                _ => {}
            }
        }
        Ok(())
    }

    fn layout(&self) -> Layout {
        self.layout.lock().0
    }

    /// Reads the layout again, unless the one that is known is younger than `max_age`.
    async fn refresh_layout(&self, max_age: Duration) -> anyhow::Result<()> {
        let asked = Instant::now();
        let _turn = in_time(self.reading_layout.lock()).await?;
        if asked.saturating_duration_since(self.layout.lock().1) >= max_age {
            let began = Instant::now();
            *self.layout.lock() = (Layout::read(&self.api).await?, began);
        }
        Ok(())
    }

    async fn reach_leaders(&self) -> anyhow::Result<()> {
        let ask_leader = async |shard| {
            self.api.last(&log_stream(shard), &format!("inarow.log.{shard}.none")).await
        };
        let answers = try_join_all(self.layout().all_shards().map(ask_leader)).await;
        let now = Instant::now();
        if answers.is_ok() {
            *self.move_at.lock() = now + MOVE_AFTER;
        } else if now >= *self.move_at.lock() {
            *self.move_at.lock() = now + MOVE_AGAIN_AFTER;
            in_time(self.api.client.force_reconnect()).await??;
        }
        answers.map(drop)
    }

    fn has_shard_of(&self, room: RoomCode) -> bool {
        self.layout().all_shards().contains(&room.shard())
    }

    /// One of the numbers in a stream's state.
    async fn count(&self, stream: &str, name: &str) -> anyhow::Result<u64> {
        let info: Value = self.api.call(&format!("STREAM.INFO.{stream}"), &json!({})).await?;
        info["state"][name].as_u64().ok_or_else(|| anyhow!("{stream} has no `{name}`"))
    }
}

fn stored_or_error(message: &Message) -> anyhow::Result<Stored> {
    stored(message).ok_or_else(|| anyhow!("a message from NATS has no offset"))
}

#[async_trait]
impl Broker for NatsBroker {
    async fn append(
        &self,
        room: RoomCode,
        expected: Offset,
        payload: Bytes,
    ) -> Result<Offset, Rejection> {
        self.api.append(log_subject(room), expected, payload).await
    }

    async fn last(&self, room: RoomCode) -> anyhow::Result<Option<Stored>> {
        if !self.has_shard_of(room) {
            // A new node may have added the shard, but then waited this long before it used it.
            self.refresh_layout(JOINING).await?;
        }
        if !self.has_shard_of(room) {
            return Ok(None);
        }
        self.api.last(&log_stream(room.shard()), &log_subject(room)).await
    }

    async fn after(&self, room: RoomCode, offset: Offset) -> anyhow::Result<Vec<Stored>> {
        let query = json!({
            "next_by_subj": log_subject(room), "seq": offset + 1,
            "batch": BATCH_MESSAGES, "max_bytes": BATCH_BYTES,
        });
        self.api
            .batch(&log_stream(room.shard()), &query)
            .await?
            .iter()
            .map(stored_or_error)
            .collect()
    }

    fn shards(&self) -> Vec<u8> {
        self.layout().all_shards().collect()
    }

    async fn end(&self, shard: u8) -> anyhow::Result<Offset> {
        self.count(&log_stream(shard), "last_seq").await
    }

    /// A read that names its offset loads no old block from disk, unlike one for a subject's last message.
    async fn scan(
        &self,
        shard: u8,
        offset: Offset,
        count: u64,
    ) -> anyhow::Result<Vec<(RoomCode, Stored)>> {
        let (stream, first) =
            (log_stream(shard), json!({"next_by_subj": EVERY_SUBJECT, "seq": offset + 1}));
        let mut many = first.clone();
        (many["batch"], many["max_bytes"]) = (count.into(), BATCH_BYTES.into());
        let with_subject = |message: &Message| {
            Some((message.headers.as_ref()?.get_last(NATS_SUBJECT)?.to_string(), stored(message)?))
        };
        let mut found =
            Vec::from_iter(self.api.batch(&stream, &many).await?.iter().filter_map(with_subject));
        if found.is_empty() {
            // The replica is behind, or the messages have been deleted.
            found.extend(self.api.get(&stream, &first).await?);
        }
        let room_in = |subject: &str| subject.rsplit('.').next()?.parse().ok();
        Ok(found
            .into_iter()
            .filter_map(|(subject, stored)| Some((room_in(&subject)?, stored)))
            .collect())
    }

    async fn send_receipts(&self, receipts: Bytes) {
        if self.is_connected() {
            let _ = in_time(self.api.client.publish(RECEIPTS, receipts)).await;
        }
    }

    async fn receipts(&self) -> anyhow::Result<BoxStream<'static, Bytes>> {
        Ok(in_time(self.api.client.subscribe(RECEIPTS))
            .await??
            .map(|message| message.payload)
            .boxed())
    }

    async fn feed(&self, room: RoomCode) -> anyhow::Result<BoxStream<'static, Stored>> {
        let messages = in_time(self.api.client.subscribe(feed_subject(room))).await??;
        Ok(messages.filter_map(|message| ready(stored(&message))).boxed())
    }

    async fn uptime(&self) -> anyhow::Result<Option<Stored>> {
        self.api.last(UPTIME_STREAM, UPTIME_SUBJECT).await
    }

    async fn store_uptime(&self, expected: Offset, payload: Bytes) -> Result<Offset, Rejection> {
        self.api.append(UPTIME_SUBJECT.into(), expected, payload).await
    }

    async fn purge(&self, room: RoomCode, through: Offset) -> anyhow::Result<()> {
        self.api.purge(&log_stream(room.shard()), &log_subject(room), Some(through)).await
    }

    async fn erase(&self, room: RoomCode, offset: Offset) -> anyhow::Result<()> {
        self.api.remove(&log_stream(room.shard()), offset, true).await
    }

    async fn add_note(
        &self,
        key: &str,
        expected: Offset,
        payload: Bytes,
    ) -> Result<Offset, Rejection> {
        self.api.append(note_subject(key), expected, payload).await
    }

    async fn note(&self, key: &str) -> anyhow::Result<Option<Stored>> {
        self.api.last(NOTES_STREAM, &note_subject(key)).await
    }

    async fn next_note(
        &self,
        filter: &str,
        offset: Offset,
    ) -> anyhow::Result<Option<(String, Stored)>> {
        let query = json!({"next_by_subj": note_subject(filter), "seq": offset + 1});
        let found = self.api.get(NOTES_STREAM, &query).await?;
        Ok(found.map(|(subject, note)| (subject.replacen(NOTES_PREFIX, "", 1), note)))
    }

    async fn purge_notes(&self, filter: &str, through: Option<Offset>) -> anyhow::Result<()> {
        self.api.purge(NOTES_STREAM, &note_subject(filter), through).await
    }

    async fn erase_note(&self, offset: Offset) -> anyhow::Result<()> {
        self.api.remove(NOTES_STREAM, offset, true).await
    }

    async fn size(&self) -> anyhow::Result<u64> {
        let streams = self
            .layout()
            .all_shards()
            .map(log_stream)
            .chain([LEDGER_STREAM, NOTES_STREAM].map(String::from));
        let size = async |stream: String| self.count(&stream, "bytes").await;
        Ok(try_join_all(streams.map(size)).await?.into_iter().sum())
    }

    /// NATS shows a client its account's limits, but not a server's limit or disk. An account has one
    /// limit, or one for each number of replicas.
    async fn space(&self) -> anyhow::Result<Option<Space>> {
        let account: Value = self.api.call("INFO", &json!({})).await?;
        let tiers = account["tiers"].as_object().into_iter().flat_map(|tiers| tiers.values());
        let limited = tiers.chain([&account]).filter_map(|tier| {
            let total = tier["limits"]["max_storage"].as_u64().filter(|total| *total > 0)?;
            Some(Space { free: total.saturating_sub(tier["storage"].as_u64()?), total })
        });
        Ok(limited.min_by_key(|space| space.free))
    }

    async fn check(&self) -> anyhow::Result<()> {
        self.api.check_connected()?;
        check_server(&self.api.client.server_info())?;
        self.reach_leaders().await?;
        // The layout that is known will do until the next check.
        let _ = self.refresh_layout(LAYOUT_LIFETIME).await;
        Ok(())
    }

    fn is_connected(&self) -> bool {
        self.api.is_connected()
    }

    fn retention(&self) -> Retention {
        self.layout().retention
    }

    fn new_code(&self) -> RoomCode {
        RoomCode::new(rand::random_range(1..=self.layout().shards), rand::random())
    }
}
