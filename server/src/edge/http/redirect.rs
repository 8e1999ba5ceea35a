//! Sends a plain request on to https, on a server that has `--domain`.

use std::sync::Arc;

use axum::Router;
use axum::extract::State;
use axum::http::{StatusCode, Uri};
use axum::middleware::from_fn_with_state;
use axum::response::{IntoResponse, Redirect, Response};

use super::client;
use crate::edge::app::App;

pub(super) fn router(app: Arc<App>) -> Router {
    let throttle = from_fn_with_state(app.clone(), client::throttle);
    Router::new().fallback(redirect).layer(throttle).with_state(app)
}

/// Ignores the request's `Host`, so that nobody can make the server point to another site.
async fn redirect(State(app): State<Arc<App>>, uri: Uri) -> Response {
    let certificates = app.https.as_ref().map(|https| &https.certificates);
    let Some(certificates) = certificates.filter(|it| it.expires_at().is_some()) else {
        let why = "this server has no certificate yet; its log has the cause\n";
        return (StatusCode::SERVICE_UNAVAILABLE, why).into_response();
    };
    let path = uri.path_and_query().map_or("", |path| path.as_str());
    let path = path.strip_prefix('/').unwrap_or(path);
    Redirect::permanent(&format!("https://{}/{path}", certificates.domain)).into_response()
}
