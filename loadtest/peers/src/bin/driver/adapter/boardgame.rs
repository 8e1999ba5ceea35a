//! boardgame.io, over Socket.IO. A match is one game, so a rematch is a new match, made on demand.

use std::net::SocketAddr;

use anyhow::{Context, Result, ensure};
use serde_json::{Value, from_value, json};

use super::{Adapter, Client, Event, Status};
use crate::connection::Connection;
use crate::games::Cell;

const CONNECT: &str = "40/gomoku,";
const EVENT: &str = "42/gomoku,";
const PING: &str = "2";
const PONG: &str = "3";

struct Boardgame {
    room: usize,
    /// 0 or 1: which of the room's two clients this adapter belongs to.
    client: usize,
    game: usize,
    state_id: u64,
}

pub(super) fn connect(server: SocketAddr, room: usize, client: usize) -> Result<Client> {
    let mut connection = Connection::open(server, "/socket.io/?EIO=4&transport=websocket")?;
    expect_prefix(&mut connection, "0")?;
    connection.send_text(CONNECT)?;
    expect_prefix(&mut connection, CONNECT)?;
    let adapter = Boardgame { room, client, game: 0, state_id: 0 };
    adapter.join_match(&mut connection)?;
    expect_prefix(&mut connection, EVENT)?;
    Ok(Client { connection, adapter: Box::new(adapter) })
}

fn expect_prefix(connection: &mut Connection, prefix: &str) -> Result<()> {
    let answer = connection.wait_for_message()?;
    ensure!(answer.starts_with(prefix.as_bytes()), "refused: {}", answer.escape_ascii());
    Ok(())
}

impl Boardgame {
    fn match_id(&self) -> String {
        format!("{}-{}", self.room, self.game)
    }

    /// Converts a client's index to its player number, or back. Player 0 always moves first, so the
    /// clients swap numbers after each game.
    fn convert_index(&self, index: usize) -> usize {
        (index + self.game) % 2
    }

    fn player_id(&self) -> String {
        self.convert_index(self.client).to_string()
    }

    fn join_match(&self, connection: &mut Connection) -> Result<()> {
        let event = json!(["sync", self.match_id(), self.player_id(), null, 2]);
        connection.send_text(&format!("{EVENT}{event}"))
    }
}

impl Adapter for Boardgame {
    fn send_move(&mut self, connection: &mut Connection, Cell { row, col }: Cell) -> Result<()> {
        let player = self.player_id();
        let payload = json!({"type": "place", "args": [row, col], "playerID": player});
        let action = json!({"type": "MAKE_MOVE", "payload": payload});
        let event = json!(["update", action, self.state_id, self.match_id(), player]);
        connection.send_text(&format!("{EVENT}{event}"))
    }

    fn request_rematch(&mut self, connection: &mut Connection) -> Result<()> {
        self.game += 1;
        self.state_id = 0;
        self.join_match(connection)
    }

    fn decode(&mut self, connection: &mut Connection, bytes: &[u8]) -> Result<Event> {
        let text = str::from_utf8(bytes)?;
        if text == PING {
            connection.send_text(PONG)?;
            return Ok(Event::Other);
        }
        let event = text.strip_prefix(EVENT).with_context(|| format!("unexpected: {text}"))?;
        // An event is an array of its name, the match's id and its data.
        let mut event: Value = serde_json::from_str(event)?;
        let data = event[2].take();
        if event[0] == "update" {
            self.state_id = from_value(data["_stateID"].clone())?;
            let client = |player: &Value| from_value(player.clone()).map(|n| self.convert_index(n));
            let status = match data["ctx"]["gameover"].get("winner") {
                Some(winner) => Status::Won(client(winner)?),
                None => Status::Turn(client(&data["ctx"]["playOrderPos"])?),
            };
            return Ok(Event::Moved(from_value(data["G"]["last"].clone())?, Some(status)));
        }
        let both_joined = event[0] == "matchData" && (0..2).all(|n| data[n]["isConnected"] == true);
        Ok(if both_joined { Event::Started } else { Event::Other })
    }
}
