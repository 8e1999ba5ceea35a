//! One WebSocket connection.

use std::io::{Read, Write};
use std::net::TcpStream;
use std::time::Instant;

use serde_json::{Value, json};
use tokio_tungstenite::tungstenite::client::{IntoClientRequest, client_with_config};
use tokio_tungstenite::tungstenite::protocol::WebSocketConfig;
use tokio_tungstenite::tungstenite::{Message, WebSocket};

use super::{TIMEOUT, take};

/// A client that checks, on every message, that `seq` rises by one and that `at` is there.
///
/// Dropping a client closes its TCP connection without a close frame.
pub(crate) struct Client<S = TcpStream> {
    socket: WebSocket<S>,
    /// The latest `joined` reply.
    joined: Value,
    /// The latest `seq`, while in a room.
    seq: Option<u64>,
    /// The `at` of that event.
    since_at: Value,
    /// The id of the latest `ask`. Ids start high, so that they never clash with those that tests
    /// choose.
    last_id: u64,
}

impl Client {
    #[track_caller]
    pub(super) fn connect(address: &str) -> Self {
        Self::upgrade(TcpStream::connect(address).unwrap(), &[])
    }

    /// Opens a WebSocket on `stream`, with these headers added to the request or replaced in it.
    #[track_caller]
    pub(crate) fn upgrade(stream: TcpStream, headers: &[(&'static str, &str)]) -> Self {
        let url = format!("ws://{}/v1/ws", stream.peer_addr().unwrap());
        stream.set_nodelay(true).unwrap();
        stream.set_read_timeout(Some(TIMEOUT)).unwrap();
        stream.set_write_timeout(Some(TIMEOUT)).unwrap();
        Self::over(stream, &url, headers)
    }
}

impl<S: Read + Write> Client<S> {
    /// Like [`Client::upgrade`], for any stream.
    #[track_caller]
    pub(crate) fn over(stream: S, url: &str, headers: &[(&'static str, &str)]) -> Self {
        let mut request = url.into_client_request().unwrap();
        for &(name, value) in headers {
            request.headers_mut().insert(name, value.parse().unwrap());
        }
        // The buffer is zeroed before each read, which is slow in a debug build.
        let config = WebSocketConfig::default().read_buffer_size(4096);
        let (socket, _) = client_with_config(request, stream, Some(config)).unwrap();
        Self { socket, joined: Value::Null, seq: None, since_at: Value::Null, last_id: 1_000_000 }
    }

    /// The code of the room last joined.
    #[track_caller]
    pub(crate) fn room(&self) -> &str {
        self.joined["room"].as_str().expect("the client should have joined a room")
    }

    #[track_caller]
    pub(crate) fn seat(&self) -> usize {
        self.joined["seat"].as_u64().expect("the client should have a seat") as usize
    }

    #[track_caller]
    pub(crate) fn token(&self) -> &str {
        self.joined["token"].as_str().expect("the client should have a seat")
    }

    /// The latest `seq` that this client has seen.
    #[track_caller]
    pub(crate) fn seq(&self) -> u64 {
        self.seq.expect("the client should be in a room")
    }

    /// Returns the request that rejoins this client's room and asks only for the events it has
    /// missed.
    #[track_caller]
    pub(crate) fn resume_request(&self) -> Value {
        let token = &self.joined["token"];
        json!({"type": "join", "room": self.room(), "token": token, "watch": token.is_null(),
            "since": self.seq(), "since_at": self.since_at})
    }

    /// The raw socket, for frames that this client would reject or skip.
    pub(crate) fn socket(&mut self) -> &mut WebSocket<S> {
        &mut self.socket
    }

    /// The room's state as it was on joining.
    pub(crate) fn state(&self) -> &Value {
        &self.joined["state"]
    }

    #[track_caller]
    pub(crate) fn send(&mut self, request: Value) {
        self.send_frame(request.to_string());
    }

    /// Sends a string as a text frame, or bytes as a binary one.
    #[track_caller]
    pub(crate) fn send_frame(&mut self, frame: impl Into<Message>) {
        self.socket.send(frame.into()).unwrap();
    }

    /// Sends `request` with an id, and returns the reply without that id. The reply must be the
    /// next message.
    #[track_caller]
    pub(crate) fn ask(&mut self, mut request: Value) -> Value {
        self.last_id += 1;
        request["id"] = self.last_id.into();
        self.send(request);
        let mut answer = self.next();
        assert_eq!(take(&mut answer, "id"), Some(self.last_id.into()), "not the answer: {answer}");
        answer
    }

    /// Sends `request` and returns its reply, skipping any events before it. The reply must not be
    /// an error.
    #[track_caller]
    pub(crate) fn act(&mut self, mut request: Value) -> Value {
        self.last_id += 1;
        request["id"] = self.last_id.into();
        self.send(request);
        let id = self.last_id;
        let answer = std::iter::repeat_with(|| self.next()).find(|it| it["id"] == id);
        answer.inspect(|answer| assert_ne!(answer["type"], "error", "{answer}")).unwrap()
    }

    /// The next message, without its `at` and `since_at`, so that it can be compared with a literal.
    #[track_caller]
    pub(crate) fn next(&mut self) -> Value {
        let mut message = self.next_with_time();
        take(&mut message, "at");
        take(&mut message, "since_at");
        message
    }

    /// Returns the next message of this type, with its times. Skips other messages, but panics on
    /// an error.
    #[track_caller]
    pub(crate) fn next_of(&mut self, kind: &str) -> Value {
        self.next_where(|message| message["type"] == kind)
    }

    /// Like [`Self::next_of`], for the next message that meets `condition`.
    #[track_caller]
    pub(crate) fn next_where(&mut self, condition: impl Fn(&Value) -> bool) -> Value {
        loop {
            let message = self.next_with_time();
            if condition(&message) {
                return message;
            }
            assert_ne!(message["type"], "error", "{message}");
        }
    }

    /// Returns the next message, including its `at` and `since_at`.
    #[track_caller]
    pub(crate) fn next_with_time(&mut self) -> Value {
        let frame = self.next_frame();
        let Message::Text(text) = frame else { panic!("expected a message, got {frame:?}") };
        let message: Value = serde_json::from_str(&text).unwrap();
        let seq = message["seq"].as_u64();
        if seq.is_some() || message["type"] == "pong" {
            assert!(message["at"].is_u64(), "no `at` in {message}");
        }
        match message["type"].as_str() {
            Some("joined") => {
                (self.joined, self.seq) = (message.clone(), seq);
                self.since_at = message["since_at"].clone();
            }
            Some("left") => self.seq = None,
            Some(
                "error" | "pong" | "moves" | "clocks" | "welcome" | "redacted" | "subscribed"
                | "lobby" | "mine",
            ) => {
                assert_eq!(seq, None, "in {message}")
            }
            _ => {
                let Some(last) = self.seq else { panic!("got {message} outside a room") };
                assert_eq!(seq, Some(last + 1), "a gap before {message}");
                (self.seq, self.since_at) = (seq, message["at"].clone());
            }
        }
        message
    }

    /// Sends `requests`, with `window` of them in flight, until the connection breaks. Returns
    /// every message that arrived, without its `id`.
    pub(crate) fn send_until_disconnected(
        mut self,
        mut window: usize,
        mut requests: impl Iterator<Item = Value>,
    ) -> Vec<Value> {
        let mut seen = Vec::new();
        loop {
            for mut request in requests.by_ref().take(window) {
                request["id"] = 0.into();
                // If this fails, there may still be messages to read.
                self.socket.send(request.to_string().into()).ok();
            }
            window = 0;
            let Ok(frame) = self.socket.read() else { return seen };
            if let Message::Text(text) = frame {
                let mut message = serde_json::from_str(&text).unwrap();
                window = take(&mut message, "id").is_some().into();
                seen.push(message);
            }
        }
    }

    /// Skips `count` events of one type without parsing them, which would dominate a long test's
    /// time.
    #[track_caller]
    pub(crate) fn skip(&mut self, kind: &str, count: usize) {
        let tag = format!(r#""type":"{kind}""#);
        for _ in 0..count {
            let frame = self.next_frame();
            assert!(frame.to_text().unwrap().contains(&tag), "expected {kind}, got {frame}");
        }
        self.seq = Some(self.seq() + count as u64);
    }

    /// Asserts that nothing is waiting to be read: a ping's answer is the next message.
    #[track_caller]
    pub(crate) fn expect_nothing(&mut self) {
        assert_eq!(self.ask(json!({"type": "ping"})), json!({"type": "pong"}));
    }

    /// Asserts that the next frame closes the connection with `code`, and answers it.
    #[track_caller]
    pub(crate) fn expect_close(mut self, code: u16) {
        match self.next_frame() {
            Message::Close(Some(frame)) => assert_eq!(u16::from(frame.code), code, "{frame}"),
            frame => panic!("expected close code {code}, got {frame:?}"),
        }
        // The server need not wait for the answer.
        self.socket.flush().ok();
    }

    /// Skips any events, and asserts that the connection is then closed with `code`.
    #[track_caller]
    pub(crate) fn expect_eventual_close(mut self, code: u16) {
        let close = std::iter::repeat_with(|| self.next_frame()).find(|frame| frame.is_close());
        let Message::Close(Some(frame)) = close.unwrap() else { panic!("closed with no code") };
        assert_eq!(u16::from(frame.code), code);
    }

    /// The next frame that is not a ping, unchecked.
    #[track_caller]
    pub(crate) fn next_frame(&mut self) -> Message {
        let start = Instant::now();
        loop {
            match self.socket.read().expect("a frame should arrive") {
                // Each ping resets the socket's read timeout, so the total time is checked here.
                Message::Ping(_) => assert!(start.elapsed() < TIMEOUT, "only pings arrived"),
                frame => return frame,
            }
        }
    }
}
