//! The requests that read tournaments: long-polling a tournament, and listing.

use std::time::Duration;

use bytes::Bytes;
use inarow_protocol::http::TournamentsPage;
use inarow_protocol::{Refusal, TournamentId};
use tokio::time::{Instant, timeout_at};

use super::parts::{Parts, PartsRequest};
use crate::league::index::IndexTransaction;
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
    ) -> Result<Bytes, Refusal> {
        let mut changes = self.index.subscribe_to_tournament(id);
        let deadline = Instant::now() + wait;
        let mut latest = self.index.client().tournament(id).await?;
        while latest.tournament.version <= after && Instant::now() < deadline {
            let _ = timeout_at(deadline, changes.changed()).await;
            latest = self.index.client().tournament(id).await?;
        }
        let tournament = latest.tournament.clone();
        let time = self.services.time.clone();
        let read = move |tx: &IndexTransaction<'_>| {
            anyhow::Ok(
                tournament.to_parts(&tx.people(tournament.aliases())?, |at| time.date_of(at)),
            )
        };
        // The cached JSON contains the next round's date, so it becomes stale if the system clock is changed.
        let date = latest.tournament.due_at().map(|at| self.services.time.date_of(at));
        if let Some(request) = parts {
            let version = self.parts_cache.get(&latest.tournament, date);
            let load = || self.index.client().read_stale(move |tx| Ok(Parts::new(read(tx)?)));
            return Ok(version.get_or_try_init(load).await?.answer(request).await);
        }
        let encode = move |tx: &IndexTransaction<'_>| {
            let whole = read(tx)?.join().expect("no part has been left out");
            Ok(serde_json::to_vec(&whole)?.into())
        };
        let mut cached = latest.json.lock().await;
        match &*cached {
            Some((written_for, json)) if *written_for == date => Ok(json.clone()),
            _ => Ok(cached.insert((date, self.index.client().read_stale(encode).await?)).1.clone()),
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
