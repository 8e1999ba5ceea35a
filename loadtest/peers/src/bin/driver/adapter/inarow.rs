//! The adapter for inarow's JSON protocol, which the Bun server also speaks.

use std::net::SocketAddr;

use anyhow::{Context, Result, bail, ensure};
use serde::Deserialize;
use serde_json::{Value, json};

use super::{Adapter, Event, RoomSpec, Status};
use crate::connection::Connection;
use crate::games::Cell;

/// The fields that the driver reads, from any type of event.
#[derive(Deserialize)]
struct Message<'a> {
    r#type: &'a str,
    row: Option<i8>,
    col: Option<i8>,
    status: Option<Status>,
}

/// The benchmark's adapter for inarow's JSON protocol.
pub(crate) struct Inarow;

/// Connects and sends a `create` or `join` request. Returns the client and its room's code.
pub(super) async fn connect(server: SocketAddr, request: Value) -> Result<(Connection, Value)> {
    let mut client = Connection::open(server, "/v1/ws").await?;
    client.send(request.to_string()).await?;
    let mut answer: Value = serde_json::from_slice(&client.receive().await?)?;
    ensure!(answer["type"] == "joined", "refused: {answer}");
    Ok((client, answer["room"].take()))
}

impl Adapter for Inarow {
    async fn open_room(room: RoomSpec) -> Result<(Self, Vec<Connection>)> {
        let request = json!({"type": "create", "rules": {"preset": "gomoku"}});
        let (creator, code) = connect(room.server, request).await?;
        let mut clients = vec![creator];
        for index in 1..2 + room.spectators {
            let request = json!({"type": "join", "room": code, "watch": index >= 2});
            clients.push(connect(room.server, request).await?.0);
        }
        Ok((Self, clients))
    }

    async fn receive(client: &mut Connection) -> Result<Event> {
        let bytes = client.receive().await?;
        let Message { r#type, row, col, status } = serde_json::from_slice(&bytes)?;
        Ok(match r#type {
            "moved" => {
                let (row, col) = row.zip(col).context("a move has no cell")?;
                Event::Moved(Cell { row, col }, Some(status.context("a move has no status")?))
            }
            "started" => Event::Started,
            "error" => bail!("refused: {}", String::from_utf8_lossy(&bytes)),
            _ => Event::Other,
        })
    }
}
