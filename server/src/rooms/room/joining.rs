//! Brings a joining client up to date, by sending either the room's state or the events that the client missed.
//!
//! Missed events are read from the log, so a room keeps none in memory and a client can resume after a
//! server restart. A separate task reads the events, so that the game continues meanwhile.

use std::sync::Arc;

use bytes::Bytes;
use futures::TryStreamExt;
use inarow_protocol::{Envelope, Reply, RoomCode, Seat, Seq, State, Timestamp};
use tokio_util::task::AbortOnDropHandle;
use tracing::Instrument;

use super::audience::{MAX_REPLAY, Resuming};
use super::state::Room;
use crate::rooms::mail::{Control, Join, Since};
use crate::rooms::snapshot::{PAGE_MARKS, Snapshot};
use crate::store::Log;
use crate::table::stored::{self, StoredEvent};
use crate::table::{JoinKind, SeatRequest, chat};
use crate::wire::frame;
use crate::wire::outbox::Outbox;

impl Room {
    /// Brings an accepted client up to date, with either the room's state or the events that it missed.
    pub(super) async fn welcome(&mut self, join: Join, seat: Option<Seat>, now: Timestamp) {
        let table = &self.table;
        if let Some(seat) = seat {
            self.publisher.audience.close_replaced(seat);
            join.from.outbox.caller.players.lock().seated = table.player_in(seat).cloned();
            // Ping the player before sending `joined`, so that their network lag is known before their
            // first move.
            let round_trip = table.rules().clock().map(|_| &join.from.outbox.round_trip);
            round_trip.and_then(|it| it.start(now)).inspect(|ping| join.from.outbox.send(ping));
        }
        let missed = |since: &Since| table.seq().0.saturating_sub(since.seq.0) as usize;
        let earliest = table.redacted_through().max(Seq(1));
        match join.since.filter(|since| since.seq >= earliest && missed(since) <= MAX_REPLAY) {
            Some(since) if missed(&since) > 0 => {
                let reading = self.read_missed_events(join.from.outbox.clone(), seat, since);
                self.publisher.audience.add_resuming(Resuming::new(join, seat, reading));
            }
            Some(since) if since.at.is_none_or(|at| at == table.at().date) => {
                self.admit(join, seat, Some(Vec::new()), now).await;
            }
            _ => self.admit(join, seat, None, now).await,
        }
    }

    fn read_missed_events(
        &self,
        outbox: Arc<Outbox>,
        seat: Option<Seat>,
        since: Since,
    ) -> AbortOnDropHandle<()> {
        let (room, last) = (self.code, self.table.seq());
        let chat_hidden_through = self.table.chat_hidden_through(seat);
        let (log, mailbox) = (self.services.log.clone(), self.mailbox.clone());
        let task = async move {
            let frames = missed_frames(&*log, room, since, last, chat_hidden_through).await;
            if let Some(mailbox) = mailbox.upgrade() {
                let _ = mailbox.send(Control::MissedEvents { outbox, frames }.into()).await;
            }
        };
        AbortOnDropHandle::new(tokio::spawn(task.in_current_span()))
    }

    /// Admits a reconnecting client once its missed events have been read, unless its connection has closed.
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

