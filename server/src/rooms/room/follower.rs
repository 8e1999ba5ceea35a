//! What a room in a cluster knows about the entries that other nodes append to its log.

use std::sync::Arc;

use inarow_protocol::{Seq, Timestamp};

use crate::cluster::Cluster;
use crate::store::{EntryFeed, FeedEntry};

/// A room's subscription to the events that other cluster nodes append to its log.
pub(super) struct Follower {
    pub(super) cluster: Arc<Cluster>,
    /// Delivers the entries that are appended to the room's log. Some entries may be missed.
    pub(super) feed: EntryFeed,
    /// An entry or error that was received from `feed` and has not been handled yet.
    pub(super) unread: Option<anyhow::Result<FeedEntry>>,
    /// The last event that `feed` reported ahead of the room's state. The room must read the log up to there.
    pub(super) announced: Seq,
    pub(super) possible_unread: Option<PossibleUnreadEntry>,
}

/// Records that the log may hold an entry that this node has not read: either this node's own append, whose
/// outcome is unknown, or another node's conflicting append. Reading any new entry resets this.
#[derive(Clone, Copy)]
pub(super) struct PossibleUnreadEntry {
    /// If no new entry has appeared in the log by this time, the room concludes that none was stored.
    pub(super) until: Timestamp,
    /// How many of this node's appends have conflicted since the node last read a new entry.
    pub(super) conflicts: u32,
}

impl Follower {
    pub(super) fn new(cluster: Arc<Cluster>, feed: EntryFeed) -> Self {
        Self { cluster, feed, unread: None, announced: Seq(0), possible_unread: None }
    }
}
