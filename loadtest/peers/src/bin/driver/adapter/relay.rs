//! The relay, which broadcasts inarow's requests unchanged apart from padding.

use std::net::SocketAddr;

use anyhow::Result;

use super::inarow::Message;
use super::{Adapter, Client, Event};
use crate::connection::Connection;

struct Relay {
    /// Whether just one player has asked for a rematch. The second request starts the next game.
    offer_is_open: bool,
}

pub(super) fn connect(server: SocketAddr, room: usize) -> Result<Client> {
    let connection = Connection::open(server, &format!("/{room}"))?;
    Ok(Client { connection, adapter: Box::new(Relay { offer_is_open: false }) })
}

impl Adapter for Relay {
    fn decode(&mut self, _: &mut Connection, bytes: &[u8]) -> Result<Event> {
        let message: Message = serde_json::from_slice(bytes)?;
        if message.r#type == "move" {
            return Ok(Event::Moved(message.cell()?, None));
        }
        self.offer_is_open = !self.offer_is_open;
        Ok(if self.offer_is_open { Event::Other } else { Event::Started })
    }
}
