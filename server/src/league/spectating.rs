//! Reading tournaments: one as it changes, its games as SGF, and the lists.

use std::collections::VecDeque;
use std::time::Duration;

use anyhow::Context;
use bytes::Bytes;
use inarow_protocol::http::TournamentsPage;
use inarow_protocol::{PlayerId, Refusal, TournamentId};
use parking_lot::Mutex;
use tokio::time::{Instant, timeout_at};

use super::facts::digest;
use super::index::Index;
use super::{Export, League, Viewer, cut_page, not_found, position_in, unavailable};
use crate::base::usage::Usage;

const PAGE: usize = 20;
const SHOWN_KEPT: usize = 32;
const RECORDS_AT_ONCE: usize = 32;

/// The JSON of the tournaments that were last asked for, since all who follow one ask for each version.
#[derive(Default)]
pub(super) struct Shown(Mutex<VecDeque<(TournamentId, u64, Bytes)>>);

impl Shown {
    fn get(&self, index: &Index, id: TournamentId, version: u64) -> anyhow::Result<Bytes> {
        let mut kept = self.0.lock();
        if let Some((.., json)) = kept.iter().find(|it| (it.0, it.1) == (id, version)) {
            return Ok(json.clone());
        }
        let tournament = index.tournament(id)?.context("the tournament has gone")?;
        let json = Bytes::from(serde_json::to_vec(
            &tournament.shown(&index.people(tournament.aliases())?),
        )?);
        kept.retain(|it| it.0 != id);
        kept.truncate(SHOWN_KEPT - 1);
        kept.push_front((id, version, json.clone()));
        Ok(json)
    }
}

impl League {
    /// A tournament's JSON, once its version has passed `after` or the wait is over.
    pub(crate) async fn show_tournament(
        &self,
        id: TournamentId,
        after: u64,
        wait: Duration,
    ) -> Result<Bytes, Refusal> {
        let (mut changes, deadline) = (self.books.watch(id), Instant::now() + wait);
        loop {
            let (shown, is_late) = (self.shown.clone(), Instant::now() >= deadline);
            let read = self.books.ask_afresh(move |index| {
                let show = |version| {
                    (version > after || is_late).then(|| shown.get(index, id, version)).transpose()
                };
                index.tournament_version(id)?.map(show).transpose()
            });
            match read.await?.ok_or_else(|| not_found("tournament"))? {
                Some(json) => return Ok(json),
                None => drop(timeout_at(deadline, changes.changed()).await),
            }
        }
    }

    /// A tournament's ended games as one SGF collection, but for any whose moves were not kept.
    pub(crate) async fn tournament_sgf(
        &self,
        id: TournamentId,
        reader: &Usage,
    ) -> Result<String, Refusal> {
        let mut collection = String::new();
        for some in self.tournament(id).await?.ended_games().chunks(RECORDS_AT_ONCE) {
            let records =
                self.records(some.to_vec(), &Viewer::Anyone).await.map_err(unavailable)?;
            for record in records.iter().filter(|record| matches!(record.moves, Some(Some(_)))) {
                let game = Export::Sgf.write(record)?;
                reader.pace(game.len()).await;
                collection.extend([&game, "\n"]);
            }
        }
        Ok(collection)
    }

    /// The public tournaments, or those that a player organises or has entered.
    pub(crate) async fn tournaments(
        &self,
        player: Option<&PlayerId>,
        after: Option<&str>,
    ) -> Result<TournamentsPage, Refusal> {
        let (member, before) = (player.map(digest), position_in("after", after)?);
        let read = self.books.ask_afresh(move |index| {
            let mut rows = index.tournaments(member.as_deref(), before, PAGE + 1)?;
            let next = cut_page(&mut rows, PAGE);
            let people = index.people(rows.iter().flat_map(|(_, head)| head.aliases()))?;
            Ok(TournamentsPage {
                tournaments: rows.into_iter().map(|(_, head)| head.shown(&people)).collect(),
                next,
            })
        });
        read.await
    }
}
