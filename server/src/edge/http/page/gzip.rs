//! Compresses the page's files, each only once.

use std::io::Read;

use axum::http::{HeaderMap, header};
use bytes::Bytes;
use dashmap::DashMap;
use flate2::Compression;
use flate2::read::GzEncoder;

/// The compressed copy of each file that has been asked for, by its `ETag`.
#[derive(Default)]
pub(super) struct GzipCache(DashMap<String, Bytes>);

impl GzipCache {
    pub(super) fn get_or_compress(&self, tag: &str, data: &[u8]) -> Bytes {
        let compress = || {
            let mut compressed = Vec::new();
            let mut encoder = GzEncoder::new(data, Compression::best());
            encoder.read_to_end(&mut compressed).expect("memory can be read");
            compressed.into()
        };
        self.0.entry(tag.into()).or_insert_with(compress).clone()
    }
}

/// Whether `Accept-Encoding` names gzip, with a weight other than zero.
pub(super) fn is_accepted(request: &HeaderMap) -> bool {
    let lists = request.get_all(header::ACCEPT_ENCODING).into_iter();
    let mut codings = lists.filter_map(|list| list.to_str().ok()).flat_map(|list| list.split(','));
    codings.any(|coding| {
        let (name, weight) = coding.split_once(';').unwrap_or((coding, "q=1"));
        name.trim().eq_ignore_ascii_case("gzip") && weight.contains(|it| matches!(it, '1'..='9'))
    })
}
