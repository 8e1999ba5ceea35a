//! Carries heartbeats and requests between nodes over NATS.

use std::future::ready;
use std::sync::Arc;
use std::time::Duration;

use async_nats::{Client, Subscriber};
use async_trait::async_trait;
use backon::{ConstantBuilder, Retryable};
use futures::StreamExt;
use inarow_protocol::http::RoomReportsPage;
use inarow_protocol::{LobbyPage, PlayerId, RoomCode, Rules};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};
use tokio::sync::mpsc;
use tokio::task::JoinSet;
use tokio::time::{Instant, sleep, timeout};

use super::heartbeats::{HEARTBEAT_INTERVAL, Heartbeats};
use super::{Cluster, LobbyQuery, Peers, ReportPager};
use crate::base::downtime::Downtime;
use crate::base::time::Time;
use crate::store::JOIN_DELAY;
use crate::store::nats::{Api, MATCH_STREAM, match_subject};
use crate::table::stored::NodeId;

const HEARTBEAT_SUBJECT: &str = "inarow.nodes";
const LOBBY_SUBJECT: &str = "inarow.lobby";
const ROOM_REPORTS_SUBJECT: &str = "inarow.rooms";
const CHANGES_SUBJECT: &str = "inarow.changes";
/// The most players whose changes wait to be announced. Further changes are dropped.
const MAX_UNSENT_CHANGES: usize = 4096;
/// How long to wait for the other live nodes to return their pages of the lobby or of room reports.
const PAGE_TIMEOUT: Duration = Duration::from_millis(500);
/// How long nodes keep trying to agree on a room for matchmaking. This outlasts a NATS leader election.
const MATCHMAKING_TIMEOUT: Duration = Duration::from_secs(15);
const MATCHMAKING_RETRY_DELAY: Duration = Duration::from_millis(20);
const MAX_CONCURRENT_MATCHMAKING_CALLS: usize = 32;

/// One node's reply to a request for a page of the lobby or of room reports.
#[derive(Serialize, Deserialize)]
struct NodePage<P> {
    node: NodeId,
    page: P,
}

struct NatsPeers {
    api: Api,
    heartbeats: Arc<Heartbeats>,
    changes: mpsc::Sender<PlayerId>,
}

fn to_json_bytes(value: &impl Serialize) -> bytes::Bytes {
    serde_json::to_vec(value).expect("messages between nodes are valid JSON").into()
}

/// Joins the cluster. `lobby` is called when another node asks for a page of this node's public rooms.
pub(crate) async fn join(
    api: Api,
    lobby: impl Fn(LobbyQuery) -> LobbyPage + Send + 'static,
    time: Time,
    downtime: Arc<Downtime>,
) -> anyhow::Result<Cluster> {
    let connected = api.clone();
    let heartbeats = Arc::new(Heartbeats::new(time, downtime, move || connected.connections()));
    let (node, client, mut tasks) = (heartbeats.this_node(), &api.client, JoinSet::new());
    tasks.spawn(receive_heartbeats(client.subscribe(HEARTBEAT_SUBJECT).await?, heartbeats.clone()));
    let lobby = move |query| ready(lobby(query));
    tasks.spawn(serve_pages(client.subscribe(LOBBY_SUBJECT).await?, client.clone(), node, lobby));
    tasks.spawn(send_heartbeats(api.clone(), heartbeats.clone()));
    let (changes, unsent) = mpsc::channel(MAX_UNSENT_CHANGES);
    tasks.spawn(send_changes(client.clone(), unsent));
    sleep(JOIN_DELAY).await;
    tracing::info!(%node, others = heartbeats.alive().len(), "joined the cluster");
    let api = api.limited_to(MAX_CONCURRENT_MATCHMAKING_CALLS);
    let peers = Box::new(NatsPeers { api, heartbeats: heartbeats.clone(), changes });
    Ok(Cluster { heartbeats, peers, _tasks: tasks })
}

async fn send_heartbeats(api: Api, heartbeats: Arc<Heartbeats>) {
    loop {
        if api.is_connected() {
            // A heartbeat that fails needs no retry, since the next one follows soon.
            let _ = api.client.publish(HEARTBEAT_SUBJECT, to_json_bytes(&heartbeats.next())).await;
        }
        sleep(HEARTBEAT_INTERVAL).await;
    }
}

async fn receive_heartbeats(mut messages: Subscriber, heartbeats: Arc<Heartbeats>) {
    while let Some(message) = messages.next().await {
        if let Ok(heartbeat) = serde_json::from_slice(&message.payload) {
            heartbeats.receive(heartbeat);
        }
    }
}

