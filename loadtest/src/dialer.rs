//! Opens WebSockets to the servers, with TLS where the URL asks for it.

use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use rustls::pki_types::CertificateDer;
use rustls::pki_types::pem::PemObject;
use rustls::{ClientConfig, RootCertStore};
use tokio::net::TcpStream;
use tokio::sync::Semaphore;
use tokio::time::timeout;
use tokio_tungstenite::tungstenite::http::Uri;
use tokio_tungstenite::tungstenite::protocol::WebSocketConfig;
use tokio_tungstenite::{
    Connector, MaybeTlsStream, WebSocketStream, connect_async_tls_with_config,
};

use crate::client::Fault;
use crate::incidents::Cause;
use crate::plan::Plan;

/// Few enough to fit in any listener's backlog, where an overflow costs a second's wait.
pub(crate) const CONNECTING_AT_ONCE: usize = 64;
/// tungstenite zero-fills its read buffer before every read, and the default is 128 KiB.
const READ_BUFFER_BYTES: usize = 1024;

pub(crate) type Socket = WebSocketStream<MaybeTlsStream<TcpStream>>;

pub(crate) struct Dialer {
    /// Each with its permits to reconnect.
    urls: Vec<(Uri, Semaphore)>,
    connector: Connector,
    patience: Duration,
}

impl Dialer {
    pub(crate) fn new(plan: &Plan, tls: ClientConfig) -> Self {
        let urls = plan.urls.iter().map(|url| (url.clone(), Semaphore::new(CONNECTING_AT_ONCE)));
        let connector = Connector::Rustls(Arc::new(tls));
        Self { urls: urls.collect(), connector, patience: plan.patience }
    }

    pub(crate) async fn dial(&self, server: usize) -> Result<Socket> {
        self.in_time(server, self.connect(server)).await
    }

    /// Dials in turn with the crowd of others who lost the same server.
    pub(crate) async fn redial(&self, server: usize) -> Result<Socket> {
        let in_turn = async {
            let _permit = self.urls[server].1.acquire().await?;
            self.connect(server).await
        };
        self.in_time(server, in_turn).await
    }

    async fn connect(&self, server: usize) -> Result<Socket> {
        let config = WebSocketConfig::default().read_buffer_size(READ_BUFFER_BYTES);
        let (url, no_delay, connector) = (&self.urls[server].0, true, Some(self.connector.clone()));
        // Boxed, or a handshake's kilobytes would be part of every room's task.
        let connect =
            Box::pin(connect_async_tls_with_config(url, Some(config), no_delay, connector));
        Ok(connect.await?.0)
    }

    async fn in_time(
        &self,
        server: usize,
        connect: impl Future<Output = Result<Socket>>,
    ) -> Result<Socket> {
        let why = match timeout(self.patience, connect).await {
            Ok(Ok(socket)) => return Ok(socket),
            Ok(Err(error)) => error.to_string(),
            Err(_) => format!("timed out after {:?}", self.patience),
        };
        let url = &self.urls[server].0;
        Err(Fault::error(Cause::Broken, format!("cannot connect to {url}: {why}")))
    }
}

/// It trusts nobody unless some URL asks for TLS.
pub(crate) fn tls(plan: &Plan) -> Result<ClientConfig> {
    let mut roots = RootCertStore::empty();
    if plan.urls.iter().any(|url| url.scheme_str() == Some("wss")) {
        roots.add_parsable_certificates(match &plan.ca_file {
            Some(path) => CertificateDer::pem_file_iter(path)
                .and_then(Iterator::collect)
                .with_context(|| format!("cannot read {}", path.display()))?,
            None => rustls_native_certs::load_native_certs().certs,
        });
        ensure!(!roots.is_empty(), "no certificate to trust; `--ca-file` takes a PEM file of them");
    }
    #[expect(
        deprecated,
        reason = "ring lacks post-quantum key exchange, but the server uses it too"
    )]
    let provider = rustls::crypto::ring::default_provider();
    Ok(ClientConfig::builder_with_provider(Arc::new(provider))
        .with_safe_default_protocol_versions()?
        .with_root_certificates(roots)
        .with_no_client_auth())
}
