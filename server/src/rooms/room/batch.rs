//! Serves a batch of a room's messages: prepares, decides and stores it, and recovers if storing fails.

use std::mem;
use std::sync::Arc;

use inarow_protocol::{CloseCode, Refusal, Seq, Timestamp, TournamentId};
use tokio::time::Instant;
use tracing::trace;

use super::audience::Audience;
use super::bots::Bots;
use super::environment::RoomEnvironment;
use super::state::{Ending, Room};
use crate::base::usage::Usage;
use crate::rooms::mail::{Command, Control, Mail, MailError};
use crate::store::{AppendError, Entry};
use crate::table::{Action, Draft, Effect, Plan, Planner};

/// Roughly how many bytes the store uses for each append, in addition to the events themselves.
const APPEND_OVERHEAD: usize = 128;
/// A working copy of the room's state that is at least this large is reused, because copying it again is slow.
const KEPT_DRAFT_BYTES: usize = 16 * 1024;
/// After each batch, the command queue shrinks to this capacity, so that an idle room uses little memory.
const IDLE_BATCH_CAPACITY: usize = 4;

impl Room {
    pub(in crate::rooms) fn batch_size(&self) -> usize {
        self.commands.len() + self.controls.len()
    }

    pub(in crate::rooms) fn add_to_batch(&mut self, mail: Mail) {
        if self.memory.opener.is_none()
            && let Some(opener) = mail.opener()
            && let Err(refusal) = self.count_memory_against(opener)
        {
            return mail.fail(MailError::Refused(refusal));
        }
        match mail {
            Mail::Command(command) => self.commands.push_back(command),
            Mail::Control(control) => self.controls.push(*control),
        }
    }

    /// Counts the room's memory against `opener`, the first client address to use a room that the server loaded.
    fn count_memory_against(&mut self, opener: &Arc<Usage>) -> Result<(), Refusal> {
        self.memory.transfer_to(opener)?;
        self.publisher.opener = Some(opener.clone());
        Ok(())
    }

    /// Brings the room up to date before a batch. Returns the current time, or `None` if the room has ended.
    pub(in crate::rooms) async fn prepare(&mut self) -> Option<Timestamp> {
        if self.follower.is_some() {
            Box::pin(self.follow_other_nodes()).await;
            if self.has_ended() {
                return None;
            }
        }
        if self.redact_erased_players() {
            Box::pin(self.announce_redaction()).await;
        }
        if let Some(tournament) = self.table.tournament()
            && self.services.archive.last_rename() != self.last_rename
        {
            Box::pin(self.rename_players(tournament)).await;
        }
        self.stage_began = Instant::now();
        let now = self.services.time.at(self.stage_began).max(self.table.at().steady);
        let is_activity = |control| !matches!(control, &Control::GetReport(_) | &Control::Wake);
        if !self.commands.is_empty() || self.controls.iter().any(is_activity) {
            self.idle_at = now + self.services.room_idle;
        }
        self.note_delays(now);
        Some(now)
    }

    /// Removes erased players' data from the room's state. Returns whether anything was removed.
    fn redact_erased_players(&mut self) -> bool {
        let archive = &self.services.archive;
        let last = archive.last_erasure();
        let is_new_erasure = mem::replace(&mut self.last_erasure, last) != last;
        // New players are checked too, because a player can be erased between asking for a seat and getting it.
        if !(mem::take(&mut self.has_new_player) || is_new_erasure) {
            return false;
        }
        self.draft = None;
        if is_new_erasure {
            self.table.note_erasure();
        }
        self.table.redact(|player, since| archive.is_erased(player, since))
    }

    /// Shows the players under the names that the organiser gave them. If that fails, the next batch tries again.
    async fn rename_players(&mut self, tournament: TournamentId) {
        let last_rename = self.services.archive.last_rename();
        let Ok(names) = self.services.archive.new_names(tournament).await else { return };
        self.last_rename = last_rename;
        if self.table.rename(&names) {
            self.draft = None;
            self.announce_redaction().await;
        }
    }

    /// Decides the commands one at a time, as many as fit in one append. Nothing is sent or stored yet.
    pub(in crate::rooms) fn decide(&mut self, now: Timestamp) -> Plan<Box<Command>> {
        self.decide_commands(now, true)
    }

    fn decide_commands(&mut self, now: Timestamp, can_store: bool) -> Plan<Box<Command>> {
        let Self { services, delays, commands, last_writer, .. } = self;
        let audience = &self.publisher.audience;
        let environment = RoomEnvironment { services, audience, delays };
        let draft = Draft::of(&self.table, &mut self.draft);
        let mut planner =
            Planner::new(draft, environment.context(now), self.rates.clone(), can_store);
        let mut counted_bytes = 0;
        let mut count = |last_writer: &Option<Arc<Usage>>, total_bytes: usize| {
            let added = total_bytes - mem::replace(&mut counted_bytes, total_bytes);
            if let Some(last_writer) = last_writer.as_ref().filter(|_| added > 0) {
                last_writer.count_write(added + APPEND_OVERHEAD);
            }
        };
        while let Some(command) = commands.pop_front() {
            if let Some(new) = command.writer()
                && last_writer.as_ref().is_none_or(|last_writer| !Arc::ptr_eq(last_writer, new))
            {
                *last_writer = Some(new.clone());
            }
            let is_last = commands.is_empty() && self.controls.is_empty();
            planner.add(command, is_last, |command| action_of(command, audience));
            count(last_writer, planner.bytes());
            if planner.is_full() {
                break;
            }
        }
        // Count the bytes of automatic events, such as time-outs, in case the batch had no commands.
        count(last_writer, planner.bytes());
        planner.finish()
    }

