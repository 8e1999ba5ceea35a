//! When a bot moves, how long it may think, how it answers offers, and when it gives up.

use std::time::Duration;

use inarow_protocol::{
    BotLevel, Cell, Event, OfferKind, Request, RetireReason, Seat, Seq, Side, Turns,
};

use super::timer::Timer;
use super::{Context, Table};

/// The longest that a bot takes over a turn, so that its move arrives within a second.
const MAX_THINKING: Duration = Duration::from_millis(700);
/// The part of its clock that a bot keeps for overheads, such as storing its moves.
const CLOCK_RESERVE: Duration = Duration::from_secs(1);
/// A bot divides the rest of its clock as if it had this many turns left.
const EXPECTED_TURNS: u32 = 20;

/// A bot that has to place a mark or choose a side.
#[derive(Clone, Copy)]
pub(crate) struct BotTurn {
    pub(crate) seat: Seat,
    pub(crate) level: BotLevel,
    /// How long the bot may think.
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
    /// `None` if the bot found no empty cell this time.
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
    MAX_THINKING.min(clock.saturating_sub(CLOCK_RESERVE) / EXPECTED_TURNS).min(limit / 2)
}

/// The event that seats a bot.
pub(super) fn seat_bot(seat: Seat, name: Option<String>, level: BotLevel) -> Event {
    let default_name = match level {
        BotLevel::Easy => "Easy bot",
        BotLevel::Medium => "Medium bot",
        _ => "Hard bot",
    };
    let name = name.unwrap_or_else(|| default_name.into());
    Event::Seated { seat, name, bot: Some(level), player: None }
}

impl Table {
    pub(super) fn is_bot(&self, seat: Seat) -> bool {
        self.seats.get(seat).is_some_and(|occupant| occupant.bot().is_some())
    }

    pub(crate) fn has_bots(&self) -> bool {
        self.seats.taken().any(|(_, occupant)| occupant.bot().is_some())
    }

    /// The bot to think next at this node: of those that have to move, the one that has waited longest.
    pub(crate) fn bot_turn(&self, context: &Context<'_>) -> Option<BotTurn> {
        let last_moved = |seat| self.seats.get(seat).map(|bot| bot.last_moved);
        let (seat, level) = self.bots_to_move().min_by_key(|&(seat, _)| last_moved(seat))?;
        // A hosted game may have nobody online. Its bots then think on any node that has the room.
        if self.seats.online().next().is_some_and(|(_, at)| !at.is_online_at(context.this_node)) {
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
        self.bots_to_move().any(|(bot, _)| bot == seat)
            && self.check_move_seen(seat, Some(seen)).is_ok()
    }

    /// The bots that have to move. Unless the room is hosted, they pause while no person is online. Under
    /// free turns each places one mark for each mark of a person's.
    pub(super) fn bots_to_move(&self) -> impl Iterator<Item = (Seat, BotLevel)> {
        let bots = || self.seats.taken().filter_map(|(seat, who)| Some((seat, who, who.bot()?)));
        let peoples_marks =
            self.game.mark_count().saturating_sub(bots().map(|(_, bot, _)| bot.marks).sum());
        let are_bots_playing =
            self.phase.is_playing() && (self.is_hosted() || self.seats.online().next().is_some());
        let to_move = bots().filter(move |(seat, bot, _)| match self.phase.turn() {
            Some(turn) => are_bots_playing && turn == *seat,
            None => are_bots_playing && !self.is_out(*seat) && bot.marks < peoples_marks,
        });
        to_move.map(|(seat, _, level)| (seat, level))
    }

    /// Puts a bot out of a game that has no person left. Bots pause without a person, so the game would
    /// otherwise never end, and its seats never be freed.
    pub(super) fn abandoned_bot(&self, context: &Context<'_>) -> Option<Event> {
        let strict = self.rules().turns() == Turns::Strict;
        let mut people = self.seats.taken().filter(|(_, occupant)| occupant.bot().is_none());
        if people.any(|(seat, _)| strict || !self.is_out(seat)) {
            return None;
        }
        let (seat, _) = self.seats.taken().find(|(seat, _)| !self.is_out(*seat))?;
        self.retire(seat, RetireReason::Abandoned, context).ok()
    }

    /// Bots decline draws, and consent to undos and rematches.
    pub(super) fn bot_answer(&self, context: &Context<'_>) -> Option<Event> {
        let offer = self.offer.as_ref()?;
        let (seat, _) = self.seats.taken().find(|(seat, occupant)| {
            occupant.bot().is_some()
                && self.has_vote(*seat, offer.what)
                && !offer.seats.contains(seat)
        })?;
        match offer.what {
            OfferKind::Draw => self.decline(seat, context).ok(),
            what => self.offer(seat, what, None, context).ok(),
        }
    }
}
