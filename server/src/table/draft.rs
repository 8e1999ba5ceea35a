//! A working copy of a room's state, which includes events that are decided but not yet stored.

use std::ops::Deref;

use super::Table;
use super::stored::StoredEvent;

/// A copy-on-write view of a room's state. The state is copied when the first event is applied.
pub(crate) struct Draft<'a> {
    table: &'a Table,
    copy: &'a mut Option<Box<Table>>,
}

impl<'a> Draft<'a> {
    /// Starts a working copy of `table`. If `copy` holds one from an earlier batch, it must equal `table`.
    pub(crate) fn of(table: &'a Table, copy: &'a mut Option<Box<Table>>) -> Self {
        Self { table, copy }
    }

    /// Whether the room's state has been copied, rather than still being borrowed.
    pub(super) fn is_copy(&self) -> bool {
        self.copy.is_some()
    }

    /// Applies `event` to the working copy of the room's state, first making the copy if there is none.
    pub(super) fn apply(&mut self, event: &StoredEvent) {
        let copy = self.copy.get_or_insert_with(|| self.table.clone().into());
        copy.apply(event).expect("a decided event fits the table that decided it");
    }
}

impl Deref for Draft<'_> {
    type Target = Table;

    fn deref(&self) -> &Table {
        self.copy.as_deref().unwrap_or(self.table)
    }
}
