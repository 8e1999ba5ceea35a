//! Plays whole tournaments with seeded results. Checks pairings by brute force, and recomputes the standings.

use std::collections::HashMap;

use inarow_protocol::{RoomCode, TournamentId, http};
use rand::prelude::*;
use serde_json::{Value, json};

use super::schedule::RoundPairs;
use super::swiss::{Cost, Player};
use super::*;
use crate::league::model::PeopleByAlias;

fn member(number: usize) -> Member {
    Member { digest: number.to_string(), alias: number.to_string() }
}

fn enter_action(number: usize) -> Action {
    Action::Enter { member: member(number), by_host: false }
}

fn withdrawal(number: usize, is_removal: bool) -> Action {
    Action::Withdraw { digest: number.to_string(), is_removal }
}

/// Returns an unstarted tournament with `entrants` entrants: Swiss if `rounds` is set, otherwise round robin.
fn open(entrants: usize, rounds: Option<u32>, games_per_pairing: u32) -> Tournament {
    let settings = json!({"name": "Cup", "system": if rounds.is_some() { "swiss" } else { "round-robin" },
        "rules": {}, "rounds": rounds, "games_per_pairing": games_per_pairing,
        "start_within_ms": 1, "break_ms": 500, "public": false});
    let settings = serde_json::from_value(settings).unwrap();
    let mut tournament = Tournament::new(TournamentSpec {
        id: TournamentId::new([0; 12]),
        organiser: None,
        settings,
    });
    (0..entrants).for_each(|number| assert_eq!(tournament.apply(&enter_action(number)), Ok(true)));
    tournament
}

fn started_tournament(entrants: usize, rounds: Option<u32>, games_per_pairing: u32) -> Tournament {
    let mut tournament = open(entrants, rounds, games_per_pairing);
    tournament.apply(&Action::Start { at: Timestamp(1) }).unwrap();
    tournament
}

#[derive(Clone, Copy)]
enum Ending {
    Win(u8),
    Draw,
    Absent([bool; 2]),
}

fn game_outcome(ending: Ending) -> Outcome {
    let won = |side| json!({"state": "won", "winner": side, "reason": "forfeit"});
    let (status, absent) = match ending {
        Ending::Win(side) => (won(side), [false; 2]),
        Ending::Draw => (json!({"state": "drawn", "reason": "full"}), [false; 2]),
        Ending::Absent([true, true]) => (json!({"state": "drawn", "reason": "aborted"}), [true; 2]),
        Ending::Absent(absent) => (won(1 + u8::from(absent[0])), absent),
    };
    let unplayed: &[u8] = if absent == [false; 2] { &[] } else { &[1, 2] };
    let fields = json!({"status": status, "retired": absent.map(|is| is.then_some("abandoned")),
        "unplayed": unplayed, "moves": null, "move_count": 0, "started_at": 1, "ended_at": 1000});
    serde_json::from_value(fields).unwrap()
}

impl Tournament {
    fn pair_next_round_action(&self) -> Action {
        self.pair(self.last_activity, || GameRoom {
            room: RoomCode::new(0, rand::random()),
            game: GameId::new(rand::random()),
        })
    }

    /// Pairs a round and opens its rooms. Returns each game's id and the indexes of its two entrants.
    fn next_round(&mut self) -> Vec<(GameId, [usize; 2])> {
        assert!(self.due_at().is_some() && self.unopened_rooms().is_empty());
        assert_eq!(self.apply(&self.pair_next_round_action()), Ok(true));
        let rooms = self.unopened_rooms();
        let game = |(game_room, members): (GameRoom, [Member; 2])| {
            (game_room.game, members.map(|it| it.alias.parse().unwrap()))
        };
        let games = Vec::from_iter(rooms.into_iter().map(game));
        games.iter().for_each(|(game, _)| self.mark_room_open(*game));
        games
    }

