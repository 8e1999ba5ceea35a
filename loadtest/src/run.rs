//! Runs one load test: opens every room, measures the games, and stops early on a failure or on Ctrl-C.

use std::future::pending;
use std::mem;
use std::pin::pin;
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use rand::SeedableRng;
use rand::rngs::SmallRng;
use tokio::sync::Semaphore;
use tokio::task::JoinSet;
use tokio::time::{Instant, MissedTickBehavior, interval_at, sleep_until};

use crate::client::Client;
use crate::meter::{Recording, Sample};
use crate::options::Options;
use crate::report::{Report, Step};
use crate::room::{Room, Seating};
use crate::shared::{CONNECTING_AT_ONCE, Shared};

/// File descriptors needed in addition to the sockets, for the standard streams, the runtime and DNS look-ups.
const SPARE_FILES: u64 = 128;
const MIN_TIMELINE_SAMPLE_INTERVAL: Duration = Duration::from_millis(250);
const MAX_TIMELINE_SAMPLES: u32 = 240;
/// A fixed-rate run delays its first move by this much per room, so that every room's task has time to wake.
const WAKE_TIME_PER_ROOM: Duration = Duration::from_micros(50);

/// The error of a run that Ctrl-C ended.
#[derive(Debug, thiserror::Error)]
#[error("interrupted")]
pub(crate) struct Interrupted;

/// Fills `report` with what was measured, even if the run fails.
pub(crate) async fn run(options: &'static Options, report: &mut Report) -> Result<()> {
    raise_open_file_limit(report.connections)?;
    // These values are leaked so that spawned tasks can borrow them. The process exits after the run anyway.
    let shared = &*Box::leak(Box::new(Shared::new(options)?));
    let seating = &*Box::leak(Box::new(Seating::new(shared)));
    let mut run =
        LoadTestRun { shared, seating, progress: progress_bar(options), recording: None, report };
    let mut rooms = JoinSet::new();
    let feed = async {
        let Seating::Hosted(host) = seating else { return pending().await };
        host.follow_feed().await
    };
    let result = tokio::select! {
        biased;
        Ok(()) = tokio::signal::ctrl_c() => Err(Interrupted.into()),
        Err(error) = feed => Err(error),
        result = run.play_all_rooms(&mut rooms) => result,
    };
    run.stop_recording();
    // Stop the rooms first, so that any outage still in progress is recorded for the report.
    rooms.shutdown().await;
    let start = *shared.measuring_start.get().unwrap_or(&shared.run_start);
    report.faults = options.ride_faults.then(|| mem::take(&mut *shared.incidents()).finish(start));
    if let Seating::Hosted(host) = seating {
        report.records = Some(host.checker().checked);
    }
    result
}

struct LoadTestRun<'a> {
    shared: &'static Shared,
    seating: &'static Seating,
    progress: ProgressBar,
    recording: Option<Recording>,
    report: &'a mut Report,
}

