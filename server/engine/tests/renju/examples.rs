//! What renju changes in a game, shown on small boards.

use inarow_engine::{Game, MoveError};
use inarow_protocol::{
    DrawReason, Phase, Preset, RenjuBan, Rules, RulesSpec, Seat, Side, WinReason,
};

/// Builds a game from a picture of its board, where black is `X`. Each colour's marks are played in
/// reading order.
fn from_picture(opener: Seat, picture: &[&str]) -> Game {
    let (rows, cols) = (picture.len() as u32, picture[0].len() as u32);
    let spec = RulesSpec::default().preset(Preset::Renju).rows(rows).cols(cols);
    let mut game = Game::opened_by(Rules::new(spec).unwrap(), opener);
    let cells = picture.concat();
    let mut colours = ['X', 'O'].map(|colour| cells.match_indices(colour));
    while let Some((at, _)) = colours[game.mark_count() % 2].next() {
        play(&mut game, at as i64 / i64::from(cols), at as i64 % i64::from(cols)).unwrap();
    }
    assert_eq!(game.mark_count(), cells.replace('.', "").len(), "the colours must alternate");
    game
}

fn play(game: &mut Game, row: i64, col: i64) -> Result<Phase, MoveError> {
    game.play(game.phase().turn().unwrap(), Some(row), col).map(|(_, phase)| phase)
}

fn won(side: u8, from: (u32, u32), to: (u32, u32)) -> Phase {
    Phase::Won { winner: Side(side), reason: WinReason::Line, line: Some([from.into(), to.into()]) }
}

#[rustfmt::skip]
const TWO_OVERLINES: [&str; 5] = [
    "XXX.XX.",
    ".......",
    ".......",
    ".......",
    "OOO.OO.",
];

#[test]
fn an_overline_is_banned_to_whoever_opens_and_wins_for_the_other() {
    for (black, white) in [(1, 2), (2, 1)] {
        let mut game = from_picture(Seat(black), &TWO_OVERLINES);
        assert_eq!(game.black(), Side(black));
        assert_eq!(game.forbidden(), [(0, 3, RenjuBan::Overline).into()]);
        assert!(!game.would_win(Side(black), (0, 3).into()));
        assert!(game.would_win(Side(white), (4, 3).into()));

        let before = game.clone();
        assert_eq!(play(&mut game, 0, 3), Err(MoveError::Forbidden(RenjuBan::Overline)));
        assert_eq!(game, before);

        play(&mut game, 2, 6).unwrap();
        assert_eq!(game.forbidden(), []);
        assert_eq!(play(&mut game, 4, 3), Ok(won(white, (4, 0), (4, 5))));
    }
}

#[test]
fn black_is_known_before_the_first_mark() {
    assert_eq!(Game::opened_by(Preset::Renju.into(), Seat(2)).black(), Side(2));
}

#[test]
fn a_ban_is_checked_after_the_turn() {
    let game = from_picture(Seat(1), &TWO_OVERLINES);
    assert_eq!(game.preview(Seat(2), Some(0), 3), Err(MoveError::NotYourTurn { turn: Seat(1) }));
    let refusal = game.preview(Seat(1), Some(0), 3).unwrap_err();
    assert_eq!(refusal.to_string(), "black may not make an overline");
}

#[test]
fn five_wins_for_black_even_beside_an_overline() {
    #[rustfmt::skip]
    let mut game = from_picture(Seat(1), &[
        "XXX.XX.",
        "OO.X.OO",
        "O..X..O",
        "...X...",
        "OO.X..O",
    ]);
    assert_eq!(play(&mut game, 0, 3), Ok(won(1, (0, 3), (4, 3))));
}

#[test]
fn a_turn_with_only_banned_cells_ends_the_game_as_full() {
    #[rustfmt::skip]
    let mut game = from_picture(Seat(1), &[
        "XXX.XXO",
        "OOXOOXO",
        "XXOOXOO",
        "OOXXOOX",
        "XOOXXOX",
    ]);
    assert_eq!(game.phase(), Phase::Drawn { reason: DrawReason::Full });
    assert_eq!(game.forbidden(), []);

    // If white fills the banned cell instead, the last empty cell is legal for black.
    game.undo();
    assert_eq!(play(&mut game, 0, 3).unwrap().turn(), Some(Seat(1)));
}
