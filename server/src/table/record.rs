//! What the archive needs to know about a game: its players and rules, and how it ended.

use inarow_protocol::{
    DrawReason, GameId, LineupEntry, Mark, Phase, RetireReason, RoomEvent, Rules, Seat, Side,
    Status, Timestamp, TournamentId,
};
use serde::{Deserialize, Serialize};

use super::lineup::Lineup;
use super::opening::chosen_sides;
use super::seats::{Account, index};
use super::{Context, Table};
use crate::base::time::Moment;

/// A game with more marks than this is archived without its moves.
pub(crate) const MAX_RECORDED_MARKS: usize = 10_000;

/// What the archive is told about a game that is about to start, or to be reopened by an undo.
#[derive(Clone, Debug)]
pub(crate) struct GameDetails {
    pub(crate) id: Option<GameId>,
    pub(crate) rules: Rules,
    pub(crate) players: Vec<LineupEntry>,
    pub(crate) accounts: Vec<Account>,
    /// If an undo reopened an ended game, the id under which that game was archived.
    pub(crate) replaces: Option<GameId>,
    pub(crate) is_hosted: bool,
    /// Whether matchmaking opened the game's room.
    pub(crate) is_matched: bool,
    pub(crate) public: bool,
    pub(crate) tag: Option<String>,
    pub(crate) tournament: Option<TournamentId>,
}

/// How a game ended, and its moves, as stored in the archive.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Outcome {
    pub(crate) status: Status,
    /// For each seat, why it dropped out of the game (for example by resigning), if it did.
    pub(crate) retired: Vec<Option<RetireReason>>,
    /// The seats that never finished a turn.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(crate) unplayed: Vec<Seat>,
    /// Each seat's side, if the sides were chosen during an opening.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) sides: Option<Vec<Side>>,
    /// The side that was to move first. `None` if the room was deleted before the game was archived.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) black: Option<Side>,
    pub(crate) moves: Option<Vec<Mark>>,
    pub(crate) move_count: usize,
    /// When the game started and ended, in wall-clock time.
    pub(crate) started_at: Timestamp,
    pub(crate) ended_at: Timestamp,
    /// When the game ended in steady (monotonic) time, if that differs from `ended_at`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) steady_ended_at: Option<Timestamp>,
}

impl Outcome {
    /// When the game ended, in steady (monotonic) time.
    pub(crate) fn steady_end(&self) -> Timestamp {
        self.steady_ended_at.unwrap_or(self.ended_at)
    }

    pub(crate) fn side_of(&self, seat: Seat, rules: &Rules) -> Option<Side> {
        self.sides.as_ref().map_or(rules.side_of(seat), |sides| sides.get(index(seat)).copied())
    }

    /// Why `seat` dropped out of the game (for example by resigning), or `None` if it did not.
    pub(crate) fn retirement(&self, seat: Seat) -> Option<RetireReason> {
        *self.retired.get(index(seat))?
    }

    pub(crate) fn is_aborted(&self) -> bool {
        self.status.phase == Phase::Drawn { reason: DrawReason::Aborted }
    }
}

impl Table {
    /// The latest game's id in the archive, or `None` if the game is not to be archived.
    pub(crate) fn game_id(&self) -> Option<GameId> {
        self.game_id
    }

    /// The id of the latest game, if it is to be archived and has not ended.
    pub(crate) fn unfinished_game_id(&self) -> Option<GameId> {
        self.game_id.filter(|_| !self.phase.is_over())
    }

    pub(crate) fn game_number(&self) -> u32 {
        self.game_number
    }

    /// The archive id for the next game, or `None` if the game will not be archived. A game is archived
    /// if it is hosted, or if it has a signed-in player and no bot.
    pub(super) fn next_game_id(&self, context: &Context<'_>) -> Option<GameId> {
        if self.is_hosted() {
            return self.game_id;
        }
        let has_player = self.seats.taken().any(|(_, occupant)| occupant.player().is_some());
        (has_player && !self.has_bots()).then(|| context.environment.new_game_id())
    }

    /// Describes the latest game for the archive. In a hosted room, this works before the game starts too.
    pub(crate) fn game_details(&self) -> GameDetails {
        let invited = (!self.has_started()).then(|| Lineup::of(&self.seats)).flatten();
        let lineup = invited.as_ref().unwrap_or(&self.lineup);
        GameDetails {
            id: self.game_id,
            rules: self.rules().clone(),
            players: lineup.entries(&self.game),
            accounts: lineup.accounts(),
            replaces: self.replaces,
            is_hosted: self.is_hosted(),
            is_matched: self.matching,
            public: self.public,
            tag: self.hosting.as_ref().and_then(|hosting| hosting.tag.clone()),
            tournament: self.tournament(),
        }
    }

    /// The game's outcome, if `event` ended the game. Call this just after applying `event`.
    pub(crate) fn outcome(&self, event: &RoomEvent) -> Option<Outcome> {
        let status = event.event.status().filter(|status| status.phase.is_over())?;
        Some(self.outcome_as(status.clone(), self.at))
    }

    /// The outcome of the latest game, if it were to end with `status`.
    pub(crate) fn outcome_as(&self, status: Status, ended_at: Moment) -> Outcome {
        let move_count = self.game.mark_count();
        Outcome {
            status,
            retired: self.lineup.entries(&self.game).iter().map(|entry| entry.retired).collect(),
            unplayed: self.lineup.unplayed(),
            sides: chosen_sides(&self.game),
            black: Some(self.game.black()),
            moves: (move_count <= MAX_RECORDED_MARKS).then(|| self.game.marks().collect()),
            move_count,
            started_at: self.started_at.date,
            ended_at: ended_at.date,
            steady_ended_at: ended_at.steady_if_different(),
        }
    }
}
