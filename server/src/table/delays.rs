//! Measures how long this node has delayed a room's current turn, so that the time is not deducted from a clock.
//!
//! Unlike downtime, a delay affects only one room. For example, the turn was announced late, the move
//! waited in the room's mailbox, or the server had no memory to accept the move or to load the room.

use std::time::Duration;

use inarow_protocol::{Request, Seat, Seq, Timestamp};

use super::Table;
use super::stored::NodeId;
use crate::base::spans::{Span, Spans, clip};

/// The periods in which this server held up a room's current turn. They are not charged to the player's clock.
#[derive(Clone, Default)]
pub(crate) struct Delays {
    /// The number of the event that began the turn whose delays are recorded here.
    turn: Seq,
    /// The period from the start of the turn until the player to move was notified.
    unannounced: Span,
    /// The periods in which the player's move waited in the room's mailbox, or was refused for lack of memory.
    waiting: Spans,
    /// When the server began refusing this turn's move for lack of memory, if it is still refusing.
    refused_since: Option<Timestamp>,
    /// The periods in which the room could not be loaded. They also pause the grace period for reconnecting.
    pub(super) unloadable: Spans,
}

impl Delays {
    /// Notes that this node's clients have just been sent every event so far. If those events began the turn
    /// of a player at this node, the turn's time so far is not deducted, because the player did not know to move.
    pub(crate) fn note_announced(
        &mut self,
        table: &Table,
        this_node: Option<NodeId>,
        now: Timestamp,
    ) {
        if let Some((turn, began)) = table.turn_start()
            && turn != self.turn
        {
            self.unannounced = began..if table.is_mover_at(this_node) { now } else { began };
            self.turn = turn;
            self.waiting = Spans::default();
            self.refused_since = None;
        }
    }

    /// The delays of a newly loaded room. `unloadable` holds the periods with no memory to load any room.
    pub(crate) fn on_loading(table: &Table, unloadable: &Spans) -> Self {
        let turn = table.turn_start().map_or(Seq(0), |(turn, _)| turn);
        Self {
            turn,
            unloadable: unloadable.within(&(table.at.steady..Timestamp(u64::MAX))),
            ..Self::default()
        }
    }

    /// Records the time that `request` has waited since it was `received` as a delay. Only a legal move or
    /// choice of side counts, because otherwise a player could stop their clock by sending invalid requests.
    pub(crate) fn note_waiting(
        &mut self,
        table: &Table,
        (seat, request): (Seat, &Request),
        received: Timestamp,
        now: Timestamp,
    ) {
        let is_legal = || match *request {
            Request::Move { row, col, seen } => {
                table.check_move_seen(seat, seen).is_ok()
                    && table.game.preview(seat, row, col).is_ok()
            }
            Request::Choose { side, seen } => {
                table.check_move_seen(seat, seen).is_ok()
                    && table.game.preview_choose(seat, side).is_ok()
            }
            _ => false,
        };
        if received < now && is_legal() {
            self.waiting.add(received..now);
        }
    }

    /// Notes that a legal move was refused for lack of memory.
    pub(crate) fn note_refusal(&mut self, table: &Table, now: Timestamp) {
        if table.is_clock_running() {
            self.refused_since.get_or_insert(now);
        }
    }

    /// Notes that the server has enough memory to accept moves again.
    pub(crate) fn note_enough_memory(&mut self, now: Timestamp) {
        self.waiting.extend(self.refused_since.take().map(|since| since..now));
    }

    /// Whether the current turn's move is being refused because the server is low on memory.
    pub(crate) fn is_refusing(&self) -> bool {
        self.refused_since.is_some()
    }

    /// How long the server has been refusing moves for lack of memory, in the turn begun by event `turn`.
    pub(super) fn refused_for(&self, turn: Seq, now: Timestamp) -> Duration {
        self.refused_since.filter(|_| turn == self.turn).map_or(Duration::ZERO, |at| now.since(at))
    }

    /// Adds this turn's delays within `period` to `excused`, the time that is not charged to the player's clock.
    /// Does nothing unless event `turn` began the turn that the delays were recorded for.
    pub(super) fn add_to(&self, excused: &mut Spans, turn: Seq, period: &Span) {
        if turn == self.turn {
            excused.add(clip(&self.unannounced, period));
            excused.extend(self.waiting.within(period));
            excused.extend(self.refused_since.map(|since| since.max(period.start)..period.end));
        }
    }
}
