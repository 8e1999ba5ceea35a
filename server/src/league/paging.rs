//! Splits the league's lists into pages, and reads the cursors that continue them.

use inarow_protocol::Refusal;

use super::refusals::bad_cursor;
use crate::store::ledger::FactNumber;

/// A number higher than any ledger entry's, used as the starting cursor of a newest-first list.
pub(super) const NEWEST: FactNumber = i64::MAX as FactNumber;

/// Parses a pagination cursor, which is the number of a ledger entry (fact).
pub(super) fn parse_fact_number(field: &str, text: &str) -> Result<FactNumber, Refusal> {
    text.parse().ok().filter(|parsed| *parsed <= NEWEST).ok_or_else(|| bad_cursor(field))
}

/// Parses the cursor of a newest-first list. The page holds the ledger entries numbered below the result.
pub(super) fn page_start(field: &str, cursor: Option<&str>) -> Result<FactNumber, Refusal> {
    cursor.map_or(Ok(NEWEST), |text| parse_fact_number(field, text))
}

/// Returns one page of items, and the next page's cursor. Pass up to `size + 1` rows, to detect a next page.
pub(super) fn into_page<T>(rows: Vec<(impl ToString, T)>, size: usize) -> (Vec<T>, Option<String>) {
    let next = (rows.len() > size).then(|| rows[size - 1].0.to_string());
    (rows.into_iter().take(size).map(|(_, item)| item).collect(), next)
}
