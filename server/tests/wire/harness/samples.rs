//! The samples: what each released version sent and stored, as recorded by
//! `scripts/record-release`.

use std::fs;
use std::path::{Path, PathBuf};

use serde_json::{Value, json};

use super::{Server, breaks};

/// Fields whose value changes when a conversation is replayed. Only their JSON type is compared.
const VOLATILE_FIELDS: &[&str] = &[
    "at",
    "claim_in_ms",
    "clocks_ms",
    "cursor",
    "ended_at",
    "message",
    "next",
    "push_key",
    "retry_after_ms",
    "since_at",
    "start_in_ms",
    "started_at",
    "turn_ends_at",
    "turn_ms",
    "version",
];
/// Fields whose value changes when a stored sample is reopened. A rating's deviation grows every
/// week.
const VOLATILE_FIELDS_IN_STORES: &[&str] = &["cursor", "deviation", "message", "next"];

/// One release's folder.
pub(crate) struct Sample(PathBuf);

impl Sample {
    pub(crate) fn of(release: impl AsRef<Path>) -> Self {
        Self(Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/released").join(release))
    }

    pub(crate) fn all() -> Vec<Self> {
        let releases = fs::read_dir(Self::of("").0).unwrap();
        let all = Vec::from_iter(releases.map(|entry| Self::of(entry.unwrap().file_name())));
        assert!(!all.is_empty());
        all
    }

    pub(crate) fn file(&self, name: &str) -> PathBuf {
        self.0.join(name)
    }

    /// Returns the lines of the file `name`, updated for the breaking changes since its release.
    pub(crate) fn lines(&self, name: &str) -> Vec<Value> {
        let text = fs::read_to_string(self.file(name)).unwrap();
        assert_ne!(text, "", "{name}");
        let mut lines =
            Vec::from_iter(text.lines().map(|line| serde_json::from_str(line).unwrap()));
        breaks::apply(self.0.file_name().unwrap().to_str().unwrap(), name, &mut lines);
        lines
    }

    /// Asserts that `server` gives the responses recorded in the file `name`, on each route that is
    /// `wanted`.
    pub(crate) fn assert_routes_answer(
        &self,
        name: &str,
        server: &Server,
        wanted: fn(&str) -> bool,
    ) {
        for recorded in self.lines(name) {
            if let Some(route) = recorded["route"].as_str().filter(|route| wanted(route)) {
                let actual = server.replay(route, &recorded);
                // A player's unfinished games have clocks that are still running.
                let running: &[_] = if route.ends_with("/rooms") {
                    &["clocks_ms", "turn_ends_at", "turn_ms"]
                } else {
                    &[]
                };
                assert!(
                    contains(
                        &actual,
                        &recorded,
                        &[VOLATILE_FIELDS_IN_STORES, running].concat(),
                        true
                    ),
                    "recorded: {recorded}\n     now: {actual}"
                );
            }
        }
    }

    /// Asserts that `server` has each room in the file `name` intact, and that its players can
    /// rejoin and chat.
    pub(crate) fn assert_rooms_open(&self, name: &str, server: &Server) {
        for recorded in self.lines(name).into_iter().filter(|line| line["route"].is_null()) {
            let room = recorded["room"].as_str().unwrap();
            assert_eq!(json!(server.history(room)), recorded["events"]);
            assert_matches_recording(&server.snapshot(room)["state"], &recorded["state"]);
            for holder in recorded["tokens"].as_array().unwrap() {
                let mut player = server.connect();
                player.ask(json!({"type": "join", "room": room, "token": holder[1]}));
                assert_eq!(player.seat(), holder[0]);
                player.send(json!({"type": "chat", "text": "back"}));
                assert_eq!(player.next_of("said")["seat"], holder[0]);
            }
        }
    }
}

impl Server {
    /// Replays a recorded HTTP request. Returns the recording with the `status` and `answer` that
    /// it gets now.
    pub(crate) fn replay(&self, route: &str, recorded: &Value) -> Value {
        let headers = recorded["headers"].as_object().unwrap().iter();
        let headers =
            Vec::from_iter(headers.map(|(name, value)| (&**name, value.as_str().unwrap())));
        let body = Some(&recorded["body"]).filter(|body| !body.is_null()).map(Value::to_string);
        let (status, answer) = self.call(route, &headers, &body.unwrap_or_default());
        let mut actual = recorded.clone();
        (actual["status"], actual["answer"]) = (status.into(), answer);
        actual
    }
}

/// Whether `actual` contains everything in `recorded`. Its objects may have extra fields.
pub(crate) fn matches_recording(actual: &Value, recorded: &Value) -> bool {
    contains(actual, recorded, VOLATILE_FIELDS, true)
}

/// Whether `actual` differs from `recorded`, but only in values that the server draws by lot.
pub(crate) fn differs_only_by_lot(actual: &Value, recorded: &Value) -> bool {
    let mut lots = breaks::LOTS.iter().filter(|lot| (lot.is_shown_in)(recorded));
    lots.any(|lot| contains(actual, recorded, &[VOLATILE_FIELDS, lot.fields].concat(), true))
        && !matches_recording(actual, recorded)
}

#[track_caller]
pub(crate) fn assert_matches_recording(actual: &Value, recorded: &Value) {
    assert!(matches_recording(actual, recorded), "recorded: {recorded}\n     now: {actual}");
}

fn contains(actual: &Value, recorded: &Value, volatile: &[&str], compare_values: bool) -> bool {
    match (actual, recorded) {
        (Value::Object(actual), Value::Object(recorded)) => {
            recorded.iter().all(|(name, recorded)| {
                actual.get(name).is_some_and(|actual| {
                    contains(actual, recorded, volatile, !volatile.contains(&name.as_str()))
                })
            })
        }
        (Value::Array(actual), Value::Array(recorded)) => {
            actual.len() == recorded.len()
                && actual
                    .iter()
                    .zip(recorded)
                    .all(|(a, r)| contains(a, r, volatile, compare_values))
        }
        (Value::String(actual), Value::String(recorded)) if recorded.starts_with("(;FF[4]") => {
            // An SGF file may gain properties, as an object may gain fields.
            let was_recorded =
                |property: &&str| recorded.contains(property.split_inclusive('[').next().unwrap());
            String::from_iter(actual.split_inclusive(']').filter(was_recorded)) == *recorded
        }
        (Value::Number(_), Value::Number(_)) | (Value::String(_), Value::String(_)) => {
            !compare_values || actual == recorded
        }
        _ => actual == recorded,
    }
}