impl LoadTestRun<'_> {
    async fn play_all_rooms(&mut self, rooms: &mut JoinSet<Result<Vec<Client>>>) -> Result<()> {
        let shared = self.shared;
        let seated = self.spawn_rooms(rooms);
        let mut finished = pin!(async {
            let mut clients = Vec::new();
            while let Some(room) = rooms.join_next().await {
                clients.extend(room??);
            }
            anyhow::Ok(clients)
        });
        let time_up = async {
            let _ = seated.acquire_many(shared.options.rooms).await;
            self.measure().await;
            shared.moves_in_flight.write().await
        };
        let clients = tokio::select! {
            clients = &mut finished => clients?,
            _no_more_moves = time_up => {
                self.stop_recording();
                shared.stop.cancel();
                finished.await?
            }
        };
        self.stop_recording();

        for client in clients {
            client.close().await;
        }
        if let Seating::Hosted(host) = self.seating {
            host.wait_for_records().await?;
        }
        let has_moves = self.report.measured.counts.moves > 0 || shared.options.rate == Some(0);
        ensure!(has_moves, "no move was played in time; give a longer `--duration`");
        Ok(())
    }

    /// Spawns a task for each room. Returns a semaphore that gains a permit whenever a room's players are seated.
    fn spawn_rooms(&self, rooms: &mut JoinSet<Result<Vec<Client>>>) -> Arc<Semaphore> {
        let Self { shared, seating, .. } = *self;
        let options = shared.options;
        if !options.ramp_up.is_zero() {
            shared.start_playing.cancel();
        }
        let mut seeds = SmallRng::seed_from_u64(options.seed);
        let connecting = Arc::new(Semaphore::new(CONNECTING_AT_ONCE));
        let seated = Arc::new(Semaphore::new(0));
        for index in 0..options.rooms {
            let rng = SmallRng::from_rng(&mut seeds);
            let permit = connecting.clone().acquire_owned();
            let seated = seated.clone();
            let progress = self.progress.clone();
            rooms.spawn(async move {
                sleep_until(shared.run_start + options.ramp_up * (index + 1) / options.rooms).await;
                let permit = permit.await?;
                let room = Room::open(shared, seating, index as usize, rng).await?;
                drop(permit);
                progress.inc(1);
                seated.add_permits(1);
                room.play().await
            });
        }
        seated
    }

    /// Measures until `--duration` has passed or the last rate step is over. With `--games`, never returns.
    async fn measure(&mut self) {
        let Self { shared, progress, report, .. } = self;
        let options = shared.options;
        let needs_waking = options.rate.is_some() && options.ramp_up.is_zero();
        let delay = if needs_waking { WAKE_TIME_PER_ROOM * options.rooms } else { Duration::ZERO };
        let start = *shared.measuring_start.get_or_init(|| Instant::now() + delay);
        let recording = self.recording.insert(Recording::new(&shared.meter, start));
        progress.set_prefix("measuring");
        progress.set_position(0);
        shared.start_playing.cancel();

        let slice = MIN_TIMELINE_SAMPLE_INTERVAL.max(options.duration / MAX_TIMELINE_SAMPLES);
        let mut slices = interval_at(start + slice, slice);
        slices.set_missed_tick_behavior(MissedTickBehavior::Skip);
        let mut end = start + options.duration;
        let mut rate = options.rate.unwrap_or(0);
        loop {
            tokio::select! {
                biased;
                _ = slices.tick() => sample(recording, progress, options),
                () = sleep_until(end), if options.games.is_none() => {
                    let Some((increment, steps)) = options.step.zip(report.steps.as_mut()) else {
                        return;
                    };
                    let figures = recording.end_step();
                    let step = steps.push_mut(Step::evaluate(rate, figures, options.max_p99));
                    match rate.checked_add(increment).filter(|_| step.missed.is_none()) {
                        Some(next) if options.max_rate.is_none_or(|max| next <= max) => rate = next,
                        _ => return,
                    }
                    end += options.duration;
                }
            }
        }
    }

    fn stop_recording(&mut self) {
        if let Some(recording) = self.recording.take() {
            self.report.measured = recording.finish();
        }
    }
}

/// Returns the progress bar, which is drawn only if standard error is a terminal.
fn progress_bar(options: &Options) -> ProgressBar {
    let style = ProgressStyle::with_template("{prefix:<10} {bar:24.cyan} {percent:>3}%  {msg}");
    let bar = ProgressBar::new(options.rooms.into())
        .with_style(style.expect("the template is valid"))
        .with_prefix("connecting")
        .with_finish(ProgressFinish::AndClear);
    bar.enable_steady_tick(Duration::from_millis(250));
    bar
}

/// Adds a point to the timeline, and shows the latest rate and latency on the progress bar.
fn sample(recording: &mut Recording, progress: &ProgressBar, options: &Options) {
    let Sample { seconds, moves_per_second, latency_ms } = recording.sample();
    let share_done = match options.games {
        Some(games) => {
            recording.games_finished() as f64 / f64::from(games) / f64::from(options.rooms)
        }
        // With `--step`, the progress bar starts again from zero at each step.
        None => (seconds / options.duration.as_secs_f64()).fract(),
    };
    progress.set_length(1000);
    progress.set_position((share_done * 1000.0) as u64);
    let p99 = latency_ms.map(|latency| format!(", p99 {:.1} ms", latency.p99)).unwrap_or_default();
    progress.set_message(format!("{moves_per_second:.0} moves a second{p99}"));
}

/// Raises the limit on open files, which often starts at 1,024.
fn raise_open_file_limit(connections: u64) -> Result<()> {
    let needed = connections + SPARE_FILES;
    // Ask for twice as many, because the hosted scenario also opens HTTP connections.
    let limit =
        rlimit::increase_nofile_limit(needed * 2).context("cannot raise the open-file limit")?;
    ensure!(
        limit >= needed,
        "{connections} connections need {needed} open files, but the limit is {limit}; \
         use fewer `--rooms` or raise `ulimit -Hn`"
    );
    Ok(())
}
