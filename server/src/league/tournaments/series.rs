//! Series: tournaments that follow one another, and the sum of their standings.

use std::cmp::Reverse;
use std::collections::HashMap;

use inarow_protocol::http::{Series, SeriesStanding};
use inarow_protocol::{ErrorCode, Refusal, TournamentId, Why};

use super::organising::may_organise;
use crate::base::usage::Usage;
use crate::league::model::tournament::half_points_to_points;
use crate::league::{League, Viewer};

const MAX_SERIES_LENGTH: usize = 100;
/// Summing a series counts as this many bytes against the reader's download limit, for each entrant and round.
const RESULT_BYTES: usize = 100;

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

    /// Returns the series that tournament `id` belongs to. Anyone can learn a public tournament's id, so
    /// through that id only the organiser is shown the private tournaments of the series.
    pub(crate) async fn series(
        &self,
        id: TournamentId,
        viewer: &Viewer,
        reader: &Usage,
    ) -> Result<Series, Refusal> {
        let asked = self.index.client().tournament(id).await?.tournament;
        let shows_private = !asked.spec.settings.public || may_organise(&asked, viewer);
        let (mut tournaments, mut totals) = (Vec::new(), HashMap::new());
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
            for (player, name, half_points) in scores {
                let (_, sum, played) = totals.remove(&player).unwrap_or((String::new(), 0, 0));
                totals.insert(player, (name, sum + half_points, played + 1));
            }
        }
        let mut rows = Vec::from_iter(totals);
        rows.sort_by_cached_key(|(player, (name, sum, _))| {
            (Reverse(*sum), name.clone(), player.to_string())
        });
        let sums = Vec::from_iter(rows.iter().map(|(_, (_, sum, _))| *sum));
        let standings = rows.into_iter().map(|(player, (name, sum, played))| SeriesStanding {
            player,
            name,
            rank: 1 + sums.partition_point(|other| *other > sum),
            points: half_points_to_points(sum),
            played,
        });
        Ok(Series { tournaments, standings: standings.collect() })
    }
}
