//! Gathers what the table needs to know beside its log: connections, downtime and delays.

use std::time::Duration;

use inarow_protocol::{GameId, PlayerId, Seat, Timestamp};
use tokio::time::{Instant, sleep};

use super::Room;
use super::audience::Audience;
use crate::base::spans::{Span, Spans};
use crate::rooms::mail::Mail;
use crate::rooms::services::Services;
use crate::table::stored::NodeId;
use crate::table::{Context, Delays, Surroundings};

/// As long as an append keeps trying.
const UPTIME_PATIENCE: Duration = Duration::from_secs(15);
/// Long enough for a node that hears heartbeats again to find another missing.
const HEARTBEAT_PATIENCE: Duration = Duration::from_secs(2);
const POLL: Duration = Duration::from_millis(20);

pub(super) struct Facts<'a> {
    pub(super) services: &'a Services,
    pub(super) audience: &'a Audience,
    pub(super) delays: &'a Delays,
}

impl Facts<'_> {
    pub(super) fn at(&self, now: Timestamp) -> Context<'_> {
        Context {
            now,
            here: self.services.here,
            connected: self.audience.connected(),
            policy: &self.services.policy,
            delays: self.delays,
            surroundings: self,
        }
    }
}

impl Surroundings for Facts<'_> {
    fn date_of(&self, time: Timestamp) -> Timestamp {
        self.services.time.date_of(time)
    }

    fn round_trip(&self, seat: Seat) -> Duration {
        self.audience.holder_of(seat).map_or(Duration::ZERO, |outbox| outbox.round_trip.least())
    }

    fn silence(&self, node: NodeId) -> Duration {
        self.services.peers.silence(node)
    }

    fn missing_since(&self, node: NodeId) -> Option<Timestamp> {
        match self.services.here == Some(node) {
            true => self.services.downtime.stopped_at(),
            false => self.services.peers.missing_since(node),
        }
    }

    fn node_downtime(&self, node: NodeId, period: &Span) -> Spans {
        if self.services.here == Some(node) {
            return self.services.downtime.of_this_node(period);
        }
        // A node may not have told us yet of an outage that we shared, or may never.
        let mut spans = self.services.downtime.of_service(period);
        spans.extend(self.services.peers.downtime(node, period));
        spans
    }

    fn service_downtime(&self, period: &Span) -> Spans {
        self.services.downtime.of_service(period)
    }

    fn archive_downtime(&self) -> Span {
        self.services.archive.downtime()
    }

    fn is_memory_tight(&self) -> bool {
        self.services.budget.is_tight()
    }

    fn is_banned(&self, player: &PlayerId) -> bool {
        self.services.archive.is_banned(player)
    }

    fn new_game_id(&self) -> GameId {
        GameId::new(rand::random())
    }
}

impl Room {
    pub(super) fn facts(&self) -> Facts<'_> {
        Facts { services: &self.services, audience: &self.publisher.audience, delays: &self.delays }
    }

    /// This node's own downtime excuses a player who is not connected to it only if no other node
    /// was serving. So the room waits until that is known, or until it could store nothing anyway.
    pub(super) async fn await_fresh_uptime(&mut self) {
        let Services { downtime, log, .. } = &*self.services;
        let deadline = Instant::now() + UPTIME_PATIENCE;
        while downtime.needs_fresh_uptime()
            && downtime.stopped_at().is_none()
            && log.is_ready()
            && Instant::now() < deadline
        {
            sleep(POLL).await;
        }
    }

    /// A player who comes from a failed node is excused only if that node is known to be missing,
    /// and a node that was cut off itself does not know yet. So the room waits until it does.
    pub(super) async fn await_heartbeats(&mut self) {
        let (Services { peers, here, .. }, table) = (&*self.services, self.replica.table());
        let is_in_doubt = |node| {
            Some(node) != *here
                && peers.missing_since(node).is_none()
                && !peers.alive().contains(&node)
        };
        let deadline = Instant::now() + HEARTBEAT_PATIENCE;
        while table.nodes_of_players().any(is_in_doubt) && Instant::now() < deadline {
            sleep(POLL).await;
        }
    }

    /// Brings the running turn's delays up to `now`, before anything is decided at that time.
    pub(super) fn note_delays(&mut self, now: Timestamp) {
        let table = self.replica.table();
        if !table.has_clocks() {
            return;
        }
        if self.delays.is_refusing() && !self.services.budget.is_tight() {
            self.delays.note_relief(now);
        }
        for mail in &self.batch {
            if let Mail::Request { from, request, received } = &**mail
                && let Some(seat) = self.publisher.audience.seat_of(&from.outbox)
            {
                self.delays.note_waiting(
                    table,
                    (seat, request),
                    self.services.time.at(*received),
                    now,
                );
            }
        }
    }
}
