//! `inarow judge`, run as a user runs it.

use std::fs;
use std::io::Write;
use std::process::{Child, Command, Output, Stdio};

use serde_json::json;

const X_WINS: &str = r#"{"n":1,"moves":[[0,0]]}"#;

fn start(args: &[&str]) -> Child {
    Command::new(env!("CARGO_BIN_EXE_inarow"))
        .arg("judge")
        .args(args)
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap()
}

fn run_with_input(mut child: Child, input: impl AsRef<[u8]>) -> Output {
    child.stdin.take().unwrap().write_all(input.as_ref()).unwrap();
    child.wait_with_output().unwrap()
}

#[track_caller]
fn results(args: &[&str], input: impl AsRef<[u8]>) -> String {
    let output = run_with_input(start(args), input);
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap().strip_suffix('\n').unwrap().to_owned()
}

#[track_caller]
fn assert_refused(args: &[&str], input: impl AsRef<[u8]>, expected: &str) {
    let output = run_with_input(start(args), input);
    let error = String::from_utf8(output.stderr).unwrap();
    assert!(error.contains(expected), "expected {expected:?} in {error:?}");
    assert_eq!(output.status.code(), Some(1));
    assert!(output.stdout.is_empty());
}

#[test]
fn game_status_prints_its_results() {
    let input = r#"{"k":2,"n":3,"moves":[[2,0,0],[1,0,0],[2,0,1],[2,0,2],[1,1,1]]}"#;
    assert_eq!(
        results(&["game-status"], input),
        r#"["In Progress","Invalid Move","In Progress","Player 2 won","Game Over"]"#
    );
}

#[test]
fn classic_prints_its_results() {
    let input = r#"{"n":2,"moves":[[0,0],[0,0],[1,0],[0,1],[1,1],[2,0]]}"#;
    assert_eq!(
        results(&["classic"], input),
        r#"["CONTINUE","INVALID","CONTINUE","X_WINS","GAME_OVER","GAME_OVER"]"#
    );
    assert_eq!(results(&["classic"], r#"{"n":2,"moves":[]}"#), "[]");
}

#[test]
fn multiplayer_answers_each_call() {
    let input = r#"{"size":3,"players":2,"win_length":3,"calls":[["move",0,0,1],["move",1,1,2],
        ["move",0,1,1],["move",2,2,2],["move",0,2,1],["move",2,0,2],["undo"],["board"]]}"#;
    assert_eq!(results(&["multiplayer"], input), "[0,0,0,0,1,-2,true,[[1,1,0],[0,2,0],[0,0,2]]]");
}

#[test]
fn teams_share_marks_on_a_huge_board() {
    let input = r#"{"size":10000,"players":3,"win_length":2,"teams":[[2],[1,3]],
        "calls":[["move",9999,0,1],["move",0,0,2],["move",9998,1,3],["marks"]]}"#;
    assert_eq!(results(&["multiplayer"], input), "[0,0,1,[[2,9999,0],[1,0,0],[2,9998,1]]]");
}

#[test]
fn whole_numbers_may_have_any_spelling_or_size() {
    let input = r#"{"n":1.0,"moves":[[4294967296,0],[0,-1e30],[18446744073709551616,0],[0.0,0]]}"#;
    assert_eq!(results(&["classic"], input), r#"["INVALID","INVALID","INVALID","X_WINS"]"#);
}

#[test]
fn reads_files_as_editors_save_them() {
    let text = format!("\u{feff}{}\r\n", X_WINS.replace(',', ",\r\n"));
    let utf16 = |bytes: fn(u16) -> [u8; 2]| text.encode_utf16().flat_map(bytes).collect();
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("game.json");
    for bytes in [text.clone().into_bytes(), utf16(u16::to_le_bytes), utf16(u16::to_be_bytes)] {
        fs::write(&path, bytes).unwrap();
        assert_eq!(results(&["classic", path.to_str().unwrap()], ""), r#"["X_WINS"]"#);
    }
}

#[test]
fn a_dash_is_standard_input() {
    assert_eq!(results(&["classic", "-"], X_WINS), r#"["X_WINS"]"#);
}

#[test]
fn a_missing_file_is_named() {
    assert_refused(&["classic", "no-such-game.json"], "", "cannot judge no-such-game.json");
}

#[test]
fn an_error_in_a_list_of_moves_has_its_line_and_column() {
    for (input, expected) in [
        ("", "must be a JSON object"),
        ("[2,3,[]]", "must be a JSON object"),
        ("{\"k\":2,\n\"n\" 3}", "expected `:` at line 2 column 5"),
        (r#"{"k":2,"n":3}"#, "missing field `moves`"),
        (r#"{"k":2,"size":3}"#, "unknown field `size`"),
        (r#"{"k":2,"k":3}"#, "duplicate field `k`"),
        (r#"{"k":-1,"n":3,"moves":[]}"#, "line 1, column 6: `k` must be from 1 to 64"),
        (r#"{"k":2,"n":"3","moves":[]}"#, "line 1, column 12: `n` needs a whole number"),
        (r#"{"k":2,"n":3,"moves":7}"#, "line 1, column 22: `moves` must be a list"),
        (r#"{"k":2,"n":3,"moves":[[0,0]]}"#, "column 23: `moves[0]` must be [player, row, col]"),
        (r#"{"k":2,"n":3,"moves":[[1,0.5,0]]}"#, "column 26: `moves[0]` needs a whole number"),
        (r#"{"k":2,"n":3,"moves":[[1,0,3]]}"#, "column 23: `moves[0]` is off the board"),
        (
            "{\"k\":2,\"n\":3,\"moves\":[\r\n  [1,0,0],\r\n  [3,1,1]]}",
            "line 3, column 3: `moves[1]` has player 3",
        ),
    ] {
        assert_refused(&["game-status"], input, expected);
    }
}

#[test]
fn an_error_in_a_list_of_calls_has_its_line_and_column() {
    for (rest, expected) in [
        (r#""size":2,"calls":[]"#, "line 1, column 27: `win_length` must be from 1 to 2"),
        (r#""size":3,"teams":[[1,258]],"calls":[]"#, "line 2, column 18: `teams` must list each"),
        (r#""size":3,"calls":[["undo"],["jump"]]"#, "line 2, column 28: `calls[1]` must be"),
        (r#""size":3,"calls":[["move",0,0]]"#, "line 2, column 19: `calls[0]` must be"),
        (r#""size":10000,"calls":[["board"]]"#, "`calls[0]` cannot be answered: a board over"),
    ] {
        let input = format!("{{\"players\":2,\"win_length\":3,\n{rest}}}");
        assert_refused(&["multiplayer"], input, expected);
    }
}

#[test]
fn input_is_limited() {
    assert_refused(&["classic"], vec![b' '; (64 << 20) + 1], "the input is over 64 MiB");
}

#[test]
fn output_is_limited() {
    // Marks with large coordinates reach the output limit sooner than an empty board would.
    let moves = (0..1000).map(|at| json!(["move", 999_999, 900_000 + 2 * at, 1]));
    let calls: Vec<_> = moves.chain(vec![json!(["marks"]); 10_000]).collect();
    let input = json!({"size": 1_000_000, "players": 1, "win_length": 3, "calls": calls});
    assert_refused(&["multiplayer"], input.to_string(), "the results are over 64 MiB");
}

#[test]
fn a_closed_pipe_is_no_error() {
    let mut child = start(&["classic"]);
    drop(child.stdout.take());
    let output = run_with_input(child, X_WINS);
    assert_eq!((output.status.code(), output.stderr), (Some(0), vec![]));
}
