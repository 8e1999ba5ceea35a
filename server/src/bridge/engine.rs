//! The Gomocup protocol. A point is `x,y` from 0, where x is the column.

use std::time::Duration;

use anyhow::{Context, Error, Result, anyhow, bail, ensure};
use inarow_protocol::{Cell, Rules, Side};
use tokio::time::timeout;

use super::process::{Process, Program, after};
use super::turn::{Position, Turn};
use super::warn;
use crate::league::gomocup_rule;
use crate::table::Play;

/// Some engines load a large network first.
const START_PATIENCE: Duration = Duration::from_secs(30);
/// An engine hangs if it takes twice its time, and this much more.
const TURN_PATIENCE: Duration = Duration::from_secs(3);
/// The most that `INFO` takes, which also stands for no clock.
const MAX_MS: u128 = i32::MAX as u128;

pub(super) struct Engine {
    program: Program,
    rules: Rules,
    process: Process,
    memory: Memory,
    /// True until it has shown that it does not.
    knows_swap2: bool,
}

/// What an engine has of a game.
#[derive(PartialEq)]
enum Memory {
    Blank,
    /// These marks, of which the last is its own.
    Marks(Vec<Cell>),
    /// An opening, of which engines keep different parts.
    Unknown,
    /// A question that it has not answered, and nothing but `END` may interrupt.
    Thinking,
}

impl Engine {
    pub(super) async fn start(program: &Program, rules: &Rules) -> Result<Self> {
        let rule = gomocup_rule(rules).filter(|_| rules.players() == 2 && rules.teams().is_none());
        let rule = rule.context(
            "a Gomocup engine plays only five in a row between two players, \
             with strict turns, one mark a turn and no gravity",
        )?;
        let start = match (rules.cols(), rules.rows()) {
            (cols, rows) if cols == rows => format!("START {cols}"),
            (cols, rows) => format!("RECTSTART {cols},{rows}"),
        };
        let mut process = Process::spawn(program)?;
        let answer = ask_to_start(&mut process, &start).await?;
        ensure!(after("OK", &answer).is_some(), "the engine refused `{start}`: {answer:?}");
        let whole_game = rules.clock().map_or(0, |clock| clock.initial_ms);
        process.send(&format!("INFO rule {rule}")).await;
        process.send(&format!("INFO timeout_match {whole_game}")).await;
        Ok(Self {
            program: program.clone(),
            rules: rules.clone(),
            process,
            memory: Memory::Blank,
            knows_swap2: true,
        })
    }

    /// Reads what the engine says between turns, and returns only if it dies.
    pub(super) async fn watch(&mut self) -> Error {
        loop {
            if let Err(error) = self.process.hear().await {
                return error;
            }
        }
    }

    pub(super) async fn end(mut self) {
        self.process.end().await;
    }

    /// Whether the engine is in a turn that it has not answered.
    pub(super) fn is_thinking(&self) -> bool {
        self.memory == Memory::Thinking
    }

    /// Makes the engine forget its game, by running it afresh if it knows no other way.
    pub(super) async fn restart(&mut self) -> Result<()> {
        let has_forgotten = match self.memory {
            Memory::Blank => true,
            Memory::Thinking => false,
            _ => {
                self.memory = Memory::Thinking;
                after("OK", &ask_to_start(&mut self.process, "RESTART").await?).is_some()
            }
        };
        if !has_forgotten {
            self.process.end().await;
            self.process = Self::start(&self.program, &self.rules).await?.process;
        }
        self.memory = Memory::Blank;
        Ok(())
    }

    /// Does the slow part of being ready for `position`, so that the turn's time can be reckoned after it.
    pub(super) async fn prepare(&mut self, position: &Position) -> Result<()> {
        match self.news(position) {
            Some(_) => Ok(()),
            None => self.restart().await,
        }
    }

    /// The opponent's mark, if it is all that the engine lacks.
    fn news(&self, position: &Position) -> Option<Cell> {
        let (&last, earlier) = position.cells.split_last().filter(|_| !position.is_opening)?;
        matches!(&self.memory, Memory::Marks(known) if known == earlier).then_some(last)
    }

