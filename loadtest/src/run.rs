//! One run: open every room, measure them playing, and stop at the first failure or at Ctrl-C.

use std::future::pending;
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use rand::SeedableRng;
use rand::rngs::SmallRng;
use tokio::signal::ctrl_c;
use tokio::sync::Semaphore;
use tokio::task::JoinSet;
use tokio::time::{Instant, MissedTickBehavior, interval_at, sleep_until};

use crate::incidents::FaultReport;
use crate::meter::{Measurement, Recording};
use crate::plan::{Length, Plan};
use crate::progress::Progress;
use crate::room::{Matchmaker, Room};
use crate::shared::{CONNECTING_AT_ONCE, Shared};
use crate::steps::Step;

/// Open files needed beside the sockets: for the standard streams, the runtime and name look-ups.
const SPARE_FILES: u64 = 128;
const MIN_SLICE: Duration = Duration::from_millis(250);
const MAX_SLICES: u32 = 240;
/// The time allowed for each room's task to wake, before the first move at a fixed rate is due.
const WAKE_TIME_PER_ROOM: Duration = Duration::from_micros(50);

/// Why a run ended early.
pub(crate) enum Stop {
    Failed(anyhow::Error),
    Interrupted,
}

/// All that a run found, however it ended.
#[derive(Default)]
pub(crate) struct Results {
    pub(crate) measured: Measurement,
    pub(crate) steps: Vec<Step>,
    pub(crate) faults: Option<FaultReport>,
    pub(crate) records: Option<u64>,
    pub(crate) stop: Option<Stop>,
}

pub(crate) async fn run(plan: &Plan) -> Results {
    let shared = match raise_open_file_limit(plan.connections()).and_then(|()| Shared::new(plan)) {
        Ok(shared) => shared,
        Err(error) => return Results { stop: Some(Stop::Failed(error)), ..Results::default() },
    };
    let mut run = Run {
        shared: shared.clone(),
        progress: Progress::new(plan),
        playing: JoinSet::new(),
        finished: Vec::new(),
        recording: None,
        results: Results::default(),
    };
    let feed = async {
        let Some(host) = &shared.host else { return pending().await };
        host.follow_feed().await
    };
    let stop = tokio::select! {
        biased;
        Ok(()) = ctrl_c() => Some(Stop::Interrupted),
        Err(error) = feed => Some(Stop::Failed(error)),
        played = run.play() => played.err().map(Stop::Failed),
    };
    run.stop_recording();
    // Dropping the rooms ends the outages that are still open.
    run.playing.shutdown().await;
    let start = *shared.measuring_start.get().unwrap_or(&shared.run_start);
    Results {
        faults: plan.ride_faults.map(|_| shared.incidents.report(start)),
        records: shared.host.as_ref().map(|host| host.checker().checked),
        stop,
        ..run.results
    }
}

struct Run {
    shared: Arc<Shared>,
    progress: Progress,
    playing: JoinSet<Result<Room>>,
    finished: Vec<Room>,
    recording: Option<Recording>,
    results: Results,
}

impl Run {
    async fn play(&mut self) -> Result<()> {
        let shared = self.shared.clone();
        self.open_rooms().await?;
        self.measure().await?;
        let _no_more_moves = self.unless_a_room_fails(shared.moves_in_flight.write()).await?;
        self.stop_recording();

        shared.stop.cancel();
        while let Some(room) = self.playing.join_next().await {
            self.finished.push(room??);
        }
        for room in self.finished.drain(..) {
            room.close().await;
        }
        if let Some(host) = &shared.host {
            host.wait_for_records().await?;
        }
        let has_moves = self.results.measured.counts.moves > 0 || shared.plan.rate == Some(0);
        ensure!(has_moves, "no move was played in time; give a longer `--duration`");
        Ok(())
    }

