//! A game: who may move where, and how it ends.

use inarow_protocol::{
    Cell, DrawReason, Forbidden, Mark, Phase, Rules, Seat, Side, Turns, WinReason,
};

use crate::board::{Board, Placement, Stone};
use crate::error::MoveError;
use crate::renju::Referee;
use crate::roster::Roster;
use crate::swap2::Swap2;

/// One game, with undo.
///
/// Each method that changes the game has a counterpart that only computes the result:
/// [`preview`](Self::preview), [`phase_before`](Self::phase_before),
/// [`preview_retire`](Self::preview_retire) and [`preview_choose`](Self::preview_choose). A caller can
/// therefore store an outcome before it changes anything.
///
/// `Game` ignores the rules `undo`, `clock`, `wait_for_all` and `start`. The caller must enforce them.
#[derive(Clone, Debug)]
pub struct Game {
    rules: Rules,
    board: Board,
    roster: Roster,
    phase: Phase,
    opener: Seat,
    opening: Option<Swap2>,
}

/// Games are equal if they have the same rules, opener, sides, marks, dropped-out seats and phase.
impl PartialEq for Game {
    fn eq(&self, other: &Self) -> bool {
        (&self.rules, self.roster, self.phase) == (&other.rules, other.roster, other.phase)
            && (self.opener, self.opening) == (other.opener, other.opening)
            && self.board.stones_from(0).eq(other.board.stones_from(0))
    }
}

impl Game {
    /// Creates a game in which seat 1 moves first. Nothing is allocated until the first mark.
    pub fn new(rules: Rules) -> Self {
        Self::opened_by(rules, Seat(1))
    }

    /// Creates a game in which `opener` moves first. With free turns, any seat may move first.
    ///
    /// # Panics
    ///
    /// If the rules have no such seat.
    pub fn opened_by(rules: Rules, opener: Seat) -> Self {
        let roster = Roster::full(rules.players());
        assert!(roster.contains(opener), "the opener, seat {opener}, must be one of the seats");
        let opening = rules.opening().map(|_| Swap2::opened_by(opener));
        let phase = opening.and_then(|opening| opening.phase(0));
        let phase = phase.unwrap_or_else(|| new_turn(&rules, opener, 0));
        Self { board: Board::new(&rules), roster, phase, opener, opening, rules }
    }

    /// The game's rules.
    pub fn rules(&self) -> &Rules {
        &self.rules
    }

    /// The seat that has the game's first turn.
    pub fn opener(&self) -> Seat {
        self.opener
    }

    /// Whose turn it is, or how the game ended. It is never [`Phase::Waiting`].
    ///
    /// If the winning mark completed several lines, the phase reports the first in this order: row, column,
    /// down-right diagonal, down-left diagonal.
    pub fn phase(&self) -> Phase {
        self.phase
    }

    /// The side that `seat` plays in this game, or `None` if there is no such seat. In a swap2 opening, the
    /// seat that moves first has side 1 until a player chooses a side.
    pub fn side_of(&self, seat: Seat) -> Option<Side> {
        let usual = self.rules.side_of(seat)?;
        Some(self.opening.map_or(usual, |opening| opening.side_of(seat)))
    }

    /// The side that plays black: it owns the first mark, and renju's forbidden moves apply to it.
    pub fn black(&self) -> Side {
        match (self.board.stones_from(0).next(), self.opening) {
            (Some(first), _) => first.side,
            (None, Some(_)) => Swap2::side_of_mark(0),
            (None, None) => self.rules.side_of(self.opener).expect("the opener has a seat"),
        }
    }

    /// The cell and phase that a move would lead to ([`play`](Self::play)), without making the move.
    pub fn preview(
        &self,
        seat: Seat,
        row: Option<i64>,
        col: i64,
    ) -> Result<(Cell, Phase), MoveError> {
        let placement = self.check_move(seat, row, col)?;
        let no_legal_cell_left = self.rules.renju() && self.check_renju(placement.stone)?;
        Ok((placement.stone.cell, self.phase_after_move(&placement, no_legal_cell_left)))
    }