    /// What the engine does with a turn that it has been prepared for. Nothing, if it must be asked again.
    pub(super) async fn think(&mut self, turn: &Turn, time: Duration) -> Result<Vec<Play>> {
        let position = &turn.position;
        // In the middle of a turn of swap2, too, the engine is asked for one ordinary mark.
        let is_swap2 =
            self.knows_swap2 && position.is_opening && matches!(position.cells.len(), 0 | 3 | 5);
        let left = turn.time_left().map_or(MAX_MS, |left| left.as_millis());
        let mut lines = vec![
            format!("INFO timeout_turn {}", time.as_millis().min(MAX_MS)),
            format!("INFO time_left {}", left.min(MAX_MS)),
        ];
        match self.news(position) {
            _ if is_swap2 => lines.extend(board("SWAP2BOARD", &position.cells, 1)),
            Some(cell) => lines.push(format!("TURN {}", point(cell))),
            None if position.cells.is_empty() => lines.push("BEGIN".into()),
            None => lines.extend(board("BOARD", &position.cells, position.cells.len() % 2)),
        }
        self.memory = Memory::Thinking;
        let patience = time.saturating_mul(2).saturating_add(TURN_PATIENCE);
        let answer = timeout(patience, self.ask(&lines)).await.map_err(|_| {
            anyhow!(
                "the engine hangs: it was given {time:.1?} and has not answered in {patience:.1?}"
            )
        })??;

        if is_swap2 && after("UNKNOWN", &answer).is_some() {
            warn(
                "the engine does not know swap2, so it opens with ordinary moves and chooses white",
            );
            // It may go on to refuse each line of the question, so it still counts as thinking.
            self.knows_swap2 = false;
            return Ok(Vec::new());
        }
        let mut plays = plays(&answer, is_swap2.then_some(position.cells.len()))?;
        self.memory = match plays[..] {
            [Play::Mark(cell)] => Memory::Marks([&position.cells[..], &[cell]].concat()),
            _ => Memory::Unknown,
        };
        if position.is_opening && !is_swap2 && matches!(position.cells.len(), 3 | 5) {
            plays.insert(0, Play::Choose(Side(2)));
        }
        Ok(plays)
    }

    async fn ask(&mut self, lines: &[String]) -> Result<String> {
        for line in lines {
            self.process.send(line).await;
        }
        loop {
            let answer = self.process.hear().await?;
            let Some(point) = after("SUGGEST", &answer) else { return Ok(answer) };
            self.process.send(&format!("PLAY {}", point.trim())).await;
        }
    }
}

async fn ask_to_start(process: &mut Process, line: &str) -> Result<String> {
    let answer = async {
        process.send(line).await;
        process.hear().await
    };
    let hang = |_| anyhow!("the engine hangs: it has not answered `{line}` in {START_PATIENCE:?}");
    timeout(START_PATIENCE, answer).await.map_err(hang)?
}

pub(super) fn point(Cell { row, col }: Cell) -> String {
    format!("{col},{row}")
}

/// A command that lists the marks, in which every other one from index `own` is called the engine's.
fn board(command: &str, cells: &[Cell], own: usize) -> Vec<String> {
    let mark = |(index, &cell)| format!("{},{}", point(cell), if index % 2 == own { 1 } else { 2 });
    let marks = cells.iter().enumerate().map(mark);
    [command.to_owned()].into_iter().chain(marks).chain(["DONE".to_owned()]).collect()
}

/// What an answer means. `swap2` is the number of marks, if the question was `SWAP2BOARD`.
fn plays(answer: &str, swap2: Option<usize>) -> Result<Vec<Play>> {
    if ["ERROR", "UNKNOWN"].iter().any(|word| after(word, answer).is_some()) {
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
            assert_eq!(plays(answer, swap2).unwrap(), expected);
        }
        for (answer, swap2) in [
            ("SWAP", None),
            ("-1,3", None),
            ("1,2,3", None),
            ("7,7", Some(0)),
            ("1,1 2,2", Some(5)),
        ] {
            assert!(plays(answer, swap2).unwrap_err().to_string().contains("no move"), "{answer}");
        }
    }
}
