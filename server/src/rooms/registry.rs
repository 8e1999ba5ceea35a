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

/// How many times a message is sent to a room that is unloaded before reading it. Twice is nearly always enough.
const MAX_DELIVERIES: usize = 20;
/// How many times to retry a refusal that a stale read could have caused. Only a cluster has stale reads.
const STALE_READ_RETRIES: usize = 2;
const STALE_READ_DELAY: Duration = Duration::from_millis(100);
/// How long to wait for one room's report. It must be shorter than other nodes' wait for this node's page.
const REPORT_TIMEOUT: Duration = Duration::from_millis(400);
/// The delay before each attempt to reload a room whose task ended because of a fault.
const RELOAD_DELAYS: [Duration; 3] =
    [Duration::from_secs(1), Duration::from_secs(10), Duration::from_secs(60)];

fn may_be_stale_read(refusal: &Refusal) -> bool {
    matches!(refusal.code, ErrorCode::NoSuchRoom | ErrorCode::BadToken | ErrorCode::Stale)
}

/// Maps room codes to the tasks of the rooms that are in memory.
#[derive(Clone)]
pub(crate) struct Registry {
    /// The loaded rooms. A room is removed before its mailbox closes, so a lookup never finds a closed mailbox.
    rooms: Arc<DashMap<RoomCode, RoomHandle>>,
    /// The rooms that are waiting to be reloaded because their tasks ended with a fault.
    reloading: Arc<DashSet<RoomCode>>,
    services: Arc<Services>,
}

/// Why a request to a room failed.
pub(crate) enum Failure {
    Refused(Refusal),
    /// The room's task ended without responding, so the request may or may not have taken effect.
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

    /// Sends a message to room `code` and waits for the response. `open` says what to do if the room is
    /// not loaded. The message may have to be sent again, so `make_mail` is called for each attempt.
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

    /// Sends `mail` to a room, starting its task if needed. Returns `None` if the room's mailbox has just closed.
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

    /// Unregisters a room whose task is ending, and reloads the room if `needs_reload`. In a cluster, a room
    /// is reloaded after a fault because only this node can record that its players have disconnected.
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

    /// Loads a room if needed, stores any overdue events such as a time-out, and returns its latest event and game.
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

    /// Asks a room for its report. Returns `None` if the room is not loaded, or is too busy to answer in time.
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
        // If the mailbox is full, the room discovers the deletion when its next append fails.
        self.rooms.get(&code).map(|room| room.mailbox.try_send(Control::Deleted.into()));
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.rooms.is_empty()
    }

    pub(crate) fn is_loaded(&self, code: RoomCode) -> bool {
        self.rooms.contains_key(&code)
    }

    /// Asks a room to unload itself, unless it is in use.
    pub(crate) fn unload(&self, code: RoomCode) {
        self.rooms.get(&code).map(|room| room.mailbox.try_send(Control::Unload.into()));
    }

    /// Asks every room that is not in use to unload itself.
    pub(crate) fn unload_idle(&self) {
        self.send_to_all(|| Control::Unload);
    }

    /// Makes every loaded room check for overdue events, such as a time-out.
    pub(crate) fn wake_all(&self) {
        self.send_to_all(|| Control::Wake);
    }

    fn send_to_all(&self, control: impl Fn() -> Control) {
        for room in self.rooms.iter() {
            // A full mailbox means that the room is busy, so the room needs no waking and cannot be unloaded.
            let _ = room.mailbox.try_send(control().into());
        }
    }

    /// Waits until every room's task has ended. A room's task ends once all its connections have closed.
    pub(crate) async fn close(&self) {
        self.services.room_tasks.close();
        self.unload_idle();
        self.services.room_tasks.wait().await;
    }
}
