//! A simulated player that records every request and event, across reconnections.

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

const ABNORMAL_CLOSURE: u16 = 1006;

#[derive(Default)]
pub(super) struct Client {
    socket: Option<WebSocketStream<MaybeTlsStream<TcpStream>>>,
    credential: Option<String>,
    /// The latest `joined` reply.
    pub(super) joined: Value,
    /// The `seq` of the latest event that the client has seen.
    pub(super) seq: u64,
    since_at: Value,
    pub(super) events: Vec<Value>,
    /// Every request sent and its reply, indexed by the request's id.
    pub(super) exchanges: Vec<Exchange>,
    /// The ids of the requests on this connection that have no reply yet.
    pending_ids: VecDeque<usize>,
    pub(super) close_codes: Vec<u16>,
}

pub(super) struct Exchange {
    pub(super) request: Value,
    /// Null if the connection ended before the reply.
    pub(super) answer: Value,
}

impl Client {
    /// A client that sends `hello` with `credential` on every connection.
    pub(super) fn with_credential(credential: String) -> Self {
        Self { credential: Some(credential), ..Self::default() }
    }

    pub(super) fn is_connected(&self) -> bool {
        self.socket.is_some()
    }

    pub(super) fn disconnect(&mut self) {
        self.socket = None;
        self.pending_ids.clear();
    }

    /// Sends `request` on a new connection, and returns the reply. Disconnects unless the reply is
    /// `joined`.
    pub(super) async fn enter(&mut self, node: SocketAddr, request: Value) -> Value {
        self.disconnect();
        let connecting = connect_async_with_config(format!("ws://{node}/v1/ws"), None, true);
        self.socket = connecting.await.ok().map(|(socket, _)| socket);
        if let Some(credential) = &self.credential {
            self.send(json!({"type": "hello", "credential": credential})).await;
        }
        let answer = self.ask(request).await;
        if answer["type"] != "joined" {
            self.disconnect();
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
            // A failed send is ignored, because the next read detects the closed connection.
            let _ = socket.send(request.to_string().into()).await;
            self.pending_ids.push_back(id);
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
            while !self.pending_ids.is_empty() {
                self.read().await;
            }
        };
        timeout(TIMEOUT, answers).await.expect("a request should be answered");
    }

    /// Reads messages until event `seq` has arrived.
    pub(super) async fn await_event(&mut self, seq: u64) {
        let events = async {
            while self.seq < seq {
                assert!(self.is_connected(), "closed with {:?}", self.close_codes);
                self.read().await;
            }
        };
        timeout(TIMEOUT, events).await.expect("a stored event should arrive");
    }

    /// Reads one message, if connected.
    pub(super) async fn read(&mut self) {
        let Some(socket) = &mut self.socket else { return };
        let code = match socket.next().await {
            Some(Ok(Message::Text(text))) => {
                return self.record(serde_json::from_str(&text).unwrap());
            }
            Some(Ok(Message::Close(frame))) => frame.unwrap().code.into(),
            Some(Ok(_)) => return,
            Some(Err(_)) | None => ABNORMAL_CLOSURE,
        };
        self.close_codes.push(code);
        self.disconnect();
    }

    /// Reads messages for `time`.
    pub(super) async fn idle(&mut self, time: Duration) {
        let reading = async {
            while self.is_connected() {
                self.read().await;
            }
            sleep(time).await;
        };
        let _ = timeout(time, reading).await;
    }

    /// Returns a move to a cell that no other request uses, and that cannot complete a line.
    pub(super) fn unique_move(&self, seen: &Value) -> Value {
        let row = 2 * self.joined["seat"].as_u64().unwrap();
        json!({"type": "move", "row": row, "col": 2 * self.exchanges.len(), "seen": seen})
    }

    fn record(&mut self, mut message: Value) {
        let id = message.as_object_mut().unwrap().remove("id");
        if let Some(id) = &id {
            let next = self.pending_ids.pop_front().expect("a request should have only one answer");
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
