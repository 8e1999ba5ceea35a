//! Sends the lobby and a player's own lists to the connections that subscribe, so that no page has to poll.

use std::sync::Arc;
use std::time::Duration;

use bytes::Bytes;
use futures::future::OptionFuture;
use inarow_protocol::PlayerId;
use inarow_protocol::http::LiveList;
use serde::Serialize;
use tokio::sync::{Notify, watch};
use tokio::time::sleep;
use tokio_util::task::AbortOnDropHandle;

use crate::cluster::LobbyQuery;
use crate::league::{League, PlayerLists, Viewer};
use crate::rooms::Services;
use crate::settings::limits::Switch;
use crate::wire::frame;
use crate::wire::outbox::Outbox;

/// The shortest time between two lists of one type.
const MIN_INTERVAL: Duration = Duration::from_millis(500);
/// A long list is sent less often, so that it takes no more than this of a connection.
const BYTES_PER_SECOND: f64 = 8192.0;
/// The most JSON of each kind of item in one list, which keeps the message within the size of a frame.
const MAX_ITEMS_BYTES: usize = 100 * 1024;
/// The wait before a changed list is read, in which related changes arrive and the store's replicas catch up.
const SETTLING_DELAY: Duration = Duration::from_millis(50);
const RETRY_DELAY: Duration = Duration::from_secs(2);
/// Reading a player's lists counts as this many times their size against the address's download limit.
const READ_COST: usize = 16;

/// The lobby's latest message, which one task builds for all the subscribers at this node.
#[derive(Default)]
pub(crate) struct LiveLobby {
    /// `None` while nobody subscribes.
    frame: watch::Sender<Option<Bytes>>,
    has_new_subscriber: Notify,
}

impl LiveLobby {
    /// Reads the lobby again and again, for as long as anyone subscribes. Returns only if the lobby is off.
    pub(crate) async fn run(&self, league: &League, services: &Services, lobby: Switch) {
        if lobby == Switch::Off {
            let empty = LiveList::Lobby { rooms: &[], more: false, tournaments: &[] };
            return drop(self.frame.send_replace(Some(encode(&empty))));
        }
        let (cluster, mut tournaments) = (services.cluster.as_deref(), Vec::new());
        loop {
            self.has_new_subscriber.notified().await;
            while !self.frame.is_closed() {
                // While the index cannot answer, the rooms are sent with the tournaments that were last read.
                if league.index.is_ready()
                    && let Ok(read) = league.tournaments(Viewer::Anyone, None).await
                {
                    tournaments = read.tournaments;
                }
                let page = services.lobby.page_of_all(cluster, LobbyQuery::Live).await;
                let rooms = as_many_as_fit(&page.rooms);
                let more = page.next.is_some() || rooms.len() < page.rooms.len();
                let new = encode(&LiveList::Lobby {
                    rooms,
                    more,
                    tournaments: as_many_as_fit(&tournaments),
                });
                self.frame.send_if_modified(|old| old.replace(new.clone()).as_ref() != Some(&new));
                sleep(MIN_INTERVAL).await;
            }
            self.frame.send_replace(None);
        }
    }

    pub(super) fn subscribe(&self) -> watch::Receiver<Option<Bytes>> {
        let frames = self.frame.subscribe();
        self.has_new_subscriber.notify_one();
        frames
    }
}

/// Starts sending a connection the lobby and a player's lists, until the returned handle is dropped.
pub(super) fn start(
    outbox: Arc<Outbox>,
    league: &League,
    lobby: Option<watch::Receiver<Option<Bytes>>>,
    player: Option<PlayerId>,
) -> AbortOnDropHandle<()> {
    let lists = player.map(|player| PlayerLists::new(league.clone(), player));
    AbortOnDropHandle::new(tokio::spawn(async move {
        let lobby = OptionFuture::from(lobby.map(|frames| send_lobby(&outbox, frames)));
        let own = OptionFuture::from(lists.map(|lists| send_own_lists(&outbox, lists)));
        tokio::join!(lobby, own);
    }))
}

async fn send_lobby(outbox: &Outbox, mut frames: watch::Receiver<Option<Bytes>>) {
    frames.mark_changed();
    while frames.changed().await.is_ok() {
        let latest = frames.borrow_and_update().clone();
        if let Some(frame) = latest {
            send_and_pause(outbox, &frame).await;
        }
    }
}

async fn send_own_lists(outbox: &Outbox, mut lists: PlayerLists) {
    let (usage, mut sent) = (&outbox.caller.usage, Bytes::new());
    loop {
        while lists.refresh(usage).await.is_err() {
            sleep(RETRY_DELAY).await;
        }
        let (rooms, tournaments) =
            (as_many_as_fit(&lists.rooms), as_many_as_fit(&lists.tournaments));
        let frame = encode(&LiveList::Mine { rooms, tournaments });
        let pause = usage.count_download(READ_COST * frame.len());
        if frame != sent {
            send_and_pause(outbox, &frame).await;
            sent = frame;
        }
        sleep(pause).await;
        lists.changed().await;
        sleep(SETTLING_DELAY).await;
    }
}

async fn send_and_pause(outbox: &Outbox, frame: &Bytes) {
    outbox.send(frame);
    let for_size = Duration::from_secs_f64(frame.len() as f64 / BYTES_PER_SECOND);
    sleep(outbox.caller.usage.count_download(frame.len()).max(for_size).max(MIN_INTERVAL)).await;
}

fn encode(list: &LiveList<'_>) -> Bytes {
    frame::text(&[&serde_json::to_vec(list).expect("a list is valid JSON")])
}

fn as_many_as_fit<T: Serialize>(items: &[T]) -> &[T] {
    let mut bytes = 0;
    let fits = |item: &&T| {
        bytes += serde_json::to_vec(item).expect("a list is valid JSON").len();
        bytes <= MAX_ITEMS_BYTES
    };
    &items[..items.iter().take_while(fits).count()]
}
