//! Keeps a room's state in step with a log that other nodes also append to. A single server runs none of this.
//!
//! No node owns a room. When two nodes append at once, the log accepts one entry and refuses the other as
//! a conflict. The refused node reads the accepted entry's events, and decides its batch again.

use std::future::pending;
use std::time::Duration;

use futures::{FutureExt, StreamExt, TryStreamExt};
use inarow_protocol::Timestamp;
use tokio::time::{Instant, sleep};

use super::follower::{Follower, PossibleUnreadEntry};
use super::state::{Ending, Room};
use crate::rooms::mail::{Command, Control, MailError};
use crate::rooms::replay::unreadable;
use crate::store::{Deleted, FeedEntry, MAX_APPEND_DELAY, UnreadableEntry};
use crate::table::JoinKind;
use crate::table::stored::{self, StoredEvent};

/// The step by which the retry delay grows while another node's conflicting entry cannot be read yet.
const CONFLICT_DELAY: Duration = Duration::from_millis(5);
/// How often to retry after a conflict: enough to outlast a NATS leader election, when reads can be stale.
const MAX_CONFLICTS: u32 = 80;
/// How long to wait to learn whether other nodes ran during this node's downtime. Appends retry equally long.
const UPTIME_TIMEOUT: Duration = Duration::from_secs(15);
/// How long a room waits, after this node reconnects, for heartbeats to show which other nodes are alive.
const HEARTBEAT_TIMEOUT: Duration = Duration::from_secs(2);

/// Polls `is_done` until it returns true or `timeout` has passed.
async fn poll_until(timeout: Duration, is_done: impl Fn() -> bool) {
    let deadline = Instant::now() + timeout;
    while !is_done() && Instant::now() < deadline {
        sleep(Duration::from_millis(20)).await;
    }
}

/// Whether a command's sender is not in the room yet, and so may have seen newer events at another node.
fn is_from_outside(command: &Command) -> bool {
    matches!(command, Command::Join(_) | Command::Resign { .. } | Command::DeclineChallenge { .. })
}

/// Whether an internal message asks about the room's current state.
fn is_query(control: &Control) -> bool {
    matches!(control, Control::GetSnapshot { .. } | Control::GetProgress { .. })
}

impl Room {
    fn follower(&mut self) -> &mut Follower {
        self.follower.as_mut().expect("only a room in a cluster follows other nodes")
    }

    /// Waits for news of an entry appended to the room's log. Never returns on a single server. Cancel-safe.
    pub(super) async fn next_announcement(&mut self) {
        if let Some(follower) = &mut self.follower
            && let Some(news) = follower.feed.next().await
        {
            return follower.unread = Some(news);
        }
        pending().await
    }

    fn has_unread_log_events(&self) -> bool {
        self.follower.as_ref().is_some_and(|follower| follower.announced > self.table.seq())
    }

    /// Whether the room has yet to read another node's entry, or a player's node has stopped sending heartbeats.
    pub(super) fn is_waiting_for_other_node(&self) -> bool {
        let is_node_missing = || {
            self.table
                .has_player_at_missing_node(&self.environment().context(self.table.at().steady))
        };
        self.follower.is_some() && (self.has_unread_log_events() || is_node_missing())
    }

    /// Whether the log shows, or may soon show, a player as online at this node. The room must then stay in memory,
    /// because only this node records that player's disconnection or time-out.
    pub(super) fn is_needed_by_other_nodes(&self) -> bool {
        self.follower.as_ref().is_some_and(|follower| {
            let this_node = follower.cluster.this_node();
            follower.possible_unread.is_some()
                || self.table.nodes_of_players().any(|node| node == this_node)
        })
    }

    /// Applies other nodes' events. If the batch depends on whether those nodes are alive, waits to find out.
    pub(super) async fn follow_other_nodes(&mut self) {
        // Poll for other nodes' entries here too, because a busy room never waits for them.
        let Follower { unread, feed, .. } = self.follower();
        if let Some(news) = unread.take().or_else(|| feed.next().now_or_never().flatten()) {
            // The error is only logged: the room's state is still behind the log, so the room will retry.
            if let Err(error) = self.apply_feed_entry(news).await {
                tracing::warn!("cannot follow the room: {error:#}");
            }
            self.flush(None).await;
        }
        let needs_latest = self.controls.iter().any(is_query)
            || self.commands.iter().any(|command| self.needs_latest(command));
        if needs_latest || self.has_unread_log_events() {
            if let Err(error) = self.catch_up().await {
                self.refuse_newcomers(&error);
            }
            self.flush(None).await;
        }
        let this_node = self.follower().cluster.this_node();
        if self.table.is_timing_anyone_not_at(this_node) {
            if self.commands.iter().any(|command| matches!(**command, Command::Join(_))) {
                self.wait_for_heartbeats().await;
            }
            self.wait_for_uptime().await;
        }
    }

    /// Whether the log must be read to its end before `command` is decided. A player who returns to a known seat
    /// can skip the read: the return appends an event, and the append fails if the room's state is out of date.
    fn needs_latest(&self, command: &Command) -> bool {
        match command {
            Command::Join(join) if let JoinKind::Return(token) = &join.kind => {
                !self.table.has_seat_for(token)
                    || join.since.is_some_and(|since| since.seq > self.table.seq())
            }
            _ => is_from_outside(command),
        }
    }

    /// Refuses joins, resignations and queries when the log cannot be read, since the room's state may be stale.
    fn refuse_newcomers(&mut self, cause: &anyhow::Error) {
        let error = MailError::Refused(unreadable(&self.services, self.code, cause));
        let (outsiders, others) = self.commands.drain(..).partition(|it| is_from_outside(it));
        self.commands = others;
        outsiders.into_iter().for_each(|command| command.fail(error.clone()));
        self.controls.extract_if(.., |it| is_query(it)).for_each(|query| query.fail(error.clone()));
    }

