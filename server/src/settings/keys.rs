//! The server's secrets. None is ever shown: not in `--help`, a log or an error.

use std::convert::Infallible;
use std::fmt;
use std::path::PathBuf;
use std::str::FromStr;

use anyhow::{Context, ensure};

const MIN_KEY_BYTES: usize = 32;

#[derive(Clone)]
pub(crate) struct Secret(pub(crate) Vec<u8>);

impl fmt::Debug for Secret {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("Secret(..)")
    }
}

/// A key is checked later, because a parser's error would repeat it.
impl FromStr for Secret {
    type Err = Infallible;

    fn from_str(text: &str) -> Result<Self, Infallible> {
        Ok(Self(text.into()))
    }
}

#[derive(Clone, Debug, clap::Args)]
#[command(next_help_heading = "Players and hosting")]
pub(crate) struct KeyOptions {
    /// A secret of 32 characters or more, which turns on the host's routes
    #[arg(
        long,
        env = "INAROW_API_KEY",
        value_name = "KEY",
        hide_env_values = true,
        allow_hyphen_values = true
    )]
    api_key: Option<Secret>,

    /// A file that holds that key
    #[arg(long, env = "INAROW_API_KEY_FILE", value_name = "FILE", conflicts_with = "api_key")]
    api_key_file: Option<PathBuf>,

    /// A secret of 32 bytes or more, with which your site signs its users' JWTs (HS256)
    #[arg(
        long,
        env = "INAROW_JWT_KEY",
        value_name = "KEY",
        hide_env_values = true,
        allow_hyphen_values = true
    )]
    jwt_key: Option<Secret>,

    /// A file that holds that key
    #[arg(long, env = "INAROW_JWT_KEY_FILE", value_name = "FILE", conflicts_with = "jwt_key")]
    jwt_key_file: Option<PathBuf>,

    /// Let only your site's users create, match or take a new seat
    #[arg(long, env = "INAROW_REQUIRE_JWT", value_parser = clap::builder::BoolishValueParser::new())]
    pub(crate) require_jwt: bool,
}

pub(crate) struct Keys {
    pub(crate) api: Option<Secret>,
    pub(crate) jwt: Option<Secret>,
}

impl KeyOptions {
    pub(crate) fn load(&self) -> anyhow::Result<Keys> {
        let api = load("--api-key", &self.api_key, &self.api_key_file)?;
        let jwt = load("--jwt-key", &self.jwt_key, &self.jwt_key_file)?;
        ensure!(jwt.is_some() || !self.require_jwt, "--require-jwt needs --jwt-key");
        let fits_a_header = |key: &Secret| key.0.iter().all(|byte| (b' '..=b'~').contains(byte));
        ensure!(api.iter().all(fits_a_header), "--api-key must be one line of ASCII");
        Ok(Keys { api, jwt })
    }
}

/// Blanks around a key, such as the newline that ends a file, are not part of it.
fn load(
    flag: &str,
    given: &Option<Secret>,
    file: &Option<PathBuf>,
) -> anyhow::Result<Option<Secret>> {
    let bytes = match (given, file) {
        (Some(Secret(bytes)), _) => bytes.clone(),
        // The path is left out, in case it is a key that was given to the wrong flag.
        (_, Some(path)) => {
            std::fs::read(path).with_context(|| format!("cannot read {flag}-file"))?
        }
        _ => return Ok(None),
    };
    let key = bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&bytes).trim_ascii();
    ensure!(key.len() >= MIN_KEY_BYTES, "{flag} is shorter than {MIN_KEY_BYTES} bytes");
    Ok(Some(Secret(key.into())))
}
