//! `inarow bridge`: its flags, and what they ask for.

use std::ffi::OsString;
use std::num::NonZeroU32;
use std::time::Duration;

use anyhow::{Context, Result, bail};
use inarow_protocol::{Request, RoomCode, RulesSpec, Token, TournamentId};
use serde_json::{Value, json};

use super::signal::stop_signal;
use crate::bridge::{Address, Player, Program, Server};

const EXAMPLES: &str = "\
Examples:
  inarow bridge http://127.0.0.1:8080 --room 7KQ2M9XD4T -- ./pbrain-engine
  inarow bridge https://games.example --match renju --games 10 -- ./pbrain-engine";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Bridge {
    /// The server, such as http://127.0.0.1:8080, or the link of a room or a tournament
    url: String,

    /// Take a seat in this room
    #[arg(long, value_name = "CODE", group = "place")]
    room: Option<RoomCode>,

    /// Play whoever asks for these rules: a preset's name, or rules in JSON
    #[arg(long = "match", value_name = "RULES", group = "place", value_parser = rules,
          num_args = 0..=1, default_missing_value = "gomoku")]
    rules: Option<Box<RulesSpec>>,

    /// Enter this tournament and play all its rounds; it needs a credential
    #[arg(long, value_name = "ID", group = "place", conflicts_with_all = ["games", "token"])]
    tournament: Option<TournamentId>,

    /// In the room, take this token's seat
    #[arg(long, env = "INAROW_TOKEN", hide_env_values = true, conflicts_with = "rules")]
    token: Option<String>,

    /// How many games to play
    #[arg(long, value_name = "N", default_value = "1")]
    games: NonZeroU32,

    /// Play as this guest or site's user
    #[arg(long, env = "INAROW_CREDENTIAL", hide_env_values = true)]
    credential: Option<String>,

    /// The name that others see [default: the engine's file name]
    #[arg(long)]
    name: Option<String>,

    /// The longest that the engine may think in one turn; a clock can make it less
    #[arg(long, value_name = "TIME", default_value = "5s", value_parser = humantime::parse_duration)]
    turn_time: Duration,

    /// Show every line to and from the engine
    #[arg(long, short)]
    verbose: bool,

    /// The engine and its arguments
    #[arg(last = true, required = true)]
    command: Vec<OsString>,
}

/// Reads rules as the server would, so that a mistake gets the same words.
fn rules(text: &str) -> Result<Box<RulesSpec>> {
    let rules: Value = match text.trim() {
        text if text.starts_with('{') => serde_json::from_str(text)?,
        preset => json!({"preset": preset.to_lowercase().replace([' ', '_'], "-")}),
    };
    match Request::parse(&json!({"type": "match", "rules": rules}).to_string()).body? {
        Request::Match { rules, .. } => Ok(rules.unwrap_or_default()),
        _ => unreachable!("a match is read as a match"),
    }
}

#[tokio::main(flavor = "current_thread")]
pub(crate) async fn run(args: Bridge) -> Result<()> {
    let stop = stop_signal()?;
    tokio::select! {
        outcome = play(args) => outcome,
        () = stop => bail!("stopped before the end"),
    }
}

async fn play(args: Bridge) -> Result<()> {
    let secret = |text: String| Token(text.trim().to_owned());
    let Address { base, room, token, tournament } = args.url.parse()?;
    let program = Program { command: args.command, is_verbose: args.verbose };
    let player = Player {
        server: Server::new(base, args.credential.map(secret)),
        name: args.name.unwrap_or_else(|| program.name()),
        program,
        turn_time: args.turn_time,
    };
    if let Some(rules) = args.rules {
        return player.play_matches(*rules, args.games.get()).await;
    }
    if let Some(id) = args.tournament.or(tournament).filter(|_| args.room.is_none()) {
        return player.play_tournament(id).await;
    }
    let room =
        args.room.or(room).context("say where to play: `--room`, `--match` or `--tournament`")?;
    player.play_room(room, args.token.map(secret).or(token), args.games.get()).await
}
