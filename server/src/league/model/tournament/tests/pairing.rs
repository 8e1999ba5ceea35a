//! Checks the pairings of whole tournaments, with seeded results, against the rules and against brute force.

use std::collections::BTreeSet;

use super::brute_force::{Pair, Referee};
use super::*;

/// The largest field whose every pairing is compared with all the others.
const SMALL_FIELD: usize = 8;

/// Counts what the random tournaments have covered.
#[derive(Debug, Default)]
struct Coverage {
    pairings: u32,
    /// Pairings in which a better-looking round was passed over, because the later rounds could not follow it.
    looked_ahead: u32,
    unavoidable_runs: u32,
    early_ends: u32,
}

fn pairs_of(round: &Pairing) -> Vec<Pair> {
    round.games.iter().map(|paired| paired.entrants).chain(round.bye.map(|it| [it, it])).collect()
}

fn check_round(referee: &Referee, round: &[Pair], rounds_left: usize, coverage: &mut Coverage) {
    let mut paired = Vec::from_iter(round.iter().flat_map(|pair| BTreeSet::from(*pair)));
    paired.sort_unstable();
    assert_eq!(paired, referee.playing, "everyone is paired once");
    assert!(round.iter().all(|pair| referee.allows(*pair)), "{round:?} repeats a game or a bye");
    let penalties = referee.penalties(round);
    assert_eq!(round.iter().map(|pair| referee.runs(*pair)).sum::<u32>(), penalties[0]);
    coverage.pairings += 1;
    coverage.unavoidable_runs += penalties[0];

    let is_small = referee.playing.len() <= SMALL_FIELD;
    if !is_small && penalties[0] == 0 {
        return;
    }
    let after = referee.after(round);
    let later = (1..rounds_left).take_while(|rounds| after.can_play(*rounds)).count();
    let keeps_later_rounds = |other: &[Pair]| referee.after(other).can_play(later);
    assert!(!referee.any_round(penalties[0], keeps_later_rounds), "{round:?} has an avoidable run");
    if is_small {
        assert!(
            later + 1 == rounds_left || !referee.can_play(later + 2),
            "{round:?} costs a round"
        );
        let is_better = |other: &[Pair]| referee.penalties(other) < penalties;
        assert!(!referee.any_round(u32::MAX, |it| is_better(it) && keeps_later_rounds(it)));
        coverage.looked_ahead += u32::from(referee.any_round(u32::MAX, is_better));
    }
}

/// Plays a Swiss to its end. In a `messy` one, people come late, leave, return, are removed and miss games.
fn play_swiss(seed: u64, count: usize, rounds: u32, is_messy: bool, coverage: &mut Coverage) {
    println!("seed {seed}: {count} entrants and {rounds} rounds");
    let rng = &mut SmallRng::seed_from_u64(seed);
    let games_per_pairing = if is_messy && rng.random_ratio(1, 5) { 2 } else { 1 };
    let mut tournament = started_tournament(count, Some(rounds), games_per_pairing);
    let mut missed = [false; 64];
    let rounds_left = |it: &Tournament| {
        let entrants = it.entrants.len();
        (entrants - 1 + entrants % 2).min(rounds as usize) - it.pairings_made()
    };
    while tournament.state == TournamentState::Running {
        let referee = Referee::new(&tournament.http_response(), &missed);
        let left = rounds_left(&tournament);
        let is_new_pairing = tournament.rounds.len().is_multiple_of(games_per_pairing as usize);
        let mut games = tournament.open_round(&tournament.pairing_action(rng.random()));
        if is_new_pairing {
            check_round(&referee, &pairs_of(tournament.rounds.last().unwrap()), left, coverage);
        }
        games.shuffle(rng);
        for (game, entrants) in games {
            let someone = rng.random_range(0..tournament.entrants.len());
            let action = match rng.random_range(0..24) {
                0 => Some(enter_action(tournament.entrants.len())),
                1 => Some(withdrawal(someone, rng.random())),
                2 => Some(enter_action(someone)),
                _ => None,
            };
            if let Some(action) = action.filter(|_| is_messy)
                && tournament.apply(&action) == Ok(true)
                && let Action::Enter { member, .. } = action
            {
                missed[member.alias.parse::<usize>().unwrap()] = false;
            }
            let (ending, absent) = match rng.random_range(0..if is_messy { 24 } else { 20 }) {
                0..9 => (Ending::Win(1), [false; 2]),
                9..16 => (Ending::Win(2), [false; 2]),
                16..20 => (Ending::Draw, [false; 2]),
                20 => (Ending::NeverMoved, [true, false]),
                bits => {
                    let absent = [bits & 1 == 1, bits & 2 == 2];
                    (Ending::Absent(absent), absent)
                }
            };
            if tournament.running_game(game).is_some() {
                entrants.into_iter().zip(absent).for_each(|(entrant, is)| missed[entrant] = is);
            }
            tournament.record_result(game, &game_outcome(ending));
        }
    }
    if rounds_left(&tournament) > 0 {
        assert!(is_messy, "it ended early though everyone played");
        assert!(!Referee::new(&tournament.http_response(), &missed).can_play(1));
        coverage.early_ends += 1;
    }
    assert_eq!(tournament.due_at(), None);
}

