//! Reaches one server, over HTTP and by WebSocket, with TLS if its address asks for it.

use std::path::Path;
use std::sync::{Arc, OnceLock};
use std::time::Duration;

use backon::{ExponentialBuilder, Retryable};
use reqwest::{Method, RequestBuilder, redirect};
use rustls::pki_types::CertificateDer;
use rustls::pki_types::pem::PemObject;
use rustls::{ClientConfig, RootCertStore};
use tokio::net::TcpStream;
use tokio_tungstenite::tungstenite::protocol::WebSocketConfig;
use tokio_tungstenite::{
    Connector, MaybeTlsStream, WebSocketStream, connect_async_tls_with_config,
};

use crate::address::Address;
use crate::error::{Error, Result};

/// tungstenite zero-fills its read buffer before every read, and the default is 128 KiB.
const READ_BUFFER_BYTES: usize = 1024;
/// Jitter can double a delay, so the longest is two seconds.
const BACKOFF: ExponentialBuilder = ExponentialBuilder::new()
    .with_min_delay(Duration::from_millis(50))
    .with_max_delay(Duration::from_secs(1))
    .with_jitter()
    .without_max_times();

/// An open WebSocket.
pub type Socket = WebSocketStream<MaybeTlsStream<TcpStream>>;

/// A server's address and the certificates to trust. Use it to give a [`Client`](crate::Client)
/// your own certificates, or to speak the protocol yourself. Clones share their HTTP connections.
#[derive(Clone)]
pub struct Endpoint {
    address: Address,
    tls: Arc<ClientConfig>,
    http: reqwest::Client,
    /// Set once the server has answered, which shows that the address is right.
    pub(crate) has_answered: Arc<OnceLock<()>>,
}

impl Endpoint {
    /// Trusts the certificates in the PEM file `ca_file`, or else the system's. Connects to nothing yet.
    pub fn new(address: Address, ca_file: Option<&Path>) -> Result<Self> {
        let roots = match address.base().scheme() {
            "https" => load_certificates(ca_file)?,
            _ => RootCertStore::empty(),
        };
        #[expect(deprecated, reason = "ring lacks post-quantum key exchange, but builds quickly")]
        let provider = rustls::crypto::ring::default_provider();
        let tls = ClientConfig::builder_with_provider(provider.into())
            .with_safe_default_protocol_versions()
            .expect("ring supports the default versions")
            .with_root_certificates(roots)
            .with_no_client_auth();
        let http = reqwest::Client::builder()
            .tls_backend_preconfigured(tls.clone())
            // WebSockets follow no proxy and no redirect, and HTTP must reach the same server.
            .no_proxy()
            .redirect(redirect::Policy::none())
            .build()
            .map_err(|error| Error::Config(error.to_string()))?;
        Ok(Self { address, tls: Arc::new(tls), http, has_answered: Arc::default() })
    }

    /// The server's address.
    pub fn address(&self) -> &Address {
        &self.address
    }

    /// Opens a WebSocket, without retrying.
    pub async fn open_socket(&self, timeout: Duration) -> Result<Socket> {
        let url = self.address.socket_url();
        let config = WebSocketConfig::default().read_buffer_size(READ_BUFFER_BYTES);
        let connector = Connector::Rustls(self.tls.clone());
        let no_delay = true;
        // Boxed, because the handshake's future is large, and would make every caller's as large.
        let connect =
            Box::pin(connect_async_tls_with_config(&url, Some(config), no_delay, Some(connector)));
        let cause = match tokio::time::timeout(timeout, connect).await {
            Ok(Ok((socket, _))) => return Ok(socket),
            Ok(Err(error)) => error.to_string(),
            Err(_) => format!("timed out after {timeout:?}"),
        };
        Err(Error::Connection(format!("cannot connect to {url}: {cause}")))
    }

    /// Starts an HTTP request for a route below `/v1/`, such as `rooms?after=7KQ2M9XD4T`.
    pub fn request(&self, method: Method, route: &str) -> RequestBuilder {
        self.http.request(method, format!("{}v1/{route}", self.address.base()))
    }

    /// Repeats `attempt` while it fails temporarily, unless the server has never answered.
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
