//! One socket to one server: sends text, reads messages, and classifies its failures.

use std::time::Duration;

use anyhow::{Context, Error, Result, bail};
use futures::{SinkExt, StreamExt};
use inarow_client::{Endpoint, Socket};
use inarow_protocol::CloseCode;
use tokio_tungstenite::tungstenite::protocol::CloseFrame;
use tokio_tungstenite::tungstenite::{Message as Frame, Utf8Bytes};

use crate::incidents::Cause;
use crate::message::Message;

const LIMITS_HINT: &str = "for a load test, start the server with `--limits off`, \
    or raise the limit that it names: this run met the server's limits, not its capacity";

/// A failure of a connection, as opposed to a wrong message.
#[derive(Debug, thiserror::Error)]
#[error("{text}")]
pub(crate) struct Fault {
    pub(super) cause: Cause,
    text: String,
}

impl Fault {
    fn error(cause: Cause, text: String) -> Error {
        Self { cause, text }.into()
    }

    pub(super) fn timed_out(timeout: Duration) -> Error {
        Self::error(Cause::Silent, format!("timed out after {timeout:?}"))
    }

    /// Whether `error` is a fault after which the protocol tells a client to reconnect.
    pub(crate) fn is_retryable(error: &Error) -> bool {
        let is_final = |cause| matches!(cause, Cause::Closed(code) if CloseCode::is_final(code));
        error.downcast_ref().is_some_and(|fault: &Self| !is_final(fault.cause))
    }
}

pub(super) struct Connection(Socket);

impl Connection {
    pub(super) async fn open(endpoint: &Endpoint, timeout: Duration) -> Result<Box<Self>> {
        match endpoint.open_socket(timeout).await {
            Ok(socket) => Ok(Box::new(Self(socket))),
            Err(error) => Err(Fault::error(Cause::Broken, error.to_string())),
        }
    }

    /// Never waits, because one small request in flight cannot fill the socket's buffer.
    ///
    /// A failure is left for the next read to report, since a server that closes a connection
    /// usually sends a reason first.
    pub(super) async fn send(&mut self, text: Utf8Bytes) {
        self.0.send(Frame::Text(text)).await.ok();
    }

    /// Returns the next message and its text. Cancelling the call loses nothing.
    pub(super) async fn next_message(&mut self) -> Result<(Message, Utf8Bytes)> {
        let text = self.next_text().await?;
        let message: Message =
            serde_json::from_str(&text).with_context(|| format!("unreadable message {text}"))?;
        match message.code.as_deref() {
            Some("rate_limited" | "limit") => bail!("refused: {text}; {LIMITS_HINT}"),
            Some("unavailable") => {
                Err(Fault::error(Cause::Unavailable, format!("refused: {text}")))
            }
            _ => Ok((message, text)),
        }
    }

    /// Ends the connection with a TCP reset, as a network failure would. That frees its port at once.
    pub(super) fn reset(self) -> Result<()> {
        self.0.get_ref().get_ref().set_zero_linger().context("cannot reset a connection")
    }

    /// Sends a close frame. A failure is ignored, since every result has been checked by now.
    pub(super) async fn close(mut self) {
        self.0.close(None).await.ok();
    }

    async fn next_text(&mut self) -> Result<Utf8Bytes> {
        let text = loop {
            match self.0.next().await {
                Some(Ok(Frame::Text(text))) => return Ok(text),
                Some(Ok(Frame::Ping(_) | Frame::Pong(_))) => {}
                Some(Ok(Frame::Close(Some(frame)))) => return Err(closed(&frame)),
                Some(Ok(Frame::Close(None))) | None => {
                    break "the server closed the connection".into();
                }
                Some(Ok(_)) => bail!("got a frame that is not text"),
                Some(Err(error)) => break format!("the connection failed: {error}"),
            }
        };
        Err(Fault::error(Cause::Broken, text))
    }
}

fn closed(frame: &CloseFrame) -> Error {
    let code = u16::from(frame.code);
    let mut text = format!("the server closed the connection with {code} ({})", frame.reason);
    if code == u16::from(CloseCode::TryLater) {
        text = format!("{text}; {LIMITS_HINT}");
    }
    Fault::error(Cause::Closed(code), text)
}
