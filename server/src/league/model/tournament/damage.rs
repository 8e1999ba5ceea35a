//! How a tournament goes on when some of its facts are lost to damage.

use inarow_protocol::GameId;
use inarow_protocol::http::TournamentState;

use super::{Entrant, Newcomers, Pairing, Progress, Step, Tournament};

impl Tournament {
    pub(crate) fn awaits(&mut self, game: GameId) -> bool {
        self.running_board(game).is_some()
    }

    /// A game's record is damaged. It scores for nobody.
    pub(crate) fn note_lost_result(&mut self, game: GameId) {
        if let Some(board) = self.running_board(game) {
            board.progress = Progress::Ended([0, 0]);
            self.note_change();
        }
    }

    /// A round's pairing is damaged. The round then has no games.
    pub(crate) fn note_lost_round(&mut self, index: usize) {
        let (pairing, at) = (Pairing::default(), self.at);
        let _ = self.take(&Step::Pair { index, pairing, at, newcomers: None });
    }

    /// Makes up for any lost step that the pairing of round `index` shows to have been taken. Says whether
    /// all its numbers are then entrants.
    pub(super) fn agree_with(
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
            self.named = self.entrants.len();
            // Someone may have entered a Swiss while it was being paired.
            if self.is_swiss() {
                self.entrants.extend(others);
            }
        }
        pairing.entrants().all(|number| number < self.entrants.len())
    }
}
