//! A room's state and rules, with no I/O, no clock and no randomness.
//!
//! A [`Table`] is a room's state, built by applying the room's events in order. [`Table::apply`] reads only the
//! event, so equal logs produce equal tables on every node. Only erasing a player's data alters past events.
//!
//! Whatever else a decision depends on, such as the time, is passed in a [`Context`]. The [`Planner`]
//! decides a batch of actions in that context, and returns the events to store.

mod absence;
mod apply;
mod bots;
mod challenge;
pub(crate) mod chat;
mod clock;
mod clock_reading;
mod context;
mod decide;
mod delays;
mod draft;
mod due;
mod erasure;
mod hosting;
mod joining;
mod lineup;
mod notifications;
mod offer;
mod opening;
mod plan;
mod record;
mod renaming;
mod reservation;
mod ruling;
mod seats;
mod status;
pub(crate) mod stored;
#[cfg(test)]
mod tests;
mod timer;
mod view;

use std::collections::VecDeque;
use std::sync::Arc;

use inarow_engine::Game;
use inarow_protocol::{
    ErrorCode, Event, GameId, Offer, Phase, PlayerId, Refusal, RoomEvent, Rules, Seat, Seq,
    Timestamp, Why,
};

pub(crate) use self::apply::InvalidEvent;
pub(crate) use self::bots::{BotMove, BotTurn, Play};
pub(crate) use self::challenge::{ChallengeSeats, Challenged, SENDER};
use self::chat::ChatEntry;
use self::clock::Clocks;
pub(crate) use self::context::{Context, Environment, Policy};
pub(crate) use self::decide::refuse_move;
pub(crate) use self::delays::Delays;
pub(crate) use self::draft::Draft;
pub(crate) use self::erasure::{ERASED_NAME, Redactor};
pub(crate) use self::hosting::{Hosting, Invitee};
pub(crate) use self::joining::{JoinKind, SeatRequest, banned, default_name, is_default_name};
use self::lineup::Lineup;
pub(crate) use self::opening::playable_rules;
pub(crate) use self::plan::{Action, Effect, Plan, Planner, SeatRates};
pub(crate) use self::record::{GameDetails, MAX_RECORDED_MARKS, Outcome};
pub(crate) use self::renaming::NewNames;
pub(crate) use self::ruling::Ruling;
pub(crate) use self::seats::{Account, SeatSet};
use self::seats::{Presence, Seats};
use self::stored::{NodeId, Private, StoredEvent};
use crate::base::time::Moment;

/// The settings that a room is opened with, which never change.
#[derive(Clone, Debug)]
pub(crate) struct Setup {
    pub(crate) rules: Rules,
    pub(crate) public: bool,
    /// Whether the room was opened by matchmaking (a `match` request).
    pub(crate) matching: bool,
    /// Whether the lobby lists the room while matchmaking fills it. The room's chat is then for its players only.
    pub(crate) seek: bool,
    pub(crate) hosting: Option<Arc<Hosting>>,
}

/// The state of one room: its seats, game, clocks, open offer and chat.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Table {
    public: bool,
    matching: bool,
    seek: bool,
    hosting: Option<Arc<Hosting>>,
    /// The seats whose players were offline at a hosted game's deadline, and may yet have to forfeit.
    no_shows: SeatSet,
    challenge: ChallengeSeats,
    /// The sequence number of the room's last event.
    seq: Seq,
    /// When the room's last event happened.
    at: Moment,
    seats: Seats,
    /// The latest game's number; 0 before the first.
    game_number: u32,
    game_id: Option<GameId>,
    /// The game's previous id, if an undo reopened the game after it had ended.
    replaces: Option<GameId>,
    /// When the latest game started. Until the first game starts, this is when the room was opened.
    started_at: Moment,
    lineup: Lineup,
    game: Game,
    /// The engine's phase, unless the game ended in a way that the engine does not track: by agreement,
    /// by being aborted, at a server limit, or because renju forbids every empty cell.
    phase: Phase,
    /// The number and steady time of the event that last changed which seat is to move.
    turn_began: (Seq, Timestamp),
    clocks: Option<Box<Clocks>>,
    offer: Option<Offer>,
    final_because: Option<FinalBecause>,
    /// Whether the room is about to be deleted. Nobody can then join, play or start a game.
    is_closed: bool,
    /// The last event that undid a move or started a game. A move sent before its client saw this is refused.
    last_rewind: Seq,
    /// The last event that changed the board or closed an offer. An offer made before seeing this is refused.
    last_change: Seq,
    /// The latest chat messages.
    chat: VecDeque<ChatEntry>,
    /// Whether a signed-in player has left a seat. The log then names a player who is no longer in this state.
    has_former_player: bool,
    redacted_through: Seq,
}

/// Why an undo cannot reopen a game that has ended.
#[derive(Clone, Copy, Debug, PartialEq)]
enum FinalBecause {
    NotEndedByMark,
    SeatsChanged,
}

