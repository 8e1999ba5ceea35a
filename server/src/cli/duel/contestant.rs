//! One of a duel's two players: a built-in level or a Gomocup engine.

use std::ffi::{OsStr, OsString};
use std::path::Path;
use std::time::Instant;

use anyhow::{Context, Result};
use inarow_bridge::{Engine, Play, Position, Program, TurnTime};
use inarow_engine::Game;
use inarow_protocol::{BotLevel, Rules, Seat};
use tokio::sync::oneshot;

use crate::base::wire_name::wire_name;
use crate::bot;
use crate::table;

/// A player as the command line names it.
pub(super) enum Entry {
    Level(BotLevel),
    Engine(Program),
}

impl Entry {
    /// Reads a level's name, a file's path as it stands, or a command with a shell's quoting.
    pub(super) fn parse(text: &OsStr, is_verbose: bool) -> Result<Self> {
        let words = text.to_string_lossy();
        if let Ok(level) = serde_json::from_value(words.trim().to_lowercase().into()) {
            return Ok(Self::Level(level));
        }
        let path = Path::new(text);
        let command = match path.is_file() {
            true if path.parent() == Some(Path::new("")) => vec![Path::new(".").join(path).into()],
            true => vec![text.into()],
            false => {
                let split = shlex::split(&words).filter(|split| !split.is_empty());
                let split = split.with_context(|| {
                    format!("{words:?} is empty or has an unclosed quote, so it is no command")
                })?;
                split.into_iter().map(OsString::from).collect()
            }
        };
        Ok(Self::Engine(Program { command, is_verbose }))
    }
}

/// The names of A and B, which are told apart if they would be the same.
pub(super) fn names(entries: &[Entry; 2]) -> [String; 2] {
    let [a, b] = entries.each_ref().map(|entry| match entry {
        Entry::Level(level) => wire_name(level),
        Entry::Engine(program) => program.name(),
    });
    if a == b { [format!("{a} (A)"), format!("{b} (B)")] } else { [a, b] }
}

/// A player that is ready to play, one game at a time.
pub(super) enum Contestant {
    Level(BotLevel),
    Engine(Box<Engine>),
}

impl Contestant {
    pub(super) async fn start(entry: &Entry, rules: &Rules) -> Result<Self> {
        Ok(match entry {
            Entry::Level(level) => Self::Level(*level),
            Entry::Engine(program) => Self::Engine(Engine::start(program, rules).await?.into()),
        })
    }

    pub(super) async fn stop(self) {
        if let Self::Engine(engine) = self {
            engine.stop().await;
        }
    }

    /// Does what must precede `think` and is not charged to the clock, such as restarting an engine.
    pub(super) async fn prepare(&mut self, game: &Game) -> Result<()> {
        match self {
            Self::Level(_) => Ok(()),
            Self::Engine(engine) => engine.prepare(&position(game)).await,
        }
    }

    /// Returns what the contestant plays for `seat`, or nothing if it must be asked again.
    pub(super) async fn think(
        &mut self,
        game: &Game,
        seat: Seat,
        time: TurnTime,
    ) -> Result<Vec<Play>> {
        match self {
            Self::Level(level) => search(*level, game, seat, time).await,
            Self::Engine(engine) => Ok(engine.think(&position(game), time).await?),
        }
    }
}

fn position(game: &Game) -> Position {
    Position {
        cells: game.marks().map(|mark| mark.cell).collect(),
        is_opening: game.is_in_opening(),
    }
}

/// Runs a built-in level's search for one mark on a thread. Dropping the future ends the search.
async fn search(level: BotLevel, game: &Game, seat: Seat, time: TurnTime) -> Result<Vec<Play>> {
    let began = Instant::now();
    let Some(position) = bot::Position::of(game, seat, &mut rand::rng()) else {
        return Ok(Vec::new());
    };
    let marks = if game.is_in_opening() { 3 } else { game.rules().marks_per_turn() };
    let time = time.thinking / u32::from(marks);
    let (answer, play) = oneshot::channel();
    tokio::task::spawn_blocking(move || {
        let mut time_used = || match began.elapsed() {
            used if used < time && !answer.is_closed() => used.div_duration_f64(time),
            _ => 1.0,
        };
        let play = bot::choose(&position, level, rand::random(), &mut time_used);
        let _ = answer.send(play);
    });
    Ok(vec![match play.await.context("the search panicked")? {
        table::Play::Mark(cell) => Play::Mark(cell),
        table::Play::Choose(side) => Play::Choose(side),
    }])
}
