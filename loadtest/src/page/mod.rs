//! The HTTP requests that the server's own page makes, for its files and around a game.
//!
//! All players share one pool of HTTP connections, as they would behind a proxy.

mod files;
mod links;

use anyhow::{Context, Result, bail};
use futures::{StreamExt, TryStreamExt, stream};
use inarow_client::Address;
use inarow_protocol::{PlayerId, RoomCode};
use reqwest::header::{IF_NONE_MATCH, ORIGIN};
use reqwest::{Method, RequestBuilder, StatusCode};
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::json;
use tokio::sync::Semaphore;

use self::files::Files;
use crate::http::{self, Answer};
use crate::identity::Identity;
use crate::incidents::{Fault, LIMITS_ADVICE};
use crate::message::State;
use crate::meter::Tallies;
use crate::options::Options;

/// The most requests under way at once, over all players.
pub(crate) const REQUESTS_AT_ONCE: usize = 128;
/// How many files a browser fetches at once from one server.
const FILES_AT_ONCE: usize = 6;

/// The page that the servers offer, as it was read before the run.
pub(crate) struct Page {
    options: &'static Options,
    servers: Vec<inarow_client::Client>,
    files: Files,
    pub(crate) has_chat: bool,
    permits: Semaphore,
}

impl Page {
    /// Reads the page's files and the server's settings from the first URL.
    pub(crate) async fn read(
        options: &'static Options,
        servers: &[inarow_client::Client],
    ) -> Result<Self> {
        #[derive(Deserialize)]
        struct Info {
            chat: bool,
        }
        let mut page = Self {
            options,
            servers: servers.to_vec(),
            files: Files::default(),
            has_chat: false,
            permits: Semaphore::new(REQUESTS_AT_ONCE),
        };
        let info = page.send(http::request(&servers[0], Method::GET, "v1/info"), None).await?;
        page.has_chat = parse::<Info>(&info).context("reading v1/info")?.chat;
        page.files = files::crawl(&servers[0], options.urls[0].base(), options.timeout).await?;
        Ok(page)
    }

    /// Returns a warning if the run leaves out any of the page's files.
    pub(crate) fn warning(&self) -> Option<String> {
        let Files { served, missing } = &self.files;
        Some(format!(
            "The players fetched only {} of the page's files, because {}.",
            served.len(),
            missing.first()?
        ))
    }

    /// Returns a browser that shows the page from `server`, and counts its requests in `tallies`.
    pub(crate) fn browser<'a>(&'a self, server: usize, tallies: Tallies<'a>) -> Browser<'a> {
        Browser {
            page: self,
            server: &self.servers[server],
            url: &self.options.urls[server],
            tallies,
        }
    }

    /// Sends a request, and fails unless it succeeds or gets the status `also_right`.
    async fn send(
        &self,
        request: RequestBuilder,
        also_right: Option<StatusCode>,
    ) -> Result<Answer> {
        let (client, request) = request.build_split();
        let request = request?;
        let what = format!("{} {}", request.method(), request.url());
        let _permit = self.permits.acquire().await?;
        let checked = async {
            let request = RequestBuilder::from_parts(client, request);
            let answer = http::fetch(request, self.options.timeout).await?;
            match answer.status {
                status if status.is_success() || Some(status) == also_right => Ok(answer),
                status @ StatusCode::TOO_MANY_REQUESTS => {
                    bail!("refused: {status}; {LIMITS_ADVICE}")
                }
                status if status.is_server_error() => bail!(Fault::Unavailable(status.to_string())),
                status => bail!("refused: {status}"),
            }
        };
        checked.await.context(what)
    }
}

/// One player's browser.
pub(crate) struct Browser<'a> {
    page: &'a Page,
    server: &'a inarow_client::Client,
    url: &'a Address,
    tallies: Tallies<'a>,
}

impl Browser<'_> {
    /// Opens the page. A browser that `has_cache` from an earlier visit only revalidates what it must.
    pub(crate) async fn visit(&self, identity: Identity, has_cache: bool) -> Result<()> {
        let files = &self.page.files.served;
        let needed = files.iter().filter(|file| !(has_cache && file.stays_fresh));
        let requests: Vec<_> = needed
            .map(|file| {
                let request = files::request(self.server, &file.path);
                match file.etag.as_ref().filter(|_| has_cache) {
                    Some(etag) => self
                        .send(request.header(IF_NONE_MATCH, etag), Some(StatusCode::NOT_MODIFIED)),
                    None => self.send(request, None),
                }
            })
            .collect();
        let answers = stream::iter(requests).buffer_unordered(FILES_AT_ONCE);
        answers.try_fold((), |(), _| async { Ok(()) }).await?;
        self.read_info().await?;
        // A proxy that passes on only the API has no page, and no route for the page's cookie.
        if identity.is_guest() && !files.is_empty() {
            self.save_guest_cookie(identity).await?;
        }
        Ok(())
    }

    async fn save_guest_cookie(&self, identity: Identity) -> Result<()> {
        let base = self.url.base();
        let request = http::request(self.server, Method::POST, "guest")
            .header(ORIGIN, base.origin().ascii_serialization())
            .header("sec-fetch-site", "same-origin")
            .body(json!({"credential": identity.credential(), "path": base.path()}).to_string());
        self.send(request, None).await.map(drop)
    }

    /// Reads `/v1/info`, as the page does when it loads and for each socket that it opens.
    pub(crate) async fn read_info(&self) -> Result<()> {
        self.send(self.get("v1/info"), None).await.map(drop)
    }

    /// Reads the player's own profile, as the page does when a game starts. A new player has none.
    pub(crate) async fn read_profile(&self, identity: Identity, player: &PlayerId) -> Result<()> {
        let request =
            self.get(&format!("v1/players/{player}")).bearer_auth(identity.credential().0);
        self.send(request, Some(StatusCode::NOT_FOUND)).await.map(drop)
    }

    /// Reads a room's state, as the home screen does for the player's latest room.
    pub(crate) async fn read_room(&self, code: RoomCode) -> Result<State> {
        #[derive(Deserialize)]
        struct Room {
            state: State,
        }
        let path = format!("v1/rooms/{code}");
        let answer = self.send(self.get(&path), None).await?;
        Ok(parse::<Room>(&answer).with_context(|| format!("reading {path}"))?.state)
    }

    fn get(&self, path: &str) -> RequestBuilder {
        http::request(self.server, Method::GET, path)
    }

    async fn send(
        &self,
        request: RequestBuilder,
        also_right: Option<StatusCode>,
    ) -> Result<Answer> {
        let answer = self.page.send(request, also_right).await?;
        self.tallies.lock().counts.page_requests += 1;
        Ok(answer)
    }
}

fn parse<T: DeserializeOwned>(answer: &Answer) -> Result<T> {
    serde_json::from_slice(&answer.body).context("unreadable answer")
}
