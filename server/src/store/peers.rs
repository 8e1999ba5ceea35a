//! What nodes tell each other beside the log. A server on its own has [`Alone`].

use std::collections::HashSet;
use std::time::Duration;

use async_trait::async_trait;
use futures::future::BoxFuture;
use inarow_protocol::http::RoomReportsPage;
use inarow_protocol::{LobbyPage, RoomCode, Rules, Timestamp};

use crate::base::spans::{Span, Spans};
use crate::table::stored::NodeId;

/// Gives the page of this node's rooms that follows a code.
pub(crate) type Pager<'a> = dyn Fn(Option<RoomCode>) -> BoxFuture<'a, RoomReportsPage> + Sync + 'a;

#[async_trait]
pub(crate) trait Peers: Send + Sync {
    /// This node's name, if there can be others.
    fn here(&self) -> Option<NodeId>;

    /// Since when some node has been running without a break, if one has been heard.
    fn awake_since(&self) -> Option<Timestamp>;

    /// How long `node` has certainly said nothing. Time in which this node could not have heard it
    /// does not count.
    fn silence(&self, node: NodeId) -> Duration;

    /// If `node` seems to be dead, frozen or cut off, when it was last heard.
    fn missing_since(&self, node: NodeId) -> Option<Timestamp>;

    /// The parts of `period` in which `node` has said that it could take no move.
    fn downtime(&self, node: NodeId, period: &Span) -> Spans;

    /// The other nodes' pages of the lobby.
    async fn lobbies(&self, after: Option<RoomCode>) -> Vec<LobbyPage>;

    /// The other nodes that were heard a moment ago.
    fn alive(&self) -> HashSet<NodeId> {
        HashSet::new()
    }

    /// A number that rises whenever a node is found missing.
    fn losses(&self) -> u64 {
        0
    }

    /// The other nodes' pages of the rooms in their memory.
    async fn room_reports(&self, _after: Option<RoomCode>) -> Vec<RoomReportsPage> {
        Vec::new()
    }

    /// Answers the other nodes' requests for such pages, for as long as it runs.
    async fn give_room_reports(&self, _page: &Pager<'_>) {}

    /// The room that all nodes are filling for `rules`, which need not exist yet. If there is
    /// none, or it is `spent`, that becomes `fresh`.
    async fn waiting_room(
        &self,
        rules: &Rules,
        spent: Option<RoomCode>,
        fresh: RoomCode,
    ) -> anyhow::Result<RoomCode>;
}

pub(crate) struct Alone;

#[async_trait]
impl Peers for Alone {
    fn here(&self) -> Option<NodeId> {
        None
    }

    fn awake_since(&self) -> Option<Timestamp> {
        None
    }

    fn silence(&self, _: NodeId) -> Duration {
        Duration::MAX
    }

    fn missing_since(&self, _: NodeId) -> Option<Timestamp> {
        None
    }

    fn downtime(&self, _: NodeId, _: &Span) -> Spans {
        Spans::default()
    }

    async fn lobbies(&self, _: Option<RoomCode>) -> Vec<LobbyPage> {
        Vec::new()
    }

    async fn waiting_room(
        &self,
        _: &Rules,
        _: Option<RoomCode>,
        fresh: RoomCode,
    ) -> anyhow::Result<RoomCode> {
        Ok(fresh)
    }
}
