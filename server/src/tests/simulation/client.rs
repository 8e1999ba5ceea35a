//! A player who remembers everything that was asked and seen, across connections.

use std::collections::VecDeque;
use std::net::SocketAddr;
use std::time::Duration;

use futures::{SinkExt, StreamExt};
use serde_json::{Value, json};
use tokio::net::TcpStream;
use tokio::time::{sleep, timeout};
use tokio_tungstenite::tungstenite::Message;
use tokio_tungstenite::{MaybeTlsStream, WebSocketStream, connect_async_with_config};

use super::TIMEOUT;

const CUT_WITHOUT_CLOSING: u16 = 1006;

#[derive(Default)]
pub(super) struct Client {
    socket: Option<WebSocketStream<MaybeTlsStream<TcpStream>>>,
    credential: Option<String>,
    /// The latest `joined`.
    pub(super) joined: Value,
    /// The last event that it knows of.
    pub(super) seq: u64,
    since_at: Value,
    pub(super) events: Vec<Value>,
    /// By id.
    pub(super) exchanges: Vec<Exchange>,
    /// The requests on this connection that have no answer yet.
    awaited: VecDeque<usize>,
    pub(super) close_codes: Vec<u16>,
}

pub(super) struct Exchange {
    pub(super) request: Value,
    /// Null if the connection ended first.
    pub(super) answer: Value,
}

impl Client {
    /// One who says `hello` on every connection.
    pub(super) fn greeting_as(credential: String) -> Self {
        Self { credential: Some(credential), ..Self::default() }
    }

    pub(super) fn is_connected(&self) -> bool {
        self.socket.is_some()
    }

    pub(super) fn hang_up(&mut self) {
        self.socket = None;
        self.awaited.clear();
    }

    /// Makes `request` on a new connection, which it keeps only if that leads into a room.
    pub(super) async fn enter(&mut self, node: SocketAddr, request: Value) -> Value {
        self.hang_up();
        let connecting = connect_async_with_config(format!("ws://{node}/v1/ws"), None, true);
        self.socket = connecting.await.ok().map(|(socket, _)| socket);
        if let Some(credential) = &self.credential {
            self.send(json!({"type": "hello", "credential": credential})).await;
        }
        let answer = self.ask(request).await;
        if answer["type"] != "joined" {
            self.hang_up();
        }
        answer
    }

    pub(super) async fn resume(&mut self, node: SocketAddr) -> Value {
        let (room, token) = (&self.joined["room"], &self.joined["token"]);
        let request = json!({"type": "join", "room": room, "token": token, "since": self.seq, "since_at": self.since_at});
        self.enter(node, request).await
    }

    pub(super) async fn send(&mut self, mut request: Value) {
        let id = self.exchanges.len();
        request["id"] = id.into();
        if let Some(socket) = &mut self.socket {
            // Reading finds out if the connection has ended.
            let _ = socket.send(request.to_string().into()).await;
            self.awaited.push_back(id);
        }
        self.exchanges.push(Exchange { request, answer: Value::Null });
    }

    pub(super) async fn ask(&mut self, request: Value) -> Value {
        self.send(request).await;
        self.await_answers().await;
        self.exchanges.last().unwrap().answer.clone()
    }

    pub(super) async fn await_answers(&mut self) {
        let answers = async {
            while !self.awaited.is_empty() {
                self.read().await;
            }
        };
        timeout(TIMEOUT, answers).await.expect("a request should be answered");
    }

    /// Reads until it has event `seq`.
    pub(super) async fn await_event(&mut self, seq: u64) {
        let events = async {
            while self.seq < seq {
                assert!(self.is_connected(), "closed with {:?}", self.close_codes);
                self.read().await;
            }
        };
        timeout(TIMEOUT, events).await.expect("a stored event should arrive");
    }

    /// Takes in one message, if there is a connection.
    pub(super) async fn read(&mut self) {
        let Some(socket) = &mut self.socket else { return };
        let code = match socket.next().await {
            Some(Ok(Message::Text(text))) => {
                return self.note(serde_json::from_str(&text).unwrap());
            }
            Some(Ok(Message::Close(frame))) => frame.unwrap().code.into(),
            Some(Ok(_)) => return,
            Some(Err(_)) | None => CUT_WITHOUT_CLOSING,
        };
        self.close_codes.push(code);
        self.hang_up();
    }

    /// Spends `time` taking in whatever comes.
    pub(super) async fn idle(&mut self, time: Duration) {
        let reading = async {
            while self.is_connected() {
                self.read().await;
            }
            sleep(time).await;
        };
        let _ = timeout(time, reading).await;
    }

    /// A move to a cell that no other request names, and that makes no line.
    pub(super) fn fresh_move(&self, seen: &Value) -> Value {
        let row = 2 * self.joined["seat"].as_u64().unwrap();
        json!({"type": "move", "row": row, "col": 2 * self.exchanges.len(), "seen": seen})
    }

    fn note(&mut self, mut message: Value) {
        let id = message.as_object_mut().unwrap().remove("id");
        if let Some(id) = &id {
            let next = self.awaited.pop_front().expect("a request should have only one answer");
            assert_eq!(*id, next, "answers should come in order");
            self.exchanges[next].answer = message.clone();
        }
        match (message["type"].as_str().unwrap(), message["seq"].as_u64()) {
            ("joined", Some(seq)) => {
                assert!(seq >= self.seq, "event {} was seen and is gone: {message}", self.seq);
                assert!(seq == self.seq || !message["state"].is_null(), "a gap: {message}");
                if let Some(at) = message.get("since_at") {
                    self.since_at = at.clone();
                }
                (self.seq, self.joined) = (seq, message);
            }
            (_, Some(seq)) => {
                assert_eq!(seq, self.seq + 1, "events should come once each, in order");
                (self.seq, self.since_at) = (seq, message["at"].clone());
                self.events.push(message);
            }
            _ => assert!(id.is_some(), "nobody asked for {message}"),
        }
    }
}
