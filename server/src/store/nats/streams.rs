//! The streams that we keep in JetStream: their names, their settings, and creating them.

use std::ops::RangeInclusive;
use std::time::Duration;

use anyhow::{Context, ensure};
use humantime::format_duration;
use inarow_protocol::RoomCode;
use serde::Deserialize;
use serde_json::{Value, json};
use tokio::time::{Instant, sleep};

use super::api::{Api, MISCONFIGURED, NO_STREAM, code_of};
use crate::store::Retention;

pub(super) const LEDGER_STREAM: &str = "INAROW_LEDGER";
pub(super) const LEDGER_PREFIX: &str = "inarow.ledger.";
pub(super) const MATCH_STREAM: &str = "INAROW_MATCH";
pub(super) const NOTES_STREAM: &str = "INAROW_NOTES";
pub(super) const NOTES_PREFIX: &str = "inarow.note.";
pub(super) const UPTIME_STREAM: &str = "INAROW_UPTIME";
pub(super) const UPTIME_SUBJECT: &str = "inarow.uptime";
/// Where a shard's metadata holds `--retention`.
const RETENTION_KEY: &str = "inarow.retention";
/// Earlier releases had NATS delete messages by age: this long after the retention, whose default follows.
const OLD_AGE_MARGIN: Duration = Duration::from_mins(10);
const OLD_DEFAULT: Duration = Duration::from_hours(7 * 24);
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

pub(super) fn note_subject(key: &str) -> String {
    format!("{NOTES_PREFIX}{key}")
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

/// The retention that a shard's settings hold.
fn retention_in(config: &Value) -> Retention {
    let max_age = config["max_age"].as_u64().filter(|nanos| *nanos > 0).map(Duration::from_nanos);
    Retention(match max_age {
        Some(age) => Some(age.saturating_sub(OLD_AGE_MARGIN)).filter(|kept| *kept != OLD_DEFAULT),
        None => config["metadata"][RETENTION_KEY]
            .as_str()
            .and_then(|text| humantime::parse_duration(text).ok()),
    })
}

/// What the streams are like now. Another node may have changed that since this one started.
#[derive(Clone, Copy)]
pub(super) struct Layout {
    pub(super) shards: u8,
    /// Whether there is a shard 0, for rooms that were copied from SQLite with their codes.
    has_imports: bool,
    pub(super) retention: Retention,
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
        Ok(Self {
            shards: present.last().unwrap_or(1),
            has_imports: streams.contains(&log_stream(0)),
            retention: retention_in(&first),
        })
    }
}

/// To JetStream, an age of 0 is no limit.
fn for_ever(config: &mut Value) {
    config["max_age"] = 0.into();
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
    pub(super) retention: Option<Duration>,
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
        let retention = Retention(self.retention.or(existing.and_then(|it| it.retention.0)));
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
            let note_retention = |config: &mut Value| {
                for_ever(config);
                if let Some(kept) = retention.0 {
                    config["metadata"][RETENTION_KEY] = format_duration(kept).to_string().into();
                }
            };
            self.ensure(api, &log_stream(shard), config, note_retention).await?;
        }
        let config = json!({"subjects": [match_subject("*")], "max_msgs_per_subject": 1});
        let nanos = retention.unplayed().as_nanos() as u64;
        self.ensure(api, MATCH_STREAM, config, |config| config["max_age"] = nanos.into()).await?;
        let config = json!({"subjects": [note_subject(">")], "discard": "new"});
        self.ensure(api, NOTES_STREAM, config, for_ever).await?;
        let config = json!({"subjects": [UPTIME_SUBJECT], "max_msgs_per_subject": 1});
        self.ensure(api, UPTIME_STREAM, config, for_ever).await?;
        let config = json!({"subjects": [format!("{LEDGER_PREFIX}>")], "allow_direct": true, "discard": "new"});
        self.ensure(api, LEDGER_STREAM, config, for_ever).await?;
        let kept = retention.0.map_or("ever".into(), |kept| format_duration(kept).to_string());
        tracing::info!("the cluster keeps played rooms for {kept}");
        Layout::read(api).await
    }

    /// Creates a stream from `new`, or takes the one that exists, and has `adjust` change its settings.
    async fn ensure(
        &self,
        api: &Api,
        name: &str,
        mut new: Value,
        adjust: impl Fn(&mut Value),
    ) -> anyhow::Result<()> {
        (new["name"], new["num_replicas"]) = (name.into(), self.replicas.into());
        let existing = settings(api, name).await?;
        let verb = if existing.is_some() { "UPDATE" } else { "CREATE" };
        let mut config = existing.clone().unwrap_or(new);
        adjust(&mut config);
        if existing.as_ref() == Some(&config) {
            return Ok(());
        }
        // A window longer than the age would be refused, and with 0 NATS picks one that fits.
        config["duplicate_window"] = 0.into();
        let Info { config } = api.call(&format!("STREAM.{verb}.{name}"), &config).await?;
        ensure!(config["storage"] == "file", "stream {name} is not kept on disk");
        Ok(())
    }
}
