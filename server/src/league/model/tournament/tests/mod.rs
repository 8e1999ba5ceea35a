//! Plays whole tournaments without a server.

mod actions;
mod brute_force;
mod pairing;
mod standings;

use inarow_protocol::{GameId, RoomCode, TournamentId, http};
use rand::prelude::*;
use serde_json::{Value, json};

use super::*;
use crate::league::model::PeopleByAlias;
use crate::table::Outcome;

fn member(number: usize) -> Member {
    Member { digest: number.to_string(), alias: number.to_string() }
}

fn enter_action(number: usize) -> Action {
    Action::Enter { member: member(number), by_host: false, names_seen: None }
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
        series: None,
        edition: EDITION,
    });
    (0..entrants).for_each(|number| assert_eq!(tournament.apply(&enter_action(number)), Ok(true)));
    tournament
}

fn started_tournament(entrants: usize, rounds: Option<u32>, games_per_pairing: u32) -> Tournament {
    let mut tournament = open(entrants, rounds, games_per_pairing);
    tournament.apply(&Action::Start { at: Timestamp(1), revision: None }).unwrap();
    tournament
}

#[derive(Clone, Copy)]
enum Ending {
    /// The player in this seat wins.
    Win(u8),
    Draw,
    /// For each seat, whether its player never came.
    Absent([bool; 2]),
    /// Seat 1 comes, but runs out of time without making a move.
    NeverMoved,
}

fn game_outcome(ending: Ending) -> Outcome {
    let won = |side| json!({"state": "won", "winner": side, "reason": "forfeit"});
    let abandoned = |absent: [bool; 2]| absent.map(|is| is.then_some("abandoned"));
    let (status, retired) = match ending {
        Ending::Win(side) => (won(side), [None; 2]),
        Ending::Draw => (json!({"state": "drawn", "reason": "full"}), [None; 2]),
        Ending::Absent([true, true]) => {
            (json!({"state": "drawn", "reason": "aborted"}), abandoned([true; 2]))
        }
        Ending::Absent(absent) => (won(1 + u8::from(absent[0])), abandoned(absent)),
        Ending::NeverMoved => (won(2), [Some("timeout"), None]),
    };
    let unplayed: &[u8] = if retired == [None; 2] { &[] } else { &[1, 2] };
    let fields = json!({"status": status, "retired": retired, "unplayed": unplayed,
        "moves": null, "move_count": 0, "started_at": 1, "ended_at": 1000});
    serde_json::from_value(fields).unwrap()
}

fn new_room() -> GameRoom {
    GameRoom { room: RoomCode::new(0, rand::random()), game: GameId::new(rand::random()) }
}

impl Tournament {
    fn pairing_action(&self, seed: u64) -> Action {
        self.pair(self.last_activity, &[], &mut SmallRng::seed_from_u64(seed), new_room)
    }

    /// Applies a pairing and opens its rooms. Returns each game's id and the indexes of its two entrants.
    fn open_round(&mut self, pairing: &Action) -> Vec<(GameId, [usize; 2])> {
        assert!(self.due_at().is_some() && self.unopened_rooms().is_empty());
        assert_eq!(self.apply(pairing), Ok(true));
        let games = Vec::from_iter(self.unopened_rooms().iter().map(|(it, pair)| (it.game, *pair)));
        games.iter().for_each(|(game, _)| self.mark_room_open(*game));
        games
    }

    fn next_round(&mut self) -> Vec<(GameId, [usize; 2])> {
        self.open_round(&self.pairing_action(self.version))
    }

    fn play_round(&mut self, mut ending: impl FnMut([usize; 2]) -> Ending) {
        for (game, entrants) in self.next_round() {
            self.record_result(game, &game_outcome(ending(entrants)));
        }
    }

    /// Plays a round with the given games and bye, instead of those that pairing would choose.
    fn play_games(&mut self, games: &[(usize, usize, Ending)], bye: Option<usize>) {
        let mut action = self.pairing_action(0);
        let Action::Pair { pairing, .. } = &mut action else { panic!("no round is left") };
        let example = pairing.games[0];
        let paired = |&(first, second, _): &(_, _, _)| PairedGame {
            entrants: [first, second],
            game_room: Some(new_room()),
            ..example
        };
        *pairing = Pairing { games: games.iter().map(paired).collect(), bye };
        for ((game, _), (.., ending)) in self.open_round(&action).into_iter().zip(games) {
            self.record_result(game, &game_outcome(*ending));
        }
    }

    fn http_response(&self) -> http::Tournament {
        let person = |alias: &str| (alias.to_owned(), (alias.parse().unwrap(), alias.to_owned()));
        let people = PeopleByAlias::from_iter(self.aliases().map(person));
        self.to_parts(&people, |time| time).join().unwrap()
    }

    /// Returns the standings, with each row as a name, rank, points and tiebreak.
    fn standing_rows(&self) -> Value {
        self.http_response()
            .standings
            .iter()
            .map(|http::Standing { person, placing }| {
                json!([person.name, placing.rank, placing.points, placing.tiebreak])
            })
            .collect()
    }
}

fn lower_number_wins([first, second]: [usize; 2]) -> Ending {
    Ending::Win(if first < second { 1 } else { 2 })
}
