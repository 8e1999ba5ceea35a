//! The files for browsers: the page at `/`, and the client library at `/v1/`.
//!
//! The page consists of many small files, served under `at/DIGEST/`. DIGEST is a hash of all the
//! files, so a browser can cache them without revalidating on every visit. After that prefix, a file's URL is
//! its path in the repository, so the page's relative imports of the library work both on disk and in a
//! browser.

use std::sync::Arc;

use axum::Router;
use axum::extract::{Path, State};
use axum::http::{HeaderMap, StatusCode, header};
use axum::response::{IntoResponse, Response};
use axum::routing::get;
use bytes::Bytes;
use dashmap::DashMap;
use flate2::Compression;
use headers::{ETag, HeaderMapExt, IfNoneMatch};
use inarow_protocol::JsClient;
use parking_lot::RwLock;
use rust_embed::{Embed, EmbeddedFile};
use sha2::{Digest, Sha256};

use super::answer::accepts_gzip;
use crate::base::gzip::gzip;

const PAGE_FOLDER: &str = "server/web/";
const LIBRARY_FOLDER: &str = "protocol/js/";
const INDEX_PATH: &str = "server/web/index.html";
/// The files whose addresses must not change with a release, so they are served beside the page too. A service
/// worker also has to be there, because its address sets its scope.
const TOP_LEVEL_FILES: [&str; 7] = [
    "index.html",
    "service-worker.js",
    "manifest.webmanifest",
    "icon.svg",
    "icon-192.png",
    "icon-512.png",
    "icon-maskable.png",
];
/// The text in `index.html` that the server replaces with `at/` and the hash of the page's files.
const DIGEST_PLACEHOLDER: &str = "at/DIGEST/";
const REVALIDATE: &str = "no-cache";
/// `Cache-Control` for files whose URL has the hash.
const CACHE_FOR_EVER: &str = "max-age=31536000, immutable";

#[derive(Embed)]
#[folder = "web"]
#[exclude = "*.d.ts"]
struct EmbeddedPageFiles;

struct Site {
    /// The content security policy.
    policy: String,
    /// The hash of all the files.
    digest: RwLock<String>,
    /// The compressed copy of each file that has been asked for, by its `ETag`.
    compressed: DashMap<String, Bytes>,
}

pub(super) fn routes<S: Clone + Send + Sync + 'static>(frame_ancestors: &[String]) -> Router<S> {
    // Each JavaScript module gets its own route, so that other paths under `/v1/` get the API's JSON 404.
    let modules = JsClient::iter().fold(Router::new(), |routes, module| {
        let path = format!("{LIBRARY_FOLDER}{module}");
        routes.route(&format!("/v1/{module}"), get(|site, headers| library(site, path, headers)))
    });
    let files = TOP_LEVEL_FILES.into_iter().fold(modules, |routes, name| {
        let path = format!("{PAGE_FOLDER}{name}");
        routes.route(&format!("/{name}"), get(|site, headers| page(site, path, headers)))
    });
    files
        .route("/", get(|site, headers| page(site, INDEX_PATH.into(), headers)))
        .route("/at/{digest}/{*path}", get(file_under_digest))
        .with_state(Arc::new(Site {
            policy: policy(frame_ancestors),
            digest: hash_files().into(),
            compressed: DashMap::new(),
        }))
}

/// The content security policy: the page may load this server's files and talk to this server, and nothing else.
fn policy(frame_ancestors: &[String]) -> String {
    let framers = if frame_ancestors.is_empty() { "'none'" } else { &frame_ancestors.join(" ") };
    format!(
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; \
         connect-src 'self'; manifest-src 'self'; worker-src 'self'; \
         base-uri 'none'; form-action 'none'; frame-ancestors {framers}"
    )
}

fn hash_files() -> String {
    let page = EmbeddedPageFiles::iter().filter_map(|path| EmbeddedPageFiles::get(&path));
    let files = page.chain(JsClient::iter().filter_map(|path| JsClient::get(&path)));
    let all = files.fold(Sha256::new(), |all, file| all.chain_update(file.metadata.sha256_hash()));
    hex::encode(&all.finalize()[..8])
}

