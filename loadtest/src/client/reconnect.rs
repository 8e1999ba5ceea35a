//! Reconnects after a connection failure, by trying each server until one lets the client rejoin its room.

use std::time::Duration;

use anyhow::{Result, bail, ensure};
use backon::{ExponentialBuilder, Retryable};
use inarow_protocol::{Mark, Request, RoomCode, Seq, Timestamp, Token};
use rand::seq::SliceRandom;
use tokio::time::{Instant, timeout};
use tokio_tungstenite::tungstenite::Utf8Bytes;

use super::connection::Connection;
use crate::incidents::Fault;
use crate::message::{Expected, Kind, Message, Role, State};
use crate::shared::Shared;

/// The delays between attempts to reconnect. Jitter can double a delay, so the longest is one second.
pub(crate) const BACKOFF: ExponentialBuilder = ExponentialBuilder::new()
    .with_min_delay(Duration::from_millis(50))
    .with_max_delay(Duration::from_millis(500))
    .with_jitter()
    .without_max_times();

/// What a client needs to rejoin its room, and how many of the room's events the client has received.
#[derive(Clone, Debug)]
pub(crate) struct Membership {
    pub(crate) room: RoomCode,
    /// The secret that reclaims the client's seat. A spectator has no token.
    pub(super) token: Option<Token>,
    /// The sequence number of the last event that the client received.
    pub(crate) seq: Seq,
    pub(super) at: Option<Timestamp>,
    pub(super) marks: usize,
}

impl Membership {
    /// Returns the `join` request that rejoins the room and asks for the missed events.
    pub(crate) fn resume_request(&self) -> Request {
        Request::Join {
            room: self.room.to_string(),
            name: None,
            key: None,
            token: self.token.clone(),
            watch: self.token.is_none().then_some(true),
            since: Some(self.seq),
            since_at: self.at,
        }
    }
}

/// The error for lost data: after a reconnect, the server lacks events that the client had already received.
#[derive(Debug, thiserror::Error)]
#[error("{role} had seen {} marks at `seq` {}, and came back to {found}", seen.marks, seen.seq)]
pub(crate) struct Loss {
    role: Role,
    seen: Membership,
    /// The room's `seq` and state after reconnecting, or `None` if the room or the seat no longer exists.
    now: Option<(Seq, State)>,
    found: String,
}

impl Loss {
    /// Returns at least how many events the server lost or changed, given the marks that were really `played`.
    pub(crate) fn min_lost_events(&self, played: &[Mark]) -> u64 {
        let Some((seq, state)) = &self.now else { return self.seen.seq.0 };
        let differs = played.iter().zip(&state.moves).position(|(then, now)| then != now);
        let marks = self.seen.marks.saturating_sub(differs.unwrap_or(state.move_count));
        self.seen.seq.0.saturating_sub(seq.0).max(marks as u64).max(1)
    }
}

/// The data that one client needs to open a new connection and rejoin its room.
pub(super) struct Reconnect {
    pub(super) shared: &'static Shared,
    pub(super) role: Role,
    pub(super) hello: Option<Request>,
    /// The room to rejoin, or `None` if the client only needs a new connection.
    pub(super) membership: Option<Membership>,
    /// The index of the client's previous server, which is tried last if `has_failed`, and otherwise first.
    pub(super) server: usize,
    pub(super) has_failed: bool,
}

impl Reconnect {
    /// Returns the new connection and its server's index. The caller still has to read any missed events.
    pub(super) async fn run(self) -> Result<(Connection, usize)> {
        let began = Instant::now();
        (|| self.reconnect_to_any_server(began)).retry(BACKOFF).when(Fault::is_retryable).await
    }

    async fn reconnect_to_any_server(&self, began: Instant) -> Result<(Connection, usize)> {
        let limit = self.shared.options.give_up_after;
        // The order is random, so that a dead server's clients spread over all the others.
        let mut servers: Vec<_> = (0..self.shared.servers.len()).collect();
        servers.shuffle(&mut rand::rng());
        servers.sort_by_key(|&server| (server == self.server) == self.has_failed);
        let mut last_fault = None;
        for server in servers {
            match self.reconnect_to_server(server).await {
                Ok(connection) => {
                    self.shared.incidents().servers[server].resumed += u64::from(self.has_failed);
                    return Ok((connection, server));
                }
                Err(error) if Fault::is_retryable(&error) => {
                    self.shared.incidents().servers[server].failed_attempts += 1;
                    ensure!(began.elapsed() < limit, "gave up after {limit:?}: {error}");
                    last_fault = Some(error);
                }
                Err(error) => return Err(error),
            }
        }
        Err(last_fault.expect("a run has at least one URL"))
    }

    async fn reconnect_to_server(&self, server: usize) -> Result<Connection> {
        let open = async {
            let _permit = self.shared.reconnect_permits[server].acquire().await?;
            Connection::open(self.shared, server).await
        };
        let mut connection = self.with_timeout(open).await?;
        if let Some(hello) = &self.hello {
            let (answer, text) = self.with_timeout(ask(&mut connection, hello)).await?;
            ensure!(answer.kind == Kind::Welcome, "expected `welcome` on resuming: {text}");
        }
        if let Some(seen) = &self.membership {
            let (answer, text) =
                self.with_timeout(ask(&mut connection, &seen.resume_request())).await?;
            self.check_resumed(answer, &text, seen)?;
        }
        Ok(connection)
    }

    /// Checks the answer to a rejoin. Fails with `Loss` if the server lacks events that the client had received.
    fn check_resumed(&self, answer: Message, text: &str, seen: &Membership) -> Result<()> {
        let expected = Expected::Resumed(self.role, seen.seq);
        if expected.matches(&answer) {
            return Ok(());
        }
        let now = answer.seq.zip(answer.state);
        let found = match (&now, answer.code.as_deref()) {
            (Some((seq, state)), _) => {
                format!("another history, with {} marks at `seq` {seq}", state.move_count)
            }
            (_, Some(code @ ("no_such_room" | "bad_token"))) => format!("`{code}`"),
            _ => bail!("expected {expected}: mismatch: {text}"),
        };
        bail!(Loss { role: self.role, seen: seen.clone(), now, found })
    }

    async fn with_timeout<T>(&self, future: impl Future<Output = Result<T>>) -> Result<T> {
        let limit = self.shared.options.timeout;
        timeout(limit, future).await.map_err(|_| Fault::Silent(limit))?
    }
}

/// Sends a request, and returns the next message of a known type.
async fn ask(connection: &mut Connection, request: &Request) -> Result<(Message, Utf8Bytes)> {
    connection.send(serde_json::to_string(request)?.into()).await;
    loop {
        let (message, text) = connection.next_message().await?;
        if message.kind != Kind::Other {
            return Ok((message, text));
        }
    }
}
