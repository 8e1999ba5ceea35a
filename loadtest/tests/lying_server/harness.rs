//! Runs the load tester, and makes lies for it to catch.

use std::process::{Command, Output};

use serde_json::Value;

use crate::mock::{Lie, Mock};

pub(crate) const ONE_GAME: &str = "--games 1";
/// Two cells and two players: whatever they choose, the second move ends the game.
const RULES: &str = r#"{"rows":1,"cols":2,"win_length":2}"#;

/// Plays in one room. `arguments` are separated by spaces.
pub(crate) fn command(url: &str, arguments: &str) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_inarow-loadtest"));
    command.env_remove("INAROW_API_KEY").args([url, "--rooms", "1"]).args(arguments.split(' '));
    for (flag, default) in [("--rules", RULES), ("--timeout", "30s")] {
        if !arguments.contains(flag) {
            command.args([flag, default]);
        }
    }
    command
}

pub(crate) fn run(url: &str, arguments: &str) -> Output {
    command(url, arguments).output().unwrap()
}

/// The results of a run with `--json -`, which must have ended with this exit status.
#[track_caller]
pub(crate) fn report(output: &Output, status: i32) -> Value {
    assert_eq!(output.status.code(), Some(status), "{output:?}");
    serde_json::from_slice(&output.stdout).unwrap()
}

pub(crate) fn load_test(arguments: &str, lie: impl Lie) -> Output {
    run(&Mock::new(lie).listen(), arguments)
}

pub(crate) fn honest(_seat: usize, message: Value) -> Value {
    message
}

/// Rewrites the message with this `seq` on its way to this seat.
pub(crate) fn lying(
    (seat, seq): (usize, u64),
    rewrite: impl Fn(Value) -> Value + Send + 'static,
) -> impl Lie {
    move |to, message: Value| match to == seat && message["seq"] == seq {
        true => rewrite(message),
        false => message,
    }
}

/// Rewrites every message that `is_target`, whoever it is for.
pub(crate) fn lying_about(
    is_target: fn(&Value) -> bool,
    rewrite: impl Fn(Value) -> Value + Send + 'static,
) -> impl Lie {
    move |_, message| if is_target(&message) { rewrite(message) } else { message }
}

pub(crate) fn with(field: &'static str, value: Value) -> impl Fn(Value) -> Value + Send {
    move |mut message| {
        message[field] = value.clone();
        message
    }
}

#[track_caller]
pub(crate) fn assert_fails(output: &Output, cause: &str) {
    let stderr = String::from_utf8_lossy(&output.stderr);
    assert_eq!(output.status.code(), Some(1), "{output:?}");
    assert!(stderr.contains(cause), "{cause:?} is not in {stderr:?}");
}
