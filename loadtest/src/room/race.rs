//! A game in which every player has a move in flight, and the server decides their order.
//!
//! The first player to hear of a move enters it in a ledger, and all the others must hear the same.

use std::sync::{Mutex, MutexGuard};

use anyhow::{Context, Result, bail, ensure};
use futures::future::try_join_all;
use inarow_protocol::{Cell, Mark, Seat};
use rand::rngs::SmallRng;
use rand::{Rng, SeedableRng};
use tokio::task::coop::unconstrained;
use tokio::time::Instant;

use super::stage::Stage;
use super::table::{Outcome, Table, move_to, position};
use crate::client::Client;
use crate::message::{Expected, Kind, Message};
use crate::referee::{Referee, Verdict};

pub(super) async fn play(table: &mut Table, rng: &mut impl Rng) -> Result<Outcome> {
    let Table { stage, index, clients, .. } = table;
    let Ok(_in_play) = stage.in_play.try_read() else { return Ok(Outcome::Stopped) };
    let ledger = Mutex::new(Ledger {
        referee: Referee::new(stage.plan.rules.clone()),
        moves: Vec::new(),
        aims: vec![None; clients.len()],
    });
    let race = Race { stage, index: *index, ledger };
    let seats = clients.iter_mut().zip(stage.plan.rules.seats());
    let racers = seats.map(|(player, seat)| race.run(player, seat, SmallRng::from_rng(rng)));
    // The racers share one task's budget, which the first few would use up every time.
    let heard = unconstrained(try_join_all(racers)).await?;

    // A player who stopped early has yet to hear the last moves of the others.
    let ledger = race.ledger.into_inner().expect("nothing panics while judging");
    for (player, heard) in clients.iter_mut().zip(heard) {
        for (mark, verdict) in &ledger.moves[heard..] {
            player.expect(&Expected::Moved(*mark, None, verdict)).await?;
        }
    }
    stage.meter.tally(*index).counts.deliveries += (ledger.moves.len() * clients.len()) as u64;
    let ending = ledger.moves.last().filter(|_| ledger.is_over());
    Ok(ending.map_or(Outcome::Stopped, |(_, verdict)| Outcome::Finished(verdict.clone())))
}

struct Race<'a> {
    stage: &'a Stage,
    index: usize,
    ledger: Mutex<Ledger>,
}

impl Race<'_> {
    /// Moves again on each answer until the game or the run ends. Gives how many moves it heard.
    async fn run(&self, player: &mut Client, seat: Seat, mut rng: SmallRng) -> Result<usize> {
        let mut heard = 0;
        while self.stage.in_play.try_read().is_ok() {
            let Some(cell) = self.ledger().aim(seat, &mut rng) else { break };
            let sent = Instant::now();
            player.send(move_to(cell, &self.stage.plan.rules, player.seen())).await?;
            let answer = loop {
                let message = player
                    .receive(|message| self.ledger().judge(message, seat, &mut heard))
                    .await
                    .with_context(|| format!("seat {seat} was racing for {cell}"))?;
                if message.id.is_some() {
                    break message;
                }
            };
            let mut tally = self.stage.meter.tally(self.index);
            if answer.kind == Kind::Moved {
                tally.counts.moves += 1;
                tally.record_latency(sent.elapsed());
            } else {
                tally.counts.refusals += 1;
            }
        }
        Ok(heard)
    }

    fn ledger(&self) -> MutexGuard<'_, Ledger> {
        self.ledger.lock().expect("nothing panics while judging")
    }
}

struct Ledger {
    referee: Referee,
    /// In the server's order.
    moves: Vec<(Mark, Verdict)>,
    /// For each seat, the cell of a move that is neither entered nor refused yet.
    aims: Vec<Option<Cell>>,
}

impl Ledger {
    fn is_over(&self) -> bool {
        self.moves.last().is_some_and(|(_, verdict)| verdict.is_over())
    }

