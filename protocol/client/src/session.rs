//! The background task of a `Room`. The task reads the socket, updates the view, and reconnects.

use std::convert::Infallible;
use std::time::Duration;

use inarow_protocol::{Envelope, Event, Reply, Request, RoomEvent, Seat, ServerMessage};
use tokio::sync::{broadcast, mpsc, oneshot, watch};

use crate::client::Client;
use crate::connection::Connection;
use crate::error::{Error, Result};
use crate::view::View;

/// The longest wait before reconnecting. The wait is random, so that clients do not all reconnect at once.
const MAX_RECONNECT_DELAY: Duration = Duration::from_millis(100);

/// A change to a room, from [`Room::next_update`](crate::Room::next_update).
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Update {
    /// The room's next event. Events that happened while the client was disconnected are delivered too.
    Event(Box<RoomEvent>),
    /// The state has changed without an event, so read the view again. This happens when the server sends a
    /// whole new state or erases a player's data, or when you read updates too slowly.
    Reset,
}

/// A request for the background task to send, and the channel on which to return the result.
pub(crate) struct Call {
    pub(crate) request: Request,
    pub(crate) answer: oneshot::Sender<Result<()>>,
}

/// The state of the background task that keeps one room connected and its view up to date.
pub(crate) struct Session {
    pub(crate) client: Client,
    /// The `create`, `join` or `match` request with which the client first entered the room.
    pub(crate) first_request: Request,
    pub(crate) view: watch::Sender<View>,
    pub(crate) updates: broadcast::Sender<Update>,
    pub(crate) calls: mpsc::Receiver<Call>,
    /// The request that is awaiting the server's answer. There is at most one.
    pub(crate) pending: Option<Call>,
}

impl Session {
    /// Serves the room, reconnecting as needed, until a permanent failure. Returns that error.
    pub(crate) async fn run(mut self, mut connection: Connection) -> Error {
        loop {
            let Err(error) = self.exchange_messages(connection).await;
            connection = match self.reconnect(error).await {
                Ok(connection) => connection,
                Err(error) => return error,
            };
        }
    }

    /// Reconnects and rejoins the room after `error`. If `error` is permanent, returns it instead.
    async fn reconnect(&mut self, error: Error) -> Result<Connection> {
        if !error.is_temporary() {
            return Err(error);
        }
        tracing::warn!("{error}; reconnecting");
        self.view.send_modify(|view| view.connected = false);
        tokio::time::sleep(MAX_RECONNECT_DELAY.mul_f64(rand::random())).await;

        let Self { client, first_request, .. } = &*self;
        let resume = self.view.borrow().resume_request();
        // Before a matched game starts, going offline loses the seat, so the client may need a new match.
        let may_start_over = matches!(first_request, Request::Match { .. })
            && self.view.borrow().state.game == 0
            && self.pending.as_ref().is_none_or(|call| call.request != Request::Leave);
        let (connection, joined) = match Connection::enter(client, &resume, true).await {
            Err(Error::Refused(_)) if may_start_over => {
                Connection::enter(client, first_request, false).await?
            }
            Err(Error::Refused(refusal)) => return Err(Error::CannotRejoin(refusal)),
            resumed => resumed?,
        };
        tracing::info!("connected again");

        let is_reset = self.handle_reply(joined);
        let is_safe_to_repeat = |request: &Request| match request {
            // Do not resend a move or offer after a state reset: the server may have lost the position it was for.
            Request::Move { seen, .. }
            | Request::Choose { seen, .. }
            | Request::Offer { seen, .. } => seen.is_some() && !is_reset,
            Request::Resign | Request::Leave | Request::Ping | Request::Clocks => true,
            _ => false,
        };
        if self.pending.as_ref().is_some_and(|call| !is_safe_to_repeat(&call.request)) {
            self.resolve_pending_request(Err(Error::Interrupted));
        }
        Ok(connection)
    }

    /// Sends requests and applies incoming messages to the view, until the connection fails.
    async fn exchange_messages(&mut self, mut connection: Connection) -> Result<Infallible> {
        // Ask for fresh clock readings. The answer follows all missed events, so it marks the view as current.
        let clocks_id = connection.send(&Request::Clocks).await;
        let mut pending_id = None;
        loop {
            if let (Some(call), None) = (&self.pending, pending_id) {
                pending_id = Some(connection.send(&call.request).await);
            }
            tokio::select! {
                Some(call) = self.calls.recv(), if self.pending.is_none() => {
                    self.pending = Some(call);
                    pending_id = None;
                }
                message = connection.receive() => {
                    let Envelope { body, id, .. } = message?;
                    let mut answer = Ok(());
                    match body {
                        ServerMessage::Event(event) => self.apply_room_event(event)?,
                        ServerMessage::Reply(Reply::Error(refusal)) => answer = Err(refusal.into()),
                        ServerMessage::Reply(reply) => drop(self.handle_reply(reply)),
                        _ => {}
                    }
                    if id == Some(clocks_id) {
                        self.view.send_modify(|view| view.connected = true);
                    } else if id.is_some() && id == pending_id {
                        self.resolve_pending_request(answer);
                    }
                }
            }
        }
    }

    fn apply_room_event(&mut self, event: RoomEvent) -> Result<()> {
        let View { seq, seat, .. } = *self.view.borrow();
        if event.seq != seq.next() {
            return Err(Error::Protocol(format!("event {} followed event {seq}", event.seq)));
        }
        self.view.send_modify(|view| view.apply_event(&event));
        // A move resent after a reconnect may be refused as a duplicate, so take its event as the answer.
        if self.pending.as_ref().is_some_and(|call| is_result_of(&event.event, &call.request, seat))
        {
            self.resolve_pending_request(Ok(()));
        }
        self.updates.send(Update::Event(Box::new(event))).ok();
        Ok(())
    }

    /// Applies a reply to the view, and returns whether it caused an `Update::Reset`.
    fn handle_reply(&self, reply: Reply) -> bool {
        let is_reset =
            matches!(reply, Reply::Joined { state: Some(_), .. } | Reply::Redacted { .. });
        self.view.send_modify(|view| view.apply_reply(reply));
        if is_reset {
            self.updates.send(Update::Reset).ok();
        }
        is_reset
    }

    fn resolve_pending_request(&mut self, answer: Result<()>) {
        if let Some(call) = self.pending.take() {
            call.answer.send(answer).ok();
        }
    }
}

/// Whether `event` is the move or the choice of side that `request` asked for.
fn is_result_of(event: &Event, request: &Request, own_seat: Option<Seat>) -> bool {
    match (event, request) {
        (Event::Moved { seat, row, col, .. }, Request::Move { row: to_row, col: to_col, .. }) => {
            Some(*seat) == own_seat
                && *to_col == i64::from(*col)
                && to_row.is_none_or(|to_row| to_row == i64::from(*row))
        }
        (Event::Chose { seat, .. }, Request::Choose { .. }) => Some(*seat) == own_seat,
        _ => false,
    }
}
