//! How the API answers: with JSON, or with a refusal and the status that fits it.

use axum::Json;
use axum::http::{Method, StatusCode, header};
use axum::response::{IntoResponse, Response};
use bytes::Bytes;
use inarow_protocol::{ErrorCode, Refusal, Reply, Why};
use serde::Serialize;

use super::extract::Call;
use crate::base::limit_log;
use crate::league::{Export, not_found};
use crate::rooms::registry::Failure;

pub(super) type Answer = Result<Response, Failure>;

impl IntoResponse for Failure {
    fn into_response(self) -> Response {
        let refusal = match self {
            Self::Refused(refusal) => refusal,
            Self::Lost => Refusal::new(ErrorCode::Unavailable, "the room had an internal fault")
                .because(Why::RoomUnreadable),
        };
        limit_log::refused(&refusal);
        let status = match refusal.code {
            ErrorCode::BadRequest | ErrorCode::BadRules => StatusCode::BAD_REQUEST,
            ErrorCode::Unauthorized => StatusCode::UNAUTHORIZED,
            ErrorCode::NotAllowed => StatusCode::FORBIDDEN,
            ErrorCode::NoSuchRoom | ErrorCode::NotFound => StatusCode::NOT_FOUND,
            ErrorCode::Conflict => StatusCode::CONFLICT,
            // 503 would suggest trying again, but waiting does not lift this limit.
            ErrorCode::Limit if refusal.why == Some(Why::TooManyTournaments) => {
                StatusCode::TOO_MANY_REQUESTS
            }
            ErrorCode::RateLimited => StatusCode::TOO_MANY_REQUESTS,
            _ => StatusCode::SERVICE_UNAVAILABLE,
        };
        let wait = refusal.retry_after_ms.map(|ms| [(header::RETRY_AFTER, ms.div_ceil(1000))]);
        let challenge =
            (status == StatusCode::UNAUTHORIZED).then_some([(header::WWW_AUTHENTICATE, "Bearer")]);
        (status, wait, challenge, Json(Reply::Error(refusal))).into_response()
    }
}

pub(super) async fn no_such_route() -> Failure {
    not_found("route; /v1/openapi.json lists them").into()
}

pub(super) async fn wrong_method(method: Method) -> impl IntoResponse {
    let message =
        format!("this route does not take {:.20}; see the `Allow` header", method.as_str());
    let refusal = Refusal::new(ErrorCode::BadRequest, message);
    (StatusCode::METHOD_NOT_ALLOWED, Failure::from(refusal))
}

/// Reads the parameter `format`. Returns `None` for JSON.
pub(super) fn export_format(name: Option<String>) -> Result<Option<Export>, Refusal> {
    name.filter(|name| !name.eq_ignore_ascii_case("json")).map(|name| name.parse()).transpose()
}

/// These answers are sent at no more than the address's download rate.
impl Call {
    pub(super) async fn json(&self, body: impl Serialize) -> Answer {
        self.encoded_json(serde_json::to_vec(&body).expect("an answer is valid JSON").into()).await
    }

    pub(super) async fn encoded_json(&self, text: Bytes) -> Answer {
        self.address.usage.throttle_download(text.len()).await;
        Ok(([(header::CONTENT_TYPE, "application/json")], text).into_response())
    }

    /// Sends a file that another program is to open. `name` must need no escaping.
    pub(super) async fn file(&self, name: &str, format: Export, text: String) -> Answer {
        let (kind, extension) = match format {
            Export::Sgf => ("application/x-go-sgf; charset=utf-8", "sgf"),
            Export::Psq => ("text/plain; charset=utf-8", "psq"),
            Export::H8 => ("text/plain; charset=utf-8", "txt"),
        };
        self.address.usage.throttle_download(text.len()).await;
        let disposition = format!(r#"attachment; filename="{name}.{extension}""#);
        let headers = [(header::CONTENT_TYPE, kind), (header::CONTENT_DISPOSITION, &disposition)];
        Ok((headers, text).into_response())
    }
}

pub(super) fn created(body: impl Serialize) -> Answer {
    Ok((StatusCode::CREATED, Json(body)).into_response())
}

pub(super) fn no_content() -> Answer {
    Ok(StatusCode::NO_CONTENT.into_response())
}

/// Runs a change of several steps in a task of its own, so that it finishes even if the client hangs up.
pub(super) async fn run_to_completion(
    change: impl Future<Output = Result<(), Refusal>> + Send + 'static,
) -> Answer {
    tokio::spawn(change).await.map_err(|_| Failure::Lost)??;
    no_content()
}