    fn play_round(&mut self, mut ending: impl FnMut([usize; 2]) -> Ending) {
        for (game, entrants) in self.next_round() {
            self.record_result(game, &game_outcome(ending(entrants)));
        }
    }

    fn http_response(&self) -> http::Tournament {
        let person = |alias: &str| (alias.to_owned(), (alias.parse().unwrap(), alias.to_owned()));
        self.to_response(&PeopleByAlias::from_iter(self.aliases().map(person)), |time| time)
    }

    /// Returns the standings, with each row as a name, rank, points and tiebreak.
    fn standing_rows(&self) -> Value {
        self.http_response()
            .standings
            .iter()
            .map(|it| json!([it.name, it.rank, it.points, it.tiebreak]))
            .collect()
    }
}

fn lower_number_wins([first, second]: [usize; 2]) -> Ending {
    Ending::Win(if first < second { 1 } else { 2 })
}

fn sum_pairing_penalties(costs: impl IntoIterator<Item = Cost>) -> [u32; 3] {
    costs.into_iter().fold([0; 3], |[a, b, c], cost| {
        [a + cost.repeats, b + cost.score_gap, c + cost.colour_imbalance]
    })
}

/// Tries every way to pair the players in `rest`, and returns the lowest total cost.
fn brute_force(rest: &[&Player], players: &[Player]) -> [u32; 3] {
    let Some((first, others)) = rest.split_first() else { return [0; 3] };
    let plus = |cost, rest: &[&Player]| {
        let (own, others) = (sum_pairing_penalties([cost]), brute_force(rest, players));
        [0, 1, 2].map(|kind| own[kind] + others[kind])
    };
    let with = |index| {
        plus(
            Cost::of_game(first, others[index]),
            &[&others[..index], &others[index + 1..]].concat(),
        )
    };
    let alone = (rest.len() % 2 == 1).then(|| plus(Cost::of_bye(first, players), others));
    (0..others.len()).map(with).chain(alone).min().unwrap()
}

fn pairing_penalties_of_round((games, bye): &RoundPairs, players: &[Player]) -> [u32; 3] {
    let find = |entrant| players.iter().find(|player| player.entrant == entrant).unwrap();
    let games = games.iter().map(|&[a, b]| Cost::of_game(find(a), find(b)));
    sum_pairing_penalties(games.chain(bye.map(|entrant| Cost::of_bye(find(entrant), players))))
}

/// Whether the entrants in `rest` can be paired without repeating a pair in `met`. `[a, a]` stands for a bye.
fn can_avoid_repeats(rest: &[usize], met: &[[usize; 2]]) -> bool {
    let Some((&first, others)) = rest.split_first() else { return true };
    let works = |other: usize| {
        let left = Vec::from_iter(others.iter().copied().filter(|&it| it != other));
        !met.contains(&[first, other])
            && !met.contains(&[other, first])
            && can_avoid_repeats(&left, met)
    };
    others.iter().copied().chain((rest.len() % 2 == 1).then_some(first)).any(works)
}

fn entrant_pairs_in(round: &Pairing) -> Vec<[usize; 2]> {
    round.games.iter().map(|paired| paired.entrants).chain(round.bye.map(|it| [it, it])).collect()
}

/// Recomputes the points, tiebreaks and ranks from the response's rounds, and compares them with its standings.
fn assert_adds_up(view: &http::Tournament, is_swiss: bool) {
    let mut points = HashMap::<_, f64>::new();
    let mut results = Vec::new();
    for round in &view.rounds {
        *points.entry(&round.bye).or_default() += f64::from(is_swiss);
        for game in &round.games {
            let ([a, b], [for_a, for_b]) = (&game.players, game.points.unwrap());
            assert!([0.0, 1.0].contains(&(for_a + for_b)));
            results.extend([(a, b, for_a), (b, a, for_b)]);
        }
    }
    results.iter().for_each(|&(own, _, scored)| *points.entry(own).or_default() += scored);
    for standing in &view.standings {
        let own = results.iter().filter(|(own, ..)| **own == standing.player);
        let tiebreak: f64 = own
            .map(|(_, other, scored)| points[other] * if is_swiss { 1.0 } else { *scored })
            .sum();
        let merit = (points.get(&standing.player).copied().unwrap_or_default(), tiebreak);
        assert_eq!((standing.points, standing.tiebreak), merit);
        assert_eq!(
            standing.rank,
            1 + view.standings.iter().filter(|it| (it.points, it.tiebreak) > merit).count()
        );
    }
    assert!(view.standings.is_sorted_by_key(|standing| standing.rank));
}

