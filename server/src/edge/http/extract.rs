//! The API's extractors. Unlike axum's own, they reject with the same refusals as the WebSocket.

use std::collections::HashMap;
use std::sync::Arc;
use std::time::Duration;

use axum::body::to_bytes;
use axum::extract::{FromRequest, FromRequestParts, Path, Query, Request};
use axum::http::header;
use axum::http::request::Parts;
use inarow_protocol::{ErrorCode, PlayerId, Refusal, Why};
use serde::de::DeserializeOwned;

use super::client::Client;
use crate::edge::app::App;
use crate::edge::gate::Address;
use crate::league::{Export, Viewer, not_found};
use crate::rooms::registry::Failure;
use crate::table::banned;

const MAX_BODY_BYTES: usize = 64 * 1024;
/// A change to a tournament counts as writing this many bytes, which is about what an entrant who never
/// plays adds to the store.
const CHANGE_BYTES: usize = 4096;

pub(super) fn unauthorized(message: impl Into<String>) -> Refusal {
    Refusal::new(ErrorCode::Unauthorized, message)
}

/// Whoever is asking, with or without a credential. The request counts against their address's rate.
pub(super) struct Visitor {
    pub(super) viewer: Viewer,
    /// The name in the visitor's JWT.
    pub(super) name: Option<String>,
    pub(super) address: Arc<Address>,
}

/// Counts a request against its address's rate, and ignores any credential.
pub(super) struct RateChecked(pub(super) Arc<Address>);

impl FromRequestParts<Arc<App>> for RateChecked {
    type Rejection = Failure;

    async fn from_request_parts(parts: &mut Parts, app: &Arc<App>) -> Result<Self, Failure> {
        let Client { address, .. } = Client::from_request_parts(parts, app).await?;
        if parts.method.is_safe() { address.allow_lookup() } else { address.allow_join() }?;
        Ok(Self(address))
    }
}

/// Counts a request against its address's rate. Returns the address, and any bearer credential.
async fn address_and_credential<'a>(
    parts: &'a mut Parts,
    app: &Arc<App>,
) -> Result<(Arc<Address>, Option<&'a str>), Failure> {
    let RateChecked(address) = RateChecked::from_request_parts(parts, app).await?;
    let Some(value) = parts.headers.get(header::AUTHORIZATION) else { return Ok((address, None)) };
    match value.to_str().ok().and_then(|value| value.trim().split_once(' ')) {
        Some((scheme, credential)) if scheme.eq_ignore_ascii_case("bearer") => {
            Ok((address, Some(credential)))
        }
        _ => Err(unauthorized("`Authorization` must be `Bearer` and a credential").into()),
    }
}

impl FromRequestParts<Arc<App>> for Visitor {
    type Rejection = Failure;

    async fn from_request_parts(parts: &mut Parts, app: &Arc<App>) -> Result<Self, Failure> {
        let (address, credential) = address_and_credential(parts, app).await?;
        let (viewer, name) = match credential {
            None => (Viewer::Anyone, None),
            Some(credential) if app.credentials.is_host(credential) => (Viewer::Host, None),
            Some(credential) => {
                let identity = app.identify(credential).await.map_err(|mut refusal| {
                    if refusal.code == ErrorCode::BadToken {
                        refusal.code = ErrorCode::Unauthorized;
                    }
                    refusal
                })?;
                (Viewer::Player(identity.player), identity.name)
            }
        };
        Ok(Self { viewer, name, address })
    }
}

impl Visitor {
    /// Refuses anyone but the host, and the player whom a path names.
    pub(super) fn as_player(&self, id: &str) -> Result<PlayerId, Refusal> {
        if self.viewer == Viewer::Anyone {
            return Err(unauthorized("this needs the player's credential, or the host's key"));
        }
        let player = player(id)?;
        if !self.viewer.speaks_for(&player) {
            return Err(Refusal::new(ErrorCode::NotAllowed, "that is another player's")
                .because(Why::NotYours));
        }
        Ok(player)
    }
}

pub(super) fn player(id: &str) -> Result<PlayerId, Refusal> {
    id.trim().parse().map_err(|_| not_found("player"))
}

/// The longest `wait`. It is less than the minute after which proxies commonly give up.
const MAX_WAIT: Duration = Duration::from_secs(50);

/// Reads `wait`, which is how long to hold the answer. A bare number is seconds.
pub(super) fn wait(text: Option<String>) -> Result<Duration, Refusal> {
    let Some(text) = text else { return Ok(Duration::ZERO) };
    let wait = text
        .parse()
        .map(Duration::from_secs)
        .or_else(|_| humantime::parse_duration(&text.to_lowercase()));
    let refuse = |why| {
        Refusal::of_field(ErrorCode::BadRequest, "wait", "must be a time of up to 50s").because(why)
    };
    Some(wait.map_err(|_| refuse(Why::WrongValue))?)
        .filter(|wait| *wait <= MAX_WAIT)
        .ok_or_else(|| refuse(Why::OutOfRange))
}

/// Reads `format`. Returns `None` for JSON.
pub(super) fn format(name: Option<String>) -> Result<Option<Export>, Refusal> {
    name.filter(|name| !name.eq_ignore_ascii_case("json")).map(|name| name.parse()).transpose()
}

/// A request that has the API key.
pub(super) struct Host(pub(super) Arc<Address>);

impl FromRequestParts<Arc<App>> for Host {
    type Rejection = Failure;

