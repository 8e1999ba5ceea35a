//! All that a decision depends on, other than the table.

use std::time::Duration;

use inarow_protocol::{GameId, PlayerId, Seat, TimeControl, Timestamp};

use super::delays::Delays;
use super::seats::{Presence, SeatSet};
use super::stored::NodeId;
use crate::base::rate::Rate;
use crate::base::spans::{Span, Spans, clip};

/// How long the players of a missing node are excused while they find another.
const MAX_STRANDED: Duration = Duration::from_secs(20);

/// A client can feign lag by answering pings late, so a short game allows less of it. This is
/// lichess's scale: 150 ms, and 4 ms for each second that a seat has for a game of 40 turns.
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

/// What a node can observe. These are questions and not fields because most moves need none.
pub(crate) trait Surroundings {
    /// The date of a steady time.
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

    /// The latest time in which the archive could not tell players where their games are.
    fn archive_downtime(&self) -> Span;

    /// Whether memory is so short that large games must stop growing.
    fn is_memory_tight(&self) -> bool;

    fn is_banned(&self, player: &PlayerId) -> bool;

    /// An id that has never been given before.
    fn new_game_id(&self) -> GameId;
}

#[derive(Clone, Copy)]
pub(crate) struct Context<'a> {
    /// In steady time, as is every time that a table measures.
    pub(crate) now: Timestamp,
    /// The node that is deciding; `None` on a server that is not in a cluster.
    pub(crate) here: Option<NodeId>,
    /// The seats that have a connection to this node.
    pub(crate) connected: SeatSet,
    pub(crate) policy: &'a Policy,
    pub(crate) delays: &'a Delays,
    pub(crate) surroundings: &'a dyn Surroundings,
}

impl Context<'_> {
    /// The time from `start` until now in which the server would have taken no move from a player
    /// with this presence.
    pub(super) fn excused(&self, presence: Presence, start: Timestamp) -> Spans {
        let period = start..self.now;
        let mut spans = match presence {
            Presence::Online { node: Some(node), .. } => {
                self.surroundings.node_downtime(node, &period)
            }
            // This player could have used any node.
            _ => self.surroundings.service_downtime(&period),
        };
        spans.extend(self.stranded(presence).map(|span| clip(&span, &period)));
        spans.extend(self.delays.unloadable.within(&period));
        spans
    }

    /// The time from `start` until now in which no node would have let a player in.
    pub(super) fn excused_anywhere(&self, start: Timestamp) -> Spans {
        self.excused(Presence::Offline { since: start, excused_until: None }, start)
    }

    /// The time for which a player is excused because their node is missing.
    pub(super) fn stranded(&self, presence: Presence) -> Option<Span> {
        match presence {
            Presence::Offline { since, excused_until } => Some(since..excused_until?),
            Presence::Online { node, since } => {
                let start = self.surroundings.missing_since(node?)?.max(since);
                Some(start..start + MAX_STRANDED)
            }
        }
    }

    /// How long the node of a player who is online elsewhere has been silent; otherwise zero. The
    /// event that put them online counts as hearing from that node.
    pub(super) fn silence_of(&self, presence: Presence) -> Duration {
        match presence {
            Presence::Online { node, since } if node != self.here => {
                let silence = node.map_or(Duration::MAX, |node| self.surroundings.silence(node));
                silence.min(self.now.since(since))
            }
            _ => Duration::ZERO,
        }
    }

    /// How much of a turn the player in `seat` is let off for their network's delay.
    pub(super) fn lag(&self, seat: Seat, control: TimeControl) -> Duration {
        let most = self.policy.max_lag.min(max_lag_for(control));
        match self.connected.contains(seat) {
            true => self.surroundings.round_trip(seat).min(most),
            false => Duration::ZERO,
        }
    }
}
