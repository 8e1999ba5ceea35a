//! Puts the same load on any of the compared servers, and checks every move that comes back.
//!
//! The only argument is [`Options`] as JSON. The driver fills the rooms, prints `ready`, and then
//! reads commands from standard input until that closes: `play` starts the games, and `report`
//! prints the statistics since the last report, as JSON.

mod adapter;
mod connection;
mod event_loop;
mod games;
mod room;
mod schedule;

use std::net::SocketAddr;
use std::num::{NonZeroU32, NonZeroUsize};
use std::sync::mpsc::{self, Receiver, TryRecvError};
use std::sync::{Arc, LazyLock};
use std::{env, io, thread};

use anyhow::{Context, Result, bail};
use mio::Waker;
use serde::Deserialize;

use crate::adapter::Protocol;
use crate::event_loop::EventLoop;

#[derive(Deserialize)]
struct Options {
    protocol: Protocol,
    server: SocketAddr,
    rooms: NonZeroUsize,
    /// How many spectators each room has.
    spectators: usize,
    /// Moves a second over all rooms, or `None` for full speed.
    rate: Option<NonZeroU32>,
}

fn main() -> Result<()> {
    let argument = env::args().nth(1).context("run this through scripts/compare")?;
    let Options { protocol, server, rooms, spectators, rate } = serde_json::from_str(&argument)?;
    LazyLock::force(&games::GAMES);
    let mut event_loop = EventLoop::new()?;
    for room in 0..rooms.get() {
        let clients = protocol.connect_room(server, room, spectators);
        event_loop.add_room(clients.with_context(|| format!("cannot fill room {room}"))?)?;
    }
    println!("ready");

    let commands = read_commands(Arc::clone(&event_loop.waker));
    loop {
        match commands.try_recv().as_deref() {
            Ok("play") => event_loop.play(rate)?,
            Ok("report") => println!("{}", serde_json::to_string(&event_loop.take_stats()?)?),
            Ok(other) => bail!("unknown command {other:?}"),
            Err(TryRecvError::Empty) => event_loop.poll_once(None)?,
            Err(TryRecvError::Disconnected) => return Ok(()),
        }
    }
}

fn read_commands(waker: Arc<Waker>) -> Receiver<String> {
    let (sender, receiver) = mpsc::channel();
    thread::spawn(move || {
        for line in io::stdin().lines().map_while(Result::ok) {
            let _ = sender.send(line);
            let _ = waker.wake();
        }
        drop(sender);
        let _ = waker.wake();
    });
    receiver
}
