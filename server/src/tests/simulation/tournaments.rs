//! A tournament runs to its end by itself, with one pairing for each round and one result for each game.

use std::collections::HashSet;
use std::time::Duration;

use futures::future::join_all;
use rand::prelude::*;
use serde_json::{Value, json};
use sha2::{Digest, Sha256};
use tokio::time::{Instant, sleep, sleep_until};

use super::archive::{FLAGS, inject_faults, with_every_fail_point};
use super::client::Client;
use super::{Sim, TIMEOUT, seeds, simulate};

fn credential(number: usize) -> String {
    format!("g_{number:022}")
}

fn player(number: usize) -> String {
    format!("guest:{}", hex::encode(&Sha256::digest(credential(number))[..10]))
}

fn list(value: &Value) -> &[Value] {
    value.as_array().unwrap()
}

impl Sim {
    /// Starts a tournament, and returns its path.
    async fn start_tournament(&self, entrants: usize, mut body: Value) -> String {
        body["name"] = "Cup".into();
        body["rules"] = json!({"clock": {"initial_ms": 8000}, "rated": true});
        let (_, created) = self.as_host("POST /v1/tournaments", &body).await;
        let route = format!("/v1/tournaments/{}", created["id"].as_str().unwrap());
        for number in 0..entrants {
            assert_eq!(
                self.as_host(&format!("PUT {route}/players/{}", player(number)), &json!({}))
                    .await
                    .0,
                204
            );
        }
        // 409 means that an earlier attempt had already started the tournament.
        assert!(
            [204, 409]
                .contains(&self.as_host(&format!("POST {route}/start"), &Value::Null).await.0)
        );
        route
    }

    async fn get_json(&self, route: &str) -> Value {
        self.as_host(&format!("GET {route}"), &Value::Null).await.1
    }

    /// Waits for the tournament to finish, and checks its results against the rooms' logs. Returns
    /// the number of games.
    async fn assert_finishes(&self, route: &str) -> usize {
        let deadline = Instant::now() + TIMEOUT;
        while self.get_json(route).await["state"] != "finished" {
            assert!(Instant::now() < deadline, "stuck at {}", self.get_json(route).await);
            sleep(Duration::from_secs(2)).await;
        }
        let (shown, mut rooms) = (self.get_json(route).await, HashSet::new());
        let games = list(&shown["rounds"]).iter().flat_map(|round| list(&round["games"]));
        for game in games.filter(|game| !game["room"].is_null()) {
            let room = game["room"].as_str().unwrap().parse().unwrap();
            assert!(rooms.insert(room));
            let events = self.events(room);
            let seated = events.iter().filter(|event| event["type"] == "seated").take(2);
            assert!(seated.map(|event| &event["player"]).eq(list(&game["players"])));
            let ending =
                &events.iter().rfind(|event| event["status"].is_object()).unwrap()["status"];
            let points = |seat: u8| match ending["state"].as_str().unwrap() {
                "won" => f64::from(ending["winner"] == seat),
                "drawn" => 0.5 * f64::from(ending["reason"] != "aborted"),
                _ => panic!("a game that has not ended is scored"),
            };
            assert_eq!(game["points"], json!([points(1), points(2)]));
        }
        assert_eq!(HashSet::from_iter(self.state().rooms()), rooms, "a room belongs to no round");
        for _ in 0..6 {
            assert_eq!(self.get_json(route).await, shown, "the nodes disagree");
        }
        rooms.len()
    }
}

#[test]
fn a_tournament_that_nobody_comes_to_finishes_through_a_fault_at_any_step() {
    with_every_fail_point(&["step", "round", "other", "game", "end", "record"], 4, async |sim| {
        let body =
            json!({"system": "swiss", "rounds": 3, "start_within_ms": 1000, "break_ms": 500});
        let route = sim.start_tournament(4, body).await;
        assert_eq!(sim.assert_finishes(&route).await, 4);
    });
}

#[test]
fn the_organisers_decisions_reach_their_rooms_through_a_fault_at_any_step() {
    with_every_fail_point(&["alias", "step", "round", "game", "end", "record"], 2, async |sim| {
        // The deadline for coming is far off, so only the organiser can end these games.
        let body = json!({"system": "swiss", "rounds": 1, "start_within_ms": 86_400_000});
        let route = sim.start_tournament(4, body).await;
        while sim.get_json(&route).await["rounds"][0].is_null() {
            sleep(Duration::from_millis(500)).await;
        }
        let games = sim.get_json(&route).await["rounds"][0]["games"].take();
        let [game, removed] = [&games[0]["game_id"], &games[1]["players"][0]].map(Value::as_str);
        for (request, body) in [
            (format!("PATCH {route}/players/{}", removed.unwrap()), json!({"name": "Polite"})),
            (format!("DELETE {route}/players/{}", removed.unwrap()), Value::Null),
            (format!("PUT {route}/games/{}", game.unwrap()), json!({"points": [0.5, 0.5]})),
        ] {
            assert_eq!(sim.as_host(&request, &body).await.0, 204, "{request}");
        }
        let is_over = |game: &Value| {
            let events = sim.events(game["room"].as_str().unwrap().parse().unwrap());
            events.iter().any(|event| event["status"]["reason"].is_string())
        };
        sim.until("both games have ended", || list(&games).iter().all(is_over)).await;
        let shown = sim.get_json(&route).await;
        let points =
            Value::from_iter(list(&shown["standings"]).iter().map(|it| it["points"].clone()));
        assert_eq!((points, &shown["state"]), (json!([1.0, 0.5, 0.5, 0.0]), &json!("finished")));
        assert_eq!(shown["standings"][3]["name"], "Polite");
    });
}

