//! The shared log on a real NATS server, which `cargo test --lib -- --ignored` runs.

use std::path::Path;
use std::process::Stdio;
use std::sync::Arc;
use std::time::Duration;

use futures::StreamExt;
use inarow_protocol::{RoomCode, Timestamp};
use tempfile::TempDir;
use tokio::io::{AsyncBufReadExt, BufReader};
use tokio::process::{Child, Command};

use super::erasing::*;
use super::{DAY, START};
use crate::base::time::Time;
use crate::settings::config::{Config, NatsServers};
use crate::store::nats::{self, Imports, NatsBroker};
use crate::store::{AppendError, Broker, Deleted, Entry, Log, SharedLog, Topic, UnreadableEntry};

struct Nats {
    url: String,
    _server: Child,
    folder: TempDir,
}

impl Nats {
    async fn start() -> Self {
        let script = Path::new(env!("CARGO_MANIFEST_DIR")).join("../scripts/get-nats");
        let binary = String::from_utf8(Command::new(script).output().await.unwrap().stdout);
        let folder = TempDir::new().unwrap();
        let mut command = Command::new(binary.unwrap().trim());
        command.args(["--addr", "127.0.0.1", "--port", "-1", "--jetstream", "--store_dir"]);
        command.arg(folder.path()).stderr(Stdio::piped()).kill_on_drop(true);
        let mut server = command.spawn().expect("scripts/get-nats should find a nats-server");
        let mut log = BufReader::new(server.stderr.take().unwrap()).lines();
        let url = loop {
            let line = log.next_line().await.unwrap().expect("NATS should listen");
            if let Some((_, address)) = line.split_once("client connections on ") {
                break format!("nats://{address}");
            }
        };
        tokio::spawn(async move { while let Ok(Some(_)) = log.next_line().await {} });
        Self { url, _server: server, folder }
    }

    async fn broker(&self, retention: Option<Duration>) -> Arc<NatsBroker> {
        let flags = Config::defaults().nats;
        let api = nats::connect(&NatsServers(self.url.clone()), &flags).await.unwrap();
        Arc::new(NatsBroker::open(api, &flags, retention, Imports::IfPresent).await.unwrap())
    }

    async fn node(&self, retention: Option<Duration>) -> SharedLog {
        SharedLog::new(self.broker(retention).await, Time::start())
    }

    fn files_contain(&self, text: &str) -> bool {
        all_file_contents(self.folder.path()).contains(text)
    }

    /// How many requests JetStream gets for messages while `work` runs.
    async fn count_reads(&self, work: impl Future) -> usize {
        let client = async_nats::connect(&self.url).await.unwrap();
        let direct = client.subscribe("$JS.API.DIRECT.GET.>").await.unwrap();
        let gets = client.subscribe("$JS.API.STREAM.MSG.GET.INAROW_LOG_1").await.unwrap();
        client.request("$JS.API.INFO", "".into()).await.unwrap();
        work.await;
        client.request("$JS.API.INFO", "".into()).await.unwrap();
        client.drain().await.unwrap();
        direct.chain(gets).count().await
    }
}

