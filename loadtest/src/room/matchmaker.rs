//! Matchmaking. The server decides who plays whom, so the run's rooms exchange their clients here.

use std::collections::HashMap;
use std::sync::Mutex;

use anyhow::{Context, Result, ensure};
use inarow_protocol::{Request, RoomCode, Token};
use tokio::sync::mpsc::{UnboundedReceiver, UnboundedSender, unbounded_channel};
use tokio::time::timeout;

use crate::client::Client;
use crate::message::{Expected, Role};
use crate::plan::Plan;

/// The players of one room on the server, in seat order.
type Players = Vec<(Client, Option<Token>)>;

pub(crate) struct Matchmaker {
    /// Rooms on the server that still have a free seat.
    filling: Mutex<HashMap<RoomCode, Players>>,
    /// Queues full rooms. Each caller adds one room's players and takes one room, which bounds it.
    full_sender: UnboundedSender<(RoomCode, Players)>,
    full_receiver: tokio::sync::Mutex<UnboundedReceiver<(RoomCode, Players)>>,
}

impl Matchmaker {
    pub(crate) fn new() -> Self {
        let (full_sender, receiver) = unbounded_channel();
        Self { filling: Mutex::default(), full_sender, full_receiver: receiver.into() }
    }

    /// Sends `match` for each of `players`, and returns the next room that fills, whoever is in it.
    pub(super) async fn exchange(
        &self,
        plan: &Plan,
        players: Vec<Client>,
    ) -> Result<(RoomCode, Players)> {
        for mut player in players {
            let request = Request::Match { rules: Some(Box::new(plan.spec.clone())), name: None };
            let joined = player.ask(request, &Expected::Matched).await?;
            let (code, seat) = joined.room.zip(joined.seat).context("`joined` names no seat")?;
            player.role = Role::Player(seat);

            let mut filling = self.filling.lock().expect("nothing panics while matching");
            let mut seated = filling.remove(&code).unwrap_or_default();
            seated.push((player, joined.token));
            if seated.len() < plan.rules.players().into() {
                filling.insert(code, seated);
                continue;
            }
            seated.sort_by_key(|(player, _)| player.role.seat());
            let seats = seated.iter().filter_map(|(player, _)| player.role.seat());
            ensure!(seats.eq(plan.rules.seats()), "room {code} did not give each seat out once");
            self.full_sender.send((code, seated)).ok();
        }
        let next = async { self.full_receiver.lock().await.recv().await };
        let full = timeout(plan.timeout, next).await.ok().flatten();
        full.with_context(|| format!("players waited {:?} and were not matched", plan.timeout))
    }
}
