//! The task behind a `Room`. It reads the socket, updates the view, and reconnects.

use std::convert::Infallible;
use std::time::Duration;

use inarow_protocol::{Envelope, Event, Reply, Request, RoomEvent, Seat, ServerMessage, Token};
use tokio::sync::{broadcast, mpsc, oneshot, watch};

use crate::connection::Connection;
use crate::endpoint::Endpoint;
use crate::error::{Error, Result};
use crate::view::View;

/// The longest wait before reconnecting. Each client picks a random time, so that they spread out.
const MAX_RECONNECT_DELAY: Duration = Duration::from_millis(100);

/// A change to a room, from [`Room::next_update`](crate::Room::next_update).
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Update {
    /// The room's next event. The events that were missed while reconnecting arrive too.
    Event(Box<RoomEvent>),
    /// The state has changed in a way that the events do not show, so read the view again. The
    /// server sent a whole new state, or erased a player, or you read updates too slowly.
    Reset,
}

/// How a client gets into its room.
pub(crate) struct Login {
    pub(crate) endpoint: Endpoint,
    pub(crate) credential: Option<Token>,
    /// A `create`, `join` or `match`.
    pub(crate) request: Request,
}

impl Login {
    /// Connects, and returns the server's `joined`. If `resume` is given, sends that in place of the
    /// first request. If it is refused, falls back to the first request only if `may_start_over`.
    pub(crate) async fn connect(
        &self,
        resume: Option<&Request>,
        may_start_over: bool,
    ) -> Result<(Connection, Reply)> {
        let mut connection = Connection::open(&self.endpoint).await?;
        let hello = match self.credential.clone() {
            None => Ok(()),
            credential => connection.ask(&Request::Hello { credential }).await.map(drop),
        };
        // A JWT can expire in mid-game. A seat's token is enough to resume, so `hello` may be refused.
        if let (Some(resume), Ok(()) | Err(Error::Refused(_))) = (resume, &hello) {
            match connection.ask(resume).await {
                Err(error) if error.is_temporary() => return Err(error),
                Err(Error::Refused(_)) if may_start_over => {}
                Err(Error::Refused(refusal)) => return Err(Error::CannotRejoin(refusal)),
                joined => return Ok((connection, joined?)),
            }
        }
        hello?;
        let joined = connection.ask(&self.request).await?;
        Ok((connection, joined))
    }
}

/// A request whose caller waits for the answer.
pub(crate) struct Call {
    pub(crate) request: Request,
    pub(crate) answer: oneshot::Sender<Result<()>>,
}

pub(crate) struct Session {
    pub(crate) login: Login,
    pub(crate) view: watch::Sender<View>,
    pub(crate) updates: broadcast::Sender<Update>,
    pub(crate) calls: mpsc::Receiver<Call>,
    /// The one call that has been sent and not answered.
    pub(crate) pending: Option<Call>,
}

impl Session {
    /// Runs until the room is lost for good.
    pub(crate) async fn run(&mut self, mut connection: Connection) -> Result<Infallible> {
        loop {
            let Err(error) = self.serve(connection).await;
            if !error.is_temporary() {
                return Err(error);
            }
            tracing::warn!("{error}; reconnecting");
            self.view.send_modify(|view| view.connected = false);
            tokio::time::sleep(MAX_RECONNECT_DELAY.mul_f64(rand::random())).await;
            connection = self.reconnect().await?;
            tracing::info!("connected again");
        }
    }

    async fn reconnect(&mut self) -> Result<Connection> {
        let resume = self.view.borrow().resume_request();
        // The server frees a matched seat whose player goes offline before the game starts.
        let may_start_over = matches!(self.login.request, Request::Match { .. })
            && self.view.borrow().state.game == 0
            && self.pending.as_ref().is_none_or(|call| call.request != Request::Leave);
        let connect = || self.login.connect(Some(&resume), may_start_over);
        let (connection, joined) = self.login.endpoint.retry(connect).await?;

        let is_reset = self.reset(joined);
        let is_safe_to_repeat = |request: &Request| match request {
            // After a reset, `seen` may refer to a history that the server no longer has.
            Request::Move { seen, .. }
            | Request::Choose { seen, .. }
            | Request::Offer { seen, .. } => seen.is_some() && !is_reset,
            Request::Resign | Request::Leave | Request::Ping | Request::Clocks => true,
            _ => false,
        };
        if self.pending.as_ref().is_some_and(|call| !is_safe_to_repeat(&call.request)) {
            self.answer(Err(Error::Interrupted));
        }
        Ok(connection)
    }

    async fn serve(&mut self, mut connection: Connection) -> Result<Infallible> {
        // The answer to `clocks` follows all missed events and pages of marks, so it shows that the
        // view has caught up. It also replaces the old clock readings in those events.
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
                    let answer = self.handle(body)?;
                    if id == Some(clocks_id) {
                        self.view.send_modify(|view| view.connected = true);
                    } else if id.is_some() && id == pending_id {
                        self.answer(answer);
                    }
                }
            }
        }
    }

    /// Applies a message to the view. The inner result is what the message means as an answer.
    fn handle(&mut self, message: ServerMessage) -> Result<Result<()>> {
        match message {
            ServerMessage::Event(event) => self.handle_event(event)?,
            ServerMessage::Reply(Reply::Error(refusal)) => return Ok(Err(refusal.into())),
            // Until its game starts, a match may move its players to another room.
            ServerMessage::Reply(joined @ Reply::Joined { .. }) => drop(self.reset(joined)),
            ServerMessage::Reply(reply) => {
                let is_redaction = matches!(reply, Reply::Redacted { .. });
                self.view.send_modify(|view| view.apply_reply(reply));
                if is_redaction {
                    self.updates.send(Update::Reset).ok();
                }
            }
            _ => {}
        }
        Ok(Ok(()))
    }

    fn handle_event(&mut self, event: RoomEvent) -> Result<()> {
        let View { seq, seat, .. } = *self.view.borrow();
        if event.seq != seq.next() {
            return Err(Error::Protocol(format!("event {} followed event {seq}", event.seq)));
        }
        self.view.send_modify(|view| view.apply_event(&event));
        // A move may have counted though its answer was lost. The repeat is then refused as stale.
        if self.pending.as_ref().is_some_and(|call| is_result_of(&event.event, &call.request, seat))
        {
            self.answer(Ok(()));
        }
        self.updates.send(Update::Event(Box::new(event))).ok();
        Ok(())
    }

    /// Replaces the view if `joined` has a whole state, and returns whether it had.
    fn reset(&self, joined: Reply) -> bool {
        let Some(mut view) = View::from_joined(joined) else { return false };
        view.connected = self.view.borrow().connected;
        self.view.send_replace(view);
        self.updates.send(Update::Reset).ok();
        true
    }

    fn answer(&mut self, answer: Result<()>) {
        if let Some(call) = self.pending.take() {
            call.answer.send(answer).ok();
        }
    }
}

/// Whether `event` is the move or the choice of side that `request` asked for.
fn is_result_of(event: &Event, request: &Request, own_seat: Option<Seat>) -> bool {
    match (event, request) {
        (
            &Event::Moved { seat, row, col, .. },
            &Request::Move { row: asked_row, col: asked_col, .. },
        ) => {
            Some(seat) == own_seat
                && asked_col == i64::from(col)
                && asked_row.is_none_or(|it| it == i64::from(row))
        }
        (&Event::Chose { seat, .. }, Request::Choose { .. }) => Some(seat) == own_seat,
        _ => false,
    }
}
