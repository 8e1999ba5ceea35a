//! The rules of a game, after validation.

use std::collections::HashSet;
use std::ops::RangeInclusive;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::{Cell, Opening, Preset, RulesSpec, Seat, Side, TimeControl, Turns, UndoRule, Why};

const MAX_PLAYERS: u32 = 64;
const MAX_MARKS_PER_TURN: u32 = 8;
/// The board sizes allowed with renju or an opening. The SGF export format has no coordinates beyond 52.
const COMPETITION_EDGES: RangeInclusive<u32> = 5..=52;
pub(crate) const DAY_MS: u32 = 24 * 60 * 60 * 1000;
const MAX_CLOCK_MS: u32 = 7 * DAY_MS;
const MAX_TURN_MS: u32 = 14 * DAY_MS;
const MAX_AWAY_GRACE_MS: u32 = 30 * DAY_MS;

/// The validated rules of a game, with all defaults filled in.
// The examples are on `Rules::new`, because the doc comment above is copied into the JSON schema.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(try_from = "Reported")]
#[cfg_attr(feature = "schema", schemars(!try_from))]
pub struct Rules {
    rows: u32,
    cols: u32,
    players: u8,
    win_length: u32,
    turns: Turns,
    teams: Option<Arc<[Vec<Seat>]>>,
    overline: bool,
    gravity: bool,
    marks_per_turn: u8,
    undo: UndoRule,
    // The clock is behind a pointer to keep `Rules` small: every game holds a copy, and most have no clock.
    clock: Option<Arc<TimeControl>>,
    // `None` means false, and is used only without a clock. With a clock, `false` is serialised explicitly,
    // because a request that has a clock and omits this field means `true`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[cfg_attr(feature = "schema", schemars(with = "bool"))]
    wait_for_all: Option<bool>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    away_grace_ms: Option<u32>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    start: Option<Arc<Vec<Cell>>>,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    renju: bool,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    opening: Option<Opening>,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    rated: bool,
}

/// Why rules were refused.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("`{field}` {problem}")]
#[non_exhaustive]
pub struct RulesError {
    /// The field of [`RulesSpec`] at fault.
    pub field: &'static str,
    /// What is wrong, as the rest of a sentence that begins with the field's name.
    pub problem: String,
    /// The machine-readable cause.
    pub why: Why,
}

/// Returns the error that says what is wrong with one field of a game's rules.
fn fault<T>(field: &'static str, why: Why, problem: impl Into<String>) -> Result<T, RulesError> {
    Err(RulesError { field, problem: problem.into(), why })
}

/// Returns `value` if it is in `range`, or else an error that names the rules' field.
fn within(field: &'static str, value: u32, range: RangeInclusive<u32>) -> Result<u32, RulesError> {
    if range.contains(&value) {
        Ok(value)
    } else {
        fault(field, Why::OutOfRange, format!("must be from {} to {}", range.start(), range.end()))
    }
}

fn check_teams(teams: &[Vec<Seat>], players: u8) -> Result<(), RulesError> {
    if teams.iter().any(Vec::is_empty) {
        return fault("teams", Why::WrongValue, "has a team with no seats");
    }
    let mut listed = teams.concat();
    listed.sort_unstable();
    if !listed.into_iter().eq((1..=players).map(Seat)) {
        let problem = format!("must list each seat from 1 to {players} exactly once");
        return fault("teams", Why::WrongValue, problem);
    }
    Ok(())
}

fn check_clock(clock: TimeControl) -> Result<(), RulesError> {
    within("clock.initial_ms", clock.initial_ms.unwrap_or(1), 1..=MAX_CLOCK_MS)?;
    within("clock.increment_ms", clock.increment_ms, 0..=MAX_CLOCK_MS)?;
    within("clock.first_turn_ms", clock.first_turn_ms.unwrap_or(1), 1..=MAX_CLOCK_MS)?;
    within("clock.turn_ms", clock.turn_ms.unwrap_or(1), 1..=MAX_TURN_MS)?;
    if clock.initial_ms.is_none() && clock.turn_ms.map(TimeControl::per_turn) != Some(clock) {
        return fault("clock.initial_ms", Why::Missing, "is required, unless `turn_ms` is alone");
    }
    Ok(())
}

impl Rules {
    /// The maximum number of rows or columns of a board.
    pub const MAX_EDGE: u32 = 1_000_000;
    /// The most marks in a start position.
    pub const MAX_START_MARKS: usize = 400;

