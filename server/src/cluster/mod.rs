//! What the nodes of a cluster tell each other outside the log. A single server has no [`Cluster`].

pub(crate) mod heartbeats;
pub(crate) mod nats;

use std::sync::Arc;

use async_trait::async_trait;
use futures::future::BoxFuture;
use inarow_protocol::http::RoomReportsPage;
use inarow_protocol::{LobbyPage, PlayerId, RoomCode, Rules};
use serde::{Deserialize, Serialize};
use tokio::task::JoinSet;

use self::heartbeats::Heartbeats;
use crate::table::stored::NodeId;

/// This node's membership of a cluster.
pub(crate) struct Cluster {
    pub(crate) heartbeats: Arc<Heartbeats>,
    pub(crate) peers: Box<dyn Peers>,
    /// The tasks that exchange heartbeats and answer other nodes' requests. Dropping this field stops them.
    pub(crate) _tasks: JoinSet<()>,
}

impl Cluster {
    pub(crate) fn this_node(&self) -> NodeId {
        self.heartbeats.this_node()
    }
}

/// A function that returns one page of reports on this node's rooms, starting after the given room code.
pub(crate) type ReportPager<'a> =
    dyn Fn(Option<RoomCode>) -> BoxFuture<'a, RoomReportsPage> + Sync + 'a;

/// Which part of the lobby to return.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub(crate) enum LobbyQuery {
    /// The rooms that follow a code, in the order of their codes.
    After(Option<RoomCode>),
    /// The rooms that have a person online, with those that wait for a player first.
    Live,
}

/// The requests that a node can make to the other nodes of its cluster.
#[async_trait]
pub(crate) trait Peers: Send + Sync {
    /// Fetches one page of the lobby from each other node.
    async fn lobbies(&self, query: LobbyQuery) -> Vec<LobbyPage>;

    /// Tells the other nodes, without waiting, that one of `player`'s rooms has changed. The news can be lost.
    fn announce_change(&self, player: &PlayerId);

    /// Passes on the other nodes' calls of [`Peers::announce_change`], until the future is dropped.
    async fn receive_changes(&self, on_change: &(dyn for<'a> Fn(&'a PlayerId) + Sync));

    /// Fetches one page of reports on loaded rooms from each other node, starting after the room code `after`.
    async fn room_reports(&self, after: Option<RoomCode>) -> Vec<RoomReportsPage>;

    /// Answers the other nodes' calls of [`Peers::room_reports`], until the future is dropped.
    async fn serve_room_reports(&self, page: &ReportPager<'_>);

    /// Returns the room that matchmaking on all nodes is filling for `rules`. The room may not exist yet. If
    /// there is no such room, or the current room is the one passed as `full`, all nodes switch to `new`.
    async fn match_room(
        &self,
        rules: &Rules,
        full: Option<RoomCode>,
        new: RoomCode,
    ) -> anyhow::Result<RoomCode>;
}
