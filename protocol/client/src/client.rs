//! Connects to one server over HTTP and WebSocket. Uses TLS if the address is `https` or `wss`.

use std::io::Read;
use std::path::Path;
use std::sync::{Arc, OnceLock};
use std::time::Duration;

use backon::{ExponentialBuilder, Retryable};
use flate2::read::GzDecoder;
use inarow_protocol::{Info, Preset, Refusal, RulesSpec, Token};
use reqwest::header::{ACCEPT_ENCODING, CONTENT_ENCODING, CONTENT_TYPE};
use reqwest::{Method, RequestBuilder, redirect};
use rustls::crypto::{CryptoProvider, ring};
use rustls::pki_types::{CertificateDer, pem::PemObject};
use rustls::{ClientConfig, RootCertStore};
use serde::de::DeserializeOwned;
use serde_json::json;
use tokio::net::TcpStream;
use tokio_tungstenite::tungstenite::protocol::WebSocketConfig;
use tokio_tungstenite::{Connector, MaybeTlsStream, WebSocketStream};

use crate::error::{Error, Result};
use crate::parse::Address;

/// This timeout is longer than the longest time that the server keeps a long-polling request open.
const HTTP_TIMEOUT: Duration = Duration::from_secs(60);
const MAX_RESPONSE_BYTES: usize = 64 << 20;
/// The WebSocket read buffer is small, because tungstenite fills it with zeroes before every read.
const READ_BUFFER_BYTES: usize = 1024;
/// The delays between retries. Jitter can double a delay, so the longest is two seconds.
const BACKOFF: ExponentialBuilder = ExponentialBuilder::new()
    .with_min_delay(Duration::from_millis(50))
    .with_max_delay(Duration::from_secs(1))
    .with_jitter()
    .without_max_times();

/// An open WebSocket.
pub type Socket = WebSocketStream<MaybeTlsStream<TcpStream>>;

/// One player's access to a server. The client opens a separate connection for each room that it enters.
#[derive(Clone)]
pub struct Client {
    address: Address,
    tls: Arc<ClientConfig>,
    http: reqwest::Client,
    /// Set after the server's first response. Until then failures are not retried, as the address may be wrong.
    has_answered: Arc<OnceLock<()>>,
    pub(crate) name: Option<String>,
    pub(crate) credential: Option<Token>,
    pub(crate) is_program: bool,
}

impl Client {
    /// Creates a client for the server at this [address](Address). No connection is opened yet.
    pub fn new(address: &str) -> Result<Self> {
        Self::from_address(address.parse()?, None)
    }

    /// Creates a client that trusts the certificates in the PEM file `ca_file`, or by default the system's.
    pub fn from_address(address: Address, ca_file: Option<&Path>) -> Result<Self> {
        let roots = match address.base().scheme() {
            "https" => load_certificates(ca_file)?,
            _ => RootCertStore::empty(),
        };
        let tls = ClientConfig::builder_with_provider(crypto_provider().into())
            .with_safe_default_protocol_versions()
            .expect("ring supports the default versions")
            .with_root_certificates(roots)
            .with_no_client_auth();
        let http = reqwest::Client::builder()
            .tls_backend_preconfigured(tls.clone())
            // The WebSocket ignores proxies and redirects, so HTTP must too, or it could reach another server.
            .no_proxy()
            .redirect(redirect::Policy::none())
            .build()
            .map_err(|error| Error::Config(error.to_string()))?;
        let has_answered = Arc::default();
        Ok(Self {
            address,
            tls: Arc::new(tls),
            http,
            has_answered,
            name: None,
            credential: None,
            is_program: false,
        })
    }

    /// Sets the player's display name.
    #[must_use]
    pub fn with_name(self, name: impl Into<String>) -> Self {
        Self { name: Some(name.into()), ..self }
    }

    /// Sets the credential that identifies the player: a guest's secret, or a JWT signed by a site.
    #[must_use]
    pub fn with_credential(self, credential: &str) -> Self {
        Self { credential: Some(Token(credential.trim().into())), ..self }
    }

    /// Tells the other players that a program chooses this client's moves.
    #[must_use]
    pub fn playing_as_program(self) -> Self {
        Self { is_program: true, ..self }
    }

    /// Fetches the rules of the page's quick match for `preset`. Pass them to
    /// [`find_match`](Self::find_match) to meet people.
    pub async fn quick_rules(&self, preset: Preset) -> Result<RulesSpec> {
        let Info { quick_rules, .. } = self.get("info").await?;
        let name = json!(preset);
        let rules = name.as_str().and_then(|name| quick_rules.get(name));
        rules
            .and_then(|rules| serde_json::from_value(json!(rules)).ok())
            .ok_or_else(|| Error::Protocol(format!("the server has no quick match of {name}")))
    }

    /// Sends a `GET` to a route below `/v1/`, such as `info` or `tournaments/ID`, and parses the JSON response.
    pub async fn get<T: DeserializeOwned>(&self, route: &str) -> Result<T> {
        let body = self.retry(|| self.fetch(self.request(Method::GET, route))).await?;
        serde_json::from_slice(&body).map_err(|error| {
            Error::Protocol(format!("{} is not an inarow server: {error}", self.address.base()))
        })
    }

    /// Sends JSON to a route below `/v1/` with `PUT`, for example to enter a tournament.
    pub async fn put(&self, route: &str, body: &serde_json::Value) -> Result<()> {
        let attempt = || self.fetch(self.request(Method::PUT, route).body(body.to_string()));
        self.retry(attempt).await.map(drop)
    }

