//! As much of a room as an engine's seat needs.

use std::time::Duration;

use inarow_protocol::{
    Cell, DrawReason, Event, Mark, Offer, OfferKind, Phase, RetireReason, RoomCode, RoomEvent,
    Seat, Seq, Side, State, WinReason,
};
use tokio::time::Instant;

use super::turn::{Position, Turn};

#[derive(Clone)]
pub(super) struct View {
    pub(super) room: RoomCode,
    pub(super) seat: Seat,
    pub(super) seq: Seq,
    /// Only its game, marks, status and offer are kept current.
    state: Box<State>,
    /// When the status arrived.
    heard_at: Instant,
    side: Option<Side>,
    /// Why a seat went out of the latest game, if one did.
    forfeit: Option<RetireReason>,
    /// Whether a game has been running since the seat was taken.
    pub(super) has_played: bool,
}

impl View {
    pub(super) fn new(room: RoomCode, seat: Seat, seq: Seq, state: Box<State>) -> Self {
        let own = state.lineup.iter().find(|entry| entry.seat == seat);
        let side = own.map(|entry| entry.side).or(state.rules.side_of(seat));
        let forfeit = state.lineup.iter().find_map(|entry| entry.retired);
        let has_played = state.status.phase.is_playing();
        Self { room, seat, seq, state, heard_at: Instant::now(), side, forfeit, has_played }
    }

    pub(super) fn add_marks(&mut self, marks: Vec<Mark>) {
        self.state.moves.extend(marks);
    }

    pub(super) fn apply(&mut self, RoomEvent { event, seq, .. }: RoomEvent) {
        let state = &mut self.state;
        self.seq = seq;
        if let Some(status) = event.status() {
            (state.status, state.offer, self.heard_at) = (status.clone(), None, Instant::now());
        }
        if let Event::Started { sides: Some(sides), .. } | Event::Chose { sides, .. } =
            event.clone()
        {
            self.side = state
                .rules
                .seats()
                .zip(sides)
                .find(|(seat, _)| *seat == self.seat)
                .map(|(_, side)| side);
        }
        match event {
            Event::Started { game, .. } => {
                self.has_played = true;
                (state.game, state.moves, state.move_count, self.forfeit) =
                    (game, Vec::new(), 0, None);
            }
            Event::Moved { seat, row, col, .. } => {
                state.moves.push(Mark { seat, cell: Cell { row, col } });
                state.move_count += 1;
            }
            Event::Undone { count, .. } => {
                state.move_count = state.move_count.saturating_sub(count);
                state.moves.truncate(state.move_count);
            }
            Event::Retired { reason, .. } => self.forfeit = Some(reason),
            Event::Offered { seat, what, .. } => state.offer = Some(Offer::new(what, seat)),
            Event::Declined { .. } | Event::Seated { .. } | Event::Unseated { .. } => {
                state.offer = None
            }
            _ => {}
        }
    }

    /// The number of the latest game; 0 before the first.
    pub(super) fn game(&self) -> u32 {
        self.state.game
    }

    /// Whether the latest game has ended, with a rematch possible.
    pub(super) fn is_between_games(&self) -> bool {
        self.is_over() && !self.state.hosted
    }

    pub(super) fn is_over(&self) -> bool {
        matches!(self.state.status.phase, Phase::Won { .. } | Phase::Drawn { .. })
    }

    /// What the opponent has offered.
    pub(super) fn offer(&self) -> Option<OfferKind> {
        self.state
            .offer
            .as_ref()
            .filter(|offer| !offer.seats.contains(&self.seat))
            .map(|offer| offer.what)
    }

    /// The turn, if it is this seat's and all the marks before it have arrived.
    pub(super) fn turn(&self) -> Option<Turn> {
        let State { rules, status, moves, move_count, .. } = &*self.state;
        let Phase::Playing { turn, marks_left } = status.phase else { return None };
        if turn != Some(self.seat) || moves.len() < rules.start().len().max(*move_count) {
            return None;
        }
        let cells = moves.iter().map(|mark| mark.cell).collect();
        let left = |ms| Duration::from_millis(ms).saturating_sub(self.heard_at.elapsed());
        let clocks = rules.seats().zip(status.clocks_ms.iter().flatten());
        Some(Turn {
            position: Position { cells, is_opening: status.choose || marks_left.is_some() },
            clock: clocks.filter(|(seat, _)| *seat == self.seat).map(|(_, &ms)| left(ms)).last(),
            limit: status.turn_ms.map(left),
            increment: Duration::from_millis(
                rules.clock().map_or(0, |clock| clock.increment_ms.into()),
            ),
        })
    }

    pub(super) fn has_lost_on_time(&self) -> bool {
        !self.has_won() && self.forfeit == Some(RetireReason::Timeout)
    }

    fn has_won(&self) -> bool {
        matches!(self.state.status.phase, Phase::Won { winner, .. } if Some(winner) == self.side)
    }

    /// How the game ended for this seat.
    pub(super) fn result(&self) -> String {
        let verdict = if self.has_won() { "won" } else { "lost" };
        let (verdict, how) = match (self.state.status.phase, self.forfeit) {
            (Phase::Won { reason: WinReason::Line, .. }, _) => (verdict, " by five in a row"),
            (Phase::Won { .. }, Some(RetireReason::Resigned)) => (verdict, " by resignation"),
            (Phase::Won { .. }, Some(RetireReason::Timeout)) => (verdict, " on time"),
            (Phase::Won { .. }, _) => (verdict, " by forfeit"),
            (Phase::Drawn { reason: DrawReason::Aborted }, _) => ("aborted", ""),
            _ => ("drawn", ""),
        };
        format!("{verdict}{how} after {} marks", self.state.move_count)
    }
}