#[test]
fn every_pairing_of_a_small_swiss_is_the_best_that_brute_force_finds() {
    let mut coverage = Coverage::default();
    for seed in 0..350 {
        let (count, rounds) = (2 + seed as usize % 7, 3 + seed as u32 % 5);
        play_swiss(seed, count, rounds, seed % 3 > 0, &mut coverage);
    }
    let Coverage { pairings, looked_ahead, unavoidable_runs, early_ends } = coverage;
    assert!(
        pairings > 1000 && looked_ahead.min(unavoidable_runs).min(early_ends) > 0,
        "{coverage:?}"
    );
}

#[test]
fn a_swiss_of_up_to_40_has_no_repeat_no_second_bye_and_no_avoidable_run_of_colours() {
    let mut coverage = Coverage::default();
    for (seed, count) in (0..).zip((2..=40).flat_map(|count| [count; 2])) {
        play_swiss(seed, count, 5 + seed as u32 % 5, true, &mut coverage);
    }
    assert!(coverage.pairings > 400, "{coverage:?}");
}

#[test]
fn a_swiss_with_enough_rounds_becomes_a_whole_round_robin() {
    let mut coverage = Coverage::default();
    (2..=14).chain([19]).for_each(|count| play_swiss(0, count, 20, false, &mut coverage));
    assert_eq!(coverage.pairings, 1 + 2 * (3 + 5 + 7 + 9 + 11 + 13) + 19);
}

#[test]
fn round_1_is_drawn_by_lot() {
    let tournament = started_tournament(3, Some(3), 1);
    let draw = |seed| match tournament.pairing_action(seed) {
        Action::Pair { pairing, .. } => pairs_of(&pairing),
        other => panic!("{other:?}"),
    };
    let draws = Vec::from_iter((0..600).map(draw));
    for one in &draws {
        let times = draws.iter().filter(|other| *other == one).count();
        assert!((70..130).contains(&times), "{one:?} came {times} times");
    }
}

#[test]
fn a_rated_round_1_pairs_the_top_half_with_the_bottom_half() {
    let ratings = [1400, 1900, 1200, 1700, 1500, 1800, 1600];
    for seed in 0..10 {
        let mut tournament = started_tournament(7, Some(5), 1);
        let rng = &mut SmallRng::seed_from_u64(seed);
        let games = tournament.open_round(&tournament.pair(Timestamp(1), &ratings, rng, new_room));
        let games = Vec::from_iter(games.iter().map(|(_, pair)| pair.map(|it| ratings[it])));
        let drawn = [[1900, 1600], [1500, 1800], [1700, 1400]];
        assert!(games == drawn || games == drawn.map(|[a, b]| [b, a]), "{games:?}");
    }
}

#[test]
fn in_a_round_robin_everyone_meets_once_and_moves_first_half_the_time() {
    for count in (2..14).chain([63, 64]) {
        let rounds = Vec::from_iter(
            (0..round_robin::round_count(count)).map(|round| round_robin::pair(count, round)),
        );
        let games = Vec::from_iter(rounds.iter().flat_map(|(games, _)| games.iter().copied()));
        for own in 0..count {
            let mut opponents = Vec::from_iter(
                games.iter().filter(|game| game.contains(&own)).map(|[a, b]| a + b - own),
            );
            opponents.sort_unstable();
            assert!(opponents.into_iter().eq((0..count).filter(|&other| other != own)));
            assert!(
                (2 * games.iter().filter(|game| game[0] == own).count()).abs_diff(count - 1) <= 1
            );
            assert_eq!(rounds.iter().filter(|(_, bye)| *bye == Some(own)).count(), count % 2);
        }
    }
}

#[test]
fn a_swiss_pairs_equal_scores_and_alternates_who_moves_first() {
    let mut tournament = started_tournament(16, Some(2), 1);
    for _ in 0..2 {
        let points = tournament.points();
        tournament.play_round(|[a, b]| {
            assert_eq!(points[a], points[b]);
            lower_number_wins([a, b])
        });
    }
    assert_eq!(
        (tournament.state, &tournament.standing_rows()[0][2]),
        (TournamentState::Finished, &json!(2.0))
    );

    let mut tournament = started_tournament(16, Some(2), 1);
    (0..2).for_each(|_| tournament.play_round(|_| Ending::Draw));
    let games = tournament.rounds.iter().flat_map(|round| &round.games);
    assert_eq!(BTreeSet::from_iter(games.map(|paired| paired.entrants[0])).len(), 16);
}

#[test]
fn a_second_game_swaps_the_seats_and_keeps_the_bye() {
    let mut tournament = started_tournament(3, Some(20), 2);
    (0..2).for_each(|_| tournament.play_round(|_| Ending::Win(1)));
    let view = tournament.http_response();
    let ([a, b], [c, d]) = (&view.rounds[0].games[0].players, &view.rounds[1].games[0].players);
    assert_eq!(([a, b], &view.rounds[0].bye), ([d, c], &view.rounds[1].bye));
    let http::Standing { person, placing } = &view.standings[0];
    assert_eq!((&person.player, placing.points), (&view.rounds[0].bye, 2.0));
    assert_eq!((view.summary.round_count, view.summary.next_round_at), (6, Some(Timestamp(1500))));
}
