//! The game status that the tester expects, and its comparison with the status that the server sends.

use std::fmt;

use inarow_protocol::{Cell, DrawReason, Forbidden, Phase, Seat, Side, Status, WinReason};

/// The status that the referee expects a game to have: running, won or drawn.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Verdict {
    Playing(Turn),
    /// One mark can complete several lines, and the server may report any of them.
    Won {
        winner: Side,
        lines: Vec<[Cell; 2]>,
    },
    Drawn(DrawReason),
}

/// The expected status of a running game. Fields that the game's rules do not use keep their default values.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Turn {
    pub(crate) seat: Option<Seat>,
    pub(crate) marks_left: Option<u8>,
    pub(crate) choose: bool,
    pub(crate) black: Option<Side>,
    pub(crate) forbidden: Vec<Forbidden>,
}

impl Verdict {
    /// Whether the server's `status` matches this expected status.
    pub(crate) fn allows(&self, status: &Status) -> bool {
        let is_ending =
            |phase| status.phase == phase && Turn::default().agrees_on_choice_and_bans(status);
        match *self {
            Self::Playing(ref turn) => {
                status.phase == Phase::Playing { turn: turn.seat, marks_left: turn.marks_left }
                    && turn.agrees_on_choice_and_bans(status)
            }
            Self::Won { winner, ref lines } => lines.iter().any(|&line| {
                is_ending(Phase::Won { winner, reason: WinReason::Line, line: Some(line) })
            }),
            Self::Drawn(reason) => is_ending(Phase::Drawn { reason }),
        }
    }
}

impl Turn {
    /// Whether `status` has the expected swap2 `choose` flag, black side and forbidden cells (in any order).
    fn agrees_on_choice_and_bans(&self, status: &Status) -> bool {
        (self.choose, self.black) == (status.choose, status.black)
            && self.forbidden.len() == status.forbidden.len()
            && self.forbidden.iter().all(|ban| status.forbidden.contains(ban))
    }
}

impl fmt::Display for Verdict {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Playing(turn) => turn.fmt(f),
            Self::Won { winner, lines } => {
                let lines: Vec<_> = lines.iter().map(|[a, b]| format!("{a} to {b}")).collect();
                write!(f, "a win for side {winner} from {}", lines.join(" or "))
            }
            Self::Drawn(DrawReason::Limit) => write!(f, "a draw at the limit on marks"),
            Self::Drawn(_) => write!(f, "a draw on a full board"),
        }
    }
}

impl fmt::Display for Turn {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (self.seat, self.marks_left, self.choose) {
            (None, ..) => write!(f, "any seat to move"),
            (Some(seat), None, false) => write!(f, "seat {seat} to move"),
            (Some(seat), None, true) => write!(f, "seat {seat} to choose"),
            (Some(seat), Some(marks), false) => write!(f, "seat {seat} to place {marks}"),
            (Some(seat), Some(marks), true) => write!(f, "seat {seat} to choose or place {marks}"),
        }?;
        let Some(black) = self.black else { return Ok(()) };
        let describe = |Forbidden { cell, ban }: &Forbidden| format!("{ban} at {cell}");
        let bans: Vec<_> = self.forbidden.iter().map(describe).collect();
        let bans = if bans.is_empty() { "nothing".into() } else { bans.join(" and ") };
        write!(f, ", side {black} as black, and {bans} forbidden")
    }
}
