//! One player or spectator. It checks what holds whatever the game: ids, `seq`, and an answer in time.
//!
//! While it holds a ticket, it hides faults from its room: it replaces its `connection` by way of
//! `resume`, repeats its request, and goes on with the next event due.

mod connection;
mod resume;

use std::convert::Infallible;
use std::fmt;
use std::sync::Arc;

use anyhow::{Context, Result, anyhow, bail, ensure};
use futures::FutureExt;
use futures::future::BoxFuture;
use inarow_protocol::{Envelope, PlayerId, Request, RoomCode, Seat, Seq, Token};
use tokio::time::{Instant, timeout};
use tokio_tungstenite::tungstenite::Utf8Bytes;

use self::connection::Connection;
pub(crate) use self::connection::Fault;
pub(crate) use self::resume::{Loss, Ticket};
use self::resume::{Return, Seen};
use crate::incidents::Cause;
use crate::message::{Expected, Kind, Message};
use crate::options::Scenario;
use crate::room::Stage;

/// It has no id, so that its answer is not mistaken for a request's.
const PROBE: Utf8Bytes = Utf8Bytes::from_static(r#"{"type":"ping"}"#);

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Role {
    Player(Seat),
    Spectator,
}

impl Role {
    pub(crate) fn seat(self) -> Option<Seat> {
        match self {
            Self::Player(seat) => Some(seat),
            Self::Spectator => None,
        }
    }
}

impl fmt::Display for Role {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Player(seat) => write!(f, "seat {seat}"),
            Self::Spectator => write!(f, "a spectator"),
        }
    }
}

pub(crate) enum Entry {
    Sit,
    Watch,
    /// With no token, as a spectator.
    Resume(Option<Token>, Seq),
}

pub(crate) fn join(code: RoomCode, entry: Entry) -> Request {
    let (watch, token, since) = match entry {
        Entry::Sit => (None, None, None),
        Entry::Watch => (Some(true), None, None),
        Entry::Resume(token, since) => (token.is_none().then_some(true), token, Some(since)),
    };
    Request::Join {
        room: code.to_string(),
        name: None,
        key: None,
        token,
        watch,
        since,
        since_at: None,
    }
}

enum Link {
    Up(Box<Connection>),
    /// The return is kept here, so that it goes on when a read is cancelled and another begins.
    Resuming(BoxFuture<'static, Result<(Connection, usize)>>),
    /// The fault was passed on to the room.
    Down,
}

pub(crate) struct Client {
    stage: Arc<Stage>,
    /// Its room's place among the run's rooms.
    room: usize,
    /// Its URL's place in the plan.
    server: usize,
    link: Link,
    pub(crate) role: Role,
    hello: Option<Request>,
    /// Who the server takes it for, if it has a credential.
    pub(crate) player: Option<PlayerId>,
    /// Set while faults are to be hidden.
    pub(crate) ticket: Option<Ticket>,
    /// How often it has come back after a fault.
    pub(crate) returns: u64,
    requests: u64,
    /// The one request in flight, and its id.
    unanswered: Option<(u64, Utf8Bytes)>,
    /// The id of the request last sent again. If its first copy counted, the event comes with no
    /// id, and the second copy is refused as `stale`.
    repeated: Option<u64>,
    /// Whether a probe has gone out, and nothing has come in since.
    is_probing: bool,
    /// Set while in a room.
    seen: Option<Seen>,
}

impl Client {
    /// Each room starts at a different server, and goes round them as `nth` rises.
    pub(crate) async fn connect(
        stage: Arc<Stage>,
        room: usize,
        role: Role,
        nth: usize,
    ) -> Result<Self> {
        let plan = &stage.plan;
        let server = (room + nth) % plan.urls.len();
        let guest = || Token(format!("g_{:032x}", rand::random::<u128>()));
        let credential = (plan.scenario == Scenario::Hosted).then(guest);
        // Older servers refuse a `hello`, so it is said only where it is needed.
        let needs_hello = credential.is_some() || plan.rules.opening().is_some();
        let mut client = Self {
            link: Link::Up(Box::new(Connection(stage.dialer.dial(server).await?))),
            hello: (needs_hello && role != Role::Spectator)
                .then_some(Request::Hello { credential }),
            stage,
            room,
            server,
            role,
            player: None,
            ticket: None,
            returns: 0,
            requests: 0,
            unanswered: None,
            repeated: None,
            is_probing: false,
            seen: None,
        };
        if let Some(hello) = client.hello.clone() {
            client.player = client.ask(hello, &Expected::Welcome).await?.player;
        }
        Ok(client)
    }

