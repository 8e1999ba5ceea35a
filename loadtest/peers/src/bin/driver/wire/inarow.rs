//! inarow's JSON.

use std::net::SocketAddr;

use anyhow::{Context, Result, bail};
use serde::Deserialize;
use serde_json::json;

use super::{Client, Event, WireStatus};
use crate::games::Cell;
use crate::link::Link;

pub(super) const REMATCH: &str = r#"{"type":"offer","what":"rematch"}"#;

pub(super) fn move_request(Cell { row, col }: Cell) -> String {
    format!(r#"{{"type":"move","row":{row},"col":{col}}}"#)
}

/// The fields of any message that the driver reads.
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

pub(super) struct Inarow(pub(super) Link);

pub(super) fn enter(server: SocketAddr, room: &mut String, member: usize) -> Result<Inarow> {
    let request = match member {
        0 => json!({"type": "create", "rules": {"preset": "gomoku"}}),
        1 => json!({"type": "join", "room": room}),
        _ => json!({"type": "join", "room": room, "watch": true}),
    };
    let mut link = Link::open(server, "/v1/ws")?;
    link.send_text(&request.to_string())?;
    let answer = link.wait_for_message()?;
    match serde_json::from_slice(&answer)? {
        Message { r#type: "joined", room: Some(code), .. } => code.clone_into(room),
        _ => bail!("refused: {}", String::from_utf8_lossy(&answer)),
    }
    Ok(Inarow(link))
}

impl Client for Inarow {
    fn link(&mut self) -> &mut Link {
        &mut self.0
    }

    fn play(&mut self, cell: Cell) -> Result<()> {
        self.0.send_text(&move_request(cell))
    }

    fn ask_for_rematch(&mut self) -> Result<()> {
        self.0.send_text(REMATCH)
    }

    fn decode(&mut self, bytes: &[u8]) -> Result<Event> {
        let message: Message = serde_json::from_slice(bytes)?;
        Ok(match message.r#type {
            "moved" => {
                let status = message.status.as_ref().context("a move has no status")?;
                Event::Moved(message.cell()?, Some(status.read()?))
            }
            "started" => Event::Started,
            "error" => bail!("refused: {}", String::from_utf8_lossy(bytes)),
            _ => Event::Other,
        })
    }
}
