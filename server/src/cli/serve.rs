//! `inarow serve`: what belongs to the process rather than the server: logs, signals, descriptors.

use std::io::{self, IsTerminal, Write};

use tokio::runtime::Builder;
use tracing::Dispatch;
use tracing_subscriber::EnvFilter;

use super::signal::stop_signal;
use crate::server::Server;
use crate::settings::config::Config;

/// One thread runs its tasks in the order woken. If it reads only this many sockets before their rooms
/// decide and answer, the sockets are still in the processor's cache when they are written to.
const SOCKETS_AT_ONCE: usize = 16;

const EXAMPLES: &str = "\
Examples:
  inarow serve --listen 0.0.0.0:8080                   Let friends on your network in
  inarow serve --store memory --limits off             Take a load test
  inarow serve --store nats://a:4222,nats://b:4222     Join a cluster";

#[derive(clap::Args)]
#[command(next_line_help = true, after_help = EXAMPLES)]
pub(crate) struct Serve {
    #[command(flatten)]
    config: Config,

    /// How log lines on standard error are written
    #[arg(
        long,
        env = "INAROW_LOG_FORMAT",
        value_name = "FORMAT",
        default_value = "text",
        help_heading = "Logs"
    )]
    log_format: LogFormat,

    /// What is logged, such as `warn` or `inarow=debug`
    #[arg(long, env = "INAROW_LOG", value_name = "FILTER", default_value = "info,async_nats=warn",
          value_parser = |text: &str| EnvFilter::try_new(text).map(|_| text.to_owned()),
          help_heading = "Logs")]
    log: String,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum LogFormat {
    Text,
    Json,
}

pub(crate) fn run(args: Serve) -> anyhow::Result<()> {
    // With one core there is no work to share out, and a scheduler that could share it is slower.
    let runtime = match std::thread::available_parallelism().map(usize::from) {
        Ok(1) => Builder::new_current_thread()
            .max_io_events_per_tick(SOCKETS_AT_ONCE)
            .enable_all()
            .build(),
        _ => Builder::new_multi_thread().enable_all().build(),
    };
    runtime?.block_on(serve(args))
}

async fn serve(args: Serve) -> anyhow::Result<()> {
    start_logging(&args);
    let open_files = rlimit::increase_nofile_limit(u64::MAX).inspect_err(|error| {
        tracing::warn!("cannot raise the limit on open files: {error}");
    });
    let stop = stop_signal()?;
    let server = Server::configured(args.config).await?;

    let address = server.address();
    // Nobody may be reading, and that is no reason to stop.
    let _ = writeln!(io::stdout(), "listening on http://{address}");
    tracing::info!(open_files = open_files.ok(), "inarow {} is ready", env!("CARGO_PKG_VERSION"));
    if address.ip().is_loopback() {
        let port = address.port();
        tracing::info!("only this machine can connect; to let others in: --listen 0.0.0.0:{port}");
    }
    server.serve(stop).await
}

fn start_logging(args: &Serve) {
    let logs = tracing_subscriber::fmt()
        .with_env_filter(EnvFilter::new(&args.log))
        .with_target(false)
        .with_writer(io::stderr)
        // Reporting a failed write to standard error on standard error would panic.
        .log_internal_errors(false);
    let logs = match args.log_format {
        LogFormat::Text => Dispatch::new(logs.with_ansi(io::stderr().is_terminal()).finish()),
        LogFormat::Json => Dispatch::new(logs.json().with_span_list(false).finish()),
    };
    // Not `init`, which also takes in the `log` crate: tungstenite traces whole messages to it,
    // and with them tokens.
    tracing::dispatcher::set_global_default(logs).expect("logging starts once");
    std::panic::set_hook(Box::new(|panic| {
        tracing::error!(backtrace = %std::backtrace::Backtrace::capture(), "{panic}");
    }));
}
