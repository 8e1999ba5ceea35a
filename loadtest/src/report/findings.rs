//! Interprets a measurement: which thresholds it missed, and why it may not show the server's capacity.

use std::net::IpAddr;
use std::ops::Range;

use inarow_client::Address;

use crate::meter::{Counts, Measurement};
use crate::plan::Plan;
use crate::steps::{Step, keeps_up};

/// The share of its cores above which the tester is too busy to keep up.
const BUSY_SHARE: f64 = 0.8;
/// The share of a machine above which the tester competes with a server on the same machine.
const COMPETING_SHARE: f64 = 0.3;
/// Request rates near the server's default `--address-rate`, which slows an address down without telling it.
const THROTTLED_FRAMES_PER_SECOND: Range<f64> = 9_500.0..10_500.0;
/// How many frames an upgrade and a `join` count as, under the server's `--address-rate`.
const FRAMES_PER_RESUME: u64 = 5;

pub(super) fn missed_thresholds(plan: &Plan, measured: &Measurement) -> Vec<String> {
    let mut missed = Vec::new();
    missed.extend(
        measured.latency_ms.zip(plan.max_p99).and_then(|(it, max)| it.missed_threshold(max)),
    );
    let rate = measured.moves_per_second;
    if let Some(min) = plan.min_rate.filter(|&min| rate < min.into()) {
        missed.push(format!("{rate:.1} moves a second is below the --min-rate of {min}"));
    }
    missed
}

/// A stepped run's last step is expected to fail. The run misses a threshold only if no step held,
/// or the highest rate that held is below `--min-rate`.
pub(super) fn missed_steps(plan: &Plan, steps: &[Step], highest_rate: Option<u32>) -> Vec<String> {
    let missed = match highest_rate {
        None => steps.iter().find_map(|step| {
            Some(format!("at the first rate, {}, {}", step.target_rate, step.missed.as_ref()?))
        }),
        Some(rate) => plan.min_rate.filter(|&min| rate < min).map(|min| {
            format!("the highest rate that held, {rate}, is below the --min-rate of {min}")
        }),
    };
    missed.into_iter().collect()
}

pub(super) fn warnings(
    plan: &Plan,
    measured: &Measurement,
    last_step: Option<&Step>,
    has_stalled: bool,
    cores: usize,
) -> Vec<String> {
    let mut warnings = Vec::new();
    let used = last_step.map_or(measured.tester_cores, |step| step.tester_cores);
    // A room is one task, so it runs on one core at a time.
    let usable = cores.min(plan.rooms as usize);
    if used > BUSY_SHARE * usable as f64 {
        warnings.push(format!(
            "The tester used {used:.2} cores of the {usable} it can use, so this measures the \
             tester. Give it more cores or rooms, or run several testers."
        ));
    } else if used > COMPETING_SHARE * cores as f64 && plan.urls.iter().any(is_loopback) {
        warnings.push(format!(
            "The tester used {used:.2} of this machine's {cores} cores beside the server, which \
             would do better alone."
        ));
    }

    let rate = measured.moves_per_second;
    let unmet = plan.rate.filter(|&target| !keeps_up(target, rate, measured.seconds));
    if let Some(target) = unmet {
        let cause = match has_stalled {
            true => "A stall held games up, so this may not be the server's limit",
            false => "The server or the tester is full, or the rooms are too few for this rate",
        };
        warnings.push(format!(
            "Only {rate:.0} of {target} moves a second were played, so latency includes a growing \
             queue. {cause}."
        ));
    }

    let Counts { games, moves, refusals, resumes, .. } = measured.counts;
    let joins_and_leaves = games * 2 * plan.connections_per_room();
    let frames = moves + refusals + joins_and_leaves + resumes * FRAMES_PER_RESUME;
    let for_each_server = frames as f64 / measured.seconds / plan.urls.len() as f64;
    if THROTTLED_FRAMES_PER_SECOND.contains(&for_each_server)
        && (plan.rate.is_none() || unmet.is_some())
    {
        warnings.push(
            "Requests ran at about 10000 a second, the server's default --address-rate. Unless it \
             has --limits off, this measures that limit."
                .into(),
        );
    }
    warnings
}

fn is_loopback(address: &Address) -> bool {
    let host = address.base().host_str().unwrap_or_default().trim_matches(['[', ']']);
    host == "localhost" || host.parse().is_ok_and(|ip: IpAddr| ip.is_loopback())
}

#[cfg(test)]
mod tests {
    use clap::Parser;

    use super::*;
    use crate::options::Options;

    /// The warnings after a one-second run on eight cores, with a stall if it has `--ride-faults`.
    fn warned(arguments: &str, moves: u64, tester_cores: f64) -> String {
        let options =
            Options::parse_from(["inarow-loadtest"].into_iter().chain(arguments.split(' ')));
        let measured = Measurement {
            seconds: 1.0,
            counts: Counts { moves, ..Counts::default() },
            moves_per_second: moves as f64,
            tester_cores,
            ..Measurement::default()
        };
        warnings(&Plan::new(&options).unwrap(), &measured, None, options.ride_faults, 8).concat()
    }

    #[test]
    fn a_busy_tester_says_so() {
        assert_eq!(warned("host", 50_000, 3.0), "");
        assert!(warned("host", 50_000, 7.0).contains("measures the tester"));
        assert!(warned("host --rooms 1", 500, 0.9).contains("measures the tester"));
        assert!(warned("[::1]:80", 50_000, 3.0).contains("beside the server"));
    }

    #[test]
    fn a_rate_that_was_not_kept_is_named() {
        assert_eq!(warned("host --rate 1000", 990, 0.1), "");
        assert!(warned("host --rate 1000", 800, 0.1).contains("Only 800 of 1000"));
        assert!(warned("host --rate 1000 --ride-faults", 800, 0.1).contains("A stall"));
    }

    #[test]
    fn the_silent_limit_is_suspected_unless_its_rate_was_asked_for() {
        assert!(warned("host", 9_900, 0.1).contains("--address-rate"));
        assert!(warned("one two", 20_000, 0.1).contains("--address-rate"));
        assert_eq!(warned("host --rate 10000", 9_990, 0.1), "");
    }
}
