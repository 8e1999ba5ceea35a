//! Matchmaking. The server decides who plays whom, so the run's rooms swap their players here.

use std::collections::HashMap;
use std::sync::Mutex;

use anyhow::{Context, Result, ensure};
use inarow_protocol::{Request, RoomCode, Token};
use tokio::sync::mpsc::{UnboundedReceiver, UnboundedSender, unbounded_channel};
use tokio::time::timeout;

use crate::client::{Client, Role};
use crate::message::Expected;
use crate::plan::Plan;

/// The players of one room on the server, in seat order.
type Party = Vec<(Client, Option<Token>)>;

pub(super) struct Lobby {
    filling: Mutex<HashMap<RoomCode, Party>>,
    filled: UnboundedSender<(RoomCode, Party)>,
    full: tokio::sync::Mutex<UnboundedReceiver<(RoomCode, Party)>>,
}

impl Lobby {
    pub(super) fn new() -> Self {
        let (filled, full) = unbounded_channel();
        Self { filling: Mutex::default(), filled, full: full.into() }
    }

    /// Asks for a match for each of a room's worth of `players`, and gives the next room to fill.
    pub(super) async fn swap(
        &self,
        plan: &Plan,
        players: Vec<Client>,
    ) -> Result<(RoomCode, Party)> {
        for mut player in players {
            let request = Request::Match { rules: Some(Box::new(plan.spec.clone())), name: None };
            let joined = player.ask(request, &Expected::Matched).await?;
            let (code, seat) = joined.room.zip(joined.seat).context("`joined` names no seat")?;
            player.role = Role::Player(seat);

            let mut filling = self.filling.lock().expect("nothing panics while matching");
            let mut party = filling.remove(&code).unwrap_or_default();
            party.push((player, joined.token));
            if party.len() < plan.rules.players().into() {
                filling.insert(code, party);
                continue;
            }
            party.sort_by_key(|(player, _)| player.role.seat());
            let seats = party.iter().filter_map(|(player, _)| player.role.seat());
            ensure!(seats.eq(plan.rules.seats()), "room {code} did not give each seat out once");
            self.filled.send((code, party)).ok();
        }
        let next = async { self.full.lock().await.recv().await };
        let full = timeout(plan.patience, next).await.ok().flatten();
        full.with_context(|| format!("players waited {:?} and were not matched", plan.patience))
    }
}
