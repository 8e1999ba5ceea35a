//! Finishes a batch after its events are stored: applies the events, broadcasts them and sends replies.

use std::mem;

use inarow_protocol::http::PushMessage;
use inarow_protocol::{Event, Refusal, Reply, Request, Seat, Timestamp, Why};
use tracing::trace;

use super::audience::Announcement;
use super::state::{Ending, Room};
use crate::base::limit_log;
use crate::rooms::mail::{Command, Control, Join, MailError, Progress};
use crate::table::stored::StoredEvent;
use crate::table::{Effect, Plan};

impl Room {
    /// Applies and sends a stored batch's events, replies to its commands, then handles internal messages.
    pub(in crate::rooms) async fn broadcast(&mut self, plan: Plan<Box<Command>>) {
        let Plan { lines, effects, rates, at: now, is_single_move, .. } = plan;
        self.rates = rates;
        // The last event, which is usually the only one, is written to the sockets without being queued.
        let (mut effects, mut last) = (effects.into_iter(), None);
        while let Some((join, seat)) = self.run_until_join(&mut effects, &mut last, &lines, now) {
            Box::pin(self.welcome(*join, seat, now)).await;
        }
        if !lines.is_empty() {
            self.flush(last.as_ref()).await;
            trace!(seq = self.table.seq().0, to = self.publisher.audience.len(), "broadcast");
        }
        if !self.controls.is_empty() {
            Box::pin(self.handle_internal_messages(now)).await;
        }
        // A move can make another event due only in a timed game, which may then have to end.
        if is_single_move
            && self.table.has_clocks()
            && self.table.has_anything_due(&self.environment().context(now))
        {
            self.controls.push(Control::Wake);
        }
    }

    /// Performs a batch's broadcasts and replies in order, stopping at an accepted join, which is returned for the
    /// caller to await. Being synchronous keeps the large `Effect` values out of the caller's future.
    fn run_until_join(
        &mut self,
        effects: &mut impl Iterator<Item = Effect<Box<Command>>>,
        last: &mut Option<Announcement>,
        lines: &[u8],
        now: Timestamp,
    ) -> Option<(Box<Join>, Option<Seat>)> {
        for effect in effects {
            if let Some(earlier) = last.take() {
                self.publisher.audience.queue(&earlier);
            }
            match effect {
                Effect::Broadcast { event, json, answers } => {
                    *last = Some(self.apply_own(&event, &lines[json], answers.as_deref()));
                }
                Effect::Accept(command, seat) => match *command {
                    Command::Join(join) => return Some((join.into(), seat)),
                    other => self.accept(other, now),
                },
                Effect::Refuse(command, refusal) => self.send_refusal(*command, refusal, now),
            }
        }
        None
    }

    /// Applies an event that this node has stored, and returns the event encoded for broadcasting.
    fn apply_own(
        &mut self,
        stored: &StoredEvent,
        json: &[u8],
        cause: Option<&Command>,
    ) -> Announcement {
        self.apply(stored).expect("a decided event fits the table that decided it");
        self.publisher.update(&self.table, &stored.public);
        let absent = self.table.absent_players_affected_by(&stored.public.event);
        absent.for_each(|player| self.services.refresh_lists(player));
        let silent_since = self.mover_silent_since.take();
        if let Some((player, what)) = self.table.notification(&stored.public.event, silent_since) {
            self.services.notify(player, PushMessage { what, room: self.code });
        }
        let (requester, received) = match cause {
            Some(Command::Request { from, received, .. }) => (Some(from), Some(received)),
            _ => (None, None),
        };
        let metrics = &self.services.metrics;
        metrics.count_game(&stored.public.event);
        limit_log::drawn_at_limit(&stored.public.event);
        if let Event::Moved { .. } = stored.public.event {
            metrics.moves.inc();
            if let Some(received) = received {
                metrics.move_seconds.observe((self.stage_began - *received).as_secs_f64());
            }
        }
        Announcement::new(&self.table, json, requester)
    }

