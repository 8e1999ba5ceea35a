//! A room's whole state for a client, with a large game's marks split into pages.

use bytes::Bytes;
use inarow_engine::Game;
use inarow_protocol::{Mark, Seq, State, Timestamp};

use crate::wire::frame;

/// The most marks in a `joined` message, and in each `moves` message that follows it.
pub(super) const PAGE_MARKS: usize = 2000;
const MOVES_JSON_PREFIX: &[u8] = br#"{"type":"moves","moves":"#;

pub(crate) struct Snapshot {
    pub(crate) seq: Seq,
    pub(crate) at: Timestamp,
    /// The room's state, which includes only the first `PAGE_MARKS` marks.
    pub(crate) state: State,
    /// The marks that did not fit in `state`, as encoded `moves` messages.
    pub(crate) pages: Vec<Page>,
}

/// One `moves` message, holding part of a large game's list of moves.
#[derive(Clone)]
pub(crate) struct Page {
    /// The page's marks, encoded as a complete `moves` message.
    pub(crate) frame: Bytes,
    list_bytes: usize,
}

impl Page {
    fn new(game: &Game, page_number: usize) -> Self {
        let marks: Vec<Mark> = game.marks_from(page_number * PAGE_MARKS).take(PAGE_MARKS).collect();
        let list = serde_json::to_vec(&marks).expect("marks are valid JSON");
        Self { frame: frame::text(&[MOVES_JSON_PREFIX, &list, b"}"]), list_bytes: list.len() }
    }

    /// The page's marks as comma-separated JSON, without the enclosing square brackets.
    pub(crate) fn marks(&self) -> Bytes {
        let list_end = self.frame.len() - 1;
        self.frame.slice(list_end - self.list_bytes + 1..list_end - 1)
    }
}

/// A cache of a game's full pages of marks, except the first page. Each page is encoded once and shared,
/// so many clients can join a huge game without the server encoding or copying its marks for each client.
#[derive(Default)]
pub(super) struct Pages(Vec<Page>);

impl Pages {
    /// Returns every page of marks except the first page, which is sent as part of the room's state.
    pub(super) async fn after_first(&mut self, game: &Game) -> Vec<Page> {
        for number in self.0.len() + 1..game.mark_count() / PAGE_MARKS {
            self.0.push(Page::new(game, number));
            tokio::task::yield_now().await;
        }
        let mut pages = self.0.clone();
        if game.mark_count() > (pages.len() + 1) * PAGE_MARKS {
            pages.push(Page::new(game, pages.len() + 1));
        }
        pages
    }

    /// Drops cached pages that include marks no longer on the board. Call this after every event.
    pub(super) fn trim(&mut self, game: &Game) {
        self.0.truncate((game.mark_count() / PAGE_MARKS).saturating_sub(1));
    }

    pub(super) fn memory_bytes(&self) -> usize {
        self.0.len() * self.0.last().map_or(0, |page| page.frame.len())
    }
}
