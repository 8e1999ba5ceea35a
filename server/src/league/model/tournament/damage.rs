//! Lets a tournament continue when some of its ledger entries are damaged.

use inarow_protocol::GameId;
use inarow_protocol::http::TournamentState;

use super::{Action, Entrant, GameProgress, Newcomers, Pairing, Tournament};

impl Tournament {
    /// Whether the tournament is waiting for `game` to end.
    pub(crate) fn is_waiting_for(&mut self, game: GameId) -> bool {
        self.running_game(game).is_some() || self.rulings.iter().any(|(it, _)| it.game == game)
    }

    /// Ends a game whose record is damaged, with no points for either player.
    pub(crate) fn skip_damaged_result(&mut self, game: GameId) {
        if self.forget_ruling(game) {
            self.note_change();
        } else if let Some(paired) = self.running_game(game) {
            paired.progress = GameProgress::Ended([0, 0]);
            self.note_change();
        }
    }

    /// Adds an empty round in place of a round whose stored pairing is damaged.
    pub(crate) fn skip_damaged_round(&mut self, index: usize, revision: u32) {
        let (pairing, at) = (Pairing::default(), self.last_activity);
        let _ = self.apply(&Action::Pair { index, pairing, at, newcomers: None, revision });
    }

    /// Repairs what a new pairing reveals about the organiser's changes, in case one of them was damaged.
    pub(super) fn reconcile_changes(&mut self, revision: u32) {
        self.revision = revision;
        self.is_paused = false;
    }

    /// Repairs the entrant list from the pairing of round `index`, in case an earlier ledger entry was damaged.
    /// Returns whether every entrant index in the pairing is valid afterwards.
    pub(super) fn reconcile_entrants(
        &mut self,
        pairing: &Pairing,
        newcomers: Option<&Newcomers>,
        index: usize,
    ) -> bool {
        if index != self.rounds.len() {
            return true;
        }
        self.state = TournamentState::Running;
        if let Some(Newcomers { first, members }) = newcomers {
            if *first > self.entrants.len() {
                return false;
            }
            let mut others = self.entrants.split_off(*first);
            for member in members {
                let known = others.iter().position(|it| it.member.digest == member.digest);
                self.entrants
                    .push(known.map_or_else(|| Entrant::new(member), |at| others.remove(at)));
            }
            self.listed_entrants = self.entrants.len();
            // In a Swiss, keep entrants missing from the pairing, who may have entered while it was computed.
            if self.is_swiss() {
                self.entrants.extend(others);
            }
        }
        pairing.entrants().all(|number| number < self.entrants.len())
    }
}