    /// Places a mark, and returns its cell and the new phase. In a game with gravity, `row` may be `None`.
    ///
    /// A refused move changes nothing.
    ///
    /// ```
    /// use inarow_engine::{Game, MoveError};
    /// use inarow_engine::protocol::{Cell, Preset, Seat};
    ///
    /// let mut game = Game::new(Preset::FourInARow.into());
    /// let (cell, phase) = game.play(Seat(1), None, 3)?;
    /// assert_eq!((cell, phase.turn()), (Cell { row: 5, col: 3 }, Some(Seat(2))));
    ///
    /// let refusal = game.play(Seat(2), Some(5), 3).unwrap_err();
    /// assert_eq!(refusal.to_string(), "row 5, column 3 is taken");
    /// # Ok::<(), MoveError>(())
    /// ```
    pub fn play(
        &mut self,
        seat: Seat,
        row: Option<i64>,
        col: i64,
    ) -> Result<(Cell, Phase), MoveError> {
        let placement = self.check_move(seat, row, col)?;
        let cell = placement.stone.cell;
        let no_legal_cell_left = self.rules.renju() && self.check_renju(placement.stone)?;
        self.phase = self.phase_after_move(&placement, no_legal_cell_left);
        self.board.push(placement);
        Ok((cell, self.phase))
    }

    /// Replays a stored move. Renju's checks are skipped, because the move passed them when it was first
    /// played. So if the game was drawn because black had no legal cell, the caller must restore that draw.
    #[doc(hidden)]
    pub fn replay(&mut self, Mark { seat, cell }: Mark) -> Result<(), MoveError> {
        let placement = self.check_move(seat, Some(cell.row.into()), cell.col.into())?;
        self.phase = self.phase_after_move(&placement, false);
        self.board.push(placement);
        Ok(())
    }

    /// Whether a swap2 opening is in progress. Its marks alternate in colour, whichever seat places them.
    pub fn is_in_opening(&self) -> bool {
        self.opening.is_some_and(|opening| opening.covers(self.mark_count()))
    }

    /// How many marks were placed during the swap2 opening. These marks cannot be undone.
    pub fn opening_marks(&self) -> usize {
        self.opening.map_or(0, |opening| opening.marks_among(self.mark_count()))
    }

    /// Whether the seat to move may [`choose`](Self::choose) a side now, in the swap2 opening.
    pub fn can_choose(&self) -> bool {
        self.phase.is_playing()
            && self.opening.is_some_and(|opening| opening.offers_choice(self.mark_count()))
    }

    /// The phase that would follow if `seat` picked `side` ([`choose`](Self::choose)). Changes nothing.
    pub fn preview_choose(&self, seat: Seat, side: Side) -> Result<Phase, MoveError> {
        self.check_side_choice(seat, side).map(|(_, phase)| phase)
    }

    /// Ends the swap2 opening by assigning `side` to `seat`, and returns the new phase. Side 2 moves next.
    ///
    /// ```
    /// use inarow_engine::Game;
    /// use inarow_engine::protocol::{Preset, Seat, Side};
    ///
    /// let mut game = Game::new(Preset::GomokuSwap2.into());
    /// for (row, col) in [(7, 7), (0, 0), (7, 8)] {
    ///     game.play(Seat(1), Some(row), col)?;
    /// }
    /// assert_eq!(game.choose(Seat(2), Side(1))?.turn(), Some(Seat(1)));
    /// assert_eq!(game.side_of(Seat(1)), Some(Side(2)));
    /// # Ok::<(), inarow_engine::MoveError>(())
    /// ```
    pub fn choose(&mut self, seat: Seat, side: Side) -> Result<Phase, MoveError> {
        let (opening, phase) = self.check_side_choice(seat, side)?;
        (self.opening, self.phase) = (Some(opening), phase);
        Ok(phase)
    }

