//! The connections in a room.

use std::collections::{BTreeSet, HashMap};
use std::sync::Arc;

use bytes::Bytes;
use inarow_protocol::http::SeatAddress;
use inarow_protocol::{CloseCode, Seat};
use tokio_util::task::AbortOnDropHandle;

use crate::rooms::mail::{Join, Requester};
use crate::table::{SeatSet, Table, chat};
use crate::wire::frame;
use crate::wire::outbox::Outbox;

/// A reconnecting client that missed more events than this is sent the room's whole state instead.
pub(super) const MAX_REPLAY: usize = 512;
const MAX_REPORTED_ADDRESSES: usize = 100;
/// How many sockets a room writes to before it yields to other tasks.
const WRITES_PER_YIELD: usize = 32;

/// An event, encoded once as a frame that all recipients share.
pub(super) struct Announcement {
    event: Bytes,
    /// What spectators get in place of `event`, if that is chat which only players may read.
    for_spectators: Option<Bytes>,
    /// The requesting connection's key, and a separate frame for that connection that includes the request's id.
    answer: Option<(usize, Bytes)>,
}

impl Announcement {
    pub(super) fn new(table: &Table, json: &[u8], requester: Option<&Requester>) -> Self {
        let answer =
            requester.and_then(|from| Some((from.outbox.key(), frame::answer(json, from.id?))));
        let hidden = table.has_private_chat().then(|| chat::without_text(json)).flatten();
        let for_spectators = hidden.map(|json| frame::text(&[&json]));
        Self { event: frame::text(&[json]), for_spectators, answer }
    }

    fn frame_for(&self, seat: Option<Seat>, member: &Outbox) -> &Bytes {
        match (&self.answer, &self.for_spectators) {
            (Some((key, answer)), _) if *key == member.key() => answer,
            (_, Some(hidden)) if seat.is_none() => hidden,
            _ => &self.event,
        }
    }
}

/// A reconnecting client. It is sent nothing until the events that it missed have been read from the log.
pub(super) struct Resuming {
    pub(super) join: Join,
    pub(super) seat: Option<Seat>,
    /// New events, held back until the missed events are sent. `None` if there were more than `MAX_REPLAY`.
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

    fn buffer_event(&mut self, announcement: &Announcement) {
        self.held.take_if(|held| held.len() == MAX_REPLAY);
        let frame = announcement.frame_for(self.seat, self.outbox());
        self.held.iter_mut().for_each(|held| held.push(frame.clone()));
    }
}

/// The connections in a room: its players, its spectators, and clients that are still reconnecting.
#[derive(Default)]
pub(super) struct Audience {
    players: Vec<(Seat, Arc<Outbox>)>,
    spectators: HashMap<usize, Arc<Outbox>>,
    resuming: Vec<Resuming>,
}

impl Audience {
    /// The connections to broadcast to. Players come first, so that many spectators do not delay them.
    fn members(&self) -> impl Iterator<Item = (Option<Seat>, &Arc<Outbox>)> {
        let players = self.players.iter().map(|(seat, outbox)| (Some(*seat), outbox));
        players.chain(self.spectators.values().map(|outbox| (None, outbox)))
    }

    /// Every connection that holds a seat, including those that are still waiting for missed events.
    pub(super) fn seated(&self) -> impl Iterator<Item = (Seat, &Arc<Outbox>)> {
        let resuming = self.resuming.iter().filter_map(|one| Some((one.seat?, one.outbox())));
        self.players.iter().map(|(seat, outbox)| (*seat, outbox)).chain(resuming)
    }

    /// Queues an event for every connection, so that several events can be sent in one socket write.
    pub(super) fn queue(&mut self, announcement: &Announcement) {
        self.resuming.iter_mut().for_each(|one| one.buffer_event(announcement));
        for (seat, member) in self.members() {
            member.push(announcement.frame_for(seat, member).clone());
        }
    }

    /// Queues the frame that `frame_for` makes for each player's seat, and one for all spectators. Clients that
    /// are still reconnecting get none.
    pub(super) fn queue_by_seat(&self, frame_for: impl Fn(Option<Seat>) -> Bytes) {
        self.players.iter().for_each(|(seat, player)| player.push(frame_for(Some(*seat))));
        let shared = frame_for(None);
        self.spectators.values().for_each(|spectator| spectator.push(shared.clone()));
    }

