//! The streams that we keep in JetStream: their names, their settings, and creating them.

use std::ops::RangeInclusive;
use std::time::Duration;

use anyhow::{Context, ensure};
use backon::Retryable;
use humantime::format_duration;
use inarow_protocol::RoomCode;
use serde_json::{Value, json};

use super::api::{Api, MISCONFIGURED, NO_STREAM, error_code, retry_delays};
use crate::store::{Retention, Topic};

pub(super) const LEDGER_STREAM: &str = "INAROW_LEDGER";
pub(super) const LEDGER_PREFIX: &str = "inarow.ledger.";
/// The stream that records which room matchmaking is currently filling.
pub(crate) const MATCH_STREAM: &str = "INAROW_MATCH";
/// The stream of internal records (notes), such as rewritten entries and cleanup reminders.
pub(super) const NOTES_STREAM: &str = "INAROW_NOTES";
/// The NATS subject prefix for the store's internal records (notes).
pub(super) const NOTES_PREFIX: &str = "inarow.note.";
const UPTIME_STREAM: &str = "INAROW_UPTIME";
/// The key in a stream's metadata under which the `--retention` setting is stored.
const RETENTION_KEY: &str = "inarow.retention";
/// Earlier releases set each stream's `max_age` to the retention plus this margin.
const OLD_AGE_MARGIN: Duration = Duration::from_mins(10);
/// The default retention of earlier releases. A stream that still has this value now keeps rooms for ever.
const OLD_RETENTION: Duration = Duration::from_hours(7 * 24);
/// How long start-up waits for a new NATS cluster to choose its leaders.
const START_TIMEOUT: Duration = Duration::from_secs(30);
const RETRY_DELAY: Duration = Duration::from_millis(200);

/// Returns the name of the stream that holds a shard's room events.
pub(super) fn log_stream(shard: u8) -> String {
    format!("INAROW_LOG_{shard}")
}

pub(super) fn stream_of(topic: Topic<'_>) -> String {
    match topic {
        Topic::Room(room) => log_stream(room.shard()),
        Topic::Note(_) => NOTES_STREAM.into(),
        Topic::Uptime => UPTIME_STREAM.into(),
    }
}

pub(super) fn subject_of(topic: Topic<'_>) -> String {
    match topic {
        Topic::Room(room) => format!("inarow.log.{}.{room}", room.shard()),
        Topic::Note(key) => format!("{NOTES_PREFIX}{key}"),
        Topic::Uptime => "inarow.uptime".into(),
    }
}

/// Returns the NATS subject on which the room's new messages are republished.
pub(super) fn feed_subject(room: RoomCode) -> String {
    format!("inarow.feed.{}.{room}", room.shard())
}

/// Returns the NATS subject that records which room the matchmaking queue `key` is filling.
pub(crate) fn match_subject(key: &str) -> String {
    format!("inarow.match.{key}")
}

async fn read_config(api: &Api, stream: &str) -> anyhow::Result<Option<Value>> {
    match api.call::<Value>(&format!("STREAM.INFO.{stream}"), &json!({})).await {
        Ok(mut info) => Ok(info.get_mut("config").map(Value::take)),
        Err(error) if error_code(&error) == Some(NO_STREAM) => Ok(None),
        Err(error) => Err(error),
    }
}

/// Reads how long rooms are kept from a stream's configuration.
fn retention_in(config: &Value) -> Retention {
    let max_age = config["max_age"].as_u64().filter(|nanos| *nanos > 0).map(Duration::from_nanos);
    let played = match max_age {
        Some(age) => Some(age.saturating_sub(OLD_AGE_MARGIN)).filter(|kept| *kept != OLD_RETENTION),
        None => config["metadata"][RETENTION_KEY]
            .as_str()
            .and_then(|text| humantime::parse_duration(text).ok()),
    };
    Retention { played }
}

/// The streams' current configuration, which another node can change at any time.
#[derive(Clone, Copy)]
pub(super) struct Layout {
    pub(super) shards: u8,
    /// Whether shard 0 exists. That shard holds the rooms that `inarow migrate` copied from SQLite.
    has_imports: bool,
    pub(super) retention: Retention,
}

impl Layout {
    pub(super) fn all_shards(self) -> RangeInclusive<u8> {
        u8::from(!self.has_imports)..=self.shards
    }

    pub(super) async fn read(api: &Api) -> anyhow::Result<Self> {
        let names: Value = api.call("STREAM.NAMES", &json!({"subject": "inarow.log.>"})).await?;
        let streams = names["streams"].as_array();
        let exists = |shard| streams.is_some_and(|all| all.contains(&log_stream(shard).into()));
        let first =
            read_config(api, &log_stream(1)).await?.context("the streams have been deleted")?;
        Ok(Self {
            shards: (1..=RoomCode::MAX_SHARD)
                .take_while(|shard| exists(*shard))
                .last()
                .unwrap_or(1),
            has_imports: exists(0),
            retention: retention_in(&first),
        })
    }
}

