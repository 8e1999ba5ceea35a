//! NATS configurations on which a node refuses to start.

use std::io::{BufRead, BufReader, Write};
use std::net::TcpListener;
use std::thread;

use serde_json::json;

use crate::harness::Server;
use crate::support::Nats;

/// Starts a fake NATS server that only sends its `INFO` and answers pings. Returns its URL.
fn mock(version: &str, jetstream: bool) -> String {
    let info = json!({"version": version, "jetstream": jetstream, "max_payload": 1 << 20});
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let url = format!("nats://{}", listener.local_addr().unwrap());
    thread::spawn(move || {
        for stream in listener.incoming().flatten() {
            let greeting = format!("INFO {info}\r\n");
            thread::spawn(move || {
                (&stream).write_all(greeting.as_bytes())?;
                let lines = BufReader::new(&stream).lines().map_while(Result::ok);
                lines
                    .filter(|line| line == "PING")
                    .try_for_each(|_| (&stream).write_all(b"PONG\r\n"))
            });
        }
    });
    url
}

#[track_caller]
fn assert_refusal(flags: &[&str], reason: &str) {
    let error = Server::startup_error(flags);
    assert!(error.contains(reason), "{error}");
}

#[test]
fn one_old_server_among_sound_ones_is_refused() {
    let nats = Nats::single();
    let store = format!("{},{}", nats.store(), mock("2.9.10", true));
    assert_refusal(&["--store", &store], "nats-server 2.9.10 is too old");
}

#[test]
fn a_server_without_jetstream_is_refused() {
    assert_refusal(&["--store", &mock("2.15.1", false)], "does not have JetStream");
}

#[test]
fn an_account_without_jetstream_is_refused() {
    let nats = Nats::single_with("accounts { A { users: [{user: a, password: b}] } }");
    let store = format!("nats://a:b@{}", nats.address(0));
    assert_refusal(&["--store", &store], "JetStream not enabled for account");
}

#[test]
fn an_account_that_demands_sized_streams_is_refused() {
    let account = "jetstream: {max_bytes_required: true}, users: [{user: a, password: b}]";
    let nats = Nats::single_with(&format!("accounts {{ A {{ {account} }} }}"));
    assert_refusal(&["--store", &format!("nats://a:b@{}", nats.address(0))], "max bytes");
}

#[test]
fn a_lone_server_cannot_hold_replicas() {
    let nats = Nats::single();
    assert_refusal(&["--store", &nats.store(), "--nats-replicas", "3"], "replicas > 1");
}
