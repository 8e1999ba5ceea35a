//! A game in which every player has a move in flight, and the server decides their order.
//!
//! The first player to receive a move adds it to a log, and all the others must receive the same.

use std::sync::{Mutex, MutexGuard};

use anyhow::{Context, Result, bail, ensure};
use futures::future::try_join_all;
use inarow_protocol::{Cell, Mark, Seat};
use rand::rngs::SmallRng;
use rand::{Rng, SeedableRng};
use tokio::task::coop::unconstrained;
use tokio::time::Instant;

use super::group::{Group, Outcome, move_request, seat_index};
use crate::client::Client;
use crate::message::{Expected, Kind, Message};
use crate::referee::{Referee, Verdict};
use crate::shared::Shared;

pub(super) async fn play(group: &mut Group, rng: &mut impl Rng) -> Result<Outcome> {
    let Group { shared, index, clients, .. } = group;
    let Ok(_in_flight) = shared.moves_in_flight.try_read() else { return Ok(Outcome::Stopped) };
    let log = Mutex::new(MoveLog {
        referee: Referee::new(shared.plan.rules.clone()),
        moves: Vec::new(),
        pending_cells: vec![None; clients.len()],
    });
    let race = Race { shared, index: *index, log };
    let seats = clients.iter_mut().zip(shared.plan.rules.seats());
    let racers = seats.map(|(player, seat)| race.run(player, seat, SmallRng::from_rng(rng)));
    // The racers share one task's cooperative budget in Tokio, and the first few would use it all.
    let received = unconstrained(try_join_all(racers)).await?;

    // A player who stopped early has yet to receive the last moves of the others.
    let log = race.log.into_inner().expect("nothing panics while checking");
    for (player, received) in clients.iter_mut().zip(received) {
        for (mark, verdict) in &log.moves[received..] {
            player.expect(&Expected::Moved(*mark, None, verdict)).await?;
        }
    }
    shared.meter.tally(*index).counts.deliveries += (log.moves.len() * clients.len()) as u64;
    let ending = log.moves.last().filter(|_| log.is_over());
    Ok(ending.map_or(Outcome::Stopped, |(_, verdict)| Outcome::Finished(verdict.clone())))
}

struct Race<'a> {
    shared: &'a Shared,
    index: usize,
    log: Mutex<MoveLog>,
}

impl Race<'_> {
    /// Moves again on each answer until the game or the run ends. Returns how many moves it received.
    async fn run(&self, player: &mut Client, seat: Seat, mut rng: SmallRng) -> Result<usize> {
        let mut received = 0;
        while self.shared.moves_in_flight.try_read().is_ok() {
            let Some(cell) = self.log().pick_cell(seat, &mut rng) else { break };
            let sent = Instant::now();
            player.send(move_request(cell, &self.shared.plan.rules, player)).await?;
            let answer = loop {
                let message = player
                    .receive(|message| self.log().check(message, seat, &mut received))
                    .await
                    .with_context(|| format!("seat {seat} was racing for {cell}"))?;
                if message.id.is_some() {
                    break message;
                }
            };
            let mut tally = self.shared.meter.tally(self.index);
            if answer.kind == Kind::Moved {
                tally.counts.moves += 1;
                tally.record_latency(sent.elapsed());
            } else {
                tally.counts.refusals += 1;
            }
        }
        Ok(received)
    }

    fn log(&self) -> MutexGuard<'_, MoveLog> {
        self.log.lock().expect("nothing panics while checking")
    }
}

struct MoveLog {
    referee: Referee,
    /// The accepted moves, in the server's order.
    moves: Vec<(Mark, Verdict)>,
    /// For each seat, the cell of its move in flight, until that is accepted or refused.
    pending_cells: Vec<Option<Cell>>,
}

impl MoveLog {
    fn is_over(&self) -> bool {
        self.moves.last().is_some_and(|(_, verdict)| verdict.is_over())
    }

