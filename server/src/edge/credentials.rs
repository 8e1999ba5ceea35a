//! Verifies credentials: the host's API key, a guest's secret, and a site's JWT.

use std::ops::RangeInclusive;

use inarow_protocol::{ErrorCode, PlayerId, Refusal, Why};
use jsonwebtoken::errors::ErrorKind;
use jsonwebtoken::{Algorithm, DecodingKey, Validation};
use serde::Deserialize;
use serde_json::Value;
use sha2::{Digest, Sha256};
use subtle::ConstantTimeEq;

use crate::settings::keys::{JwtSettings, Keys, Secret};

const GUEST_SECRET_LENGTHS: RangeInclusive<usize> = 22..=128;
/// How far the clock of the site that issues JWTs may differ from this machine's clock.
const LEEWAY_SECONDS: u64 = 60;
/// The largest `exp` accepted (the year 5138). A larger value was probably given in milliseconds by mistake.
const MAX_EXP: f64 = 1e11;

/// Verifies what clients sign in with: the API key, a guest's secret or a JWT.
pub(crate) struct Credentials {
    pub(crate) api_key: Option<Secret>,
    jwts: Option<JwtVerifier>,
}

/// The player that a verified credential belongs to.
pub(crate) struct Identity {
    pub(crate) player: PlayerId,
    /// The `name` in the JWT, not yet cleaned or checked.
    pub(crate) name: Option<String>,
}

/// A JWT's claims. Each is read as any JSON value, so that each mistake can get its own error message.
#[derive(Clone, Deserialize)]
struct Claims {
    #[serde(default)]
    sub: Value,
    #[serde(default)]
    exp: Value,
    #[serde(default)]
    name: Value,
}

fn refuse_credential(why: Why, problem: impl std::fmt::Display) -> Refusal {
    Refusal::of_field(ErrorCode::BadToken, "credential", problem).because(why)
}

fn bad_token(problem: impl std::fmt::Display) -> Refusal {
    refuse_credential(Why::WrongValue, problem)
}

impl Credentials {
    pub(crate) fn new(Keys { api, jwt }: Keys) -> anyhow::Result<Self> {
        Ok(Self { api_key: api, jwts: jwt.map(JwtVerifier::new).transpose()? })
    }

    pub(crate) fn takes_jwts(&self) -> bool {
        self.jwts.is_some()
    }

    /// Whether `credential` is the API key. Compares hashes in constant time, so that timing reveals nothing.
    pub(crate) fn is_host(&self, credential: &str) -> bool {
        let is_key =
            |key: &Secret| Sha256::digest(&key.0)[..].ct_eq(&Sha256::digest(credential.trim())[..]);
        self.api_key.as_ref().is_some_and(|key| is_key(key).into())
    }

    pub(crate) fn identify(&self, credential: &str) -> Result<Identity, Refusal> {
        let credential = credential.trim();
        let Some(secret) = credential.strip_prefix("g_") else {
            let no_key = || bad_token("is not a guest's, and this server takes no JWTs");
            return self.jwts.as_ref().ok_or_else(no_key)?.identify(credential);
        };
        let is_allowed = |byte: u8| byte.is_ascii_alphanumeric() || b"_-".contains(&byte);
        if !GUEST_SECRET_LENGTHS.contains(&secret.len()) || !secret.bytes().all(is_allowed) {
            let problem = "must be `g_` and 22 to 128 characters from A-Z, a-z, 0-9, _ and -";
            return Err(bad_token(problem));
        }
        let id = format!("guest:{}", hex::encode(&Sha256::digest(credential)[..10]));
        Ok(Identity { player: id.parse().expect("hex digits are allowed in an id"), name: None })
    }
}

struct JwtVerifier {
    key: DecodingKey,
    /// Checks `exp` and `nbf` against the system's date, and also the audience and the issuer.
    validation: Validation,
}

impl JwtVerifier {
    fn new(JwtSettings { key, audience, issuer }: JwtSettings) -> anyhow::Result<Self> {
        super::jwt_crypto::install();
        let mut validation = Validation::new(Algorithm::HS256);
        validation.leeway = LEEWAY_SECONDS;
        validation.validate_nbf = true;
        validation.set_audience(&[audience]);
        if let Some(issuer) = issuer {
            validation.set_issuer(&[issuer]);
            validation.required_spec_claims.insert("iss".into());
        }
        Ok(Self { key: DecodingKey::from_secret(&key.0)?, validation })
    }

    fn identify(&self, jwt: &str) -> Result<Identity, Refusal> {
        let decoded = jsonwebtoken::decode(jwt, &self.key, &self.validation);
        let Claims { sub, exp, name } = decoded.map_err(|error| jwt_refusal(error.kind()))?.claims;
        if exp.as_f64().is_some_and(|exp| exp > MAX_EXP) {
            return Err(bad_token(
                "has an `exp` in milliseconds; it must be in seconds since 1970",
            ));
        }
        let sub = sub.as_str().ok_or_else(|| bad_token("needs a `sub`, which is a string"))?;
        let player = PlayerId::parse_new(sub)
            .map_err(|error| bad_token(format_args!("has a `sub` that {error}")))?;
        if player.is_guest() {
            return Err(bad_token("has a `sub` that begins with `guest:`"));
        }
        Ok(Identity { player, name: name.as_str().map(String::from) })
    }
}

fn jwt_refusal(error: &ErrorKind) -> Refusal {
    match error {
        ErrorKind::ExpiredSignature => refuse_credential(Why::Expired, "has expired"),
        ErrorKind::ImmatureSignature => bad_token("is not valid before its `nbf`"),
        ErrorKind::InvalidSignature => bad_token("is not signed with this server's key"),
        ErrorKind::InvalidAlgorithm => bad_token("must be signed with HS256"),
        ErrorKind::InvalidAudience => {
            bad_token("has an `aud` that does not name this server's --jwt-audience")
        }
        ErrorKind::InvalidIssuer => {
            bad_token("has an `iss` that is not this server's --jwt-issuer")
        }
        ErrorKind::MissingRequiredClaim(claim) | ErrorKind::InvalidClaimFormat(claim) => {
            match claim.as_str() {
                "exp" | "nbf" => {
                    bad_token(format_args!("needs an `{claim}` in seconds since 1970"))
                }
                "iss" => bad_token("needs an `iss`, which is this server's --jwt-issuer"),
                _ => bad_token(format_args!("has an `{claim}` that is not text")),
            }
        }
        _ => bad_token("is neither a guest's nor a JWT signed with HS256"),
    }
}
