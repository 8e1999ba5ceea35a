//! The summary for a terminal.

use super::{Report, Step};
use crate::incidents::{Faults, Incidents, Stall};
use crate::meter::{Figures, Latency, per_second};
use crate::options::Scenario;

pub(crate) fn summary(report: &Report) -> String {
    let warnings = report.warnings.iter().map(|text| ("warning", text.clone()));
    let missed = report.missed_thresholds.iter().map(|text| ("missed", text.clone()));
    let stopped = report.stopped.iter().map(|text| ("stopped", text.clone()));
    let rows = rows(report).into_iter().chain(warnings).chain(missed).chain(stopped);
    rows.map(|(name, value)| format!("{name:<12}{value}")).collect::<Vec<_>>().join("\n")
}

/// Returns the summary's rows as (label, value) pairs. Which rows appear depends on the scenario.
pub(super) fn rows(report: &Report) -> Vec<(&'static str, String)> {
    let Figures { seconds, latency_ms, tester_cores, .. } = report.measured.figures;
    let counts = report.measured.counts;
    let with_rate = |count| {
        format!("{count} in {seconds:.2} s, {:.0} a second", per_second(count as f64, seconds))
    };
    let speed = match (report.target_rate, &report.steps) {
        (None, _) => "full speed".into(),
        (Some(rate), None) => format!("{rate} moves a second"),
        (Some(rate), Some(_)) => format!("{rate} moves a second and rising"),
    };
    let mut rows = vec![
        ("scenario", format!("{} at {speed}", report.scenario)),
        ("rooms", report.rooms.to_string()),
        ("sockets", report.connections.to_string()),
        ("games", counts.games.to_string()),
        ("moves", with_rate(counts.moves)),
        ("deliveries", with_rate(counts.deliveries)),
    ];
    match report.scenario {
        Scenario::Race => rows.push(("refusals", format!("{}, all with cause", counts.refusals))),
        Scenario::Churn => rows.push(("resumes", with_rate(counts.resumes))),
        Scenario::Bots => rows.push(("bot moves", with_rate(counts.bot_moves))),
        _ => rows.extend(report.records.map(|count| ("records", format!("{count} checked")))),
    }
    rows.extend(latency_ms.map(|latency| ("latency ms", format_percentiles(latency))));
    let awaited = match report.scenario {
        Scenario::Match => "match ms",
        Scenario::Bots => "bot ms",
        _ => "feed ms",
    };
    rows.extend(report.measured.wait_ms.map(|wait| (awaited, format_percentiles(wait))));
    rows.push(("tester CPU", format!("{tester_cores:.2} cores")));
    if report.stopped.is_none() {
        rows.push(("mismatches", "0".into()));
    }
    if let Some(steps) = &report.steps {
        rows.extend(steps.iter().map(|it| ("step", format_rate_step(it))));
        let highest = report.highest_rate.map(|rate| format!("{rate} moves a second held"));
        let none = if steps.is_empty() { "no step was finished" } else { "no rate held" };
        rows.push(("highest", highest.unwrap_or(none.into())));
    }
    rows.extend(report.faults.iter().flat_map(stall_and_failure_rows));
    rows
}

fn format_percentiles(Latency { p50, p90, p99, p999, max }: Latency) -> String {
    format!("p50 {p50:.2}, p90 {p90:.2}, p99 {p99:.2}, p99.9 {p999:.2}, max {max:.2}")
}

fn format_rate_step(Step { target_rate, latency_ms, missed, .. }: &Step) -> String {
    let latency = latency_ms.map(|it| format!("p50 {:.2} ms, p99 {:.2} ms; ", it.p50, it.p99));
    let verdict = missed.as_deref().unwrap_or("held");
    format!("{target_rate} a second: {}{verdict}", latency.unwrap_or_default())
}

fn stall_and_failure_rows(faults: &Incidents) -> Vec<(&'static str, String)> {
    let mut rows = vec![("stalls", faults.stalls.len().to_string())];
    for Stall { start_seconds, seconds, rooms, .. } in &faults.stalls {
        rows.push(("stall", format!("at {start_seconds:.2} s for {seconds:.2} s; rooms: {rooms}")));
    }
    rows.extend(faults.servers.iter().map(|it| ("server", format_server_failures(it))));
    rows.push(("lost events", faults.lost_events.to_string()));
    rows.extend(faults.losses.iter().map(|loss| ("loss", loss.clone())));
    rows
}

fn format_server_failures(faults: &Faults) -> String {
    let Faults { url, broken, closed, silent, unavailable, resumed, failed_attempts } = faults;
    let codes: Vec<_> = closed.iter().map(|(code, n)| format!("{n} closed with {code}")).collect();
    let closed = if codes.is_empty() { "0 closed".into() } else { codes.join(", ") };
    format!(
        "{url}: {broken} broke, {closed}, {silent} silent, {unavailable} unavailable; \
         {resumed} resumed here, {failed_attempts} tries failed"
    )
}
