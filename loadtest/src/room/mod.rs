//! A group of clients who play one game after another, each game in a new room on the server.
//!
//! The `group` holds their connections, and `seating` starts each game, through the `matchmaker` if
//! it is a match. A game is a `race` or a `duel`. A duel may follow a `schedule`, drop players in
//! `churn`, or be against a `bot`.

mod bot;
mod churn;
mod duel;
mod group;
mod matchmaker;
mod race;
mod schedule;
mod seating;

use std::sync::Arc;

use anyhow::{Context, Result};
use backon::RetryableWithContext;
use rand::rngs::SmallRng;
use tokio::time::Instant;

use self::group::{Game, Group, Outcome};
pub(crate) use self::matchmaker::Matchmaker;
use self::seating::start_game;
use crate::client::{BACKOFF, Fault, Loss};
use crate::host::PlayedGame;
use crate::options::Scenario;
use crate::plan::Length;
use crate::referee::Verdict;
use crate::shared::Shared;

pub(crate) struct Room {
    group: Group,
    game: Game,
    rng: SmallRng,
    games_finished: u64,
}

impl Room {
    /// Connects everyone, and seats them for the first game.
    pub(crate) async fn open(
        shared: Arc<Shared>,
        matchmaker: Arc<Matchmaker>,
        index: usize,
        rng: SmallRng,
    ) -> Result<Self> {
        let mut group = Group::connect(shared, matchmaker, index).await?;
        let game = start_game(&mut group).await?;
        Ok(Self { group, game, rng, games_finished: 0 })
    }

    pub(crate) async fn play(mut self) -> Result<Self> {
        self.play_through_faults().await.with_context(|| format!("room {}", self.game.code))?;
        Ok(self)
    }

    pub(crate) async fn close(self) {
        self.group.close().await;
    }

    /// Plays games, and starts again in a new room after lost events or a fault between games.
    /// During a game, each client recovers from a fault by itself.
    async fn play_through_faults(&mut self) -> Result<()> {
        while let Err(error) = self.play_games().await {
            let Some(limit) = self.group.shared.plan.ride_faults else { return Err(error) };
            let incidents = &self.group.shared.incidents;
            match error.downcast_ref::<Loss>() {
                Some(loss) => incidents.record_loss(
                    loss.min_lost_events(self.game.referee.marks()),
                    format!("room {}: {loss}", self.game.code),
                ),
                None if Fault::is_retryable(&error) => {}
                None => return Err(error),
            }
            if self.has_played_enough() {
                break;
            }
            let _outage = incidents.outage(self.group.index);
            let began = Instant::now();
            let retrying = start_over
                .retry(BACKOFF)
                .context(&mut self.group)
                .when(|error| Fault::is_retryable(error) && began.elapsed() < limit);
            self.game = Box::pin(retrying).await.1?;
        }
        Ok(())
    }

    async fn play_games(&mut self) -> Result<()> {
        let shared = self.group.shared.clone();
        self.group.idle_until(shared.start_playing.cancelled()).await?;
        loop {
            let Self { group, game, rng, .. } = self;
            let outcome = match shared.plan.scenario {
                Scenario::Race => race::play(group, rng).await?,
                _ if shared.plan.rate == Some(0) => Outcome::Stopped,
                _ => duel::play(group, game, rng).await?,
            };
            let Outcome::Finished(ending) = outcome else { return group.ping_all().await };
            group.tally().counts.games += 1;
            self.games_finished += 1;
            self.expect_record(ending)?;

            let _outage = shared.watch_for_stall(self.group.index);
            self.group.leave().await?;
            if self.has_played_enough() {
                return Ok(());
            }
            self.game = start_game(&mut self.group).await?;
        }
    }

    fn has_played_enough(&self) -> bool {
        matches!(self.group.shared.plan.length, Length::Games(games) if games == self.games_finished)
    }

    fn expect_record(&self, ending: Verdict) -> Result<()> {
        let Self { group, game, .. } = self;
        let Some((host, id)) = group.shared.host.as_ref().zip(game.id) else { return Ok(()) };
        let lineup = group.rules().seats().zip(&group.clients).filter_map(|(seat, client)| {
            Some((seat, game.referee.side_of(seat)?, client.player.clone()?))
        });
        let marks = game.referee.marks().to_vec();
        host.checker()
            .on_played(id, PlayedGame { room: game.code, lineup: lineup.collect(), marks, ending })
    }
}

/// Reconnects everyone and starts a game in a new room. Returns `group` too, for the next attempt.
async fn start_over(group: &mut Group) -> (&mut Group, Result<Game>) {
    let game = match group.reconnect().await {
        Ok(()) => start_game(group).await,
        Err(error) => Err(error),
    };
    (group, game)
}
