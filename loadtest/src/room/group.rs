//! A room's connections, and what they do outside a move: connect, wait and leave.

use std::sync::{Arc, MutexGuard};

use anyhow::Result;
use futures::future::try_join_all;
use futures::{StreamExt, TryStreamExt, stream};
use inarow_protocol::{Cell, GameId, Request, RoomCode, Rules, Seat, Token};
use tokio_util::sync::CancellationToken;

use super::matchmaker::Matchmaker;
use super::schedule::Schedule;
use crate::client::Client;
use crate::message::{Expected, Role};
use crate::meter::Tally;
use crate::options::Scenario;
use crate::referee::{Referee, Verdict};
use crate::shared::{CONNECTING_AT_ONCE, Shared};

/// A running game.
pub(super) struct Game {
    pub(super) code: RoomCode,
    /// The id of a hosted game's record.
    pub(super) id: Option<GameId>,
    /// The players' tokens, in seat order.
    pub(super) tokens: Vec<Token>,
    pub(super) referee: Referee,
}

pub(super) enum Outcome {
    Finished(Verdict),
    /// The run ended before the game did.
    Stopped,
}

pub(super) struct Group {
    pub(super) shared: Arc<Shared>,
    pub(super) matchmaker: Arc<Matchmaker>,
    /// This room's index among the run's rooms.
    pub(super) index: usize,
    /// The players who are online in seat order, and then the spectators.
    pub(super) clients: Vec<Client>,
    /// When moves are due, if the rate is fixed. Opening the next game's room does not shift the times.
    pub(super) schedule: Option<Schedule>,
    /// A child of the run's `stop` token, so that rooms do not contend for one token's lock.
    pub(super) stop: CancellationToken,
}

impl Group {
    pub(super) async fn connect(
        shared: Arc<Shared>,
        matchmaker: Arc<Matchmaker>,
        index: usize,
    ) -> Result<Self> {
        let connect = |role, nth| Client::connect(shared.clone(), index, role, nth);
        let mut clients = Vec::new();
        for seat in shared.plan.own_seats() {
            clients.push(connect(Role::Player(seat), seat_index(seat)).await?);
        }
        let spectators: Vec<_> = stream::iter(0..shared.plan.spectators as usize)
            .map(|nth| connect(Role::Spectator, nth))
            .buffer_unordered(CONNECTING_AT_ONCE)
            .try_collect()
            .await?;
        clients.extend(spectators);
        Ok(Self {
            stop: shared.stop.child_token(),
            shared,
            matchmaker,
            index,
            clients,
            schedule: None,
        })
    }

    /// Abandons the room on the server, and opens a new connection for everyone.
    pub(super) async fn reconnect(&mut self) -> Result<()> {
        try_join_all(self.clients.iter_mut().map(Client::reconnect)).await?;
        Ok(())
    }

    pub(super) fn rules(&self) -> &Rules {
        &self.shared.plan.rules
    }

    pub(super) fn tally(&self) -> MutexGuard<'_, Tally> {
        self.shared.meter.tally(self.index)
    }

    pub(super) async fn leave(&mut self) -> Result<()> {
        let plan = &self.shared.plan;
        self.clients.iter_mut().for_each(|client| client.membership = None);
        let (players, spectators) = self.clients.split_at_mut(plan.own_seats().count());
        all_ask(spectators, Request::Leave, &Expected::Left).await?;
        for seat in plan.own_seats() {
            players[seat_index(seat)].ask(Request::Leave, &Expected::Left).await?;
            let gone = match plan.scenario {
                // A hosted room frees no seat, and clients that ride faults skip presence events.
                Scenario::Hosted if plan.ride_faults.is_some() => continue,
                Scenario::Hosted => Expected::Presence { seat, online: false },
                _ => Expected::Unseated(seat),
            };
            all_expect(&mut players[seat_index(seat) + 1..], &gone).await?;
        }
        Ok(())
    }

    /// Keeps every connection alive until `wake` finishes. Any message meanwhile is an error.
    pub(super) async fn idle_until<T>(&mut self, wake: impl Future<Output = T>) -> Result<T> {
        tokio::select! {
            biased;
            value = wake => Ok(value),
            Err(error) = try_join_all(self.clients.iter_mut().map(Client::expect_silence)) => Err(error),
        }
    }

    /// Once measuring is over, checks that everyone still gets a pong, and no other message.
    pub(super) async fn ping_all(&mut self) -> Result<()> {
        self.idle_until(self.stop.clone().cancelled_owned()).await?;
        let pings =
            self.clients.iter_mut().map(|client| client.ask(Request::Ping, &Expected::Pong));
        try_join_all(pings).await?;
        Ok(())
    }

    pub(super) async fn close(self) {
        for client in self.clients {
            client.close().await;
        }
    }
}

pub(super) fn move_request(cell: Cell, rules: &Rules, mover: &Client) -> Request {
    // Under gravity the row is left out, to test that the server finds it.
    let row = (!rules.gravity()).then_some(cell.row.into());
    Request::Move { row, col: cell.col.into(), seen: mover.seen.map(|seen| seen.seq) }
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

/// A seat's index in a list of all the seats.
pub(super) fn seat_index(seat: Seat) -> usize {
    usize::from(seat.0) - 1
}
