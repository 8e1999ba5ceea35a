//! How a tournament's games get their results: from their rooms, or from the organiser.

use std::sync::Arc;

use inarow_protocol::http::TournamentState;
use inarow_protocol::{GameId, Phase, Refusal, RetireReason, Seat};

use super::{DRAW, GameProgress, PairedGame, Status, Tournament, WIN};
use crate::league::refusals::not_found;
use crate::table::{Outcome, Ruling};

/// An entrant who misses this many games in a row is withdrawn.
const MAX_ABSENCES: u8 = 2;
const SEATS: [Seat; 2] = [Seat(1), Seat(2)];

impl Tournament {
    /// Finds `game` in the current round. Returns `None` if the game or the tournament has ended.
    pub(super) fn running_game(&mut self, game: GameId) -> Option<&mut PairedGame> {
        let round = self.rounds.last_mut().filter(|_| self.state == TournamentState::Running)?;
        let mut games = Arc::make_mut(round).games.iter_mut();
        games.find(|paired| paired.has_id(game)).filter(|paired| paired.points().is_none())
    }

    /// Marks a game's room as open for its players to join. Called when the game is registered in the ledger.
    pub(crate) fn mark_room_open(&mut self, game: GameId) {
        if let Some(paired) = self.running_game(game) {
            paired.progress = GameProgress::Open;
            self.forfeit_games_of_removed();
            if self.rounds.last().is_some_and(|round| round.is_visible()) {
                self.note_change();
            }
        }
    }

    /// Whether `seat` missed the game, by going out of it without having finished a turn.
    fn has_missed(&self, seat: Seat, outcome: &Outcome) -> bool {
        let counts = |reason| !self.is_legacy() || reason == RetireReason::Abandoned;
        outcome.retirement(seat).is_some_and(counts) && outcome.unplayed.contains(&seat)
    }

    pub(crate) fn record_result(&mut self, game: GameId, outcome: &Outcome) {
        // The break after a game that the organiser decided begins when the game has ended in its room.
        if self.forget_ruling(game) {
            self.last_activity = self.last_activity.max(outcome.steady_end());
            return self.note_change();
        }
        let points = SEATS.map(|seat| match outcome.status.phase {
            Phase::Won { winner, .. }
                if outcome.side_of(seat, &self.spec.settings.rules) == Some(winner) =>
            {
                WIN
            }
            Phase::Drawn { .. } if !outcome.is_aborted() => DRAW,
            _ => 0,
        });
        let missed = SEATS.map(|seat| self.has_missed(seat, outcome));
        let Some(paired) = self.running_game(game) else { return };
        paired.progress = GameProgress::Ended(points);
        paired.was_forfeited = missed.contains(&true);
        for (has_missed, index) in missed.into_iter().zip(paired.entrants) {
            let entrant = &mut self.entrants[index];
            entrant.absences = if has_missed { entrant.absences + 1 } else { 0 };
            if entrant.absences >= MAX_ABSENCES && entrant.is_active() {
                entrant.status = Status::Absent;
            }
        }
        self.last_activity = self.last_activity.max(outcome.steady_end());
        self.note_change();
    }

    /// Notes that a game has ended in its room. Returns whether the organiser had already decided the game.
    pub(super) fn forget_ruling(&mut self, game: GameId) -> bool {
        self.rulings.extract_if(.., |(game_room, _)| game_room.game == game).count() > 0
    }

    /// Sets a game's points for the organiser. The game then counts as played, unless a forfeit is only confirmed.
    pub(super) fn correct(&mut self, game: GameId, points: [u32; 2]) -> Result<bool, Refusal> {
        let is_running = self.state == TournamentState::Running;
        let last_round = self.rounds.len().saturating_sub(1);
        let found = self.rounds.iter().enumerate().find_map(|(round, pairing)| {
            let board = pairing.games.iter().position(|paired| paired.has_id(game))?;
            pairing.is_visible().then_some((round, board))
        });
        let (round, board) = found.ok_or_else(|| not_found("game in this tournament"))?;
        let paired = &mut Arc::make_mut(&mut self.rounds[round]).games[board];
        let before = paired.points();
        if paired.was_corrected && before == Some(points) {
            return Ok(false);
        }
        // A finished tournament of release 0.2.0 can lack the result of a game that has ended.
        if before.is_none() && is_running {
            self.rulings.extend(paired.game_room.map(|game_room| (game_room, Ruling::Abort)));
        }
        paired.progress = GameProgress::Ended(points);
        paired.was_corrected = true;
        paired.was_forfeited &= before == Some(points);
        // Neither player has missed their latest game after all.
        if is_running && round == last_round && !paired.was_forfeited {
            paired.entrants.into_iter().for_each(|index| self.entrants[index].excuse_absence());
        }
        self.revision += 1;
        Ok(true)
    }

    /// Ends each running game of an entrant who has been removed, as a win for the opponent.
    pub(super) fn forfeit_games_of_removed(&mut self) {
        let is_legacy = self.is_legacy();
        let Some(round) = self.rounds.last_mut().filter(|_| !is_legacy) else { return };
        let games = Arc::make_mut(round).games.iter_mut();
        for paired in games.filter(|paired| paired.progress == GameProgress::Open) {
            let removed = paired.entrants.map(|it| self.entrants[it].status == Status::Removed);
            let ruling = match removed {
                [false, false] => continue,
                [true, false] => Ruling::Forfeit(SEATS[0]),
                [false, true] => Ruling::Forfeit(SEATS[1]),
                [true, true] => Ruling::Abort,
            };
            paired.progress = GameProgress::Ended(removed.map(|is| if is { 0 } else { WIN }));
            paired.was_forfeited = true;
            self.rulings.extend(paired.game_room.map(|game_room| (game_room, ruling)));
        }
    }
}
