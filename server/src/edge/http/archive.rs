//! `/v1/games`, `/v1/players` and `/v1/leaderboards`: records, the host's feed, players and ratings.

use std::sync::Arc;

use axum::extract::State;
use inarow_protocol::Refusal;
use inarow_protocol::http::GameRecord;

use super::answer::{Answer, file, json, run_to_completion};
use super::extract::{self, Host, NoQuery, PathParams, QueryParams, Visitor};
use crate::base::text;
use crate::edge::app::App;
use crate::edge::gate::Address;
use crate::league::{Export, FeedQuery, not_found};
use crate::rooms::no_such_room;

pub(super) async fn feed(
    State(app): State<Arc<App>>,
    Host(address): Host,
    query: QueryParams,
) -> Answer {
    let [after, tag, wait] = query.exactly(["after", "tag", "wait"])?;
    let wait = extract::wait(wait)?;
    let tag = tag.as_deref().map(text::clean);
    json(&address, app.league.records.feed(FeedQuery { after, tag, wait }).await?).await
}

fn export(query: QueryParams) -> Result<Option<Export>, Refusal> {
    let [format] = query.exactly(["format"])?;
    extract::format(format)
}

async fn send(address: &Address, record: GameRecord, format: Option<Export>) -> Answer {
    let Some(format) = format else { return json(address, record).await };
    let name = format!("game-{}", record.ended_at.0);
    file(address, &name, format, format.write(&record)?).await
}

pub(super) async fn game(
    State(app): State<Arc<App>>,
    visitor: Visitor,
    PathParams(id): PathParams,
    query: QueryParams,
) -> Answer {
    let format = export(query)?;
    let id = id.parse().map_err(|_| not_found("game"))?;
    send(&visitor.address, app.league.records.game(id, &visitor.viewer).await?, format).await
}

pub(super) async fn room_game(
    State(app): State<Arc<App>>,
    Visitor { viewer, address, .. }: Visitor,
    PathParams((code, number)): PathParams<(String, String)>,
    query: QueryParams,
) -> Answer {
    let format = export(query)?;
    let _download = address.allow_download()?;
    let game = (
        code.parse().map_err(|_| no_such_room())?,
        number.parse().map_err(|_| not_found("ended game"))?,
    );
    send(&address, app.league.records.room_game(game, &viewer, &address.usage).await?, format).await
}

pub(super) async fn profile(
    State(app): State<Arc<App>>,
    visitor: Visitor,
    PathParams(id): PathParams,
    _: NoQuery,
) -> Answer {
    json(&visitor.address, app.league.records.profile(extract::player(&id)?).await?).await
}

pub(super) async fn player_games(
    State(app): State<Arc<App>>,
    visitor: Visitor,
    PathParams(id): PathParams,
    query: QueryParams,
) -> Answer {
    let [before] = query.exactly(["before"])?;
    let page =
        app.league.records.player_games(extract::player(&id)?, before.as_deref(), &visitor.viewer);
    json(&visitor.address, page.await?).await
}

pub(super) async fn player_rooms(
    State(app): State<Arc<App>>,
    visitor: Visitor,
    PathParams(id): PathParams,
    query: QueryParams,
) -> Answer {
    let (player, [after]) = (visitor.as_player(&id)?, query.exactly(["after"])?);
    json(&visitor.address, app.league.records.player_rooms(player, after.as_deref()).await?).await
}

pub(super) async fn erase(
    State(app): State<Arc<App>>,
    visitor: Visitor,
    PathParams(id): PathParams,
    _: NoQuery,
) -> Answer {
    let player = visitor.as_player(&id)?;
    let Visitor { viewer, address, .. } = visitor;
    run_to_completion(
        async move { app.league.erasures.erase(player, &viewer, &address.usage).await },
    )
    .await
}

pub(super) async fn pools(
    State(app): State<Arc<App>>,
    visitor: Visitor,
    query: QueryParams,
) -> Answer {
    let [after] = query.exactly(["after"])?;
    json(&visitor.address, app.league.ratings.pools(after).await?).await
}

pub(super) async fn leaderboard(
    State(app): State<Arc<App>>,
    visitor: Visitor,
    PathParams(pool): PathParams,
    _: NoQuery,
) -> Answer {
    let shows_guests = !app.credentials.takes_jwts();
    json(&visitor.address, app.league.ratings.leaderboard(&pool, shows_guests).await?).await
}
