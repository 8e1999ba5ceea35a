//! A room's state and rules, with no I/O, no clock and no randomness.
//!
//! A [`Table`] is a fold of its room's log: [`Table::apply`] changes it, and looks at nothing but the
//! event. So equal logs give equal tables, on every node. Only an erasure changes what is in the past.
//!
//! Whatever else a decision depends on, such as the time, comes in a [`Context`]. The [`Planner`]
//! puts commands to the table in that context, and gives the events to store.

mod absence;
mod apply;
mod bots;
mod clock;
mod context;
mod decide;
mod delays;
mod draft;
mod due;
mod entrance;
mod erasure;
mod hosting;
mod lineup;
mod offer;
mod opening;
mod plain_move;
mod plan;
mod record;
mod seats;
mod stamp;
pub(crate) mod stored;
#[cfg(test)]
mod tests;
mod timer;
mod view;

use std::collections::VecDeque;
use std::sync::Arc;

use inarow_engine::Game;
use inarow_protocol::{
    ChatLine, ErrorCode, GameId, Offer, Phase, PlayerId, Refusal, Rules, Seat, Seq, Why,
};

pub(crate) use self::bots::{BotMove, BotTurn, Play};
use self::clock::Clocks;
pub(crate) use self::context::{Context, Policy, Surroundings};
pub(crate) use self::delays::Delays;
pub(crate) use self::draft::Draft;
pub(crate) use self::entrance::{Applicant, Entrance, banned};
pub(crate) use self::erasure::{ERASED_NAME, Redactor};
pub(crate) use self::hosting::{Hosting, Invitee};
use self::lineup::Lineup;
pub(crate) use self::opening::playable_rules;
pub(crate) use self::plan::{Allowance, Command, Plan, Planner, Step};
pub(crate) use self::record::{Beginning, Outcome};
pub(crate) use self::seats::{Account, SeatSet};
use self::seats::{Presence, Seats};
use self::stored::NodeId;
use crate::base::time::Moment;

/// What is settled when a room is opened.
#[derive(Clone, Debug)]
pub(crate) struct Setup {
    pub(crate) rules: Rules,
    pub(crate) public: bool,
    pub(crate) matching: bool,
    pub(crate) hosting: Option<Arc<Hosting>>,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Table {
    public: bool,
    matching: bool,
    hosting: Option<Arc<Hosting>>,
    /// The seats whose players missed a hosted game's start, and have yet to go out.
    no_shows: SeatSet,
    /// The number and time of the last event.
    seq: Seq,
    at: Moment,
    seats: Seats,
    /// The latest game's number; 0 before the first.
    number: u32,
    game_id: Option<GameId>,
    /// The id that the game had before an undo reopened it.
    replaces: Option<GameId>,
    /// When that game started; before the first, when the room was opened.
    started_at: Moment,
    lineup: Lineup,
    game: Game,
    /// The game's phase, or an ending that the engine does not know of: agreed, aborted, at a limit, or
    /// for want of a cell that renju allows.
    phase: Phase,
    clocks: Option<Box<Clocks>>,
    offer: Option<Offer>,
    /// Whether the game was ended by something other than a mark, which makes its result final.
    ended_off_the_board: bool,
    /// Whether the seats have changed since the game ended, which makes its result final.
    reseated: bool,
    changed: Changes,
    /// Each line with its author.
    chat: VecDeque<(ChatLine, Account)>,
    /// Whether someone who had said who they are has left their seat.
    has_lost_player: bool,
    redacted_through: Seq,
}

/// The last events that make a request with an earlier `seen` stale.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
struct Changes {
    /// An undo or a start.
    rewound: Seq,
    /// Any change to the board, or the closing of an offer.
    board_or_offer: Seq,
}

fn not_allowed(why: Why, message: impl Into<String>) -> Refusal {
    Refusal::new(ErrorCode::NotAllowed, message).because(why)
}

impl Table {
    /// A table with no events yet. Its `created` is the first thing due.
    pub(crate) fn new(setup: Setup) -> Self {
        Self {
            public: setup.public,
            matching: setup.matching,
            game_id: setup.hosting.as_ref().map(|hosting| hosting.game_id),
            replaces: None,
            hosting: setup.hosting,
            no_shows: SeatSet::default(),
            seq: Seq(0),
            at: Moment::default(),
            seats: Seats::new(setup.rules.players()),
            number: 0,
            started_at: Moment::default(),
            lineup: Lineup::default(),
            game: Game::new(setup.rules),
            phase: Phase::Waiting,
            clocks: None,
            offer: None,
            ended_off_the_board: false,
            reseated: false,
            changed: Changes::default(),
            chat: VecDeque::new(),
            has_lost_player: false,
            redacted_through: Seq(0),
        }
    }

