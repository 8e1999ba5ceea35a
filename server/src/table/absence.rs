//! Handles players who disconnect and reconnect, and other players' requests to remove an absent player.

use std::time::Duration;

use inarow_protocol::{ErrorCode, Event, PlayerId, Refusal, RetireReason, Seat, Timestamp, Why};

use super::seats::{Occupant, Presence};
use super::stored::StoredEvent;
use super::{Context, Table};
use crate::base::refusals::{bad_field, not_allowed};

/// After this long without a heartbeat, a node is presumed dead and its players are marked offline. A
/// live node needs less time than this to notice that its NATS server has died and connect to another.
const DEAD_NODE_SILENCE: Duration = Duration::from_secs(8);
/// The shorter heartbeat timeout for a room that matchmaking is still filling. Wrongly dropping a player
/// costs little at that stage, whereas starting with an absent player would spoil the game.
const DEAD_NODE_SILENCE_MATCHING: Duration = Duration::from_millis(1500);

impl Table {
    /// Builds the event that marks the person in `seat` as online at this node. Returns `None` if the room's log is
    /// full, so that repeated reconnecting cannot grow the log without limit.
    pub(super) fn arrival(&self, seat: Seat, context: &Context<'_>) -> Option<StoredEvent> {
        self.seats.get(seat)?.presence().filter(|_| !self.is_history_full(context))?;
        self.end_reservation(seat, context)
            .or_else(|| Some(self.next_event(self.presence_event(seat, true, context), context)))
    }

    /// The event for a person who has disconnected. During matchmaking, the event frees the person's seat.
    fn departure(&self, seat: Seat, presence: Presence, context: &Context<'_>) -> StoredEvent {
        if self.is_matching() {
            return self.next_event(self.free(seat, context), context);
        }
        let event = self.reserve(seat).unwrap_or_else(|| self.presence_event(seat, false, context));
        let mut stored = self.next_event(event, context);
        stored.private.excused_until = context.failover(presence).map(|span| span.end);
        stored
    }

    fn presence_event(&self, seat: Seat, online: bool, context: &Context<'_>) -> Event {
        let claim_in_ms = self.claim_in_ms(self.away_grace(context)).filter(|_| !online);
        let clocks = self.clocks_after_presence(seat, online, context);
        Event::Presence { seat, online, claim_in_ms, clocks }
    }

    /// The event that marks a player online or offline, for the first seat where the log is out of date.
    pub(super) fn presence_change(&self, context: &Context<'_>) -> Option<StoredEvent> {
        let limit = if self.is_matching() { DEAD_NODE_SILENCE_MATCHING } else { DEAD_NODE_SILENCE };
        self.seats.taken().find_map(|(seat, occupant)| {
            let (presence, is_connected) = (occupant.presence()?, context.connected.contains(seat));
            let is_gone = match presence {
                // The player is still connected, but other nodes thought that this node had died.
                Presence::Offline { .. } if is_connected => return self.arrival(seat, context),
                Presence::Offline { .. } => false,
                // A player who missed a hosted game's deadline is marked offline only after the game starts.
                Presence::Online { .. } if self.no_shows.contains(seat) => self.has_started(),
                Presence::Online { node, .. } if node == context.this_node => !is_connected,
                Presence::Online { .. } => context.silence_of(presence) >= limit,
            };
            is_gone.then(|| self.departure(seat, presence, context))
        })
    }

    /// The offline players whose list of unfinished games may be out of date now that `event` has been applied.
    pub(crate) fn absent_players_affected_by(
        &self,
        event: &Event,
    ) -> impl Iterator<Item = &PlayerId> {
        let is_change =
            event.status().is_some() || matches!(event, Event::Presence { online: false, .. });
        let seats = (is_change && self.game_id.is_some()).then(|| self.seats.taken());
        seats
            .into_iter()
            .flatten()
            .filter(|(_, who)| who.is_offline())
            .filter_map(|(_, who)| who.player())
    }

