//! Who a credential proves someone to be.

use std::ops::RangeInclusive;

use inarow_protocol::{ErrorCode, PlayerId, Refusal, Timestamp, Why};
use jsonwebtoken::errors::ErrorKind;
use jsonwebtoken::{Algorithm, DecodingKey, Validation};
use serde::Deserialize;
use serde_json::Value;
use sha2::{Digest, Sha256};
use subtle::ConstantTimeEq;

use crate::settings::keys::{Keys, Secret};

const GUEST_CHARS: RangeInclusive<usize> = 22..=128;

pub(crate) struct Credentials {
    pub(crate) api_key: Option<Secret>,
    jwt_key: Option<DecodingKey>,
}

pub(crate) struct Identity {
    pub(crate) player: PlayerId,
    /// The name that their site gives them, as it gave it.
    pub(crate) name: Option<String>,
}

/// Sites write these in many ways, and each mistake should get its own message.
#[derive(Clone, Deserialize)]
struct Claims {
    #[serde(default)]
    sub: Value,
    #[serde(default)]
    exp: Value,
    #[serde(default)]
    nbf: Value,
    #[serde(default)]
    name: Value,
}

fn refuse(why: Why, problem: impl std::fmt::Display) -> Refusal {
    Refusal::of_field(ErrorCode::BadToken, "credential", problem).because(why)
}

impl Credentials {
    pub(crate) fn new(Keys { api, jwt }: Keys) -> anyhow::Result<Self> {
        let jwt_key = jwt.map(|key| DecodingKey::from_secret(&key.0)).transpose()?;
        Ok(Self { api_key: api, jwt_key })
    }

    pub(crate) fn takes_jwts(&self) -> bool {
        self.jwt_key.is_some()
    }

    /// Comparing digests in constant time gives away neither the key nor its length.
    pub(crate) fn is_host(&self, credential: &str) -> bool {
        let is_key =
            |key: &Secret| Sha256::digest(&key.0)[..].ct_eq(&Sha256::digest(credential.trim())[..]);
        self.api_key.as_ref().is_some_and(|key| is_key(key).into())
    }

    pub(crate) fn identify(&self, credential: &str, now: Timestamp) -> Result<Identity, Refusal> {
        let credential = credential.trim();
        let Some(secret) = credential.strip_prefix("g_") else {
            return self.site_user(credential, now);
        };
        let is_allowed = |byte: u8| byte.is_ascii_alphanumeric() || b"_-".contains(&byte);
        if !GUEST_CHARS.contains(&secret.len()) || !secret.bytes().all(is_allowed) {
            let problem = "must be `g_` and 22 to 128 characters from A-Z, a-z, 0-9, _ and -";
            return Err(refuse(Why::WrongValue, problem));
        }
        let id = format!("guest:{}", hex::encode(&Sha256::digest(credential)[..10]));
        Ok(Identity { player: id.parse().expect("hex digits are allowed in an id"), name: None })
    }

    fn site_user(&self, jwt: &str, now: Timestamp) -> Result<Identity, Refusal> {
        let wrong = |problem: &str| refuse(Why::WrongValue, problem);
        let key = self
            .jwt_key
            .as_ref()
            .ok_or_else(|| wrong("is not a guest's, and this server takes no JWTs"))?;
        // Times are checked below, by the server's own clock.
        let mut only_signature = Validation::new(Algorithm::HS256);
        only_signature.required_spec_claims.clear();
        (only_signature.validate_exp, only_signature.validate_aud) = (false, false);
        let decoded =
            jsonwebtoken::decode(jwt, key, &only_signature).map_err(|error| match error.kind() {
                ErrorKind::InvalidSignature => wrong("is not signed with this server's key"),
                ErrorKind::InvalidAlgorithm => wrong("must be signed with HS256"),
                _ => wrong("is neither a guest's nor a JWT signed with HS256"),
            });
        let Claims { sub, exp, nbf, name } = decoded?.claims;

        let now = now.0 as f64 / 1000.0;
        if exp.as_f64().ok_or_else(|| wrong("needs an `exp`, in seconds since 1970"))? <= now {
            return Err(refuse(Why::Expired, "has expired"));
        }
        if !nbf.is_null() && nbf.as_f64().is_none_or(|nbf| nbf > now) {
            return Err(wrong("is not valid before its `nbf`"));
        }
        let sub = sub.as_str().ok_or_else(|| wrong("needs a `sub`, which is a string"))?;
        let player: PlayerId =
            sub.parse().map_err(|error| wrong(&format!("has a `sub` that {error}")))?;
        if player.is_guest() {
            return Err(wrong("has a `sub` that begins with `guest:`"));
        }
        Ok(Identity { player, name: name.as_str().map(String::from) })
    }
}
