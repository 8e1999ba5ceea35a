//! Calls to the HTTP API, and clients with credentials.

use std::time::{Duration, UNIX_EPOCH};

use base64::prelude::{BASE64_URL_SAFE_NO_PAD, Engine};
use ring::hmac;
use serde_json::{Value, json};

use super::{Client, Server, TIMEOUT, until};

pub(crate) const API_KEY: &str = "the-hosts-key-0123456789-0123456789";
pub(crate) const JWT_KEY: &str = "the-sites-key-0123456789-0123456789";
/// The flags that give a server an API key and a JWT key.
pub(crate) const KEY_FLAGS: [&str; 4] = ["--api-key", API_KEY, "--jwt-key", JWT_KEY];

/// Builds a JWT without the library that the server uses to verify it.
pub(crate) fn sign(algorithm: &str, claims: &Value, key: &str) -> String {
    let parts = [&json!({"alg": algorithm, "typ": "JWT"}), claims];
    let signed = parts.map(|part| BASE64_URL_SAFE_NO_PAD.encode(part.to_string())).join(".");
    let tag = hmac::sign(&hmac::Key::new(hmac::HMAC_SHA256, key.as_bytes()), signed.as_bytes());
    format!("{signed}.{}", BASE64_URL_SAFE_NO_PAD.encode(tag))
}

/// Returns a JWT for the user `id`, whose name is their id in capitals.
pub(crate) fn user_jwt(id: &str) -> String {
    sign("HS256", &json!({"sub": id, "name": id.to_uppercase(), "exp": 4_000_000_000u64}), JWT_KEY)
}

/// The rules of rated tic-tac-toe.
pub(crate) fn rated() -> Value {
    json!({"rated": true, "clock": {"initial_ms": 600_000}})
}

/// The day on which the game of `record` started, as SGF writes it.
pub(crate) fn sgf_date(record: &Value) -> String {
    let started = UNIX_EPOCH + Duration::from_millis(record["started_at"].as_u64().unwrap());
    humantime::format_rfc3339(started).to_string()[..10].into()
}

impl Server {
    /// Makes an HTTP request such as `GET /v1/games`. Returns the status, and the body as JSON or
    /// as a string.
    #[track_caller]
    pub(crate) fn call(&self, route: &str, headers: &[(&str, &str)], body: &str) -> (u16, Value) {
        Self::call_at(self.address(), route, headers, body)
    }

    #[track_caller]
    pub(crate) fn call_at(
        address: &str,
        route: &str,
        headers: &[(&str, &str)],
        body: &str,
    ) -> (u16, Value) {
        let (method, path) = route.split_once(' ').unwrap();
        let request =
            ureq::http::Request::builder().method(method).uri(format!("http://{address}{path}"));
        let request =
            headers.iter().fold(request, |request, &(name, value)| request.header(name, value));
        let config = ureq::Agent::config_builder()
            .proxy(None)
            .http_status_as_error(false)
            .timeout_global(Some(TIMEOUT));
        let mut response = config.build().new_agent().run(request.body(body).unwrap()).unwrap();
        let bytes = response.body_mut().read_to_vec().unwrap();
        let text = String::from_utf8_lossy(&bytes);
        let answer = match response.body().mime_type() {
            // A sample records a zip file as its type alone.
            media_type if bytes.starts_with(b"PK") => media_type.into(),
            _ if text.is_empty() => Value::Null,
            Some("application/json") => serde_json::from_str(&text).expect(&text),
            _ => text.into(),
        };
        (response.status().as_u16(), answer)
    }

    #[track_caller]
    pub(crate) fn call_as(&self, credential: &str, route: &str, body: Value) -> (u16, Value) {
        let body = if body.is_null() { String::new() } else { body.to_string() };
        self.call(route, &[("authorization", &format!("Bearer {credential}"))], &body)
    }

    /// Makes a request with the API key, asserts that it succeeds, and returns the body.
    #[track_caller]
    pub(crate) fn as_host(&self, route: &str, body: Value) -> Value {
        let (status, answer) = self.call_as(API_KEY, route, body);
        assert!(status < 300, "{status} {answer}");
        answer
    }

    /// Waits until the archive's feed has `count` records, and returns them. Asserts that there are
    /// no more.
    #[track_caller]
    pub(crate) fn archive(&self, count: usize) -> Vec<Value> {
        let (mut games, mut next) = (Vec::new(), json!(""));
        loop {
            let wait = if games.len() < count { 25 } else { 0 };
            let route = format!("GET /v1/games?after={}&wait={wait}s", next.as_str().unwrap());
            let page = self.as_host(&route, Value::Null);
            if page["games"] == json!([]) {
                assert_eq!(games.len(), count, "{games:?}");
                return games;
            }
            for mut record in page["games"].as_array().unwrap().clone() {
                // Without its cursor, a record equals what the other routes return.
                record.as_object_mut().unwrap().remove("cursor");
                games.push(record);
            }
            next = page["next"].clone();
        }
    }

    /// Connects, and sends `hello` with `credential`.
    #[track_caller]
    pub(crate) fn connect_as(&self, credential: &str) -> Client {
        let mut client = self.connect();
        let answer = client.ask(json!({"type": "hello", "credential": credential}));
        assert_eq!(answer["type"], "welcome", "{answer}");
        client
    }

    /// Connects as the user `id` and sends `request`, which must be answered with `joined`.
    #[track_caller]
    pub(crate) fn enter_as(&self, id: &str, request: Value) -> Client {
        let mut client = self.connect_as(&user_jwt(id));
        let answer = client.ask(request);
        assert_eq!(answer["type"], "joined", "{answer}");
        client
    }

    /// Starts a game between two users. Returns their clients and the game's id.
    #[track_caller]
    pub(crate) fn game_between(
        &self,
        [first, second]: [&str; 2],
        mut create: Value,
    ) -> ([Client; 2], Value) {
        create["type"] = "create".into();
        let mut first = self.enter_as(first, create);
        let mut second = self.enter_as(second, json!({"type": "join", "room": first.room()}));
        let id = first.next_of("started")["game_id"].clone();
        second.next_of("started");
        ([first, second], id)
    }

    /// Plays a game between two users to its end, so that they may challenge each other.
    #[track_caller]
    pub(crate) fn introduce(&self, ids: [&str; 2]) {
        let ([_first, mut second], id) = self.game_between(ids, json!({}));
        second.act(json!({"type": "resign"}));
        let record = format!("/v1/games/{}", id.as_str().unwrap());
        until("the game is archived", || self.get(&record).status() == 200);
    }

    /// The first page of a player's rooms, each as its code and whether the player is invited to it.
    #[track_caller]
    pub(crate) fn rooms_of(&self, id: &str) -> Value {
        let page = self.as_host(&format!("GET /v1/players/{id}/rooms"), Value::Null);
        let rooms = page["rooms"].as_array().unwrap().iter();
        rooms.map(|it| json!([it["room"], it["invited"] == true])).collect()
    }

    /// Starts a rated game between two users. The room is hosted, so that the first user opens.
    #[track_caller]
    pub(crate) fn rated_game_between(&self, ids: [&str; 2]) -> [Client; 2] {
        let body = json!({"rules": rated(), "seats": ids.map(|id| json!({"player": id}))});
        let join = json!({"type": "join", "room": self.as_host("POST /v1/rooms", body)["room"]});
        let mut players = ids.map(|id| self.enter_as(id, join.clone()));
        players.iter_mut().for_each(|player| drop(player.next_of("started")));
        players
    }
}
