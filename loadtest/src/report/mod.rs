//! What a run found, and where it is written.

mod findings;
mod html;
mod plot;
mod text;

use std::fs::File;
use std::io::{self, Write};
use std::num::NonZeroUsize;
use std::path::Path;
use std::thread;

use anyhow::{Context, Result};
use inarow_protocol::Rules;
use serde::Serialize;

use crate::incidents::FaultReport;
use crate::meter::Measurement;
use crate::options::Scenario;
use crate::plan::Plan;
use crate::run::{Results, Stop};
use crate::steps::Step;

/// A run, however it ended. Its fields are the JSON output, so they are only ever added to.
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
    /// The rest are null in a run that has no use for them.
    steps: Option<&'a [Step]>,
    highest_rate: Option<u32>,
    faults: Option<&'a FaultReport>,
    records: Option<u64>,
    /// Why it ended early.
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
            urls: plan.urls.iter().map(ToString::to_string).collect(),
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

type Render = fn(&Report) -> String;

/// Opened before the run, so that a wrong path costs no time.
pub(crate) struct Outputs(Vec<(Box<dyn Write>, Render)>);

impl Outputs {
    pub(crate) fn open(json: Option<&Path>, html: Option<&Path>) -> Result<Self> {
        let mut on_stdout: Render = text::summary;
        let mut outputs: Vec<(Box<dyn Write>, Render)> = Vec::new();
        for (path, render) in [(json, to_json as Render), (html, html::page)] {
            match path {
                Some(path) if path == "-" => on_stdout = render,
                Some(path) => {
                    let file = File::create(path)
                        .with_context(|| format!("cannot write {}", path.display()))?;
                    outputs.push((Box::new(file), render));
                }
                None => {}
            }
        }
        outputs.push((Box::new(io::stdout()), on_stdout));
        Ok(Self(outputs))
    }

    pub(crate) fn write(self, report: &Report) -> Result<()> {
        for (mut output, render) in self.0 {
            writeln!(output, "{}", render(report)).context("cannot write the results")?;
        }
        Ok(())
    }
}

fn to_json(report: &Report) -> String {
    serde_json::to_string_pretty(report).expect("a report is plain data")
}