    /// Picks an open cell, which another seat may have picked too.
    fn pick_cell(&mut self, seat: Seat, rng: &mut impl Rng) -> Option<Cell> {
        let cell = (!self.is_over()).then(|| self.referee.random_open_cell(rng));
        self.pending_cells[seat_index(seat)] = cell;
        cell
    }

    /// Checks a message to `seat`, and returns whether it answers that seat's move. `received` counts
    /// the moves that the seat has received.
    fn check(&mut self, message: &Message, seat: Seat, received: &mut usize) -> Result<bool> {
        if message.kind == Kind::Error {
            let aim = self.pending_cells[seat_index(seat)]
                .take()
                .context("refused a move that was made")?;
            let is_right = match message.code.as_deref() {
                Some("game_over") => self.is_over(),
                Some("occupied") => self.referee.landing(aim).is_none(),
                _ => false,
            };
            ensure!(is_right, "refused without cause");
            return Ok(true);
        }
        if *received == self.moves.len() {
            self.append(message)?;
        }
        let (mark, verdict) = &self.moves[*received];
        let expected = Expected::Moved(*mark, None, verdict);
        ensure!(expected.matches(message), "expected {expected}: mismatch");
        *received += 1;
        Ok(mark.seat == seat)
    }

    fn append(&mut self, message: &Message) -> Result<()> {
        ensure!(!self.is_over(), "a move came after the end of the game");
        let take_pending =
            |seat: Seat| self.pending_cells.get_mut(usize::from(seat.0).checked_sub(1)?)?.take();
        let Some((seat, aim)) = message.seat.zip(message.seat.and_then(take_pending)) else {
            bail!("nobody sent this move");
        };
        let cell = self.referee.landing(aim).context("a cell was given out twice")?;
        let mark = Mark { seat, cell };
        self.moves.push((mark, self.referee.place(mark)));
        Ok(())
    }
}

/// Tests server bugs that need a certain order of arrival, which the mock server cannot force.
#[cfg(test)]
mod tests {
    use serde_json::{Value, json};

    use super::*;

    /// Both seats aim for the first cell of a row, and seat 2 is told that seat 1 has it.
    fn after_a_collision(win_length: u32, status: Value) -> MoveLog {
        let rules = json!({"rows": 1, "cols": 3, "win_length": win_length, "turns": "free"});
        let mut log = MoveLog {
            referee: Referee::new(serde_json::from_value(rules).unwrap()),
            moves: Vec::new(),
            pending_cells: vec![Some(Cell { row: 0, col: 0 }); 2],
        };
        let moved = json!({"type": "moved", "seat": 1, "row": 0, "col": 0, "status": status});
        assert_eq!(deliver(&mut log, 2, moved), Ok(false));
        log
    }

    fn deliver(log: &mut MoveLog, seat: u8, message: Value) -> Result<bool, String> {
        let (message, mut received) = (serde_json::from_value(message).unwrap(), log.moves.len());
        log.check(&message, Seat(seat), &mut received).map_err(|error| error.to_string())
    }

    #[test]
    fn only_the_loser_of_a_cell_is_refused() {
        let log = || after_a_collision(3, json!({"state": "playing", "turn": null}));
        let occupied = || json!({"type": "error", "code": "occupied"});
        assert_eq!(deliver(&mut log(), 2, occupied()), Ok(true));
        assert_eq!(deliver(&mut log(), 1, occupied()).unwrap_err(), "refused a move that was made");
        let fault = deliver(&mut log(), 2, json!({"type": "moved", "seat": 2})).unwrap_err();
        assert_eq!(fault, "a cell was given out twice");
    }

    #[test]
    fn no_move_follows_the_last() {
        let won = json!({"state": "won", "winner": 1, "reason": "line", "line": [[0, 0], [0, 0]]});
        let fault = deliver(&mut after_a_collision(1, won), 2, json!({"type": "moved", "seat": 2}));
        assert_eq!(fault.unwrap_err(), "a move came after the end of the game");
    }
}
