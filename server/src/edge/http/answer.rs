//! Builds the HTTP API's responses: a JSON body, or a refusal with the matching HTTP status.

use std::str::FromStr;

use axum::Json;
use axum::http::{HeaderMap, Method, StatusCode, header};
use axum::response::{IntoResponse, Response};
use bytes::Bytes;
use inarow_protocol::{ErrorCode, Refusal, Reply, Why};
use serde::Serialize;

use super::extract::Call;
use crate::base::limit_log;
use crate::league::{FileType, not_found};
use crate::rooms::registry::Failure;

/// What an HTTP handler returns: a response, or a failure that becomes a JSON error.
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
            // Not 503, which invites a retry: waiting does not lift a player's own limits.
            ErrorCode::Limit
                if matches!(refusal.why, Some(Why::TooManyTournaments | Why::TooManyBlocks)) =>
            {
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

/// Any method on an unknown path under `/v1`: answers 404 with a JSON error.
pub(super) async fn no_such_route() -> Failure {
    not_found("route; /v1/openapi.json lists them").into()
}

/// Any method that a known path does not support: answers 405 with a JSON error.
pub(super) async fn wrong_method(method: Method) -> impl IntoResponse {
    let message =
        format!("this route does not take {:.20}; see the `Allow` header", method.as_str());
    let refusal = Refusal::new(ErrorCode::BadRequest, message);
    (StatusCode::METHOD_NOT_ALLOWED, Failure::from(refusal))
}

/// Reads the parameter `format`. Returns `None` for JSON.
pub(super) fn export_format<F: FromStr>(name: Option<String>) -> Result<Option<F>, F::Err> {
    name.filter(|name| !name.eq_ignore_ascii_case("json")).map(|name| name.parse()).transpose()
}

/// Whether a request's `Accept-Encoding` names gzip, with a weight other than 0.
pub(super) fn accepts_gzip(headers: &HeaderMap) -> bool {
    let lines = headers.get_all(header::ACCEPT_ENCODING).iter().flat_map(|line| line.to_str());
    lines.flat_map(|line| line.split(',')).any(|coding| {
        let (name, weight) = coding.split_once(';').unwrap_or((coding, "1"));
        name.trim().eq_ignore_ascii_case("gzip")
            && weight.contains(|digit| matches!(digit, '1'..='9'))
    })
}

/// Methods that build responses. Each response is delayed to keep within the address's download rate.
impl Call {
    pub(super) async fn json(&self, body: impl Serialize) -> Answer {
        self.encoded_json(serde_json::to_vec(&body).expect("an answer is valid JSON").into()).await
    }

    /// Responds with JSON that is already serialised, after any delay that the download rate limit needs.
    pub(super) async fn encoded_json(&self, text: Bytes) -> Answer {
        self.address.usage.throttle_download(text.len()).await;
        Ok(([(header::CONTENT_TYPE, "application/json")], text).into_response())
    }

    /// Like [`Self::encoded_json`], for JSON that has been compressed if `is_gzip` is set.
    pub(super) async fn json_or_gzip(&self, body: Bytes, is_gzip: bool) -> Answer {
        let encoding = is_gzip.then_some([(header::CONTENT_ENCODING, "gzip")]);
        Ok((encoding, self.encoded_json(body).await?).into_response())
    }

    /// Sends `body` as a file download. `name` is put in a header as it is, so it must need no escaping.
    pub(super) async fn file(&self, name: &str, file_type: FileType, body: Vec<u8>) -> Answer {
        let FileType { extension, media_type } = file_type;
        self.address.usage.throttle_download(body.len()).await;
        let disposition = format!(r#"attachment; filename="{name}.{extension}""#);
        let headers =
            [(header::CONTENT_TYPE, media_type), (header::CONTENT_DISPOSITION, &disposition)];
        Ok((headers, body).into_response())
    }
}

pub(super) fn created(body: impl Serialize) -> Answer {
    Ok((StatusCode::CREATED, Json(body)).into_response())
}

pub(super) fn no_content() -> Answer {
    Ok(StatusCode::NO_CONTENT.into_response())
}

/// Runs a multi-step change in a separate task, so that the change finishes even if the client disconnects.
pub(super) async fn run_to_completion(
    change: impl Future<Output = Result<(), Refusal>> + Send + 'static,
) -> Answer {
    tokio::spawn(change).await.map_err(|_| Failure::Lost)??;
    no_content()
}
