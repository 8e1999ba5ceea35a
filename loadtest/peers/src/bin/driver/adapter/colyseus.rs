//! Colyseus. A client reserves its seat over HTTP. A message is a one-byte code, followed by the
//! message's type and body in MessagePack.

use std::net::SocketAddr;

use anyhow::{Result, bail, ensure};
use inarow_peers::frame::BINARY;
use serde::{Deserialize, Serialize};

use super::{Adapter, Client, Event, HTTP_CLIENT, WireStatus};
use crate::connection::Connection;
use crate::games::Cell;

const JOIN_ROOM: u8 = 10;
const ROOM_DATA: u8 = 13;

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Reservation {
    process_id: String,
    room_id: String,
    session_id: String,
}

#[derive(Deserialize)]
struct Moved {
    row: i8,
    col: i8,
    status: WireStatus,
}

struct Colyseus;

pub(super) fn connect_room(server: SocketAddr) -> Result<Vec<Client>> {
    let (creator, room) = connect(server, "create/gomoku")?;
    let (opponent, _) = connect(server, &format!("joinById/{room}"))?;
    Ok(vec![creator, opponent])
}

/// Reserves a seat with a matchmaking `method`, and takes it. Returns the client and its room's id.
fn connect(server: SocketAddr, method: &str) -> Result<(Client, String)> {
    let request = HTTP_CLIENT.post(format!("http://{server}/matchmake/{method}"));
    let response =
        request.content_type("application/json").send("{}")?.into_body().read_to_vec()?;
    let Reservation { process_id, room_id, session_id } = serde_json::from_slice(&response)?;
    let path = format!("/{process_id}/{room_id}?sessionId={session_id}");
    let mut connection = Connection::open(server, &path)?;
    let answer = connection.wait_for_message()?;
    ensure!(answer.first() == Some(&JOIN_ROOM), "refused: {}", answer.escape_ascii());
    connection.send(BINARY, &[JOIN_ROOM])?;
    Ok((Client { connection, adapter: Box::new(Colyseus) }, room_id))
}

fn send(connection: &mut Connection, kind: &str, body: impl Serialize) -> Result<()> {
    let mut message = vec![ROOM_DATA];
    rmp_serde::encode::write(&mut message, kind)?;
    rmp_serde::encode::write_named(&mut message, &body)?;
    connection.send(BINARY, &message)
}

impl Adapter for Colyseus {
    fn send_move(&mut self, connection: &mut Connection, cell: Cell) -> Result<()> {
        send(connection, "move", cell)
    }

    fn request_rematch(&mut self, connection: &mut Connection) -> Result<()> {
        send(connection, "rematch", ())
    }

    fn decode(&mut self, _: &mut Connection, bytes: &[u8]) -> Result<Event> {
        let [ROOM_DATA, data @ ..] = bytes else { bail!("unexpected: {}", bytes.escape_ascii()) };
        let mut values = rmp_serde::Deserializer::from_read_ref(data);
        Ok(match <&str>::deserialize(&mut values)? {
            "moved" => {
                let Moved { row, col, status } = Moved::deserialize(&mut values)?;
                Event::Moved(Cell { row, col }, Some(status.to_status()?))
            }
            "started" => Event::Started,
            "error" => bail!("refused: {}", data.escape_ascii()),
            _ => Event::Other,
        })
    }
}
