//! A seat in a room, held through every break in the connection.

use std::convert::Infallible;
use std::time::Duration;

use anyhow::{Error, Result, anyhow};
use futures::{SinkExt, StreamExt};
use inarow_protocol::{
    Envelope, ErrorCode, PlayerId, Refusal, Reply, Request, RoomCode, RulesSpec, ServerMessage,
    Token,
};
use tokio::sync::{mpsc, oneshot, watch};
use tokio::time::{sleep, timeout};
use tokio_tungstenite::tungstenite::Message;
use tokio_util::task::AbortOnDropHandle;

use super::server::{Server, Socket};
use super::view::View;
use super::{report, warn};

/// After this much silence the server is pinged, and after as much again it is given up.
const SILENCE: Duration = Duration::from_secs(4);
const FIRST_PAUSE: Duration = Duration::from_millis(100);
const LONGEST_PAUSE: Duration = Duration::from_secs(2);
const GOODBYE_PATIENCE: Duration = Duration::from_secs(5);
/// The close codes after which a client should not come back.
const FINAL_CLOSES: [u16; 4] = [1008, 1009, 4001, 4002];

pub(super) enum Entrance {
    /// A free seat, or the player's own. The key makes it safe to ask twice.
    Key(RoomCode, Token),
    Token(RoomCode, Token),
    Match(Box<RulesSpec>),
}

impl Entrance {
    pub(super) fn room(room: RoomCode, token: Option<Token>) -> Self {
        let key = || Self::Key(room, Token(hex::encode(rand::random::<[u8; 16]>())));
        token.map_or_else(key, |token| Self::Token(room, token))
    }
}

type Answer = Result<(), Refusal>;

pub(super) struct Link {
    view: watch::Receiver<Option<View>>,
    questions: mpsc::Sender<(Request, oneshot::Sender<Answer>)>,
    /// It ends only when the seat is lost for good, and says why.
    task: Option<AbortOnDropHandle<Error>>,
}

impl Link {
    /// Returns once the seat is taken.
    pub(super) async fn open(server: Server, entrance: Entrance, name: String) -> Result<Self> {
        let socket = match server.dial().await {
            // A server that was never reached is more likely mistyped than restarting.
            Err(error) if !server.was_reached() => return Err(error),
            socket => socket,
        };
        let ((shown, view), (questions, asked)) = (watch::channel(None), mpsc::channel(1));
        let holder = Holder {
            server,
            entrance,
            name,
            seat: None,
            view: shown,
            asked,
            pending: None,
            pause: None,
        };
        let task = Some(AbortOnDropHandle::new(tokio::spawn(holder.hold(socket))));
        let mut link = Self { view, questions, task };
        link.wait_for(|_| true).await?;
        Ok(link)
    }

    pub(super) async fn wait_for(&mut self, is_ready: impl Fn(&View) -> bool) -> Result<View> {
        let view = self.view.wait_for(|view| view.as_ref().is_some_and(&is_ready)).await;
        match view.ok().and_then(|view| view.clone()) {
            Some(view) => Ok(view),
            None => Err(self.cause().await),
        }
    }

    /// Sends a request until it is answered, so it must be safe to repeat. The view then shows its effect.
    pub(super) async fn ask(&mut self, request: Request) -> Result<Answer> {
        let (answer, answered) = oneshot::channel();
        let _ = self.questions.send((request, answer)).await;
        match answered.await {
            Ok(answer) => Ok(answer),
            Err(_) => Err(self.cause().await),
        }
    }

    /// Resigns any running game, so that nobody is left waiting.
    pub(super) async fn close(mut self, keeps_seat: bool) {
        let request = if keeps_seat { Request::Resign } else { Request::Leave };
        let _ = timeout(GOODBYE_PATIENCE, self.ask(request)).await;
    }

    async fn cause(&mut self) -> Error {
        match self.task.take() {
            Some(task) => task.await.unwrap_or_else(Error::from),
            None => anyhow!("the seat is lost"),
        }
    }
}