/// Reads what the streams have, since `--nats-replicas` does not change one that exists.
async fn warn_of_single_replicas(api: &Api, layout: Layout) -> anyhow::Result<()> {
    let mut single = Vec::new();
    for name in layout.all_shards().map(log_stream).chain([LEDGER_STREAM.into()]) {
        if read_config(api, &name).await?.is_some_and(|config| config["num_replicas"] == 1) {
            single.push(name);
        }
    }
    if !single.is_empty() {
        tracing::warn!(
            "{} have one replica, so games are lost with that NATS server's disk; on three servers, \
             `nats stream edit NAME --replicas 3` gives each three",
            single.join(", ")
        );
    }
    Ok(())
}

/// In JetStream, a `max_age` of 0 means no limit.
fn remove_max_age(config: &mut Value) {
    config["max_age"] = 0.into();
}

/// Whether to get ready for a copy from SQLite, whose rooms go into shard 0.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Imports {
    IfPresent,
    Needed,
}

/// The stream configuration that this node's flags ask for.
pub(super) struct StreamOptions {
    pub(super) shards: u8,
    pub(super) imports: Imports,
    pub(super) replicas: u8,
    pub(super) retention: Option<Duration>,
}

impl StreamOptions {
    /// Creates or updates the streams. Several nodes can safely do this at once.
    pub(super) async fn set_up(&self, api: &Api) -> anyhow::Result<Layout> {
        let may_retry = |error: &_| error_code(error).is_none_or(|it| !MISCONFIGURED.contains(&it));
        let delays = retry_delays(RETRY_DELAY, START_TIMEOUT);
        let outcome = (|| self.try_set_up(api)).retry(delays).when(may_retry).await;
        outcome.context("cannot set up the streams")
    }

    async fn try_set_up(&self, api: &Api) -> anyhow::Result<Layout> {
        let existing = match read_config(api, &log_stream(1)).await? {
            Some(_) => Some(Layout::read(api).await?),
            None => None,
        };
        let played = self.retention.or(existing.and_then(|it| it.retention.played));
        let retention = Retention { played };
        let has_imports =
            self.imports == Imports::Needed || existing.is_some_and(|it| it.has_imports);
        let shards = self.shards.max(existing.map_or(0, |layout| layout.shards));
        for shard in (Layout { shards, has_imports, retention }).all_shards() {
            let all = format!("inarow.log.{shard}.>");
            let config = json!({
                "subjects": [all],
                "republish": {"src": all, "dest": format!("inarow.feed.{shard}.>")},
                "allow_direct": true,
                // At a size limit, make NATS refuse new messages instead of deleting old ones.
                "discard": "new",
            });
            let adjust = |config: &mut Value| {
                remove_max_age(config);
                if shard == 0 {
                    self.allow_imports(config);
                }
                if let Some(kept) = played {
                    config["metadata"][RETENTION_KEY] = format_duration(kept).to_string().into();
                }
            };
            self.create_or_update(api, &log_stream(shard), config, adjust).await?;
        }
        let config = json!({"subjects": [match_subject("*")], "max_msgs_per_subject": 1});
        let nanos = retention.unplayed().as_nanos() as u64;
        self.create_or_update(api, MATCH_STREAM, config, |config| config["max_age"] = nanos.into())
            .await?;
        let config = json!({"subjects": [subject_of(Topic::Note(">"))], "discard": "new"});
        self.create_or_update(api, NOTES_STREAM, config, remove_max_age).await?;
        let config = json!({"subjects": [subject_of(Topic::Uptime)], "max_msgs_per_subject": 1});
        self.create_or_update(api, UPTIME_STREAM, config, remove_max_age).await?;
        let config = json!({"subjects": [format!("{LEDGER_PREFIX}>")], "allow_direct": true, "discard": "new"});
        let adjust = |config: &mut Value| {
            remove_max_age(config);
            self.allow_imports(config);
        };
        self.create_or_update(api, LEDGER_STREAM, config, adjust).await?;
        let kept = played.map_or("ever".into(), |kept| format_duration(kept).to_string());
        tracing::info!("the cluster keeps played rooms for {kept}");
        let layout = Layout::read(api).await?;
        warn_of_single_replicas(api, layout).await?;
        Ok(layout)
    }

    /// Lets a stream take the atomic batches of `inarow migrate`, if that is who opens it.
    fn allow_imports(&self, config: &mut Value) {
        if self.imports == Imports::Needed {
            config["allow_atomic"] = true.into();
        }
    }

    /// Creates the stream with the settings `new` if it is missing. Always applies `adjust` to the settings.
    async fn create_or_update(
        &self,
        api: &Api,
        name: &str,
        mut new: Value,
        adjust: impl Fn(&mut Value),
    ) -> anyhow::Result<()> {
        new["name"] = name.into();
        new["num_replicas"] = self.replicas.into();
        let existing = read_config(api, name).await?;
        let verb = if existing.is_some() { "UPDATE" } else { "CREATE" };
        let mut config = existing.clone().unwrap_or(new);
        adjust(&mut config);
        if existing.as_ref() == Some(&config) {
            return Ok(());
        }
        // NATS rejects a `duplicate_window` longer than `max_age`. Given 0, NATS picks a valid value.
        config["duplicate_window"] = 0.into();
        let info: Value = api.call(&format!("STREAM.{verb}.{name}"), &config).await?;
        ensure!(info["config"]["storage"] == "file", "stream {name} is not kept on disk");
        Ok(())
    }
}
