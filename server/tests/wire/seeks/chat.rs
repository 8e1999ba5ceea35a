//! The chat of a room that was listed as a seek is for its players.

use serde_json::{Value, json};

use super::seek;
use crate::harness::{Client, KEY_FLAGS, Server};

fn say(client: &mut Client, text: &str) {
    assert_eq!(client.act(json!({"type": "chat", "text": text}))["text"], text);
}

/// The `text` of each chat line or `said` event among `messages`.
fn texts(messages: &Value) -> Vec<&str> {
    messages.as_array().unwrap().iter().filter_map(|message| message["text"].as_str()).collect()
}

/// Sends `join` with a `since` of 1, and returns the events that are replayed.
fn replay(server: &Server, mut join: Value) -> Value {
    join["since"] = 1.into();
    let mut client = server.enter(join);
    assert_eq!(*client.state(), Value::Null);
    client.send(json!({"type": "ping"}));
    std::iter::repeat_with(|| client.next()).take_while(|it| it["type"] != "pong").collect()
}

#[test]
fn someone_without_a_seat_reads_no_chat_by_any_route() {
    let mut server = Server::with_sqlite(&KEY_FLAGS);
    let mut ann = seek(&server, json!({}));
    let room = ann.room().to_owned();
    let (mut spectator, mut bo) = (server.watch(&room), server.join(&room));
    say(&mut ann, "secret");
    assert_eq!(bo.next_of("said")["text"], "secret");
    assert_eq!(spectator.next_of("said")["text"], "");

    server.restart();
    assert_eq!(server.watch(&room).state()["chat"], json!([]));
    assert_eq!(server.snapshot(&room)["state"]["chat"], json!([]));
    assert_eq!(texts(&server.history(&room).into()), [""]);
    assert_eq!(texts(&replay(&server, json!({"type": "join", "room": room, "watch": true}))), [""]);

    let history = server.as_host(&format!("GET /v1/rooms/{room}/events"), Value::Null);
    assert!(history.as_str().unwrap().contains("secret"), "the host can moderate it");
    assert_eq!(texts(&server.rejoin(&room, bo.token()).state()["chat"]), ["secret"]);
    let back = json!({"type": "join", "room": room, "token": bo.token()});
    assert_eq!(texts(&replay(&server, back)), ["secret"]);
}

#[test]
fn a_newcomer_to_a_seat_reads_only_what_is_said_afterwards() {
    let server = Server::with(&KEY_FLAGS);
    let mut ann = seek(&server, json!({}));
    let room = ann.room().to_owned();
    let mut bo = server.enter_as("bo", json!({"type": "match"}));
    say(&mut ann, "before");
    bo.act(json!({"type": "leave"}));
    let mut newcomer = server.join(&room);
    assert_eq!(newcomer.state()["chat"], json!([]));
    say(&mut ann, "after");
    assert_eq!(newcomer.next_of("said")["text"], "after");

    let back = json!({"type": "join", "room": room, "token": newcomer.token()});
    assert_eq!(texts(&replay(&server, back.clone())), ["", "after"]);
    let (mut newcomer, mut spectator) = (server.enter(back), server.watch(&room));
    assert_eq!(texts(&newcomer.state()["chat"]), ["after"]);

    server.archive(1);
    server.as_host("DELETE /v1/players/bo", Value::Null);
    assert_eq!(texts(&ann.next_of("redacted")["chat"]), ["before", "after"]);
    assert_eq!(texts(&newcomer.next_of("redacted")["chat"]), ["after"]);
    assert_eq!(spectator.next_of("redacted")["chat"], json!([]));
    let mut returning = server.enter(spectator.resume_request());
    assert_eq!(returning.next_of("redacted")["chat"], json!([]));
}

#[test]
fn a_room_matched_with_the_lobby_off_is_never_listed_and_hides_no_chat() {
    let folder = tempfile::tempdir().unwrap();
    let store = folder.path().join("inarow.db");
    let server = Server::with_file(&store, &["--lobby", "off"]);
    let mut ann = seek(&server, json!({}));
    say(&mut ann, "hello");
    assert_eq!(server.get_json("/v1/rooms")["rooms"], json!([]));
    drop(server);

    let server = Server::with_file(&store, &[]);
    let bo = server.join(ann.room());
    assert_eq!(texts(&bo.state()["chat"]), ["hello"]);
    assert_eq!(server.get_json("/v1/rooms")["rooms"], json!([]));
}
