//! Speaks the Gomocup protocol to an engine. A cell is written as `column,row`, both counted from 0.

use std::time::Duration;

use anyhow::{Context, Error, Result, anyhow, bail, ensure};
use inarow_protocol::{Cell, Rules, Side};
use tokio::time::timeout;

use crate::process::{Process, Program, has_keyword};
use crate::turn::{Play, Position, TimeLimits};

/// The timeout is long, because some engines load a large neural network when they start.
const START_TIMEOUT: Duration = Duration::from_secs(30);
/// An engine is treated as hung if it has not answered in twice its thinking time plus this duration.
const TURN_GRACE: Duration = Duration::from_secs(3);
/// The largest number of milliseconds that an `INFO` command accepts. As `time_left`, it means "no clock".
const MAX_MS: u128 = i32::MAX as u128;

/// A running Gomocup engine (an external program that plays gomoku), and what it knows of the game.
pub(crate) struct Engine {
    program: Program,
    rules: Rules,
    process: Process,
    state: EngineState,
    /// Whether the engine is assumed to support swap2. Becomes false if it answers `SWAP2BOARD` with `UNKNOWN`.
    knows_swap2: bool,
}

/// What the engine knows of the game.
#[derive(PartialEq)]
enum EngineState {
    Empty,
    /// The engine's board has exactly these marks, and the engine itself played the last one.
    Marks(Vec<Cell>),
    /// The engine's board is unknown after a swap2 answer, because engines differ in which marks they remember.
    Unknown,
    /// The engine has yet to answer a command, and only `END` may interrupt it.
    Thinking,
}

impl Engine {
    pub(crate) async fn start(program: &Program, rules: &Rules) -> Result<Self> {
        let rule = rules.gomocup_rule().filter(|_| rules.players() == 2 && rules.teams().is_none());
        let rule = rule.context(
            "a Gomocup engine plays only five in a row between two players, \
             with strict turns, one mark a turn and no gravity",
        )?;
        let start = match (rules.cols(), rules.rows()) {
            (cols, rows) if cols == rows => format!("START {cols}"),
            (cols, rows) => format!("RECTSTART {cols},{rows}"),
        };
        let mut process = Process::spawn(program)?;
        let answer = send_start_command(&mut process, &start).await?;
        ensure!(has_keyword(&["OK"], &answer), "the engine refused `{start}`: {answer:?}");
        let match_ms = rules.clock().and_then(|clock| clock.initial_ms).unwrap_or(0);
        process.send(&format!("INFO rule {rule}")).await;
        process.send(&format!("INFO timeout_match {match_ms}")).await;
        Ok(Self {
            program: program.clone(),
            rules: rules.clone(),
            process,
            state: EngineState::Empty,
            knows_swap2: true,
        })
    }

    /// Discards the engine's output between turns, and returns only if the engine dies.
    pub(crate) async fn wait_for_crash(&mut self) -> Error {
        loop {
            if let Err(error) = self.process.read_line().await {
                return error;
            }
        }
    }

    pub(crate) async fn stop(mut self) {
        self.process.stop().await;
    }

    /// Whether the bridge has sent the engine a command and not yet received the answer.
    pub(crate) fn is_thinking(&self) -> bool {
        self.state == EngineState::Thinking
    }

    /// Clears the engine's board. Sends `RESTART`, or starts a new process if the engine is busy or refuses.
    pub(crate) async fn restart(&mut self) -> Result<()> {
        let has_forgotten = match self.state {
            EngineState::Empty => true,
            EngineState::Thinking => false,
            _ => {
                self.state = EngineState::Thinking;
                has_keyword(&["OK"], &send_start_command(&mut self.process, "RESTART").await?)
            }
        };
        if !has_forgotten {
            self.process.stop().await;
            self.process = Self::start(&self.program, &self.rules).await?.process;
        }
        self.state = EngineState::Empty;
        Ok(())
    }

    /// Clears the engine's board, unless the engine needs only the last move to reach `position`.
    pub(crate) async fn prepare(&mut self, position: &Position) -> Result<()> {
        match self.only_new_mark(position) {
            Some(_) => Ok(()),
            None => self.restart().await,
        }
    }

    /// Returns the last mark of `position`, if that is the only mark missing from the engine's board.
    fn only_new_mark(&self, position: &Position) -> Option<Cell> {
        let (&last, earlier) = position.cells.split_last().filter(|_| !position.is_opening)?;
        matches!(&self.state, EngineState::Marks(known) if known == earlier).then_some(last)
    }

