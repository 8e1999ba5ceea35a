//! Faults that no client can cause, injected into a real server through its log.

use std::net::SocketAddr;
use std::sync::Arc;
use std::time::Duration;

use async_trait::async_trait;
use bytes::Bytes;
use futures::{SinkExt, StreamExt};
use inarow_protocol::{RoomCode, Seq, Timestamp};
use parking_lot::Mutex;
use serde_json::{Value, json};
use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::net::TcpStream;
use tokio::sync::{RwLock, oneshot};
use tokio::time::timeout;
use tokio_tungstenite::tungstenite::Message;
use tokio_tungstenite::{MaybeTlsStream, WebSocketStream};

use super::bind;
use crate::base::downtime::{Downtime, Uptime};
use crate::base::time::Time;
use crate::edge::app::App;
use crate::rooms::Backend;
use crate::store::{AppendError, Edit, Entry, IsLoaded, Lines, Log, MemoryLedger, MemoryLog, Scan};

fn single_server_backend(log: Arc<dyn Log>) -> Backend {
    Backend::single_server(log, Arc::new(MemoryLedger::new(usize::MAX)), Time::start())
}

/// What happens to the next append.
enum Fault {
    Panic,
    Refuse,
    UnknownOutcome {
        stored: bool,
    },
    /// Signals on the sender when an append starts, and blocks the append until the receiver fires.
    Block(oneshot::Sender<()>, oneshot::Receiver<()>),
}

struct FaultyLog {
    log: MemoryLog,
    next_fault: Mutex<Option<Fault>>,
    /// Reads of the log block while a test holds this lock for writing.
    reads: Arc<RwLock<()>>,
}

#[async_trait]
impl Log for FaultyLog {
    async fn append(&self, entry: Entry) -> Result<(), AppendError> {
        let fault = self.next_fault.lock().take();
        match fault {
            Some(Fault::Panic) => panic!("injected fault"),
            Some(Fault::Refuse) => return Err(AppendError::Refused),
            Some(Fault::UnknownOutcome { stored }) => {
                if stored {
                    self.log.append(entry).await?;
                }
                return Err(AppendError::InDoubt);
            }
            Some(Fault::Block(started, resume)) => {
                started.send(()).unwrap();
                resume.await.unwrap();
            }
            None => {}
        }
        self.log.append(entry).await
    }

    fn read(&self, room: RoomCode, after: Seq) -> Lines {
        let (reads, lines) = (self.reads.clone(), self.log.read(room, after));
        let permitted = async move {
            drop(reads.read().await);
            lines
        };
        futures::stream::once(permitted).flatten().boxed()
    }

    async fn last_line(&self, room: RoomCode) -> anyhow::Result<Option<Bytes>> {
        self.log.last_line(room).await
    }

    async fn uptime(&self) -> anyhow::Result<Uptime> {
        self.log.uptime().await
    }

    async fn check_health(&self, downtime: &Downtime) {
        self.log.check_health(downtime).await;
    }

    async fn past_retention(&self, now: Timestamp, in_use: IsLoaded<'_>) -> Vec<RoomCode> {
        self.log.past_retention(now, in_use).await
    }

    async fn delete(&self, rooms: &[RoomCode]) -> anyhow::Result<()> {
        self.log.delete(rooms).await
    }

    fn scan(&self) -> Scan {
        self.log.scan()
    }

    async fn rewrite(&self, room: RoomCode, edit: Edit<'_>) -> anyhow::Result<()> {
        self.log.rewrite(room, edit).await
    }

    async fn wipe(&self) -> anyhow::Result<()> {
        self.log.wipe().await
    }

    async fn size(&self) -> anyhow::Result<u64> {
        self.log.size().await
    }

    fn is_ready(&self) -> bool {
        true
    }
}

struct TestServer {
    address: SocketAddr,
    app: Arc<App>,
    log: Arc<FaultyLog>,
}

