//! What a room in a cluster knows about the entries that other nodes append to its log.

use std::sync::Arc;

use inarow_protocol::{Seq, Timestamp};

use crate::cluster::Cluster;
use crate::store::{EntryFeed, FeedEntry};

pub(super) struct Follower {
    pub(super) cluster: Arc<Cluster>,
    /// Announces the room's new entries, but may lose some.
    pub(super) feed: EntryFeed,
    /// What the feed has announced, and the room has not applied yet.
    pub(super) unread: Option<anyhow::Result<FeedEntry>>,
    /// The last event that the feed has announced.
    pub(super) announced: Seq,
    pub(super) doubt: Option<Doubt>,
}

/// The log may hold an entry that this node has not read: its own, whose outcome is unknown, or the one
/// that its append conflicted with. Reading any new entry ends the doubt.
#[derive(Clone, Copy)]
pub(super) struct Doubt {
    /// If no entry has turned up by this time, there is none.
    pub(super) until: Timestamp,
    /// How many appends have conflicted since the last entry that could be read.
    pub(super) conflicts: u32,
}

impl Follower {
    pub(super) fn new(cluster: Arc<Cluster>, feed: EntryFeed) -> Self {
        Self { cluster, feed, unread: None, announced: Seq(0), doubt: None }
    }
}
