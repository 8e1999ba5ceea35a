//! The key with which the server identifies itself to push services (VAPID, RFC 8292). A browser subscribes
//! for one such key, so all nodes share it, and it never changes.

use anyhow::anyhow;
use base64::prelude::{BASE64_URL_SAFE_NO_PAD, Engine};
use hashlink::LruCache;
use inarow_protocol::{Refusal, Timestamp};
use parking_lot::Mutex;
use ring::rand::SystemRandom;
use ring::signature::{ECDSA_P256_SHA256_FIXED_SIGNING as ES256, EcdsaKeyPair, KeyPair};
use serde_json::json;
use url::Url;

use super::WebPush;
use crate::league::model::facts::{Fact, PrivateKey};
use crate::league::refusals::unavailable;

/// A token is reused until the next multiple of this many seconds, and expires one such period later. Push
/// services refuse a token that lasts over a day, and Apple's asks for a new one at most once an hour.
const TOKEN_PERIOD_SECS: u64 = 6 * 60 * 60;
const MAX_CACHED_TOKENS: usize = 256;

pub(super) struct VapidKey {
    pair: EcdsaKeyPair,
    /// The public half, in base64url.
    public: String,
    /// Recent `Authorization` headers, by their tokens' claims.
    headers: Mutex<LruCache<String, String>>,
}

impl VapidKey {
    fn parse(PrivateKey(pkcs8): &PrivateKey) -> Option<Self> {
        let pair = EcdsaKeyPair::from_pkcs8(&ES256, pkcs8, &SystemRandom::new()).ok()?;
        let public = BASE64_URL_SAFE_NO_PAD.encode(pair.public_key());
        Some(Self { pair, public, headers: LruCache::new(MAX_CACHED_TOKENS).into() })
    }

    /// The `Authorization` header for a request to `endpoint` at `date`. `contact` says who runs this server.
    pub(super) fn authorization(&self, endpoint: &Url, contact: &str, date: Timestamp) -> String {
        let exp = (date.0 / 1000 / TOKEN_PERIOD_SECS + 2) * TOKEN_PERIOD_SECS;
        let aud = endpoint.origin().ascii_serialization();
        let claims = json!({"aud": aud, "exp": exp, "sub": contact}).to_string();
        let mut headers = self.headers.lock();
        if let Some(header) = headers.get(&claims) {
            return header.clone();
        }
        let header = format!("vapid t={}, k={}", self.sign_token(&claims), self.public);
        headers.insert(claims, header.clone());
        header
    }

    fn sign_token(&self, claims: &str) -> String {
        let parts = [r#"{"typ":"JWT","alg":"ES256"}"#, claims];
        let text = parts.map(|part| BASE64_URL_SAFE_NO_PAD.encode(part)).join(".");
        let signature = self.pair.sign(&SystemRandom::new(), text.as_bytes());
        let signature = signature.expect("the system has random numbers");
        format!("{text}.{}", BASE64_URL_SAFE_NO_PAD.encode(signature))
    }
}

fn generate_key() -> PrivateKey {
    let document = EcdsaKeyPair::generate_pkcs8(&ES256, &SystemRandom::new());
    PrivateKey(document.expect("the system has random numbers").as_ref().into())
}

impl WebPush {
    /// The key that browsers subscribe with. `None` if the store has failed ever since the server started.
    pub(crate) fn public_key(&self) -> Option<&str> {
        self.key.get().map(|key| key.public.as_str())
    }

    /// Reads the server's key from the ledger, after storing a new one if there is none. If several nodes store
    /// one at once, the ledger keeps the first.
    pub(super) async fn load_key(&self) -> Result<&VapidKey, Refusal> {
        if let Some(key) = self.key.get() {
            return Ok(key);
        }
        let ledger = self.index.internal();
        let mut name = "vapid.key".to_owned();
        while ledger.is_damaged(&name).await? {
            name += ".again";
        }
        if ledger.fact(&name).await?.is_none() {
            self.index.write(&name, &Fact::Vapid { private_key: generate_key() }).await?;
        }
        let key = match ledger.fact(&name).await? {
            Some(Fact::Vapid { private_key }) => VapidKey::parse(&private_key),
            _ => None,
        };
        let key = key.ok_or_else(|| unavailable(anyhow!("the key for Web Push cannot be read")))?;
        Ok(self.key.get_or_init(|| key))
    }
}
