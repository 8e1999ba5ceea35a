//! Compresses bytes in memory.

use std::io::Read;

use flate2::Compression;
use flate2::read::GzEncoder;

pub(crate) fn gzip(data: &[u8], level: Compression) -> Vec<u8> {
    let mut compressed = Vec::new();
    GzEncoder::new(data, level).read_to_end(&mut compressed).expect("memory can be read");
    compressed
}
