//! `/v1/tournaments`: organising, entering and following tournaments.

use std::sync::Arc;

use axum::Json;
use axum::extract::State;
use axum::http::StatusCode;
use axum::response::IntoResponse;
use inarow_protocol::http::{EntryRequest, NewTournament, TournamentRequest, TournamentsPage};
use inarow_protocol::{ErrorCode, PlayerId, Refusal, TournamentId, Why};

use super::answer::{Answer, encoded_json, file, json, no_content};
use super::extract::{self, NoQuery, PathParams, QueryParams, Text, Visitor, Writer};
use crate::edge::app::App;
use crate::league::{Export, not_found};
use crate::settings::limits::Switch;

fn tournament(id: &str) -> Result<TournamentId, Refusal> {
    id.parse().map_err(|_| not_found("tournament"))
}

pub(super) async fn create(
    State(app): State<Arc<App>>,
    writer: Writer,
    _: NoQuery,
    Text(body): Text,
) -> Answer {
    writer.check_may_play(&app)?;
    let id = app
        .league
        .tournaments
        .organise(TournamentRequest::parse(&body)?, writer.player().cloned())
        .await?;
    Ok((StatusCode::CREATED, Json(NewTournament { id })).into_response())
}

pub(super) async fn enter(
    State(app): State<Arc<App>>,
    writer: Writer,
    PathParams((id, player)): PathParams<(String, String)>,
    _: NoQuery,
    Text(body): Text,
) -> Answer {
    let (Writer(visitor), limits) = (&writer, &app.services.limits);
    let (player, request) = (visitor.as_player(&player)?, EntryRequest::parse(&body)?);
    PlayerId::parse_new(player.as_str()).map_err(|error| {
        Refusal::of_field(ErrorCode::BadRequest, "player", error).because(Why::WrongValue)
    })?;
    writer.check_may_play(&app)?;
    let name = limits.name_of(visitor.name.as_deref(), request.name.as_deref())?;
    app.league
        .tournaments
        .enter(tournament(&id)?, player, name, (&visitor.viewer, &visitor.address.usage))
        .await?;
    no_content()
}

pub(super) async fn withdraw(
    State(app): State<Arc<App>>,
    Writer(visitor): Writer,
    PathParams((id, player)): PathParams<(String, String)>,
    _: NoQuery,
) -> Answer {
    app.league
        .tournaments
        .withdraw(tournament(&id)?, &extract::player(&player)?, &visitor.viewer)
        .await?;
    no_content()
}

pub(super) async fn start(
    State(app): State<Arc<App>>,
    Writer(visitor): Writer,
    PathParams(id): PathParams,
    _: NoQuery,
) -> Answer {
    app.league.tournaments.start(tournament(&id)?, &visitor.viewer).await?;
    no_content()
}

pub(super) async fn end(
    State(app): State<Arc<App>>,
    Writer(visitor): Writer,
    PathParams(id): PathParams,
    _: NoQuery,
) -> Answer {
    app.league.tournaments.end(tournament(&id)?, &visitor.viewer).await?;
    no_content()
}

pub(super) async fn show(
    State(app): State<Arc<App>>,
    Visitor { address, .. }: Visitor,
    PathParams(id): PathParams,
    query: QueryParams,
) -> Answer {
    let refuse = |field, problem| {
        Refusal::of_field(ErrorCode::BadRequest, field, problem).because(Why::WrongValue)
    };
    let (id, [after, wait, format]) =
        (tournament(&id)?, query.exactly(["after", "wait", "format"])?);
    let after = after
        .map_or(Ok(0), |text| text.parse())
        .map_err(|_| refuse("after", "must be a `version`"))?;
    match extract::format(format) {
        Ok(None) => {
            let text = app.league.tournaments.show(id, after, extract::wait(wait)?).await?;
            encoded_json(&address, text).await
        }
        Ok(Some(Export::Sgf)) => {
            let _download = address.allow_download()?;
            let games = app.league.tournaments.sgf(id, &address.usage).await?;
            file(&address, "tournament", Export::Sgf, games).await
        }
        _ => Err(refuse("format", "must be `sgf` for a tournament").into()),
    }
}

pub(super) async fn public(
    State(app): State<Arc<App>>,
    visitor: Visitor,
    query: QueryParams,
) -> Answer {
    let [after] = query.exactly(["after"])?;
    let page = match app.config.lobby {
        Switch::On => app.league.tournaments.list(None, after.as_deref()).await?,
        Switch::Off => TournamentsPage { tournaments: Vec::new(), next: None },
    };
    json(&visitor.address, page).await
}

pub(super) async fn of_player(
    State(app): State<Arc<App>>,
    visitor: Visitor,
    PathParams(id): PathParams,
    query: QueryParams,
) -> Answer {
    let (player, [after]) = (visitor.as_player(&id)?, query.exactly(["after"])?);
    json(&visitor.address, app.league.tournaments.list(Some(&player), after.as_deref()).await?)
        .await
}
