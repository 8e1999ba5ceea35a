//! Reads secret keys, and makes an API key. Keys never appear in `--help`, logs or error messages.

use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, ensure};
use url::Url;

use crate::base::sqlite::{private_file, with_suffix};

const MIN_KEY_BYTES: usize = 32;

#[derive(Clone, derive_more::Debug)]
pub(crate) struct Secret(#[debug(skip)] pub(crate) Vec<u8>);

/// Never fails, because clap would print the key in a parse error. The options' `load` validates it.
impl From<&str> for Secret {
    fn from(text: &str) -> Self {
        Self(text.into())
    }
}

#[derive(Clone, Debug, clap::Args)]
#[command(next_help_heading = "Players and hosting")]
pub(crate) struct ApiKeyOptions {
    /// A secret of 32 characters or more, for hosting rooms and for the page's ?admin [default: on
    /// SQLite, one that the server makes and keeps in STORE-key]
    #[arg(long, value_name = "KEY", hide_env_values = true, allow_hyphen_values = true)]
    api_key: Option<Secret>,

    /// A file that holds the API key
    #[arg(long, value_name = "FILE", conflicts_with = "api_key")]
    api_key_file: Option<PathBuf>,
}

impl ApiKeyOptions {
    pub(crate) fn is_given(&self) -> bool {
        self.api_key.is_some() || self.api_key_file.is_some()
    }

    pub(crate) fn load(&self) -> anyhow::Result<Option<Secret>> {
        let bytes = read("--api-key", &self.api_key, &self.api_key_file)?;
        bytes.map(|bytes| parse_api_key("--api-key", &bytes)).transpose()
    }
}

/// Where the API key of an SQLite store is kept.
pub(crate) fn api_key_file(store: &Path) -> io::Result<PathBuf> {
    Ok(with_suffix(&store.canonicalize()?, "-key"))
}

/// Returns the API key that is kept beside an SQLite store, and first makes one if there is none. The caller must
/// hold the store's lock, so that no other server makes a key at the same time.
pub(crate) fn api_key_of_store(store: &Path) -> anyhow::Result<Secret> {
    let path = api_key_file(store)?;
    let shown = path.display();
    // A broken symbolic link is reported below, and not replaced.
    if !path.exists() && !path.is_symlink() {
        write_secret(&path, &(hex::encode(rand::random::<[u8; MIN_KEY_BYTES]>()) + "\n"))
            .with_context(|| format!("cannot make an API key in {shown} (see --api-key)"))?;
    }
    let key = fs::read(&path).map_err(Into::into).and_then(|bytes| parse_api_key("it", &bytes));
    key.with_context(|| format!("cannot use the API key in {shown} (delete it for a new one)"))
}

/// Writes a file that only its owner can read. It is renamed into place, so that a crash leaves no part of one.
pub(crate) fn write_secret(path: &Path, text: &str) -> io::Result<()> {
    let partial = with_suffix(path, "-partial");
    // Remove any file left by a crash. If that fails, `create_new` reports it.
    let _ = fs::remove_file(&partial);
    let mut file = private_file().write(true).create_new(true).open(&partial)?;
    file.write_all(text.as_bytes())?;
    file.sync_all()?;
    fs::rename(partial, path)?;
    // The rename is durable only once the directory is synced.
    #[cfg(unix)]
    fs::File::open(path.with_file_name("."))?.sync_all()?;
    Ok(())
}

/// Returns the bytes that a key's flag or its file gives.
pub(super) fn read(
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
pub(super) fn parse_key(name: &str, bytes: &[u8]) -> anyhow::Result<Secret> {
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

/// Parses the address of another service. An error leaves the address out, since it may hold a password or a token.
pub(super) fn parse_service_url(flag: &str, Secret(bytes): &Secret) -> anyhow::Result<Url> {
    let url = Url::parse(&String::from_utf8_lossy(bytes)).ok();
    url.filter(|url| matches!(url.scheme(), "https" | "http")).with_context(|| {
        format!("{flag} must be a whole address that begins with https:// or http://")
    })
}
