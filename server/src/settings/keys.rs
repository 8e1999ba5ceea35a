//! The server's secret keys. Keys never appear in `--help`, logs or error messages.

use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::{Context, bail, ensure};
use base64::prelude::{BASE64_STANDARD, Engine};

use crate::base::sqlite::{private_file, with_suffix};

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
    /// A secret of 32 characters or more, for hosting rooms and for the page's ?admin [default: on
    /// SQLite, one that the server makes and keeps in STORE-key]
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
        let api = read("--api-key", &self.api_key, &self.api_key_file)?;
        let api = api.map(|bytes| parse_api_key("--api-key", &bytes)).transpose()?;
        let jwt = read("--jwt-key", &self.jwt_key, &self.jwt_key_file)?;
        let jwt = jwt.map(|bytes| parse_key("--jwt-key", &bytes)).transpose()?;
        ensure!(jwt.is_some() || !self.require_jwt, "--require-jwt needs --jwt-key");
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

/// Returns the API key that is kept beside an SQLite store, and first makes one if there is none. The caller must
/// hold the store's lock, so that no other server makes a key at the same time.
pub(crate) fn api_key_of_store(store: &Path) -> anyhow::Result<Secret> {
    let path = with_suffix(&store.canonicalize()?, "-key");
    let shown = path.display();
    // A broken symbolic link is reported below, and not replaced.
    if !path.exists() && !path.is_symlink() {
        write_new_key(&path)
            .with_context(|| format!("cannot make an API key in {shown} (see --api-key)"))?;
    }
    let key = fs::read(&path).map_err(Into::into).and_then(|bytes| parse_api_key("it", &bytes));
    let key = key
        .with_context(|| format!("cannot use the API key in {shown} (delete it for a new one)"))?;
    tracing::info!("the API key is in {shown}; to moderate, open the page at /?admin and paste it");
    Ok(key)
}

/// Writes under another name and then renames, so that a crash leaves a whole key or none.
fn write_new_key(path: &Path) -> std::io::Result<()> {
    let partial = with_suffix(path, "-partial");
    // Remove any file left by a crash. If that fails, `create_new` reports it.
    let _ = fs::remove_file(&partial);
    let mut file = private_file().write(true).create_new(true).open(&partial)?;
    writeln!(file, "{}", hex::encode(rand::random::<[u8; MIN_KEY_BYTES]>()))?;
    file.sync_all()?;
    fs::rename(partial, path)?;
    // The rename is durable only once the directory is synced.
    #[cfg(unix)]
    fs::File::open(path.with_file_name("."))?.sync_all()?;
    Ok(())
}

/// Returns the bytes that a key's flag or its file gives.
fn read(
    flag: &str,
    given: &Option<Secret>,
    file: &Option<PathBuf>,
) -> anyhow::Result<Option<Vec<u8>>> {
    match (given, file) {
        (Some(Secret(bytes)), _) => Ok(Some(bytes.clone())),
        // The error omits the path, because the operator may have passed the key itself as the path.
        (_, Some(path)) => {
            fs::read(path).map(Some).with_context(|| format!("cannot read {flag}-file"))
        }
        _ => Ok(None),
    }
}

/// Strips any byte-order mark and surrounding whitespace. `name` is what an error calls the key.
fn parse_key(name: &str, bytes: &[u8]) -> anyhow::Result<Secret> {
    let (text, is_binary) = encoding_rs::UTF_8.decode_with_bom_removal(bytes);
    let key = if is_binary { bytes } else { text.as_bytes() }.trim_ascii();
    ensure!(key.len() >= MIN_KEY_BYTES, "{name} is shorter than {MIN_KEY_BYTES} bytes");
    Ok(Secret(key.into()))
}

/// Like [`parse_key`], for a key that must fit in an HTTP header.
fn parse_api_key(name: &str, bytes: &[u8]) -> anyhow::Result<Secret> {
    // `decode` also reads UTF-16 that has a byte-order mark, as Windows programs write it.
    let key = parse_key(name, encoding_rs::UTF_8.decode(bytes).0.as_bytes())?;
    let is_printable = |byte| (b' '..=b'~').contains(byte);
    ensure!(key.0.iter().all(is_printable), "{name} must be one line of ASCII");
    Ok(key)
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