    /// In renju, on black's turn, the cells that black may not mark, row by row.
    pub fn forbidden(&self) -> Vec<Forbidden> {
        let is_blacks_turn = |seat| self.side_of_next_mark(seat) == Some(self.black());
        match self.rules.renju() && self.phase.turn().is_some_and(is_blacks_turn) {
            true => self.renju_referee().forbidden(),
            false => Vec::new(),
        }
    }

    /// The phase after undoing mark `index`, counted from 0, and every later one.
    ///
    /// Returns `None` if the mark does not exist or is part of the opening, or if the game ended by forfeit.
    pub fn phase_before(&self, index: usize) -> Option<Phase> {
        if let Phase::Won { reason: WinReason::Forfeit, .. }
        | Phase::Drawn { reason: DrawReason::Forfeit } = self.phase
        {
            return None;
        }
        if self.opening.is_some_and(|opening| opening.covers(index)) {
            return None;
        }
        let Stone { seat, marks_left, .. } = self.board.stones_from(index).next()?;
        Some(if self.roster.contains(seat) {
            Phase::Playing { turn: seat_if_strict_turns(&self.rules, seat), marks_left }
        } else {
            self.turn_after(seat, index)
        })
    }

    /// Takes back the last mark, even one that ended the game, and returns it.
    ///
    /// The turn returns to the seat that placed the mark, or to the next seat if that seat is out.
    /// Nothing happens if the board is empty, the mark is part of the opening, or the game ended by forfeit.
    pub fn undo(&mut self) -> Option<Mark> {
        self.phase = self.phase_before(self.mark_count().checked_sub(1)?)?;
        self.board.pop().map(Stone::mark)
    }

    /// The phase that would follow if `seat` dropped out ([`retire`](Self::retire)). Changes nothing.
    pub fn preview_retire(&self, seat: Seat) -> Phase {
        if self.phase.is_over() || !self.roster.contains(seat) {
            return self.phase;
        }
        let staying = self.rules.seats().filter(|&other| other != seat && !self.is_out(other));
        let mut sides = staying.filter_map(|other| self.side_of(other));
        let Some(first) = sides.next() else {
            return Phase::Drawn { reason: DrawReason::Forfeit };
        };
        // A forfeit win needs an opponent to leave. If all seats were always on one side, play continues.
        if sides.all(|side| side == first) && self.side_of(seat) != Some(first) {
            Phase::Won { winner: first, reason: WinReason::Forfeit, line: None }
        } else if self.phase.turn() == Some(seat) {
            self.turn_after(seat, self.mark_count())
        } else {
            self.phase
        }
    }

    /// Removes a seat from the game, and returns the new phase. The seat's marks stay and its turns are
    /// skipped.
    ///
    /// If the seat was the last opponent of one remaining side, that side wins by forfeit. If no seat
    /// remains, the game is drawn. Nothing happens if the game is over or the seat is not in the game.
    ///
    /// ```
    /// use inarow_engine::Game;
    /// use inarow_engine::protocol::{Phase, Rules, RulesSpec, Seat, Side};
    ///
    /// let mut game = Game::new(Rules::new(RulesSpec::default().players(3))?);
    /// assert_eq!(game.retire(Seat(1)).turn(), Some(Seat(2)));
    /// assert!(matches!(game.retire(Seat(3)), Phase::Won { winner: Side(2), .. }));
    /// # Ok::<(), inarow_engine::protocol::RulesError>(())
    /// ```
    pub fn retire(&mut self, seat: Seat) -> Phase {
        if self.phase.is_playing() {
            self.phase = self.preview_retire(seat);
            self.roster = self.roster.without(seat);
        }
        self.phase
    }

