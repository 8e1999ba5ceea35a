//! Reading the archive: records, the host's feed, and what it knows of a player.
//!
//! Every answer waits for the index to catch up. So once any node has shown a record, all include it.

use std::ops::ControlFlow;
use std::sync::Arc;
use std::time::Duration;

use anyhow::bail;
use futures::future::try_join_all;
use inarow_protocol::http::{
    GameRecord, GamesPage, PlayerRoom, PlayerRoomsPage, Profile, RecordedPlayer,
};
use inarow_protocol::{
    ErrorCode, GameId, LineupEntry, PlayerId, Refusal, RoomCode, RoomEvent, Rules,
};
use tokio::time::{Instant, timeout_at};

use super::facts::{Entrant, Fact, Game, record_key};
use super::index::{Index, People};
use super::ratings::pool_name;
use super::{
    ERASED_NAME, League, Viewer, bad_cursor, cut_page, not_found, position_in, unavailable,
};
use crate::base::usage::Usage;
use crate::rooms::registry::Failure;
use crate::rooms::rerun;
use crate::store::ledger::Position;
use crate::table::{Beginning, Outcome, Table};

const FEED_PAGE: usize = 50;
const PLAYER_PAGE: usize = 20;

pub(crate) struct FeedQuery {
    pub(crate) after: Option<String>,
    pub(crate) tag: Option<String>,
    pub(crate) wait: Duration,
}

/// A place in the feed: after this record, which was at this position. With the id, a cursor from
/// before a restore cannot pass for one from after it.
type Cursor = Option<(Position, GameId)>;

fn read_cursor(text: Option<&str>) -> Result<Cursor, Refusal> {
    let Some(text) = text.filter(|text| *text != "0") else { return Ok(None) };
    let (position, id) = text.split_once('-').ok_or_else(|| bad_cursor("after"))?;
    let position = position_in("after", Some(position))?.filter(|position| *position > 0);
    position.zip(id.parse().ok()).map(Some).ok_or_else(|| bad_cursor("after"))
}

fn write_cursor(cursor: Cursor) -> String {
    cursor.map_or_else(|| "0".into(), |(position, id)| format!("{position}-{id}"))
}

fn players_of(game: &Game, people: &People) -> Vec<RecordedPlayer> {
    let player = |(seat, entrant): (_, &Entrant)| {
        let side = game.rules.side_of(seat).expect("the seats are the rules' seats");
        let (name, player, bot) = match entrant {
            Entrant::Alias(alias) => match people.get(alias) {
                Some((player, name)) => (name.as_str(), Some(Some(player.clone())), None),
                None => (ERASED_NAME, Some(None), None),
            },
            Entrant::Name(name) => (name.as_str(), None, None),
            Entrant::Bot { name, level } => (name.as_str(), None, Some(*level)),
        };
        RecordedPlayer { player, bot, ..LineupEntry::new(seat, side, name.into()).into() }
    };
    game.rules.seats().zip(&game.players).map(player).collect()
}

/// A record with all that the host may see, but for ratings and where it was played.
fn record(
    id: Option<GameId>,
    rules: Rules,
    mut players: Vec<RecordedPlayer>,
    outcome: Outcome,
) -> GameRecord {
    for player in &mut players {
        player.retired = outcome.retirement(player.seat);
        player.side = outcome.side_of(player.seat, &rules).unwrap_or(player.side);
    }
    let Outcome { status, black, moves, move_count, started_at, ended_at, .. } = outcome;
    let (moves, pool) = (Some(moves), rules.rated().then(|| pool_name(&rules)));
    let (tag, room, tournament) = Default::default();
    GameRecord {
        id,
        rules,
        players,
        status,
        moves,
        move_count,
        started_at,
        ended_at,
        tag,
        room,
        tournament,
        pool,
        black,
    }
}

/// Adds what the game did to its players' ratings, once the index has it.
fn with_ratings(mut record: GameRecord, index: &Index) -> anyhow::Result<GameRecord> {
    if let Some(id) = record.id.filter(|_| record.rules.rated()) {
        for (player, (before, after)) in record.players.iter_mut().zip(index.rating_changes(id)?) {
            (player.rating, player.rating_change) = (Some(before), Some(after - before));
        }
    }
    Ok(record)
}

/// Leaves out what is only for the host and the game's own players.
fn shown_to(viewer: &Viewer, record: GameRecord, is_public: bool) -> GameRecord {
    let mut players = record.players.iter().filter_map(|entry| entry.player.as_ref()?.as_ref());
    if *viewer == Viewer::Host || players.any(|player| viewer.speaks_for(player)) {
        return record;
    }
    GameRecord {
        room: None,
        tag: None,
        tournament: record.tournament.filter(|_| is_public),
        ..record
    }
}

