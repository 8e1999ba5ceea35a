//! The routes for the host (the holder of the API key): opening and closing rooms, listing rooms and
//! tournaments, and managing bans.

use axum::http::HeaderMap;
use inarow_protocol::Why;
use inarow_protocol::http::{Ban, HostRequest};

use super::answer::{Answer, created, no_content, run_to_completion};
use super::extract::{Host, NoQuery, Text};
use crate::base::refusals::bad_field;
use crate::league::Viewer;
use crate::rooms::reports;

const IDEMPOTENCY_KEY_HEADER: &str = "Idempotency-Key";
const MAX_IDEMPOTENCY_KEY_BYTES: usize = 255;

/// `POST /v1/rooms`: opens a room for one game with reserved seats. Needs the API key.
pub(super) async fn open_room(
    Host(call): Host,
    headers: HeaderMap,
    _: NoQuery,
    Text(body): Text,
) -> Answer {
    let idempotency_key = headers.get(IDEMPOTENCY_KEY_HEADER).map(|key| key.as_bytes());
    if idempotency_key.is_some_and(|key| !(1..=MAX_IDEMPOTENCY_KEY_BYTES).contains(&key.len())) {
        let problem = format_args!("must be 1 to {MAX_IDEMPOTENCY_KEY_BYTES} bytes long");
        return Err(bad_field(IDEMPOTENCY_KEY_HEADER, Why::OutOfRange, problem).into());
    }
    let key = call.app.credentials.api_key.as_ref().expect("only the key's holder is the host");
    let request = HostRequest::parse(&body)?;
    created(call.app.league.host_room(key, request, idempotency_key).await?)
}

/// `DELETE /v1/rooms/{code}`: closes a room and deletes its events. Needs the API key.
pub(super) async fn close_room(Host(call): Host, _: NoQuery) -> Answer {
    let room = call.room()?;
    run_to_completion(async move { call.app.league.close_room(room).await }).await
}

/// `GET /v1/admin/rooms`: lists the rooms that are in memory on any server. Needs the API key.
pub(super) async fn rooms(Host(call): Host) -> Answer {
    let page = reports::of_all_nodes(&call.app.registry, &call.app.services, call.after()?).await;
    call.json(page).await
}

/// `GET /v1/admin/tournaments`: lists every tournament, public or not, newest first. Needs the API key.
pub(super) async fn tournaments(Host(call): Host) -> Answer {
    let after = call.after::<String>()?;
    call.json(call.app.league.tournaments(Viewer::Host, after.as_deref()).await?).await
}

/// `GET /v1/admin/bans`: lists the banned players and IP addresses. Needs the API key.
pub(super) async fn bans(Host(call): Host) -> Answer {
    call.json(call.app.league.bans(call.after::<String>()?.as_deref()).await?).await
}

/// `PUT /v1/admin/bans`: bans a player or an IP address. Needs the API key.
pub(super) async fn ban(Host(call): Host, _: NoQuery, Text(body): Text) -> Answer {
    call.app.league.ban(Ban::parse(&body)?).await?;
    no_content()
}

/// `DELETE /v1/admin/bans`: lifts the ban on a player or an IP address. Needs the API key.
pub(super) async fn unban(Host(call): Host, _: NoQuery, Text(body): Text) -> Answer {
    call.app.league.unban(Ban::parse(&body)?).await?;
    no_content()
}
