//! Orders a certificate from an ACME authority (RFC 8555).
//!
//! The server proves that it has the name on its https port (TLS-ALPN-01, RFC 8737), so it needs no other port.

use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, ensure};
use axum::http::{Request, Response};
use bytes::Bytes;
use futures::future::BoxFuture;
use http_body_util::Limited;
use inarow_client::crypto_provider;
use instant_acme::{
    Account, AuthorizationStatus, BodyWrapper, BytesResponse, ChallengeType, Error, HttpClient,
    Identifier, Key, NewOrder, Order, OrderStatus, Problem, RetryPolicy,
};
use rcgen::{
    CertificateParams, CustomExtension, DistinguishedName, KeyPair, PKCS_ECDSA_P256_SHA256,
};
use rustls::pki_types::pem::PemObject;
use rustls::pki_types::{CertificateDer, PrivatePkcs8KeyDer};
use rustls::sign::CertifiedKey;

use crate::base::http_client;
use crate::settings::https::HttpsOptions;
use crate::settings::keys::write_secret;

/// The largest answer that is read from the authority.
const MAX_ANSWER_BYTES: usize = 256 * 1024;
/// How long to wait for the authority to check the name, and then again for the certificate.
const POLLING: RetryPolicy = RetryPolicy::new().backoff(1.5).timeout(Duration::from_secs(120));

pub(super) struct Authority {
    directory: String,
    client: Client,
    /// The key of this server's account, which is registered with the first order.
    account_key: PrivatePkcs8KeyDer<'static>,
}

impl Authority {
    /// Reads the account's key from `key_file`, and first makes one if there is none.
    pub(super) async fn new(options: &HttpsOptions, key_file: &Path) -> anyhow::Result<Self> {
        let roots = options.acme_ca.as_deref().map(|path| {
            read_roots(path).with_context(|| format!("cannot use {} (--acme-ca)", path.display()))
        });
        let client = Client(http_client::trusting(roots.transpose()?.unwrap_or_default()).await);
        let shown = key_file.display();
        if !key_file.exists() {
            write_secret(key_file, &new_key()?.serialize_pem())
                .with_context(|| format!("cannot write {shown}"))?;
        }
        let account_key = read_account_key(key_file)
            .with_context(|| format!("cannot use {shown} (delete it for a new one)"))?;
        Ok(Self { directory: options.acme_directory.clone(), client, account_key })
    }

    /// Returns a new private key and its certificate, as PEM. `offer_proof` gets the certificate that the
    /// authority will look for on the https port. An error says what to check.
    pub(super) async fn order(
        &self,
        domain: &str,
        offer_proof: impl Fn(Arc<CertifiedKey>),
    ) -> anyhow::Result<String> {
        self.try_order(domain, offer_proof).await.map_err(|error| {
            let advice = advice(&error, domain, &self.directory);
            error.context(advice)
        })
    }

    async fn try_order(
        &self,
        domain: &str,
        offer_proof: impl Fn(Arc<CertifiedKey>),
    ) -> anyhow::Result<String> {
        let key = Key::from_pkcs8_der(self.account_key.clone_key())?;
        let (account, _) = Account::builder_with_http(Box::new(self.client.clone()))
            .create_from_key((key, self.account_key.clone_key().into()), self.directory.clone())
            .await?;
        let mut order =
            account.new_order(&NewOrder::new(&[Identifier::Dns(domain.into())])).await?;

        let mut authorizations = order.authorizations();
        while let Some(mut authorization) = authorizations.next().await.transpose()? {
            if authorization.status == AuthorizationStatus::Pending {
                let challenge = authorization.challenge(ChallengeType::TlsAlpn01);
                let mut challenge = challenge.context("it does not offer TLS-ALPN-01")?;
                offer_proof(proof(domain, challenge.key_authorization().digest().as_ref())?);
                challenge.set_ready().await?;
            }
        }
        let status = order.poll_ready(&POLLING).await;
        if !matches!(status, Ok(OrderStatus::Ready)) {
            check_challenges(&mut order).await?;
        }
        ensure!(status? == OrderStatus::Ready, "it refused the order");

        let (key, mut request) = (new_key()?, CertificateParams::new([domain.to_owned()])?);
        request.distinguished_name = DistinguishedName::new();
        order.finalize_csr(request.serialize_request(&key)?.der()).await?;
        Ok(key.serialize_pem() + &order.poll_certificate(&POLLING).await?)
    }
}

