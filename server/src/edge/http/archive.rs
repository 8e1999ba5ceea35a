//! The routes `/v1/games`, `/v1/players` and `/v1/leaderboards`: finished games, player profiles and ratings.

use inarow_protocol::http::GameRecord;

use super::answer::{Answer, export_format, run_to_completion};
use super::extract::{self, Call, Host, NoQuery};
use crate::base::text;
use crate::league::{Export, ROOMS_PER_PAGE, not_found};

/// `GET /v1/games`: lists archived games in order for the API key's holder, and can wait for new ones.
pub(super) async fn feed(Host(call): Host) -> Answer {
    let [after, tag, wait] = call.query(["after", "tag", "wait"])?;
    let tag = tag.as_deref().map(text::clean);
    call.json(call.app.league.feed(after.as_deref(), tag, extract::wait(wait)?).await?).await
}

async fn game_record_response(call: &Call, record: GameRecord, format: Option<Export>) -> Answer {
    let Some(format) = format else { return call.json(record).await };
    let event = match format {
        Export::Sgf => call.app.league.sgf_event(&record).await?,
        Export::Psq | Export::H8 => None,
    };
    let text = format.write(&record, event.as_ref())?;
    call.file(&format!("game-{}", record.ended_at.0), format.file_type(), text.into()).await
}

/// `GET /v1/games/{game}`: returns an archived game, as JSON or as a game file.
pub(super) async fn game(call: Call) -> Answer {
    let [format] = call.query(["format"])?;
    let format = export_format(format)?;
    let record = call.app.league.record(call.path("game")?, &call.viewer).await?;
    game_record_response(&call, record, format).await
}

/// `GET /v1/rooms/{code}/games/{number}`: returns one of a room's ended games, archived or not.
pub(super) async fn room_game(call: Call) -> Answer {
    let [format] = call.query(["format"])?;
    let format = export_format(format)?;
    let _permit = call.address.allow_download()?;
    let room = call.room()?;
    let number = call.path("number").map_err(|_| not_found("ended game"))?;
    let record =
        call.app.league.record_in_room(room, number, &call.viewer, &call.address.usage).await?;
    game_record_response(&call, record, format).await
}

/// `GET /v1/players/{player}`: returns a player's name and ratings.
pub(super) async fn profile(call: Call, _: NoQuery) -> Answer {
    let (player, shows_guests) = (call.path("player")?, !call.app.credentials.takes_jwts());
    if let Some(own) = call.player().filter(|own| **own == player) {
        call.app.adopt_jwt_name(own, call.name.as_deref(), &call.address.usage).await;
    }
    call.json(call.app.league.profile(player, call.player().cloned(), shows_guests).await?).await
}

/// `GET /v1/players/{player}/games`: lists a player's archived games, newest first.
pub(super) async fn player_games(call: Call) -> Answer {
    let [before] = call.query(["before"])?;
    let player = call.path("player")?;
    call.json(call.app.league.player_games(player, before.as_deref(), &call.viewer).await?).await
}

/// `GET /v1/players/{player}/rooms`: lists the rooms in which a player has an unfinished game.
pub(super) async fn player_rooms(call: Call) -> Answer {
    let (player, after) = (call.own_player()?, call.after::<String>()?);
    let (league, usage) = (&call.app.league, &call.address.usage);
    call.json(league.player_rooms(player, after.as_deref(), ROOMS_PER_PAGE, usage).await?).await
}

/// `DELETE /v1/players/{player}`: resigns a player's games, and erases their name, id and chat messages.
pub(super) async fn erase(call: Call, _: NoQuery) -> Answer {
    let player = call.own_player()?;
    let Call { app, viewer, address, .. } = call;
    let erasure = async move { app.league.erase_player(player, &viewer, &address.usage).await };
    run_to_completion(erasure).await
}

/// `GET /v1/leaderboards`: lists the rating pools (groups of games that share the same board rules).
pub(super) async fn pools(call: Call) -> Answer {
    call.json(call.app.league.pools(call.after()?).await?).await
}

/// `GET /v1/leaderboards/{pool}`: lists the best-rated players under one set of board rules.
pub(super) async fn leaderboard(call: Call, _: NoQuery) -> Answer {
    let (pool, shows_guests) = (call.path::<String>("pool")?, !call.app.credentials.takes_jwts());
    call.json(call.app.league.leaderboard(&pool, shows_guests).await?).await
}
