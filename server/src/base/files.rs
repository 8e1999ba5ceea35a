//! Creates, names and locks the server's own files.

use std::fs::{File, OpenOptions, TryLockError};
use std::path::{Path, PathBuf};

use anyhow::{Context, bail};

/// Options that create a missing file with access for its owner only.
pub(crate) fn private_file() -> OpenOptions {
    let mut options = File::options();
    options.create(true);
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
    options
}

/// Locks the file at `path` against other servers, until the returned handle is dropped.
pub(crate) fn lock(path: &Path) -> anyhow::Result<File> {
    // Windows cannot lock a file that is open only for appending.
    let file = private_file().read(true).append(true).open(path);
    let file = file.with_context(|| format!("cannot create {}", path.display()))?;
    match file.try_lock() {
        Ok(()) => Ok(file),
        Err(TryLockError::WouldBlock) => bail!("it is in use by another inarow server"),
        Err(TryLockError::Error(error)) => Err(error).context("cannot lock it"),
    }
}

/// The path of a file beside `path`, whose name has `suffix` added.
pub(crate) fn with_suffix(path: &Path, suffix: &str) -> PathBuf {
    let mut name = path.as_os_str().to_owned();
    name.push(suffix);
    name.into()
}
