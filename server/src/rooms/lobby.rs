//! The public rooms that are in memory. Private rooms are never listed.

use std::collections::{BTreeMap, HashMap};
use std::ops::Bound;

use inarow_protocol::{Listing, LobbyPage, RoomCode};
use parking_lot::RwLock;

use crate::cluster::{Cluster, LobbyQuery};

const ROOMS_PER_PAGE: usize = 50;
/// The live lobby is a single page, so it shows only this many of one address's rooms at this node.
const LIVE_ROOMS_PER_ADDRESS: usize = 15;

#[derive(Default)]
pub(crate) struct Lobby {
    /// Each listing, with the key of the address whose share of the live lobby it takes, if any.
    listings: RwLock<BTreeMap<RoomCode, (Listing, Option<usize>)>>,
}

impl Lobby {
    /// Adds a room to the lobby, or updates its listing.
    pub(crate) fn list(&self, listing: Listing, address: Option<usize>) {
        self.listings.write().insert(listing.room, (listing, address));
    }

    pub(crate) fn unlist(&self, room: RoomCode) {
        self.listings.write().remove(&room);
    }

    /// A page of this node's own rooms.
    pub(crate) fn page(&self, query: LobbyQuery) -> LobbyPage {
        let listings = self.listings.read();
        if let LobbyQuery::After(after) = query {
            let start = after.map_or(Bound::Unbounded, Bound::Excluded);
            return first_page(
                listings.range((start, Bound::Unbounded)).map(|(_, it)| &it.0),
                false,
            );
        }
        let mut live = Vec::from_iter(listings.values().filter(|(listing, _)| is_live(listing)));
        live.sort_by_key(|(listing, _)| rank(listing));
        let (mut counts, all) = (HashMap::<_, usize>::new(), live.len());
        live.retain(|(_, address)| {
            let count = counts.entry(*address).or_default();
            *count += 1;
            address.is_none() || *count <= LIVE_ROOMS_PER_ADDRESS
        });
        first_page(live.iter().map(|(listing, _)| listing), live.len() < all)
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
        let mut merged = Vec::from_iter(by_code.into_values());
        if let LobbyQuery::Live = query {
            merged.sort_by_key(|listing| rank(listing));
        }
        first_page(merged.into_iter(), has_more)
    }
}

fn is_live(listing: &Listing) -> bool {
    listing.seats.iter().any(|seat| seat.online && seat.bot.is_none())
}

/// Puts seeks first, then the other rooms with a free seat, and then running games.
fn rank(listing: &Listing) -> impl Ord + use<> {
    (!listing.seek, !listing.open, !listing.playing)
}

fn first_page<'a>(mut listings: impl Iterator<Item = &'a Listing>, has_more: bool) -> LobbyPage {
    let rooms: Vec<_> = listings.by_ref().take(ROOMS_PER_PAGE).cloned().collect();
    let has_more = has_more || listings.next().is_some();
    let next = rooms.last().filter(|_| has_more).map(|last| last.room);
    LobbyPage::new(rooms, next)
}

#[cfg(test)]
mod tests {
    use inarow_protocol::{Rules, Seat, SeatState, Side};

    use super::*;

    #[test]
    fn one_address_cannot_fill_the_live_lobby() {
        let lobby = Lobby::default();
        for number in 0..=100 {
            let mut listing = Listing::new(RoomCode::new(0, number), Rules::default());
            listing.seats.push(SeatState::new(Seat(1), Side(1), "Ann".into()));
            listing.seek = number < 100;
            lobby.list(listing, Some(usize::from(number < 100)));
        }
        let page = lobby.page(LobbyQuery::Live);
        assert_eq!(page.rooms.len(), LIVE_ROOMS_PER_ADDRESS + 1);
        assert_eq!(page.next, Some(RoomCode::new(0, 100)));
    }
}
