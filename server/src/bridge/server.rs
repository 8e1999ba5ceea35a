//! Reaching a server, over HTTP and by WebSocket.

use std::sync::{Arc, OnceLock};
use std::time::Duration;

use anyhow::{Context, Result, anyhow};
use bytes::Bytes;
use http_body_util::{BodyExt, Full, Limited};
use hyper::header::{AUTHORIZATION, CONTENT_TYPE};
use hyper::{Method, Request};
use hyper_rustls::{HttpsConnector, HttpsConnectorBuilder};
use hyper_util::client::legacy::Client;
use hyper_util::client::legacy::connect::HttpConnector;
use hyper_util::rt::TokioExecutor;
use inarow_protocol::{Refusal, Token};
use serde::de::DeserializeOwned;
use tokio::net::TcpStream;
use tokio::time::timeout;
use tokio_tungstenite::{MaybeTlsStream, WebSocketStream, connect_async_with_config};
use url::Url;

use super::warn;

const CONNECT_PATIENCE: Duration = Duration::from_secs(10);
/// Longer than the server holds an answer.
const ANSWER_PATIENCE: Duration = Duration::from_secs(60);
const MAX_ANSWER: usize = 64 << 20;

pub(super) type Socket = WebSocketStream<MaybeTlsStream<TcpStream>>;

#[derive(Clone)]
pub(crate) struct Server {
    base: Url,
    pub(super) credential: Option<Token>,
    client: Client<HttpsConnector<HttpConnector>, Full<Bytes>>,
    reached: Arc<OnceLock<()>>,
}

impl Server {
    pub(crate) fn new(base: Url, credential: Option<Token>) -> Self {
        let mut roots = rustls::RootCertStore::empty();
        if base.scheme() == "https" {
            let found = rustls_native_certs::load_native_certs();
            found.errors.iter().for_each(warn);
            roots.add_parsable_certificates(found.certs);
        }
        #[expect(
            deprecated,
            reason = "ring lacks post-quantum key exchange, but the server uses it too"
        )]
        let provider = rustls::crypto::ring::default_provider();
        let tls = rustls::ClientConfig::builder_with_provider(provider.into())
            .with_safe_default_protocol_versions()
            .expect("ring supports them")
            .with_root_certificates(roots)
            .with_no_client_auth();
        let connector = HttpsConnectorBuilder::new().with_tls_config(tls).https_or_http();
        let client = Client::builder(TokioExecutor::new()).build(connector.enable_http1().build());
        Self { base, credential, client, reached: Arc::default() }
    }

    pub(super) fn was_reached(&self) -> bool {
        self.reached.get().is_some()
    }

    pub(super) async fn dial(&self) -> Result<Socket> {
        let url = format!("{}v1/ws", self.base).replacen("http", "ws", 1);
        let dialled = timeout(CONNECT_PATIENCE, connect_async_with_config(&url, None, true)).await;
        let (socket, _) = dialled
            .map_err(|_| anyhow!("no answer from {url}"))?
            .map_err(|error| anyhow!("cannot connect to {url}: {error}"))?;
        self.reached.get_or_init(|| ());
        Ok(socket)
    }

    pub(super) async fn get<T: DeserializeOwned>(&self, route: &str) -> Result<T> {
        let body = self.call(Method::GET, route, Bytes::new()).await?;
        serde_json::from_slice(&body)
            .with_context(|| format!("{} is not an inarow server", self.base))
    }

    /// The body of the answer. If the server refuses, the error is its `Refusal`.
    pub(super) async fn call(&self, method: Method, route: &str, body: Bytes) -> Result<Bytes> {
        let url = format!("{}v1/{route}", self.base);
        let mut request =
            Request::builder().method(method).uri(&url).header(CONTENT_TYPE, "application/json");
        if let Some(Token(credential)) = &self.credential {
            request = request.header(AUTHORIZATION, format!("Bearer {credential}"));
        }
        let request = request
            .body(Full::new(body))
            .context("the credential has characters that none can have")?;
        let exchange = async {
            let (head, body) = self.client.request(request).await?.into_parts();
            let body =
                Limited::new(body, MAX_ANSWER).collect().await.map_err(|error| anyhow!(error))?;
            anyhow::Ok((head.status, body.to_bytes()))
        };
        let answer =
            timeout(ANSWER_PATIENCE, exchange).await.unwrap_or_else(|_| Err(anyhow!("no answer")));
        let (status, body) = answer
            .map_err(|error| anyhow!("cannot reach {}: {}", self.base, error.root_cause()))?;
        match serde_json::from_slice::<Refusal>(&body) {
            _ if status.is_success() => Ok(body),
            Ok(refusal) => Err(refusal.into()),
            Err(_) => Err(anyhow!("{url} answered {status}")),
        }
    }
}
