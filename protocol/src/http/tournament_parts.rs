//! A tournament in parts that change separately, so that a follower is sent only those that it lacks.

use serde::{Deserialize, Serialize};

use super::{
    GamePairing, GameResult, Person, Placing, Standing, Tournament, TournamentGame,
    TournamentRound, TournamentSummary,
};

/// A tournament in parts. A part is null if the request's `have` shows that the caller has it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct TournamentParts {
    /// The tournament's summary.
    pub summary: TournamentSummary,
    /// Every entrant, the best first.
    pub standings: Vec<Placing>,
    /// The entrants, a few to each part. Joined, the parts are a list by entrant number.
    pub people: Vec<Option<Vec<Person>>>,
    /// Each round's pairing.
    pub pairings: Vec<Option<RoundPairing>>,
    /// Each round's results, in the order of its pairing's games.
    pub results: Vec<Option<Vec<GameResult>>>,
    /// The `have` parameter for the next request. It names every part, sent or not.
    pub have: String,
}

/// Who plays whom in one round.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct RoundPairing {
    /// The number of the entrant who has no opponent.
    pub bye_entrant: Option<usize>,
    /// The round's games.
    pub games: Vec<GamePairing>,
}

impl TournamentParts {
    /// The `have` parameter of a first request.
    pub const HAVE_NONE: &str = "none";

    /// Takes the parts that were left out from `earlier`, whose `have` the request gave.
    pub fn fill_from(&mut self, earlier: Self) {
        fn fill<T>(parts: &mut [Option<T>], earlier: Vec<Option<T>>) {
            for (part, earlier) in parts.iter_mut().zip(earlier) {
                *part = part.take().or(earlier);
            }
        }
        fill(&mut self.people, earlier.people);
        fill(&mut self.pairings, earlier.pairings);
        fill(&mut self.results, earlier.results);
    }

    /// Joins the parts into the whole tournament. Returns `None` if one is missing.
    pub fn join(&self) -> Option<Tournament> {
        let people = self.people.iter().map(Option::as_deref).collect::<Option<Vec<_>>>()?.concat();
        let player = |entrant: usize| people.get(entrant)?.player.clone();
        let standing = |&placing: &Placing| {
            Some(Standing { person: people.get(placing.entrant)?.clone(), placing })
        };
        let game = |(&pairing, &result): (&GamePairing, &GameResult)| TournamentGame {
            pairing,
            players: pairing.entrants.map(player),
            result,
        };
        let round = |(pairing, results): (&Option<_>, &Option<Vec<_>>)| {
            let RoundPairing { bye_entrant, games } = pairing.as_ref()?;
            let games = games.iter().zip(results.as_ref()?).map(game).collect();
            Some(TournamentRound {
                bye: bye_entrant.and_then(player),
                bye_entrant: *bye_entrant,
                games,
            })
        };
        Some(Tournament {
            summary: self.summary.clone(),
            standings: self.standings.iter().map(standing).collect::<Option<_>>()?,
            rounds: self.pairings.iter().zip(&self.results).map(round).collect::<Option<_>>()?,
        })
    }
}
