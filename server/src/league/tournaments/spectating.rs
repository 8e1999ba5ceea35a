//! Reading tournaments: one as it changes, its games as SGF, and the lists.

use std::time::Duration;

use bytes::Bytes;
use inarow_protocol::http::TournamentsPage;
use inarow_protocol::{PlayerId, Refusal, TournamentId};
use tokio::time::{Instant, timeout_at};

use super::Tournaments;
use crate::base::usage::Usage;
use crate::league::archive::Export;
use crate::league::model::facts::digest;
use crate::league::paging::{cut_page, position_in};
use crate::league::viewer::Viewer;

const PAGE: usize = 20;
const RECORDS_AT_ONCE: usize = 32;

impl Tournaments {
    /// A tournament's JSON, once its version has passed `after` or the wait is over.
    pub(crate) async fn show(
        &self,
        id: TournamentId,
        after: u64,
        wait: Duration,
    ) -> Result<Bytes, Refusal> {
        let (mut changes, deadline) = (self.index.subscribe_to(id), Instant::now() + wait);
        let mut latest = self.index.public().tournament(id).await?;
        while latest.tournament.version() <= after && Instant::now() < deadline {
            let _ = timeout_at(deadline, changes.changed()).await;
            latest = self.index.public().tournament(id).await?;
        }
        let (tournament, time) = (latest.tournament.clone(), self.services.time.clone());
        let write = || {
            self.index.public().peek(move |tables| {
                let people = tables.people(tournament.aliases())?;
                Ok(serde_json::to_vec(&tournament.shown(&people, |at| time.date_of(at)))?.into())
            })
        };
        // A break's end is shown as a date, which may be corrected while the version lasts.
        let date = latest.tournament.due_at().map(|at| self.services.time.date_of(at));
        let mut kept = latest.json.lock().await;
        match &*kept {
            Some((written_for, json)) if *written_for == date => Ok(json.clone()),
            _ => Ok(kept.insert((date, write().await?)).1.clone()),
        }
    }

    /// A tournament's ended games as one SGF collection, but for any whose moves were not kept.
    pub(crate) async fn sgf(&self, id: TournamentId, reader: &Usage) -> Result<String, Refusal> {
        let games = self.index.public().tournament(id).await?.tournament.ended_games();
        let mut collection = String::new();
        for some in games.chunks(RECORDS_AT_ONCE) {
            let records = self.records.all(some.to_vec(), &Viewer::Anyone).await?;
            for record in records.iter().filter(|record| matches!(record.moves, Some(Some(_)))) {
                let game = Export::Sgf.write(record)?;
                reader.pace(game.len()).await;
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
        let (member, before) = (player.map(digest), position_in("after", after)?);
        let time = self.services.time.clone();
        let read = self.index.public().read(move |tables| {
            let mut rows = tables.tournaments(member.as_deref(), before, PAGE + 1)?;
            let next = cut_page(&mut rows, PAGE);
            let people = tables.people(rows.iter().flat_map(|(_, head)| head.aliases()))?;
            Ok(TournamentsPage {
                tournaments: rows
                    .into_iter()
                    .map(|(_, head)| head.shown(&people, |at| time.date_of(at)))
                    .collect(),
                next,
            })
        });
        read.await
    }
}