    /// Carries out an accepted command whose reply is not an event, such as a ping or a leave.
    fn accept(&mut self, command: Command, now: Timestamp) {
        let time = &self.services.time;
        match command {
            Command::Request { from, request: Ok(Request::Ping), received } => {
                self.services.reply(&from, Reply::Pong { at: time.date_of(time.at(received)) });
            }
            Command::Request { from, request: Ok(Request::Clocks), .. } => {
                let reply =
                    self.table.clocks_reply(time.date_of(now), &self.environment().context(now));
                self.services.reply(&from, reply);
            }
            Command::Leave { from, respond } => {
                self.publisher.audience.remove(&from.outbox);
                self.services.reply(&from, Reply::Left);
                let _ = respond.send(Ok(()));
            }
            Command::Withdraw { outbox, respond } => {
                self.publisher.audience.remove(&outbox);
                let _ = respond.send(Ok(()));
            }
            Command::Disconnected { outbox, silent_since } => {
                if self.publisher.audience.seat_of(&outbox) == self.table.seat_to_move() {
                    self.mover_silent_since = silent_since.map(|instant| time.at(instant));
                }
                self.publisher.audience.remove(&outbox);
            }
            Command::Resign { respond, .. }
            | Command::DeclineChallenge { respond, .. }
            | Command::Rule { respond, .. } => drop(respond.send(Ok(()))),
            _ => unreachable!("any other command is answered by an event, `joined` or a refusal"),
        }
    }

    fn send_refusal(&mut self, command: Command, refusal: Refusal, now: Timestamp) {
        if refusal.why == Some(Why::GameTooLarge) {
            self.delays.note_refusal(&self.table, now);
        }
        match command {
            Command::Request { from, .. } => self.services.reply(&from, Reply::Error(refusal)),
            Command::BotMove(choice) => self.bots.note_refused(choice, self.table.seq()),
            other => other.fail(MailError::Refused(refusal)),
        }
    }

    async fn handle_internal_messages(&mut self, now: Timestamp) {
        for control in mem::take(&mut self.controls) {
            match control {
                Control::GetSnapshot { respond, .. } => {
                    let _ = respond.send(Ok(self.snapshot(None, now).await.into()));
                }
                Control::GetProgress { respond, .. } => {
                    let progress = Progress {
                        seq: self.table.seq(),
                        game: self.table.game_number(),
                        unfinished_game: self
                            .table
                            .unfinished_game_id()
                            .map(|_| self.table.game_details()),
                    };
                    let _ = respond.send(Ok(progress.into()));
                }
                Control::GetReport(respond) => {
                    let audience = &self.publisher.audience;
                    let report = self.table.report(
                        self.code,
                        audience.addresses(),
                        audience.seat_addresses(),
                    );
                    let _ = respond.send(report);
                }
                Control::MissedEvents { outbox, frames } => {
                    self.finish_resume(&outbox, frames, now).await;
                }
                Control::Wake => {}
                // Postpone the unload, because the remaining commands would restart the idle timer.
                Control::Unload if !self.commands.is_empty() => self.controls.push(Control::Unload),
                Control::Unload => self.idle_at = now,
                Control::Deleted => self.ending = Some(Ending::Deleted),
            }
        }
    }

    /// Tells every client that players have been erased or renamed, and closes erased players' connections.
    pub(super) async fn announce_redaction(&mut self) {
        // A client that is still reconnecting is told when it is admitted.
        let now = self.services.time.now();
        self.publisher.audience.queue_by_seat(|seat| self.redacted_frame(seat, now));
        self.publisher.audience.flush(None).await;
        self.publisher.hide_erased(&self.table);
    }

    /// Sends each connection its queued events, followed by `last`.
    pub(super) async fn flush(&mut self, last: Option<&Announcement>) {
        if self.table.has_clocks() {
            let (this_node, now) = (self.services.this_node(), self.services.time.now());
            self.delays.note_announced(&self.table, this_node, now);
        }
        self.publisher.audience.flush(last).await;
    }
}
