//! What nodes tell each other over NATS: that they are alive, their downtime, their lobbies, and where to match.

use std::collections::HashSet;
use std::future::ready;
use std::sync::Arc;
use std::time::Duration;

use anyhow::bail;
use async_nats::{Client, Subscriber};
use async_trait::async_trait;
use futures::StreamExt;
use inarow_protocol::http::RoomReportsPage;
use inarow_protocol::{LobbyPage, RoomCode, Rules, Timestamp};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};
use tokio::task::JoinSet;
use tokio::time::{Instant, sleep, timeout};

use super::api::Api;
use super::streams::{MATCH_STREAM, match_subject};
use crate::base::downtime::Downtime;
use crate::base::spans::{Span, Spans};
use crate::base::time::Time;
use crate::store::heartbeats::{BEAT_EVERY, Heartbeats, JOINING};
use crate::store::peers::{Pager, Peers};
use crate::table::stored::NodeId;

const HEARTBEATS: &str = "inarow.nodes";
const LOBBIES: &str = "inarow.lobby";
const ROOM_REPORTS: &str = "inarow.rooms";
/// How long a list waits for a node that was alive a moment ago.
const PAGE_PATIENCE: Duration = Duration::from_millis(500);
/// How long choosing a room to match in keeps trying, which covers an election.
const MATCH_PATIENCE: Duration = Duration::from_secs(15);
const MATCH_CALLS_AT_ONCE: usize = 32;
const MATCH_PAUSE: Duration = Duration::from_millis(20);

#[derive(Serialize, Deserialize)]
struct NodePage<P> {
    node: NodeId,
    page: P,
}

pub(crate) struct NatsPeers {
    api: Api,
    heartbeats: Arc<Heartbeats>,
    _chores: JoinSet<()>,
}

fn json(value: &impl Serialize) -> bytes::Bytes {
    serde_json::to_vec(value).expect("what nodes tell each other is valid JSON").into()
}

impl NatsPeers {
    /// `lobby` gives this node's own page of the lobby, for the other nodes to ask for.
    pub(crate) async fn join(
        api: Api,
        lobby: impl Fn(Option<RoomCode>) -> LobbyPage + Send + 'static,
        time: Time,
        downtime: Arc<Downtime>,
    ) -> anyhow::Result<Self> {
        let heartbeats = Arc::new(Heartbeats::new(time, downtime, api.connections()));
        let (here, client, mut chores) = (heartbeats.here(), &api.client, JoinSet::new());
        chores.spawn(listen(client.subscribe(HEARTBEATS).await?, api.clone(), heartbeats.clone()));
        let lobby = move |after| ready(lobby(after));
        chores.spawn(give_pages(client.subscribe(LOBBIES).await?, client.clone(), here, lobby));
        chores.spawn(beat(api.clone(), heartbeats.clone()));
        sleep(JOINING).await;
        tracing::info!(node = %here, others = heartbeats.alive().len(), "joined the cluster");
        Ok(Self { api: api.limited_to(MATCH_CALLS_AT_ONCE), heartbeats, _chores: chores })
    }

    /// The other nodes' pages. A list that lacks one node's rooms is better than none.
    async fn pages<P: DeserializeOwned>(
        &self,
        subject: &'static str,
        after: Option<RoomCode>,
    ) -> Vec<P> {
        let mut pages = Vec::new();
        let _ = timeout(PAGE_PATIENCE, self.gather(subject, after, &mut pages)).await;
        pages
    }

    async fn gather<P: DeserializeOwned>(
        &self,
        subject: &'static str,
        after: Option<RoomCode>,
        pages: &mut Vec<P>,
    ) -> anyhow::Result<()> {
        let mut awaited = self.heartbeats.alive();
        let inbox = self.api.client.new_inbox();
        let mut reports = self.api.client.subscribe(inbox.clone()).await?;
        self.api.client.publish_with_reply(subject, inbox, json(&after)).await?;
        while !awaited.is_empty()
            && let Some(message) = reports.next().await
        {
            if let Ok(NodePage { node, page }) = serde_json::from_slice(&message.payload)
                && awaited.remove(&node)
            {
                pages.push(page);
            }
        }
        Ok(())
    }