/// The authority did not find the proof on the https port.
#[derive(Debug, thiserror::Error)]
#[error(transparent)]
struct FailedChallenge(Problem);

/// Returns why a challenge of `order` failed, if one did. The order itself may not say.
async fn check_challenges(order: &mut Order) -> anyhow::Result<()> {
    let mut authorizations = order.authorizations();
    while let Some(mut authorization) = authorizations.next().await.transpose()? {
        let challenges = &authorization.refresh().await?.challenges;
        if let Some(problem) = challenges.iter().find_map(|challenge| challenge.error.clone()) {
            return Err(FailedChallenge(problem).into());
        }
    }
    Ok(())
}

/// Makes a P-256 key. An account needs that curve, and it is the quickest in a handshake.
fn new_key() -> Result<KeyPair, rcgen::Error> {
    KeyPair::generate_for(&PKCS_ECDSA_P256_SHA256)
}

/// Makes the self-signed certificate that answers a challenge.
fn proof(domain: &str, digest: &[u8]) -> anyhow::Result<Arc<CertifiedKey>> {
    let mut params = CertificateParams::new([domain.to_owned()])?;
    params.custom_extensions = vec![CustomExtension::new_acme_identifier(digest)];
    let key = new_key()?;
    let certificate = params.self_signed(&key)?.into();
    let key = crypto_provider().key_provider.load_private_key(key.into())?;
    Ok(Arc::new(CertifiedKey::new(vec![certificate], key)))
}

/// Says whether to check the name, the ports or the authority.
fn advice(error: &anyhow::Error, domain: &str, directory: &str) -> String {
    let (is_challenge, problem) = match (error.downcast_ref(), error.downcast_ref()) {
        (Some(FailedChallenge(problem)), _) => (true, Some(problem)),
        (_, Some(Error::Api(problem))) => (false, Some(problem)),
        _ => (false, None),
    };
    match problem.and_then(|it| it.r#type.as_deref()?.rsplit(':').next()) {
        Some("connection" | "tls" | "unauthorized" | "incorrectResponse") if is_challenge => {
            format!(
                "check the ports and the name: port 443 of each address in the DNS records of {domain} \
                 must reach this server, with no firewall or proxy in the way"
            )
        }
        Some("rejectedIdentifier" | "unsupportedIdentifier" | "caa") => {
            format!("check the name: the authority issues no certificate for {domain}")
        }
        Some("rateLimited") => format!("the authority, {directory}, limits how often one may ask"),
        _ if is_challenge => {
            format!("check the name: {domain} needs a DNS record for this machine")
        }
        _ => format!("check the authority, {directory} (see --acme-directory and --acme-ca)"),
    }
}

fn read_account_key(path: &Path) -> anyhow::Result<PrivatePkcs8KeyDer<'static>> {
    let key = PrivatePkcs8KeyDer::from_pem_file(path)?;
    Key::from_pkcs8_der(key.clone_key())?;
    Ok(key)
}

fn read_roots(path: &Path) -> anyhow::Result<Vec<CertificateDer<'static>>> {
    let bytes = std::fs::read(path)?;
    let (text, ..) = encoding_rs::UTF_8.decode(&bytes);
    let roots = CertificateDer::pem_slice_iter(text.as_bytes()).collect::<Result<Vec<_>, _>>()?;
    ensure!(!roots.is_empty(), "it has no PEM certificate");
    Ok(roots)
}

/// The server's usual HTTP client, as `instant_acme` calls it.
#[derive(Clone)]
struct Client(reqwest::Client);

impl HttpClient for Client {
    fn request(
        &self,
        request: Request<BodyWrapper<Bytes>>,
    ) -> BoxFuture<'static, Result<BytesResponse, Error>> {
        let client = self.0.clone();
        let call = async move {
            let response = client.execute(request.map(reqwest::Body::wrap).try_into()?).await?;
            Ok(Response::from(response).map(|body| Limited::new(body, MAX_ANSWER_BYTES)).into())
        };
        Box::pin(async { call.await.map_err(|error: reqwest::Error| Error::Other(error.into())) })
    }
}
