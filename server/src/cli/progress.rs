//! Shows on stderr how far a long step has come: as a bar on a terminal, and otherwise as a line now and then.

use std::time::Duration;

use indicatif::{HumanCount, HumanDuration, ProgressBar, ProgressFinish, ProgressStyle};
use tokio::time::sleep;
use tokio_util::task::AbortOnDropHandle;

const REDRAW_INTERVAL: Duration = Duration::from_millis(200);
const LINE_INTERVAL: Duration = Duration::from_secs(10);

/// One step of a command. It is shown until it is dropped.
pub(super) struct Step {
    bar: ProgressBar,
    _lines: Option<AbortOnDropHandle<()>>,
}

impl Step {
    /// A step that has `total` items. Its bar stays on the screen.
    pub(super) fn counted(name: &'static str, total: u64) -> Self {
        let bar = ProgressBar::new(total).with_finish(ProgressFinish::Abandon);
        Self::show(bar, name, "{prefix:14} {wide_bar} {human_pos} of {human_len}, {eta} left")
    }

    /// A step whose length is not known. It leaves nothing on the screen.
    pub(super) fn uncounted(name: &'static str) -> Self {
        Self::show(ProgressBar::no_length(), name, "{prefix} {spinner} {elapsed}")
    }

    fn show(bar: ProgressBar, name: &'static str, template: &str) -> Self {
        let style = ProgressStyle::with_template(template).expect("the template is valid");
        let bar = bar.with_style(style).with_prefix(name);
        bar.enable_steady_tick(REDRAW_INTERVAL);
        let lines = bar.is_hidden().then(|| tokio::spawn(print_lines(bar.clone())));
        Self { bar, _lines: lines.map(AbortOnDropHandle::new) }
    }

    pub(super) fn advance(&self, items: u64) {
        self.bar.inc(items);
    }
}

impl Drop for Step {
    fn drop(&mut self) {
        if self.bar.is_hidden() && self.bar.length().is_some() {
            eprintln!("{}, in {:#}", count(&self.bar), HumanDuration(self.bar.elapsed()));
        }
    }
}

fn count(bar: &ProgressBar) -> String {
    let [done, total] = [bar.position(), bar.length().unwrap_or_default()].map(HumanCount);
    format!("{}: {done} of {total}", bar.prefix())
}

async fn print_lines(bar: ProgressBar) {
    loop {
        sleep(LINE_INTERVAL).await;
        match bar.position() {
            0 => eprintln!("{}: {:#} so far", bar.prefix(), HumanDuration(bar.elapsed())),
            _ => eprintln!("{}, {:#} left", count(&bar), HumanDuration(bar.eta())),
        }
    }
}
