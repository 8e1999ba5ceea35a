//! Creates, follows and plays a tournament through the HTTP API.

use std::collections::BTreeSet;

use inarow_protocol::http::TournamentParts;
use rand::prelude::*;
use serde_json::{Value, json};

use super::{API_KEY, Client, Server, mark, until, user_jwt};

pub(crate) struct Tournament {
    pub(crate) id: String,
}

impl Tournament {
    /// Creates a tournament as the host, and enters `entrants`. It is a round robin of tic-tac-toe
    /// with a long clock, unless `body` says otherwise.
    #[track_caller]
    pub(crate) fn create(server: &Server, entrants: &[&str], mut body: Value) -> Self {
        let defaults = json!({"name": "Cup", "system": "round-robin", "break_ms": 0,
            "rules": {"clock": {"initial_ms": 600_000}}});
        for (field, value) in defaults.as_object().unwrap() {
            body.as_object_mut().unwrap().entry(field).or_insert(value.clone());
        }
        let tournament = Self {
            id: server.as_host("POST /v1/tournaments", body)["id"].as_str().unwrap().into(),
        };
        for id in entrants {
            assert_eq!(
                server
                    .call_as(
                        &user_jwt(id),
                        &tournament.route("PUT", &format!("/players/{id}")),
                        json!({})
                    )
                    .0,
                204
            );
        }
        tournament
    }

    pub(crate) fn route(&self, method: &str, rest: &str) -> String {
        format!("{method} /v1/tournaments/{}{rest}", self.id)
    }

    #[track_caller]
    pub(crate) fn start(self, server: &Server) -> Self {
        server.as_host(&self.route("POST", "/start"), Value::Null);
        self
    }

    /// Long-polls the tournament until `condition` is true of it, and returns it.
    #[track_caller]
    pub(crate) fn until(&self, server: &Server, condition: impl Fn(&Value) -> bool) -> Value {
        let mut version = json!(0);
        loop {
            let (status, shown) =
                server.call(&self.route("GET", &format!("?after={version}&wait=25s")), &[], "");
            assert_eq!(status, 200, "{shown}");
            if condition(&shown) {
                return shown;
            }
            assert_ne!(shown["version"], version, "nothing happens in {shown}");
            version = shown["version"].clone();
        }
    }

    /// Waits until the round at `index` is paired, and returns its games.
    #[track_caller]
    pub(crate) fn round(&self, server: &Server, index: usize) -> Vec<Value> {
        self.until(server, |shown| shown["rounds"][index].is_object())["rounds"][index]["games"]
            .as_array()
            .unwrap()
            .clone()
    }

    /// Joins both players to `game`, and returns them in seat order once each has made a move.
    #[track_caller]
    pub(crate) fn begin(server: &Server, game: &Value) -> [Client; 2] {
        let mut players = [0, 1].map(|seat| Self::join(server, game, seat));
        for (seat, player) in players.iter_mut().enumerate() {
            player.next_of(["started", "moved"][seat]);
            assert_eq!(player.act(mark(0, seat))["type"], "moved");
        }
        players[0].next_of("moved");
        players
    }

    /// Joins the player at index `seat` to `game`.
    #[track_caller]
    pub(crate) fn join(server: &Server, game: &Value, seat: usize) -> Client {
        let id = game["players"][seat].as_str().unwrap();
        server.enter_as(id, json!({"type": "join", "room": game["room"]}))
    }

    /// Begins `game`. Then the player whose id is later in the alphabet resigns.
    #[track_caller]
    pub(crate) fn play(server: &Server, game: &Value) {
        let [first, second] = [0, 1].map(|seat| game["players"][seat].as_str().unwrap());
        let mut players = Self::begin(server, game);
        let loser = &mut players[usize::from(first < second)];
        loser.send(json!({"type": "resign"}));
        loser.next_of("retired");
    }

