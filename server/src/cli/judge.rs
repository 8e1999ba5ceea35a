//! `inarow judge`: runs a JSON list of moves through one of the engine's three classic interfaces.

use std::fmt::Display;
use std::fs::File;
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, ensure};
use inarow_engine::classic::{self, TicTacToeGame, get_game_status, play_tic_tac_toe};
use inarow_protocol::Seat;
use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;

/// The size limit for the input and for the output. A small input can ask for a huge board to be printed.
const MAX_MIB: usize = 64;
const MAX_IO_BYTES: usize = MAX_MIB << 20;

/// Judge a list of moves by one of the classic interfaces
#[derive(clap::Args)]
pub(crate) struct Judge {
    /// Which interface to use
    name: GameInterface,
    /// A JSON file of up to 64 MiB; standard input if left out or `-`
    file: Option<PathBuf>,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum GameInterface {
    /// Three in a row; players may move in any order: {"k":2,"n":3,"moves":[[PLAYER,ROW,COL]]}
    GameStatus,
    /// X against O; a winning line must span the board: {"n":3,"moves":[[ROW,COL]]}
    Classic,
    /// Any players and win length:
    /// {"size":3,"players":2,"win_length":3,"calls":[["move",ROW,COL,PLAYER],["undo"],["board"]]}
    Multiplayer,
}

/// Runs `inarow judge`. Prints all the results as a JSON array, or no results if the input is invalid.
pub(crate) fn run(args: &Judge) -> Result<()> {
    let file = args.file.as_deref().filter(|path| *path != Path::new("-"));
    let results = read_and_judge_input(args.name, file).with_context(|| match file {
        Some(path) => format!("cannot judge {}", path.display()),
        None => "cannot judge standard input".to_owned(),
    })?;
    let array = [b"[", results.0.as_slice(), b"]\n"];
    match array.iter().try_for_each(|part| io::stdout().write_all(part)) {
        // A broken pipe is not an error: a reader such as `head` may stop early.
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(()),
        written => written.context("cannot write the results"),
    }
}

fn read_and_judge_input(interface: GameInterface, file: Option<&Path>) -> Result<Results> {
    let source: Box<dyn Read> = match file {
        Some(path) => Box::new(File::open(path)?),
        None => Box::new(io::stdin()),
    };
    let mut bytes = Vec::new();
    source.take(MAX_IO_BYTES as u64 + 1).read_to_end(&mut bytes)?;
    ensure!(bytes.len() <= MAX_IO_BYTES, "the input is over {MAX_MIB} MiB");
    // Decode as UTF-8, unless a byte-order mark indicates UTF-16.
    let (text, ..) = encoding_rs::UTF_8.decode(&bytes);
    ensure!(
        text.trim_start().starts_with('{'),
        "the input must be a JSON object, opening with `{{`"
    );
    match interface {
        GameInterface::GameStatus => judge_game_status(&text),
        GameInterface::Classic => judge_classic(&text),
        GameInterface::Multiplayer => judge_multiplayer(&text),
    }
}

fn judge_game_status(text: &str) -> Result<Results> {
    #[derive(Deserialize)]
    #[serde(deny_unknown_fields)]
    struct Input<'a> {
        #[serde(borrow)]
        k: &'a RawValue,
        n: &'a RawValue,
        moves: &'a RawValue,
    }
    let Input { k, n, moves } = serde_json::from_str(text)?;
    let fields @ [k, n, moves] = [("k", k), ("n", n), ("moves", moves)]
        .map(|(name, raw)| Value::from_field(text, name, raw));
    let moves = moves.map_items(|item| item.integers("[player, row, col]"))?;
    let results = get_game_status(k.count()?, n.count()?, &moves);
    Results::from_strings(results.map_err(|error| locate(error, &fields))?)
}

fn judge_classic(text: &str) -> Result<Results> {
    #[derive(Deserialize)]
    #[serde(deny_unknown_fields)]
    struct Input<'a> {
        #[serde(borrow)]
        n: &'a RawValue,
        moves: &'a RawValue,
    }
    let Input { n, moves } = serde_json::from_str(text)?;
    let fields @ [n, moves] =
        [("n", n), ("moves", moves)].map(|(name, raw)| Value::from_field(text, name, raw));
    let results =
        play_tic_tac_toe(n.count()?, &moves.map_items(|item| item.integers("[row, col]"))?);
    Results::from_strings(results.map_err(|error| locate(error, &fields))?)
}

fn judge_multiplayer(text: &str) -> Result<Results> {
    #[derive(Deserialize)]
    #[serde(deny_unknown_fields)]
    struct Input<'a> {
        #[serde(borrow)]
        size: &'a RawValue,
        players: &'a RawValue,
        win_length: &'a RawValue,
        teams: Option<&'a RawValue>,
        calls: &'a RawValue,
    }
    let Input { size, players, win_length, teams, calls } = serde_json::from_str(text)?;
    let size = Value::from_field(text, "size", size);
    let players = Value::from_field(text, "players", players);
    let win_length = Value::from_field(text, "win_length", win_length);
    let mut fields = vec![size, players, win_length];
    let (size, players, win_length) = (size.count()?, players.count()?, win_length.count()?);
    let game = match teams.map(|teams| Value::from_field(text, "teams", teams)) {
        None => TicTacToeGame::new(size, players, win_length),
        Some(teams) => {
            fields.push(teams);
            let teams = teams.map_items(|team| team.map_items(Value::parse_seat_number))?;
            TicTacToeGame::with_teams(size, players, win_length, teams)
        }
    };
    let mut game = game.map_err(|error| locate(error, &fields))?;
    let mut results = Results::default();
    for call in Value::from_field(text, "calls", calls).list_items()? {
        run_call(call, &mut game, &mut results)?;
    }
    Ok(results)
}