/// Polls a tournament as the web page does, and plays its games at random. Asserts that pairings
/// and results never change once shown.
async fn take_part(sim: &Sim, route: &str, number: usize) {
    let mut last = sim.get_json(route).await;
    while last["state"] != "finished" {
        let shown = sim.get_json(route).await;
        assert!(shown["version"].as_u64() >= last["version"].as_u64());
        assert!(list(&shown["rounds"]).len() >= list(&last["rounds"]).len());
        let games = |it: &Value| {
            Vec::from_iter(
                list(&it["rounds"]).iter().flat_map(|round| list(&round["games"]).to_vec()),
            )
        };
        for (before, now) in games(&last).iter().zip(games(&shown)) {
            assert!(
                *before == now || (before["points"].is_null() && before["room"] == now["room"])
            );
        }
        let is_mine = |game: &Value| {
            game["points"].is_null() && list(&game["players"]).contains(&player(number).into())
        };
        match games(&shown).into_iter().find(is_mine) {
            Some(game) => play(sim, &game["room"], number).await,
            None => sleep(Duration::from_millis(700)).await,
        }
        last = shown;
    }
}

/// Plays for a while, or until the connection ends.
async fn play(sim: &Sim, room: &Value, number: usize) {
    let mut client = Client::with_credential(credential(number));
    let node = sim.addresses().into_iter().choose(&mut sim.state().rng);
    if let Some(node) = node {
        let answer = client.enter(node, json!({"type": "join", "room": room})).await;
        assert_ne!(answer["code"], "no_such_room", "a round was shown before its rooms");
    }
    for _ in 0..30 {
        let cell = sim.state().rng.random_range(0..9);
        let answer = client.ask(json!({"type": "move", "row": cell / 3, "col": cell % 3})).await;
        client.idle(Duration::from_millis(100)).await;
        if answer.is_null() || answer["code"] == "game_over" {
            return;
        }
    }
}

#[test]
fn a_tournament_finishes_through_random_faults() {
    let mut total = 0;
    for (seed, nodes) in seeds(0..2).flat_map(|seed| [(seed, 1), (seed, 3)]) {
        total += simulate(seed, nodes, &FLAGS, async |sim| {
            let system = if seed % 2 == 0 { "swiss" } else { "round-robin" };
            let body =
                json!({"system": system, "rounds": 4, "start_within_ms": 10_000, "break_ms": 2000});
            let route = sim.start_tournament(5, body).await;
            sim.state().fault_rate = 0.03;
            let faults = inject_faults(&sim, Instant::now() + Duration::from_secs(45));
            tokio::join!(join_all((0..5).map(|number| take_part(&sim, &route, number))), faults);
            let games = sim.assert_finishes(&route).await;
            assert_eq!(sim.assert_all_archived(Duration::ZERO).await, games);
            games
        });
    }
    println!("{total} games");
    assert!(total > 20, "only {total} games were played");
}

#[test]
fn a_date_jump_neither_shortens_nor_lengthens_a_deadline_or_a_break() {
    for (nodes, jump_ms) in [(1, 3_600_000), (1, -3_600_000), (3, 3_600_000), (3, -3_600_000)] {
        simulate(0, nodes, &FLAGS, async |sim| {
            let body = json!({"system": "swiss", "rounds": 2, "start_within_ms": 10_000, "break_ms": 10_000});
            let route = sim.start_tournament(4, body).await;
            let began = Instant::now();
            // The date is wrong from the middle of the wait for players to the middle of the break.
            for (second, error_ms) in [(5, jump_ms), (15, 0)] {
                sleep_until(began + Duration::from_secs(second)).await;
                sim.set_date_error(0..nodes, error_ms);
            }
            sim.until("round 2 has opened", || sim.state().rooms().len() > 2).await;
            assert!((19..=21).contains(&began.elapsed().as_secs()), "{:?}", began.elapsed());

            let id = sim.get_json(&route).await["rounds"][0]["games"][0]["game_id"].take();
            let record = sim.get_json(&format!("/v1/games/{}", id.as_str().unwrap())).await;
            let ended_at = (sim.state().now.0 - 10_000).strict_add_signed(jump_ms);
            for field in ["started_at", "ended_at"] {
                assert!(record[field].as_u64().unwrap().abs_diff(ended_at) < 2000, "{record}");
            }
        });
    }
}
