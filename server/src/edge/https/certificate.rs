//! A certificate with its private key, and when to renew it.

use std::sync::Arc;
use std::time::{Duration, SystemTime};

use anyhow::Context;
use inarow_client::crypto_provider;
use rustls::pki_types::pem::PemObject;
use rustls::pki_types::{CertificateDer, PrivateKeyDer};
use rustls::sign::CertifiedKey;
use x509_cert::der::Decode;

#[derive(Clone, Debug)]
pub(super) struct Certificate {
    pub(super) key: Arc<CertifiedKey>,
    pub(super) expires_at: SystemTime,
    renew_at: SystemTime,
}

impl Certificate {
    /// Reads a private key and its chain of certificates.
    pub(super) fn from_pem(pem: &[u8]) -> anyhow::Result<Self> {
        let chain = CertificateDer::pem_slice_iter(pem).collect::<Result<Vec<_>, _>>()?;
        let own = x509_cert::Certificate::from_der(chain.first().context("it has no certificate")?);
        let validity = own?.tbs_certificate.validity;
        let [starts_at, expires_at] =
            [validity.not_before, validity.not_after].map(|time| time.to_system_time());
        let private_key = PrivateKeyDer::from_pem_slice(pem).context("it has no private key")?;
        Ok(Self {
            key: Arc::new(CertifiedKey::from_der(chain, private_key, &crypto_provider())?),
            expires_at,
            renew_at: expires_at - expires_at.duration_since(starts_at)? / 3,
        })
    }

    /// How long it is until a third of the certificate's life is left, or `None` if that time has passed.
    pub(super) fn time_to_renewal(&self) -> Option<Duration> {
        self.renew_at.duration_since(SystemTime::now()).ok()
    }
}
