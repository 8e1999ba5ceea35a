//! The handle through which a program follows a room and plays in it.

use std::sync::{Arc, OnceLock};

use inarow_protocol::{Cell, ErrorCode, OfferKind, Request, Side};
use tokio::sync::broadcast::error::RecvError;
use tokio::sync::{broadcast, mpsc, oneshot, watch};
use tokio_util::task::AbortOnDropHandle;

use crate::endpoint::Endpoint;
use crate::error::{Error, Result};
use crate::session::{Call, Login, Session, Update};
use crate::view::View;

const MAX_UNREAD_UPDATES: usize = 1024;

/// A seat in a room, or a spectator's place there.
///
/// A background task keeps the connection alive and the view up to date. If the room is lost for
/// good, every call returns the reason. Dropping the `Room` disconnects, and keeps the seat.
pub struct Room {
    endpoint: Endpoint,
    view: watch::Receiver<View>,
    updates: broadcast::Receiver<Update>,
    calls: mpsc::Sender<Call>,
    /// Set just before the task ends.
    final_error: Arc<OnceLock<Error>>,
    _task: AbortOnDropHandle<()>,
}

impl Room {
    pub(crate) async fn enter(login: Login) -> Result<Self> {
        let endpoint = login.endpoint.clone();
        let (connection, joined) = endpoint.retry(|| login.connect(None, false)).await?;
        let view = View::from_joined(joined)
            .ok_or_else(|| Error::Protocol("the server did not send the room's state".into()))?;
        let (view_sender, view) = watch::channel(view);
        let (update_sender, updates) = broadcast::channel(MAX_UNREAD_UPDATES);
        let (calls, call_receiver) = mpsc::channel(1);
        let mut session = Session {
            login,
            view: view_sender,
            updates: update_sender,
            calls: call_receiver,
            pending: None,
        };
        let final_error = Arc::new(OnceLock::new());
        let error_slot = final_error.clone();
        let _task = AbortOnDropHandle::new(tokio::spawn(async move {
            let Err(error) = session.run(connection).await;
            error_slot.get_or_init(|| error);
        }));
        let room = Self { endpoint, view, updates, calls, final_error, _task };
        room.wait_for(|_| true).await?;
        Ok(room)
    }

    /// Returns a copy of the latest view, even while disconnected.
    pub fn view(&self) -> View {
        self.view.borrow().clone()
    }

    /// Waits until the client is connected and `condition` holds, and returns a copy of the view.
    ///
    /// A state that lasts only a moment may be missed. To see every event, use
    /// [`next_update`](Self::next_update). Cancelling either call loses nothing.
    pub async fn wait_for(&self, condition: impl Fn(&View) -> bool) -> Result<View> {
        let mut views = self.view.clone();
        let view = views.wait_for(|view| view.connected && condition(view)).await;
        view.map(|view| view.clone()).map_err(|_| self.final_error())
    }

    /// Returns the next change since joining. The view already includes it, and perhaps later ones.
    /// Up to 1,024 unread updates are kept.
    pub async fn next_update(&mut self) -> Result<Update> {
        match self.updates.recv().await {
            Ok(update) => Ok(update),
            Err(RecvError::Lagged(_)) => Ok(Update::Reset),
            Err(RecvError::Closed) => Err(self.final_error()),
        }
    }

    /// Places a mark that was chosen by looking at `view`. The move counts at most once, even if the
    /// connection breaks. If the game has moved on, the error is [outdated](Error::is_outdated).
    pub async fn play(&self, view: &View, Cell { row, col }: Cell) -> Result<()> {
        let seen = Some(view.seq);
        self.send(Request::Move { row: Some(row.into()), col: col.into(), seen }).await
    }

    /// Chooses a side in swap2, when the status in `view` has `choose`.
    pub async fn choose(&self, view: &View, side: Side) -> Result<()> {
        self.send(Request::Choose { side, seen: Some(view.seq) }).await
    }

    /// Makes an offer, or accepts the one that is open in `view`.
    pub async fn offer(&self, view: &View, what: OfferKind) -> Result<()> {
        self.send(Request::Offer { what, seen: Some(view.seq) }).await
    }

    /// Sends any request that is made inside a room, such as `Resign`, `Chat` or `AddBot`, and waits
    /// for its answer. The view then shows its effect. A cancelled request may still be sent.
    pub async fn send(&self, request: Request) -> Result<()> {
        let attempt = || async {
            let (answer, answered) = oneshot::channel();
            self.calls.send(Call { request: request.clone(), answer }).await.ok();
            answered.await.unwrap_or_else(|_| Err(self.final_error()))
        };
        self.endpoint.retry(attempt).await
    }

    /// Gives up the seat, which resigns any running game.
    pub async fn leave(self) -> Result<()> {
        match self.send(Request::Leave).await {
            // The seat is gone already, perhaps by a `leave` whose answer was lost.
            Err(Error::CannotRejoin(refusal)) if refusal.code == ErrorCode::BadToken => Ok(()),
            result => result,
        }
    }

    fn final_error(&self) -> Error {
        self.final_error.get().expect("the room's task has panicked or lost its runtime").clone()
    }
}
