//! The room actor: one task for each room, which reads messages (mail) from an mpsc channel.
//!
//! The task owns its [`Room`], so a game needs no lock. Any number of clients send to the channel
//! through a [`RoomHandle`]. The task puts their moves through the engine one at a time, stores the
//! results, and only then broadcasts them. It never waits for a client.

use std::panic::AssertUnwindSafe;
use std::sync::Arc;

use futures::FutureExt;
use inarow_protocol::RoomCode;
use tokio::sync::mpsc;
use tracing::{Instrument, trace};

use super::mail::{Mail, MailError};
use super::room::{Open, Room};
use super::services::{Services, room_span};

/// How many unread messages a room's channel holds. Senders wait while the channel is full.
const MAILBOX_CAPACITY: usize = 1024;

/// A handle for sending messages to a room's task. Each connection in the room has a clone.
#[derive(Clone)]
pub(crate) struct RoomHandle {
    pub(crate) code: RoomCode,
    pub(crate) mailbox: mpsc::Sender<Mail>,
}

/// Starts the task of room `code`. The task always calls `on_exit` before closing its mailbox, even after
/// a panic. The argument to `on_exit` is whether the room has to be loaded again.
pub(super) fn spawn(
    code: RoomCode,
    open: Open,
    first_mail: Mail,
    services: Arc<Services>,
    on_exit: impl FnOnce(bool) + Send + 'static,
) -> RoomHandle {
    let (mailbox, mut inbox) = mpsc::channel(MAILBOX_CAPACITY);
    let opener = first_mail.opener().cloned();
    let room = Box::pin(Room::open(code, open, opener, services.clone(), mailbox.downgrade()));
    // Queue the first message before the task starts, so that the room cannot unload as idle before reading it.
    let _ = mailbox.try_send(first_mail);

    let tasks = services.room_tasks.clone();
    let task = async move {
        let life = async { Ok(run(&mut *room.await?, &mut inbox).await) };
        // A panic ends only this room's task. The clients then reconnect, which reloads the room from its log.
        let (error, needs_reload) = match AssertUnwindSafe(life).catch_unwind().await {
            Ok(Ok(needs_reload)) => (MailError::Unread, needs_reload),
            Ok(Err(refusal)) => (MailError::Refused(refusal), false),
            Err(_) => (MailError::Unread, services.note_room_panic()),
        };
        on_exit(needs_reload);
        inbox.close();
        while let Some(mail) = inbox.recv().await {
            mail.fail(error.clone());
        }
    };
    tasks.spawn(task.instrument(room_span(code)));
    RoomHandle { code, mailbox }
}

/// The actor's loop. Returns whether the room has to be loaded again.
async fn run(room: &mut Room, inbox: &mut mpsc::Receiver<Mail>) -> bool {
    while !room.has_ended() {
        if room.batch_size() == 0 {
            tokio::select! {
                biased;
                Some(mail) = inbox.recv() => room.add_to_batch(mail),
                () = room.next_wakeup() => if room.is_idle() { break },
            }
        }
        // Add all waiting messages to the batch, so that they share one write to the store.
        while room.batch_size() < MAILBOX_CAPACITY
            && let Ok(mail) = inbox.try_recv()
        {
            room.add_to_batch(mail);
        }
        // Box this large future, so that the task of an idle room does not reserve memory for it.
        Box::pin(serve_batch(room)).await;
    }
    room.close()
}

/// Decides a batch, stores its events, then broadcasts them. No client sees an event before it is stored.
async fn serve_batch(room: &mut Room) {
    trace!(mail = room.batch_size(), "received");
    let Some(now) = room.prepare().await else { return };
    let plan = room.decide(now);
    match room.store(&plan).await {
        Ok(()) => room.broadcast(plan).await,
        Err(error) => room.recover(error, plan).await,
    }
    room.finish_batch();
}
