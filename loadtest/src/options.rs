//! The command-line options, their defaults, and the checks that the options are consistent.

use std::fmt;
use std::num::NonZeroU32;
use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};
use clap::{Parser, ValueEnum};
use inarow_client::{Address, parse_rules};
use inarow_protocol::{BotLevel, Rules, RulesSpec, Seat, TimeControl, Turns};
use serde::Serialize;

const MAX_DURATION_OPTION: Duration = Duration::from_hours(30 * 24);
/// The idle scenario's moves per second: enough to measure latency, but too few to load the server.
const IDLE_RATE: u32 = 10;
const DEFAULT_RACE_RULES: &str = r#"{"preset":"gomoku","size":100,"players":64,"turns":"free"}"#;
const HELP_FOOTER: &str = "\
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
/// Start the server with `--limits off`. Otherwise you measure its per-IP limits, not its capacity.
#[derive(Parser)]
#[command(version, after_help = HELP_FOOTER, max_term_width = 100)]
pub(crate) struct Options {
    /// The server's http, https, ws or wss URL. With several URLs, clients are spread over them
    #[arg(value_name = "URL", required = true)]
    pub(crate) urls: Vec<Address>,

    /// Trust the TLS certificates in this PEM file instead of the system's
    #[arg(long, value_name = "FILE")]
    pub(crate) ca_file: Option<PathBuf>,

    /// How long to wait for a connection or a message
    #[arg(long, value_name = "TIME", default_value = "10s", value_parser = parse_time)]
    pub(crate) timeout: Duration,

    /// Reconnect to any URL after a connection fails, and report stalled games and lost events
    #[arg(long)]
    pub(crate) ride_faults: bool,

    /// With --ride-faults, fail the run if a game makes no progress for this long
    #[arg(long, value_name = "TIME", default_value = "60s", value_parser = parse_time, requires = "ride_faults")]
    pub(crate) give_up_after: Duration,

    /// The server's API key, for --scenario hosted. Prefer the environment variable, because other
    /// users of this machine can see command lines
    #[arg(long, value_name = "KEY", env = "INAROW_API_KEY", hide_env_values = true)]
    pub(crate) api_key: Option<String>,

    /// The kind of load to generate
    #[arg(long, value_name = "NAME", default_value = "duel", help_heading = "Load")]
    pub(crate) scenario: Scenario,

    /// How many rooms play at once. The race and spectators scenarios default to 1
    #[arg(long, value_name = "N", default_value = "100", value_parser = parse_count, help_heading = "Load")]
    #[arg(default_value_ifs = [("scenario", "race", "1"), ("scenario", "spectators", "1")])]
    pub(crate) rooms: u32,

    /// How many spectators watch each room, with --scenario spectators [default: 2000]
    #[arg(long, value_name = "N", value_parser = parse_count, help_heading = "Load")]
    #[arg(default_value_if("scenario", "spectators", "2000"))]
    pub(crate) spectators: Option<u32>,

    /// Total moves a second across all rooms. Latency counts from each move's scheduled time.
    /// 0 keeps the rooms open without moving [default: full speed, or 10 in the idle scenario]
    #[arg(long, value_name = "N", help_heading = "Load")]
    pub(crate) rate: Option<u32>,

    /// Find the server's capacity by adding N moves a second after each --duration. Stops when
    /// the server falls behind or exceeds --max-p99. Starts at --rate, which defaults to N
    #[arg(long, value_name = "N", value_parser = parse_count, conflicts_with = "games", help_heading = "Load")]
    pub(crate) step: Option<u32>,

    /// With --step, the highest rate to try, in moves a second
    #[arg(long, value_name = "N", requires = "step", help_heading = "Load")]
    pub(crate) max_rate: Option<u32>,

    /// How well the bots play in the bots scenario: easy, medium or hard [default: medium]
    #[arg(long, value_name = "LEVEL", value_parser = parse_bot_level, help_heading = "Load")]
    pub(crate) bot_level: Option<BotLevel>,

