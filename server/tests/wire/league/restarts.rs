//! The real start-up, at every stage of a game, a hosted room and a tournament, with the index in every state.

use serde_json::{Value, json};

use super::site::{PAGE_BYTES, Site};
use super::{TOP_ROW, join, text};
use crate::harness::{Client, Cup, Signal, mark, user};

/// What happens to the index while the server is down.
#[derive(Clone, Copy, PartialEq)]
enum Index {
    Present,
    Missing,
    Damaged,
}

struct Run {
    site: Site,
    index: Index,
    restarts: usize,
}

impl Run {
    /// Starts with one game in the archive, so that there is an index from the first restart on.
    fn new(index: Index) -> Self {
        let site = Site::with(&[]);
        site.quick_game(["yan", "zoe"]);
        site.archive(1);
        Self { site, index, restarts: 0 }
    }

    /// Restarts the server, alternating kills and clean stops, with different damage to its index each
    /// time.
    fn restart(&mut self) {
        self.restarts += 1;
        let (index, turn) = (self.index, self.restarts);
        self.site.restart([Signal::KILL, Signal::TERM][turn % 2], |site| match index {
            Index::Present => {}
            Index::Missing => site.remove_index(),
            Index::Damaged => site.edit_index(|bytes| match turn % 5 {
                0 => bytes.truncate(bytes.len() / 2),
                1 => bytes.truncate(bytes.len() - 100),
                2 => bytes[..PAGE_BYTES].fill(0),
                _ => bytes[turn * PAGE_BYTES..][..PAGE_BYTES].fill(0),
            }),
        });
        assert_eq!(self.site.damage("index"), f64::from(index == Index::Damaged));
    }

    fn rooms_of(&self, id: &str) -> usize {
        let rooms =
            self.site.call_as(&user(id), &format!("GET /v1/players/{id}/rooms"), Value::Null);
        rooms.1["rooms"].as_array().unwrap().len()
    }

    fn both_in(&self, room: &str) -> [Client; 2] {
        ["ann", "bo"].map(|id| self.site.enter_as(id, join(room)))
    }

    /// Ann beats Bo in a game that has started, with a restart after every move.
    fn play_out(&mut self, room: &str) {
        for (seat, row, col) in TOP_ROW {
            assert_eq!(self.rooms_of("ann"), 1);
            assert_eq!(self.both_in(room)[seat - 1].act(mark(row, col))["type"], "moved");
            self.restart();
        }
    }

    fn assert_archived_once(&self) {
        let record = &self.site.archive(2)[1];
        let results = [0, 1]
            .map(|n| &record["players"][n])
            .map(|it| json!([it["player"], it["score"], it["rating_change"]]));
        assert_eq!(json!(results), json!([["ann", 1.0, 162], ["bo", 0.0, -162]]));
        assert_eq!((&record["moves"], self.rooms_of("ann")), (&json!(TOP_ROW), 0));
    }
}

fn rated() -> Value {
    json!({"rated": true, "clock": {"initial_ms": 600_000}})
}

fn a_game_goes_on(index: Index) {
    let mut run = Run::new(index);
    let room =
        run.site.enter_as("ann", json!({"type": "create", "rules": rated()})).room().to_owned();
    run.restart();
    run.both_in(&room)[0].next_of("started");
    run.restart();
    run.play_out(&room);
    run.assert_archived_once();
}

fn a_hosted_room_goes_on(index: Index) {
    let mut run = Run::new(index);
    let body = json!({"rules": rated(), "seats": [{"player": "ann"}, {"player": "bo"}]});
    let room = text(&run.site.as_host("POST /v1/rooms", body)["room"]).to_owned();
    run.restart();
    assert_eq!(run.rooms_of("bo"), 1);
    let first = run.site.enter_as("ann", join(&room));
    run.restart();
    drop(first);
    run.both_in(&room)[0].next_of("started");
    run.restart();
    run.play_out(&room);
    run.assert_archived_once();
}

fn a_tournament_goes_on(index: Index) {
    let mut run = Run::new(index);
    let body = json!({"system": "swiss", "rounds": 2, "rules": rated(), "break_ms": 1500});
    let cup = Cup::of(&run.site, &[], body);
    for id in ["ann", "bo", "cy", "di"] {
        run.restart();
        let entry = cup.route("PUT", &format!("/players/{id}"));
        assert_eq!(run.site.call_as(&user(id), &entry, json!({})).0, 204);
    }
    run.restart();
    let cup = cup.start(&run.site);
    for round in 0..2 {
        for game in cup.round(&run.site, round) {
            run.restart();
            Cup::play(&run.site, &game);
        }
        // The first restart falls in a break, so only start-up can schedule the next round.
        cup.until(&run.site, |shown| {
            let games = shown["rounds"][round]["games"].as_array().unwrap();
            games.iter().all(|game| game["points"].is_array())
        });
        run.restart();
    }
    let shown = cup.until(&run.site, |shown| shown["state"] == "finished");
    let standings = shown["standings"].as_array().unwrap();
    let points = Value::from_iter(standings.iter().map(|it| it["points"].clone()));
    assert_eq!((&standings[0]["player"], points), (&json!("ann"), json!([2.0, 1.0, 1.0, 0.0])));
    let records = run.site.archive(5);
    run.restart();
    assert_eq!((cup.until(&run.site, |_| true), run.site.archive(5)), (shown, records));
}

macro_rules! with_each_index {
    ($($scene:ident),*) => {$(
        mod $scene {
            #[test]
            fn with_the_index_present() {
                super::$scene(super::Index::Present);
            }

            #[test]
            fn with_the_index_missing() {
                super::$scene(super::Index::Missing);
            }

            #[test]
            fn with_the_index_damaged() {
                super::$scene(super::Index::Damaged);
            }
        }
    )*};
}

with_each_index!(a_game_goes_on, a_hosted_room_goes_on, a_tournament_goes_on);

#[test]
fn a_start_loads_no_room_whose_untimed_game_is_waiting_for_a_move() {
    let mut site = Site::with(&[]);
    let _waiting = [(); 20].map(|()| site.game_of(["ann", "bo"], json!({})));
    site.quick_game(["cy", "di"]);
    let record = site.archive(1).remove(0);
    site.restart(Signal::TERM, |site| {
        site.edit_store("DELETE FROM ledger WHERE key LIKE 'record.%'")
    });
    // By the time start-up has found the ended game, it has skipped the others.
    assert_eq!(site.archive(1), [record]);
    assert_eq!(site.metric("inarow_rooms"), 1.0);
}
