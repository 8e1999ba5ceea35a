//! `/v1/tournaments`: organising, entering and following tournaments.

use std::sync::Arc;

use axum::Json;
use axum::extract::{FromRequestParts, State};
use axum::http::StatusCode;
use axum::http::request::Parts;
use axum::response::IntoResponse;
use inarow_protocol::http::{EntryRequest, NewTournament, TournamentRequest, TournamentsPage};
use inarow_protocol::{ErrorCode, PlayerId, Refusal, TournamentId, Why};

use super::answer::{Answer, done, file, json, written_json};
use super::client::Client;
use super::extract::{self, Names, NoParameters, Parameters, Text, Visitor, unauthorized};
use crate::edge::app::App;
use crate::league::{Export, Viewer, not_found};
use crate::rooms::registry::Failure;
use crate::settings::limits::Switch;
use crate::table::banned;

/// What a change is charged against its address's writes: about what an entrant who never comes leaves in the store.
const CHANGE_BYTES: usize = 4096;

fn tournament(id: &str) -> Result<TournamentId, Refusal> {
    id.parse().map_err(|_| not_found("tournament"))
}

/// The host, or a player who is not banned, asking for a change.
pub(super) struct Agent(Visitor);

impl FromRequestParts<Arc<App>> for Agent {
    type Rejection = Failure;

    async fn from_request_parts(parts: &mut Parts, app: &Arc<App>) -> Result<Self, Failure> {
        let Client { ip, .. } = Client::from_request_parts(parts, app).await?;
        let (visitor, index) = (Visitor::from_request_parts(parts, app).await?, &app.league.index);
        match &visitor.viewer {
            Viewer::Anyone => {
                return Err(
                    unauthorized("this needs a player's credential, or the host's key").into()
                );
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

impl Agent {
    fn player(&self) -> Option<&PlayerId> {
        match &self.0.viewer {
            Viewer::Player(player) => Some(player),
            _ => None,
        }
    }

    /// A tournament or an entry leads to rooms, so it takes what opening one does.
    fn check_may_play(&self, app: &App) -> Result<(), Refusal> {
        if app.config.keys.require_jwt && self.player().is_some_and(PlayerId::is_guest) {
            return Err(unauthorized("only this site's users may play here"));
        }
        self.0.address.allow_new_room()
    }
}

pub(super) async fn create(
    State(app): State<Arc<App>>,
    agent: Agent,
    _: NoParameters,
    Text(body): Text,
) -> Answer {
    agent.check_may_play(&app)?;
    let id = app
        .league
        .tournaments
        .organise(TournamentRequest::parse(&body)?, agent.player().cloned())
        .await?;
    Ok((StatusCode::CREATED, Json(NewTournament { id })).into_response())
}

pub(super) async fn enter(
    State(app): State<Arc<App>>,
    agent: Agent,
    Names((id, player)): Names<(String, String)>,
    _: NoParameters,
    Text(body): Text,
) -> Answer {
    let (Agent(visitor), limits) = (&agent, &app.services.limits);
    let (player, request) = (visitor.as_player(&player)?, EntryRequest::parse(&body)?);
    PlayerId::parse_new(player.as_str()).map_err(|error| {
        Refusal::of_field(ErrorCode::BadRequest, "player", error).because(Why::WrongValue)
    })?;
    agent.check_may_play(&app)?;
    let name = limits.name_of(visitor.name.as_deref(), request.name.as_deref())?;
    app.league
        .tournaments
        .enter(tournament(&id)?, player, name, (&visitor.viewer, &visitor.address.usage))
        .await?;
    done()
}

pub(super) async fn withdraw(
    State(app): State<Arc<App>>,
    Agent(visitor): Agent,
    Names((id, player)): Names<(String, String)>,
    _: NoParameters,
) -> Answer {
    app.league
        .tournaments
        .withdraw(tournament(&id)?, &extract::player(&player)?, &visitor.viewer)
        .await?;
    done()
}

pub(super) async fn start(
    State(app): State<Arc<App>>,
    Agent(visitor): Agent,
    Names(id): Names,
    _: NoParameters,
) -> Answer {
    app.league.tournaments.start(tournament(&id)?, &visitor.viewer).await?;
    done()
}

pub(super) async fn end(
    State(app): State<Arc<App>>,
    Agent(visitor): Agent,
    Names(id): Names,
    _: NoParameters,
) -> Answer {
    app.league.tournaments.end(tournament(&id)?, &visitor.viewer).await?;
    done()
}

pub(super) async fn show(
    State(app): State<Arc<App>>,
    Visitor { address, .. }: Visitor,
    Names(id): Names,
    query: Parameters,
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
            written_json(
                &address,
                app.league.tournaments.show(id, after, extract::wait(wait)?).await?,
            )
            .await
        }
        Ok(Some(Export::Sgf)) => {
            let _download = address.allow_download()?;
            file(
                &address,
                "tournament",
                Export::Sgf,
                app.league.tournaments.sgf(id, &address.usage).await?,
            )
            .await
        }
        _ => Err(refuse("format", "must be `sgf` for a tournament").into()),
    }
}

pub(super) async fn public(
    State(app): State<Arc<App>>,
    visitor: Visitor,
    query: Parameters,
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
    Names(id): Names,
    query: Parameters,
) -> Answer {
    let (player, [after]) = (visitor.as_player(&id)?, query.exactly(["after"])?);
    json(&visitor.address, app.league.tournaments.list(Some(&player), after.as_deref()).await?)
        .await
}
