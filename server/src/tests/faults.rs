//! Faults that no client can cause, played on a real server through a log that fails on cue.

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

fn alone(log: Arc<dyn Log>) -> Backend {
    Backend::single_server(log, Arc::new(MemoryLedger::new(usize::MAX)), Time::start())
}

enum Fault {
    Panic,
    Refuse,
    Doubt {
        stored: bool,
    },
    /// Says that it has an entry in hand, and keeps it until told to go on.
    Hold(oneshot::Sender<()>, oneshot::Receiver<()>),
}

struct FaultyLog {
    log: MemoryLog,
    next: Mutex<Option<Fault>>,
    /// Reads wait while a test holds this for writing.
    reads: Arc<RwLock<()>>,
}

#[async_trait]
impl Log for FaultyLog {
    async fn append(&self, entry: Entry) -> Result<(), AppendError> {
        let fault = self.next.lock().take();
        match fault {
            Some(Fault::Panic) => panic!("on cue"),
            Some(Fault::Refuse) => return Err(AppendError::Refused),
            Some(Fault::Doubt { stored }) => {
                if stored {
                    self.log.append(entry).await?;
                }
                return Err(AppendError::InDoubt);
            }
            Some(Fault::Hold(in_hand, go_on)) => {
                in_hand.send(()).unwrap();
                go_on.await.unwrap();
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

struct Stage {
    address: SocketAddr,
    app: Arc<App>,
    log: Arc<FaultyLog>,
}

impl Stage {
    async fn start(flags: &[&str]) -> Self {
        let log = Arc::new(FaultyLog {
            log: MemoryLog::new(None, usize::MAX),
            next: None.into(),
            reads: RwLock::new(()).into(),
        });
        let server = bind(flags, alone(log.clone())).await.unwrap();
        let stage = Self { address: server.address(), app: server.app(), log };
        tokio::spawn(server.run(std::future::pending()));
        stage
    }

    fn cue(&self, fault: Fault) {
        *self.log.next.lock() = Some(fault);
    }

    /// A new connection, and the answer to its first request.
    async fn enter(&self, request: Value) -> (Client, Value) {
        let url = format!("ws://{}/v1/ws", self.address);
        let mut client = Client(tokio_tungstenite::connect_async(url).await.unwrap().0);
        let answer = client.ask(request).await;
        (client, answer)
    }

    /// A running game for one player, and the request that returns to it.
    async fn solo(&self) -> (Client, Value) {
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
    let stage = Stage::start(&[]).await;
    let ((mut unlucky, come_back), (mut other, _)) = (stage.solo().await, stage.solo().await);
    unlucky.ask(mark(0)).await;
    stage.cue(Fault::Panic);
    assert_eq!(unlucky.ask(mark(1)).await, json!({"closed": 1011}));
    assert_eq!(other.ask(mark(0)).await["type"], "moved");

    let (mut unlucky, joined) = stage.enter(come_back).await;
    assert_eq!(joined["state"]["moves"], json!([[1, 0, 0]]));
    assert_eq!(unlucky.ask(mark(1)).await["type"], "moved");
    assert_eq!(stage.app.services.metrics.room_faults.get(), 1);
}

#[tokio::test]
async fn a_store_in_doubt_closes_with_1013_and_the_log_settles_it() {
    let stage = Stage::start(&[]).await;
    for stored in [false, true] {
        let (mut player, come_back) = stage.solo().await;
        stage.cue(Fault::Doubt { stored });
        assert_eq!(player.ask(mark(0)).await, json!({"closed": 1013}));
        let (mut player, joined) = stage.enter(come_back).await;
        assert_eq!(joined["state"]["move_count"], u8::from(stored));
        assert_eq!(player.ask(json!({"type": "leave"})).await["type"], "left");
    }
}

#[tokio::test]
async fn a_refused_append_changes_nothing() {
    let stage = Stage::start(&[]).await;
    stage.cue(Fault::Refuse);
    assert_eq!(stage.enter(json!({"type": "create"})).await.1["code"], "unavailable");

    let (mut player, _) = stage.solo().await;
    for request in [mark(0), json!({"type": "leave"})] {
        stage.cue(Fault::Refuse);
        assert_eq!(player.ask(request).await["code"], "unavailable");
    }
    assert_eq!(player.ask(mark(0)).await["seq"], 4);
    assert_eq!(stage.app.services.metrics.rooms.get(), 1);
}

#[tokio::test]
async fn nothing_is_seen_until_it_is_stored() {
    let stage = Stage::start(&[]).await;
    let ((mut player, _), (mut other, _)) = (stage.solo().await, stage.solo().await);
    let ((in_hand, is_in_hand), (go_on, may_go_on)) = (oneshot::channel(), oneshot::channel());
    stage.cue(Fault::Hold(in_hand, may_go_on));
    player.send(mark(0)).await;
    is_in_hand.await.unwrap();
    assert_eq!(other.ask(mark(0)).await["type"], "moved");

    // A pong frame follows whatever the server has already sent.
    player.0.send(Message::Ping("now".into())).await.unwrap();
    assert_eq!(player.0.next().await.unwrap().unwrap(), Message::Pong("now".into()));
    go_on.send(()).unwrap();
    assert_eq!(player.next().await["type"], "moved");
}

#[tokio::test]
async fn a_bot_whose_move_could_not_be_stored_moves_again() {
    let stage = Stage::start(&[]).await;
    let (mut player, _) = stage.enter(json!({"type": "create"})).await;
    player.ask(json!({"type": "add_bot"})).await;
    assert_eq!(player.next().await["type"], "started");
    let ((in_hand, is_in_hand), (go_on, may_go_on)) = (oneshot::channel(), oneshot::channel());
    stage.cue(Fault::Hold(in_hand, may_go_on));
    player.send(mark(0)).await;
    is_in_hand.await.unwrap();
    stage.cue(Fault::Refuse);
    go_on.send(()).unwrap();

    assert_eq!(player.next().await["seat"], 1);
    assert_eq!(player.next().await["seat"], 2);
    assert!(stage.log.next.lock().is_none(), "the bot's first move should have met the fault");
}

#[tokio::test]
async fn play_goes_on_while_a_returning_client_waits_for_the_events_that_it_missed() {
    let stage = Stage::start(&["--limits=off"]).await;
    for (lines, gets_state) in [(3, false), (600, true)] {
        let (mut player, come_back) = stage.solo().await;
        let (mut fan, _) = stage.enter(json!({"type": "ping"})).await;
        player.ask(mark(0)).await;
        let slow_store = stage.log.reads.write().await;
        let readers = Arc::strong_count(&stage.log.reads);
        fan.send(json!({"type": "join", "room": come_back["room"], "watch": true, "since": 3}))
            .await;
        while Arc::strong_count(&stage.log.reads) == readers {
            tokio::task::yield_now().await;
        }
        for _ in 0..lines {
            assert_eq!(player.ask(json!({"type": "chat", "text": "hi"})).await["type"], "said");
        }

        drop(slow_store);
        let joined = fan.next().await;
        assert_eq!(joined["state"].is_object(), gets_state, "{joined}");
        for seq in joined["seq"].as_u64().unwrap() + 1..=4 + lines {
            assert_eq!(fan.next().await["seq"], seq);
        }
        assert_eq!(fan.ask(json!({"type": "ping"})).await["type"], "pong");
    }
}

#[tokio::test]
async fn no_http_connection_outlives_the_server() {
    let log = Arc::new(MemoryLog::new(None, usize::MAX));
    let server = bind(&["--header-timeout=1h"], alone(log)).await.unwrap();
    let mut stream = TcpStream::connect(server.address()).await.unwrap();
    let answered = async {
        stream.write_all(b"GET /healthz HTTP/1.1\r\nHost: inarow\r\n\r\n").await.unwrap();
        stream.read_u8().await.unwrap();
    };
    server.run(answered).await;
    timeout(Duration::from_secs(30), stream.read_to_end(&mut Vec::new())).await.unwrap().unwrap();
}
