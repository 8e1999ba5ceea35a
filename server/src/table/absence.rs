//! Players who go away and come back, and what the others may do meanwhile.

use std::time::Duration;

use inarow_protocol::{ErrorCode, Event, Refusal, RetireReason, Seat, Timestamp, Why};

use super::seats::{Occupant, Presence};
use super::stored::StoredEvent;
use super::{Context, Table, not_allowed};

/// A node that is silent for this long is taken for dead, and its players for offline. It is
/// longer than a live node takes to notice a dead NATS server and move to another.
const DEAD_NODE_SILENCE: Duration = Duration::from_secs(8);
/// While a match is filling, a node is taken for dead after this much silence. A mistake then costs
/// little, and an absent player would spoil a game.
const DEAD_NODE_SILENCE_MATCHING: Duration = Duration::from_millis(1500);

impl Table {
    /// Whether a player who is offline is shown as a reserved seat, and not as a taken one. Clients
    /// of release 0.1.0 expect the first game to start as soon as every seat is taken.
    pub(super) fn reserves_seats(&self) -> bool {
        self.waits_for_all() && !self.has_started()
    }

    /// The event that says that the person in `seat` is online at this node. A full history gets
    /// none, or reconnecting could make it grow for ever; the player then stays listed as offline.
    pub(super) fn arrival(&self, seat: Seat, context: &Context<'_>) -> Option<StoredEvent> {
        let occupant = self.seats.get(seat).filter(|_| !self.is_history_full(context))?;
        match occupant.presence()? {
            Presence::Offline { .. } if self.reserves_seats() => self.reseating(seat, context),
            _ => Some(self.stamp(Event::Presence { seat, online: true }, context)),
        }
    }

    fn departure(&self, seat: Seat, presence: Presence, context: &Context<'_>) -> StoredEvent {
        if self.is_matching() {
            return self.stamp(Event::Unseated { seat }, context);
        }
        let mut stored;
        if self.reserves_seats() {
            stored = self.stamp(Event::Unseated { seat }, context);
            stored.public.reserved = true;
        } else {
            stored = self.stamp(Event::Presence { seat, online: false }, context);
            stored.public.claim_in_ms = Some(context.policy.away_grace.as_millis() as u64);
        }
        stored.private.excused_until = context.stranded(presence).map(|span| span.end);
        stored
    }

    /// The event that corrects the first seat whose presence in the log is not the truth.
    pub(super) fn presence_change(&self, context: &Context<'_>) -> Option<StoredEvent> {
        let limit = if self.is_matching() { DEAD_NODE_SILENCE_MATCHING } else { DEAD_NODE_SILENCE };
        self.seats.taken().find_map(|(seat, occupant)| {
            let (presence, is_connected) = (occupant.presence()?, context.connected.contains(seat));
            let is_gone = match presence {
                // Other nodes took this one for dead.
                Presence::Offline { .. } if is_connected => return self.arrival(seat, context),
                Presence::Offline { .. } => false,
                // A no-show is shown as seated until the game has started.
                Presence::Online { .. } if self.no_shows.contains(seat) => self.has_started(),
                Presence::Online { node, .. } if node == context.here => !is_connected,
                Presence::Online { .. } => context.silence_of(presence) >= limit,
            };
            is_gone.then(|| self.departure(seat, presence, context))
        })
    }

    /// Whether the log lists a player as online at another node, and that node is missing.
    pub(crate) fn has_player_at_missing_node(&self, context: &Context<'_>) -> bool {
        self.seats.taken().any(|(_, occupant)| match occupant.presence() {
            Some(Presence::Online { node, .. }) if node != context.here => {
                node.is_none_or(|node| context.surroundings.missing_since(node).is_some())
            }
            _ => false,
        })
    }

    /// Refuses a request for a seat that its player has taken at another node since asking here. They gave
    /// this node up while it was frozen or cut off, and must not lose their newer connection to it.
    pub(super) fn check_not_overtaken(
        &self,
        seat: Seat,
        asked_at: Timestamp,
        context: &Context<'_>,
    ) -> Result<(), Refusal> {
        match self.seats.get(seat).and_then(Occupant::presence) {
            Some(Presence::Online { node, since }) if node != context.here && since > asked_at => {
                let message = "a later request has taken this seat while this one was held up";
                Err(Refusal::new(ErrorCode::Unavailable, message).because(Why::Overtaken))
            }
            _ => Ok(()),
        }
    }

    /// How much longer an occupant who is offline has to come back. The grace begins again with
    /// each game, and does not run while the server could not have let them in.
    pub(super) fn grace_left(
        &self,
        occupant: &Occupant,
        context: &Context<'_>,
    ) -> Option<Duration> {
        let presence @ Presence::Offline { since, .. } = occupant.presence()? else { return None };
        let start = since.max(self.started_at.steady);
        let away =
            context.now.since(start).saturating_sub(context.excused(presence, start).total());
        Some(context.policy.away_grace.saturating_sub(away))
    }

    pub(super) fn claim(&self, absent: Seat, context: &Context<'_>) -> Result<Event, Refusal> {
        let occupant = self.named(absent)?;
        let event = self.retire(absent, RetireReason::Abandoned, context)?;
        self.check_away(absent, occupant, context).map(|()| event)
    }

    pub(super) fn unseat(&self, absent: Seat, context: &Context<'_>) -> Result<Event, Refusal> {
        let occupant = self.named(absent)?;
        self.check_not_hosted("no seat of a hosted room is ever freed")?;
        if self.phase.is_playing() {
            return Err(not_allowed(
                Why::GameNotOver,
                "no seat can be freed while a game is running",
            ));
        }
        if occupant.bot().is_none() {
            self.check_away(absent, occupant, context)?;
        }
        Ok(Event::Unseated { seat: absent })
    }

    /// The player in a seat that a request names.
    fn named(&self, seat: Seat) -> Result<&Occupant, Refusal> {
        if self.rules().side_of(seat).is_none() {
            let problem = format_args!("must be from 1 to {}", self.rules().players());
            let refusal = Refusal::of_field(ErrorCode::BadRequest, "seat", problem);
            return Err(refusal.because(Why::OutOfRange));
        }
        let is_empty = || not_allowed(Why::SeatEmpty, format!("seat {seat} is empty"));
        self.seats.get(seat).ok_or_else(is_empty)
    }

    fn check_away(
        &self,
        seat: Seat,
        occupant: &Occupant,
        context: &Context<'_>,
    ) -> Result<(), Refusal> {
        match self.grace_left(occupant, context) {
            None => Err(not_allowed(Why::SeatOnline, format!("seat {seat} is online"))),
            Some(Duration::ZERO) => Ok(()),
            Some(wait) => {
                let message = format!("seat {seat} still has time to come back");
                Err(not_allowed(Why::InGrace, message).retry_after(wait))
            }
        }
    }
}
