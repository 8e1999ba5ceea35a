//! Sends and receives typed messages over one WebSocket, and detects when the server stops responding.

use std::fmt::Display;
use std::time::Duration;

use futures::{SinkExt, StreamExt};
use inarow_protocol::{Envelope, Reply, Request, ServerMessage};
use tokio::time::timeout;
use tokio_tungstenite::tungstenite::Message;

use crate::client::{Client, Socket};
use crate::error::{Error, Result};

const CONNECT_TIMEOUT: Duration = Duration::from_secs(10);
/// The client pings after this long without a message, and drops the connection after twice this long.
const SILENCE_TIMEOUT: Duration = Duration::from_secs(4);

pub(crate) struct Connection {
    socket: Socket,
    last_id: u64,
}

impl Connection {
    /// Connects, signs in, and sends a `create`, `join` or `match`, retrying temporary failures.
    /// Returns the connection and the server's `joined` reply.
    pub(crate) async fn enter(
        client: &Client,
        request: &Request,
        is_rejoin: bool,
    ) -> Result<(Self, Reply)> {
        let attempt = || async {
            let socket = client.open_socket(CONNECT_TIMEOUT).await?;
            let mut connection = Self { socket, last_id: 0 };
            let (credential, program) =
                (client.credential.clone(), client.is_program.then_some(true));
            if credential.is_some() || client.is_program {
                match connection.ask(&Request::Hello { credential, program }).await {
                    // Ignore a refused credential, such as an expired JWT: the seat's token is enough to rejoin.
                    Err(Error::Refused(_)) if is_rejoin => {}
                    welcome => drop(welcome?),
                }
            }
            connection.ask(request).await.map(|joined| (connection, joined))
        };
        client.retry(attempt).await
    }

    /// Sends a request, and returns the id that its answer will carry. A send error is ignored, because the next
    /// `receive` reports the failure, along with any close code that the server sent.
    pub(crate) async fn send(&mut self, request: &Request) -> u64 {
        self.last_id += 1;
        let text = serde_json::to_string(&Envelope::new(request, Some(self.last_id)));
        self.socket.send(text.expect("a request is plain data").into()).await.ok();
        self.last_id
    }

    /// Sends a request and returns its reply. Discards events meanwhile, so must not be used inside a room.
    async fn ask(&mut self, request: &Request) -> Result<Reply> {
        self.send(request).await;
        loop {
            match self.receive().await?.body {
                ServerMessage::Reply(Reply::Error(refusal)) => return Err(refusal.into()),
                ServerMessage::Reply(reply) => return Ok(reply),
                _ => {}
            }
        }
    }

    /// Returns the next message. No message is lost if the call is cancelled.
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

/// Returns the error for a lost connection.
fn lost(cause: impl Display) -> Error {
    Error::Connection(format!("lost the connection: {cause}"))
}
