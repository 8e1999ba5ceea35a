//! Computes each entrant's points and tiebreak.

use super::{DRAW, PairedGame, Pairing, Tournament, WIN};

/// An ended game, as one of its two players sees it.
struct GameResult {
    own: usize,
    opponent: usize,
    /// The player's score, in half points.
    scored: u32,
    is_forfeit: bool,
}

impl Tournament {
    pub(crate) fn visible_rounds(&self) -> impl Iterator<Item = &Pairing> {
        self.rounds.iter().map(|round| &**round).filter(|round| round.is_visible())
    }

    fn visible_games(&self) -> impl Iterator<Item = &PairedGame> {
        self.visible_rounds().flat_map(|round| &round.games)
    }

    /// For each entrant, whether their games count for nobody, because they left a round robin having played
    /// under half of them.
    pub(super) fn annulled_entrants(&self) -> Vec<bool> {
        let mut played = vec![0; self.entrants.len()];
        let games = self.visible_games().filter(|it| it.points().is_some() && !it.is_forfeit());
        games.flat_map(|paired| paired.entrants).for_each(|index| played[index] += 1);
        let scheduled = self.entrants.len().saturating_sub(1) * self.games_per_pairing();
        let applies = !self.is_swiss() && !self.is_legacy();
        let entrants = self.entrants.iter().zip(played);
        entrants.map(|(it, played)| applies && it.has_left() && 2 * played < scheduled).collect()
    }

    /// Yields each ended game that counts twice, once for each player.
    fn results(&self) -> impl Iterator<Item = GameResult> {
        let annulled = self.annulled_entrants();
        let games =
            self.visible_games().filter(move |it| !it.entrants.iter().any(|n| annulled[*n]));
        games.filter_map(|paired| Some((paired, paired.points()?))).flat_map(|(paired, points)| {
            [0, 1].map(|seat| GameResult {
                own: paired.entrants[seat],
                opponent: paired.entrants[1 - seat],
                scored: points[seat],
                is_forfeit: paired.is_forfeit(),
            })
        })
    }

    /// Each entrant's score, in half points.
    pub(super) fn points(&self) -> Vec<u32> {
        let mut points = vec![0; self.entrants.len()];
        self.results().for_each(|result| points[result.own] += result.scored);
        let byes = self.visible_rounds().filter_map(|round| round.bye).filter(|_| self.is_swiss());
        byes.for_each(|index| points[index] += WIN);
        points
    }

    /// For each entrant, the number of the last round in which they had a room or the bye, or 0 if there is none.
    pub(super) fn last_rounds(&self) -> Vec<usize> {
        let mut last_rounds = vec![0; self.entrants.len()];
        for (number, round) in (1..).zip(self.visible_rounds()) {
            let games = round.games.iter().filter(|paired| paired.game_room.is_some());
            for index in games.flat_map(|paired| paired.entrants).chain(round.bye) {
                last_rounds[index] = number;
            }
        }
        last_rounds
    }

    /// Returns each entrant's tiebreak, in quarter points.
    pub(super) fn tiebreaks(&self, points: &[u32]) -> Vec<u32> {
        if self.is_swiss() && !self.is_legacy() {
            return self.buchholz(points).into_iter().map(|halves| 2 * halves).collect();
        }
        // A round robin weights each opponent's score by the game's result (Sonneborn-Berger). A Swiss of
        // release 0.2.0 sums the opponents' scores.
        let mut tiebreaks = vec![0; points.len()];
        for GameResult { own, opponent, scored, .. } in self.results() {
            tiebreaks[own] += points[opponent] * if self.is_swiss() { WIN } else { scored };
        }
        tiebreaks
    }

    /// Returns each entrant's Buchholz score by FIDE's rules of March 2026, in half points.
    fn buchholz(&self, points: &[u32]) -> Vec<u32> {
        let rounds = self.visible_rounds().count() as u32;
        let last_rounds = self.last_rounds();
        // For the opponents' sake, each round after an entrant has left counts as a draw.
        let adjusted = |index: usize| match self.entrants[index].has_left() {
            true => points[index] + DRAW * (rounds - last_rounds[index] as u32),
            false => points[index],
        };
        let mut rounds_without_game = vec![rounds; points.len()];
        for index in self.visible_games().flat_map(|paired| paired.entrants) {
            rounds_without_game[index] -= 1;
        }
        let without_opponent = |(own, count): (&u32, u32)| count * (*own).min(DRAW * rounds);
        let mut sums = Vec::from_iter(points.iter().zip(rounds_without_game).map(without_opponent));
        for GameResult { own, opponent, is_forfeit, .. } in self.results() {
            let theirs = adjusted(opponent);
            sums[own] += if is_forfeit { theirs.min(points[own]) } else { theirs };
        }
        sums
    }
}
