//! The starting point: a player on a server, who enters rooms and calls HTTP routes.

use std::time::Duration;

use inarow_protocol::{Refusal, Request, RoomCode, RulesSpec, Token};
use reqwest::header::CONTENT_TYPE;
use reqwest::{Method, RequestBuilder};
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use crate::endpoint::Endpoint;
use crate::error::{Error, Result};
use crate::room::Room;
use crate::session::Login;

/// Longer than the server holds a request that waits for a change.
const HTTP_TIMEOUT: Duration = Duration::from_secs(60);
const MAX_RESPONSE_BYTES: usize = 64 << 20;

/// A player on a server. Each room that the client enters gets a connection of its own.
#[derive(Clone)]
pub struct Client {
    endpoint: Endpoint,
    name: Option<String>,
    credential: Option<Token>,
}

impl Client {
    /// A client of the server at this [address](crate::Address). Connects to nothing yet.
    pub fn new(address: &str) -> Result<Self> {
        Ok(Self::from_endpoint(Endpoint::new(address.parse()?, None)?))
    }

    /// A client that trusts the certificates of `endpoint`.
    pub fn from_endpoint(endpoint: Endpoint) -> Self {
        Self { endpoint, name: None, credential: None }
    }

    /// Sets the name that others see.
    #[must_use]
    pub fn with_name(self, name: impl Into<String>) -> Self {
        Self { name: Some(name.into()), ..self }
    }

    /// Plays as the player of this guest's secret or site's JWT.
    #[must_use]
    pub fn with_credential(self, credential: &str) -> Self {
        Self { credential: Some(Token(credential.trim().into())), ..self }
    }

    /// Opens a room that the lobby does not list, and takes seat 1.
    pub async fn create(&self, rules: RulesSpec) -> Result<Room> {
        let rules = Some(Box::new(rules));
        self.enter(Request::Create { rules, name: self.name.clone(), public: None }).await
    }

    /// Takes a seat among others who ask for the same rules. If the connection breaks before the
    /// game starts, the client asks again, and the room's code may change.
    pub async fn find_match(&self, rules: RulesSpec) -> Result<Room> {
        self.enter(Request::Match { rules: Some(Box::new(rules)), name: self.name.clone() }).await
    }

    /// Takes the seat that belongs to the client's credential, or else the lowest free seat.
    pub async fn join(&self, code: RoomCode) -> Result<Room> {
        // With a key, repeating a join whose answer was lost cannot take a second seat.
        let key = Token(format!("{:032x}", rand::random::<u128>()));
        self.enter(join_request(code, self.name.clone(), Some(key), None)).await
    }

    /// Takes the seat that `token` holds.
    pub async fn join_with_token(&self, code: RoomCode, token: Token) -> Result<Room> {
        self.enter(join_request(code, None, None, Some(token))).await
    }

    /// Watches a room without a seat.
    pub async fn watch(&self, code: RoomCode) -> Result<Room> {
        self.enter(join_request(code, None, None, None)).await
    }

    /// Enters a room with your own `Create`, `Join` or `Match`, such as a `Create` of a public room.
    pub async fn enter(&self, request: Request) -> Result<Room> {
        let Self { endpoint, credential, .. } = self.clone();
        Room::enter(Login { endpoint, credential, request }).await
    }

    /// Returns the JSON of a route below `/v1/`, such as `info` or `tournaments/ID`.
    pub async fn get<T: DeserializeOwned>(&self, route: &str) -> Result<T> {
        let body = self.endpoint.retry(|| self.fetch(self.endpoint.request(Method::GET, route)));
        serde_json::from_slice(&body.await?).map_err(|error| {
            let server = self.endpoint.address().base();
            Error::Protocol(format!("{server} is not an inarow server: {error}"))
        })
    }

    /// Sends JSON to a route below `/v1/` with `PUT`, as entering a tournament does.
    pub async fn put(&self, route: &str, body: &Value) -> Result<()> {
        let attempt = || {
            let request = self.endpoint.request(Method::PUT, route).body(body.to_string());
            self.fetch(request.header(CONTENT_TYPE, "application/json"))
        };
        self.endpoint.retry(attempt).await.map(drop)
    }

    /// Sends one HTTP request, and returns the body of a successful response.
    async fn fetch(&self, mut request: RequestBuilder) -> Result<Vec<u8>> {
        let server = self.endpoint.address().base();
        let failed = |error: reqwest::Error| {
            if error.is_builder() {
                return Error::Config("the credential has a character that none can have".into());
            }
            let causes =
                std::iter::successors(Some(&error as &dyn std::error::Error), |it| it.source());
            Error::Connection(format!("cannot reach {server}: {}", causes.last().unwrap_or(&error)))
        };
        if let Some(Token(credential)) = &self.credential {
            request = request.bearer_auth(credential);
        }
        let mut response = request.timeout(HTTP_TIMEOUT).send().await.map_err(failed)?;
        let mut body = Vec::new();
        while let Some(chunk) = response.chunk().await.map_err(failed)? {
            body.extend(chunk);
            if body.len() > MAX_RESPONSE_BYTES {
                return Err(Error::Protocol(format!("{server} sent too large a response")));
            }
        }
        let result = match response.status() {
            status if status.is_success() => Ok(body),
            status => match serde_json::from_slice::<Refusal>(&body) {
                Ok(refusal) => Err(refusal.into()),
                // A proxy answers like this while the server behind it restarts.
                Err(_) => return Err(Error::Connection(format!("{server} answered {status}"))),
            },
        };
        self.endpoint.has_answered.get_or_init(|| ());
        result
    }
}

/// A request to watch, unless it has a key or a token.
fn join_request(
    code: RoomCode,
    name: Option<String>,
    key: Option<Token>,
    token: Option<Token>,
) -> Request {
    let watch = (key.is_none() && token.is_none()).then_some(true);
    Request::Join { room: code.to_string(), name, key, token, watch, since: None, since_at: None }
}

/// Reads rules as people type them: a preset's name such as `renju`, or JSON. A mistake is
/// reported in the server's own words.
pub fn parse_rules(text: &str) -> Result<RulesSpec> {
    let rules = match text.trim() {
        text if text.starts_with('{') => {
            serde_json::from_str(text).map_err(|error| Error::Config(error.to_string()))?
        }
        preset => json!({"preset": preset.to_lowercase().replace([' ', '_'], "-")}),
    };
    match Request::parse(&json!({"type": "match", "rules": rules}).to_string()).body? {
        Request::Match { rules, .. } => Ok(*rules.unwrap_or_default()),
        _ => unreachable!("a match is read as a match"),
    }
}
