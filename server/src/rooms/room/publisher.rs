//! Keeps everything that shows a room up to date: its connections, its encoded marks, its listing in
//! the lobby, its records in the archive and the metric of waiting players.

use std::mem;
use std::sync::Arc;

use inarow_protocol::{CloseCode, Event, RoomCode, RoomEvent};

use super::audience::{Announcement, Audience};
use crate::base::usage::{LobbySlot, Usage};
use crate::rooms::services::Services;
use crate::rooms::snapshot::Pages;
use crate::table::Table;

/// About how many bytes an archived game adds to the store: a fixed part, each mark and each seat.
const RECORD_BYTES: usize = 1024;
const MARK_BYTES: usize = 12;
const SEAT_BYTES: usize = 400;

pub(super) struct Publisher {
    pub(super) audience: Audience,
    pub(super) pages: Pages,
    code: RoomCode,
    services: Arc<Services>,
    /// The address whose limit on listed rooms this room counts against, if any.
    pub(super) opener: Option<Arc<Usage>>,
    slot: Option<LobbySlot>,
    is_listed: bool,
    /// What this room has added to the gauge of waiting players.
    waiting: u8,
}

impl Publisher {
    pub(super) fn new(code: RoomCode, services: Arc<Services>, opener: Option<Arc<Usage>>) -> Self {
        Self {
            audience: Audience::default(),
            pages: Pages::default(),
            code,
            services,
            opener,
            slot: None,
            is_listed: false,
            waiting: 0,
        }
    }

    /// Updates the pages, the lobby and the archive after `event` has been applied to `table`. Call this
    /// before the event is queued.
    pub(super) fn update(&mut self, table: &Table, event: &RoomEvent) {
        self.pages.trim(table.game());
        // The ping is sent just before the event, so the lag that it measures includes no thinking time.
        if let Some(mover) = table.turn_just_begun().and_then(|seat| self.audience.holder_of(seat))
            && let Some(ping) = mover.round_trip.repeat(table.at().steady)
        {
            mover.push(ping);
        }
        if table.game_id().is_some()
            && let Some(outcome) = table.outcome(event)
        {
            let marks = outcome.moves.as_ref().map_or(0, Vec::len);
            let seats = usize::from(table.rules().players());
            self.audience.charge_players(RECORD_BYTES + marks * MARK_BYTES + seats * SEAT_BYTES);
            self.services.archive.record(self.code, table.game_details(), outcome);
        }
        match &event.event {
            Event::Moved { status, .. } if status.phase.is_playing() => {}
            Event::Said { .. } | Event::Offered { .. } | Event::Declined { .. } => {}
            _ => self.list(table),
        }
    }

    /// Queues an event that another node stored, and that has just been applied to `table`. If it
    /// gives a seat to a newer connection or frees it, the connection that holds it here is closed.
    pub(super) fn queue_foreign(&mut self, table: &Table, event: &RoomEvent, json: &[u8]) {
        match event.event {
            Event::Presence { seat, online: true, .. } | Event::Seated { seat, .. } => {
                self.audience.close_replaced(seat);
            }
            Event::Unseated { seat, reserved: false, .. } => self.audience.close_unseated(seat),
            _ => {}
        }
        self.update(table, event);
        self.audience.queue(&Announcement::new(json, None));
    }

    /// Updates the connections and the lobby after a player has been erased from `table`.
    pub(super) fn hide_erased(&mut self, table: &Table) {
        for seat in table.erased_seats() {
            self.audience.close_seat(seat, CloseCode::TryLater, "this player has been erased");
        }
        if self.is_listed {
            self.list(table);
        }
    }

    /// Counts the players who are connected here while the room's first game has yet to start.
    pub(super) fn count_waiting(&mut self, table: &Table) {
        let waiting = if table.has_started() { 0 } else { self.audience.connected().count() };
        if waiting != self.waiting {
            let change = i64::from(waiting) - i64::from(mem::replace(&mut self.waiting, waiting));
            self.services.metrics.players_waiting.inc_by(change);
        }
    }

    /// Lists a public room in the lobby if it is not there yet, as after it has been loaded.
    pub(super) fn ensure_listed(&mut self, table: &Table) {
        if !self.is_listed {
            self.list(table);
        }
    }

    fn list(&mut self, table: &Table) {
        let Some(listing) = table.listing(self.code) else { return };
        if !self.is_listed {
            self.slot = self
                .opener
                .as_ref()
                .filter(|_| !table.is_hosted())
                .and_then(Usage::take_lobby_slot);
            self.is_listed = self.slot.is_some() || table.is_hosted();
        }
        if self.is_listed {
            self.services.lobby.list(listing);
        }
    }
}

impl Drop for Publisher {
    fn drop(&mut self) {
        self.services.metrics.players_waiting.dec_by(self.waiting.into());
        if self.is_listed {
            self.services.lobby.unlist(self.code);
        }
    }
}
