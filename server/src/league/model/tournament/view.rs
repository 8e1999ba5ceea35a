//! Computes a tournament's standings, and builds its HTTP response.

use std::cmp::Reverse;

use inarow_protocol::http::{
    self, EntrantStatus, PairingSystem, Standing, TournamentGame, TournamentRound,
    TournamentSettings, TournamentSummary,
};
use inarow_protocol::{GameId, Timestamp};

use super::{PairedGame, Pairing, Status, Summary, System, Tournament, TournamentSpec, WIN};
use crate::league::model::PeopleByAlias;
use crate::table::ERASED_NAME;

fn half_points_to_points(halves: u32) -> f64 {
    f64::from(halves) / f64::from(WIN)
}

impl Summary {
    pub(crate) fn into_response(
        self,
        people: &PeopleByAlias,
        date_of: impl Fn(Timestamp) -> Timestamp,
    ) -> TournamentSummary {
        let TournamentSpec { id, organiser, settings } = self.spec;
        TournamentSummary {
            id,
            name: settings.name.clone(),
            state: self.state,
            version: self.version,
            organiser: organiser.and_then(|member| Some(people.get(&member.alias)?.0.clone())),
            settings: TournamentSettings {
                name: settings.name,
                system: match settings.system {
                    System::Swiss => PairingSystem::Swiss,
                    System::RoundRobin => PairingSystem::RoundRobin,
                },
                rules: settings.rules,
                rounds: settings.rounds,
                games_per_pairing: settings.games_per_pairing,
                start_within_ms: settings.start_within_ms,
                break_ms: settings.break_ms,
                public: settings.public,
            },
            entrant_count: self.entrant_count,
            round_count: self.round_count,
            next_round_at: self.next_round_at.map(date_of),
        }
    }
}

impl Tournament {
    pub(crate) fn summary(&self) -> Summary {
        Summary {
            spec: self.spec.clone(),
            state: self.state,
            version: self.version,
            entrant_count: self.entrants.len(),
            round_count: self.round_count(),
            next_round_at: self.next_round_at(),
        }
    }

    /// Yields the ledger keys under which the organiser's and the entrants' names are stored.
    pub(crate) fn aliases(&self) -> impl Iterator<Item = &str> {
        let entrants = self.entrants.iter().map(|entrant| &entrant.member);
        self.spec.organiser.iter().chain(entrants).map(|member| member.alias.as_str())
    }

    pub(crate) fn visible_rounds(&self) -> impl Iterator<Item = &Pairing> {
        self.rounds.iter().map(|round| &**round).filter(|round| round.is_visible())
    }

    fn visible_games(&self) -> impl Iterator<Item = &PairedGame> {
        self.visible_rounds().flat_map(|round| &round.games)
    }

    pub(crate) fn ended_games(&self) -> Vec<GameId> {
        self.visible_games()
            .filter_map(|paired| paired.points().and(paired.game_room))
            .map(|game_room| game_room.game)
            .collect()
    }

    /// Yields each ended game twice, once per player, as (entrant, opponent, the entrant's half points).
    fn results(&self) -> impl Iterator<Item = (usize, usize, u32)> {
        let ended =
            self.visible_games().filter_map(|paired| Some((paired.entrants, paired.points()?)));
        ended.flat_map(|([a, b], [for_a, for_b])| [(a, b, for_a), (b, a, for_b)])
    }

    /// Each entrant's score, in half points.
    pub(super) fn points(&self) -> Vec<u32> {
        let mut points = vec![0; self.entrants.len()];
        self.results().for_each(|(own, _, scored)| points[own] += scored);
        let byes = self.visible_rounds().filter_map(|round| round.bye).filter(|_| self.is_swiss());
        byes.for_each(|index| points[index] += WIN);
        points
    }

    /// Returns each entrant's tiebreak, in quarter points. A Swiss tournament sums the opponents' scores
    /// (Buchholz). A round robin weights each opponent's score by the game's result (Sonneborn-Berger).
    fn tiebreaks(&self, points: &[u32]) -> Vec<u32> {
        let mut tiebreaks = vec![0; points.len()];
        for (own, other, scored) in self.results() {
            tiebreaks[own] += points[other] * if self.is_swiss() { WIN } else { scored };
        }
        tiebreaks
    }

    pub(crate) fn to_response(
        &self,
        people: &PeopleByAlias,
        date_of: impl Fn(Timestamp) -> Timestamp,
    ) -> http::Tournament {
        let person = |index: usize| people.get(&self.entrants[index].member.alias);
        let player = |index| person(index).map(|(player, _)| player.clone());
        let points = self.points();
        let tiebreaks = self.tiebreaks(&points);
        let sort_key = |index: usize| Reverse((points[index], tiebreaks[index]));
        let mut order = Vec::from_iter(0..points.len());
        order.sort_by_key(|&index| sort_key(index));
        let standing = |&index: &usize| Standing {
            player: player(index),
            name: person(index).map_or(ERASED_NAME, |(_, name)| name).into(),
            rank: 1 + order.partition_point(|&other| sort_key(other) < sort_key(index)),
            points: half_points_to_points(points[index]),
            tiebreak: half_points_to_points(tiebreaks[index]) / f64::from(WIN),
            withdrawn: !self.entrants[index].is_active(),
            status: match self.entrants[index].status {
                Status::Active => EntrantStatus::Playing,
                Status::Withdrawn | Status::Erased => EntrantStatus::Withdrawn,
                Status::Removed => EntrantStatus::Removed,
                Status::Absent => EntrantStatus::Absent,
            },
        };
        let game = |paired: &PairedGame| TournamentGame {
            room: paired.game_room.map(|game_room| game_room.room),
            game_id: paired.game_room.map(|game_room| game_room.game),
            players: paired.entrants.map(player),
            points: paired.points().map(|points| points.map(half_points_to_points)),
        };
        let round = |round: &Pairing| TournamentRound {
            bye: round.bye.and_then(player),
            games: round.games.iter().map(game).collect(),
        };
        http::Tournament {
            summary: self.summary().into_response(people, date_of),
            standings: order.iter().map(standing).collect(),
            rounds: self.visible_rounds().map(round).collect(),
        }
    }
}
