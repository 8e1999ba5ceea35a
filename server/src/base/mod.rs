//! Building blocks for every other layer: time, downtime, rate limits, metrics and text cleaning.

pub(crate) mod damage;
pub(crate) mod downtime;
pub(crate) mod gzip;
pub(crate) mod http_client;
pub(crate) mod limit_log;
pub(crate) mod metrics;
#[cfg(target_os = "linux")]
mod process;
pub(crate) mod rate;
pub(crate) mod refusals;
pub(crate) mod spans;
pub(crate) mod sqlite;
pub(crate) mod text;
pub(crate) mod time;
pub(crate) mod usage;
pub(crate) mod wire_name;
