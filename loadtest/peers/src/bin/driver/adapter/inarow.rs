//! inarow's JSON protocol.

use std::net::SocketAddr;

use anyhow::{Context, Result, bail};
use serde::Deserialize;
use serde_json::{Value, json};

use super::{Adapter, Client, Event, WireStatus};
use crate::connection::Connection;
use crate::games::Cell;

/// The fields that the driver reads, from any type of message.
#[derive(Deserialize)]
pub(super) struct Message<'a> {
    pub(super) r#type: &'a str,
    room: Option<&'a str>,
    row: Option<i8>,
    col: Option<i8>,
    status: Option<WireStatus>,
}

impl Message<'_> {
    pub(super) fn cell(&self) -> Result<Cell> {
        self.row.zip(self.col).map(|(row, col)| Cell { row, col }).context("a move has no cell")
    }
}

pub(super) struct Inarow;

pub(super) fn connect_room(server: SocketAddr, spectators: usize) -> Result<Vec<Client>> {
    let (creator, room) =
        connect(server, &json!({"type": "create", "rules": {"preset": "gomoku"}}))?;
    let mut clients = vec![creator];
    for index in 1..2 + spectators {
        let request = json!({"type": "join", "room": room, "watch": index >= 2});
        clients.push(connect(server, &request)?.0);
    }
    Ok(clients)
}

/// Connects and sends a `create` or `join` request. Returns the client and its room's code.
pub(super) fn connect(server: SocketAddr, request: &Value) -> Result<(Client, String)> {
    let mut connection = Connection::open(server, "/v1/ws")?;
    connection.send_text(&request.to_string())?;
    let answer = connection.wait_for_message()?;
    let Message { r#type: "joined", room: Some(room), .. } = serde_json::from_slice(&answer)?
    else {
        bail!("refused: {}", String::from_utf8_lossy(&answer));
    };
    Ok((Client { connection, adapter: Box::new(Inarow) }, room.to_owned()))
}

impl Adapter for Inarow {
    fn decode(&mut self, _: &mut Connection, bytes: &[u8]) -> Result<Event> {
        let message: Message = serde_json::from_slice(bytes)?;
        Ok(match message.r#type {
            "moved" => {
                let status = message.status.as_ref().context("a move has no status")?;
                Event::Moved(message.cell()?, Some(status.to_status()?))
            }
            "started" => Event::Started,
            "error" => bail!("refused: {}", String::from_utf8_lossy(bytes)),
            _ => Event::Other,
        })
    }
}
