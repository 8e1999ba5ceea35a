//! Acts as the host of hosted games: opens rooms with the API key, and follows the feed of results.

mod feed;

use std::convert::Infallible;
use std::sync::{Mutex, MutexGuard};
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use backon::{ConstantBuilder, Retryable};
use inarow_client::Endpoint;
use inarow_protocol::{GameId, PlayerId, RoomCode};
use reqwest::{Method, StatusCode};
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};
use tokio::sync::Notify;
use tokio::time::{Instant, timeout};

pub(crate) use self::feed::PlayedGame;
use self::feed::{FeedChecker, Page};
use crate::meter::Meter;
use crate::options::ApiKey;
use crate::plan::Plan;

/// How long the server may hold a request for the feed.
const FEED_WAIT: Duration = Duration::from_secs(5);
const BACKOFF: ConstantBuilder =
    ConstantBuilder::new().with_delay(Duration::from_millis(200)).without_max_times();

#[derive(Deserialize)]
pub(crate) struct HostedRoom {
    pub(crate) room: RoomCode,
    pub(crate) game_id: GameId,
}

pub(crate) struct Host {
    plan: Plan,
    key: ApiKey,
    endpoints: Vec<Endpoint>,
    /// Marks this run's games, so that the feed can be filtered to them.
    tag: String,
    checker: Mutex<FeedChecker>,
    page_read: Notify,
}

impl Host {
    pub(crate) fn new(plan: &Plan, key: ApiKey, endpoints: Vec<Endpoint>, meter: Meter) -> Self {
        Self {
            plan: plan.clone(),
            key,
            endpoints,
            tag: format!("loadtest-{:016x}", rand::random::<u64>()),
            checker: Mutex::new(FeedChecker::new(meter)),
            page_read: Notify::new(),
        }
    }

    pub(crate) async fn open_room(
        &self,
        mut server: usize,
        players: &[PlayerId],
    ) -> Result<HostedRoom> {
        let seats: Vec<_> = players.iter().map(|player| json!({ "player": player })).collect();
        let body = json!({"rules": self.plan.spec, "seats": seats, "tag": self.tag});
        self.call(&mut server, "rooms", Some(body), Duration::ZERO)
            .await
            .context("opening a hosted room")
    }

    pub(crate) async fn follow_feed(&self) -> Result<Infallible> {
        let mut server = 0;
        let mut after = String::new();
        loop {
            let route = format!("games?tag={}&wait={}s{after}", self.tag, FEED_WAIT.as_secs());
            let page: Page = self
                .call(&mut server, &route, None, FEED_WAIT)
                .await
                .context("reading the feed")?;
            page.games.into_iter().try_for_each(|record| self.checker().on_record(record))?;
            after = format!("&after={}", page.next);
            self.page_read.notify_one();
        }
    }

    /// Waits until the feed has delivered every finished game.
    pub(crate) async fn wait_for_records(&self) -> Result<()> {
        let limit = self.plan.ride_faults.unwrap_or(self.plan.timeout);
        let complete = async {
            while self.checker().check_complete().is_err() {
                self.page_read.notified().await;
            }
        };
        timeout(limit, complete).await.ok();
        self.checker().check_complete().with_context(|| format!("after waiting {limit:?}"))
    }

    pub(crate) fn checker(&self) -> MutexGuard<'_, FeedChecker> {
        self.checker.lock().expect("nothing panics while checking the feed")
    }

    /// Sends a POST of `body`, or else a GET, which the server may hold for `wait`.
    ///
    /// With `--ride-faults`, a failure moves `server` on to the next one, and the call is retried.
    async fn call<T: DeserializeOwned>(
        &self,
        server: &mut usize,
        route: &str,
        body: Option<Value>,
        wait: Duration,
    ) -> Result<T> {
        let began = Instant::now();
        let idempotency_key = format!("{:032x}", rand::random::<u128>());
        let method = if body.is_some() { Method::POST } else { Method::GET };
        let mut servers = *server..;
        let attempt = || {
            *server = servers.next().expect("the range has no end") % self.endpoints.len();
            let request = self.endpoints[*server]
                .request(method.clone(), route)
                .bearer_auth(&self.key.0)
                .header("content-type", "application/json")
                .header("idempotency-key", &idempotency_key)
                .body(body.as_ref().map(Value::to_string).unwrap_or_default())
                .timeout(self.plan.timeout + wait);
            self.fetch(request)
        };
        let may_retry =
            |_: &_| self.plan.ride_faults.is_some_and(|it| began.elapsed() <= it + wait);
        let (url, status, text) = attempt.retry(BACKOFF).when(may_retry).await?;
        ensure!(status.is_success(), "{url} refused with {status}: {text}");
        serde_json::from_str(&text).with_context(|| format!("unreadable answer {text}"))
    }

    /// Returns a response's URL, status and body. Fails if there is none, or its status is 5xx.
    async fn fetch(
        &self,
        request: reqwest::RequestBuilder,
    ) -> Result<(String, StatusCode, String)> {
        let response = request.send().await?;
        let (url, status) = (response.url().to_string(), response.status());
        // A proxy's error page may quote the request, with its key.
        let text = response.text().await?.replace(&self.key.0, "[the API key]");
        ensure!(!status.is_server_error(), "{url}: {status}: {text}");
        Ok((url, status, text))
    }
}
