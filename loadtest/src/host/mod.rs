//! The site behind hosted games: it opens rooms with the API key, and follows the `feed`.

mod feed;

use std::convert::Infallible;
use std::sync::{Mutex, MutexGuard};
use std::time::Duration;

use anyhow::{Context, Result, anyhow, ensure};
use http_body_util::{BodyExt, Full};
use hyper::body::Bytes;
use hyper::{Method, Request, StatusCode};
use hyper_rustls::{HttpsConnector, HttpsConnectorBuilder};
use hyper_util::client::legacy::Client;
use hyper_util::client::legacy::connect::HttpConnector;
use hyper_util::rt::TokioExecutor;
use inarow_protocol::{GameId, PlayerId, RoomCode};
use rustls::ClientConfig;
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};
use tokio::sync::Notify;
use tokio::time::{Instant, sleep, timeout};

pub(crate) use self::feed::Played;
use self::feed::{Audit, Page};
use crate::meter::Meter;
use crate::options::ApiKey;
use crate::plan::Plan;

/// How long the server may hold a request for the feed.
const FEED_WAIT: Duration = Duration::from_secs(5);
const RETRY_PAUSE: Duration = Duration::from_millis(200);

#[derive(Deserialize)]
pub(crate) struct Opened {
    pub(crate) room: RoomCode,
    pub(crate) game_id: GameId,
}

pub(crate) struct Host {
    plan: Plan,
    key: ApiKey,
    http: Client<HttpsConnector<HttpConnector>, Full<Bytes>>,
    /// Tells this run's games from all others in the feed.
    tag: String,
    audit: Mutex<Audit>,
    page_read: Notify,
}

impl Host {
    pub(crate) fn new(plan: &Plan, key: ApiKey, tls: ClientConfig, meter: Meter) -> Self {
        let mut tcp = HttpConnector::new();
        tcp.enforce_http(false);
        tcp.set_nodelay(true);
        let https = HttpsConnectorBuilder::new().with_tls_config(tls).https_or_http();
        Self {
            plan: plan.clone(),
            key,
            http: Client::builder(TokioExecutor::new())
                .build(https.enable_http1().wrap_connector(tcp)),
            tag: format!("loadtest-{:016x}", rand::random::<u64>()),
            audit: Mutex::new(Audit::new(meter)),
            page_read: Notify::new(),
        }
    }

    pub(crate) async fn open_room(&self, server: usize, players: &[PlayerId]) -> Result<Opened> {
        let seats: Vec<_> = players.iter().map(|player| json!({ "player": player })).collect();
        let body = json!({"rules": self.plan.spec, "seats": seats, "tag": self.tag});
        let opened = self.call(server, "rooms", Some(body), Duration::ZERO).await;
        Ok(opened.context("opening a hosted room")?.0)
    }

    /// Notes a finished game, whose record must be in the feed or come soon.
    pub(crate) fn expect_record(&self, id: GameId, played: Played) -> Result<()> {
        self.audit().on_played(id, played)
    }

    pub(crate) fn records_checked(&self) -> u64 {
        self.audit().checked
    }

    pub(crate) async fn follow_feed(&self) -> Result<Infallible> {
        let (mut server, mut after) = (0, String::new());
        loop {
            let route = format!("games?tag={}&wait={}s{after}", self.tag, FEED_WAIT.as_secs());
            let page: Page;
            (page, server) =
                self.call(server, &route, None, FEED_WAIT).await.context("reading the feed")?;
            page.games.into_iter().try_for_each(|record| self.audit().on_record(record))?;
            after = format!("&after={}", page.next);
            self.page_read.notify_one();
        }
    }

    /// Waits until the feed has had every finished game.
    pub(crate) async fn settle(&self) -> Result<()> {
        let limit = self.plan.ride_faults.unwrap_or(self.plan.patience);
        let settled = async {
            while self.audit().check_complete().is_err() {
                self.page_read.notified().await;
            }
        };
        timeout(limit, settled).await.ok();
        self.audit().check_complete().with_context(|| format!("after waiting {limit:?}"))
    }

    /// A POST of `body`, or else a GET. Gives the answer, and the server that gave it.
    ///
    /// A run that rides faults asks the next server when one fails.
    async fn call<T: DeserializeOwned>(
        &self,
        mut server: usize,
        route: &str,
        body: Option<Value>,
        wait: Duration,
    ) -> Result<(T, usize)> {
        let (began, patience) = (Instant::now(), self.plan.patience + wait);
        let idempotency_key = format!("{:032x}", rand::random::<u128>());
        loop {
            let socket_url = self.plan.urls[server % self.plan.urls.len()].to_string();
            let url = format!("http{}{route}", &socket_url[2..socket_url.len() - 2]);
            let request = Request::builder()
                .method(if body.is_some() { Method::POST } else { Method::GET })
                .uri(&url)
                .header("authorization", format!("Bearer {}", self.key.0))
                .header("content-type", "application/json")
                .header("idempotency-key", &idempotency_key)
                .body(body.as_ref().map(Value::to_string).unwrap_or_default().into())?;
            let failure = match timeout(patience, self.exchange(request)).await {
                Ok(Ok((status, text))) if !status.is_server_error() => {
                    ensure!(status.is_success(), "{url} refused with {status}: {text}");
                    let answer = serde_json::from_str(&text)
                        .with_context(|| format!("unreadable answer {text}"))?;
                    return Ok((answer, server));
                }
                Ok(Ok((status, text))) => anyhow!("{status}: {text}"),
                Ok(Err(error)) => error,
                Err(_) => anyhow!("timed out after {patience:?}"),
            };
            if self.plan.ride_faults.is_none_or(|limit| began.elapsed() > limit + wait) {
                return Err(failure.context(url));
            }
            server += 1;
            sleep(RETRY_PAUSE).await;
        }
    }

    async fn exchange(&self, request: Request<Full<Bytes>>) -> Result<(StatusCode, String)> {
        let (head, body) = self.http.request(request).await?.into_parts();
        let body = body.collect().await?.to_bytes();
        // A proxy's error page may quote the request.
        Ok((head.status, String::from_utf8_lossy(&body).replace(&self.key.0, "[the API key]")))
    }

    fn audit(&self) -> MutexGuard<'_, Audit> {
        self.audit.lock().expect("nothing panics while auditing")
    }
}
