//! The swap2 opening, through each of its branches and with either seat opening.

use inarow_engine::{Game, MoveError};
use inarow_protocol::{Phase, Preset, RenjuBan, Rules, RulesSpec, Seat, Side, WinReason};

/// The opener and the other seat.
const SEATINGS: [(Seat, Seat); 2] = [(Seat(1), Seat(2)), (Seat(2), Seat(1))];

/// Plays the next mark in a fixed pattern: side 1's along row 0, and side 2's along row 1.
fn play_next(game: &mut Game) -> Phase {
    let (index, seat) = (game.mark_count() as i64, game.phase().turn().unwrap());
    let predicted = game.preview(seat, Some(index % 2), index / 2);
    let (cell, phase) = game.play(seat, Some(index % 2), index / 2).unwrap();
    assert_eq!(predicted, Ok((cell, phase)));
    assert_eq!(game.side_at(cell), Some(Side(cell.row as u8 + 1)));
    phase
}

fn game_after(marks: usize, opener: Seat) -> Game {
    let mut game = Game::opened_by(Preset::GomokuSwap2.into(), opener);
    (0..marks).for_each(|_| _ = play_next(&mut game));
    game
}

fn turn(seat: Seat, marks_left: Option<u8>) -> Phase {
    Phase::Playing { turn: Some(seat), marks_left }
}

/// Returns each path through the opening: the game just after the choice, and the seats with sides
/// 1 and 2.
fn branches() -> Vec<(Game, Seat, Seat)> {
    let mut branches = Vec::new();
    for (opener, other) in SEATINGS {
        for (marks, chooser, rival) in [(3, other, opener), (5, opener, other)] {
            for (side, first, second) in [(1, chooser, rival), (2, rival, chooser)] {
                let mut game = game_after(marks, opener);
                let predicted = game.preview_choose(chooser, Side(side));
                assert_eq!(game.choose(chooser, Side(side)), predicted);
                branches.push((game, first, second));
            }
        }
    }
    branches
}

#[test]
fn the_opener_places_three_marks_and_the_other_may_add_two() {
    for (opener, other) in SEATINGS {
        let expected = [
            (turn(opener, Some(3)), false),
            (turn(opener, Some(2)), false),
            (turn(opener, Some(1)), false),
            (turn(other, Some(2)), true),
            (turn(other, Some(1)), false),
            (turn(opener, None), true),
        ];
        for (marks, expected) in expected.into_iter().enumerate() {
            let game = game_after(marks, opener);
            assert_eq!((game.phase(), game.can_choose()), expected);
            assert_eq!((game.side_of(opener), game.side_of(other)), (Some(Side(1)), Some(Side(2))));
            assert!(game.is_in_opening());
        }
        let placers: Vec<_> = game_after(5, opener).marks().map(|mark| mark.seat).collect();
        assert_eq!(placers, [opener, opener, opener, other, other]);
    }
}

#[test]
fn side_2_moves_after_the_choice_and_the_openings_marks_count_towards_a_line() {
    for (mut game, first, second) in branches() {
        assert_eq!((game.side_of(first), game.side_of(second)), (Some(Side(1)), Some(Side(2))));
        assert!(!game.is_in_opening() && !game.can_choose());
        while game.mark_count() < 9 {
            assert_eq!(game.phase(), turn([first, second][game.mark_count() % 2], None));
            play_next(&mut game);
        }
        let line = Some([(0, 0).into(), (0, 4).into()]);
        assert_eq!(game.phase(), Phase::Won { winner: Side(1), reason: WinReason::Line, line });
        assert_eq!(game.choose(first, Side(1)), Err(MoveError::GameOver));
    }
}

#[test]
fn a_choice_is_refused_unless_it_is_on_offer_to_that_seat() {
    for (opener, other) in SEATINGS {
        let refusal = |marks, seat, side| {
            let mut game = game_after(marks, opener);
            let refusal = game.choose(seat, Side(side)).unwrap_err();
            assert_eq!(game, game_after(marks, opener));
            refusal
        };
        for (marks, seat) in [(0, opener), (1, opener), (2, opener), (4, other)] {
            assert_eq!(refusal(marks, seat, 1), MoveError::NoChoice);
        }
        assert_eq!(refusal(3, opener, 1), MoveError::NotYourTurn { turn: other });
        assert_eq!(refusal(5, other, 1), MoveError::NotYourTurn { turn: opener });
        assert_eq!(refusal(3, Seat(3), 1), MoveError::NoSuchSeat(Seat(3)));
        assert_eq!(refusal(3, other, 3), MoveError::NoSuchSide(Side(3)));
    }
    for (mut game, _, second) in branches() {
        assert_eq!(game.choose(second, Side(1)), Err(MoveError::NoChoice));
    }
    let mut plain = Game::new(Preset::Gomoku.into());
    (0..3).for_each(|_| _ = play_next(&mut plain));
    assert_eq!(plain.choose(Seat(2), Side(1)), Err(MoveError::NoChoice));
}

#[test]
fn after_five_marks_the_opener_must_choose() {
    for (opener, other) in SEATINGS {
        let mut game = game_after(5, opener);
        assert_eq!(game.play(opener, Some(7), 7), Err(MoveError::MustChoose));
        assert_eq!(game.play(opener, Some(0), 0), Err(MoveError::MustChoose));
        assert_eq!(game.play(other, Some(7), 7), Err(MoveError::NotYourTurn { turn: opener }));
    }
}

#[test]
fn undo_stops_at_the_choice() {
    for marks in 0..=5 {
        assert_eq!(game_after(marks, Seat(1)).undo(), None);
    }
    for (chosen, ..) in branches() {
        let mut game = chosen.clone();
        while play_next(&mut game).is_playing() {}
        assert_eq!(game.phase_before(chosen.mark_count() - 1), None);
        assert_eq!(game.phase_before(chosen.mark_count()), Some(chosen.phase()));
        while game.undo().is_some() {}
        assert_eq!(game, chosen);
    }
}

#[test]
fn a_forfeit_goes_to_the_side_that_the_other_seat_has_by_then() {
    let forfeit = |side| Phase::Won { winner: Side(side), reason: WinReason::Forfeit, line: None };
    for (opener, other) in SEATINGS {
        let mut game = game_after(3, opener);
        assert_eq!(game.retire(other), forfeit(1));
        assert!(!game.can_choose());
    }
    for (mut game, first, _) in branches() {
        assert_eq!(game.retire(first), forfeit(2));
    }
}

#[test]
fn in_renju_the_bans_go_to_the_seat_that_chose_side_1() {
    let rules =
        Rules::new(RulesSpec::default().preset(Preset::GomokuSwap2).overline(true).renju(true));
    let mut game = Game::new(rules.unwrap());
    let play = |game: &mut Game, cells: &[(i64, i64)]| {
        for &(row, col) in cells {
            game.play(game.phase().turn().unwrap(), Some(row), col).unwrap();
        }
    };
    play(&mut game, &[(7, 5), (0, 0), (7, 6)]);
    game.choose(Seat(2), Side(1)).unwrap();
    play(&mut game, &[(0, 2), (5, 7), (0, 4), (6, 7), (0, 6)]);
    assert_eq!(game.black(), Side(1));
    assert_eq!(game.play(Seat(2), Some(7), 7), Err(MoveError::Forbidden(RenjuBan::DoubleThree)));
}