    async fn try_waiting_room(
        &self,
        subject: &str,
        spent: Option<RoomCode>,
        fresh: RoomCode,
    ) -> anyhow::Result<RoomCode> {
        let last = self.api.last(MATCH_STREAM, subject).await?;
        let current = last.as_ref().and_then(|last| serde_json::from_slice(&last.payload).ok());
        if let Some(room) = current.filter(|_| current != spent) {
            return Ok(room);
        }
        self.api
            .append(subject.to_owned(), last.map_or(0, |last| last.offset), json(&fresh))
            .await?;
        Ok(fresh)
    }
}

async fn beat(api: Api, heartbeats: Arc<Heartbeats>) {
    loop {
        if api.is_connected() {
            // A lost heartbeat is what the next one is for.
            let _ = api.client.publish(HEARTBEATS, json(&heartbeats.next())).await;
        }
        sleep(BEAT_EVERY).await;
    }
}

async fn listen(mut messages: Subscriber, api: Api, heartbeats: Arc<Heartbeats>) {
    while let Some(message) = messages.next().await {
        if let Ok(heartbeat) = serde_json::from_slice(&message.payload) {
            heartbeats.note(heartbeat, api.connections());
        }
    }
}

/// Answers each request with the page of this node's that follows the code in it.
async fn give_pages<P: Serialize, F: Future<Output = P>>(
    mut requests: Subscriber,
    client: Client,
    node: NodeId,
    page_after: impl Fn(Option<RoomCode>) -> F,
) {
    while let Some(request) = requests.next().await {
        if let (Some(inbox), Ok(after)) = (request.reply, serde_json::from_slice(&request.payload))
        {
            let answer = json(&NodePage { node, page: page_after(after).await });
            // The node that asked goes on without an answer.
            let _ = client.publish(inbox, answer).await;
        }
    }
}

#[async_trait]
impl Peers for NatsPeers {
    fn here(&self) -> Option<NodeId> {
        Some(self.heartbeats.here())
    }

    fn awake_since(&self) -> Option<Timestamp> {
        self.heartbeats.awake_since()
    }

    fn silence(&self, node: NodeId) -> Duration {
        self.heartbeats.silence(node, self.api.connections())
    }

    fn missing_since(&self, node: NodeId) -> Option<Timestamp> {
        self.heartbeats.missing_since(node)
    }

    fn downtime(&self, node: NodeId, period: &Span) -> Spans {
        self.heartbeats.downtime(node, period)
    }

    async fn lobbies(&self, after: Option<RoomCode>) -> Vec<LobbyPage> {
        self.pages(LOBBIES, after).await
    }

    fn alive(&self) -> HashSet<NodeId> {
        self.heartbeats.alive()
    }

    fn losses(&self) -> u64 {
        self.heartbeats.losses()
    }

    async fn room_reports(&self, after: Option<RoomCode>) -> Vec<RoomReportsPage> {
        self.pages(ROOM_REPORTS, after).await
    }

    async fn give_room_reports(&self, page: &Pager<'_>) {
        let client = self.api.client.clone();
        match client.subscribe(ROOM_REPORTS).await {
            Ok(requests) => give_pages(requests, client, self.heartbeats.here(), page).await,
            Err(error) => tracing::error!("other nodes cannot list this one's rooms: {error}"),
        }
    }

    /// A subject for each set of rules names its room, and is changed by a conditional append. So
    /// nodes agree on one room, and nobody ever has to be moved.
    async fn waiting_room(
        &self,
        rules: &Rules,
        spent: Option<RoomCode>,
        fresh: RoomCode,
    ) -> anyhow::Result<RoomCode> {
        let subject = match_subject(&hex::encode(Sha256::digest(json(rules))));
        let deadline = Instant::now() + MATCH_PATIENCE;
        loop {
            match self.try_waiting_room(&subject, spent, fresh).await {
                Ok(room) => return Ok(room),
                Err(error) if Instant::now() > deadline || !self.api.is_connected() => bail!(error),
                Err(_) => sleep(MATCH_PAUSE).await,
            }
        }
    }
}