#[test]
fn any_tournament_ends_with_the_best_pairings_and_points_that_add_up() {
    let (mut forced_repeats, mut swiss_rounds) = (0, 0);
    for seed in 0..400 {
        let rng = &mut SmallRng::seed_from_u64(seed);
        let (mut count, rounds) =
            (rng.random_range(2..9), rng.random_ratio(3, 4).then(|| rng.random_range(1..8)));
        let games_per_pairing = rng.random_range(1..=2);
        let mut tournament = started_tournament(count, rounds, games_per_pairing);
        while tournament.state == TournamentState::Running {
            let (players, earlier) = (
                tournament.swiss_players(),
                Vec::from_iter(tournament.rounds.iter().flat_map(|round| entrant_pairs_in(round))),
            );
            let is_paired_anew = rounds.is_some()
                && tournament.rounds.len().is_multiple_of(games_per_pairing as usize);
            let mut games = tournament.next_round();
            let round = tournament.rounds.last().unwrap();
            let places = |player: &Player| {
                entrant_pairs_in(round).iter().filter(|it| it.contains(&player.entrant)).count()
            };
            // A player who enters between the two games of a pairing gets no game until the next pairing.
            let least = usize::from(is_paired_anew || rounds.is_none());
            assert!(
                players.iter().all(|player| (least..=1).contains(&places(player))),
                "seed {seed}"
            );
            if is_paired_anew {
                let pairs = (round.games.iter().map(|paired| paired.entrants).collect(), round.bye);
                assert_eq!(
                    pairing_penalties_of_round(&pairs, &players),
                    brute_force(&Vec::from_iter(&players), &players),
                    "seed {seed}"
                );
                let repeats = entrant_pairs_in(round)
                    .iter()
                    .any(|&[a, b]| earlier.contains(&[a, b]) || earlier.contains(&[b, a]));
                let active = Vec::from_iter(players.iter().map(|player| player.entrant));
                assert_eq!(repeats, !can_avoid_repeats(&active, &earlier), "seed {seed}");
                (forced_repeats, swiss_rounds) =
                    (forced_repeats + u32::from(repeats), swiss_rounds + 1);
            }
            games.shuffle(rng);
            for (game, _) in games {
                match rng.random_range(0..24) {
                    0 if count < 10 => {
                        count += usize::from(tournament.apply(&enter_action(count)).is_ok())
                    }
                    1 => drop(
                        tournament.apply(&withdrawal(rng.random_range(0..count), rng.random())),
                    ),
                    2 => drop(tournament.apply(&enter_action(rng.random_range(0..count)))),
                    _ => {}
                }
                let absent = Ending::Absent(
                    *[[true, false], [false, true], [true, true]].choose(rng).unwrap(),
                );
                let ending =
                    *[Ending::Win(1), Ending::Win(1), Ending::Win(2), Ending::Draw, absent]
                        .choose(rng)
                        .unwrap();
                tournament.record_result(game, &game_outcome(ending));
            }
        }
        assert!(
            tournament.rounds.len() <= tournament.round_count() && tournament.due_at().is_none()
        );
        assert_adds_up(&tournament.http_response(), rounds.is_some());
    }
    assert!(forced_repeats > 0 && swiss_rounds > 500, "{forced_repeats} in {swiss_rounds}");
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
    let mut tournament = started_tournament(16, Some(4), 1);
    for _ in 0..4 {
        let points = tournament.points();
        tournament.play_round(|[a, b]| {
            assert_eq!(points[a], points[b]);
            lower_number_wins([a, b])
        });
    }
    assert_eq!(
        (tournament.state, &tournament.standing_rows()[0][2]),
        (TournamentState::Finished, &json!(4.0))
    );

    let mut tournament = started_tournament(16, Some(2), 1);
    (0..2).for_each(|_| tournament.play_round(|_| Ending::Draw));
    assert!(tournament.swiss_players().iter().all(|player| player.colour_balance == 0));
}

