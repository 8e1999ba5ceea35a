//! Which sites' pages may use the server.

use std::sync::Arc;

use axum::Json;
use axum::extract::{Request, State};
use axum::http::{HeaderMap, HeaderValue, Method, StatusCode, header};
use axum::middleware::Next;
use axum::response::{IntoResponse, Response};
use inarow_protocol::{ErrorCode, Refusal, Reply, Why};

use crate::edge::app::App;
use crate::settings::config::without_usual_port;

const MAX_LOGGED_BYTES: usize = 200;

/// Refuses pages from origins that are not allowed, and lets any page read its answer: a
/// browser does not say why a WebSocket failed, so the page asks over HTTP.
/// Programs other than browsers send no `Origin`, and are let in.
pub(super) async fn check(State(app): State<Arc<App>>, request: Request, next: Next) -> Response {
    let mut response = match is_allowed(&app.config.allowed_origins, request.headers()) {
        true if request.method() == Method::OPTIONS => preflight(),
        true => next.run(request).await,
        false => refuse(&app, request.headers()),
    };
    let headers = response.headers_mut();
    headers.insert(header::ACCESS_CONTROL_ALLOW_ORIGIN, HeaderValue::from_static("*"));
    headers.insert(header::X_CONTENT_TYPE_OPTIONS, HeaderValue::from_static("nosniff"));
    headers.insert(header::CACHE_CONTROL, HeaderValue::from_static("no-store"));
    response
}

/// A browser asks this before it sends a credential, or any method but the simplest.
fn preflight() -> Response {
    let allowed = [
        (header::ACCESS_CONTROL_ALLOW_METHODS, "GET, POST, PUT, DELETE"),
        (header::ACCESS_CONTROL_ALLOW_HEADERS, "Authorization, Content-Type, Idempotency-Key"),
        (header::ACCESS_CONTROL_MAX_AGE, "7200"),
    ];
    (StatusCode::NO_CONTENT, allowed).into_response()
}

fn refuse(app: &App, headers: &HeaderMap) -> Response {
    if app.gate.may_warn_of_origin() {
        let origin = headers.get(header::ORIGIN).map_or(&[][..], HeaderValue::as_bytes);
        let origin = origin[..origin.len().min(MAX_LOGGED_BYTES)].escape_ascii();
        tracing::warn!("refusing a page from \"{origin}\", which is not in --allowed-origins");
    }
    let message = "this page's origin is not in the server's --allowed-origins";
    let refusal = Refusal::new(ErrorCode::NotAllowed, message).because(Why::Origin);
    (StatusCode::FORBIDDEN, Json(Reply::Error(refusal))).into_response()
}

fn is_allowed(allowed: &[String], headers: &HeaderMap) -> bool {
    let text = |name| headers.get(name).map(|value| value.to_str().unwrap_or_default());
    let Some(origin) = text(header::ORIGIN) else { return true };
    let is_own_page = origin.split_once("://").is_some_and(|(scheme, at)| {
        text(header::HOST).is_some_and(|host| without_usual_port(scheme, host) == at)
    });
    allowed.is_empty() || is_own_page || allowed.iter().any(|o| o.eq_ignore_ascii_case(origin))
}
