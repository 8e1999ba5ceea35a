//! What each action does to a tournament, and when it is refused.

use inarow_protocol::Seat;

use super::*;

fn pause(is_paused: bool) -> Action {
    Action::Change(Change { paused: Some(is_paused), ..Change::default() })
}

fn set_rounds(rounds: u32) -> Action {
    Action::Change(Change { rounds: Some(rounds), ..Change::default() })
}

fn rename(number: usize, alias: &str, names_seen: u32) -> Action {
    Action::Rename { member: Member { alias: alias.into(), ..member(number) }, names_seen }
}

#[test]
fn only_two_absences_in_a_row_withdraw_someone() {
    let mut tournament = started_tournament(6, None, 1);
    for (is_absent, is_withdrawn) in [(true, false), (false, false), (true, false), (true, true)] {
        tournament.play_round(|entrants| match is_absent && entrants.contains(&0) {
            true => Ending::Absent(entrants.map(|it| it == 0)),
            false => Ending::Draw,
        });
        assert_eq!(tournament.active().count(), 6 - usize::from(is_withdrawn));
    }
}

#[test]
fn a_loss_with_no_turn_made_is_a_missed_game() {
    for (edition, playing) in [(EDITION, 5), (0, 6)] {
        let mut tournament = started_tournament(6, Some(5), 1);
        tournament.spec.edition = edition;
        tournament.play_games(&[(0, 1, Ending::NeverMoved)], None);
        tournament.play_games(&[(0, 2, Ending::NeverMoved)], None);
        assert_eq!(tournament.active().count(), playing);
    }
}

#[test]
fn a_round_is_paired_once_shown_when_its_rooms_are_open_and_scored_once() {
    let mut tournament = started_tournament(4, Some(2), 1);
    let [first, second] = [0, 1].map(|seed| tournament.pairing_action(seed));
    assert_eq!([tournament.apply(&first), tournament.apply(&second)], [Ok(true), Ok(false)]);
    let rooms = tournament.unopened_rooms();
    for (game_room, _) in &rooms {
        assert_eq!(tournament.http_response().rounds, []);
        tournament.mark_room_open(game_room.game);
    }
    let game = rooms[0].0.game;
    tournament.record_result(game, &game_outcome(Ending::Win(1)));
    let before = tournament.clone();
    tournament.record_result(game, &game_outcome(Ending::Win(2)));
    tournament.mark_room_open(game);
    assert_eq!(tournament, before);
}

#[test]
fn a_pairing_that_the_organisers_change_overtakes_is_discarded() {
    let mut tournament = started_tournament(6, Some(3), 1);
    tournament.play_round(|_| Ending::Draw);
    let game = tournament.ended_games()[0].1;
    for change in [pause(true), Action::Correct { game, points: [WIN, 0] }, withdrawal(0, true)] {
        let mut tournament = tournament.clone();
        let stale = tournament.pairing_action(0);
        assert_eq!([tournament.apply(&change), tournament.apply(&stale)], [Ok(true), Ok(false)]);
        assert_eq!(tournament.due_at().is_none(), change == pause(true));
        tournament.apply(&pause(false)).unwrap();
        assert_ne!(tournament.next_round(), []);
    }
}

#[test]
fn a_pairing_stands_in_for_a_lost_resumption() {
    let mut damaged = started_tournament(4, Some(3), 1);
    damaged.apply(&pause(true)).unwrap();
    let mut whole = damaged.clone();
    whole.apply(&pause(false)).unwrap();
    assert_eq!(damaged.apply(&whole.pairing_action(0)), Ok(true));
    assert_eq!((damaged.is_paused, damaged.revision), (false, whole.revision));
}

