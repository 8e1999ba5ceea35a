//! One socket to one server: sends text, reads messages, and names the ways in which it can fail.

use std::error::Error;
use std::fmt;

use anyhow::{Context, Result, bail, ensure};
use futures::{SinkExt, StreamExt};
use inarow_protocol::CloseCode;
use tokio_tungstenite::tungstenite::protocol::CloseFrame;
use tokio_tungstenite::tungstenite::{Message as Frame, Utf8Bytes};

use crate::dialer::Socket;
use crate::incidents::Cause;
use crate::message::Message;

const LIMITS_HINT: &str = "for a load test, start the server with `--limits off`, \
    or raise the limit that it names: this run met the server's limits, not its capacity";

/// A failure of a connection, as opposed to a wrong message.
#[derive(Debug)]
pub(crate) struct Fault {
    pub(super) cause: Cause,
    text: String,
}

impl Fault {
    pub(crate) fn error(cause: Cause, text: String) -> anyhow::Error {
        Self { cause, text }.into()
    }

    /// Whether `error` is a fault after which the protocol tells a client to reconnect.
    pub(crate) fn is_retryable(error: &anyhow::Error) -> bool {
        let is_final = |cause| matches!(cause, Cause::Closed(1008 | 1009 | 4001 | 4002));
        error.downcast_ref().is_some_and(|fault: &Self| !is_final(fault.cause))
    }
}

impl fmt::Display for Fault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.text)
    }
}

impl Error for Fault {}

pub(super) struct Connection(pub(super) Socket);

impl Connection {
    /// With one small request in flight the socket's buffer cannot fill, so this never waits.
    ///
    /// A failure is left for the next read to report, since a server that hung up has usually
    /// said why.
    pub(super) async fn send(&mut self, text: Utf8Bytes) {
        self.0.send(Frame::Text(text)).await.ok();
    }

    /// Cancelling it loses nothing.
    pub(super) async fn next_message(&mut self) -> Result<(Message, Utf8Bytes)> {
        let text = self.next_text().await?;
        let message: Message =
            serde_json::from_str(&text).with_context(|| format!("unreadable message {text}"))?;
        ensure!(!message.is_about_limits(), "refused: {text}; {LIMITS_HINT}");
        if message.code.as_deref() == Some("unavailable") {
            return Err(Fault::error(Cause::Unavailable, format!("refused: {text}")));
        }
        Ok((message, text))
    }

    /// Resets the connection as a broken link would, which also frees its port at once.
    pub(super) fn cut(self) -> Result<()> {
        self.0.get_ref().get_ref().set_zero_linger().context("cannot reset a connection")
    }

    /// Says goodbye. Every result has been checked by now, so a failure here tells nothing.
    pub(super) async fn hang_up(mut self) {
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

fn closed(frame: &CloseFrame) -> anyhow::Error {
    let code = u16::from(frame.code);
    let mut text = format!("the server closed the connection with {code} ({})", frame.reason);
    if code == u16::from(CloseCode::TryLater) {
        text = format!("{text}; {LIMITS_HINT}");
    }
    Fault::error(Cause::Closed(code), text)
}
