//! Lines for the user. A closed output is ignored, because it is no reason to abandon a game.

use std::fmt::Display;
use std::io::{self, Write};

pub(crate) fn report(line: impl Display) {
    let _ = writeln!(io::stdout(), "{line}");
}

pub(crate) fn warn(line: impl Display) {
    let _ = writeln!(io::stderr(), "{line}");
}
