//! The adapter for the relay server, which pads each message and broadcasts it to the room.

use anyhow::Result;

use super::{Adapter, Event, RoomSpec};
use crate::connection::Connection;

/// The benchmark's adapter for the relay, a minimal server that only echoes messages to a room.
pub(crate) struct Relay;

impl Adapter for Relay {
    async fn open_room(room: RoomSpec) -> Result<(Self, Vec<Connection>)> {
        let mut clients = Vec::new();
        for _ in 0..2 + room.spectators {
            clients.push(Connection::open(room.server, &format!("/{}", room.number)).await?);
        }
        Ok((Self, clients))
    }

    /// The relay only echoes, so the players send the `offered` and `started` events themselves.
    async fn request_rematch(&self, players: &mut [Connection], _game: usize) -> Result<()> {
        players[0].send(r#"{"type":"offered"}"#).await?;
        players[1].send(r#"{"type":"started"}"#).await
    }

    async fn receive(client: &mut Connection) -> Result<Event> {
        Ok(match client.receive().await? {
            bytes if bytes.starts_with(br#"{"type":"offered"}"#) => Event::Other,
            bytes if bytes.starts_with(br#"{"type":"started"}"#) => Event::Started,
            bytes => Event::Moved(serde_json::from_slice(&bytes)?, None),
        })
    }
}
