//! The process's own metrics, under the names that Prometheus's clients give them.

use std::fmt;
use std::time::Duration;

use parking_lot::Mutex;
use procfs::process::{LimitValue, Process};
use procfs::{ProcResult, WithCurrentSystemInfo};
use prometheus_client::collector::Collector;
use prometheus_client::encoding::{DescriptorEncoder, EncodeMetric};
use prometheus_client::metrics::counter::ConstCounter;
use prometheus_client::metrics::gauge::ConstGauge;
use tokio::time::Instant;

/// Counting open files can mean listing them all, and anyone who reaches the port can ask.
const READ_EVERY: Duration = Duration::from_secs(1);

#[derive(Debug, Default)]
pub(super) struct ProcessMetrics(Mutex<Option<(Instant, Reading)>>);

#[derive(Clone, Copy, Debug)]
struct Reading {
    cpu_seconds: f64,
    started_at: f64,
    resident_bytes: f64,
    open_files: f64,
    max_files: f64,
}

fn read() -> ProcResult<Reading> {
    let process = Process::myself()?;
    let stat = process.stat()?;
    let seconds = |ticks: u64| ticks as f64 / procfs::ticks_per_second() as f64;
    Ok(Reading {
        cpu_seconds: seconds(stat.utime + stat.stime),
        started_at: procfs::boot_time_secs()? as f64 + seconds(stat.starttime),
        resident_bytes: stat.rss_bytes().get() as f64,
        open_files: process.fd_count()? as f64,
        max_files: match process.limits()?.max_open_files.soft_limit {
            LimitValue::Value(count) => count as f64,
            LimitValue::Unlimited => f64::MAX,
        },
    })
}

impl Collector for ProcessMetrics {
    fn encode(&self, mut page: DescriptorEncoder) -> fmt::Result {
        let mut latest = self.0.lock();
        // Reading needs a free descriptor. Without one, the last reading stands.
        if latest.is_none_or(|(at, _)| at.elapsed() >= READ_EVERY)
            && let Ok(reading) = read()
        {
            *latest = Some((Instant::now(), reading));
        }
        let Some((_, reading)) = *latest else { return Ok(()) };
        let mut add = |name, help, metric: &dyn EncodeMetric| {
            metric.encode(page.encode_descriptor(name, help, None, metric.metric_type())?)
        };
        add("process_cpu_seconds", "CPU time used.", &ConstCounter::new(reading.cpu_seconds))?;
        [
            ("process_start_time_seconds", "When the process started.", reading.started_at),
            ("process_resident_memory_bytes", "Resident memory.", reading.resident_bytes),
            ("process_open_fds", "Open files and sockets.", reading.open_files),
            ("process_max_fds", "The limit on open files and sockets.", reading.max_files),
        ]
        .into_iter()
        .try_for_each(|(name, help, value)| add(name, help, &ConstGauge::new(value)))
    }
}