    /// Returns an HTTP request builder for a route below `/v1/`, with the client's credential already set.
    pub fn request(&self, method: Method, route: &str) -> RequestBuilder {
        let url = format!("{}v1/{route}", self.address.base());
        let request = self.http.request(method, url).header(CONTENT_TYPE, "application/json");
        match &self.credential {
            Some(Token(credential)) => request.bearer_auth(credential),
            None => request,
        }
    }

    /// Opens a raw WebSocket, for callers that implement the protocol themselves. Does not retry.
    pub async fn open_socket(&self, timeout: Duration) -> Result<Socket> {
        let url = self.address.socket_url();
        let config = Some(WebSocketConfig::default().read_buffer_size(READ_BUFFER_BYTES));
        let tls = Some(Connector::Rustls(self.tls.clone()));
        let no_delay = true;
        let connect = tokio_tungstenite::connect_async_tls_with_config(&url, config, no_delay, tls);
        let failed = |cause| Error::Connection(format!("cannot connect to {url}: {cause}"));
        // The handshake's large future is boxed, because otherwise every caller's future would be as large.
        let (socket, _) = tokio::time::timeout(timeout, Box::pin(connect))
            .await
            .map_err(|_| failed(format!("timed out after {timeout:?}")))?
            .map_err(|error| failed(error.to_string()))?;
        self.has_answered.get_or_init(|| ());
        Ok(socket)
    }

    /// Sends one HTTP request, and returns the body of a successful response.
    async fn fetch(&self, request: RequestBuilder) -> Result<Vec<u8>> {
        let server = self.address.base();
        let failed = |error: reqwest::Error| {
            if error.is_builder() {
                return Error::Config("the credential has a character that none can have".into());
            }
            let causes =
                std::iter::successors(Some(&error as &dyn std::error::Error), |it| it.source());
            Error::Connection(format!("cannot reach {server}: {}", causes.last().unwrap_or(&error)))
        };
        let request = request.header(ACCEPT_ENCODING, "gzip").timeout(HTTP_TIMEOUT);
        let mut response = request.send().await.map_err(failed)?;
        let mut body = Vec::new();
        while let Some(chunk) = response.chunk().await.map_err(failed)? {
            body.extend(chunk);
            if body.len() > MAX_RESPONSE_BYTES {
                return Err(Error::Protocol(format!("{server} sent too large a response")));
            }
        }
        if response.headers().contains_key(CONTENT_ENCODING) {
            body = gunzip(&body).map_err(|error| {
                Error::Protocol(format!("cannot unpack {server}'s response: {error}"))
            })?;
        }
        let result = match response.status() {
            status if status.is_success() => Ok(body),
            status => match serde_json::from_slice::<Refusal>(&body) {
                Ok(refusal) => Err(refusal.into()),
                // Treat an unknown error body as temporary: a proxy sends one while the server restarts.
                Err(_) => return Err(Error::Connection(format!("{server} answered {status}"))),
            },
        };
        self.has_answered.get_or_init(|| ());
        result
    }

    /// Retries `attempt` after each temporary failure. Does not retry if the server has never responded.
    pub(crate) async fn retry<T, F>(&self, attempt: impl FnMut() -> F) -> Result<T>
    where
        F: Future<Output = Result<T>>,
    {
        let mut has_logged = false;
        attempt
            .retry(BACKOFF)
            .when(|error| error.is_temporary() && self.has_answered.get().is_some())
            .adjust(|error, delay| match error {
                Error::Refused(refusal) => {
                    refusal.retry_after_ms.map(Duration::from_millis).max(delay)
                }
                _ => delay,
            })
            .notify(|error, _| {
                if !std::mem::replace(&mut has_logged, true) {
                    tracing::warn!("{error}; trying again");
                }
            })
            .await
    }
}

fn gunzip(packed: &[u8]) -> std::io::Result<Vec<u8>> {
    let mut body = Vec::new();
    match GzDecoder::new(packed).take(MAX_RESPONSE_BYTES as u64).read_to_end(&mut body)? {
        MAX_RESPONSE_BYTES => Err(std::io::Error::other("it is too large")),
        _ => Ok(body),
    }
}

fn load_certificates(ca_file: Option<&Path>) -> Result<RootCertStore> {
    let mut roots = RootCertStore::empty();
    roots.add_parsable_certificates(match ca_file {
        Some(path) => CertificateDer::pem_file_iter(path)
            .and_then(Iterator::collect)
            .map_err(|error| Error::Config(format!("cannot read {}: {error}", path.display())))?,
        None => rustls_native_certs::load_native_certs().certs,
    });
    if roots.is_empty() {
        let source = ca_file.map_or("the system".into(), Path::to_string_lossy);
        return Err(Error::Config(format!("{source} has no certificate to trust")));
    }
    Ok(roots)
}

/// The ciphers for TLS. Key exchange tries P-384 last, because it takes many times as long as the others.
#[doc(hidden)]
pub fn crypto_provider() -> CryptoProvider {
    use ring::kx_group::{SECP256R1, SECP384R1, X25519};
    #[expect(deprecated, reason = "ring lacks post-quantum key exchange, but builds quickly")]
    CryptoProvider { kx_groups: vec![X25519, SECP256R1, SECP384R1], ..ring::default_provider() }
}