    /// The game's rules: a preset's name, or JSON such as '{"size":9,"players":3}'. The race
    /// scenario defaults to 64 players on a 100 by 100 board
    #[arg(long = "rules", value_name = "RULES", default_value = "gomoku", value_parser = parse_rules)]
    #[arg(default_value_if("scenario", "race", DEFAULT_RACE_RULES), help_heading = "Load")]
    pub(crate) spec: RulesSpec,

    /// The rules that `spec` stands for, with every field spelled out.
    #[arg(skip)]
    pub(crate) rules: Rules,

    /// The seed for the random moves. The race, match and bots scenarios are not repeatable
    #[arg(long, value_name = "N", default_value_t = 0, help_heading = "Load")]
    pub(crate) seed: u64,

    /// How long to measure. With --step, how long to measure at each rate
    #[arg(long, value_name = "TIME", default_value = "10s", value_parser = parse_time)]
    #[arg(help_heading = "Length")]
    pub(crate) duration: Duration,

    /// Start the rooms one by one over this time, before measuring
    #[arg(long, value_name = "TIME", default_value = "0s", value_parser = parse_time, help_heading = "Length")]
    pub(crate) ramp_up: Duration,

    /// Play this many games in each room, instead of playing for a fixed time
    #[arg(long, value_name = "N", value_parser = parse_count, conflicts_with_all = ["duration", "ramp_up"])]
    #[arg(help_heading = "Length")]
    pub(crate) games: Option<u32>,

    /// Write the results to this file as JSON. `-` prints the JSON instead of the text summary
    #[arg(long, value_name = "FILE", help_heading = "Results")]
    pub(crate) json: Option<PathBuf>,

    /// Write a report with plots, as one HTML file
    #[arg(long, value_name = "FILE", help_heading = "Results")]
    pub(crate) html: Option<PathBuf>,

    /// Exit with status 3 if the 99th percentile of move latency is above this
    #[arg(long, value_name = "TIME", value_parser = parse_time, help_heading = "Results")]
    pub(crate) max_p99: Option<Duration>,

    /// Exit with status 3 if fewer than N moves a second are played. With --step, N is compared
    /// with the highest rate that the server sustained
    #[arg(long, value_name = "N", help_heading = "Results")]
    pub(crate) min_rate: Option<u32>,
}

/// The kind of load that a run generates.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, ValueEnum, Serialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum Scenario {
    /// Players take turns, and start a new game when one ends
    #[default]
    Duel,
    /// All players in a room move at the same time, without taking turns
    Race,
    /// Players take turns while many spectators watch; each must receive every move
    Spectators,
    /// Players stay connected but rarely move
    Idle,
    /// Players take turns, and keep disconnecting and reconnecting
    Churn,
    /// Players find their opponents through matchmaking before each game
    Match,
    /// One player in each room, against the server's bots
    Bots,
    /// Rated games in rooms opened with the API key; the server's record of each is checked
    Hosted,
}

impl Options {
    /// Fills in the values that depend on other options, and validates the result.
    pub(crate) fn resolve(mut self) -> Result<Self> {
        let idle_rate = (self.scenario == Scenario::Idle).then_some(IDLE_RATE);
        self.rate = self.rate.or(self.step).or(idle_rate);
        if self.scenario == Scenario::Hosted {
            self.spec.rated = Some(true);
            // A rated game needs a clock. An hour plus a minute per turn is enough that no player
            // runs out of time.
            self.spec.clock.get_or_insert(TimeControl::new(3_600_000, 60_000));
        }
        self.rules = Rules::new(self.spec.clone())?;
        self.validate()?;
        Ok(self)
    }

    pub(crate) fn connections_per_room(&self) -> u64 {
        self.own_seats().count() as u64 + u64::from(self.spectators.unwrap_or(0))
    }

    /// The seats that the tester's clients occupy: only seat 1 against bots, and otherwise all of them.
    pub(crate) fn own_seats(&self) -> impl Iterator<Item = Seat> + use<> {
        self.rules.seats().take(if self.scenario == Scenario::Bots { 1 } else { usize::MAX })
    }