    /// Checks `spec`, and fills in what it leaves out.
    ///
    /// ```
    /// use inarow_protocol::{Preset, Rules, RulesSpec};
    ///
    /// let rules = Rules::new(RulesSpec::default().preset(Preset::Gomoku).size(19))?;
    /// assert_eq!((rules.rows(), rules.win_length()), (19, 5));
    /// # Ok::<(), inarow_protocol::RulesError>(())
    /// ```
    pub fn new(spec: RulesSpec) -> Result<Self, RulesError> {
        let base = spec.preset.map_or_else(Self::default, Self::from);
        let (rows, cols) = match (spec.size, spec.rows, spec.cols) {
            (Some(size), None, None) => (within("size", size, 1..=Rules::MAX_EDGE)?, size),
            (Some(_), ..) => {
                return fault("size", Why::Conflicting, "cannot be given beside `rows` or `cols`");
            }
            (None, rows, cols) => (
                within("rows", rows.unwrap_or(base.rows), 1..=Rules::MAX_EDGE)?,
                within("cols", cols.unwrap_or(base.cols), 1..=Rules::MAX_EDGE)?,
            ),
        };
        let players = spec.players.unwrap_or(base.players.into());
        let win_length = spec.win_length.unwrap_or(base.win_length);
        let marks = spec.marks_per_turn.unwrap_or(base.marks_per_turn.into());
        let rated = spec.rated.unwrap_or(base.rated);
        let is_timed = spec.clock.is_some();
        let is_slow = spec.clock.is_some_and(TimeControl::is_slow);
        let wait_for_all = !is_slow && (rated || spec.wait_for_all.unwrap_or(is_timed));
        let rules = Self {
            rows,
            cols,
            players: within("players", players, 1..=MAX_PLAYERS)? as u8,
            win_length: within("win_length", win_length, 1..=rows.max(cols))?,
            turns: spec.turns.unwrap_or(base.turns),
            teams: spec.teams.map(Arc::from),
            overline: spec.overline.unwrap_or(base.overline),
            gravity: spec.gravity.unwrap_or(base.gravity),
            marks_per_turn: within("marks_per_turn", marks, 1..=MAX_MARKS_PER_TURN)? as u8,
            undo: if rated { UndoRule::Off } else { spec.undo.unwrap_or(base.undo) },
            clock: spec.clock.map(Arc::new),
            wait_for_all: (wait_for_all || is_timed).then_some(wait_for_all),
            away_grace_ms: spec.away_grace_ms,
            start: spec.start.filter(|cells| !cells.is_empty()).map(Arc::new),
            renju: spec.renju.unwrap_or(base.renju),
            opening: spec.opening.or(base.opening),
            rated,
        };
        if let Some(teams) = &rules.teams {
            check_teams(teams, rules.players)?;
        }
        rules.clock().map_or(Ok(()), check_clock)?;
        within("away_grace_ms", rules.away_grace_ms.unwrap_or(0), 0..=MAX_AWAY_GRACE_MS)?;
        rules.check_start()?;
        rules.check_competition()?;
        rules.check_rated_game_rules()?;
        match rules.turns {
            Turns::Free if marks > 1 => {
                fault("marks_per_turn", Why::NeedsStrictTurns, "must be 1 under free turns")
            }
            Turns::Free if rules.clock.is_some() => {
                fault("clock", Why::NeedsStrictTurns, "needs strict turns")
            }
            _ => Ok(rules),
        }
    }

    /// Validates the start position. The engine checks later that its marks are legal and do not end the game.
    fn check_start(&self) -> Result<(), RulesError> {
        let Some(cells) = &self.start else { return Ok(()) };
        let mut seen = HashSet::new();
        let is_off = |cell: &&Cell| cell.row >= self.rows || cell.col >= self.cols;
        let (why, problem) = if cells.len() > Rules::MAX_START_MARKS {
            (Why::TooLong, format!("has more than {} marks", Self::MAX_START_MARKS))
        } else if self.turns != Turns::Strict {
            (Why::NeedsStrictTurns, "needs strict turns".into())
        } else if self.teams.is_some() {
            (Why::Conflicting, "cannot be given beside `teams`".into())
        } else if self.opening.is_some() {
            (Why::Conflicting, "cannot be given beside `opening`".into())
        } else if let Some(cell) = cells.iter().find(is_off) {
            (Why::OutOfRange, format!("has {cell}, which is off the board"))
        } else if let Some(cell) = cells.iter().find(|cell| !seen.insert(**cell)) {
            (Why::CellTaken, format!("has {cell} twice"))
        } else {
            return Ok(());
        };
        fault("start", why, problem)
    }