impl League {
    pub(crate) async fn game(&self, id: GameId, viewer: &Viewer) -> Result<GameRecord, Refusal> {
        let Some(Fact::Recorded { game, outcome }) =
            self.books.read(&record_key(id)).await.map_err(unavailable)?
        else {
            return Err(not_found("game"));
        };
        self.books.catch_up().await.map_err(unavailable)?;
        Ok(self.show(vec![(game, outcome)], viewer).await.map_err(unavailable)?.remove(0))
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
        let watch = |table: &Table, event: &RoomEvent| {
            if table.game_number() == number && event.event.status().is_some() {
                ended = table.outcome(event).map(|outcome| (table.beginning(), outcome));
            }
            if table.game_number() > number {
                ControlFlow::Break(())
            } else {
                ControlFlow::Continue(())
            }
        };
        rerun(room, &self.services, Some(reader), watch).await?;
        let (Beginning { id, rules, players, tag, tournament, public, .. }, outcome) =
            ended.ok_or_else(|| not_found("ended game"))?;
        let players = players.into_iter().map(RecordedPlayer::from).collect();
        let mut record =
            GameRecord { room: Some(room), tag, tournament, ..record(id, rules, players, outcome) };
        if record.rules.rated() {
            self.look(room, false).await?;
            self.books.catch_up().await.map_err(unavailable)?;
            record =
                self.books.ask(|index| with_ratings(record, index)).await.map_err(unavailable)?;
        }
        Ok(shown_to(viewer, record, public))
    }

    pub(crate) async fn feed(
        &self,
        FeedQuery { after, tag, wait }: FeedQuery,
    ) -> Result<GamesPage, Refusal> {
        let (cursor, deadline) = (read_cursor(after.as_deref())?, Instant::now() + wait);
        self.books.catch_up().await.map_err(unavailable)?;
        let mut folded = self.books.position.subscribe();
        loop {
            let tag = tag.clone();
            let read = self.books.ask(move |index| {
                let position = cursor.map_or(0, |(position, _)| position);
                if cursor.is_some() && index.records(position - 1, None, 1)?.pop() != cursor {
                    return Ok(None);
                }
                index.records(position, tag.as_deref(), FEED_PAGE).map(Some)
            });
            let Some(rows) = read.await.map_err(unavailable)? else {
                let problem =
                    "is not in this archive, which may have been restored; read it from the start";
                return Err(Refusal::of_field(ErrorCode::Conflict, "after", problem));
            };
            if !rows.is_empty() || timeout_at(deadline, folded.changed()).await.is_err() {
                let next = Some(write_cursor(rows.last().copied().or(cursor)));
                let games = self.records(ids(rows), &Viewer::Host).await.map_err(unavailable)?;
                return Ok(GamesPage { games, next });
            }
        }
    }

    pub(crate) async fn profile(&self, player: PlayerId) -> Result<Profile, Refusal> {
        self.books.catch_up().await.map_err(unavailable)?;
        let asked = player.clone();
        let now = self.services.time.date();
        let read = self.books.ask(move |index| Ok((index.name(&asked)?, index.ratings(&asked)?)));
        let (name, ratings) = read.await.map_err(unavailable)?;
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
        let Profile { player, .. } = self.profile(player).await?;
        let rows = self
            .books
            .ask(move |index| index.played(&player, shows_private, before, PLAYER_PAGE + 1));
        let mut rows = rows.await.map_err(unavailable)?;
        let next = cut_page(&mut rows, PLAYER_PAGE);
        let mut games = self.records(ids(rows), viewer).await.map_err(unavailable)?;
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
        let read = async {
            self.books.catch_up().await?;
            let mut rows = self
                .books
                .ask(move |index| index.playing(&player, before, PLAYER_PAGE + 1))
                .await?;
            let next = cut_page(&mut rows, PLAYER_PAGE);
            let mut games = Vec::from_iter(rows.into_iter().map(|(_, open)| open.game));
            // A room can have a second for a moment: one that has just ended, or failed to start.
            games.dedup_by_key(|game| game.room);
            let aliases = Vec::from_iter(games.iter().flat_map(Game::aliases).map(String::from));
            let people = self.books.ask(|index| index.people(aliases)).await?;
            let room = |game: Game| PlayerRoom {
                players: players_of(&game, &people),
                room: game.room,
                rules: game.rules,
            };
            Ok(PlayerRoomsPage { rooms: games.into_iter().map(room).collect(), next })
        };
        read.await.map_err(unavailable)
    }

    pub(super) async fn records(
        &self,
        ids: Vec<GameId>,
        viewer: &Viewer,
    ) -> anyhow::Result<Vec<GameRecord>> {
        let fetch = async |id| match self.books.read(&record_key(id)).await? {
            Some(Fact::Recorded { game, outcome }) => Ok((game, outcome)),
            _ => bail!("the record of game {id} cannot be found"),
        };
        self.show(try_join_all(ids.into_iter().map(fetch)).await?, viewer).await
    }

    async fn show(
        &self,
        games: Vec<(Game, Outcome)>,
        viewer: &Viewer,
    ) -> anyhow::Result<Vec<GameRecord>> {
        let viewer = viewer.clone();
        let show = move |index: &Index, (game, outcome): (Game, Outcome)| {
            let players = players_of(&game, &index.people(game.aliases())?);
            let Game { id, rules, room, tag, tournament, public, .. } = game;
            let record = GameRecord {
                room: Some(room),
                tag,
                tournament,
                ..record(Some(id), rules, players, outcome)
            };
            Ok(shown_to(&viewer, with_ratings(record, index)?, public))
        };
        self.books.ask(move |index| games.into_iter().map(|game| show(index, game)).collect()).await
    }
}

fn ids(rows: Vec<(Position, GameId)>) -> Vec<GameId> {
    rows.into_iter().map(|(_, id)| id).collect()
}
