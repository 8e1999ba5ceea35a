//! Reading the archive: records, the host's feed, and what it knows of a player.
//!
//! Every answer waits for the index to catch up. So once any node has shown a record, all include it.

use std::ops::ControlFlow;
use std::sync::Arc;
use std::time::Duration;

use futures::future::try_join_all;
use inarow_protocol::http::{GameRecord, GamesPage, PlayerRoom, PlayerRoomsPage, Profile};
use inarow_protocol::{ErrorCode, GameId, PlayerId, Refusal, RoomCode};
use tokio::time::{Instant, timeout_at};

use super::{Checker, shown};
use crate::base::usage::Usage;
use crate::league::index::{Index, Tables};
use crate::league::model::facts::{Cursor, Fact, Game, record_key};
use crate::league::paging::{cut_page, position_in};
use crate::league::refusals::{bad_cursor, not_found};
use crate::league::viewer::Viewer;
use crate::rooms::registry::{Failure, Registry};
use crate::rooms::{Services, rerun};
use crate::table::stored::StoredEvent;
use crate::table::{Outcome, Table};

const FEED_PAGE: usize = 50;
const PLAYER_PAGE: usize = 20;

pub(crate) struct FeedQuery {
    pub(crate) after: Option<String>,
    pub(crate) tag: Option<String>,
    pub(crate) wait: Duration,
}

/// `None` is the start of the feed.
fn read_cursor(text: Option<&str>) -> Result<Option<Cursor>, Refusal> {
    let Some(text) = text.filter(|text| *text != "0") else { return Ok(None) };
    let mut parts = text.splitn(3, '-');
    let position = position_in("after", parts.next())?.filter(|position| *position > 0);
    let id = parts.next().and_then(|id| id.parse().ok());
    let (position, id) = position.zip(id).ok_or_else(|| bad_cursor("after"))?;
    Ok(Some(Cursor { position, id, nonce: parts.next().unwrap_or_default().into() }))
}

fn write_cursor(cursor: Option<&Cursor>) -> String {
    match cursor {
        None => "0".into(),
        Some(Cursor { position, id, nonce }) if nonce.is_empty() => format!("{position}-{id}"),
        Some(Cursor { position, id, nonce }) => format!("{position}-{id}-{nonce}"),
    }
}

#[derive(Clone)]
pub(crate) struct Records {
    index: Arc<Index>,
    checker: Checker,
    registry: Registry,
    services: Arc<Services>,
}

impl Records {
    pub(crate) fn new(
        index: Arc<Index>,
        checker: Checker,
        registry: Registry,
        services: Arc<Services>,
    ) -> Self {
        Self { index, checker, registry, services }
    }

    pub(crate) async fn game(&self, id: GameId, viewer: &Viewer) -> Result<GameRecord, Refusal> {
        let found = self.fetch(id).await?.ok_or_else(|| not_found("game"))?;
        self.index.public().sync().await?;
        Ok(self.show(vec![found], viewer).await?.remove(0))
    }

    /// Game `number` of a room, from its log. If an undo has reopened it, its latest ending counts.
    pub(crate) async fn room_game(
        &self,
        (room, number): (RoomCode, u32),
        viewer: &Viewer,
        reader: &Arc<Usage>,
    ) -> Result<GameRecord, Failure> {
        if !(1..=self.registry.settle(room, Some(reader)).await?.game).contains(&number) {
            return Err(not_found("ended game").into());
        }
        let mut ended = None;
        let watch = |table: &Table, StoredEvent { public: event, .. }: &StoredEvent| {
            if table.game_number() == number && event.event.status().is_some() {
                ended = table.outcome(event).map(|outcome| (table.beginning(), outcome));
            }
            if table.game_number() > number {
                ControlFlow::Break(())
            } else {
                ControlFlow::Continue(())
            }
        };
        rerun(room, &self.services, reader, watch).await?;
        let (game, outcome) = ended.ok_or_else(|| not_found("ended game"))?;
        let record = shown::from_log(room, game, outcome, viewer);
        let Some(id) = record.id.filter(|_| record.rules.rated()) else { return Ok(record) };
        if self.index.public().read(move |tables| tables.registered(id)).await?.is_some() {
            self.checker.check(room).await?;
        }
        Ok(self.index.public().read(|tables| shown::with_ratings(record, tables)).await?)
    }