    /// Whether `seat` has dropped out of the game, through [`retire`](Self::retire).
    pub fn is_out(&self, seat: Seat) -> bool {
        Roster::full(self.rules.players()).contains(seat) && !self.roster.contains(seat)
    }

    /// The marks on the board, oldest first.
    pub fn marks(&self) -> impl ExactSizeIterator<Item = Mark> + DoubleEndedIterator + Clone {
        self.marks_from(0)
    }

    /// Iterates over the marks from position `index` on, skipping in constant time. Empty past the end.
    pub fn marks_from(
        &self,
        index: usize,
    ) -> impl ExactSizeIterator<Item = Mark> + DoubleEndedIterator + Clone {
        self.board.stones_from(index).map(Stone::mark)
    }

    /// How many marks are on the board.
    pub fn mark_count(&self) -> usize {
        self.board.len()
    }

    /// The side that holds `cell`, or `None` if it is empty or off the board.
    pub fn side_at(&self, cell: Cell) -> Option<Side> {
        self.board.side_at(cell)
    }

    /// Where a mark dropped in `col` lands. `None` without gravity, or if the column is full or off the board.
    pub fn landing(&self, col: u32) -> Option<Cell> {
        self.board.landing(col)
    }

    /// Whether `cell` is on the board and empty and, in a game with gravity, is its column's lowest empty cell.
    pub fn is_open(&self, cell: Cell) -> bool {
        self.check_cell(Some(cell.row.into()), cell.col.into()).is_ok()
    }

    /// Whether `cell` can be marked now and marking it would win for `side`, regardless of whose turn it is.
    pub fn would_win(&self, side: Side, cell: Cell) -> bool {
        // A win depends only on the mark's side, so seat 1 is just a placeholder.
        let stone = Stone { cell, seat: Seat(1), side, marks_left: None };
        self.is_open(cell) && self.winning_line(&self.board.plan_placement(stone)).is_some()
    }

    /// Returns the bytes allocated for the board, in constant time. An undo does not free memory.
    pub fn heap_bytes(&self) -> usize {
        self.board.heap_bytes()
    }

    /// The side of a mark that `seat` would place now, or `None` if there is no such seat.
    #[doc(hidden)]
    pub fn side_of_next_mark(&self, seat: Seat) -> Option<Side> {
        let usual = self.rules.side_of(seat)?;
        Some(self.opening.map_or(usual, |_| Swap2::side_of_mark(self.mark_count())))
    }

    /// Checks that `seat` may move. Returns the side of its next mark, and how many marks remain in the turn.
    fn check_turn(&self, seat: Seat) -> Result<(Side, Option<u8>), MoveError> {
        let Phase::Playing { turn, marks_left } = self.phase else {
            return Err(MoveError::GameOver);
        };
        let side = self.side_of_next_mark(seat).ok_or(MoveError::NoSuchSeat(seat))?;
        if !self.roster.contains(seat) {
            return Err(MoveError::SeatIsOut(seat));
        }
        if let Some(turn) = turn.filter(|&turn| turn != seat) {
            return Err(MoveError::NotYourTurn { turn });
        }
        Ok((side, marks_left))
    }

    fn check_side_choice(&self, seat: Seat, side: Side) -> Result<(Swap2, Phase), MoveError> {
        self.check_turn(seat)?;
        match side {
            _ if !self.can_choose() => Err(MoveError::NoChoice),
            Side(1 | 2) => Ok(Swap2::chosen(seat, side, self.mark_count())),
            _ => Err(MoveError::NoSuchSide(side)),
        }
    }

    fn check_move(&self, seat: Seat, row: Option<i64>, col: i64) -> Result<Placement, MoveError> {
        let (side, marks_left) = self.check_turn(seat)?;
        if self.opening.is_some_and(|opening| opening.needs_choice(self.mark_count())) {
            return Err(MoveError::MustChoose);
        }
        let cell = self.check_cell(row, col)?;
        Ok(self.board.plan_placement(Stone { cell, seat, side, marks_left }))
    }

