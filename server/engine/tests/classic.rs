//! The interfaces in `classic`: their exact results, edge cases and the input sizes they must
//! handle.

use inarow_engine::classic::{
    Error, GameStatus, MoveResult, TicTacToeGame, get_game_status, play_tic_tac_toe,
};
use inarow_protocol::{Cell, Seat, Side};

const DRAWN_GAME: [[i64; 2]; 9] =
    [[0, 0], [0, 1], [0, 2], [1, 1], [1, 0], [1, 2], [2, 1], [2, 0], [2, 2]];

fn to_strings(results: Result<Vec<impl ToString>, Error>) -> Vec<String> {
    results.unwrap().iter().map(ToString::to_string).collect()
}

fn repeat_then<T: Clone>(usual: T, times: usize, rest: &[T]) -> Vec<T> {
    [&vec![usual; times], rest].concat()
}

#[test]
fn game_status_is_won_by_three_whatever_the_size() {
    let moves = [[1, 0, 0], [2, 1, 0], [1, 0, 1], [2, 1, 1], [1, 0, 2]];
    assert_eq!(
        to_strings(get_game_status(2, 3, &moves)),
        repeat_then("In Progress", 4, &["Player 1 won"])
    );
    let moves = [[1, 0, 0], [2, 0, 1], [3, 3, 3], [1, 1, 1], [2, 1, 0], [3, 2, 1], [1, 2, 2]];
    assert_eq!(
        to_strings(get_game_status(3, 4, &moves)),
        repeat_then("In Progress", 6, &["Player 1 won"])
    );
}

#[test]
fn game_status_is_over_for_anything_after_a_draw() {
    let mut moves: Vec<_> =
        (0..).zip(DRAWN_GAME).map(|(at, [row, col])| [at % 2 + 1, row, col]).collect();
    moves.insert(8, [2, 0, 0]);
    moves.extend([[1, 0, 0], [9, -1, 9]]);
    let ending = ["Invalid Move", "Draw", "Game Over", "Game Over"];
    assert_eq!(to_strings(get_game_status(2, 3, &moves)), repeat_then("In Progress", 8, &ending));
}

#[test]
fn invalid_input_is_an_error_that_names_the_argument_or_move() {
    let error = |k, n, moves: &[_]| get_game_status(k, n, moves).unwrap_err().to_string();
    assert_eq!(error(0, 3, &[]), "`k` must be from 1 to 64");
    assert_eq!(error(2, 2, &[]), "`n` must be at least 3");
    assert_eq!(
        error(2, 3, &[[1, 0, 0], [257, 0, 1]]),
        "`moves[1]` has player 257, who is not from 1 to 2"
    );
    assert_eq!(
        error(2, 3, &[[1, 3, 0]]),
        "`moves[0]` is off the board: the row must be from 0 to 2"
    );
    assert_eq!(play_tic_tac_toe(0, &[]).unwrap_err().to_string(), "`n` must be from 1 to 1000000");
    assert_eq!(
        TicTacToeGame::new(3, 2, 4).unwrap_err().to_string(),
        "`win_length` must be from 1 to 3"
    );
}

#[test]
fn game_status_handles_100_000_moves_by_10_players() {
    // Adjacent cells always belong to different players, so there is no line until the last move.
    let mut moves: Vec<_> =
        (0..99_997).map(|at| [(at / 1000 * 3 + at) % 10 + 1, at / 1000, at % 1000]).collect();
    moves.extend([[10, 999, 997], [10, 999, 999], [10, 999, 998]]);
    let expected = repeat_then(GameStatus::InProgress, 99_999, &[GameStatus::Won(Seat(10))]);
    assert_eq!(get_game_status(10, 1000, &moves), Ok(expected));
}

