//! Getting, keeping and renewing a certificate, and what a failure says.

use std::fs;
use std::os::unix::fs::{PermissionsExt, symlink};
use std::path::PathBuf;
use std::time::{SystemTime, UNIX_EPOCH};

use serde_json::json;

use crate::harness::{Server, until};
use crate::site::{DOMAIN, HTTPS_PORT, Site, get};

fn kept_files(site: &Site) -> Vec<PathBuf> {
    fs::read_dir(site.file("games.db-acme")).unwrap().map(|it| it.unwrap().path()).collect()
}

#[track_caller]
fn assert_told_to(server: &Server, advice: &str) {
    until("an order fails", || server.log().contains("will try again in 5s"));
    assert!(server.log().contains(advice), "{}", server.log());
}

#[test]
fn a_certificate_is_kept_in_private_and_served_again_with_no_authority() {
    let mut site = Site::working();
    let server = site.serve(&["--log", "trace"]);
    let first = site.certificate();
    assert!(get(site.try_connect(1).unwrap(), "/").contains("<!doctype html>"));

    let files = kept_files(&site);
    assert_eq!(files.len(), 2, "{files:?}");
    for file in files {
        assert_eq!(file.metadata().unwrap().permissions().mode() & 0o777, 0o600);
        let key = fs::read_to_string(file).unwrap();
        assert!(key.starts_with("-----BEGIN PRIVATE KEY-----"));
        assert!(!server.log().contains(key.lines().nth(2).unwrap()));
    }

    drop(server);
    site.stop_authority();
    let server = site.start_server(HTTPS_PORT, &[]);
    assert_eq!(site.certificate(), first);
    let metrics = get(site.try_connect(1).unwrap(), "/metrics");
    let expiry =
        metrics.lines().find_map(|it| it.strip_prefix("inarow_certificate_expiry_seconds "));
    let now = SystemTime::now().duration_since(UNIX_EPOCH).unwrap().as_secs();
    assert_eq!((expiry.unwrap().parse::<u64>().unwrap() - now) / (24 * 60 * 60), 89);
    assert!(!server.log().contains("ordering"), "{}", server.log());
}

#[test]
fn a_certificate_is_renewed_while_a_game_goes_on() {
    let site = Site::with_lifetime(9);
    let server = site.serve(&[]);
    let mut ann = site.client(1);
    ann.ask(json!({"type": "create"}));
    let first = site.certificate().unwrap();
    until("it is renewed", || site.certificate().is_some_and(|it| it != first));
    assert_eq!(ann.act(json!({"type": "chat", "text": "still here"}))["text"], "still here");
    assert!(!server.log().contains("cannot get"), "{}", server.log());
}

#[test]
fn a_damaged_certificate_is_replaced() {
    let site = Site::working();
    drop(site.serve(&[]));
    let file = kept_files(&site).into_iter().find(|it| !it.ends_with("account.pem")).unwrap();
    let whole = fs::read(&file).unwrap();
    fs::write(&file, &whole[..400]).unwrap();
    let server = site.serve(&[]);
    assert!(server.log().contains(&format!("cannot use {}", file.display())));
    assert!(fs::read(&file).unwrap().len() > 400);
}

#[test]
fn an_authority_that_is_down_is_named_and_tried_again() {
    let mut site = Site::working();
    site.stop_authority();
    let server = site.start_server(HTTPS_PORT, &[&site.trust()]);
    assert_told_to(&server, "check the authority");
    assert!(server.get("/").body().contains("no certificate yet"));
    site.start_new_authority();
    until("the server has a certificate", || site.certificate().is_some());
}

#[test]
fn an_authority_that_is_not_trusted_is_named() {
    let site = Site::working();
    assert_told_to(&site.start_server(HTTPS_PORT, &[]), "check the authority");
}

#[test]
fn a_port_that_the_authority_cannot_reach_is_named() {
    let site = Site::working();
    assert_told_to(&site.start_server(HTTPS_PORT + 1, &[&site.trust()]), "check the ports");
}

#[test]
fn a_name_with_no_address_is_named() {
    let site = Site::without_record();
    assert_told_to(&site.start_server(HTTPS_PORT, &[&site.trust()]), "check the name");
}

#[test]
fn an_acme_ca_with_no_certificate_stops_the_start() {
    let flags = ["--domain", DOMAIN, "--acme-directory=https://127.0.0.1:1", "--acme-ca"];
    for file in ["missing.pem", "/dev/null"] {
        let error = Server::startup_error(&[&flags[..], &[file]].concat());
        assert!(error.contains(&format!("cannot use {file} (--acme-ca)")), "{error}");
    }
}

#[test]
fn a_folder_in_which_no_certificate_can_be_kept_stops_the_start() {
    let dir = tempfile::tempdir().unwrap();
    // Not even root can make a file there.
    symlink("/proc", dir.path().join("games.db-acme")).unwrap();
    let store = format!("--store={}", dir.path().join("games.db").display());
    let error = Server::startup_error(&[
        "--domain",
        DOMAIN,
        "--acme-directory=https://127.0.0.1:1",
        &store,
    ]);
    assert!(error.contains("cannot keep a certificate in"), "{error}");
}
