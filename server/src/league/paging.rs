//! Cursors and pages of the league's lists.

use inarow_protocol::Refusal;

use super::refusals::bad_cursor;
use crate::store::ledger::FactNumber;

/// Above every fact's number, so a newest-first list starts here.
pub(super) const NEWEST: FactNumber = i64::MAX as FactNumber;

/// Parses a list's cursor, which is a fact number.
pub(super) fn parse_fact_number(field: &str, text: &str) -> Result<FactNumber, Refusal> {
    text.parse().ok().filter(|parsed| *parsed <= NEWEST).ok_or_else(|| bad_cursor(field))
}

/// The fact number that a page of a newest-first list starts before.
pub(super) fn page_start(field: &str, cursor: Option<&str>) -> Result<FactNumber, Refusal> {
    cursor.map_or(Ok(NEWEST), |text| parse_fact_number(field, text))
}

/// Returns one page of items, and the next page's cursor. Query one row more than `size`.
pub(super) fn into_page<T>(rows: Vec<(impl ToString, T)>, size: usize) -> (Vec<T>, Option<String>) {
    let next = (rows.len() > size).then(|| rows[size - 1].0.to_string());
    (rows.into_iter().take(size).map(|(_, item)| item).collect(), next)
}
