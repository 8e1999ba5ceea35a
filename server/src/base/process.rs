//! The process's CPU, memory and file metrics, under Prometheus's standard names.

use std::time::{Duration, UNIX_EPOCH};
use std::{fmt, fs, io};

use parking_lot::Mutex;
use prometheus_client::collector::Collector;
use prometheus_client::encoding::{DescriptorEncoder, EncodeMetric};
use prometheus_client::metrics::counter::ConstCounter;
use prometheus_client::metrics::gauge::ConstGauge;
use rustix::process::{Resource, getrlimit};
use rustix::time::{ClockId, clock_gettime};
use tokio::time::Instant;

/// How long the process's metrics are cached, because counting open files can be slow.
const CACHE_TIME: Duration = Duration::from_secs(1);

#[derive(Debug)]
pub(super) struct ProcessMetrics {
    /// The start time, in Unix seconds. Read only once, so that a clock change does not look like a restart.
    started_at: f64,
    latest: Mutex<Option<(Instant, Reading)>>,
}

impl Default for ProcessMetrics {
    fn default() -> Self {
        let started_at = UNIX_EPOCH.elapsed().unwrap_or_default().as_secs_f64();
        Self { started_at, latest: Mutex::default() }
    }
}

/// The name, help text and value of each gauge that changes.
type Reading = [(&'static str, &'static str, f64); 3];

fn read_memory_and_file_gauges() -> io::Result<Reading> {
    let max_files = getrlimit(Resource::Nofile).current.map_or(f64::MAX, |limit| limit as f64);
    Ok([
        ("process_resident_memory_bytes", "Resident memory.", resident_bytes()? as f64),
        ("process_open_fds", "Open files and sockets.", count_open_files()? as f64),
        ("process_max_fds", "The limit on open files and sockets.", max_files),
    ])
}

fn resident_bytes() -> io::Result<u64> {
    let status = fs::read_to_string("/proc/self/status")?;
    let field = status.lines().find_map(|line| line.strip_prefix("VmRSS:")?.strip_suffix("kB"));
    let kibibytes = field.and_then(|field| field.trim().parse::<u64>().ok());
    Ok(kibibytes.ok_or(io::ErrorKind::InvalidData)? * 1024)
}

fn count_open_files() -> io::Result<u64> {
    const OPEN_FILES_DIRECTORY: &str = "/proc/self/fd";
    // Since Linux 6.2, this folder's size is the number of open files. Older kernels report 0.
    match fs::metadata(OPEN_FILES_DIRECTORY)?.len() {
        0 => Ok(fs::read_dir(OPEN_FILES_DIRECTORY)?.count() as u64),
        count => Ok(count),
    }
}

impl Collector for ProcessMetrics {
    fn encode(&self, mut page: DescriptorEncoder) -> fmt::Result {
        let mut latest = self.latest.lock();
        // Reading `/proc` fails if no file descriptor is free. The previous values are then reported.
        if latest.is_none_or(|(at, _)| at.elapsed() >= CACHE_TIME)
            && let Ok(reading) = read_memory_and_file_gauges()
        {
            *latest = Some((Instant::now(), reading));
        }
        let Some((_, reading)) = *latest else { return Ok(()) };
        let mut add = |name, help, metric: &dyn EncodeMetric| {
            metric.encode(page.encode_descriptor(name, help, None, metric.metric_type())?)
        };
        let cpu = clock_gettime(ClockId::ProcessCPUTime);
        let cpu_seconds = ConstCounter::new(cpu.tv_sec as f64 + cpu.tv_nsec as f64 / 1e9);
        add("process_cpu_seconds", "CPU time used.", &cpu_seconds)?;
        let start = ("process_start_time_seconds", "When the process started.", self.started_at);
        let mut gauges = [start].into_iter().chain(reading);
        gauges.try_for_each(|(name, help, value)| add(name, help, &ConstGauge::new(value)))
    }
}