    /// Checks that rules with `renju` or an `opening` are otherwise plain two-player five in a row.
    fn check_competition(&self) -> Result<(), RulesError> {
        let field = match (self.renju, self.opening) {
            (true, _) => "renju",
            (false, Some(_)) => "opening",
            (false, None) => return Ok(()),
        };
        let fits = |edge| COMPETITION_EDGES.contains(&edge);
        let needs = [
            (self.turns == Turns::Strict, Why::NeedsStrictTurns, "strict turns"),
            (self.players == 2, Why::Conflicting, "two players"),
            (self.teams.is_none(), Why::Conflicting, "a game without teams"),
            (self.marks_per_turn == 1, Why::Conflicting, "one mark a turn"),
            (!self.gravity, Why::Conflicting, "a game without gravity"),
            (self.win_length == 5, Why::Conflicting, "a `win_length` of 5"),
            (fits(self.rows) && fits(self.cols), Why::Conflicting, "a board of 5×5 to 52×52"),
            (
                self.overline || !self.renju,
                Why::Conflicting,
                "`overline` left on: it has its own rule for them",
            ),
        ];
        match needs.into_iter().find(|(is_met, ..)| !is_met) {
            Some((_, why, need)) => fault(field, why, format!("needs {need}")),
            None => Ok(()),
        }
    }

    fn check_rated_game_rules(&self) -> Result<(), RulesError> {
        let problem = match self {
            Self { rated: false, .. } => return Ok(()),
            Self { clock: None, .. } => "needs a `clock`",
            Self { start: Some(_), .. } => "cannot be given beside `start`",
            _ if self.sides() < 2 => "needs two sides or more",
            _ => return Ok(()),
        };
        fault("rated", Why::Conflicting, problem)
    }

    /// The board's height.
    pub fn rows(&self) -> u32 {
        self.rows
    }

    /// The board's width.
    pub fn cols(&self) -> u32 {
        self.cols
    }

    /// The number of seats.
    pub fn players(&self) -> u8 {
        self.players
    }

    /// How many marks in an unbroken line win.
    pub fn win_length(&self) -> u32 {
        self.win_length
    }

    /// Whether seats take turns.
    pub fn turns(&self) -> Turns {
        self.turns
    }

    /// The groups of seats that share a mark.
    pub fn teams(&self) -> Option<&[Vec<Seat>]> {
        self.teams.as_deref()
    }

    /// Whether a line longer than the win length also wins.
    pub fn overline(&self) -> bool {
        self.overline
    }

    /// Whether a mark falls to the lowest empty cell of its column.
    pub fn gravity(&self) -> bool {
        self.gravity
    }

    /// How many marks a player places in each turn. A game's first turn is always one mark.
    pub fn marks_per_turn(&self) -> u8 {
        self.marks_per_turn
    }

    /// When moves can be undone.
    pub fn undo(&self) -> UndoRule {
        self.undo
    }

    /// The time control for each seat, if games are timed.
    pub fn clock(&self) -> Option<TimeControl> {
        self.clock.as_deref().copied()
    }

    /// Whether a game starts only once every seat is online.
    pub fn wait_for_all(&self) -> bool {
        self.wait_for_all == Some(true)
    }

    /// Whether games are slow: the clock has only `turn_ms`, of an hour or more. A slow game starts whoever is
    /// online, and nobody can be claimed for being away.
    pub fn is_slow(&self) -> bool {
        self.clock().is_some_and(TimeControl::is_slow)
    }

    /// The limit on each turn, if games are slow.
    pub fn slow_turn_ms(&self) -> Option<u32> {
        self.clock().filter(|clock| clock.is_slow())?.turn_ms
    }

    /// How long a player may be offline before others can claim the game. `None` means the server's default.
    pub fn away_grace_ms(&self) -> Option<u32> {
        self.away_grace_ms
    }

    /// The start position: the cells that the server marks, in turn order, at the start of each game.
    pub fn start(&self) -> &[Cell] {
        self.start.as_deref().map_or(&[], Vec::as_slice)
    }

    /// Whether renju rules apply: black wins only with exactly five, and some moves are forbidden to black.
    pub fn renju(&self) -> bool {
        self.renju
    }

    /// These rules with no opening procedure, so that the seats take turns from the first mark.
    #[doc(hidden)]
    #[must_use]
    pub fn without_opening(&self) -> Self {
        Self { opening: None, ..self.clone() }
    }

    /// The opening procedure, such as swap2, by which the players decide who plays which side.
    pub fn opening(&self) -> Option<Opening> {
        self.opening
    }

    /// Whether games change their players' ratings.
    pub fn rated(&self) -> bool {
        self.rated
    }

