//! The routes with which the host opens rooms and moderates.

use std::sync::Arc;

use axum::Json;
use axum::extract::State;
use axum::http::{HeaderMap, StatusCode};
use axum::response::IntoResponse;
use inarow_protocol::http::{Ban, HostRequest};
use inarow_protocol::{ErrorCode, Refusal, Why};

use super::answer::{Answer, json, no_content, run_to_completion};
use super::extract::{Host, NoQuery, PathParams, QueryParams, Text};
use crate::edge::app::App;
use crate::league::bad_cursor;
use crate::rooms::{no_such_room, reports};

const IDEMPOTENCY_KEY: &str = "Idempotency-Key";
const MAX_IDEMPOTENCY_BYTES: usize = 255;

pub(super) async fn open_room(
    State(app): State<Arc<App>>,
    _: Host,
    headers: HeaderMap,
    _: NoQuery,
    Text(body): Text,
) -> Answer {
    let idempotency_key = headers.get(IDEMPOTENCY_KEY).map(|key| key.as_bytes());
    if idempotency_key.is_some_and(|key| !(1..=MAX_IDEMPOTENCY_BYTES).contains(&key.len())) {
        let problem = format_args!("must be 1 to {MAX_IDEMPOTENCY_BYTES} bytes long");
        return Err(Refusal::of_field(ErrorCode::BadRequest, IDEMPOTENCY_KEY, problem)
            .because(Why::OutOfRange)
            .into());
    }
    let key = app.credentials.api_key.as_ref().expect("only the key's holder is the host");
    let room =
        app.league.hosted_rooms.host(key, HostRequest::parse(&body)?, idempotency_key).await?;
    Ok((StatusCode::CREATED, Json(room)).into_response())
}

pub(super) async fn close_room(
    State(app): State<Arc<App>>,
    _: Host,
    PathParams(code): PathParams,
    _: NoQuery,
) -> Answer {
    let room = code.parse().map_err(|_| no_such_room())?;
    run_to_completion(async move { app.league.checker.close_room(room).await }).await
}

pub(super) async fn rooms(
    State(app): State<Arc<App>>,
    Host(address): Host,
    query: QueryParams,
) -> Answer {
    let [after] = query.exactly(["after"])?;
    let after = after.map(|code| code.parse()).transpose().map_err(|_| bad_cursor("after"))?;
    json(&address, reports::of_all_nodes(&app.registry, &app.services, after).await).await
}

pub(super) async fn bans(
    State(app): State<Arc<App>>,
    Host(address): Host,
    query: QueryParams,
) -> Answer {
    let [after] = query.exactly(["after"])?;
    json(&address, app.league.bans.page(after.as_deref()).await?).await
}

pub(super) async fn ban(
    State(app): State<Arc<App>>,
    _: Host,
    _: NoQuery,
    Text(body): Text,
) -> Answer {
    app.league.bans.add(Ban::parse(&body)?).await?;
    no_content()
}

pub(super) async fn unban(
    State(app): State<Arc<App>>,
    _: Host,
    _: NoQuery,
    Text(body): Text,
) -> Answer {
    app.league.bans.lift(Ban::parse(&body)?).await?;
    no_content()
}