    /// Walks out of any room, and gets a new connection: to the same server, unless that failed.
    pub(crate) async fn reconnect(&mut self) -> Result<()> {
        self.ticket = None;
        // A fault that nobody has read yet must be counted too.
        while matches!(self.link, Link::Up(_))
            && let Some(Ok(_)) = self.next_message().now_or_never()
        {}
        let has_failed = !matches!(self.link, Link::Up(_));
        (self.link, self.unanswered, self.seen) = (Link::Down, None, None);
        let (connection, server) = Box::pin(self.way_back(has_failed).run()).await?;
        (self.link, self.server) = (Link::Up(Box::new(connection)), server);
        Ok(())
    }

    pub(crate) fn seen(&self) -> Option<Seq> {
        self.seen.map(|seen| seen.seq)
    }

    pub(crate) async fn send(&mut self, request: Request) -> Result<()> {
        self.requests += 1;
        let text = serde_json::to_string(&Envelope::new(request, Some(self.requests)))?;
        let (_, text) = self.unanswered.insert((self.requests, text.into()));
        if let Link::Up(connection) = &mut self.link {
            connection.send(text.clone()).await;
        }
        Ok(())
    }

    /// Sends a request, whose answer must be the next message.
    pub(crate) async fn ask(&mut self, request: Request, answer: &Expected<'_>) -> Result<Message> {
        self.send(request).await?;
        self.expect(answer).await
    }

    /// Reads the next message, which must be the `expected` one and answer any request in flight.
    pub(crate) async fn expect(&mut self, expected: &Expected<'_>) -> Result<Message> {
        let judge = |message: &Message| match message.kind {
            Kind::Error => bail!("refused"),
            _ if expected.matches(message) => Ok(true),
            _ => bail!("mismatch"),
        };
        self.receive(judge).await.with_context(|| format!("{} expected {expected}", self.role))
    }

    /// Reads the next message. `judge` rejects it, or says whether it is due to be the answer.
    pub(crate) async fn receive(
        &mut self,
        judge: impl FnOnce(&Message) -> Result<bool>,
    ) -> Result<Message> {
        let (message, text) = self.next_in_time().await?;
        let is_answer = judge(&message).map_err(|fault| anyhow!("{fault}: {text}"))?;
        match self.unanswered.take_if(|_| is_answer).map(|(id, _)| id) {
            id if id == message.id => Ok(message),
            id if id == self.repeated && message.id.is_none() => Ok(message),
            Some(id) => bail!("wrong id: the answer to request {id} was {text}"),
            None => bail!("wrong id: nothing was asked, but got {text}"),
        }
    }

    /// Answers the server's heartbeats, and fails on anything else. Cancelling it loses nothing.
    pub(crate) async fn expect_silence(&mut self) -> Result<Infallible> {
        let heard = self.next_message().await.and_then(|(_, text)| bail!("got {text}"));
        heard.with_context(|| format!("{} expected silence", self.role))
    }

    pub(crate) fn cut(self) -> Result<()> {
        let Link::Up(connection) = self.link else { return Ok(()) };
        connection.cut()
    }

    pub(crate) async fn hang_up(self) {
        if let Link::Up(connection) = self.link {
            connection.hang_up().await;
        }
    }

