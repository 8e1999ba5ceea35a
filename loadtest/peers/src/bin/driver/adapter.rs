//! One adapter for each server's wire protocol, behind a common trait.

mod boardgame;
mod colyseus;
mod hosted;
mod inarow;
mod relay;

use std::net::SocketAddr;
use std::sync::LazyLock;

use anyhow::{Result, bail};
use serde::Deserialize;
use ureq::Agent;

use crate::connection::Connection;
use crate::games::Cell;

static HTTP_CLIENT: LazyLock<Agent> = LazyLock::new(|| {
    Agent::config_builder().proxy(None).max_idle_connections_per_host(10).build().into()
});

#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Protocol {
    /// Spoken by inarow and by the Bun server.
    Inarow,
    /// inarow, with a new hosted room for each game.
    Hosted,
    Relay,
    Colyseus,
    Boardgame,
}

impl Protocol {
    /// Opens a room, and blocks until its clients have joined: two players, then the spectators.
    pub(crate) fn connect_room(
        self,
        server: SocketAddr,
        room: usize,
        spectators: usize,
    ) -> Result<Vec<Client>> {
        match self {
            Self::Inarow => inarow::connect_room(server, spectators),
            Self::Relay => (0..2 + spectators).map(|_| relay::connect(server, room)).collect(),
            _ if spectators > 0 => bail!("this adapter does not support spectators"),
            Self::Hosted => hosted::connect_room(server, room),
            Self::Colyseus => colyseus::connect_room(server),
            Self::Boardgame => {
                (0..2).map(|index| boardgame::connect(server, room, index)).collect()
            }
        }
    }
}

/// A player or spectator who has joined a room.
pub(crate) struct Client {
    pub(crate) connection: Connection,
    pub(crate) adapter: Box<dyn Adapter>,
}

/// Encodes one client's requests and decodes its events. The default methods send inarow's JSON.
pub(crate) trait Adapter {
    fn send_move(&mut self, connection: &mut Connection, Cell { row, col }: Cell) -> Result<()> {
        connection.send_text(&format!(r#"{{"type":"move","row":{row},"col":{col}}}"#))
    }

    fn request_rematch(&mut self, connection: &mut Connection) -> Result<()> {
        connection.send_text(r#"{"type":"offer","what":"rematch"}"#)
    }

    /// Parses a message, and answers it if it is a ping. Fails if the server refused a request.
    fn decode(&mut self, connection: &mut Connection, bytes: &[u8]) -> Result<Event>;
}

pub(crate) enum Event {
    Started,
    /// The status is `None` only from the relay, which does not know the rules.
    Moved(Cell, Option<Status>),
    Other,
}

/// Whose turn it is, or who has won. The number is a player's index, 0 or 1.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Status {
    Turn(usize),
    Won(usize),
}

/// A status as inarow, Bun and Colyseus send it, with seats that count from 1.
#[derive(Deserialize)]
struct WireStatus {
    turn: Option<usize>,
    winner: Option<usize>,
}

impl WireStatus {
    fn to_status(&self) -> Result<Status> {
        match (self.turn, self.winner) {
            (Some(seat @ 1..), None) => Ok(Status::Turn(seat - 1)),
            (None, Some(seat @ 1..)) => Ok(Status::Won(seat - 1)),
            _ => bail!("a status has neither a turn nor a winner"),
        }
    }
}
