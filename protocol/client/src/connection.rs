//! One WebSocket, as typed messages. Notices when the server falls silent.

use std::fmt::Display;
use std::time::Duration;

use futures::{SinkExt, StreamExt};
use inarow_protocol::{Envelope, Reply, Request, ServerMessage};
use tokio::time::timeout;
use tokio_tungstenite::tungstenite::Message;

use crate::endpoint::{Endpoint, Socket};
use crate::error::{Error, Result};

const CONNECT_TIMEOUT: Duration = Duration::from_secs(10);
/// After this much silence the server is pinged. After as much again, the connection is dropped.
const SILENCE_TIMEOUT: Duration = Duration::from_secs(4);

pub(crate) struct Connection {
    socket: Socket,
    last_id: u64,
}

impl Connection {
    pub(crate) async fn open(endpoint: &Endpoint) -> Result<Self> {
        let socket = endpoint.open_socket(CONNECT_TIMEOUT).await?;
        endpoint.has_answered.get_or_init(|| ());
        Ok(Self { socket, last_id: 0 })
    }

    /// Returns the id that the request's answer will carry. A failure is left for `receive` to
    /// report, since the server may have sent a close code first.
    pub(crate) async fn send(&mut self, request: &Request) -> u64 {
        self.last_id += 1;
        let text = serde_json::to_string(&Envelope::new(request, Some(self.last_id)));
        self.socket.send(text.expect("a request is plain data").into()).await.ok();
        self.last_id
    }

    /// Sends a request and returns its reply. Use it only outside a room, since it drops events.
    pub(crate) async fn ask(&mut self, request: &Request) -> Result<Reply> {
        self.send(request).await;
        loop {
            match self.receive().await?.body {
                ServerMessage::Reply(Reply::Error(refusal)) => return Err(refusal.into()),
                ServerMessage::Reply(reply) => return Ok(reply),
                _ => {}
            }
        }
    }

    /// Returns the next message. Cancelling the call loses nothing.
    pub(crate) async fn receive(&mut self) -> Result<Envelope<ServerMessage>> {
        let mut has_pinged = false;
        loop {
            let Ok(frame) = timeout(SILENCE_TIMEOUT, self.socket.next()).await else {
                if has_pinged {
                    return Err(lost("the server is silent"));
                }
                self.socket.send(Message::Ping(Default::default())).await.map_err(lost)?;
                has_pinged = true;
                continue;
            };
            match frame.ok_or_else(|| lost("it was closed"))?.map_err(lost)? {
                Message::Text(text) => {
                    return serde_json::from_str(&text).map_err(|error| {
                        Error::Protocol(format!("cannot read the server's message: {error}"))
                    });
                }
                Message::Close(Some(close)) => {
                    let reason = close.reason.to_string();
                    return Err(Error::Closed { code: close.code.into(), reason });
                }
                _ => has_pinged = false,
            }
        }
    }
}

fn lost(cause: impl Display) -> Error {
    Error::Connection(format!("lost the connection: {cause}"))
}
