//! The way back after a fault: tries the servers in turn until one takes the client back.

use std::error::Error;
use std::fmt;
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Result, bail, ensure};
use inarow_protocol::{Envelope, Mark, Request, RoomCode, Seq, Timestamp, Token};
use rand::seq::SliceRandom;
use tokio::time::{Instant, sleep, timeout};
use tokio_tungstenite::tungstenite::Utf8Bytes;

use super::connection::{Connection, Fault};
use super::{Entry, Role, join};
use crate::incidents::Cause;
use crate::message::{Expected, Kind, Message, State};
use crate::room::Stage;

const FIRST_PAUSE: Duration = Duration::from_millis(100);
const LONGEST_PAUSE: Duration = Duration::from_secs(1);

/// How much of a room's history a client has.
#[derive(Clone, Copy, Debug)]
pub(super) struct Seen {
    pub(super) seq: Seq,
    pub(super) at: Option<Timestamp>,
    pub(super) marks: usize,
}

/// A place in a running game.
#[derive(Clone)]
pub(crate) struct Ticket {
    pub(crate) room: RoomCode,
    /// A spectator has none.
    pub(crate) token: Option<Token>,
}

/// The server's history no longer has all that a client saw.
#[derive(Debug)]
pub(crate) struct Loss {
    seen: Seen,
    /// The room's `seq` and state now, unless the room or the seat is gone.
    now: Option<(Seq, State)>,
    text: String,
}

impl Loss {
    /// The fewest events that can be missing or different, given the marks that were `played`.
    pub(crate) fn events(&self, played: &[Mark]) -> u64 {
        let Some((seq, state)) = &self.now else { return self.seen.seq.0 };
        let differs = played.iter().zip(&state.moves).position(|(then, now)| then != now);
        let marks = self.seen.marks.saturating_sub(differs.unwrap_or(state.move_count));
        self.seen.seq.0.saturating_sub(seq.0).max(marks as u64).max(1)
    }
}

impl fmt::Display for Loss {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.text)
    }
}

impl Error for Loss {}

pub(super) struct Return {
    pub(super) stage: Arc<Stage>,
    pub(super) role: Role,
    pub(super) hello: Option<Request>,
    /// None for a client who only wants a new connection.
    pub(super) place: Option<(Ticket, Seen)>,
    /// The server that the client was on. It is tried last if it failed, and otherwise first.
    pub(super) server: usize,
    pub(super) has_failed: bool,
}

impl Return {
    /// Gives the new connection and its server. Any missed events are still to be read from it.
    pub(super) async fn run(self) -> Result<(Connection, usize)> {
        let (plan, incidents) = (&self.stage.plan, &self.stage.incidents);
        let limit = plan.ride_faults.expect("only a run that rides faults reconnects");
        let (began, mut pause) = (Instant::now(), FIRST_PAUSE);
        loop {
            for server in self.servers() {
                match self.attempt(server).await {
                    Ok(connection) => {
                        incidents.count(server, |it| it.resumed += u64::from(self.has_failed));
                        return Ok((connection, server));
                    }
                    Err(error) if Fault::is_retryable(&error) => {
                        incidents.count(server, |it| it.failed_attempts += 1);
                        ensure!(began.elapsed() < limit, "gave up after {limit:?}: {error}");
                    }
                    Err(error) => return Err(error),
                }
            }
            sleep(pause.mul_f64(rand::random_range(0.5..1.0))).await;
            pause = LONGEST_PAUSE.min(pause * 2);
        }
    }

    /// In random order, so that a dead server's clients spread over all the others.
    fn servers(&self) -> Vec<usize> {
        let mut servers: Vec<_> = (0..self.stage.plan.urls.len()).collect();
        servers.shuffle(&mut rand::rng());
        servers.sort_by_key(|&server| (server == self.server) == self.has_failed);
        servers
    }

    async fn attempt(&self, server: usize) -> Result<Connection> {
        let mut connection = Connection(self.stage.dialer.redial(server).await?);
        if let Some(hello) = self.hello.clone() {
            let (answer, text) = self.ask(&mut connection, Envelope::new(hello, None)).await?;
            ensure!(answer.kind == Kind::Welcome, "expected `welcome` on resuming: {text}");
        }
        if let Some((ticket, seen)) = &self.place {
            self.rejoin(&mut connection, ticket, *seen).await?;
        }
        Ok(connection)
    }

    async fn rejoin(&self, connection: &mut Connection, ticket: &Ticket, seen: Seen) -> Result<()> {
        let entry = Entry::Resume(ticket.token.clone(), seen.seq);
        let mut request = join(ticket.room, entry);
        if let inarow_protocol::Request::Join { since_at, .. } = &mut request {
            *since_at = seen.at;
        }
        let (answer, text) = self.ask(connection, Envelope::new(request, None)).await?;

        let expected = Expected::Resumed(self.role.seat(), seen.seq);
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
        let (role, Seen { seq, marks, .. }) = (self.role, seen);
        let text =
            format!("{role} had seen {marks} marks at `seq` {seq}, and came back to {found}");
        Err(Loss { seen, now, text }.into())
    }

    async fn ask(
        &self,
        connection: &mut Connection,
        request: Envelope<Request>,
    ) -> Result<(Message, Utf8Bytes)> {
        connection.send(serde_json::to_string(&request)?.into()).await;
        let answer = async {
            loop {
                let (message, text) = connection.next_message().await?;
                if message.kind != Kind::Other {
                    return Ok((message, text));
                }
            }
        };
        let patience = self.stage.plan.patience;
        let silent = |_| Fault::error(Cause::Silent, format!("timed out after {patience:?}"));
        timeout(patience, answer).await.map_err(silent)?
    }
}
