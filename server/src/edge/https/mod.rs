//! https for `--domain`: the TLS handshake, and a certificate that is kept on disk and renewed in time.

mod acme;
mod certificate;
mod metered;

use std::fs;
use std::path::{Path, PathBuf, absolute};
use std::sync::Arc;
use std::time::{Duration, SystemTime};

use anyhow::Context;
use humantime::{format_duration, format_rfc3339_seconds};
use inarow_client::crypto_provider;
use parking_lot::Mutex;
use rustls::server::{ClientHello, ResolvesServerCert};
use rustls::sign::CertifiedKey;
use rustls::{NamedGroup, ServerConfig};
use sha2::{Digest, Sha256};
use tokio::net::TcpStream;
use tokio::task::spawn_blocking;
use tokio::time::sleep;
use tokio_rustls::TlsAcceptor;
use tokio_rustls::server::TlsStream;
use tokio_util::either::Either;

use self::acme::Authority;
use self::certificate::Certificate;
use self::metered::MeteredStream;
use crate::edge::gate::Address;
use crate::settings::https::HttpsOptions;
use crate::settings::keys::write_secret;
use crate::wire::tls::Tls;

/// The first byte of a TLS connection.
const HANDSHAKE_RECORD: u8 = 22;
/// The protocol that an authority asks for when it checks the name.
const CHALLENGE_PROTOCOL: &[u8] = b"acme-tls/1";
/// The wait after a failed order, which grows fivefold with each. Let's Encrypt allows five failures and then
/// one every 12 minutes, so this always leaves one for a restart after the cause is mended.
const FIRST_RETRY_DELAY: Duration = Duration::from_secs(5);
/// The longest wait between orders. The date is read as often, since a timer stops while a machine sleeps.
const MAX_WAIT: Duration = Duration::from_secs(60 * 60);

pub(super) type EncryptedStream = TlsStream<MeteredStream>;

pub(crate) struct Https {
    pub(crate) domain: String,
    authority: Authority,
    /// Where the certificate and its private key are kept.
    file: PathBuf,
    certificates: Arc<Certificates>,
    acceptor: TlsAcceptor,
}

/// What a handshake can show.
#[derive(Debug, Default)]
struct Certificates {
    current: Mutex<Option<Certificate>>,
    /// The answer to the authority's latest challenge.
    proof: Mutex<Option<Arc<CertifiedKey>>>,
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
        // If certificates could not be kept, each start would order one, until the authority refused.
        let folder = absolute(folder)?;
        fs::create_dir_all(&folder)
            .and_then(|()| tempfile::tempfile_in(&folder))
            .with_context(|| format!("cannot keep a certificate in {}", folder.display()))?;
        let authority = Authority::new(options, &folder.join("account.pem")).await?;
        let file = folder.join(certificate_file(&domain, &options.acme_directory));
        let certificates =
            Arc::new(Certificates { current: read(&file).into(), ..Default::default() });
        // Every client has P-256. One that chose P-384 would cost far more than its address is charged.
        let mut provider = crypto_provider();
        provider.kx_groups.retain(|group| group.name() != NamedGroup::secp384r1);
        let mut config = ServerConfig::builder_with_provider(provider.into())
            .with_safe_default_protocol_versions()?
            .with_no_client_auth()
            .with_cert_resolver(certificates.clone());
        config.alpn_protocols = [b"http/1.1", CHALLENGE_PROTOCOL].map(Vec::from).into();
        Ok(Some(Self { domain, authority, file, certificates, acceptor: Arc::new(config).into() }))
    }

    /// Completes the handshake of a new connection, or returns it untouched if it is plain. Returns `None` if the
    /// handshake fails, or is the authority's, which ends there.
    pub(super) async fn accept(
        &self,
        stream: TcpStream,
        address: Arc<Address>,
    ) -> Option<Either<TcpStream, Box<EncryptedStream>>> {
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

    /// When the certificate expires, or `None` if there is none yet.
    pub(super) fn expires_at(&self) -> Option<SystemTime> {
        self.certificates.current.lock().as_ref().map(|certificate| certificate.expires_at)
    }

    /// Orders a certificate whenever one is due, for ever. The old one is served until the new one has come.
    pub(crate) async fn keep_renewed(&self) {
        let mut delay = FIRST_RETRY_DELAY;
        loop {
            let time_left =
                self.certificates.current.lock().as_ref().and_then(Certificate::time_to_renewal);
            if let Some(time_left) = time_left {
                delay = FIRST_RETRY_DELAY;
                sleep(time_left.min(MAX_WAIT)).await;
            } else if let Err(error) = self.renew().await {
                let (domain, wait) = (&self.domain, format_duration(delay));
                tracing::error!(
                    "cannot get a certificate for {domain}, and will try again in {wait}; {error:#}"
                );
                sleep(delay).await;
                delay = MAX_WAIT.min(5 * delay);
            }
        }
    }

    async fn renew(&self) -> anyhow::Result<()> {
        let Self { domain, authority, file, certificates, .. } = self;
        tracing::info!("ordering a certificate for {domain}");
        let pem = authority.order(domain, |proof| *certificates.proof.lock() = Some(proof)).await?;
        let certificate = Certificate::from_pem(pem.as_bytes())
            .context("check the authority: its certificate cannot be used")?;
        let path = file.clone();
        if let Err(error) = spawn_blocking(move || write_secret(&path, &pem)).await? {
            tracing::error!("cannot keep the certificate in {}: {error}", file.display());
        }
        let (expiry, is_fresh) = (certificate.expires_at, certificate.time_to_renewal().is_some());
        *certificates.current.lock() = Some(certificate);
        tracing::info!(
            "https://{domain} has a certificate until {}",
            format_rfc3339_seconds(expiry)
        );
        // This is an error so that the next order waits.
        anyhow::ensure!(
            is_fresh,
            "check this machine's date: by it, a new certificate is already old"
        );
        Ok(())
    }
}

/// Takes apart a connection that has become a WebSocket.
pub(super) fn into_parts(stream: EncryptedStream) -> (TcpStream, Box<Tls>) {
    let (stream, connection) = stream.into_inner();
    (metered::unwrap(stream), Tls::new(connection))
}

/// Names a certificate's file. Each authority has its own, so that a trial's certificate is never served for real.
fn certificate_file(domain: &str, directory: &str) -> String {
    format!("{domain}-{}.pem", hex::encode(&Sha256::digest(directory)[..4]))
}

/// Reads a kept certificate. A damaged one is replaced as if it were missing.
fn read(file: &Path) -> Option<Certificate> {
    let pem = file.exists().then(|| fs::read(file))?;
    let certificate = pem.map_err(Into::into).and_then(|pem| Certificate::from_pem(&pem));
    certificate.inspect_err(|error| tracing::warn!("cannot use {}: {error:#}", file.display())).ok()
}
