//! What the driver needs of a wire protocol, with an adapter for each.

mod boardgame;
mod colyseus;
mod hosted;
mod inarow;
mod relay;

use std::net::SocketAddr;

use anyhow::{Result, bail};
use clap::ValueEnum;
use serde::Deserialize;

use crate::games::Cell;
use crate::link::Link;

#[derive(Clone, Copy, ValueEnum)]
pub(crate) enum Wire {
    /// Spoken by inarow and by the Bun server
    Inarow,
    /// inarow, with a hosted room between two players for each game
    Hosted,
    Relay,
    Colyseus,
    Boardgame,
}

impl Wire {
    /// Blocks until a client is in a room. Members 0 and 1 are the players, and the rest watch.
    ///
    /// `room` starts as a number. Where the server names its rooms, member 0 replaces it.
    pub(crate) fn enter(
        self,
        server: SocketAddr,
        room: &mut String,
        member: usize,
    ) -> Result<Box<dyn Client>> {
        Ok(match self {
            Self::Inarow => Box::new(inarow::enter(server, room, member)?),
            Self::Relay => Box::new(relay::enter(server, room)?),
            _ if member >= 2 => bail!("this adapter has no spectators"),
            Self::Hosted => Box::new(hosted::enter(server, room, member)?),
            Self::Colyseus => Box::new(colyseus::enter(server, room, member)?),
            Self::Boardgame => Box::new(boardgame::enter(server, room, member)?),
        })
    }
}

/// A connection that is in a room.
pub(crate) trait Client {
    fn link(&mut self) -> &mut Link;
    fn play(&mut self, cell: Cell) -> Result<()>;
    fn ask_for_rematch(&mut self) -> Result<()>;
    /// Interprets a message. A refusal is an error.
    fn decode(&mut self, message: &[u8]) -> Result<Event>;
}

pub(crate) enum Event {
    Started,
    /// Only the relay, which knows no rules, gives no status.
    Moved(Cell, Option<Status>),
    Other,
}

/// How a game stands, by the index of a player.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Status {
    Turn(usize),
    Won(usize),
}

/// A status as inarow spells it, with seats that count from 1. The peers spell it the same way.
#[derive(Deserialize)]
struct WireStatus {
    turn: Option<usize>,
    winner: Option<usize>,
}

impl WireStatus {
    fn read(&self) -> Result<Status> {
        match (self.turn, self.winner) {
            (Some(seat @ 1..), None) => Ok(Status::Turn(seat - 1)),
            (None, Some(seat @ 1..)) => Ok(Status::Won(seat - 1)),
            _ => bail!("a status has neither a turn nor a winner"),
        }
    }
}
