//! The routes for whoever runs the server: `/readyz` and `/metrics`.

use std::sync::Arc;
use std::time::UNIX_EPOCH;

use axum::Extension;
use axum::extract::State;
use axum::http::{HeaderMap, StatusCode, header};
use axum::response::{IntoResponse, Response};
use prometheus_client::encoding::prometheus_text;

use super::client::Remote;
use crate::edge::app::App;
use crate::edge::credentials::KeySet;
use crate::rooms::Services;

fn why_not_ready(app: &App) -> Option<&'static str> {
    if app.gate.is_closing() {
        Some("shutting down\n")
    } else if app.services.capacity.is_full() {
        Some("the store has reached --max-store\n")
    } else if !app.services.log.is_ready() {
        Some("the store is failing; the server's log has the cause\n")
    } else if !app.league.index.is_ready() {
        Some("the archive's index is being built, or is behind; the server's log has the cause\n")
    } else {
        None
    }
}

/// `GET /readyz`: answers 200 if the server is ready for clients, or else 503 with the reason.
pub(super) async fn readiness(State(app): State<Arc<App>>) -> (StatusCode, &'static str) {
    why_not_ready(&app)
        .map_or((StatusCode::OK, "ok\n"), |why| (StatusCode::SERVICE_UNAVAILABLE, why))
}

/// `GET /metrics`: returns Prometheus metrics, only to an address in `--metrics-from`.
pub(super) async fn metrics(
    State(app): State<Arc<App>>,
    Extension(remote): Extension<Arc<Remote>>,
    headers: HeaderMap,
) -> Response {
    if !remote.is_direct_from(&app.config.metrics_from, &headers) {
        let why = "only an address in --metrics-from may read this, and not through a proxy\n";
        return (StatusCode::FORBIDDEN, why).into_response();
    }
    let (Services { metrics, budget, capacity, limits, .. }, index) =
        (&*app.services, &app.league.index);
    metrics.ready.set(why_not_ready(&app).is_none().into());
    metrics.room_bytes.set(budget.used() as i64);
    metrics.store_bytes.set(capacity.used() as i64);
    metrics.store_space_low.set(capacity.is_space_low().into());
    metrics.store_max_bytes.set(limits.max_store.unwrap_or(0) as i64);
    let progress = index.progress();
    metrics.records.set(progress.records);
    metrics.open_games.set(progress.open_games);
    metrics.ledger_lag.set(index.lag().as_secs_f64());
    metrics.key_set_failing.set(app.credentials.key_set().is_some_and(KeySet::is_failing).into());
    let expiry = app
        .https
        .as_ref()
        .and_then(|it| it.certificates.expires_at()?.duration_since(UNIX_EPOCH).ok());
    metrics.certificate_expiry.set(expiry.unwrap_or_default().as_secs() as i64);
    metrics.webhook_lag.set(app.webhook.as_ref().map_or(0.0, |it| it.lag().as_secs_f64()));
    ([(header::CONTENT_TYPE, prometheus_text::CONTENT_TYPE)], metrics.render()).into_response()
}
