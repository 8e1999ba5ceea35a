//! Referees one game of a duel.

use std::time::{Duration, Instant};

use anyhow::{Error, Result};
use inarow_bridge::{Failure, Play, illegal_play};
use inarow_engine::Game;
use inarow_protocol::http::{GameRecord, RecordedPlayer};
use inarow_protocol::{
    Cell, DrawReason, LineupEntry, Phase, RetireReason, Rules, Seat, Status, Timestamp,
};

use super::clock::Clock;
use super::contestant::Contestant;
use super::openings::set_up;
use crate::base::time::system_date;
use crate::table::MAX_RECORDED_MARKS;

/// A finished game. Contestants are given by index: 0 is A, and 1 is B.
pub(super) struct Played {
    /// Counted from 0. A has the first seat in even games, and B in odd ones.
    pub(super) number: u32,
    pub(super) game: Game,
    /// Why the loser lost, if that was not on the board.
    pub(super) fault: Option<Error>,
    pub(super) longest_turns: [Duration; 2],
    started_at: Timestamp,
}

/// The contestant that has `seat` in game `number`.
fn contestant_in(seat: Seat, number: u32) -> usize {
    (usize::from(seat.0) + 1 + number as usize) % 2
}

/// Plays a game from `opening`, which must be legal.
pub(super) async fn play(
    number: u32,
    rules: &Rules,
    opening: &[Cell],
    contestants: &mut [Contestant; 2],
    turn_time: Duration,
) -> Played {
    let started_at = system_date();
    let mut game = set_up(rules, opening).expect("the openings have been checked");
    let mut clocks = [(); 2].map(|()| Clock::new(rules.clock(), turn_time));
    let mut fault = None;
    while let Some(seat) = game.phase().turn().filter(|_| game.mark_count() < MAX_RECORDED_MARKS) {
        let mover = contestant_in(seat, number);
        let moved = ask_and_play(&mut game, seat, &mut contestants[mover], &mut clocks[mover]);
        if let Err(error) = moved.await {
            game.retire(seat);
            fault = Some(error);
        }
    }
    let longest_turns = clocks.map(|clock| clock.longest_turn);
    Played { number, game, fault, longest_turns, started_at }
}

/// Asks for one answer, and plays it. An error loses the game.
async fn ask_and_play(
    game: &mut Game,
    seat: Seat,
    contestant: &mut Contestant,
    clock: &mut Clock,
) -> Result<()> {
    contestant.prepare(game).await?;
    let time = clock.turn_time(game.is_in_opening());
    let began = Instant::now();
    let plays = contestant.think(game, seat, time).await;
    // Finding out which commands an engine knows costs it no time.
    if plays.as_ref().is_ok_and(Vec::is_empty) {
        return Ok(());
    }
    let used = began.elapsed();
    clock.charge(used);
    let plays = plays?;
    if used > time.limit {
        return Err(Failure::TimedOut { command: None, limit: time.limit, remark: None }.into());
    }
    for play in plays {
        let phase = match play {
            Play::Mark(Cell { row, col }) => {
                game.play(seat, Some(row.into()), col.into()).map(|(_, phase)| phase)
            }
            Play::Choose(side) => game.choose(seat, side),
        };
        let phase = phase.map_err(|error| illegal_play(play, error))?;
        if matches!(play, Play::Choose(_)) || phase.turn() != Some(seat) {
            clock.finish_turn();
        }
    }
    Ok(())
}

impl Played {
    /// A game with no moves, to find out whether a format can hold games under `rules`.
    pub(super) fn empty(rules: &Rules) -> Self {
        let game = Game::new(rules.clone());
        Self {
            number: 0,
            game,
            fault: None,
            longest_turns: Default::default(),
            started_at: system_date(),
        }
    }

    /// The contestant that had black in the end, which under swap2 need not be the one that began.
    pub(super) fn black(&self) -> usize {
        let first = contestant_in(Seat(1), self.number);
        if self.game.side_of(Seat(1)) == Some(self.game.black()) { first } else { 1 - first }
    }

    pub(super) fn winner(&self) -> Option<usize> {
        let Phase::Won { winner, .. } = self.game.phase() else { return None };
        Some(if winner == self.game.black() { self.black() } else { 1 - self.black() })
    }

    /// The game as the server would record it.
    pub(super) fn record(&self, names: &[String; 2]) -> GameRecord {
        let game = &self.game;
        let reason = match self.fault.as_ref().and_then(Error::downcast_ref) {
            Some(Failure::TimedOut { .. }) => RetireReason::Timeout,
            _ => RetireReason::Abandoned,
        };
        let player = |seat| {
            let name = names[contestant_in(seat, self.number)].clone();
            let mut entry = LineupEntry::new(seat, game.side_of(seat)?, name);
            entry.retired = game.is_out(seat).then_some(reason);
            Some(RecordedPlayer::from(entry))
        };
        let phase = match game.phase() {
            phase if phase.is_over() => phase,
            _ => Phase::Drawn { reason: DrawReason::Limit },
        };
        GameRecord {
            rules: game.rules().clone(),
            players: game.rules().seats().filter_map(player).collect(),
            status: Status::new(phase, None),
            moves: Some(Some(game.marks().collect())),
            move_count: game.mark_count(),
            started_at: self.started_at,
            ended_at: system_date(),
            black: Some(game.black()),
            id: None,
            tag: None,
            room: None,
            tournament: None,
            pool: None,
            counted: None,
            taken_back: false,
            replaces: None,
            cursor: None,
        }
    }
}
