//! Turns a decided event into what is stored: its number, its time and what goes with it.

use inarow_protocol::{Event, PlayerId, RoomEvent, Seat};

use super::seats::Holder;
use super::stored::{Private, StoredEvent, TokenHash};
use super::timer::Timer;
use super::{Context, Table};
use crate::base::time::Moment;

impl Table {
    /// `event` as the next in this room.
    pub(super) fn stamp(&self, event: Event, context: &Context<'_>) -> StoredEvent {
        let at = Moment { steady: context.now, date: context.surroundings.date_of(context.now) };
        let mut public = RoomEvent::new(event, self.seq.next(), at.date);
        let mut private = Private { steady_at: at.steady_if_different(), ..Private::default() };
        public.game_id = self.game_id_for(&public.event, context);
        match public.event {
            Event::Created { .. } => {
                (private.matching, private.hosting) = (self.matching, self.hosting.clone());
            }
            Event::Seated { bot: None, .. } | Event::Presence { online: true, .. } => {
                private.node = context.here;
            }
            Event::Said { seat, .. } => {
                public.author = self.seats.get(seat).map(|writer| writer.name.to_string());
            }
            Event::Started { .. } if self.seats.anyone_offline() => {
                public.claim_in_ms = Some(context.policy.away_grace.as_millis() as u64);
            }
            _ => {}
        }
        let mut stored = StoredEvent { public, private };
        if self.is_clock_running()
            && self.turn_outlasts(&stored.public.event)
            && let Some(timer) = self.timer(context)
        {
            self.add_reading(&mut stored, timer, context);
        }
        stored
    }

    /// Puts a reading of the running turn on an event that comes in the middle of it. That is how
    /// time which this node has excused reaches clients, other nodes and the next run.
    fn add_reading(&self, stored: &mut StoredEvent, timer: Timer, context: &Context<'_>) {
        let StoredEvent { public, private } = stored;
        if public.event.status().is_none() {
            let status = self.status_in_turn(self.phase, Some(timer));
            (public.clocks_ms, public.turn_ms) = (status.clocks_ms, status.turn_ms);
        }
        private.used_ms = match self.timekeeper(&public.event) {
            Some(node) => (context.here == Some(node)).then_some(timer.used),
            None => (!timer.clock_shows_used()).then_some(timer.used),
        };
    }

    /// The event that seats a person who is connected to this node.
    pub(super) fn seating(
        &self,
        seat: Seat,
        name: Option<String>,
        player: Option<PlayerId>,
        token: TokenHash,
        context: &Context<'_>,
    ) -> StoredEvent {
        let name = name.unwrap_or_else(|| format!("Player {seat}"));
        let mut stored = self.stamp(Event::Seated { seat, name, bot: None }, context);
        (stored.public.player, stored.private.token) = (player, Some(token));
        stored
    }

    /// The event that shows the person whose seat is reserved as sitting in it again.
    pub(super) fn reseating(&self, seat: Seat, context: &Context<'_>) -> Option<StoredEvent> {
        let occupant = self.seats.get(seat)?;
        let Holder::Person { token, .. } = occupant.holder else { return None };
        let (name, player) = (occupant.name.to_string(), occupant.player().cloned());
        Some(self.seating(seat, Some(name), player, token, context))
    }
}
