//! A run's results, as every output format reads them.

mod findings;
mod html;
pub(crate) mod outputs;
mod plot;
mod text;

use std::num::NonZeroUsize;
use std::thread;

use inarow_client::Address;
use inarow_protocol::Rules;
use serde::Serialize;

use crate::incidents::FaultReport;
use crate::meter::Measurement;
use crate::options::Scenario;
use crate::plan::Plan;
use crate::run::{Results, Stop};
use crate::steps::Step;

/// The results of a run. These fields are the JSON output, so never rename or remove one.
#[derive(Serialize)]
pub(crate) struct Report<'a> {
    version: &'static str,
    scenario: Scenario,
    urls: Vec<String>,
    rules: Rules,
    seed: u64,
    rooms: u32,
    connections: u64,
    target_rate: Option<u32>,
    #[serde(flatten)]
    measured: &'a Measurement,
    /// This field and the next three are null in a run that does not use them.
    steps: Option<&'a [Step]>,
    highest_rate: Option<u32>,
    faults: Option<&'a FaultReport>,
    records: Option<u64>,
    /// Why the run ended early.
    stopped: Option<String>,
    warnings: Vec<String>,
    pub(crate) missed_thresholds: Vec<String>,
}

impl<'a> Report<'a> {
    pub(crate) fn new(plan: &Plan, results: &'a Results) -> Self {
        let Results { measured, steps, faults, records, stop } = results;
        let has_stalled = faults.as_ref().is_some_and(|faults| !faults.stalls.is_empty());
        let held = steps.iter().filter(|step| step.missed.is_none());
        let highest_rate = held.map(|step| step.target_rate).max();
        let cores = thread::available_parallelism().map_or(1, NonZeroUsize::get);
        Self {
            version: env!("CARGO_PKG_VERSION"),
            scenario: plan.scenario,
            urls: plan.urls.iter().map(Address::socket_url).collect(),
            rules: plan.rules.clone(),
            seed: plan.seed,
            rooms: plan.rooms,
            connections: plan.connections(),
            target_rate: plan.rate,
            measured,
            steps: plan.steps.map(|_| &steps[..]),
            highest_rate,
            faults: faults.as_ref(),
            records: *records,
            stopped: stop.as_ref().map(|stop| match stop {
                Stop::Failed(error) => format!("{error:#}"),
                Stop::Interrupted => "interrupted".into(),
            }),
            warnings: findings::warnings(plan, measured, steps.last(), has_stalled, cores),
            missed_thresholds: match (stop, plan.steps) {
                (Some(_), _) => Vec::new(),
                (None, Some(_)) => findings::missed_steps(plan, steps, highest_rate),
                (None, None) => findings::missed_thresholds(plan, measured),
            },
        }
    }
}
