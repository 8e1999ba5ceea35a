//! Seats a Gomocup engine as an ordinary client of a server.
//!
//! A `Link` keeps a `View` of the room current through every reconnection. `chair` waits there for a
//! `Turn`, has the `Engine` answer it, and sends the answer.

mod address;
mod chair;
mod engine;
mod link;
mod process;
mod server;
mod tournament;
mod turn;
mod view;

use std::fmt::Display;
use std::io::{self, Write};
use std::time::Duration;

use anyhow::{Context, Result};
use inarow_protocol::http::RoomSnapshot;
use inarow_protocol::{RoomCode, Rules, RulesSpec, Token};

pub(crate) use self::address::Address;
use self::engine::Engine;
use self::link::{Entrance, Link};
pub(crate) use self::process::Program;
pub(crate) use self::server::Server;

/// An engine, and who it is on a server.
pub(crate) struct Player {
    pub(crate) server: Server,
    pub(crate) name: String,
    pub(crate) program: Program,
    pub(crate) turn_time: Duration,
}

impl Player {
    /// Plays in a room, as many games as asked if it has rematches.
    pub(crate) async fn play_room(
        &self,
        room: RoomCode,
        token: Option<Token>,
        games: u32,
    ) -> Result<()> {
        let found = self.server.get(&format!("rooms/{room}")).await;
        let RoomSnapshot { state, .. } =
            found.with_context(|| format!("cannot look at room {room}"))?;
        let games = if state.hosted { 1 } else { games };
        self.sit(&state.rules, Entrance::room(room, token), games).await
    }

    pub(crate) async fn play_matches(&self, spec: RulesSpec, games: u32) -> Result<()> {
        let rules = Rules::new(spec.clone())?;
        for _ in 0..games {
            self.sit(&rules, Entrance::Match(Box::new(spec.clone())), 1).await?;
        }
        Ok(())
    }

    /// The engine starts first, because taking a seat can start a game and its clocks.
    async fn sit(&self, rules: &Rules, entrance: Entrance, games: u32) -> Result<()> {
        let mut engine = Engine::start(&self.program, rules).await?;
        let outcome = async {
            let is_lent = matches!(entrance, Entrance::Token(..));
            let mut link = Link::open(self.server.clone(), entrance, self.name.clone()).await?;
            let outcome = chair::play(&mut link, &mut engine, games, self.turn_time).await;
            // Leaving would void a token that is someone else's to keep.
            link.close(is_lent).await;
            outcome
        };
        let outcome = outcome.await;
        engine.end().await;
        outcome
    }
}

/// Says how things go. Nobody may be reading, and that is no reason to stop.
fn report(line: impl Display) {
    let _ = writeln!(io::stdout(), "{line}");
}

fn warn(line: impl Display) {
    let _ = writeln!(io::stderr(), "{line}");
}
