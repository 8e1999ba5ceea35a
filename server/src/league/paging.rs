//! Cursors and pages of the league's lists.

use inarow_protocol::Refusal;

use super::refusals::bad_cursor;
use crate::store::ledger::Position;

/// The position that a list's cursor holds.
pub(super) fn position_in(field: &str, cursor: Option<&str>) -> Result<Option<Position>, Refusal> {
    let parse = |cursor: &str| cursor.parse::<i64>().ok()?.try_into().ok();
    cursor.map(|cursor| parse(cursor).ok_or_else(|| bad_cursor(field))).transpose()
}

/// Cuts `rows`, of which one more than a page was asked for, to a page. Gives the next one's cursor.
pub(super) fn cut_page<T>(rows: &mut Vec<(impl ToString, T)>, page: usize) -> Option<String> {
    let has_more = rows.len() > page;
    rows.truncate(page);
    rows.last().filter(|_| has_more).map(|(position, _)| position.to_string())
}