    /// Whether the log shows a player as online at another node that has stopped sending heartbeats.
    pub(crate) fn has_player_at_missing_node(&self, context: &Context<'_>) -> bool {
        self.seats.taken().any(|(_, occupant)| match occupant.presence() {
            Some(Presence::Online { node, .. }) if node != context.this_node => {
                node.is_none_or(|node| context.environment.missing_since(node).is_some())
            }
            _ => false,
        })
    }

    /// Refuses a join that was sent at `asked_at`, if the player has since joined at another node. Otherwise
    /// a request delayed by a freeze or network failure here would close the player's newer connection.
    pub(super) fn check_not_overtaken(
        &self,
        seat: Seat,
        asked_at: Timestamp,
        context: &Context<'_>,
    ) -> Result<(), Refusal> {
        match self.seats.get(seat).and_then(Occupant::presence) {
            Some(Presence::Online { node, since })
                if node != context.this_node && since > asked_at =>
            {
                let message = "a later request has taken this seat while this one was held up";
                Err(Refusal::new(ErrorCode::Unavailable, message).because(Why::Overtaken))
            }
            _ => Ok(()),
        }
    }

    /// How long a player may be offline before others can take their game or their seat. In a slow game, that is
    /// at least as long as a turn.
    pub(super) fn away_grace(&self, context: &Context<'_>) -> Duration {
        let (rules, from_ms) = (self.rules(), |ms: u32| Duration::from_millis(ms.into()));
        let grace = rules.away_grace_ms().map_or(context.policy.away_grace, from_ms);
        grace.max(rules.slow_turn_ms().map_or(Duration::ZERO, from_ms))
    }

    /// The `claim_in_ms` that clients are shown for a player with `grace_left`. A slow game has none.
    pub(super) fn claim_in_ms(&self, grace_left: Duration) -> Option<u64> {
        (!self.rules().is_slow()).then_some(grace_left.as_millis() as u64)
    }

    /// How much longer an offline occupant has to reconnect. This grace period restarts with each game,
    /// and is paused while the server cannot accept the occupant's connection.
    pub(super) fn grace_left(
        &self,
        occupant: &Occupant,
        context: &Context<'_>,
    ) -> Option<Duration> {
        let presence @ Presence::Offline { since, .. } = occupant.presence()? else { return None };
        let start = since.max(self.started_at.steady);
        let away =
            context.now.since(start).saturating_sub(context.excused(presence, start).total());
        Some(self.away_grace(context).saturating_sub(away))
    }

    /// Decides a request to make a disconnected player forfeit the game. Their grace period must be over.
    pub(super) fn claim(&self, absent: Seat, context: &Context<'_>) -> Result<Event, Refusal> {
        let occupant = self.named_occupant(absent)?;
        let event = self.retire(absent, RetireReason::Abandoned, context)?;
        if self.rules().is_slow() {
            let message = "nobody can be claimed in a slow game; wait for their turn to run out";
            return Err(not_allowed(Why::SlowGame, message));
        }
        self.check_grace_period_over(absent, occupant, context).map(|()| event)
    }

    /// Decides a request to remove a bot or a disconnected player from a seat, between games.
    pub(super) fn unseat(&self, absent: Seat, context: &Context<'_>) -> Result<Event, Refusal> {
        let occupant = self.named_occupant(absent)?;
        self.check_not_hosted("no seat of a hosted room is ever freed")?;
        if self.phase.is_playing() {
            let message = "no seat can be freed while a game is running";
            return Err(not_allowed(Why::GameNotOver, message));
        }
        if occupant.bot().is_none() {
            self.check_grace_period_over(absent, occupant, context)?;
        }
        Ok(self.free(absent, context))
    }

    /// The occupant of a seat that a request refers to. Refuses if the seat is empty or does not exist.
    fn named_occupant(&self, seat: Seat) -> Result<&Occupant, Refusal> {
        if self.rules().side_of(seat).is_none() {
            let problem = format_args!("must be from 1 to {}", self.rules().players());
            return Err(bad_field("seat", Why::OutOfRange, problem));
        }
        let is_empty = || not_allowed(Why::SeatEmpty, format!("seat {seat} is empty"));
        self.seats.get(seat).ok_or_else(is_empty)
    }

    /// Refuses unless the occupant is offline and the grace period for reconnecting has run out.
    fn check_grace_period_over(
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