    pub(crate) async fn feed(
        &self,
        FeedQuery { after, tag, wait }: FeedQuery,
    ) -> Result<GamesPage, Refusal> {
        let (cursor, deadline) = (read_cursor(after.as_deref())?, Instant::now() + wait);
        let mut changes = self.index.subscribe();
        loop {
            let (after, tag) = (cursor.clone(), tag.clone());
            let read = self.index.public().read(move |tables| {
                let is_known = after.as_ref().map_or(Ok(true), |it| tables.has_cursor(it))?;
                let after = after.map_or(0, |cursor| cursor.position);
                is_known.then(|| tables.feed(after, tag.as_deref(), FEED_PAGE)).transpose()
            });
            let Some(rows) = read.await? else {
                let problem =
                    "is not in this archive, which may have been restored; read it from the start";
                return Err(Refusal::of_field(ErrorCode::Conflict, "after", problem));
            };
            if !rows.is_empty() || timeout_at(deadline, changes.changed()).await.is_err() {
                let next = Some(write_cursor(rows.last().or(cursor.as_ref())));
                let mut games =
                    self.all(rows.iter().map(|row| row.id).collect(), &Viewer::Host).await?;
                for game in &mut games {
                    game.cursor =
                        Some(write_cursor(rows.iter().find(|row| Some(row.id) == game.id)));
                }
                return Ok(GamesPage { games, next });
            }
        }
    }

    pub(crate) async fn profile(&self, player: PlayerId) -> Result<Profile, Refusal> {
        let (asked, now) = (player.clone(), self.services.time.date());
        let read = self.index.public().read(move |it| Ok((it.name(&asked)?, it.ratings(&asked)?)));
        let (name, ratings) = read.await?;
        let ratings = ratings.into_iter().map(|(pool, rating)| (pool, rating.shown(now))).collect();
        Ok(Profile { player, name: name.ok_or_else(|| not_found("player"))?, ratings })
    }

    pub(crate) async fn player_games(
        &self,
        player: PlayerId,
        before: Option<&str>,
        viewer: &Viewer,
    ) -> Result<GamesPage, Refusal> {
        let (before, shows_private) = (position_in("before", before)?, viewer.speaks_for(&player));
        let read = self.index.public().read(move |tables| {
            let page = |_| tables.played(&player, shows_private, before, PLAYER_PAGE + 1);
            tables.name(&player)?.map(page).transpose()
        });
        let mut rows = read.await?.ok_or_else(|| not_found("player"))?;
        let next = cut_page(&mut rows, PLAYER_PAGE);
        let mut games = self.all(rows.into_iter().map(|(_, id)| id).collect(), viewer).await?;
        games.iter_mut().for_each(|game| game.moves = None);
        Ok(GamesPage { games, next })
    }

    /// Someone who has never played has no profile, and no rooms either.
    pub(crate) async fn player_rooms(
        &self,
        player: PlayerId,
        after: Option<&str>,
    ) -> Result<PlayerRoomsPage, Refusal> {
        let before = position_in("after", after)?;
        let read = self.index.public().read(move |tables| {
            let mut rows = tables.playing(&player, before, PLAYER_PAGE + 1)?;
            let next = cut_page(&mut rows, PLAYER_PAGE);
            let mut games = Vec::from_iter(rows.into_iter().map(|(_, open)| open.game));
            // A room can have a second for a moment: one that has just ended, or failed to start.
            games.dedup_by_key(|game| game.room);
            let people = tables.people(games.iter().flat_map(Game::aliases))?;
            let room = |game: Game| PlayerRoom {
                players: shown::players_of(&game, &people),
                room: game.room,
                rules: game.rules,
            };
            Ok(PlayerRoomsPage { rooms: games.into_iter().map(room).collect(), next })
        });
        read.await
    }

    /// The records with these ids, but for any that is damaged or has just been purged.
    pub(crate) async fn all(
        &self,
        ids: Vec<GameId>,
        viewer: &Viewer,
    ) -> Result<Vec<GameRecord>, Refusal> {
        let found = try_join_all(ids.into_iter().map(|id| self.fetch(id))).await?;
        self.show(found.into_iter().flatten().collect(), viewer).await
    }

    async fn fetch(&self, id: GameId) -> Result<Option<(Game, Outcome)>, Refusal> {
        Ok(match self.index.public().fact(&record_key(id)).await? {
            Some(Fact::Recorded { game, outcome, .. }) => Some((game, outcome)),
            _ => None,
        })
    }

    async fn show(
        &self,
        games: Vec<(Game, Outcome)>,
        viewer: &Viewer,
    ) -> Result<Vec<GameRecord>, Refusal> {
        let viewer = viewer.clone();
        let show = move |tables: &Tables<'_>| {
            let show = |(game, outcome)| shown::archived(tables, game, outcome, &viewer);
            games.into_iter().map(show).collect()
        };
        self.index.public().peek(show).await
    }
}