impl TestServer {
    async fn start(flags: &[&str]) -> Self {
        let log = Arc::new(FaultyLog {
            log: MemoryLog::new(None, usize::MAX),
            next_fault: None.into(),
            reads: RwLock::new(()).into(),
        });
        let server = bind(flags, single_server_backend(log.clone())).await.unwrap();
        let test_server = Self { address: server.address(), app: server.app(), log };
        tokio::spawn(server.run(std::future::pending()));
        test_server
    }

    fn inject(&self, fault: Fault) {
        *self.log.next_fault.lock() = Some(fault);
    }

    /// Opens a connection, and returns it with the reply to `request`.
    async fn enter(&self, request: Value) -> (Client, Value) {
        let url = format!("ws://{}/v1/ws", self.address);
        let mut client = Client(tokio_tungstenite::connect_async(url).await.unwrap().0);
        let answer = client.ask(request).await;
        (client, answer)
    }

    /// Starts a one-player game. Returns its client, and the request that rejoins it.
    async fn solo_game(&self) -> (Client, Value) {
        let (mut client, joined) =
            self.enter(json!({"type": "create", "rules": {"players": 1}})).await;
        assert_eq!(client.next().await["type"], "started");
        (client, json!({"type": "join", "room": joined["room"], "token": joined["token"]}))
    }
}

struct Client(WebSocketStream<MaybeTlsStream<TcpStream>>);

impl Client {
    async fn send(&mut self, request: Value) {
        self.0.send(request.to_string().into()).await.unwrap();
    }

    /// The next message; a close frame is `{"closed": code}`.
    async fn next(&mut self) -> Value {
        match timeout(Duration::from_secs(30), self.0.next()).await.unwrap().unwrap().unwrap() {
            Message::Close(Some(frame)) => json!({"closed": u16::from(frame.code)}),
            message => serde_json::from_slice(&message.into_data()).unwrap(),
        }
    }

    async fn ask(&mut self, request: Value) -> Value {
        self.send(request).await;
        self.next().await
    }
}

fn mark(col: u32) -> Value {
    json!({"type": "move", "row": 0, "col": col})
}

#[tokio::test]
async fn a_panic_ends_one_room_whose_players_can_come_back() {
    let server = TestServer::start(&[]).await;
    let ((mut affected, rejoin), (mut other, _)) =
        (server.solo_game().await, server.solo_game().await);
    affected.ask(mark(0)).await;
    server.inject(Fault::Panic);
    assert_eq!(affected.ask(mark(1)).await, json!({"closed": 1011}));
    assert_eq!(other.ask(mark(0)).await["type"], "moved");

    let (mut affected, joined) = server.enter(rejoin).await;
    assert_eq!(joined["state"]["moves"], json!([[1, 0, 0]]));
    assert_eq!(affected.ask(mark(1)).await["type"], "moved");
    assert_eq!(server.app.services.metrics.room_faults.get(), 1);
}

#[tokio::test]
async fn a_store_in_doubt_closes_with_1013_and_the_log_settles_it() {
    let server = TestServer::start(&[]).await;
    for stored in [false, true] {
        let (mut player, rejoin) = server.solo_game().await;
        server.inject(Fault::UnknownOutcome { stored });
        assert_eq!(player.ask(mark(0)).await, json!({"closed": 1013}));
        let (mut player, joined) = server.enter(rejoin).await;
        assert_eq!(joined["state"]["move_count"], u8::from(stored));
        assert_eq!(player.ask(json!({"type": "leave"})).await["type"], "left");
    }
}

#[tokio::test]
async fn a_refused_append_changes_nothing() {
    let server = TestServer::start(&[]).await;
    server.inject(Fault::Refuse);
    assert_eq!(server.enter(json!({"type": "create"})).await.1["code"], "unavailable");

    let (mut player, _) = server.solo_game().await;
    for request in [mark(0), json!({"type": "leave"})] {
        server.inject(Fault::Refuse);
        assert_eq!(player.ask(request).await["code"], "unavailable");
    }
    assert_eq!(player.ask(mark(0)).await["seq"], 4);
    assert_eq!(server.app.services.metrics.rooms.get(), 1);
}

