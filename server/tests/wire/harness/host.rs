//! The HTTP API, and clients that say who they are.

use base64::prelude::{BASE64_URL_SAFE_NO_PAD, Engine};
use hmac::{Hmac, KeyInit, Mac};
use serde_json::{Value, json};
use sha2::Sha256;

use super::{Client, Server, TIMEOUT};

pub(crate) const API_KEY: &str = "the-hosts-key-0123456789-0123456789";
pub(crate) const JWT_KEY: &str = "the-sites-key-0123456789-0123456789";
/// The flags of a server that a site builds on.
pub(crate) const KEYS: [&str; 4] = ["--api-key", API_KEY, "--jwt-key", JWT_KEY];

/// A JWT that is put together here, and not by the library that the server reads it with.
pub(crate) fn sign(algorithm: &str, claims: &Value, key: &str) -> String {
    let parts = [&json!({"alg": algorithm, "typ": "JWT"}), claims];
    let signed = parts.map(|part| BASE64_URL_SAFE_NO_PAD.encode(part.to_string())).join(".");
    let mac = Hmac::<Sha256>::new_from_slice(key.as_bytes()).unwrap().chain_update(&signed);
    format!("{signed}.{}", BASE64_URL_SAFE_NO_PAD.encode(mac.finalize().into_bytes()))
}

/// The credential of a site's user, whose name is their id in capitals.
pub(crate) fn user(id: &str) -> String {
    sign("HS256", &json!({"sub": id, "name": id.to_uppercase(), "exp": 4_000_000_000u64}), JWT_KEY)
}

impl Server {
    /// The status and the JSON, or else the text, that answer `route`, such as `GET /v1/games`.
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
        let text = response.body_mut().read_to_string().unwrap();
        let answer = match response.body().mime_type() {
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

    /// The answer to a request of the host's, which must succeed.
    #[track_caller]
    pub(crate) fn as_host(&self, route: &str, body: Value) -> Value {
        let (status, answer) = self.call_as(API_KEY, route, body);
        assert!(status < 300, "{status} {answer}");
        answer
    }

    /// The first `count` records in the feed, once there are that many; there must be no more.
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

    #[track_caller]
    pub(crate) fn greet(&self, credential: &str) -> Client {
        let mut client = self.connect();
        let answer = client.ask(json!({"type": "hello", "credential": credential}));
        assert_eq!(answer["type"], "welcome", "{answer}");
        client
    }

    /// A site's user, whose `request` was answered with `joined`.
    #[track_caller]
    pub(crate) fn enter_as(&self, id: &str, request: Value) -> Client {
        let mut client = self.greet(&user(id));
        let answer = client.ask(request);
        assert_eq!(answer["type"], "joined", "{answer}");
        client
    }

    /// Two of a site's users in a game that has started, and its id.
    #[track_caller]
    pub(crate) fn game_of(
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
}
