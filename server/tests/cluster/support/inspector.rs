//! Reads and changes the NATS streams directly, with none of the server's code.

use std::time::Duration;

use async_nats::ConnectOptions;
use base64::prelude::{BASE64_STANDARD, Engine};
use futures::{FutureExt, StreamExt};
use inarow_protocol::RoomCode;
use serde_json::{Value, json};
use tokio::runtime::Runtime;

use crate::harness::{TIMEOUT, until};

const NO_MESSAGE: u32 = 10037;

pub(crate) struct Inspector {
    client: async_nats::Client,
    runtime: Runtime,
}

fn shard(room: &str) -> u8 {
    room.parse::<RoomCode>().unwrap().shard()
}

impl Inspector {
    pub(super) fn connect(store: &str) -> Self {
        let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build().unwrap();
        let options = ConnectOptions::new().request_timeout(Some(Duration::from_secs(1)));
        let urls: Vec<_> = store.split(',').collect();
        Self { client: runtime.block_on(options.connect(urls)).unwrap(), runtime }
    }

    /// Repeats a call to JetStream until its answer `is_good`.
    fn call(&self, name: &str, body: &Value, is_good: impl Fn(&Value) -> bool) -> Value {
        let mut answer = Value::Null;
        until(&format!("{name} has a good answer"), || {
            let request = self.client.request(format!("$JS.API.{name}"), body.to_string().into());
            let Ok(message) = self.runtime.block_on(request) else { return false };
            answer = serde_json::from_slice(&message.payload).unwrap();
            is_good(&answer)
        });
        answer
    }

    /// Returns a shard's `config`, `state` and `cluster`, once all its replicas are up to date.
    pub(crate) fn stream(&self, shard: u8) -> Value {
        self.call(&format!("STREAM.INFO.INAROW_LOG_{shard}"), &json!({}), |info| {
            let mut replicas = info["cluster"]["replicas"].as_array().into_iter().flatten();
            info["cluster"]["leader"].is_string() && replicas.all(|one| one["current"] == true)
        })
    }

    pub(crate) fn create_stream(&self, config: &Value) {
        let name = format!("STREAM.CREATE.{}", config["name"].as_str().unwrap());
        self.call(&name, config, |answer| answer["error"].is_null());
    }

    pub(crate) fn delete_stream(&self, name: &str) {
        self.call(&format!("STREAM.DELETE.{name}"), &json!({}), |answer| answer["success"] == true);
    }

    /// How many messages a stream holds.
    pub(crate) fn count(&self, stream: &str) -> u64 {
        let name = format!("STREAM.INFO.{stream}");
        let info = self.call(&name, &json!({}), |answer| answer["error"].is_null());
        info["state"]["messages"].as_u64().unwrap()
    }

    /// Returns once a stream has stored `data`.
    pub(crate) fn publish(&self, subject: &str, data: &str) {
        let request = async_nats::Request::new().payload(data.to_owned().into());
        let request = self.client.send_request(subject.to_owned(), request.timeout(Some(TIMEOUT)));
        let answer = self.runtime.block_on(request).unwrap();
        assert!(serde_json::from_slice::<Value>(&answer.payload).unwrap()["error"].is_null());
    }

    /// Leaves a gap at the ledger's next sequence number, as an erased fact does.
    pub(crate) fn leave_gap_in_ledger(&self, sequence: u64) {
        self.publish("inarow.ledger.gap", "");
        let is_done = |answer: &Value| answer["success"] == true;
        self.call("STREAM.MSG.DELETE.INAROW_LEDGER", &json!({"seq": sequence}), is_done);
    }

    /// The keys of the ledger's facts in order, which must have no gaps.
    pub(crate) fn ledger_keys(&self) -> Vec<String> {
        let key = |sequence| {
            let is_found = |answer: &Value| answer["error"].is_null();
            let found =
                self.call("STREAM.MSG.GET.INAROW_LEDGER", &json!({"seq": sequence}), is_found);
            found["message"]["subject"].as_str().unwrap().replace("inarow.ledger.", "")
        };
        (1..=self.count("INAROW_LEDGER")).map(key).collect()
    }

    /// Changes one setting of a stream.
    pub(crate) fn configure(&self, stream: &str, setting: &str, value: i64) {
        let is_good = |answer: &Value| answer["error"].is_null();
        let mut info = self.call(&format!("STREAM.INFO.{stream}"), &json!({}), is_good);
        info["config"][setting] = value.into();
        self.call(&format!("STREAM.UPDATE.{stream}"), &info["config"], is_good);
    }

    /// Makes a stream's leader hand over to another server.
    pub(crate) fn change_leader(&self, stream: &str) {
        let name = format!("STREAM.LEADER.STEPDOWN.{stream}");
        self.call(&name, &json!({}), |answer| answer["success"] == true);
    }

    /// Sets the size limit of the stream that holds `room`. -1 means no limit.
    pub(crate) fn set_max_bytes(&self, room: &str, max_bytes: i64) {
        self.configure(&format!("INAROW_LOG_{}", shard(room)), "max_bytes", max_bytes);
    }

    /// How many messages on `subject` NATS carries while `act` runs.
    pub(crate) fn count_messages(&self, subject: &str, act: impl FnOnce()) -> usize {
        let subscription = self.runtime.block_on(self.client.subscribe(subject.to_owned()));
        // A round trip ensures that NATS has processed everything sent before it.
        self.stream(1);
        act();
        self.stream(1);
        let mut messages = subscription.unwrap();
        std::iter::from_fn(|| messages.next().now_or_never().flatten()).count()
    }

    /// Returns the index of the server that leads the stream which holds `room`.
    pub(crate) fn leader(&self, room: &str) -> usize {
        self.stream(shard(room))["cluster"]["leader"].as_str().unwrap().parse().unwrap()
    }

    /// The events that are stored for `room`. Asserts that each entry continues the one before.
    pub(crate) fn log(&self, room: &str) -> Vec<Value> {
        let name = format!("STREAM.MSG.GET.INAROW_LOG_{}", shard(room));
        let subject = format!("inarow.log.{}.{room}", shard(room));
        let (mut events, mut sequence) = (Vec::new(), 0);
        loop {
            let query = json!({"next_by_subj": subject, "seq": sequence + 1});
            let answer = self.call(&name, &query, |answer| {
                answer["error"].is_null() || answer["error"]["err_code"] == NO_MESSAGE
            });
            let Some(data) = answer["message"]["data"].as_str() else { return events };
            sequence = answer["message"]["seq"].as_u64().unwrap();
            let entry = String::from_utf8(BASE64_STANDARD.decode(data).unwrap()).unwrap();
            let public_parts = entry.lines().map(|line| line.split('\t').next().unwrap());
            let mut lines = public_parts.map(|line| serde_json::from_str::<Value>(line).unwrap());
            let header = lines.next().unwrap();
            assert_eq!(header["format"], 5);
            assert_eq!(header["after"], events.len(), "room {room} forks at {sequence}");
            events.extend(lines);
            assert_eq!(header["last"], events.len());
        }
    }
}
