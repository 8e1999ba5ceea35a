//! The HTTP API's axum extractors. Unlike the built-in ones, they report errors in the WebSocket's format.
//!
//! A handler takes a [`Call`], or a wrapper around `Call` that restricts who may use the route.

use std::collections::HashMap;
use std::net::IpAddr;
use std::str::FromStr;
use std::sync::Arc;
use std::time::Duration;

use axum::body::to_bytes;
use axum::extract::{FromRequest, FromRequestParts, Path, Query, Request};
use axum::http::request::Parts;
use axum::http::{Uri, header};
use inarow_protocol::{ErrorCode, PlayerId, Refusal, RoomCode, Why};
use tokio::time::{sleep, timeout};

use super::client::Client;
use crate::base::refusals::{bad_field, not_allowed};
use crate::edge::app::App;
use crate::edge::gate::Address;
use crate::league::{Viewer, bad_cursor, not_found};
use crate::rooms::no_such_room;
use crate::rooms::registry::Failure;
use crate::table::banned;

const MAX_BODY_BYTES: usize = 64 * 1024;
/// Each change by a `Writer` counts as this many bytes against the address's write limit. That is about the
/// storage used by an entrant who never plays.
const CHANGE_BYTES: usize = 4096;
/// The longest `wait` that a long poll may ask for. Proxies commonly time out after a minute.
const MAX_WAIT: Duration = Duration::from_secs(50);

pub(super) fn unauthorized(message: &str) -> Failure {
    Refusal::new(ErrorCode::Unauthorized, message).into()
}

/// An HTTP request, with or without a credential, that has been counted against its address's rate limit.
pub(super) struct Call {
    pub(super) app: Arc<App>,
    pub(super) viewer: Viewer,
    /// The name in the caller's JWT.
    pub(super) name: Option<String>,
    pub(super) address: Arc<Address>,
    ip: IpAddr,
    path: HashMap<String, String>,
    uri: Uri,
}

/// An HTTP request to a route that is open to anyone, and ignores any credential but the API key.
pub(super) struct Public(pub(super) Call);

/// A request that was authenticated with the API key.
pub(super) struct Host(pub(super) Call);

/// An HTTP request from someone who may change the ledger: the API key's holder, or an unbanned player.
pub(super) struct Writer(pub(super) Call);

impl FromRequestParts<Arc<App>> for Public {
    type Rejection = Failure;

    async fn from_request_parts(parts: &mut Parts, app: &Arc<App>) -> Result<Self, Failure> {
        let Client { ip, address } = Client::from_request_parts(parts, app).await?;
        if parts.method.is_safe() { address.allow_lookup() } else { address.allow_join() }?;
        let path = Path::from_request_parts(parts, app).await;
        let Path(path) = path.map_err(|_| not_found("name: the path is not UTF-8"))?;
        let (app, uri) = (app.clone(), parts.uri.clone());
        let is_host =
            matches!(bearer_credential(parts), Ok(Some(key)) if app.credentials.is_host(key));
        let viewer = if is_host { Viewer::Host } else { Viewer::Anyone };
        Ok(Self(Call { app, viewer, name: None, address, ip, path, uri }))
    }
}

fn bearer_credential(parts: &Parts) -> Result<Option<&str>, Failure> {
    let Some(value) = parts.headers.get(header::AUTHORIZATION) else { return Ok(None) };
    match value.to_str().ok().and_then(|value| value.trim().split_once(' ')) {
        Some((scheme, credential)) if scheme.eq_ignore_ascii_case("bearer") => Ok(Some(credential)),
        _ => Err(unauthorized("`Authorization` must be `Bearer` and a credential")),
    }
}

impl FromRequestParts<Arc<App>> for Call {
    type Rejection = Failure;

    async fn from_request_parts(parts: &mut Parts, app: &Arc<App>) -> Result<Self, Failure> {
        let Public(call) = Public::from_request_parts(parts, app).await?;
        let credential = bearer_credential(parts)?.filter(|_| call.viewer != Viewer::Host);
        let Some(credential) = credential else { return Ok(call) };
        let identity = app.identify(credential).await.map_err(|mut refusal| {
            if refusal.code == ErrorCode::BadToken {
                refusal.code = ErrorCode::Unauthorized;
            }
            refusal
        })?;
        Ok(Self { viewer: Viewer::Player(identity.player), name: identity.name, ..call })
    }
}

impl FromRequestParts<Arc<App>> for Host {
    type Rejection = Failure;

    async fn from_request_parts(parts: &mut Parts, app: &Arc<App>) -> Result<Self, Failure> {
        let Public(call) = Public::from_request_parts(parts, app).await?;
        match (bearer_credential(parts)?, &app.credentials.api_key) {
            _ if call.viewer == Viewer::Host => Ok(Self(call)),
            (_, None) => Err(unauthorized("this server has no --api-key")),
            _ => Err(unauthorized("this needs the server's API key, as `Authorization: Bearer`")),
        }
    }
}

impl FromRequestParts<Arc<App>> for Writer {
    type Rejection = Failure;

