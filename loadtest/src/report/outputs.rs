//! Writes a report to standard output and to files, in each format that was asked for.

use std::fs::File;
use std::io::{self, Write};
use std::path::Path;

use anyhow::{Context, Result};

use super::{Report, html, text};

type Render = fn(&Report) -> String;

/// The destinations of a report. They are opened before the run, so that a wrong path fails at once.
pub(crate) struct Outputs(Vec<(Box<dyn Write>, Render)>);

impl Outputs {
    pub(crate) fn open(json: Option<&Path>, html: Option<&Path>) -> Result<Self> {
        let mut on_stdout: Render = text::summary;
        let mut outputs: Vec<(Box<dyn Write>, Render)> = Vec::new();
        for (path, render) in [(json, to_json as Render), (html, html::page)] {
            match path {
                Some(path) if path == "-" => on_stdout = render,
                Some(path) => {
                    let file = File::create(path)
                        .with_context(|| format!("cannot write {}", path.display()))?;
                    outputs.push((Box::new(file), render));
                }
                None => {}
            }
        }
        outputs.push((Box::new(io::stdout()), on_stdout));
        Ok(Self(outputs))
    }

    pub(crate) fn write(self, report: &Report) -> Result<()> {
        for (mut output, render) in self.0 {
            writeln!(output, "{}", render(report)).context("cannot write the results")?;
        }
        Ok(())
    }
}

fn to_json(report: &Report) -> String {
    serde_json::to_string_pretty(report).expect("a report is plain data")
}