/// Who the server takes the credential for.
pub(super) async fn identify(server: &Server) -> Result<PlayerId> {
    let (mut socket, credential) = (server.dial().await?, server.credential.clone());
    let welcome = async {
        send(&mut socket, Envelope::new(Request::Hello { credential }, None)).await?;
        receive(&mut socket).await
    };
    match welcome.await.map_err(|(Break::Passing(error) | Break::Final(error))| error)?.body {
        ServerMessage::Reply(Reply::Welcome { player: Some(player) }) => Ok(player),
        ServerMessage::Reply(Reply::Error(refusal)) => Err(refusal.into()),
        _ => Err(anyhow!("a tournament needs a player; give `--credential`")),
    }
}

/// Why a connection ended.
enum Break {
    Passing(Error),
    Final(Error),
}

impl From<Refusal> for Break {
    fn from(refusal: Refusal) -> Self {
        match is_passing(&refusal) {
            true => Self::Passing(refusal.into()),
            false => Self::Final(Error::from(refusal).context("the server gives no seat")),
        }
    }
}

/// Whether the same request may succeed later.
pub(super) fn is_passing(refusal: &Refusal) -> bool {
    matches!(refusal.code, ErrorCode::RateLimited | ErrorCode::Unavailable | ErrorCode::Limit)
}

struct Holder {
    server: Server,
    entrance: Entrance,
    name: String,
    seat: Option<(RoomCode, Token)>,
    view: watch::Sender<Option<View>>,
    asked: mpsc::Receiver<(Request, oneshot::Sender<Answer>)>,
    /// The request that has been sent and not answered.
    pending: Option<(Request, oneshot::Sender<Answer>)>,
    /// While the connection is broken, the last pause before trying again.
    pause: Option<Duration>,
}

impl Holder {
    async fn hold(mut self, mut socket: Result<Socket>) -> Error {
        loop {
            let Err(cause) = match socket {
                Ok(mut socket) => self.serve(&mut socket).await,
                Err(error) => Err(Break::Passing(error)),
            };
            match cause {
                Break::Final(error) => return error,
                Break::Passing(error) if self.pause.is_none() => {
                    warn(format_args!("{error:#}; trying again"))
                }
                Break::Passing(_) => {}
            }
            let pause = self.pause.map_or(FIRST_PAUSE, |pause| LONGEST_PAUSE.min(pause * 2));
            self.pause = Some(pause);
            sleep(pause.mul_f64(rand::random_range(0.5..1.0))).await;
            socket = self.server.dial().await;
        }
    }

    async fn serve(&mut self, socket: &mut Socket) -> Result<Infallible, Break> {
        self.greet(socket).await?;
        self.enter(socket).await?;
        if self.pause.take().is_some() {
            warn("connected again");
        }
        loop {
            let Some((request, _)) = &self.pending else {
                tokio::select! {
                    Some(question) = self.asked.recv() => self.pending = Some(question),
                    message = receive(socket) => drop(self.note(message?.body)),
                }
                continue;
            };
            let answer = self.exchange(socket, request.clone()).await?;
            if let Some((_, asker)) = self.pending.take() {
                let _ = asker.send(answer);
            }
        }
    }

    async fn greet(&mut self, socket: &mut Socket) -> Result<(), Break> {
        if let credential @ Some(_) = self.server.credential.clone() {
            let answer = self.exchange(socket, Request::Hello { credential }).await?;
            // A JWT can expire in mid-game, and the seat's token is enough to go on with.
            if answer.is_ok() || self.seat.is_none() {
                return Ok(answer?);
            }
        }
        // Release 0.1.0 refuses this, but has no openings that would need it.
        self.exchange(socket, Request::Hello { credential: None }).await.map(drop)
    }

