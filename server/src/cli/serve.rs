//! `inarow serve`: sets up the process (runtime, logging, signals, file limit), and runs the server.

use std::io::{self, IsTerminal, Write};

use tokio::runtime::Builder;
use tracing::{Dispatch, Level};
use tracing_subscriber::EnvFilter;

use super::{greeting, stop_signal};
use crate::server::Server;
use crate::settings::config::{Config, with_variable};

/// On one core, the most sockets that are read before the rooms' tasks run. A small number keeps those
/// sockets' data in the CPU cache until the rooms write their replies.
const MAX_IO_EVENTS_PER_TICK: usize = 16;

const EXAMPLES: &str = "\
Examples:
  inarow serve --listen 0.0.0.0:8080                   Let friends on your network in
  inarow serve --domain games.example.org              Serve https on the internet
  inarow serve --unlimited-from 10.0.0.5               Take a load test from there
  inarow serve --store nats://a:4222,nats://b:4222     Join a cluster";

#[derive(clap::Args)]
#[command(next_line_help = true, after_help = EXAMPLES, mut_args = with_variable)]
pub(crate) struct Serve {
    #[command(flatten)]
    config: Config,

    /// How log lines on standard error are written
    #[arg(long, value_name = "FORMAT", default_value = "text", help_heading = "Logs")]
    log_format: LogFormat,

    /// What is logged, such as `warn` or `inarow=debug`
    #[arg(long, value_name = "FILTER", default_value = "info,async_nats=warn",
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
    // On one core, the single-threaded scheduler is faster.
    let runtime = match std::thread::available_parallelism().map(usize::from) {
        Ok(1) => Builder::new_current_thread()
            .max_io_events_per_tick(MAX_IO_EVENTS_PER_TICK)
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
    let server = Server::configured(args.config.clone()).await?;

    let address = server.address();
    let scheme = if args.config.https.domain.is_some() { "https" } else { "http" };
    // Ignore a write error, because the server should keep running even if standard output is closed.
    let _ = writeln!(io::stdout(), "listening on {scheme}://{address}");
    tracing::info!(open_files = open_files.ok(), "inarow {} is ready", env!("CARGO_PKG_VERSION"));
    if let Some(url) = greeting::log(&args.config, address)
        && matches!(args.log_format, LogFormat::Text)
        && tracing::enabled!(Level::INFO)
    {
        greeting::show_qr_code(&url);
    }
    server.serve(stop).await
}

fn start_logging(args: &Serve) {
    let logs = tracing_subscriber::fmt()
        .with_env_filter(EnvFilter::new(&args.log))
        .with_target(false)
        .with_writer(io::stderr)
        // Without this, a failed write to stderr would be reported on stderr, and that would panic.
        .log_internal_errors(false);
    let logs = match args.log_format {
        LogFormat::Text => Dispatch::new(logs.with_ansi(io::stderr().is_terminal()).finish()),
        LogFormat::Json => Dispatch::new(logs.json().with_span_list(false).finish()),
    };
    // Do not use `init`, because it also forwards the `log` crate's output, where tungstenite logs whole
    // messages, including players' tokens.
    tracing::dispatcher::set_global_default(logs).expect("logging starts once");
    std::panic::set_hook(Box::new(|panic| {
        tracing::error!(backtrace = %std::backtrace::Backtrace::capture(), "{panic}");
    }));
}