    /// Returns when every room is seated. Rooms play meanwhile only if there is a ramp-up.
    async fn open_rooms(&mut self) -> Result<()> {
        let (shared, plan) = (&self.shared, &self.shared.plan);
        if !plan.ramp_up.is_zero() {
            shared.start_playing.cancel();
        }
        let mut seeds = SmallRng::seed_from_u64(plan.seed);
        let permits = Arc::new(Semaphore::new(CONNECTING_AT_ONCE));
        let matchmaker = Arc::new(Matchmaker::new());
        let mut opening = JoinSet::new();
        for index in 0..plan.rooms {
            let due = shared.run_start + plan.ramp_up * (index + 1) / plan.rooms;
            let rng = SmallRng::from_rng(&mut seeds);
            let open = Room::open(shared.clone(), matchmaker.clone(), index as usize, rng);
            let permits = permits.clone();
            opening.spawn(async move {
                sleep_until(due).await;
                let _permit = permits.acquire().await?;
                open.await
            });
        }
        loop {
            tokio::select! {
                opened = opening.join_next() => {
                    let Some(room) = opened else { return Ok(()) };
                    self.playing.spawn(room??.play());
                    self.progress.room_opened();
                }
                // Only a failure ends a room this early.
                Some(ended) = self.playing.join_next() => drop(ended??),
            }
        }
    }

    /// Returns when time is up, the last step is over, or every room has played its games.
    async fn measure(&mut self) -> Result<()> {
        let (shared, plan) = (&self.shared, &self.shared.plan);
        let needs_waking = plan.rate.is_some() && plan.ramp_up.is_zero();
        let delay = if needs_waking { WAKE_TIME_PER_ROOM * plan.rooms } else { Duration::ZERO };
        let start = *shared.measuring_start.get_or_init(|| Instant::now() + delay);
        let recording = self.recording.insert(Recording::new(shared.meter.clone(), start));
        self.progress.measuring();
        shared.start_playing.cancel();

        let duration = match plan.length {
            Length::Games(_) => None,
            Length::Time(duration) => Some(duration),
        };
        let slice = MIN_SLICE.max(duration.unwrap_or_default() / MAX_SLICES);
        let mut slices = interval_at(start + slice, slice);
        slices.set_missed_tick_behavior(MissedTickBehavior::Skip);
        let mut end = start + duration.unwrap_or_default();
        loop {
            tokio::select! {
                biased;
                _ = slices.tick() => self.progress.show(&recording.sample(), recording.counts()),
                () = sleep_until(end), if duration.is_some() => {
                    let (Some(steps), done) = (plan.steps, &mut self.results.steps) else {
                        return Ok(());
                    };
                    let rate = steps.rate(done.len()).expect("this step was begun");
                    let step = done.push_mut(Step::evaluate(rate, recording.end_step(), plan.max_p99));
                    if step.missed.is_some() || steps.rate(done.len()).is_none() {
                        return Ok(());
                    }
                    end += steps.length;
                }
                ended = self.playing.join_next() => match ended {
                    Some(room) => self.finished.push(room??),
                    None => return Ok(()),
                },
            }
        }
    }

    /// Waits for `event`, unless a room fails first.
    async fn unless_a_room_fails<T>(&mut self, event: impl Future<Output = T>) -> Result<T> {
        tokio::pin!(event);
        loop {
            tokio::select! {
                value = &mut event => return Ok(value),
                Some(room) = self.playing.join_next() => self.finished.push(room??),
            }
        }
    }

    fn stop_recording(&mut self) {
        if let Some(recording) = self.recording.take() {
            self.results.measured = recording.finish();
        }
    }
}

/// Raises the limit on open files, which often starts at 1,024.
fn raise_open_file_limit(connections: u64) -> Result<()> {
    let needed = connections + SPARE_FILES;
    // Hosted rooms are opened over HTTP, on connections of their own.
    let limit =
        rlimit::increase_nofile_limit(needed * 2).context("cannot raise the open-file limit")?;
    ensure!(
        limit >= needed,
        "{connections} connections need {needed} open files, but the limit is {limit}; \
         use fewer `--rooms` or raise `ulimit -Hn`"
    );
    Ok(())
}
