//! The room actor: one task that owns a copy of a room and the connections to it.
//!
//! Its loop takes all the mail that is waiting, has the table's planner decide it, commits the
//! events to the log, and only then publishes them. Nobody sees an event before the log has it, and
//! the room never waits for a client.

mod audience;
mod bots;
mod facts;
mod load;
mod publish;
mod publisher;
mod replica;
mod welcome;

use std::collections::VecDeque;
use std::mem;
use std::sync::Arc;
use std::time::Duration;

use bytes::Bytes;
use inarow_protocol::{CloseCode, Refusal, RoomCode, Timestamp};
use tokio::time::Instant;

use self::bots::Bots;
use self::facts::Facts;
pub(crate) use self::load::Open;
use self::publisher::Publisher;
use self::replica::{Ending, Replica};
use super::budget::Share;
use super::mail::{Bounce, Inbox, Join, MAILBOX_CAPACITY, Mail, WeakMailbox};
use super::replay::unreadable;
use super::services::Services;
use crate::base::usage::Usage;
use crate::store::{AppendError, News};
use crate::table::{Allowance, Delays, Entrance, Plan, Planner, Step};

/// How often a room looks again while the store is failing, memory is too short for its move, or a
/// player's node is missing.
const RETRY_EVERY: Duration = Duration::from_millis(500);
/// What a store keeps beside an append's lines.
const APPEND_OVERHEAD: usize = 128;

pub(super) struct Room {
    services: Arc<Services>,
    replica: Replica,
    publisher: Publisher,
    /// For the room's helper tasks to post their results to.
    mailbox: WeakMailbox,
    /// Mail taken from the mailbox and not yet decided.
    batch: VecDeque<Box<Mail>>,
    allowances: Vec<Allowance>,
    delays: Delays,
    bots: Bots,
    share: Share,
    /// The address that last acted here. What the room stores by itself is charged to it too.
    payer: Option<Arc<Usage>>,
    /// Whether the room has left in good order, and told the archive what there is to know.
    has_signed_off: bool,
    /// When the room will have been idle for `--room-idle`, unless mail comes.
    idle_at: Timestamp,
}

/// What a room wakes up for.
enum Input {
    Mail(Option<Box<Mail>>),
    News(anyhow::Result<News>),
}

impl Room {
    pub(super) async fn open(
        code: RoomCode,
        open: Open,
        mut share: Share,
        services: Arc<Services>,
        mailbox: WeakMailbox,
    ) -> Result<Box<Self>, Refusal> {
        let replica = load::open(code, open, &services, &mut share).await?;
        Ok(Box::new(Self {
            publisher: Publisher::new(code, services.clone(), share.opener.clone()),
            payer: None,
            has_signed_off: false,
            delays: Delays::on_loading(replica.table(), &services.downtime.of_unloaded_rooms()),
            replica,
            mailbox,
            batch: VecDeque::new(),
            allowances: Vec::new(),
            bots: Bots::Idle,
            share,
            idle_at: services.time.now() + services.room_idle,
            services,
        }))
    }

    /// Serves the room until it may leave memory, or has to. Says `false` if it had to while other
    /// nodes were relying on it.
    pub(super) async fn run(&mut self, inbox: &mut Inbox) -> bool {
        while self.replica.ending().is_none() && self.collect_mail(inbox).await {
            // Boxed, it takes memory that is in the cache, and none while the room is idle.
            Box::pin(self.serve_batch()).await;
            self.prompt_bots();
            self.publisher.count_waiting(self.replica.table());
            self.share.set(self.replica.weight() + self.publisher.pages.weight());
        }
        let (code, reason) = match self.replica.ending() {
            Some(Ending::Expired) => (CloseCode::Expired, "the room has expired"),
            _ => (CloseCode::TryLater, "the room has left memory"),
        };
        self.publisher.audience.close(code, reason);
        self.batch.drain(..).for_each(|mail| mail.bounce(Bounce::Unread));
        self.sign_off();
        self.replica.ending() != Some(Ending::OutOfStep) || !self.replica.is_relied_on()
    }

    /// Has the archive bring the room back for its next deadline, if its game is to be recorded.
    fn sign_off(&mut self) {
        self.has_signed_off = self.replica.is_sound();
        if self.replica.table().open_game().is_some()
            && let Some(deadline) = self.next_look()
        {
            self.services.archive.schedule_check(self.replica.code(), deadline);
        }
    }

    /// When the room may leave memory as things stand, or `None` if something keeps it.
    ///
    /// A running clock does not keep it: the time-out is found when the room is next loaded.
    fn may_leave_at(&self) -> Option<Timestamp> {
        let is_needed = !self.publisher.audience.is_empty()
            || !self.batch.is_empty()
            || self.delays.is_refusing()
            || matches!(self.bots, Bots::Thinking { .. })
            || self.replica.is_relied_on();
        (!is_needed).then_some(self.idle_at)
    }

