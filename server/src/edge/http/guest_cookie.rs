//! `POST /guest`: keeps a copy of a guest's credential in a cookie, for the server's own page.
//!
//! Safari clears a site's `localStorage` after a week without a visit, but keeps cookies that the server set.
//! No other route reads the cookie, so it authorises nothing: the page can only get the credential back here.

use std::sync::Arc;

use axum::Json;
use axum::extract::State;
use axum::http::{HeaderMap, header};
use axum::response::IntoResponse;
use headers::{Cookie, HeaderMapExt};
use inarow_protocol::http::GuestCookieRequest;
use inarow_protocol::{Refusal, Why};
use serde_json::json;
use sha2::{Digest, Sha256};

use super::answer::Answer;
use super::extract::{NoQuery, Text};
use super::origin::own_page_origin;
use crate::base::refusals::{bad_field, not_allowed};
use crate::edge::app::App;
use crate::edge::credentials::is_guest_credential;

/// 400 days, the longest that browsers keep a cookie. Each visit renews it.
const MAX_AGE_SECONDS: u32 = 400 * 24 * 60 * 60;
const MAX_PATH_BYTES: usize = 256;

/// Updates and renews the cookie, and answers with the credential that is now in it, or null.
pub(super) async fn sync(
    State(app): State<Arc<App>>,
    headers: HeaderMap,
    _: NoQuery,
    Text(body): Text,
) -> Answer {
    let origin = own_page_origin(&headers)
        .ok_or_else(|| not_allowed(Why::Origin, "only the server's own page may use this route"))?;
    let GuestCookieRequest { path, credential, replaces } = GuestCookieRequest::parse(&body)?;
    let cookie = GuestCookie::new(origin, &path)?;
    if credential.as_ref().is_some_and(|credential| !is_guest_credential(credential)) {
        return Err(bad_field("credential", Why::WrongValue, "must be a guest's").into());
    }

    let cookies = headers.typed_get::<Cookie>();
    let stored = cookies.as_ref().and_then(|cookies| cookies.get(&cookie.name));
    let mut kept = None;
    let unreplaced = stored.filter(|_| stored != replaces.as_deref());
    for candidate in [unreplaced, credential.as_deref()].into_iter().flatten() {
        if is_guest_credential(candidate) && !is_erased(&app, candidate).await {
            kept = Some(candidate);
            break;
        }
    }
    let set_cookie = stored.or(kept).map(|_| [(header::SET_COOKIE, cookie.header(kept))]);
    Ok((set_cookie, Json(json!({ "credential": kept }))).into_response())
}

async fn is_erased(app: &App, credential: &str) -> bool {
    app.identify(credential).await.is_err_and(|refusal| refusal.why == Some(Why::Erased))
}

/// The cookie of the page at one origin and path.
struct GuestCookie {
    name: String,
    attributes: String,
}

impl GuestCookie {
    fn new(origin: &str, path: &str) -> Result<Self, Refusal> {
        let is_allowed = |byte: u8| byte.is_ascii_graphic() && byte != b';';
        if !path.starts_with('/') || path.len() > MAX_PATH_BYTES || !path.bytes().all(is_allowed) {
            let problem = format!("must be a URL's path of up to {MAX_PATH_BYTES} bytes");
            return Err(bad_field("path", Why::WrongValue, problem));
        }
        // Browsers let only https set a `__Secure-` cookie, and only the host itself a `__Host-` one.
        let (prefix, secure) = match (origin.starts_with("https://"), path) {
            (true, "/") => ("__Host-", "; Secure"),
            (true, _) => ("__Secure-", "; Secure"),
            (false, _) => ("", ""),
        };
        // A cookie also goes to a host's other ports and longer paths, so each page needs a name of its own.
        let page = hex::encode(&Sha256::digest(format!("{origin}{path}"))[..6]);
        Ok(Self {
            name: format!("{prefix}inarow-guest-{page}"),
            attributes: format!("Path={path}; HttpOnly; SameSite=Strict{secure}"),
        })
    }

    /// Returns the `Set-Cookie` header that stores `credential`, or that deletes the cookie if there is none.
    fn header(&self, credential: Option<&str>) -> String {
        let (value, max_age) = credential.map_or(("", 0), |value| (value, MAX_AGE_SECONDS));
        format!("{}={value}; Max-Age={max_age}; {}", self.name, self.attributes)
    }
}
