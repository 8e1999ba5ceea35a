//! The streams that we keep in JetStream: their names, their settings, and creating them.

use std::ops::RangeInclusive;
use std::time::Duration;

use anyhow::{Context, ensure};
use inarow_protocol::RoomCode;
use serde::Deserialize;
use serde_json::{Value, json};
use tokio::time::{Instant, sleep};

use super::api::{Api, MISCONFIGURED, NO_STREAM, code_of};

pub(super) const LEDGER_STREAM: &str = "INAROW_LEDGER";
pub(super) const LEDGER_PREFIX: &str = "inarow.ledger.";
pub(super) const MATCH_STREAM: &str = "INAROW_MATCH";
pub(super) const UPTIME_STREAM: &str = "INAROW_UPTIME";
pub(super) const UPTIME_SUBJECT: &str = "inarow.uptime";
const DEFAULT_ROOM_AGE: Duration = Duration::from_secs(7 * 24 * 60 * 60);
/// A stream outlives its rooms by this much, so that none is deleted under a node that serves it.
const AGE_MARGIN: Duration = Duration::from_secs(10 * 60);
/// How long start-up waits for a new NATS cluster to choose its leaders.
const START_PATIENCE: Duration = Duration::from_secs(30);
const START_PAUSE: Duration = Duration::from_millis(200);

pub(super) fn log_stream(shard: u8) -> String {
    format!("INAROW_LOG_{shard}")
}

pub(super) fn log_subject(room: RoomCode) -> String {
    format!("inarow.log.{}.{room}", room.shard())
}

pub(super) fn feed_subject(room: RoomCode) -> String {
    format!("inarow.feed.{}.{room}", room.shard())
}

pub(super) fn match_subject(key: &str) -> String {
    format!("inarow.match.{key}")
}

#[derive(Deserialize)]
struct Info {
    config: Value,
}

async fn settings(api: &Api, stream: &str) -> anyhow::Result<Option<Value>> {
    match api.call(&format!("STREAM.INFO.{stream}"), &json!({})).await {
        Ok(Info { config }) => Ok(Some(config)),
        Err(error) if code_of(&error) == Some(NO_STREAM) => Ok(None),
        Err(error) => Err(error),
    }
}

/// What the streams are like now. Another node may have changed that since this one started.
#[derive(Clone, Copy)]
pub(super) struct Layout {
    pub(super) shards: u8,
    /// Whether there is a shard 0, for rooms that were copied from SQLite with their codes.
    has_imports: bool,
    pub(super) room_age: Duration,
}

impl Layout {
    pub(super) fn all_shards(self) -> RangeInclusive<u8> {
        u8::from(!self.has_imports)..=self.shards
    }

    pub(super) async fn read(api: &Api) -> anyhow::Result<Self> {
        #[derive(Deserialize)]
        struct Names {
            streams: Option<Vec<String>>,
        }

        let Names { streams } =
            api.call("STREAM.NAMES", &json!({"subject": "inarow.log.>"})).await?;
        let streams = streams.unwrap_or_default();
        let present = (1..=RoomCode::MAX_SHARD).take_while(|n| streams.contains(&log_stream(*n)));
        let first =
            settings(api, &log_stream(1)).await?.context("the streams have been deleted")?;
        let kept = first["max_age"].as_u64().filter(|nanos| *nanos > 0).map(Duration::from_nanos);
        let room_age = kept.map_or(Duration::MAX, |kept| kept.saturating_sub(AGE_MARGIN));
        Ok(Self {
            shards: present.last().unwrap_or(1),
            has_imports: streams.contains(&log_stream(0)),
            room_age,
        })
    }
}

/// Whether to have a shard for rooms from SQLite.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Imports {
    IfPresent,
    Needed,
}

/// What a node's flags ask of the streams.
pub(super) struct Wanted {
    pub(super) shards: u8,
    pub(super) imports: Imports,
    pub(super) replicas: u8,
    pub(super) room_age: Option<Duration>,
}

impl Wanted {
    /// Creates the streams that are missing. Nodes that do this at once ask for the same thing.
    pub(super) async fn provide(&self, api: &Api) -> anyhow::Result<Layout> {
        let deadline = Instant::now() + START_PATIENCE;
        loop {
            match self.try_provide(api).await {
                Err(error)
                    if !code_of(&error).is_some_and(|code| MISCONFIGURED.contains(&code))
                        && Instant::now() < deadline =>
                {
                    sleep(START_PAUSE).await
                }
                outcome => return outcome.context("cannot set up the streams"),
            }
        }
    }

    async fn try_provide(&self, api: &Api) -> anyhow::Result<Layout> {
        let existing = match settings(api, &log_stream(1)).await? {
            Some(_) => Some(Layout::read(api).await?),
            None => None,
        };
        let room_age = self.room_age.or(existing.map(|layout| layout.room_age));
        let room_age = room_age.unwrap_or(DEFAULT_ROOM_AGE);
        let has_imports =
            self.imports == Imports::Needed || existing.is_some_and(|it| it.has_imports);
        for shard in
            u8::from(!has_imports)..=self.shards.max(existing.map_or(0, |layout| layout.shards))
        {
            let all = format!("inarow.log.{shard}.>");
            let config = json!({
                "subjects": [all],
                "republish": {"src": all, "dest": format!("inarow.feed.{shard}.>")},
                "allow_direct": true,
                // If an operator bounds the stream's size, new moves are refused, not old ones lost.
                "discard": "new",
            });
            self.ensure(api, &log_stream(shard), config, room_age.saturating_add(AGE_MARGIN))
                .await?;
        }
        let config = json!({"subjects": [match_subject("*")], "max_msgs_per_subject": 1});
        self.ensure(api, MATCH_STREAM, config, room_age).await?;
        let config = json!({"subjects": [UPTIME_SUBJECT], "max_msgs_per_subject": 1});
        self.ensure(api, UPTIME_STREAM, config, Duration::MAX).await?;
        let config = json!({"subjects": [format!("{LEDGER_PREFIX}>")], "allow_direct": true, "discard": "new"});
        self.ensure(api, LEDGER_STREAM, config, Duration::MAX).await?;
        Layout::read(api).await
    }

    /// Creates a stream, or gives one that exists this age and leaves the rest as it is.
    async fn ensure(&self, api: &Api, name: &str, new: Value, age: Duration) -> anyhow::Result<()> {
        // To JetStream, 0 is no limit.
        let nanos = json!(i64::try_from(age.as_nanos()).unwrap_or(0));
        let (verb, mut config) = match settings(api, name).await? {
            Some(config) if config["max_age"] == nanos => return Ok(()),
            Some(config) => ("UPDATE", config),
            None => ("CREATE", new),
        };
        if verb == "CREATE" {
            (config["name"], config["num_replicas"]) = (name.into(), self.replicas.into());
        }
        // A window longer than the age would be refused, and with 0 NATS picks one that fits.
        (config["max_age"], config["duplicate_window"]) = (nanos, 0.into());
        let Info { config } = api.call(&format!("STREAM.{verb}.{name}"), &config).await?;
        ensure!(config["storage"] == "file", "stream {name} is not kept on disk");
        Ok(())
    }
}
