//! One node's view of the others: real heartbeats, over the simulated network.

use std::sync::Arc;

use async_trait::async_trait;
use futures::StreamExt;
use inarow_protocol::http::RoomReportsPage;
use inarow_protocol::{LobbyPage, PlayerId, RoomCode, Rules};
use tokio::task::JoinSet;
use tokio::time::sleep;

use super::broker::NodeBroker;
use crate::base::downtime::Downtime;
use crate::base::time::Time;
use crate::cluster::heartbeats::{HEARTBEAT_INTERVAL, Heartbeats};
use crate::cluster::{Cluster, LobbyQuery, Peers, ReportPager};
use crate::store::JOIN_DELAY;

struct NodePeers {
    broker: Arc<NodeBroker>,
}

pub(super) async fn join(broker: Arc<NodeBroker>, time: Time, downtime: Arc<Downtime>) -> Cluster {
    // The simulated network never changes a node's connection; it only stops carrying messages.
    let heartbeats = Arc::new(Heartbeats::new(time, downtime, || 0));
    let (sim, node) = (broker.sim.clone(), broker.node);
    let mut incoming = sim.state().connect(node, heartbeats.this_node());
    let (mut tasks, sender, receiver) = (JoinSet::new(), heartbeats.clone(), heartbeats.clone());
    tasks.spawn(async move {
        loop {
            sim.state().send_heartbeat(node, &sender.next());
            sleep(HEARTBEAT_INTERVAL).await;
        }
    });
    tasks.spawn(async move {
        while let Some(heartbeat) = incoming.next().await {
            receiver.receive(heartbeat);
        }
    });
    sleep(JOIN_DELAY).await;
    Cluster { heartbeats, peers: Box::new(NodePeers { broker }), _tasks: tasks }
}

#[async_trait]
impl Peers for NodePeers {
    async fn lobbies(&self, _: LobbyQuery) -> Vec<LobbyPage> {
        Vec::new()
    }

    fn announce_change(&self, _: &PlayerId) {}

    async fn receive_changes(&self, _: &(dyn for<'a> Fn(&'a PlayerId) + Sync)) {}

    async fn room_reports(&self, _: Option<RoomCode>) -> Vec<RoomReportsPage> {
        Vec::new()
    }

    async fn serve_room_reports(&self, _: &ReportPager<'_>) {}

    async fn match_room(
        &self,
        rules: &Rules,
        full: Option<RoomCode>,
        new: RoomCode,
    ) -> anyhow::Result<RoomCode> {
        let agree = self.broker.call(|state| {
            let room = state.waiting_rooms.entry(rules.clone()).or_insert(new);
            if Some(*room) == full {
                *room = new;
            }
            *room
        });
        agree.await
    }
}
