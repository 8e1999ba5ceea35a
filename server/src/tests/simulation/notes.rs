//! The simulated broker's storage for `Topic::Note`: small keyed messages outside any room's log.

use bytes::Bytes;

use crate::store::{Offset, StoredMessage};

#[derive(Default)]
pub(super) struct Notes {
    pub(super) all: Vec<(String, StoredMessage)>,
    end: Offset,
}

fn matches(filter: &str, key: &str) -> bool {
    filter.strip_suffix(['*', '>']).map_or(key == filter, |prefix| key.starts_with(prefix))
}

impl Notes {
    pub(super) fn add(&mut self, key: &str, expected: Offset, payload: Bytes) -> Option<Offset> {
        (self.last(key).map_or(0, |last| last.offset) == expected).then(|| {
            self.end += 1;
            self.all.push((key.into(), StoredMessage { offset: self.end, payload }));
            self.end
        })
    }

    pub(super) fn last(&self, key: &str) -> Option<StoredMessage> {
        self.all.iter().rfind(|(own, _)| own == key).map(|(_, note)| note.clone())
    }

    pub(super) fn next(&self, filter: &str, offset: Offset) -> Option<(String, StoredMessage)> {
        self.all.iter().find(|(key, note)| note.offset > offset && matches(filter, key)).cloned()
    }

    pub(super) fn purge(&mut self, filter: &str, through: Option<Offset>) {
        let through = through.unwrap_or(self.end);
        self.all.retain(|(key, note)| note.offset > through || !matches(filter, key));
    }

    pub(super) fn erase(&mut self, offset: Offset) {
        self.all.retain(|(_, note)| note.offset != offset);
    }
}
