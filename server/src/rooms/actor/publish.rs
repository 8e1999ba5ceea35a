//! Carries out a plan whose events are stored: applies them, broadcasts them and answers the mail.

use inarow_protocol::{Event, Refusal, Reply, Seat, Timestamp, Why};

use super::Room;
use super::audience::Announcement;
use crate::base::limit_log;
use crate::rooms::mail::{Bounce, Mail, Standing};
use crate::table::stored::StoredEvent;
use crate::table::{Plan, Step};

/// An emptied batch keeps room for this much mail.
const IDLE_BATCH_CAPACITY: usize = 8;

impl Room {
    pub(super) async fn publish(&mut self, plan: Plan<Box<Mail>>, lines: &[u8], now: Timestamp) {
        self.allowances = plan.allowances;
        // The last event, which is usually the only one, is written without being queued.
        let (mut steps, mut unsent) = (plan.steps.into_iter(), None);
        while let Some((mail, seat)) = self.step_to_grant(&mut steps, &mut unsent, lines, now) {
            Box::pin(self.grant(mail, seat, now)).await;
        }
        if !lines.is_empty() {
            self.flush(unsent.as_ref()).await;
        }
        if self.batch.is_empty() {
            self.batch.shrink_to(IDLE_BATCH_CAPACITY);
        }
    }

    /// Takes steps up to the next grant, which may have to wait, and gives that. A step is large, and
    /// if one were alive across an `await` it would be part of every room's task.
    fn step_to_grant(
        &mut self,
        steps: &mut impl Iterator<Item = Step<Box<Mail>>>,
        unsent: &mut Option<Announcement>,
        lines: &[u8],
        now: Timestamp,
    ) -> Option<(Box<Mail>, Option<Seat>)> {
        for step in steps {
            if let Some(earlier) = unsent.take() {
                self.publisher.audience.queue(&earlier);
            }
            match step {
                Step::Publish { event, json, answers } => {
                    *unsent = Some(self.apply(&event, &lines[json], answers.as_deref()));
                }
                Step::Grant(mail, seat) => return Some((mail, seat)),
                Step::Refuse(mail, refusal) => self.refuse(*mail, refusal, now),
            }
        }
        None
    }

    /// Tells everyone of players whom the table has just forgotten, and closes those players' connections.
    pub(super) async fn hide_erased(&mut self) {
        let notice = Announcement::of_frame(self.redaction(self.services.time.now()));
        self.publisher.audience.flush(Some(&notice)).await;
        self.publisher.hide_erased(self.replica.table());
    }

    /// Sends everyone what is queued for them, and then `last`.
    pub(super) async fn flush(&mut self, last: Option<&Announcement>) {
        let table = self.replica.table();
        if table.has_clocks() {
            self.delays.note_announced(table, self.services.here, self.services.time.now());
        }
        self.publisher.audience.flush(last).await;
    }

    /// Applies one of this node's own events to the table, and gives what the audience must be told.
    fn apply(&mut self, stored: &StoredEvent, json: &[u8], request: Option<&Mail>) -> Announcement {
        self.replica.confirm(stored);
        self.publisher.update(self.replica.table(), &stored.public);
        let (asker, received) = match request {
            Some(Mail::Request { from, received, .. }) => (Some(from), Some(received)),
            _ => (None, None),
        };
        let metrics = &self.services.metrics;
        metrics.count_game(&stored.public.event);
        limit_log::note_event(&stored.public.event);
        if let Event::Moved { .. } = stored.public.event {
            metrics.moves.inc();
            if let Some(received) = received {
                metrics.move_seconds.observe(received.elapsed().as_secs_f64());
            }
        }
        Announcement::new(json, asker)
    }

    fn refuse(&mut self, mail: Mail, refusal: Refusal, now: Timestamp) {
        if refusal.why == Some(Why::GameTooLarge) {
            self.delays.note_refusal(self.replica.table(), now);
        }
        match mail {
            Mail::Request { from, .. } => self.services.reply(&from, Reply::Error(refusal)),
            Mail::Bot(choice) => self.bot_failed(choice),
            other => other.bounce(Bounce::Refused(refusal)),
        }
    }

    async fn grant(&mut self, mail: Box<Mail>, seat: Option<Seat>, now: Timestamp) {
        match *mail {
            Mail::Join(join) => self.welcome(join, seat, now).await,
            Mail::Missed { outbox, frames } => self.finish_resume(&outbox, frames, now).await,
            Mail::Leave { from, done } => {
                self.publisher.audience.remove(&from.outbox);
                self.services.reply(&from, Reply::Left);
                let _ = done.send(Ok(()));
            }
            Mail::Clocks { from } => {
                let status = self.replica.table().status(&self.facts().at(now));
                let (clocks_ms, turn_ms) = (status.clocks_ms, status.turn_ms);
                let at = self.services.time.date_of(now);
                self.services.reply(&from, Reply::Clocks { at, clocks_ms, turn_ms });
            }
            Mail::Inspect { done, .. } => drop(done.send(Ok(self.snapshot(now).await.into()))),
            Mail::Settle { done, .. } => {
                let table = self.replica.table();
                let open_game = table.open_game().map(|_| table.beginning());
                let standing = Standing { seq: table.seq(), game: table.game_number(), open_game };
                drop(done.send(Ok(standing.into())));
            }
            Mail::Resign { done, .. } => drop(done.send(Ok(()))),
            Mail::Report { done } => {
                let addresses = self.publisher.audience.addresses();
                drop(done.send(self.replica.table().report(self.replica.code(), addresses)));
            }
            Mail::Relay { to, reply } => self.services.reply(&to, reply),
            Mail::Gone { outbox } => self.publisher.audience.remove(&outbox),
            Mail::Wake => {}
            Mail::Unload => self.idle_at = now,
            Mail::Expire => self.replica.expire(),
            Mail::Request { .. } | Mail::Bot(_) => {
                unreachable!("a request is settled by an event or a refusal")
            }
        }
    }
}
