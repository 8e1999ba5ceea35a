//! `/v1/tournaments`: organising, entering and following tournaments.

use axum::http::HeaderMap;
use inarow_protocol::http::{
    Correction, EntryRequest, NewTournament, RenameRequest, TournamentChange, TournamentRequest,
    TournamentsPage,
};
use inarow_protocol::{PlayerId, Why};

use super::answer::{Answer, accepts_gzip, created, export_format, no_content};
use super::extract::{self, Call, NoQuery, Text, Writer};
use crate::base::refusals::bad_field;
use crate::league::{PartsRequest, TournamentExport, Viewer, WantedName};
use crate::settings::limits::Switch;

/// `POST /v1/tournaments`: creates a tournament, with the caller as its organiser.
pub(super) async fn create(Writer(call): Writer, _: NoQuery, Text(body): Text) -> Answer {
    call.check_may_play()?;
    let request = TournamentRequest::parse(&body)?;
    let id = call.app.league.create_tournament(request, &call.viewer).await?;
    created(NewTournament { id })
}

/// `PUT /v1/tournaments/{tournament}/players/{player}`: enters a player in a tournament.
pub(super) async fn enter(Writer(call): Writer, _: NoQuery, Text(body): Text) -> Answer {
    let (player, request) = (call.own_player()?, EntryRequest::parse(&body)?);
    PlayerId::parse_new(player.as_str()).map_err(|it| bad_field("player", Why::WrongValue, it))?;
    call.check_may_play()?;
    let name = WantedName {
        text: call.app.services.limits.name_of(call.name.as_deref(), request.name.as_deref())?,
        // A player cannot change the name in their JWT.
        add_number: call.name.is_some() || request.add_number == Some(true),
    };
    let id = call.path("tournament")?;
    call.app.league.enter_tournament(id, player, name, &call.viewer, &call.address.usage).await?;
    no_content()
}

/// `PATCH /v1/tournaments/{tournament}/players/{player}`: renames an entrant.
pub(super) async fn rename(Writer(call): Writer, _: NoQuery, Text(body): Text) -> Answer {
    let (id, league) = (call.path("tournament")?, &call.app.league);
    league.tournament_for_organiser(id, &call.viewer).await?;
    // A rename stores a name, as an entry does.
    call.address.allow_new_room()?;
    let name = call.app.services.limits.name(Some(&RenameRequest::parse(&body)?.name))?;
    let name = name.ok_or_else(|| bad_field("name", Why::Blank, "is empty"))?;
    league.rename_entrant(id, &call.path("player")?, name).await?;
    no_content()
}

/// `PATCH /v1/tournaments/{tournament}`: changes a tournament's settings, or pauses or resumes it.
pub(super) async fn change(Writer(call): Writer, _: NoQuery, Text(body): Text) -> Answer {
    let league = &call.app.league;
    let tournament =
        league.tournament_for_organiser(call.path("tournament")?, &call.viewer).await?;
    league.change_tournament(tournament, TournamentChange::parse(&body)?).await?;
    no_content()
}

/// `PUT /v1/tournaments/{tournament}/games/{game}`: sets a game's points in the standings.
pub(super) async fn correct(Writer(call): Writer, _: NoQuery, Text(body): Text) -> Answer {
    let league = &call.app.league;
    let tournament =
        league.tournament_for_organiser(call.path("tournament")?, &call.viewer).await?;
    league.correct_result(tournament, call.path("game")?, Correction::parse(&body)?).await?;
    no_content()
}

/// `GET /v1/tournaments/{tournament}/series`: returns the tournament's series, with the sum of its standings.
pub(super) async fn series(call: Call, headers: HeaderMap, _: NoQuery) -> Answer {
    let _permit = call.address.allow_download()?;
    let (id, gzip) = (call.path("tournament")?, accepts_gzip(&headers));
    let body = call.app.league.series_json(id, &call.viewer, &call.address.usage, gzip).await?;
    call.json_or_gzip(body.into(), gzip).await
}

/// `DELETE /v1/tournaments/{tournament}/players/{player}`: withdraws a player from later rounds.
pub(super) async fn withdraw(Writer(call): Writer, _: NoQuery) -> Answer {
    let (id, player) = (call.path("tournament")?, call.path("player")?);
    call.app.league.withdraw_entrant(id, &player, &call.viewer).await?;
    no_content()
}

/// `POST /v1/tournaments/{tournament}/start`: starts a tournament by pairing its first round.
pub(super) async fn start(Writer(call): Writer, _: NoQuery) -> Answer {
    call.app.league.start_tournament(call.path("tournament")?, &call.viewer).await?;
    no_content()
}

/// `DELETE /v1/tournaments/{tournament}`: ends a tournament early, with the standings as they are.
pub(super) async fn end(Writer(call): Writer, _: NoQuery) -> Answer {
    call.app.league.end_tournament(call.path("tournament")?, &call.viewer).await?;
    no_content()
}

/// `GET /v1/tournaments/{tournament}`: returns the standings and rounds, whole, in parts or as a file.
pub(super) async fn show(call: Call, headers: HeaderMap) -> Answer {
    let id = call.path("tournament")?;
    let [after, wait, have, format] = call.query(["after", "wait", "have", "format"])?;
    let after = after.map_or(Ok(0), |text| text.parse());
    let after = after.map_err(|_| bad_field("after", Why::WrongValue, "must be a `version`"))?;
    let Some(format) = export_format::<TournamentExport>(format)? else {
        let gzip = accepts_gzip(&headers);
        let parts = have.map(|have| PartsRequest::new(&have, &call.address.usage)).transpose()?;
        let body =
            call.app.league.tournament_json(id, after, extract::wait(wait)?, parts, gzip).await?;
        return call.json_or_gzip(body, gzip).await;
    };
    if have.is_some() {
        return Err(bad_field("have", Why::Conflicting, "cannot go with a file's `format`").into());
    }
    let _permit = call.address.allow_download()?;
    let body = call.app.league.export_tournament(id, format, &call.address.usage).await?;
    call.file("tournament", format.file_type(), body).await
}

/// `GET /v1/tournaments`: lists the public tournaments, newest first.
pub(super) async fn public(call: Call) -> Answer {
    let after = call.after::<String>()?;
    let page = match call.app.config.lobby {
        Switch::On => call.app.league.tournaments(Viewer::Anyone, after.as_deref()).await?,
        Switch::Off => TournamentsPage { tournaments: Vec::new(), next: None },
    };
    call.json(page).await
}

/// `GET /v1/players/{player}/tournaments`: lists the tournaments that a player organises or has entered.
pub(super) async fn of_player(call: Call) -> Answer {
    let (player, after) = (call.own_player()?, call.after::<String>()?);
    call.json(call.app.league.tournaments(Viewer::Player(player), after.as_deref()).await?).await
}
