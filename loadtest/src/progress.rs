//! The progress bar, which draws only if standard error is a terminal.

use std::time::Duration;

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

use crate::meter::{Counts, Sample};
use crate::plan::{Length, Plan};

pub(crate) struct Progress {
    bar: ProgressBar,
    length: Length,
    rooms: u64,
}

impl Progress {
    pub(crate) fn new(plan: &Plan) -> Self {
        let style = ProgressStyle::with_template("{prefix:<10} {bar:24.cyan} {percent:>3}%  {msg}")
            .expect("the template is valid");
        let rooms = plan.rooms.into();
        let bar = ProgressBar::new(rooms)
            .with_style(style)
            .with_prefix("connecting")
            .with_finish(ProgressFinish::AndClear);
        bar.enable_steady_tick(Duration::from_millis(250));
        Self { bar, length: plan.length, rooms }
    }

    pub(crate) fn room_opened(&self) {
        self.bar.inc(1);
    }

    pub(crate) fn measuring(&self) {
        self.bar.set_prefix("measuring");
        self.bar.set_position(0);
        self.bar.set_length(match self.length {
            Length::Games(games) => games.saturating_mul(self.rooms),
            Length::Time(duration) => duration.as_millis() as u64,
        });
    }

    pub(crate) fn show(&self, sample: &Sample, so_far: Counts) {
        self.bar.set_position(match self.length {
            Length::Games(_) => so_far.games,
            // A stepped run fills the bar once for each step.
            Length::Time(duration) => {
                (sample.seconds * 1000.0) as u64 % (duration.as_millis() as u64).max(1)
            }
        });
        let p99 = sample.latency_ms.map(|latency| format!(", p99 {:.1} ms", latency.p99));
        let rate = sample.moves_per_second;
        self.bar.set_message(format!("{rate:.0} moves a second{}", p99.unwrap_or_default()));
    }
}
