//! What a run will do: the options, checked against each other and with defaults filled in.

use std::num::NonZeroU32;
use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use inarow_client::Address;
use inarow_protocol::{BotLevel, Preset, Rules, RulesSpec, Seat, TimeControl, Turns};

use crate::options::{ApiKey, Options, Scenario};
use crate::steps::Steps;

/// Moves a second in the idle scenario: enough to measure latency, and too few to be a load.
const IDLE_RATE: u32 = 10;
const GIVE_UP_AFTER: Duration = Duration::from_secs(60);
/// A rated game needs a clock, so it gets one that never runs out: an hour, plus a minute a turn.
const RATED_CLOCK_MS: (u32, u32) = (3_600_000, 60_000);

#[derive(Clone, Copy)]
pub(crate) enum Length {
    /// Each room finishes this many games.
    Games(u64),
    /// Rooms stop after this long, in the middle of a game if need be.
    Time(Duration),
}

#[derive(Clone)]
pub(crate) struct Plan {
    pub(crate) urls: Vec<Address>,
    pub(crate) ca_file: Option<PathBuf>,
    pub(crate) timeout: Duration,
    /// With `--ride-faults`, how long a game may be stalled. `None` if the first fault ends the run.
    pub(crate) ride_faults: Option<Duration>,
    pub(crate) scenario: Scenario,
    /// Set in the hosted scenario, and only there.
    pub(crate) api_key: Option<ApiKey>,
    pub(crate) bot_level: Option<BotLevel>,
    pub(crate) rooms: u32,
    /// The number of spectators in each room.
    pub(crate) spectators: u32,
    /// Moves a second over all rooms, or none for full speed. With `steps`, the first rate.
    pub(crate) rate: Option<u32>,
    pub(crate) steps: Option<Steps>,
    pub(crate) spec: RulesSpec,
    pub(crate) rules: Rules,
    pub(crate) seed: u64,
    pub(crate) ramp_up: Duration,
    pub(crate) length: Length,
    pub(crate) max_p99: Option<Duration>,
    pub(crate) min_rate: Option<u32>,
}

impl Plan {
    pub(crate) fn new(options: &Options) -> Result<Self> {
        let scenario = options.scenario;
        let (rooms, spectators, rate) = match scenario {
            Scenario::Race => (1, 0, None),
            Scenario::Spectators => (1, 2000, None),
            Scenario::Idle => (100, 0, Some(IDLE_RATE)),
            _ => (100, 0, None),
        };
        let step = options.step.map(NonZeroU32::get);
        let rate = options.rate.or(step).or(rate);
        let mut spec = options.rules.clone().unwrap_or_else(|| default_rules(scenario));
        if scenario == Scenario::Hosted {
            spec.rated = Some(true);
            spec.clock.get_or_insert(TimeControl::new(RATED_CLOCK_MS.0, RATED_CLOCK_MS.1));
        }
        let plan = Self {
            urls: options.urls.clone(),
            ca_file: options.ca_file.clone(),
            timeout: options.timeout,
            ride_faults: options
                .ride_faults
                .then(|| options.give_up_after.unwrap_or(GIVE_UP_AFTER)),
            scenario,
            api_key: options.api_key.clone().filter(|_| scenario == Scenario::Hosted),
            bot_level: options.bot_level,
            rooms: options.rooms.map_or(rooms, NonZeroU32::get),
            spectators: options.spectators.map_or(spectators, NonZeroU32::get),
            rate,
            steps: rate.zip(step).map(|(first, increment)| Steps {
                first,
                increment,
                max: options.max_rate.unwrap_or(u32::MAX),
                length: options.duration,
            }),
            rules: Rules::new(spec.clone())?,
            spec,
            seed: options.seed,
            ramp_up: options.ramp_up.unwrap_or_default(),
            length: options
                .games
                .map_or(Length::Time(options.duration), |games| Length::Games(games.get())),
            max_p99: options.max_p99,
            min_rate: options.min_rate,
        };
        plan.check()?;
        Ok(plan)
    }

    pub(crate) fn connections(&self) -> u64 {
        u64::from(self.rooms) * self.connections_per_room()
    }

    pub(crate) fn connections_per_room(&self) -> u64 {
        self.own_seats().count() as u64 + u64::from(self.spectators)
    }

    /// The seats that the tester plays.
    pub(crate) fn own_seats(&self) -> impl Iterator<Item = Seat> + use<> {
        self.rules.seats().take(if self.scenario == Scenario::Bots { 1 } else { usize::MAX })
    }

    fn check(&self) -> Result<()> {
        ensure!(
            self.spectators == 0 || self.scenario == Scenario::Spectators,
            "`--spectators` needs `--scenario spectators`"
        );
        ensure!(
            self.bot_level.is_none() || self.scenario == Scenario::Bots,
            "`--bot-level` needs `--scenario bots`"
        );
        ensure!(
            self.ride_faults.is_none()
                || !matches!(self.scenario, Scenario::Race | Scenario::Churn | Scenario::Match),
            "`--ride-faults` does not work with `--scenario {}`",
            self.scenario
        );
        ensure!(
            self.rate != Some(0) || (self.scenario == Scenario::Idle && self.steps.is_none()),
            "`--rate 0` needs `--scenario idle`, and takes no `--step`"
        );
        if let Some(Steps { first, max, length, .. }) = self.steps {
            ensure!(first <= max, "`--max-rate` is below the first rate, {first}");
            ensure!(!length.is_zero(), "`--step` needs a `--duration` above zero");
        }
        match self.scenario {
            Scenario::Bots => ensure!(
                self.rules.players() > 1 && self.rules.turns() == Turns::Strict,
                "bots need `--rules` with two players or more, who take turns"
            ),
            Scenario::Hosted => {
                let ApiKey(key) = self.api_key.as_ref().context(
                    "hosted games need the server's key, in INAROW_API_KEY or `--api-key`",
                )?;
                let is_valid = !key.is_empty() && !key.contains(char::is_control);
                ensure!(is_valid, "the API key is empty or has a control character");
            }
            Scenario::Race => {
                ensure!(
                    self.rate.is_none(),
                    "a race runs at full speed, so it takes no `--rate` or `--step`"
                );
                let is_free = self.rules.turns() == Turns::Free;
                ensure!(is_free, r#"a race needs `--rules` with "turns":"free""#);
            }
            Scenario::Churn => {
                ensure!(self.rules.players() > 1, "churn needs `--rules` with two players or more");
            }
            Scenario::Idle => ensure!(
                matches!(self.length, Length::Time(_)),
                "idle players finish no games; use `--duration` in place of `--games`"
            ),
            Scenario::Duel | Scenario::Spectators | Scenario::Match => {}
        }
        Ok(())
    }
}

fn default_rules(scenario: Scenario) -> RulesSpec {
    let gomoku = RulesSpec::default().preset(Preset::Gomoku);
    match scenario {
        Scenario::Race => gomoku.size(100).players(64).turns(Turns::Free),
        _ => gomoku,
    }
}
