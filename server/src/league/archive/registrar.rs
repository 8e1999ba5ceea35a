//! Writes games to the ledger as rooms start and end them. Clients' reads never delay these writes.

use std::sync::Arc;
use std::sync::atomic::Ordering;
use std::time::Duration;

use async_trait::async_trait;
use futures::future::try_join_all;
use inarow_protocol::{
    GameId, LineupEntry, PlayerId, Refusal, RoomCode, Seq, Timestamp, TournamentId,
};
use tokio_util::task::TaskTracker;

use super::schedule::Schedule;
use crate::base::spans::Span;
use crate::base::time::Time;
use crate::league::index::{Index, MAX_NAMES, NameKind};
use crate::league::model::facts::{
    Fact, Game, Participant, RatingContext, Record, Registration, digest, ending_key, game_key,
    random_key, record_key,
};
use crate::league::refusals::not_found;
use crate::rooms::Archive;
use crate::table::{Account, ChallengeSeats, GameDetails, NewNames, Outcome};

/// Writes each game to the ledger (the permanent store) when it starts and when it ends.
#[derive(Clone)]
pub(crate) struct Registrar {
    index: Arc<Index>,
    time: Time,
    pub(super) schedule: Arc<Schedule>,
    record_writes: TaskTracker,
}

/// Refers to the ledger entry that stores a player's id and name.
pub(crate) struct Alias {
    pub(crate) key: String,
    /// False if the player has too many names to store another. `key` then refers to their last used name.
    pub(crate) is_exact: bool,
}

impl Registrar {
    pub(crate) fn new(index: Arc<Index>, time: Time) -> Arc<Self> {
        let schedule = Arc::new(Schedule::new(time.clone()));
        Arc::new(Self { index, time, schedule, record_writes: TaskTracker::new() })
    }

    /// Waits until the game records that are being written have been stored.
    pub(crate) async fn close(&self) {
        self.record_writes.close();
        self.record_writes.wait().await;
    }

    /// Finds or creates the ledger entry for a `name` that `player` got at time `at`.
    pub(crate) async fn alias(
        &self,
        player: &PlayerId,
        name: String,
        kind: NameKind,
        at: Timestamp,
    ) -> Result<Alias, Refusal> {
        // Ignore index errors, because a game must start regardless. At worst, a name is stored twice.
        let (mut own, mut assigned) = (Vec::new(), Vec::new());
        if self.index.progress().built_until.is_some() {
            let asked = player.clone();
            let read = self.index.internal().read_stale(move |tx| {
                let assigned = (kind == NameKind::Assigned).then(|| tx.aliases(&asked, kind));
                Ok((tx.aliases(&asked, NameKind::Own)?, assigned.transpose()?.unwrap_or_default()))
            });
            (own, assigned) = read.await.unwrap_or_default();
        }
        if let Some((key, _)) = own.iter().chain(&assigned).find(|(_, known)| *known == name) {
            return Ok(Alias { key: key.clone(), is_exact: true });
        }
        let mut known = if kind == NameKind::Assigned { assigned } else { own };
        if known.len() >= MAX_NAMES {
            return Ok(Alias { key: known.swap_remove(0).0, is_exact: false });
        }
        self.add_alias(player, name, kind, at).await
    }

    /// Like [`Self::alias`], but always stores the name, however many names the player has.
    pub(crate) async fn add_alias(
        &self,
        player: &PlayerId,
        name: String,
        kind: NameKind,
        at: Timestamp,
    ) -> Result<Alias, Refusal> {
        let (key, is_assigned) = (random_key("alias"), kind == NameKind::Assigned);
        let fact = Fact::Alias { player: player.clone(), name, at: Some(at), is_assigned };
        self.index.write(&key, &fact).await?;
        Ok(Alias { key, is_exact: true })
    }

    /// Converts a player to the form stored in the ledger. Also returns the id hash used for their rating.
    async fn participant(
        &self,
        LineupEntry { name, bot, .. }: LineupEntry,
        account: Account,
        kind: NameKind,
    ) -> Result<(Participant, Option<String>), Refusal> {
        Ok(match (account, bot) {
            (Account::None, Some(level)) => (Participant::Bot { name, level }, None),
            (Account::None, None) => (Participant::Name(name), None),
            (Account::Player { player, since }, _) if !self.is_erased(&player, since) => {
                let digest = digest(&player);
                (
                    Participant::Alias(self.alias(&player, name, kind, since).await?.key),
                    Some(digest),
                )
            }
            // For an erased player, use a key with no stored name. Responses show such a key as an erased player.
            _ => (Participant::Alias(random_key("alias")), None),
        })
    }

    pub(super) async fn write_record(&self, game: Game, outcome: Outcome) -> Result<(), Refusal> {
        let nonce = hex::encode(rand::random::<[u8; 4]>());
        self.index
            .write(&record_key(game.id), &Fact::Recorded(Record { game, outcome, nonce }))
            .await
    }

