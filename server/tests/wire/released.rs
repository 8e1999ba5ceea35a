//! Compatibility: a released version's clients keep working, and its files keep opening.
//!
//! If one of these fails, fix the server, never the sample. List a deliberate breaking change in
//! `harness/breaks.rs`.

use std::collections::{BTreeSet, HashMap};
use std::fs;
use std::time::Instant;

use serde_json::{Value, json};
use tempfile::TempDir;

use crate::harness::{
    Client, KEY_FLAGS, Sample, Server, TIMEOUT, assert_matches_recording, differs_only_by_lot,
    matches_recording,
};

/// If a conversation's lots all fall as recorded once in 24 replays, this many fail once in a billion runs.
const MAX_REPLAYS: usize = 500;

/// Maps each recorded room code, id, token and `since_at` to the one that this server generated
/// instead.
#[derive(Default)]
struct IdMap(HashMap<String, String>);

impl IdMap {
    fn add_pairs(&mut self, actual: &Value, recorded: &Value) {
        for field in ["room", "token", "id", "game_id"] {
            if let (Some(actual), Some(recorded)) =
                (actual[field].as_str(), recorded[field].as_str())
            {
                self.0.entry(recorded.to_owned()).or_insert_with(|| actual.to_owned());
            }
        }
        match recorded {
            Value::Array(all) => all
                .iter()
                .enumerate()
                .for_each(|(n, recorded)| self.add_pairs(&actual[n], recorded)),
            Value::Object(all) => {
                all.iter().for_each(|(name, recorded)| self.add_pairs(&actual[name], recorded))
            }
            _ => {}
        }
        if let Some(recorded) = recorded.get("since_at") {
            self.0.insert(recorded.to_string(), actual["since_at"].to_string());
        }
    }

    fn translate(&self, recorded: &Value) -> Value {
        let text = self
            .0
            .iter()
            .fold(recorded.to_string(), |all, (recorded, actual)| all.replace(recorded, actual));
        serde_json::from_str(&text).unwrap()
    }
}

/// Asserts that `actual` matches `recorded`, unless a lot fell differently, which is an `Err`.
#[track_caller]
fn compare(actual: &Value, recorded: &Value) -> Result<(), String> {
    if differs_only_by_lot(actual, recorded) {
        return Err(format!("recorded: {recorded}\n     now: {actual}"));
    }
    assert_matches_recording(actual, recorded);
    Ok(())
}

/// Replays a conversation on a fresh server. Stops with an `Err` if a lot falls differently.
fn replay_conversation(lines: &[Value]) -> Result<(), String> {
    let flags = lines[0][2].as_array().unwrap().iter().map(|flag| flag.as_str().unwrap());
    let server = Server::with_sqlite(&Vec::from_iter(flags));
    let (mut clients, mut ids) = (HashMap::<_, Client>::new(), IdMap::default());
    for line in &lines[1..] {
        let (who, recorded) = (line[0].as_str().unwrap(), &line[2]);
        match line[1].as_str().unwrap() {
            "sends" => {
                let client = clients.entry(who).or_insert_with(|| server.connect());
                client.send(ids.translate(recorded));
            }
            "gets" => {
                let message = clients.get_mut(who).unwrap().next_with_time();
                ids.add_pairs(&message, recorded);
                compare(&message, &ids.translate(recorded))?;
                assert_eq!(message["id"], recorded["id"]);
            }
            "hangs up" => drop(clients.remove(who).unwrap()),
            "is closed" => {
                // An erased player may or may not be sent `redacted` before they are closed.
                let code = recorded.as_u64().unwrap() as u16;
                clients.remove(who).unwrap().expect_eventual_close(code);
            }
            "gives" => {
                let body = server.get(ids.translate(&line[0]).as_str().unwrap()).into_body();
                let lines = body.lines().map(|line| serde_json::from_str::<Value>(line).unwrap());
                assert_matches_recording(&lines.collect(), &ids.translate(recorded));
            }
            "answers" => {
                let (route, asked) = (ids.translate(&line[0]), Instant::now());
                let route = route.as_str().unwrap();
                // Records and rounds appear asynchronously, so a GET is retried until it
                // matches.
                let actual = loop {
                    let actual = server.replay(route, &ids.translate(recorded));
                    ids.add_pairs(&actual, recorded);
                    let may_change = route.starts_with("GET") && asked.elapsed() < TIMEOUT;
                    let recorded = ids.translate(recorded);
                    if !may_change
                        || matches_recording(&actual, &recorded)
                        || differs_only_by_lot(&actual, &recorded)
                    {
                        break actual;
                    }
                };
                compare(&actual, &ids.translate(recorded))?;
            }
            other => panic!("nobody {other}"),
        }
    }
    Ok(())
}

