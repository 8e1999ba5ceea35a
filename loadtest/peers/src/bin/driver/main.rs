//! Puts the same load on any of the compared servers, and checks every move that comes back.
//!
//! The only argument is [`Options`] as JSON. The driver fills the rooms, prints `ready`, and then
//! reads commands from standard input until that closes: `play` starts the games, and `report`
//! prints the statistics since the last report, as JSON.

mod adapter;
mod connection;
mod games;
mod room;

use std::net::SocketAddr;
use std::num::{NonZeroU32, NonZeroUsize};
use std::sync::LazyLock;
use std::time::{Duration, Instant};
use std::{env, mem, process, thread};

use anyhow::{Context, Result, bail};
use serde::Deserialize;
use tokio::io::{self, AsyncBufReadExt, BufReader};
use tokio::sync::mpsc;

use crate::adapter::{Adapter, Boardgame, Colyseus, Hosted, Inarow, Relay, RoomSpec};
use crate::connection::with_timeout;
use crate::room::STATS;

/// How long all of one room's clients may take to join.
const JOIN_TIMEOUT: Duration = Duration::from_secs(60);
/// How many overdue moves one room may queue. A full queue blocks the scheduler for all rooms.
const MAX_BACKLOG: usize = 1000;

#[derive(Deserialize)]
struct Options {
    /// Which server's protocol to speak, such as `inarow` or `colyseus`.
    protocol: String,
    server: SocketAddr,
    rooms: NonZeroUsize,
    /// How many spectators each room has.
    spectators: usize,
    /// The total moves per second across all rooms, or `None` for full speed.
    rate: Option<NonZeroU32>,
}

#[tokio::main(flavor = "local")]
async fn main() -> Result<()> {
    let argument = env::args().nth(1).context("run this through scripts/compare")?;
    let options: Options = serde_json::from_str(&argument)?;
    LazyLock::force(&games::GAMES);
    match options.protocol.as_str() {
        "inarow" => run_benchmark::<Inarow>(options).await,
        "relay" => run_benchmark::<Relay>(options).await,
        other if options.spectators > 0 => bail!("{other:?} does not support spectators"),
        "hosted" => run_benchmark::<Hosted>(options).await,
        "colyseus" => run_benchmark::<Colyseus>(options).await,
        "boardgame" => run_benchmark::<Boardgame>(options).await,
        other => bail!("unknown protocol {other:?}"),
    }
}

async fn run_benchmark<A: Adapter>(options: Options) -> Result<()> {
    let mut schedules = Vec::new();
    for number in 0..options.rooms.get() {
        let room = RoomSpec { server: options.server, number, spectators: options.spectators };
        let (adapter, clients) = with_timeout(JOIN_TIMEOUT, A::open_room(room))
            .await
            .with_context(|| format!("cannot fill room {number}"))?;
        let (sender, schedule) = mpsc::channel(MAX_BACKLOG);
        schedules.push(sender);
        tokio::task::spawn_local(async move {
            let Err(error) = room::play(number, adapter, clients, schedule).await;
            eprintln!("error in room {number}: {error:#}");
            process::exit(1);
        });
    }
    println!("ready");

    let mut commands = BufReader::new(io::stdin()).lines();
    while let Some(command) = commands.next_line().await? {
        match (command.as_str(), options.rate) {
            ("play", Some(rate)) => schedule_moves(mem::take(&mut schedules), rate),
            // Dropping the senders closes each room's schedule channel, so the rooms play at full speed.
            ("play", None) => schedules.clear(),
            ("report", _) => println!("{}", serde_json::to_string(&STATS.take())?),
            _ => bail!("unknown command {command:?}"),
        }
    }
    Ok(())
}

/// Sends each room, in rotation, the time when its next move is due. Runs on a thread, because Tokio's timers
/// round up to whole milliseconds, and that delay would be counted as the server's latency.
fn schedule_moves(rooms: Vec<mpsc::Sender<Instant>>, rate: NonZeroU32) {
    thread::spawn(move || {
        let mut due = Instant::now();
        rooms.iter().cycle().try_for_each(|room| {
            due += Duration::from_secs(1) / rate.get();
            thread::sleep(due.saturating_duration_since(Instant::now()));
            room.blocking_send(due)
        })
    });
}
