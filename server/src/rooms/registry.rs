//! Finds a room's mailbox by its code, and starts and ends rooms' tasks.

use std::panic::AssertUnwindSafe;
use std::sync::Arc;
use std::time::Duration;

use dashmap::{DashMap, DashSet};
use futures::FutureExt;
use inarow_protocol::http::RoomReport;
use inarow_protocol::{ErrorCode, Refusal, RoomCode, Why};
use tokio::sync::{mpsc, oneshot};
use tokio_util::task::TaskTracker;
use tracing::Instrument;

use super::actor::{Open, Room};
use super::budget::Share;
use super::mail::{Bounce, Done, Inbox, MAILBOX_CAPACITY, Mail, Mailbox, Standing, WeakMailbox};
use super::services::Services;
use crate::base::usage::Usage;

/// How many times mail follows a room that is leaving memory. Once is nearly always enough.
const MAX_DELIVERIES: usize = 20;
/// In a cluster no read is certainly fresh, so a refusal that an old read would explain is checked again.
const RECHECKS: usize = 2;
const RECHECK_PAUSE: Duration = Duration::from_millis(100);
/// Less than other nodes wait for a page of reports.
const REPORT_PATIENCE: Duration = Duration::from_millis(400);
/// The pause before each try at loading a room that a fault has ended.
const RELOAD_PAUSES: [Duration; 3] =
    [Duration::from_secs(1), Duration::from_secs(10), Duration::from_secs(60)];

fn may_be_out_of_date(refusal: &Refusal) -> bool {
    matches!(refusal.code, ErrorCode::NoSuchRoom | ErrorCode::BadToken | ErrorCode::Stale)
}

/// Names a room in the log. It has the highest level, so that `--log warn` still says which room.
pub(super) fn room_span(code: RoomCode) -> tracing::Span {
    tracing::error_span!("room", room = %code)
}

#[derive(Clone)]
pub(crate) struct Registry {
    rooms: Arc<DashMap<RoomCode, Mailbox>>,
    /// The rooms that a fault has ended, and that are to be loaded again.
    reloading: Arc<DashSet<RoomCode>>,
    tasks: TaskTracker,
    services: Arc<Services>,
}

/// Why a room did not do what was asked.
pub(crate) enum Failure {
    Refused(Refusal),
    /// The room ended while it held the mail, so the outcome is unknown.
    Lost,
}

impl From<Refusal> for Failure {
    fn from(refusal: Refusal) -> Self {
        Self::Refused(refusal)
    }
}

impl Registry {
    pub(crate) fn new(services: Arc<Services>) -> Self {
        Self {
            rooms: Arc::default(),
            reloading: Arc::default(),
            tasks: TaskTracker::new(),
            services,
        }
    }

    /// Sends the mail that `write` makes to room `code` and waits for the outcome. `open` says
    /// what to do if the room is not in memory.
    pub(crate) async fn ask<T>(
        &self,
        code: RoomCode,
        open: &Open,
        write: impl Fn(Done<T>) -> Mail,
    ) -> Result<(T, Mailbox), Failure> {
        let mut rechecks = if self.services.here.is_some() { RECHECKS } else { 0 };
        for _ in 0..MAX_DELIVERIES {
            let (done, outcome) = oneshot::channel();
            let Some(mailbox) = self.deliver(code, open, Box::new(write(done))).await else {
                continue;
            };
            match outcome.await.map_err(|_| Failure::Lost)? {
                Ok(value) => return Ok((value, mailbox)),
                Err(Bounce::Refused(refusal)) if rechecks > 0 && may_be_out_of_date(&refusal) => {
                    rechecks -= 1;
                    tokio::time::sleep(RECHECK_PAUSE).await;
                }
                Err(Bounce::Refused(refusal)) => return Err(refusal.into()),
                Err(Bounce::Unread) => {}
            }
        }
        let refusal = Refusal::new(ErrorCode::Unavailable, "the room keeps leaving memory");
        Err(refusal.because(Why::RoomUnreadable).into())
    }

    async fn deliver(&self, code: RoomCode, open: &Open, mail: Box<Mail>) -> Option<Mailbox> {
        let mailbox = match self.rooms.entry(code) {
            dashmap::Entry::Occupied(room) => room.get().clone(),
            dashmap::Entry::Vacant(slot) => {
                let (mailbox, inbox) = mpsc::channel(MAILBOX_CAPACITY);
                // The mail goes in before the task starts, so the room cannot go idle without it.
                let share = self.services.budget.share(mail.opener().cloned());
                mailbox.try_send(mail).ok()?;
                slot.insert(mailbox.clone());
                let host = self.clone().host(code, open.clone(), share, inbox, mailbox.downgrade());
                self.tasks.spawn(host.instrument(room_span(code)));
                return Some(mailbox);
            }
        };
        mailbox.send(mail).await.ok().map(|()| mailbox)
    }

