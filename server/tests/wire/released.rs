//! The two promises: a released version's clients keep working, and its files keep opening.
//!
//! A failure here is a broken promise. Mend the server, never the sample. A deliberate break is
//! listed in `harness/breaks.rs`.

use std::collections::{BTreeSet, HashMap};
use std::fs;
use std::time::Instant;

use serde_json::{Value, json};
use tempfile::TempDir;

use crate::harness::{Client, KEYS, Sample, Server, TIMEOUT, assert_says, says};
use crate::league::expect_close_in_the_end;

/// The recorded codes, ids, tokens and times to resume from, each with the one that this server chose in its place.
#[derive(Default)]
struct Names(HashMap<String, String>);

impl Names {
    fn learn(&mut self, now: &Value, then: &Value) {
        for field in ["room", "token", "id", "game_id"] {
            if let (Some(now), Some(then)) = (now[field].as_str(), then[field].as_str()) {
                self.0.entry(then.to_owned()).or_insert_with(|| now.to_owned());
            }
        }
        match then {
            Value::Array(all) => {
                all.iter().enumerate().for_each(|(n, then)| self.learn(&now[n], then))
            }
            Value::Object(all) => all.iter().for_each(|(name, then)| self.learn(&now[name], then)),
            _ => {}
        }
        if let Some(then) = then.get("since_at") {
            self.0.insert(then.to_string(), now["since_at"].to_string());
        }
    }

    fn translate(&self, recorded: &Value) -> Value {
        let text =
            self.0.iter().fold(recorded.to_string(), |all, (then, now)| all.replace(then, now));
        serde_json::from_str(&text).unwrap()
    }
}

#[test]
fn a_recorded_conversation_goes_as_it_did() {
    for sample in Sample::all() {
        let lines = sample.lines("conversation.jsonl");
        let flags = lines[0][2].as_array().unwrap().iter().map(|flag| flag.as_str().unwrap());
        let server = Server::with_sqlite(&Vec::from_iter(flags));
        let (mut clients, mut names) = (HashMap::<_, Client>::new(), Names::default());
        for line in &lines[1..] {
            let (who, recorded) = (line[0].as_str().unwrap(), &line[2]);
            match line[1].as_str().unwrap() {
                "sends" => {
                    let client = clients.entry(who).or_insert_with(|| server.connect());
                    client.send(names.translate(recorded));
                }
                "gets" => {
                    let message = clients.get_mut(who).unwrap().next_with_time();
                    names.learn(&message, recorded);
                    assert_says(&message, &names.translate(recorded));
                    assert_eq!(message["id"], recorded["id"]);
                }
                "hangs up" => drop(clients.remove(who).unwrap()),
                "is closed" => {
                    // An erased player may or may not be sent `redacted` before they are closed.
                    let code = recorded.as_u64().unwrap() as u16;
                    expect_close_in_the_end(clients.remove(who).unwrap(), code);
                }
                "gives" => {
                    let body = server.get(names.translate(&line[0]).as_str().unwrap()).into_body();
                    let lines =
                        body.lines().map(|line| serde_json::from_str::<Value>(line).unwrap());
                    assert_says(&lines.collect(), &names.translate(recorded));
                }
                "answers" => {
                    let (route, asked) = (names.translate(&line[0]), Instant::now());
                    let route = route.as_str().unwrap();
                    // Records and rounds appear in their own time, so a GET is repeated until they have.
                    let now = loop {
                        let now = server.repeat(route, &names.translate(recorded));
                        names.learn(&now, recorded);
                        let may_change = route.starts_with("GET") && asked.elapsed() < TIMEOUT;
                        if !may_change || says(&now, &names.translate(recorded)) {
                            break now;
                        }
                    };
                    assert_says(&now, &names.translate(recorded));
                }
                other => panic!("nobody {other}"),
            }
        }
    }
}

#[test]
fn a_released_sqlite_file_opens_whole() {
    for sample in Sample::all() {
        let dir = TempDir::new().unwrap();
        let copy = dir.path().join("inarow.db");
        fs::write(&copy, fs::read(sample.file("sqlite.db")).unwrap()).unwrap();
        let server = Server::with_file(&copy, &KEYS);
        sample.assert_routes_answer("sqlite-rooms.jsonl", &server, |_| true);
        sample.assert_rooms_open("sqlite-rooms.jsonl", &server);
    }
}

fn described_in(name: &str) -> Value {
    let path = format!("{}/../protocol/{name}", env!("CARGO_MANIFEST_DIR"));
    serde_json::from_slice(&fs::read(path).unwrap()).unwrap()
}

/// Every `type` that the schema has for `name`.
fn kinds_of(name: &str) -> BTreeSet<String> {
    let kinds = described_in("schema.json")["$defs"][name]["oneOf"].take();
    let kinds = kinds.as_array().unwrap().iter();
    kinds.map(|kind| kind["properties"]["type"]["const"].to_string()).collect()
}

fn lines_of_all(name: &str) -> Vec<Value> {
    Sample::all().iter().flat_map(|sample| sample.lines(name)).collect()
}

// When one of the next three fails, a release has gained something. Add it to the recorder, and
// record that release's sample.

#[test]
fn the_samples_hold_every_event() {
    for store in ["sqlite-rooms.jsonl", "nats-rooms.jsonl"] {
        let rooms = lines_of_all(store);
        let events = rooms.iter().filter_map(|room| room["events"].as_array()).flatten();
        let kinds = BTreeSet::from_iter(events.map(|event| event["type"].to_string()));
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
    for (path, methods) in described_in("openapi.json")["paths"].as_object().unwrap() {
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
    assert_says(&json!({"status": {"next": 1}}), &json!({"status": {"turn": 1}}));
}