    async fn from_request_parts(parts: &mut Parts, app: &Arc<App>) -> Result<Self, Failure> {
        match address_and_credential(parts, app).await? {
            (address, Some(credential)) if app.credentials.is_host(credential) => Ok(Self(address)),
            _ if app.credentials.api_key.is_none() => {
                Err(unauthorized("this server has no --api-key").into())
            }
            _ => Err(unauthorized("this needs the server's --api-key, as `Authorization: Bearer`")
                .into()),
        }
    }
}

/// Someone who may change a tournament: the host, or a player who is not banned.
pub(super) struct Writer(pub(super) Visitor);

impl FromRequestParts<Arc<App>> for Writer {
    type Rejection = Failure;

    async fn from_request_parts(parts: &mut Parts, app: &Arc<App>) -> Result<Self, Failure> {
        let Client { ip, .. } = Client::from_request_parts(parts, app).await?;
        let (visitor, index) = (Visitor::from_request_parts(parts, app).await?, &app.league.index);
        match &visitor.viewer {
            Viewer::Anyone => {
                let message = "this needs a player's credential, or the host's key";
                return Err(unauthorized(message).into());
            }
            Viewer::Player(player) if index.restrictions().bans(ip, Some(player)) => {
                return Err(banned().into());
            }
            _ => {}
        }
        let debt = visitor.address.usage.charge_write(CHANGE_BYTES);
        if !debt.is_zero() {
            tokio::time::sleep(debt).await;
        }
        Ok(Self(visitor))
    }
}

impl Writer {
    pub(super) fn player(&self) -> Option<&PlayerId> {
        match &self.0.viewer {
            Viewer::Player(player) => Some(player),
            _ => None,
        }
    }

    /// Creating or entering a tournament leads to rooms, so it has the same checks as opening a room.
    pub(super) fn check_may_play(&self, app: &App) -> Result<(), Refusal> {
        if app.config.keys.require_jwt && self.player().is_some_and(PlayerId::is_guest) {
            return Err(unauthorized("only this site's users may play here"));
        }
        self.0.address.allow_new_room()
    }
}

/// The parameters in a path, as text.
pub(super) struct PathParams<T = String>(pub(super) T);

impl<T: DeserializeOwned + Send, S: Send + Sync> FromRequestParts<S> for PathParams<T> {
    type Rejection = Failure;

    async fn from_request_parts(parts: &mut Parts, state: &S) -> Result<Self, Failure> {
        let Path(names) = Path::from_request_parts(parts, state)
            .await
            .map_err(|_| not_found("name: the path is not UTF-8"))?;
        Ok(Self(names))
    }
}

/// The parameters of a query.
pub(super) struct QueryParams(Vec<(String, String)>);

impl<S: Send + Sync> FromRequestParts<S> for QueryParams {
    type Rejection = Failure;

    async fn from_request_parts(parts: &mut Parts, _: &S) -> Result<Self, Failure> {
        let malformed = |_| Refusal::new(ErrorCode::BadRequest, "the query is malformed");
        Ok(Self(Query::try_from_uri(&parts.uri).map_err(malformed)?.0))
    }
}

impl QueryParams {
    /// Returns the parameters called `names`, in that order, and refuses any other. An empty one is `None`.
    pub(super) fn exactly<const N: usize>(
        self,
        names: [&str; N],
    ) -> Result<[Option<String>; N], Refusal> {
        let mut given = HashMap::new();
        for (name, value) in self.0 {
            let field = String::from_iter(name.chars().take(40));
            let refuse = |why, problem: &str| {
                Err(Refusal::of_field(ErrorCode::BadRequest, &field, problem).because(why))
            };
            if !names.contains(&name.as_str()) {
                return refuse(Why::UnknownField, "is not a parameter of this route");
            }
            if given.insert(name, value.trim().to_owned()).is_some() {
                return refuse(Why::Conflicting, "is given twice");
            }
        }
        Ok(names.map(|name| given.remove(name).filter(|value| !value.is_empty())))
    }
}

/// Refuses any parameter. Every route of the API takes either this or [`QueryParams`].
pub(super) struct NoQuery;

impl<S: Send + Sync> FromRequestParts<S> for NoQuery {
    type Rejection = Failure;

    async fn from_request_parts(parts: &mut Parts, state: &S) -> Result<Self, Failure> {
        let [] = QueryParams::from_request_parts(parts, state).await?.exactly([])?;
        Ok(Self)
    }
}

/// A request's body, whatever its `Content-Type` says.
pub(super) struct Text(pub(super) String);

impl FromRequest<Arc<App>> for Text {
    type Rejection = Failure;

    async fn from_request(request: Request, app: &Arc<App>) -> Result<Self, Failure> {
        let bad = |why, message: String| Refusal::new(ErrorCode::BadRequest, message).because(why);
        let reading = to_bytes(request.into_body(), MAX_BODY_BYTES);
        let bytes = tokio::time::timeout(app.services.limits.header_timeout, reading)
            .await
            .map_err(|_| bad(Why::NotJson, "the body took too long to arrive".into()))?
            .map_err(|_| {
                bad(Why::TooLong, format!("the body is longer than {MAX_BODY_BYTES} bytes"))
            })?;
        match encoding_rs::UTF_8.decode_with_bom_removal(&bytes) {
            (text, false) => Ok(Self(text.into())),
            (_, true) => Err(bad(Why::NotJson, "the body is not UTF-8 text".into()).into()),
        }
    }
}
