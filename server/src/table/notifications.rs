//! Decides which events call an absent player back to the room with a push message.

use inarow_protocol::http::PushCause;
use inarow_protocol::{Event, PlayerId, Seat, Timestamp};

use super::Table;
use super::context::MAX_FAILOVER;
use super::seats::Presence;
use crate::base::time::earlier;

impl Table {
    /// The seat whose player must move now. `None` while a start position is being placed.
    pub(crate) fn seat_to_move(&self) -> Option<Seat> {
        self.phase.turn().filter(|_| self.next_start_cell().is_none())
    }

    /// The player to notify of `event`, which must be the last event applied, and why.
    ///
    /// If the connection of the seat to move has just been lost, `silent_since` is when it was last heard from.
    pub(crate) fn notification(
        &self,
        event: &Event,
        silent_since: Option<Timestamp>,
    ) -> Option<(&PlayerId, PushCause)> {
        let (seat, cause) = match *event {
            Event::Seated { seat, .. } if self.is_opening_tournament_game() => {
                (seat, PushCause::Round)
            }
            Event::Unseated { seat, invited: true, .. } => (seat, PushCause::Challenge),
            // A phone that has gone to sleep seems connected for a while, but does not show the turn.
            Event::Presence { seat, online: false, .. } if self.awaited_seat() == Some(seat) => {
                let last_heard = silent_since.or_else(|| self.node_lost_at(seat))?;
                (last_heard <= self.turn_began.1).then_some((seat, PushCause::Turn))?
            }
            // The players of a tournament's game have been called already, when its room opened.
            Event::Started { .. } if self.tournament().is_some() => return None,
            _ if self.turn_began.0 == self.seq => (self.awaited_seat()?, PushCause::Turn),
            _ => return None,
        };
        Some((self.player_in(seat)?, cause))
    }

    /// Whether the room's last event is one of those that seat a tournament game's players as the room opens.
    fn is_opening_tournament_game(&self) -> bool {
        self.tournament().is_some() && self.seq.0 <= 1 + u64::from(self.rules().players())
    }

    /// If the player in `seat` is offline because their node failed, when that node was last heard from.
    fn node_lost_at(&self, seat: Seat) -> Option<Timestamp> {
        let Presence::Offline { excused_until, .. } = self.seats.get(seat)?.presence()? else {
            return None;
        };
        Some(earlier(excused_until?, MAX_FAILOVER))
    }

    /// The seat to move, if its player is offline and the game allows time to come back.
    fn awaited_seat(&self) -> Option<Seat> {
        let seat = self.seat_to_move()?;
        let rules = self.rules();
        (self.seats.get(seat)?.is_offline() && (rules.clock().is_none() || rules.is_slow()))
            .then_some(seat)
    }
}
