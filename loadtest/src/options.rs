//! The command line.

use std::fmt;
use std::num::{NonZeroU32, NonZeroU64};
use std::path::PathBuf;
use std::str::FromStr;
use std::time::Duration;

use anyhow::{Result, ensure};
use clap::{Parser, ValueEnum};
use inarow_client::{Address, parse_rules};
use inarow_protocol::{BotLevel, Rules, RulesSpec};
use serde::Serialize;
use serde_json::json;

const MAX_TIME: Duration = Duration::from_hours(30 * 24);
const AFTER_HELP: &str = "\
Examples:
  inarow-loadtest http://127.0.0.1:8080 --rooms 500
  inarow-loadtest http://127.0.0.1:8080 --rate 1000 --max-p99 20ms --html report.html
  inarow-loadtest wss://a.example wss://b.example --scenario churn --ramp-up 5s
  inarow-loadtest http://127.0.0.1:8080 --rooms 2000 --step 1000 --max-p99 50ms
  inarow-loadtest wss://a.example wss://b.example --rate 100 --duration 5m --ride-faults

Exit status:
  0    Every check held and every threshold was met
  1    A wrong message, a lost event, a refusal, a time-out or a failed connection
  2    A wrong command line
  3    Every check held, but a threshold was missed
  130  Interrupted";

/// Plays whole games against an inarow server, checks every result, and reports rate and latency.
///
/// Start the server with `--limits off`, or its limits for one address are what you measure.
#[derive(Parser)]
#[command(version, after_help = AFTER_HELP, max_term_width = 100)]
pub(crate) struct Options {
    /// The server, as an http, https, ws or wss address; with several, each room is spread over them
    #[arg(value_name = "URL", required = true)]
    pub(crate) urls: Vec<Address>,

    /// Trust the certificates in this PEM file, in place of the system's
    #[arg(long, value_name = "FILE")]
    pub(crate) ca_file: Option<PathBuf>,

    /// How long to wait for a connection or a message
    #[arg(long, value_name = "TIME", default_value = "10s", value_parser = time)]
    pub(crate) timeout: Duration,

    /// Resume on any URL when a connection fails, and report each stall and what was lost
    #[arg(long)]
    pub(crate) ride_faults: bool,

    /// With --ride-faults, fail if a game is held up for this long [default: 60s]
    #[arg(long, value_name = "TIME", value_parser = time, requires = "ride_faults")]
    pub(crate) give_up_after: Option<Duration>,

    /// The server's API key, for the hosted scenario; other users can see a flag, so prefer the
    /// variable
    #[arg(long, value_name = "KEY", env = "INAROW_API_KEY", hide_env_values = true)]
    pub(crate) api_key: Option<ApiKey>,

    /// What the rooms do
    #[arg(long, value_name = "NAME", default_value = "duel", help_heading = "Load")]
    pub(crate) scenario: Scenario,

    /// How many rooms play at once [default: 100, or 1 for race and spectators]
    #[arg(long, value_name = "N", value_parser = count::<NonZeroU32>, help_heading = "Load")]
    pub(crate) rooms: Option<NonZeroU32>,

    /// How many watch each room in the spectators scenario [default: 2000]
    #[arg(long, value_name = "N", value_parser = count::<NonZeroU32>, help_heading = "Load")]
    pub(crate) spectators: Option<NonZeroU32>,

    /// Moves a second over all rooms, each timed from when it was due; 0 only holds the rooms
    /// open [default: full speed, or 10 for idle]
    #[arg(long, value_name = "N", help_heading = "Load")]
    pub(crate) rate: Option<u32>,

    /// Raise the rate by this much after each --duration, until it is not kept or --max-p99 is
    /// missed; the first rate is --rate, or else this
    #[arg(long, value_name = "N", value_parser = count::<NonZeroU32>, conflicts_with = "games", help_heading = "Load")]
    pub(crate) step: Option<NonZeroU32>,

    /// With --step, go no higher than this rate
    #[arg(long, value_name = "N", requires = "step", help_heading = "Load")]
    pub(crate) max_rate: Option<u32>,

    /// How well the bots play in the bots scenario: easy, medium or hard [default: medium]
    #[arg(long, value_name = "LEVEL", value_parser = bot_level, help_heading = "Load")]
    pub(crate) bot_level: Option<BotLevel>,

