//! The adapter for Colyseus. A client reserves a seat over HTTP. A message is a one-byte code, then the
//! message's type and body in MessagePack.

use std::net::SocketAddr;

use anyhow::{Result, bail, ensure};
use serde::{Deserialize, Serialize};
use serde_json::json;

use super::{Adapter, Event, Move, RoomSpec, Status};
use crate::connection::{Connection, post};
use crate::games::Cell;

const JOIN_ROOM_OPCODE: u8 = 10;
const DATA_OPCODE: u8 = 13;

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct SeatReservation {
    process_id: String,
    room_id: String,
    session_id: String,
}

#[derive(Deserialize)]
struct MovedMessage {
    row: i8,
    col: i8,
    status: Status,
}

/// The benchmark's adapter for the Colyseus server.
pub(crate) struct Colyseus;

/// Reserves a seat with a matchmaking `method`, and connects. Returns the connection and the room's id.
async fn connect(server: SocketAddr, method: &str) -> Result<(Connection, String)> {
    let response = post(format!("http://{server}/matchmake/{method}"), None, json!({})).await?;
    let SeatReservation { process_id, room_id, session_id } = serde_json::from_value(response)?;
    let path = format!("/{process_id}/{room_id}?sessionId={session_id}");
    let mut client = Connection::open(server, &path).await?;
    let answer = client.receive().await?;
    ensure!(answer.first() == Some(&JOIN_ROOM_OPCODE), "refused: {answer:?}");
    client.send(vec![JOIN_ROOM_OPCODE]).await?;
    Ok((client, room_id))
}

async fn send_room_message(
    client: &mut Connection,
    kind: &str,
    body: impl Serialize,
) -> Result<()> {
    let mut message = vec![DATA_OPCODE];
    rmp_serde::encode::write(&mut message, kind)?;
    rmp_serde::encode::write_named(&mut message, &body)?;
    client.send(message).await
}

impl Adapter for Colyseus {
    async fn open_room(room: RoomSpec) -> Result<(Self, Vec<Connection>)> {
        let (creator, id) = connect(room.server, "create/gomoku").await?;
        let (opponent, _) = connect(room.server, &format!("joinById/{id}")).await?;
        Ok((Self, vec![creator, opponent]))
    }

    async fn send_move(&self, client: &mut Connection, next: Move) -> Result<()> {
        send_room_message(client, "move", next.cell).await
    }

    async fn request_rematch(&self, players: &mut [Connection], _game: usize) -> Result<()> {
        send_room_message(&mut players[0], "rematch", ()).await?;
        send_room_message(&mut players[1], "rematch", ()).await
    }

    async fn receive(client: &mut Connection) -> Result<Event> {
        let bytes = client.receive().await?;
        let [DATA_OPCODE, data @ ..] = &*bytes else { bail!("unexpected: {bytes:?}") };
        let mut values = rmp_serde::Deserializer::from_read_ref(data);
        Ok(match <&str>::deserialize(&mut values)? {
            "moved" => {
                let MovedMessage { row, col, status } = MovedMessage::deserialize(&mut values)?;
                Event::Moved(Cell { row, col }, Some(status))
            }
            "started" => Event::Started,
            "error" => bail!("refused: {bytes:?}"),
            _ => Event::Other,
        })
    }
}