    fn check_cell(&self, row: Option<i64>, col: i64) -> Result<Cell, MoveError> {
        let (rows, cols) = (self.rules.rows(), self.rules.cols());
        let row = match row {
            Some(row) => Some(index_below(row, rows).ok_or(MoveError::RowOutOfBounds { rows })?),
            None if self.rules.gravity() => None,
            None => return Err(MoveError::RowMissing),
        };
        let col = index_below(col, cols).ok_or(MoveError::ColOutOfBounds { cols })?;
        let landing = self.landing(col);
        let Some(cell) = row.map(|row| Cell { row, col }) else {
            return landing.ok_or(MoveError::ColumnFull(col));
        };
        if self.side_at(cell).is_some() {
            return Err(MoveError::Occupied(cell));
        }
        match landing {
            Some(to) if to != cell => Err(MoveError::WouldFall { to }),
            _ => Ok(cell),
        }
    }

    #[inline]
    fn winning_line(&self, placement: &Placement) -> Option<[Cell; 2]> {
        let is_renju_black = self.rules.renju() && placement.stone.side == self.black();
        let (needed, overline) =
            (self.rules.win_length(), self.rules.overline() && !is_renju_black);
        placement.line(|run| run == needed || (overline && run > needed))
    }

    /// Refuses a black mark that renju forbids. For a white mark, returns whether black then has no legal cell.
    #[inline(never)]
    fn check_renju(&self, Stone { cell, side, .. }: Stone) -> Result<bool, MoveError> {
        let mut referee = self.renju_referee();
        if side == self.black() {
            return referee.ban(cell).map_or(Ok(false), |ban| Err(MoveError::Forbidden(ban)));
        }
        referee.place(cell, false);
        Ok(!referee.has_allowed_cell())
    }

    fn renju_referee(&self) -> Referee {
        let (mut referee, black) =
            (Referee::new(self.rules.rows(), self.rules.cols()), self.black());
        self.board.stones_from(0).for_each(|stone| referee.place(stone.cell, stone.side == black));
        referee
    }

    fn phase_after_move(&self, placement: &Placement, no_legal_cell_left: bool) -> Phase {
        let Stone { seat, side, marks_left, .. } = placement.stone;
        let line = self.winning_line(placement);
        if line.is_some() {
            Phase::Won { winner: side, reason: WinReason::Line, line }
        } else if no_legal_cell_left || self.board.empty_cells() == 1 {
            Phase::Drawn { reason: DrawReason::Full }
        } else if let Some(phase) = self.opening.and_then(|o| o.phase(self.mark_count() + 1)) {
            phase
        } else if let Some(left @ 2..) = marks_left {
            Phase::Playing { turn: Some(seat), marks_left: Some(left - 1) }
        } else {
            self.turn_after(seat, self.mark_count() + 1)
        }
    }

    /// The phase when the turn passes from `seat` to the next seat, with `marks` marks on the board.
    fn turn_after(&self, seat: Seat, marks: usize) -> Phase {
        let next = self.roster.after(seat).expect("a game not forfeited has a seat in it");
        new_turn(&self.rules, next, marks)
    }
}

/// The phase at the start of `seat`'s turn. `marks` is the number of marks on the board.
fn new_turn(rules: &Rules, seat: Seat, marks: usize) -> Phase {
    let marks_left = match rules.marks_per_turn() {
        1 => None,
        _ if marks == 0 => Some(1),
        several => Some(several),
    };
    Phase::Playing { turn: seat_if_strict_turns(rules, seat), marks_left }
}

fn seat_if_strict_turns(rules: &Rules, seat: Seat) -> Option<Seat> {
    (rules.turns() == Turns::Strict).then_some(seat)
}

fn index_below(coordinate: i64, limit: u32) -> Option<u32> {
    u32::try_from(coordinate).ok().filter(|&coordinate| coordinate < limit)
}
