//! A turn of one of the server's bots: any legal move will do, and must have the right outcome.

use anyhow::{Context, Result, bail, ensure};
use inarow_protocol::{Mark, Seat};
use tokio::time::Instant;

use super::table::{Table, position};
use crate::message::{Expected, Kind, Message};
use crate::referee::{Referee, Verdict};

/// Waits for the move of the bot in `seat`, and gives how the game stands after it.
pub(super) async fn hear(table: &mut Table, referee: &mut Referee, seat: Seat) -> Result<Verdict> {
    let (began, mut verdict) = (Instant::now(), None);
    let judge = |message: &Message| {
        verdict = Some(judge(message, referee, seat)?);
        Ok(false)
    };
    let heard = table.clients[0].receive(judge).await;
    heard.with_context(|| format!("expected a move by the bot in seat {seat}"))?;
    let mut tally = table.tally();
    tally.counts.bot_moves += 1;
    tally.record_wait(began.elapsed());
    Ok(verdict.expect("the message was judged"))
}

fn judge(message: &Message, referee: &mut Referee, seat: Seat) -> Result<Verdict> {
    let verdict;
    let expected = match (message.kind, message.cell(), message.sides) {
        (Kind::Moved, Some(cell), _) => {
            ensure!(referee.allows_mark(cell), "an illegal move");
            let (mark, side) = (Mark { seat, cell }, referee.next_side());
            verdict = referee.place(mark);
            Expected::Moved(mark, side, &verdict)
        }
        (Kind::Chose, _, Some(sides)) if referee.allows_choice() => {
            verdict = referee.choose(seat, sides[position(seat)]);
            Expected::Chose(seat, referee.sides(), &verdict)
        }
        _ => bail!("mismatch"),
    };
    ensure!(expected.matches(message), "expected {expected}: mismatch");
    Ok(verdict)
}
