//! How a game begins: the players get into one room, in their scenario's way, and hear it start.

use std::mem;

use anyhow::{Context, Result, ensure};
use inarow_protocol::{GameId, PlayerId, Request, RoomCode, Seat, Token};
use tokio::time::Instant;

use super::table::{Game, Table, all_ask, all_expect, position};
use crate::client::{Client, Entry, Ticket, join};
use crate::message::Expected;
use crate::options::Scenario;
use crate::referee::Referee;

/// A room that is full, and its people's tokens in seat order.
struct Seated {
    code: RoomCode,
    tokens: Vec<Option<Token>>,
    id: Option<GameId>,
}

pub(super) async fn start_game(table: &mut Table) -> Result<Game> {
    let (stage, began) = (table.stage.clone(), Instant::now());
    let plan = &stage.plan;
    let Seated { code, tokens, id } = match plan.scenario {
        Scenario::Match => find_match(table).await?,
        Scenario::Hosted => host(table).await?,
        _ => create(table).await?,
    };

    let mut referee = Referee::new(plan.rules.clone());
    let (players, spectators) = table.clients.split_at_mut(tokens.len());
    all_expect(players, &Expected::Started(referee.sides(), &referee.playing())).await?;
    if plan.scenario == Scenario::Match {
        stage.meter.tally(table.index).record_wait(began.elapsed());
    }
    while let Some(mark) = referee.start_mark() {
        let verdict = referee.place(mark);
        ensure!(!verdict.is_over(), "the server accepted a start position that ends in {verdict}");
        all_expect(players, &Expected::Moved(mark, None, &verdict)).await?;
    }
    let watching = Expected::Watching(plan.rules.start().len(), &referee.playing());
    all_ask(spectators, join(code, Entry::Watch), &watching).await?;

    let tokens: Vec<_> =
        tokens.into_iter().collect::<Option<_>>().context("`joined` has no token")?;
    if plan.ride_faults.is_some() {
        for (nth, client) in table.clients.iter_mut().enumerate() {
            client.ticket = Some(Ticket { room: code, token: tokens.get(nth).cloned() });
        }
    }
    Ok(Game { code, id, tokens, referee })
}

async fn create(table: &mut Table) -> Result<Seated> {
    let Table { stage, clients, .. } = table;
    let plan = &stage.plan;
    let rules = Some(Box::new(plan.spec.clone()));
    let create = Request::Create { rules, name: None, public: None };
    let joined = clients[0].ask(create, &Expected::Joined(Seat(1))).await?;
    let code = joined.room.context("`joined` names no room")?;
    let mut tokens = vec![joined.token];
    for seat in plan.rules.seats().skip(1) {
        if plan.scenario == Scenario::Bots {
            let add_bot = Request::AddBot { level: plan.bot_level };
            clients[0].ask(add_bot, &Expected::Seated(seat)).await?;
        } else {
            tokens.push(sit(clients, code, seat).await?);
        }
    }
    Ok(Seated { code, tokens, id: None })
}

async fn host(table: &mut Table) -> Result<Seated> {
    let Table { stage, clients, index, .. } = table;
    let players: Option<Vec<PlayerId>> = clients.iter().map(|it| it.player.clone()).collect();
    let players = players.context("`welcome` names no player")?;
    let host = stage.host.as_ref().expect("a hosted run has a host");
    // Boxed, or an HTTP request's kilobytes would be part of every room's task.
    let opened = Box::pin(host.open_room(*index, &players)).await?;
    let mut tokens = Vec::new();
    for seat in stage.plan.rules.seats() {
        tokens.push(sit(clients, opened.room, seat).await?);
    }
    Ok(Seated { code: opened.room, tokens, id: Some(opened.game_id) })
}

async fn find_match(table: &mut Table) -> Result<Seated> {
    let Table { stage, clients, .. } = table;
    let (code, party) = Box::pin(stage.lobby.swap(&stage.plan, mem::take(clients))).await?;
    let tokens;
    (*clients, tokens) = party.into_iter().unzip();
    for seat in stage.plan.rules.seats() {
        all_expect(&mut clients[..position(seat)], &Expected::Seated(seat)).await?;
    }
    Ok(Seated { code, tokens, id: None })
}

/// Seats one player, whom all in earlier seats must see arrive. Gives the token.
async fn sit(clients: &mut [Client], code: RoomCode, seat: Seat) -> Result<Option<Token>> {
    let (earlier, rest) = clients.split_at_mut(position(seat));
    let joined = rest[0].ask(join(code, Entry::Sit), &Expected::Joined(seat)).await?;
    all_expect(earlier, &Expected::Seated(seat)).await?;
    Ok(joined.token)
}
