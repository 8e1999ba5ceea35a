//! The server's secret keys. Keys never appear in `--help`, logs or error messages.

use std::path::PathBuf;

use anyhow::{Context, bail, ensure};
use base64::prelude::{BASE64_STANDARD, Engine};

const MIN_KEY_BYTES: usize = 32;

#[derive(Clone, derive_more::Debug)]
pub(crate) struct Secret(#[debug(skip)] pub(crate) Vec<u8>);

/// Never fails, because clap would print the key in a parse error. `KeyOptions::load` validates the key.
impl From<&str> for Secret {
    fn from(text: &str) -> Self {
        Self(text.into())
    }
}

#[derive(Clone, Debug, clap::Args)]
#[command(next_help_heading = "Players and hosting")]
pub(crate) struct KeyOptions {
    /// A secret of 32 characters or more, which enables the HTTP routes that need an API key
    #[arg(long, value_name = "KEY", hide_env_values = true, allow_hyphen_values = true)]
    api_key: Option<Secret>,

    /// A file that holds the API key
    #[arg(long, value_name = "FILE", conflicts_with = "api_key")]
    api_key_file: Option<PathBuf>,

    /// A secret of 32 bytes or more, with which your site signs its users' JWTs (HS256)
    #[arg(long, value_name = "KEY", hide_env_values = true, allow_hyphen_values = true)]
    jwt_key: Option<Secret>,

    /// A file that holds the JWT key
    #[arg(long, value_name = "FILE", conflicts_with = "jwt_key")]
    jwt_key_file: Option<PathBuf>,

    /// What a JWT's `aud` must name, if it has one
    #[arg(long, value_name = "NAME", default_value = "inarow", value_parser = parse_non_empty_text)]
    jwt_audience: String,

    /// The `iss` that every JWT must have [default: any, or none]
    #[arg(long, value_name = "NAME", value_parser = parse_non_empty_text)]
    jwt_issuer: Option<String>,

    /// Require a JWT from your site to create a room, use matchmaking or take a new seat
    #[arg(long, value_parser = clap::builder::BoolishValueParser::new())]
    pub(crate) require_jwt: bool,
}

pub(crate) struct Keys {
    pub(crate) api: Option<Secret>,
    pub(crate) jwt: Option<JwtSettings>,
}

pub(crate) struct JwtSettings {
    pub(crate) key: Secret,
    pub(crate) audience: String,
    pub(crate) issuer: Option<String>,
}

impl KeyOptions {
    pub(crate) fn load(&self) -> anyhow::Result<Keys> {
        let api = load("--api-key", &self.api_key, &self.api_key_file)?;
        let jwt = load("--jwt-key", &self.jwt_key, &self.jwt_key_file)?;
        ensure!(jwt.is_some() || !self.require_jwt, "--require-jwt needs --jwt-key");
        let fits_a_header = |key: &Secret| key.0.iter().all(|byte| (b' '..=b'~').contains(byte));
        ensure!(api.iter().all(fits_a_header), "--api-key must be one line of ASCII");
        if let Some(format) = jwt.as_ref().and_then(|key| key_file_format(&key.0)) {
            bail!(
                "--jwt-key is {format}, but HS256 takes a shared secret: anyone who has seen a \
                 public key could sign with its text. Make one with `openssl rand -hex 32`"
            );
        }
        let jwt = jwt.map(|key| JwtSettings {
            key,
            audience: self.jwt_audience.clone(),
            issuer: self.jwt_issuer.clone(),
        });
        Ok(Keys { api, jwt })
    }
}

/// Reads a key from its flag or its file, without any byte-order mark or surrounding whitespace.
fn load(
    flag: &str,
    given: &Option<Secret>,
    file: &Option<PathBuf>,
) -> anyhow::Result<Option<Secret>> {
    let bytes = match (given, file) {
        (Some(Secret(bytes)), _) => bytes.clone(),
        // The error omits the path, because the operator may have passed the key itself as the path.
        (_, Some(path)) => {
            std::fs::read(path).with_context(|| format!("cannot read {flag}-file"))?
        }
        _ => return Ok(None),
    };
    let (text, is_binary) = encoding_rs::UTF_8.decode_with_bom_removal(&bytes);
    let key = if is_binary { &bytes } else { text.as_bytes() }.trim_ascii();
    ensure!(key.len() >= MIN_KEY_BYTES, "{flag} is shorter than {MIN_KEY_BYTES} bytes");
    Ok(Some(Secret(key.into())))
}

fn parse_non_empty_text(text: &str) -> Result<String, &'static str> {
    Some(text.trim().to_owned()).filter(|text| !text.is_empty()).ok_or("expected some text")
}

/// Detects a key in a public-key format, possibly wrapped in base64, and returns the format's name.
fn key_file_format(key: &[u8]) -> Option<&'static str> {
    let (text, ..) = encoding_rs::UTF_8.decode(key);
    let words = Vec::from_iter(text.split_whitespace());
    let is_ssh_type = |word: &str| ["ssh-", "ecdsa-", "sk-"].iter().any(|it| word.starts_with(it));
    if text.contains("-----BEGIN ") {
        Some("a PEM key or certificate")
    } else if text.contains("---- BEGIN SSH2 ")
        || words.windows(2).any(|pair| is_ssh_type(pair[0]) && pair[1].starts_with("AAAA"))
    {
        Some("an SSH key")
    } else if text.contains(r#""kty""#) {
        Some("a JWK")
    } else if is_der(key) {
        Some("a DER key or certificate")
    } else {
        let decoded = BASE64_STANDARD.decode(words.concat()).ok()?;
        (!decoded.is_empty()).then(|| key_file_format(&decoded))?
    }
}

/// Whether `bytes` is exactly one ASN.1 sequence that begins with a sequence or an integer.
fn is_der(bytes: &[u8]) -> bool {
    let (length, content) = match bytes {
        [0x30, 0x82, high, low, content @ ..] => (u16::from_be_bytes([*high, *low]), content),
        [0x30, 0x81, length, content @ ..] | [0x30, length, content @ ..] => {
            (u16::from(*length), content)
        }
        _ => return false,
    };
    content.len() == usize::from(length) && matches!(content, [0x30 | 0x02, ..])
}