#[test]
fn a_removal_forfeits_the_game_as_soon_as_its_room_is_open() {
    let mut tournament = started_tournament(4, Some(3), 1);
    tournament.apply(&tournament.pairing_action(0)).unwrap();
    let rooms = tournament.unopened_rooms();
    tournament.apply(&withdrawal(rooms[0].1[0], true)).unwrap();
    assert_eq!(tournament.rulings, []);
    rooms.iter().for_each(|(game_room, _)| tournament.mark_room_open(game_room.game));
    tournament.ban_player(&rooms[1].1[1].to_string());
    let forfeits = [(rooms[0].0, Ruling::Forfeit(Seat(1))), (rooms[1].0, Ruling::Forfeit(Seat(2)))];
    assert_eq!(tournament.rulings, forfeits);

    // A removed player cannot win, even if their game ends before its room is told.
    tournament.record_result(rooms[0].0.game, &game_outcome(Ending::Win(1)));
    tournament.record_result(rooms[1].0.game, &game_outcome(Ending::Win(2)));
    let games = tournament.http_response().rounds.remove(0).games;
    let results =
        Vec::from_iter(games.iter().map(|it| (it.result.points.unwrap(), it.result.forfeit)));
    assert_eq!(results, [([0.0, 1.0], true), ([1.0, 0.0], true)]);
    assert_eq!(tournament.next_round_at(), Some(Timestamp(1500)));
}

#[test]
fn correcting_a_missed_game_makes_it_a_played_one_and_brings_its_player_back() {
    let mut tournament = started_tournament(6, Some(5), 1);
    for opponent in [1, 2] {
        tournament.play_games(&[(0, opponent, Ending::Absent([true, false]))], None);
    }
    let game = tournament.ended_games()[1].1;
    let mut correct = |points| {
        assert_eq!(tournament.apply(&Action::Correct { game, points }), Ok(true));
        assert_eq!(tournament.apply(&Action::Correct { game, points }), Ok(false));
        let shown = tournament.http_response().rounds[1].games[0].result;
        (shown.corrected, shown.forfeit, tournament.is_playing("0"))
    };
    assert_eq!(correct([0, WIN]), (true, true, false));
    assert_eq!(correct([DRAW, DRAW]), (true, false, true));
}

#[test]
fn a_given_name_outlasts_entering_again() {
    let mut tournament = open(2, Some(1), 1);
    tournament.apply(&rename(0, "polite", 2)).unwrap();
    tournament.apply(&withdrawal(0, false)).unwrap();
    // An erasure finds a player's tournaments by `involves`, and must find this one.
    assert!(tournament.involves("0"));
    assert_eq!(Vec::from_iter(tournament.names_of_others("1")), ["polite"]);
    tournament.apply(&enter_action(0)).unwrap();
    assert_eq!(tournament.http_response().standings[1].person.name, "polite");
}

#[test]
fn lowering_the_rounds_to_those_played_finishes_the_tournament() {
    let mut tournament = started_tournament(6, Some(5), 1);
    tournament.play_round(lower_number_wins);
    let change =
        Action::Change(Change { rounds: Some(1), paused: Some(true), ..Change::default() });
    assert_eq!(tournament.apply(&change), Ok(true));
    assert!(tournament.state == TournamentState::Finished && tournament.is_applied(&change));
}

#[test]
fn a_scheduled_start_that_a_pause_overtakes_is_discarded() {
    let mut tournament = open(2, None, 1);
    let start = Action::Start { at: Timestamp(1), revision: Some(tournament.revision) };
    assert_eq!([tournament.apply(&pause(true)), tournament.apply(&start)], [Ok(true), Ok(false)]);
}

#[test]
fn a_swiss_of_the_last_release_repeats_a_game_rather_than_end_early() {
    for (edition, state) in [(0, TournamentState::Running), (EDITION, TournamentState::Finished)] {
        let mut tournament = started_tournament(3, Some(2), 1);
        tournament.spec.edition = edition;
        tournament.play_games(&[(0, 1, Ending::Draw)], Some(2));
        tournament.apply(&withdrawal(2, true)).unwrap();
        assert_eq!(tournament.state, state);
        assert_eq!(matches!(tournament.pairing_action(0), Action::Pair { .. }), edition == 0);
    }
}