#[tokio::test]
async fn nothing_is_seen_until_it_is_stored() {
    let server = TestServer::start(&[]).await;
    let ((mut player, _), (mut other, _)) = (server.solo_game().await, server.solo_game().await);
    let ((started, has_started), (resume, may_resume)) = (oneshot::channel(), oneshot::channel());
    server.inject(Fault::Block(started, may_resume));
    player.send(mark(0)).await;
    has_started.await.unwrap();
    assert_eq!(other.ask(mark(0)).await["type"], "moved");

    // The pong would arrive after any event that the server had already sent.
    player.0.send(Message::Ping("now".into())).await.unwrap();
    assert_eq!(player.0.next().await.unwrap().unwrap(), Message::Pong("now".into()));
    resume.send(()).unwrap();
    assert_eq!(player.next().await["type"], "moved");
}

#[tokio::test]
async fn a_bot_whose_move_could_not_be_stored_moves_again() {
    let server = TestServer::start(&[]).await;
    let (mut player, _) = server.enter(json!({"type": "create"})).await;
    player.ask(json!({"type": "add_bot"})).await;
    assert_eq!(player.next().await["type"], "started");
    let ((started, has_started), (resume, may_resume)) = (oneshot::channel(), oneshot::channel());
    server.inject(Fault::Block(started, may_resume));
    player.send(mark(0)).await;
    has_started.await.unwrap();
    server.inject(Fault::Refuse);
    resume.send(()).unwrap();

    assert_eq!(player.next().await["seat"], 1);
    assert_eq!(player.next().await["seat"], 2);
    assert!(
        server.log.next_fault.lock().is_none(),
        "the bot's first move should have met the fault"
    );
}

#[tokio::test]
async fn play_goes_on_while_a_returning_client_waits_for_the_events_that_it_missed() {
    let server = TestServer::start(&["--limits=off"]).await;
    for (lines, gets_state) in [(3, false), (600, true)] {
        let (mut player, rejoin) = server.solo_game().await;
        let (mut spectator, _) = server.enter(json!({"type": "ping"})).await;
        player.ask(mark(0)).await;
        let slow_store = server.log.reads.write().await;
        let readers = Arc::strong_count(&server.log.reads);
        spectator
            .send(json!({"type": "join", "room": rejoin["room"], "watch": true, "since": 3}))
            .await;
        while Arc::strong_count(&server.log.reads) == readers {
            tokio::task::yield_now().await;
        }
        for _ in 0..lines {
            assert_eq!(player.ask(json!({"type": "chat", "text": "hi"})).await["type"], "said");
        }

        drop(slow_store);
        let joined = spectator.next().await;
        assert_eq!(joined["state"].is_object(), gets_state, "{joined}");
        for seq in joined["seq"].as_u64().unwrap() + 1..=4 + lines {
            assert_eq!(spectator.next().await["seq"], seq);
        }
        assert_eq!(spectator.ask(json!({"type": "ping"})).await["type"], "pong");
    }
}

#[tokio::test]
async fn no_http_connection_outlives_the_server() {
    let log = Arc::new(MemoryLog::new(None, usize::MAX));
    let server = bind(&["--header-timeout=1h"], single_server_backend(log)).await.unwrap();
    let mut stream = TcpStream::connect(server.address()).await.unwrap();
    let answered = async {
        stream.write_all(b"GET /healthz HTTP/1.1\r\nHost: inarow\r\n\r\n").await.unwrap();
        stream.read_u8().await.unwrap();
    };
    server.run(answered).await;
    timeout(Duration::from_secs(30), stream.read_to_end(&mut Vec::new())).await.unwrap().unwrap();
}
