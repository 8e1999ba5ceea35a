//! A room's latest chat messages, and who may read them.
//!
//! Anyone who has a room's code may read its chat, unless the lobby gave the code out as a seek. There, a player
//! reads what has been said since they took their seat. Everyone else gets each `said` event with no text, so that
//! the events' numbers have no gap.

use inarow_protocol::{ChatLine, Event, RoomEvent, Seat, Seq};

use super::Table;
use super::seats::Account;

/// How the JSON of a `said` event begins.
pub(super) const SAID_PREFIX: &[u8] = br#"{"type":"said""#;

/// A chat message in a room's state.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct ChatEntry {
    pub(super) line: ChatLine,
    /// Kept so that erasing a player can remove their messages.
    pub(super) author: Account,
    pub(super) seq: Seq,
}

impl Table {
    /// Whether only the room's players may read its chat.
    pub(crate) fn has_private_chat(&self) -> bool {
        self.seek
    }

    /// The last event whose chat is hidden from the client in `seat`, which is `None` for a spectator.
    pub(crate) fn chat_hidden_through(&self, seat: Option<Seat>) -> Seq {
        if !self.has_private_chat() {
            return Seq(0);
        }
        seat.and_then(|seat| self.seats.get(seat)).map_or(self.seq, |reader| reader.seated_by)
    }

    /// The latest messages that the client in `seat` may read. `seat` is `None` for a spectator.
    pub(crate) fn chat_for(&self, seat: Option<Seat>) -> Vec<ChatLine> {
        let hidden_through = self.chat_hidden_through(seat);
        let readable = self.chat.iter().filter(|entry| entry.seq > hidden_through);
        readable.map(|entry| entry.line.clone()).collect()
    }
}

/// Given the JSON of a `said` event, returns it with an empty `text`. Returns `None` for any other event.
pub(crate) fn without_text(json: &[u8]) -> Option<Vec<u8>> {
    let said = json.starts_with(SAID_PREFIX).then_some(json)?;
    let mut event: RoomEvent = serde_json::from_slice(said).ok()?;
    let Event::Said { text, .. } = &mut event.event else { return None };
    text.clear();
    Some(serde_json::to_vec(&event).expect("an event is valid JSON"))
}
