//! The public rooms that are in memory. Private rooms are never listed.

use std::collections::BTreeMap;
use std::ops::Bound;

use inarow_protocol::{Listing, LobbyPage, RoomCode};
use parking_lot::RwLock;

use crate::cluster::{Cluster, LobbyQuery};

const ROOMS_PER_PAGE: usize = 50;

#[derive(Default)]
pub(crate) struct Lobby(RwLock<BTreeMap<RoomCode, Listing>>);

impl Lobby {
    /// Adds a public room to the lobby, or updates its listing.
    pub(crate) fn list(&self, listing: Listing) {
        self.0.write().insert(listing.room, listing);
    }

    pub(crate) fn unlist(&self, room: RoomCode) {
        self.0.write().remove(&room);
    }

    /// A page of this node's own rooms.
    pub(crate) fn page(&self, query: LobbyQuery) -> LobbyPage {
        let listings = self.0.read();
        match query {
            LobbyQuery::After(after) => {
                let start = after.map_or(Bound::Unbounded, Bound::Excluded);
                first_page(listings.range((start, Bound::Unbounded)).map(|(_, it)| it), false)
            }
            LobbyQuery::Live => first_page(live(listings.values()), false),
        }
    }

    /// A page of the rooms of all nodes.
    pub(crate) async fn page_of_all(
        &self,
        cluster: Option<&Cluster>,
        query: LobbyQuery,
    ) -> LobbyPage {
        let Some(cluster) = cluster else { return self.page(query) };
        let mut pages = cluster.peers.lobbies(query).await;
        pages.push(self.page(query));
        let has_more = pages.iter().any(|page| page.next.is_some());
        let listings = pages.iter().flat_map(|page| &page.rooms);
        let by_code: BTreeMap<_, _> = listings.map(|listing| (listing.room, listing)).collect();
        match query {
            LobbyQuery::After(_) => first_page(by_code.into_values(), has_more),
            LobbyQuery::Live => first_page(live(by_code.into_values()), has_more),
        }
    }
}

/// Keeps the rooms that have a person online. Puts seeks first, and then the other rooms with a free seat.
fn live<'a>(listings: impl Iterator<Item = &'a Listing>) -> impl Iterator<Item = &'a Listing> {
    let has_person = |it: &&Listing| it.seats.iter().any(|seat| seat.online && seat.bot.is_none());
    let mut live: Vec<_> = listings.filter(has_person).collect();
    live.sort_by_key(|it| (!it.seek, !it.open, !it.playing));
    live.into_iter()
}

fn first_page<'a>(mut listings: impl Iterator<Item = &'a Listing>, has_more: bool) -> LobbyPage {
    let rooms: Vec<_> = listings.by_ref().take(ROOMS_PER_PAGE).cloned().collect();
    let has_more = has_more || listings.next().is_some();
    let next = rooms.last().filter(|_| has_more).map(|last| last.room);
    LobbyPage::new(rooms, next)
}