    /// Asks the engine for its move, after `prepare`. Returns nothing if the engine must be asked again.
    pub(crate) async fn think(
        &mut self,
        position: &Position,
        limits: &TimeLimits,
    ) -> Result<Vec<Play>> {
        let time = limits.thinking_time(self.program.turn_time);
        // `SWAP2BOARD` is valid only at the start of a swap2 turn. Mid-turn, ask for an ordinary move instead.
        let is_swap2 =
            self.knows_swap2 && position.is_opening && matches!(position.cells.len(), 0 | 3 | 5);
        let left = limits.time_left().map_or(MAX_MS, |left| left.as_millis());
        let mut lines = vec![
            format!("INFO timeout_turn {}", time.as_millis().min(MAX_MS)),
            format!("INFO time_left {}", left.min(MAX_MS)),
        ];
        match self.only_new_mark(position) {
            _ if is_swap2 => lines.extend(board_command("SWAP2BOARD", &position.cells, 1)),
            Some(cell) => lines.push(format!("TURN {}", format_point(cell))),
            None if position.cells.is_empty() => lines.push("BEGIN".into()),
            None => lines.extend(board_command("BOARD", &position.cells, position.cells.len() % 2)),
        }
        self.state = EngineState::Thinking;
        let limit = time.saturating_mul(2).saturating_add(TURN_GRACE);
        let answer = timeout(limit, self.process.ask(&lines)).await.map_err(|_| {
            anyhow!("the engine hangs: it was given {time:.1?} and has not answered in {limit:.1?}")
        })??;

        if is_swap2 && has_keyword(&["UNKNOWN"], &answer) {
            tracing::warn!(
                "the engine does not know swap2, so it opens with ordinary moves and chooses white",
            );
            // Leave the state as `Thinking` to force a restart, because the engine may print more `UNKNOWN` lines.
            self.knows_swap2 = false;
            return Ok(Vec::new());
        }
        let mut plays = parse_answer(&answer, is_swap2.then_some(position.cells.len()))?;
        self.state = match plays[..] {
            [Play::Mark(cell)] => EngineState::Marks([&position.cells[..], &[cell]].concat()),
            _ => EngineState::Unknown,
        };
        if position.is_opening && !is_swap2 && matches!(position.cells.len(), 3 | 5) {
            plays.insert(0, Play::Choose(Side(2)));
        }
        Ok(plays)
    }
}

async fn send_start_command(process: &mut Process, line: &str) -> Result<String> {
    let hung = |_| anyhow!("the engine hangs: it has not answered `{line}` in {START_TIMEOUT:?}");
    timeout(START_TIMEOUT, process.ask(&[line])).await.map_err(hung)?
}

/// Formats a cell as the Gomocup protocol writes it: `column,row`.
pub(crate) fn format_point(Cell { row, col }: Cell) -> String {
    format!("{col},{row}")
}

/// Builds a command that lists the board's marks. Every second mark, from index `own`, is the engine's.
fn board_command(command: &str, cells: &[Cell], own: usize) -> Vec<String> {
    let mark =
        |(index, &cell)| format!("{},{}", format_point(cell), if index % 2 == own { 1 } else { 2 });
    let marks = cells.iter().enumerate().map(mark);
    [command.to_owned()].into_iter().chain(marks).chain(["DONE".to_owned()]).collect()
}

/// Parses the engine's answer. If the command was `SWAP2BOARD`, `swap2` is the number of marks on the board.
fn parse_answer(answer: &str, swap2: Option<usize>) -> Result<Vec<Play>> {
    if has_keyword(&["ERROR", "UNKNOWN"], answer) {
        let what = if swap2.is_some() { "swap2" } else { "its turn" };
        bail!("the engine refused to play {what}: {answer:?}");
    }
    let numbers = answer.split([',', ' ', '\t']).filter(|word| !word.is_empty()).map(str::parse);
    let numbers: Vec<u32> = numbers.collect::<Result<_, _>>().unwrap_or_default();
    let (points, odd) = numbers.as_chunks();
    let marks = Vec::from_iter(points.iter().map(|&[col, row]| Play::Mark(Cell { row, col })));
    match (swap2, &marks[..], odd) {
        (Some(3 | 5), ..) if answer.eq_ignore_ascii_case("SWAP") => Ok(vec![Play::Choose(Side(1))]),
        (Some(3 | 5), &[mark], []) => Ok(vec![Play::Choose(Side(2)), mark]),
        (None, [_], []) | (Some(0), [_, _, _], []) | (Some(3), [_, _], []) => Ok(marks),
        _ => bail!("the engine answered {answer:?}, which is no move for this turn"),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_answer_is_read_for_the_question_asked() {
        let mark = |col, row| Play::Mark(Cell { row, col });
        for (answer, swap2, expected) in [
            ("8, 2", None, vec![mark(8, 2)]),
            ("7,7 8,7  9,9", Some(0), vec![mark(7, 7), mark(8, 7), mark(9, 9)]),
            ("swap", Some(3), vec![Play::Choose(Side(1))]),
            ("8,8 8,6", Some(3), vec![mark(8, 8), mark(8, 6)]),
            ("6,8", Some(5), vec![Play::Choose(Side(2)), mark(6, 8)]),
        ] {
            assert_eq!(parse_answer(answer, swap2).unwrap(), expected);
        }
        for (answer, swap2) in [
            ("SWAP", None),
            ("-1,3", None),
            ("1,2,3", None),
            ("7,7", Some(0)),
            ("1,1 2,2", Some(5)),
        ] {
            assert!(
                parse_answer(answer, swap2).unwrap_err().to_string().contains("no move"),
                "{answer}"
            );
        }
    }
}