    /// Sends each connection its queued events, followed by `last`. Each write is a system call, so with
    /// many connections this method periodically yields to other tasks.
    pub(super) async fn flush(&mut self, last: Option<&Announcement>) {
        if let Some(announcement) = last {
            self.resuming.iter_mut().for_each(|one| one.buffer_event(announcement));
        }
        for (written, (seat, outbox)) in self.members().enumerate() {
            if written > 0 && written.is_multiple_of(WRITES_PER_YIELD) {
                tokio::task::yield_now().await;
            }
            match last {
                Some(announcement) => outbox.send(announcement.frame_for(seat, outbox)),
                None => outbox.flush(),
            }
        }
    }

    /// How many connections a broadcast goes to.
    pub(super) fn len(&self) -> usize {
        self.players.len() + self.spectators.len()
    }

    pub(super) fn is_empty(&self) -> bool {
        self.len() == 0 && self.resuming.is_empty()
    }

    pub(super) fn seat_of(&self, outbox: &Outbox) -> Option<Seat> {
        self.players.iter().find(|(_, held)| held.key() == outbox.key()).map(|(seat, _)| *seat)
    }

    /// The outgoing queue of the connection that holds `seat`, if there is one.
    pub(super) fn holder_of(&self, seat: Seat) -> Option<&Arc<Outbox>> {
        self.seated().find(|(held, _)| *held == seat).map(|(_, outbox)| outbox)
    }

    /// The IP addresses of the players and then the spectators, up to `MAX_REPORTED_ADDRESSES` in all.
    pub(super) fn addresses(&self) -> Vec<String> {
        let mut distinct = BTreeSet::new();
        let mut members = self.members();
        while distinct.len() < MAX_REPORTED_ADDRESSES
            && let Some((_, member)) = members.next()
        {
            distinct.insert(member.caller.ip);
        }
        distinct.iter().map(ToString::to_string).collect()
    }

    pub(super) fn seat_addresses(&self) -> Vec<SeatAddress> {
        let ips = self.players.iter().map(|(seat, outbox)| (*seat, outbox.caller.ip));
        ips.map(|(seat, ip)| SeatAddress { seat, address: ip.to_string() }).collect()
    }

    /// Counts `bytes` against the write limits of the connected players' addresses, in equal shares.
    pub(super) fn count_write_for_players(&self, bytes: usize) {
        for (_, outbox) in &self.players {
            outbox.caller.usage.count_write(bytes / self.players.len());
        }
    }

    /// The seats whose players are connected to this node.
    pub(super) fn connected(&self) -> SeatSet {
        self.seated().map(|(seat, _)| seat).collect()
    }

    /// Adds a reconnecting client, which waits here while the events that it missed are read.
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

    /// Closes any connection that holds `seat`, because a newer connection has taken the seat over.
    pub(super) fn close_replaced(&mut self, seat: Seat) {
        self.close_seat(
            seat,
            CloseCode::TakenOver,
            "the seat was taken over by a newer connection",
        );
    }

    /// Closes the connection that holds `seat`, if there is one, because the seat has been freed.
    pub(super) fn close_unseated(&mut self, seat: Seat) {
        self.close_seat(
            seat,
            CloseCode::TryLater,
            "the seat was freed while this node was cut off",
        );
    }

    pub(super) fn close_seat(&mut self, seat: Seat, code: CloseCode, reason: &str) {
        self.holder_of(seat).inspect(|outbox| outbox.close(code, reason));
        self.players.retain(|(held, _)| *held != seat);
        self.resuming.retain(|one| one.seat != Some(seat));
    }

    pub(super) fn close(&self, code: CloseCode, reason: &str) {
        let all = self
            .members()
            .map(|(_, outbox)| outbox)
            .chain(self.resuming.iter().map(Resuming::outbox));
        all.for_each(|outbox| outbox.close(code, reason));
    }
}

impl Drop for Audience {
    /// Closes the connections if the room panicked. A room that ends normally has already closed them.
    fn drop(&mut self) {
        self.close(CloseCode::Fault, "internal fault in this room");
    }
}
