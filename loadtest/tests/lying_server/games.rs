//! The games that the mock server can play. Each is so small that it needs almost no rule logic.

use serde_json::{Value, json};

pub(crate) trait Game: Send {
    /// Returns the `started` event, followed by the `moved` events of any start position.
    fn start(&self) -> Vec<Value>;

    /// Handles a `move` or `choose` request. Returns the resulting event, or an error code.
    fn play(&mut self, seat: usize, request: &Value) -> Result<Value, &'static str>;
}

pub(crate) fn for_rules(rules: &Value) -> Box<dyn Game> {
    match rules["preset"].as_str() {
        Some("renju") => Box::new(RenjuEnding),
        Some("gomoku-swap2") => Box::new(Swap2 { marks: Vec::new(), sides: None }),
        _ => Box::new(TwoCells { cells: [None; 2], has_turns: rules["turns"] != "free" }),
    }
}

fn moved(seat: usize, (row, col): (usize, usize), status: Value) -> Value {
    json!({"type": "moved", "seat": seat, "row": row, "col": col, "status": status})
}

fn full() -> Value {
    json!({"state": "drawn", "reason": "full"})
}

fn number(field: &Value) -> usize {
    field.as_u64().unwrap() as usize
}

/// A board of one row and two columns.
struct TwoCells {
    cells: [Option<usize>; 2],
    has_turns: bool,
}

impl TwoCells {
    fn playing(&self, turn: usize) -> Value {
        json!({"state": "playing", "turn": self.has_turns.then_some(turn)})
    }
}

impl Game for TwoCells {
    fn start(&self) -> Vec<Value> {
        vec![json!({"type": "started", "status": self.playing(1)})]
    }

    fn play(&mut self, seat: usize, request: &Value) -> Result<Value, &'static str> {
        let col = number(&request["col"]);
        if self.cells[col].is_some() {
            return Err(if self.cells.contains(&None) { "occupied" } else { "game_over" });
        }
        self.cells[col] = Some(seat);
        let status = match self.cells {
            [None, _] | [_, None] => self.playing(2),
            [left, right] if left != right => full(),
            _ => {
                json!({"state": "won", "winner": seat, "reason": "line", "line": [[0, 0], [0, 1]]})
            }
        };
        Ok(moved(seat, (0, col), status))
    }
}

/// A renju game with two empty cells. Black is banned from one of them, so each player has only one legal move.
pub(crate) struct RenjuEnding;

impl RenjuEnding {
    const PICTURE: [&str; 5] = ["XXX.XX", "OOXOOX", "XXOOXO", "OOXXOO", "XOOXO."];

    pub(crate) fn rules() -> Value {
        json!({"preset": "renju", "rows": 5, "cols": 6, "start": Self::cells()})
    }

    fn cells() -> Vec<(usize, usize)> {
        let picture = Self::PICTURE.concat();
        let cells_of = |colour| picture.match_indices(colour).map(|(at, _)| (at / 6, at % 6));
        cells_of('X').zip(cells_of('O')).flat_map(<[_; 2]>::from).collect()
    }

    fn playing(turn: usize) -> Value {
        json!({"state": "playing", "turn": turn, "black": 1})
    }
}

impl Game for RenjuEnding {
    fn start(&self) -> Vec<Value> {
        let mut events = vec![json!({"type": "started", "status": Self::playing(1)})];
        let marks = [1, 2].into_iter().cycle().zip(Self::cells());
        events.extend(marks.map(|(seat, cell)| moved(seat, cell, Self::playing(3 - seat))));
        events.last_mut().unwrap()["status"]["forbidden"] = json!([[0, 3, "overline"]]);
        events
    }

    fn play(&mut self, seat: usize, request: &Value) -> Result<Value, &'static str> {
        match (seat, (number(&request["row"]), number(&request["col"]))) {
            (1, cell @ (4, 5)) => Ok(moved(1, cell, Self::playing(2))),
            (2, cell @ (0, 3)) => Ok(moved(2, cell, full())),
            _ => Err("forbidden"),
        }
    }
}

/// A swap2 game on a 5×5 board, where only a whole row, column or diagonal can win.
struct Swap2 {
    marks: Vec<(usize, usize)>,
    /// The sides of seats 1 and 2, or `None` until they are chosen.
    sides: Option<[usize; 2]>,
}

impl Swap2 {
    fn status(&self) -> Value {
        let side_at = |cell| Some(self.marks.iter().position(|&mark| mark == cell)? % 2 + 1);
        let straight = (0..5).flat_map(|at| [[(at, 0), (at, 4)], [(0, at), (4, at)]]);
        for line @ [from, to] in straight.chain([[(0, 0), (4, 4)], [(0, 4), (4, 0)]]) {
            let cell = |step| {
                ((from.0 * (4 - step) + to.0 * step) / 4, (from.1 * (4 - step) + to.1 * step) / 4)
            };
            if side_at(from).is_some() && (1..5).all(|step| side_at(cell(step)) == side_at(from)) {
                let winner = side_at(from);
                return json!({"state": "won", "winner": winner, "reason": "line", "line": line});
            }
        }
        match (self.sides, self.marks.len()) {
            (_, 25) => full(),
            (Some(sides), marks) => json!({"state": "playing", "turn": sides[marks % 2]}),
            (None, marks @ 0..3) => json!({"state": "playing", "turn": 1, "marks_left": 3 - marks}),
            (None, 3) => json!({"state": "playing", "turn": 2, "marks_left": 2, "choose": true}),
            (None, 4) => json!({"state": "playing", "turn": 2, "marks_left": 1}),
            (None, _) => json!({"state": "playing", "turn": 1, "choose": true}),
        }
    }
}

impl Game for Swap2 {
    fn start(&self) -> Vec<Value> {
        vec![json!({"type": "started", "sides": [1, 2], "status": self.status()})]
    }

    fn play(&mut self, seat: usize, request: &Value) -> Result<Value, &'static str> {
        if request["type"] == "choose" {
            let sides = if request["side"] == seat { [1, 2] } else { [2, 1] };
            self.sides = Some(sides);
            return Ok(
                json!({"type": "chose", "seat": seat, "sides": sides, "status": self.status()}),
            );
        }
        let (cell, side) =
            ((number(&request["row"]), number(&request["col"])), self.marks.len() % 2 + 1);
        self.marks.push(cell);
        let mut event = moved(seat, cell, self.status());
        event["side"] = json!(side);
        Ok(event)
    }
}
