//! Runs an engine's process, and writes and reads its lines.

use std::ffi::OsString;
use std::path::Path;
use std::process::Stdio;
use std::time::Duration;

use anyhow::{Context, Result, bail};
use futures::StreamExt;
use tokio::io::AsyncWriteExt;
use tokio::process::{Child, ChildStdin, ChildStdout, Command};
use tokio::time::timeout;
use tokio_util::codec::{AnyDelimiterCodec, FramedRead};

/// The longest line of output that the bridge reads from an engine.
const MAX_LINE_BYTES: usize = 1 << 20;
/// How long the bridge waits for an engine to exit before killing it or reporting an error.
const EXIT_TIMEOUT: Duration = Duration::from_secs(1);
/// The server's default limit on a player's name.
const MAX_NAME_CHARS: usize = 32;

/// How to run an engine.
#[derive(Clone)]
pub struct Program {
    /// The program, then its arguments.
    pub command: Vec<OsString>,
    /// The longest that the engine may think in one turn.
    pub turn_time: Duration,
    /// Whether to log every line to and from the engine.
    pub is_verbose: bool,
}

impl Program {
    /// Returns the engine's name: its file name without the extension or Gomocup's `pbrain-` prefix.
    pub fn name(&self) -> String {
        let stem = Path::new(&self.command[0]).file_stem().unwrap_or_default().to_string_lossy();
        stem.trim_start_matches("pbrain-").chars().take(MAX_NAME_CHARS).collect()
    }
}

/// An engine's child process, with pipes to its standard input and output.
pub(crate) struct Process {
    child: Child,
    input: ChildStdin,
    output: FramedRead<ChildStdout, AnyDelimiterCodec>,
    is_verbose: bool,
}

impl Process {
    pub(crate) fn spawn(program: &Program) -> Result<Self> {
        let mut child = Command::new(&program.command[0])
            .args(&program.command[1..])
            // The engine is not trusted with the user's secrets.
            .env_remove("INAROW_CREDENTIAL")
            .env_remove("INAROW_TOKEN")
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .kill_on_drop(true)
            .spawn()
            .with_context(|| format!("cannot run the engine {}", program.command[0].display()))?;
        let lines =
            AnyDelimiterCodec::new_with_max_length(b"\r\n".into(), Vec::new(), MAX_LINE_BYTES);
        let input = child.stdin.take().expect("the stream was piped");
        let output = FramedRead::new(child.stdout.take().expect("the stream was piped"), lines);
        Ok(Self { child, input, output, is_verbose: program.is_verbose })
    }

    /// Writes a line to the engine. Write errors are ignored, because `read_line` reports a dead engine.
    pub(crate) async fn send(&mut self, line: &str) {
        if self.is_verbose {
            tracing::info!("> {line}");
        }
        let _ = self.input.write_all(format!("{line}\r\n").as_bytes()).await;
    }

    /// Sends `lines`, and returns the engine's answer. Replies to a `SUGGEST` with `PLAY`, and reads on.
    pub(crate) async fn ask(&mut self, lines: &[impl AsRef<str>]) -> Result<String> {
        for line in lines {
            self.send(line.as_ref()).await;
        }
        loop {
            let answer = self.read_line().await?;
            if !has_keyword(&["SUGGEST"], &answer) {
                return Ok(answer);
            }
            self.send(&format!("PLAY {}", answer["SUGGEST".len()..].trim())).await;
        }
    }

    /// Returns the next line, skipping blank, `MESSAGE` and `DEBUG` lines.
    pub(crate) async fn read_line(&mut self) -> Result<String> {
        while let Some(line) = self.output.next().await {
            let line = line.context("cannot read the engine's output")?;
            let line = String::from_utf8_lossy(&line).trim().to_owned();
            if self.is_verbose && !line.is_empty() {
                tracing::info!("< {}", line.escape_debug());
            }
            if !line.is_empty() && !has_keyword(&["MESSAGE", "DEBUG"], &line) {
                return Ok(line);
            }
        }
        match timeout(EXIT_TIMEOUT, self.child.wait()).await {
            Ok(Ok(status)) => bail!("the engine crashed or quit ({status})"),
            _ => bail!("the engine closed its output"),
        }
    }

    pub(crate) async fn stop(&mut self) {
        let exit = async {
            self.send("END").await;
            self.child.wait().await
        };
        if !matches!(timeout(EXIT_TIMEOUT, exit).await, Ok(Ok(_))) {
            let _ = self.child.kill().await;
        }
    }
}

/// Whether `line` begins with one of `words`, ignoring case.
pub(crate) fn has_keyword(words: &[&str], line: &str) -> bool {
    words.iter().any(|word| line.get(..word.len()).is_some_and(|it| it.eq_ignore_ascii_case(word)))
}