#[test]
fn correcting_a_game_that_the_last_release_left_unscored_waits_for_no_room() {
    let mut tournament = started_tournament(2, None, 1);
    tournament.spec.edition = 0;
    let game = tournament.next_round()[0].0;
    tournament.apply(&Action::End).unwrap();
    assert_eq!(tournament.apply(&Action::Correct { game, points: [WIN, 0] }), Ok(true));
    assert_eq!((tournament.points(), tournament.due_at()), (vec![WIN, 0], None));
}

#[test]
fn a_game_missed_in_a_round_that_is_left_out_withdraws_nobody() {
    let mut tournament = started_tournament(4, None, 1);
    let absent_0 = |pair: [usize; 2]| Ending::Absent(pair.map(|it| it == 0));
    tournament.play_round(absent_0);
    let (game, pair) = tournament.next_round().into_iter().find(|it| it.1.contains(&0)).unwrap();
    tournament.record_result(game, &game_outcome(absent_0(pair)));
    assert!(!tournament.is_playing("0"));
    tournament.apply(&Action::End).unwrap();
    assert!(tournament.is_playing("0"));
}

#[test]
fn an_action_that_the_state_forbids_is_refused_with_its_cause() {
    let after = |mut tournament: Tournament, action| {
        tournament.apply(&action).unwrap();
        tournament
    };
    let removed = after(started_tournament(3, Some(2), 1), withdrawal(0, true));
    assert_eq!(removed.clone().apply(&withdrawal(0, false)), Ok(false));
    let removed_early = after(open(3, None, 1), withdrawal(0, true));
    let ended = after(open(2, None, 1), Action::End);
    let in_round = |entrants, rounds, round| {
        let mut tournament = started_tournament(entrants, Some(rounds), 1);
        (1..round).for_each(|_| tournament.play_round(lower_number_wins));
        tournament.next_round();
        tournament
    };
    let start = || Action::Start { at: Timestamp(1), revision: None };
    let start_time = Some(StartTime { at: Some(Timestamp(9)) });
    let postpone = Action::Change(Change { start: start_time, ..Change::default() });
    let late_name = Action::Enter { member: member(2), by_host: false, names_seen: Some(1) };
    for (tournament, action, why) in [
        (open(1, None, 1), start(), Why::TooFewEntrants),
        (started_tournament(2, None, 1), start(), Why::TournamentStarted),
        (started_tournament(2, None, 1), enter_action(2), Why::TournamentStarted),
        (started_tournament(2, None, 1), postpone, Why::TournamentStarted),
        (in_round(6, 2, 2), enter_action(6), Why::TournamentStarted),
        // The four have all met, so a fifth entrant would leave two of them with no game.
        (in_round(4, 5, 3), enter_action(4), Why::TournamentStarted),
        (in_round(6, 5, 2), set_rounds(1), Why::OutOfRange),
        (open(64, None, 1), enter_action(64), Why::TournamentFull),
        (open(256, Some(1), 1), enter_action(256), Why::TournamentFull),
        (removed.clone(), enter_action(0), Why::Removed),
        (removed_early.clone(), enter_action(0), Why::Removed),
        (open(2, None, 1), late_name, Why::Overtaken),
        (open(2, None, 1), rename(0, "polite", 1), Why::Overtaken),
        (ended.clone(), enter_action(0), Why::TournamentFinished),
        (ended, pause(true), Why::TournamentFinished),
    ] {
        let mut tried = tournament.clone();
        assert_eq!((tried.apply(&action).unwrap_err().why, tried), (Some(why), tournament));
    }
    assert_eq!([1, 2].map(|round| in_round(6, 2, round).accepts_entries()), [true, false]);
    for mut tournament in [removed, removed_early] {
        let by_host = Action::Enter { member: member(0), by_host: true, names_seen: None };
        assert_eq!(tournament.apply(&by_host), Ok(true));
    }
}
