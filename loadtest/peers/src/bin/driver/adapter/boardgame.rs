//! The adapter for boardgame.io, over Socket.IO. Each rematch is a new match, which the server creates on demand.

use anyhow::{Context, Result, ensure};
use serde::Deserialize;
use serde_json::{Value, json};

use super::{Adapter, Event, Move, RoomSpec, Status};
use crate::connection::Connection;
use crate::games::Cell;

const SOCKET_IO_PATH: &str = "/socket.io/?EIO=4&transport=websocket";
const OPEN_PACKET_PREFIX: &str = "0";
const CONNECT_PACKET_PREFIX: &str = "40/gomoku,";
const EVENT_PREFIX: &str = "42/gomoku,";
const PING_PACKET: &str = "2";
const PONG_PACKET: &str = "3";

/// The benchmark's adapter for the boardgame.io server.
pub(crate) struct Boardgame {
    room: usize,
}

async fn expect_message_with_prefix(client: &mut Connection, prefix: &str) -> Result<()> {
    let answer = client.receive().await?;
    ensure!(answer.starts_with(prefix.as_bytes()), "refused: {answer:?}");
    Ok(())
}

impl Boardgame {
    fn match_id(&self, game: usize) -> String {
        format!("{}-{game}", self.room)
    }

    fn join_request(&self, game: usize, player: usize) -> String {
        format!(
            "{EVENT_PREFIX}{}",
            json!(["sync", self.match_id(game), player.to_string(), null, 2])
        )
    }
}

impl Adapter for Boardgame {
    async fn open_room(room: RoomSpec) -> Result<(Self, Vec<Connection>)> {
        let adapter = Self { room: room.number };
        let mut players = Vec::new();
        for player in 0..2 {
            let mut client = Connection::open(room.server, SOCKET_IO_PATH).await?;
            expect_message_with_prefix(&mut client, OPEN_PACKET_PREFIX).await?;
            client.send(CONNECT_PACKET_PREFIX).await?;
            expect_message_with_prefix(&mut client, CONNECT_PACKET_PREFIX).await?;
            client.send(adapter.join_request(0, player)).await?;
            expect_message_with_prefix(&mut client, EVENT_PREFIX).await?;
            players.push(client);
        }
        Ok((adapter, players))
    }

    fn first_player(_game: usize) -> usize {
        0
    }

    async fn send_move(&self, client: &mut Connection, next: Move) -> Result<()> {
        let player = next.player.to_string();
        let args = [next.cell.row, next.cell.col];
        let payload = json!({"type": "place", "args": args, "playerID": player});
        let action = json!({"type": "MAKE_MOVE", "payload": payload});
        // boardgame.io wants the id of the state before the move. That id equals the move's number.
        let event = json!(["update", action, next.number, self.match_id(next.game), player]);
        client.send(format!("{EVENT_PREFIX}{event}")).await
    }

    async fn request_rematch(&self, players: &mut [Connection], game: usize) -> Result<()> {
        players[0].send(self.join_request(game, 0)).await?;
        players[1].send(self.join_request(game, 1)).await
    }

    async fn receive(client: &mut Connection) -> Result<Event> {
        let bytes = client.receive().await?;
        if bytes == PING_PACKET {
            client.send(PONG_PACKET).await?;
            return Ok(Event::Other);
        }
        let event = bytes.strip_prefix(EVENT_PREFIX.as_bytes());
        // A Socket.IO event is an array here: the event's name, the match id, and the data.
        let event: Value =
            serde_json::from_slice(event.with_context(|| format!("unexpected: {bytes:?}"))?)?;
        let data = &event[2];
        if event[0] == "update" {
            let status = match data["ctx"]["gameover"].get("winner") {
                Some(winner) => Status::won(usize::deserialize(winner)?),
                None => Status::turn(usize::deserialize(&data["ctx"]["playOrderPos"])?),
            };
            return Ok(Event::Moved(Cell::deserialize(&data["G"]["last"])?, Some(status)));
        }
        let both_joined = event[0] == "matchData" && (0..2).all(|n| data[n]["isConnected"] == true);
        Ok(if both_joined { Event::Started } else { Event::Other })
    }
}