    /// The number of sides: one for each team, or one for each seat if there are no teams.
    #[doc(hidden)]
    pub fn sides(&self) -> usize {
        self.teams().map_or(self.players.into(), <[_]>::len)
    }

    /// Returns the canonical rules with all that does not concern the board, such as the clock, reset.
    #[doc(hidden)]
    #[must_use]
    pub fn on_the_board(&self) -> Self {
        let Self { undo, clock, wait_for_all, away_grace_ms, rated, .. } = Self::default();
        Self { undo, clock, wait_for_all, away_grace_ms, rated, ..self.canonical() }
    }

    /// The code for these rules in the Gomocup engine protocol and in SGF's `RU` property, if they have one.
    #[doc(hidden)]
    pub fn gomocup_rule(&self) -> Option<u8> {
        let is_five_in_a_row = self.win_length == 5
            && self.marks_per_turn == 1
            && self.turns == Turns::Strict
            && !self.gravity;
        is_five_in_a_row.then(|| if self.renju { 4 } else { u8::from(!self.overline) })
    }

    /// Every seat, in order.
    pub fn seats(&self) -> impl Iterator<Item = Seat> + Clone + use<> {
        (1..=self.players).map(Seat)
    }

    /// The side that `seat` plays for, or `None` if there is no such seat. If the rules have an
    /// [`opening`](Self::opening), the players choose sides in each game, so the actual side may differ.
    pub fn side_of(&self, seat: Seat) -> Option<Side> {
        match &self.teams {
            Some(teams) => {
                teams.iter().position(|team| team.contains(&seat)).map(|at| Side(at as u8 + 1))
            }
            None => (1..=self.players).contains(&seat.0).then_some(Side(seat.0)),
        }
    }

    /// The same rules in canonical form: teams are sorted, and dropped if each has only one seat.
    #[must_use]
    pub fn canonical(&self) -> Self {
        let shared = self.teams().filter(|teams| teams.len() < self.players.into());
        let teams = shared.map(|teams| {
            let mut teams = teams.to_vec();
            teams.iter_mut().for_each(|team| team.sort_unstable());
            teams.sort_unstable();
            teams.into()
        });
        Self { teams, ..self.clone() }
    }
}

impl Default for Rules {
    /// Tic-tac-toe.
    fn default() -> Self {
        Self {
            rows: 3,
            cols: 3,
            players: 2,
            win_length: 3,
            turns: Turns::Strict,
            teams: None,
            overline: true,
            gravity: false,
            marks_per_turn: 1,
            undo: UndoRule::Agreed,
            clock: None,
            wait_for_all: None,
            away_grace_ms: None,
            start: None,
            renju: false,
            opening: None,
            rated: false,
        }
    }
}

impl From<Preset> for Rules {
    fn from(preset: Preset) -> Self {
        let board = |rows, cols, win_length| Self { rows, cols, win_length, ..Self::default() };
        match preset {
            Preset::TicTacToe => Self::default(),
            Preset::Gomoku => board(15, 15, 5),
            Preset::GomokuExact => Self { overline: false, ..board(15, 15, 5) },
            Preset::FourInARow => Self { gravity: true, ..board(6, 7, 4) },
            Preset::Connect6 => Self { marks_per_turn: 2, ..board(19, 19, 6) },
            Preset::Renju => Self { renju: true, ..board(15, 15, 5) },
            Preset::GomokuSwap2 => {
                Self { opening: Some(Opening::Swap2), ..Preset::GomokuExact.into() }
            }
        }
    }
}

/// Deserialises rules that a server sent. `flatten` makes serde ignore fields added by a later release, which
/// [`RulesSpec`] alone would refuse as unknown.
#[derive(Deserialize)]
struct Reported {
    clock: Option<ReportedClock>,
    opening: Option<serde_json::Value>,
    #[serde(flatten)]
    spec: RulesSpec,
}

/// A time control that a server sent. Fields added by a later release are ignored.
#[derive(Deserialize)]
struct ReportedClock {
    #[serde(flatten)]
    known: TimeControl,
}

impl TryFrom<Reported> for Rules {
    type Error = RulesError;

    fn try_from(Reported { clock, opening, spec }: Reported) -> Result<Self, RulesError> {
        // An opening that this release does not know is ignored, as unknown rule fields are.
        let opening = opening.and_then(|name| serde_json::from_value(name).ok());
        // A missing `wait_for_all` means false, because releases 0.1.0 and 0.2.0 omitted it even with a clock.
        let wait_for_all = spec.wait_for_all.or(Some(false));
        let clock = clock.map(|clock| clock.known);
        Self::new(RulesSpec { clock, opening, wait_for_all, ..spec })
    }
}
