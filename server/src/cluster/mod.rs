//! What the nodes of a cluster tell each other outside the log. A single server has no [`Cluster`].

pub(crate) mod heartbeats;
pub(crate) mod nats;

use std::sync::Arc;

use async_trait::async_trait;
use futures::future::BoxFuture;
use inarow_protocol::http::RoomReportsPage;
use inarow_protocol::{LobbyPage, RoomCode, Rules};
use tokio::task::JoinSet;

use self::heartbeats::Heartbeats;
use crate::table::stored::NodeId;

/// This node's membership of a cluster.
pub(crate) struct Cluster {
    pub(crate) heartbeats: Arc<Heartbeats>,
    pub(crate) peers: Box<dyn Peers>,
    /// The tasks that send and receive heartbeats and answer other nodes, until they are dropped.
    pub(crate) _tasks: JoinSet<()>,
}

impl Cluster {
    pub(crate) fn this_node(&self) -> NodeId {
        self.heartbeats.this_node()
    }
}

/// Returns the page of this node's rooms that follows a code.
pub(crate) type ReportPager<'a> =
    dyn Fn(Option<RoomCode>) -> BoxFuture<'a, RoomReportsPage> + Sync + 'a;

/// Requests between nodes.
#[async_trait]
pub(crate) trait Peers: Send + Sync {
    /// The other nodes' pages of the lobby.
    async fn lobbies(&self, after: Option<RoomCode>) -> Vec<LobbyPage>;

    /// The other nodes' pages of the rooms in their memory.
    async fn room_reports(&self, after: Option<RoomCode>) -> Vec<RoomReportsPage>;

    /// Answers the other nodes' calls of [`Peers::room_reports`], until the future is dropped.
    async fn serve_room_reports(&self, page: &ReportPager<'_>);

    /// The room that all nodes are filling for `rules`, which need not exist yet. If there is none, or
    /// it is the one that is `full`, all nodes go on with `new`.
    async fn match_room(
        &self,
        rules: &Rules,
        full: Option<RoomCode>,
        new: RoomCode,
    ) -> anyhow::Result<RoomCode>;
}
