//! The routes under `/v1/players` by which a player sets their name, declines a challenge and blocks others.

use inarow_protocol::http::RenameRequest;
use inarow_protocol::{PlayerId, Why};

use super::answer::{Answer, no_content, run_to_completion};
use super::extract::{Call, NoQuery, Text, Writer};
use crate::base::refusals::bad_field;
use crate::rooms::registry::Failure;

/// Parses a player id in the path that is about to be stored.
fn new_id(field: &str, text: &str) -> Result<PlayerId, Failure> {
    Ok(PlayerId::parse_new(text).map_err(|problem| bad_field(field, Why::WrongValue, problem))?)
}

/// `PUT /v1/players/{player}`: sets a player's public name. A name in the player's JWT overrides the body's.
pub(super) async fn set_name(Writer(call): Writer, _: NoQuery, Text(body): Text) -> Answer {
    let player = new_id("player", call.own_player()?.as_str())?;
    call.check_may_play()?;
    let asked = RenameRequest::parse(&body)?.name;
    let name = call.app.services.limits.name_of(call.name.as_deref(), Some(&asked))?;
    let name = name.ok_or_else(|| bad_field("name", Why::Blank, "is empty"))?;
    call.app.league.set_name(&player, name, &call.address.usage).await?;
    no_content()
}

/// `DELETE /v1/players/{player}/rooms/{code}`: declines a challenge.
pub(super) async fn decline(Writer(call): Writer, _: NoQuery) -> Answer {
    let (player, room) = (call.own_player()?, call.room()?);
    call.app.league.decline_challenge(player, room, &call.address.usage).await?;
    no_content()
}

/// `GET /v1/players/{player}/blocks`: lists the players whom a player has blocked, newest first.
pub(super) async fn blocks(call: Call) -> Answer {
    let (player, after) = (call.own_player()?, call.after::<String>()?);
    call.json(call.app.league.blocks(player, after.as_deref()).await?).await
}

/// `PUT /v1/players/{player}/blocks/{other}`: stops another player's challenges.
pub(super) async fn block(Writer(call): Writer, _: NoQuery) -> Answer {
    let (player, other) = (call.own_player()?, new_id("other", &call.path::<String>("other")?)?);
    call.check_may_play()?;
    run_to_completion(
        async move { call.app.league.block(player, other, &call.address.usage).await },
    )
    .await
}

/// `DELETE /v1/players/{player}/blocks/{other}`: allows another player's challenges again.
pub(super) async fn unblock(Writer(call): Writer, _: NoQuery) -> Answer {
    let (player, other) = (call.own_player()?, new_id("other", &call.path::<String>("other")?)?);
    call.app.league.unblock(player, other, &call.address.usage).await?;
    no_content()
}
