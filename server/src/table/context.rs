//! Everything that a decision depends on, other than the table.
//!
//! Time is *excused* if the server could not have taken a player's move in it. No clock is charged for it.

use std::time::Duration;

use inarow_protocol::{GameId, PlayerId, Seat, TimeControl, Timestamp};

use super::delays::Delays;
use super::seats::{Presence, SeatSet};
use super::stored::NodeId;
use crate::base::rate::Rate;
use crate::base::spans::{Span, Spans, clip};

/// How long the players of a missing node are excused while they find another.
const MAX_FAILOVER: Duration = Duration::from_secs(20);

/// A client can fake lag by answering pings late, so a short game allows less lag. The scale is
/// lichess's: 150 ms, and 4 ms for each second that a seat has for a game of 40 turns.
fn max_lag_for(control: TimeControl) -> Duration {
    let game_ms = u64::from(control.initial_ms) + 40 * u64::from(control.increment_ms);
    Duration::from_millis(150 + game_ms / 250)
}

/// The server's settings that decisions depend on.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Policy {
    pub(crate) away_grace: Duration,
    pub(crate) max_lag: Duration,
    pub(crate) max_marks: usize,
    pub(crate) max_events: u64,
    pub(crate) chat_rate: Rate,
    pub(crate) offer_rate: Rate,
}

impl Policy {
    pub(super) fn away_grace_ms(&self) -> u64 {
        self.away_grace.as_millis() as u64
    }
}

/// What a decision can ask about the server. These are methods and not fields because most moves need none.
pub(crate) trait Environment {
    /// Converts a steady time to the system's date.
    fn date_of(&self, time: Timestamp) -> Timestamp;

    /// The round trip lately measured on the connection that holds `seat` at this node.
    fn round_trip(&self, seat: Seat) -> Duration;

    /// How long another node has certainly been silent.
    fn silence(&self, node: NodeId) -> Duration;

    /// If `node` is stopping, or seems to be dead, frozen or cut off: since when.
    fn missing_since(&self, node: NodeId) -> Option<Timestamp>;

    /// The parts of `period` in which `node` could take no move, as far as is known here.
    fn node_downtime(&self, node: NodeId, period: &Span) -> Spans;

    /// The parts of `period` in which no node could take a move.
    fn service_downtime(&self, period: &Span) -> Spans;

    /// The latest period in which the archive could not tell players where their games are.
    fn archive_downtime(&self) -> Span;

    /// Whether memory is so short that large games must stop growing.
    fn is_memory_tight(&self) -> bool;

    fn is_banned(&self, player: &PlayerId) -> bool;

    /// An id that has never been given before.
    fn new_game_id(&self) -> GameId;
}

#[derive(Clone, Copy)]
pub(crate) struct Context<'a> {
    /// The steady time, which never jumps. Every time that a table measures is a steady time.
    pub(crate) now: Timestamp,
    /// The node that is deciding; `None` on a server that is not in a cluster.
    pub(crate) this_node: Option<NodeId>,
    /// The seats that have a connection to this node.
    pub(crate) connected: SeatSet,
    pub(crate) policy: &'a Policy,
    pub(crate) delays: &'a Delays,
    pub(crate) environment: &'a dyn Environment,
}

impl Context<'_> {
    /// The time from `start` until now in which the server would have taken no move from a player
    /// with this presence.
    pub(super) fn excused(&self, presence: Presence, start: Timestamp) -> Spans {
        let period = start..self.now;
        let mut spans = match presence {
            Presence::Online { node: Some(node), .. } => {
                self.environment.node_downtime(node, &period)
            }
            // This player could have used any node.
            _ => self.environment.service_downtime(&period),
        };
        spans.extend(self.failover(presence).map(|span| clip(&span, &period)));
        spans.extend(self.delays.unloadable.within(&period));
        spans
    }

    /// The time from `start` until now in which no node would have let a player in.
    pub(super) fn excused_anywhere(&self, start: Timestamp) -> Spans {
        self.excused(Presence::Offline { since: start, excused_until: None }, start)
    }

    /// The period in which a player is excused because their node has failed.
    pub(super) fn failover(&self, presence: Presence) -> Option<Span> {
        match presence {
            Presence::Offline { since, excused_until } => Some(since..excused_until?),
            Presence::Online { node, since } => {
                let start = self.environment.missing_since(node?)?.max(since);
                Some(start..start + MAX_FAILOVER)
            }
        }
    }

    /// How long the node of a player who is online elsewhere has been silent; otherwise zero. The
    /// event that put them online counts as hearing from that node.
    pub(super) fn silence_of(&self, presence: Presence) -> Duration {
        match presence {
            Presence::Online { node, since } if node != self.this_node => {
                let silence = node.map_or(Duration::MAX, |node| self.environment.silence(node));
                silence.min(self.now.since(since))
            }
            _ => Duration::ZERO,
        }
    }

    /// How much time the player in `seat` gets back on each turn for their network's delay.
    pub(super) fn lag(&self, seat: Seat, control: TimeControl) -> Duration {
        let most = self.policy.max_lag.min(max_lag_for(control));
        match self.connected.contains(seat) {
            true => self.environment.round_trip(seat).min(most),
            false => Duration::ZERO,
        }
    }
}
