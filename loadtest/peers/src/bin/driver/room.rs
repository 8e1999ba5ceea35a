//! Plays one room's games, and checks the events that its clients receive.
//!
//! A move is sent only after every client has received the previous move, so no server can gain by batching
//! two moves in one write. When a game ends, both players request a rematch on the same connections.

use std::cell::RefCell;
use std::convert::Infallible;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, bail, ensure};
use futures_util::future::{select_all, try_join_all};
use serde::Serialize;
use tokio::sync::mpsc::Receiver;

use crate::adapter::{Adapter, Event, Move, Status};
use crate::connection::{Connection, with_timeout};
use crate::games::{self, Cell};

const RESPONSE_TIMEOUT: Duration = Duration::from_secs(10);

/// Totals over all rooms since the last report.
#[derive(Default, Serialize)]
pub(crate) struct Stats {
    /// Moves that have reached the opponent.
    moves: u64,
    /// How many copies of moves the players and spectators have received in total.
    deliveries: u64,
    /// For each scheduled move, the time from when the move was due until the opponent received it.
    latencies_ms: Vec<f64>,
}

thread_local! {
    /// The statistics of all rooms. A thread-local is enough, because every room runs on the main thread.
    pub(crate) static STATS: RefCell<Stats> = RefCell::default();
}

/// Plays until something fails. `clients` holds the two players in seat order, then the spectators.
pub(crate) async fn play<A: Adapter>(
    room: usize,
    adapter: A,
    mut clients: Vec<Connection>,
    mut schedule: Receiver<Instant>,
) -> Result<Infallible> {
    let mut game = 0;
    loop {
        let cells = games::moves(room, game);
        for (number, &cell) in cells.iter().enumerate() {
            let due = wait_until_due::<A>(&mut schedule, &mut clients).await?;
            let player = (A::first_player(game) + number) % 2;
            let next = Move { game, number, player, cell };
            let is_last = number + 1 == cells.len();
            let status = if is_last { Status::won(player) } else { Status::turn(1 - player) };
            with_timeout(RESPONSE_TIMEOUT, play_move(&adapter, &mut clients, next, status, due))
                .await
                .with_context(|| format!("{next:?}"))?;
        }
        game += 1;
        with_timeout(RESPONSE_TIMEOUT, start_rematch(&adapter, &mut clients, game)).await?;
    }
}

/// Waits for the next move's due time and returns it. Returns `None` at once if the schedule channel is closed.
/// Reads from the clients meanwhile, so that pings are answered and a lost connection is noticed.
async fn wait_until_due<A: Adapter>(
    schedule: &mut Receiver<Instant>,
    clients: &mut [Connection],
) -> Result<Option<Instant>> {
    let any_move = async {
        let receiving = clients.iter_mut().map(|client| Box::pin(receive_move::<A>(client)));
        select_all(receiving).await.0
    };
    tokio::select! {
        biased;
        due = schedule.recv() => Ok(due),
        unexpected = any_move => bail!("got a move that nobody made: {:?}", unexpected?),
    }
}

/// Sends a move, and checks that every client receives it with the expected status.
async fn play_move<A: Adapter>(
    adapter: &A,
    clients: &mut [Connection],
    next: Move,
    expected_status: Status,
    due: Option<Instant>,
) -> Result<()> {
    adapter.send_move(&mut clients[next.player], next).await?;
    let opponent = 1 - next.player;
    try_join_all(clients.iter_mut().enumerate().map(async |(index, client)| {
        let (cell, status) = receive_move::<A>(client).await?;
        let is_expected = cell == next.cell && status.is_none_or(|got| got == expected_status);
        ensure!(is_expected, "client {index} got {cell:?} {status:?}, not {expected_status:?}");
        STATS.with_borrow_mut(|stats| {
            stats.deliveries += 1;
            if index == opponent {
                stats.moves += 1;
                stats.latencies_ms.extend(due.map(|due| due.elapsed().as_secs_f64() * 1000.0));
            }
        });
        Ok(())
    }))
    .await?;
    Ok(())
}

/// Skips other events until a move arrives.
async fn receive_move<A: Adapter>(client: &mut Connection) -> Result<(Cell, Option<Status>)> {
    loop {
        if let Event::Moved(cell, status) = A::receive(client).await? {
            return Ok((cell, status));
        }
    }
}

/// Requests a rematch, and waits until the player who moves first is told that the game has started.
async fn start_rematch<A: Adapter>(
    adapter: &A,
    clients: &mut [Connection],
    game: usize,
) -> Result<()> {
    adapter.request_rematch(&mut clients[..2], game).await?;
    loop {
        match A::receive(&mut clients[A::first_player(game)]).await? {
            Event::Started => return Ok(()),
            Event::Moved(cell, _) => bail!("got a move to {cell:?} between games"),
            Event::Other => {}
        }
    }
}