    /// A room's task. However the room ends, it leaves the map before its mailbox closes, and all
    /// mail that got in is answered: so a code always leads to a working room or to none.
    async fn host(
        self,
        code: RoomCode,
        open: Open,
        share: Share,
        mut inbox: Inbox,
        own: WeakMailbox,
    ) {
        let metrics = &self.services.metrics;
        metrics.rooms.inc();
        let life = async {
            let mut room =
                Box::pin(Room::open(code, open, share, self.services.clone(), own)).await?;
            tracing::debug!("the room is in memory");
            let left_in_order = room.run(&mut inbox).await;
            tracing::debug!("the room has left memory");
            Ok(left_in_order)
        };
        let (why, left_in_order) = match AssertUnwindSafe(life).catch_unwind().await {
            Ok(Ok(left_in_order)) => (Bounce::Unread, left_in_order),
            Ok(Err(refusal)) => (Bounce::Refused(refusal), true),
            Err(_) => {
                tracing::error!("the room's task panicked; its clients will reconnect");
                metrics.room_faults.inc();
                (Bounce::Unread, self.services.here.is_none())
            }
        };
        self.rooms.remove(&code);
        metrics.rooms.dec();
        inbox.close();
        while let Some(mail) = inbox.recv().await {
            mail.bounce(why.clone());
        }
        if !left_in_order {
            self.reload_later(code);
        }
    }

    /// Loads a room again after a fault has ended it. Its log may list players as online at this
    /// node, and no other node will report them gone or out of time.
    fn reload_later(self, code: RoomCode) {
        if !self.reloading.insert(code) {
            return;
        }
        tokio::spawn(async move {
            for pause in RELOAD_PAUSES {
                tokio::time::sleep(pause).await;
                if self.tasks.is_closed() || self.settle(code, None).await.is_ok() {
                    break;
                }
            }
            self.reloading.remove(&code);
        });
    }

    /// Has a room store whatever is due in it, loading it if need be.
    pub(crate) async fn settle(
        &self,
        code: RoomCode,
        by: Option<&Arc<Usage>>,
    ) -> Result<Box<Standing>, Failure> {
        let mail = |done| Mail::Settle { by: by.cloned(), done };
        Ok(self.ask(code, &Open::Existing, mail).await?.0)
    }

    pub(super) fn codes(&self) -> Vec<RoomCode> {
        self.rooms.iter().map(|room| *room.key()).collect()
    }

    /// `None` if the room is not in memory, or too busy to say.
    pub(super) async fn report(&self, code: RoomCode) -> Option<RoomReport> {
        let (done, report) = oneshot::channel();
        let mailbox = self.rooms.get(&code)?.clone();
        let asking = async {
            mailbox.send(Box::new(Mail::Report { done })).await.ok()?;
            report.await.ok()
        };
        tokio::time::timeout(REPORT_PATIENCE, asking).await.ok()?
    }

    /// Closes a room that the log no longer has, if it is in memory.
    pub(crate) fn expel(&self, code: RoomCode) {
        // A room with a full mailbox finds out from its next append.
        self.rooms.get(&code).map(|room| room.try_send(Box::new(Mail::Expire)));
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.rooms.is_empty()
    }

    pub(crate) fn is_loaded(&self, code: RoomCode) -> bool {
        self.rooms.contains_key(&code)
    }

    /// Asks every room with nobody in it to leave memory.
    pub(crate) fn unload_idle(&self) {
        self.tell_idle(|| Mail::Unload);
    }

    /// Has every room look at what is due.
    pub(crate) fn wake_all(&self) {
        self.tell_idle(|| Mail::Wake);
    }

    fn tell_idle(&self, mail: impl Fn() -> Mail) {
        for room in self.rooms.iter() {
            // A room with a full mailbox is not idle.
            let _ = room.try_send(Box::new(mail()));
        }
    }

    /// Returns when every room has ended, which each does once its connections have.
    pub(crate) async fn close(&self) {
        self.tasks.close();
        self.unload_idle();
        self.tasks.wait().await;
    }
}