    /// Picks an open cell, for which another seat may be aiming too.
    fn aim(&mut self, seat: Seat, rng: &mut impl Rng) -> Option<Cell> {
        let cell = (!self.is_over()).then(|| self.referee.random_open_cell(rng));
        self.aims[position(seat)] = cell;
        cell
    }

    /// Checks a message to `seat`, which has `heard` so many moves. Says whether it is its answer.
    fn judge(&mut self, message: &Message, seat: Seat, heard: &mut usize) -> Result<bool> {
        if message.kind == Kind::Error {
            let aim = self.aims[position(seat)].take().context("refused a move that was made")?;
            let is_right = match message.code.as_deref() {
                Some("game_over") => self.is_over(),
                Some("occupied") => self.referee.landing(aim).is_none(),
                _ => false,
            };
            ensure!(is_right, "refused without cause");
            return Ok(true);
        }
        if *heard == self.moves.len() {
            self.enter(message)?;
        }
        let (mark, verdict) = &self.moves[*heard];
        let expected = Expected::Moved(*mark, None, verdict);
        ensure!(expected.matches(message), "expected {expected}: mismatch");
        *heard += 1;
        Ok(mark.seat == seat)
    }

    fn enter(&mut self, message: &Message) -> Result<()> {
        ensure!(!self.is_over(), "a move came after the end of the game");
        let aim = |seat: Seat| self.aims.get_mut(usize::from(seat.0).checked_sub(1)?)?.take();
        let Some((seat, aim)) = message.seat.zip(message.seat.and_then(aim)) else {
            bail!("nobody sent this move");
        };
        let cell = self.referee.landing(aim).context("a cell was given out twice")?;
        let mark = Mark { seat, cell };
        self.moves.push((mark, self.referee.place(mark)));
        Ok(())
    }
}

/// Faults that need a certain order of arrival, which a mock server cannot force.
#[cfg(test)]
mod tests {
    use serde_json::{Value, json};

    use super::*;

    /// Both seats aim for the first cell of a row, and seat 2 hears that seat 1 has it.
    fn after_a_collision(win_length: u32, status: Value) -> Ledger {
        let rules = json!({"rows": 1, "cols": 3, "win_length": win_length, "turns": "free"});
        let mut ledger = Ledger {
            referee: Referee::new(serde_json::from_value(rules).unwrap()),
            moves: Vec::new(),
            aims: vec![Some(Cell { row: 0, col: 0 }); 2],
        };
        let moved = json!({"type": "moved", "seat": 1, "row": 0, "col": 0, "status": status});
        assert_eq!(tell(&mut ledger, 2, moved), Ok(false));
        ledger
    }

    fn tell(ledger: &mut Ledger, seat: u8, message: Value) -> Result<bool, String> {
        let (message, mut heard) = (serde_json::from_value(message).unwrap(), ledger.moves.len());
        ledger.judge(&message, Seat(seat), &mut heard).map_err(|error| error.to_string())
    }

    #[test]
    fn only_the_loser_of_a_cell_is_refused() {
        let ledger = || after_a_collision(3, json!({"state": "playing", "turn": null}));
        let occupied = || json!({"type": "error", "code": "occupied"});
        assert_eq!(tell(&mut ledger(), 2, occupied()), Ok(true));
        assert_eq!(tell(&mut ledger(), 1, occupied()).unwrap_err(), "refused a move that was made");
        let fault = tell(&mut ledger(), 2, json!({"type": "moved", "seat": 2})).unwrap_err();
        assert_eq!(fault, "a cell was given out twice");
    }

    #[test]
    fn no_move_follows_the_last() {
        let won = json!({"state": "won", "winner": 1, "reason": "line", "line": [[0, 0], [0, 0]]});
        let fault = tell(&mut after_a_collision(1, won), 2, json!({"type": "moved", "seat": 2}));
        assert_eq!(fault.unwrap_err(), "a move came after the end of the game");
    }
}