    /// A preset's name, or JSON such as '{"size":9,"players":3}' [default: gomoku, or for race 64
    /// players on 100 by 100]
    #[arg(long, value_parser = rules, help_heading = "Load")]
    pub(crate) rules: Option<RulesSpec>,

    /// The same seed plays the same moves, except in a race, a match or against bots
    #[arg(long, value_name = "N", default_value_t = 0, help_heading = "Load")]
    pub(crate) seed: u64,

    /// How long to measure; with --step, how long each step lasts
    #[arg(long, value_name = "TIME", default_value = "10s", value_parser = time)]
    #[arg(help_heading = "Length")]
    pub(crate) duration: Duration,

    /// Start the rooms one by one over this time, before measuring
    #[arg(long, value_name = "TIME", value_parser = time, help_heading = "Length")]
    pub(crate) ramp_up: Option<Duration>,

    /// Play this many games in each room, however long they take
    #[arg(long, value_name = "N", value_parser = count::<NonZeroU64>, conflicts_with_all = ["duration", "ramp_up"])]
    #[arg(help_heading = "Length")]
    pub(crate) games: Option<NonZeroU64>,

    /// Write the results as JSON; `-` prints them in place of the summary
    #[arg(long, value_name = "FILE", help_heading = "Results")]
    pub(crate) json: Option<PathBuf>,

    /// Write a report with plots, as one HTML file
    #[arg(long, value_name = "FILE", help_heading = "Results")]
    pub(crate) html: Option<PathBuf>,

    /// Exit with 3 if the 99th percentile of latency is above this
    #[arg(long, value_name = "TIME", value_parser = time, help_heading = "Results")]
    pub(crate) max_p99: Option<Duration>,

    /// Exit with 3 if fewer moves a second are played; with --step, if the highest rate that held
    /// is lower
    #[arg(long, value_name = "N", help_heading = "Results")]
    pub(crate) min_rate: Option<u32>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum, Serialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum Scenario {
    /// Players take turns, game after game
    Duel,
    /// Every player in a room moves at once, under free turns
    Race,
    /// A duel before a crowd, each of whom must get every move
    Spectators,
    /// Seated players stay connected and hardly move
    Idle,
    /// A duel whose players keep dropping and resuming
    Churn,
    /// Duels between players who find each other by matchmaking
    Match,
    /// One player in each room, against the server's bots
    Bots,
    /// Rated duels in rooms that the host opens, each checked against the host's feed
    Hosted,
}

/// The server's API key. It has neither `Debug` nor `Display`, so that it is never printed.
#[derive(Clone)]
pub(crate) struct ApiKey(pub(crate) String);

impl From<&str> for ApiKey {
    fn from(text: &str) -> Self {
        Self(text.trim().into())
    }
}

impl fmt::Display for Scenario {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.to_possible_value().expect("no scenario is hidden").get_name())
    }
}

fn count<N: FromStr>(text: &str) -> Result<N, &'static str> {
    text.trim().parse().map_err(|_| "expected a whole number, 1 or more")
}

/// Parses a duration that is short enough to add to any instant without overflow.
fn time(text: &str) -> Result<Duration> {
    let time = humantime::parse_duration(text)?;
    ensure!(time <= MAX_TIME, "at most 30 days");
    Ok(time)
}

fn bot_level(text: &str) -> Result<BotLevel> {
    Ok(serde_json::from_value(json!(text))?)
}

fn rules(text: &str) -> Result<RulesSpec> {
    let spec = parse_rules(text)?;
    Rules::new(spec.clone())?;
    Ok(spec)
}

#[cfg(test)]
mod tests {
    use inarow_protocol::Preset;

    use super::*;

    #[test]
    fn rules_are_a_preset_or_json_and_are_checked() {
        assert_eq!(rules("connect6").unwrap().preset, Some(Preset::Connect6));
        assert_eq!(rules(r#"{"size":9}"#).unwrap().size, Some(9));
        assert!(rules("chess").unwrap_err().to_string().contains("tic-tac-toe"));
        assert!(rules(r#"{"win_length":4}"#).unwrap_err().to_string().contains("win_length"));
    }
}