    /// Appends a batch's events to the log as one entry. On failure, the working copy of the state is discarded.
    pub(in crate::rooms) async fn store(
        &mut self,
        plan: &Plan<Box<Command>>,
    ) -> Result<(), AppendError> {
        if plan.lines.is_empty() {
            self.last_append_failed = false;
            self.review_unread_entry(plan.at);
            return Ok(());
        }
        let draft = self.draft.as_deref().unwrap_or(&self.table);
        let last = Seq(draft.seq().0 + u64::from(plan.is_single_move));
        let entry = Entry {
            room: self.code,
            after: self.table.seq(),
            last,
            at: plan.at,
            played: draft.has_started(),
            lines: plan.lines.clone(),
        };
        let outcome = match (&plan.new_games[..], &plan.slow_endings[..]) {
            _ if self.services.capacity.is_full() => Err(AppendError::Refused),
            ([], []) => self.services.log.append(entry).await,
            (games, endings) => {
                Box::pin(self.services.register_and_append(games, endings, entry)).await
            }
        };
        let began = mem::replace(&mut self.stage_began, Instant::now());
        self.services.metrics.commit_seconds.observe((self.stage_began - began).as_secs_f64());
        self.draft.take_if(|draft| outcome.is_err() || draft.memory_bytes() < KEPT_DRAFT_BYTES);
        outcome.inspect_err(|error| trace!(?error, "not stored"))?;
        trace!(seq = last.0, bytes = plan.lines.len(), "stored");
        self.note_in_sync();
        Ok(())
    }

    /// Recovers from an append that failed or has an unknown outcome. Its commands are queued again.
    pub(in crate::rooms) async fn recover(&mut self, error: AppendError, plan: Plan<Box<Command>>) {
        for command in plan.effects.into_iter().rev().filter_map(Effect::into_command) {
            self.commands.push_front(command);
        }
        Box::pin(self.handle_append_error(error)).await;
        // Wake the room to retry unstored events such as time-outs. After a store failure, a timer does that.
        if !self.has_store_trouble() {
            self.controls.push(Control::Wake);
        }
    }

    async fn handle_append_error(&mut self, error: AppendError) {
        match (error, &self.follower) {
            // A single server has no other writer, so a conflict means that the room was deleted.
            (AppendError::Conflict, None) => return self.ending = Some(Ending::Deleted),
            (AppendError::Conflict, Some(_)) => {
                if self.catch_up_after_conflict().await.is_ok() {
                    // The next batch decides the commands again.
                    return;
                }
            }
            (AppendError::Refused, _) if self.table.seq() > Seq(0) || self.has_store_trouble() => {
                self.last_append_failed = true;
            }
            (AppendError::InDoubt, Some(_)) => self.suspect_unread_entry(0),
            (AppendError::Refused | AppendError::InDoubt, _) => {
                self.ending = Some(Ending::OutOfSync);
            }
        }
        if error != AppendError::Conflict {
            self.services.downtime.record_store_failure();
        }
        let now = self.now();
        self.note_delays(now);
        if error == AppendError::InDoubt {
            return self.disconnect_everyone();
        }
        let refusals = self.decide_commands(now, false);
        self.broadcast(refusals).await;
    }

    /// Disconnects every client after an append with an unknown outcome. The room can neither confirm nor
    /// refuse their requests, so the clients must reconnect and learn the outcome from the log.
    fn disconnect_everyone(&mut self) {
        const REASON: &str = "the store is in doubt";
        for command in self.commands.drain(..) {
            if let Command::Join(join) = *command {
                join.from.outbox.close(CloseCode::TryLater, REASON);
            }
        }
        self.controls.clear();
        mem::take(&mut self.publisher.audience).close(CloseCode::TryLater, REASON);
        self.bots = Bots::Idle;
    }

    /// Starts the search of any bot that is to move, and updates the room's metrics and memory estimate.
    pub(in crate::rooms) fn finish_batch(&mut self) {
        if self.table.has_bots() {
            let turn = self.table.bot_turn(&self.environment().context(self.now()));
            self.bots.update(
                turn,
                &self.table,
                self.last_writer.as_ref(),
                &self.services,
                &self.mailbox,
            );
        } else {
            self.bots = Bots::Idle;
        }
        self.commands.shrink_to(IDLE_BATCH_CAPACITY);
        self.publisher.count_waiting(&self.table);
        self.publisher.report_challenge(&self.table);
        self.publisher.review_seek(&self.table);
        // The state's size is doubled, because the next batch may make a working copy of the state.
        self.memory.set(2 * self.table.memory_bytes() + self.publisher.pages.memory_bytes());
    }
}

/// Converts `command` to an action for the planner, looking up the seat of the command's sender.
fn action_of<'a>(command: &'a Command, audience: &Audience) -> Result<Action<'a>, Refusal> {
    Ok(match command {
        Command::Request { from, request, .. } => {
            Action::Request(audience.seat_of(&from.outbox), request.as_ref().map_err(Clone::clone)?)
        }
        Command::BotMove(choice) => Action::BotMove(*choice),
        Command::Join(join) => Action::Join {
            kind: &join.kind,
            since: join.since.map(|since| since.seq),
            is_program: join.is_program,
            asked_at: join.asked_at,
        },
        Command::Leave { from, .. } => Action::Leave(audience.seat_of(&from.outbox)),
        Command::Withdraw { outbox, .. } => Action::Withdraw(audience.seat_of(outbox)),
        Command::Disconnected { outbox, .. } => Action::Disconnect(audience.seat_of(outbox)),
        Command::Resign { player, .. } => Action::Resign(player),
        Command::DeclineChallenge { player, .. } => Action::DeclineChallenge(player),
        Command::Rule { ruling, .. } => Action::Rule(*ruling),
    })
}
