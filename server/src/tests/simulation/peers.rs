//! One node's view of the others: real heartbeats, over the simulated network.

use std::collections::HashSet;
use std::sync::Arc;
use std::time::Duration;

use async_trait::async_trait;
use futures::StreamExt;
use inarow_protocol::{LobbyPage, RoomCode, Rules, Timestamp};
use tokio::task::JoinSet;
use tokio::time::sleep;

use super::broker::NodeBroker;
use crate::base::downtime::Downtime;
use crate::base::spans::{Span, Spans};
use crate::base::time::Time;
use crate::store::heartbeats::{BEAT_EVERY, Heartbeats, JOINING};
use crate::store::peers::Peers;
use crate::table::stored::NodeId;

pub(super) struct NodePeers {
    broker: Arc<NodeBroker>,
    heartbeats: Arc<Heartbeats>,
    _chores: JoinSet<()>,
}

/// The simulated network never changes a node's connection; it only stops carrying.
const CONNECTION: u64 = 0;

impl NodePeers {
    pub(super) async fn join(broker: Arc<NodeBroker>, time: Time, downtime: Arc<Downtime>) -> Self {
        let heartbeats = Arc::new(Heartbeats::new(time, downtime, CONNECTION));
        let (sim, node) = (broker.sim.clone(), broker.node);
        let mut heard = sim.world().connect(node, heartbeats.here());
        let (mut chores, [sender, hearer]) = (JoinSet::new(), [(); 2].map(|()| heartbeats.clone()));
        chores.spawn(async move {
            loop {
                sim.world().send_heartbeat(node, &sender.next());
                sleep(BEAT_EVERY).await;
            }
        });
        chores.spawn(async move {
            while let Some(heartbeat) = heard.next().await {
                hearer.note(heartbeat, CONNECTION);
            }
        });
        sleep(JOINING).await;
        Self { broker, heartbeats, _chores: chores }
    }
}

#[async_trait]
impl Peers for NodePeers {
    fn here(&self) -> Option<NodeId> {
        Some(self.heartbeats.here())
    }

    fn awake_since(&self) -> Option<Timestamp> {
        self.heartbeats.awake_since()
    }

    fn silence(&self, node: NodeId) -> Duration {
        self.heartbeats.silence(node, CONNECTION)
    }

    fn missing_since(&self, node: NodeId) -> Option<Timestamp> {
        self.heartbeats.missing_since(node)
    }

    fn downtime(&self, node: NodeId, period: &Span) -> Spans {
        self.heartbeats.downtime(node, period)
    }

    fn alive(&self) -> HashSet<NodeId> {
        self.heartbeats.alive()
    }

    fn losses(&self) -> u64 {
        self.heartbeats.losses()
    }

    async fn lobbies(&self, _: Option<RoomCode>) -> Vec<LobbyPage> {
        Vec::new()
    }

    async fn waiting_room(
        &self,
        rules: &Rules,
        spent: Option<RoomCode>,
        fresh: RoomCode,
    ) -> anyhow::Result<RoomCode> {
        let agree = self.broker.call(|world| {
            let room = world.waiting_rooms.entry(rules.clone()).or_insert(fresh);
            if Some(*room) == spent {
                *room = fresh;
            }
            *room
        });
        agree.await
    }
}