fn run_call(call: Value<'_>, game: &mut TicTacToeGame, results: &mut Results) -> Result<()> {
    const BAD_CALL: &str =
        r#"must be ["move", row, col, player], ["undo"], ["board"] or ["marks"]"#;
    let mut parts = call.list_items().map_err(|_| call.error_here(BAD_CALL))?;
    let name = parts.next().and_then(|name| name.parse::<String>());
    let arguments = parts.map(Value::integer).collect::<Result<Vec<_>>>()?;
    let answered = match (name.as_deref(), arguments.as_slice()) {
        (Some("move"), &[row, col, player]) => results.push(game.r#move(row, col, player)),
        (Some("undo"), []) => results.push(game.undo()),
        (Some("board"), []) => {
            game.get_board_state().map_err(Into::into).and_then(|rows| results.push(rows))
        }
        (Some("marks"), []) => {
            let marks = game.marks().map(|(cell, side)| (side, cell.row, cell.col));
            results.push(marks.collect::<Vec<_>>())
        }
        _ => return Err(call.error_here(BAD_CALL)),
    };
    answered.map_err(|error| call.error_here(format_args!("cannot be answered: {error}")))
}

/// Adds to `error` the line and column of the input field or move that caused the error.
fn locate(error: classic::Error, fields: &[Value<'_>]) -> anyhow::Error {
    let field = |name| fields.iter().copied().find(|value| value.field == name);
    let located = match &error {
        classic::Error::Argument { name, problem } => field(*name).zip(Some(problem)),
        classic::Error::Move { index, problem } => {
            field("moves").and_then(|moves| moves.list_items().ok()?.nth(*index)).zip(Some(problem))
        }
        _ => None,
    };
    located.map(|(value, problem)| value.error_here(problem)).unwrap_or_else(|| error.into())
}

/// A JSON value with its location in the input, so that errors found after parsing can point to it.
#[derive(Clone, Copy)]
struct Value<'a> {
    input: &'a str,
    /// The value's JSON text. It must be a slice of `input`, because its address gives the error position.
    json: &'a str,
    field: &'static str,
    /// If the field is a list, the index of the item that holds this value.
    index: Option<usize>,
}

impl<'a> Value<'a> {
    fn from_field(input: &'a str, field: &'static str, raw: &'a RawValue) -> Self {
        Self { input, json: raw.get(), field, index: None }
    }

    fn error_here(self, problem: impl Display) -> anyhow::Error {
        let before = &self.input[..self.json.as_ptr().addr() - self.input.as_ptr().addr()];
        let line = before.split('\n').count();
        let column = before.chars().rev().take_while(|&c| c != '\n').count() + 1;
        let index = self.index.map(|index| format!("[{index}]")).unwrap_or_default();
        anyhow!("line {line}, column {column}: `{}{index}` {problem}", self.field)
    }

    fn parse<T: Deserialize<'a>>(self) -> Option<T> {
        serde_json::from_str(self.json).ok()
    }

    fn list_items(self) -> Result<impl Iterator<Item = Self>> {
        let items: Vec<&RawValue> =
            self.parse().ok_or_else(|| self.error_here("must be a list"))?;
        let item = move |(index, raw): (usize, &'a RawValue)| Self {
            json: raw.get(),
            index: self.index.or(Some(index)),
            ..self
        };
        Ok(items.into_iter().enumerate().map(item))
    }

    fn map_items<T>(self, read: impl Fn(Self) -> Result<T>) -> Result<Vec<T>> {
        self.list_items()?.map(read).collect()
    }

    /// Parses a whole number, such as `2` or `2.0`. A number outside the range of `i64` is clamped.
    fn integer(self) -> Result<i64> {
        let whole = || self.json.parse().ok().filter(|number: &f64| number.trunc() == *number);
        let integer = self.json.parse().ok().or_else(|| whole().map(|number| number as i64));
        integer.ok_or_else(|| self.error_here("needs a whole number here"))
    }

    fn integers<const N: usize>(self, shape: &str) -> Result<[i64; N]> {
        let integers = self.map_items(Self::integer)?;
        integers.try_into().map_err(|_| self.error_here(format_args!("must be {shape}")))
    }

    /// Clamps the number to a `u32`, so that a range error comes from the engine and states the real limits.
    fn count(self) -> Result<u32> {
        Ok(self.integer()?.clamp(0, u32::MAX.into()) as u32)
    }

    fn parse_seat_number(self) -> Result<Seat> {
        Ok(Seat(self.integer()?.clamp(0, u8::MAX.into()) as u8))
    }
}

/// The items of the output's JSON array, encoded one at a time so that the output's size can be limited.
#[derive(Default)]
struct Results(Vec<u8>);

impl Results {
    fn from_strings(words: Vec<impl Display>) -> Result<Self> {
        let mut results = Self::default();
        words.iter().try_for_each(|word| results.push(format_args!("{word}")))?;
        Ok(results)
    }

    fn push(&mut self, result: impl Serialize) -> Result<()> {
        if !self.0.is_empty() {
            self.0.push(b',');
        }
        serde_json::to_writer(&mut self.0, &result)?;
        ensure!(self.0.len() < MAX_IO_BYTES, "the results are over {MAX_MIB} MiB");
        Ok(())
    }
}
