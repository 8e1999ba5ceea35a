//! Wakes the tasks that wait for a change to one item, such as a tournament or a player's lists.

use std::collections::HashMap;
use std::hash::Hash;

use tokio::sync::watch;

pub(super) struct Subscribers<K>(HashMap<K, watch::Sender<()>>);

impl<K: Eq + Hash> Subscribers<K> {
    pub(super) fn new() -> Self {
        Self(HashMap::new())
    }

    pub(super) fn subscribe(&mut self, key: K) -> watch::Receiver<()> {
        if self.0.len() == self.0.capacity() {
            self.0.retain(|_, sender| !sender.is_closed());
        }
        self.0.entry(key).or_default().subscribe()
    }

    pub(super) fn notify(&self, key: &K) {
        self.0.get(key).inspect(|sender| sender.send_replace(()));
    }
}
