//! Reads the parts of a request to the API, so that whatever is wrong gets the socket's kind of refusal.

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

const MAX_BODY_BYTES: usize = 64 * 1024;

pub(super) fn unauthorized(message: impl Into<String>) -> Refusal {
    Refusal::new(ErrorCode::Unauthorized, message)
}

/// Whoever is asking, with or without a credential. The request counts against their address's rate.
pub(super) struct Visitor {
    pub(super) viewer: Viewer,
    /// The name that their site gives them.
    pub(super) name: Option<String>,
    pub(super) address: Arc<Address>,
}

/// The address of a request, which is counted against its rate. Any credential is passed over.
pub(super) struct Counted(pub(super) Arc<Address>);

impl FromRequestParts<Arc<App>> for Counted {
    type Rejection = Failure;

    async fn from_request_parts(parts: &mut Parts, app: &Arc<App>) -> Result<Self, Failure> {
        let Client { address, .. } = Client::from_request_parts(parts, app).await?;
        if parts.method.is_safe() { address.allow_lookup() } else { address.allow_join() }?;
        Ok(Self(address))
    }
}

/// The address of a request, which is counted, and the credential that it has.
async fn open<'a>(
    parts: &'a mut Parts,
    app: &Arc<App>,
) -> Result<(Arc<Address>, Option<&'a str>), Failure> {
    let Counted(address) = Counted::from_request_parts(parts, app).await?;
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
        let (address, credential) = open(parts, app).await?;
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

/// Less than the minute after which proxies commonly give up.
const MAX_WAIT: Duration = Duration::from_secs(50);

/// How long a query asks for its answer to be held. A bare number is seconds.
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

/// The format that a query names, unless it is JSON.
pub(super) fn format(name: Option<String>) -> Result<Option<Export>, Refusal> {
    name.filter(|name| !name.eq_ignore_ascii_case("json")).map(|name| name.parse()).transpose()
}

/// A request that has the API key.
pub(super) struct Host(pub(super) Arc<Address>);

impl FromRequestParts<Arc<App>> for Host {
    type Rejection = Failure;

    async fn from_request_parts(parts: &mut Parts, app: &Arc<App>) -> Result<Self, Failure> {
        match open(parts, app).await? {
            (address, Some(credential)) if app.credentials.is_host(credential) => Ok(Self(address)),
            _ if app.credentials.api_key.is_none() => {
                Err(unauthorized("this server has no --api-key").into())
            }
            _ => Err(unauthorized("this needs the server's --api-key, as `Authorization: Bearer`")
                .into()),
        }
    }
}

/// The named parts of a path, as text.
pub(super) struct Names<T = String>(pub(super) T);

impl<T: DeserializeOwned + Send, S: Send + Sync> FromRequestParts<S> for Names<T> {
    type Rejection = Failure;

    async fn from_request_parts(parts: &mut Parts, state: &S) -> Result<Self, Failure> {
        let Path(names) = Path::from_request_parts(parts, state)
            .await
            .map_err(|_| not_found("name: the path is not UTF-8"))?;
        Ok(Self(names))
    }
}

/// The parameters of a query.
pub(super) struct Parameters(Vec<(String, String)>);

impl<S: Send + Sync> FromRequestParts<S> for Parameters {
    type Rejection = Failure;

    async fn from_request_parts(parts: &mut Parts, _: &S) -> Result<Self, Failure> {
        let malformed = |_| Refusal::new(ErrorCode::BadRequest, "the query is malformed");
        Ok(Self(Query::try_from_uri(&parts.uri).map_err(malformed)?.0))
    }
}

impl Parameters {
    /// Those called `names`, in that order; an empty one counts as left out. Any other is refused.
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

/// Refuses any parameter. Every route of the API takes either this or [`Parameters`].
pub(super) struct NoParameters;

impl<S: Send + Sync> FromRequestParts<S> for NoParameters {
    type Rejection = Failure;

    async fn from_request_parts(parts: &mut Parts, state: &S) -> Result<Self, Failure> {
        let [] = Parameters::from_request_parts(parts, state).await?.exactly([])?;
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
        let text = str::from_utf8(&bytes)
            .map_err(|_| bad(Why::NotJson, "the body is not UTF-8 text".into()))?;
        Ok(Self(text.trim_start_matches('\u{feff}').into()))
    }
}