    async fn next_in_time(&mut self) -> Result<(Message, Utf8Bytes)> {
        let (began, patience) = (Instant::now(), self.stage.plan.patience);
        loop {
            let returns = self.returns;
            if let Ok(read) = timeout(patience, self.next_message()).await {
                return read;
            }
            let limit = self.stage.plan.ride_faults.filter(|_| self.ticket.is_some());
            if let Some(limit) = limit {
                ensure!(began.elapsed() < limit, "gave up after {limit:?}");
            }
            match &mut self.link {
                Link::Resuming(_) => {}
                _ if self.returns != returns => {}
                // The hold-up may be on the mover's server, so this one gets a chance to answer.
                Link::Up(it)
                    if limit.is_some() && self.unanswered.is_none() && !self.is_probing =>
                {
                    self.is_probing = true;
                    it.send(PROBE).await;
                }
                _ => {
                    let text = format!("timed out after {patience:?}");
                    self.on_error(Fault::error(Cause::Silent, text))?;
                }
            }
        }
    }

    async fn next_message(&mut self) -> Result<(Message, Utf8Bytes)> {
        loop {
            match self.connection().await?.next_message().await {
                Ok((message, text)) => {
                    self.is_probing = false;
                    self.follow_seq(&message).with_context(|| format!("got {text}"))?;
                    if !self.skips(&message) {
                        return Ok((message, text));
                    }
                }
                Err(error) => self.on_error(error)?,
            }
        }
    }

    /// Waits for a return that is under way, and then repeats the request in flight.
    async fn connection(&mut self) -> Result<&mut Connection> {
        if let Link::Resuming(resuming) = &mut self.link {
            let (mut connection, server) =
                resuming.await.inspect_err(|_| self.link = Link::Down)?;
            if let Some((id, text)) = &self.unanswered {
                self.repeated = Some(*id);
                connection.send(text.clone()).await;
            }
            (self.link, self.server) = (Link::Up(Box::new(connection)), server);
            (self.returns, self.is_probing) = (self.returns + 1, false);
        }
        let Link::Up(connection) = &mut self.link else { bail!("the connection is gone") };
        Ok(connection)
    }

    /// Counts a fault, and starts to resume if it can. Otherwise it gives the error back.
    fn on_error(&mut self, error: anyhow::Error) -> Result<()> {
        if let Some(fault) = error.downcast_ref::<Fault>() {
            self.stage.incidents.count(self.server, |faults| faults.add(fault.cause));
            self.link = Link::Down;
        }
        if self.ticket.is_none() || !Fault::is_retryable(&error) {
            return Err(error);
        }
        let (outage, way_back) = (self.stage.incidents.outage(self.room), self.way_back(true));
        self.link = Link::Resuming(Box::pin(way_back.run().inspect(move |_| drop(outage))));
        Ok(())
    }

    fn way_back(&self, has_failed: bool) -> Return {
        Return {
            stage: self.stage.clone(),
            role: self.role,
            hello: self.hello.clone(),
            place: self.ticket.clone().zip(self.seen),
            server: self.server,
            has_failed,
        }
    }

    /// Whether a message is of an unknown type, or only follows from a fault.
    fn skips(&self, message: &Message) -> bool {
        match (message.kind, message.id) {
            (Kind::Other, None) => true,
            (Kind::Presence | Kind::Pong, None) => self.stage.plan.ride_faults.is_some(),
            (Kind::Error, id @ Some(_)) => {
                id == self.repeated && message.code.as_deref() == Some("stale")
            }
            _ => false,
        }
    }

    fn follow_seq(&mut self, message: &Message) -> Result<()> {
        match (message.kind, self.seen, message.seq) {
            (Kind::Left, ..) => self.seen = None,
            (Kind::Error | Kind::Pong | Kind::Welcome | Kind::Other, _, None) => {}
            (_, _, None) => bail!("`seq` is missing"),
            (Kind::Joined, _, Some(seq)) => {
                let marks = message.state.as_ref().map_or(0, |state| state.move_count);
                self.seen = Some(Seen { seq, at: message.since_at, marks });
            }
            (kind, Some(seen), Some(seq)) if seq == seen.seq.next() => {
                let marks = seen.marks + usize::from(kind == Kind::Moved);
                self.seen = Some(Seen { seq, at: message.at, marks });
            }
            (_, Some(seen), Some(seq)) => bail!("`seq` went from {} to {seq}", seen.seq),
            (_, None, Some(_)) => bail!("an event came from outside a room"),
        }
        Ok(())
    }
}
