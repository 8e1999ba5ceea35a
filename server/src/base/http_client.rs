//! The HTTP client with which the server calls other services.

use std::time::Duration;

use anyhow::ensure;
use inarow_client::crypto_provider;
use reqwest::header::RETRY_AFTER;
use reqwest::{Client, Response, redirect};
use rustls::pki_types::CertificateDer;
use rustls::{ClientConfig, RootCertStore};

const CONNECT_TIMEOUT: Duration = Duration::from_secs(5);
/// The longest that a request may take, from connecting to the end of the answer.
const TIMEOUT: Duration = Duration::from_secs(10);
/// The most unused connections that stay open to one host.
const MAX_IDLE_CONNECTIONS: usize = 4;

/// Creates a client that trusts the system's certificates. It uses no proxy and follows no redirect, so a
/// request goes only to the address that the caller has checked.
pub(crate) async fn new() -> Client {
    trusting(Vec::new()).await
}

/// Like [`new`], for a client that also trusts `more_roots`.
pub(crate) async fn trusting(more_roots: Vec<CertificateDer<'static>>) -> Client {
    let found = tokio::task::spawn_blocking(|| rustls_native_certs::load_native_certs().certs);
    let mut roots = RootCertStore::empty();
    roots.add_parsable_certificates(found.await.unwrap_or_default().into_iter().chain(more_roots));
    if roots.is_empty() {
        tracing::warn!("the system has no certificate to trust, so no https service can be called");
    }
    let tls = ClientConfig::builder_with_provider(crypto_provider().into())
        .with_safe_default_protocol_versions()
        .expect("ring supports the default versions");
    Client::builder()
        .tls_backend_preconfigured(tls.with_root_certificates(roots).with_no_client_auth())
        .user_agent(concat!("inarow/", env!("CARGO_PKG_VERSION")))
        .no_proxy()
        .redirect(redirect::Policy::none())
        .connect_timeout(CONNECT_TIMEOUT)
        .timeout(TIMEOUT)
        .pool_max_idle_per_host(MAX_IDLE_CONNECTIONS)
        .build()
        .expect("the client's settings are valid")
}

/// The wait that an answer asks for in seconds, or zero if it asks for none.
pub(crate) fn retry_after(response: &Response) -> Duration {
    let seconds = response.headers().get(RETRY_AFTER).and_then(|it| it.to_str().ok()?.parse().ok());
    Duration::from_secs(seconds.unwrap_or(0))
}

/// Reads an answer's body, and fails if it is longer than `max_bytes`. The error leaves out the URL.
pub(crate) async fn read_body(mut response: Response, max_bytes: usize) -> anyhow::Result<Vec<u8>> {
    let mut body = Vec::new();
    while let Some(chunk) = response.chunk().await.map_err(reqwest::Error::without_url)? {
        body.extend(chunk);
        ensure!(body.len() <= max_bytes, "it is larger than {max_bytes} bytes");
    }
    Ok(body)
}
