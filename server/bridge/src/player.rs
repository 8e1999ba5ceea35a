//! Starts the engine, takes a seat for it, and gives the seat up afterwards.

use std::time::Duration;

use anyhow::{Context, Result};
use inarow_client::Client;
use inarow_protocol::http::RoomSnapshot;
use inarow_protocol::{Request, RoomCode, Rules, RulesSpec, Token};
use tokio::time::timeout;

use crate::engine::Engine;
use crate::play::play_games;
use crate::process::Program;

const LEAVE_TIMEOUT: Duration = Duration::from_secs(5);

/// An engine, and the client that it plays through.
pub struct Player {
    /// The server, with the player's name and credential.
    pub client: Client,
    /// The name to enter tournaments under.
    pub name: String,
    /// The engine.
    pub program: Program,
    /// The longest that the engine may think in one turn.
    pub turn_time: Duration,
}

/// How to get a seat.
pub(crate) enum Seating {
    /// A free seat, or the one that belongs to the credential.
    Join(RoomCode),
    Token(RoomCode, Token),
    Match(Box<RulesSpec>),
}

impl Player {
    /// Plays `games` games in a room, or one if it is hosted, since a hosted room has no rematch.
    pub async fn play_room(&self, code: RoomCode, token: Option<Token>, games: u32) -> Result<()> {
        let snapshot = self.client.get(&format!("rooms/{code}")).await;
        let RoomSnapshot { state, .. } =
            snapshot.with_context(|| format!("cannot look at room {code}"))?;
        let seating = token.map_or(Seating::Join(code), |token| Seating::Token(code, token));
        let finished_game = if state.status.phase.is_over() { state.game } else { 0 };
        self.play(&state.rules, seating, finished_game, if state.hosted { 1 } else { games }).await
    }

    /// Finds and plays `games` matches, one after another.
    pub async fn play_matches(&self, spec: RulesSpec, games: u32) -> Result<()> {
        let rules = Rules::new(spec.clone())?;
        for _ in 0..games {
            self.play(&rules, Seating::Match(Box::new(spec.clone())), 0, 1).await?;
        }
        Ok(())
    }

    /// Takes a seat, and plays `games` games after the one numbered `finished_game`.
    pub(crate) async fn play(
        &self,
        rules: &Rules,
        seating: Seating,
        finished_game: u32,
        games: u32,
    ) -> Result<()> {
        // The engine starts first, because taking a seat can start a game and its clocks.
        let mut engine = Engine::start(&self.program, rules).await?;
        let result = async {
            // Either request resigns a running game. Leaving would also void the user's token.
            let (room, last_request) = match seating {
                Seating::Join(code) => (self.client.join(code).await, Request::Leave),
                Seating::Match(spec) => (self.client.find_match(*spec).await, Request::Leave),
                Seating::Token(code, token) => {
                    (self.client.join_with_token(code, token).await, Request::Resign)
                }
            };
            let room = room.context("the server gives no seat")?;
            let result = play_games(&room, &mut engine, self.turn_time, finished_game, games).await;
            let _ = timeout(LEAVE_TIMEOUT, room.send(last_request)).await;
            result
        }
        .await;
        engine.stop().await;
        result
    }
}
