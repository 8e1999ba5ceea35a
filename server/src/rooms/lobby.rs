//! The public rooms that are in memory. Private rooms are never listed.

use std::collections::BTreeMap;
use std::ops::Bound;

use inarow_protocol::{Listing, LobbyPage, RoomCode};
use parking_lot::RwLock;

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

    pub(crate) fn page(&self, after: Option<RoomCode>) -> LobbyPage {
        let start = after.map_or(Bound::Unbounded, Bound::Excluded);
        first_page(
            self.0.read().range((start, Bound::Unbounded)).map(|(_, room)| room.clone()),
            false,
        )
    }
}

/// Merges several nodes' lobby pages into one page. All the pages must start after the same room code.
pub(crate) fn merge(pages: Vec<LobbyPage>) -> LobbyPage {
    let has_more = pages.iter().any(|page| page.next.is_some());
    let listings = pages.into_iter().flat_map(|page| page.rooms);
    let by_code: BTreeMap<_, _> = listings.map(|listing| (listing.room, listing)).collect();
    first_page(by_code.into_values(), has_more)
}

fn first_page(mut listings: impl Iterator<Item = Listing>, has_more: bool) -> LobbyPage {
    let rooms: Vec<_> = listings.by_ref().take(ROOMS_PER_PAGE).collect();
    let has_more = has_more || listings.next().is_some();
    let next = rooms.last().filter(|_| has_more).map(|last| last.room);
    LobbyPage::new(rooms, next)
}
