//! A slow but obviously correct implementation of the rules, which searches a list of marks for
//! every answer.

use inarow_engine::MoveError;
use inarow_protocol::{Cell, DrawReason, Mark, Phase, Rules, Seat, Side, Turns, WinReason};

#[derive(Clone)]
pub(crate) struct Naive {
    rules: Rules,
    pub(crate) marks: Vec<Mark>,
    pub(crate) out: Vec<Seat>,
    turn: Seat,
    marks_left: u8,
    /// `marks_left` before each mark.
    history: Vec<u8>,
    ending: Option<Phase>,
    forfeited: bool,
}

impl Naive {
    pub(crate) fn new(rules: Rules, opener: Seat) -> Self {
        let (marks, out, history) = Default::default();
        Self {
            rules,
            marks,
            out,
            turn: opener,
            marks_left: 1,
            history,
            ending: None,
            forfeited: false,
        }
    }

    pub(crate) fn phase(&self) -> Phase {
        self.ending.unwrap_or(Phase::Playing {
            turn: (self.rules.turns() == Turns::Strict).then_some(self.turn),
            marks_left: (self.rules.marks_per_turn() > 1).then_some(self.marks_left),
        })
    }

    pub(crate) fn side_at(&self, row: i64, col: i64) -> Option<Side> {
        let is_here = |mark: &&Mark| (mark.cell.row.into(), mark.cell.col.into()) == (row, col);
        self.rules.side_of(self.marks.iter().find(is_here)?.seat)
    }

    pub(crate) fn play(
        &mut self,
        seat: Seat,
        row: Option<i64>,
        col: i64,
    ) -> Result<(Cell, Phase), MoveError> {
        let cell = self.check(seat, row, col)?;
        self.marks.push(Mark { seat, cell });
        self.history.push(self.marks_left);
        self.ending = self.find_ending();
        self.marks_left -= 1;
        if self.marks_left == 0 {
            self.pass_turn();
        }
        Ok((cell, self.phase()))
    }

    pub(crate) fn undo(&mut self) -> Option<Mark> {
        if self.forfeited {
            return None;
        }
        let mark = self.marks.pop()?;
        (self.turn, self.marks_left, self.ending) = (mark.seat, self.history.pop()?, None);
        if self.out.contains(&mark.seat) {
            self.pass_turn();
        }
        Some(mark)
    }

    pub(crate) fn retire(&mut self, seat: Seat) -> Phase {
        if self.ending.is_some() || !self.active_seats().any(|other| other == seat) {
            return self.phase();
        }
        self.out.push(seat);
        let had_rivals = self.sides(self.rules.seats()).len() > 1;
        self.ending = match self.sides(self.active_seats())[..] {
            [] => Some(Phase::Drawn { reason: DrawReason::Forfeit }),
            [winner] if had_rivals => {
                Some(Phase::Won { winner, reason: WinReason::Forfeit, line: None })
            }
            _ => None,
        };
        self.forfeited = self.ending.is_some();
        if self.turn == seat && !self.forfeited {
            self.pass_turn();
        }
        self.phase()
    }

    fn check(&self, seat: Seat, row: Option<i64>, col: i64) -> Result<Cell, MoveError> {
        let (rows, cols, gravity) = (self.rules.rows(), self.rules.cols(), self.rules.gravity());
        let lowest = || (0..rows.into()).rfind(|&row| self.side_at(row, col).is_none());
        let error = if self.ending.is_some() {
            MoveError::GameOver
        } else if self.rules.side_of(seat).is_none() {
            MoveError::NoSuchSeat(seat)
        } else if self.out.contains(&seat) {
            MoveError::SeatIsOut(seat)
        } else if self.rules.turns() == Turns::Strict && seat != self.turn {
            MoveError::NotYourTurn { turn: self.turn }
        } else if row.is_none() && !gravity {
            MoveError::RowMissing
        } else if row.is_some_and(|row| row < 0 || row >= rows.into()) {
            MoveError::RowOutOfBounds { rows }
        } else if col < 0 || col >= cols.into() {
            MoveError::ColOutOfBounds { cols }
        } else {
            match (row.or_else(lowest), lowest()) {
                (None, _) => MoveError::ColumnFull(col as u32),
                (Some(row), _) if self.side_at(row, col).is_some() => {
                    MoveError::Occupied(cell(row, col))
                }
                (Some(row), Some(to)) if gravity && row != to => {
                    MoveError::WouldFall { to: cell(to, col) }
                }
                (Some(row), _) => return Ok(cell(row, col)),
            }
        };
        Err(error)
    }

    /// Returns the game's ending, if any, by measuring every line of marks on the board.
    fn find_ending(&self) -> Option<Phase> {
        let needed = i64::from(self.rules.win_length());
        for (down, right) in [(0, 1), (1, 0), (1, 1), (1, -1)] {
            for mark in &self.marks {
                let winner = self.rules.side_of(mark.seat)?;
                let (row, col) = (i64::from(mark.cell.row), i64::from(mark.cell.col));
                let is_same_side =
                    |step| self.side_at(row + down * step, col + right * step) == Some(winner);
                let length = (0..).take_while(|&step| is_same_side(step)).count() as i64;
                if !is_same_side(-1)
                    && (length == needed || (length > needed && self.rules.overline()))
                {
                    let end = cell(row + down * (length - 1), col + right * (length - 1));
                    let line = Some([mark.cell, end]);
                    return Some(Phase::Won { winner, reason: WinReason::Line, line });
                }
            }
        }
        let area = u64::from(self.rules.rows()) * u64::from(self.rules.cols());
        (self.marks.len() as u64 == area).then_some(Phase::Drawn { reason: DrawReason::Full })
    }

    fn pass_turn(&mut self) {
        let later = self.active_seats().find(|&seat| seat > self.turn);
        let first = self.active_seats().next();
        self.turn = later.or(first).unwrap();
        self.marks_left = if self.marks.is_empty() { 1 } else { self.rules.marks_per_turn() };
    }

    fn active_seats(&self) -> impl Iterator<Item = Seat> {
        self.rules.seats().filter(|seat| !self.out.contains(seat))
    }

    fn sides(&self, seats: impl Iterator<Item = Seat>) -> Vec<Side> {
        let mut sides: Vec<_> = seats.filter_map(|seat| self.rules.side_of(seat)).collect();
        sides.sort_unstable();
        sides.dedup();
        sides
    }
}

fn cell(row: i64, col: i64) -> Cell {
    Cell { row: row as u32, col: col as u32 }
}
