//! Writes a tournament's answers and files on a thread that serves no game, as large ones take milliseconds.

use flate2::Compression;
use serde::Serialize;

use crate::base::gzip::gzip;

const GZIP_LEVEL: Compression = Compression::new(3);

pub(super) async fn write_in_background(
    write: impl FnOnce() -> anyhow::Result<Vec<u8>> + Send + 'static,
) -> Vec<u8> {
    let written = tokio::task::spawn_blocking(write).await.expect("writing does not panic");
    written.expect("any tournament can be written to memory")
}

pub(super) fn encode_json(answer: &impl Serialize, is_gzip: bool) -> anyhow::Result<Vec<u8>> {
    let json = serde_json::to_vec(answer)?;
    Ok(if is_gzip { gzip(&json, GZIP_LEVEL) } else { json })
}
