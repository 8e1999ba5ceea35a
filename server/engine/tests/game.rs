//! Each rule of the game, shown on a small example.

use inarow_engine::{Game, MoveError};
use inarow_protocol::{Cell, DrawReason, Phase, Rules, Seat, Side, WinReason};

fn game(rules: &str) -> Game {
    Game::new(serde_json::from_str(rules).unwrap())
}

/// Plays each cell for whoever is to move.
fn play(game: &mut Game, cells: impl IntoIterator<Item = (i64, i64)>) -> Phase {
    for (row, col) in cells {
        game.play(game.phase().turn().unwrap(), Some(row), col).unwrap();
    }
    game.phase()
}

fn won(side: u8, from: (u32, u32), to: (u32, u32)) -> Phase {
    Phase::Won { winner: Side(side), reason: WinReason::Line, line: Some([from.into(), to.into()]) }
}

fn turn(seat: u8, marks_left: u8) -> Phase {
    Phase::Playing { turn: Some(Seat(seat)), marks_left: Some(marks_left) }
}

#[test]
fn a_refusal_gives_the_first_fault_in_a_players_words() {
    let mut game = game(r#"{"rows":2,"cols":4,"players":3,"gravity":true}"#);
    game.retire(Seat(3));
    play(&mut game, [(1, 0), (0, 0)]);
    let refusal = |seat, row, col| game.preview(Seat(seat), row, col).unwrap_err().to_string();
    assert_eq!(refusal(4, Some(-1), -1), "there is no seat 4");
    assert_eq!(refusal(3, Some(-1), -1), "seat 3 is out of the game");
    assert_eq!(refusal(2, Some(-1), -1), "it is seat 1's turn");
    assert_eq!(refusal(1, Some(-1), -1), "the row must be from 0 to 1");
    assert_eq!(refusal(1, Some(0), (1 << 32) + 1), "the column must be from 0 to 3");
    assert_eq!(refusal(1, Some(0), 0), "row 0, column 0 is taken");
    assert_eq!(refusal(1, None, 0), "column 0 is full");
    assert_eq!(refusal(1, Some(0), 1), "the mark would fall to row 1, column 1");
    game.retire(Seat(2));
    assert_eq!(game.preview(Seat(4), Some(-1), -1), Err(MoveError::GameOver));
}

#[test]
fn a_row_is_reported_before_a_column() {
    let cross = [(0, 1), (2, 1), (1, 0), (1, 2), (1, 1)];
    assert_eq!(play(&mut game(r#"{"players":1}"#), cross), won(1, (1, 0), (1, 2)));
}

#[test]
fn a_rising_diagonal_is_given_from_its_upper_end() {
    assert_eq!(
        play(&mut game(r#"{"players":1}"#), [(2, 0), (1, 1), (0, 2)]),
        won(1, (0, 2), (2, 0))
    );
}

#[test]
fn six_in_a_row_wins_gomoku_but_not_exact_gomoku() {
    let six = [0, 1, 2, 4, 5, 3].map(|col| (7, col));
    assert_eq!(play(&mut game(r#"{"preset":"gomoku","players":1}"#), six), won(1, (7, 0), (7, 5)));
    assert!(play(&mut game(r#"{"preset":"gomoku-exact","players":1}"#), six).is_playing());
}

#[test]
fn connect6_opens_with_one_mark_and_goes_on_with_two() {
    let mut game = game(r#"{"preset":"connect6"}"#);
    assert_eq!(game.phase(), turn(1, 1));
    let phases = [0, 1, 2].map(|col| play(&mut game, [(0, col)]));
    assert_eq!(phases, [turn(2, 2), turn(2, 1), turn(1, 2)]);
    game.undo();
    assert_eq!(game.phase(), turn(2, 1));
}

#[test]
fn undo_passes_over_a_seat_that_has_retired() {
    let mut game = game(r#"{"preset":"connect6","players":3}"#);
    play(&mut game, [(0, 0), (0, 1), (0, 2)]);
    game.retire(Seat(2));
    assert_eq!(game.undo().map(|mark| mark.seat), Some(Seat(2)));
    assert_eq!(game.phase(), turn(3, 2));
}

#[test]
fn a_forfeit_cannot_be_undone() {
    let mut game = game("{}");
    play(&mut game, [(0, 0)]);
    let forfeit = Phase::Won { winner: Side(2), reason: WinReason::Forfeit, line: None };
    assert_eq!(game.retire(Seat(1)), forfeit);
    assert_eq!((game.undo(), game.phase(), game.mark_count()), (None, forfeit, 1));
}

#[test]
fn a_lone_team_plays_on_until_its_last_seat_retires() {
    let mut game = game(r#"{"teams":[[1,2]]}"#);
    assert_eq!(game.retire(Seat(1)).turn(), Some(Seat(2)));
    assert_eq!(game.retire(Seat(2)), Phase::Drawn { reason: DrawReason::Forfeit });
}

#[test]
fn the_turn_goes_round_64_seats() {
    let rules = game(r#"{"players":64}"#).rules().clone();
    let mut game = Game::opened_by(rules, Seat(63));
    assert_eq!(play(&mut game, [(0, 0)]).turn(), Some(Seat(64)));
    assert_eq!(play(&mut game, [(0, 1)]).turn(), Some(Seat(1)));
}

#[test]
#[should_panic = "seat 3, must be one of the seats"]
fn the_opener_must_have_a_seat() {
    Game::opened_by(Rules::default(), Seat(3));
}

#[test]
fn a_line_longer_than_16_bits_can_count_joins_in_the_middle() {
    let mut game = game(r#"{"size":1000000,"players":1,"win_length":70000}"#);
    let cells = (0..35_000).chain(35_001..70_000).chain([35_000]).map(|at| (999_999 - at, at));
    assert_eq!(play(&mut game, cells), won(1, (930_000, 69_999), (999_999, 0)));
}

#[test]
fn the_largest_board_has_gravity() {
    let mut game = game(r#"{"size":1000000,"gravity":true}"#);
    game.play(Seat(1), None, 999_999).unwrap();
    assert_eq!(game.landing(999_999), Some(Cell { row: 999_998, col: 999_999 }));
    assert_eq!(game.landing(1_000_000), None);
}

#[test]
fn memory_grows_with_the_marks_and_not_with_the_board() {
    let mut small = game("{}");
    assert_eq!(small.heap_bytes(), 0);
    play(&mut small, [0, 1, 2, 4, 3, 5, 7, 6, 8].map(|at| (at / 3, at % 3)));
    assert!(size_of::<Game>() + small.heap_bytes() < 512);

    let mut large = game(r#"{"size":10000,"win_length":5}"#);
    assert_eq!(large.heap_bytes(), 0);
    play(&mut large, (0..10_000).map(|at| (at, at)));
    assert!((10_000 * size_of::<Cell>()..1 << 20).contains(&large.heap_bytes()));
}