#[test]
fn classic_returns_each_kind_of_result() {
    let moves = [[0, 0], [1, 1], [0, 1], [2, 2], [0, 2], [2, 0]];
    assert_eq!(
        to_strings(play_tic_tac_toe(3, &moves)),
        repeat_then("CONTINUE", 4, &["X_WINS", "GAME_OVER"])
    );
    let moves = [[0, 0], [0, 0], [1, 0], [0, 1], [1, 1], [2, 0]];
    assert_eq!(
        to_strings(play_tic_tac_toe(2, &moves)),
        ["CONTINUE", "INVALID", "CONTINUE", "X_WINS", "GAME_OVER", "GAME_OVER"]
    );
    let moves = [[0, 0], [0, 2], [0, 1], [1, 1], [2, 2], [2, 0]];
    assert_eq!(to_strings(play_tic_tac_toe(3, &moves)), repeat_then("CONTINUE", 5, &["O_WINS"]));
    assert_eq!(to_strings(play_tic_tac_toe(3, &DRAWN_GAME)), repeat_then("CONTINUE", 8, &["DRAW"]));
}

#[test]
fn classic_on_one_cell_is_won_by_the_first_valid_move() {
    let results = play_tic_tac_toe(1, &[[0, 1], [0, 0], [0, 0]]);
    assert_eq!(to_strings(results), ["INVALID", "X_WINS", "GAME_OVER"]);
}

#[test]
fn classic_handles_200_000_moves_and_distant_coordinates() {
    let mut moves = vec![[1_000_000_000, -1_000_000_000]];
    moves.extend((0..198_000).map(|at| [at / 900, at % 900]));
    moves.extend((0..1999).map(|at| [999 - at % 2, at / 2]));
    let mut expected = repeat_then(MoveResult::Continue, 199_999, &[MoveResult::XWins]);
    expected[0] = MoveResult::Invalid;
    assert_eq!(play_tic_tac_toe(1000, &moves), Ok(expected));
}

#[test]
fn multiplayer_takes_back_a_win() {
    let mut game = TicTacToeGame::new(3, 2, 3).unwrap();
    let moves = [[0, 0, 1], [1, 1, 2], [0, 1, 1], [2, 2, 2], [0, 2, 1], [2, 0, 2]];
    assert_eq!(moves.map(|[row, col, player]| game.r#move(row, col, player)), [0, 0, 0, 0, 1, -2]);
    assert!(game.undo());
    assert_eq!(game.get_board_state().unwrap(), [[1, 1, 0], [0, 2, 0], [0, 0, 2]]);
    assert_eq!([(); 5].map(|()| game.undo()), [true, true, true, true, false]);
}

#[test]
fn multiplayer_accepts_the_move_that_fills_the_board() {
    let mut game = TicTacToeGame::new(3, 2, 3).unwrap();
    for (at, [row, col]) in (0..).zip(DRAWN_GAME) {
        assert_eq!(game.r#move(row, col, at % 2 + 1), 0);
    }
    assert_eq!(game.r#move(0, 0, 2), -2);
}

#[test]
fn multiplayer_keeps_the_turn_after_a_refusal() {
    let mut game = TicTacToeGame::new(3, 2, 3).unwrap();
    assert_eq!(game.r#move(0, 0, 1), 0);
    for [row, col, player] in [[0, 0, 2], [3, 0, 2], [0, -1, 2], [1, 1, 1], [1, 1, 3], [1, 1, 258]]
    {
        assert_eq!(game.r#move(row, col, player), -1);
    }
    assert_eq!(game.r#move(1, 1, 2), 0);
}

#[test]
fn multiplayer_lists_the_marks_of_a_board_too_large_for_rows() {
    let teams = vec![vec![Seat(2)], vec![Seat(1)]];
    let mut game = TicTacToeGame::with_teams(10_000, 2, 5, teams).unwrap();
    assert_eq!(game.r#move(9_999, 7, 1), 0);
    assert_eq!(game.get_board_state(), Err(Error::BoardTooLarge { max_size: 4096 }));
    assert_eq!(game.marks().collect::<Vec<_>>(), [(Cell { row: 9_999, col: 7 }, Side(2))]);
}
