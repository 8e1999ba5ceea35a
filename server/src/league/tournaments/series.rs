//! Series: tournaments that follow one another, and the sum of their standings.

use std::collections::BTreeMap;

use inarow_protocol::http::{Series, SeriesStanding};
use inarow_protocol::{ErrorCode, Refusal, TournamentId, Why};

use super::organising::may_organise;
use crate::base::usage::Usage;
use crate::league::encoding::{encode_json, write_in_background};
use crate::league::model::tournament::{Score, half_points_to_points};
use crate::league::{League, Viewer};

const MAX_SERIES_LENGTH: usize = 100;
/// Summing a series counts as this many bytes against the reader's download limit, for each entrant and round.
const RESULT_BYTES: usize = 100;

/// Adds up one player's scores, oldest first, into a standing that has no rank yet.
fn sum_up(scores: &[Score]) -> Option<SeriesStanding> {
    // Prefer the organiser's choice, so that a rude name does not return with the player's next entry.
    let named = scores.iter().rfind(|score| score.is_renamed).or(scores.last())?;
    Some(SeriesStanding {
        player: named.player.clone(),
        name: named.name.clone(),
        rank: 0,
        points: half_points_to_points(scores.iter().map(|score| score.half_points).sum()),
        played: scores.len(),
    })
}

impl League {
    async fn series_ids(&self, id: TournamentId) -> Result<Vec<TournamentId>, Refusal> {
        self.index.client().read(move |tx| tx.series_of(id, MAX_SERIES_LENGTH)).await
    }

    /// Checks that `viewer` may add a tournament to the series of `earlier`, and returns the series' first id.
    pub(super) async fn series_to_continue(
        &self,
        earlier: TournamentId,
        viewer: &Viewer,
    ) -> Result<TournamentId, Refusal> {
        let mut found = self.tournament_for_organiser(earlier, viewer).await;
        if let Err(refusal) = &mut found {
            refusal.field = Some("follows".into());
        }
        let first = found?.spec.series.unwrap_or(earlier);
        if self.series_ids(earlier).await?.len() >= MAX_SERIES_LENGTH {
            let problem = format!("is in a series that has its {MAX_SERIES_LENGTH} tournaments");
            let refusal = Refusal::of_field(ErrorCode::Conflict, "follows", problem);
            return Err(refusal.because(Why::SeriesFull));
        }
        Ok(first)
    }

    /// Returns the JSON of the series that tournament `id` belongs to. Anyone can learn a public tournament's
    /// id, so through that id only the organiser is shown the private tournaments of the series.
    pub(crate) async fn series_json(
        &self,
        id: TournamentId,
        viewer: &Viewer,
        reader: &Usage,
        gzip: bool,
    ) -> Result<Vec<u8>, Refusal> {
        let asked = self.index.client().tournament(id).await?.tournament;
        let shows_private = !asked.spec.settings.public || may_organise(&asked, viewer);
        let mut tournaments = Vec::new();
        let mut scores_by_player = BTreeMap::<_, Vec<_>>::new();
        for id in self.series_ids(id).await? {
            let read = self.index.client().read_stale(move |tx| {
                let shown =
                    tx.tournament(id)?.filter(|it| shows_private || it.spec.settings.public);
                let Some(tournament) = shown else { return Ok(None) };
                let results = tournament.members().count() * (1 + tournament.rounds.len());
                Ok(Some((tournament.scores(&tx.people(tournament.aliases())?), results)))
            });
            let Some((scores, results)) = read.await? else { continue };
            tournaments.push(id);
            reader.throttle_download(RESULT_BYTES * results).await;
            for score in scores {
                scores_by_player.entry(score.player.to_string()).or_default().push(score);
            }
        }
        let mut standings = Vec::from_iter(scores_by_player.values().filter_map(|it| sum_up(it)));
        standings.sort_by(|a, b| b.points.total_cmp(&a.points).then_with(|| a.name.cmp(&b.name)));
        for index in 0..standings.len() {
            let points = standings[index].points;
            standings[index].rank = 1 + standings.partition_point(|other| other.points > points);
        }
        Ok(write_in_background(move || encode_json(&Series { tournaments, standings }, gzip)).await)
    }
}