    async fn from_request_parts(parts: &mut Parts, app: &Arc<App>) -> Result<Self, Failure> {
        let call = Call::from_request_parts(parts, app).await?;
        if call.viewer == Viewer::Anyone {
            return Err(unauthorized("this needs a player's credential, or the host's key"));
        }
        if call.viewer != Viewer::Host
            && app.league.index.restrictions().bans(call.ip, call.player())
        {
            return Err(banned().into());
        }
        let throttle_delay = call.address.usage.count_write(CHANGE_BYTES);
        if !throttle_delay.is_zero() {
            sleep(throttle_delay).await;
        }
        Ok(Self(call))
    }
}

impl Call {
    /// The player whose credential the request has.
    pub(super) fn player(&self) -> Option<&PlayerId> {
        match &self.viewer {
            Viewer::Player(player) => Some(player),
            _ => None,
        }
    }

    /// Applies the checks for opening a room to a request that stores as much, such as a new name or tournament.
    pub(super) fn check_may_play(&self) -> Result<(), Failure> {
        if self.app.config.jwt.require_jwt && self.player().is_some_and(PlayerId::is_guest) {
            return Err(unauthorized("only this site's users may play here"));
        }
        Ok(self.address.allow_new_room()?)
    }

    /// Parses the path parameter called `name`. Returns a "not found" refusal if parsing fails.
    pub(super) fn path<T: FromStr>(&self, name: &str) -> Result<T, Refusal> {
        self.path[name].trim().parse().map_err(|_| not_found(name))
    }

    /// Parses the room code in the URL's path.
    pub(super) fn room(&self) -> Result<RoomCode, Refusal> {
        self.path("code").map_err(|_| no_such_room())
    }

    /// Returns the player id in the URL's path, if the caller is that player or holds the API key.
    pub(super) fn own_player(&self) -> Result<PlayerId, Failure> {
        if self.viewer == Viewer::Anyone {
            return Err(unauthorized("this needs the player's credential, or the host's key"));
        }
        let player = self.path("player")?;
        if !self.viewer.can_act_for(&player) {
            return Err(not_allowed(Why::NotYours, "that is another player's").into());
        }
        Ok(player)
    }

    pub(super) fn query<const N: usize>(
        &self,
        names: [&str; N],
    ) -> Result<[Option<String>; N], Refusal> {
        query(&self.uri, names)
    }

    /// Parses the paging cursor `after` from the query string, and refuses any other parameter.
    pub(super) fn after<T: FromStr>(&self) -> Result<Option<T>, Refusal> {
        let [after] = self.query(["after"])?;
        after.map(|text| text.parse()).transpose().map_err(|_| bad_cursor("after"))
    }
}

/// Returns the query parameters called `names`, in order, and refuses any others. Empty values are `None`.
fn query<const N: usize>(uri: &Uri, names: [&str; N]) -> Result<[Option<String>; N], Refusal> {
    let malformed = |_| Refusal::new(ErrorCode::BadRequest, "the query is malformed");
    let Query(parameters) = Query::<Vec<(String, String)>>::try_from_uri(uri).map_err(malformed)?;
    let mut given = HashMap::new();
    for (name, value) in parameters {
        let field = String::from_iter(name.chars().take(40));
        if !names.contains(&name.as_str()) {
            return Err(bad_field(&field, Why::UnknownField, "is not a parameter of this route"));
        }
        if given.insert(name, value.trim().to_owned()).is_some() {
            return Err(bad_field(&field, Why::Conflicting, "is given twice"));
        }
    }
    Ok(names.map(|name| given.remove(name).filter(|value| !value.is_empty())))
}

/// Parses `wait`: how long a long poll may wait for new data. A number without a unit means seconds.
pub(super) fn wait(text: Option<String>) -> Result<Duration, Refusal> {
    let Some(text) = text.map(|text| text.to_lowercase()) else { return Ok(Duration::ZERO) };
    let why = match text.parse().map(Duration::from_secs).or(humantime::parse_duration(&text)) {
        Ok(wait) if wait <= MAX_WAIT => return Ok(wait),
        Ok(_) => Why::OutOfRange,
        Err(_) => Why::WrongValue,
    };
    Err(bad_field("wait", why, "must be a time of up to 50s"))
}

/// An extractor that refuses any query parameter. Every API route that does not parse its query uses it.
pub(super) struct NoQuery;

impl<S: Sync> FromRequestParts<S> for NoQuery {
    type Rejection = Failure;

    async fn from_request_parts(parts: &mut Parts, _: &S) -> Result<Self, Failure> {
        Ok(query(&parts.uri, []).map(|[]| Self)?)
    }
}

/// A request's body, whatever its `Content-Type` says.
pub(super) struct Text(pub(super) String);

impl FromRequest<Arc<App>> for Text {
    type Rejection = Failure;

    async fn from_request(request: Request, app: &Arc<App>) -> Result<Self, Failure> {
        let reading = to_bytes(request.into_body(), MAX_BODY_BYTES);
        let (why, message) = match timeout(app.services.limits.header_timeout, reading).await {
            Ok(Ok(bytes)) => match encoding_rs::UTF_8.decode_with_bom_removal(&bytes) {
                (text, false) => return Ok(Self(text.into())),
                (_, true) => (Why::NotJson, "the body is not UTF-8 text".into()),
            },
            Ok(Err(_)) => (Why::TooLong, format!("the body is longer than {MAX_BODY_BYTES} bytes")),
            Err(_) => (Why::NotJson, "the body took too long to arrive".into()),
        };
        Err(Refusal::new(ErrorCode::BadRequest, message).because(why).into())
    }
}
