//! A domain's certificate over time: kept on disk, and ordered again before it expires.

use std::fs;
use std::path::{Path, PathBuf, absolute};
use std::sync::Arc;
use std::time::{Duration, SystemTime};

use anyhow::Context;
use humantime::{format_duration, format_rfc3339_seconds};
use parking_lot::Mutex;
use rustls::sign::CertifiedKey;
use sha2::{Digest, Sha256};
use tokio::task::spawn_blocking;
use tokio::time::sleep;

use super::acme::Authority;
use super::certificate::Certificate;
use crate::settings::https::HttpsOptions;
use crate::settings::keys::write_secret;

/// The wait after a failed order, which grows fivefold with each. Let's Encrypt allows five failures and then
/// one every 12 minutes, so this always leaves one for a restart after the cause is mended.
const FIRST_RETRY_DELAY: Duration = Duration::from_secs(5);
/// The longest wait between orders. The date is read as often, since a timer stops while a machine sleeps.
const MAX_WAIT: Duration = Duration::from_secs(60 * 60);

#[derive(derive_more::Debug)]
pub(crate) struct Certificates {
    pub(crate) domain: String,
    #[debug(skip)]
    authority: Authority,
    /// Where the certificate and its private key are kept.
    file: PathBuf,
    pub(super) current: Mutex<Option<Certificate>>,
    /// The answer to the authority's latest challenge.
    pub(super) proof: Mutex<Option<Arc<CertifiedKey>>>,
}

impl Certificates {
    /// Opens `folder`, and reads the certificate in it if there is one.
    pub(super) async fn open(
        domain: String,
        options: &HttpsOptions,
        folder: &Path,
    ) -> anyhow::Result<Self> {
        // If certificates could not be kept, each start would order one, until the authority refused.
        let folder = absolute(folder)?;
        fs::create_dir_all(&folder)
            .and_then(|()| tempfile::tempfile_in(&folder))
            .with_context(|| format!("cannot keep a certificate in {}", folder.display()))?;
        let authority = Authority::new(options, &folder.join("account.pem")).await?;
        let file = folder.join(certificate_file(&domain, &options.acme_directory));
        Ok(Self { domain, authority, current: read(&file).into(), file, proof: Mutex::default() })
    }

    /// When the certificate expires, or `None` if there is none yet.
    pub(crate) fn expires_at(&self) -> Option<SystemTime> {
        self.current.lock().as_ref().map(|certificate| certificate.expires_at)
    }

    /// Orders a certificate whenever one is due, for ever. The old one is served until the new one has come.
    pub(crate) async fn keep_renewed(&self) {
        let mut delay = FIRST_RETRY_DELAY;
        loop {
            let time_left = self.current.lock().as_ref().and_then(Certificate::time_to_renewal);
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
        let Self { domain, authority, file, .. } = self;
        tracing::info!("ordering a certificate for {domain}");
        let pem = authority.order(domain, |proof| *self.proof.lock() = Some(proof)).await?;
        let certificate = Certificate::from_pem(pem.as_bytes())
            .context("check the authority: its certificate cannot be used")?;
        let path = file.clone();
        if let Err(error) = spawn_blocking(move || write_secret(&path, &pem)).await? {
            tracing::error!("cannot keep the certificate in {}: {error}", file.display());
        }
        let (expiry, is_fresh) = (certificate.expires_at, certificate.time_to_renewal().is_some());
        *self.current.lock() = Some(certificate);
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
