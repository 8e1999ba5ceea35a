//! Lists the files of the server's page, by following its links and imports as a browser does.

use std::collections::{HashSet, VecDeque};
use std::io::read_to_string;
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use flate2::read::GzDecoder;
use reqwest::header::{
    ACCEPT_ENCODING, CACHE_CONTROL, CONTENT_ENCODING, CONTENT_TYPE, ETAG, HeaderValue,
};
use reqwest::{Method, RequestBuilder, Url};

use super::links;
use crate::http::{self, Answer};

const MAX_FILES: usize = 2000;

pub(super) struct File {
    /// The file's address, relative to the server's URL.
    pub(super) path: String,
    /// Whether a browser that has the file uses it again without asking the server.
    pub(super) stays_fresh: bool,
    pub(super) etag: Option<HeaderValue>,
}

#[derive(Default)]
pub(super) struct Files {
    pub(super) served: Vec<File>,
    /// The URL and status of each file that the server did not give.
    pub(super) missing: Vec<String>,
}

/// Asks for a file as a browser does. A compressed file has an `ETag` of its own.
pub(super) fn request(server: &inarow_client::Client, path: &str) -> RequestBuilder {
    http::request(server, Method::GET, path).header(ACCEPT_ENCODING, "gzip")
}

/// Fetches the page at `base` and all that it loads for a game. Links that lead outside `base` are not followed.
pub(super) async fn crawl(
    server: &inarow_client::Client,
    base: &Url,
    timeout: Duration,
) -> Result<Files> {
    let mut files = Files::default();
    let mut seen = HashSet::from([base.clone()]);
    let mut queue = VecDeque::from([base.clone()]);
    while let Some(url) = queue.pop_front() {
        let Some(path) = url.as_str().strip_prefix(base.as_str()) else { continue };
        let answer = http::fetch(request(server, path), timeout).await;
        let Answer { status, headers, body } = answer.with_context(|| format!("GET {url}"))?;
        if !status.is_success() {
            files.missing.push(format!("{url} gave {status}"));
            continue;
        }
        let header = |name| headers.get(name).and_then(|it| it.to_str().ok()).unwrap_or_default();
        let text = match header(CONTENT_ENCODING) {
            "gzip" => {
                read_to_string(GzDecoder::new(&body[..])).with_context(|| format!("GET {url}"))?
            }
            _ => String::from_utf8_lossy(&body).into_owned(),
        };
        let links = links::find(header(CONTENT_TYPE), &text);
        let linked = links.into_iter().filter_map(|link| url.join(link).ok());
        queue.extend(linked.filter(|url| seen.insert(url.clone())));
        ensure!(seen.len() <= MAX_FILES, "the page at {base} has over {MAX_FILES} files");
        files.served.push(File {
            path: path.into(),
            stays_fresh: header(CACHE_CONTROL).contains("immutable"),
            etag: headers.get(ETAG).cloned(),
        });
    }
    Ok(files)
}
