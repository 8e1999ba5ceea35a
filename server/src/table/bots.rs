//! The manners of computer players: when they move, how they answer offers, and when they give up.

use std::time::Duration;

use inarow_protocol::{
    BotLevel, Cell, Event, OfferKind, Request, RetireReason, Seat, Seq, Side, Turns,
};

use super::timer::Timer;
use super::{Context, Table};

/// The longest that a bot takes over a turn, which leaves room to answer within a second.
const MAX_THINKING: Duration = Duration::from_millis(700);
/// The part of its clock that a bot keeps for what it cannot hurry, such as storing its moves.
const CLOCK_RESERVE: Duration = Duration::from_secs(1);
/// A bot spends one part in this many of the rest on a turn.
const CLOCK_PARTS: u32 = 20;

/// A mark, or a choice of side, that a bot owes.
#[derive(Clone, Copy)]
pub(crate) struct BotTurn {
    pub(crate) seat: Seat,
    pub(crate) level: BotLevel,
    /// How long it may take to choose.
    pub(crate) time: Duration,
}

/// What a bot does with its turn.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Play {
    Mark(Cell),
    Choose(Side),
}

impl Play {
    pub(crate) fn request(self, seen: Seq) -> Request {
        let seen = Some(seen);
        match self {
            Self::Mark(Cell { row, col }) => {
                Request::Move { row: Some(row.into()), col: col.into(), seen }
            }
            Self::Choose(side) => Request::Choose { side, seen },
        }
    }
}

/// A bot's play, chosen when the room's last event was `seen`.
#[derive(Clone, Copy)]
pub(crate) struct BotMove {
    pub(crate) seat: Seat,
    pub(crate) seen: Seq,
    /// `None` if it found no empty cell this time.
    pub(crate) play: Option<Play>,
}

impl BotMove {
    pub(super) fn request(self) -> Option<Request> {
        Some(self.play?.request(self.seen))
    }
}

/// How long a bot may take over a turn, with these milliseconds on its clock and as the turn's limit.
pub(super) fn thinking_time(clock: Option<u64>, limit: Option<u64>) -> Duration {
    let [clock, limit] = [clock, limit].map(|ms| ms.map_or(Duration::MAX, Duration::from_millis));
    MAX_THINKING.min(clock.saturating_sub(CLOCK_RESERVE) / CLOCK_PARTS).min(limit / 2)
}

impl Table {
    pub(crate) fn has_bots(&self) -> bool {
        self.seats.taken().any(|(_, occupant)| occupant.bot().is_some())
    }

    /// The bot to think next at this node: of those that owe a move, the one that has waited longest.
    pub(crate) fn bot_turn(&self, context: &Context<'_>) -> Option<BotTurn> {
        let last_moved = |seat| self.seats.get(seat).map(|bot| bot.last_moved);
        let (seat, level) = self.bots_to_move().min_by_key(|&(seat, _)| last_moved(seat))?;
        // With nobody online, as a hosted game may be, any node that has the room will do.
        if self.seats.first_online().is_some_and(|(_, at)| !at.is_online_at(context.here)) {
            return None;
        }
        let timer = self.timer(context);
        let time =
            thinking_time(timer.and_then(Timer::clock_left), timer.and_then(Timer::limit_left));
        let per_turn = if self.game.is_in_opening() { 3 } else { self.rules().marks_per_turn() };
        let marks = self.bots_to_move().count() as u32 * u32::from(per_turn);
        Some(BotTurn { seat, level, time: time / marks })
    }

    /// Whether a move that the bot in `seat` chose at event `seen` is still wanted.
    pub(crate) fn awaits_bot(&self, seat: Seat, seen: Seq) -> bool {
        self.bots_to_move().any(|(owing, _)| owing == seat)
            && self.check_move_seen(seat, Some(seen)).is_ok()
    }

    /// The bots that owe a move. Unless the room is hosted, they pause while no person is online. Under
    /// free turns each places one mark for each mark of a person's.
    pub(super) fn bots_to_move(&self) -> impl Iterator<Item = (Seat, BotLevel)> {
        let bots = || self.seats.taken().filter_map(|(seat, who)| Some((seat, who, who.bot()?)));
        let peoples_marks =
            self.game.mark_count().saturating_sub(bots().map(|(_, bot, _)| bot.marks).sum());
        let is_on =
            self.phase.is_playing() && (self.is_hosted() || self.seats.first_online().is_some());
        let owing = bots().filter(move |(seat, bot, _)| match self.phase.turn() {
            Some(turn) => is_on && turn == *seat,
            None => is_on && !bot.out && bot.marks < peoples_marks,
        });
        owing.map(|(seat, _, level)| (seat, level))
    }

    /// Bots wait for people. With no person left to wait for they go out, or the game would never
    /// end and its seats never open.
    pub(super) fn abandoned_bot(&self, context: &Context<'_>) -> Option<Event> {
        let strict = self.rules().turns() == Turns::Strict;
        let mut people = self.seats.taken().filter(|(_, occupant)| occupant.bot().is_none());
        if people.any(|(_, person)| strict || !person.out) {
            return None;
        }
        let (seat, _) = self.seats.taken().find(|(_, occupant)| !occupant.out)?;
        self.retire(seat, RetireReason::Abandoned, context).ok()
    }

    pub(super) fn bot_answer(&self, context: &Context<'_>) -> Option<Event> {
        let offer = self.offer.as_ref()?;
        let (seat, _) = self.seats.taken().find(|(seat, occupant)| {
            occupant.bot().is_some()
                && self.counts(*seat, offer.what)
                && !offer.seats.contains(seat)
        })?;
        match offer.what {
            OfferKind::Draw => self.decline(seat).ok(),
            what => self.offer(seat, what, None, context).ok(),
        }
    }
}
