//! `inarow migrate` keeps the ledger's order, and misses no room, whatever fails on the way.

use std::path::PathBuf;
use std::process::Stdio;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, mpsc};

use parking_lot::Mutex;
use serde_json::json;
use tempfile::TempDir;

use crate::harness::{Server, TIMEOUT};
use crate::migrating::{command, migrate};
use crate::support::{Fate, Nats, meddle};

/// Enough for three batches.
const FACTS: usize = 1200;
/// A fact in the middle of the second batch, which is larger than the others.
const MIDDLE: usize = 700;
const LEDGER: &str = "INAROW_LEDGER";

/// An SQLite store, with gaps in its ledger's numbers.
struct Original {
    file: PathBuf,
    keys: Vec<String>,
    rooms: Vec<String>,
    _folder: TempDir,
}

impl Original {
    fn new(rooms: usize) -> Self {
        let folder = TempDir::new().unwrap();
        let file = folder.path().join("games.db");
        let server = Server::with_file(&file, &["--limits", "off"]);
        let rooms = (0..rooms).map(|_| server.create(json!({})).room().to_owned()).collect();
        drop(server);
        let db = rusqlite::Connection::open(&file).unwrap();
        db.execute_batch("BEGIN; DELETE FROM ledger").unwrap();
        let keys = Vec::from_iter((0..FACTS).map(|n| format!("named.{}", n * 7 % FACTS)));
        for (n, key) in keys.iter().enumerate() {
            let alias = "a".repeat(if n == MIDDLE { 50_000 } else { 1 });
            let body = json!({"type": "named", "alias": alias}).to_string();
            let checksum = crc32fast::hash(format!("{key}{body}").as_bytes()).cast_signed();
            let row = (2 * n + 1, key, checksum, body);
            db.execute("INSERT INTO ledger VALUES (?, ?, ?, ?)", row).unwrap();
        }
        db.execute_batch("COMMIT").unwrap();
        Self { file, keys, rooms, _folder: folder }
    }

    /// Starts a proxy for server 0, which calls `fault` when fact `index` is first sent.
    fn proxy(
        &self,
        nats: &Nats,
        index: usize,
        fault: impl FnOnce() -> Fate + Send + 'static,
    ) -> String {
        let (wanted, fault) =
            (format!("inarow.ledger.{}", self.keys[index]), Mutex::new(Some(fault)));
        meddle(nats.address(0), move |subject| {
            let fault = fault.lock().take_if(|_| subject == wanted);
            fault.map_or(Fate::Delivered, |fault| fault())
        })
    }

    /// Asserts that one run through `proxy` copies everything.
    #[track_caller]
    fn assert_copied_through(&self, proxy: &str, nats: &Nats) {
        let output = command(&self.file, proxy).output().unwrap();
        assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
        assert_eq!(nats.inspect().ledger_keys(), self.keys);
    }

    /// Asserts that the cluster has the first batch alone, and that another run copies the rest.
    #[track_caller]
    fn assert_resumes(&self, nats: &Nats) {
        assert_eq!(nats.inspect().ledger_keys(), self.keys[..500]);
        let output = migrate(&self.file, nats, 0);
        assert!(
            output.contains("copying facts: 700 of 700") && !output.contains('\x1b'),
            "{output}"
        );
        assert_eq!(nats.inspect().ledger_keys(), self.keys);
    }
}

#[test]
fn a_fact_that_is_lost_in_the_middle_of_a_batch_leaves_no_gap() {
    let (nats, original) = (Nats::single(), Original::new(0));
    original.assert_copied_through(&original.proxy(&nats, MIDDLE, || Fate::Lost), &nats);
}

#[test]
fn a_batch_whose_answer_is_lost_is_stored_once() {
    let (nats, original) = (Nats::single(), Original::new(0));
    original.assert_copied_through(&original.proxy(&nats, 999, || Fate::Unanswered), &nats);
}

