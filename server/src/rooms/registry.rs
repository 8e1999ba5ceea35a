//! Finds a room's task by the room's code, and starts it if the room is not in memory.

use std::sync::Arc;
use std::time::Duration;

use dashmap::{DashMap, DashSet};
use inarow_protocol::http::RoomReport;
use inarow_protocol::{ErrorCode, Refusal, RoomCode, Why};
use tokio::sync::oneshot;

use super::actor::{self, RoomHandle};
use super::mail::{Control, Mail, MailError, Progress, Responder};
use super::room::Open;
use super::services::Services;
use crate::base::usage::Usage;

/// How many times mail is sent to a room that keeps leaving memory. Twice is nearly always enough.
const MAX_DELIVERIES: usize = 20;
/// In a cluster any read may be out of date, so a refusal that an old read would explain is retried.
const STALE_READ_RETRIES: usize = 2;
const STALE_READ_DELAY: Duration = Duration::from_millis(100);
/// Shorter than the time that other nodes wait for a page of reports.
const REPORT_TIMEOUT: Duration = Duration::from_millis(400);
/// The delay before each try at loading a room that a fault has ended.
const RELOAD_DELAYS: [Duration; 3] =
    [Duration::from_secs(1), Duration::from_secs(10), Duration::from_secs(60)];

fn may_be_stale_read(refusal: &Refusal) -> bool {
    matches!(refusal.code, ErrorCode::NoSuchRoom | ErrorCode::BadToken | ErrorCode::Stale)
}

#[derive(Clone)]
pub(crate) struct Registry {
    /// A room leaves this map before its mailbox closes, so a code leads to a working room or to none.
    rooms: Arc<DashMap<RoomCode, RoomHandle>>,
    /// The rooms that a fault has ended, and that are to be loaded again.
    reloading: Arc<DashSet<RoomCode>>,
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
        Self { rooms: Arc::default(), reloading: Arc::default(), services }
    }

    /// Sends mail to room `code` and waits for the response. `open` says what to do if the room is not
    /// in memory. The mail may have to be sent again, so `make_mail` is called for each try.
    pub(crate) async fn ask<T, M: Into<Mail>>(
        &self,
        code: RoomCode,
        open: &Open,
        make_mail: impl Fn(Responder<T>) -> M,
    ) -> Result<(T, RoomHandle), Failure> {
        let mut retries = if self.services.cluster.is_some() { STALE_READ_RETRIES } else { 0 };
        for _ in 0..MAX_DELIVERIES {
            let (respond, response) = oneshot::channel();
            let Some(room) = self.deliver(code, open, make_mail(respond).into()).await else {
                continue;
            };
            match response.await.map_err(|_| Failure::Lost)? {
                Ok(value) => return Ok((value, room)),
                Err(MailError::Refused(refusal)) if retries > 0 && may_be_stale_read(&refusal) => {
                    retries -= 1;
                    tokio::time::sleep(STALE_READ_DELAY).await;
                }
                Err(MailError::Refused(refusal)) => return Err(refusal.into()),
                Err(MailError::Unread) => {}
            }
        }
        let refusal = Refusal::new(ErrorCode::Unavailable, "the room keeps leaving memory");
        Err(refusal.because(Why::RoomUnreadable).into())
    }

    /// Returns `None` if the room's mailbox has just closed.
    async fn deliver(&self, code: RoomCode, open: &Open, mail: Mail) -> Option<RoomHandle> {
        let room = match self.rooms.entry(code) {
            dashmap::Entry::Occupied(room) => room.get().clone(),
            dashmap::Entry::Vacant(slot) => {
                let registry = self.clone();
                let on_exit = move |needs_reload| registry.remove(code, needs_reload);
                self.services.metrics.rooms.inc();
                let room = actor::spawn(code, open.clone(), mail, self.services.clone(), on_exit);
                return Some(slot.insert(room).clone());
            }
        };
        room.mailbox.send(mail).await.ok().map(|()| room)
    }

    /// Forgets a room whose task is ending. In a cluster, a room that a fault has ended `needs_reload`:
    /// its log may show players as online at this node, and no other node will report them gone.
    fn remove(self, code: RoomCode, needs_reload: bool) {
        self.rooms.remove(&code);
        self.services.metrics.rooms.dec();
        if !needs_reload || !self.reloading.insert(code) {
            return;
        }
        tokio::spawn(async move {
            for delay in RELOAD_DELAYS {
                tokio::time::sleep(delay).await;
                if self.services.room_tasks.is_closed() || self.progress(code, None).await.is_ok() {
                    break;
                }
            }
            self.reloading.remove(&code);
        });
    }

    /// Has a room store any events that are due, loading it if need be, and returns how far it has got.
    pub(crate) async fn progress(
        &self,
        code: RoomCode,
        by: Option<&Arc<Usage>>,
    ) -> Result<Box<Progress>, Failure> {
        let mail = |respond| Control::GetProgress { by: by.cloned(), respond };
        Ok(self.ask(code, &Open::Existing, mail).await?.0)
    }

    pub(super) fn codes(&self) -> Vec<RoomCode> {
        self.rooms.iter().map(|room| *room.key()).collect()
    }

    /// Returns `None` if the room is not in memory, or is too busy to answer in time.
    pub(super) async fn report(&self, code: RoomCode) -> Option<RoomReport> {
        let (respond, report) = oneshot::channel();
        let room = self.rooms.get(&code)?.clone();
        let asking = async {
            room.mailbox.send(Control::GetReport(respond).into()).await.ok()?;
            report.await.ok()
        };
        tokio::time::timeout(REPORT_TIMEOUT, asking).await.ok()?
    }

    /// Closes a room that has been deleted from the log, if it is in memory.
    pub(crate) fn close_deleted(&self, code: RoomCode) {
        // A room with a full mailbox finds out from its next append.
        self.rooms.get(&code).map(|room| room.mailbox.try_send(Control::Deleted.into()));
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.rooms.is_empty()
    }

    pub(crate) fn is_loaded(&self, code: RoomCode) -> bool {
        self.rooms.contains_key(&code)
    }

    /// Asks every room with nobody in it to leave memory.
    pub(crate) fn unload_idle(&self) {
        self.send_to_all(|| Control::Unload);
    }

    /// Has every room check whether any event is due.
    pub(crate) fn wake_all(&self) {
        self.send_to_all(|| Control::Wake);
    }

    fn send_to_all(&self, control: impl Fn() -> Control) {
        for room in self.rooms.iter() {
            // A room with a full mailbox is awake and not idle, so it needs neither.
            let _ = room.mailbox.try_send(control().into());
        }
    }

    /// Returns when every room has ended, which each does once its connections have.
    pub(crate) async fn close(&self) {
        self.services.room_tasks.close();
        self.unload_idle();
        self.services.room_tasks.wait().await;
    }
}
