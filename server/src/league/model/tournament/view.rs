//! Builds a tournament's HTTP responses.

use std::cmp::Reverse;

use inarow_protocol::http::{
    EntrantStatus, GamePairing, GameResult, PairingSystem, Person, Placing, RoundPairing,
    TournamentParts, TournamentSettings, TournamentState, TournamentSummary,
};
use inarow_protocol::{GameId, PlayerId, Timestamp};
use serde::{Deserialize, Serialize};

use super::{PairedGame, Pairing, Status, System, Tournament, TournamentSpec, WIN};
use crate::league::model::PeopleByAlias;
use crate::table::ERASED_NAME;

/// How many entrants share a part. An entry, a rename or an erasure then sends followers only these few.
const PEOPLE_PER_PART: usize = 32;

/// The fields that are shown for each tournament in a list of tournaments.
#[derive(Serialize, Deserialize)]
pub(crate) struct Summary {
    pub(crate) spec: TournamentSpec,
    state: TournamentState,
    version: u64,
    is_paused: bool,
    accepts_entries: bool,
    is_listed: bool,
    entrant_count: usize,
    round_count: usize,
    next_round_at: Option<Timestamp>,
}

/// What a player scored in one tournament.
pub(crate) struct Score {
    pub(crate) player: PlayerId,
    pub(crate) name: String,
    /// Whether the organiser chose `name`.
    pub(crate) is_renamed: bool,
    pub(crate) half_points: u32,
}

pub(crate) fn half_points_to_points(halves: u32) -> f64 {
    f64::from(halves) / f64::from(WIN)
}

impl Summary {
    pub(crate) fn into_response(
        self,
        people: &PeopleByAlias,
        date_of: impl Fn(Timestamp) -> Timestamp,
    ) -> TournamentSummary {
        let TournamentSpec { id, organiser, settings, .. } = self.spec;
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
                starts_at: settings.starts_at,
                follows: settings.follows,
            },
            paused: self.is_paused,
            accepts_entries: self.accepts_entries,
            listed: self.is_listed,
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
            is_paused: self.is_paused,
            accepts_entries: self.accepts_entries(),
            is_listed: self.is_listed,
            entrant_count: self.entrants.len(),
            round_count: self.round_count(),
            next_round_at: self.next_round_at(),
        }
    }

    /// Yields the ledger keys under which the organiser's and the entrants' names are stored.
    pub(crate) fn aliases(&self) -> impl Iterator<Item = &str> {
        let members = self.spec.organiser.iter().chain(self.members());
        members.map(|member| &member.alias).chain(self.new_names.values()).map(String::as_str)
    }

    /// Returns an entrant's id and current name, or `None` if the entrant's data has been erased.
    pub(crate) fn person<'a>(
        &self,
        index: usize,
        people: &'a PeopleByAlias,
    ) -> Option<&'a (PlayerId, String)> {
        let member = &self.entrants[index].member;
        let as_entered = people.get(&member.alias)?;
        self.new_name_of(&member.digest).and_then(|alias| people.get(alias)).or(Some(as_entered))
    }

    /// Returns the games that have ended in their rooms, each with the number of its round, from 1.
    pub(crate) fn ended_games(&self) -> Vec<(usize, GameId)> {
        let rounds = (1..).zip(self.visible_rounds());
        let games =
            rounds.flat_map(|(number, round)| round.games.iter().map(move |it| (number, it)));
        games
            .filter_map(|(number, it)| Some((number, it.points().and(it.game_room)?.game)))
            .collect()
    }

    /// Returns the score of each entrant who has been paired, for the standings of a series.
    pub(crate) fn scores(&self, people: &PeopleByAlias) -> Vec<Score> {
        let rows = self.points().into_iter().zip(self.last_rounds()).enumerate();
        let score = |(index, (half_points, last_round))| {
            let (player, name) = self.person(index, people).filter(|_| last_round > 0)?.clone();
            let is_renamed = self.new_name_of(&self.entrants[index].member.digest).is_some();
            Some(Score { player, name, is_renamed, half_points })
        };
        rows.filter_map(score).collect()
    }

    /// Returns every part of the tournament's response, with `have` left empty.
    pub(crate) fn to_parts(
        &self,
        people: &PeopleByAlias,
        date_of: impl Fn(Timestamp) -> Timestamp,
    ) -> TournamentParts {
        let person = |index| match self.person(index, people).cloned() {
            Some((player, name)) => Person { player: Some(player), name },
            None => Person { player: None, name: ERASED_NAME.into() },
        };
        let everyone = Vec::from_iter((0..self.entrants.len()).map(person));
        let points = self.points();
        let tiebreaks = self.tiebreaks(&points);
        let annulled = self.annulled_entrants();
        let sort_key = |index: usize| Reverse((points[index], tiebreaks[index]));
        let mut order = Vec::from_iter(0..points.len());
        order.sort_by_key(|&index| sort_key(index));
        let placing = |&index: &usize| Placing {
            entrant: index,
            rank: 1 + order.partition_point(|&other| sort_key(other) < sort_key(index)),
            points: half_points_to_points(points[index]),
            tiebreak: half_points_to_points(tiebreaks[index]) / f64::from(WIN),
            withdrawn: !self.entrants[index].is_active(),
            status: match self.entrants[index].status {
                Status::Active => EntrantStatus::Playing,
                Status::Withdrawn | Status::Erased { .. } => EntrantStatus::Withdrawn,
                Status::Removed => EntrantStatus::Removed,
                Status::Absent => EntrantStatus::Absent,
            },
        };
        let game = |paired: &PairedGame| GamePairing {
            room: paired.game_room.map(|game_room| game_room.room),
            game_id: paired.game_room.map(|game_room| game_room.game),
            entrants: paired.entrants,
        };
        let result = |paired: &PairedGame| GameResult {
            points: paired.points().map(|points| points.map(half_points_to_points)),
            forfeit: paired.is_forfeit(),
            corrected: paired.was_corrected,
            annulled: paired.entrants.iter().any(|index| annulled[*index]),
        };
        let pairing = |round: &Pairing| RoundPairing {
            bye_entrant: round.bye,
            games: round.games.iter().map(game).collect(),
        };
        let results = |round: &Pairing| round.games.iter().map(result).collect();
        TournamentParts {
            summary: self.summary().into_response(people, date_of),
            standings: order.iter().map(placing).collect(),
            people: everyone.chunks(PEOPLE_PER_PART).map(|part| Some(part.into())).collect(),
            pairings: self.visible_rounds().map(pairing).map(Some).collect(),
            results: self.visible_rounds().map(results).map(Some).collect(),
            have: String::new(),
        }
    }
}
