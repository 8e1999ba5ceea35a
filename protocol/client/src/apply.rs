//! Applies an event to a room's state. Events carry their results, so no rule of play is needed.

use inarow_protocol::{
    Cell, ChatLine, Event, LineupEntry, Mark, Offer, Phase, Reservation, Seat, SeatState, Side,
    State,
};

/// The number of lines that the server keeps.
const CHAT_LINES_KEPT: usize = 30;

pub(crate) fn apply(state: &mut State, event: &Event) {
    apply_fields(state, event.clone());
    state.move_count = state.moves.len();
    if let Event::Started { sides: Some(sides), .. } | Event::Chose { sides, .. } = event {
        for (seat, &side) in state.rules.seats().zip(sides) {
            state.seats.iter_mut().filter(|it| it.seat == seat).for_each(|it| it.side = side);
            state.lineup.iter_mut().filter(|it| it.seat == seat).for_each(|it| it.side = side);
        }
    }
    if let Some(status) = event.status() {
        state.status = status.clone();
        state.offer = None;
        count_win(state, 1);
    }
    if let Some(clocks) = event.clocks() {
        state.status.set_clocks(clocks.clone());
    }
}

/// Makes the change that is particular to the kind of event.
fn apply_fields(state: &mut State, event: Event) {
    match event {
        Event::Seated { seat, name, bot, player, .. } => {
            let Some(side) = side_of(state, seat) else { return };
            let occupant = state.seats.push_mut(SeatState::new(seat, side, name));
            occupant.bot = bot;
            occupant.player = player;
            state.seats.sort_by_key(|it| it.seat);
            state.seats.iter_mut().for_each(|it| it.wins = None);
            state.reserved.retain(|it| it.seat != seat);
            state.status.is_final = state.status.phase.is_over();
            state.offer = None;
        }
        Event::Unseated { seat, reserved, .. } => {
            let occupant = state.seats.extract_if(.., |it| it.seat == seat).next();
            state.reserved.retain(|it| it.seat != seat);
            if let Some(SeatState { side, name, player, .. }) = occupant.filter(|_| reserved) {
                state.reserved.push_mut(Reservation::new(seat, side, name)).player = player;
                state.reserved.sort_by_key(|it| it.seat);
            }
            state.status.is_final |= !reserved && state.status.phase.is_over();
            state.offer = None;
        }
        Event::Presence { seat, online, claim_in_ms, .. } => {
            let Some(occupant) = state.seats.iter_mut().find(|it| it.seat == seat) else { return };
            occupant.online = online;
            occupant.claim_in_ms = claim_in_ms;
        }
        Event::Started { game, game_id, claim_in_ms, .. } => {
            state.game = game;
            state.game_id = game_id;
            state.moves.clear();
            state.lineup.clear();
            for occupant in &mut state.seats {
                occupant.out = false;
                occupant.claim_in_ms = claim_in_ms.filter(|_| !occupant.online);
                let SeatState { seat, side, name, bot, player, .. } = occupant.clone();
                let entry = state.lineup.push_mut(LineupEntry::new(seat, side, name));
                entry.bot = bot;
                entry.player = player;
            }
        }
        Event::Moved { seat, row, col, .. } => {
            state.moves.push(Mark { seat, cell: Cell { row, col } });
        }
        Event::Undone { count, game_id, .. } => {
            state.moves.truncate(state.moves.len().saturating_sub(count));
            state.game_id = game_id.or(state.game_id);
            count_win(state, -1);
        }
        Event::Offered { seat, what, .. } => match &mut state.offer {
            Some(offer) if offer.what == what => offer.seats.push(seat),
            offer => *offer = Some(Offer::new(what, seat)),
        },
        Event::Declined { .. } => state.offer = None,
        Event::Retired { seat, reason, .. } => {
            state.seats.iter_mut().filter(|it| it.seat == seat).for_each(|it| it.out = true);
            if let Some(entry) = state.lineup.iter_mut().find(|it| it.seat == seat) {
                entry.retired = Some(reason);
            }
        }
        Event::Said { seat, text, author, .. } => {
            state.chat.push_mut(ChatLine::new(seat, text)).author = author;
            state.chat.drain(..state.chat.len().saturating_sub(CHAT_LINES_KEPT));
        }
        _ => {}
    }
}

/// The side that `seat` has in the latest game, or will have in the first.
pub(crate) fn side_of(state: &State, seat: Seat) -> Option<Side> {
    let entry = state.lineup.iter().find(|entry| entry.seat == seat);
    entry.map(|entry| entry.side).or(state.rules.side_of(seat))
}

/// If the status is a win, adds `change` to the wins of each player on the winning side.
fn count_win(state: &mut State, change: i32) {
    let Phase::Won { winner, .. } = state.status.phase else { return };
    for occupant in state.seats.iter_mut().filter(|it| it.side == winner) {
        occupant.wins = occupant.wins.unwrap_or(0).checked_add_signed(change).filter(|&n| n > 0);
    }
}