    fn validate(&self) -> Result<()> {
        use Scenario::*;
        let Self { scenario, rate, step, .. } = *self;
        if self.spectators.is_some() && scenario != Spectators {
            bail!("`--spectators` needs `--scenario spectators`");
        }
        if self.bot_level.is_some() && scenario != Bots {
            bail!("`--bot-level` needs `--scenario bots`");
        }
        if self.ride_faults && matches!(scenario, Race | Churn | Match) {
            bail!("`--ride-faults` does not work with `--scenario {scenario}`");
        }
        if rate == Some(0) {
            ensure!(scenario == Idle, "`--rate 0` needs `--scenario idle`");
            ensure!(step.is_none(), "`--rate 0` takes no `--step`");
        }
        if let Some(first) = step.and(rate) {
            let max = self.max_rate.unwrap_or(u32::MAX);
            ensure!(first <= max, "`--max-rate` is below the first rate, {first}");
            ensure!(!self.duration.is_zero(), "`--step` needs a `--duration` above zero");
        }
        let has_opponents = self.rules.players() > 1;
        let has_turns = self.rules.turns() == Turns::Strict;
        match scenario {
            Bots => ensure!(
                has_opponents && has_turns,
                "bots need `--rules` with two players or more, who take turns"
            ),
            Hosted => {
                let missing =
                    "hosted games need the server's key, in INAROW_API_KEY or `--api-key`";
                let key = self.api_key.as_deref().context(missing)?.trim();
                let is_valid = !key.is_empty() && !key.contains(char::is_control);
                ensure!(is_valid, "the API key is empty or has a control character");
            }
            Race => {
                ensure!(rate.is_none(), "a race runs at full speed: omit `--rate` and `--step`");
                ensure!(!has_turns, r#"a race needs `--rules` with "turns":"free""#);
            }
            Churn => ensure!(has_opponents, "churn needs `--rules` with two players or more"),
            Idle => ensure!(self.games.is_none(), "idle players finish no games; use `--duration`"),
            Duel | Spectators | Match => {}
        }
        Ok(())
    }
}

impl fmt::Display for Scenario {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.to_possible_value().expect("no scenario is hidden").get_name())
    }
}

fn parse_count(text: &str) -> Result<u32, &'static str> {
    text.trim().parse().map(NonZeroU32::get).map_err(|_| "expected a whole number, 1 or more")
}

/// Parses a duration of at most 30 days, so that adding it to an `Instant` cannot overflow.
fn parse_time(text: &str) -> Result<Duration> {
    let time = humantime::parse_duration(text)?;
    ensure!(time <= MAX_DURATION_OPTION, "at most 30 days");
    Ok(time)
}

fn parse_bot_level(text: &str) -> Result<BotLevel> {
    Ok(serde_json::from_value(text.into())?)
}

#[cfg(test)]
mod tests {
    use inarow_protocol::Preset;

    use super::*;

    fn parse_options(arguments: &[&str]) -> Result<Options> {
        Options::try_parse_from([&["inarow-loadtest", "host"], arguments].concat())?.resolve()
    }

    #[test]
    fn rules_are_a_preset_or_json_and_are_checked() {
        let rules = |text| parse_options(&["--rules", text]).map(|options| options.spec);
        assert_eq!(rules("connect6").unwrap().preset, Some(Preset::Connect6));
        assert_eq!(rules(r#"{"size":9}"#).unwrap().size, Some(9));
        assert!(rules("chess").unwrap_err().to_string().contains("tic-tac-toe"));
        assert!(rules(r#"{"win_length":4}"#).unwrap_err().to_string().contains("win_length"));
    }

    #[test]
    fn each_scenario_has_its_own_defaults() {
        for (scenario, expected) in [
            ("duel", (100, 2, None)),
            ("race", (1, 64, None)),
            ("spectators", (1, 2002, None)),
            ("idle", (100, 2, Some(10))),
            ("bots", (100, 1, None)),
        ] {
            let options = parse_options(&["--scenario", scenario]).unwrap();
            assert_eq!((options.rooms, options.connections_per_room(), options.rate), expected);
        }
    }
}