    pub(crate) async fn write_challenge_seats(
        &self,
        room: RoomCode,
        seats: ChallengeSeats,
    ) -> Result<(), Refusal> {
        self.index.write(&random_key("answered"), &Fact::Answered { room, seats }).await
    }

    /// Converts a room's game to the form stored in the ledger. Also writes any new player names to the ledger.
    async fn to_stored(
        &self,
        room: RoomCode,
        after: Seq,
        game: GameDetails,
    ) -> Result<Game, Refusal> {
        let is_guest = |entry: &LineupEntry| entry.player.as_ref().is_some_and(PlayerId::is_guest);
        let rating_context = game.rules.rated().then(|| RatingContext {
            between_guests: game.players.len() == 2 && game.players.iter().all(is_guest),
            matched: game.is_matched,
        });
        let people = game.players.into_iter().zip(game.accounts);
        let kind = if game.tournament.is_some() { NameKind::Assigned } else { NameKind::Own };
        let participants = people.map(|(player, account)| self.participant(player, account, kind));
        let (players, digests) = try_join_all(participants).await?.into_iter().unzip();
        Ok(Game {
            id: game.id.expect("only a game with an id is archived"),
            room,
            after,
            at: self.time.now(),
            digests: if game.rules.rated() { digests } else { Vec::new() },
            rules: game.rules,
            players,
            public: game.public,
            tag: game.tag,
            tournament: game.tournament,
            replaces: game.replaces,
            hosted: Some(game.is_hosted),
            rating_context,
        })
    }

    async fn store_game_result(
        &self,
        room: RoomCode,
        game: GameDetails,
        outcome: Outcome,
    ) -> Result<(), Refusal> {
        let key = game_key(game.id.expect("only a game with an id is archived"));
        let game = match self.index.internal().fact(&key).await? {
            Some(Fact::Registered(Registration { game })) => game,
            _ if self.index.internal().is_damaged(&key).await? => {
                self.to_stored(room, Seq(0), game).await?
            }
            _ => return Err(not_found("registered game")),
        };
        self.write_record(game, outcome).await
    }
}

#[async_trait]
impl Archive for Registrar {
    async fn register(
        &self,
        room: RoomCode,
        after: Seq,
        game: &GameDetails,
    ) -> Result<(), Refusal> {
        let id = game.id.expect("only a game with an id is archived");
        // A game created with the API key may have been registered already, when its room was opened.
        let is_open = self.index.internal().read_stale(move |tx| Ok(tx.open_game(id)?.is_some()));
        if game.is_hosted && is_open.await.unwrap_or(false) {
            return Ok(());
        }
        let mut key = game_key(id);
        // If a tournament game's registration is damaged, use a second key so that its round can go on.
        if game.tournament.is_some() && self.index.internal().is_damaged(&key).await? {
            key += ".again";
        }
        let game = self.to_stored(room, after, game.clone()).await?;
        self.index.write(&key, &Fact::Registered(Registration { game })).await
    }

    async fn note_ending(&self, id: GameId) -> Result<(), Refusal> {
        self.index.write(&ending_key(id), &Fact::Ending { id }).await
    }

    /// Stores an ended game's result in a background task.
    fn record(&self, room: RoomCode, game: GameDetails, outcome: Outcome) {
        let this = self.clone();
        self.record_writes.spawn(async move {
            if let Err(refusal) = this.store_game_result(room, game, outcome).await {
                tracing::warn!("cannot record a game of room {room} yet: {refusal}");
                this.schedule.add_in(room, Duration::ZERO);
            }
        });
    }

    fn update_challenge(&self, room: RoomCode, seats: ChallengeSeats) {
        let this = self.clone();
        // If this write fails, the ledger is corrected when the challenge is next listed.
        self.record_writes.spawn(async move { this.write_challenge_seats(room, seats).await });
    }

    fn schedule_check(&self, room: RoomCode, at: Timestamp) {
        self.schedule.add(room, at);
    }

    fn refresh_lists(&self, player: &PlayerId) {
        self.index.notify_player(player);
    }

    /// Returns the period of the index's latest rebuild, during which it answered no queries.
    fn downtime(&self) -> Span {
        self.index.rebuild_period()
    }

    fn is_banned(&self, player: &PlayerId) -> bool {
        self.index.restrictions().bans_player(player)
    }

    /// Returns the ledger position of the latest erasure of a player's data.
    fn last_erasure(&self) -> u64 {
        self.index.last_erasure.load(Ordering::Acquire)
    }

    fn is_erased(&self, player: &PlayerId, since: Timestamp) -> bool {
        self.index.restrictions().is_erased(player, since)
    }

    fn last_rename(&self) -> u64 {
        self.index.last_rename()
    }

    async fn new_names(&self, tournament: TournamentId) -> Result<NewNames, Refusal> {
        self.index.internal().read_stale(move |tx| tx.new_names(tournament)).await
    }
}
