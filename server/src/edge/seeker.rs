//! Takes a player whose link has died silently out of matchmaking, so that nobody is paired with them.
//!
//! A *seeker* is a player who waits in a room that matchmaking is filling. A dead link looks the same as a client
//! that is only busy, so a silent seeker is not disconnected. The seeker is *withdrawn*: the seat is freed, and
//! when the client answers again it gets a new `joined`, which the protocol allows until the game starts.

use std::pin::pin;

use futures::FutureExt;
use futures::future::BoxFuture;
use inarow_protocol::{CloseCode, Envelope, Refusal, Reply, Request};
use tokio::time::{Instant, timeout};

use super::session::Session;
use crate::rooms::Command;
use crate::wire::frame;

/// The payload of the ping that follows a seeker's `joined`.
const FIRST_PING: &[u8] = b"seek";

pub(super) struct Seeker {
    /// The `match` or `join` that seated the client, to repeat after a withdrawal.
    request: Request,
    state: State,
}

#[derive(Clone, Copy, PartialEq)]
enum State {
    /// The client has not answered the first ping. Some libraries answer only while their program reads, so
    /// silence from this client says nothing about its link.
    Unwatched,
    Watched,
    Withdrawn,
}

impl Session<'_> {
    /// If `request` has just made the client a seeker, finds out whether the client answers pings while it waits.
    pub(super) fn note_entered(&mut self, request: Request) {
        self.seeker = self.outbox.is_seeking().then(|| {
            self.outbox.send(&frame::ping(FIRST_PING));
            Box::new(Seeker { request, state: State::Unwatched })
        });
    }

    fn is_seeker_in(&self, state: State) -> bool {
        self.seeker.as_ref().is_some_and(|seeker| seeker.state == state)
    }

    fn set_seeker_state(&mut self, state: State) {
        self.seeker.iter_mut().for_each(|seeker| seeker.state = state);
    }

    /// Whether the next message must be awaited through [`Self::watch_seeker`].
    pub(super) fn is_watched_seeker(&self) -> bool {
        self.is_seeker_in(State::Watched) && self.outbox.is_seeking()
    }

    pub(super) fn is_withdrawn(&self) -> bool {
        self.is_seeker_in(State::Withdrawn)
    }

    /// Waits for the client's `next_message`. Meanwhile pings a silent seeker, and then withdraws them.
    pub(super) async fn watch_seeker<T>(&mut self, next_message: impl Future<Output = T>) -> T {
        let (ping_after, withdraw_after) = self.app.services.limits.seeker_silence();
        let mut next_message = pin!(next_message);
        if let Ok(message) = timeout(ping_after, &mut next_message).await {
            return message;
        }
        self.outbox.send(&frame::ping(&[]));
        if let Ok(message) = timeout(withdraw_after - ping_after, &mut next_message).await {
            return message;
        }
        let outbox = self.outbox.clone();
        // The room refuses if its game has started.
        if self.leave_room(|respond| Command::Withdraw { outbox, respond }).await.is_ok() {
            self.set_seeker_state(State::Withdrawn);
        }
        next_message.await
    }

    /// Notes that the client has answered a ping. Like [`Self::handle`], may return a future to finish first.
    pub(super) fn handle_pong(&mut self, payload: &[u8]) -> Option<BoxFuture<'_, ()>> {
        if self.is_withdrawn() {
            return Some(self.seek_again().boxed());
        }
        if payload == FIRST_PING {
            self.set_seeker_state(State::Watched);
        }
        None
    }

    /// Handles a request from a withdrawn seeker, who believes that they are still in their room.
    pub(super) async fn handle_withdrawn(
        &mut self,
        request: Result<Request, Refusal>,
        received: Instant,
    ) {
        let id = self.id;
        match request {
            Ok(Request::Leave) => {
                self.seeker = None;
                return self.app.services.reply(&self.current_requester(), Reply::Left);
            }
            // A client pings when its link is silent, and may have given up on the connection by now.
            Ok(Request::Ping) => return drop(self.send_to_room(request, received)),
            _ => self.seek_again().await,
        }
        if let Some(unfinished) = self.handle(Envelope::new(request, id), received) {
            unfinished.await;
        }
    }

    /// Seats a withdrawn seeker again. If that is refused, closes the connection, so that the client asks for itself.
    async fn seek_again(&mut self) {
        let Some(seeker) = self.seeker.take() else { return };
        self.id = None;
        if self.enter_room(seeker.request).await.is_err() {
            self.outbox
                .close(CloseCode::TryLater, "the seat was freed while the client was silent");
        }
    }
}
