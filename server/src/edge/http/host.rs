//! The routes for the host (the holder of the API key): opening, listing and closing rooms, and managing bans.

use axum::http::HeaderMap;
use inarow_protocol::Why;
use inarow_protocol::http::{Ban, HostRequest};

use super::answer::{Answer, created, no_content, run_to_completion};
use super::extract::{Host, NoQuery, Text, bad_field};
use crate::rooms::reports;

const IDEMPOTENCY_KEY: &str = "Idempotency-Key";
const MAX_IDEMPOTENCY_BYTES: usize = 255;

pub(super) async fn open_room(
    Host(call): Host,
    headers: HeaderMap,
    _: NoQuery,
    Text(body): Text,
) -> Answer {
    let idempotency_key = headers.get(IDEMPOTENCY_KEY).map(|key| key.as_bytes());
    if idempotency_key.is_some_and(|key| !(1..=MAX_IDEMPOTENCY_BYTES).contains(&key.len())) {
        let problem = format_args!("must be 1 to {MAX_IDEMPOTENCY_BYTES} bytes long");
        return Err(bad_field(IDEMPOTENCY_KEY, Why::OutOfRange, problem).into());
    }
    let key = call.app.credentials.api_key.as_ref().expect("only the key's holder is the host");
    let request = HostRequest::parse(&body)?;
    created(call.app.league.host_room(key, request, idempotency_key).await?)
}

pub(super) async fn close_room(Host(call): Host, _: NoQuery) -> Answer {
    let room = call.room()?;
    run_to_completion(async move { call.app.league.close_room(room).await }).await
}

pub(super) async fn rooms(Host(call): Host) -> Answer {
    let page = reports::of_all_nodes(&call.app.registry, &call.app.services, call.after()?).await;
    call.json(page).await
}

pub(super) async fn bans(Host(call): Host) -> Answer {
    call.json(call.app.league.bans(call.after::<String>()?.as_deref()).await?).await
}

pub(super) async fn ban(Host(call): Host, _: NoQuery, Text(body): Text) -> Answer {
    call.app.league.ban(Ban::parse(&body)?).await?;
    no_content()
}

pub(super) async fn unban(Host(call): Host, _: NoQuery, Text(body): Text) -> Answer {
    call.app.league.unban(Ban::parse(&body)?).await?;
    no_content()
}
