//! The clients of one room, and their actions other than moving: connecting, waiting and leaving.

use std::sync::MutexGuard;

use anyhow::Result;
use futures::future::try_join_all;
use futures::{StreamExt, TryStreamExt, stream};
use inarow_protocol::{Request, Seat};
use rand::rngs::SmallRng;
use tokio_util::sync::CancellationToken;

use super::schedule::Schedule;
use crate::client::Client;
use crate::message::{Expected, Role};
use crate::meter::Tally;
use crate::options::Scenario;
use crate::shared::{CONNECTING_AT_ONCE, Shared};

/// The players and spectators of one room, who stay together from game to game.
pub(super) struct Group {
    pub(super) shared: &'static Shared,
    /// This room's index among the run's rooms.
    pub(super) index: usize,
    /// The connected players in seat order, followed by the spectators.
    pub(super) clients: Vec<Client>,
    pub(super) rng: SmallRng,
    /// When this room's moves are due, or `None` at full speed. The same schedule continues across games.
    pub(super) schedule: Option<Schedule>,
    /// Cancelled when measuring ends. Each room has its own child token, so that rooms do not contend for a lock.
    pub(super) stop: CancellationToken,
}

impl Group {
    pub(super) async fn connect(
        shared: &'static Shared,
        index: usize,
        rng: SmallRng,
    ) -> Result<Self> {
        let mut clients = Vec::new();
        for seat in shared.options.own_seats() {
            clients
                .push(Client::connect(shared, index, Role::Player(seat), seat_index(seat)).await?);
        }
        let spectators = stream::iter(0..shared.options.spectators.unwrap_or(0) as usize)
            .map(|nth| Client::connect(shared, index, Role::Spectator, nth))
            .buffer_unordered(CONNECTING_AT_ONCE);
        clients.extend(spectators.try_collect::<Vec<_>>().await?);
        Ok(Self { shared, index, clients, rng, schedule: None, stop: shared.stop.child_token() })
    }

    /// Locks and returns the counters and latency histograms that this room writes to.
    pub(super) fn tally(&self) -> MutexGuard<'_, Tally> {
        self.shared.meter.tally(self.index)
    }

    /// Makes every client leave the room, and checks the events that the remaining players receive.
    pub(super) async fn leave(&mut self) -> Result<()> {
        let options = self.shared.options;
        self.clients.iter_mut().for_each(|client| client.may_resume = false);
        let (players, spectators) = self.clients.split_at_mut(options.own_seats().count());
        all_ask(spectators, Request::Leave, &Expected::Left).await?;
        for seat in options.own_seats() {
            players[seat_index(seat)].ask(Request::Leave, &Expected::Left).await?;
            let gone = match options.scenario {
                // With `--ride-faults`, clients skip the presence event that this check would wait for.
                Scenario::Hosted if options.ride_faults => continue,
                Scenario::Hosted => Expected::Offline(seat),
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

    /// Waits until measuring is over. Then pings from every client, and checks that each receives only a pong.
    pub(super) async fn ping_all(&mut self) -> Result<()> {
        self.idle_until(self.stop.clone().cancelled_owned()).await?;
        all_ask(&mut self.clients, Request::Ping, &Expected::Pong).await
    }
}

/// Checks that the next message of every client matches `expected`.
pub(super) async fn all_expect(clients: &mut [Client], expected: &Expected) -> Result<()> {
    for client in clients {
        client.expect(expected).await?;
    }
    Ok(())
}

/// Sends `request` from every client, and checks that each receives `answer`.
pub(super) async fn all_ask(
    clients: &mut [Client],
    request: Request,
    answer: &Expected,
) -> Result<()> {
    for client in &mut *clients {
        client.send(request.clone()).await?;
    }
    all_expect(clients, answer).await
}

/// Converts a seat number, which counts from 1, to a list index.
pub(super) fn seat_index(seat: Seat) -> usize {
    usize::from(seat.0) - 1
}