#[test]
fn a_recorded_conversation_goes_as_it_did() {
    for sample in Sample::all() {
        let lines = sample.lines("conversation.jsonl");
        let mut replays = 1;
        while let Err(difference) = replay_conversation(&lines) {
            assert!(replays < MAX_REPLAYS, "a lot never fell as recorded\n{difference}");
            replays += 1;
        }
    }
}

#[test]
fn a_released_sqlite_file_opens_whole() {
    for sample in Sample::all() {
        let dir = TempDir::new().unwrap();
        let copy = dir.path().join("inarow.db");
        fs::write(&copy, fs::read(sample.file("sqlite.db")).unwrap()).unwrap();
        let server = Server::with_file(&copy, &KEY_FLAGS);
        sample.assert_routes_answer("sqlite-rooms.jsonl", &server, |_| true);
        sample.assert_rooms_open("sqlite-rooms.jsonl", &server);
    }
}

fn read_protocol_file(name: &str) -> Value {
    let path = format!("{}/../protocol/{name}", env!("CARGO_MANIFEST_DIR"));
    serde_json::from_slice(&fs::read(path).unwrap()).unwrap()
}

/// Every `type` that the schema has for `name`.
fn kinds_of(name: &str) -> BTreeSet<String> {
    let kinds = read_protocol_file("schema.json")["$defs"][name]["oneOf"].take();
    let kinds = kinds.as_array().unwrap().iter();
    kinds.map(|kind| kind["properties"]["type"]["const"].to_string()).collect()
}

fn lines_of_all(name: &str) -> Vec<Value> {
    Sample::all().iter().flat_map(|sample| sample.lines(name)).collect()
}

// If one of the next three tests fails, the protocol has something that no sample covers. Add it to
// `scripts/record-release`, and record the new release's sample.

#[test]
fn the_samples_hold_every_event() {
    // A room is deleted as soon as it is closed, so only a conversation can have that event.
    let conversation = lines_of_all("conversation.jsonl");
    let closed = conversation.iter().map(|line| &line[2]).find(|it| it["type"] == "closed");
    for store in ["sqlite-rooms.jsonl", "nats-rooms.jsonl"] {
        let rooms = lines_of_all(store);
        let events = rooms.iter().filter_map(|room| room["events"].as_array()).flatten();
        let kinds = BTreeSet::from_iter(events.chain(closed).map(|it| it["type"].to_string()));
        assert_eq!(kinds, kinds_of("RoomEvent"));
    }
}

#[test]
fn the_samples_hold_every_request() {
    let sent = lines_of_all("conversation.jsonl").into_iter().filter(|line| line[1] == "sends");
    let kinds = BTreeSet::from_iter(sent.map(|line| line[2]["type"].to_string()));
    assert_eq!(kinds, kinds_of("Request"));
}

#[test]
fn the_samples_hold_a_success_on_every_route() {
    let routes = Vec::from_iter(lines_of_all("conversation.jsonl").iter().filter_map(|line| {
        let route = line[0].as_str()?.split('?').next()?;
        match line[1].as_str()? {
            "gives" => Some(format!("GET {route}")),
            "answers" => (line[2]["status"].as_u64()? < 300).then(|| route.to_owned()),
            _ => None,
        }
    }));
    for (path, methods) in read_protocol_file("openapi.json")["paths"].as_object().unwrap() {
        for method in methods.as_object().unwrap().keys() {
            let pattern = format!("{} {path}", method.to_uppercase());
            let fits = |route: &String| {
                let mut parts = pattern.split('/').zip(route.split('/'));
                route.matches('/').count() == pattern.matches('/').count()
                    && parts.all(|(wanted, part)| wanted == part || wanted.starts_with('{'))
            };
            assert!(routes.iter().any(fits), "no sample has {pattern}");
        }
    }
}

#[test]
#[should_panic(expected = "recorded")]
fn a_lost_field_does_not_pass_for_a_new_one() {
    assert_matches_recording(&json!({"status": {"next": 1}}), &json!({"status": {"turn": 1}}));
}
