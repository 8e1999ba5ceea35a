//! A game with one move in flight: the next is sent once everyone has had the last.

use std::time::Duration;

use anyhow::Result;
use futures::future::try_join_all;
use inarow_protocol::{Cell, Mark, Request, Seat, Side};
use rand::{Rng, RngExt};
use tokio::task::coop::unconstrained;
use tokio::time::{Instant, sleep_until};

use super::bot;
use super::churn::Absence;
use super::pace::Pace;
use super::table::{Game, Outcome, Table, move_to};
use crate::client::Role;
use crate::message::Expected;
use crate::options::Scenario;
use crate::referee::Verdict;

/// A choice of side is paced, timed and counted as a move.
#[derive(Clone, Copy)]
enum Action {
    Mark(Cell),
    Choose(Side),
}

/// Outlives a game, so that opening the next room does not put off the schedule.
#[derive(Default)]
pub(super) struct Duel {
    pace: Option<Pace>,
}

impl Duel {
    pub(super) async fn play(
        &mut self,
        table: &mut Table,
        game: &mut Game,
        rng: &mut impl Rng,
    ) -> Result<Outcome> {
        let stage = table.stage.clone();
        let (rules, scenario) = (&stage.plan.rules, stage.plan.scenario);
        let mut verdict = game.referee.playing();
        let mut next = next_mover(&verdict, rules.players(), rng);
        while let Some(seat) = next {
            let referee = &mut game.referee;
            if scenario == Scenario::Bots && seat != Seat(1) {
                verdict = bot::hear(table, referee, seat).await?;
                next = next_mover(&verdict, rules.players(), rng);
                continue;
            }
            let choice = referee.random_choice(rng).map(Action::Choose);
            let action = choice.unwrap_or_else(|| Action::Mark(referee.random_open_cell(rng)));
            let event = match action {
                Action::Mark(cell) => {
                    let (mark, side) = (Mark { seat, cell }, referee.next_side());
                    verdict = referee.place(mark);
                    Expected::Moved(mark, side, &verdict)
                }
                Action::Choose(side) => {
                    verdict = referee.choose(seat, side);
                    Expected::Chose(seat, referee.sides(), &verdict)
                }
            };
            next = next_mover(&verdict, rules.players(), rng);
            let absence = match scenario {
                Scenario::Churn => Absence::maybe_begin(table, seat, rng).await?,
                _ => None,
            };
            let Some(due) = self.wait_until_due(table).await? else { return Ok(Outcome::Stopped) };
            let Ok(_in_play) = stage.in_play.try_read() else { return Ok(Outcome::Stopped) };

            let mover = table.clients.iter_mut().find(|client| client.role == Role::Player(seat));
            let mover = mover.expect("the mover is online");
            let request = match action {
                Action::Mark(cell) => move_to(cell, rules, mover.seen()),
                Action::Choose(side) => Request::Choose { side, seen: mover.seen() },
            };
            mover.send(request).await?;
            let is_online = |next: &Seat| absence.as_ref().is_none_or(|away| away.seat != *next);
            let timed = match scenario {
                Scenario::Spectators => Role::Spectator,
                Scenario::Bots => Role::Player(seat),
                _ => Role::Player(next.filter(is_online).unwrap_or(seat)),
            };
            deliver(table, &event, timed, due).await?;
            if let Some(absence) = absence {
                absence.end(table, game, &event, rng).await?;
            }
        }
        Ok(Outcome::Finished(verdict))
    }

    /// Gives the time at which the move should be sent, or none if the run ends first.
    async fn wait_until_due(&mut self, table: &mut Table) -> Result<Option<Instant>> {
        let now = Instant::now();
        let due = self.next_due(table, now).unwrap_or(now);
        if due <= now {
            return Ok(Some(due));
        }
        let wake = table.stop.clone().run_until_cancelled_owned(sleep_until(due));
        Ok(table.rest(wake).await?.map(|()| due))
    }

    /// None at full speed.
    fn next_due(&mut self, table: &Table, now: Instant) -> Option<Instant> {
        let (stage, plan) = (&table.stage, &table.stage.plan);
        let (rate, start) = (plan.rate?, stage.start.get().copied());
        let pace = self.pace.get_or_insert_with(|| match start {
            Some(start) if plan.ramp_up.is_zero() => {
                Pace::new(rate, table.index, plan.rooms, start, start)
            }
            _ => Pace::new(rate, table.index, plan.rooms, stage.epoch, now),
        });
        let due = pace.next_due();
        Some(match plan.steps.zip(start) {
            Some((steps, start)) if due > start => start + steps.hasten(due - start),
            _ => due,
        })
    }
}

/// The seat whose turn it is, any seat under free turns, and none once the game is over.
fn next_mover(verdict: &Verdict, players: u8, rng: &mut impl Rng) -> Option<Seat> {
    let Verdict::Playing(turn) = verdict else { return None };
    Some(turn.seat.unwrap_or_else(|| Seat(rng.random_range(1..=players))))
}

/// Waits until everyone has the move, and records how long it took to reach the `timed` role.
///
/// All listen at once, so that nobody's latency includes another's, and a refusal is heard.
async fn deliver(table: &mut Table, moved: &Expected<'_>, timed: Role, due: Instant) -> Result<()> {
    let returns = |table: &Table| table.clients.iter().map(|client| client.returns).sum::<u64>();
    let outage = table.stage.watch_for_stall(table.index).map(|outage| (outage, returns(table)));
    let arrivals = table.clients.iter_mut().map(|client| async move {
        client.expect(moved).await?;
        anyhow::Ok((client.role == timed).then(|| due.elapsed()))
    });
    // Within a task's budget, a crowd would be polled again and again to be read once.
    let latencies = unconstrained(try_join_all(arrivals)).await?;
    // A move that had to wait for a return is part of that stall, however short it was.
    if let Some((mut outage, _)) = outage.filter(|&(_, before)| returns(table) != before) {
        outage.shortest = Duration::ZERO;
    }
    let mut tally = table.tally();
    tally.counts.moves += 1;
    tally.counts.deliveries += latencies.len() as u64;
    latencies.into_iter().flatten().for_each(|latency| tally.record_latency(latency));
    Ok(())
}
