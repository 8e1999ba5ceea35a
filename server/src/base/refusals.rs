//! The refusals that several layers give.

use std::fmt::Display;

use inarow_protocol::{ErrorCode, Refusal, Why};

pub(crate) fn bad_field(field: &str, why: Why, problem: impl Display) -> Refusal {
    Refusal::of_field(ErrorCode::BadRequest, field, problem).because(why)
}

pub(crate) fn not_allowed(why: Why, message: impl Into<String>) -> Refusal {
    Refusal::new(ErrorCode::NotAllowed, message).because(why)
}
