//! A turn of one of the server's bots: the move must be legal, and must have the right outcome.

use anyhow::{Context, Result, bail, ensure};
use inarow_protocol::{Mark, Seat};
use tokio::time::Instant;

use super::group::{Group, seat_index};
use crate::message::{Expected, Kind, Message};
use crate::referee::{Referee, Verdict};

/// Waits for the move of the bot in `seat`, and returns how the game stands after it.
pub(super) async fn expect_move(
    group: &mut Group,
    referee: &mut Referee,
    seat: Seat,
) -> Result<Verdict> {
    let began = Instant::now();
    let mut verdict = None;
    let check = |message: &Message| {
        verdict = Some(check_move(message, referee, seat)?);
        Ok(false)
    };
    let received = group.clients[0].receive(check).await;
    received.with_context(|| format!("expected a move by the bot in seat {seat}"))?;
    let mut tally = group.tally();
    tally.counts.bot_moves += 1;
    tally.record_wait(began.elapsed());
    Ok(verdict.expect("the message was checked"))
}

fn check_move(message: &Message, referee: &mut Referee, seat: Seat) -> Result<Verdict> {
    let verdict;
    let expected = match (message.kind, message.cell(), message.sides) {
        (Kind::Moved, Some(cell), _) => {
            ensure!(referee.allows_mark(cell), "an illegal move");
            let (mark, side) = (Mark { seat, cell }, referee.next_side());
            verdict = referee.place(mark);
            Expected::Moved(mark, side, &verdict)
        }
        (Kind::Chose, _, Some(sides)) if referee.allows_choice() => {
            verdict = referee.choose(seat, sides[seat_index(seat)]);
            Expected::Chose(seat, referee.sides(), &verdict)
        }
        _ => bail!("mismatch"),
    };
    ensure!(expected.matches(message), "expected {expected}: mismatch");
    Ok(verdict)
}
