//! Ends a game from outside: by a tournament organiser's decision, or because its room is to be deleted.

use inarow_protocol::{DrawReason, Event, RetireReason, Seat};
use serde::{Deserialize, Serialize};

use super::stored::StoredEvent;
use super::{Context, Table};

/// How a game is to end, whatever its players do.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) enum Ruling {
    Abort,
    Forfeit(Seat),
    /// Aborts a game that is to be archived, and then closes the room, so that no other game can start.
    Close,
}

impl Table {
    /// The next event that carries out `ruling`, or `None` once that is done. A game that has not started
    /// is started first, because only a game that has started can have a result.
    pub(super) fn next_event_of_ruling(
        &self,
        ruling: Ruling,
        context: &Context<'_>,
    ) -> Option<StoredEvent> {
        let event = match ruling {
            _ if self.is_closed => return None,
            Ruling::Close if self.unfinished_game_id().is_none() => Event::Closed,
            _ if self.phase.is_over() => return None,
            _ if !self.has_started() => return self.start_without_waiting(context),
            _ if let Some(mark) = self.next_start_mark() => mark,
            Ruling::Abort | Ruling::Close => self.draw(DrawReason::Aborted, context),
            Ruling::Forfeit(seat) => self.retire(seat, RetireReason::Abandoned, context).ok()?,
        };
        Some(self.next_event(event, context))
    }
}
