//! One adapter for each server's wire protocol, behind a common trait.

mod boardgame;
mod colyseus;
mod hosted;
mod inarow;
mod relay;

use std::net::SocketAddr;

use anyhow::Result;
use serde::Deserialize;

pub(crate) use self::boardgame::Boardgame;
pub(crate) use self::colyseus::Colyseus;
pub(crate) use self::hosted::Hosted;
pub(crate) use self::inarow::Inarow;
pub(crate) use self::relay::Relay;
use crate::connection::Connection;
use crate::games::Cell;

/// Speaks one server's protocol for all the clients of a room. The default methods use inarow's protocol.
pub(crate) trait Adapter: Sized + 'static {
    /// Opens a room, and returns its clients once they have joined: two players, then the spectators.
    async fn open_room(room: RoomSpec) -> Result<(Self, Vec<Connection>)>;

    /// Returns the index of the player who moves first in a game.
    fn first_player(game: usize) -> usize {
        game % 2
    }

    async fn send_move(&self, client: &mut Connection, next: Move) -> Result<()> {
        let Cell { row, col } = next.cell;
        client.send(format!(r#"{{"type":"move","row":{row},"col":{col}}}"#)).await
    }

    async fn request_rematch(&self, players: &mut [Connection], _game: usize) -> Result<()> {
        for player in players {
            player.send(r#"{"type":"offer","what":"rematch"}"#).await?;
        }
        Ok(())
    }

    /// Reads one message. Fails if the server refused a request.
    async fn receive(client: &mut Connection) -> Result<Event>;
}

/// The settings for a room that the driver will open.
#[derive(Clone, Copy)]
pub(crate) struct RoomSpec {
    pub(crate) server: SocketAddr,
    pub(crate) number: usize,
    pub(crate) spectators: usize,
}

/// One move in a room's series of games. All the numbers count from 0.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Move {
    pub(crate) game: usize,
    pub(crate) number: usize,
    pub(crate) player: usize,
    pub(crate) cell: Cell,
}

/// A message from a server, reduced to what the benchmark checks.
pub(crate) enum Event {
    Started,
    /// A move and the game's status after it. The relay does not know the rules, so it sends no status.
    Moved(Cell, Option<Status>),
    Other,
}

/// Whose turn it is, or who has won, in the format of inarow, Bun and Colyseus. Seats count from 1.
#[derive(Clone, Copy, Debug, Deserialize, PartialEq)]
pub(crate) struct Status {
    turn: Option<usize>,
    winner: Option<usize>,
}

impl Status {
    /// Returns the status in which `player`, counted from 0, moves next.
    pub(crate) fn turn(player: usize) -> Self {
        Self { turn: Some(player + 1), winner: None }
    }

    /// Returns the status in which `player`, counted from 0, has won.
    pub(crate) fn won(player: usize) -> Self {
        Self { turn: None, winner: Some(player + 1) }
    }
}
