//! Enters a tournament, and plays the player's game in each round.

use std::collections::HashSet;
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use inarow_protocol::http::{Standing, Tournament, TournamentState};
use inarow_protocol::{Me, TournamentId};
use serde_json::json;
use tokio::time::sleep;

use crate::console::{report, warn};
use crate::engine::Engine;
use crate::player::{Player, Seating};

/// A large tournament changes with every result, and is not worth fetching that often.
const POLL_DELAY: Duration = Duration::from_millis(200);

impl Player {
    /// Plays a whole tournament. If the engine fails it loses that game, and is restarted for the next.
    pub async fn play_tournament(&self, id: TournamentId) -> Result<()> {
        let route = format!("tournaments/{id}");
        let Tournament { summary, .. } =
            self.client.get(&route).await.context("cannot look at the tournament")?;
        let rules = summary.settings.rules;
        // An engine that cannot play these rules must not enter.
        Engine::start(&self.program, &rules).await?.stop().await;
        let Me { player, .. } = self.client.get("me").await.context("cannot enter")?;
        let entry = format!("{route}/players/{player}");
        self.client.put(&entry, &json!({"name": self.name})).await.context("cannot enter")?;
        report(format_args!("entered {:?}", summary.name));

        let me = Some(player);
        let mut version = 0;
        let mut played_rooms = HashSet::new();
        let mut failures = 0;
        loop {
            let Tournament { summary, standings, rounds, .. } =
                self.client.get(&format!("{route}?after={version}&wait=30s")).await?;
            version = summary.version;
            let mut games = rounds.last().into_iter().flat_map(|round| &round.games);
            let own_game = games.find(|game| game.points.is_none() && game.players.contains(&me));
            let standing = standings.iter().find(|standing| standing.player == me);
            match (own_game.and_then(|game| game.room), standing) {
                (_, Some(Standing { rank, points, .. }))
                    if summary.state == TournamentState::Finished =>
                {
                    let count = standings.len();
                    report(format_args!("finished in place {rank} of {count}; points: {points}"));
                    ensure!(
                        failures == 0,
                        "{failures} of the games could not be played to their end"
                    );
                    return Ok(());
                }
                (Some(code), _) if played_rooms.insert(code) => {
                    if let Err(error) = self.play(&rules, Seating::Join(code), 0, 1).await {
                        warn(format_args!("room {code}: {error:#}"));
                        failures += 1;
                    }
                }
                _ => {
                    let is_entered = standing.is_some_and(|standing| !standing.withdrawn);
                    ensure!(is_entered, "this player has been withdrawn");
                    sleep(POLL_DELAY).await;
                }
            }
        }
    }
}
