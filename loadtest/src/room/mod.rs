//! A group of clients who play one game after another, each game in a new room on the server.
//!
//! The `table` holds their connections, and `seating` starts each game, through the `lobby` if it is
//! a match. A game is a `race`, or else a `duel`, which may keep a `pace`, suffer `churn` or be
//! against a `bot`.

mod bot;
mod churn;
mod duel;
mod lobby;
mod pace;
mod race;
mod seating;
mod stage;
mod table;

use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, Result};
use rand::rngs::SmallRng;
use tokio::time::{Instant, sleep};

use self::duel::Duel;
use self::seating::start_game;
pub(crate) use self::stage::Stage;
use self::table::{Game, Outcome, Table};
use crate::client::{Fault, Loss};
use crate::host::Played;
use crate::options::Scenario;
use crate::plan::Length;
use crate::referee::Verdict;

/// The longest wait before trying again to open a room.
const RESEATING_PAUSE: Duration = Duration::from_millis(500);

pub(crate) struct Room {
    table: Table,
    game: Game,
    rng: SmallRng,
    finished: u64,
}

impl Room {
    /// Connects everyone, and seats them for the first game.
    pub(crate) async fn open(stage: Arc<Stage>, index: usize, rng: SmallRng) -> Result<Self> {
        let mut table = Table::connect(stage, index).await?;
        let game = start_game(&mut table).await?;
        Ok(Self { table, game, rng, finished: 0 })
    }

    pub(crate) async fn play(mut self) -> Result<Self> {
        self.play_through_faults().await.with_context(|| format!("room {}", self.game.code))?;
        Ok(self)
    }

    pub(crate) async fn hang_up(self) {
        self.table.hang_up().await;
    }

    /// Clients resume a running game by themselves. After a loss, or a fault between games, the
    /// players start again in a new room.
    async fn play_through_faults(&mut self) -> Result<()> {
        let mut duel = Duel::default();
        while let Err(error) = self.play_games(&mut duel).await {
            let Some(limit) = self.table.stage.plan.ride_faults else { return Err(error) };
            let incidents = &self.table.stage.incidents;
            match error.downcast_ref::<Loss>() {
                Some(loss) => incidents.lose(
                    loss.events(self.game.referee.marks()),
                    format!("room {}: {loss}", self.game.code),
                ),
                None if Fault::is_retryable(&error) => {}
                None => return Err(error),
            }
            if self.has_played_enough() {
                break;
            }
            let (_outage, began) = (incidents.outage(self.table.index), Instant::now());
            self.game = loop {
                self.table.reconnect().await?;
                match Box::pin(start_game(&mut self.table)).await {
                    Err(error) if Fault::is_retryable(&error) && began.elapsed() < limit => {
                        sleep(RESEATING_PAUSE.mul_f64(rand::random_range(0.2..1.0))).await;
                    }
                    game => break game?,
                }
            };
        }
        Ok(())
    }

    async fn play_games(&mut self, duel: &mut Duel) -> Result<()> {
        let stage = self.table.stage.clone();
        self.table.rest(stage.go.cancelled()).await?;
        loop {
            let Self { table, game, rng, .. } = self;
            let outcome = match stage.plan.scenario {
                Scenario::Race => race::play(table, rng).await?,
                _ if stage.plan.rate == Some(0) => Outcome::Stopped,
                _ => duel.play(table, game, rng).await?,
            };
            let Outcome::Finished(ending) = outcome else { return table.call_roll().await };
            table.tally().counts.games += 1;
            self.finished += 1;
            self.tell_host(ending)?;

            let _outage = stage.watch_for_stall(self.table.index);
            self.table.leave().await?;
            if self.has_played_enough() {
                return Ok(());
            }
            self.game = start_game(&mut self.table).await?;
        }
    }

    fn has_played_enough(&self) -> bool {
        matches!(self.table.stage.plan.length, Length::Games(games) if games == self.finished)
    }

    fn tell_host(&self, ending: Verdict) -> Result<()> {
        let Self { table, game, .. } = self;
        let Some((host, id)) = table.stage.host.as_ref().zip(game.id) else { return Ok(()) };
        let lineup = table.rules().seats().zip(&table.clients).filter_map(|(seat, client)| {
            Some((seat, game.referee.side_of(seat)?, client.player.clone()?))
        });
        let marks = game.referee.marks().to_vec();
        host.expect_record(id, Played { room: game.code, lineup: lineup.collect(), marks, ending })
    }
}
