//! Error responses that the league's modules share.

use inarow_protocol::{ErrorCode, Refusal, Why};

use crate::base::refusals::bad_field;

/// Logs a storage error, and returns the "archive unavailable" error to send to the client.
pub(super) fn unavailable(error: anyhow::Error) -> Refusal {
    // Log at debug level, because every failing request gets here, and the cause has already been logged.
    tracing::debug!("cannot use the archive: {error:#}");
    Refusal::new(ErrorCode::Unavailable, "the server cannot use its archive just now")
        .because(Why::StoreFailing)
}

pub(crate) fn not_found(what: &str) -> Refusal {
    Refusal::new(ErrorCode::NotFound, format!("there is no such {what}"))
}

pub(crate) fn bad_cursor(field: &str) -> Refusal {
    bad_field(field, Why::WrongValue, "must be a cursor from an earlier page, such as its `next`")
}
