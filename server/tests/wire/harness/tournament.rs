//! Creates, follows and plays a tournament through the HTTP API.

use serde_json::{Value, json};

use super::{Server, user_jwt};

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

    /// Joins both players to `game`. The one whose id is later in the alphabet resigns.
    #[track_caller]
    pub(crate) fn play(server: &Server, game: &Value) {
        let mut ids = [0, 1].map(|seat| game["players"][seat].as_str().unwrap());
        ids.sort_unstable();
        let [_winner, mut loser] =
            ids.map(|id| server.enter_as(id, json!({"type": "join", "room": game["room"]})));
        if loser.state()["status"]["state"] != "playing" {
            loser.next_of("started");
        }
        loser.send(json!({"type": "resign"}));
        loser.next_of("retired");
    }
}
