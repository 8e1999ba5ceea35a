//! What released versions said and stored, as `scripts/record-release` wrote it down.

use std::fs;
use std::path::{Path, PathBuf};

use serde_json::{Value, json};

use super::{Server, breaks};

/// Fields whose kind is promised when a conversation is held again, but not their value.
const UNSTEADY: &[&str] = &[
    "at",
    "claim_in_ms",
    "clocks_ms",
    "cursor",
    "ended_at",
    "message",
    "next",
    "retry_after_ms",
    "since_at",
    "started_at",
    "turn_ms",
    "version",
];
/// The same for what a store has kept. A rating's deviation grows by the week.
const UNSTEADY_IN_STORES: &[&str] = &["cursor", "deviation", "message", "next"];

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

    /// The recorded lines, as the listed breaks have altered them.
    pub(crate) fn lines(&self, name: &str) -> Vec<Value> {
        let text = fs::read_to_string(self.file(name)).unwrap();
        assert_ne!(text, "", "{name}");
        let mut lines =
            Vec::from_iter(text.lines().map(|line| serde_json::from_str(line).unwrap()));
        breaks::apply(self.0.file_name().unwrap().to_str().unwrap(), name, &mut lines);
        lines
    }

    /// Asserts that `server` answers as in the list `name`, on each route that is `wanted`.
    pub(crate) fn assert_routes_answer(
        &self,
        name: &str,
        server: &Server,
        wanted: fn(&str) -> bool,
    ) {
        for recorded in self.lines(name) {
            if let Some(route) = recorded["route"].as_str().filter(|route| wanted(route)) {
                let now = server.repeat(route, &recorded);
                assert!(
                    holds(&now, &recorded, UNSTEADY_IN_STORES, true),
                    "recorded: {recorded}\n     now: {now}"
                );
            }
        }
    }

    /// Asserts that `server` has each room of the list `name`, whole, and that its players can go on.
    pub(crate) fn assert_rooms_open(&self, name: &str, server: &Server) {
        for recorded in self.lines(name).into_iter().filter(|line| line["route"].is_null()) {
            let room = recorded["room"].as_str().unwrap();
            assert_eq!(json!(server.history(room)), recorded["events"]);
            assert_says(&server.snapshot(room)["state"], &recorded["state"]);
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
    /// A recorded exchange over HTTP, with the `status` and `answer` that it gets now.
    pub(crate) fn repeat(&self, route: &str, recorded: &Value) -> Value {
        let headers = recorded["headers"].as_object().unwrap().iter();
        let headers =
            Vec::from_iter(headers.map(|(name, value)| (&**name, value.as_str().unwrap())));
        let body = Some(&recorded["body"]).filter(|body| !body.is_null()).map(Value::to_string);
        let (status, answer) = self.call(route, &headers, &body.unwrap_or_default());
        let mut now = recorded.clone();
        (now["status"], now["answer"]) = (status.into(), answer);
        now
    }
}

/// Whether `now` says all that `then` did. Its objects may have more fields.
pub(crate) fn says(now: &Value, then: &Value) -> bool {
    holds(now, then, UNSTEADY, true)
}

#[track_caller]
pub(crate) fn assert_says(now: &Value, then: &Value) {
    assert!(says(now, then), "recorded: {then}\n     now: {now}");
}

fn holds(now: &Value, then: &Value, unsteady: &[&str], is_steady: bool) -> bool {
    match (now, then) {
        (Value::Object(now), Value::Object(then)) => then.iter().all(|(name, then)| {
            now.get(name)
                .is_some_and(|now| holds(now, then, unsteady, !unsteady.contains(&name.as_str())))
        }),
        (Value::Array(now), Value::Array(then)) => {
            now.len() == then.len()
                && now.iter().zip(then).all(|(n, t)| holds(n, t, unsteady, is_steady))
        }
        (Value::Number(_), Value::Number(_)) | (Value::String(_), Value::String(_)) => {
            !is_steady || now == then
        }
        _ => now == then,
    }
}
