//! A tournament's standings, and how the routes show it.

use std::cmp::Reverse;

use inarow_protocol::http::{
    self, EntrantStatus, PairingSystem, Standing, TournamentGame, TournamentRound,
    TournamentSettings, TournamentSummary,
};
use inarow_protocol::{GameId, Timestamp};

use super::{Board, Head, Member, Pairing, Settings, Status, System, Tournament, WIN};
use crate::league::model::People;
use crate::table::ERASED_NAME;

fn in_points(halves: u32) -> f64 {
    f64::from(halves) / f64::from(WIN)
}

impl From<Settings> for TournamentSettings {
    fn from(settings: Settings) -> Self {
        Self {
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
        }
    }
}

impl Head {
    pub(crate) fn aliases(&self) -> impl Iterator<Item = &str> {
        self.charter.organiser.iter().map(|member| member.alias.as_str())
    }

    pub(crate) fn shown(
        self,
        people: &People,
        date_of: impl Fn(Timestamp) -> Timestamp,
    ) -> TournamentSummary {
        let Self { charter, state, version, entrant_count, round_count, next_round_at } = self;
        let organiser =
            charter.organiser.and_then(|member| Some(people.get(&member.alias)?.0.clone()));
        TournamentSummary {
            id: charter.id,
            name: charter.settings.name.clone(),
            state,
            version,
            organiser,
            settings: charter.settings.into(),
            entrant_count,
            round_count,
            next_round_at: next_round_at.map(date_of),
        }
    }
}

impl Tournament {
    pub(crate) fn head(&self) -> Head {
        Head {
            charter: self.charter.clone(),
            state: self.state,
            version: self.version,
            entrant_count: self.entrants.len(),
            round_count: self.round_count(),
            next_round_at: self.next_round_at(),
        }
    }

    pub(crate) fn aliases(&self) -> impl Iterator<Item = &str> {
        let entrants = self.entrants.iter().map(|entrant| &entrant.member);
        self.charter.organiser.iter().chain(entrants).map(|Member { alias, .. }| alias.as_str())
    }

    pub(crate) fn shown_rounds(&self) -> impl Iterator<Item = &Pairing> {
        self.rounds.iter().map(|round| &**round).filter(|round| round.is_shown())
    }

    fn boards(&self) -> impl Iterator<Item = &Board> {
        self.shown_rounds().flat_map(|round| &round.boards)
    }

    pub(crate) fn ended_games(&self) -> Vec<GameId> {
        self.boards()
            .filter_map(|board| board.points().and(board.venue))
            .map(|venue| venue.game)
            .collect()
    }

    /// Each result from both sides: the entrant, their opponent, and what the entrant scored.
    fn results(&self) -> impl Iterator<Item = (usize, usize, u32)> {
        let ended = self.boards().filter_map(|board| Some((board.entrants, board.points()?)));
        ended.flat_map(|([a, b], [for_a, for_b])| [(a, b, for_a), (b, a, for_b)])
    }

    /// Each entrant's points, in halves.
    pub(super) fn points(&self) -> Vec<u32> {
        let mut points = vec![0; self.entrants.len()];
        self.results().for_each(|(own, _, scored)| points[own] += scored);
        let byes = self.shown_rounds().filter_map(|round| round.bye).filter(|_| self.is_swiss());
        byes.for_each(|index| points[index] += WIN);
        points
    }

    /// Each entrant's tiebreak, in quarters. Buchholz is Sonneborn-Berger as if every game were won.
    fn tiebreaks(&self, points: &[u32]) -> Vec<u32> {
        let mut tiebreaks = vec![0; points.len()];
        for (own, other, scored) in self.results() {
            tiebreaks[own] += points[other] * if self.is_swiss() { WIN } else { scored };
        }
        tiebreaks
    }

    pub(crate) fn shown(
        &self,
        people: &People,
        date_of: impl Fn(Timestamp) -> Timestamp,
    ) -> http::Tournament {
        let person = |index: usize| people.get(&self.entrants[index].member.alias);
        let player = |index| person(index).map(|(player, _)| player.clone());
        let points = self.points();
        let tiebreaks = self.tiebreaks(&points);
        let merit = |index: usize| Reverse((points[index], tiebreaks[index]));
        let mut order = Vec::from_iter(0..points.len());
        order.sort_by_key(|&index| merit(index));
        let standing = |&index: &usize| Standing {
            player: player(index),
            name: person(index).map_or(ERASED_NAME, |(_, name)| name).into(),
            rank: 1 + order.partition_point(|&other| merit(other) < merit(index)),
            points: in_points(points[index]),
            tiebreak: in_points(tiebreaks[index]) / f64::from(WIN),
            withdrawn: !self.entrants[index].is_active(),
            status: match self.entrants[index].status {
                Status::Active => EntrantStatus::Playing,
                Status::Withdrawn | Status::Erased => EntrantStatus::Withdrawn,
                Status::Removed => EntrantStatus::Removed,
                Status::Absent => EntrantStatus::Absent,
            },
        };
        let game = |board: &Board| TournamentGame {
            room: board.venue.map(|venue| venue.room),
            game_id: board.venue.map(|venue| venue.game),
            players: board.entrants.map(player),
            points: board.points().map(|points| points.map(in_points)),
        };
        let round = |round: &Pairing| TournamentRound {
            bye: round.bye.and_then(player),
            games: round.boards.iter().map(game).collect(),
        };
        http::Tournament {
            summary: self.head().shown(people, date_of),
            standings: order.iter().map(standing).collect(),
            rounds: self.shown_rounds().map(round).collect(),
        }
    }
}
