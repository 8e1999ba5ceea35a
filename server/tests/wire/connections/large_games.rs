//! Games so large that their marks are sent in several pages.

use serde_json::json;

use super::{
    endless_game, mark, marks_in, next_page, place_marks, read_all_marks, small_buffer_spectator,
    undo,
};
use crate::harness::{Client, Server};

/// Asserts that a new spectator and HTTP both find exactly these marks.
#[track_caller]
fn assert_marks(server: &Server, solo: &Client, numbers: impl IntoIterator<Item = u32>) {
    let expected = Vec::from_iter(numbers.into_iter().map(mark));
    let mut spectator = server.watch(solo.room());
    assert_eq!(marks_in(spectator.state()).len(), expected.len().min(2000));
    assert!(read_all_marks(&mut spectator) == expected, "the pages differ from the game");
    spectator.expect_nothing();

    let state = &server.snapshot(solo.room())["state"];
    assert_eq!(state["move_count"], expected.len());
    assert!(marks_in(state) == expected, "HTTP differs from the game");
}

#[test]
fn a_state_is_whole_on_either_side_of_every_page_edge() {
    let server = Server::with(&["--limits", "off"]);
    let mut solo = endless_game(&server, 0);
    for edges in [0, 0, 1999, 2000, 2001, 3999, 4000, 4001, 6001].windows(2) {
        place_marks(&mut solo, edges[0]..edges[1]);
        assert_marks(&server, &solo, 0..edges[1]);
    }
}

#[test]
fn an_undo_across_a_page_edge_leaves_no_old_page_behind() {
    let server = Server::with(&["--limits", "off"]);
    let mut solo = endless_game(&server, 4001);
    assert_marks(&server, &solo, 0..4001);
    (0..3).for_each(|_| undo(&mut solo));
    place_marks(&mut solo, 9000..9005);
    assert_marks(&server, &solo, (0..3998).chain(9000..9005));
}

#[test]
fn a_slow_connection_loads_a_huge_game_while_play_goes_on() {
    const MARKS: u32 = 500_000;
    // The events that queue up behind the pages are many times larger than `--max-backlog`.
    let server = Server::with(&["--limits", "off", "--max-backlog", "16KiB"]);
    let mut solo = endless_game(&server, MARKS);
    let mut spectator = small_buffer_spectator(&server, solo.room());

    let (mut marks, mut placed) = (marks_in(spectator.state()), MARKS);
    while marks.len() < MARKS as usize {
        place_marks(&mut solo, placed..placed + 10);
        placed += 10;
        marks.extend(next_page(&mut spectator));
    }
    assert!(marks.into_iter().eq((0..MARKS).map(mark)), "the pages differ from the game");
    for number in MARKS..placed {
        let moved = spectator.next();
        assert_eq!(json!([moved["seat"], moved["row"], moved["col"]]), json!(mark(number)));
    }
    spectator.expect_nothing();
}
