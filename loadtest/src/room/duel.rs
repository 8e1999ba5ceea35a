//! A game with one move in flight: the next is sent once everyone has received the last.

use std::time::Duration;

use anyhow::Result;
use futures::future::try_join_all;
use inarow_protocol::{Cell, Mark, Request, Seat, Side};
use rand::{Rng, RngExt};
use tokio::task::coop::unconstrained;
use tokio::time::{Instant, sleep_until};

use super::bot;
use super::churn::Absence;
use super::group::{Game, Group, Outcome, move_request};
use super::schedule::Schedule;
use crate::message::{Expected, Role};
use crate::options::Scenario;
use crate::referee::Verdict;

/// What a player does in a turn. A choice of side is scheduled, timed and counted as a move.
#[derive(Clone, Copy)]
enum Action {
    Mark(Cell),
    Choose(Side),
}

pub(super) async fn play(
    group: &mut Group,
    game: &mut Game,
    rng: &mut impl Rng,
) -> Result<Outcome> {
    let shared = group.shared.clone();
    let (rules, scenario) = (&shared.plan.rules, shared.plan.scenario);
    let mut verdict = game.referee.in_progress();
    let mut next = next_mover(&verdict, rules.players(), rng);
    while let Some(seat) = next {
        let referee = &mut game.referee;
        if scenario == Scenario::Bots && seat != Seat(1) {
            verdict = bot::expect_move(group, referee, seat).await?;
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
            Scenario::Churn => Absence::maybe_begin(group, seat, rng).await?,
            _ => None,
        };
        let Some(due) = wait_until_due(group).await? else { return Ok(Outcome::Stopped) };
        let Ok(_in_flight) = shared.moves_in_flight.try_read() else {
            return Ok(Outcome::Stopped);
        };

        let mover = group.clients.iter_mut().find(|client| client.role == Role::Player(seat));
        let mover = mover.expect("the mover is online");
        let request = match action {
            Action::Mark(cell) => move_request(cell, rules, mover),
            Action::Choose(side) => Request::Choose { side, seen: mover.seen.map(|seen| seen.seq) },
        };
        mover.send(request).await?;
        let is_online = |next: &Seat| absence.as_ref().is_none_or(|away| away.seat != *next);
        let timed = match scenario {
            Scenario::Spectators => Role::Spectator,
            Scenario::Bots => Role::Player(seat),
            _ => Role::Player(next.filter(is_online).unwrap_or(seat)),
        };
        await_delivery(group, &event, timed, due).await?;
        if let Some(absence) = absence {
            absence.end(group, game, &event, rng).await?;
        }
    }
    Ok(Outcome::Finished(verdict))
}

/// Waits until the next move is due, and returns that time, or `None` if the run ends first.
async fn wait_until_due(group: &mut Group) -> Result<Option<Instant>> {
    let now = Instant::now();
    let due = next_due(group, now).unwrap_or(now);
    if due <= now {
        return Ok(Some(due));
    }
    let wake = group.stop.clone().run_until_cancelled_owned(sleep_until(due));
    Ok(group.idle_until(wake).await?.map(|()| due))
}

/// Returns when the next move is due, or `None` at full speed.
fn next_due(group: &mut Group, now: Instant) -> Option<Instant> {
    let (shared, plan) = (&group.shared, &group.shared.plan);
    let rate = plan.rate?;
    let start = shared.measuring_start.get().copied();
    let schedule = group.schedule.get_or_insert_with(|| match start {
        Some(start) if plan.ramp_up.is_zero() => {
            Schedule::new(rate, group.index, plan.rooms, start, start)
        }
        _ => Schedule::new(rate, group.index, plan.rooms, shared.run_start, now),
    });
    let due = schedule.next_due();
    Some(match plan.steps.zip(start) {
        Some((steps, start)) if due > start => start + steps.due_time(due - start),
        _ => due,
    })
}

/// The seat whose turn it is, any seat under free turns, and none once the game is over.
fn next_mover(verdict: &Verdict, players: u8, rng: &mut impl Rng) -> Option<Seat> {
    let Verdict::Playing(turn) = verdict else { return None };
    Some(turn.seat.unwrap_or_else(|| Seat(rng.random_range(1..=players))))
}

/// Waits until everyone has the move, and records how long it took to reach the `timed` role.
///
/// All clients read at once, so that nobody's latency includes another's, and a refusal is noticed.
async fn await_delivery(
    group: &mut Group,
    moved: &Expected<'_>,
    timed: Role,
    due: Instant,
) -> Result<()> {
    let resumes =
        |group: &Group| group.clients.iter().map(|client| client.resume_count).sum::<u64>();
    let outage = group.shared.watch_for_stall(group.index).map(|outage| (outage, resumes(group)));
    let arrivals = group.clients.iter_mut().map(|client| async move {
        client.expect(moved).await?;
        anyhow::Ok((client.role == timed).then(|| due.elapsed()))
    });
    // Tokio's cooperative budget would make a large crowd need many polls to be read once.
    let latencies = unconstrained(try_join_all(arrivals)).await?;
    // A move that waited for a client to resume is part of that stall, however short it was.
    if let Some((mut outage, _)) = outage.filter(|&(_, before)| resumes(group) != before) {
        outage.min_duration = Duration::ZERO;
    }
    let mut tally = group.tally();
    tally.counts.moves += 1;
    tally.counts.deliveries += latencies.len() as u64;
    latencies.into_iter().flatten().for_each(|latency| tally.record_latency(latency));
    Ok(())
}
