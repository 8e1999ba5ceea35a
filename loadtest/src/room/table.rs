//! A room's connections, and what they do outside a move: connect, wait and leave.

use std::sync::{Arc, MutexGuard};

use anyhow::Result;
use futures::future::try_join_all;
use futures::{StreamExt, TryStreamExt, stream};
use inarow_protocol::{Cell, GameId, Request, RoomCode, Rules, Seat, Seq, Token};
use tokio_util::sync::CancellationToken;

use super::stage::Stage;
use crate::client::{Client, Role};
use crate::dialer::CONNECTING_AT_ONCE;
use crate::message::Expected;
use crate::meter::Tally;
use crate::options::Scenario;
use crate::referee::{Referee, Verdict};

/// A running game, and the way back into it.
pub(super) struct Game {
    pub(super) code: RoomCode,
    /// If it is hosted.
    pub(super) id: Option<GameId>,
    /// In seat order.
    pub(super) tokens: Vec<Token>,
    pub(super) referee: Referee,
}

pub(super) enum Outcome {
    Finished(Verdict),
    /// Time was up first.
    Stopped,
}

pub(super) struct Table {
    pub(super) stage: Arc<Stage>,
    /// This room's place among the run's rooms.
    pub(super) index: usize,
    /// The players who are online in seat order, and then the spectators.
    pub(super) clients: Vec<Client>,
    /// A child of the run's own, so that rooms do not contend to ask it.
    pub(super) stop: CancellationToken,
}

impl Table {
    pub(super) async fn connect(stage: Arc<Stage>, index: usize) -> Result<Self> {
        let connect = |role, nth| Client::connect(stage.clone(), index, role, nth);
        let mut clients = Vec::new();
        for seat in stage.plan.people() {
            clients.push(connect(Role::Player(seat), position(seat)).await?);
        }
        let spectators: Vec<_> = stream::iter(0..stage.plan.spectators as usize)
            .map(|nth| connect(Role::Spectator, nth))
            .buffer_unordered(CONNECTING_AT_ONCE)
            .try_collect()
            .await?;
        clients.extend(spectators);
        Ok(Self { stop: stage.stop.child_token(), stage, index, clients })
    }

    /// Gives up the room on the server, and gets everyone a new connection.
    pub(super) async fn reconnect(&mut self) -> Result<()> {
        try_join_all(self.clients.iter_mut().map(Client::reconnect)).await?;
        Ok(())
    }

    pub(super) fn rules(&self) -> &Rules {
        &self.stage.plan.rules
    }

    pub(super) fn tally(&self) -> MutexGuard<'_, Tally> {
        self.stage.meter.tally(self.index)
    }

    pub(super) async fn leave(&mut self) -> Result<()> {
        let plan = &self.stage.plan;
        self.clients.iter_mut().for_each(|client| client.ticket = None);
        let (players, spectators) = self.clients.split_at_mut(plan.people().count());
        all_ask(spectators, Request::Leave, &Expected::Left).await?;
        for seat in plan.people() {
            players[position(seat)].ask(Request::Leave, &Expected::Left).await?;
            let gone = match plan.scenario {
                // A hosted room frees no seat, and clients that ride faults pass over presence.
                Scenario::Hosted if plan.ride_faults.is_some() => continue,
                Scenario::Hosted => Expected::Presence { seat, online: false },
                _ => Expected::Unseated(seat),
            };
            all_expect(&mut players[position(seat) + 1..], &gone).await?;
        }
        Ok(())
    }

    /// Keeps every connection alive until `wake`. The server must say nothing meanwhile.
    pub(super) async fn rest<T>(&mut self, wake: impl Future<Output = T>) -> Result<T> {
        tokio::select! {
            biased;
            value = wake => Ok(value),
            Err(error) = try_join_all(self.clients.iter_mut().map(Client::expect_silence)) => Err(error),
        }
    }

    /// Once measuring is over, shows that everyone is still served, and has been sent nothing more.
    pub(super) async fn call_roll(&mut self) -> Result<()> {
        self.rest(self.stop.clone().cancelled_owned()).await?;
        let pings =
            self.clients.iter_mut().map(|client| client.ask(Request::Ping, &Expected::Pong));
        try_join_all(pings).await?;
        Ok(())
    }

    pub(super) async fn hang_up(self) {
        for client in self.clients {
            client.hang_up().await;
        }
    }
}

pub(super) fn move_to(cell: Cell, rules: &Rules, seen: Option<Seq>) -> Request {
    // Under gravity it is for the server to find the row.
    let row = (!rules.gravity()).then_some(cell.row.into());
    Request::Move { row, col: cell.col.into(), seen }
}

pub(super) async fn all_expect(clients: &mut [Client], expected: &Expected<'_>) -> Result<()> {
    for client in clients {
        client.expect(expected).await?;
    }
    Ok(())
}

pub(super) async fn all_ask(
    clients: &mut [Client],
    request: Request,
    answer: &Expected<'_>,
) -> Result<()> {
    for client in &mut *clients {
        client.send(request.clone()).await?;
    }
    all_expect(clients, answer).await
}

/// A seat's place in a list of all the seats.
pub(super) fn position(seat: Seat) -> usize {
    usize::from(seat.0) - 1
}
