//! An engine's process, as lines in and out.

use std::ffi::OsString;
use std::path::Path;
use std::process::Stdio;
use std::time::Duration;

use anyhow::{Context, Error, Result, anyhow};
use futures::StreamExt;
use tokio::io::AsyncWriteExt;
use tokio::process::{Child, ChildStdin, ChildStdout, Command};
use tokio::time::timeout;
use tokio_util::codec::{AnyDelimiterCodec, FramedRead};

use super::warn;

const MAX_LINE: usize = 1 << 20;
/// How long an engine has to exit by itself.
const EXIT_PATIENCE: Duration = Duration::from_secs(1);
/// A name is cut to fit the default limit.
const MAX_NAME_CHARS: usize = 32;

#[derive(Clone)]
pub(crate) struct Program {
    /// The program, then its arguments.
    pub(crate) command: Vec<OsString>,
    pub(crate) is_verbose: bool,
}

impl Program {
    fn path(&self) -> &Path {
        Path::new(&self.command[0])
    }

    /// The file's name, without the prefix that Gomocup gives every engine.
    pub(crate) fn name(&self) -> String {
        let stem = self.path().file_stem().unwrap_or_default().to_string_lossy();
        stem.trim_start_matches("pbrain-").chars().take(MAX_NAME_CHARS).collect()
    }
}

pub(super) struct Process {
    child: Child,
    input: ChildStdin,
    output: FramedRead<ChildStdout, AnyDelimiterCodec>,
    is_verbose: bool,
}

impl Process {
    pub(super) fn spawn(program: &Program) -> Result<Self> {
        let mut child = Command::new(program.path())
            .args(&program.command[1..])
            // The engine may be anyone's program.
            .env_remove("INAROW_CREDENTIAL")
            .env_remove("INAROW_TOKEN")
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .kill_on_drop(true)
            .spawn()
            .with_context(|| format!("cannot run the engine {}", program.path().display()))?;
        let lines = AnyDelimiterCodec::new_with_max_length(b"\r\n".into(), Vec::new(), MAX_LINE);
        let input = child.stdin.take().expect("it was piped");
        let output = FramedRead::new(child.stdout.take().expect("it was piped"), lines);
        Ok(Self { child, input, output, is_verbose: program.is_verbose })
    }

    /// If the engine has died, reading finds that out, after its last words.
    pub(super) async fn send(&mut self, line: &str) {
        if self.is_verbose {
            warn(format_args!("> {line}"));
        }
        let _ = self.input.write_all(format!("{line}\r\n").as_bytes()).await;
    }

    /// The next line that is more than a remark.
    pub(super) async fn hear(&mut self) -> Result<String> {
        while let Some(line) = self.output.next().await {
            let line = line.context("cannot read the engine's output")?;
            let line = String::from_utf8_lossy(&line).trim().to_owned();
            if self.is_verbose && !line.is_empty() {
                warn(format_args!("< {}", line.escape_debug()));
            }
            if !["MESSAGE", "DEBUG"].iter().any(|word| after(word, &line).is_some())
                && !line.is_empty()
            {
                return Ok(line);
            }
        }
        Err(self.crash().await)
    }

    async fn crash(&mut self) -> Error {
        match timeout(EXIT_PATIENCE, self.child.wait()).await {
            Ok(Ok(status)) => anyhow!("the engine crashed or quit ({status})"),
            _ => anyhow!("the engine closed its output"),
        }
    }

    pub(super) async fn end(&mut self) {
        let exit = async {
            self.send("END").await;
            self.child.wait().await
        };
        if !matches!(timeout(EXIT_PATIENCE, exit).await, Ok(Ok(_))) {
            let _ = self.child.kill().await;
        }
    }
}

/// What follows `word`, if `line` begins with it in either letter case.
pub(super) fn after<'a>(word: &str, line: &'a str) -> Option<&'a str> {
    let (head, rest) = line.split_at_checked(word.len())?;
    head.eq_ignore_ascii_case(word).then_some(rest)
}
