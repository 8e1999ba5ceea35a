//! Restarts at every stage of a game, a hosted room and a tournament, with the index present,
//! missing or damaged.

use serde_json::{Value, json};

use super::sqlite_server::{PAGE_BYTES, SqliteServer};
use super::{await_start, join, opener_wins, text};
use crate::harness::{Client, Signal, Tournament, mark, rated, user_jwt};

/// What happens to the index while the server is down.
#[derive(Clone, Copy, PartialEq)]
enum IndexState {
    Present,
    Missing,
    Damaged,
}

/// A server that is restarted again and again, with its index in the same state each time.
struct RestartTest {
    server: SqliteServer,
    index: IndexState,
    restarts: usize,
}

impl RestartTest {
    /// Starts with one game in the archive, so that there is an index from the first restart on.
    fn new(index: IndexState) -> Self {
        let server = SqliteServer::with(&[]);
        server.quick_game(["yan", "zoe"]);
        server.archive(1);
        Self { server, index, restarts: 0 }
    }

    /// Restarts the server, alternating kills and clean stops, with different damage to its index each
    /// time.
    fn restart(&mut self) {
        self.restarts += 1;
        let (index, turn) = (self.index, self.restarts);
        self.server.restart([Signal::KILL, Signal::TERM][turn % 2], |server| match index {
            IndexState::Present => {}
            IndexState::Missing => server.remove_index(),
            IndexState::Damaged => server.edit_index(|bytes| match turn % 5 {
                0 => bytes.truncate(bytes.len() / 2),
                1 => bytes.truncate(bytes.len() - 100),
                2 => bytes[..PAGE_BYTES].fill(0),
                _ => bytes[turn * PAGE_BYTES..][..PAGE_BYTES].fill(0),
            }),
        });
        assert_eq!(self.server.damage_count("index"), f64::from(index == IndexState::Damaged));
    }

    fn rooms_of(&self, id: &str) -> usize {
        let rooms =
            self.server.call_as(&user_jwt(id), &format!("GET /v1/players/{id}/rooms"), Value::Null);
        rooms.1["rooms"].as_array().unwrap().len()
    }

    fn join_both(&self, room: &str) -> [Client; 2] {
        ["ann", "bo"].map(|id| self.server.enter_as(id, join(room)))
    }

    /// Plays a game that has started, with a restart after every move. The seat `opener` wins.
    fn play_out(&mut self, room: &str, opener: usize) {
        for (seat, row, col) in opener_wins(opener) {
            assert_eq!(self.rooms_of("ann"), 1);
            assert_eq!(self.join_both(room)[seat - 1].act(mark(row, col))["type"], "moved");
            self.restart();
        }
    }

    fn assert_archived_once(&self, opener: usize) {
        let record = &self.server.archive(2)[1];
        let results = [opener - 1, 2 - opener]
            .map(|n| &record["players"][n])
            .map(|it| json!([it["player"], it["score"], it["rating_change"]]));
        let [winner, loser] = if opener == 1 { ["ann", "bo"] } else { ["bo", "ann"] };
        assert_eq!(json!(results), json!([[winner, 1.0, 162], [loser, 0.0, -162]]));
        assert_eq!((&record["moves"], self.rooms_of("ann")), (&json!(opener_wins(opener)), 0));
    }
}

fn a_game_goes_on(index: IndexState) {
    let mut run = RestartTest::new(index);
    let room =
        run.server.enter_as("ann", json!({"type": "create", "rules": rated()})).room().to_owned();
    run.restart();
    let opener = await_start(&mut run.join_both(&room)[..1]);
    run.restart();
    run.play_out(&room, opener);
    run.assert_archived_once(opener);
}

fn a_hosted_room_goes_on(index: IndexState) {
    let mut run = RestartTest::new(index);
    let body = json!({"rules": rated(), "seats": [{"player": "ann"}, {"player": "bo"}]});
    let room = text(&run.server.as_host("POST /v1/rooms", body)["room"]).to_owned();
    run.restart();
    assert_eq!(run.rooms_of("bo"), 1);
    let first = run.server.enter_as("ann", join(&room));
    run.restart();
    drop(first);
    run.join_both(&room)[0].next_of("started");
    run.restart();
    run.play_out(&room, 1);
    run.assert_archived_once(1);
}

fn a_tournament_goes_on(index: IndexState) {
    let mut run = RestartTest::new(index);
    let body = json!({"system": "swiss", "rounds": 2, "rules": rated(), "break_ms": 1500});
    let tournament = Tournament::create(&run.server, &[], body);
    for id in ["ann", "bo", "cy", "di"] {
        run.restart();
        let entry = tournament.route("PUT", &format!("/players/{id}"));
        assert_eq!(run.server.call_as(&user_jwt(id), &entry, json!({})).0, 204);
    }
    run.restart();
    let tournament = tournament.start(&run.server);
    for round in 0..2 {
        for game in tournament.round(&run.server, round) {
            run.restart();
            Tournament::play(&run.server, &game);
        }
        // The first restart falls in a break, so only start-up can schedule the next round.
        tournament.until(&run.server, |shown| {
            let games = shown["rounds"][round]["games"].as_array().unwrap();
            games.iter().all(|game| game["points"].is_array())
        });
        run.restart();
    }
    let shown = tournament.until(&run.server, |shown| shown["state"] == "finished");
    let standings = shown["standings"].as_array().unwrap();
    let points = Value::from_iter(standings.iter().map(|it| it["points"].clone()));
    assert_eq!((&standings[0]["player"], points), (&json!("ann"), json!([2.0, 1.0, 1.0, 0.0])));
    let records = run.server.archive(5);
    run.restart();
    assert_eq!((tournament.until(&run.server, |_| true), run.server.archive(5)), (shown, records));
}

macro_rules! with_each_index {
    ($($scenario:ident),*) => {$(
        mod $scenario {
            #[test]
            fn with_the_index_present() {
                super::$scenario(super::IndexState::Present);
            }

            #[test]
            fn with_the_index_missing() {
                super::$scenario(super::IndexState::Missing);
            }

            #[test]
            fn with_the_index_damaged() {
                super::$scenario(super::IndexState::Damaged);
            }
        }
    )*};
}

with_each_index!(a_game_goes_on, a_hosted_room_goes_on, a_tournament_goes_on);

#[test]
fn a_start_loads_no_room_whose_untimed_game_is_waiting_for_a_move() {
    let mut server = SqliteServer::with(&[]);
    let _waiting = [(); 20].map(|()| server.game_between(["ann", "bo"], json!({})));
    server.quick_game(["cy", "di"]);
    let record = server.archive(1).remove(0);
    server.restart(Signal::TERM, |server| {
        server.edit_store("DELETE FROM ledger WHERE key LIKE 'record.%'")
    });
    // By the time start-up has found the ended game, it has skipped the others.
    assert_eq!(server.archive(1), [record]);
    assert_eq!(server.metric("inarow_rooms"), 1.0);
}
