//! The command line.

mod backup;
mod bridge;
mod duel;
mod greeting;
mod judge;
mod migrate;
mod progress;
mod serve;

use std::io;
use std::process::ExitCode;

use clap::Parser;

/// A real-time WebSocket server for k-in-a-row games
#[derive(Parser)]
#[command(name = "inarow", version)]
enum Command {
    /// Run the server
    Serve(Box<serve::Serve>),
    /// Run a Gomocup engine as a player on a server
    Bridge(Box<bridge::Bridge>),
    /// Play a match between two Gomocup engines or built-in levels, with no server
    Duel(Box<duel::Duel>),
    /// Copy an SQLite store to a file, even while its server runs
    Backup(backup::Backup),
    /// Copy an SQLite store into a cluster
    Migrate(Box<migrate::Migrate>),
    /// Give the result of each move of a game written in JSON
    Judge(judge::Judge),
}

/// Parses this process's arguments, and runs the `inarow` command that they name.
pub fn run_command_line() -> ExitCode {
    let outcome = match Command::parse() {
        Command::Serve(args) => serve::run(*args),
        Command::Bridge(args) => bridge::run(*args),
        Command::Duel(args) => duel::run(*args),
        Command::Backup(args) => backup::run(args),
        Command::Migrate(args) => migrate::run(*args),
        Command::Judge(args) => judge::run(&args),
    };
    match outcome {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {error:#}");
            ExitCode::FAILURE
        }
    }
}

/// Waits for SIGTERM or SIGINT. Installs the handlers immediately, so no signal is missed during start-up.
#[cfg(unix)]
fn stop_signal() -> io::Result<impl Future<Output = ()>> {
    use tokio::signal::unix::{SignalKind, signal};

    // Handle SIGXFSZ, so that exceeding the file size limit fails the write instead of killing the process.
    drop(signal(SignalKind::from_raw(libc::SIGXFSZ))?);
    let mut terminate = signal(SignalKind::terminate())?;
    let mut interrupt = signal(SignalKind::interrupt())?;
    Ok(async move {
        tokio::select! {
            _ = terminate.recv() => {}
            _ = interrupt.recv() => {}
        }
    })
}

#[cfg(not(unix))]
fn stop_signal() -> io::Result<impl Future<Output = ()>> {
    let mut interrupt = tokio::signal::windows::ctrl_c()?;
    Ok(async move {
        interrupt.recv().await;
    })
}