#[test]
fn a_copy_outlasts_a_restart_of_nats() {
    let (nats, original) = (Arc::new(Mutex::new(Nats::single())), Original::new(0));
    let restarted = nats.clone();
    let proxy = original.proxy(&nats.lock(), MIDDLE, move || {
        restarted.lock().kill(0);
        restarted.lock().restart(0);
        Fate::Delivered
    });
    assert!(command(&original.file, &proxy).output().unwrap().status.success());
    assert_eq!(nats.lock().inspect().ledger_keys(), original.keys);
}

#[test]
fn a_copy_outlasts_a_change_of_leader() {
    let (nats, original) = (Nats::cluster(), Original::new(0));
    let inspector = nats.inspect();
    let proxy = original.proxy(&nats, MIDDLE, move || {
        inspector.change_leader(LEDGER);
        Fate::Delivered
    });
    original.assert_copied_through(&proxy, &nats);
}

#[test]
fn a_copy_that_is_killed_in_the_middle_of_a_batch_resumes_in_order() {
    let (nats, original) = (Nats::single(), Original::new(0));
    let ((reached, is_reached), (release, is_released)) = (mpsc::channel(), mpsc::channel());
    let proxy = original.proxy(&nats, MIDDLE, move || {
        reached.send(()).unwrap();
        is_released.recv().unwrap()
    });
    let mut copy = command(&original.file, &proxy).stderr(Stdio::null()).spawn().unwrap();
    is_reached.recv_timeout(TIMEOUT).unwrap();
    copy.kill().and_then(|()| copy.wait()).unwrap();
    release.send(Fate::Lost).unwrap();
    original.assert_resumes(&nats);
}

#[test]
fn a_fact_that_does_not_fit_lets_no_later_one_in() {
    let (nats, original) = (Nats::single(), Original::new(0));
    let inspector = nats.inspect();
    inspector.create_stream(&json!({
        "name": LEDGER, "subjects": ["inarow.ledger.>"], "allow_direct": true, "discard": "new",
        "max_bytes": 170_000,
    }));
    let output = migrate(&original.file, &nats, 1);
    assert!(output.contains("NATS is out of space: maximum bytes exceeded"), "{output}");
    inspector.configure(LEDGER, "max_bytes", -1);
    original.assert_resumes(&nats);
}

#[test]
fn a_ledger_with_the_same_facts_in_another_order_is_refused() {
    let (nats, original) = (Nats::single(), Original::new(0));
    let inspector = nats.inspect();
    inspector.create_stream(
        &json!({"name": LEDGER, "subjects": ["inarow.ledger.>"], "allow_direct": true}),
    );
    for index in [0, 2, 1] {
        let body = json!({"type": "named", "alias": "a"}).to_string();
        inspector.publish(&format!("inarow.ledger.{}", original.keys[index]), &body);
    }
    assert!(migrate(&original.file, &nats, 1).contains("fact 2 of the cluster's ledger"));
    assert_eq!(inspector.count(LEDGER), 3);
}

#[test]
fn damaged_facts_are_named_and_the_rest_keep_their_order() {
    let (nats, mut original) = (Nats::single(), Original::new(0));
    let damage = "UPDATE ledger SET checksum = 0 WHERE position = 3;
        UPDATE ledger SET key = 'no\nkey' WHERE position = 5";
    rusqlite::Connection::open(&original.file).unwrap().execute_batch(damage).unwrap();
    let output = migrate(&original.file, &nats, 1);
    assert!(output.contains("fact named.7 is damaged\nfact no\\nkey is damaged"), "{output}");
    original.keys.remove(2);
    assert_eq!(nats.inspect().ledger_keys(), original.keys);
}

#[test]
fn rooms_that_share_a_batch_with_a_lost_one_are_stored_once() {
    let (nats, original) = (Nats::single(), Original::new(20));
    let sent = AtomicUsize::new(0);
    let proxy = meddle(nats.address(0), move |subject| {
        let is_room = subject.starts_with("inarow.log.");
        if is_room && sent.fetch_add(1, Ordering::Relaxed) == 10 {
            Fate::Lost
        } else {
            Fate::Delivered
        }
    });
    original.assert_copied_through(&proxy, &nats);
    let inspector = nats.inspect();
    assert_eq!(inspector.count("INAROW_LOG_0"), 20);
    assert!(original.rooms.iter().all(|room| inspector.log(room)[0]["type"] == "created"));
}