async fn send_changes(client: Client, mut unsent: mpsc::Receiver<PlayerId>) {
    let mut players = Vec::new();
    while unsent.recv_many(&mut players, MAX_UNSENT_CHANGES).await > 0 {
        // A failure is ignored. A list that misses a change is right again after its next one.
        let _ = client.publish(CHANGES_SUBJECT, to_json_bytes(&players)).await;
        players.clear();
    }
}

/// Answers other nodes' requests for a page of this node's rooms. Each request says which page.
async fn serve_pages<Q: DeserializeOwned, P: Serialize, F: Future<Output = P>>(
    mut requests: Subscriber,
    client: Client,
    node: NodeId,
    page_for: impl Fn(Q) -> F,
) {
    while let Some(request) = requests.next().await {
        if let (Some(inbox), Ok(query)) = (request.reply, serde_json::from_slice(&request.payload))
        {
            let answer = to_json_bytes(&NodePage { node, page: page_for(query).await });
            // A failure is ignored, because the requesting node times out and continues without this page.
            let _ = client.publish(inbox, answer).await;
        }
    }
}

impl NatsPeers {
    /// Asks each other node for a page of its rooms. A node that does not answer in time is left out.
    async fn pages<P: DeserializeOwned>(
        &self,
        subject: &'static str,
        query: impl Serialize,
    ) -> Vec<P> {
        let (mut pages, mut awaited) = (Vec::new(), self.heartbeats.alive());
        let query = to_json_bytes(&query);
        let gather = async {
            let inbox = self.api.client.new_inbox();
            let mut answers = self.api.client.subscribe(inbox.clone()).await?;
            self.api.client.publish_with_reply(subject, inbox, query).await?;
            while !awaited.is_empty()
                && let Some(answer) = answers.next().await
            {
                if let Ok(NodePage { node, page }) = serde_json::from_slice(&answer.payload)
                    && awaited.remove(&node)
                {
                    pages.push(page);
                }
            }
            anyhow::Ok(())
        };
        let _ = timeout(PAGE_TIMEOUT, gather).await;
        pages
    }
}

#[async_trait]
impl Peers for NatsPeers {
    async fn lobbies(&self, query: LobbyQuery) -> Vec<LobbyPage> {
        self.pages(LOBBY_SUBJECT, query).await
    }

    fn announce_change(&self, player: &PlayerId) {
        let _ = self.changes.try_send(player.clone());
    }

    async fn receive_changes(&self, on_change: &(dyn for<'a> Fn(&'a PlayerId) + Sync)) {
        let mut messages = match self.api.client.subscribe(CHANGES_SUBJECT).await {
            Ok(messages) => messages,
            Err(error) => return tracing::error!("cannot hear of other nodes' moves: {error}"),
        };
        while let Some(message) = messages.next().await {
            let players: Vec<_> = serde_json::from_slice(&message.payload).unwrap_or_default();
            players.iter().for_each(on_change);
        }
    }

    async fn room_reports(&self, after: Option<RoomCode>) -> Vec<RoomReportsPage> {
        self.pages(ROOM_REPORTS_SUBJECT, after).await
    }

    async fn serve_room_reports(&self, page: &ReportPager<'_>) {
        let client = self.api.client.clone();
        match client.subscribe(ROOM_REPORTS_SUBJECT).await {
            Ok(requests) => serve_pages(requests, client, self.heartbeats.this_node(), page).await,
            Err(error) => tracing::error!("other nodes cannot list this one's rooms: {error}"),
        }
    }

    /// Each set of rules has a NATS subject whose last message names the room being filled. The subject
    /// changes only by compare-and-set, so all nodes agree on one room and no player has to be moved.
    async fn match_room(
        &self,
        rules: &Rules,
        full: Option<RoomCode>,
        new: RoomCode,
    ) -> anyhow::Result<RoomCode> {
        let subject = match_subject(&hex::encode(Sha256::digest(to_json_bytes(rules))));
        let agree = || async {
            let last = self.api.last(MATCH_STREAM, &subject).await?;
            let current = last.as_ref().and_then(|last| serde_json::from_slice(&last.payload).ok());
            if let Some(room) = current.filter(|_| current != full) {
                return Ok(room);
            }
            self.api
                .append(subject.clone(), last.map_or(0, |last| last.offset), to_json_bytes(&new))
                .await?;
            Ok(new)
        };
        let deadline = Instant::now() + MATCHMAKING_TIMEOUT;
        let delays = ConstantBuilder::new().with_delay(MATCHMAKING_RETRY_DELAY).without_max_times();
        agree.retry(delays).when(|_| Instant::now() <= deadline && self.api.is_connected()).await
    }
}