    /// When to look at the table again, if no mail comes.
    fn next_look(&self) -> Option<Timestamp> {
        let (table, time) = (self.replica.table(), &self.services.time);
        let is_waiting = self.replica.is_shared()
            && (self.replica.is_behind()
                || table.has_player_at_missing_node(&self.facts().at(table.at().steady)));
        if !self.replica.is_sound() || self.delays.is_refusing() || is_waiting {
            return Some(time.now() + RETRY_EVERY);
        }
        let now = table.has_deadlines().then(|| time.now().max(table.at().steady))?;
        table.deadline(&self.facts().at(now))
    }

    /// Waits for mail, news or the next deadline. Says `false` if the room is to leave memory.
    async fn collect_mail(&mut self, inbox: &mut Inbox) -> bool {
        if self.batch.is_empty() {
            let leave_at = self.may_leave_at();
            let wake_at = self.next_look().into_iter().chain(leave_at).min();
            let input = match wake_at.map(|at| self.services.time.instant(at)) {
                Some(at) => tokio::time::timeout_at(at, self.input(inbox)).await.ok(),
                None => Some(self.input(inbox).await),
            };
            match input {
                Some(Input::Mail(Some(mail))) => self.batch.push_back(mail),
                Some(Input::Mail(None)) => return false,
                Some(Input::News(_)) | None
                    if leave_at.is_some_and(|at| self.services.time.now() >= at) =>
                {
                    return false;
                }
                Some(Input::News(news)) => Box::pin(self.hear(news)).await,
                None => {}
            }
        }
        while self.batch.len() < MAILBOX_CAPACITY
            && let Ok(mail) = inbox.try_recv()
        {
            self.batch.push_back(mail);
        }
        true
    }

    async fn input(&mut self, inbox: &mut Inbox) -> Input {
        if !self.replica.is_shared() {
            return Input::Mail(inbox.recv().await);
        }
        tokio::select! {
            Some(news) = self.replica.next_news() => Input::News(news),
            mail = inbox.recv() => Input::Mail(mail),
        }
    }

    /// A room that the server has loaded for itself counts against the first address to use it.
    fn find_opener(&mut self) {
        while self.share.opener.is_none()
            && let Some(index) = self.batch.iter().position(|mail| mail.opener().is_some())
        {
            let passed = self.batch[index].opener().map(|opener| self.share.pass_to(opener));
            if let Some(Err(refusal)) = passed {
                self.batch
                    .remove(index)
                    .into_iter()
                    .for_each(|mail| mail.bounce(Bounce::Refused(refusal.clone())));
            }
            self.publisher.opener.clone_from(&self.share.opener);
        }
    }

    /// Whether `mail` may be answered only once the log has been read to its end. A player's return need
    /// not wait for that: it is appended, and an append fails if the table is behind.
    fn needs_latest(&self, mail: &Mail) -> bool {
        let table = self.replica.table();
        match mail {
            Mail::Join(Join { entrance: Entrance::Return { token, .. }, since, .. }) => {
                !table.has_seat_for(token) || since.is_some_and(|since| since.seq > table.seq())
            }
            _ => mail.is_from_outside(),
        }
    }

    async fn serve_batch(&mut self) {
        self.find_opener();
        if self.replica.is_shared()
            && (self.replica.is_behind() || self.batch.iter().any(|mail| self.needs_latest(mail)))
        {
            Box::pin(self.catch_up()).await;
        }
        if self.replica.is_shared() && self.replica.table().times_anyone_not_at(self.services.here)
        {
            if self.batch.iter().any(|mail| matches!(**mail, Mail::Join(_))) {
                Box::pin(self.await_heartbeats()).await;
            }
            Box::pin(self.await_fresh_uptime()).await;
        }
        if self.replica.ending().is_some() {
            return;
        }
        if self.replica.forget_erased() {
            Box::pin(self.hide_erased()).await;
        }
        let began = Instant::now();
        let now = self.services.time.at(began).max(self.replica.table().at().steady);
        if self.batch.iter().any(|mail| !matches!(**mail, Mail::Report { .. } | Mail::Wake)) {
            self.idle_at = now + self.services.room_idle;
        }
        self.note_delays(now);

        let mut plan = self.plan(now, true);
        let lines = Bytes::from(mem::take(&mut plan.lines));
        if lines.is_empty() {
            self.replica.note_nothing_to_commit(now);
            return self.publish(plan, &lines, now).await;
        }
        let outcome = self.replica.commit(lines.clone(), &plan, now).await;
        self.services.metrics.commit_seconds.observe(began.elapsed().as_secs_f64());
        if let Err(error) = outcome {
            Box::pin(self.recover(error, plan)).await;
            // What was due is still due, and only a replica that is not sound looks again by itself.
            if self.replica.is_sound() {
                self.batch.push_back(Box::new(Mail::Wake));
            }
            return;
        }
        let is_lone_move = plan.is_lone_move;
        self.publish(plan, &lines, now).await;
        if is_lone_move && self.replica.table().has_anything_due(&self.facts().at(now)) {
            self.batch.push_back(Box::new(Mail::Wake));
        }
    }

