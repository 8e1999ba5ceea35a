//! The connections in a room.

use std::collections::{BTreeSet, HashMap};
use std::sync::Arc;

use bytes::Bytes;
use inarow_protocol::{CloseCode, Seat};
use tokio_util::task::AbortOnDropHandle;

use crate::rooms::mail::{Asker, Join, Mail};
use crate::table::{Command, SeatSet};
use crate::wire::frame;
use crate::wire::outbox::Outbox;

/// A client that missed more events than this gets the whole state instead.
pub(super) const MAX_REPLAY: usize = 512;
const MAX_ADDRESSES: usize = 100;
/// How many sockets a room writes to before other tasks get a turn.
const WRITES_PER_TURN: usize = 32;

/// An event, encoded once for all who get it.
pub(super) struct Announcement {
    event: Bytes,
    /// The connection that asked for it, and that one's copy, which has its request's id.
    answer: Option<(usize, Bytes)>,
}

impl Announcement {
    pub(super) fn new(json: &[u8], asker: Option<&Asker>) -> Self {
        let answer =
            asker.and_then(|from| Some((from.outbox.key(), frame::answer(json, from.id?))));
        Self { event: frame::text(&[json]), answer }
    }

    pub(super) fn of_frame(event: Bytes) -> Self {
        Self { event, answer: None }
    }

    fn copy_for(&self, member: &Outbox) -> &Bytes {
        match &self.answer {
            Some((asker, answer)) if *asker == member.key() => answer,
            _ => &self.event,
        }
    }
}

/// A connection that has joined, and gets nothing until the events that it missed have been read.
pub(super) struct Resuming {
    pub(super) join: Join,
    pub(super) seat: Option<Seat>,
    /// The events since it joined; `None` once there have been too many.
    pub(super) held: Option<Vec<Bytes>>,
    _reading: AbortOnDropHandle<()>,
}

impl Resuming {
    pub(super) fn new(join: Join, seat: Option<Seat>, reading: AbortOnDropHandle<()>) -> Self {
        Self { join, seat, held: Some(Vec::new()), _reading: reading }
    }

    fn outbox(&self) -> &Arc<Outbox> {
        &self.join.from.outbox
    }

    fn hold(&mut self, announcement: &Announcement) {
        self.held.take_if(|held| held.len() == MAX_REPLAY);
        self.held.iter_mut().for_each(|held| held.push(announcement.event.clone()));
    }
}

#[derive(Default)]
pub(super) struct Audience {
    players: Vec<(Seat, Arc<Outbox>)>,
    spectators: HashMap<usize, Arc<Outbox>>,
    resuming: Vec<Resuming>,
}

impl Audience {
    /// Players first, so that a crowd does not delay them.
    fn members(&self) -> impl Iterator<Item = &Arc<Outbox>> {
        self.players.iter().map(|(_, outbox)| outbox).chain(self.spectators.values())
    }

    /// Every connection that holds a seat, even if it is still resuming.
    fn seated(&self) -> impl Iterator<Item = (Seat, &Arc<Outbox>)> {
        let resuming = self.resuming.iter().filter_map(|one| Some((one.seat?, one.outbox())));
        self.players.iter().map(|(seat, outbox)| (*seat, outbox)).chain(resuming)
    }

    /// Queues an event for everyone, so that it can share a write with those after it.
    pub(super) fn queue(&mut self, announcement: &Announcement) {
        self.resuming.iter_mut().for_each(|one| one.hold(announcement));
        self.members().for_each(|member| member.push(announcement.copy_for(member).clone()));
    }

    /// Offers everyone what is queued for them, and then `last`. A write is a system call, so a
    /// crowd takes turns.
    pub(super) async fn flush(&mut self, last: Option<&Announcement>) {
        if let Some(announcement) = last {
            self.resuming.iter_mut().for_each(|one| one.hold(announcement));
        }
        for (written, outbox) in self.members().enumerate() {
            if written > 0 && written.is_multiple_of(WRITES_PER_TURN) {
                tokio::task::yield_now().await;
            }
            match last {
                Some(announcement) => outbox.send(announcement.copy_for(outbox)),
                None => outbox.flush(),
            }
        }
    }

    pub(super) fn is_empty(&self) -> bool {
        self.players.is_empty() && self.spectators.is_empty() && self.resuming.is_empty()
    }