impl Table {
    /// Creates the state of a room with no events. The `created` event is added with the room's first batch.
    pub(crate) fn new(setup: Setup) -> Self {
        Self {
            public: setup.public,
            matching: setup.matching,
            seek: setup.seek,
            game_id: setup.hosting.as_ref().map(|hosting| hosting.game_id),
            replaces: None,
            hosting: setup.hosting,
            no_shows: SeatSet::default(),
            challenge: ChallengeSeats::default(),
            seq: Seq(0),
            at: Moment::default(),
            seats: Seats::new(setup.rules.players()),
            game_number: 0,
            started_at: Moment::default(),
            lineup: Lineup::default(),
            game: Game::new(setup.rules),
            phase: Phase::Waiting,
            turn_began: (Seq(0), Timestamp(0)),
            clocks: None,
            offer: None,
            final_because: None,
            is_closed: false,
            last_rewind: Seq(0),
            last_change: Seq(0),
            chat: VecDeque::new(),
            has_former_player: false,
            redacted_through: Seq(0),
        }
    }

    pub(crate) fn seq(&self) -> Seq {
        self.seq
    }

    /// When the room's last event happened. No later event may have an earlier steady (monotonic) time.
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
        self.game_number > 0
    }

    /// Whether matchmaking opened this room and is still looking for its players.
    fn is_matching(&self) -> bool {
        self.matching && !self.has_started()
    }

    /// Whether matchmaking is filling this room, and a seat is still free.
    pub(crate) fn needs_seekers(&self) -> bool {
        self.is_matching() && self.seats.lowest_free().is_some()
    }

    /// Whether a game with clocks has started.
    pub(crate) fn has_clocks(&self) -> bool {
        self.clocks.is_some()
    }

    /// Whether an event can happen here just because time passes: a time-out, or a hosted game's start.
    pub(crate) fn has_deadlines(&self) -> bool {
        self.has_clocks() || (self.is_hosted() && !self.has_started())
    }

    pub(crate) fn player_in(&self, seat: Seat) -> Option<&PlayerId> {
        self.seats.get(seat)?.player()
    }

    /// Whether the occupant of `seat` has dropped out of the latest game, for example by resigning.
    fn is_out(&self, seat: Seat) -> bool {
        self.lineup.has_retired(seat) && self.seats.get(seat).is_none_or(|it| it.is_in_lineup)
    }

    fn is_history_full(&self, context: &Context<'_>) -> bool {
        self.seq.0 >= context.policy.max_events
    }

    /// Refuses a request if the room's log already holds the maximum number of events.
    fn check_history(&self, context: &Context<'_>) -> Result<(), Refusal> {
        if self.is_history_full(context) {
            let message = "this room's history is full; open another";
            return Err(Refusal::new(ErrorCode::Limit, message).because(Why::HistoryFull));
        }
        Ok(())
    }

    /// Prepares `event` as the room's next event: adds a sequence number, a time and the server-only fields.
    fn next_event(&self, event: Event, context: &Context<'_>) -> StoredEvent {
        let at = Moment { steady: context.now, date: context.environment.date_of(context.now) };
        let mut private = Private {
            steady_at: at.steady_if_different(),
            used_ms: self.used_ms_to_store(&event, context),
            ..Private::default()
        };
        match event {
            Event::Created { .. } => {
                private.matching = self.matching;
                private.seek = self.seek;
                private.hosting = self.hosting.clone();
            }
            Event::Seated { bot: None, .. } | Event::Presence { online: true, .. } => {
                private.node = context.this_node;
            }
            _ => {}
        }
        StoredEvent { public: RoomEvent::new(event, self.seq.next(), at.date), private }
    }

    /// The cluster nodes that the room's online players are connected to, according to the log.
    pub(crate) fn nodes_of_players(&self) -> impl Iterator<Item = NodeId> {
        self.seats.online().filter_map(|(_, presence)| match presence {
            Presence::Online { node, .. } => node,
            Presence::Offline { .. } => None,
        })
    }

    /// Whether a game clock, or a grace period for reconnecting, is running for anyone not connected to `node`.
    pub(crate) fn is_timing_anyone_not_at(&self, node: NodeId) -> bool {
        self.seats.anyone_offline() || (self.is_clock_running() && !self.is_mover_at(Some(node)))
    }

    /// Estimates the table's size in memory.
    pub(crate) fn memory_bytes(&self) -> usize {
        let chat = self.chat.iter().map(|entry @ ChatEntry { line, .. }| {
            size_of_val(entry) + line.text.len() + line.author.as_ref().map_or(0, String::len)
        });
        size_of::<Self>()
            + self.game.heap_bytes()
            + self.seats.memory_bytes()
            + self.lineup.memory_bytes()
            + chat.sum::<usize>()
    }
}
