//! A client's WebSocket and HTTP requests.

use std::net::SocketAddr;
use std::sync::LazyLock;
use std::time::Duration;

use anyhow::{Context, Result, bail};
use futures_util::{SinkExt, TryStreamExt};
use serde_json::Value;
use tokio::net::TcpStream;
use tokio::{task, time};
use tokio_tungstenite::tungstenite::protocol::WebSocketConfig;
use tokio_tungstenite::tungstenite::{Bytes, Message};
use tokio_tungstenite::{WebSocketStream, client_async_with_config};
use ureq::Agent;

/// The buffer is small, because tungstenite fills it with zeroes before every read.
const READ_BUFFER_SIZE: usize = 1024;

static HTTP_CLIENT: LazyLock<Agent> = LazyLock::new(|| {
    Agent::config_builder().proxy(None).max_idle_connections_per_host(10).build().into()
});

pub(crate) struct Connection(WebSocketStream<TcpStream>);

impl Connection {
    pub(crate) async fn open(server: SocketAddr, path: &str) -> Result<Self> {
        let stream = TcpStream::connect(server).await?;
        stream.set_nodelay(true)?;
        let url = format!("ws://{server}{path}");
        let config = WebSocketConfig::default().read_buffer_size(READ_BUFFER_SIZE);
        let (socket, _) = client_async_with_config(url, stream, Some(config)).await?;
        Ok(Self(socket))
    }

    /// Sends a string as a text message, or bytes as a binary message.
    pub(crate) async fn send(&mut self, message: impl Into<Message>) -> Result<()> {
        Ok(self.0.send(message.into()).await?)
    }

    /// Returns the next message's content. Answers pings while it waits.
    pub(crate) async fn receive(&mut self) -> Result<Bytes> {
        loop {
            match self.0.try_next().await?.context("the connection was closed")? {
                Message::Ping(_) => {}
                Message::Close(reason) => bail!("closed by the server: {reason:?}"),
                message => return Ok(message.into_data()),
            }
        }
    }
}

pub(crate) async fn with_timeout<T>(
    limit: Duration,
    exchange: impl Future<Output = Result<T>>,
) -> Result<T> {
    time::timeout(limit, exchange).await.with_context(|| format!("no answer in {limit:?}"))?
}

/// Posts JSON, with an API key if there is one, and returns the JSON that comes back.
pub(crate) async fn post(url: String, api_key: Option<String>, body: Value) -> Result<Value> {
    let mut request = HTTP_CLIENT.post(url).content_type("application/json");
    if let Some(key) = api_key {
        request = request.header("Authorization", format!("Bearer {key}"));
    }
    let send = move || request.send(body.to_string())?.body_mut().read_to_vec();
    Ok(serde_json::from_slice(&task::spawn_blocking(send).await??)?)
}