#[test]
fn tied_players_share_a_rank_and_a_withdrawn_players_opponents_win_by_forfeit() {
    let mut tournament = started_tournament(4, None, 1);
    tournament.apply(&withdrawal(3, false)).unwrap();
    for _ in 0..3 {
        tournament.play_round(|entrants| {
            if entrants.contains(&0) { lower_number_wins(entrants) } else { Ending::Draw }
        });
    }
    let expected =
        json!([["0", 1, 3.0, 3.0], ["1", 2, 1.5, 0.75], ["2", 2, 1.5, 0.75], ["3", 4, 0.0, 0.0]]);
    assert_eq!((tournament.standing_rows(), tournament.ended_games().len()), (expected, 3));
}

#[test]
fn a_second_game_swaps_the_seats_and_keeps_the_bye() {
    let mut tournament = started_tournament(3, Some(20), 2);
    (0..2).for_each(|_| tournament.play_round(|_| Ending::Win(1)));
    let view = tournament.http_response();
    let ([a, b], [c, d]) = (&view.rounds[0].games[0].players, &view.rounds[1].games[0].players);
    assert_eq!(([a, b], &view.rounds[0].bye), ([d, c], &view.rounds[1].bye));
    assert_eq!((&view.standings[0].player, view.standings[0].points), (&view.rounds[0].bye, 2.0));
    assert_eq!((view.summary.round_count, view.summary.next_round_at), (4, Some(Timestamp(1500))));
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
fn a_round_is_paired_once_shown_when_its_rooms_are_open_and_scored_once() {
    let mut tournament = started_tournament(4, Some(2), 1);
    let [first, second] = [(); 2].map(|()| tournament.pair_next_round_action());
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

    tournament.apply(&Action::End).unwrap();
    tournament.record_result(rooms[1].0.game, &game_outcome(Ending::Draw));
    assert_eq!(tournament.http_response().rounds, before.http_response().rounds);
}

#[test]
fn an_action_that_the_state_forbids_is_refused_with_its_cause() {
    let mut removed = started_tournament(3, Some(2), 1);
    removed.apply(&withdrawal(0, true)).unwrap();
    assert_eq!(removed.apply(&withdrawal(0, false)), Ok(false));
    let mut ended = open(2, None, 1);
    ended.apply(&Action::End).unwrap();
    let start = || Action::Start { at: Timestamp(1) };
    for (tournament, action, why) in [
        (open(1, None, 1), start(), Why::TooFewEntrants),
        (started_tournament(2, None, 1), start(), Why::TournamentStarted),
        (started_tournament(2, None, 1), enter_action(2), Why::TournamentStarted),
        (open(64, None, 1), enter_action(64), Why::TournamentFull),
        (open(256, Some(1), 1), enter_action(256), Why::TournamentFull),
        (removed.clone(), enter_action(0), Why::Removed),
        (ended, enter_action(0), Why::TournamentFinished),
    ] {
        let mut tried = tournament.clone();
        assert_eq!((tried.apply(&action).unwrap_err().why, tried), (Some(why), tournament));
    }
    assert_eq!(removed.apply(&Action::Enter { member: member(0), by_host: true }), Ok(true));
}
