//! Serves game records, the feed of all ended games, and each player's games.
//!
//! Every query waits for the index to catch up with the ledger, so a record seen on one node is visible on all.

use std::ops::ControlFlow;
use std::sync::Arc;
use std::time::Duration;

use futures::future::try_join_all;
use inarow_protocol::http::{GameRecord, GamesPage};
use inarow_protocol::{ErrorCode, GameId, PlayerId, Refusal, RoomCode};
use tokio::time::{Instant, timeout_at};

use super::response;
use crate::base::usage::Usage;
use crate::league::model::facts::{Fact, FeedCursor, Game, Record, record_key};
use crate::league::paging::{into_page, page_start, parse_fact_number};
use crate::league::refusals::{bad_cursor, not_found};
use crate::league::{League, Viewer};
use crate::rooms::registry::Failure;
use crate::rooms::replay_for_client;
use crate::table::stored::StoredEvent;
use crate::table::{Outcome, Table};

const FEED_PAGE_SIZE: usize = 50;
const PLAYER_GAMES_PER_PAGE: usize = 20;

/// Parses a cursor into the feed of ended games. A result of `None` means the start of the feed.
fn parse_cursor(text: Option<&str>) -> Result<Option<FeedCursor>, Refusal> {
    let Some(text) = text.filter(|text| *text != "0") else { return Ok(None) };
    let mut parts = text.splitn(3, '-');
    let number = parse_fact_number("after", parts.next().unwrap_or_default())?;
    let id = parts.next().and_then(|id| id.parse().ok()).filter(|_| number > 0);
    let id = id.ok_or_else(|| bad_cursor("after"))?;
    Ok(Some(FeedCursor { number, id, nonce: parts.next().unwrap_or_default().into() }))
}

pub(super) fn format_feed_cursor(cursor: Option<&FeedCursor>) -> String {
    let Some(FeedCursor { number, id, nonce }) = cursor else { return "0".into() };
    if nonce.is_empty() { format!("{number}-{id}") } else { format!("{number}-{id}-{nonce}") }
}

impl League {
    /// Returns an ended game's record, with only the fields that `viewer` may see.
    pub(crate) async fn record(&self, id: GameId, viewer: &Viewer) -> Result<GameRecord, Refusal> {
        let (game, outcome) = self.read_ended_game(id).await?.ok_or_else(|| not_found("game"))?;
        let viewer = viewer.clone();
        self.index.client().read(move |tx| response::from_ledger(tx, game, outcome, &viewer)).await
    }

    /// Reads game `number` from the room's log. If an undo reopened the game, returns its latest ending.
    pub(crate) async fn record_in_room(
        &self,
        room: RoomCode,
        number: u32,
        viewer: &Viewer,
        reader: &Arc<Usage>,
    ) -> Result<GameRecord, Failure> {
        if !(1..=self.registry.progress(room, Some(reader)).await?.game).contains(&number) {
            return Err(not_found("ended game").into());
        }
        let mut ended = None;
        let watch = |table: &Table, StoredEvent { public: event, .. }: &StoredEvent| {
            if table.game_number() == number && event.event.status().is_some() {
                ended = table.outcome(event).map(|outcome| (table.game_details(), outcome));
            }
            if table.game_number() > number {
                return ControlFlow::Break(());
            }
            ControlFlow::Continue(())
        };
        replay_for_client(room, &self.services, reader, watch).await?;
        let (game, outcome) = ended.ok_or_else(|| not_found("ended game"))?;
        let tournament = game.tournament;
        let mut record = response::from_log(room, game, outcome, viewer);
        // The index has entrants' new names. It knows a game's rating changes and round once the game is archived.
        let needs_index = record.rules.rated() || tournament.is_some();
        let Some(id) = record.id.filter(|_| needs_index) else { return Ok(record) };
        if self.index.client().read(move |tx| tx.open_game(id)).await?.is_some() {
            self.archive_ended_games(room).await?;
        }
        let read = self.index.client().read(move |tx| {
            response::rename_entrants(tx, tournament, &mut record.players)?;
            response::with_ratings(record, tx)
        });
        Ok(read.await?)
    }

    /// Returns the games that ended after the cursor `after`. If there are none yet, waits up to `wait` for one.
    pub(crate) async fn feed(
        &self,
        after: Option<&str>,
        tag: Option<String>,
        wait: Duration,
    ) -> Result<GamesPage, Refusal> {
        let cursor = parse_cursor(after)?;
        let deadline = Instant::now() + wait;
        let mut changes = self.index.subscribe();
        loop {
            let (after, tag) = (cursor.clone(), tag.clone());
            let read = self.index.client().read(move |tx| {
                let is_known = after.as_ref().map_or(Ok(true), |it| tx.has_cursor(it))?;
                let after = after.map_or(0, |cursor| cursor.number);
                is_known.then(|| tx.feed(after, tag.as_deref(), FEED_PAGE_SIZE)).transpose()
            });
            let Some(rows) = read.await? else {
                let problem =
                    "is not in this archive, which may have been restored; read it from the start";
                return Err(Refusal::of_field(ErrorCode::Conflict, "after", problem));
            };
            if !rows.is_empty() || timeout_at(deadline, changes.changed()).await.is_err() {
                let next = Some(format_feed_cursor(rows.last().or(cursor.as_ref())));
                let mut games =
                    self.records(rows.iter().map(|row| row.id).collect(), &Viewer::Host).await?;
                for game in &mut games {
                    game.cursor =
                        Some(format_feed_cursor(rows.iter().find(|row| Some(row.id) == game.id)));
                }
                return Ok(GamesPage { games, next });
            }
        }
    }

    pub(crate) async fn player_games(
        &self,
        player: PlayerId,
        before: Option<&str>,
        viewer: &Viewer,
    ) -> Result<GamesPage, Refusal> {
        let before = page_start("before", before)?;
        let shows_private = viewer.can_act_for(&player);
        let read = self.index.client().read(move |tx| {
            let page = |_| tx.records_of(&player, shows_private, before, PLAYER_GAMES_PER_PAGE + 1);
            tx.name(&player)?.map(page).transpose()
        });
        let rows = read.await?.ok_or_else(|| not_found("player"))?;
        let (ids, next) = into_page(rows, PLAYER_GAMES_PER_PAGE);
        let mut games = self.records(ids, viewer).await?;
        games.iter_mut().for_each(|game| game.moves = None);
        Ok(GamesPage { games, next })
    }

    /// Returns the records of these games, skipping any record that is damaged or has just been deleted.
    pub(crate) async fn records(
        &self,
        ids: Vec<GameId>,
        viewer: &Viewer,
    ) -> Result<Vec<GameRecord>, Refusal> {
        let found = try_join_all(ids.into_iter().map(|id| self.read_ended_game(id))).await?;
        let viewer = viewer.clone();
        let read = self.index.client().read_stale(move |tx| {
            let build = |(game, outcome)| response::from_ledger(tx, game, outcome, &viewer);
            found.into_iter().flatten().map(build).collect()
        });
        read.await
    }

    async fn read_ended_game(&self, id: GameId) -> Result<Option<(Game, Outcome)>, Refusal> {
        Ok(match self.index.client().fact(&record_key(id)).await? {
            Some(Fact::Recorded(Record { game, outcome, .. })) => Some((game, outcome)),
            _ => None,
        })
    }
}