/// `GET /` and the top-level files, which a browser must revalidate each time.
async fn page(site: State<Arc<Site>>, path: String, request: HeaderMap) -> Response {
    // A debug build reads the files from disk, so an edit makes a new release of the page.
    if cfg!(debug_assertions) && path == INDEX_PATH {
        let digest = hash_files();
        *site.digest.write() = digest;
    }
    let headers = [
        (header::CONTENT_SECURITY_POLICY, site.policy.as_str()),
        // The page's URL contains a room code, which must not leak to other sites in `Referer`.
        (header::REFERRER_POLICY, "no-referrer"),
    ];
    (headers, site.serve_file(&path, REVALIDATE, &request)).into_response()
}

/// `GET /at/{digest}/{*path}`: serves one of the files that the page loads, under the page's own policy.
///
/// A tab that was opened before an upgrade asks for another release's files. This release's would not fit
/// those that it has, so it gets none, and reloads.
async fn file_under_digest(
    site: State<Arc<Site>>,
    Path((digest, path)): Path<(String, String)>,
    request: HeaderMap,
) -> Response {
    if digest != *site.digest.read() || path.ends_with(".html") {
        return not_found();
    }
    site.serve_file(&path, CACHE_FOR_EVER, &request)
}

/// `GET /v1/{module}`: serves a file of the JavaScript client library, which any site may import.
async fn library(site: State<Arc<Site>>, path: String, request: HeaderMap) -> impl IntoResponse {
    let file = site.serve_file(&path, REVALIDATE, &request);
    ([(header::ACCESS_CONTROL_ALLOW_ORIGIN, "*")], file)
}

impl Site {
    fn serve_file(&self, path: &str, caching: &str, request: &HeaderMap) -> Response {
        let Some(file) = find_embedded_file(path) else { return not_found() };
        let (mut data, mut tag) = (file.data, hex::encode(&file.metadata.sha256_hash()[..8]));
        if path == INDEX_PATH {
            let digest = self.digest.read();
            data = String::from_utf8_lossy(&data)
                .replace(DIGEST_PLACEHOLDER, &format!("at/{digest}/"))
                .into_bytes()
                .into();
            tag += &digest;
        }
        let content_type = file.metadata.mimetype();
        let is_gzip = content_type != "image/png" && accepts_gzip(request);
        let tag = format!("\"{tag}{}\"", if is_gzip { "-gzip" } else { "" });
        let headers = [
            (header::ETAG, tag.as_str()),
            (header::CACHE_CONTROL, caching),
            (header::VARY, "accept-encoding"),
        ];
        let etag: ETag = tag.parse().expect("letters and digits make a valid tag");
        if request.typed_get::<IfNoneMatch>().is_some_and(|it| !it.precondition_passes(&etag)) {
            return (StatusCode::NOT_MODIFIED, headers).into_response();
        }
        let body = if is_gzip {
            let compress = || gzip(&data, Compression::best()).into();
            let compressed = self.compressed.entry(tag.clone()).or_insert_with(compress).clone();
            ([(header::CONTENT_ENCODING, "gzip")], compressed).into_response()
        } else {
            data.into_response()
        };
        (headers, [(header::CONTENT_TYPE, content_type)], body).into_response()
    }
}

/// No cache may keep this answer, because another release may have the file.
fn not_found() -> Response {
    (StatusCode::NOT_FOUND, [(header::CACHE_CONTROL, "no-store")], "not found\n").into_response()
}

fn find_embedded_file(path: &str) -> Option<EmbeddedFile> {
    match path.strip_prefix(LIBRARY_FOLDER) {
        // Refuse `..`: a debug build reads from disk, so `..` could reach private files.
        _ if path.contains("..") => None,
        Some(module) => JsClient::get(module),
        None => EmbeddedPageFiles::get(path.strip_prefix(PAGE_FOLDER)?),
    }
}
