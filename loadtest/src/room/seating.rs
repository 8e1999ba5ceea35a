//! Starts a game: gets the players into one room as their scenario requires, and checks `started`.

use std::mem;

use anyhow::{Context, Result, ensure};
use inarow_protocol::{GameId, PlayerId, Request, RoomCode, Seat, Token};
use tokio::time::Instant;

use super::group::{Game, Group, all_ask, all_expect, seat_index};
use crate::client::{Client, Membership};
use crate::message::{Expected, Role};
use crate::options::Scenario;
use crate::referee::Referee;

/// A room that is full, and its players' tokens in seat order.
struct Seated {
    code: RoomCode,
    tokens: Vec<Option<Token>>,
    id: Option<GameId>,
}

pub(super) async fn start_game(group: &mut Group) -> Result<Game> {
    let shared = group.shared.clone();
    let began = Instant::now();
    let plan = &shared.plan;
    let Seated { code, tokens, id } = match plan.scenario {
        Scenario::Match => find_match(group).await?,
        Scenario::Hosted => open_hosted(group).await?,
        _ => create(group).await?,
    };

    let mut referee = Referee::new(plan.rules.clone());
    let (players, spectators) = group.clients.split_at_mut(tokens.len());
    all_expect(players, &Expected::Started(referee.sides(), &referee.in_progress())).await?;
    if plan.scenario == Scenario::Match {
        shared.meter.tally(group.index).record_wait(began.elapsed());
    }
    while let Some(mark) = referee.start_mark() {
        let verdict = referee.place(mark);
        ensure!(!verdict.is_over(), "the server accepted a start position that ends in {verdict}");
        all_expect(players, &Expected::Moved(mark, None, &verdict)).await?;
    }
    let watching = Expected::Watching(plan.rules.start().len(), &referee.in_progress());
    all_ask(spectators, join_request(code, Role::Spectator), &watching).await?;

    let tokens: Vec<_> =
        tokens.into_iter().collect::<Option<_>>().context("`joined` has no token")?;
    if plan.ride_faults.is_some() {
        for (nth, client) in group.clients.iter_mut().enumerate() {
            client.membership = Some(Membership { room: code, token: tokens.get(nth).cloned() });
        }
    }
    Ok(Game { code, id, tokens, referee })
}

async fn create(group: &mut Group) -> Result<Seated> {
    let Group { shared, clients, .. } = group;
    let plan = &shared.plan;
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

async fn open_hosted(group: &mut Group) -> Result<Seated> {
    let Group { shared, clients, index, .. } = group;
    let players: Option<Vec<PlayerId>> = clients.iter().map(|it| it.player.clone()).collect();
    let players = players.context("`welcome` names no player")?;
    let host = shared.host.as_ref().expect("a hosted run has a host");
    // Boxed, because an HTTP request's future is large, and would make every room's task as large.
    let opened = Box::pin(host.open_room(*index, &players)).await?;
    let mut tokens = Vec::new();
    for seat in shared.plan.rules.seats() {
        tokens.push(sit(clients, opened.room, seat).await?);
    }
    Ok(Seated { code: opened.room, tokens, id: Some(opened.game_id) })
}

async fn find_match(group: &mut Group) -> Result<Seated> {
    let Group { shared, matchmaker, clients, .. } = group;
    let (code, seated) = Box::pin(matchmaker.exchange(&shared.plan, mem::take(clients))).await?;
    let tokens;
    (*clients, tokens) = seated.into_iter().unzip();
    for seat in shared.plan.rules.seats() {
        all_expect(&mut clients[..seat_index(seat)], &Expected::Seated(seat)).await?;
    }
    Ok(Seated { code, tokens, id: None })
}

/// Seats one player, checks that the earlier seats are told, and returns the token.
async fn sit(clients: &mut [Client], code: RoomCode, seat: Seat) -> Result<Option<Token>> {
    let (earlier, rest) = clients.split_at_mut(seat_index(seat));
    let joined =
        rest[0].ask(join_request(code, Role::Player(seat)), &Expected::Joined(seat)).await?;
    all_expect(earlier, &Expected::Seated(seat)).await?;
    Ok(joined.token)
}

fn join_request(code: RoomCode, role: Role) -> Request {
    let room = code.to_string();
    let watch = (role == Role::Spectator).then_some(true);
    Request::Join { room, watch, name: None, key: None, token: None, since: None, since_at: None }
}
