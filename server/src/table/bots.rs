//! Decides when a bot moves, how long it may think, how it answers offers, and when it abandons a game.

use std::time::Duration;

use inarow_protocol::{
    BotLevel, Cell, Event, OfferKind, Request, RetireReason, Seat, Seq, Side, Turns,
};

use super::timer::Timer;
use super::{Context, Table};

/// The longest that a bot thinks in one turn, so that its move arrives within a second.
const MAX_THINKING: Duration = Duration::from_millis(700);
/// The clock time that a bot does not spend on thinking, to allow for overheads such as storing its moves.
const CLOCK_RESERVE: Duration = Duration::from_secs(1);
/// A bot budgets its remaining clock time as if it had this many turns left.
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
    /// Builds the request that a client would send for this play. `seen` is the last event that the bot saw.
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

/// The move or side that a bot has chosen. `seen` was the room's last event when the bot began to think.
#[derive(Clone, Copy)]
pub(crate) struct BotMove {
    pub(crate) seat: Seat,
    pub(crate) seen: Seq,
    /// `None` if the bot failed to find an empty cell on this attempt.
    pub(crate) play: Option<Play>,
}

impl BotMove {
    pub(super) fn request(self) -> Option<Request> {
        Some(self.play?.request(self.seen))
    }
}

/// How long a bot may think, given the milliseconds left on its `clock` and in the turn's time `limit`.
pub(super) fn thinking_time(clock: Option<u64>, limit: Option<u64>) -> Duration {
    let [clock, limit] = [clock, limit].map(|ms| ms.map_or(Duration::MAX, Duration::from_millis));
    MAX_THINKING.min(clock.saturating_sub(CLOCK_RESERVE) / EXPECTED_TURNS).min(limit / 2)
}

/// Builds the `seated` event for a bot. Without a `name`, the bot is named after its level.
pub(super) fn seat_bot(seat: Seat, name: Option<String>, level: BotLevel) -> Event {
    let default_name = match level {
        BotLevel::Easy => "Easy bot",
        BotLevel::Medium => "Medium bot",
        _ => "Hard bot",
    };
    let name = name.unwrap_or_else(|| default_name.into());
    Event::Seated { seat, name, bot: Some(level), player: None, program: false }
}

impl Table {
    pub(super) fn is_bot(&self, seat: Seat) -> bool {
        self.seats.get(seat).is_some_and(|occupant| occupant.bot().is_some())
    }

    pub(crate) fn has_bots(&self) -> bool {
        self.seats.taken().any(|(_, occupant)| occupant.bot().is_some())
    }

    /// The bot that this node should run next: of the bots that have to move, the one that has waited longest.
    pub(crate) fn bot_turn(&self, context: &Context<'_>) -> Option<BotTurn> {
        let last_moved = |seat| self.seats.get(seat).map(|bot| bot.last_moved);
        let (seat, level) = self.bots_to_move().min_by_key(|&(seat, _)| last_moved(seat))?;
        // Bots run on the first online person's node. If nobody is online in a hosted game, any node runs them.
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

    /// Whether the bot in `seat` still has to move, and a move that it chose as of event `seen` is not stale.
    pub(crate) fn awaits_bot(&self, seat: Seat, seen: Seq) -> bool {
        self.bots_to_move().any(|(bot, _)| bot == seat)
            && self.check_move_seen(seat, Some(seen)).is_ok()
    }

    /// The bots that have to move. Unless the room is hosted, bots pause while no person is online. When
    /// turns are free (unordered), each bot places one mark for every mark that a person places.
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

    /// Makes a bot forfeit a game that every person has left, so that the game ends and frees its seats.
    pub(super) fn abandoned_bot(&self, context: &Context<'_>) -> Option<Event> {
        let strict = self.rules().turns() == Turns::Strict;
        let mut people = self.seats.taken().filter(|(_, occupant)| occupant.bot().is_none());
        if people.any(|(seat, _)| strict || !self.is_out(seat)) {
            return None;
        }
        let (seat, _) = self.seats.taken().find(|(seat, _)| !self.is_out(*seat))?;
        self.retire(seat, RetireReason::Abandoned, context).ok()
    }

    /// A bot's answer to the open offer. Bots decline draws, and accept undos and rematches.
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
