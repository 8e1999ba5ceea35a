//! Hiding erased players: in events as they are read from the log, and in a table that is in memory.
//!
//! An erased seat shows [`ERASED_NAME`] and no id, and its lines of chat are empty. Events keep their
//! numbers, so a log that has been redacted replays like any other.

use std::sync::Arc;

use inarow_protocol::{Event, PlayerId, Seat, Seq, Timestamp};

use super::seats::{Account, SeatSet};
use super::stored::{self, StoredEvent};
use super::{Context, Invitee, Table};

pub(crate) const ERASED_NAME: &str = "Deleted player";

/// The first bytes of the events that a redactor must parse: those that can hold a player's name, id or
/// chat, and the one that frees a seat.
const REDACTED_TYPES: [&[u8]; 4] = [
    br#"{"type":"created""#,
    br#"{"type":"seated""#,
    br#"{"type":"unseated""#,
    br#"{"type":"said""#,
];
const PLAYER_FIELD: &str = r#""player":""#;

/// Redacts one room's events, which it must be shown in order from the first. `E` tells whether a seat
/// that a player took at some time is erased.
pub(crate) struct Redactor<E> {
    is_erased: E,
    seats: SeatSet,
}

impl<E: Fn(&PlayerId, Timestamp) -> bool> Redactor<E> {
    pub(crate) fn new(is_erased: E) -> Self {
        Self { is_erased, seats: SeatSet::default() }
    }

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
            // A seat that was reserved is seated again, and is still the same person's.
            Event::Seated { seat, name, player, .. }
                if private.erased || self.seats.contains(*seat) || is_erased(player) =>
            {
                self.seats.insert(*seat);
                *name = ERASED_NAME.into();
                *player = None;
                private.erased = true;
            }
            Event::Unseated { seat, reserved: false, .. } => self.seats.remove(*seat),
            Event::Said { seat, text, author, .. } if self.seats.contains(*seat) => {
                text.clear();
                *author = Some(ERASED_NAME.into());
            }
            _ => {}
        }
    }

    /// Returns `lines` with erased players' names, ids and chat removed, or `None` if there are none.
    pub(crate) fn redact_all_in(&mut self, lines: &[u8]) -> Option<Vec<u8>> {
        self.redact_lines(lines, |_| true)
    }

    /// Returns `lines` with only erased players' chat removed, or `None` if there is none.
    pub(crate) fn redact_chat_in(&mut self, lines: &[u8]) -> Option<Vec<u8>> {
        self.redact_lines(lines, |event| matches!(event, Event::Said { .. }))
    }

    fn redact_lines(&mut self, lines: &[u8], is_wanted: fn(&Event) -> bool) -> Option<Vec<u8>> {
        let (mut redacted, mut has_changed) = (Vec::with_capacity(lines.len()), false);
        for line in stored::lines(lines) {
            let may_change = REDACTED_TYPES.iter().any(|start| line.starts_with(start));
            let changed =
                may_change.then(|| StoredEvent::read(line).ok()).flatten().and_then(|read| {
                    let mut event = read.clone();
                    self.redact(&mut event);
                    (event != read && is_wanted(&event.public.event)).then_some(event)
                });
            has_changed |= changed.is_some();
            match changed {
                Some(event) => drop(event.write(&mut redacted)),
                None => redacted.extend(line.iter().chain(b"\n")),
            }
        }
        has_changed.then_some(redacted)
    }

    /// Whether any of these events, which may be from anywhere in a room, seats an erased player.
    pub(crate) fn finds_player_in(&self, lines: &[u8]) -> bool {
        let field = memchr::memmem::Finder::new(PLAYER_FIELD);
        stored::lines(lines).any(|line| {
            field.find_iter(line).any(|start| {
                let id = line[start + PLAYER_FIELD.len()..].split(|byte| *byte == b'"').next();
                let player = id.and_then(|id| str::from_utf8(id).ok()?.parse().ok());
                // A damaged line may be of any time.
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
    /// there were any.
    pub(crate) fn redact(&mut self, is_erased: impl Fn(&PlayerId, Timestamp) -> bool) -> bool {
        let is_erased = |account: &Account| match account {
            Account::Player { player, since } => is_erased(player, *since),
            _ => false,
        };
        let lines = self.chat.len();
        self.chat.retain(|(_, author)| !is_erased(author));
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

    /// Call this after any erasure. The erased player may have left this room earlier, and still be in its log.
    pub(crate) fn note_erasure(&mut self) {
        if self.has_former_player {
            self.redacted_through = self.seq;
        }
    }

    /// The events up to this one may need redacting, so a client that missed any gets the whole state.
    pub(crate) fn redacted_through(&self) -> Seq {
        self.redacted_through
    }

    /// The seats whose players are erased.
    pub(crate) fn erased_seats(&self) -> impl Iterator<Item = Seat> {
        self.seats.taken().filter(|(_, who)| who.account == Account::Erased).map(|(seat, _)| seat)
    }

    /// The next event of making an erased player leave: they resign, and then their seat is freed.
    pub(super) fn remove_erased_player(&self, context: &Context<'_>) -> Option<Event> {
        self.erased_seats().find_map(|seat| self.leave(seat, context))
    }
}
