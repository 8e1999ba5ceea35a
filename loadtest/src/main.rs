//! The load tester: plays whole games in many rooms, and checks everything the server says.
//!
//! The `options` become a `plan`, and `run` starts one task for each `room`. A room drives a
//! `client` for each connection, and compares each `message` with what its `referee` expects. The
//! `meter` collects the rooms' measurements, and `incidents` collects failed connections. The `host`
//! checks hosted games against the feed, and the `report` presents the results.

mod client;
mod host;
mod incidents;
mod message;
mod meter;
mod options;
mod plan;
mod progress;
mod referee;
mod report;
mod room;
mod run;
mod shared;
mod steps;

use std::process::ExitCode;

use anyhow::{Result, ensure};
use clap::error::ErrorKind;
use clap::{CommandFactory, Parser};

use crate::options::Options;
use crate::plan::Plan;
use crate::report::Report;
use crate::report::outputs::Outputs;
use crate::run::Stop;

/// The exit status for a missed threshold. A failed run exits with 1, and a wrong command line with 2.
const MISSED_THRESHOLD: u8 = 3;
/// The exit status after Ctrl-C, by the shell's convention.
const INTERRUPTED: u8 = 130;

#[tokio::main]
async fn main() -> ExitCode {
    let options = Options::parse();
    let plan = Plan::new(&options).unwrap_or_else(|error| {
        Options::command().error(ErrorKind::ArgumentConflict, error).exit()
    });
    load_test(&options, &plan).await.unwrap_or_else(|error| {
        eprintln!("error: {error:#}");
        ExitCode::FAILURE
    })
}

async fn load_test(options: &Options, plan: &Plan) -> Result<ExitCode> {
    let outputs = Outputs::open(options.json.as_deref(), options.html.as_deref())?;
    let results = run::run(plan).await;
    let report = Report::new(plan, &results);
    outputs.write(&report)?;
    let has_missed = !report.missed_thresholds.is_empty();
    if let Some(faults) = results.faults.as_ref().filter(|_| results.stop.is_none()) {
        let (events, first) = (faults.lost_events, faults.losses.first());
        ensure!(events == 0, "lost events: {events}; {}", first.map_or("", String::as_str));
    }
    match results.stop {
        Some(Stop::Failed(error)) => Err(error),
        Some(Stop::Interrupted) => Ok(INTERRUPTED.into()),
        None if has_missed => Ok(MISSED_THRESHOLD.into()),
        None => Ok(ExitCode::SUCCESS),
    }
}
