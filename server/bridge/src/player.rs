//! Starts the engine and joins games for it: in a given room, through matchmaking, or in a tournament.

use std::collections::HashSet;
use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};
use inarow_client::{Client, Error};
use inarow_protocol::http::{EntrantStatus, Placing, RoomSnapshot, Tournament, TournamentState};
use inarow_protocol::{Me, Request, RoomCode, Rules, RulesSpec, Token, TournamentId, Why};
use serde_json::json;
use tokio::time::{sleep, timeout};

use crate::engine::Engine;
use crate::play::{play_games, report};
use crate::program::Program;

const LEAVE_ROOM_TIMEOUT: Duration = Duration::from_secs(5);
/// The pause between fetches of a tournament. A large tournament changes too often to fetch every change.
const POLL_DELAY: Duration = Duration::from_millis(200);

/// An engine, and the client that it plays through.
pub struct Player {
    /// The client for the server, with the player's name and credential already set.
    pub client: Client,
    /// The engine's command line and settings.
    pub program: Program,
    /// The longest that the engine may think in one turn.
    pub turn_time: Duration,
}

/// How to get a seat.
enum Seating {
    /// Join this room, in the seat that is reserved for the player's credential or else in a free seat.
    Join(RoomCode),
    Token(RoomCode, Token),
    Match(Box<RulesSpec>),
}

impl Player {
    /// Plays `games` games in a room. In a hosted room, plays only one, because hosted rooms have no rematches.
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

    /// Plays a whole tournament. An engine that fails loses that game, and is restarted for the next.
    /// With no `name`, enters under the engine's, with a number after it if another entrant has that name.
    pub async fn play_tournament(&self, id: TournamentId, name: Option<&str>) -> Result<()> {
        let Tournament { summary, .. } = self
            .client
            .follow_tournament(id)
            .next()
            .await
            .context("cannot look at the tournament")?;
        let rules = summary.settings.rules;
        // Start the engine once as a test, so that an engine that cannot play these rules is never entered.
        Engine::start(&self.program, &rules).await?.stop().await;
        let Me { player, .. } = self.client.get("me").await.context("cannot enter")?;
        let entry = format!("tournaments/{id}/players/{player}");
        let body = match name {
            Some(name) => json!({"name": name}),
            None => json!({"name": self.program.name(), "add_number": true}),
        };
        match self.client.put(&entry, &body).await {
            Err(Error::Refused(refusal)) if refusal.why == Some(Why::NameTaken) => {
                bail!("cannot enter: another entrant has that name; choose a different `--name`")
            }
            entered => entered.context("cannot enter")?,
        }
        report(format!("entered {:?}", summary.name));

        let me = Some(player);
        // A new follower answers at once, even if this player had entered before and so nothing has changed.
        let mut follower = self.client.follow_tournament(id);
        let mut played_rooms = HashSet::new();
        let mut failures = 0;
        loop {
            let Tournament { summary, standings, rounds, .. } = follower.next().await?;
            let standing = standings.iter().find(|standing| standing.person.player == me);
            let Placing { rank, points, status, .. } =
                standing.context("this player is no longer on the list of entrants")?.placing;
            if summary.state == TournamentState::Finished {
                report(format!(
                    "finished in place {rank} of {}; points: {points}",
                    standings.len()
                ));
                ensure!(failures == 0, "{failures} of the games could not be played to their end");
                return Ok(());
            }
            let mut games = rounds.last().into_iter().flat_map(|round| &round.games);
            let own_game =
                games.find(|game| game.result.points.is_none() && game.players.contains(&me));
            let code = own_game
                .and_then(|game| game.pairing.room)
                .filter(|&code| played_rooms.insert(code));
            let Some(code) = code else {
                match status {
                    EntrantStatus::Playing => sleep(POLL_DELAY).await,
                    EntrantStatus::Removed => bail!("the organiser has removed this player"),
                    EntrantStatus::Absent => {
                        bail!("this player missed two games in a row, and has been withdrawn")
                    }
                    _ => bail!("this player has been withdrawn"),
                }
                continue;
            };
            if let Err(error) = self.play(&rules, Seating::Join(code), 0, 1).await {
                tracing::warn!("room {code}: {error:#}");
                failures += 1;
            }
        }
    }

    /// Takes a seat and plays `games` games. `finished_game` is the number of the room's last finished game, or 0.
    async fn play(
        &self,
        rules: &Rules,
        seating: Seating,
        finished_game: u32,
        games: u32,
    ) -> Result<()> {
        // The engine starts first, because taking a seat can start a game and its clocks.
        let mut engine = Engine::start(&self.program, rules).await?;
        let result = async {
            // At the end, a player with a seat token resigns instead of leaving, so that the token stays valid.
            let (room, last_request) = match seating {
                Seating::Join(code) => (self.client.join(code).await, Request::Leave),
                Seating::Match(spec) => (self.client.find_match(*spec).await, Request::Leave),
                Seating::Token(code, token) => {
                    (self.client.join_with_token(code, token).await, Request::Resign)
                }
            };
            let room = room.context("the server gives no seat")?;
            let result = play_games(&room, &mut engine, self.turn_time, finished_game, games).await;
            let _ = timeout(LEAVE_ROOM_TIMEOUT, room.send(last_request)).await;
            result
        }
        .await;
        engine.stop().await;
        result
    }
}