    /// Enters 24 players at once through `servers`, half of them as `Ann` and half as a numbered `Bot`.
    pub(crate) fn enter_at_once(servers: &[&Server]) {
        let tournament = Self::create(servers[0], &[], json!({}));
        let authorization = format!("Bearer {API_KEY}");
        let statuses = std::thread::scope(|scope| {
            let requests = Vec::from_iter((0..24).map(|number: usize| {
                let address = servers[number % servers.len()].address();
                let route = tournament.route("PUT", &format!("/players/p{number}"));
                let body = [r#"{"name":"Ann"}"#, r#"{"name":"Bot","add_number":true}"#][number % 2];
                let headers = [("authorization", authorization.as_str())];
                scope.spawn(move || Server::call_at(address, &route, &headers, body).0)
            }));
            Vec::from_iter(requests.into_iter().map(|request| request.join().unwrap()))
        });
        let count = |status| statuses.iter().filter(|it| **it == status).count();
        assert_eq!([count(204), count(409)], [13, 11]);
        let shown = tournament.until(servers[0], |_| true);
        let names = shown["standings"].as_array().unwrap().iter().map(|it| it["name"].to_string());
        assert_eq!(BTreeSet::from_iter(names).len(), 13);
    }

    /// Brings `copy` up to date through `server`, until it equals the whole tournament. Returns that.
    #[track_caller]
    fn catch_up(&self, server: &Server, copy: &mut Option<TournamentParts>) -> Value {
        loop {
            let have = copy.as_ref().map_or("none", |parts| &parts.have);
            let answer = server.get_json(&format!("/v1/tournaments/{}?have={have}", self.id));
            let mut parts: TournamentParts = serde_json::from_value(answer).unwrap();
            copy.take().into_iter().for_each(|earlier| parts.fill_from(earlier));
            let joined = json!(copy.insert(parts).join().unwrap());
            let whole = self.until(server, |_| true);
            if joined["version"] == whole["version"] {
                assert_eq!(joined, whole);
                return whole;
            }
        }
    }

    /// Makes seeded changes of every kind to a Swiss, and checks two followers' copies: one after each change,
    /// and one now and then. Each request goes to any of `servers`, and one of them restarts in each round.
    pub(crate) fn follow_in_parts(servers: &mut [Server]) {
        let rng = &mut SmallRng::seed_from_u64(7);
        let cup = Self::create(&servers[0], &[], json!({"system": "swiss", "rounds": 3}));
        let (mut keen, mut idle) = (None, None);
        let mut step = |servers: &[Server], route: String, body, shows: &dyn Fn(&str) -> bool| {
            servers.choose(rng).unwrap().as_host(&route, body);
            until(&format!("{route} shows"), || {
                let server = servers.choose(rng).unwrap();
                if rng.random_ratio(1, 6) {
                    cup.catch_up(server, &mut idle);
                }
                shows(&cup.catch_up(server, &mut keen).to_string())
            });
        };
        let entry = |method, number: usize| cup.route(method, &format!("/players/p{number}_"));
        let name = |number| json!({"name": format!("N{number}_")});
        (0..31).for_each(|number| drop(servers[0].as_host(&entry("PUT", number), name(number))));
        for number in 31..36 {
            step(servers, entry("PUT", number), name(number), &|_| true);
        }
        // This renumbers the later entrants.
        step(servers, entry("DELETE", 0), Value::Null, &|shown| !shown.contains("p0_"));
        step(servers, cup.route("POST", "/start"), Value::Null, &|_| true);
        let first_round = cup.round(&servers[0], 0);
        let correct = |game: &Value| {
            cup.route("PUT", &format!("/games/{}", game["game_id"].as_str().unwrap()))
        };
        for round in 0..3 {
            let games = cup.round(&servers[0], round);
            servers[round % servers.len()].restart();
            step(
                servers,
                entry("PATCH", 33 + round),
                json!({"name": format!("New{round}")}),
                &|shown| shown.contains(&format!("New{round}")),
            );
            for game in &games[3..] {
                servers[0].as_host(&correct(game), json!({"points": [0, 1]}));
            }
            for game in &games[..3] {
                step(servers, correct(game), json!({"points": [1, 0]}), &|_| true);
            }
            step(servers, correct(&first_round[round]), json!({"points": [0.5, 0.5]}), &|_| true);
            if round < 2 {
                step(servers, entry("DELETE", 10 + round), Value::Null, &|_| true);
            }
            let erased = 20 + round;
            step(servers, format!("DELETE /v1/players/p{erased}_"), Value::Null, &|shown| {
                !shown.contains(&format!("{erased}_"))
            });
        }
        assert_eq!(cup.catch_up(&servers[0], &mut idle)["state"], "finished");
    }

    /// Uses each of the organiser's controls in a round robin of four, and checks where that ends.
    /// Requests go to the first of `servers`, and `crash` is called after each step.
    pub(crate) fn use_every_control(servers: &mut [Server], crash: impl Fn(&mut [Server])) {
        let ids = ["ann", "bo", "cy", "di"];
        let earlier = Self::create(&servers[0], &[], json!({}));
        let body = json!({"follows": earlier.id, "starts_at": 4_000_000_000_000u64});
        let cup = Self::create(&servers[0], &ids, body);
        let step = |servers: &mut [Server], method, rest: &str, body| {
            let (status, answer) = servers[0].call_as(API_KEY, &cup.route(method, rest), body);
            assert_eq!(status, 204, "{answer}");
            crash(servers);
        };
        let correct = |game: &Value| format!("/games/{}", game["game_id"].as_str().unwrap());

        step(servers, "PATCH", "", json!({"name": "Final", "starts_at": 1}));
        let [ann_di, cy_bo] = <[Value; 2]>::try_from(cup.round(&servers[0], 0)).unwrap();
        step(servers, "PATCH", "", json!({"paused": true}));
        step(servers, "PATCH", "/players/di", json!({"name": "Dinah"}));
        Self::begin(&servers[0], &ann_di);
        step(servers, "PUT", &correct(&ann_di), json!({"points": [0.5, 0.5]}));
        Self::play(&servers[0], &cy_bo);
        servers[0].archive(2);
        step(servers, "PUT", &correct(&cy_bo), json!({"points": [0, 0]}));
        assert_eq!(cup.until(&servers[0], |_| true)["rounds"].as_array().unwrap().len(), 1);
        step(servers, "PATCH", "", json!({"paused": false, "break_ms": 1}));
        let second = cup.round(&servers[0], 1);
        Self::play(&servers[0], &second[0]);
        Self::play(&servers[0], &second[1]);
        cup.round(&servers[0], 2);
        step(servers, "DELETE", "/players/cy", Value::Null);
        let (status, _) =
            servers[0].call_as(API_KEY, "PUT /v1/admin/bans", json!({"player": "bo"}));
        assert_eq!(status, 204);
        crash(servers);

        let server = &servers[0];
        let endings =
            Value::from_iter(server.archive(6).iter().map(|it| it["status"]["reason"].clone()));
        assert_eq!(
            endings,
            json!(["aborted", "forfeit", "forfeit", "forfeit", "forfeit", "forfeit"])
        );
        let shown = cup.until(server, |shown| shown["state"] == "finished");
        let rows = shown["standings"].as_array().unwrap().iter();
        let rows = Value::from_iter(rows.map(|it| json!([it["name"], it["points"], it["status"]])));
        let expected = json!([
            ["ANN", 2.5, "playing"],
            ["Dinah", 1.5, "playing"],
            ["BO", 1.0, "removed"],
            ["CY", 0.0, "removed"]
        ]);
        assert_eq!((rows, &shown["name"]), (expected, &json!("Final")));
        let series = server.get_json(&format!("/v1/tournaments/{}/series", earlier.id));
        assert_eq!(series["tournaments"], json!([earlier.id, cup.id]));
        let room = server.snapshot(ann_di["room"].as_str().unwrap());
        assert_eq!(room["state"]["lineup"][1]["name"], "Dinah");
    }
}
