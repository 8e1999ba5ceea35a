//! The results of a run, from which the text, JSON and HTML outputs are made.

mod findings;
pub(crate) mod html;
mod plot;
pub(crate) mod text;

use inarow_client::Address;
use inarow_protocol::Rules;
use serde::Serialize;

pub(crate) use self::findings::Step;
use crate::incidents::{Incidents, Stall};
use crate::meter::Measurement;
use crate::options::{Options, Scenario};

/// The results of a run. These fields are the JSON output, so never rename or remove one.
#[derive(Default, Serialize)]
pub(crate) struct Report {
    version: &'static str,
    scenario: Scenario,
    urls: Vec<String>,
    rules: Rules,
    seed: u64,
    rooms: u32,
    pub(crate) connections: u64,
    target_rate: Option<u32>,
    #[serde(flatten)]
    pub(crate) measured: Measurement,
    /// `steps`, `highest_rate`, `faults` and `records` are null in the JSON of a run that does not use them.
    pub(crate) steps: Option<Vec<Step>>,
    highest_rate: Option<u32>,
    pub(crate) faults: Option<Incidents>,
    pub(crate) records: Option<u64>,
    /// Why the run ended early.
    stopped: Option<String>,
    warnings: Vec<String>,
    pub(crate) missed_thresholds: Vec<String>,
}

impl Report {
    /// Returns a report that has the run's settings and no results yet.
    pub(crate) fn new(options: &Options) -> Self {
        Self {
            version: env!("CARGO_PKG_VERSION"),
            scenario: options.scenario,
            urls: options.urls.iter().map(Address::socket_url).collect(),
            rules: options.rules.clone(),
            seed: options.seed,
            rooms: options.rooms,
            connections: u64::from(options.rooms) * options.connections_per_room(),
            target_rate: options.rate,
            steps: options.step.map(|_| Vec::new()),
            ..Self::default()
        }
    }

    /// Fills in the highest rate, the warnings, and the error or missed thresholds. Call this after the run ends.
    pub(crate) fn conclude(&mut self, options: &Options, error: Option<&anyhow::Error>) {
        let cores = std::thread::available_parallelism().map_or(1, usize::from);
        self.highest_rate = self.highest_step().map(|step| step.target_rate);
        self.warnings = findings::warnings(options, self, cores);
        match error {
            Some(error) => self.stopped = Some(format!("{error:#}")),
            None => self.missed_thresholds = findings::missed_thresholds(options, self),
        }
    }

    pub(crate) fn to_json(&self) -> String {
        serde_json::to_string_pretty(self).expect("a report is plain data")
    }

    /// Returns the last step of a `--step` run that met its target rate and latency limit.
    fn highest_step(&self) -> Option<&Step> {
        self.steps.iter().flatten().rfind(|step| step.missed.is_none())
    }

    /// Returns the periods in which at least one game could not make progress.
    fn stalls(&self) -> &[Stall] {
        self.faults.as_ref().map_or(&[], |faults| &faults.stalls)
    }
}
