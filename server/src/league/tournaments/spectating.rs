//! The requests that read tournaments: long polling for one, its games as SGF, and the lists.

use std::time::Duration;

use bytes::Bytes;
use inarow_protocol::http::TournamentsPage;
use inarow_protocol::{PlayerId, Refusal, TournamentId};
use tokio::time::{Instant, timeout_at};

use super::Tournaments;
use crate::base::usage::Usage;
use crate::league::archive::Export;
use crate::league::model::facts::digest;
use crate::league::model::tournament::Summary;
use crate::league::paging::{cut_to_page, page_start};
use crate::league::viewer::Viewer;

const PAGE_SIZE: usize = 20;
const RECORD_BATCH_SIZE: usize = 32;

impl Tournaments {
    /// A tournament's JSON, once its version has passed `after` or the wait is over.
    pub(crate) async fn show(
        &self,
        id: TournamentId,
        after: u64,
        wait: Duration,
    ) -> Result<Bytes, Refusal> {
        let mut changes = self.index.subscribe_to_tournament(id);
        let deadline = Instant::now() + wait;
        let mut latest = self.index.client().tournament(id).await?;
        while latest.tournament.version() <= after && Instant::now() < deadline {
            let _ = timeout_at(deadline, changes.changed()).await;
            latest = self.index.client().tournament(id).await?;
        }
        let (tournament, time) = (latest.tournament.clone(), self.services.time.clone());
        let write = || {
            self.index.client().read_stale(move |tx| {
                let people = tx.people(tournament.aliases())?;
                Ok(serde_json::to_vec(&tournament.to_response(&people, |at| time.date_of(at)))?
                    .into())
            })
        };
        // The JSON holds the next round's date, which changes if the system clock is set.
        let date = latest.tournament.due_at().map(|at| self.services.time.date_of(at));
        let mut cached = latest.json.lock().await;
        match &*cached {
            Some((written_for, json)) if *written_for == date => Ok(json.clone()),
            _ => Ok(cached.insert((date, write().await?)).1.clone()),
        }
    }

    /// A tournament's ended games as one SGF collection, leaving out any whose moves were not kept.
    pub(crate) async fn sgf(&self, id: TournamentId, reader: &Usage) -> Result<String, Refusal> {
        let games = self.index.client().tournament(id).await?.tournament.ended_games();
        let mut collection = String::new();
        for batch in games.chunks(RECORD_BATCH_SIZE) {
            let records = self.records.by_ids(batch.to_vec(), &Viewer::Anyone).await?;
            for record in records.iter().filter(|record| matches!(record.moves, Some(Some(_)))) {
                let game = Export::Sgf.write(record)?;
                reader.throttle_download(game.len()).await;
                collection.extend([&game, "\n"]);
            }
        }
        Ok(collection)
    }

    /// The public tournaments, or those that a player organises or has entered.
    pub(crate) async fn list(
        &self,
        player: Option<&PlayerId>,
        after: Option<&str>,
    ) -> Result<TournamentsPage, Refusal> {
        let member = player.map(digest);
        let before = page_start("after", after)?;
        let time = self.services.time.clone();
        let read = self.index.client().read(move |tx| {
            let mut rows = tx.tournaments(member.as_deref(), before, PAGE_SIZE + 1)?;
            let next = cut_to_page(&mut rows, PAGE_SIZE);
            let people = tx.people(rows.iter().flat_map(|(_, summary)| summary.aliases()))?;
            let show =
                |(_, summary): (_, Summary)| summary.into_response(&people, |at| time.date_of(at));
            Ok(TournamentsPage { tournaments: rows.into_iter().map(show).collect(), next })
        });
        read.await
    }
}
