//! Entering a room, and the handle through which a program follows the room and plays in it.

use futures::FutureExt;
use futures::future::{RemoteHandle, Shared};
use inarow_protocol::{Cell, ErrorCode, OfferKind, Request, RoomCode, RulesSpec, Side, Token};
use tokio::sync::broadcast::error::RecvError;
use tokio::sync::{broadcast, mpsc, oneshot, watch};

use crate::client::Client;
use crate::connection::Connection;
use crate::error::{Error, Result};
use crate::session::{Call, Session, Update};
use crate::view::View;

const MAX_UNREAD_UPDATES: usize = 1024;

impl Client {
    /// Opens a room that the lobby does not list, and takes seat 1.
    pub async fn create(&self, rules: RulesSpec) -> Result<Room> {
        let rules = Some(Box::new(rules));
        self.enter(Request::Create { rules, name: self.name.clone(), public: None }).await
    }

    /// Takes a seat among others who ask for the same rules. If the connection breaks before the
    /// game starts, the client asks again, and the room's code may change.
    pub async fn find_match(&self, rules: RulesSpec) -> Result<Room> {
        self.enter(Request::Match { rules: Some(Box::new(rules)), name: self.name.clone() }).await
    }

    /// Takes the seat that belongs to the client's credential, or else the lowest free seat.
    pub async fn join(&self, code: RoomCode) -> Result<Room> {
        // With a key, repeating a join whose answer was lost cannot take a second seat.
        let key = Token(format!("{:032x}", rand::random::<u128>()));
        self.enter(join_request(code, self.name.clone(), Some(key), None)).await
    }

    /// Takes the seat that `token` holds.
    pub async fn join_with_token(&self, code: RoomCode, token: Token) -> Result<Room> {
        self.enter(join_request(code, None, None, Some(token))).await
    }

    /// Watches a room without a seat.
    pub async fn watch(&self, code: RoomCode) -> Result<Room> {
        self.enter(join_request(code, None, None, None)).await
    }

    /// Enters a room with your own `Create`, `Join` or `Match`, such as a `Create` of a public room.
    pub async fn enter(&self, request: Request) -> Result<Room> {
        let (connection, joined) = Connection::enter(self, &request, false).await?;
        let view = View::from_joined(joined)
            .ok_or_else(|| Error::Protocol("the server did not send the room's state".into()))?;
        let (view_sender, view) = watch::channel(view);
        let (update_sender, updates) = broadcast::channel(MAX_UNREAD_UPDATES);
        let (calls, call_receiver) = mpsc::channel(1);
        let session = Session {
            client: self.clone(),
            first_request: request,
            view: view_sender,
            updates: update_sender,
            calls: call_receiver,
            pending: None,
        };
        let (task, handle) = session.run(connection).remote_handle();
        tokio::spawn(task);
        let room =
            Room { client: self.clone(), view, updates, calls, final_error: handle.shared() };
        room.wait_for(|_| true).await?;
        Ok(room)
    }
}

/// A seat in a room, or a spectator's place there.
///
/// A background task keeps the connection alive and the view up to date. If the room is lost for
/// good, every call returns the reason. Dropping the `Room` disconnects, and keeps the seat.
pub struct Room {
    client: Client,
    view: watch::Receiver<View>,
    updates: broadcast::Receiver<Update>,
    calls: mpsc::Sender<Call>,
    /// The error that ends the background task. Dropping this handle stops the task.
    final_error: Shared<RemoteHandle<Error>>,
}

impl Room {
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
        if let Ok(view) = views.wait_for(|view| view.connected && condition(view)).await {
            return Ok(view.clone());
        }
        Err(self.final_error.clone().await)
    }

    /// Returns the next change since joining. The view already includes it, and perhaps later ones.
    /// Up to 1,024 unread updates are kept.
    pub async fn next_update(&mut self) -> Result<Update> {
        match self.updates.recv().await {
            Ok(update) => Ok(update),
            Err(RecvError::Lagged(_)) => Ok(Update::Reset),
            Err(RecvError::Closed) => Err(self.final_error.clone().await),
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
            let Ok(answer) = answered.await else { return Err(self.final_error.clone().await) };
            answer
        };
        self.client.retry(attempt).await
    }

    /// Gives up the seat, which resigns any running game.
    pub async fn leave(self) -> Result<()> {
        match self.send(Request::Leave).await {
            // The seat is gone already, perhaps by a `leave` whose answer was lost.
            Err(Error::CannotRejoin(refusal)) if refusal.code == ErrorCode::BadToken => Ok(()),
            result => result,
        }
    }
}

/// A request to watch, unless it has a key or a token.
fn join_request(
    code: RoomCode,
    name: Option<String>,
    key: Option<Token>,
    token: Option<Token>,
) -> Request {
    let watch = (key.is_none() && token.is_none()).then_some(true);
    Request::Join { room: code.to_string(), name, key, token, watch, since: None, since_at: None }
}
