//! Plays a seat's games: waits for each turn, has the engine answer it, and sends the answer.

use std::time::Duration;

use anyhow::{Result, bail};
use inarow_protocol::{ErrorCode, OfferKind, Request};
use tokio::time::sleep;

use super::engine::{Engine, point};
use super::link::{Link, is_passing};
use super::turn::{Position, Turn};
use super::view::View;
use super::{report, warn};
use crate::table::Play;

const RETRY_PAUSE: Duration = Duration::from_millis(250);

/// An engine's answer: one play, or in swap2 up to three, each with the position that it is for.
type Plan = Vec<(Position, Play)>;

pub(super) async fn play(
    link: &mut Link,
    engine: &mut Engine,
    games: u32,
    turn_time: Duration,
) -> Result<()> {
    let mut chair = Chair { link, engine, turn_time };
    for played in 0..games {
        // The first game counts even if it has ended before this looks.
        if played > 0 || !chair.wait_for(|_| true).await?.has_played {
            chair.await_game().await?;
        }
        let end = chair.play_game().await?;
        if chair.engine.is_thinking() && end.has_lost_on_time() {
            warn("the engine hangs or is too slow: it was still thinking when its time ran out");
        }
        report(format_args!("room {}, game {}: {}", end.room, end.game(), end.result()));
    }
    Ok(())
}

struct Chair<'a> {
    link: &'a mut Link,
    engine: &'a mut Engine,
    turn_time: Duration,
}

impl Chair<'_> {
    /// If the room's game is over, offers a rematch once, and then accepts any.
    async fn await_game(&mut self) -> Result<()> {
        let mut view = self.wait_for(|_| true).await?;
        if view.is_between_games() {
            self.engine.restart().await?;
        }
        while view.is_between_games() {
            let offer = Request::Offer { what: OfferKind::Rematch, seen: Some(view.seq) };
            self.try_to(offer).await?;
            view = self
                .wait_for(|view| !view.is_over() || view.offer() == Some(OfferKind::Rematch))
                .await?;
        }
        Ok(())
    }

    async fn play_game(&mut self) -> Result<View> {
        let mut plan = Plan::new();
        loop {
            let view = self
                .wait_for(|view| view.is_over() || view.offer().is_some() || view.turn().is_some())
                .await?;
            let seen = Some(view.seq);
            match (view.offer(), view.turn()) {
                _ if view.is_over() => return Ok(view),
                // As the server's own bots do.
                (Some(what @ OfferKind::Undo), _) => {
                    self.try_to(Request::Offer { what, seen }).await?
                }
                (Some(_), _) => self.try_to(Request::Decline).await?,
                (None, Some(turn)) => {
                    match plan.iter().find(|(position, _)| *position == turn.position) {
                        Some(&(_, play)) => self.send(play, &view).await?,
                        None => plan = self.think(turn).await?,
                    }
                }
                (None, None) => {}
            }
        }
    }

    async fn wait_for(&mut self, is_ready: impl Fn(&View) -> bool) -> Result<View> {
        tokio::select! {
            biased;
            view = self.link.wait_for(is_ready) => view,
            error = self.engine.watch() => Err(error),
        }
    }

    /// The plan is empty if the turn has passed meanwhile.
    async fn think(&mut self, turn: Turn) -> Result<Plan> {
        self.engine.prepare(&turn.position).await?;
        let now = self.link.wait_for(|_| true).await?.turn();
        let Some(turn) = now.filter(|now| now.position == turn.position) else {
            return Ok(Plan::new());
        };
        let plays = tokio::select! {
            plays = self.engine.think(&turn, turn.thinking_time(self.turn_time)) => plays?,
            end = self.link.wait_for(View::is_over) => end.map(|_| Vec::new())?,
        };
        let mut position = turn.position;
        let step = |play| {
            let before = position.clone();
            position.apply(play);
            (before, play)
        };
        Ok(plays.into_iter().map(step).collect())
    }

    async fn send(&mut self, play: Play, view: &View) -> Result<()> {
        let Err(refusal) = self.link.ask(play.request(view.seq)).await? else { return Ok(()) };
        match (refusal.code, play) {
            (ErrorCode::Stale | ErrorCode::GameOver | ErrorCode::NotYourTurn, _) => {}
            _ if is_passing(&refusal) => {
                sleep(refusal.retry_after_ms.map_or(RETRY_PAUSE, Duration::from_millis)).await
            }
            (_, Play::Mark(cell)) => {
                bail!("the engine played an illegal move, {}: {refusal}", point(cell))
            }
            (_, Play::Choose(_)) => bail!("the engine chose a side when it could not: {refusal}"),
        }
        Ok(())
    }

    /// Sends a request that may be refused with no harm done. The pause keeps a repeat from spinning.
    async fn try_to(&mut self, request: Request) -> Result<()> {
        if self.link.ask(request).await?.is_err() {
            sleep(RETRY_PAUSE).await;
        }
        Ok(())
    }
}
