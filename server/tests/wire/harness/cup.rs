//! A tournament among a site's users.

use serde_json::{Value, json};

use super::{Server, user};

pub(crate) struct Cup {
    pub(crate) id: String,
}

impl Cup {
    /// The host's tournament of tic-tac-toe with a long clock, unless `body` says otherwise.
    #[track_caller]
    pub(crate) fn of(server: &Server, entrants: &[&str], mut body: Value) -> Self {
        let usual = json!({"name": "Cup", "system": "round-robin", "break_ms": 0,
            "rules": {"clock": {"initial_ms": 600_000}}});
        for (field, value) in usual.as_object().unwrap() {
            body.as_object_mut().unwrap().entry(field).or_insert(value.clone());
        }
        let cup = Self {
            id: server.as_host("POST /v1/tournaments", body)["id"].as_str().unwrap().into(),
        };
        for id in entrants {
            assert_eq!(
                server
                    .call_as(&user(id), &cup.route("PUT", &format!("/players/{id}")), json!({}))
                    .0,
                204
            );
        }
        cup
    }

    pub(crate) fn route(&self, method: &str, rest: &str) -> String {
        format!("{method} /v1/tournaments/{}{rest}", self.id)
    }

    #[track_caller]
    pub(crate) fn start(self, server: &Server) -> Self {
        server.as_host(&self.route("POST", "/start"), Value::Null);
        self
    }

    /// Follows the tournament until it `shows` something.
    #[track_caller]
    pub(crate) fn until(&self, server: &Server, shows: impl Fn(&Value) -> bool) -> Value {
        let mut version = json!(0);
        loop {
            let (status, shown) =
                server.call(&self.route("GET", &format!("?after={version}&wait=25s")), &[], "");
            assert_eq!(status, 200, "{shown}");
            if shows(&shown) {
                return shown;
            }
            assert_ne!(shown["version"], version, "nothing happens in {shown}");
            version = shown["version"].clone();
        }
    }

    /// The games of the round at `index`, once it is shown.
    #[track_caller]
    pub(crate) fn round(&self, server: &Server, index: usize) -> Vec<Value> {
        self.until(server, |shown| shown["rounds"][index].is_object())["rounds"][index]["games"]
            .as_array()
            .unwrap()
            .clone()
    }

    /// Both players come to a game, and the later in the alphabet resigns.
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
