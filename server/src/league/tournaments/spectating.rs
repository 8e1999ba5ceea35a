//! The requests that read tournaments: long-polling a tournament, and listing.

use std::sync::Arc;
use std::time::Duration;

use bytes::Bytes;
use inarow_protocol::http::TournamentsPage;
use inarow_protocol::{Refusal, TournamentId};
use tokio::time::{Instant, timeout_at};

use crate::league::index::{Answers, CachedTournament, IndexTransaction, PartsRequest};
use crate::league::paging::{into_page, page_start};
use crate::league::{League, Viewer};
use crate::store::ledger::FactNumber;

pub(in crate::league) const TOURNAMENTS_PER_PAGE: usize = 20;

impl League {
    /// Returns a tournament's JSON as soon as its version exceeds `after`, or else when `wait` has elapsed.
    /// That is the whole tournament, unless `parts` asks for it in parts.
    pub(crate) async fn tournament_json(
        &self,
        id: TournamentId,
        after: u64,
        wait: Duration,
        parts: Option<PartsRequest<'_>>,
        gzip: bool,
    ) -> Result<Bytes, Refusal> {
        let mut changes = self.index.subscribe_to_tournament(id);
        let deadline = Instant::now() + wait;
        let mut latest = self.index.client().tournament(id).await?;
        while latest.tournament.version <= after && Instant::now() < deadline {
            let _ = timeout_at(deadline, changes.changed()).await;
            latest = self.index.client().tournament(id).await?;
        }
        let answers = self.answers_for(&latest).await?;
        Ok(match parts {
            Some(request) => answers.parts(request, gzip).await,
            None => answers.whole(gzip).await,
        })
    }

    async fn answers_for(&self, version: &CachedTournament) -> Result<Arc<Answers>, Refusal> {
        let (tournament, time) = (version.tournament.clone(), self.services.time.clone());
        // The answers contain the next round's date, so they become stale if the system clock is changed.
        let date = tournament.due_at().map(|at| time.date_of(at));
        let read = move |tx: &IndexTransaction<'_>| {
            let people = tx.people(tournament.aliases())?;
            Ok(Arc::new(Answers::new(tournament.to_parts(&people, |at| time.date_of(at)))))
        };
        let mut cached = version.answers.lock().await;
        match &*cached {
            Some((written_for, answers)) if *written_for == date => Ok(answers.clone()),
            _ => Ok(cached.insert((date, self.index.client().read_stale(read).await?)).1.clone()),
        }
    }

    /// Lists the public tournaments for anyone, those that a player organises or has entered, or all for the host.
    pub(crate) async fn tournaments(
        &self,
        viewer: Viewer,
        after: Option<&str>,
    ) -> Result<TournamentsPage, Refusal> {
        self.tournaments_before(viewer, page_start("after", after)?, TOURNAMENTS_PER_PAGE).await
    }

    pub(in crate::league) async fn tournaments_before(
        &self,
        viewer: Viewer,
        before: FactNumber,
        count: usize,
    ) -> Result<TournamentsPage, Refusal> {
        let time = self.services.time.clone();
        let read = self.index.client().read(move |tx| {
            let rows = tx.tournaments(&viewer, before, count + 1)?;
            let (page, next) = into_page(rows, count);
            let people =
                tx.people(page.iter().flat_map(|it| &it.spec.organiser).map(|it| &it.alias))?;
            let page = page.into_iter().map(|it| it.into_response(&people, |at| time.date_of(at)));
            Ok(TournamentsPage { tournaments: page.collect(), next })
        });
        read.await
    }
}
