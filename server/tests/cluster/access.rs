//! Logging in to NATS. The secret must never appear in any output.

use std::process::Command;

use serde_json::json;
use tempfile::TempDir;

use crate::harness::{Server, play};
use crate::support::Nats;

const SECRET: &str = "hunter2hunter2";

#[track_caller]
fn assert_no_secret(text: &str) {
    assert!(!text.contains(SECRET), "{text}");
}

/// Asserts that a node can play on `store`, and that its trace log does not contain the secret.
#[track_caller]
fn assert_works(store: &str, flags: &[&str]) {
    let node = Server::launch(store, &[flags, &["--log", "trace"]].concat());
    play(&mut node.game::<2>(json!({})), &[(1, 0, 0), (2, 1, 1)]);
    assert_no_secret(&node.log());
}

#[track_caller]
fn assert_fails(store: &str, reason: &str) {
    let log = Server::startup_error(&["--store", store, "--log", "trace"]);
    assert!(log.lines().any(|line| line.starts_with("error: ") && line.contains(reason)), "{log}");
    assert_no_secret(&log);
}

#[test]
fn a_password_lets_a_node_in() {
    let nats =
        Nats::single_with(&format!("authorization {{ user: ann, password: \"{SECRET},@\" }}"));
    let address = nats.address(0);
    assert_works(&format!("nats://ann:{SECRET}%2C%40@{address}"), &[]);
    assert_fails(&format!("nats://ann:{SECRET}@{address}"), "authorization violation");
}

#[test]
fn a_token_lets_a_node_in() {
    let nats = Nats::single_with(&format!("authorization {{ token: {SECRET} }}"));
    let address = nats.address(0);
    assert_works(&format!("nats://{SECRET}@{address}"), &[]);
    assert_fails(&format!("nats://{SECRET}x@{address}"), "authorization violation");
}

#[test]
fn a_mistyped_address_is_not_repeated() {
    let nats = Nats::single();
    let address = nats.address(0);
    for separator in [',', '/', '?', '#'] {
        assert_fails(&format!("nats://{address}{separator}{SECRET}@{address}"), "percent-encode");
    }
    assert_fails(&format!("http://ann:{SECRET}@{address}"), "nats://HOST:PORT");
}

#[test]
fn help_does_not_show_the_store() {
    let mut command = Command::new(env!("CARGO_BIN_EXE_inarow"));
    command.args(["serve", "--help"]).env("INAROW_STORE", format!("nats://{SECRET}@127.0.0.1"));
    let help = String::from_utf8(command.output().unwrap().stdout).unwrap();
    assert!(help.contains("INAROW_STORE"));
    assert_no_secret(&help);
}

#[test]
fn tls_checks_both_ends() {
    let dir = TempDir::new().unwrap();
    let make_certificate = |name: &str, details: &str| {
        let arguments = format!(
            "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN={name} \
             -keyout {name}.key -out {name}.pem {details}"
        );
        let made =
            Command::new("openssl").args(arguments.split_whitespace()).current_dir(&dir).output();
        assert!(made.as_ref().is_ok_and(|made| made.status.success()), "openssl: {made:?}");
        ["pem", "key"].map(|kind| format!("{}/{name}.{kind}", dir.path().display()))
    };
    let signed = "-CA ca.pem -CAkey ca.key -addext basicConstraints=CA:FALSE \
                  -addext subjectAltName=IP:127.0.0.1";
    let [ca, _] = make_certificate("ca", "");
    let [nats_cert, nats_key] = make_certificate("nats", signed);
    let [cert, key] = make_certificate("node", signed);
    let nats = Nats::single_with(&format!(
        "tls {{ cert_file: {nats_cert:?}, key_file: {nats_key:?}, ca_file: {ca:?}, verify: true }}\n\
         authorization {{ token: {SECRET} }}"
    ));

    let store = format!("tls://{SECRET}@{}", nats.address(0));
    assert_works(&store, &["--nats-ca", &ca, "--nats-cert", &cert, "--nats-key", &key]);
    assert_fails(&store, "certificate");
}