    /// Sends `joined`, and adds the connection to the room. `events` are the events that the client
    /// missed. If `events` is `None`, the client is sent the room's whole state instead.
    async fn admit(
        &mut self,
        join: Join,
        seat: Option<Seat>,
        events: Option<Vec<Bytes>>,
        now: Timestamp,
    ) {
        let Join { from, kind, since, respond, .. } = join;
        let (room, outbox) = (self.code, from.outbox);
        let token = match kind {
            JoinKind::Watch => None,
            JoinKind::Sit(SeatRequest { token, .. })
            | JoinKind::Challenge(SeatRequest { token, .. }, _)
            | JoinKind::Match(SeatRequest { token, .. })
            | JoinKind::Return(token) => Some(token),
        };
        let at = self.services.time.date_of(now);
        let last_event_at = self.table.at().date;
        let joined = |seq, state: Option<State>| {
            let since_at = state.is_some().then_some(last_event_at);
            let state = state.map(Box::new);
            Envelope::new(Reply::Joined { room, seat, token, seq, at, state, since_at }, from.id)
        };
        // Add the connection before taking the snapshot, so that the snapshot's clocks treat it as connected.
        self.publisher.audience.add(outbox.clone(), seat);
        outbox.set_seeking(seat.is_some() && self.table.needs_seekers());
        self.publisher.ensure_listed(&self.table);
        if let Some((since, events)) = since.zip(events) {
            outbox.push(frame::reply(&joined(since.seq, None)));
            events.into_iter().for_each(|event| outbox.push(event));
            if self.table.redacted_through() > Seq(0) {
                outbox.push(self.redacted_frame(seat, now));
            }
        } else {
            let snapshot = self.snapshot(seat, now).await;
            outbox.push(frame::reply(&joined(snapshot.seq, Some(snapshot.state))));
            for page in snapshot.pages {
                outbox.push_state(page.frame);
                // A ping follows each page, so that the client's pong proves that it is still reading.
                outbox.push_state(frame::ping(&[]));
            }
        }
        outbox.flush();
        let _ = respond.send(Ok(()));
    }

    /// Builds the `redacted` message, which tells the client in `seat` to replace the names and chat that it has.
    pub(super) fn redacted_frame(&self, seat: Option<Seat>, now: Timestamp) -> Bytes {
        let State { seats, reserved, lineup, chat, .. } = self.state_for(seat, 0, now);
        let at = self.services.time.date_of(now);
        frame::reply(&Envelope::new(Reply::Redacted { at, seats, reserved, lineup, chat }, None))
    }

    /// The room's state for the client in `seat`, which is `None` for a spectator.
    fn state_for(&self, seat: Option<Seat>, max_moves: usize, now: Timestamp) -> State {
        let mut state = self.table.state(max_moves, &self.environment().context(now));
        if self.table.has_private_chat() {
            state.chat = self.table.chat_for(seat);
        }
        state
    }

    pub(super) async fn snapshot(&mut self, seat: Option<Seat>, now: Timestamp) -> Snapshot {
        let table = &self.table;
        let state = self.state_for(seat, PAGE_MARKS, now);
        let at = self.services.time.date_of(now);
        let pages = self.publisher.pages.after_first(table.game()).await;
        Snapshot { seq: table.seq(), at, state, pages }
    }
}

/// Reads the events after `since`, up to `last`, as frames to send. Returns `None` if the log cannot be
/// read, or if the client's last event does not match the log.
async fn missed_frames(
    log: &dyn Log,
    room: RoomCode,
    since: Since,
    last: Seq,
    chat_hidden_through: Seq,
) -> Option<Vec<Bytes>> {
    // If the client gave its last event's time, read that event too, to check that the log agrees.
    let after = since.seq.0 - u64::from(since.at.is_some());
    let (mut chunks, mut left) =
        (log.read_known_range(room, Seq(after), last), (last.0 - after) as usize);
    let (mut frames, mut unchecked) = (Vec::new(), since.at);
    while left > 0 {
        let chunk = chunks.try_next().await.inspect_err(|error| {
            tracing::warn!("cannot read missed events, so sending the state: {error:#}");
        });
        for line in stored::lines(&chunk.ok()??).take(left) {
            match unchecked.take() {
                Some(at) if StoredEvent::read(line).ok()?.public.at != at => return None,
                Some(_) => {}
                None => {
                    let (json, seq) = (stored::public_part(line), Seq(last.0 + 1 - left as u64));
                    let hidden =
                        (seq <= chat_hidden_through).then(|| chat::without_text(json)).flatten();
                    frames.push(frame::text(&[hidden.as_deref().unwrap_or(json)]));
                }
            }
            left -= 1;
        }
    }
    Some(frames)
}
