//! Enters a tournament, and plays each game that it gives.

use std::collections::HashSet;
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use hyper::Method;
use inarow_protocol::http::{Tournament, TournamentState};
use inarow_protocol::{Refusal, TournamentId};
use serde_json::json;
use tokio::time::sleep;

use super::engine::Engine;
use super::link::{Entrance, identify, is_passing};
use super::{Player, report, warn};

const RETRY_PAUSE: Duration = Duration::from_secs(1);
/// A large tournament changes with every result, and is not worth fetching as often.
const POLL_PAUSE: Duration = Duration::from_millis(200);

/// Tries until the server has answered for good.
async fn persist<T>(call: impl AsyncFn() -> Result<T>) -> Result<T> {
    let mut has_warned = false;
    loop {
        match call().await {
            Err(error) if error.downcast_ref::<Refusal>().is_none_or(is_passing) => {
                if !std::mem::replace(&mut has_warned, true) {
                    warn(format_args!("{error:#}; trying again"));
                }
                sleep(RETRY_PAUSE).await;
            }
            outcome => return outcome,
        }
    }
}

impl Player {
    /// A fault of the engine's loses one game, and the next gets a fresh engine.
    pub(crate) async fn play_tournament(&self, id: TournamentId) -> Result<()> {
        let route = format!("tournaments/{id}");
        let mut tournament: Tournament =
            self.server.get(&route).await.context("cannot look at the tournament")?;
        let rules = tournament.summary.settings.rules.clone();
        Engine::start(&self.program, &rules).await?.end().await;
        let me = identify(&self.server).await?;
        let (entry, body) =
            (format!("{route}/players/{me}"), json!({"name": self.name}).to_string());
        persist(|| self.server.call(Method::PUT, &entry, body.clone().into()))
            .await
            .context("cannot enter")?;
        report(format_args!("entered {:?}", tournament.summary.name));

        let (me, mut version, mut played, mut faults) = (Some(me), 0, HashSet::new(), 0);
        loop {
            let news = format!("{route}?after={version}&wait=30s");
            tournament = persist(|| self.server.get(&news)).await?;
            version = tournament.summary.version;
            let games = tournament.rounds.last().into_iter().flat_map(|round| &round.games);
            let mut own = games.filter(|game| game.points.is_none() && game.players.contains(&me));
            let standing = tournament.standings.iter().find(|standing| standing.player == me);
            match (own.find_map(|game| game.room), standing) {
                (_, Some(standing)) if tournament.summary.state == TournamentState::Finished => {
                    let count = tournament.standings.len();
                    report(format_args!(
                        "finished in place {} of {count}; points: {}",
                        standing.rank, standing.points
                    ));
                    ensure!(faults == 0, "{faults} of the games could not be played to their end");
                    return Ok(());
                }
                (Some(room), _) if played.insert(room) => {
                    if let Err(error) = self.sit(&rules, Entrance::room(room, None), 1).await {
                        warn(format_args!("room {room}: {error:#}"));
                        faults += 1;
                    }
                }
                _ => {
                    ensure!(
                        standing.is_some_and(|it| !it.withdrawn),
                        "this player has been withdrawn"
                    );
                    sleep(POLL_PAUSE).await;
                }
            }
        }
    }
}
