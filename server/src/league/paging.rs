//! Cursors and pages of the league's lists.

use inarow_protocol::Refusal;

use super::refusals::bad_cursor;
use crate::store::ledger::Position;

/// Parses a list's cursor, which is a fact number.
pub(super) fn parse_page_cursor(
    field: &str,
    cursor: Option<&str>,
) -> Result<Option<Position>, Refusal> {
    let parse = |cursor: &str| cursor.parse::<i64>().ok()?.try_into().ok();
    cursor.map(|cursor| parse(cursor).ok_or_else(|| bad_cursor(field))).transpose()
}

/// Truncates `rows` to one page, and returns the next page's cursor. Query one row more than a page.
pub(super) fn truncate_to_page<T>(
    rows: &mut Vec<(impl ToString, T)>,
    page: usize,
) -> Option<String> {
    let has_more = rows.len() > page;
    rows.truncate(page);
    rows.last().filter(|_| has_more).map(|(position, _)| position.to_string())
}
