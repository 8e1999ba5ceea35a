//! Hides the data of erased players, both in events read from the log and in a loaded room's state.
//!
//! An erased player's seat shows [`ERASED_NAME`] and no id, and the player's chat messages are empty. Events
//! keep their numbers, so a redacted log replays like any other log.

use std::sync::Arc;

use inarow_protocol::{Event, PlayerId, Seat, Seq, Timestamp};

use super::chat::SAID_PREFIX;
use super::seats::{Account, SeatSet};
use super::stored::{self, StoredEvent};
use super::{Context, Invitee, Table};

pub(crate) const ERASED_NAME: &str = "Deleted player";

/// The prefixes of the log lines that redaction must parse: events that can contain a player's name, id
/// or chat, and `unseated`, which shows that an erased player no longer has the seat.
const REDACTED_TYPES: [&[u8]; 4] =
    [br#"{"type":"created""#, br#"{"type":"seated""#, br#"{"type":"unseated""#, SAID_PREFIX];
const PLAYER_ID_PREFIX: &str = r#""player":""#;

/// Removes erased players' data from one room's events, which must be passed in order from the first. `E`
/// takes a player and the time when they took their seat, and returns whether to hide them.
pub(crate) struct Redactor<E> {
    is_erased: E,
    seats: SeatSet,
}

impl<E: Fn(&PlayerId, Timestamp) -> bool> Redactor<E> {
    pub(crate) fn new(is_erased: E) -> Self {
        Self { is_erased, seats: SeatSet::default() }
    }

    /// Removes any erased player's name, id or chat message from one event.
    pub(crate) fn redact(&mut self, stored: &mut StoredEvent) {
        let at = stored.at().steady;
        let is_erased =
            |player: &Option<_>| player.as_ref().is_some_and(|it| (self.is_erased)(it, at));
        let StoredEvent { public, private } = stored;
        match &mut public.event {
            Event::Created { .. } => {
                let hosting = private.hosting.as_mut().map(Arc::make_mut);
                for invitee in hosting.into_iter().flat_map(|hosting| &mut hosting.seats) {
                    if let Invitee::Person { name, player, .. } = invitee
                        && is_erased(player)
                    {
                        *name = Some(ERASED_NAME.into());
                        *player = None;
                    }
                }
            }
            // A reserved seat gets a second `seated` event for the same person, which is redacted too.
            Event::Seated { seat, name, player, .. }
                if private.erased || self.seats.contains(*seat) || is_erased(player) =>
            {
                self.seats.insert(*seat);
                *name = ERASED_NAME.into();
                *player = None;
                private.erased = true;
            }
            Event::Unseated { seat, reserved: false, .. } => self.seats.remove(*seat),
            Event::Said { seat, text, author, player, .. } if self.seats.contains(*seat) => {
                text.clear();
                *author = Some(ERASED_NAME.into());
                *player = None;
            }
            _ => {}
        }
    }

    /// Returns the log text with erased players' names, ids and chat removed, or `None` if it has none.
    pub(crate) fn redact_all_in(&mut self, lines: &[u8]) -> Option<Vec<u8>> {
        self.redact_log(lines, |_| true)
    }

    /// Returns the log text with only erased players' chat removed, or `None` if nothing needs removing.
    pub(crate) fn redact_chat_in(&mut self, lines: &[u8]) -> Option<Vec<u8>> {
        self.redact_log(lines, |event| matches!(event, Event::Said { .. }))
    }

    fn redact_log(&mut self, lines: &[u8], should_redact: fn(&Event) -> bool) -> Option<Vec<u8>> {
        stored::replace_lines(lines, |line| {
            let may_change = REDACTED_TYPES.iter().any(|start| line.starts_with(start));
            let read = may_change.then(|| StoredEvent::read(line).ok())??;
            let mut event = read.clone();
            self.redact(&mut event);
            (event != read && should_redact(&event.public.event)).then_some(event)
        })
    }

    /// Whether any event in `lines` names an erased player. The lines may come from any part of a room's log.
    pub(crate) fn finds_player_in(&self, lines: &[u8]) -> bool {
        let field = memchr::memmem::Finder::new(PLAYER_ID_PREFIX);
        stored::lines(lines).any(|line| {
            field.find_iter(line).any(|start| {
                let id = line[start + PLAYER_ID_PREFIX.len()..].split(|byte| *byte == b'"').next();
                let player = id.and_then(|id| str::from_utf8(id).ok()?.parse().ok());
                // If the event cannot be parsed to get its time, assume that it is older than the erasure.
                let at = || StoredEvent::read(line).map_or(Timestamp(0), |it| it.at().steady);
                player.is_some_and(|it| {
                    (self.is_erased)(&it, Timestamp(0)) && (self.is_erased)(&it, at())
                })
            })
        })
    }
}

impl Table {
    /// Removes erased players' names, ids and chat, as replaying the redacted log would. Returns whether
    /// anything was removed.
    pub(crate) fn redact(&mut self, is_erased: impl Fn(&PlayerId, Timestamp) -> bool) -> bool {
        let is_erased = |account: &Account| match account {
            Account::Player { player, since } => is_erased(player, *since),
            _ => false,
        };
        let lines = self.chat.len();
        self.chat.retain(|entry| !is_erased(&entry.author));
        let mut has_changed = self.chat.len() < lines;
        for (name, account) in
            self.seats.names_and_accounts().chain(self.lineup.names_and_accounts())
        {
            if is_erased(account) {
                *name = ERASED_NAME.into();
                *account = Account::Erased;
                has_changed = true;
            }
        }
        if has_changed {
            self.redacted_through = self.seq;
        }
        has_changed
    }

    /// Notes that some player's data was erased. If anyone has left this room, its past events may now be redacted.
    pub(crate) fn note_erasure(&mut self) {
        if self.has_former_player {
            self.redacted_through = self.seq;
        }
    }

    /// The last event that may hold erased data or a replaced name. A client that missed it gets the whole state.
    pub(crate) fn redacted_through(&self) -> Seq {
        self.redacted_through
    }

    /// The seats whose players are erased.
    pub(crate) fn erased_seats(&self) -> impl Iterator<Item = Seat> {
        self.seats.taken().filter(|(_, who)| who.account == Account::Erased).map(|(seat, _)| seat)
    }

    /// The next event that removes an erased player: first a resignation from any running game, then `unseated`.
    pub(super) fn remove_erased_player(&self, context: &Context<'_>) -> Option<Event> {
        // A player who missed a hosted game's deadline forfeits instead, so that another no-show does not win.
        let mut seats = self.erased_seats().filter(|seat| !self.no_shows.contains(*seat));
        seats.find_map(|seat| self.leave(seat, context))
    }
}
