//! https for `--domain`: the TLS handshake, which shows the certificates of `renewal.rs`.

mod acme;
mod certificate;
mod metered;
mod renewal;

use std::path::Path;
use std::sync::Arc;

use inarow_client::crypto_provider;
use rustls::server::{ClientHello, ResolvesServerCert};
use rustls::sign::CertifiedKey;
use rustls::{NamedGroup, ServerConfig};
use tokio::net::TcpStream;
use tokio_rustls::TlsAcceptor;
use tokio_rustls::server::TlsStream;
use tokio_util::either::Either;

use self::metered::MeteredStream;
use self::renewal::Certificates;
use crate::edge::gate::Address;
use crate::settings::https::HttpsOptions;
use crate::wire::tls::Tls;

/// The first byte of a TLS connection.
const HANDSHAKE_RECORD: u8 = 22;
/// The protocol that an authority asks for when it checks the name.
const CHALLENGE_PROTOCOL: &[u8] = b"acme-tls/1";

/// A client's connection, plain or encrypted.
pub(super) type Stream = Either<TcpStream, Box<TlsStream<MeteredStream>>>;

pub(crate) struct Https {
    pub(super) certificates: Arc<Certificates>,
    acceptor: TlsAcceptor,
}

impl ResolvesServerCert for Certificates {
    fn resolve(&self, hello: ClientHello<'_>) -> Option<Arc<CertifiedKey>> {
        match hello.alpn().is_some_and(|protocols| protocols.eq([CHALLENGE_PROTOCOL])) {
            true => self.proof.lock().clone(),
            false => self.current.lock().as_ref().map(|certificate| certificate.key.clone()),
        }
    }
}

impl Https {
    /// Opens `folder`, and reads the certificate in it if there is one. Returns `None` without `--domain`.
    pub(crate) async fn open(
        options: &HttpsOptions,
        folder: &Path,
    ) -> anyhow::Result<Option<Self>> {
        let Some(domain) = options.domain.clone() else { return Ok(None) };
        let certificates = Arc::new(Certificates::open(domain, options, folder).await?);
        // Every client has P-256. One that chose P-384 would cost far more than its address is charged.
        let mut provider = crypto_provider();
        provider.kx_groups.retain(|group| group.name() != NamedGroup::secp384r1);
        let mut config = ServerConfig::builder_with_provider(provider.into())
            .with_safe_default_protocol_versions()?
            .with_no_client_auth()
            .with_cert_resolver(certificates.clone());
        config.alpn_protocols = [b"http/1.1", CHALLENGE_PROTOCOL].map(Vec::from).into();
        Ok(Some(Self { certificates, acceptor: Arc::new(config).into() }))
    }

    /// Completes the handshake of a new connection, or returns it untouched if it is plain. Returns `None` if the
    /// handshake fails, or is the authority's, which ends there.
    pub(super) async fn accept(&self, stream: TcpStream, address: Arc<Address>) -> Option<Stream> {
        let mut first = [0];
        stream.peek(&mut first).await.ok()?;
        if first != [HANDSHAKE_RECORD] {
            return Some(Either::Left(stream));
        }
        let outcome = self.acceptor.accept(metered::wrap(stream, address)).await;
        let stream =
            outcome.inspect_err(|error| tracing::debug!("a TLS handshake failed: {error}")).ok()?;
        let is_client = stream.get_ref().1.alpn_protocol() != Some(CHALLENGE_PROTOCOL);
        is_client.then(|| Either::Right(Box::new(stream)))
    }
}

/// Takes apart a connection that has become a WebSocket.
pub(super) fn into_parts(stream: Stream) -> (TcpStream, Option<Box<Tls>>) {
    match stream {
        Stream::Left(stream) => (stream, None),
        Stream::Right(stream) => {
            let (stream, connection) = stream.into_inner();
            (metered::unwrap(stream), Some(Tls::new(connection)))
        }
    }
}