    /// Waits until each player's node is known to be alive or missing, which takes a moment after this node
    /// reconnects. Otherwise a player who arrives from a failed node would not get the lost clock time back.
    async fn wait_for_heartbeats(&mut self) {
        let heartbeats = self.follower().cluster.heartbeats.clone();
        let is_known = |node| {
            node == heartbeats.this_node()
                || heartbeats.missing_since(node).is_some()
                || heartbeats.alive().contains(&node)
        };
        let table = &self.table;
        poll_until(HEARTBEAT_TIMEOUT, || table.nodes_of_players().all(is_known)).await;
    }

    /// Waits to learn whether the whole cluster was down while this node was, because that time is refunded to
    /// every player's clock. Does not wait if the room cannot store anything.
    async fn wait_for_uptime(&mut self) {
        let (downtime, log) = (&self.services.downtime, &self.services.log);
        let is_done =
            || !downtime.needs_fresh_uptime() || downtime.stopped_at().is_some() || !log.is_ready();
        poll_until(UPTIME_TIMEOUT, is_done).await;
    }

    /// Reads the entry that this node's append conflicted with. If the entry is not readable yet, sleeps briefly.
    pub(super) async fn catch_up_after_conflict(&mut self) -> anyhow::Result<()> {
        let outcome = self.find_conflicting_entry().await;
        self.flush(None).await;
        outcome.inspect_err(|error| tracing::warn!("cannot follow the room: {error:#}"))
    }

    async fn find_conflicting_entry(&mut self) -> anyhow::Result<()> {
        let before = self.table.seq();
        while let Some(Some(news)) = self.follower().feed.next().now_or_never() {
            self.apply_feed_entry(news).await?;
        }
        if self.table.seq() > before || self.ending.is_some() {
            return Ok(());
        }
        let conflicts =
            self.follower().possible_unread.map_or(0, |possible_unread| possible_unread.conflicts)
                + 1;
        self.suspect_unread_entry(conflicts);
        self.catch_up().await?;
        if self.table.seq() > before {
            return Ok(());
        }
        if conflicts > MAX_CONFLICTS {
            self.ending = Some(Ending::OutOfSync);
            anyhow::bail!("the store refuses appends, and has nothing newer to read");
        }
        sleep(CONFLICT_DELAY * conflicts).await;
        Ok(())
    }

    /// Notes that the log may hold an entry that this node has not read, and sets how long to wait for it.
    pub(super) fn suspect_unread_entry(&mut self, conflicts: u32) {
        let until = self.services.time.now() + MAX_APPEND_DELAY;
        self.follower().possible_unread = Some(PossibleUnreadEntry { until, conflicts });
    }

    /// Stops waiting for a possibly stored entry once its deadline passes. A store outage restarts the wait.
    pub(super) fn review_unread_entry(&mut self, now: Timestamp) {
        match self.follower.as_ref().and_then(|follower| follower.possible_unread) {
            Some(_) if !self.services.log.is_ready() => self.suspect_unread_entry(0),
            Some(possible_unread) if now >= possible_unread.until => {
                self.follower().possible_unread = None
            }
            _ => {}
        }
    }

    /// Clears any earlier append failure or unknown outcome, because a new entry has been appended or read.
    pub(super) fn note_in_sync(&mut self) {
        self.last_append_failed = false;
        self.follower.iter_mut().for_each(|follower| follower.possible_unread = None);
    }

    async fn apply_feed_entry(&mut self, news: anyhow::Result<FeedEntry>) -> anyhow::Result<()> {
        let outcome = match news {
            Ok(FeedEntry { last, .. }) if last <= self.table.seq() => Ok(()),
            Ok(FeedEntry { after, lines, .. }) if after == self.table.seq() => {
                self.apply_other_nodes_events(&lines)
            }
            Ok(FeedEntry { last, .. }) => {
                self.follower().announced = last;
                self.catch_up().await
            }
            Err(error) if error.is::<Deleted>() => {
                self.ending = Some(Ending::Deleted);
                Ok(())
            }
            Err(error) => Err(error),
        };
        outcome.inspect_err(|error| self.unload_if_log_is_damaged(error))
    }

    /// Reads and applies the events in the log that are newer than the room's state.
    async fn catch_up(&mut self) -> anyhow::Result<()> {
        let mut chunks = self.services.log.read(self.code, self.table.seq());
        let reading = async {
            while let Some(chunk) = chunks.try_next().await? {
                self.apply_other_nodes_events(&chunk)?;
            }
            anyhow::Ok(())
        };
        reading.await.inspect_err(|error| self.unload_if_log_is_damaged(error))
    }

    fn unload_if_log_is_damaged(&mut self, error: &anyhow::Error) {
        if error.is::<UnreadableEntry>() {
            self.ending = Some(Ending::OutOfSync);
        }
    }

    /// Applies other nodes' events, and queues them for this node's clients.
    fn apply_other_nodes_events(&mut self, lines: &[u8]) -> anyhow::Result<()> {
        for line in stored::lines(lines) {
            let event = StoredEvent::read(line).map_err(UnreadableEntry::new)?;
            if let Some(draft) = &mut self.draft {
                draft.apply(&event).map_err(UnreadableEntry::new)?;
            }
            self.apply(&event).map_err(UnreadableEntry::new)?;
            self.note_in_sync();
            self.services.time.catch_up(self.table.at().steady);
            self.publisher.queue_foreign(&self.table, &event.public, stored::public_part(line));
        }
        Ok(())
    }
}