    pub(crate) fn seq(&self) -> Seq {
        self.seq
    }

    /// The time of the last event. No later event may have an earlier steady time.
    pub(crate) fn at(&self) -> Moment {
        self.at
    }

    pub(crate) fn game(&self) -> &Game {
        &self.game
    }

    pub(crate) fn rules(&self) -> &Rules {
        self.game.rules()
    }

    pub(crate) fn has_started(&self) -> bool {
        self.number > 0
    }

    /// Whether `match` opened this room and is still filling it.
    fn is_matching(&self) -> bool {
        self.matching && !self.has_started()
    }

    /// Whether a game with clocks has started.
    pub(crate) fn has_clocks(&self) -> bool {
        self.clocks.is_some()
    }

    /// Whether anything can come due in this room by time alone.
    pub(crate) fn has_deadlines(&self) -> bool {
        self.has_clocks() || (self.is_hosted() && !self.has_started())
    }

    /// Whether a game starts only when everyone is online.
    fn waits_for_all(&self) -> bool {
        self.rules().wait_for_all() || self.is_hosted()
    }

    pub(crate) fn player_in(&self, seat: Seat) -> Option<&PlayerId> {
        self.seats.get(seat)?.player()
    }

    fn is_history_full(&self, context: &Context<'_>) -> bool {
        self.seq.0 >= context.policy.max_events
    }

    fn check_history(&self, context: &Context<'_>) -> Result<(), Refusal> {
        if self.is_history_full(context) {
            let message = "this room's history is full; open another";
            return Err(Refusal::new(ErrorCode::Limit, message).because(Why::HistoryFull));
        }
        Ok(())
    }

    /// Whether the log says that some player is connected to `node`.
    pub(crate) fn has_player_at(&self, node: Option<NodeId>) -> bool {
        let mut presences = self.seats.taken().filter_map(|(_, occupant)| occupant.presence());
        presences.any(|presence| presence.is_online_at(node))
    }

    /// The nodes of a cluster at which the log has players online.
    pub(crate) fn nodes_of_players(&self) -> impl Iterator<Item = NodeId> {
        self.seats.taken().filter_map(|(_, occupant)| match occupant.presence()? {
            Presence::Online { node, .. } => node,
            Presence::Offline { .. } => None,
        })
    }

    /// Whether an away grace is running, or the clock of a player who is not connected to `node`.
    pub(crate) fn times_anyone_not_at(&self, node: Option<NodeId>) -> bool {
        self.seats.anyone_offline() || (self.is_clock_running() && !self.is_mover_at(node))
    }

    /// About how much memory the table takes.
    pub(crate) fn weight(&self) -> usize {
        let chat = self.chat.iter().map(|entry @ (line, _)| {
            size_of_val(entry) + line.text.len() + line.author.as_ref().map_or(0, String::len)
        });
        size_of::<Self>()
            + self.game.heap_bytes()
            + self.seats.weight()
            + self.lineup.weight()
            + chat.sum::<usize>()
    }
}
