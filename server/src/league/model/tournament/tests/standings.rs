//! Points and tiebreaks, against cases that were worked out on paper.

use super::Ending::{Absent, Draw, Win};
use super::*;

/// Plays three rounds of a Swiss in which 4 misses round 1, 3 goes home after round 1, and 5 enters for round 2.
fn eventful_swiss(edition: u32) -> Tournament {
    let mut tournament = started_tournament(5, Some(3), 1);
    tournament.spec.edition = edition;
    tournament.play_games(&[(0, 3, Win(1)), (1, 4, Absent([false, true]))], Some(2));
    tournament.apply(&withdrawal(3, false)).unwrap();
    tournament.apply(&enter_action(5)).unwrap();
    tournament.play_games(&[(1, 0, Draw), (2, 4, Win(2))], Some(5));
    tournament.play_games(&[(0, 5, Win(1)), (2, 1, Win(2))], Some(4));
    tournament
}

#[test]
fn buchholz_counts_byes_forfeits_and_withdrawals_as_fide_does() {
    // The points are 2½, 2½, 1, 0, 2 and 1. For 3's opponents, 3 has 0 + 2 × ½. Half the rounds is 1½.
    let expected = json!([
        // A win by forfeit, at most 4's 2; then 0's 2½ and 2's 1.
        ["1", 1, 2.5, 5.5],
        // 3's adjusted 1, 1's 2½ and 5's 1.
        ["0", 2, 2.5, 4.5],
        // A loss by forfeit, worth their own 2; 2's 1; and a bye, at most 1½.
        ["4", 3, 2.0, 4.5],
        // A bye, worth their own 1; 4's 2 and 1's 2½.
        ["2", 4, 1.0, 5.5],
        // A round before entering and a bye, each worth their own 1; and 0's 2½.
        ["5", 5, 1.0, 4.5],
        // 0's 2½, and two rounds worth their own 0.
        ["3", 6, 0.0, 2.5],
    ]);
    assert_eq!(eventful_swiss(EDITION).standing_rows(), expected);
}

#[test]
fn a_swiss_of_the_last_release_keeps_its_plain_sum_of_the_opponents_points() {
    let expected = json!([
        ["1", 1, 2.5, 5.5],
        ["0", 2, 2.5, 3.5],
        ["4", 3, 2.0, 3.5],
        ["2", 4, 1.0, 4.5],
        ["5", 5, 1.0, 2.5],
        ["3", 6, 0.0, 2.5]
    ]);
    assert_eq!(eventful_swiss(0).standing_rows(), expected);
}

#[test]
fn a_bye_can_decide_first_place() {
    let mut tournament = started_tournament(5, Some(3), 1);
    tournament.play_games(&[(1, 2, Win(1)), (3, 4, Win(1))], Some(0));
    tournament.play_games(&[(0, 3, Win(1)), (4, 1, Win(2))], Some(2));
    tournament.play_games(&[(1, 0, Draw), (2, 3, Win(2))], Some(4));
    // 0 has a bye of 1½, 3's 2 and 1's 2½. 1 has 2's 1, 4's 1 and 0's 2½. Without the bye they would tie.
    let rows = tournament.standing_rows();
    assert_eq!([&rows[0], &rows[1]], [&json!(["0", 1, 2.5, 6.0]), &json!(["1", 2, 2.5, 4.5])]);
}

#[test]
fn an_erasure_after_the_finish_changes_no_standing() {
    let mut round_robin = started_tournament(4, None, 1);
    round_robin.play_round(lower_number_wins);
    round_robin.apply(&Action::End).unwrap();
    for mut tournament in [eventful_swiss(EDITION), round_robin] {
        let before = tournament.standing_rows();
        (0..6).for_each(|number| tournament.erase_player(&number.to_string()));
        assert_eq!(tournament.standing_rows(), before);
    }
}

/// Plays a round robin of five that 0 leaves after winning `games` games. The other games are drawn.
fn round_robin_left_after(games: usize, edition: u32) -> Tournament {
    let mut tournament = started_tournament(5, None, 1);
    tournament.spec.edition = edition;
    // 0 sits out round 1.
    for round in 0..5 {
        if round == 1 + games {
            tournament.apply(&withdrawal(0, false)).unwrap();
        }
        tournament.play_round(|it| if it.contains(&0) { lower_number_wins(it) } else { Draw });
    }
    tournament
}

#[test]
fn the_games_of_one_who_leaves_a_round_robin_before_half_count_for_nobody() {
    let points = |games, edition| round_robin_left_after(games, edition).points();
    assert_eq!(points(1, EDITION), [0, 3, 3, 3, 3]);
    assert_eq!(points(2, EDITION), [4, 5, 3, 5, 3]);
    assert_eq!(points(1, 0), [2, 5, 3, 5, 5]);

    let view = round_robin_left_after(1, EDITION).http_response();
    let tied =
        view.standings.iter().filter(|it| (it.placing.rank, it.placing.tiebreak) == (1, 2.25));
    assert_eq!(tied.count(), 4);
    for game in view.rounds.iter().flat_map(|round| &round.games) {
        assert_eq!(game.result.annulled, game.pairing.entrants.contains(&0));
    }
}

#[test]
fn ending_in_mid_round_leaves_that_round_out() {
    for (edition, rounds, points) in [(EDITION, 0, 0), (0, 1, 2 * WIN)] {
        let mut tournament = started_tournament(5, Some(3), 1);
        tournament.spec.edition = edition;
        let games = tournament.next_round();
        tournament.record_result(games[0].0, &game_outcome(Win(1)));
        tournament.apply(&Action::End).unwrap();
        tournament.record_result(games[1].0, &game_outcome(Win(1)));
        assert_eq!((tournament.rounds.len(), tournament.points().iter().sum()), (rounds, points));
    }
}
