//! Brings a connection that joins up to date: with the room's state, or with the events it missed.
//!
//! Missed events come from the log, so that a room keeps none in memory and resuming works the same
//! across a restart. A task of its own reads them, so that play goes on meanwhile.

use std::sync::Arc;

use bytes::Bytes;
use inarow_protocol::{Envelope, Reply, Seat, Seq, State, Timestamp};
use tokio_util::task::AbortOnDropHandle;
use tracing::Instrument;

use super::Room;
use super::audience::{MAX_REPLAY, Resuming};
use crate::rooms::history::{self, Since};
use crate::rooms::mail::{Join, Mail};
use crate::rooms::snapshot::{PAGE_MARKS, Snapshot};
use crate::table::{Applicant, Entrance};
use crate::wire::frame;
use crate::wire::outbox::Outbox;

impl Room {
    pub(super) async fn welcome(&mut self, join: Join, seat: Option<Seat>, now: Timestamp) {
        let table = self.replica.table();
        self.publisher.ensure_listed(table);
        if let Some(seat) = seat {
            self.publisher.audience.displace(seat);
            join.from.outbox.caller.players.lock().seated = table.player_in(seat).cloned();
            // The ping goes before `joined`, so that its pong comes before the player's first move.
            let round_trip = table.rules().clock().map(|_| &join.from.outbox.round_trip);
            round_trip.and_then(|it| it.start(now)).inspect(|ping| join.from.outbox.send(ping));
        }
        let missed = |since: &Since| table.seq().0.saturating_sub(since.seq.0) as usize;
        let earliest = table.redacted_through().max(Seq(1));
        match join.since.filter(|since| since.seq >= earliest && missed(since) <= MAX_REPLAY) {
            Some(since) if missed(&since) > 0 => {
                let reading = self.read_missed(join.from.outbox.clone(), since);
                self.publisher.audience.add_resuming(Resuming::new(join, seat, reading));
            }
            Some(since) if since.at.is_none_or(|at| at == table.at().date) => {
                self.admit(join, seat, Some(Vec::new()), now).await;
            }
            _ => self.admit(join, seat, None, now).await,
        }
    }

    fn read_missed(&self, outbox: Arc<Outbox>, since: Since) -> AbortOnDropHandle<()> {
        let (room, last) = (self.replica.code(), self.replica.table().seq());
        let (log, mailbox) = (self.services.log.clone(), self.mailbox.clone());
        let task = async move {
            let frames = history::missed(&*log, room, since, last).await;
            if let Some(mailbox) = mailbox.upgrade() {
                let _ = mailbox.send(Box::new(Mail::Missed { outbox, frames })).await;
            }
        };
        AbortOnDropHandle::new(tokio::spawn(task.in_current_span()))
    }

    /// Admits a connection whose missed events have been read, unless it has been closed meanwhile.
    pub(super) async fn finish_resume(
        &mut self,
        outbox: &Outbox,
        missed: Option<Vec<Bytes>>,
        now: Timestamp,
    ) {
        if let Some(Resuming { join, seat, held, .. }) =
            self.publisher.audience.take_resuming(outbox)
        {
            let events = missed.zip(held).map(|(missed, held)| [missed, held].concat());
            self.admit(join, seat, events, now).await;
        }
    }

    /// Sends `joined` and makes the connection a member. `events` are all those after its `since`;
    /// without them it gets the whole state.
    async fn admit(
        &mut self,
        join: Join,
        seat: Option<Seat>,
        events: Option<Vec<Bytes>>,
        now: Timestamp,
    ) {
        let Join { from, entrance, since, done, .. } = join;
        let (room, outbox) = (self.replica.code(), from.outbox);
        let token = match entrance {
            Entrance::Watch => None,
            Entrance::Sit(Applicant { token, .. })
            | Entrance::Match(Applicant { token, .. })
            | Entrance::Return { token, .. } => Some(token),
        };
        let at = self.services.time.date_of(now);
        let joined = |seq, state: Option<State>| {
            let state = state.map(Box::new);
            Envelope::new(Reply::Joined { room, seat, token, seq, at, state }, from.id)
        };
        // It is a member before the state is taken, so that the clocks there count it as connected.
        self.publisher.audience.add(outbox.clone(), seat);
        if let Some((since, events)) = since.zip(events) {
            outbox.push(frame::reply(&joined(since.seq, None)));
            events.into_iter().for_each(|event| outbox.push(event));
            if self.replica.table().redacted_through() > Seq(0) {
                outbox.push(self.redaction(now));
            }
        } else {
            let snapshot = self.snapshot(now).await;
            let mut joined = joined(snapshot.seq, Some(snapshot.state));
            joined.since_at = Some(self.replica.table().at().date);
            outbox.push(frame::reply(&joined));
            for page in snapshot.pages {
                outbox.push_to_load(page.frame);
                // Its pong shows that the client is reading, however much the network buffers.
                outbox.push_to_load(frame::ping(&[]));
            }
        }
        outbox.flush();
        let _ = done.send(Ok(()));
    }

    /// The frame that takes erased players out of a client's copy of the state.
    pub(super) fn redaction(&self, now: Timestamp) -> Bytes {
        let State { seats, reserved, lineup, chat, .. } =
            self.replica.table().state(0, &self.facts().at(now));
        let at = self.services.time.date_of(now);
        frame::reply(&Envelope::new(Reply::Redacted { at, seats, reserved, lineup, chat }, None))
    }

    pub(super) async fn snapshot(&mut self, now: Timestamp) -> Snapshot {
        let table = self.replica.table();
        let state = table.state(PAGE_MARKS, &self.facts().at(now));
        let at = self.services.time.date_of(now);
        let pages = self.publisher.pages.after_first(table.game()).await;
        Snapshot { seq: table.seq(), at, state, pages }
    }
}
