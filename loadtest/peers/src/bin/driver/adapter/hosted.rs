//! The adapter for inarow rooms opened with the API key. Each holds one game, so a rematch needs a new room.

use std::env;

use anyhow::{Context, Result};
use serde_json::{Value, json};

use super::{Adapter, Event, Inarow, RoomSpec, inarow};
use crate::connection::{Connection, post};

/// The adapter for inarow rooms that are opened over HTTP with the API key.
pub(crate) struct Hosted(RoomSpec);

impl Hosted {
    /// Opens a room over HTTP, and returns each player's request to join it.
    async fn host_game(&self) -> Result<[Value; 2]> {
        let RoomSpec { server, number, .. } = self.0;
        let key = env::var("INAROW_API_KEY").context("hosting needs INAROW_API_KEY")?;
        let seats = [0, 1].map(|seat| json!({"player": format!("{number}.{seat}")}));
        let request = json!({"rules": {"preset": "gomoku"}, "seats": seats});
        let room = post(format!("http://{server}/v1/rooms"), Some(key), request).await?;
        let tokens = [0, 1].map(|seat| &room["seats"][seat]["token"]);
        Ok(tokens.map(|token| json!({"type": "join", "room": room["room"], "token": token})))
    }
}

impl Adapter for Hosted {
    async fn open_room(room: RoomSpec) -> Result<(Self, Vec<Connection>)> {
        let adapter = Self(room);
        let mut players = Vec::new();
        for join in adapter.host_game().await? {
            players.push(inarow::connect(room.server, join).await?.0);
        }
        Ok((adapter, players))
    }

    fn first_player(_game: usize) -> usize {
        0
    }

    async fn request_rematch(&self, players: &mut [Connection], _game: usize) -> Result<()> {
        for (player, join) in players.iter_mut().zip(self.host_game().await?) {
            player.send(r#"{"type":"leave"}"#).await?;
            player.send(join.to_string()).await?;
        }
        Ok(())
    }

    async fn receive(client: &mut Connection) -> Result<Event> {
        Inarow::receive(client).await
    }
}