    /// Decides as much of the batch, from the front, as fits in one append.
    fn plan(&mut self, now: Timestamp, can_store: bool) -> Plan<Box<Mail>> {
        let audience = &self.publisher.audience;
        let facts = Facts { services: &self.services, audience, delays: &self.delays };
        let allowances = self.allowances.clone();
        let mut planner = Planner::new(self.replica.draft(), facts.at(now), allowances, can_store);
        let mut charged = 0;
        while let Some(mail) = self.batch.pop_front() {
            if let Some(sender) = mail.sender()
                && self.payer.as_ref().is_none_or(|payer| !Arc::ptr_eq(payer, sender))
            {
                self.payer = Some(sender.clone());
            }
            planner.add(mail, self.batch.is_empty(), |mail| audience.command_in(mail));
            let added = planner.bytes() - mem::replace(&mut charged, planner.bytes());
            if let Some(payer) = self.payer.as_ref().filter(|_| added > 0) {
                payer.charge_write(added + APPEND_OVERHEAD);
            }
            if planner.is_full() {
                break;
            }
        }
        planner.finish()
    }

    /// Deals with a plan that is not known to be stored. Its mail goes back into the batch.
    async fn recover(&mut self, error: AppendError, plan: Plan<Box<Mail>>) {
        for mail in plan.steps.into_iter().rev().filter_map(Step::into_mail) {
            self.batch.push_front(mail);
        }
        if error == AppendError::Conflict && self.catch_up_after_conflict().await.is_ok() {
            return;
        }
        if error != AppendError::Conflict {
            self.services.downtime.note_store_failure();
        }
        let now = self.services.time.now().max(self.replica.table().at().steady);
        self.note_delays(now);
        if error == AppendError::InDoubt {
            return self.on_unknown_outcome();
        }
        let refusals = self.plan(now, false);
        self.publish(refusals, &[], now).await;
    }

    /// The append may or may not have been stored, so we can neither confirm nor refuse. Clients
    /// reconnect and read the outcome from the log.
    fn on_unknown_outcome(&mut self) {
        const REASON: &str = "the store is in doubt";
        for mail in self.batch.drain(..) {
            if let Mail::Join(join) = &*mail {
                join.from.outbox.close(CloseCode::TryLater, REASON);
            }
        }
        mem::take(&mut self.publisher.audience).close(CloseCode::TryLater, REASON);
        self.bots = Bots::Idle;
    }

    /// Takes in an entry that another node has appended.
    async fn hear(&mut self, news: anyhow::Result<News>) {
        // A failure leaves the replica behind, so it is tried again.
        if let Err(error) = self.replica.hear(news, &mut self.publisher).await {
            tracing::warn!("cannot follow the room: {error:#}");
        }
        self.flush(None).await;
    }

    /// If the log cannot be read, mail from outside is refused, since its sender may have seen more.
    async fn catch_up(&mut self) {
        if let Err(error) = self.replica.catch_up(&mut self.publisher).await {
            let why = Bounce::Refused(unreadable(&self.services, self.replica.code(), &error));
            let (outsiders, rest) = self.batch.drain(..).partition(|mail| mail.is_from_outside());
            self.batch = rest;
            outsiders.into_iter().for_each(|mail| mail.bounce(why.clone()));
        }
        self.flush(None).await;
    }

    /// Reads what won against our append, so that the batch can be decided again.
    async fn catch_up_after_conflict(&mut self) -> Result<(), ()> {
        let outcome = self.replica.catch_up_after_conflict(&mut self.publisher).await;
        self.flush(None).await;
        outcome.map_err(|error| tracing::warn!("cannot follow the room: {error:#}"))
    }
}

impl Drop for Room {
    /// After a fault, the log may hold an ending or a deadline that the archive has not heard of.
    fn drop(&mut self) {
        if !self.has_signed_off && self.replica.table().game_id().is_some() {
            self.services.archive.schedule_check(self.replica.code(), self.services.time.now());
        }
    }
}
