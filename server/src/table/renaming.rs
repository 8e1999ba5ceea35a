//! Shows the players of a tournament's room under the names that its organiser has given them.
//!
//! New names are not stored in the room's log. They replace the stored names whenever the room is shown.

use std::collections::HashMap;

use inarow_protocol::{Event, PlayerId, Seat};

use super::chat::ChatEntry;
use super::stored::{self, StoredEvent};
use super::{Hosting, Invitee, Table};

/// The names that an organiser has given to players.
pub(crate) type NewNames = HashMap<PlayerId, String>;

impl Table {
    /// Replaces players' names with their new ones. Returns whether anything changed.
    pub(crate) fn rename(&mut self, names: &NewNames) -> bool {
        let mut has_changed = false;
        for (name, account) in
            self.seats.names_and_accounts().chain(self.lineup.names_and_accounts())
        {
            if let Some(new) = account.player().and_then(|player| names.get(player)) {
                has_changed |= **name != **new;
                *name = new.as_str().into();
            }
        }
        for ChatEntry { line, author, .. } in &mut self.chat {
            if let Some(new) = author.player().and_then(|player| names.get(player)) {
                line.author = Some(new.clone());
            }
        }
        if has_changed {
            self.redacted_through = self.seq;
        }
        has_changed
    }
}

impl Hosting {
    /// Returns the log text of this hosted room, with players' new names. Returns `None` if nothing changes.
    pub(crate) fn rename_in(&self, lines: &[u8], names: &NewNames) -> Option<Vec<u8>> {
        let new_name = |seat: Seat| match self.seats.get(usize::from(seat.0).checked_sub(1)?)? {
            Invitee::Person { player, .. } => names.get(player.as_ref()?).cloned(),
            Invitee::Bot { .. } => None,
        };
        stored::replace_lines(lines, |line| {
            let mut stored = StoredEvent::read(line).ok()?;
            match &mut stored.public.event {
                Event::Seated { seat, name, .. } => *name = new_name(*seat)?,
                Event::Said { seat, author, .. } => *author = Some(new_name(*seat)?),
                _ => return None,
            }
            Some(stored)
        })
    }
}
