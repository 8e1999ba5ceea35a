//! Writes a tournament's answers and files on a thread that serves no game, as large ones take milliseconds.

use std::io::Write;

use flate2::Compression;
use flate2::write::GzEncoder;
use serde::Serialize;

const GZIP_LEVEL: Compression = Compression::new(3);

pub(super) async fn write_in_background(
    write: impl FnOnce() -> anyhow::Result<Vec<u8>> + Send + 'static,
) -> Vec<u8> {
    let written = tokio::task::spawn_blocking(write).await.expect("writing does not panic");
    written.expect("any tournament can be written to memory")
}

/// Returns `answer` as JSON, which is compressed if `gzip` is set.
pub(super) fn encode_json(answer: &impl Serialize, gzip: bool) -> anyhow::Result<Vec<u8>> {
    let json = serde_json::to_vec(answer)?;
    if !gzip {
        return Ok(json);
    }
    let mut encoder = GzEncoder::new(Vec::new(), GZIP_LEVEL);
    encoder.write_all(&json)?;
    Ok(encoder.finish()?)
}