/// Stores an entry as the releases that wrote formats 1 to 4 did.
async fn append_in_old_format(broker: &NatsBroker, room: u64, after: u64, line: &str) {
    let (last, at) = (after + 1, START.0);
    let id = "0000000000000000";
    let header = format!(r#"{{"format":1,"id":"{id}","after":{after},"last":{last},"at":{at}}}"#);
    let expected =
        broker.last(Topic::Room(room_code(room))).await.unwrap().map_or(0, |last| last.offset);
    broker
        .append(Topic::Room(room_code(room)), expected, format!("{header}\n{line}").into())
        .await
        .unwrap();
}

async fn past_retention(log: &dyn Log, now: Timestamp) -> Vec<RoomCode> {
    let mut rooms = log.past_retention(now, &|_| false).await;
    rooms.sort_by_key(|room| room.to_bits());
    rooms
}

#[tokio::test]
#[ignore = "needs a nats-server"]
async fn what_is_rewritten_or_deleted_leaves_natss_files() {
    let nats = Nats::start().await;
    let [first, second, third] =
        [nats.node(None).await, nats.node(None).await, nats.node(None).await];
    check_rewriting(&first).await;
    check_rewriting_during_play([&first, &second, &third]).await;
    assert!(nats.files_contain("Clara"));
    for gone in ["Annabel", "Boris", "hello", "somebody else", "Dora", "Emil"] {
        assert!(!nats.files_contain(gone), "{gone}");
    }
}

#[tokio::test]
#[ignore = "needs a nats-server"]
async fn a_rewrite_that_is_cut_short_anywhere_keeps_the_room_whole_and_can_be_repeated() {
    let nats = Nats::start().await;
    let log = nats.node(None).await;
    for room in 1.. {
        let [first, second] = ["Ann", "Bo"].map(|name| format!("{name}<{room}>"));
        append_chats(&log, room, &[&*format!("{first} {second}"); 2]).await;
        // Each poll advances the rewrite by one reply from NATS.
        let (interrupted, mut polls) = (nats.node(None).await, 0..room);
        let mut work = Box::pin(async {
            replace(&interrupted, room, &first, "?").await.unwrap();
            replace(&interrupted, room, &second, "?").await.unwrap();
        });
        let has_finished = std::future::poll_fn(|context| match polls.next() {
            Some(_) => work.as_mut().poll(context).map(|()| true),
            None => false.into(),
        });
        if has_finished.await {
            assert!(room > 10, "it was never cut short");
            break;
        }
        drop(work);
        assert_eq!(read(&log, room, 0).await.unwrap().lines().count(), 2);
        for name in [&second, &first] {
            // The interrupted rewrite's last request may still be in flight and win the race, so
            // retry once.
            if replace(&log, room, name, "?").await.is_err() {
                replace(&log, room, name, "?").await.unwrap();
            }
        }
        assert_eq!(read(&log, room, 0).await.unwrap(), chats(&["? ?"; 2]));
        assert!(!nats.files_contain(&first) && !nats.files_contain(&second), "after {room} polls");
    }
}

#[tokio::test]
#[ignore = "needs a nats-server"]
async fn a_writer_that_is_behind_cannot_append_once_the_last_entry_is_rewritten_or_deleted() {
    let nats = Nats::start().await;
    let (behind, other) = (nats.node(None).await, nats.node(None).await);
    let mut updates = behind.follow(room_code(1)).await.unwrap().unwrap();
    behind.append(chat_entry(1, 0, "hello")).await.unwrap();
    append_chats(&other, 1, &["Annabel"]).await;
    replace(&other, 1, "Annabel", "?").await.unwrap();
    assert_eq!(behind.append(chat_entry(1, 1, "fork")).await, Err(AppendError::Conflict));
    assert_eq!(read(&behind, 1, 1).await.unwrap(), chat("?"));
    assert_eq!(behind.append(chat_entry(1, 2, "on")).await, Ok(()));

    other.delete(&[room_code(1)]).await.unwrap();
    while !updates.next().await.unwrap().is_err_and(|error| error.is::<Deleted>()) {}
    assert_eq!(behind.append(chat_entry(1, 3, "late")).await, Err(AppendError::Conflict));
}

#[tokio::test]
#[ignore = "needs a nats-server"]
async fn a_missing_entry_makes_its_room_unusable_and_the_rest_is_still_rewritten() {
    let nats = Nats::start().await;
    let (broker, log) = (nats.broker(None).await, nats.node(None).await);
    for missing in [0, 1] {
        append_chats(&log, missing, &["Annabel"; 3]).await;
        let offset = broker.after(room_code(missing), 0).await.unwrap()[missing as usize].offset;
        broker.erase(Topic::Room(room_code(missing)), offset).await.unwrap();
        assert!(read(&log, missing, 0).await.unwrap_err().is::<UnreadableEntry>());
        assert!(replace(&log, missing, "Annabel", "?").await.unwrap_err().is::<UnreadableEntry>());
    }
    assert!(!nats.files_contain("Annabel"));
}

#[tokio::test]
#[ignore = "needs a nats-server"]
async fn by_default_only_unplayed_rooms_expire_and_kept_rooms_cost_nothing() {
    const STARTED: &str =
        r#"{"type":"started","game":1,"status":{"state":"playing","turn":1},"seq":1,"at":1}"#;
    let nats = Nats::start().await;
    let (broker, log) = (nats.broker(None).await, nats.node(None).await);
    append_in_old_format(&broker, 1, 0, &format!("{STARTED}\n")).await;
    append_in_old_format(&broker, 1, 1, &chat("played")).await;
    append_in_old_format(&broker, 2, 0, &chat("unplayed")).await;
    // NATS had deleted the start of this room by age.
    append_in_old_format(&broker, 3, 7, &chat("expired")).await;
    assert_eq!(read(&log, 3, 0).await.unwrap(), "");
    for room in 4..300 {
        let _subscription = log.follow(room_code(room)).await.unwrap();
        log.append(Entry { played: false, ..chat_entry(room, 0, "hello") }).await.unwrap();
        log.append(Entry { played: room > 4, ..chat_entry(room, 1, "again") }).await.unwrap();
    }

    assert_eq!(past_retention(&log, START + 6 * DAY).await, []);
    let expired = [2, 3, 4].map(room_code);
    for _ in 0..2 {
        assert_eq!(past_retention(&log, START + 7 * DAY).await, expired);
    }
    assert_eq!(read(&log, 2, 0).await.unwrap(), chat("unplayed"));
    log.delete(&expired).await.unwrap();
    assert_eq!(past_retention(&log, START + 999 * DAY).await, []);
    log.wipe().await.unwrap();

    drop(log);
    let restarted = nats.node(None).await;
    let reads = nats.count_reads(past_retention(&restarted, START + 9999 * DAY)).await;
    assert!((6..20).contains(&reads), "{reads} reads for six shards");
}

#[tokio::test]
#[ignore = "needs a nats-server"]
async fn retention_counts_from_a_rooms_last_event_and_stays_with_the_cluster() {
    let nats = Nats::start().await;
    nats.broker(Some(7 * DAY)).await;
    let log = nats.node(None).await;
    append_chats(&log, 1, &["Annabel"]).await;
    replace(&log, 1, "Annabel", "?").await.unwrap();
    let _subscription = log.follow(room_code(2)).await.unwrap();
    log.append(chat_entry(2, 0, "early")).await.unwrap();
    log.append(Entry { at: START + DAY, ..chat_entry(2, 1, "late") }).await.unwrap();

    assert_eq!(past_retention(&log, START + 7 * DAY).await, [room_code(1)]);
    log.delete(&[room_code(1)]).await.unwrap();
    assert_eq!(past_retention(&log, START + 7 * DAY).await, []);
    assert_eq!(past_retention(&log, START + 8 * DAY).await, [room_code(2)]);
}
