//! Lets a tournament continue when some of its ledger entries are damaged.

use inarow_protocol::GameId;
use inarow_protocol::http::TournamentState;

use super::{Action, Entrant, GameProgress, Newcomers, Pairing, Tournament};

impl Tournament {
    /// Whether `game` is an unfinished game of the tournament's current round.
    pub(crate) fn is_waiting_for(&mut self, game: GameId) -> bool {
        self.running_game(game).is_some()
    }

    /// Ends a game whose record is damaged, with no points for either player.
    pub(crate) fn skip_damaged_result(&mut self, game: GameId) {
        if let Some(paired) = self.running_game(game) {
            paired.progress = GameProgress::Ended([0, 0]);
            self.bump_version();
        }
    }

    /// Adds an empty round in place of a round whose stored pairing is damaged.
    pub(crate) fn skip_damaged_round(&mut self, index: usize) {
        let pairing = Pairing::default();
        let _ =
            self.apply(&Action::Pair { index, pairing, at: self.last_activity, newcomers: None });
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