    pub(super) fn seat_of(&self, outbox: &Outbox) -> Option<Seat> {
        self.players.iter().find(|(_, held)| held.key() == outbox.key()).map(|(seat, _)| *seat)
    }

    pub(super) fn holder_of(&self, seat: Seat) -> Option<&Arc<Outbox>> {
        self.seated().find(|(held, _)| *held == seat).map(|(_, outbox)| outbox)
    }

    /// The addresses of its players, and then of some of its spectators.
    pub(super) fn addresses(&self) -> Vec<String> {
        let mut distinct = BTreeSet::new();
        let mut members = self.members();
        while distinct.len() < MAX_ADDRESSES
            && let Some(member) = members.next()
        {
            distinct.insert(member.caller.ip);
        }
        distinct.iter().map(ToString::to_string).collect()
    }

    /// Shares the cost of a write among the players' addresses.
    pub(super) fn charge_players(&self, bytes: usize) {
        for (_, outbox) in &self.players {
            outbox.caller.usage.charge_write(bytes / self.players.len());
        }
    }

    pub(super) fn connected(&self) -> SeatSet {
        self.seated().map(|(seat, _)| seat).collect()
    }

    /// What `mail` asks of the table, given the seat that its sender holds.
    pub(super) fn command_in<'m>(&self, mail: &'m Mail) -> Command<'m> {
        match mail {
            Mail::Request { from, request, .. } => {
                Command::Act(self.seat_of(&from.outbox), request)
            }
            Mail::Bot(choice) => Command::Bot(*choice),
            Mail::Join(Join { entrance, since, asked_at, .. }) => Command::Enter {
                entrance,
                since: since.map(|since| since.seq),
                asked_at: *asked_at,
            },
            Mail::Leave { from, .. } => Command::Leave(self.seat_of(&from.outbox)),
            Mail::Resign { player, .. } => Command::Resign(player),
            Mail::Gone { outbox } => Command::Disconnect(self.seat_of(outbox)),
            Mail::Relay { .. }
            | Mail::Clocks { .. }
            | Mail::Missed { .. }
            | Mail::Inspect { .. }
            | Mail::Settle { .. }
            | Mail::Report { .. }
            | Mail::Wake
            | Mail::Unload
            | Mail::Expire => Command::Pass,
        }
    }

    pub(super) fn add_resuming(&mut self, resuming: Resuming) {
        self.resuming.push(resuming);
    }

    pub(super) fn take_resuming(&mut self, outbox: &Outbox) -> Option<Resuming> {
        let index = self.resuming.iter().position(|one| one.outbox().key() == outbox.key())?;
        let taken = self.resuming.swap_remove(index);
        self.resuming.shrink_to(2 * self.resuming.len());
        Some(taken)
    }

    pub(super) fn add(&mut self, outbox: Arc<Outbox>, seat: Option<Seat>) {
        match seat {
            Some(seat) => self.players.push((seat, outbox)),
            None => drop(self.spectators.insert(outbox.key(), outbox)),
        }
    }

    pub(super) fn remove(&mut self, outbox: &Outbox) {
        self.players.retain(|(_, held)| held.key() != outbox.key());
        self.spectators.remove(&outbox.key());
    }

    /// Closes the connection that holds `seat`, if there is one, for a newer one.
    pub(super) fn displace(&mut self, seat: Seat) {
        self.dismiss(seat, CloseCode::TakenOver, "the seat was taken over by a newer connection");
    }

    /// Closes the connection that holds `seat`, if there is one, because the seat has been freed.
    pub(super) fn evict(&mut self, seat: Seat) {
        self.dismiss(seat, CloseCode::TryLater, "the seat was freed while this node was cut off");
    }

    pub(super) fn dismiss(&mut self, seat: Seat, code: CloseCode, reason: &str) {
        self.holder_of(seat).inspect(|outbox| outbox.close(code, reason));
        self.players.retain(|(held, _)| *held != seat);
        self.resuming.retain(|one| one.seat != Some(seat));
    }

    pub(super) fn close(&self, code: CloseCode, reason: &str) {
        let all = self.members().chain(self.resuming.iter().map(Resuming::outbox));
        all.for_each(|outbox| outbox.close(code, reason));
    }
}

impl Drop for Audience {
    /// A room that ends in good order has closed its connections already, so this is for a panic.
    fn drop(&mut self) {
        self.close(CloseCode::Fault, "internal fault in this room");
    }
}