    async fn enter(&mut self, socket: &mut Socket) -> Result<(), Break> {
        let join = |room: &RoomCode, name, key, token| Request::Join {
            room: room.to_string(),
            name,
            key,
            token,
            watch: None,
            since: None,
            since_at: None,
        };
        if let Some((room, token)) = self.seat.clone() {
            // A match frees the seat of someone who goes offline before its game.
            let is_matching = matches!(self.entrance, Entrance::Match(_))
                && self.view.borrow().as_ref().is_none_or(|view| view.game() == 0);
            match self.exchange(socket, join(&room, None, None, Some(token))).await? {
                Err(refusal) if is_matching && !is_passing(&refusal) => {}
                answer => return Ok(answer?),
            }
        }
        let name = Some(self.name.clone());
        let request = match &self.entrance {
            Entrance::Key(room, key) => join(room, name, Some(key.clone()), None),
            Entrance::Token(room, token) => join(room, None, None, Some(token.clone())),
            Entrance::Match(rules) => Request::Match { rules: Some(rules.clone()), name },
        };
        Ok(self.exchange(socket, request).await??)
    }

    /// One request is in hand at a time, so any message with an id is its answer.
    async fn exchange(&mut self, socket: &mut Socket, request: Request) -> Result<Answer, Break> {
        send(socket, Envelope::new(request, Some(1))).await?;
        loop {
            let Envelope { body, id, .. } = receive(socket).await?;
            let answer = self.note(body);
            if id.is_some() {
                return Ok(answer);
            }
        }
    }

    fn note(&mut self, message: ServerMessage) -> Answer {
        match message {
            ServerMessage::Reply(Reply::Error(refusal)) => return Err(refusal),
            ServerMessage::Reply(Reply::Joined {
                room,
                seat: Some(seat),
                token: Some(token),
                seq,
                state: Some(state),
                ..
            }) => {
                if self.seat.replace((room, token)).is_none_or(|(earlier, _)| earlier != room) {
                    report(format_args!("room {room}: took seat {seat}"));
                }
                self.view.send_replace(Some(View::new(room, seat, seq, state)));
            }
            ServerMessage::Reply(Reply::Moves { moves }) => {
                self.change(|view| view.add_marks(moves))
            }
            ServerMessage::Event(event) => self.change(|view| view.apply(event)),
            _ => {}
        }
        Ok(())
    }

    fn change(&self, change: impl FnOnce(&mut View)) {
        self.view.send_modify(|view| view.as_mut().map_or((), change));
    }
}

async fn send(socket: &mut Socket, request: Envelope<Request>) -> Result<(), Break> {
    let text = serde_json::to_string(&request).expect("a request is JSON");
    socket.send(Message::text(text)).await.map_err(|error| broken(&error))
}

async fn receive(socket: &mut Socket) -> Result<Envelope<ServerMessage>, Break> {
    loop {
        let frame = match timeout(SILENCE, socket.next()).await {
            Ok(frame) => frame,
            Err(_) => {
                socket
                    .send(Message::Ping(Default::default()))
                    .await
                    .map_err(|error| broken(&error))?;
                timeout(SILENCE, socket.next())
                    .await
                    .map_err(|_| broken(&"the server is silent"))?
            }
        };
        match frame.ok_or_else(|| broken(&"it was closed"))?.map_err(|error| broken(&error))? {
            Message::Text(text) => {
                let unreadable =
                    |error| Break::Final(anyhow!("cannot read the server's message: {error}"));
                return serde_json::from_str(&text).map_err(unreadable);
            }
            Message::Close(Some(close)) if FINAL_CLOSES.contains(&close.code.into()) => {
                let error =
                    anyhow!("the server closed the connection: {}", close.reason.escape_debug());
                return Err(Break::Final(error));
            }
            Message::Close(Some(close)) => return Err(broken(&close.reason.escape_debug())),
            _ => {}
        }
    }
}

fn broken(cause: &dyn std::fmt::Display) -> Break {
    Break::Passing(anyhow!("lost the connection: {cause}"))
}
