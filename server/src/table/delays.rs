//! Measures how long this node has held up one room's running turn, so that no clock is charged for it.
//!
//! Downtime stops every room, but a delay affects only one: the turn was announced late, the move waited
//! in the mailbox, or there was no memory for the move or for loading the room.

use std::time::Duration;

use inarow_protocol::{Request, Seat, Seq, Timestamp};

use super::Table;
use super::stored::NodeId;
use crate::base::spans::{Span, Spans, clip};

#[derive(Clone, Default)]
pub(crate) struct Delays {
    /// The event that began the turn that was delayed.
    turn: Seq,
    /// From the start of the turn until the player to move was told of it.
    unannounced: Span,
    /// The periods in which the turn's move waited in the mailbox, or was being refused.
    waiting: Spans,
    /// Since when the turn's move is being refused for lack of memory.
    refused_since: Option<Timestamp>,
    /// When the room could not be loaded. Nobody could come back, so the away grace stops for it too.
    pub(super) unloadable: Spans,
}

impl Delays {
    /// Notes that this node's clients have just been sent every event in `table`. If a turn began
    /// among them, a player at this node could not have moved until now.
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

    /// The delays of a table that has just been loaded, given the times in which it could not have been.
    pub(crate) fn on_loading(table: &Table, unloadable: &Spans) -> Self {
        let turn = table.turn_start().map_or(Seq(0), |(turn, _)| turn);
        Self {
            turn,
            unloadable: unloadable.within(&(table.at.steady..Timestamp(u64::MAX))),
            ..Self::default()
        }
    }

    /// Notes that `request` has waited since it was `received`. Only a legal move or choice
    /// counts, or a player could stop their clock by sending nonsense.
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

    /// Notes that there is memory for a move again.
    pub(crate) fn note_enough_memory(&mut self, now: Timestamp) {
        self.waiting.extend(self.refused_since.take().map(|since| since..now));
    }

    pub(crate) fn is_refusing(&self) -> bool {
        self.refused_since.is_some()
    }

    /// How long moves have been refused in the turn that began with event `turn`.
    pub(super) fn refused_for(&self, turn: Seq, now: Timestamp) -> Duration {
        self.refused_since.filter(|_| turn == self.turn).map_or(Duration::ZERO, |at| now.since(at))
    }

    /// Adds to `excused` the delays within `period` of the turn that began with event `turn`.
    pub(super) fn add_to(&self, excused: &mut Spans, turn: Seq, period: &Span) {
        if turn == self.turn {
            excused.add(clip(&self.unannounced, period));
            excused.extend(self.waiting.within(period));
            excused.extend(self.refused_since.map(|since| since.max(period.start)..period.end));
        }
    }
}
